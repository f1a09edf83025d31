"""One figure's position at one moment, as the skilled bot scores it."""

from typing import Final

from outflank.core.board.squares import Mask, Square
from outflank.core.engine.movement import hazards
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Memory
from outflank.core.model.figure import Figure
from outflank.core.play.bots.destination import (
    Destination,
    destination_of,
    is_protected,
    quiet_rounds,
    time_is_on_its_side,
)
from outflank.core.play.bots.squares import SquareValue, ThreatMap
from outflank.core.play.bots.temperament import Temperament
from outflank.core.play.bots.view import nearest_foes
from outflank.core.play.bots.worth import Evaluator

WORTH_THE_TROUBLE: Final = 0.04
NEXT_ROUND: Final = 0.6  # the weight of a blow that has to wait
IN_FIRE: Final = 0.25  # the share of its worth that it expects to lose by staying in a hazard
GOT_AWAY: Final = 9


class Situation:
    """What the skilled bot knows of one figure's position, for scoring its moves.

    Most of it is worked out only when asked for, as a turn for blows alone needs none of it.
    """

    def __init__(self, view: Scene, figure: Figure, memory: Memory, temperament: Temperament) -> None:
        goals = view.battle.goals
        # Rounds in which it draws no blood wear caution away, so that two careful sides still meet.
        quiet = 0 if goals and time_is_on_its_side(view, figure.side) else max(0, quiet_rounds(view, memory) - 2)
        if quiet:
            temperament = temperament._replace(
                caution=temperament.caution / (1 + quiet), haste=temperament.haste + 0.05 * quiet
            )
        elif goals and is_protected(view, figure):
            temperament = temperament._replace(caution=4 * temperament.caution)  # its life is the game
        self.view, self.figure, self.temperament, self._memory = view, figure, temperament, memory
        self.profile, self.evaluator = view.profile(figure), Evaluator(view, figure.side, temperament.kinship)
        self._attacks_left = -1
        self._foes: list[Figure] | None = None
        self._ground: ThreatMap | None = None
        self._destination: Destination | None = None
        self._destination_known = False
        self._risky: Mask | None = None
        self._here: SquareValue | None = None
        self._score_here: float | None = None

    @property
    def attacks_left(self) -> int:
        if self._attacks_left < 0:
            self._attacks_left = self.figure.attacks_left
        return self._attacks_left

    @property
    def foes(self) -> list[Figure]:
        if self._foes is None:
            self._foes = nearest_foes(self.view, self.figure)
        return self._foes

    @property
    def threats(self) -> ThreatMap:
        if self._ground is None:
            self._ground = ThreatMap(self.evaluator, self.figure, self.temperament, self.foes)
        return self._ground

    @property
    def destination(self) -> Destination | None:
        if not self._destination_known:
            self._destination, self._destination_known = (
                destination_of(self.view, self.figure, self._memory, self.temperament.leash),
                True,
            )
        return self._destination

    @property
    def risky(self) -> Mask:
        if self._risky is None:
            self._risky = hazards(self.view, self.figure)
        return self._risky

    @property
    def burning(self) -> bool:
        return self.view.floor.has(self.risky, self.figure.at)

    @property
    def here(self) -> SquareValue:
        if self._here is None:
            self._here = self.threats.at(self.figure.at, self.profile, self.figure.facing)
        return self._here

    @property
    def _staying(self) -> float:
        if self._score_here is None:
            self._score_here = self._score(self.figure.at, self.here, self.attacks_left)
        return self._score_here

    def _score(self, at: Square, standing: SquareValue, attacks: int) -> float:
        score = standing.offence * (1.0 if attacks else NEXT_ROUND) - self.temperament.caution * standing.danger
        if self.view.floor.has(self.risky, at):
            score -= IN_FIRE * self.threats.worth
        if destination := self.destination:
            # Someone who can already strike has no call to go nearer, and little if the enemy can come to it.
            pull, haste = destination.pull, self.temperament.haste
            if destination.urgent:
                haste = max(haste, 0.05)
            else:
                pull *= 0.1 if standing.target else 0.4 if self.here.awaited else 1.0
            score -= haste * pull * max(0, destination.field.steps(at) - destination.slack)
        return score

    def gain(self, at: Square, standing: SquareValue) -> float:
        """How much better that position is than the one that it has."""
        return self._score(at, standing, self.attacks_left) - self._staying

    def gain_in(self, scene: Scene) -> float:
        """How much better the figure's position in another scene is than the one that it has."""
        figure = scene[self.figure.id]
        if not figure.able:
            return 0 if figure.standing or figure.down else GOT_AWAY
        standing = self.threats.at(figure.at, scene.profile(figure))
        return self._score(figure.at, standing, figure.attacks_left) - self._staying
