"""A job's map while it is being made, and the finished site with its places for each side."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.floor import floor_of
from outflank.core.board.map import Area, Cover, Door, Height, Label, Map, Stairs, Terrain, TerrainKind, Wall
from outflank.core.board.squares import Square
from outflank.core.play.jobs.seeded import SeededRandom
from outflank.core.play.maps.drawing import WOODS_COVER
from outflank.core.play.maps.shapes import packed, squares_in

WIDTH, HEIGHT = 26, 17
EAST = 2  # the way that the party faces
Squares = set[Square]


class Post(NamedTuple):
    """Where one group of foes stands. Each figure takes the next square of its sort, or the nearest that is free."""

    seat: Square  # the leader's
    line: Sequence[Square]  # for those who fight hand to hand
    perches: Sequence[Square]  # for those who shoot
    room: str = ""  # in a delve


class Site(NamedTuple):
    map: Map
    zone: tuple[Square, ...]  # the party's
    front: Square  # the middle of its front rank
    posts: tuple[Post, ...]  # from the nearest on
    goal: Area | None = None  # to reach or to hold
    largest: int = 3  # the size of figure that can get about in it
    space: int = 60  # how many squares the foes at one post can cover
    keys: tuple[tuple[str, str], ...] = ()  # each room's name, and the sort of key that it has


def block(left: int, top: int, across: int, down: int) -> Squares:
    return set(squares_in((left, top, across, down)))


def blob(rng: SeededRandom, at: Square, across: float, down: float) -> Squares:
    """A rough ellipse round a square, with these radii."""
    near = squares_in((-int(across) - 1, -int(down) - 1, 2 * int(across) + 3, 2 * int(down) + 3))
    inside = ((x, y) for x, y in near if (x / across) ** 2 + (y / down) ** 2 <= rng.between(85, 130) / 100)
    return {(at[0] + x, at[1] + y) for x, y in inside}


def meander(rng: SeededRandom, start: int, length: int, stray: int) -> list[int]:
    """A row of numbers that drifts by one every few places, and keeps within `stray` of its start."""
    found = [start] * 2
    while len(found) < length:
        found += [max(start - stray, min(start + stray, found[-1] + rng.pick((-1, 1))))] * rng.between(2, 4)
    return found[:length]


def trail(rng: SeededRandom, points: Sequence[Square], width: int) -> Squares:
    """A winding way through some points, which a figure as large as `width` can follow."""
    squares = block(*points[0], width, width)
    for (x, y), (far_x, far_y) in pairwise(points):
        while (x, y) != (far_x, far_y):
            if rng.between(1, abs(far_x - x) + abs(far_y - y)) <= abs(far_x - x):
                x += 1 if far_x > x else -1
            else:
                y += 1 if far_y > y else -1
            squares |= block(x, y, width, width)
    return squares


class Ground:
    """Squares by what is on them. Whatever is drawn later replaces what was there, but for its height."""

    def __init__(self, outdoors: bool, width: int = WIDTH, height: int = HEIGHT) -> None:
        self._bare = Map(width, height, outdoors=outdoors)
        self.whole = block(0, 0, width, height)
        self.rock: Squares = set() if outdoors else set(self.whole)
        self.walls: list[Wall] = []
        self.doors: list[Door] = []
        self.stairs: list[Stairs] = []
        self.labels: list[Label] = []
        self._terrain: dict[Square, TerrainKind] = {}
        self._cover: Squares = set()
        self._levels: dict[Square, int] = {}

    def clear(self, squares: Squares) -> None:
        self.rock -= squares
        self._cover -= squares
        for at in squares:
            self._terrain.pop(at, None)

    def fill(self, squares: Squares) -> None:
        self.clear(squares)
        self.rock |= squares & self.whole

    def lay(self, kind: TerrainKind, squares: Squares) -> None:
        """Lays terrain on the floor among these squares, with the rules that the map's pens give it."""
        squares = squares & self.whole - self.rock
        (self.fill if kind == "building" else self.clear)(squares)
        self._terrain |= dict.fromkeys(squares, kind)
        if kind == "woods":
            self.shelter(squares)

    def shelter(self, squares: Squares) -> None:
        self._cover |= squares & self.whole

    def lift(self, squares: Squares, level: int) -> None:
        self._levels |= dict.fromkeys(squares & self.whole, level)

    def _map(self) -> Map:
        floor = self.whole - self.rock
        levels = {at: level for at, level in self._levels.items() if level and at in floor}
        return replace(
            self._bare,
            walls=tuple(self.walls),
            rock=packed(self.rock),
            rough=packed(at for at, kind in self._terrain.items() if at in floor and kind != "bridge"),
            cover=tuple(Cover(area, WOODS_COVER) for area in packed(self._cover & floor)),
            heights=tuple(
                Height(area, level)
                for level in sorted(set(levels.values()))
                for area in packed(at for at in levels if levels[at] == level)
            ),
            terrain=tuple(
                Terrain(area, kind)
                for kind in sorted(set(self._terrain.values()))
                for area in packed(at for at in self._terrain if self._terrain[at] == kind)
            ),
            stairs=tuple(self.stairs),
            labels=tuple(self.labels),
        )

    def finished(self, start: Square, exits: Iterable[Area] = ()) -> Map:
        """The map, with any pocket that cannot be walked to from `start` filled in."""
        floor = floor_of(self._map())
        reached = floor.field(1, floor.bit(start)).within(len(self.whole))
        self.fill(self.whole - self.rock - set(floor.squares(reached)))
        return replace(self._map(), doors=tuple(self.doors), exits=tuple(exits))

    def zone(self, squares: Squares) -> tuple[Square, ...]:
        """The floor among some squares."""
        return tuple(sorted(squares & self.whole - self.rock))
