"""What a sample of fights says about all of them, with 95% intervals."""

from math import sqrt
from typing import NamedTuple

Z = 1.959964
FEW = 20  # with fewer fights than this, the formulas for a difference are not to be trusted


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def times(self, factor: float) -> "Estimate":
        return Estimate(self.value * factor, *sorted((self.low * factor, self.high * factor)))


def chance(count: int, fights: int, z: float = Z) -> Estimate:
    """Estimates a chance from a count, with Wilson's interval, which holds near 0 and 1 too."""
    middle = (count + z * z / 2) / (fights + z * z)
    reach = z * sqrt(count * (fights - count) / fights + z * z / 4) / (fights + z * z)
    return Estimate(count / fights, middle - reach if count else 0, middle + reach if count < fights else 1)


class Sums:
    """Running sums of whole numbers, enough to give their mean with an interval."""

    def __init__(self) -> None:
        self.count = self.total = self.squares = 0

    def add(self, value: int) -> None:
        self.count += 1
        self.total += value
        self.squares += value * value

    @property
    def mean(self) -> Estimate:
        mean, freedom = self.total / self.count, max(1, self.count - 1)
        student = Z + 2.37 / freedom + 3.2 / freedom**2  # within 1% from five fights up
        reach = student * sqrt((self.squares * self.count - self.total**2) / freedom) / self.count
        return Estimate(mean, mean - reach, mean + reach)

    @property
    def shift(self) -> Estimate:
        """The change in a chance, if each value is −1, 0 or 1 for a pair of fights (Agresti and Min's interval)."""
        value, pairs = self.total / self.count, self.count + 2
        middle, reach = self.total / pairs, Z * sqrt(self.squares + 1 - self.total**2 / pairs) / pairs
        return Estimate(value, max(-1, min(value, middle - reach)), min(1, max(value, middle + reach)))
