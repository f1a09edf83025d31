"""Where the broken run when they have no way to an exit: to another group of their side (`dungeon.waiting`)."""

from typing import Final

from outflank.core.board.doors import doors_crossed, with_doors_open
from outflank.core.board.floor import floor_of
from outflank.core.board.paths import ANY_DISTANCE, Flood, Path
from outflank.core.board.squares import Mask, Square, square_name
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.figure import Figure
from outflank.core.rules.base.hand_actions import doors_open_to
from outflank.core.rules.dungeon.packet import WAITING
from outflank.core.rules.dungeon.waking import ALONE, wake

_SOUGHT: Final = "dungeon.waiting refuge "  # in a battle's `noted`, before the name of a group that has been run to


def _sheltering(scene: Scene, figure: Figure) -> list[Figure]:
    """The figures that a broken one can hide behind: those of its side who wait, or were woken by a runner."""
    noted = scene.battle.noted
    woken = [each for each in scene.figures if _SOUGHT + each.group_name in noted and "broken" not in each.conditions]
    hosts = [] if ALONE in noted else [*scene.waiting.figures, *woken]
    return [each for each in hosts if each.side == figure.side and each.fit and each.group != figure.group]


def way_to_refuge(scene: Scene, figure: Figure, barred: Mask) -> tuple[Path, str] | None:
    """The way, through doors that it can open, to the nearest group that would shelter a figure, and its name."""
    hosts = _sheltering(scene, figure)
    if not hosts:
        return None
    floor = floor_of(with_doors_open(scene.battle.map, doors_open_to(scene, figure)))
    goals = floor.overlapping(floor.mask([at for each in hosts for at in each.squares]), figure.size)
    flood = Flood(floor, figure.at, figure.size, ANY_DISTANCE, barred=barred, until=goals)
    nearest = flood.nearest(goals)
    if nearest is None:
        return None
    host = min(hosts, key=lambda each: abs(each.at[0] - nearest[0]) + abs(each.at[1] - nearest[1]))
    return flood.path(nearest) or (), host.group_name


def set_out_for(step: Step, figure: Figure, way: Path, refuge: str, squares: int) -> None:
    """Notes whom a figure runs to, and has it throw open the doors in the next so many squares of its way."""
    if _SOUGHT + refuge not in step.scene.battle.noted:
        step.set(noted=(*step.scene.battle.noted, _SOUGHT + refuge))
    at: Square = figure.at
    for onward in way[:squares]:
        plan = step.scene.battle.map
        shut = [n for n in doors_crossed(plan, at, onward) if not plan.doors[n].open]
        if shut:
            step.set(map=with_doors_open(plan, shut))
            step.announce("door", f"{figure.name} throws open the door at {square_name(at)}.", WAITING.id, figure.id)
        at = onward


def reached_refuge(step: Step, figure: Figure, refuge: str) -> bool:
    """Whether a figure has come within 30 ft of its refuge and in its sight. If so, that group wakes."""
    scene = step.scene
    hosts = [each for each in _sheltering(scene, figure) if each.group_name == refuge]
    if not any(scene.distance(figure, each) <= 6 and scene.in_sight(figure, each) for each in hosts):
        return False
    wake(step, refuge)
    return True
