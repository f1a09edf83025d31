"""A creature's values as the short texts that are shown, and typed over, in the preview."""

from collections.abc import Sequence

from outflank.core.files.creatures.creature import Creature
from outflank.core.model.figure import ABILITIES
from outflank.core.model.gear import spoken

_OF_A_MONSTER = ("ac", "hd", "attacks", "move", "save", "thac0", "morale", "size")
_OF_A_CHARACTER = ("class", "armor", "shield", "weapon")
_ORDER = ("name", "count", "side", "class", "ac", "hd", "hp", *_OF_A_MONSTER[2:], *_OF_A_CHARACTER[1:], *ABILITIES)


def columns_for(creatures: Sequence[Creature]) -> list[str]:
    """List the fields that the preview needs columns for."""
    wanted = {"name", "count", "side", "hp"}
    for creature in creatures:
        wanted.update(_OF_A_CHARACTER if "class" in creature.keys else _OF_A_MONSTER)
        wanted.update(creature.keys, (remark.field for remark in creature.remarks))
        wanted.update(["class"] * (not creature.complete), ["save"] * ("save_as" in creature.keys))
    return [field for field in _ORDER if field in wanted]


def _with_plus(keys: dict[str, object], key: str) -> str:
    plus = keys.get(f"{key}_plus")
    return spoken(str(keys[key])) + (f" {plus:+d}" if plus else "")


def cell_text(creature: Creature, field: str) -> str:
    """Write one field of a creature for the preview. It is empty where the rules will supply the value."""
    keys = creature.keys
    if field == "count":
        return str(creature.count)
    if field == "hp" and creature.hit_points:
        return ", ".join(map(str, creature.hit_points))
    key = "save_as" if field == "save" else field
    if key not in keys:
        return ""
    if field == "class":
        return f"{keys['class']} {keys.get('level', 1)}"
    if field == "weapon":
        return ", ".join([keys["weapon"], *(each for each in keys.get("spare", ()) if isinstance(each, str))])
    if field == "attacks":
        return "/".join(keys["attacks"])
    return _with_plus(keys, key) if field in ("armor", "shield") else str(keys[key])
