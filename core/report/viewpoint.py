"""Whose eyes a report is written through: the referee's, which see all, or the party's."""

from collections.abc import Collection
from typing import NamedTuple

from outflank.core.board.map import LARGEST_MAP
from outflank.core.board.squares import Square
from outflank.core.engine.scene import Scene
from outflank.core.errors import BadInput
from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.game.game import Game, Moment
from outflank.core.play.game.sides import players_side
from outflank.core.report.aftermath import FightHistory
from outflank.core.report.chronicle import Chronicle
from outflank.core.rules.rulesets import scene_of

# Sight is dear, so in a longer fight the party looks about only this often, and as each round ends. It can only
# learn less that way.
MOST_GLANCES = 400
# And where squares trodden × walls × rows is past this, it is taken to see only so many squares.
MOST_SHADING, SHORT_SIGHT = 30_000_000, 8


class Sight(NamedTuple):
    """What a viewpoint sees of the start of a fight, or of a round as it ends."""

    scene: Scene
    seen: Collection[int]  # the figures in sight at any time in the round
    explored: frozenset[Square] | None = None  # None for the whole map


class Viewpoint(NamedTuple):
    side: str | None  # None for the referee
    sights: list[Sight]

    def measures(self, side: str) -> bool:
        """Whether it may be told a side's numbers."""
        return self.side in (None, side)


def the_referee(fight: FightHistory, history: Chronicle) -> Viewpoint:
    battles = [fight.start, *(round.end for round in history.rounds)]
    return Viewpoint(None, [Sight(scene_of(battle), history.firsts) for battle in battles])


def _reach(fight: FightHistory, history: Chronicle, side: str) -> int:
    own = {id: figure.at for id, figure in history.firsts.items() if figure.side == side}
    trodden = {at for round in history.rounds for event in round.events if event.figure in own for at in event.path}
    shading = len(trodden.union(own.values())) * len(scene_of(fight.end).floor.walls.all) * fight.end.map.height
    return SHORT_SIGHT if shading > MOST_SHADING else LARGEST_MAP


def the_party(fight: FightHistory, history: Chronicle) -> Viewpoint:
    if not (side := players_side(fight.end)):
        raise BadInput("the players’ report needs to know which side the players are")
    every = len(fight.moments) // MOST_GLANCES + 1
    glances, spans = [Moment(fight.start)], [range(1)]
    for round in history.rounds:
        glances += [*round.moments[::every], Moment(round.end)]
        spans.append(range(spans[-1][-1], len(glances)))
    party, sights = Knowledge(Game(glances, 0), side, reach=_reach(fight, history, side)), []
    for span in spans:
        view = party.view(span[-1])
        sights.append(Sight(view.scene, {id for index in span for id in party.seen(index)}, view.explored))
    return Viewpoint(party.side, sights)
