"""What the lab's fights so far say of the party's chance against foes of any strength.

The chance is taken to fall along a logistic curve as the strength rises. The curve's middle and its steepness are not
known, so each of a grid of curves is weighed by how well it foretold the fights. A walkover or a rout says more than a
near thing does: it is taken to need a margin of luck, whose size is known only roughly.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import exp, log, log1p
from typing import NamedTuple

from outflank.core.play.jobs.job import CHANCES, Danger

AIMS: dict[Danger, float] = {"easy": 0.965, "even": 0.55, "deadly": 0.19}
SPREAD = 0.25  # of strength: how far the closed form usually is from the lab
STEEPNESS = ((1.8, 0.5), (3.0, 1.5), (4.5, 2.0), (6.0, 2.0), (8.5, 1.0))  # each with its weight before any fight
WALKOVER_MARGINS, ROUT_MARGINS = (0.7, 1.4, 2.1, 3.0), (0.2, 0.7, 1.3, 2.0)  # in log odds, all as likely
# How far each curve's middle is from the expected one, its steepness, and its log weight before any fight. The weights
# are Student's t, so that a guess can be far out.
_CURVES = [
    (0.04 * step, steep, log(weight) - 2.5 * log1p((0.04 * step / SPREAD) ** 2 / 4))
    for step in range(-45, 46)
    for steep, weight in STEEPNESS
]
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


@lru_cache(maxsize=128)
def _log_chances(lead: float, way: int, margin: float) -> list[tuple[float, float]]:
    """For each curve, the log chances of a wide win and a narrow one: the party's if `way` is 1, and its foes' if −1.

    `lead` is how far the foes' strength is under the expected middle.
    """
    found = []
    for off, steep, _ in _CURVES:
        odds = way * steep * (lead + off)
        # The chance of landing between the two cuts, in a form that cannot round to nothing.
        between = _log_chance(odds) + _log_chance(margin - odds) + log1p(-exp(-margin))
        found.append((_log_chance(odds - margin), between))
    return found


def _log_likelihoods(wins: Sequence[tuple[float, float, float]], way: int, margins: Sequence[float]) -> list[float]:
    """For each curve, that of one side's wins. Each entry is a lead, and the numbers of wide and narrow wins at it."""
    by_margin = []
    for margin in margins:
        totals = [0.0] * len(_CURVES)
        for lead, wide, narrow in wins:
            chances = zip(totals, _log_chances(lead, way, margin), strict=True)
            totals = [total + wide * clear + narrow * between for total, (clear, between) in chances]
        by_margin.append(totals)
    return [(top := max(logs)) + log(sum(exp(each - top) for each in logs)) for logs in zip(*by_margin, strict=True)]


class Belief:
    def __init__(self, expected: float, records: Sequence[Record] = ()) -> None:
        """`expected` is the strength at which the closed form has the party win half its fights."""
        ours = _log_likelihoods(
            [(expected - r.strength, r.walkovers, r.hard_wins) for r in records], 1, WALKOVER_MARGINS
        )
        theirs = _log_likelihoods([(expected - r.strength, r.routs, r.near_losses) for r in records], -1, ROUT_MARGINS)
        logs = {
            (expected + off, steep): prior + won + lost
            for (off, steep, prior), won, lost in zip(_CURVES, ours, theirs, strict=True)
        }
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
