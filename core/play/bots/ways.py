"""Finding the way across the whole map, round walls and through doors."""

from bisect import bisect
from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from outflank.core.board.floor import Floor, floor_of
from outflank.core.board.squares import Square, around, shifted
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import legal_uses
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure

NO_WAY = 10_000


class Field:
    """How many steps each square is from the nearest goal, with no regard to figures."""

    def __init__(self, floor: Floor, size: int, goals: int) -> None:
        self.floor, self._size = floor, size
        ring = goals & floor.room(size)
        self._within = [ring]  # the squares within each number of steps
        while ring:
            straight, diagonal = floor.spread(ring, size)
            ring = (straight | diagonal) & ~self._within[-1]
            self._within.append(self._within[-1] | ring)
        self._approaches: dict[Square, int] = {}
        self._steps: dict[Square, int] = {}

    def steps(self, at: Square) -> int:
        if at not in self._steps:
            found = bisect(self._within, 0, key=self.floor.bit(at).__and__)
            self._steps[at] = found if found < len(self._within) else NO_WAY
        return self._steps[at]

    def approaches(self, at: Square) -> int:
        """The squares one step off that are no further from the goal."""
        if at not in self._approaches:
            straight, diagonal = self.floor.spread(self.floor.bit(at), self._size)
            steps = self.steps(at)
            self._approaches[at] = (straight | diagonal) & (-1 if steps == NO_WAY else self._within[steps])
        return self._approaches[at]

    def layers(self, among: int) -> list[int]:
        """Those squares by their distance, nearest first."""
        found = []
        for within in self._within:
            if layer := within & among:
                found.append(layer)
                if not (among := among ^ layer):
                    break
        return found


@lru_cache(maxsize=16)
def _with_doors_open(floor: Floor) -> Floor:
    doors = tuple(door if door.locked or door.secret else replace(door, open=True) for door in floor.map.doors)
    return floor_of(replace(floor.map, doors=doors))


_field = lru_cache(maxsize=256)(Field)


def field_to(scene: Scene, figure: Figure, goals: Iterable[Square], doors: bool = True) -> Field:
    """A large figure that cannot stand on a goal makes for the squares beside it."""
    floor, squares = _with_doors_open(scene.floor) if doors and scene.battle.map.doors else scene.floor, list(goals)
    mask = floor.overlapping(floor.mask(squares), figure.size) & floor.room(figure.size)
    field = _field(floor, figure.size, mask)
    if field.steps(figure.at) == NO_WAY and figure.size > 1:
        return _field(floor, figure.size, floor.mask(near for at in squares for near in around(at, 1, 1, figure.size)))
    return field


def door_in_the_way(scene: Scene, figure: Figure, field: Field) -> Action | None:
    """The door to open, if every step nearer to the goal is through one."""
    here = field.steps(figure.at)
    nearer = [
        way
        for way in range(8)
        if field.floor.can_step(figure.at, figure.size, way) and field.steps(shifted(figure.at, way)) < here
    ]
    if not nearer or any(scene.floor.can_step(figure.at, figure.size, way) for way in nearer):
        return None
    doors = legal_uses(scene, figure, scene.rules.verbs["door"])
    return next((use for use in doors if not ((door := scene.battle.map.doors[use.number]).open or door.locked)), None)
