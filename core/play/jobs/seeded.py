"""Random choices from a seed."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import TypeVar

from outflank.core.model.dice import seeded_die

T = TypeVar("T")


class SeededRandom:
    """Random numbers that are made with the game's own dice, so that no version of Python can change them."""

    def __init__(self, seed: int) -> None:
        self._seed, self._drawn = seed, count()

    def between(self, low: int, high: int) -> int:
        return low - 1 + seeded_die(self._seed, next(self._drawn), high - low + 1)

    def pick(self, among: Sequence[T]) -> T:
        return among[self.between(0, len(among) - 1)]

    def shuffled(self, among: Iterable[T]) -> list[T]:
        return sorted(among, key=lambda _: self.between(0, 1 << 30))

    def seed(self) -> int:
        """A seed for some other row of dice."""
        return self.between(0, 1 << 48)
