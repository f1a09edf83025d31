"""Rows of the weapon and armor tables, and the gear that a figure carries."""

import re
from typing import Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from outflank.core.model.dice import Dice
from outflank.core.model.power import Power

Quality = Literal["poor", "ordinary", "good", "superb"]

KIT = ("helmet", "great-helm", "greaves", "bracers")
SHIELDS = ("small", "large")
_HOLY_WATER = re.compile(r"\bholy[ -]?water", re.IGNORECASE)
_GOOD_ONCE = re.compile(
    r"\b(potion|philt(er|re)|elixir|draught|antidote|salve|scroll|ration|food|wine|flask|vial|holy water|oil|dust"
    r"|powder|herb|wolfsbane|garlic|bandage|candle|torch|spike|caltrop)(e?s)?\b(?! (case|lamp|lantern|holder))",
    re.IGNORECASE,
)


def spoken(name: str) -> str:
    """A hyphenated name as it is written in a sentence, with spaces."""
    return name.replace("-", " ")


def _with_plus(name: str, plus: int) -> str:
    """A name with its magic bonus, if it has one, such as "sword +1"."""
    return f"{name} {plus:+d}" if plus else name


class WeaponKind(Struct, frozen=True, omit_defaults=True):
    """One row of the weapon table."""

    name: str
    dice: Dice
    family: str  # sword, axe, mace, spear, bow and so on: what rules and icons go by
    hands: int = 1
    length: int = 0  # feet; 0 for a weapon too short to list
    missile: Literal["", "thrown", "strung"] = ""
    ranges: tuple[int, int, int] = (0, 0, 0)  # short, medium and long, in feet
    weight: int = 0  # cn
    wound: Literal["", "slash", "pierce", "bludgeon"] = ""


class ArmorKind(Struct, frozen=True):
    """One armor's numbers under every rule set, so that a roster can move between them."""

    name: str
    ac: int
    feet: int
    layered_ac: int
    reduction: int
    ascending_ac: int
    squares: int
    weight: int
    absorb: int | None = None


class Weapon(Struct, frozen=True, omit_defaults=True):
    """A weapon that a figure owns: the name of its `WeaponKind`, with its magic and wear."""

    kind: str
    plus: int = 0
    notches: int = 0
    count: int = 1  # more than one for a bundle of javelins
    quality: Quality = "ordinary"
    unstrung: bool = False
    crit: str = ""  # a maneuver that comes free with a Crit
    silver: bool = False

    def __str__(self) -> str:
        """The weapon's name with its magic bonus, such as "short sword +1"."""
        return _with_plus("silver " * self.silver + spoken(self.kind), self.plus)


class Armor(Struct, frozen=True, omit_defaults=True):
    """The armor that a figure wears: the name of its `ArmorKind`, with its magic and wear."""

    kind: str = "none"
    plus: int = 0
    notches: int = 0
    damaged: bool = False
    wear: int = 0  # points of reduction lost
    plus_lost: int = 0
    quality: Quality = "ordinary"

    @property
    def worn(self) -> bool:
        """Whether there is any armor at all."""
        return self.kind != "none"

    def __str__(self) -> str:
        """The armor's name with its magic bonus, or "no armor"."""
        return _with_plus(spoken(self.kind) if self.worn else "no armor", self.plus)


class Shield(Struct, frozen=True, omit_defaults=True):
    """A shield that a figure carries."""

    kind: Literal["small", "large"]
    plus: int = 0
    quality: Quality = "ordinary"

    def __str__(self) -> str:
        """The shield's size with its magic bonus, such as "large shield +1"."""
        return _with_plus(f"{self.kind} shield", self.plus)


class Item(Struct, frozen=True, omit_defaults=True):
    """Something else that a figure carries, such as a potion, which may heal or hurt when it is used."""

    name: str
    count: int = 1
    heals: Dice | None = None
    hurts: Dice | None = None
    power: Power | None = None  # what using it does

    @property
    def holy_water(self) -> bool:
        """Whether it is holy water, by its name."""
        return self.power is None and _HOLY_WATER.search(self.name) is not None

    @property
    def consumable(self) -> bool:
        """Whether using one uses it up, as with a potion but not a lantern or a rope."""
        return bool(self.heals or self.hurts or self.power or _GOOD_ONCE.search(self.name))


Stack = TypeVar("Stack", bound=Weapon | Item)


def one_fewer(stacks: tuple[Stack, ...], place: int) -> tuple[Stack, ...]:
    """Some weapons or items, after one of those at a place is used up."""
    stack = stacks[place]
    return (*stacks[:place], *[replace(stack, count=stack.count - 1)] * (stack.count > 1), *stacks[place + 1 :])
