"""Reads and writes the rows of a rule set's tables. The house-rules editor is built from the same columns."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, get_args, get_type_hints

import msgspec

from outflank.core.errors import BadInput
from outflank.core.files.fields import Fields, dice, name, one_of, slug, text, whole
from outflank.core.model.dice import Dice
from outflank.core.model.gear import ArmorKind, WeaponKind
from outflank.core.model.house import HouseModifier, Spell
from outflank.core.rules.rulesets import all_conditions

MOST_ROWS = 1000
_fields_of = cache(msgspec.structs.fields)  # which reads the annotations anew at every call


class Column(NamedTuple):
    key: str
    heading: str
    read: Callable[[Any], Any]
    choices: tuple[str, ...] = ()


def _number(key: str, heading: str, low: int, high: int) -> Column:
    return Column(key, heading, lambda value: whole(value, low, high))


def _pick(key: str, heading: str, choices: tuple[str, ...]) -> Column:
    return Column(key, heading, lambda value: one_of(value, heading.lower(), choices), choices)


def _literal(record: type, key: str, heading: str) -> Column:
    return _pick(key, heading, get_args(get_type_hints(record)[key]))


def _word(value: object) -> str:
    return name(slug(text(value)))


def _ranges(value: object) -> tuple[int, ...]:
    parts = value.split("/") if isinstance(value, str) else value
    if not isinstance(parts, list | tuple) or len(parts) != 3:
        raise BadInput("expected short, medium and long range, such as 50/100/150")
    feet = tuple(whole(part, 0, 1500) for part in parts)
    if list(feet) != sorted(feet):
        raise BadInput("the ranges must run from short to long")
    return feet


def _yes(value: object) -> bool:
    return value if isinstance(value, bool) else one_of(value, "answer", ("yes", "no")) == "yes"


class Table(NamedTuple):
    key: str  # in a file
    field: str  # in the rule set
    title: str
    record: Any
    columns: tuple[Column, ...]

    def read_row(self, fields: Fields, stock: Any = None) -> Any:
        """Read one row. Keys that are left out keep the value of the stock row, if there is one."""
        fields.only(*(column.key for column in self.columns))
        values = msgspec.structs.asdict(stock) if stock else {}
        required = {field.name for field in _fields_of(self.record) if field.required}
        for column in self.columns:
            if column.key in fields or (column.key in required and not stock):
                values[column.key] = fields.need(column.key, column.read)
        return self.record(**values)

    def row_keys(self, row: Any) -> dict[str, Any]:
        values = {column.key: getattr(row, column.key) for column in self.columns}
        usual = {field.name: field.default for field in _fields_of(self.record)}
        return {
            key: str(value) if isinstance(value, Dice) else value
            for key, value in values.items()
            if value != usual[key]
        }


def _spell_columns(aim: Column) -> tuple[Column, ...]:
    return (
        Column("name", "Name", name),
        _literal(Spell, "effect", "Effect"),
        aim,
        _literal(Spell, "shape", "Shape"),
        _number("size", "Size (ft)", 0, 120),
        _number("rounds", "Rounds", 1, 100),
        Column("save", "Save", _yes, ("no", "yes")),
        Column("dice", "Dice", dice),
        _literal(Spell, "element", "Element"),
        Column("text", "Text", text),
    )


def _condition(key: str, heading: str) -> Column:
    def known() -> tuple[str, ...]:
        return "", *sorted(all_conditions())

    return Column(key, heading, lambda value: one_of(value, heading.lower(), known()), known())


TABLES = (
    Table(
        "weapon",
        "weapons",
        "Weapons",
        WeaponKind,
        (
            Column("name", "Name", _word),
            Column("dice", "Dice", dice),
            Column("family", "Family", _word),
            _literal(WeaponKind, "wound", "Type"),
            _number("hands", "Hands", 1, 2),
            _number("length", "Length (ft)", 0, 30),
            _literal(WeaponKind, "missile", "Missile"),
            Column("ranges", "Ranges (ft)", _ranges),
            _number("weight", "Weight (cn)", 0, 9999),
        ),
    ),
    Table(
        "armor",
        "armors",
        "Armor",
        ArmorKind,
        (
            Column("name", "Name", _word),
            _number("ac", "Classic AC", -10, 19),
            _number("feet", "Classic move (ft)", 0, 120),
            _number("layered_ac", "Glory AC", -10, 19),
            _number("absorb", "Absorb", 0, 20),
            _number("reduction", "Evade reduction", 0, 20),
            _number("ascending_ac", "Ultrablue AC", 0, 30),
            _number("squares", "Ultrablue squares", 0, 24),
            _number("weight", "Weight (cn)", 0, 9999),
        ),
    ),
    Table("spell", "spells", "Spells", Spell, _spell_columns(_number("range", "Range (ft)", 0, 1500))),
    Table("mishap", "mishaps", "Mishaps", Spell, _spell_columns(_literal(Spell, "centre", "Centre"))),
    Table(
        "modifier",
        "modifiers",
        "Own modifiers",
        HouseModifier,
        (
            Column("name", "Name", name),
            _number("amount", "Amount", -20, 20),
            _literal(HouseModifier, "to", "To"),
            _literal(HouseModifier, "arc", "Arc"),
            _condition("attacker", "Attacker is"),
            _condition("target", "Target is"),
            Column("weapon", "Weapon", _word),
            _literal(HouseModifier, "attack", "Attack"),
            _number("from_feet", "From (ft)", 0, 1500),
            _number("to_feet", "Up to (ft)", 0, 1500),
        ),
    ),
)
