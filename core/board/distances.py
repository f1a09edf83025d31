"""Distances across the whole map."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from outflank.core.board.squares import NOWHERE, Mask, Square

if TYPE_CHECKING:
    from outflank.core.board.floor import Floor

NO_WAY: Final = 10_000


class DistanceField:
    """How many steps each square is from the nearest goal, by ways that keep out of the barred squares.

    A step onto a `rough` square counts as two, unless that square is a goal.
    """

    def __init__(self, floor: Floor, size: int, goals: Mask, barred: Mask = NOWHERE, rough: Mask = NOWHERE) -> None:
        self.floor, self._size, self._barred, self._rough = floor, size, barred, rough
        self._delayed = NOWHERE  # the part of the ring that is rough, and spreads one step later
        self._ring = goals & floor.room(size)  # the furthest so far; it grows only as far as it is asked about
        self._within = [self._ring]  # the squares within each number of steps
        self._last = 0  # the last answer, which the next is seldom far from

    def _grow(self) -> None:
        straight, diagonal = self.floor.spread(self._ring ^ self._delayed, self._size)
        reached = straight | diagonal
        within = self._within[-1] | (reached ^ (reached & self._barred) if self._barred else reached)
        new = within ^ self._within[-1]
        self._ring, self._delayed = new | self._delayed, new & self._rough
        self._within.append(within)

    def steps(self, at: Square) -> int:
        """How many steps a square is from the nearest goal, or `NO_WAY`."""
        bit, within, steps = self.floor.bit(at), self._within, self._last
        if not bit:
            return NO_WAY
        while not within[steps] & bit:
            steps += 1
            if steps == len(within):
                if not self._ring:
                    return NO_WAY
                self._grow()
        while steps and within[steps - 1] & bit:
            steps -= 1
        self._last = steps
        return steps

    def within(self, steps: int) -> Mask:
        """The squares that are at most so many steps from a goal."""
        while steps >= len(self._within) and self._ring:
            self._grow()
        return self._within[min(steps, len(self._within) - 1)]

    def approaches(self, at: Square) -> Mask:
        """The squares one step off that are no further from the goal."""
        onward, steps = self.floor.onward(at, self._size), self.steps(at)
        return onward if steps == NO_WAY else onward & self._within[steps]

    def layers(self, among: Mask) -> list[Mask]:
        """Splits some squares into a mask for each distance from the goal, nearest first."""
        found, steps = [], 0
        while among and (steps < len(self._within) or self._ring):
            if steps == len(self._within):
                self._grow()
            if layer := self._within[steps] & among:
                found.append(layer)
                among = among ^ layer
            steps += 1
        return found
