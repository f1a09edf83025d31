"""Distances across the whole map."""

from __future__ import annotations

from bisect import bisect
from typing import TYPE_CHECKING

from outflank.core.board.squares import Square

if TYPE_CHECKING:
    from outflank.core.board.floor import Floor

NO_WAY = 10_000


class Field:
    """How many steps each square is from the nearest goal, with no regard to figures."""

    def __init__(self, floor: Floor, size: int, goals: int) -> None:
        self.floor, self._size = floor, size
        ring = goals & floor.room(size)
        self._within = [ring]  # the squares within each number of steps
        while ring:
            straight, diagonal = floor.spread(ring, size)
            ring = (straight | diagonal) & ~self._within[-1]
            self._within.append(self._within[-1] | ring)
        self._approaches: dict[Square, int] = {}
        self._steps: dict[Square, int] = {}

    def steps(self, at: Square) -> int:
        if at not in self._steps:
            found = bisect(self._within, 0, key=self.floor.bit(at).__and__)
            self._steps[at] = found if found < len(self._within) else NO_WAY
        return self._steps[at]

    def approaches(self, at: Square) -> int:
        """The squares one step off that are no further from the goal."""
        if at not in self._approaches:
            straight, diagonal = self.floor.spread(self.floor.bit(at), self._size)
            steps = self.steps(at)
            self._approaches[at] = (straight | diagonal) & (-1 if steps == NO_WAY else self._within[steps])
        return self._approaches[at]

    def layers(self, among: int) -> list[int]:
        """Those squares by their distance, nearest first."""
        found = []
        for within in self._within:
            if layer := within & among:
                found.append(layer)
                if not (among := among ^ layer):
                    break
        return found
