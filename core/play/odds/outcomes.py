"""Every way that an action can turn out, found by running the real rules once for each fall of the dice."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import gcd
from typing import NamedTuple

from outflank.core.engine.attack import AttackOdds
from outflank.core.engine.run import Pending, run_step
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action, Battle
from outflank.core.model.dice import Dice, totals
from outflank.core.model.requests import Choice, Roll
from outflank.core.work import Work

UNLIKELY = 0.06  # a bot follows a line of play less likely than this one way only


@lru_cache(maxsize=1024)
def falls_of(dice: Dice, soak: int, bands: tuple[int, ...]) -> tuple[tuple[int, int], ...]:
    """One total for each band, with the number of ways that the whole band can fall."""
    falls: list[tuple[int, int]] = []
    for total, ways in totals(dice, soak):
        if falls and bands and not any(falls[-1][0] < lowest <= total for lowest in bands):
            falls[-1] = (falls[-1][0], falls[-1][1] + ways)
        else:
            falls.append((total, ways))
    return tuple(falls)


@lru_cache(maxsize=1024)
def typical_falls(dice: Dice, soak: int, bands: tuple[int, ...], rough: bool) -> tuple[tuple[int, float], ...]:
    """A total for each band that the rule tells apart, or else a low, a middling and a high one.

    If `rough`, a lone face such as a natural 20 counts with the band beside it, and there is no middling total.
    """
    out_of = dice.sides**dice.count
    if bands:
        falls = [[total, ways] for total, ways in falls_of(dice, soak, bands)]
        for end, beside in ((0, 1), (-1, -2)) if rough else ():
            if len(falls) > 2 and falls[end][1] < UNLIKELY * out_of:
                falls[beside][1] += falls[end][1]
                del falls[end]
        return tuple((total, ways / out_of) for total, ways in falls)
    parts = 5 if dice.sides >= 20 else 2 if rough else 3
    found: dict[int, float] = {}
    for part in range(parts):
        passed = 0
        total = next(
            total for total, ways in totals(dice, soak) if (passed := passed + ways) > out_of * (part + 0.5) / parts
        )
        found[total] = found.get(total, 0) + 1 / parts
    return tuple(found.items())


class _EveryFall:
    """A source that counts through all falls of the dice like an odometer, and declines every choice."""

    typed = False

    def __init__(self) -> None:
        self._wheels: list[list[int]] = []  # each roll's position, and how many it has
        self._asked = 0
        self.ways = self.out_of = 1
        self.first: Roll | None = None

    def roll(self, roll: Roll) -> int:
        dice = roll.dice
        falls = falls_of(dice, roll.soak, roll.bands)
        if self._asked == len(self._wheels):
            self._wheels.append([0, len(falls)])
            self.first = self.first or roll
        total, ways = falls[self._wheels[self._asked][0]]
        self._asked += 1
        self.ways *= ways
        self.out_of *= dice.sides**dice.count
        return total

    def choose(self, choice: Choice) -> int:
        return len(choice.options) - 1

    def advance(self) -> bool:
        wheels = self._wheels
        while wheels and wheels[-1][0] + 1 == wheels[-1][1]:
            wheels.pop()
        if wheels:
            wheels[-1][0] += 1
        self._asked, self.ways, self.out_of = 0, 1, 1
        return bool(wheels)


def quiet_step(scene: Scene) -> Step:
    """A step for asking what a rule would do, when no die matters."""
    return Step(scene, _EveryFall(), narrating=False)


def first_roll(scene: Scene, action: Action) -> Roll | None:
    """The first roll that a step asks for, or None if it rolls nothing."""
    source = _EveryFall()
    run_step(Step(scene, source, narrating=False), (action,))
    return source.first


def branches(scene: Scene, pending: Pending) -> Iterator[tuple[Step, Pending, int, int]]:
    """Each way that the first pending step can go, with its chance as a numerator and a denominator."""
    source = _EveryFall()
    while True:
        step = Step(scene, source, narrating=False)
        yield step, run_step(step, pending), source.ways, source.out_of
        if not source.advance():
            return


class Ending:
    """A state and its chance, which is kept as two integers because Fraction is slow to add."""

    __slots__ = ("effects", "hit", "out_of", "pending", "scene", "ways")

    def __init__(
        self, scene: Scene, pending: Pending, hit: bool | None, effects: frozenset[str], ways: int, out_of: int
    ) -> None:
        self.scene, self.pending, self.ways, self.out_of = scene, pending, ways, out_of
        self.effects = effects
        self.hit = hit  # whether the actor's first roll hit; None if it made none

    def add(self, ways: int, out_of: int) -> None:
        shared = gcd(self.out_of, out_of)
        self.ways = self.ways * (out_of // shared) + ways * (self.out_of // shared)
        self.out_of *= out_of // shared


def chance_of(outcomes: list[Ending]) -> Fraction:
    if not outcomes:
        return Fraction(0)
    total = Ending(outcomes[0].scene, (), None, frozenset(), 0, 1)
    for outcome in outcomes:
        total.add(outcome.ways, outcome.out_of)
    return Fraction(total.ways, total.out_of)


class Endings(NamedTuple):
    endings: list[Ending]
    first: AttackOdds | None  # the numbers behind the actor's first blow


class _Seeded:
    """A source that rolls one row of dice, and declines every choice."""

    typed = False

    def __init__(self) -> None:
        self._drawn = 0

    def roll(self, roll: Roll) -> int:
        self._drawn += roll.dice.count
        return roll.thrown(0, self._drawn - roll.dice.count)

    def choose(self, choice: Choice) -> int:
        return len(choice.options) - 1


def sampled(scene: Scene, action: Action, tries: int) -> Work[list[Ending]]:
    """Plays an action so many times, for when its dice can fall in too many ways to count."""
    source, endings = _Seeded(), []
    for _ in range(tries):
        ending = Ending(scene, (action,), None, frozenset(), 1, tries)
        while ending.pending:
            step = Step(ending.scene, source, narrating=False)
            ending.pending, ending.scene = run_step(step, ending.pending), step.scene
            ending.effects = ending.effects.union(step.effects)
        endings.append(ending)
        yield None
    return endings


def outcomes(scene: Scene, action: Action, *later: Action) -> Work[Endings]:
    """Works out every way that an action can end, with any steps that are to follow it."""
    # States by the number of steps still pending. Taking the longest first lets equal states merge.
    waiting: dict[int, dict[tuple[Battle, Pending, bool | None, frozenset[str]], Ending]] = {0: {}}
    batch, first = [Ending(scene, (action, *later), None, frozenset(), 1, 1)], None
    while True:
        for state in batch:
            own_roll = state.hit is None and state.pending[0].figure == action.figure
            for step, pending, ways, out_of in branches(state.scene, state.pending):
                if own_roll and first is None:
                    first = step.odds
                hit, effects = step.hit if own_roll else state.hit, state.effects.union(step.effects)
                new = Ending(step.scene, pending, hit, effects, state.ways * ways, state.out_of * out_of)
                alike = waiting.setdefault(len(pending), {})
                known = alike.setdefault((step.scene.battle, pending, hit, effects), new)
                if known is not new:
                    known.add(new.ways, new.out_of)
                yield None
        longest = max(waiting)
        batch = list(waiting.pop(longest).values())
        if longest == 0:
            return Endings(batch, first)
