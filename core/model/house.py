"""A rule set as data: its parts, its settings, its tables and the referee's own modifiers."""

from typing import Literal

from msgspec import Struct

from outflank.core.model.dice import Dice
from outflank.core.model.gear import ArmorKind, WeaponKind

Shape = Literal["figure", "burst", "line", "cone", "wall"]
Effect = Literal[
    "mark", "sleep", "hold", "blind", "frighten", "haste", "slow", "trip", "disarm", "push", "pull", "swap",
    "hurt", "heal", "fog", "darkness", "light", "wall", "fire",
]  # fmt: skip
Centre = Literal["caster", "nearest-ally", "nearest-enemy"]


class Spell(Struct, frozen=True, omit_defaults=True):
    """A spell, or a mishap, which is a spell that picks its own centre."""

    name: str
    text: str = ""
    range: int = 60  # feet
    shape: Shape = "figure"
    size: int = 0  # feet: a burst's radius, or the length of a line, a cone or a wall
    effect: Effect = "mark"
    rounds: int = 1  # counting the one in which it is cast
    save: bool = False
    dice: Dice | None = None
    element: Literal["", "fire", "cold", "electricity", "force"] = ""
    centre: Centre = "caster"


class HouseModifier(Struct, frozen=True, omit_defaults=True):
    """A modifier of the referee's own, which applies to an attack that passes every test that is filled in."""

    name: str
    amount: int
    to: Literal["hit", "damage", "defence"] = "hit"
    arc: Literal["", "front", "flank", "rear"] = ""
    attacker: str = ""  # a condition
    target: str = ""
    weapon: str = ""  # a name or a family
    attack: Literal["", "melee", "missile"] = ""
    from_feet: int = 0
    to_feet: int = 0  # 0 for no limit


class RuleSet(Struct, frozen=True, cache_hash=True):
    """Which rules are in force. `parts` holds packet ids, and rule ids where single rules can be switched."""

    preset: str
    title: str
    parts: tuple[str, ...]
    settings: tuple[tuple[str, str], ...]
    weapons: tuple[WeaponKind, ...]
    armors: tuple[ArmorKind, ...]
    spells: tuple[Spell, ...] = ()
    mishaps: tuple[Spell, ...] = ()
    modifiers: tuple[HouseModifier, ...] = ()
