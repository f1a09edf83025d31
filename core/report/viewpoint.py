"""Whose eyes a report is written through: the referee's, which see all, or the party's."""

from collections.abc import Collection
from typing import NamedTuple

from outflank.core.board.squares import Square
from outflank.core.engine.scene import Scene
from outflank.core.errors import BadInput
from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.fog.sight import looking
from outflank.core.play.game.game import Game, Moment
from outflank.core.play.game.sides import players_side
from outflank.core.report.aftermath import FightHistory
from outflank.core.report.chronicle import Chronicle
from outflank.core.rules.rulesets import scene_of
from outflank.core.work import Work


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


def the_party(fight: FightHistory, history: Chronicle) -> Work[Viewpoint]:
    """Works out what the players' side saw at every step of a fight."""
    if not (side := players_side(fight.end)):
        raise BadInput("the players’ report needs to know which side the players are")
    moments, spans = [Moment(fight.start)], [range(1)]
    for round in history.rounds:
        moments += [*round.moments, Moment(round.end)]
        spans.append(range(spans[-1][-1], len(moments)))
    # Lines of sight are cached. Without this, the first step would work out everyone's at once, with no pause.
    for _ in looking(fight.start, side):
        yield "what the party saw"
    party, sights = Knowledge(Game(moments, 0), side), []
    for span in spans:
        seen: set[int] = set()
        for index in span:
            seen.update(party.seen(index))
            yield f"what the party saw, {index / len(moments):.0%}"
        view = party.view(span[-1])
        sights.append(Sight(view.scene, seen, view.explored))
    return Viewpoint(party.side, sights)
