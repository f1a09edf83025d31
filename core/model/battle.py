"""The whole state of a battle at one moment."""

from typing import Literal

from msgspec import Struct

from outflank.core.board.map import Area, Map
from outflank.core.board.squares import Square
from outflank.core.model.dice import signed
from outflank.core.model.figure import Figure
from outflank.core.model.gear import Weapon
from outflank.core.model.house import RuleSet
from outflank.core.model.level import USUALLY_ABREAST, Clock, Rewards, Room, Wanderer
from outflank.core.model.power import Power

MOST_FIGURES = 1000
SPARE = 6  # squares

# The kinds of action that a turn can allow.
Timing = Literal["wait", "missile", "stance", "move", "melee", "magic"]
ANY_TIME: tuple[Timing, ...] = ("missile", "stance", "move", "melee", "magic")


class Modifier(Struct, frozen=True, omit_defaults=True, gc=False):
    """An amount with its rule, so that a total and its explanation cannot disagree."""

    rule: str
    label: str
    value: int
    damage: int = 0  # what an action's own modifier adds to damage, as `value` does to its roll to hit

    def __str__(self) -> str:
        """The label and the signed amount, such as "Rear +2"."""
        return f"{self.label} {signed(self.value)}"


class Action(Struct, frozen=True, omit_defaults=True, gc=False):
    """Something that a figure is told to do, or a part of it that is still to be resolved."""

    name: str
    figure: int = -1
    target: int | None = None
    at: Square | None = None
    facing: int | None = None
    number: int = 0  # which one: a door, a spare weapon, an attack of a routine
    style: str = ""
    path: tuple[Square, ...] = ()
    others: tuple[int, ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    power: Power | None = None  # the row that a queued step carries out
    rule: str = ""  # the id of the rule that the log cites for that


class Turn(Struct, frozen=True, omit_defaults=True, gc=False):
    """A part of a round, in which a side or some figures may take certain kinds of action."""

    side: str
    allows: tuple[Timing, ...] = ANY_TIME
    step: str = ""
    only: tuple[int, ...] = ()  # empty gives the turn to the whole side
    skips: tuple[int, ...] = ()
    note: str = ""  # what sets it apart from the side's usual turn
    kept: bool = False  # a person has acted in it, so it lasts until a person ends it

    def includes(self, figure: Figure) -> bool:
        """Whether a figure is one of those whose turn this is."""
        return (figure.id in self.only if self.only else figure.side == self.side) and figure.id not in self.skips


class Fire(Struct, frozen=True):
    """A patch of burning oil on the map."""

    at: Square
    squares: tuple[Square, ...]
    rounds_left: int
    splashed: tuple[int, ...] = ()
    scorched: tuple[int, ...] = ()  # already hurt by it this round


class Zone(Struct, frozen=True):
    """The squares where a spell or a power lingers."""

    power: Power
    squares: tuple[Square, ...]
    rounds_left: int | None  # None if it stays for good
    touched: tuple[int, ...] = ()  # those that its flames have hurt this round, or that its web has ever caught
    level: int = 0  # of its caster, if a spell laid it; only then can it be dispelled
    rule: str = "base.conditions"  # the id that the log cites
    side: str = ""  # of the figure that laid it


class Dropped(Struct, frozen=True):
    """A weapon that lies on the floor."""

    at: Square
    weapon: Weapon


Initiative = tuple[tuple[str, int], ...]  # each side with its die, first to last
AttackKind = Literal["miss", "glance", "hit", "crit"]
# "hurt" is only in the players' log, for a wound whose size they are not told.
WoundKind = Literal["damage", "down", "hurt"]
DeedKind = Literal[
    "move", "door", "gear", "stance", "reaction", "condition", "save", "wrestle", "morale", "escape", "fire", "scatter",
    "spell", "heal", "bill", "power", "reminder", "explore",
]  # fmt: skip
RefereeKind = Literal["edit", "note", "reason"]
EventKind = Literal["round", "result", AttackKind, WoundKind, DeedKind, RefereeKind]


class Event(Struct, frozen=True, omit_defaults=True, gc=False):
    """One line of the log: what happened, as data, in the referee's words and in the players'."""

    kind: EventKind
    text: str
    rules: tuple[str, ...] = ()
    round: int = 0
    figure: int | None = None
    target: int | None = None
    at: Square | None = None
    amount: int = 0  # by kind: the d20's face, hit points lost, feet moved, gp owed, or the lines that an edit voids
    typed: bool = False
    path: tuple[Square, ...] = ()  # of a move, from the square that it left
    hits_in_20: int = 0  # of a roll to hit, how many faces of the die would have hit
    public: str = ""  # what an onlooker learns, with no secret numbers; empty if nothing
    named: tuple[int, ...] | None = None  # the figures that it names, if not just `figure` and `target`
    side: str = ""  # whose line it is, if no one figure's
    initiative: Initiative | None = None  # of a round's first line
    power: Power | None = None  # the row of `figure`'s that the line shows in use
    passed: bool | None = None  # of a save
    squares: tuple[Square, ...] = ()  # those that `power` covers
    own: str = ""  # what a solo player is told of `figure`'s deed, or else the party's, with no enemy's numbers


class Goal(Struct, frozen=True, omit_defaults=True):
    """A way for a side to win or lose, beside being the last with able figures."""

    side: str
    kind: Literal["rout", "hold", "reach", "protect", "kill"]
    rounds: int = 0  # hold, and protect if given: it wins as this round ends
    figure: str = ""  # a name: whom to protect or kill, or who must get there
    area: Area | None = None  # reach: where to get to; hold: where to stand, if that matters
    count: int = 1  # reach: how many must get there
    retreat: bool = False  # reach: those who get there are safe, but that wins nothing


PlanKind = Literal["advance", "envelop", "skirmish", "hold", "screen", "goal", "fall back"]


class GroupPlan(Struct, frozen=True, omit_defaults=True, gc=False):
    """What the bots of one group mean to do together."""

    group: str
    kind: PlanKind
    ward: int | None = None  # screen: whom; fall back: the friend to join, if any
    depth: int = 0  # advance: how many steps from the enemy the line stops


class Assignment(Struct, frozen=True, omit_defaults=True, gc=False):
    """One figure's part in its group's plan: a square to strike an enemy from, or a post to keep."""

    figure: int
    at: Square
    target: int | None = None
    slack: int = 0  # steps from a post that are as good as being on it


class Memory(Struct, frozen=True, omit_defaults=True):
    """What a side's bots remember."""

    side: str
    leads: tuple[Square, ...] = ()  # where enemies were last seen
    searched: tuple[Square, ...] = ()
    wounds: int = 0  # the most that it has seen on its enemies
    quiet_since: int = 0  # the last round in which that grew, or `closest` shrank
    closest: int = 0  # the fewest squares between the sides since it last drew blood; 0 if it has seen nobody
    opened: tuple[int, ...] = ()  # the figures that have used a power as their action
    plans: tuple[GroupPlan, ...] = ()
    assignments: tuple[Assignment, ...] = ()  # in the order in which to carry them out
    planned_for: int = 0  # a digest of the round and of the enemies' places when the plans were made


class Picture(Struct, frozen=True):
    """A map's image or a portrait."""

    name: str  # a digest of the data, so that the same picture is kept once
    data: bytes  # PNG, JPEG or WebP


class Battle(Struct, frozen=True, kw_only=True, gc=False):
    """Everything about a battle at one moment: its rules, map and figures, and how far play has got."""

    title: str
    notes: str = ""
    hint: str = ""  # one line on what to try, shown over the board
    players: str = ""  # the side whose eyes the players have, if the referee has said
    iron: bool = False  # undo stops at the last die, and the referee's overrides are off
    fog: bool = False  # it opens in solo play's fog
    under_way: bool = False  # it began as a position from the middle of a fight, so nobody is surprised anew
    rules: RuleSet
    map: Map
    figures: tuple[Figure, ...] = ()
    goals: tuple[Goal, ...] = ()
    fires: tuple[Fire, ...] = ()
    zones: tuple[Zone, ...] = ()
    dropped: tuple[Dropped, ...] = ()
    pictures: tuple[Picture, ...] = ()
    rooms: tuple[Room, ...] = ()
    wanderers: tuple[Wanderer, ...] = ()
    abreast: int = USUALLY_ABREAST  # in each rank of the party's marching order, which is the roster's order
    clock: Clock = Clock()
    rewards: Rewards = Rewards()

    exploring: bool = False  # whether the party walks the map when no fight is on
    fighting: bool = False  # False in set-up, which can also interrupt a fight
    round: int = 0
    turns: tuple[Turn, ...] = ()  # what is left of the round, the current turn first
    pending: tuple[Action, ...] = ()
    noted: tuple[str, ...] = ()  # what has happened once and must not again, such as a morale trigger
    memories: tuple[Memory, ...] = ()
    over: bool = False
    winner: str | None = None

    @property
    def turn(self) -> Turn | None:
        """The turn that is under way, or None if there is none, as in set-up."""
        return self.turns[0] if self.fighting and self.turns else None

    @property
    def begun(self) -> bool:
        """Whether play has begun, with a round or with time passing, so that the referee is no longer preparing."""
        return self.round > 0 or self.clock.running

    @property
    def between_fights(self) -> bool:
        """Whether the party is exploring, with no fight begun or still on show."""
        return self.exploring and not (self.fighting or self.round)

    @property
    def theatre(self) -> Area:
        """The part of the map that holds every figure, with some room to spare."""
        columns, rows = ([at[axis] for figure in self.figures for at in figure.squares] for axis in (0, 1))
        if not columns:
            return 0, 0, self.map.width, self.map.height
        left, top = max(0, min(columns) - SPARE), max(0, min(rows) - SPARE)
        right, bottom = min(self.map.width, max(columns) + SPARE + 1), min(self.map.height, max(rows) + SPARE + 1)
        return left, top, right - left, bottom - top

    @property
    def sides(self) -> tuple[str, ...]:
        """The name of each side that has a figure, in roster order."""
        found: list[str] = []
        for figure in self.figures:
            if figure.side not in found:
                found.append(figure.side)
        return tuple(found)


def titled(text: str) -> str:
    """The text with a capital first letter, and the rest as typed."""
    return text[:1].upper() + text[1:]
