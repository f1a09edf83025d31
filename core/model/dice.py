"""Dice and hit dice: reading them, writing them and counting their outcomes."""

import re
from functools import lru_cache
from itertools import accumulate
from typing import Annotated

from msgspec import Meta, Struct

from outflank.core.errors import BadInput

MOST_DICE = 40
MOST_SIDES = 100
_MASK = (1 << 64) - 1


def signed(value: int) -> str:
    """A number with its plus or minus sign, for people to read."""
    return f"{value:+d}".replace("-", "−")


def _tidy(text: str) -> str:
    """The text in lower case, with plain hyphens and no spaces.

    A space between two digits stays, so that 1d6 1 is not taken for 1d61.
    """
    closed = re.sub(r"(?<![0-9]) | (?![0-9])", "", " ".join(text.lower().split()))
    return re.sub("[−–—]", "-", closed)


class Dice(Struct, frozen=True, array_like=True, gc=False):
    """Some like dice and a number to add, such as 2d4+1. With no dice, it is just the number."""

    count: Annotated[int, Meta(ge=0, le=MOST_DICE)]
    sides: Annotated[int, Meta(ge=1, le=MOST_SIDES)]
    plus: int = 0

    def __str__(self) -> str:
        """The dice as `read_dice` reads them, such as "2d4+1"."""
        if not self.count:
            return str(self.plus)
        return f"{self.count}d{self.sides}" + (f"{self.plus:+d}" if self.plus else "")


D6 = Dice(1, 6)
D20 = Dice(1, 20)


@lru_cache(maxsize=256)
def read_dice(text: str) -> Dice:
    """Parses text such as "2d4+1" or "3", or raises `BadInput`."""
    tidy = _tidy(text)
    if re.fullmatch(r"[0-9]{1,3}", tidy):
        return Dice(0, 1, int(tidy))
    found = re.fullmatch(r"([0-9]{0,6})d([0-9]{1,6})([+-][0-9]{1,3})?", tidy)
    if not found:
        raise BadInput(f'"{text[:40]}" is not dice; write them like 1d6 or 2d4+1')
    dice = Dice(int(found[1] or 1), int(found[2]), int(found[3] or 0))
    if not (1 <= dice.count <= MOST_DICE and 1 <= dice.sides <= MOST_SIDES):
        raise BadInput(f'"{text[:40]}" is past the limit of 1 to {MOST_DICE} dice of 1 to {MOST_SIDES} sides')
    return dice


@lru_cache(maxsize=512)
def totals(dice: Dice, soak: int = 0) -> tuple[tuple[int, int], ...]:
    """Each total with its number of ways, when every die loses `soak` but stays at least 1."""
    top = max(1, dice.sides - soak)
    ways = [1]  # from the lowest total up
    for _ in range(dice.count):
        # One more die sums each run of `top` totals; the faces that are soaked away count as further ones.
        padded = ways + [0] * (top - 1)
        sums = [0] * top + list(accumulate(padded))
        ways = [sums[n + top] - sums[n] + (dice.sides - top) * own for n, own in enumerate(padded)]
    return tuple(enumerate(ways, dice.count + dice.plus))


def chances(dice: Dice, soak: int) -> list[tuple[int, float]]:
    """Each total with its probability, when every die loses `soak` but stays at least 1."""
    out_of: int = dice.sides**dice.count
    return [(total, ways / out_of) for total, ways in totals(dice, soak)]


def seeded_die(seed: int, number: int, sides: int) -> int:
    """The face of die `number` in a seed's endless row of dice (SplitMix64), the same on every machine."""
    mixed = (seed + (number + 1) * 0x9E3779B97F4A7C15) & _MASK
    mixed = ((mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
    mixed = ((mixed ^ (mixed >> 27)) * 0x94D049BB133111EB) & _MASK
    return 1 + ((mixed ^ (mixed >> 31)) * sides >> 64)


class HitDice(Struct, frozen=True, array_like=True):
    """A monster's hit dice. A count of 0 is half a die."""

    count: Annotated[int, Meta(ge=0, le=99)]
    plus: int = 0

    def __str__(self) -> str:
        """The hit dice as a stat line has them, such as "4+1" or "1/2"."""
        return (str(self.count) if self.count else "1/2") + (f"{self.plus:+d}" if self.plus else "")


def read_hit_dice(text: str) -> HitDice:
    """Parses text such as "4+1" or "1/2", ignoring asterisks after it, or raises `BadInput`."""
    found = re.fullmatch(r"(1/2|½|0?\.5|[1-9][0-9]?)([+-][0-9]{1,2})?\**", _tidy(text))
    if not found:
        raise BadInput(f'"{text[:40]}" is not hit dice; write them like 2, 4+1, 1-1 or 1/2, up to 99')
    return HitDice(int(found[1]) if found[1].isdigit() else 0, int(found[2] or 0))
