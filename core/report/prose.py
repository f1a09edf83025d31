"""Passages and tables, before they are set in type or written as Markdown."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from outflank.core.english import kind_of, listed


class Passage(NamedTuple):
    lead: str = ""  # in bold
    text: str = ""
    aside: str = ""  # in italics


class Table(NamedTuple):
    title: str
    columns: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]  # a row of one cell heads those under it
    numbers: tuple[int, ...] = ()  # the columns that are set to the right
    total: tuple[str, ...] = ()
    note: Passage | None = None


def typeset(text: str) -> str:
    """Curls apostrophes, and keeps a number on one line with its word. For our text, never the referee's."""
    tied = re.sub(r"(?<=\d) (?=ft\b|hp\b|gp\b)|(?<=\bAC) (?=\d)| (?=[+−×]\d)", "\u00a0", text)
    return tied.replace("'", "’")


def paragraphs_of(notes: str) -> list[str]:
    return [part.strip() for part in re.split(r"\n\s*\n", notes) if part.strip()]


def names_listed(names: Iterable[str], many: int) -> str:
    """Some names as a list, with `many` or more of a kind only counted: Chief and Orc ×6."""
    kinds: dict[str, list[str]] = {}
    for name in names:
        kinds.setdefault(kind_of(name), []).append(name)
    parts = ([f"{kind}\u00a0×{len(own)}"] if len(own) >= many else own for kind, own in kinds.items())
    return listed([name for part in parts for name in part])
