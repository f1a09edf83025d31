"""What the lab's fights so far say of the party's chance against foes of any strength.

The chance is taken to fall along a logistic curve as the strength rises. The curve's middle and its steepness are not
known, so each of a grid of curves is weighed by how well it foretold the fights.
"""

from math import exp, log

from outflank.core.play.jobs.job import CHANCES, Danger

AIMS: dict[Danger, float] = {"easy": 0.97, "even": 0.55, "deadly": 0.19}
SPREAD = 0.25  # of strength: how far the closed form usually is from the lab
STEEPNESS = ((3.0, 1.0), (4.5, 2.0), (6.5, 2.0), (9.0, 1.0))  # each with its weight before any fight
STEP = 0.03
_MIDDLES = [STEP * number for number in range(-80, 81)]


def _chance(middle: float, steepness: float, strength: float) -> float:
    return 1 / (1 + exp(min(30.0, max(-30.0, steepness * (strength - middle)))))


class Belief:
    def __init__(self, expected: float) -> None:
        """`expected` is the strength at which the party is thought to win half its fights."""
        self._curves = [(expected + off, steepness) for off in _MIDDLES for steepness, _ in STEEPNESS]
        # Student's t, whose long tails let a few fights overrule a guess that is far out.
        self._weights = [weight * (1 + (off / SPREAD) ** 2 / 4) ** -2.5 for off in _MIDDLES for _, weight in STEEPNESS]

    def learn(self, strength: float, won: bool, trust: float = 1.0) -> None:
        """Takes in one fight. With less `trust`, it counts for that part of one."""
        chances = (_chance(*curve, strength) for curve in self._curves)
        weights = [w * (each if won else 1 - each) ** trust for w, each in zip(self._weights, chances, strict=True)]
        most = max(weights)
        self._weights = [each / most for each in weights]

    def _chances(self, strength: float) -> list[tuple[float, float]]:
        total = sum(self._weights)
        likely = ((curve, w / total) for curve, w in zip(self._curves, self._weights, strict=True) if w > 1e-5 * total)
        return [(_chance(*curve, strength), weight) for curve, weight in likely]

    def chance(self, strength: float) -> float:
        return sum(chance * weight for chance, weight in self._chances(strength))

    def sureness(self, strength: float, danger: Danger) -> float:
        """How likely it is that foes of this strength have that danger."""
        least, most = CHANCES[danger]
        return sum(weight for chance, weight in self._chances(strength) if least <= chance <= most)

    def strength_for(self, danger: Danger) -> float:
        """The strength that gives the party the chance that is aimed at, averaged over the curves."""
        odds = log(AIMS[danger] / (1 - AIMS[danger]))
        found = (
            w * (middle - odds / steepness) for (middle, steepness), w in zip(self._curves, self._weights, strict=True)
        )
        return sum(found) / sum(self._weights)
