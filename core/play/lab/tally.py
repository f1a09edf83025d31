"""Running totals over fights. They take no more room after ten thousand than after one thousand."""

from collections import Counter
from itertools import accumulate

from outflank.core.board.squares import Square
from outflank.core.play.lab.estimates import FEW, Estimate, Sums, chance
from outflank.core.play.lab.outcome import Outcome, Rank


class Tally:
    def __init__(self) -> None:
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

    def wins(self, side: str | None) -> Estimate:
        return chance(self.winners[side], self.fights)

    @property
    def death(self) -> Estimate:
        return chance(self.deadly, self.fights)

    @property
    def wipe(self) -> Estimate:
        return chance(self.wipes, self.fights)

    def survival(self, id: int) -> Estimate:
        return chance(self.fights - self.fates[id, "down"], self.fights)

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


class Contrast:
    """How a variant's fights differ from those of the baseline that had the same seeds."""

    def __init__(self) -> None:
        self._wins, self._death, self._rounds = Sums(), Sums(), Sums()

    def add(self, baseline: Outcome, variant: Outcome) -> None:
        self._wins.add((variant.rank.result > 0) - (baseline.rank.result > 0))
        self._death.add((variant.deaths > 0) - (baseline.deaths > 0))
        self._rounds.add(variant.rounds - baseline.rounds)

    @property
    def wins(self) -> Estimate:
        return self._wins.shift

    @property
    def death(self) -> Estimate:
        return self._death.shift

    @property
    def rounds(self) -> Estimate:
        return self._rounds.mean

    def clear(self, difference: Estimate) -> bool:
        """Whether one of its differences stands out from the noise."""
        return self._wins.count >= FEW and not difference.holds(0)
