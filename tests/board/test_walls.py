from fractions import Fraction
from itertools import pairwise, product
from math import cos, sin, tau
from random import Random

import pytest

from outflank.core.board.floor import Floor
from outflank.core.board.map import Door, Map
from outflank.core.board.paths import Flood
from outflank.core.board.splash import Splash
from outflank.core.board.squares import centre, footprint
from outflank.core.board.walls import Walls

pytestmark = pytest.mark.rule("grid.walls")


def touch(wall, line):
    """Solves for the crossing point in exact fractions."""
    (x, y, x2, y2), (u, v, u2, v2) = map(Fraction, wall), map(Fraction, line)
    across = (x2 - x) * (v2 - v) - (y2 - y) * (u2 - u)
    along_wall, along_line = (u - x) * (v2 - v) - (v - y) * (u2 - u), (u - x) * (y2 - y) - (v - y) * (x2 - x)
    if across:
        return 0 <= along_wall / across <= 1 and 0 <= along_line / across <= 1
    (a, b), (c, d) = sorted([(x, y), (x2, y2)]), sorted([(u, v), (u2, v2)])
    return along_line == 0 and a <= d and c <= b


def test_a_line_is_stopped_by_exactly_the_walls_that_it_touches():
    random = Random(1)
    for _ in range(3000):
        wall = tuple(random.randint(0, 12) for _ in range(4))
        line = tuple(random.randint(0, 24) / 2 for _ in range(4))
        if wall[:2] != wall[2:]:
            assert Walls([wall]).clear(line[:2], line[2:]) != touch(wall, line), (wall, line)


@pytest.mark.parametrize("end", [(3, 0), (6, 3), (3, 6), (0, 3), (5, 0), (0, 5), (1, 0), (6, 4)])
def test_no_diagonal_step_passes_a_walls_end(end):
    floor = Floor(Map(6, 6, walls=((3, 3, *end),)))
    assert not floor.joined((2, 2), (3, 3))
    assert not floor.joined((3, 2), (2, 3))


def test_a_step_alongside_a_wall_is_free():
    assert Floor(Map(6, 6, walls=((3, 0, 3, 3),))).joined((2, 2), (2, 3))


def test_a_door_is_a_wall_only_while_shut():
    shut, ajar = (Floor(Map(4, 4, doors=(Door((2, 1, 2, 2), open),))) for open in (False, True))
    assert (shut.joined((1, 1), (2, 1)), ajar.joined((1, 1), (2, 1))) == (False, True)


def test_nothing_passes_between_rocks_that_meet_at_a_corner():
    floor = Floor(Map(2, 2, rock=((0, 1, 1, 1), (1, 0, 1, 1))))
    assert not floor.joined((0, 0), (1, 1))
    assert not floor.clear((0.5, 0.5), (1.5, 1.5))


def pen(seed):
    """A closed ring of walls at odd angles around the middle of a 16×16 map, and a test for being inside it."""
    random, digits = Random(seed), seed % 3
    turns = [(n + random.random() * 0.8) * tau / 7 for n in range(7)]
    radii = [random.uniform(4, 7) for _ in turns]
    ring = [(round(8 + r * cos(t), digits), round(8 + r * sin(t), digits)) for t, r in zip(turns, radii, strict=True)]
    walls = tuple((*a, *b) for a, b in pairwise([*ring, ring[0]]))

    def inside(at):
        x, y = centre(at)
        return sum((b > y) != (d > y) and x < a + (y - b) * (c - a) / (d - b) for a, b, c, d in walls) % 2 == 1

    return Floor(Map(16, 16, walls=walls)), inside


@pytest.mark.parametrize("seed", range(18))
def test_no_step_sight_or_splash_leaves_a_closed_ring_of_walls(seed):
    floor, inside = pen(seed)
    within = {at for at in product(range(16), repeat=2) if inside(at)}
    for size, start in ((1, (8, 8)), (2, (7, 7)), (3, (7, 7))):
        reached = floor.squares(Flood(floor, start, size, 20).reached)
        assert {part for at in reached for part in footprint(at, size)} <= within
    for eye in ((8, 8), (7.5, 7.5), (8.5, 7.5)):
        assert {at for at in product(range(16), repeat=2) if floor.clear(eye, centre(at))} <= within
    for facing in range(8):
        assert set(Splash((7, 7), (7, 7)).slid(floor, facing, 9).wet(floor)) <= within
