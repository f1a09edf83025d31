"""The types of a figure's keys, and `Key`, which is one row of the table in `figure_keys.py`.

A type says how a value is read, written and described. The editor picks a widget by it, and the CSV reader a parser.
"""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, Literal

from msgspec.structs import fields, replace

from outflank.core.files.fields import entries, flag, one_of, whole
from outflank.core.model.figure import Figure
from outflank.core.model.gear import Shield, Weapon
from outflank.core.model.house import RuleSet

MOST_WORDS = 1000
BLANK_FIGURE = Figure(id=0, name="", side="", at=(0, 0), hp=1, max_hp=1)
_WITHOUT_DEFAULT = {field.name for field in fields(Figure) if field.required}
_BLANK_GEAR = {"weapon": Weapon(""), "shield": Shield("small")}


class KeyType:
    """How one type of value passes between a file and a figure."""

    def read(self, value: Any, rules: RuleSet) -> Any:
        """Turn a file's value into a figure's, or raise BadInput."""
        raise NotImplementedError

    def write(self, value: Any) -> Any:
        """Turn a figure's value, which is never None, into a file's."""
        return value

    def allowed(self) -> str:
        """Describe the allowed values in Markdown, or return "" if the key's own meaning does."""
        return ""


class Flag(KeyType):
    """True or false."""

    def read(self, value: Any, rules: RuleSet) -> bool:
        return flag(value)

    def allowed(self) -> str:
        return "true or false"


@dataclass
class Whole(KeyType):
    """A whole number within a range."""

    low: int
    high: int
    unit: str = ""

    def read(self, value: Any, rules: RuleSet) -> int:
        return whole(value, self.low, self.high)

    def allowed(self) -> str:
        return f"{self.low:,} to {self.high:,} {self.unit}".replace("-", "−").strip()


class Count(Whole):
    """A number that play can take past its range. A saved battle keeps it, and an export cuts it to the range."""


@dataclass
class Text(KeyType):
    """Free text, which a spreadsheet's reader must not take for a number or a date."""

    check: Callable[[object], str]

    def read(self, value: Any, rules: RuleSet) -> str:
        return self.check(value)


@dataclass
class Choice(KeyType):
    """One word from a list, which is fixed or comes from the rule set."""

    what: str  # for errors: unknown <what> "x"
    words: Sequence[str] | Callable[[RuleSet], Sequence[str]]

    def choices(self, rules: RuleSet) -> Sequence[str]:
        return self.words(rules) if callable(self.words) else self.words

    def read(self, value: Any, rules: RuleSet) -> Any:
        return one_of(value, self.what, self.choices(rules))

    def allowed(self) -> str:
        return "" if callable(self.words) else "one of " + ", ".join(f"`{word}`" for word in self.words)


class Choices(Choice):
    """Any number of words from a list. They are kept in that list's order."""

    def read(self, value: Any, rules: RuleSet) -> tuple[str, ...]:
        known = self.choices(rules)
        given = entries(value, lambda word: one_of(word, self.what, known), MOST_WORDS)
        return tuple(word for word in known if word in given)

    def write(self, value: Any) -> list[str]:
        return list(value)

    def allowed(self) -> str:
        return super().allowed().replace("one of", "any of", 1)


@dataclass
class Custom(KeyType):
    """A value with a reader and a writer of its own."""

    reader: Callable[[Any, RuleSet], Any]
    writer: Callable[[Any], Any] = str

    def read(self, value: Any, rules: RuleSet) -> Any:
        return self.reader(value, rules)

    def write(self, value: Any) -> Any:
        return self.writer(value)


@dataclass
class ListOf(KeyType):
    """A list of values of one type."""

    entry: KeyType
    most: int

    def read(self, value: Any, rules: RuleSet) -> tuple[Any, ...]:
        return entries(value, lambda each: self.entry.read(each, rules), self.most)

    def write(self, value: Any) -> list[Any]:
        return [self.entry.write(each) for each in value]

    def allowed(self) -> str:
        return f"a list of up to {self.most:,}"


@dataclass
class Key:
    """One key of a figure. Its default is that of the field which holds it."""

    name: str
    type: KeyType
    label: str  # in the editor; "" if it has no field there
    meaning: str  # in the docs
    _: KW_ONLY
    field: str = ""  # of Figure, if not the key's name; "armor.plus" is a field of a field, and "scores.0" an entry
    required: bool = False
    if_absent: str = ""  # what leaving it out means, where the default does not say
    hint: str = ""  # what its empty box in the editor says, if not `if_absent`
    read_by: tuple[str, ...] | None = None  # the ids of the only rules that read it; None if it always counts
    only_for: Literal["", "characters", "monsters", "wizards"] = ""
    in_csv: bool = True  # False if it means nothing in another battle

    @cached_property
    def path(self) -> tuple[str, str]:
        """The field of Figure that holds the value, and the part of that field, if any."""
        field, _, part = (self.field or self.name).partition(".")
        return field, part

    @cached_property
    def default(self) -> Any:
        """The value that leaving the key out gives, as a file would spell it."""
        return None if self.path[0] in _WITHOUT_DEFAULT else self.value_in(BLANK_FIGURE)

    def value_in(self, figure: Figure) -> Any:
        """Return the figure's value, as a file would spell it."""
        field, part = self.path
        value = getattr(figure, field)
        if part:
            value = value[int(part)] if part.isdigit() else getattr(value or _BLANK_GEAR[field], part)
        return None if value is None else self.type.write(value)

    def read_into(self, figure: Figure, value: Any, rules: RuleSet) -> Figure:
        """Return the figure with this key set to a file's value, or raise BadInput."""
        return self.set_in(figure, self.type.read(value, rules)) if self._fits(figure) else figure

    def set_in(self, figure: Figure, value: Any) -> Figure:
        """Return the figure with this key set to a value that is already read."""
        if not self._fits(figure):
            return figure
        field, part = self.path
        old = getattr(figure, field)
        if part.isdigit():
            value = (*old[: int(part)], value, *old[int(part) + 1 :])
        elif part:
            value = replace(old, **{part: value})
        return replace(figure, **{field: value})

    def _fits(self, figure: Figure) -> bool:
        """Whether there is anywhere to put the value: the details of gear that a figure lacks are ignored."""
        field, part = self.path
        return not part or getattr(figure, field) is not None
