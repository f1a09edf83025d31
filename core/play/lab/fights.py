"""A fight between bots with no history kept. It is the very fight that they would play at the table on that seed."""

from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.engine import rounds
from outflank.core.engine.run import Pending, run_step
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action, Battle, Event
from outflank.core.model.requests import Choice, Request, Roll, fits
from outflank.core.play.bots.planner import Planner
from outflank.core.play.game.game import Moment
from outflank.core.play.lab.openings import (
    Opening,
    cache_opening,
    cached_opening,
    first_scene,
    is_opening,
    position_key,
)
from outflank.core.rules.dungeon.meeting import fight_steps


class FightResult(NamedTuple):
    battle: Battle
    events: list[Event]
    dice: dict[str, int]  # how many were rolled, by rule id
    attacks: int  # rolls to hit


class _FightRunner:
    """The source of every roll and choice, as well as the loop that runs the steps."""

    typed = False

    def __init__(self, start: Moment, seed: int) -> None:
        self.scene = first_scene(start.battle)
        self.planner, self.memories = Planner(seed), start.battle.memories
        self.events: list[Event] = []
        self.dice: dict[str, int] = {}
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
            self.dice[roll.rule] = self.dice.get(roll.rule, 0) + roll.dice.count
        self._answers.append(total)
        return total

    def choose(self, choice: Choice) -> int:
        if self._given and self._was_given(choice):
            option = self._given.pop(0)
        elif (standing := choice.by_habit(self.scene[choice.figure])) is not None:
            option = standing
        else:
            option = self.planner.answer(self.scene.with_pending(self._pending), choice, self._answers).option
        self._answers.append(option)
        return option

    def resolve(self, *actions: Action) -> None:
        step, self._pending = Step(self.scene, self, worded=False), actions
        while self._pending:
            self._pending = run_step(step, self._pending)
            step.queued = []
            self.scene, step.odds = step.scene, None
            if self._answers:
                self._answers = []
        for event in step.events:
            self.events.append(event)
            self.attacks += event.hits_in_20 > 0 and event.amount > 0

    def play(self) -> None:
        while self.scene.turn:
            if self._given or not is_opening(self.scene):
                self._carry_out(self._decide())
            else:
                self._play_to_next_roll()

    def _decide(self) -> Action | None:
        plan, self.memories = self.planner.decide(self.scene, self.memories)
        return plan.action if plan else None

    def _carry_out(self, action: Action | None) -> None:
        if action:
            self.resolve(action, Action(rounds.SETTLE, action.figure))
        else:
            self.resolve(Action(rounds.NEXT_TURN))

    def _play_to_next_roll(self) -> None:
        """Plays up to and including the next action that rolls dice, from the cache of openings if it can."""
        key, first, drawn = position_key(self.scene, self.memories, self.planner), len(self.events), self._drawn
        if opening := cached_opening(key):
            self.scene = opening.scene
            self.memories, self.planner.progress = opening.memories, opening.progress.copy()
            self.events += opening.events
            self._carry_out(opening.action)
            return
        while True:
            action, scene, last = self._decide(), self.scene, len(self.events)
            assert self.planner.progress is not None
            progress = self.planner.progress  # only the next decision changes it
            self._carry_out(action)
            if self._drawn > drawn or not self.scene.turn:
                cache_opening(
                    key,
                    Opening(scene.without_answers(), self.memories, progress.copy(), self.events[first:last], action),
                )
                return


def fight(start: Moment, seed: int) -> FightResult:
    runner = _FightRunner(start, seed)
    runner.resolve(*start.battle.pending)
    if not start.battle.fighting:
        steps = fight_steps(runner.scene)
        runner.scene = runner.scene.changed(fighting=True, over=False, winner=None)
        runner.resolve(*steps)
    runner.play()
    return FightResult(
        replace(runner.scene.battle, memories=runner.memories), runner.events, runner.dice, runner.attacks
    )
