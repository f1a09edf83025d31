"""Cutting a map into pages at one inch a square."""

from math import ceil
from typing import NamedTuple

from outflank.core.board.floor import Floor
from outflank.core.board.map import Area


class Tiling(NamedTuple):
    area: Area  # of the map
    across: int  # squares on a page
    down: int
    pages: dict[tuple[int, int], int]  # each page's number, by its column and row

    def area_of(self, column: int, row: int) -> Area:
        left, top, width, height = self.area
        x, y = column * self.across, row * self.down
        return left + x, top + y, min(self.across, width - x), min(self.down, height - y)


def tiled(floor: Floor, area: Area, across: int, down: int) -> Tiling:
    """A page that would show nothing but rock is left out."""
    tiling = Tiling(area, across, down, {})
    places = [(column, row) for row in range(ceil(area[3] / down)) for column in range(ceil(area[2] / across))]
    wanted = [at for at in places if not floor.rock.issuperset(floor.map.squares(tiling.area_of(*at)))]
    return tiling._replace(pages={at: number for number, at in enumerate(wanted or places[:1], 1)})
