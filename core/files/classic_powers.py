"""Giving a figure the powers of the classic monster that it is named after, as one from an older file needs."""

from collections.abc import Iterable
from functools import cache

from msgspec.structs import replace

from outflank.core.files.classic_tables import classic_like, classic_tables
from outflank.core.files.unplaced import stock_figure
from outflank.core.model.figure import Figure
from outflank.core.model.power import Power

_SPARED = {"undead", "construct", "elf"}  # kinds that some powers do nothing to


@cache
def _classic(name: str) -> Figure:
    return stock_figure(classic_tables()[name])


def _fitted(power: Power, figure: Figure) -> Power:
    """The row, moved to the figure's last attack if it goes with one that the figure lacks."""
    return replace(power, attacks=tuple(sorted({min(place, figure.routine - 1) for place in power.attacks})))


def _joined(own: tuple[str, ...], more: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*own, *more)))


def with_classic_powers(figure: Figure) -> Figure | None:
    """The figure with its namesake's powers, kinds and immunities, and its own numbers.

    None if there is nothing to give, or if it has powers, kinds or XP, which shows that it was made with them in mind.
    """
    if not figure.monster or figure.kinds or figure.xp is not None or any(not row.during for row in figure.powers):
        return None
    table = classic_like(figure.name)
    if not table or not ("powers" in table or "immune" in table or _SPARED.intersection(table.get("kinds", ()))):
        return None
    classic = _classic(table["name"])
    hugs = figure.routine > 1
    rows = [_fitted(row, figure) for row in classic.powers if hugs or not (row.test and row.test.kind == "both")]
    return replace(
        figure,
        powers=(*rows, *figure.powers),
        kinds=classic.kinds,
        xp=classic.xp if classic.hd == figure.hd else None,
        immune=_joined(figure.immune, classic.immune),
        resistant=_joined(figure.resistant, classic.resistant),
    )


def worth_asking(gifted: Figure) -> bool:
    """Whether what a figure would be given is worth a question. An orc's dislike of the sun is not, unless noted."""
    slight = gifted.powers and all(row.test and row.test.kind == "daylight" for row in gifted.powers)
    return not slight or "daylight" in gifted.notes
