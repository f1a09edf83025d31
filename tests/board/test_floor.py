import pytest

from outflank.core.board.floor import Floor
from outflank.core.board.map import Map

# From (5, 5), their distances squared are 50, 4, 1, 4 and 32.
SQUARES = [(0, 0), (5, 3), (6, 5), (3, 5), (9, 9)]


@pytest.mark.parametrize(
    ("most", "wanted"), [(1, [(6, 5)]), (3, [(6, 5), (5, 3), (3, 5)]), (-1, [(0, 0)])], ids=["nearest", "three", "far"]
)
def test_squares_are_picked_as_the_crow_flies_with_ties_row_by_row(most, wanted):
    floor = Floor(Map(11, 10))
    assert floor.by_distance(floor.mask(SQUARES), (5, 5), most) == wanted
    assert floor.by_distance(0, (5, 5), most) == []


def test_a_distance_field_counts_each_step_onto_rough_ground_twice():
    floor = Floor(Map(6, 1, rough=((0, 0, 1, 1), (2, 0, 2, 1))))
    field = floor.field(1, floor.bit((0, 0)), floor.rough(1))
    assert [field.steps((x, 0)) for x in range(6)] == [0, 1, 2, 4, 6, 7]
