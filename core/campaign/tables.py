"""The campaign's numbers, names and companies, from campaign.toml."""

from functools import cache
from typing import Any

import msgspec
from msgspec import Struct

from outflank.core.play.jobs.job import Danger, JobKind
from outflank.resources import load_toml


class Enemy(Struct):
    start: int
    setback: dict[Danger, int]
    failure: int
    even_from: int
    deadly_from: int
    last_battles: list[JobKind]


class Carrying(Struct):
    base: int
    a_point: int
    shield: int
    body: int
    slow_days: int
    worth_slowing: int


class Town(Struct):
    lodging: int
    healing: int
    longest_in_bed: int
    hire: int
    retainer: int
    cure: int
    mend: int
    enchant: int
    restore: int
    revive: int


class Market(Struct):
    armor: dict[str, int]
    plus: dict[str, int]
    silver: int
    potion: int
    potion_heals: str
    rare: int
    rare_weapons: list[str]
    rare_armor: list[str]
    second_plus_from: int


class Limits(Struct):
    armor: list[str] | None = None  # None for any
    shield: bool = True
    families: list[str] | None = None  # of weapons


class News(Struct):
    text: str
    rates: dict[str, float]  # by a heading of the accounts


class ReadyCompany(Struct):
    name: str
    about: str
    members: list[dict[str, Any]]


class Tables(Struct):
    jobs: int
    first_level: int
    purse: int
    most_members: int
    lives_on: int
    pace: int
    offers: list[list[Danger]]
    travel: tuple[int, int]
    company_names: list[str]
    towns: list[str]
    villains: list[str]
    rolled: list[list[str]]
    enemy: Enemy
    carrying: Carrying
    town: Town
    market: Market
    limits: dict[str, Limits]
    levels: dict[str, list[int]]
    news: list[News]
    company: list[ReadyCompany]


@cache
def tables() -> Tables:
    return msgspec.convert(load_toml("campaign.toml"), Tables)
