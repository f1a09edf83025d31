"""Where a side last saw each of the enemies that are now out of its sight."""

from collections.abc import Callable, Collection, Iterator
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.squares import Square, bearing
from outflank.core.model.battle import Battle
from outflank.core.model.figure import INVISIBLE, Figure
from outflank.core.play.game.moments import Moment


class Sighting(NamedTuple):
    """A figure as and where it was last seen, and in which round. That is 0 between fights."""

    figure: Figure
    round: int


def _as_it_left(figure: Figure, moment: Moment, shows: Callable[[Square], bool]) -> Figure:
    """The figure on the last square of its move that was in sight, facing the way that it went."""
    for event in moment.events:
        if (
            event.path
            and event.kind == "move"
            and figure.id == (event.figure if event.target is None else event.target)
        ):
            steps = len(list(takewhile(shows, event.path)))
            if steps:
                here, on = event.path[steps - 1], event.path[steps : steps + 1]
                figure = replace(figure, at=here, facing=bearing(here, on[0]) if on else figure.facing)
            if steps < len(event.path):
                break
    return figure


def lost_from_sight(
    before: Battle, moment: Moment, ids: Collection[int], shows: Callable[[Square], bool]
) -> Iterator[Sighting]:
    """A sighting for each of the figures that a moment took out of sight, but for those seen to leave the map."""
    now = {each.id: each for each in moment.battle.figures if each.id in ids}
    for was in before.figures:
        if (figure := now.get(was.id)) and (figure.standing or figure.down or not shows(figure.at)):
            last = was if INVISIBLE in was.conditions else _as_it_left(was, moment, shows)
            yield Sighting(last, moment.battle.round)


def still_of_use(sightings: tuple[Sighting, ...], before: Battle, after: Battle) -> tuple[Sighting, ...]:
    """Once a fight has been gone on from, only the dead are where they were."""
    if before.round and not after.round:
        return tuple(Sighting(each.figure, 0) for each in sightings if each.figure.down)
    return sightings
