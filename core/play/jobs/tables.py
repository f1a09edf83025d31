"""What jobs are made of: the records of `resources/jobs.toml` and `resources/job-foes.toml`."""

from msgspec import Struct

from outflank.core.model.figure import Figure
from outflank.core.model.gear import Item
from outflank.core.play.jobs.job import Danger


class Foes(Struct, frozen=True, forbid_unknown_fields=True):
    """Creatures that are met together."""

    side: str
    story: str
    levels: tuple[int, int]  # the average levels of the parties that it is tried on first
    sites: tuple[str, ...]
    names: tuple[str, ...]  # for its leader
    leaders: tuple[Figure, ...]  # the weakest first
    followers: tuple[Figure, ...]  # in the order in which they join, over and over


class Setting(Struct, frozen=True, forbid_unknown_fields=True):
    """One kind of job on one kind of map. Its texts can hold {foes}, {leader}, {place}, {ward} and {rounds}."""

    kind: str  # of job
    site: str
    places: tuple[str, ...]
    title: str
    story: str
    objective: str
    hint: str
    edge: float = 0.0  # what the ground and the goal add to the foes' `Strength`, as the lab has found it


class LastBattle(Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    story: str


class Valuable(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    weight: int  # cn
    gold: tuple[int, int]  # the least and the most that one is worth


class Treasures(Struct, frozen=True, forbid_unknown_fields=True):
    gold_a_level: dict[Danger, int]  # reward and loot together, for each level in the party
    magic_in_12: dict[Danger, int]  # the chance of a potion, and half that of magic gear
    valuables: tuple[Valuable, ...]
    potions: tuple[tuple[Item, int], ...]  # each with its price
    weapons: tuple[str, ...]
    armors: tuple[str, ...]
    gold_a_plus: int


class Tables(Struct, frozen=True, forbid_unknown_fields=True):
    settings: tuple[Setting, ...]
    foes: tuple[Foes, ...]
    wards: tuple[Figure, ...]
    allies: tuple[Figure, ...]  # who join the last battle
    last_battle: LastBattle
    keys: dict[str, tuple[str, ...]]  # of a delve's rooms, by what is in them
    treasures: Treasures
