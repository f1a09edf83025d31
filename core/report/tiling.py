"""The map for the table: what is on it, and how it is cut into pages at one inch a square."""

from math import ceil
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.floor import Floor
from outflank.core.board.map import Area
from outflank.core.model.battle import Battle
from outflank.core.play.fog.party import party_of


class Tiling(NamedTuple):
    area: Area  # of the map
    across: int  # squares on a page
    down: int
    pages: dict[tuple[int, int], int]  # each page's number, by its column and row

    def area_of(self, column: int, row: int) -> Area:
        left, top, width, height = self.area
        x, y = column * self.across, row * self.down
        return left + x, top + y, min(self.across, width - x), min(self.down, height - y)


def for_the_table(battle: Battle) -> Battle:
    """The ground alone, without what would tell the players which doors are locked or what their foes are after."""
    plan = replace(battle.map, doors=tuple(replace(door, locked=False) for door in battle.map.doors))
    goals = tuple(goal for goal in battle.goals if goal.side == party_of(battle))
    return replace(battle, map=plan, goals=goals, fires=(), zones=(), dropped=())


def tiled(floor: Floor, area: Area, across: int, down: int) -> Tiling:
    """A page that would show nothing but rock is left out."""
    tiling = Tiling(area, across, down, {})
    places = [(column, row) for row in range(ceil(area[3] / down)) for column in range(ceil(area[2] / across))]
    wanted = [at for at in places if not floor.rock.issuperset(floor.map.squares(tiling.area_of(*at)))]
    return tiling._replace(pages={at: number for number, at in enumerate(wanted or places[:1], 1)})
