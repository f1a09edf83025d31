"""How kind the dice were: the hits made, against those that the same rolls would make on average."""

from collections.abc import Sequence
from typing import NamedTuple

from outflank.core.report.words import counted

# The largest chance of doing so well or so badly that earns each word.
_DEGREES = ((1 / 40, "Very {}"), (1 / 10, "{}"), (1 / 4, "A little {}"))
_RAREST = 1000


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


def luck_of(faces: Sequence[int], hits: int) -> Luck:
    """`faces` has, for each roll, how many faces of the d20 would have hit."""
    spread = [1.0]  # the chance of each number of hits
    for each in faces:
        spread = [
            (same * (20 - each) + fewer * each) / 20 for same, fewer in zip([*spread, 0], [0, *spread], strict=True)
        ]
    expected = sum(faces) / 20
    return Luck(len(faces), hits, expected, sum(spread[hits:] if hits > expected else spread[: hits + 1]))
