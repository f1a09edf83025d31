"""One figure's position at one moment, as the skilled bot scores it."""

from math import sqrt
from typing import Final

from outflank.core.board.squares import NOWHERE, Mask, Square
from outflank.core.engine.movement import hazards
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Assignment, GroupPlan, Memory
from outflank.core.model.figure import Figure
from outflank.core.model.power import Power
from outflank.core.play.bots.courses import course_of
from outflank.core.play.bots.destination import (
    PATIENCE,
    STAND_OFF,
    Destination,
    hunts_at_leisure,
    quiet_rounds,
    time_is_on_its_side,
)
from outflank.core.play.bots.evaluator import Evaluator
from outflank.core.play.bots.group_plans import may_still_move
from outflank.core.play.bots.menace import share_of_rounds
from outflank.core.play.bots.plain_powers import comes_up
from outflank.core.play.bots.squares import WORTH_THE_TROUBLE, SquareValue, ThreatMap
from outflank.core.play.bots.temperament import TEMPERAMENTS, Temperament
from outflank.core.play.bots.view import COMING_ON, foes_in_view, nearest_foes
from outflank.core.play.bots.worth import combat_value, stable_sum

NEXT_ROUND: Final = 0.6  # the weight of a blow that has to wait
A_STEP_AWAY: Final = 0.15  # the same, for one who could as well move up to strike it in its next turn
IN_THE_WAY: Final = 0.4  # the share of its blow that it gives up by taking the square that a friend needs
USUAL_CAUTION: Final = TEMPERAMENTS["skilled"].caution
A_SOLDIER: Final = 7.0  # the worth of a good one
AGAINST_THE_CLOCK: Final = 0.5  # what caution is multiplied by when the enemy has only to hold out
MOST_CARE: Final = 1.8  # and the most that it is multiplied by when there is no hurry to kill a guarded figure
IN_FIRE: Final = 0.25  # the share of its worth that it expects to lose by staying in a hazard
GOT_AWAY: Final = 9
WALKOVER: Final = 16.0  # times the enemy's strength, as of four against one
THRIFT: Final = 9.0


def _strength(view: Scene, figures: list[Figure]) -> float:
    """The harm that some figures can do, times the hit points that they have to do it in."""
    harm = stable_sum([combat_value(view, view.profile(each)).worth for each in figures])
    return harm * sum([each.hp for each in figures])


def _as_things_stand(temperament: Temperament, view: Scene, memory: Memory) -> Temperament:
    """A temperament, made more or less careful by its side's goals and by a long stand-off."""
    goals, side, care = view.battle.goals, memory.side, 1.0
    if goals and hunts_at_leisure(view, side):
        # The more guards the figure to be killed has, the higher its price, and so that of those who can kill it.
        care = min(MOST_CARE, sqrt(max(1, len(foes_in_view(view, side)))))
    # Rounds in which it draws no blood wear caution away, so that two careful sides still meet.
    rounds = 0 if goals and time_is_on_its_side(view, side) else quiet_rounds(view, memory)
    quiet = max(0, rounds - 2) + (2 if rounds >= STAND_OFF and memory.closest > COMING_ON else 0)
    if quiet:
        care /= 1 + quiet
    elif any(goal.rounds and goal.side != side for goal in goals):
        care = AGAINST_THE_CLOCK
    if care == 1 and not quiet:
        return temperament
    return temperament._replace(caution=care * temperament.caution, haste=temperament.haste + 0.05 * quiet)


class Situation:
    """What the skilled bot knows of one figure's position, for scoring its moves.

    Most of it is worked out only when asked for, as a turn for blows alone needs none of it.
    """

    def __init__(
        self, view: Scene, figure: Figure, memory: Memory, temperament: Temperament, asked: dict[int, int], secret: int
    ) -> None:
        """`asked` holds the ids of the friends that have had their say in this turn."""
        temperament = _as_things_stand(temperament, view, memory)
        self.view, self.figure, self.temperament, self._memory = view, figure, temperament, memory
        self.profile, self.evaluator = view.profile(figure), Evaluator(view, figure.side, temperament.kinship)
        self.combat, self._asked = combat_value(view, self.profile), asked
        self._secret = secret
        self._coming: list[Assignment] | None = None
        self._reserved = NOWHERE  # the squares of those assignments
        self._stakes = 1.0  # how much more than common soldiers' the blows about it are worth, which haste must match
        self._attacks_left, self._thrift = -1, -1.0
        self._foes: list[Figure] | None = None
        self._threats: ThreatMap | None = None
        self._destination: Destination | None = None
        self._destination_known = False
        self._risky: Mask | None = None
        self._here: SquareValue | None = None
        self._score_here: float | None = None

    def may_use(self, power: Power) -> bool:
        """Whether a row may be used in this round."""
        return share_of_rounds(power) == 1 or comes_up(self.view, self.figure, power, self._memory, self._secret)

    @property
    def out_of_patience(self) -> bool:
        """Whether its side has gone many rounds without drawing blood."""
        return quiet_rounds(self.view, self._memory) >= PATIENCE

    @property
    def thrift(self) -> float:
        """How many more times than usual its spells and flasks are worth keeping, as the fight is won without them."""
        if self._thrift < 0:
            view, side = self.view, self.figure.side
            ours = _strength(view, [each for each in view.figures if each.side == side and each.able])
            self._thrift = THRIFT if self.foes and ours > WALKOVER * _strength(view, self.foes) else 0.0
        return self._thrift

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
    def plan(self) -> GroupPlan | None:
        """The plan of the figure's group, unless it is too rash to keep to one."""
        for plan in self._memory.plans if self.temperament.caution else ():
            if plan.group == self.figure.group:
                return plan
        return None

    @property
    def assignment(self) -> Assignment | None:
        for assignment in self._memory.assignments if self.temperament.caution else ():
            if assignment.figure == self.figure.id:
                return assignment
        return None

    @property
    def post(self) -> Square | None:
        """The square in or behind a gap that it is to keep, whatever blow it might strike by leaving it."""
        assignment = self.assignment
        if assignment is None or assignment.target is not None or assignment.slack or self.threats.fears_a_blast:
            return None
        at, destination = assignment.at, self.destination  # which may be elsewhere, for a guard with a post of its own
        if destination is None or destination.field.steps(at) or self.view.floor.has(self.risky, at):
            return None
        return at

    @property
    def coming(self) -> list[Assignment]:
        """The assignments that its friends have yet to carry out."""
        if self._coming is None:
            view, self._coming = self.view, []
            for each in self._memory.assignments:
                if each.figure != self.figure.id and not each.slack and each.figure not in self._asked:
                    friend, target = view.get(each.figure), view.get(each.target)
                    if friend and friend.able and (target is None or target.able) and may_still_move(view, friend):
                        self._coming.append(each)
                        self._reserved |= view.floor.body(each.at, friend.size)
        return self._coming

    @property
    def threats(self) -> ThreatMap:
        if self._threats is None:
            self._threats = ThreatMap(self.evaluator, self.figure, self.temperament, self.foes, self.coming)
        return self._threats

    @property
    def destination(self) -> Destination | None:
        if not self._destination_known:
            idle, leash, self._destination_known = self.here.target is None, self.temperament.leash, True
            if self.foes:
                worths = self.evaluator.fighting_worth(self.figure) + self.evaluator.fighting_worth(self.foes[0])
                self._stakes = max(1.0, worths / 2 / A_SOLDIER)
            self._destination = course_of(
                self.view, self.figure, self._memory, leash, self.plan, self.assignment, self._reserved, idle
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

    @property
    def strikes_first(self) -> bool:
        """Whether it could attack from where it stands, and move afterwards."""
        turn = self.view.turn
        return bool(self.attacks_left and turn and "melee" in turn.allows and self.here.target)

    @property
    def later_weight(self) -> float:
        """The weight of an attack that it could make from a square only in the next round."""
        view, foes = self.view, self.foes
        near = bool(foes) and view.distance(self.figure, foes[0]) <= self.combat.far
        return A_STEP_AWAY if near and not view.rules.steps else NEXT_ROUND

    @property
    def joined(self) -> bool:
        """Whether its group has gone in."""
        plan = self.plan
        return plan is not None and plan.kind in ("envelop", "goal")

    def exposure(self, standing: SquareValue) -> float:
        """What a position costs its side: the harm that the figure would draw, less what it would spare others."""
        caution = self.temperament.caution
        return caution * standing.danger - min(caution, USUAL_CAUTION) * standing.spared

    def _score(self, at: Square, standing: SquareValue, attacks: int) -> float:
        score = standing.offence * (1.0 if attacks else self.later_weight)
        if self._reserved and self.view.floor.has(self._reserved, at):
            score -= IN_THE_WAY * standing.offence + WORTH_THE_TROUBLE
        score -= self.exposure(standing)
        if self.view.floor.has(self.risky, at):
            score -= IN_FIRE * self.threats.worth
        if destination := self.destination:
            # Someone who can already strike has no call to go nearer, and little if the enemy can come to it.
            pull, haste = destination.pull, self.temperament.haste
            if destination.urgent:
                haste = max(haste, 0.05)
            elif standing.target or self.here.target:
                pull *= 0.1
            elif self.here.awaited and not self.joined:
                pull *= 0.4
            score -= haste * pull * self._stakes * max(0, destination.field.steps(at) - destination.slack)
        return score

    def gain(self, at: Square, standing: SquareValue, strikes: bool = True) -> float:
        """How much better that position is than the one that it has. If not `strikes`, going there costs its attack."""
        return self._score(at, standing, self.attacks_left if strikes else 0) - self._staying

    def gain_in(self, scene: Scene) -> float:
        """How much better the figure's position in another scene is than the one that it has."""
        figure = scene[self.figure.id]
        if not figure.able:
            return 0 if figure.standing or figure.down else GOT_AWAY
        standing = self.threats.at(figure.at, scene.profile(figure))
        return self._score(figure.at, standing, figure.attacks_left) - self._staying
