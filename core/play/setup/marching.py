"""Walking the party across the map as one, in marching order."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.doors import doors_crossed, plain_doors, with_doors_open
from outflank.core.board.floor import floor_of
from outflank.core.board.map import Door, Map
from outflank.core.board.paths import ANY_DISTANCE, Flood, Path
from outflank.core.board.squares import Mask, Square, bearing, centre, shifted, square_name
from outflank.core.engine.movement import path_feet
from outflank.core.engine.scene import Scene
from outflank.core.errors import BadInput
from outflank.core.model.battle import Battle
from outflank.core.model.figure import Figure
from outflank.core.play.setup.formation import in_ranks
from outflank.core.rules.dungeon.waking import roused, waiting_in_sight


class March(NamedTuple):
    """Where a march ends, and what happens on the way."""

    path: Path  # from the leader's square
    figures: list[Figure]  # as they stand at its end
    feet: int
    doors: tuple[int, ...]  # the numbers of those that it opens
    meets: list[str]  # the waiting groups that come in sight, and so stop it
    battle: Battle  # as it leaves it, before any time has passed


def route(plan: Map, start: Square, goals: Mask, at_worst: Sequence[int] = ()) -> Path | None:
    """The way from a square to the nearest goal, with both ends.

    It goes through shut doors only if it must, and through the locked or secret ones in `at_worst` only after those.
    """
    for numbers in ([], plain_doors(plan), at_worst):
        flood = Flood(floor_of(with_doors_open(plan, numbers)), start, 1, ANY_DISTANCE, until=goals)
        if (nearest := flood.nearest(goals)) is not None:
            return (start, *(flood.path(nearest) or ()))
    return None


def heading(path: Sequence[Square], otherwise: int) -> int:
    """The facing (north, east, south or west) in which a path ends."""
    for x, y in reversed(path[-4:-1]):
        across, down = path[-1][0] - x, path[-1][1] - y
        if abs(across) != abs(down):
            return bearing((0, 0), (across, 0) if abs(across) > abs(down) else (0, down))
    return otherwise - otherwise % 2 if len(path) < 2 else bearing((0, 0), (path[-1][0] - path[-2][0], 0))


def drawn_up(scene: Scene, party: Sequence[Figure], at: Square, facing: int) -> Scene:
    """The scene with the party in marching order, and its front rank on a square."""
    floor, abreast = scene.floor, scene.battle.abreast
    right, left = shifted(at, (facing + 2) % 8), shifted(at, (facing + 6) % 8)
    if abreast % 2 == 0 and not floor.joined(at, right) and floor.joined(at, left):
        at = left  # an even rank has its odd man on the right
    placed = {each.id: each for each in in_ranks(scene, party, at, facing, abreast)}
    return scene.changed(figures=tuple(placed.get(each.id, each) for each in scene.battle.figures))


def march_along(scene: Scene, party: Sequence[Figure], path: Path, facing: int | None = None) -> March:
    """Follows a path to its end, or to where a waiting group first comes in sight."""
    known, opened = set(roused(waiting_in_sight(scene))), list[int]()

    def halt(length: int, way: int) -> March:
        there = drawn_up(scene, party, path[length - 1], way)
        met = [name for name in roused(waiting_in_sight(there)) if name not in known]
        feet = path_feet(scene.changed(fighting=False), replace(party[0], size=1), path[1:length])
        return March(path[:length], [there[each.id] for each in party], feet, tuple(opened), met, there.battle)

    def strangers_from(at: Square) -> bool:
        return not known.issuperset(roused([each for each in scene.waiting.in_line_with(at, 1) if each.fit]))

    for length, (at, onward) in enumerate(pairwise(path), 1):
        way = heading(path[:length], party[0].facing)
        if not scene.floor.joined(at, onward):
            opened += doors_crossed(scene.battle.map, at, onward)
            scene = scene.changed(map=with_doors_open(scene.battle.map, opened))
            way = facing_door(scene.battle.map.doors[opened[-1]], at)
        if strangers_from(at) and (stop := halt(length, way)).meets:
            return stop
    return halt(len(path), heading(path, party[0].facing) if facing is None else facing)


def facing_door(door: Door, at: Square) -> int:
    """The facing (north, east, south or west) from a square through a door beside it."""
    (x1, y1, x2, y2), (x, y) = door.wall, centre(at)
    return bearing((0, 0), (0, (y1 + y2) / 2 - y) if abs(x2 - x1) > abs(y2 - y1) else ((x1 + x2) / 2 - x, 0))


def march_to(scene: Scene, party: Sequence[Figure], to: Square) -> March:
    """Plans a march to a square, or up to a locked door on the way. Raises `BadInput` if there is no way there."""
    plan, start, goal = scene.battle.map, party[0].at, scene.floor.bit(to)
    known = [number for number, door in enumerate(plan.doors) if not door.secret]
    path = route(plan, start, goal, known) if scene.floor.open(to) else None
    if path is None:
        raise BadInput(f"the party has no way to {square_name(to) if plan.holds(to) else 'there'}")
    for length, (at, onward) in enumerate(pairwise(path), 1):
        crossed = [] if scene.floor.joined(at, onward) else [plan.doors[n] for n in doors_crossed(plan, at, onward)]
        if locked := next((door for door in crossed if door.locked), None):
            return march_along(scene, party, path[:length], facing_door(locked, at))
    return march_along(scene, party, path)
