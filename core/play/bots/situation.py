"""One figure's position at one moment, as the skilled bot scores it."""

from outflank.core.board.squares import Mask, Square
from outflank.core.engine.movement import hazards
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Memory
from outflank.core.model.figure import Figure
from outflank.core.play.bots.errand import Errand, errand_of, is_protected, quiet_rounds, time_is_on_its_side
from outflank.core.play.bots.standing import Ground, Standing
from outflank.core.play.bots.temper import Temper
from outflank.core.play.bots.view import nearest_foes
from outflank.core.play.bots.worth import Scales

WORTH_THE_TROUBLE = 0.04
NEXT_ROUND = 0.6  # the weight of a blow that has to wait
IN_FIRE = 0.25  # the share of its worth that it reckons to lose by staying in a hazard
GOT_AWAY = 9


class Situation:
    """All but the first few things are worked out when asked for, as a turn for blows alone needs none of them."""

    __slots__ = (
        *("_errand", "_errand_known", "_foes", "_ground", "_here", "_memory", "_risky", "_score_here"),
        *("build", "figure", "scales", "temper", "view"),
    )

    def __init__(self, view: Scene, figure: Figure, memory: Memory, temper: Temper) -> None:
        goals = view.battle.goals
        # Rounds in which it draws no blood wear caution away, so that two careful sides still meet.
        quiet = 0 if goals and time_is_on_its_side(view, figure.side) else max(0, quiet_rounds(view, memory) - 2)
        if quiet:
            temper = temper._replace(caution=temper.caution / (1 + quiet), haste=temper.haste + 0.05 * quiet)
        elif goals and is_protected(view, figure):
            temper = temper._replace(caution=4 * temper.caution)  # its life is the game
        self.view, self.figure, self.temper, self._memory = view, figure, temper, memory
        self.build, self.scales = view.build(figure), Scales(view, figure.side, temper.kinship)
        self._foes: list[Figure] | None = None
        self._ground: Ground | None = None
        self._errand: Errand | None = None
        self._errand_known = False
        self._risky: Mask | None = None
        self._here: Standing | None = None
        self._score_here: float | None = None

    @property
    def foes(self) -> list[Figure]:
        if self._foes is None:
            self._foes = nearest_foes(self.view, self.figure)
        return self._foes

    @property
    def ground(self) -> Ground:
        if self._ground is None:
            self._ground = Ground(self.scales, self.figure, self.temper, self.foes)
        return self._ground

    @property
    def errand(self) -> Errand | None:
        if not self._errand_known:
            self._errand, self._errand_known = errand_of(self.view, self.figure, self._memory, self.temper.leash), True
        return self._errand

    @property
    def risky(self) -> Mask:
        if self._risky is None:
            self._risky = hazards(self.view, self.figure)
        return self._risky

    @property
    def burning(self) -> bool:
        return self.view.floor.has(self.risky, self.figure.at)

    @property
    def here(self) -> Standing:
        if self._here is None:
            self._here = self.ground.at(self.figure.at, self.build, self.figure.facing)
        return self._here

    @property
    def _staying(self) -> float:
        if self._score_here is None:
            self._score_here = self._score(self.figure.at, self.here, self.figure.attacks_left)
        return self._score_here

    def _score(self, at: Square, standing: Standing, attacks: int) -> float:
        score = standing.offence * (1.0 if attacks else NEXT_ROUND) - self.temper.caution * standing.danger
        if self.view.floor.has(self.risky, at):
            score -= IN_FIRE * self.ground.worth
        if errand := self.errand:
            # Someone who can already strike has no call to go nearer, and little if the enemy can come to it.
            pull, haste = errand.pull, self.temper.haste
            if errand.urgent:
                haste = max(haste, 0.05)
            else:
                pull *= 0.1 if standing.target else 0.4 if self.here.awaited else 1.0
            score -= haste * pull * max(0, errand.field.steps(at) - errand.slack)
        return score

    def gain(self, at: Square, standing: Standing) -> float:
        """How much better that position is than the one that it has."""
        return self._score(at, standing, self.figure.attacks_left) - self._staying

    def gain_in(self, scene: Scene) -> float:
        """The same, wherever it has ended up in that scene."""
        figure = scene[self.figure.id]
        if not figure.able:
            return 0 if figure.standing or figure.down else GOT_AWAY
        standing = self.ground.at(figure.at, scene.build(figure))
        return self._score(figure.at, standing, figure.attacks_left) - self._staying
