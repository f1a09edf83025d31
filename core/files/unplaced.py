"""Figures that are not yet in any battle, held as the keys of an encounter file so that they suit any rules."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from outflank.core.files.fields import Fields, whole
from outflank.core.files.figure_keys import MOST_HP, read_figure
from outflank.core.model.battle import MOST_FIGURES
from outflank.core.model.figure import Figure
from outflank.core.model.house import RuleSet
from outflank.core.play.party.belongings import stock_rules
from outflank.core.play.setup.formation import MONSTERS, PARTY, Band


class UnplacedFigure(NamedTuple):
    """Some figures of one kind. The keys need no `at`, and no `side`: monsters and characters have their usual one."""

    keys: Mapping[str, Any]
    number: int = 1
    hit_points: Sequence[int] = ()  # any that are not listed here or in the keys are rolled


def with_side_and_square(keys: Mapping[str, Any]) -> dict[str, Any]:
    """Add a side and a square to some keys, since every figure needs them."""
    return {"side": PARTY if "class" in keys else MONSTERS, **keys, "at": [0, 0]}


def band_of(unplaced: UnplacedFigure, rules: RuleSet) -> Band:
    """Read unplaced figures under some rules, as a band that can be placed."""
    keys = with_side_and_square(unplaced.keys)
    figure = read_figure(Fields(keys, str(keys.get("name", ""))[:40]), 0, rules, 0)
    count = whole(unplaced.number, 1, MOST_FIGURES)
    listed = [whole(hp, 1, MOST_HP) for hp in unplaced.hit_points]
    stated = [figure.hp] * count if "hp" in keys or "max_hp" in keys else []
    return Band(figure, count, (*listed, *stated))


def stock_figure(keys: Mapping[str, Any]) -> Figure:
    """Read a figure whose gear is all in the stock tables."""
    return band_of(UnplacedFigure(keys), stock_rules()).figure
