"""A level's rooms, wandering monsters and clock as the keys of an encounter file, both ways."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from outflank.core.errors import BadInput
from outflank.core.files.fields import Fields, dice, name, text
from outflank.core.files.figure_keys import figure_keys
from outflank.core.files.key_types import BLANK_FIGURE
from outflank.core.model.battle import Battle
from outflank.core.model.dice import Dice
from outflank.core.model.figure import Figure
from outflank.core.model.level import (
    MOST_ABREAST,
    MOST_GOLD,
    MOST_ROOMS,
    MOST_WANDERERS,
    USUALLY_ABREAST,
    Clock,
    Rewards,
    Room,
    Wanderer,
)
from outflank.core.play.setup.formation import MONSTERS

KEYS = ("room", "wanderer", "evening")
MOST_AT_ONCE = 200  # wanderers
MOST_COUNTED = 999_999  # turns, feet or fights
_OF_ONE_FIGURE = ("at", "facing", "hp", "max_hp", "group", "waiting", "guards", "portrait")

FigureReader = Callable[[Fields, tuple[str, ...]], Figure]  # given a table, and the keys that it is to pass over


def read_room(fields: Fields) -> Room:
    fields.only("name", "key", "treasure", "gold", "taken")
    key, treasure = (fields.get(each, text) or "" for each in ("key", "treasure"))
    return Room(fields.need("name", name), key, treasure, fields.whole("gold", 0, MOST_GOLD), fields.flag("taken"))


def room_keys(room: Room) -> dict[str, Any]:
    return {key: value for key in Room.__struct_fields__ if (value := getattr(room, key))}


def read_number(value: object) -> Dice:
    """Reads how many wanderers come, as dice or a number."""
    number = dice(value)
    if not 1 <= number.count * number.sides + number.plus <= MOST_AT_ONCE:
        raise BadInput(f"from 1 to {MOST_AT_ONCE} can come at once, not {number}")
    return number


def wanderer_like(figure: Figure, number: Dice) -> Wanderer:
    """A row of the table, without whatever belongs to one figure on the board."""
    return Wanderer(replace(figure, **{key: getattr(BLANK_FIGURE, key) for key in ("id", *_OF_ONE_FIGURE)}), number)


def wanderer_keys(row: Wanderer) -> dict[str, Any]:
    own = {key: value for key, value in figure_keys(row.figure).items() if key not in _OF_ONE_FIGURE}
    return {"number": str(row.number), **own}


def _read_wanderer(given: Fields, read_figure: FigureReader) -> Wanderer:
    if key := next((key for key in _OF_ONE_FIGURE if key in given), None):
        raise given.bad_key(key, "wanderers are placed, and have their hit points rolled, as they come")
    fields = given.holding({"side": MONSTERS, **dict(given.items()), "at": [0, 0]})
    return wanderer_like(read_figure(fields, ("number",)), fields.get("number", read_number) or Dice(0, 1, 1))


def _with_evening(battle: Battle, table: Any) -> Battle:
    fields = Fields(table, "[evening]", "evening")
    fields.only("exploring", "abreast", *Clock.__struct_fields__, *Rewards.__struct_fields__)
    return replace(
        battle,
        exploring=fields.flag("exploring"),
        abreast=fields.whole("abreast", 1, MOST_ABREAST, USUALLY_ABREAST),
        clock=Clock(*(fields.whole(key, 0, MOST_COUNTED) for key in Clock.__struct_fields__)),
        rewards=Rewards(*(fields.whole(key, 0, MOST_GOLD) for key in Rewards.__struct_fields__)),
    )


def read_level(battle: Battle, fields: Fields, read_figure: FigureReader) -> Battle:
    """Adds the rooms, wanderers and clock to a battle that has its figures."""
    rooms: dict[str, Room] = {}
    for table in fields.tables("room", MOST_ROOMS):
        room = read_room(table)
        if rooms.setdefault(room.name.casefold(), room) is not room:
            raise table.bad_key("name", f'there is already a room named "{room.name}"')
    sides = {side.casefold(): side for side in battle.sides}
    wanderers = [_read_wanderer(table, read_figure) for table in fields.tables("wanderer", MOST_WANDERERS)]
    # "Crypt" and "crypt" are one group, spelt as its room is, or else as it first was.
    groups = {key: room.name for key, room in rooms.items()}
    battle = replace(
        battle,
        rooms=tuple(rooms.values()),
        figures=tuple(
            replace(each, group=groups.setdefault(each.group.casefold(), each.group)) for each in battle.figures
        ),
        wanderers=tuple(
            replace(row, figure=replace(row.figure, side=sides.setdefault(row.figure.side.casefold(), row.figure.side)))
            for row in wanderers
        ),
    )
    return fields.get("evening", lambda table: _with_evening(battle, table)) or battle


def level_keys(battle: Battle) -> dict[str, Any]:
    """Writes the top-level keys for a battle's rooms, wanderers and clock, without those that are empty."""
    evening = {
        "exploring": battle.exploring,
        "abreast": battle.abreast * (battle.abreast != USUALLY_ABREAST),
        **{key: getattr(part, key) for part in (battle.clock, battle.rewards) for key in part.__struct_fields__},
    }
    keys = {
        "evening": {key: value for key, value in evening.items() if value},
        "room": [room_keys(room) for room in battle.rooms],
        "wanderer": [wanderer_keys(row) for row in battle.wanderers],
    }
    return {key: value for key, value in keys.items() if value}
