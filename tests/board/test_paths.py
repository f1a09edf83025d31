from heapq import heappop, heappush
from itertools import pairwise, product
from random import Random

import pytest

from outflank.core.board.floor import Floor
from outflank.core.board.map import Map
from outflank.core.board.paths import Flood
from outflank.core.board.walls import meets

WIDTH, HEIGHT = 11, 9
MOVES = [move for move in product((-1, 0, 1), repeat=2) if any(move)]


class Plain:
    """The movement rules, a square at a time."""

    def __init__(self, plan, size, alternate):
        self.plan, self.size, self.alternate = plan, size, alternate
        self.rough = {at for area in plan.rough for at in plan.squares(area)}
        self.fitting = {at for at in product(range(WIDTH - size + 1), range(HEIGHT - size + 1)) if self.fits(at)}

    def body(self, at):
        return [(at[0] + x, at[1] + y) for x, y in product(range(self.size), repeat=2)]

    def cut(self, a, b):
        return any(meets(wall, (a[0] + 0.5, a[1] + 0.5), (b[0] + 0.5, b[1] + 0.5)) for wall in self.plan.walls)

    def fits(self, at):
        pairs = product(self.body(at), repeat=2)
        return not any(self.cut(a, b) for a, b in pairs if a <= b and max(abs(a[0] - b[0]), abs(a[1] - b[1])) <= 1)

    def step(self, at, to, odd):
        """The cost and whether the next diagonal is dear, or None if a wall forbids it."""
        if to not in self.fitting or any(map(self.cut, self.body(at), self.body(to))):
            return None
        diagonal = self.alternate and at[0] != to[0] and at[1] != to[1]
        return (2 if diagonal and odd else 1) * (2 if self.rough & set(self.body(to)) else 1), odd != diagonal

    def costs(self, start, odd, budget, barred, stops):
        queue, done, costs = [(0, start, odd)], set(), {}
        while queue:
            cost, at, odd = heappop(queue)
            if (at, odd) in done or cost > budget:
                continue
            done.add((at, odd))
            costs.setdefault(at, cost)
            for dx, dy in () if at in stops else MOVES:
                to = at[0] + dx, at[1] + dy
                if to not in barred and (step := self.step(at, to, odd)):
                    heappush(queue, (cost + step[0], to, step[1]))
        return costs


def random_map(random):
    corners = [(random.randint(0, WIDTH), random.randint(0, HEIGHT)) for _ in range(5)]
    walls = tuple((x, y, x + random.randint(-3, 3), y + random.choice((0, 0, 1, 2))) for x, y in corners)
    rough = tuple((random.randrange(WIDTH), random.randrange(HEIGHT), 2, random.randint(1, 3)) for _ in range(4))
    return Map(WIDTH, HEIGHT, walls=tuple(wall for wall in walls if wall[:2] != wall[2:]), rough=rough)


@pytest.mark.rule("grid.movement")
@pytest.mark.parametrize("alternate", [False, True])
@pytest.mark.parametrize("size", [1, 2, 3])
@pytest.mark.parametrize("seed", range(10))
def test_the_flood_agrees_with_dijkstra_and_its_paths_cost_what_it_says(seed, size, alternate):
    random = Random(seed)
    plan = random_map(random)
    floor, plain, odd = Floor(plan), Plain(plan, size, alternate), alternate and seed % 2 == 1
    start, *others = random.sample(sorted(plain.fitting), 7)
    barred, stops = others[:3], others[3:]
    flood = Flood(
        floor, start, size, 9, barred=floor.mask(barred), stops=floor.mask(stops), alternate=alternate, odd=odd
    )
    costs = plain.costs(start, odd, 9, barred, stops)
    assert set(floor.squares(floor.room(size))) == plain.fitting
    assert {at: flood.cost(at) for at in floor.squares(flood.reached)} == costs
    for goal, cost in costs.items():
        path, dear = flood.path(goal), odd
        for at, to in pairwise((start, *path)):
            paid, dear = plain.step(at, to, dear)
            cost -= paid
        assert cost == 0 and not set(path[:-1]) & {*barred, *stops}


def corridor(wide, upright):
    """A band of rock across a 10×10 map, pierced from 4 on by a corridor."""
    rock = [(4, 0, 2, 4), (4, 4 + wide, 2, 6 - wide)]
    return Floor(Map(10, 10, rock=tuple((y, x, h, w) if upright else (x, y, w, h) for x, y, w, h in rock)))


@pytest.mark.rule("grid.size")
@pytest.mark.parametrize("size", [1, 2, 3])
@pytest.mark.parametrize(("start", "goal"), [((0, 4), (7, 4)), ((7, 4), (0, 4)), ((4, 0), (4, 7)), ((4, 7), (4, 0))])
def test_a_figure_passes_a_corridor_of_its_own_width_and_no_narrower(start, goal, size):
    costs = [Flood(corridor(wide, start[0] == 4), start, size, 30).cost(goal) for wide in (size, size - 1)]
    assert costs == [7, None]


def test_of_equally_cheap_paths_the_straightest_is_taken():
    assert Flood(Floor(Map(9, 9)), (1, 4), 1, 8).path((4, 4)) == ((2, 4), (3, 4), (4, 4))


def test_exits_are_the_open_edges_and_the_marked_squares():
    floor = Floor(Map(3, 3, walls=((0, 0, 3, 0), (0, 0, 0, 3), (0, 3, 3, 3)), exits=((1, 1, 1, 1),)))
    assert set(floor.squares(floor.exits)) == {(2, 0), (2, 1), (2, 2), (1, 1)}
