"""Cheapest paths from one square, found for all squares at once by flooding bit sets."""

from typing import Final

from outflank.core.board.floor import Floor
from outflank.core.board.squares import NOWHERE, STEPS, Mask, Square

Path = tuple[Square, ...]
ANY_DISTANCE: Final = 10**6  # a budget that no way on any map uses up


def step_cost(diagonal: bool, odd: bool, rough: bool) -> int:
    """Squares spent on a step. `odd` says that the next diagonal is one that counts twice."""
    return (2 if diagonal and odd else 1) * (2 if rough else 1)


class Flood:
    """Everywhere that a footprint gets with `budget` squares of movement.

    It never enters `barred`, and goes no further from `stops`. With `alternate`, every second
    diagonal counts twice, starting with the first if `odd`. `rough` replaces the floor's own rough ground.
    It stops spreading once it has come to any of `until`.
    """

    def __init__(
        self,
        floor: Floor,
        start: Square,
        size: int,
        budget: int,
        *,
        barred: Mask = 0,
        stops: Mask = 0,
        alternate: bool = False,
        odd: bool = False,
        rough: Mask | None = None,
        until: Mask = 0,
    ) -> None:
        self._floor, self._start, self._alternate = floor, start, alternate
        self._ways, self._rough = floor.ways(size), floor.rough(size) if rough is None else rough
        first = floor.bit(start)
        self._stops = stops ^ (stops & first)
        # The squares first reached at each cost, two entries to a cost: where the next diagonal is cheap, and dear.
        rings = [NOWHERE, first] if alternate and odd else [first, NOWHERE]
        self._rings = rings
        barred = barred ^ (barred & first)
        seen, place = [barred, barred], 0
        while place < len(rings):
            if front := rings[place]:
                cost, parity = place >> 1, place & 1
                rings[place] = front = front ^ (front & seen[parity])
                seen[parity] = seen[parity] | front
                if until and front & until:
                    budget = min(budget, cost)
                if cost < budget and (front := front ^ (front & self._stops) if self._stops else front):
                    straight, diagonal = floor.spread(front, size)
                    if not alternate and not self._rough:
                        rings.append(straight | diagonal)
                        rings.append(0)
                    else:
                        self._enter(straight, cost, False, parity, budget)
                        self._enter(diagonal, cost, True, parity, budget)
            place += 1
        self.reached = (seen[0] | seen[1]) ^ barred

    def _enter(self, entered: Mask, cost: int, diagonal: bool, parity: int, budget: int) -> None:
        """Adds the squares of one more step to the rings of what they cost."""
        for rough in (False, True):
            squares = entered & self._rough if rough else entered ^ (entered & self._rough)
            total = cost + step_cost(diagonal, parity == 1, rough)
            if squares and total <= budget:
                self._rings += [NOWHERE] * (2 * total + 2 - len(self._rings))
                place = 2 * total + (1 - parity if diagonal and self._alternate else parity)
                self._rings[place] = self._rings[place] | squares

    def _arrival(self, at: Square) -> int:
        """The index of the ring in which a square is first reached, or −1."""
        if self._floor.has(self.reached, at):
            for place, ring in enumerate(self._rings):
                if self._floor.has(ring, at):
                    return place
        return -1

    def cost(self, at: Square) -> int | None:
        """The squares of movement that it takes to get to a square, or None if it is not reached."""
        arrival = self._arrival(at)
        return None if arrival < 0 else arrival >> 1

    def nearest(self, goals: Mask) -> Square | None:
        """The goal that is cheapest to get to, or None if none is reached. Ties go row by row."""
        for place in range(0, len(self._rings), 2):
            if found := (self._rings[place] | self._rings[place + 1]) & goals:
                return self._floor.squares(found)[0]
        return None

    def path(self, goal: Square) -> Path | None:
        """The squares stepped on, in order; of equally cheap paths, the one nearest the straight line."""
        place = self._arrival(goal)
        if place < 0:
            return None
        floor, at, squares = self._floor, goal, []
        sx, sy = self._start
        while place > 1:
            squares.append(at)
            rough, cost, parity = floor.has(self._rough, at), place >> 1, place & 1
            best, best_deviation = at, -1
            for facing in range(8):
                diagonal, step = facing & 1 == 1, STEPS[facing]
                was = 1 - parity if diagonal and self._alternate else parity
                earlier = 2 * (cost - step_cost(diagonal, was == 1, rough)) + was
                before = at[0] - step[0], at[1] - step[1]
                if earlier < 0 or not floor.has(self._rings[earlier], before):
                    continue
                if floor.has(self._ways[facing], before) and not floor.has(self._stops, before):
                    x, y = before[0] - sx, before[1] - sy
                    # Off the line first, and then far from the start.
                    deviation = abs(x * (goal[1] - sy) - y * (goal[0] - sx)) << 20 | x * x + y * y
                    if best_deviation < 0 or deviation < best_deviation:
                        best, best_deviation, place = before, deviation, earlier
            at = best
        squares.reverse()
        return tuple(squares)
