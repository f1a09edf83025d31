"""A fight between bots with no history kept. It is the very fight that they would play at the table on that seed."""

from collections import Counter
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.engine import rounds
from outflank.core.engine.run import Pending, run_step
from outflank.core.engine.step import Step
from outflank.core.errors import Illegal
from outflank.core.model.battle import Action, Battle, Event
from outflank.core.model.requests import Choice, Request, Roll, fits
from outflank.core.play.bots.mind import Mind
from outflank.core.play.game import Moment
from outflank.core.play.outcomes import finish
from outflank.core.rules.rulesets import scene_of


class Fought(NamedTuple):
    battle: Battle
    events: list[Event]
    dice: Counter[str]  # how many were rolled, by rule id
    attacks: int  # rolls to hit


class _Bout:
    """The source of every roll and choice, as well as the loop that runs the steps."""

    typed = False

    def __init__(self, start: Moment, seed: int) -> None:
        self.scene = scene_of(replace(start.battle, pending=()))
        self.mind = Mind(seed)
        self.events: list[Event] = []
        self.dice: Counter[str] = Counter()
        self.attacks = 0
        self._seed, self._drawn = seed, start.drawn
        self._pending: Pending = ()
        self._answers: list[int] = []  # of the step under way
        self._given = [answer.value for answer in start.pause.answers] if start.pause else []

    def _was_given(self, request: Request) -> bool:
        # As at the table, a saved answer that no longer fits is dropped, with those after it.
        if not fits(request, self._given[0]):
            self._given = []
        return bool(self._given)

    def roll(self, roll: Roll) -> int:
        if self._given and self._was_given(roll):
            total = self._given.pop(0)
        else:
            total = roll.thrown(self._seed, self._drawn)
            self._drawn += roll.dice.count
            self.dice[roll.rule] += roll.dice.count
        self._answers.append(total)
        return total

    def choose(self, choice: Choice) -> int:
        if self._given and self._was_given(choice):
            option = self._given.pop(0)
        elif (standing := choice.by_habit(self.scene[choice.figure])) is not None:
            option = standing
        else:
            option, _ = self.mind.answer(self.scene.changed(pending=self._pending), choice, self._answers)
        self._answers.append(option)
        return option

    def resolve(self, *pending: Action) -> None:
        while pending:
            step, self._pending, self._answers = Step(self.scene, self), pending, []
            pending = run_step(step, pending)
            self.scene = step.scene
            if step.events:
                self.events += step.events
                self.attacks += sum(event.hits_in_20 > 0 and event.amount > 0 for event in step.events)


def fight(start: Moment, seed: int) -> Fought:
    bout, memories = _Bout(start, seed), start.battle.memories
    bout.resolve(*start.battle.pending)
    if not start.battle.fighting:
        if len(rounds.able_sides(bout.scene)) < 2:
            raise Illegal("A fight needs able figures on two sides")
        bout.scene = bout.scene.changed(fighting=True, over=False, winner=None)
        bout.resolve(Action(rounds.SETTLE if start.battle.round else rounds.NEW_ROUND))
    while bout.scene.battle.turn:
        decision = finish(bout.mind.deciding(bout.scene, memories, lambda _: True))
        if decision is None:
            break
        plan, memories = decision
        if plan:
            bout.resolve(plan.action, Action(rounds.SETTLE, plan.action.figure))
        else:
            bout.resolve(Action(rounds.NEXT_TURN))
    return Fought(replace(bout.scene.battle, memories=memories), bout.events, bout.dice, bout.attacks)
