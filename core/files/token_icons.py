"""The table of pictures for tokens, and the one that a monster's name suggests."""

import re
from functools import cache, lru_cache

from outflank.core.english import singulars
from outflank.resources import load_toml


@cache
def icons() -> dict[str, dict[str, str]]:
    """Each icon's `glyph` and `words`, by its name."""
    return load_toml("token-icons.toml")


@cache
def _by_word() -> dict[str, str]:
    return {word: name for name, icon in icons().items() for word in icon["words"].split()}


@lru_cache(maxsize=1024)
def icon_for(name: str) -> str:
    """The icon for the last word of a name that has one, or "". "Rat, Giant" is read as "Giant Rat"."""
    words = re.findall(r"[^\W\d_]+", " ".join(reversed(name.casefold().split(","))))
    return next((_by_word()[each] for word in reversed(words) for each in singulars(word) if each in _by_word()), "")
