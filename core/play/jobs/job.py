"""The record of one job: its battle, what it pays, and how dangerous the lab found it."""

from typing import Literal, get_args

from msgspec import Struct

from outflank.core.board.map import Area
from outflank.core.board.squares import Square
from outflank.core.model.battle import Battle
from outflank.core.model.gear import Armor, Item, Shield, Weapon

JobKind = Literal["ambush", "escort", "gate", "raid", "lair", "delve"]
Danger = Literal["easy", "even", "deadly"]
KINDS: tuple[JobKind, ...] = get_args(JobKind)
DANGERS: tuple[Danger, ...] = get_args(Danger)
# The least and the most that the party's chance of winning may be. A deadly job can still be won.
CHANCES: dict[Danger, tuple[float, float]] = {"easy": (0.9, 1.0), "even": (0.4, 0.7), "deadly": (0.05, 0.35)}
SEARCH_FIGHTS = 150  # the most that are played for one job. With 24, most even jobs missed their band.


class Order(Struct, frozen=True, omit_defaults=True):
    """What is asked of the generator. With the same party and rules, an order always gives the same job."""

    kind: JobKind
    danger: Danger
    seed: int
    last: bool = False  # the battle that ends a campaign: larger, and against a named leader
    villain: str = ""  # that leader's name


class Loot(Struct, frozen=True, omit_defaults=True):
    """One thing that can be carried off: coins, a valuable, or one piece of gear."""

    name: str
    gold: int = 0  # what it sells for, in gp
    weight: int = 0  # cn
    room: str = ""  # the group that guards it; empty if it comes with winning the job
    weapon: Weapon | None = None
    armor: Armor | None = None
    shield: Shield | None = None
    item: Item | None = None


class Job(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """An encounter with a place, an objective and a reward."""

    order: Order
    # In set-up, with the party's members under their own names, drawn up in `zone` on the side "party". Its title is
    # the job's, and its notes tell the story. Every other side is played by bots.
    battle: Battle
    place: str  # such as "the ford at Harrow"
    objective: str  # one short sentence
    foes: str  # what the party is told of them, such as "goblins, with wolves"
    reward: int  # gp, paid for winning
    zone: tuple[Square, ...]  # where the party may deploy
    front: Square = (0, 0)  # the middle of its front rank, until it does
    way_out: Area = (0, 0, 1, 1)  # the edge of the map that it came by, and retreats by
    companions: tuple[str, ...] = ()  # the names of a ward or of allies, who are on its side and are not members
    loot: tuple[Loot, ...] = ()
    rooms: tuple[str, ...] = ()  # of a delve, its groups from the nearest on. Overcoming the last wins the job
    fights: int = 0  # how often the lab has played it, with bots on both sides
    wins: int = 0  # how many of those the party won
    deaths: int = 0  # how many of the party fell, in all of them together
    searched: int = 0  # the fights that were played in choosing its foes, with those against others
    chance: float = 0.0  # that the party wins, going by the estimate and by every fight of the search


def danger_of(chance: float) -> str:
    """One word for the party's chance of winning: a `Danger`, or "risky" for what lies between even and easy."""
    return "easy" if chance >= 0.85 else "risky" if chance > 0.7 else "even" if chance > 0.37 else "deadly"
