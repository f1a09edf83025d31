"""The questions about a figure that fights ask most often, answered without a call into `Figure` when they are easy.

`Figure` is a msgspec record, whose methods cannot be compiled.
"""

from outflank.core.model.figure import Figure


def is_able(figure: Figure) -> bool:
    """Whether a figure is able."""
    return figure.able if figure.conditions else figure.hp > 0 and not figure.waiting


def has_mark(figure: Figure, name: str) -> bool:
    """Whether a figure has a mark of that name."""
    return any(mark.name == name for mark in figure.marks)
