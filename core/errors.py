"""The two ways a request can be wrong: it makes no sense, or the rules forbid it."""

from collections.abc import Iterable
from difflib import get_close_matches


class BadInput(Exception):
    """A file, name or number that cannot be used. The message is written for the referee."""


class NewerFormat(BadInput):
    """A file that a later Outflank wrote."""


class Illegal(Exception):
    """A well-formed action that the rules forbid just now."""


def within(count: int, most: int, what: str) -> None:
    if count > most:
        raise BadInput(f"it is past the limit of {most:,} {what}")


def unknown(what: str, word: str, known: Iterable[str]) -> BadInput:
    """The error for a word that is not in a list, naming the nearest one that is."""
    by_lower = {name.lower(): name for name in known}
    nearest = get_close_matches(word[:60].lower(), by_lower, n=1, cutoff=0)
    hint = f'; the nearest known one is "{by_lower[nearest[0]]}"' if nearest else ""
    return BadInput(f'unknown {what} "{word[:60]}"{hint}')
