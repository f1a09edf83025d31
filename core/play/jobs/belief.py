"""What the lab's fights so far say of the party's chance against foes of any strength.

The chance is taken to fall along a logistic curve as the strength rises. The curve's middle and its steepness are not
known, so each of a grid of curves is weighed by how well it foretold the fights. A walkover or a rout says more than a
near thing does: it is taken to need a margin of luck, whose size is known only roughly.
"""

from collections.abc import Sequence
from math import exp, log, log1p
from typing import NamedTuple

from outflank.core.play.jobs.job import CHANCES, Danger

AIMS: dict[Danger, float] = {"easy": 0.965, "even": 0.55, "deadly": 0.19}
SPREAD = 0.25  # of strength: how far the closed form usually is from the lab
STEEPNESS = ((3.0, 1.0), (4.5, 2.0), (6.0, 2.0), (8.5, 1.0))  # each with its weight before any fight
WALKOVER_MARGINS, ROUT_MARGINS = (1.2, 1.7, 2.3, 3.0), (0.5, 0.9, 1.4, 2.0)  # in log odds, all as likely
_OFFSETS = [0.04 * number for number in range(-45, 46)]
_UNLIKELY = 12  # a curve whose log weight is so far under the best is left out


class Record(NamedTuple):
    """The party's results against foes of one strength. Fights that say less count for a fraction each."""

    strength: float
    walkovers: float
    hard_wins: float
    near_losses: float
    routs: float


def _log_chance(log_odds: float) -> float:
    return -log1p(exp(-log_odds)) if log_odds > -30 else log_odds


def _log_likelihood(results: Sequence[tuple[float, float, float]], margins: Sequence[float]) -> float:
    """Of one side's wins. Each entry is its log odds, and how often it won by a wide margin and by a narrow one."""
    logs = []
    for margin in margins:
        total = 0.0
        for odds, wide, narrow in results:
            clear = _log_chance(odds - margin)
            # The chance of landing between the two cuts, in a form that cannot round to nothing.
            between = _log_chance(odds) + _log_chance(margin - odds) + log1p(-exp(-margin))
            total += wide * clear + narrow * between
        logs.append(total)
    return max(logs) + log(sum(exp(each - max(logs)) for each in logs))


class Belief:
    def __init__(self, expected: float, records: Sequence[Record] = ()) -> None:
        """`expected` is the strength at which the closed form has the party win half its fights."""
        won = [(each.strength, each.walkovers, each.hard_wins) for each in records if each.walkovers + each.hard_wins]
        lost = [(each.strength, each.routs, each.near_losses) for each in records if each.routs + each.near_losses]
        logs = {}
        for off in _OFFSETS:
            middle = expected + off
            prior = -2.5 * log1p((off / SPREAD) ** 2 / 4)  # Student's t, so that a guess can be far out
            for steep, weight in STEEPNESS:
                ours = _log_likelihood(
                    [(steep * (middle - at), wide, narrow) for at, wide, narrow in won], WALKOVER_MARGINS
                )
                theirs = _log_likelihood(
                    [(steep * (at - middle), wide, narrow) for at, wide, narrow in lost], ROUT_MARGINS
                )
                logs[middle, steep] = prior + log(weight) + ours + theirs
        best = max(logs.values())
        weights = {curve: exp(each - best) for curve, each in logs.items() if each > best - _UNLIKELY}
        total = sum(weights.values())
        self._curves = [(middle, steep, weight / total) for (middle, steep), weight in weights.items()]

    def _chances(self, strength: float) -> list[tuple[float, float]]:
        return [(exp(_log_chance(steep * (middle - strength))), weight) for middle, steep, weight in self._curves]

    def chance(self, strength: float) -> float:
        return sum(chance * weight for chance, weight in self._chances(strength))

    def sureness(self, strength: float, danger: Danger) -> float:
        """How likely it is that foes of this strength have that danger."""
        least, most = CHANCES[danger]
        return sum(weight for chance, weight in self._chances(strength) if least <= chance <= most)

    def strength_for(self, danger: Danger) -> float:
        """The strength at which the party's chance is the one that is aimed at."""
        low, high = self._curves[0][0] - 2, self._curves[-1][0] + 2
        while high - low > 0.005:
            middle = (low + high) / 2
            low, high = (middle, high) if self.chance(middle) > AIMS[danger] else (low, middle)
        return round(low, 3)
