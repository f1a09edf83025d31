"""Cutting and joining the rectangles and lines that a map is made of."""

from collections.abc import Iterable
from math import dist

from outflank.core.board.map import Area, Wall
from outflank.core.board.squares import Point, Square

PLACES = 3  # decimals kept of a point between grid corners
_IN_LINE = 0.02  # squares


def spanning(a: Square, b: Square) -> Area:
    return min(a[0], b[0]), min(a[1], b[1]), abs(a[0] - b[0]) + 1, abs(a[1] - b[1]) + 1


def squares_in(area: Area) -> list[Square]:
    left, top, across, down = area
    return [(x, y) for y in range(top, top + down) for x in range(left, left + across)]


def covers(area: Area, at: Square) -> bool:
    return 0 <= at[0] - area[0] < area[2] and 0 <= at[1] - area[1] < area[3]


def grown(area: Area, by: int) -> Area:
    return area[0] - by, area[1] - by, area[2] + 2 * by, area[3] + 2 * by


def around_all(areas: Iterable[Area]) -> Area:
    lefts, tops, rights, bottoms = zip(*((x, y, x + across, y + down) for x, y, across, down in areas), strict=True)
    return min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops)


def overlap(a: Area, b: Area) -> Area | None:
    left, top = max(a[0], b[0]), max(a[1], b[1])
    right, bottom = min(a[0] + a[2], b[0] + b[2]), min(a[1] + a[3], b[1] + b[3])
    return (left, top, right - left, bottom - top) if left < right and top < bottom else None


def around_hole(area: Area, hole: Area) -> list[Area]:
    """What is left of an area, in up to four pieces."""
    if (gone := overlap(area, hole)) is None:
        return [area]
    (left, top, across, down), (x, y, wide, high) = area, gone
    pieces = (
        (left, top, across, y - top),
        (left, y, x - left, high),
        (x + wide, y, left + across - x - wide, high),
        (left, y + high, across, top + down - y - high),
    )
    return [piece for piece in pieces if piece[2] and piece[3]]


def packed(squares: Iterable[Square]) -> tuple[Area, ...]:
    """The squares as few rectangles, none overlapping."""
    left, areas = set(squares), []
    for y, x in sorted((y, x) for x, y in left):
        if (x, y) not in left:
            continue
        across = down = 1
        while (x + across, y) in left:
            across += 1
        while left.issuperset((x + step, y + down) for step in range(across)):
            down += 1
        areas.append((x, y, across, down))
        left.difference_update(squares_in(areas[-1]))
    return tuple(areas)


def edge_between(a: Square, b: Square) -> Wall:
    """The edge that two squares share, if they lie side by side."""
    x, y = max(a[0], b[0]), max(a[1], b[1])
    return (x, y, x, y + 1) if a[1] == b[1] else (x, y, x + 1, y)


def joined(edges: Iterable[Wall]) -> list[Wall]:
    """Edges of squares, with those that run on from one another made into one wall."""
    walls: list[Wall] = []
    for edge in sorted(set(edges), key=lambda e: (0, e[0], e[1]) if e[0] == e[2] else (1, e[1], e[0])):
        last = walls[-1] if walls else None
        if last and last[2:] == edge[:2] and (last[0] == edge[2] or last[1] == edge[3]):
            walls[-1] = (*last[:2], *edge[2:])
        else:
            walls.append(edge)
    return walls


def length(wall: Wall) -> float:
    return dist(wall[:2], wall[2:])


def along(wall: Wall, share: float) -> Point:
    x1, y1, x2, y2 = wall
    return x1 + share * (x2 - x1), y1 + share * (y2 - y1)


def share_of(wall: Wall, point: Point) -> float:
    """How far along a wall the foot of a point is: 0 at one end and 1 at the other."""
    x1, y1, x2, y2 = wall
    return ((point[0] - x1) * (x2 - x1) + (point[1] - y1) * (y2 - y1)) / (length(wall) ** 2 or 1)


def gap_to(wall: Wall, point: Point) -> float:
    return dist(point, along(wall, min(1, max(0, share_of(wall, point)))))


def stretch(wall: Wall, start: float = 0, end: float = 1) -> Wall | None:
    """The part between two shares of its length, rounded as it is stored, unless nothing is left."""
    x1, y1, x2, y2 = (round(value, PLACES) + 0 for share in (start, end) for value in along(wall, share))
    return (x1, y1, x2, y2) if start < end and (x1, y1) != (x2, y2) else None


def _shares_within(wall: Wall, area: Area) -> tuple[float, float]:
    start, end = 0.0, 1.0
    for axis in (0, 1):
        origin, run = wall[axis], wall[axis + 2] - wall[axis]
        low, high = area[axis] - origin, area[axis] + area[axis + 2] - origin
        if run:
            start, end = max(start, min(low / run, high / run)), min(end, max(low / run, high / run))
        elif not low <= 0 <= high:
            return 1, 0
    return start, end


def within(wall: Wall, area: Area) -> Wall | None:
    """The part in an area or on its edge."""
    return stretch(wall, *_shares_within(wall, area))


def _without(wall: Wall, start: float, end: float) -> list[Wall]:
    start, end = max(0, start), min(1, end)
    if stretch(wall, start, end) is None:
        return [wall]
    return [piece for piece in (stretch(wall, 0, start), stretch(wall, end, 1)) if piece]


def beyond(wall: Wall, area: Area) -> list[Wall]:
    """The parts that are neither in an area nor on its edge."""
    return _without(wall, *_shares_within(wall, area))


def with_gap(wall: Wall, gap: Wall) -> list[Wall]:
    """What is left of a wall when any part that runs along `gap` is taken out."""
    start, end = sorted(share_of(wall, point) for point in (gap[:2], gap[2:]))
    shared = (along(wall, share) for share in (max(0, start), min(1, end)))
    in_line = start < 1 and end > 0 and all(gap_to(gap, point) < _IN_LINE for point in shared)
    return _without(wall, start, end) if in_line else [wall]
