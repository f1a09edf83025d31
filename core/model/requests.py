"""What a rule asks for when it cannot go on alone: a roll or a choice. Both are plain data."""

from typing import Protocol

from msgspec import Struct

from outflank.core.model.dice import Dice, seeded_die
from outflank.core.model.figure import Figure


class Roll(Struct, frozen=True, tag="roll", omit_defaults=True, gc=False):
    """A request for a roll of dice, with who rolls, why, and what is needed."""

    dice: Dice
    why: str
    rule: str
    figure: int | None = None
    need: int | None = None
    soak: int = 0  # taken off each die, which stays at least 1
    # The lowest total of each band that the rule tells apart, so that exact odds try one total a band.
    # Empty means that every total matters.
    bands: tuple[int, ...] = ()
    side: str = ""  # whose it is, if no one figure's
    most: int | None = None  # the highest total that passes, if low is good

    @property
    def span(self) -> tuple[int, int]:
        """The lowest and the highest total that the roll can give."""
        dice = self.dice
        return dice.count + dice.plus, dice.count * max(1, dice.sides - self.soak) + dice.plus

    def thrown(self, seed: int, first: int) -> int:
        """The total that the roll gives on a seed's dice, from die number `first` on."""
        total, sides, soak = self.dice.plus, self.dice.sides, self.soak
        for number in range(first, first + self.dice.count):
            total += max(1, seeded_die(seed, number, sides) - soak)
        return total


class Choice(Struct, frozen=True, tag="choice", omit_defaults=True):
    """A request for a figure to pick one of some options.

    The answer is an index into `options`. The last option is what happens when nobody is asked.
    """

    figure: int
    rule: str
    question: str
    options: tuple[str, ...]
    reaction: bool = False  # a yes or no that a figure can have a habit for
    advised: int = 0  # the option that a person gets by pressing Enter
    trivial: bool = False  # of a reaction: it is declined without asking, unless a habit says to take it

    def by_habit(self, figure: Figure) -> int | None:
        """The figure's standing answer, or None if it is to be asked."""
        habit = figure.habit(self.rule) if self.reaction else "ask"
        return None if habit == "ask" and not self.trivial else 0 if habit == "always" else len(self.options) - 1


Request = Roll | Choice


def fits(request: Request, value: int) -> bool:
    """Whether a value is a possible answer to a request."""
    lowest, highest = request.span if isinstance(request, Roll) else (0, len(request.options) - 1)
    return lowest <= value <= highest


class Source(Protocol):
    """Where rolls and choices come from: the table, an enumeration of outcomes or a script."""

    typed: bool  # set when a person gave a roll; cleared by the log line that reports it

    def roll(self, roll: Roll) -> int:
        """Gives the total of a roll."""

    def choose(self, choice: Choice) -> int:
        """Gives the index of the option that is chosen."""
