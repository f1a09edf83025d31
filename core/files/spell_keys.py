"""Memorised spells as the entries of a figure's `memorised` key, both ways, and the table of B/X spells."""

import re
from functools import cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from outflank.core.errors import BadInput
from outflank.core.files.fields import Fields, name, text
from outflank.core.files.power_keys import power_keys, read_power
from outflank.core.model.power import Power
from outflank.core.model.spells import MemorisedSpell
from outflank.resources import load_toml

MOST_MEMORISED = 99
MOST_WAYS = 8
HIGHEST_SPELL = 9


class _Entry(NamedTuple):
    """A spell of the table, as one class has it."""

    character_class: str
    names: frozenset[str]  # in `_bare` form
    spell: MemorisedSpell


def _bare(words: str) -> str:
    """A name without its case, spaces and marks, so that Fireball is fire ball."""
    return re.sub(r"[\W_]", "", words.lower())


def _way(value: object, spell: str) -> Power:
    """Read one row of a spell. It is an action, it is magic, and it has the spell's name unless it gives its own."""
    power = read_power({"when": "action"} | dict(Fields(value).items()))
    if power.when != "action":
        raise BadInput('the row of a spell needs when = "action"')
    return replace(power, name=power.name or spell, magic=True)


def _own_spell(fields: Fields) -> MemorisedSpell:
    called = fields.need("name", name)
    ways = fields.each("powers", lambda row: _way(row, called), MOST_WAYS)
    return MemorisedSpell(called, fields.whole("level", 0, HIGHEST_SPELL), ways, fields.get("text", text) or "")


@cache
def _table() -> tuple[_Entry, ...]:
    entries = []
    for keys in load_toml("memorised.toml")["spell"]:
        spell, names = _own_spell(Fields(keys)), frozenset(map(_bare, (keys["name"], *keys.get("also", ()))))
        entries += [_Entry(caster, names, replace(spell, level=level)) for caster, level in keys["classes"].items()]
    return tuple(entries)


def _own_list_first(character_class: str | None) -> list[_Entry]:
    own = "cleric" if character_class == "cleric" else "magic-user"
    return sorted(_table(), key=lambda entry: entry.character_class != own)


def spell_list(character_class: str | None) -> list[MemorisedSpell]:
    """The table's spells for a class, by level and name. A monster, or a class with no list, has both lists."""
    own = {"cleric": "cleric", "magic-user": "magic-user", "elf": "magic-user"}.get(character_class or "")
    found: dict[str, MemorisedSpell] = {}
    for entry in _own_list_first(character_class):
        if own in (None, entry.character_class):
            found.setdefault(entry.spell.name, entry.spell)
    return sorted(found.values(), key=lambda spell: (spell.level, spell.name.lower()))


@cache
def spell_named(words: str, character_class: str | None = None) -> MemorisedSpell:
    """The table's spell of that name, as the class has it. One that the table lacks has only its name."""
    found = (entry.spell for entry in _own_list_first(character_class) if _bare(words) in entry.names)
    return next(found, MemorisedSpell(words))


def read_spell(value: object, character_class: str | None) -> MemorisedSpell:
    """Read a spell's name, or a table that gives a spell of the referee's own."""
    if not isinstance(value, dict):
        return spell_named(name(value), character_class)
    fields = Fields(value)
    fields.only("name", "level", "powers", "text")
    return _own_spell(fields)


def spell_value(spell: MemorisedSpell, character_class: str | None) -> str | dict[str, Any]:
    """Write a spell as its name, or as a table if that name would read back as something else."""
    if spell == spell_named(spell.name, character_class):
        return spell.name
    keys = {"level": spell.level, "powers": list(map(power_keys, spell.powers)), "text": spell.text}
    return {"name": spell.name, **{key: value for key, value in keys.items() if value}}
