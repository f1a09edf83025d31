"""How kind the dice were: the hits made, against those that the same rolls would make on average."""

from collections import Counter
from collections.abc import Sequence
from math import ceil, exp, floor, lgamma, log, sqrt
from typing import NamedTuple

from outflank.core.english import counted

# The largest chance of doing so well or so badly that earns each word.
_DEGREES = ((1 / 40, "Very {}"), (1 / 10, "{}"), (1 / 4, "A little {}"))
_RAREST = 1000
# Hits stray this many times the root of the rolls under once in 10^13. Leaving that out keeps the sum linear in them.
_FAR = 4


class Luck(NamedTuple):
    rolls: int
    hits: int
    expected: float
    chance: float  # of straying at least this far from the expected, in the same direction

    @property
    def tone(self) -> int:
        """1 for good luck, −1 for bad, and 0 for nothing to remark on."""
        return 0 if self.chance > _DEGREES[-1][0] else 1 if self.hits > self.expected else -1

    @property
    def verdict(self) -> str:
        if not self.tone:
            return "Ordinary dice" if self.rolls else "No rolls to hit"
        degree = next(words for most, words in _DEGREES if self.chance <= most)
        return degree.format("lucky" if self.tone > 0 else "unlucky").capitalize()

    @property
    def account(self) -> str:
        if not self.rolls:
            return ""
        tally = f"{counted(self.hits, 'hit')} in {counted(self.rolls, 'roll')}, against {self.expected:.1f} expected."
        if not self.tone:
            return tally
        often = (
            f"about 1 fight in {round(1 / self.chance)}"
            if self.chance * _RAREST > 1
            else f"under 1 fight in {_RAREST:,}"
        )
        return f"{tally} Dice this {'good' if self.tone > 0 else 'bad'} turn up in {often}."


def _hits(rolls: int, faces: int) -> tuple[int, list[float]]:
    """The fewest hits worth counting in so many like rolls, and the chance of each number from there up."""
    if faces >= 20:
        return rolls, [1.0]
    chance = faces / 20
    reach = _FAR * sqrt(rolls)
    fewest, most = max(0, floor(rolls * chance - reach)), min(rolls, ceil(rolls * chance + reach))
    ways = (lgamma(rolls + 1) - lgamma(hits + 1) - lgamma(rolls - hits + 1) for hits in range(fewest, most + 1))
    return fewest, [exp(way + n * log(chance) + (rolls - n) * log(1 - chance)) for n, way in enumerate(ways, fewest)]


def luck_of(faces: Sequence[int], hits: int) -> Luck:
    """How lucky so many hits were. `faces` has, for each roll, how many faces of the d20 would have hit."""
    fewest, spread = 0, [1.0]  # the chance of each number of hits, from the fewest up
    for each, rolls in Counter(filter(None, faces)).items():
        least, chances = _hits(rolls, each)
        summed = [0.0] * (len(spread) + len(chances) - 1)
        for more, chance in enumerate(chances):
            for place, before in enumerate(spread, more):
                summed[place] += before * chance
        fewest, spread = fewest + least, summed
    expected, place = sum(faces) / 20, hits - fewest
    tail = spread[max(0, place) :] if hits > expected else spread[: max(0, place + 1)]
    return Luck(len(faces), hits, expected, sum(tail))
