"""The bestiary: the monsters that ship with the program, and the referee's own."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from outflank.core.errors import BadInput
from outflank.core.files.encounter import check_format
from outflank.core.files.fields import Fields, read_toml
from outflank.core.files.figure_keys import KEYS, name
from outflank.core.files.toml_text import toml_text

FORMAT = 1
MOST_CREATURES = 2000
Creature = Mapping[str, Any]  # the keys of a figure
_OF_ONE_FIGHT = ("at", "facing", "conditions", "guards")


def _creature(table: Any, number: int) -> Creature:
    """Gear is checked only when the creature is placed, against the rules then in force."""
    fields = Fields(table, f"creature {number + 1}", "creature", number)
    fields.only(*KEYS)
    keys = {key: fields.need(key, lambda value: value) for key in KEYS if key in fields and key not in _OF_ONE_FIGHT}
    return keys | {"name": fields.need("name", name)}


def read_bestiary(source: str) -> tuple[Creature, ...]:
    def creatures(fields: Fields) -> tuple[Creature, ...]:
        fields.need("format", lambda value: check_format(value, FORMAT))
        fields.only("format", "creature")
        numbers = count()
        return fields.each("creature", lambda table: _creature(table, next(numbers)), MOST_CREATURES)

    return read_toml(source, creatures)


def bestiary_text(creatures: Sequence[Creature]) -> str:
    return toml_text({"format": FORMAT, "creature": [dict(each) for each in creatures]})


def with_creatures(own: Sequence[Creature], new: Sequence[Creature]) -> tuple[Creature, ...]:
    """Each takes the place of any with its name."""
    checked = (_creature(dict(keys), number) for number, keys in enumerate(new))
    by_name = {each["name"].lower(): each for each in (*own, *checked)}
    if len(by_name) > MOST_CREATURES:
        raise BadInput(f"the bestiary holds at most {MOST_CREATURES} creatures of your own")
    return tuple(by_name[key] for key in sorted(by_name))
