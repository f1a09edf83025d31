"""Every square in line of sight of a point. It agrees with `Floor.clear`, but shades a row at a time."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from heapq import heappop, heappush
from math import atan2, ceil, floor, tau
from operator import or_

from outflank.core.board.floor import Floor
from outflank.core.board.map import Wall
from outflank.core.board.squares import Point

_EPSILON = 1e-7
_SLICES = 2048  # of the view all round
_Boxed = tuple[float, float, float, float, Wall]  # left, top, right, bottom
_Edge = tuple[float, float, float]  # a point is on the dark side if a·x + b·y + c is not below 0


def _shadow(wall: Wall, eye: Point) -> tuple[_Edge, ...]:
    """The edges of a wall's shadow, with the eye as the origin."""
    ax, ay, bx, by = wall[0] - eye[0], wall[1] - eye[1], wall[2] - eye[0], wall[3] - eye[1]
    turn = ax * by - ay * bx
    if abs(turn) < _EPSILON:  # seen end on, it hides only its own line
        if ax * bx + ay * by <= 0:
            return ()
        x, y = (ax, ay) if abs(ax) + abs(ay) < abs(bx) + abs(by) else (bx, by)
        return (-y, x, 0), (y, -x, 0), (x, y, -x * x - y * y)
    if turn < 0:
        ax, ay, bx, by = bx, by, ax, ay
    return (-ay, ax, 0), (by, -bx, 0), (by - ay, ax - bx, -abs(turn))


@lru_cache(maxsize=8)
def _boxed(ground: Floor) -> list[_Boxed]:
    return [(min(w[0], w[2]), min(w[1], w[3]), max(w[0], w[2]), max(w[1], w[3]), w) for w in ground.walls.all]


def _unhidden(walls: list[_Boxed], eye: Point) -> Iterator[_Boxed]:
    """Yields the walls, nearest first, leaving out those that are plainly behind others."""
    (x, y), shut = eye, 0
    shutting: list[tuple[float, int]] = []  # how far off a wall ends, and the slices that it wholly covers
    for nearest, boxed in sorted((max(w[0] - x, x - w[2], w[1] - y, y - w[3]), w) for w in walls):
        while shutting and shutting[0][0] < nearest:
            shut |= heappop(shutting)[1]
        x1, y1, x2, y2 = boxed[4]
        low, high = sorted((atan2(b - y, a - x) / tau + 0.5) * _SLICES for a, b in ((x1, y1), (x2, y2)))
        if nearest <= 0 or high - low >= _SLICES / 2 - 1:  # beside the eye, or across the seam of the slices
            yield boxed
        elif _span(floor(low), floor(high)) & ~shut:
            furthest = max(abs(x1 - x), abs(y1 - y), abs(x2 - x), abs(y2 - y))
            heappush(shutting, (furthest, _span(floor(low) + 1, ceil(high) - 2)))
            yield boxed


@lru_cache(maxsize=4096)
def in_line(ground: Floor, eye: Point, reach: float) -> int:
    """The mask of the squares in line of sight of a point, out to `reach` squares along either axis."""
    (x, y), width = eye, ground.map.width
    left, right = max(0, ceil(x - reach - 0.5)), min(width - 1, floor(x + reach - 0.5))
    top, bottom = max(0, ceil(y - reach - 0.5)), min(ground.map.height - 1, floor(y + reach - 0.5))
    rows = dict.fromkeys(range(top, bottom + 1), _span(left, right))
    near = [w for w in _boxed(ground) if w[2] >= left and w[0] <= right + 1 and w[3] >= top and w[1] <= bottom + 1]
    for x1, y1, x2, y2, wall in _unhidden(near, eye):
        # What is left in sight soon shrinks, and a wall outside it can hide no more.
        if x2 < min(left, x) or x1 > max(right + 1, x) or y2 < min(top, y) or y1 > max(bottom + 1, y):
            continue
        edges = _shadow(wall, eye)
        # A shadow is all of a piece, so it is followed north and south from the wall until it leaves the box.
        start = max(top, min(floor(y1), bottom))
        for onward in (range(start, bottom + 1), range(start - 1, top - 1, -1)):
            for row in onward:
                first, last = _shaded(edges, x, row + 0.5 - y, left - 1, right + 1)
                if first > last and not y1 - 1 <= row <= y2:
                    break
                if row in rows:
                    rows[row] &= ~_span(max(0, ceil(first)), floor(last))
                    if not rows[row]:
                        del rows[row]
        if not rows:
            return 0
        columns = reduce(or_, rows.values())
        left, right = (columns & -columns).bit_length() - 1, columns.bit_length() - 1
        top, bottom = min(rows), max(rows)
    return sum(lit << row * width for row, lit in rows.items())


def _shaded(edges: tuple[_Edge, ...], x: float, down: float, first: float, last: float) -> tuple[float, float]:
    """The columns of one row, in fractions, between which a shadow lies."""
    for a, b, c in edges:
        rest = b * down + c + _EPSILON
        if a > _EPSILON:
            first = max(first, x - 0.5 - rest / a)
        elif a < -_EPSILON:
            last = min(last, x - 0.5 - rest / a)
        elif rest < 0:
            return 1, 0
    return first, last


def _span(first: int, last: int) -> int:
    return (2 << last) - (1 << first) if first <= last else 0
