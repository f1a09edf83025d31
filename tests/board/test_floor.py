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
