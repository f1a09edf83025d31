"""The records of an import: a creature as it was written, and as it was read."""

import re
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from outflank.core.board.map import Label
from outflank.core.files.creatures.books import Book
from outflank.core.model.level import Room
from outflank.core.play.setup.rooms import room_name

MOST_CREATURES = 20_000
NAMELESS = "Monster"


def room_called(number: str) -> str:
    """Name a room as the map's labels do: Room 17 for "17". Any other words are its name already."""
    return room_name(Label((0, 0), re.sub(r"(?i)^(?:room|area) ", "", number)))


class Entry(Struct, frozen=True, kw_only=True):
    """One stat block or row, cut into its fields but not yet understood."""

    stats: dict[str, str]  # by field, in the book's words
    book: Book
    source: str
    notes: tuple[str, ...] = ()  # the text that belongs to no field
    prose: str = ""  # as much of that as is about this creature, and so may tell of its powers
    remarks: tuple["Remark", ...] = ()
    exact: bool = False  # from our own roster, where nothing is missing and nothing needs a guess
    typed: dict[str, str] = {}  # the referee's corrections, in Outflank's units


class Table(NamedTuple):
    """All that one text or file holds. An entry's "room" field names its room."""

    entries: list[Entry]
    warnings: list[str]
    rooms: tuple[Room, ...] = ()
    code_page: str = ""  # that its file was read in, if that was not Unicode
    data: bytes = b""  # that file, to be read again in another


class Remark(NamedTuple):
    """A guess or a doubt about one field, for the referee to check."""

    field: str
    text: str
    doubt: bool = False  # otherwise a guess


class Mention(NamedTuple):
    """Some words of a stat block that may speak of a power."""

    text: str
    # A rider comes with a hit, an action is in place of the routine, and a listed ability may be either. These become
    # reminders if they are not understood, as does a heading whose text is about a fight. An attack's name and prose
    # do not. "unused" is another attack than the routine's, with a rider of its own, and is always a reminder.
    place: Literal["rider", "action", "listed", "heading", "name", "prose", "unused"]
    attacks: tuple[int, ...] = ()  # that it rides on, counted from 1


class FieldReading(NamedTuple):
    """The keys that were read from one field, with any guess or doubt."""

    keys: dict[str, Any]
    guess: str = ""
    doubt: str = ""
    more: bool = False  # whether it also says something that no key holds
    mentions: tuple[Mention, ...] = ()


class Creature(Struct, frozen=True, kw_only=True):
    """A stat block or a row, read into the keys of a figure."""

    keys: dict[str, Any]  # of a figure in an encounter file
    count: int = 1
    hit_points: tuple[int, ...] = ()  # one each, for as many as are listed
    powers: tuple[str, ...] = ()  # what its powers and traits are called
    remarks: tuple[Remark, ...] = ()
    of_a_module: bool = False  # a character that the party meets, and not one of its own

    @property
    def name(self) -> str:
        return str(self.keys.get("name", NAMELESS))

    @property
    def room(self) -> str:
        """The name of the room that it waits in, or "" if it has none."""
        return str(self.keys.get("group", "")) if self.keys.get("waiting") else ""

    @property
    def complete(self) -> bool:
        """Whether enough is known to make a figure."""
        return "hd" in self.keys or "class" in self.keys
