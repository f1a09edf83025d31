"""Making a job for a party, from the tables in jobs.toml and job-foes.toml."""

from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from outflank.core.errors import unknown
from outflank.core.files.characters import quick_character
from outflank.core.files.disk import naming_errors, read_bytes
from outflank.core.files.party import read_party
from outflank.core.files.token_icons import icon_for
from outflank.core.files.unplaced import stock_figure
from outflank.core.model.figure import Figure
from outflank.core.model.house import RuleSet
from outflank.core.play.jobs.job import DANGERS, KINDS, SEARCH_FIGHTS, Job, JobKind, Order
from outflank.core.play.jobs.search import guess, search
from outflank.core.play.jobs.seeded import SeededRandom
from outflank.core.play.jobs.staging import Stage
from outflank.core.play.jobs.tables import Tables
from outflank.core.play.party.members import Member, Party
from outflank.core.play.setup.edits import rolled_hit_points
from outflank.core.work import Work
from outflank.resources import load_toml

LARGEST_SEED = 999_999  # of those that are picked for a person, who may want to note it down
KIND_NAMES = {
    "ambush": "Ambush", "escort": "Escort", "gate": "Held gate", "raid": "Raid", "lair": "Lair",
    "delve": "Small level", "last": "Last battle",
}  # fmt: skip
_PLAIN_FIGHTS: tuple[JobKind, ...] = ("ambush", "gate", "raid", "lair")  # one fight, for the party and nobody else
_QUICK_CLASSES = ("fighter", "dwarf", "cleric", "thief", "magic-user", "elf", "fighter", "halfling")


def _figure(entry: str | dict[str, Any]) -> Figure:
    """Read a creature's name, or a table of figure keys."""
    return stock_figure({"creature": entry} if isinstance(entry, str) else entry)


def _leader(entry: str | dict[str, Any]) -> Figure:
    figure = _figure(entry)
    return replace(figure, icon=figure.icon or icon_for(figure.name) or None)  # it will go by a name of its own


@cache
def tables() -> Tables:
    found: dict[str, Any] = {}
    for name in ("jobs.toml", "job-foes.toml"):
        found |= load_toml(name)
    for foes in found["foes"]:
        foes |= {"leaders": list(map(_leader, foes["leaders"])), "followers": list(map(_figure, foes["followers"]))}
    for key in ("wards", "allies"):
        found[key] = list(map(_figure, found[key]))
    potions = found["treasures"]["potions"]
    potions[:] = [
        (_figure({"name": "Chest", "hd": 1, "items": [each["item"]]}).items[0], each["gold"]) for each in potions
    ]
    return msgspec.convert(found, Tables)


def make_job(party: Party, rules: RuleSet, order: Order, fights: int = SEARCH_FIGHTS) -> Iterator[Job]:
    """Yield a job at once, and then a better measured one after each fight in the lab. The last is final.

    With no `fights`, there is only the first.
    """
    return search(Stage(tables(), party, rules, order), fights)


def first_guess(party: Party, rules: RuleSet, order: Order) -> Work[Job]:
    """Make the first job that `make_job` would yield, a slice at a time."""
    return (yield from guess(Stage(tables(), party, rules, order)))


def order_of(kind: str | None, danger: str, seed: int) -> Order:
    """Read an order as a person gives it. With no kind, the seed picks one."""
    level = next((each for each in DANGERS if each == danger.strip().lower()), None)
    if level is None:
        raise unknown("danger", danger, DANGERS)
    name = SeededRandom(seed + 1).pick(_PLAIN_FIGHTS) if kind is None else kind.strip().lower()
    if name not in KIND_NAMES:
        raise unknown("kind", name, KIND_NAMES)
    return Order(next((each for each in KINDS if each == name), "raid"), level, seed, last=name == "last")


def open_party(path: Path) -> Party:
    with naming_errors(path):
        return read_party(read_bytes(path))


def quick_party(level: int, seed: int, size: int = 5, taken: Collection[str] = ()) -> Party:
    """Roll a party of up to eight, each with the better of two rolls of hit points, and with no name in `taken`."""
    rng, figures = SeededRandom(seed), list[Figure]()
    for name in _QUICK_CLASSES[:size]:
        figure = _figure(quick_character(name, level, rng.seed(), [*taken, *(each.name for each in figures)]))
        hp = max(rolled_hit_points(figure, rng.seed()) for _ in range(2))
        figures.append(replace(figure, hp=hp, max_hp=hp))
    return Party().with_members(map(Member.of, figures))
