"""A power as a row of data: when it acts, on whom, with what save, and what it does.

Monsters, spells and items all use these rows. `docs/powers.md` explains each key.
"""

from typing import Literal

from msgspec import Struct

from outflank.core.model.dice import Dice, HitDice

# "ends" is for a row that waits on a condition, and acts on its own holder when that runs out.
When = Literal["hit", "action", "aura", "gaze", "struck", "always", "ends"]
Standing = Literal["modify", "regenerate", "proof", "fly", "surprise", "first", "last", "heads", "resist", "images"]
# These stay on the squares that they cover.
Lingering = Literal["mark", "fog", "darkness", "light", "wall", "fire", "web", "silence", "lock"]
Does = Literal[
    "damage", "kill", "stone", "condition", "charm", "drain", "weaken", "cling", "swallow", "ruin", "spawn", "heal",
    "cure", "reminder", "push", "pull", "swap", "disarm", "dispel", "grant", Standing, Lingering,
]  # fmt: skip
Shape = Literal["one", "self", "cone", "line", "cloud", "burst", "cube", "wall", "sight"]
TestKind = Literal["both", "natural", "margin", "run", "first", "chance", "burnt", "halved", "daylight", "together"]
Against = Literal["poison", "wands", "paralysis", "breath", "spells"]
Unit = Literal["rounds", "turns", "days"]

MOST_ATTACKS = 12
ROUNDS_A_TURN = 60
ROUNDS: dict[Unit, int] = {"rounds": 1, "turns": ROUNDS_A_TURN, "days": 144 * ROUNDS_A_TURN}
ELEMENTS = ("fire", "cold", "electricity", "force", "acid", "poison", "gas")
WOUNDS = ("slash", "pierce", "bludgeon")
# What a figure can be immune to besides damage, by the condition that it keeps off.
AFFLICTIONS = {
    "asleep": "sleep", "charmed": "charm", "held": "hold", "paralysed": "paralysis", "fleeing": "fear",
    "frightened": "fear", "stone": "stone", "diseased": "disease", "rotting": "disease",
}  # fmt: skip
KINDS = ("undead", "construct", "enchanted", "elf", "animal", "snake", "plant", "giant", "dragon", "goblin")
DERIVED_KINDS = ("living", "humanoid", "person", "flying", "engaged", "surprised", "small", "unarmored", "icy")

_NAMES = {
    "kill": "death", "stone": "petrification", "drain": "energy drain", "weaken": "strength drain",
    "regenerate": "regeneration", "proof": "immunity", "fly": "flight", "first": "always first", "last": "always last",
    "modify": "modifier", "paralysed": "paralysis", "asleep": "sleep", "held": "hold", "fleeing": "fear",
    "blind": "blindness", "diseased": "disease", "heal": "healing", "images": "mirror images",
    "resist": "resistance",
}  # fmt: skip


class Test(Struct, frozen=True, array_like=True):
    """What must be so for a power to act, such as a natural roll of 19 or more."""

    kind: TestKind
    number: int = 0
    out_of: int = 0  # of a chance


class Extent(Struct, frozen=True, array_like=True):
    """The shape that a power covers, in feet. A burst's length is its radius."""

    shape: Shape = "one"
    length: int = 0
    width: int = 0


class Filter(Struct, frozen=True, omit_defaults=True):
    """Some kinds of figure. A size or hit dice of 0 is not tested."""

    kinds: tuple[str, ...] = ()
    size: int = 0
    hd: int = 0
    plus: int = 0  # of those hit dice; if it is 0, a figure's own plus is ignored


class Save(Struct, frozen=True, omit_defaults=True):
    """The saving throw that a power allows."""

    against: Against
    bonus: int = 0
    half: bool = False  # a save halves the damage, and keeps off the rest
    once: bool = False  # one roll stands for the whole fight
    per_level: int = 0  # more bonus for each level or hit die of the power's owner


class Length(Struct, frozen=True, array_like=True):
    """A stretch of time that is rolled."""

    dice: Dice
    unit: Unit = "rounds"
    per_level: int = 0  # more units for each level or hit die of the power's owner


class Changes(Struct, frozen=True, omit_defaults=True):
    """What a power adds to a figure's numbers. More is better for that figure, except in `be_hit`."""

    hit: int = 0
    damage: int = 0
    defence: int = 0
    be_hit: int = 0  # to the rolls of those who attack it
    saves: int = 0
    morale: int = 0
    initiative: int = 0
    attacks: int = 0  # further routines in a round


class Spawn(Struct, frozen=True, omit_defaults=True):
    """A creature that a power brings. One with no name is a lesser copy of the power's owner."""

    name: str = ""
    hd: HitDice | None = None
    ac: int | None = None
    attacks: tuple[Dice, ...] = ()
    move: int | None = None
    morale: int | None = None
    size: int = 1
    kinds: tuple[str, ...] = ()
    powers: "tuple[Power, ...]" = ()


class Power(Struct, frozen=True, kw_only=True, omit_defaults=True, cache_hash=True):
    """One thing that a monster, a spell or an item can do, or one standing trait."""

    name: str = ""
    when: When
    attacks: tuple[int, ...] = ()  # places in the routine, from 0; empty for all
    test: Test | None = None
    by: tuple[str, ...] = ()  # types of damage: those that harm a proof figure, or set off a struck one
    not_by: tuple[str, ...] = ()  # those that do not set it off, or that it cannot regenerate
    against: Literal["", "melee", "missile"] = ""

    area: Extent = Extent()
    range: int = 0  # feet; 0 is a touch, or an area that starts at the owner
    rebounds: bool = False  # a line that meets a wall doubles back
    to_hit: int | None = None  # the bonus to its roll to hit; None if it needs no roll
    times: int = 1
    affects: Literal["", "enemies", "allies", "all"] = ""
    only: Filter | None = None  # of one of the kinds, and no larger and no stronger than this
    spares: Filter | None = None  # of one of the kinds, or this large or this strong, or more
    pool: Dice | None = None  # hit dice that it affects in all, the weakest first
    pool_a_level: bool = False  # that is for each level or hit die of its owner
    count: Dice | None = None  # how many figures it affects or brings
    save: Save | None = None

    does: Does
    condition: str = ""  # the one that it gives or cures
    damage: Dice | None = None
    scale: Literal["", "hp", "x2", "half", "level"] = ""  # of its damage
    element: str = ""
    magic: bool = False
    modify: Changes | None = None
    amount: int = 0  # levels, STR, hit points, feet or faces of a d6, by what it does
    stuff: Literal["", "metal", "organic"] = ""  # that it ruins; empty for both
    creature: Spawn | None = None
    grants: "Power | None" = None  # a row that the victim has for as long as this lasts
    text: str = ""

    after: Length | None = None
    lasts: Length | None = None  # None for good
    while_near: bool = False  # it lasts only while the victim is within the area of an able owner
    at_once: bool = False  # a cling deals its dice with the hit that begins it, too
    rises: Length | None = None  # how long a regenerating figure stays down

    uses: int | None = None
    used: int = 0
    opens: bool = False  # plain tactics use it at their first chance
    chance: tuple[int, int] | None = None  # and after that, so many rounds in so many
    dies: bool = False
    from_level: int = 0  # of a spell's row: the least level at which a caster has it
    during: str = ""  # the condition that it came with, and goes with; empty for a figure's own

    @property
    def called(self) -> str:
        """The power's name, or else a word for what it does."""
        if self.name:
            return self.name
        if self.when in ("gaze", "aura"):
            return self.when
        if self.grants:
            return self.grants.called
        if self.when == "action" and self.area.shape in ("cone", "line", "cloud"):
            return "breath"
        if self.does == "kill" and self.element == "poison":
            return "poison"
        if self.does == "damage":
            test = self.test.kind if self.test else ""
            return {"both": "hug", "run": "charge"}.get(test) or self.element or "special attack"
        word = self.condition if self.does == "condition" else self.does
        return _NAMES.get(word, word)

    @property
    def spent(self) -> bool:
        """Whether all its uses are gone."""
        return self.uses is not None and self.used >= self.uses

    @property
    def checked_once(self) -> bool:
        """Whether a figure saves against it only once in a fight."""
        return self.while_near or (self.save is not None and self.save.once)

    @property
    def kindly(self) -> bool:
        """Whether it is meant for friends."""
        return self.affects == "allies" or self.does in ("heal", "cure") or self.area.shape == "self"

    def holds_with(self, conditions: frozenset[str]) -> bool:
        """Whether the row counts for a figure that has these conditions."""
        return not self.during or self.during in conditions

    def more_routines(self, conditions: frozenset[str]) -> int:
        """How many more times a round the row lets a figure that has these conditions make its attacks."""
        standing = self.modify is not None and self.when == "always" and self.holds_with(conditions)
        return max(0, self.modify.attacks) if standing and self.modify else 0

    def is_set_off_by(self, types: tuple[str, ...]) -> bool:
        """Whether damage of these types sets off a row that acts when its owner is struck."""
        return (not self.by or not set(types).isdisjoint(self.by)) and set(types).isdisjoint(self.not_by)

    def rides_on(self, number: int) -> bool:
        """Whether it goes with the attack at this place in the routine."""
        return not self.attacks or number in self.attacks
