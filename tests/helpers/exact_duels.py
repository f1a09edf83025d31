"""The exact chance that a fighter beats a monster, summed over every fall of the dice with none of the engine's code.

Both stand toe to toe under the classic rules, and each round either is as likely to go first. The fighter has a sword.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

WON, LOST = "won", "lost"
SAVES = {"poison": (12, 10, 8, 6), "paralysis": (14, 12, 10, 8), "breath": (15, 13, 10, 8)}  # by 3 levels


class State(NamedTuple):
    hp: int
    level: int
    foe_hp: int
    note: int = 0  # whatever the monster's power has to remember


@cache
def totals(dice):
    """Each total of "2d4+1" or "0", with its chance."""
    dice, _, plus = dice.partition("+")
    count, _, sides = dice.partition("d")
    found = Counter({int(plus or 0) if sides else int(count): 1.0})
    for _ in range(int(count) if sides else 0):
        rolled, found = found, Counter()
        for total, chance in rolled.items():
            found.update({total + face: chance / int(sides) for face in range(1, int(sides) + 1)})
    return list(found.items())


def chance_of(needed):
    """Of a roll to hit, on which a 1 always misses and a 20 always hits."""
    return min(19, max(1, 21 - needed)) / 20


def fails(state, against):
    return (SAVES[against][(state.level - 1) // 3] - 1) / 20


def hurt(state, amount):
    return LOST if amount >= state.hp else state._replace(hp=state.hp - amount)


def takes(state, dice):
    return [(hurt(state, amount), chance) for amount, chance in totals(dice)]


def then(spread, move):
    """What each (state, chance) leads to by `move`, which gives such pairs. A fight that is over stays so."""
    after = Counter()
    for state, chance in spread:
        for result, odds in [(state, 1)] if state in (WON, LOST) else move(state):
            after[result] += chance * odds
    return list(after.items())


@dataclass(frozen=True)
class Duel:
    """A monster with no power. Each subclass adds one."""

    level: int
    hp: int
    ac: int
    plus: int  # of the sword
    foe_hp: int
    foe_ac: int
    thac0: int
    attacks: tuple
    goes_first = 0.5  # the monster's chance to

    def wound(self, amount):
        return amount

    def to_hit(self, state):
        return (0, 2, 5, 7)[(state.level - 1) // 3] + self.plus

    def fighter(self, state):
        hit = chance_of(19 - self.foe_ac - self.to_hit(state))
        left = [(state.foe_hp - self.wound(roll + self.plus), hit * chance) for roll, chance in totals("1d8")]
        return [(state, 1 - hit), *((state._replace(foe_hp=hp) if hp > 0 else WON, chance) for hp, chance in left)]

    def rider(self, state, number):
        return [(state, 1)]

    def attack(self, state, number, bonus=0):
        hit = chance_of(self.thac0 - self.ac - bonus)
        struck = then(takes(state, self.attacks[number]), lambda each: self.rider(each, number))
        return [(state, 1 - hit), *((each, hit * chance) for each, chance in struck)]

    def routine(self, state, count=None):
        spread = [(state, 1)]
        for number in range(len(self.attacks) if count is None else count):
            spread = then(spread, lambda each, number=number: self.attack(each, number))
        return spread

    def monster(self, state):
        return self.routine(state)

    def round_ends(self, state):
        return [(state, 1)]

    def wins(self):
        """The fighter's chance."""
        fighter, monster = cache(self.fighter), cache(self.monster)
        spread, won = [(State(self.hp, self.level, self.foe_hp), 1.0)], 0.0
        while spread:
            late = then(then([(each, odds * self.goes_first) for each, odds in spread], monster), fighter)
            early = then(then([(each, odds * (1 - self.goes_first)) for each, odds in spread], fighter), monster)
            spread = then(late + early, self.round_ends)
            won += dict(spread).get(WON, 0)
            spread = [(each, odds) for each, odds in spread if each not in (WON, LOST) and odds > 1e-9]
        return won


class Paralyses(Duel):
    """Or petrifies, which ends a duel just as well."""

    against, with_attack = "paralysis", None

    def rider(self, state, number):
        chance = fails(state, self.against) * (self.with_attack in (None, number))
        return [(LOST, chance), (state, 1 - chance)]


class PitViper(Paralyses):
    against, goes_first = "poison", 1


class Wyvern(Paralyses):
    against, with_attack = "poison", 1


class Zombie(Duel):
    goes_first = 0


class WarpBeast(Duel):
    def to_hit(self, state):
        return super().to_hit(state) - 2


class Leech(Duel):
    """The note is 1 once it clings."""

    def rider(self, state, number):
        return [(state._replace(note=1), 1)]

    def monster(self, state):
        return takes(state, self.attacks[0]) if state.note == 1 else self.attack(state, 0)


class Stirge(Leech):
    """The note is 2 once it has missed."""

    def monster(self, state):
        return super().monster(state) if state.note else self.attack(state._replace(note=2), 0, bonus=2)


class Python(Duel):
    def rider(self, state, number):
        return takes(state._replace(note=1), "2d4")

    def monster(self, state):
        return takes(state, "2d4") if state.note else self.attack(state, 0)


class Bear(Duel):
    """The note is 1 while the first claw has hit."""

    def rider(self, state, number):
        return [(state._replace(note=1), 1)] if number == 0 else takes(state, "2d8" if number == state.note else "0")

    def round_ends(self, state):
        return [(state._replace(note=0), 1)]


class Wight(Duel):
    levels = 1

    def rider(self, state, number):
        left = state.level - self.levels
        return [(state._replace(level=left, hp=max(1, state.hp * left // state.level)) if left > 0 else LOST, 1)]


class Spectre(Wight):
    levels = 2


class WraithAgainstSilver(Wight):
    def wound(self, amount):
        return amount // 2


class Troll(Duel):
    """The note counts the rounds that have ended since its first wound, up to the one in which it starts to mend."""

    amount, wait = 3, 3

    def round_ends(self, state):
        rounds = min(self.wait, state.note + (state.note > 0 or state.foe_hp < self.foe_hp))
        mended = min(self.foe_hp, state.foe_hp + self.amount * (rounds == self.wait))
        return [(state._replace(foe_hp=mended, note=rounds), 1)]


class Thoul(Troll, Paralyses):
    amount, wait = 1, 1


class Hydra(Duel):
    def monster(self, state):
        return self.routine(state, -(-state.foe_hp // 8))


class Salamander(Duel):
    def monster(self, state):
        return then(takes(state, "1d8"), self.routine)


def breathed_on(state, amounts):
    burnt = fails(state, "breath")
    return [
        (hurt(state, amount // share), chance * odds)
        for amount, chance in amounts
        for share, odds in ((1, burnt), (2, 1 - burnt))
    ]


def mixed(chance, sometimes, otherwise):
    return [(each, odds * chance) for each, odds in sometimes] + [
        (each, odds * (1 - chance)) for each, odds in otherwise
    ]


class Dragon(Duel):
    """The note counts its breaths."""

    def monster(self, state):
        if state.note == 3:
            return self.routine(state)
        breath = breathed_on(state._replace(note=state.note + 1), [(state.foe_hp, 1)])
        return mixed(0.5 if state.note else 1, breath, self.routine(state))


class HellHound(Duel):
    def monster(self, state):
        return mixed(2 / 6, breathed_on(state, totals("4d6")), self.routine(state))
