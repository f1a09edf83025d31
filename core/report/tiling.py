"""The map for the table: what is on it, and how it is cut into pages at one inch a square."""

from collections.abc import Callable
from math import ceil
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.floor import Floor, floor_of
from outflank.core.board.map import Area, Door, Map
from outflank.core.board.squares import Square
from outflank.core.model.battle import Battle
from outflank.core.play.fog.ground import doors_seen, known_map
from outflank.core.play.game.sides import players_side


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
    """The battle without what would tell the players of locked doors, hidden or waiting foes, or their goals.

    While the players' side is not known, nobody is on it.
    """
    side = players_side(battle)
    figures = tuple(
        figure for figure in battle.figures if side and (figure.side == side or not (figure.hidden or figure.waiting))
    )
    plan = replace(battle.map, doors=tuple(replace(door, locked=False) for door in battle.map.doors))
    goals = tuple(goal for goal in battle.goals if goal.side == side)
    return replace(battle, map=plan, figures=figures, goals=goals, fires=(), zones=(), dropped=())


def _walked_to(plan: Map, starts: list[Square], opens: Callable[[Door], bool]) -> int:
    floor = floor_of(replace(plan, doors=tuple(replace(door, open=opens(door)) for door in plan.doors)))
    reached = front = floor.mask(starts)
    while front:
        straight, diagonal = floor.spread(front, 1)
        front = (straight | diagonal) & ~reached
        reached |= front
    return reached


def _in_plain_sight(door: Door) -> bool:
    return door.open or not door.secret


def without_secret_rooms(battle: Battle) -> tuple[Battle, frozenset[Square]] | None:
    """The battle with only the ground that needs no secret door, and that ground; None if that is all of it."""
    plan, side = battle.map, players_side(battle)
    if all(map(_in_plain_sight, plan.doors)):
        return None
    shown = for_the_table(battle).figures
    starts = [figure.at for figure in shown if figure.side == side] or _ways_in(plan)
    floor, known = floor_of(plan), _walked_to(plan, starts, _in_plain_sight)
    secret = _walked_to(plan, starts, lambda _: True) & ~known
    if not secret:
        return None
    # Such as the far side of a chasm, or a gallery.
    known |= _walked_to(plan, [each.at for each in shown if not floor.bit(each.at) & secret], _in_plain_sight)
    doors = doors_seen(floor, known, {})
    return replace(battle, map=known_map(floor, known, doors)), frozenset(floor.squares(known))


def _ways_in(plan: Map) -> list[Square]:
    """Where a party that is not on the map yet would come from: its first exit, or else its largest part."""
    floor = floor_of(plan)
    if plan.exits:
        return floor.squares(floor.exits)[:1]
    parts, left = [], floor.room(1)
    while left:
        parts.append(_walked_to(plan, floor.squares(left & -left), _in_plain_sight))
        left &= ~parts[-1]
    return floor.squares(max(parts, key=int.bit_count, default=0))[:1]


def tiled(floor: Floor, area: Area, across: int, down: int, drawn: frozenset[Square] | None = None) -> Tiling:
    """Cuts an area into pages. One that would show nothing but rock, or nothing of what is `drawn`, is left out."""

    def shows(at: Square) -> bool:
        return at not in floor.rock and (drawn is None or at in drawn)

    tiling = Tiling(area, across, down, {})
    places = [(column, row) for row in range(ceil(area[3] / down)) for column in range(ceil(area[2] / across))]
    wanted = [at for at in places if any(map(shows, floor.map.squares(tiling.area_of(*at))))]
    return tiling._replace(pages={at: number for number, at in enumerate(wanted or places[:1], 1)})
