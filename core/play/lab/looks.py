"""Planned looks at a run of fights, so that it can stop early and still have honest intervals.

Each look is a chance for an interval to miss the truth. The 5% of misses that a 95% interval is allowed is therefore
shared equally among the looks, and the interval then holds at whichever of them the run stops, for whatever reason.
"""

from itertools import count, takewhile
from statistics import NormalDist

MISSES = 0.05
_STEPS = (20, 30, 45, 70, 100, 150)  # fights, and then the same ten times over


class Looks:
    """The counts of fights at which a run may stop. The last is `most`."""

    def __init__(self, most: int) -> None:
        ladder = (step * 10**power for power in count() for step in _STEPS)
        self.most, self.counts = most, (*takewhile(lambda fights: fights < most, ladder), most)

    def after(self, fights: int) -> int:
        """The next look, or the last if there is none."""
        return next((each for each in self.counts if each > fights), self.most)

    def z(self, claims: int = 1) -> float:
        """The standard errors either way for intervals of which so many all hold at every look, 19 times in 20."""
        return NormalDist().inv_cdf(1 - MISSES / (2 * claims * len(self.counts)))
