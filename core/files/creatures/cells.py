"""A creature's values as the short texts that are shown, and typed over, in the preview."""

from collections.abc import Sequence
from typing import Any

from outflank.core.files.creatures.creature import Creature
from outflank.core.files.power_keys import read_power
from outflank.core.model.figure import ABILITIES
from outflank.core.model.gear import spoken

_OF_A_MONSTER = ("ac", "hd", "attacks", "powers", "move", "save", "thac0", "morale", "size")
_OF_A_CHARACTER = ("class", "armor", "shield", "weapon")
_ORDER = (
    *("name", "room", "count", "side", "class", "ac", "hd", "hp", *_OF_A_MONSTER[2:], "xp"),
    *(*_OF_A_CHARACTER[1:], "memorised", "items", *ABILITIES),
)


def columns_for(creatures: Sequence[Creature]) -> list[str]:
    """List the fields that the preview needs columns for."""
    wanted = {"name", "count", "side", "hp"}
    for creature in creatures:
        wanted.update(_OF_A_CHARACTER if "class" in creature.keys else _OF_A_MONSTER)
        wanted.update(creature.keys, (remark.field for remark in creature.remarks))
        wanted.update(["class"] * (not creature.complete), ["save"] * ("save_as" in creature.keys))
        wanted.update(["room"] * bool(creature.room), ["items"] * bool({"oil", "lantern"} & set(creature.keys)))
    return [field for field in _ORDER if field in wanted]


def _with_plus(keys: dict[str, object], key: str) -> str:
    plus = keys.get(f"{key}_plus")
    return spoken(str(keys[key])) + (f" {plus:+d}" if plus else "")


def _things(keys: dict[str, Any]) -> list[str]:
    """List a character's items, oil and lantern as they would be typed."""
    items = [each if isinstance(each, dict) else {"name": each} for each in keys.get("items", ())]
    items += [{"name": "oil", "count": keys["oil"]}] if keys.get("oil") else []
    named = [f"{each['name']}{f' x{count}' * (count != 1)}" for each in items for count in [each.get("count", 1)]]
    return named + ["lantern"] * bool(keys.get("lantern"))


def cell_text(creature: Creature, field: str) -> str:
    """Write one field of a creature for the preview. It is empty where the rules will supply the value."""
    keys = creature.keys
    if field == "count":
        return str(creature.count)
    if field == "hp" and creature.hit_points:
        return ", ".join(map(str, creature.hit_points))
    if field == "powers":
        return ", ".join(creature.powers or (read_power(row).called for row in keys.get("powers", ())))
    if field == "room":
        return creature.room.removeprefix("Room ")
    if field == "items":
        return ", ".join(_things(keys))
    key = "save_as" if field == "save" else field
    if key not in keys:
        return ""
    if field == "class":
        return f"{keys['class']} {keys.get('level', 1)}"
    if field == "weapon":
        return ", ".join([keys["weapon"], *(each for each in keys.get("spare", ()) if isinstance(each, str))])
    if field == "memorised":
        return ", ".join(keys["memorised"])
    if field == "attacks":
        return "/".join(keys["attacks"])
    return _with_plus(keys, key) if field in ("armor", "shield") else str(keys[key])
