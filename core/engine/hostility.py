"""Who is against whom. Whatever is not hostile is an ally."""

from outflank.core.model.figure import Figure


def opposed(side: str, other: str) -> bool:
    """Whether the figures of two sides are enemies. Nothing else decides that."""
    return side != other


def hostile(figure: Figure, other: Figure) -> bool:
    """Whether two figures are enemies."""
    return opposed(figure.side, other.side)
