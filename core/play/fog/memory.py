"""What a side remembers of the ground, and which changes to a battle it outlasts."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.floor import floor_of
from outflank.core.board.map import Map, Wall
from outflank.core.errors import BadInput
from outflank.core.model.battle import Battle
from outflank.core.play.setup.reframing import reframed

# In a battle's `noted`.
_FORGOTTEN = "fog.forgotten"  # once for each time
_WATCHED = "fog.watched"  # while the players watch the set-up


class Explored(NamedTuple):
    """The ground and the doors that a side has seen."""

    ground: int = 0
    doors: Mapping[Wall, bool] = {}  # whether each was open when last seen


def forgetting(battle: Battle) -> Battle:
    """The same battle, in which the party remembers only what it now sees."""
    return replace(battle, noted=(*battle.noted, _FORGOTTEN))


def is_watched(battle: Battle) -> bool:
    """Whether the party will remember what it sees now. What it sees while the referee prepares alone, it will not."""
    return battle.round > 0 or battle.exploring or _WATCHED in battle.noted


def watched(battle: Battle, on: bool) -> Battle:
    """The same battle, with the players watching its set-up or not."""
    if battle.round or battle.exploring or on == is_watched(battle):
        return battle
    return replace(battle, noted=(*(note for note in battle.noted if note != _WATCHED), *[_WATCHED] * on))


def carried_over(explored: Explored, before: Battle, after: Battle, side: str) -> Explored:
    """What is still remembered after a change."""
    if (before.begun and not after.begun) or after.noted.count(_FORGOTTEN) > before.noted.count(_FORGOTTEN):
        return Explored()
    if not after.begun and _changed_sides(before, after, side):
        return Explored()
    old, new = before.map, after.map
    if (old.width, old.height) != (new.width, new.height):
        return _resized(explored, before, after)
    return explored if old is new or after.begun or _structure(old) == _structure(new) else Explored()


def _changed_sides(before: Battle, after: Battle, side: str) -> bool:
    """Whether one of the side's figures turns out to be another's, so that what it saw was never theirs to see."""
    own = {figure.id for figure in before.figures if figure.side == side}
    return any(figure.id in own and figure.side != side for figure in after.figures)


def _structure(plan: Map) -> object:
    """The parts of a map whose change makes it another place."""
    return plan.walls, plan.rock, plan.dark, [door.wall for door in plan.doors]


def _resized(explored: Explored, before: Battle, after: Battle) -> Explored:
    """The same ground, if only the map's edges have moved. Of any other map, nothing is known."""
    if not (before.figures and after.figures):
        return Explored()
    (x, y), (new_x, new_y), new = before.figures[0].at, after.figures[0].at, after.map
    left, top = x - new_x, y - new_y
    try:
        if reframed(before, (left, top, new.width, new.height)).map != new:
            return Explored()
    except BadInput:
        return Explored()
    squares = ((x - left, y - top) for x, y in floor_of(before.map).squares(explored.ground))
    doors = {(x1 - left, y1 - top, x2 - left, y2 - top): open for (x1, y1, x2, y2), open in explored.doors.items()}
    return Explored(floor_of(new).mask(filter(new.holds, squares)), doors)
