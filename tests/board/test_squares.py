from collections import Counter
from itertools import product

import pytest

from outflank.core.board.squares import STEPS, arc_toward, bearing, between, centre, distance, footprint, square_name


def arc(start, facing, end, rear_from):
    return arc_toward(facing, end[0] - start[0], end[1] - start[1], rear_from)


@pytest.mark.rule("grid.distance")
@pytest.mark.parametrize(("a_size", "b_size"), list(product((1, 2, 3), repeat=2)))
def test_distance_is_that_of_the_nearest_pair_of_squares(a_size, b_size):
    for at in product(range(-6, 7), repeat=2):
        pairs = product(footprint((0, 0), a_size), footprint(at, b_size))
        assert distance((0, 0), a_size, at, b_size) == min(max(abs(a[0] - b[0]), abs(a[1] - b[1])) for a, b in pairs)


@pytest.mark.rule("grid.arcs")
@pytest.mark.parametrize(("rear_from", "counts"), [(112.5, (3, 2, 3)), (157.5, (3, 4, 1))])
@pytest.mark.parametrize("facing", range(8))
def test_the_touching_squares_split_as_the_setting_says(facing, rear_from, counts):
    found = Counter(arc((0, 0), facing, step, rear_from) for step in STEPS)
    assert (found["front"], found["flank"], found["rear"]) == counts


@pytest.mark.rule("grid.arcs")
@pytest.mark.parametrize("rear_from", [112.5, 157.5])
@pytest.mark.parametrize(("size", "other"), [(1, 1), (1, 2), (2, 1), (2, 3), (3, 3)])
def test_arcs_are_the_same_under_every_rotation_and_mirror(size, other, rear_from):
    for facing, x, y in product(range(8), range(-7, 8), range(-7, 8)):
        usual = arc(centre((0, 0), size), facing, centre((x, y), other), rear_from)
        turned = arc(centre((-size, 0), size), (facing + 2) % 8, centre((-y - other, x), other), rear_from)
        mirrored = arc(centre((-size, 0), size), -facing % 8, centre((-x - other, y), other), rear_from)
        assert usual == turned == mirrored


@pytest.mark.rule("grid.arcs")
@pytest.mark.parametrize(
    ("at", "name"), [((1, -2), "front"), ((2, -5), "flank"), ((-2, 5), "flank"), ((-1, 2), "rear")]
)
def test_a_distant_attacker_is_placed_by_its_angle(at, name):
    assert arc((0, 0), 2, at, 112.5) == name  # 63.4°, 68.2°, 111.8° and 116.6° from east


def test_a_bearing_is_the_nearest_of_eight():
    assert [bearing((0, 0), at) for at in ((5, -2), (5, -3), (0, 4), (-3, -3))] == [2, 1, 4, 7]


@pytest.mark.rule("reach.second-rank")
def test_two_squares_lie_between_only_at_a_knights_move():
    assert between((0, 0), (2, 0)) == {(1, 0)}
    assert between((0, 0), (-2, 2)) == {(-1, 1)}
    assert between((0, 0), (2, -1)) == {(1, 0), (1, -1)}


def test_squares_are_named_like_a_spreadsheets():
    assert [square_name(at) for at in ((0, 0), (25, 9), (26, 0))] == ["A1", "Z10", "AA1"]
