"""Every way that an action can turn out, found by running the real rules once for each fall of the dice."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm
from random import Random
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


Falls = tuple[tuple[int, int], ...]  # some totals of a roll, each with its weight


class EveryFall:
    """A source that counts through all falls of the dice like an odometer, and declines every choice.

    `ways` and `out_of` give the chance of the fall that it is on.
    """

    typed = False

    def __init__(self) -> None:
        self._wheels: list[tuple[Falls, int]] = []  # for each roll, its totals and the sum of their weights
        self._places: list[int] = []  # and which of them it is on
        self._asked = 0
        self.ways = self.out_of = 1
        self.first: Roll | None = None

    def falls(self, roll: Roll) -> tuple[Falls, int]:
        """The totals to try for a roll, and what their weights are out of."""
        return falls_of(roll.dice, roll.soak, roll.bands), roll.dice.sides**roll.dice.count

    def roll(self, roll: Roll) -> int:
        asked = self._asked
        if asked == len(self._wheels):
            self._wheels.append(self.falls(roll))
            self._places.append(0)
            self.first = self.first or roll
        falls, out_of = self._wheels[asked]
        total, ways = falls[self._places[asked]]
        self._asked, self.ways, self.out_of = asked + 1, self.ways * ways, self.out_of * out_of
        return total

    def choose(self, choice: Choice) -> int:
        return len(choice.options) - 1

    def advance(self) -> bool:
        """Moves on to the next fall, and returns whether there is one."""
        wheels, places = self._wheels, self._places
        while places and places[-1] + 1 == len(wheels[-1][0]):
            del wheels[-1], places[-1]
        if places:
            places[-1] += 1
        self._asked, self.ways, self.out_of = 0, 1, 1
        return bool(places)


class _SomeFalls(EveryFall):
    """A source that shares so many tries among the falls of the dice in proportion, and rounds at random."""

    def __init__(self, tries: int, chance: Random) -> None:
        super().__init__()
        self._tries, self._chance = tries, chance

    def falls(self, roll: Roll) -> tuple[Falls, int]:
        (falls, out_of), tries = super().falls(roll), self._tries * self.ways // self.out_of
        shared, left = [], self._chance.randrange(out_of)
        for total, ways in falls:
            share, left = divmod(left + tries * ways, out_of)
            if share:
                shared.append((total, share))
        return tuple(shared), tries


def quiet_step(scene: Scene) -> Step:
    """A step for asking what a rule would do, when no die matters."""
    return Step(scene, EveryFall(), narrating=False)


def first_roll(scene: Scene, action: Action) -> Roll | None:
    """The first roll that a step asks for, or None if it rolls nothing."""
    source = EveryFall()
    run_step(Step(scene, source, narrating=False), (action,))
    return source.first


def branches(
    scene: Scene, pending: Pending, source: EveryFall | None = None
) -> Iterator[tuple[Step, Pending, int, int]]:
    """Each way that the first pending step can go, with its chance as a numerator and a denominator."""
    source = source or EveryFall()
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
        """Adds another chance of the same state."""
        shared = gcd(self.out_of, out_of)
        self.ways = self.ways * (out_of // shared) + ways * (self.out_of // shared)
        self.out_of *= out_of // shared


def chance_of(endings: list[Ending]) -> Fraction:
    """The chance that any of some endings comes about."""
    out_of = lcm(*(each.out_of for each in endings))
    return Fraction(sum(each.ways * (out_of // each.out_of) for each in endings), out_of)


class Endings(NamedTuple):
    """Every way that some steps can end."""

    endings: list[Ending]
    first: AttackOdds | None  # the numbers behind the actor's first blow


def outcomes(scene: Scene, pending: Pending, tries: int = 0) -> Work[Endings]:
    """Works out every way that some steps can end. With `tries`, it plays them only so many times, as a sample."""
    # States by the number of steps still pending. Taking the longest first lets equal states merge.
    waiting: dict[int, dict[tuple[Battle, Pending, bool | None, frozenset[str]], Ending]] = {0: {}}
    actor, first, chance = pending[0].figure, None, Random(0) if tries else None
    batch = [Ending(scene, pending, None, frozenset(), tries or 1, tries or 1)]
    while True:
        for state in batch:
            own_roll = state.hit is None and state.pending[0].figure == actor
            source = _SomeFalls(state.ways, chance) if chance else None
            for step, rest, ways, out_of in branches(state.scene, state.pending, source):
                if own_roll and first is None:
                    first = step.odds
                hit, effects = step.hit if own_roll else state.hit, state.effects.union(step.effects)
                ways *= state.ways
                ways, out_of = (ways // out_of, tries) if tries else (ways, state.out_of * out_of)
                new = Ending(step.scene, rest, hit, effects, ways, out_of)
                known = waiting.setdefault(len(rest), {}).setdefault((step.scene.battle, rest, hit, effects), new)
                if known is not new:
                    known.add(ways, out_of)
                yield None
        longest = max(waiting)
        batch = list(waiting.pop(longest).values())
        if longest == 0:
            return Endings(batch, first)
