"""The records of an import: a creature as it was written, and as it was read."""

from typing import Any, Literal, NamedTuple

from msgspec import Struct

MOST_CREATURES = 2000
NAMELESS = "Monster"


class Book(NamedTuple):
    """How a family of books writes its numbers."""

    title: str
    pace: Literal["turn", "round", "inches"]  # what a bare movement rate measures
    ascending: bool = False
    armor_sum: int = 19  # of a descending AC and its ascending twin


MODULE = Book("B/X or Labyrinth Lord", "turn")
ESSENTIALS = Book("Old-School Essentials", "turn")
BASIC_FANTASY = Book("Basic Fantasy", "round", ascending=True, armor_sum=20)
WIZARDRY = Book("Swords & Wizardry", "inches")
HOLMES = Book("Holmes", "turn")
ORIGINAL = Book("Original or Advanced", "inches")
ASCENDING = Book("Ascending AC from 10", "turn", ascending=True)
OWN = Book("Outflank", "round")
BOOKS = (MODULE, ESSENTIALS, BASIC_FANTASY, WIZARDRY, HOLMES, ORIGINAL, ASCENDING, OWN)


class Entry(Struct, frozen=True, kw_only=True):
    """One stat block or row, cut into its fields but not yet understood."""

    stats: dict[str, str]  # by field, in the book's words
    book: Book
    source: str
    notes: tuple[str, ...] = ()  # the text that belongs to no field
    remarks: tuple["Remark", ...] = ()
    exact: bool = False  # from our own roster, where nothing is missing and nothing needs a guess
    typed: dict[str, str] = {}  # the referee's corrections, in Outflank's units


class Remark(NamedTuple):
    """A guess or a doubt about one field, for the referee to check."""

    field: str
    text: str
    doubt: bool = False  # otherwise a guess


class FieldReading(NamedTuple):
    """The keys that were read from one field, with any guess or doubt."""

    keys: dict[str, Any]
    guess: str = ""
    doubt: str = ""
    more: bool = False  # whether it also says something that no key holds


class Creature(Struct, frozen=True, kw_only=True):
    """A stat block or a row, read into the keys of a figure."""

    keys: dict[str, Any]  # of a figure in an encounter file
    count: int = 1
    hit_points: tuple[int, ...] = ()  # one each, for as many as are listed
    remarks: tuple[Remark, ...] = ()
    of_a_module: bool = False  # a character that the party meets, and not one of its own

    @property
    def name(self) -> str:
        return str(self.keys.get("name", NAMELESS))

    @property
    def complete(self) -> bool:
        """Whether enough is known to make a figure."""
        return "hd" in self.keys or "class" in self.keys
