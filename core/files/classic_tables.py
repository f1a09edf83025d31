"""The classic monsters as tables of keys, found by any usual spelling of their names."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any
from unicodedata import normalize

from outflank.core.english import singulars
from outflank.core.errors import unknown
from outflank.core.files.fields import text
from outflank.resources import load_toml

Table = Mapping[str, Any]


def _words(name: str) -> list[str]:
    """A name's words in speaking order, without accents or what is in brackets: "Bear, Cave (2)" is cave, bear."""
    plain = re.sub(r"\(.*?\)|[\u0300-\u036f]", "", normalize("NFD", name.casefold()))
    return re.findall(r"[^\W\d_]+", " ".join(reversed(plain.split(","))))


@cache
def classic_tables() -> dict[str, Table]:
    """Each classic's keys, by its name."""
    return {each["name"]: each for each in load_toml("bestiary.toml")["creature"]}


@cache
def _by_letters() -> dict[str, Table]:
    names = load_toml("creature-names.toml") | {name: name for name in classic_tables()}
    return {"".join(_words(spelling)): classic_tables()[name] for spelling, name in names.items()}


def _spelt(words: list[str]) -> Table | None:
    return next((_by_letters()[each] for each in singulars("".join(words)) if each in _by_letters()), None)


def classic_named(name: str) -> Table | None:
    """The classic with this name, however it is spelt: "Owl Bear", "ghouls", "Ghoul 3" or "Spider, Giant"."""
    # "Snake, Pit Viper" is a heading and then a whole name.
    return _spelt(_words(name)) or (_spelt(_words(name.partition(",")[2])) if "," in name else None)


def classic_like(name: str) -> Table | None:
    """The classic that a figure's name ends in, as "Old cave troll" and "Ghoul B" do."""
    words = [word for word in _words(name) if len(word) > 1]
    return classic_named(name) or next(filter(None, (_spelt(words[start:]) for start in range(len(words)))), None)


def read_classic(value: object) -> Table:
    """Read a classic's name, or raise BadInput with the nearest names."""
    found = classic_named(text(value))
    if found is None:
        raise unknown("creature", text(value), [name.lower() for name in classic_tables()])
    return found
