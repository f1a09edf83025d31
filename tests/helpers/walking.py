"""Who can walk to where, if every door is opened."""

from msgspec.structs import replace

from outflank.core.board.floor import Floor
from outflank.core.board.paths import Flood


def walkable(plan, start, size=1):
    floor = Floor(replace(plan, doors=()))
    return set(floor.squares(Flood(floor, start, size, plan.width * plan.height).reached))


def everyone_can_meet(battle):
    start = battle.figures[0].at
    return all(start in walkable(battle.map, each.at) for each in battle.figures)
