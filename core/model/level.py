"""What a map with many rooms adds to a battle: the rooms' keys, the wandering monsters and the clock."""

from typing import Annotated

from msgspec import Meta, Struct

from outflank.core.model.dice import Dice
from outflank.core.model.figure import Figure

MOST_ROOMS, MOST_WANDERERS = 2_000, 100
MOST_GOLD = 9_999_999  # gp in one room, or XP in a bonus
USUALLY_ABREAST, MOST_ABREAST = 2, 20

Count = Annotated[int, Meta(ge=0)]


class Room(Struct, frozen=True, omit_defaults=True):
    """A room's key and its treasure. Its monsters are the figures whose `group` is its name."""

    name: str
    key: str = ""  # what the referee reads on coming to it
    treasure: str = ""  # in words
    gold: Count = 0  # what the treasure is worth, in gp
    taken: bool = False  # whether the party has the treasure


class Wanderer(Struct, frozen=True):
    """A row of the table of wandering monsters."""

    figure: Figure  # one of them; its id, square and hit points are not used
    number: Dice


class Clock(Struct, frozen=True, omit_defaults=True, gc=False):
    """How far the evening has got."""

    turns: Count = 0  # of ten minutes, that have passed
    feet: Count = 0  # walked in the present turn
    fights: Count = 0  # that the party has gone on from

    @property
    def running(self) -> bool:
        """Whether any time has passed."""
        return bool(self.turns or self.feet or self.fights)


class Rewards(Struct, frozen=True, omit_defaults=True, gc=False):
    """What counts toward the evening's experience besides the fights in its history and the rooms' treasure."""

    gold: Count = 0  # gp of treasure that belongs to no room
    bonus: Count = 0  # XP
    earlier: Count = 0  # XP for the foes overcome before the position was exported
