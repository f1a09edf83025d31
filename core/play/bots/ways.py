"""Finding the way across the whole map, round walls and through doors."""

from functools import lru_cache
from typing import Final

from msgspec.structs import replace

from outflank.core.board.distances import NO_WAY, DistanceField
from outflank.core.board.floor import Floor, floor_of
from outflank.core.board.squares import NOWHERE, Mask, Square, around, shifted
from outflank.core.engine.hostility import opposed
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import legal_uses
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure

LONGEST_WAY_ROUND: Final = 16  # extra steps


@lru_cache(maxsize=4)
def _with_doors_open(floor: Floor) -> Floor:
    doors = tuple(door if door.locked or door.secret else replace(door, open=True) for door in floor.map.doors)
    return floor_of(replace(floor.map, doors=doors))


def field_to(
    scene: Scene, figure: Figure, squares: list[Square], doors: bool = True, rough: bool = True
) -> DistanceField:
    """The distances to some squares. With `doors` a way may lead through shut ones; with `rough` that ground counts."""
    return _field_to(scene, figure, scene.floor.mask(squares), doors, rough)


def field_to_foes(scene: Scene, figure: Figure, doors: bool = True, rough: bool = True) -> DistanceField:
    goals, side = NOWHERE, figure.side
    for placement in scene.positions.placements:
        if placement.able and opposed(placement.side, side):
            goals |= scene.floor.body((placement.x, placement.y), placement.size)
    return _field_to(scene, figure, goals, doors, rough)


def field_to_openings(scene: Scene, figure: Figure, to_foes: DistanceField, reserved: Mask) -> DistanceField | None:
    """The distances to the free squares beside the goals of a field, going round enemies; None if there is no way."""
    floor, taken, enemies = to_foes.floor, reserved, NOWHERE
    for placement in scene.positions.placements:
        if placement.standing and placement.id != figure.id:
            body = floor.body((placement.x, placement.y), placement.size)
            taken |= body
            if placement.able and opposed(placement.side, figure.side):
                enemies |= body
    beside = to_foes.within(1)
    goals = beside ^ (beside & floor.overlapping(taken, figure.size))
    field = DistanceField(floor, figure.size, goals, floor.overlapping(enemies, figure.size))
    return field if floor.has(field.within(to_foes.steps(figure.at) + LONGEST_WAY_ROUND), figure.at) else None


def _field_to(scene: Scene, figure: Figure, goals: Mask, doors: bool, rough: bool) -> DistanceField:
    """The distances to some goals. A large figure that cannot stand on one makes for the squares beside it."""
    floor, size = _with_doors_open(scene.floor) if doors and scene.battle.map.doors else scene.floor, figure.size
    slow = floor.rough(size) if rough and not (figure.powers and scene.profile(figure).flies) else NOWHERE
    field = floor.field(size, floor.overlapping(goals, size), slow)
    if size > 1 and field.steps(figure.at) == NO_WAY:
        beside = floor.mask([near for at in floor.squares(goals) for near in around(at, 1, 1, size)])
        return floor.field(size, beside, slow)
    return field


def door_in_the_way(scene: Scene, figure: Figure, field: DistanceField) -> Action | None:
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
