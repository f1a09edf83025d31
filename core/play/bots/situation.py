"""One figure's position at one moment, as the skilled bot scores it."""

from outflank.core.engine.movement import hazards
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Memory
from outflank.core.model.figure import Figure
from outflank.core.play.bots.errand import errand_of, is_protected, quiet_rounds, time_is_on_its_side
from outflank.core.play.bots.standing import Ground, Standing
from outflank.core.play.bots.temper import Temper
from outflank.core.play.bots.worth import Scales

WORTH_THE_TROUBLE = 0.04
NEXT_ROUND = 0.6  # the weight of a blow that has to wait
IN_FIRE = 0.25  # the share of its worth that it reckons to lose by staying in a hazard
GOT_AWAY = 9


class Situation:
    def __init__(self, view: Scene, figure: Figure, memory: Memory, temper: Temper) -> None:
        # Rounds in which it draws no blood wear caution away, so that two careful sides still meet.
        quiet = 0 if time_is_on_its_side(view, figure.side) else max(0, quiet_rounds(view, memory) - 2)
        self.temper = temper._replace(caution=temper.caution / (1 + quiet), haste=temper.haste + 0.05 * quiet)
        if temper.caution and not quiet and is_protected(view, figure):
            self.temper = self.temper._replace(caution=4 * temper.caution)  # its life is the game
        self.view, self.figure = view, figure
        self.scales = Scales(view, figure.side, temper.kinship)
        self.ground = Ground(self.scales, figure, self.temper)
        self.errand = errand_of(view, figure, memory, temper.leash)
        self.risky = hazards(view, figure)
        self.burning = bool(self.risky & view.floor.bit(figure.at))
        self.here = self.ground.at(view, figure)
        self._staying = self._score(figure, self.here)

    def _score(self, figure: Figure, standing: Standing) -> float:
        score = standing.offence * (1 if figure.attacks_left else NEXT_ROUND) - self.temper.caution * standing.danger
        if self.risky & self.view.floor.bit(figure.at):
            score -= IN_FIRE * self.scales.worth(figure.id)
        if errand := self.errand:
            # Someone who can already strike has no call to go nearer, and little if the enemy can come to it.
            pull = errand.pull
            if not errand.urgent:
                pull *= 0.1 if standing.attack else 0.4 if self.here.awaited else 1
            steps = max(0, errand.field.steps(figure.at) - errand.slack)
            score -= max(self.temper.haste, 0.05 * errand.urgent) * pull * steps
        return score

    def gain(self, scene: Scene, standing: Standing | None = None) -> float:
        """How much better its position is in that scene than now."""
        figure = scene[self.figure.id]
        if not figure.able:
            return 0 if figure.standing or figure.down else GOT_AWAY
        return self._score(figure, standing or self.ground.at(scene, figure)) - self._staying
