"""The questions about a figure that fights ask most often, answered without a call into `Figure` when they are easy.

`Figure` is a msgspec record, whose methods cannot be compiled.
"""

from itertools import compress, count
from operator import is_not

from outflank.core.model.figure import Figure


def is_able(figure: Figure) -> bool:
    """Whether a figure is able."""
    return figure.able if figure.conditions else figure.hp > 0 and not figure.waiting


def has_mark(figure: Figure, name: str) -> bool:
    """Whether a figure has a mark of that name."""
    return any(mark.name == name for mark in figure.marks)


def differing(one: tuple[Figure, ...], other: tuple[Figure, ...]) -> list[int]:
    """The indices at which two rosters do not hold the very same figure, as far as the shorter goes."""
    return [] if one is other else list(compress(count(), map(is_not, one, other)))
