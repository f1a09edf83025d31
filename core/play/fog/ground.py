"""The map as the party would draw it.

Rock is given only as the wall of its face, and walls are cut up and joined afresh. So a secret door, and the passage
behind it, leave no seam.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from math import ceil, floor, hypot

from outflank.core.board.floor import Floor
from outflank.core.board.map import Area, Cover, Door, Height, Label, Map, Stairs, Terrain, Wall
from outflank.core.board.squares import Point, Square, centre
from outflank.core.board.walls import outline
from outflank.core.play.maps.shapes import around_all, packed

_PLACES = 4  # decimals to which two walls must agree to be one
_ASIDE = (0.3, 0.9, -0.3, -0.9)  # squares from a wall at which to look for whoever could see it


def _pieces(wall: Wall) -> Iterator[Wall]:
    """Cuts a wall at every line of the grid, into pieces that run east, or else south."""
    (x1, y1), (x2, y2) = sorted((wall[:2], wall[2:]))
    cuts = {0.0, 1.0}
    for start, end in ((x1, x2), (y1, y2)):
        lines = range(floor(min(start, end)) + 1, ceil(max(start, end)))
        cuts.update((line - start) / (end - start) for line in lines)
    points = [(round(x1 + (x2 - x1) * cut, _PLACES), round(y1 + (y2 - y1) * cut, _PLACES)) for cut in sorted(cuts)]
    return ((*start, *end) for start, end in pairwise(points) if start != end)


def squares_crossed(walls: Iterable[Wall]) -> set[Square]:
    """The squares that walls cut through, as against running along their edges."""
    middles = (((x1 + x2) / 2, (y1 + y2) / 2) for wall in walls for x1, y1, x2, y2 in _pieces(wall))
    return {(floor(x), floor(y)) for x, y in middles if x != int(x) and y != int(y)}


def _heading(wall: Wall) -> Point:
    across, down = wall[2] - wall[0], wall[3] - wall[1]
    return across / hypot(across, down), down / hypot(across, down)


@lru_cache(maxsize=50_000)
def _faces(wall: Wall) -> tuple[tuple[Wall, Square, Point | None], ...]:
    """Each piece of a wall, with a square beside it and, unless it is that square's edge, a point just short of it."""
    found: dict[tuple[Wall, Square, Point | None], None] = {}
    for piece in _pieces(wall):
        (dx, dy), x, y = _heading(piece), (piece[0] + piece[2]) / 2, (piece[1] + piece[3]) / 2
        on_the_grid = (not dx and x == int(x)) or (not dy and y == int(y))
        for aside in _ASIDE:
            near = None if on_the_grid else (x - dy * aside / 50, y + dx * aside / 50)
            found[piece, (floor(x - dy * aside), floor(y + dx * aside)), near] = None
    return tuple(found)


def _seen_pieces(ground: Floor, wall: Wall, squares: frozenset[Square]) -> Iterator[Wall]:
    """The pieces of a wall that show from any of some squares."""
    for piece, at, near in _faces(wall):
        if at in squares and (near is None or ground.clear(centre(at), near)):
            yield piece


def _joined(pieces: Iterable[Wall]) -> tuple[Wall, ...]:
    """Joins up the pieces of wall that run on in one line."""
    lines: dict[tuple[float, ...], list[Wall]] = defaultdict(list)
    for piece in sorted(set(pieces)):
        dx, dy = _heading(piece)
        line = lines[round(dx, 2), round(dy, 2), round(piece[0] * dy - piece[1] * dx, 1)]
        if line and piece[:2] <= line[-1][2:] and _in_line(line[-1], piece):
            line[-1] = (*line[-1][:2], *max(line[-1][2:], piece[2:]))
        else:
            line.append(piece)
    return tuple(sorted(wall for line in lines.values() for wall in line))


def _in_line(wall: Wall, piece: Wall) -> bool:
    dx, dy = _heading(wall)
    return all(abs((x - wall[0]) * dy - (y - wall[1]) * dx) < 0.002 for x, y in (piece[:2], piece[2:]))


@lru_cache(maxsize=8)
def _door_views(ground: Floor) -> list[tuple[Door, int]]:
    """Each door, with the squares from which it shows."""
    return [
        (door, ground.mask(at for _, at, near in _faces(door.wall) if near is None or ground.clear(centre(at), near)))
        for door in ground.map.doors
    ]


def doors_seen(ground: Floor, view: int, before: Mapping[Wall, bool]) -> Mapping[Wall, bool]:
    """Whether each door was open when last seen. A secret one counts once it is found, or seen open."""
    now = {
        door.wall: door.open
        for door, squares in _door_views(ground)
        if squares & view and (door.open or not door.secret or door.wall in before)
    }
    return before if now.items() <= before.items() else {**before, **now}


def known_map(ground: Floor, explored: int, doors: Mapping[Wall, bool]) -> Map:
    """The map with only what is on the explored squares."""
    plan, squares = ground.map, frozenset(ground.squares(explored))
    unknown = [door.wall for door in plan.doors if door.wall not in doors]
    walls = [*plan.walls, *unknown, *(wall for area in plan.rock for wall in outline(area))]

    def known(areas: Iterable[Area]) -> tuple[Area, ...]:
        return packed(at for area in areas for at in plan.squares(area) if at in squares)

    def graded(values: Mapping[Square, int]) -> list[tuple[Area, int]]:
        kept = {at: value for at, value in values.items() if value and at in squares}
        return [
            (row, value) for value in sorted({*kept.values()}) for row in packed(at for at in kept if kept[at] == value)
        ]

    return Map(
        plan.width,
        plan.height,
        outdoors=plan.outdoors,
        dark=plan.dark,
        walls=_joined(piece for wall in walls for piece in _seen_pieces(ground, wall, squares)),
        doors=tuple(Door(wall, doors[wall]) for wall in sorted({door.wall for door in plan.doors} & doors.keys())),
        rough=known(plan.rough),
        exits=known(plan.exits),
        heights=tuple(Height(*each) for each in graded(ground.levels)),
        cover=tuple(Cover(*each) for each in graded(ground.cover)),
        stairs=tuple(Stairs(around_all(rows), each.down) for each in plan.stairs if (rows := known([each.area]))),
        terrain=tuple(Terrain(part, each.kind) for each in plan.terrain for part in known([each.area])),
        lights=tuple(light for light in plan.lights if light.at in squares),
        labels=tuple(Label(label.at, label.text) for label in plan.labels if label.at in squares and not label.secret),
        backdrop=plan.backdrop,
    )
