"""Making a job for a party, from the tables in jobs.toml and job-foes.toml."""

import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any

import msgspec
from msgspec.structs import replace

from outflank.core.files.token_icons import icon_for
from outflank.core.files.unplaced import UnplacedFigure, band_of
from outflank.core.model.figure import Figure
from outflank.core.model.house import RuleSet
from outflank.core.play.jobs.job import Job, Order
from outflank.core.play.jobs.search import search
from outflank.core.play.jobs.staging import Stage
from outflank.core.play.jobs.tables import Tables
from outflank.core.play.party.belongings import stock_rules
from outflank.core.play.party.members import Party
from outflank.resources import FOLDER

OFFER_FIGHTS = 32  # the most that are played for one job, unless more are asked for


def _figure(entry: str | dict[str, Any]) -> Figure:
    """Read a creature's name, or a table of figure keys."""
    return band_of(UnplacedFigure({"creature": entry} if isinstance(entry, str) else entry), stock_rules()).figure


def _leader(entry: str | dict[str, Any]) -> Figure:
    figure = _figure(entry)
    return replace(figure, icon=figure.icon or icon_for(figure.name) or None)  # it will go by a name of its own


@cache
def tables() -> Tables:
    found: dict[str, Any] = {}
    for name in ("jobs.toml", "job-foes.toml"):
        found |= tomllib.loads((FOLDER / name).read_text(encoding="utf-8"))
    for foes in found["foes"]:
        foes |= {"leaders": list(map(_leader, foes["leaders"])), "followers": list(map(_figure, foes["followers"]))}
    for key in ("wards", "allies"):
        found[key] = list(map(_figure, found[key]))
    potions = found["treasures"]["potions"]
    potions[:] = [
        (_figure({"name": "Chest", "hd": 1, "items": [each["item"]]}).items[0], each["gold"]) for each in potions
    ]
    return msgspec.convert(found, Tables)


def make_job(party: Party, rules: RuleSet, order: Order, fights: int = OFFER_FIGHTS) -> Iterator[Job]:
    """Yield a job at once, and then a better measured one after each fight in the lab. The last is final.

    With no `fights`, there is only the first.
    """
    return search(Stage(tables(), party, rules, order), fights)
