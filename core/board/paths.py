"""Cheapest paths from one square, found for all squares at once by flooding bit sets."""

from collections.abc import Iterator

from outflank.core.board.floor import Floor, slide
from outflank.core.board.squares import STEPS, Square

Path = tuple[Square, ...]


def step_cost(diagonal: bool, odd: bool, rough: bool) -> int:
    """Squares spent on a step. `odd` says that the next diagonal is one that counts twice."""
    return (2 if diagonal and odd else 1) * (2 if rough else 1)


class Flood:
    """Everywhere that a footprint gets with `budget` squares of movement.

    It never enters `barred`, and goes no further from `stops`. With `alternate`, every second
    diagonal counts twice, starting with the first if `odd`.
    """

    def __init__(
        self,
        floor: Floor,
        start: Square,
        size: int,
        budget: int,
        *,
        barred: int = 0,
        stops: int = 0,
        alternate: bool = False,
        odd: bool = False,
    ) -> None:
        self._floor, self._start, self._alternate = floor, start, alternate
        self._ways, self._rough = floor.ways(size), floor.rough(size)
        self._stops = stops & ~floor.bit(start)
        # The squares first reached at each cost, kept apart by whether the next diagonal is dear.
        self._rings = [[0, 0] for _ in range(budget + 1)]
        self._rings[0][alternate and odd] = floor.bit(start)
        seen = [barred & ~floor.bit(start)] * 2
        self.reached = 0
        for cost, ring in enumerate(self._rings):
            for parity in (0, 1):
                ring[parity] &= ~seen[parity]
                seen[parity] |= ring[parity]
                self.reached |= ring[parity]
                if front := ring[parity] & ~self._stops:
                    self._spread(front, cost, parity)

    def _spread(self, front: int, cost: int, parity: int) -> None:
        offsets = self._floor.offsets
        for diagonal in (False, True):
            entered = 0
            for facing in range(diagonal, 8, 2):
                entered |= slide(front & self._ways[facing], offsets[facing])
            for rough, squares in ((False, entered & ~self._rough), (True, entered & self._rough)):
                total = cost + step_cost(diagonal, bool(parity), rough)
                if squares and total < len(self._rings):
                    self._rings[total][parity ^ (diagonal and self._alternate)] |= squares

    def _arrival(self, at: Square) -> tuple[int, int] | None:
        bit = self._floor.bit(at)
        if self.reached & bit:
            for cost, ring in enumerate(self._rings):
                for parity in (0, 1):
                    if ring[parity] & bit:
                        return cost, parity
        return None

    def cost(self, at: Square) -> int | None:
        arrival = self._arrival(at)
        return arrival[0] if arrival else None

    def nearest(self, goals: int) -> Square | None:
        for even, odd in self._rings:
            if found := (even | odd) & goals:
                return self._floor.squares(found)[0]
        return None

    def path(self, goal: Square) -> Path | None:
        """The squares stepped on, in order; of equally cheap paths, the one nearest the straight line."""
        arrival = self._arrival(goal)
        if arrival is None:
            return None
        sx, sy = self._start
        dx, dy = goal[0] - sx, goal[1] - sy

        def stray(back: tuple[Square, int, int]) -> tuple[int, int]:
            x, y = back[0][0] - sx, back[0][1] - sy
            return abs(x * dy - y * dx), x * x + y * y

        at, (cost, parity) = goal, arrival
        squares = []
        while cost:
            squares.append(at)
            at, cost, parity = min(self._steps_back(at, cost, parity), key=stray)
        return tuple(reversed(squares))

    def _steps_back(self, at: Square, cost: int, parity: int) -> Iterator[tuple[Square, int, int]]:
        rough = bool(self._rough & self._floor.bit(at))
        for facing, (dx, dy) in enumerate(STEPS):
            diagonal = facing % 2 == 1
            before, was = (at[0] - dx, at[1] - dy), parity ^ (diagonal and self._alternate)
            spent = cost - step_cost(diagonal, bool(was), rough)
            bit = self._floor.bit(before)
            if spent >= 0 and bit & self._rings[spent][was] & self._ways[facing] and not bit & self._stops:
                yield before, spent, was
