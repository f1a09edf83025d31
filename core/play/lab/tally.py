"""Running totals over fights. They take no more room after ten thousand than after one thousand."""

from collections import Counter
from itertools import accumulate
from typing import Literal, NamedTuple, get_args

from outflank.core.board.squares import Square
from outflank.core.play.lab.estimates import FEW, Estimate, Sums, Z, chance, paired_change
from outflank.core.play.lab.outcome import Outcome, Rank

Measure = Literal["wins", "death", "rounds"]
MEASURES: tuple[Measure, ...] = get_args(Measure)


class Tally:
    """The totals of one variant. Its intervals reach `z` standard errors either way."""

    def __init__(self, z: float = Z) -> None:
        self.z = z
        self.fights = self.deadly = self.wipes = 0
        self.winners: Counter[str | None] = Counter()  # None counts the draws
        self.rounds, self.attacks, self.rolled = Sums(), Sums(), Sums()
        self.lengths: Counter[int] = Counter()
        self.fates: Counter[tuple[int, str]] = Counter()
        self.falls: Counter[tuple[str, Square]] = Counter()
        self.damage: Counter[int | str] = Counter()
        self.fired: Counter[str] = Counter()
        self.fired_in: Counter[str] = Counter()  # fights in which a packet fired at all
        self.dice: Counter[str] = Counter()
        self._ranks: Counter[Rank] = Counter()
        self._examples: dict[tuple[Rank, int], int] = {}  # the first fight of each rank and length

    def add(self, outcome: Outcome) -> None:
        self._examples.setdefault((outcome.rank, outcome.rounds), self.fights)
        self._ranks[outcome.rank] += 1
        self.fights += 1
        self.deadly += outcome.deaths > 0
        self.wipes += outcome.deaths > 0 and not outcome.rank.alive
        self.winners[outcome.winner] += 1
        self.rounds.add(outcome.rounds)
        self.attacks.add(outcome.attacks)
        self.rolled.add(sum(outcome.dice.values()))
        self.lengths[outcome.rounds] += 1
        self.fates.update(outcome.fates)
        self.falls.update(outcome.falls)
        self.damage.update(outcome.damage)
        self.fired.update(outcome.fired)
        self.fired_in.update(outcome.fired.keys())
        self.dice.update(outcome.dice)

    def chance(self, count: int) -> Estimate:
        """The chance of something that happened in so many of the fights."""
        return chance(count, self.fights, self.z)

    def wins(self, side: str | None) -> Estimate:
        return self.chance(self.winners[side])

    @property
    def death(self) -> Estimate:
        return self.chance(self.deadly)

    @property
    def wipe(self) -> Estimate:
        return self.chance(self.wipes)

    def survival(self, id: int) -> Estimate:
        return self.chance(self.fights - self.fates[id, "down"])

    @property
    def length(self) -> Estimate:
        """The mean number of rounds."""
        return self.rounds.mean_within(self.z)

    @property
    def examples(self) -> dict[str, int]:
        """The numbers of three fights: the median, the best and the worst for the party."""
        ranks, mean = sorted(self._ranks), self.rounds.mean.value
        so_far = accumulate(self._ranks[rank] for rank in ranks)
        median = next(rank for rank, count in zip(ranks, so_far, strict=True) if 2 * count >= self.fights)

        def of(wanted: Rank, length: float) -> int:
            like = ((abs(rounds - length), fight) for (rank, rounds), fight in self._examples.items() if rank == wanted)
            return min(like)[1]

        return {"typical": of(median, mean), "best": of(ranks[-1], 0), "worst": of(ranks[0], 0)}


class Measured(NamedTuple):
    """What variants are compared on, for one fight."""

    won: bool
    death: bool
    rounds: int

    @classmethod
    def of(cls, outcome: Outcome) -> "Measured":
        return cls(outcome.rank.result > 0, outcome.deaths > 0, outcome.rounds)


class Contrast:
    """How a variant's fights differ from those of the baseline that had the same seeds.

    Its intervals reach `z` standard errors either way, and a difference is clear beyond `clear_z`.
    """

    def __init__(self, z: float = Z, clear_z: float = Z) -> None:
        self._z, self._clear_z = z, clear_z
        self._changes: Counter[tuple[Measure, int]] = Counter()  # the pairs that differ by −1, 0 and 1
        self._rounds = Sums()

    def add(self, baseline: Measured, variant: Measured) -> None:
        self._changes["wins", variant.won - baseline.won] += 1
        self._changes["death", variant.death - baseline.death] += 1
        self._rounds.add(variant.rounds - baseline.rounds)

    def _estimate(self, measure: Measure, z: float) -> Estimate:
        if measure == "rounds":
            return self._rounds.mean_within(z)
        return paired_change(self._changes[measure, 1], self._changes[measure, -1], self._rounds.count, z)

    def difference(self, measure: Measure) -> Estimate:
        return self._estimate(measure, self._z)

    def clear(self, measure: Measure) -> bool:
        """Whether a difference stands out from the noise."""
        return self._rounds.count >= FEW and not self._estimate(measure, self._clear_z).holds(0)
