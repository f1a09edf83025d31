"""What a sample of fights says about all of them, with 95% intervals."""

from functools import lru_cache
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

    def within(self, limit: float) -> bool:
        """Whether the whole interval is no further than `limit` from 0."""
        return -limit <= self.low and self.high <= limit

    def times(self, factor: float) -> "Estimate":
        return Estimate(self.value * factor, *sorted((self.low * factor, self.high * factor)))


def chance(count: int, fights: int, z: float = Z) -> Estimate:
    """Estimates a chance from a count, with Wilson's interval, which holds near 0 and 1 too."""
    middle = (count + z * z / 2) / (fights + z * z)
    reach = z * sqrt(count * (fights - count) / fights + z * z / 4) / (fights + z * z)
    return Estimate(count / fights, middle - reach if count else 0, middle + reach if count < fights else 1)


@lru_cache(maxsize=1024)
def paired_change(gained: int, lost: int, pairs: int, z: float = Z) -> Estimate:
    """Estimates the change in a chance, from the pairs of fights in which only the second had the event, or the first.

    The interval is Tango's. Like Wilson's it is made of every value that would pass a test, so it holds even when few
    pairs differ.
    """

    def passes(change: float) -> bool:
        slope = (2 * pairs - gained + lost) * change - gained - lost
        root = sqrt(max(0, slope**2 + 8 * pairs * lost * change * (1 - change)))
        losing = (root - slope) / (4 * pairs)  # the likeliest chance of a loss, given that change
        return (gained - lost - pairs * change) ** 2 <= z * z * pairs * (2 * losing + change * (1 - change))

    def end(inside: float, outside: float) -> float:
        while abs(outside - inside) > 1e-6:
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if passes(middle) else (inside, middle)
        return inside

    value = (gained - lost) / pairs
    return Estimate(value, end(value, -1), end(value, 1))


def _student(z: float, freedom: int) -> float:
    """Student's t for the same level as `z`, by Fisher's series. At 95% it is within 1% from five fights up."""
    terms = (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))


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
        return self.mean_within(Z)

    def mean_within(self, z: float) -> Estimate:
        mean, freedom = self.total / self.count, max(1, self.count - 1)
        reach = _student(z, freedom) * sqrt((self.squares * self.count - self.total**2) / freedom) / self.count
        return Estimate(mean, mean - reach, mean + reach)
