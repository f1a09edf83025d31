"""One figure: who it is, what it carries, where it stands and what it has done this round."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from outflank.core.board.squares import Point, Square, footprint
from outflank.core.model.dice import Dice, HitDice
from outflank.core.model.gear import Armor, Item, Shield, Weapon
from outflank.core.model.power import Power
from outflank.core.model.spells import MemorisedSpell, uncast, within_slots

CLASSES = ("fighter", "cleric", "thief", "magic-user", "dwarf", "elf", "halfling", "normal-man")
ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
DEFENSELESS = "defenseless"  # the condition that being asleep, held or paralysed implies
FLEEING, INVISIBLE = "fleeing", "invisible"
LONGEST_CONDITION = 60  # letters of a name that the referee gives
TACTICS = ("skilled", "plain", "berserk", "cautious", "skirmisher", "guard", "mindless", "random")
QUIVER = 20

Score = Annotated[int, Meta(ge=3, le=18)]
Habit = Literal["ask", "always", "never"]
PETRIFIED = "turned to stone"
Status = Literal["able", "down", "escaped", "fled", "surrendered", "waiting", "defenseless"]

_OUT_OF_THE_FIGHT: tuple[Status, ...] = ("escaped", "fled", "surrendered")
_ABILITY = {name: number for number, name in enumerate(ABILITIES)}
_ABILITY_MODIFIER: tuple[int, ...] = (-3, -3, -3, -3, -2, -2, -1, -1, -1, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3)


class Mark(Struct, frozen=True, omit_defaults=True, gc=False):
    """A note that a rule keeps on a figure."""

    name: str
    who: int | None = None
    count: int = 0
    until: int | None = None  # the round at whose end it is wiped


class AppliedCondition(Struct, frozen=True, omit_defaults=True, gc=False):
    """Where one of a figure's conditions came from, and how long it has left."""

    name: str
    source: str = ""  # in words, such as a spell's name
    rounds: Annotated[int, Meta(ge=1)] | None = None  # counting this one; None if it does not end by itself
    in_turns: bool = False  # its length was given in turns, so it outlasts a fight
    rule: str = ""  # the id of the rule that applied it; empty for the referee
    by: str = ""  # the name of the other figure that it concerns: a charmer, or the victim that is clung to
    within: int | None = None  # if given, it ends when that figure falls, or is more feet off than this; 0 for any
    side: str = ""  # the side that the figure goes back to when it ends
    level: int = 0  # of its caster, if a spell gave it; only then can it be dispelled


class Spent(Struct, frozen=True, omit_defaults=True, gc=False):
    """How much of this round's move and action is gone."""

    feet: int = 0
    diagonals: int = 0
    move: bool = False
    attacks: int = 0
    action: bool = False

    @property
    def fresh(self) -> bool:
        """Whether nothing has been spent."""
        return not (self.feet or self.diagonals or self.move or self.attacks or self.action)


FRESH = Spent()


class Figure(Struct, frozen=True, kw_only=True, omit_defaults=True, cache_hash=True, gc=False):
    """One character or monster on the board, with its numbers, gear and present state."""

    id: int
    name: str
    side: str
    at: Square
    facing: Annotated[int, Meta(ge=0, le=7)] = 0
    size: Annotated[int, Meta(ge=1, le=3)] = 1
    hp: Annotated[int, Meta(ge=0)]
    max_hp: Annotated[int, Meta(ge=1)]

    character_class: str | None = None  # None for a monster
    level: Annotated[int, Meta(ge=0)] = 1
    hd: HitDice = HitDice(1)
    scores: tuple[Score, Score, Score, Score, Score, Score] = (10, 10, 10, 10, 10, 10)
    ac: int | None = None  # descending; when stated, it is the whole defence
    thac0: int | None = None
    save_as: tuple[str, int] | None = None
    attacks: tuple[Dice, ...] = ()
    move: int | None = None
    morale: int | None = None
    leader: bool = False
    group: str = ""  # who it wakes and checks morale with, if not its whole side
    immune: tuple[str, ...] = ()
    resistant: tuple[str, ...] = ()
    vulnerable: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()  # such as undead
    powers: tuple[Power, ...] = ()  # its own, and then those that have come with a condition
    xp: int | None = None  # what it is worth, if that is stated
    drained: int = 0  # levels lost
    spells: tuple[str, ...] = ()  # none listed means that it knows them all
    slots_used: int = 0
    memorised: tuple[MemorisedSpell, ...] = ()  # one entry for each casting, spent or not
    spells_cast: tuple[str, ...] = ()  # the name of each that is spent
    humanoid: bool = False
    infravision: bool = False
    evade_base: int | None = None
    evade_skill: int = 0
    load: float | None = None

    weapon: Weapon | None = None
    off_hand: Weapon | None = None
    two_handed: bool = False
    spare: tuple[Weapon, ...] = ()
    ammo: int = QUIVER
    armor: Armor = Armor()
    kit: tuple[str, ...] = ()
    damaged_kit: tuple[str, ...] = ()
    shield: Shield | None = None
    oil: int = 0
    lantern: bool = False
    items: tuple[Item, ...] = ()
    coins: int = 0
    baggage: int = 0  # cn of gear that no table weighs
    days_untended: int = 0
    repair_price: int = 0  # gp, for mending magic armor

    conditions: frozenset[str] = frozenset()  # by name, with those that others imply
    applied: tuple[AppliedCondition, ...] = ()  # for those conditions that have a source or a length
    marks: tuple[Mark, ...] = ()
    last_foe: int | None = None
    spent: Spent = FRESH
    attacks_owed: int = 0  # lost in advance, and paid when its turn to strike comes
    habits: tuple[tuple[str, Habit], ...] = ()  # a standing answer to a reaction, by rule id
    bot: bool = False  # whether the window plays it
    tactics: str = "skilled"  # how any bot plays it
    guards: Square | str | None = None  # a place, or a figure's name
    real_dice: bool = False  # whether its rolls are typed in
    waiting: bool = False  # it is in no fight until its group wakes
    hidden: bool = False  # from the players, until the referee shows it or it acts
    icon: str | None = None  # the picture on its token, if its name is not to choose that
    portrait: str = ""  # the name of one of the battle's pictures
    notes: str = ""

    @property
    def monster(self) -> bool:
        """Whether the figure is a monster, which is one with no character class."""
        return self.character_class is None

    @property
    def down(self) -> bool:
        """Whether the figure has no hit points left."""
        return self.hp <= 0

    @property
    def standing(self) -> bool:
        """Whether the figure takes up its squares: it is not down, and has neither fled nor escaped."""
        conditions = self.conditions
        return self.hp > 0 and not (conditions and ("fled" in conditions or "escaped" in conditions))

    @property
    def escaped(self) -> bool:
        """Whether the figure has left the board to meet a goal, which is no loss to its side."""
        return "escaped" in self.conditions

    @property
    def able(self) -> bool:
        """Whether the figure can fight: it is standing, is not waiting or defenseless, and has not surrendered."""
        return not self.waiting and (self.fit if self.conditions else self.hp > 0)

    @property
    def fit(self) -> bool:
        """Whether the figure is able, or would be if it were not waiting."""
        conditions = self.conditions
        if not conditions:
            return self.hp > 0
        return self.standing and DEFENSELESS not in conditions and "surrendered" not in conditions

    @property
    def how_down(self) -> str:
        """What to call a figure that is down. Stone counts as killed, but nobody at the table would call it so."""
        return PETRIFIED if "stone" in self.conditions else "down"

    @property
    def status(self) -> Status:
        """One word for why the figure is out of the fight, or "able"."""
        if self.down:
            return "down"
        rest: Status = "waiting" if self.waiting else "defenseless" if DEFENSELESS in self.conditions else "able"
        return next((name for name in _OUT_OF_THE_FIGHT if name in self.conditions), rest)

    @property
    def own_side(self) -> str:
        """The side that the figure is on, or was on before a charm took it."""
        return next((each.side for each in self.applied if each.side), self.side)

    @property
    def group_name(self) -> str:
        """The name of the figure's group, which is its side's if it has none, or while it is charmed."""
        return self.side if not self.group or (self.applied and self.side != self.own_side) else self.group

    @property
    def helpless(self) -> bool:
        """Whether it is out of the fight only because it is asleep, held, bound or the like."""
        return DEFENSELESS in self.conditions and self.standing and "surrendered" not in self.conditions

    @property
    def centre(self) -> Point:
        """The point in the middle of the figure's squares."""
        half = self.size * 0.5
        return self.at[0] + half, self.at[1] + half

    @property
    def squares(self) -> tuple[Square, ...]:
        """The squares that the figure covers."""
        return (self.at,) if self.size == 1 else footprint(self.at, self.size)

    @property
    def routine(self) -> int:
        """How many attacks the figure makes in one action."""
        count = len(self.attacks) if self.attacks and self.weapon is None else 1
        if self.powers:
            count *= 1 + max(each.more_routines(self.conditions) for each in self.powers)
        return count

    @property
    def attacks_left(self) -> int:
        """How many attacks the figure may still make this round."""
        return 0 if self.spent.action else max(0, self.routine - self.spent.attacks - self.attacks_owed)

    @property
    def shield_in_use(self) -> Shield | None:
        """The figure's shield, or None if it has none or has a stated AC, which is its whole defence."""
        return self.shield if self.ac is None else None

    @property
    def power_level(self) -> int:
        """The figure's level or hit dice, as a power counts them: pluses are ignored, and a fraction is 1."""
        return max(1, self.hd.count if self.character_class is None else self.level)

    @property
    def counts_as_magic(self) -> bool:
        """Whether the figure's own attacks get through to what only magic harms."""
        strong = self.character_class is None and self.hd.count >= 5
        if strong or not self.powers:
            return strong
        proofs = (each.by for each in self.powers if each.does == "proof" and each.when == "always" and not each.during)
        return any("magic" in by or "silver" in by for by in proofs)

    @property
    def doomed(self) -> bool:
        """Whether the figure is down, or will die when a slow poison or the like has run its course."""
        return self.hp <= 0 or any(each.when == "ends" and each.does in ("kill", "stone") for each in self.powers)

    @property
    def on_the_run(self) -> bool:
        """Whether the figure only runs, because its morale has broken or it is fleeing."""
        return "broken" in self.conditions or FLEEING in self.conditions

    @property
    def spells_held(self) -> tuple[MemorisedSpell, ...]:
        """The memorised spells, cast or not, without those that went with drained levels."""
        return within_slots(self.memorised, self.character_class, self.level) if self.drained else self.memorised

    @property
    def spells_left(self) -> tuple[MemorisedSpell, ...]:
        """The memorised spells that the figure has not cast, with one entry for each casting."""
        return uncast(self.spells_held, self.spells_cast) if self.spells_cast else self.spells_held

    def score(self, ability: str) -> int:
        """The figure's score in an ability, such as "str"."""
        score = self.scores[_ABILITY[ability]]
        if self.powers and ability == "str":
            score = max(0, score - sum(each.amount for each in self.powers if each.during and each.does == "weaken"))
        return score

    def bonus(self, ability: str) -> int:
        """The modifier that an ability's score gives, which is 0 for a monster."""
        return 0 if self.character_class is None else _ABILITY_MODIFIER[self.score(ability)]

    def mark(self, name: str, who: int | None = None) -> Mark | None:
        """The figure's first mark of that name, or None. With `who`, it must be about that figure."""
        for mark in self.marks:
            if mark.name == name and (who is None or mark.who == who):
                return mark
        return None

    def tally(self, name: str) -> int:
        """The count on the figure's mark of that name, or 0 if it has none."""
        mark = self.mark(name)
        return mark.count if mark else 0

    def habit(self, rule: str) -> Habit:
        """The figure's standing answer to a rule's reaction, which is "ask" if none is set."""
        return dict(self.habits).get(rule, "ask") if self.habits else "ask"

    def with_habit(self, rule: str, habit: Habit) -> "Figure":
        """The figure with its standing answer to a rule's reaction replaced."""
        habits = dict(self.habits) | {rule: habit}
        return replace(self, habits=tuple(sorted(each for each in habits.items() if each[1] != "ask")))
