"""Maps made from a seed: rooms, a cave or open ground. Every square of floor can be walked to."""

from collections.abc import Callable, Sequence
from itertools import count, pairwise, product
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from outflank.core.board.floor import Floor
from outflank.core.board.map import Area, Cover, Door, Height, Map
from outflank.core.board.paths import Flood
from outflank.core.board.squares import Square, footprint
from outflank.core.model.dice import seeded_die

T = TypeVar("T")
WIDTH, HEIGHT = 26, 17
_WHOLE = frozenset(product(range(WIDTH), range(HEIGHT)))
_CELL = 8  # each room has a square of this size to itself


class SeededRandom:
    """Random numbers from a seed, made with the game's own dice so that no version of Python can change them."""

    def __init__(self, seed: int) -> None:
        self._seed, self._drawn = seed, count()

    def between(self, low: int, high: int) -> int:
        return low - 1 + seeded_die(self._seed, next(self._drawn), high - low + 1)

    def pick(self, among: Sequence[T]) -> T:
        return among[self.between(0, len(among) - 1)]


class Site(NamedTuple):
    map: Map
    entrance: Square
    lair: Square


def _block(left: int, top: int, across: int, down: int) -> set[Square]:
    return set(product(range(left, left + across), range(top, top + down)))


def _areas(squares: set[Square] | frozenset[Square]) -> tuple[Area, ...]:
    """Covers some squares with as few rectangles as come easily."""
    left, found = set(squares), []
    for x, y in sorted(squares):
        if (x, y) in left:
            down = next(n for n in count(1) if (x, y + n) not in left)
            across = next(n for n in count(1) if not _block(x + n, y, 1, down) <= left)
            left -= _block(x, y, across, down)
            found.append((x, y, across, down))
    return tuple(found)


def _patch(rng: SeededRandom, at: Square, steps: int) -> set[Square]:
    """The trail of a 2×2 brush, so that even a large figure can follow it. It keeps off the map's edge."""
    (x, y), squares = at, set(footprint(at, 2))
    for _ in range(steps):
        dx, dy = rng.pick(((1, 0), (-1, 0), (0, 1), (0, -1)))
        x, y = max(1, min(WIDTH - 3, x + dx)), max(1, min(HEIGHT - 3, y + dy))
        squares.update(footprint((x, y), 2))
    return squares


def _anywhere(rng: SeededRandom, margin: int) -> Square:
    return rng.between(margin, WIDTH - 2 - margin), rng.between(1, HEIGHT - 3)


def _corridor(one: Area, other: Area, rng: SeededRandom) -> tuple[set[Square], Door]:
    """A straight corridor from a room to the one east or south of it, with a door at the far end."""
    (x, y, across, down), (far_x, far_y, far_across, far_down) = one, other
    ajar = rng.between(1, 3) == 1
    if far_x >= x + across:
        row = rng.between(max(y, far_y), min(y + down, far_y + far_down) - 1)
        return _block(x + across, row, far_x - x - across, 1), Door((far_x, row, far_x, row + 1), ajar)
    column = rng.between(max(x, far_x), min(x + across, far_x + far_across) - 1)
    return _block(column, y + down, 1, far_y - y - down), Door((column, far_y, column + 1, far_y), ajar)


def rooms(rng: SeededRandom) -> Site:
    """Six rooms in two rows. Each covers the middle of its cell, so that neighbours always face each other."""
    placed: list[Area] = []
    for row, column in product(range(2), range(3)):
        west, north, east, south = (rng.between(0, 1) for _ in range(4))
        left, top = 1 + column * _CELL + west, 1 + row * _CELL + north
        placed.append((left, top, _CELL - 1 - west - east, _CELL - 1 - north - south))
    links = [(0, 1), (1, 2), (3, 4), (4, 5), (0, 3), (1, 4), (2, 5)]
    links.remove(rng.pick(links))  # no one link of this ladder is the only way to anywhere
    floor, doors = {at for room in placed for at in _block(*room)}, []
    for one, other in links:
        squares, door = _corridor(placed[one], placed[other], rng)
        floor |= squares
        doors.append(door)
    first = rng.pick((0, 3))
    last = rng.pick((1, 2, 4, 5))
    rough: list[Area] = []
    for number, (x, y, across, down) in enumerate(placed):
        if across == down == _CELL - 1 or (number == last and min(across, down) > 5):
            floor -= set(product((x + 1, x + across - 2), (y + 1, y + down - 2)))
        elif number != first and rng.between(1, 2) == 1:
            rough.append((x + rng.between(0, across - 2), y + rng.between(0, down - 2), 2, 2))
    entrance, lair = ((x + across // 2, y + down // 2) for x, y, across, down in (placed[first], placed[last]))
    floor |= _block(0, entrance[1], 2, 1)
    x, y, across, down = placed[last]
    stairs = (x + across - 1, y + down - 1, 1, 1)
    plan = Map(WIDTH - 1, HEIGHT, doors=tuple(doors), rough=tuple(rough), exits=(stairs,))
    return Site(replace(plan, rock=_areas(_block(0, 0, plan.width, plan.height) - floor)), entrance, lair)


def cave(rng: SeededRandom) -> Site:
    """A chain of chambers from the west edge to the east, with two more off to the sides."""
    chain = [(x, rng.between(3, HEIGHT - 5)) for x in (3, 9, 15, WIDTH - 5)]
    tunnels = [
        *pairwise(chain),
        ((0, chain[0][1]), chain[0]),
        (chain[-1], (WIDTH - 2, chain[-1][1])),
    ]
    sides = [(rng.between(6, 18), y) for y in (2, HEIGHT - 4)]
    tunnels += [(side, end) for side in sides for end in chain[1:3]]
    floor: set[Square] = set()
    for (x, y), (far_x, far_y) in tunnels:
        while (x, y) != (far_x, far_y):
            floor.update(footprint((x, y), 2))
            if rng.between(1, abs(far_x - x) + abs(far_y - y)) <= abs(far_x - x):
                x += 1 if far_x > x else -1
            else:
                y += 1 if far_y > y else -1
        floor.update(footprint((x, y), 2))
    for x, y in (*chain, *sides):
        floor |= _block(x - 1, y - 1, 4, 4) | _patch(rng, (x, y), 22)
    rubble = {at for _ in range(3) for at in _patch(rng, _anywhere(rng, 7), 4)} & floor
    return Site(Map(WIDTH, HEIGHT, rock=_areas(_WHOLE - floor), rough=_areas(rubble)), chain[0], chain[-1])


def open_ground(rng: SeededRandom) -> Site:
    hill = _patch(rng, _anywhere(rng, 6), 45)
    scrub = {at for _ in range(5) for at in _patch(rng, _anywhere(rng, 2), 5)} - hill
    # One to a column of four squares and clear of both camps, so that boulders never close a way.
    boulders = tuple(
        (x, rng.between(*rows), rng.between(1, 2), rng.between(1, 2)) for x in (7, 11, 15) for rows in ((1, 5), (9, 14))
    )
    stone = {at for boulder in boulders for at in _block(*boulder)}
    plan = Map(
        WIDTH,
        HEIGHT,
        outdoors=True,
        rock=boulders,
        rough=_areas(scrub - stone),
        cover=tuple(Cover(area, 2) for area in _areas(scrub - stone)),
        heights=tuple(Height(area, 1) for area in _areas(hill - stone)),
    )
    return Site(plan, (3, rng.between(4, HEIGHT - 5)), (WIDTH - 5, rng.between(4, HEIGHT - 5)))


SITES: dict[str, Callable[[SeededRandom], Site]] = {"rooms": rooms, "cave": cave, "open": open_ground}


def walkable(plan: Map, start: Square, size: int = 1) -> list[Square]:
    """Where a figure could get to if every door were open, nearest first."""
    floor = Floor(replace(plan, doors=()))
    flood = Flood(floor, start, size, plan.width * plan.height // 2)
    return sorted(
        floor.squares(flood.reached), key=lambda at: (flood.cost(at), abs(at[0] - start[0]) + abs(at[1] - start[1]))
    )
