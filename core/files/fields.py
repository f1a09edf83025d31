"""Taking checked values out of a TOML table, so that every error knows its place."""

import re
import tomllib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from unicodedata import normalize

from outflank.core.board.map import LARGEST_MAP
from outflank.core.board.squares import Square
from outflank.core.errors import BadInput, NewerFormat, unknown
from outflank.core.files.toml_limits import check_toml_size
from outflank.core.model.dice import Dice, HitDice, read_dice, read_hit_dice

T = TypeVar("T")
LONGEST_NAME = 80
LONGEST_TEXT = 20_000


class BadKey(BadInput):
    """A bad value, with the table and the key where it was found."""

    def __init__(self, cause: str, place: str, key: str, header: str, number: int) -> None:
        where = ", ".join(part for part in (place, key and f'key "{key[:60]}"') if part)
        super().__init__(f"{where}: {cause}" if where else cause)
        self.placed = bool(place)  # False inside an inline table, whose holder supplies the place
        self.cause, self.key, self._header, self._number = cause, key, header, number

    def line_in(self, text: str) -> int | None:
        """The line of the key under its table's header, or of the header itself."""
        lines = text.split("\n")
        header = re.compile(rf"\s*\[+\s*{re.escape(self._header)}\s*\]", re.IGNORECASE)
        starts = [n for n, line in enumerate(lines) if header.match(line)] if self._header else [-1]
        if self._number >= len(starts):
            return None
        start = starts[self._number]
        key = re.compile(rf"""\s*\[*["']?{re.escape(self.key).replace("_", "[-_]")}["']?\s*[=\]]""", re.IGNORECASE)
        for n in range(start + 1, len(lines)):
            if self.key and key.match(lines[n]):
                return n + 1
            if self._header and re.match(r"\s*\[+[A-Za-z]", lines[n]):
                break
        return start + 1 or None


def _parsed(text: str) -> dict[str, Any]:
    check_toml_size(text)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        if "\xa0" not in text:
            raise
        # Text pasted from a web page has no-break spaces where TOML wants plain ones.
        return tomllib.loads(text.replace("\xa0", " "))


def _not_toml(text: str, error: tomllib.TOMLDecodeError) -> BadInput:
    cause, _, place = str(error).removesuffix(")").rpartition(" (at ")
    cause = cause[:1].lower() + cause[1:]
    if found := re.match(r"line ([0-9]+), column ([0-9]+)", place):
        first = text.split("\n")[int(found[1]) - 1][int(found[2]) - 1 :][:1]
        if first in ("“", "”", "‘", "’", "„"):
            cause = 'use straight quotes, such as "this"'
        elif first == "`":
            cause = "take out the lines of ``` around it"
        elif cause == "invalid value" and first.isalpha():
            cause = "text needs quotes, and true and false are in lower case"
        elif cause == "cannot overwrite a value":
            cause = "this key is given twice; is a header such as [[figure]] missing?"
    return BadInput(f"{place}: this is not valid TOML ({cause})")


def read_toml(text: str, build: Callable[["Fields"], T]) -> T:
    """Parse TOML and build something of it. Any error about a key is given that key's line."""
    try:
        return build(Fields(_parsed(text)))
    except tomllib.TOMLDecodeError as error:
        raise _not_toml(text, error) from error
    except ValueError as error:
        raise BadInput("a number in it is far too long") from error
    except BadKey as error:
        line = error.line_in(text)
        raise BadInput(f"line {line}, {error}" if line else str(error)) from error


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f'"{value[:40]}"' if isinstance(value, str) else str(value)[:40]


def slug(word: str) -> str:
    """Reduce a word to lower case and hyphens: "Battle Axe" and "battle_axe" are both battle-axe."""
    return "-".join(word.lower().replace("_", " ").split())


def whole(value: object, low: int, high: int) -> int:
    """Read a whole number within a range. It may be in quotes."""
    number = value
    if (isinstance(value, str) and re.fullmatch(r"\s*[-+]?[0-9]{1,9}\s*", value)) or (
        isinstance(value, float) and value.is_integer()
    ):
        number = int(value)
    if isinstance(number, bool) or not isinstance(number, int) or not low <= number <= high:
        raise BadInput(f"expected a whole number from {low} to {high}, not {_shown(value)}")
    return number


def check_format(found: object, newest: int) -> int:
    """Read a file's format number, and refuse one that is newer than this program knows."""
    number = whole(found, 1, 9999)
    if number > newest:
        raise NewerFormat(f"this is format {number}, from a newer Outflank; this one reads up to format {newest}")
    return number


def real(value: object, low: float, high: float) -> float:
    """Read any number within a range. It may be in quotes."""
    if isinstance(value, str) and re.fullmatch(r"\s*[-+]?[0-9]{1,9}(\.[0-9]{1,9})?\s*", value):
        value = float(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
        raise BadInput(f"expected a number from {low} to {high}, not {_shown(value)}")
    return value


def text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise BadInput(f"expected text in quotes, not {_shown(value)}")
    if len(str(value)) > LONGEST_TEXT:
        raise BadInput(f"the text is past the limit of {LONGEST_TEXT} letters")
    return normalize("NFC", str(value))  # macOS often writes é as e and an accent


def dice(value: object) -> Dice:
    return read_dice(text(value))


def hit_dice(value: object) -> HitDice:
    return read_hit_dice(text(value))


def one_of(value: object, what: str, known: Collection[str]) -> str:
    """Read one of the known words, in any case. `what` names the kind of word in the error."""
    word = text(value)
    if word in known:
        return word
    by_slug = {slug(normalize("NFKC", name)): name for name in known}
    if (found := by_slug.get(slug(normalize("NFKC", word)))) is None:
        raise unknown(what, word, known)
    return found


def row(value: object, length: int, shape: str) -> list[Any]:
    """Read a list of exactly that length. `shape` shows the user what is expected."""
    if not isinstance(value, list | tuple) or len(value) != length:
        raise BadInput(f"expected {shape}, not {_shown(value)}")
    return list(value)


def flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise BadInput(f"expected true or false, not {_shown(value)}")
    return value


def name(value: object) -> str:
    """Read a short text that is not empty, and tidy its spaces."""
    tidy = " ".join(text(value).split())
    if not 0 < len(tidy) <= LONGEST_NAME:
        raise BadInput(f"expected 1 to {LONGEST_NAME} letters")
    return tidy


def square(value: object) -> Square:
    x, y = (whole(part, -LARGEST_MAP, 10 * LARGEST_MAP) for part in row(value, 2, "[x, y]"))
    return x, y


def entries(value: object, read: Callable[[Any], T], most: int) -> tuple[T, ...]:
    """Read each entry of a list. A lone value stands for a list of one."""
    given = value if isinstance(value, list | tuple) else [value]
    if len(given) > most:
        raise BadInput(f"{len(given)} entries is past the limit of {most}")
    found = []
    for number, entry in enumerate(given, 1):
        try:
            found.append(read(entry))
        except BadInput as error:
            if len(given) == 1 or (isinstance(error, BadKey) and error.placed):
                raise
            raise BadInput(f"entry {number}: {error}") from error
    return tuple(found)


class Fields:
    """Reads the keys of one TOML table, and names the table and the key in every error."""

    def __init__(self, table: object, place: str = "", header: str = "", number: int = 0) -> None:
        self.place, self._header, self._number = place, header, number
        self._table: dict[str, Any] = {}
        if not isinstance(table, dict):
            raise self.bad_key("", f"expected a table of keys, not {_shown(table)}")
        for key, value in table.items():
            tidy = key.lower().replace("-", "_")
            if tidy in self._table:
                raise self.bad_key(key, "this key is given twice")
            self._table[tidy] = value

    def holding(self, table: dict[str, Any]) -> "Fields":
        """Other keys, whose errors name the same place."""
        return Fields(table, self.place, self._header, self._number)

    def named(self) -> "Fields":
        """The same keys, whose errors also give the table's `name`: figure 2 (Ogre)."""
        called = self._table.get("name")
        place = f"{self.place} ({called[:40]})" if isinstance(called, str) else self.place
        return Fields(self._table, place, self._header, self._number)

    def bad_key(self, key: str, cause: str) -> BadKey:
        return BadKey(cause, self.place, key, self._header, self._number)

    def missing(self, key: str) -> BadKey:
        return self.bad_key("", f'the key "{key}" is missing')

    @contextmanager
    def at(self, key: str) -> Iterator[None]:
        """Give any error inside it this key as its place."""
        try:
            yield
        except BadInput as error:
            if isinstance(error, NewerFormat) or (isinstance(error, BadKey) and error.placed):
                raise
            raise self.bad_key(key, str(error)) from error

    def __contains__(self, key: str) -> bool:
        return key in self._table

    def items(self) -> Iterable[tuple[str, Any]]:
        """The keys, in lower case and with underscores, and their unchecked values."""
        return self._table.items()

    def get(self, key: str, read: Callable[[Any], T]) -> T | None:
        """Read a key, or return None if it is left out."""
        if key not in self._table:
            return None
        with self.at(key):
            return read(self._table[key])

    def need(self, key: str, read: Callable[[Any], T]) -> T:
        """Read a key that must be there."""
        value = self.get(key, read)
        if value is None:
            raise self.missing(key)
        return value

    def only(self, *keys: str) -> None:
        """Refuse every other key. Call it first, so that a misspelt key is not reported as a missing one."""
        for key in self._table:
            if key not in keys:
                raise self.bad_key(key, str(unknown("key", key, keys)))

    def whole(self, key: str, low: int, high: int, default: int = 0) -> int:
        value = self.maybe(key, low, high)
        return default if value is None else value

    def maybe(self, key: str, low: int, high: int) -> int | None:
        """Read a whole number, or return None if the key is left out."""
        return self.get(key, lambda value: whole(value, low, high))

    def flag(self, key: str, default: bool = False) -> bool:
        value = self.get(key, flag)
        return default if value is None else value

    def word(self, key: str, what: str, known: Collection[str]) -> str | None:
        """Read one of the known words, or return None if the key is left out."""
        return self.get(key, lambda value: one_of(value, what, known))

    def each(self, key: str, read: Callable[[Any], T], most: int) -> tuple[T, ...]:
        """Read the key's list, which is empty if the key is left out."""
        return self.get(key, lambda value: entries(value, read, most)) or ()

    def tables(self, key: str, most: int) -> list["Fields"]:
        """The tables under a header such as [[figure]], each with its number as its place."""
        listed = self.each(key, lambda table: table, most)
        return [Fields(table, f"{key} {number + 1}", key, number) for number, table in enumerate(listed)]
