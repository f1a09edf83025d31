"""Cheapest paths from one square, found for all squares at once by flooding bit sets."""

from outflank.core.board.floor import Floor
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
        self._rings = rings = [[0, 0]]
        rings[0][alternate and odd] = floor.bit(start)
        unseen, onward, rough = [~barred | floor.bit(start)] * 2, ~self._stops, self._rough
        self.reached = 0
        for cost, ring in enumerate(rings):
            for parity in (0, 1) if alternate else (0,):
                ring[parity] = front = ring[parity] & unseen[parity]
                unseen[parity] ^= front
                self.reached |= front
                if cost < budget and (front := front & onward):
                    straight, diagonal = floor.spread(front, size)
                    if not alternate and not rough:
                        rings.append([straight | diagonal, 0])
                    else:
                        self._enter(straight, cost, False, parity, budget)
                        self._enter(diagonal, cost, True, parity, budget)

    def _enter(self, entered: int, cost: int, diagonal: bool, parity: int, budget: int) -> None:
        for rough, squares in ((False, entered & ~self._rough), (True, entered & self._rough)):
            total = cost + step_cost(diagonal, bool(parity), rough)
            if squares and total <= budget:
                self._rings += [[0, 0] for _ in range(total + 1 - len(self._rings))]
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
        (sx, sy), bit, rings, ways = self._start, self._floor.bit, self._rings, self._ways
        dx, dy = goal[0] - sx, goal[1] - sy
        at, (cost, parity) = goal, arrival
        squares = []
        while cost:
            squares.append(at)
            rough, backs = bool(self._rough & bit(at)), []
            for facing, (across, down) in enumerate(STEPS):
                diagonal = facing % 2 == 1
                was = parity ^ (diagonal and self._alternate)
                spent = cost - step_cost(diagonal, was == 1, rough)
                before = at[0] - across, at[1] - down
                if spent >= 0 and (its := bit(before) & rings[spent][was]) & ways[facing] and not its & self._stops:
                    x, y = before[0] - sx, before[1] - sy
                    backs.append((abs(x * dy - y * dx), x * x + y * y, facing, before, spent, was))
            _, _, _, at, cost, parity = min(backs)
        return tuple(reversed(squares))
