"""Choosing a job's foes: which band, under which leader, and how many of them for each strength."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import cycle, islice
from math import exp
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.errors import BadInput
from outflank.core.model.dice import seeded_die
from outflank.core.model.figure import Figure
from outflank.core.play.bots.menace import mean
from outflank.core.play.jobs.strength import Strength
from outflank.core.play.jobs.tables import Foes
from outflank.core.rules.base.tables import hit_point_dice
from outflank.core.work import Work

MOST_FOES = 30
VIGOURS = range(-6, 5)  # how far hit points are from the average, in steps of a tenth
PREFER_AVERAGE = 0.012  # strength that a muster may be off by, for each step nearer to average hit points
HEADROOM = 0.25  # strength that a band should have to spare either way, for the lab's corrections
_ROOM_BY_ROOM = (2, 0, 1, 1, 2, 0, 2)  # where each foe of a delve goes, the leader first


class Muster(NamedTuple):
    """Some foes, by the groups in which they are fought. The leader is the first of the last group."""

    groups: tuple[tuple[Figure, ...], ...]
    strength: float
    vigour: int

    @property
    def number(self) -> int:
        return sum(map(len, self.groups))


class Shape(NamedTuple):
    """What a kind of job wants of its foes."""

    fewest: int
    most: int
    leader: float  # the most of the whole band's strength that its leader may have alone
    rooms: int = 1
    largest: int = 3  # size
    space: int = 60  # squares that one group may cover
    volleys: bool = True  # whether spells and breaths are allowed
    beast: bool = False  # the leader is most of the danger


@lru_cache(maxsize=4096)
def _with_hit_points(figure: Figure, vigour: int, luck: int) -> Figure:
    """A figure with hit points that its dice could have given. A hydra's go by its heads, and are left alone."""
    if any(each.does == "heads" for each in figure.powers):
        return figure
    dice, bonus = hit_point_dice(figure)
    extra = dice.plus + bonus * dice.count
    hp = int((mean(dice) + bonus * dice.count) * exp(vigour / 10 + (luck - 3) / 12) + (luck % 5) / 5 + 0.1)
    hp = max(1, dice.count + extra, min(dice.count * dice.sides + extra, hp))
    return replace(figure, hp=hp, max_hp=hp)


class Levy:
    """Every muster that one band can make under one leader."""

    def __init__(self, foes: Foes, figures: Sequence[Figure], strength: Strength, rooms: int, seed: int) -> None:
        self.foes, self._figures, self._strength, self._rooms = foes, figures, strength, rooms
        self._luck = [3, *(seeded_die(seed, number, 5) for number in range(1, len(figures)))]
        self._musters: dict[tuple[int, int], Muster] = {}

    def _muster(self, count: int, vigour: int) -> Muster:
        if (count, vigour) not in self._musters:
            groups: list[list[Figure]] = [[] for _ in range(self._rooms)]
            for figure, luck, room in zip(self._figures[:count], self._luck, cycle(_ROOM_BY_ROOM)):
                groups[room % self._rooms].append(_with_hit_points(figure, vigour, luck))
            self._musters[count, vigour] = Muster(tuple(map(tuple, groups)), self._strength.of(groups), vigour)
        return self._musters[count, vigour]

    @property
    def weakest(self) -> Muster:
        return self._muster(self._rooms, VIGOURS[0])

    @property
    def strongest(self) -> Muster:
        return self._muster(len(self._figures), VIGOURS[-1])

    def nearest(self, strength: float) -> Muster:
        """The muster that is nearest to a strength. Numbers come close to it, and hit points make up the rest."""
        counts = range(self._rooms, len(self._figures) + 1)
        enough = next((count for count in counts if self._muster(count, 0).strength >= strength), counts[-1])
        near = (self._muster(count, vigour) for count in counts if -2 <= count - enough <= 1 for vigour in VIGOURS)
        return min(near, key=lambda each: abs(each.strength - strength) + PREFER_AVERAGE * abs(each.vigour))


def _as_many_as_fit(figures: list[Figure], shape: Shape) -> list[Figure]:
    covered = [0] * shape.rooms
    for count, (figure, room) in enumerate(zip(figures, cycle(_ROOM_BY_ROOM))):
        covered[room % shape.rooms] += figure.size**2
        if max(covered) > shape.space:
            return figures[:count]
    return figures


def _usual(figure: Figure) -> Figure:
    return _with_hit_points(figure, 0, 3)


def _misfit(levy: Levy, leader: float, wanted: float, shape: Shape) -> float:
    """How badly a levy suits a job, given its leader's strength alone; 0 if it suits."""
    share, count = exp(leader - wanted), levy.nearest(wanted).number
    misfit = max(0.0, share - shape.leader) + max(0.0, 0.45 - share) * shape.beast
    misfit += max(0.0, levy.weakest.strength + HEADROOM - wanted, wanted + HEADROOM - levy.strongest.strength)
    return misfit + max(0.0, (shape.fewest - count) / shape.fewest, (count - shape.most) / shape.most) / 2


def choose_levy(bands: Sequence[Foes], strength: Strength, wanted: float, shape: Shape, seed: int) -> Work[Levy]:
    """The first of some bands that suits a job at a strength, or else the one that comes nearest.

    Each is tried under every leader that the party can harm, the strongest first.
    """

    def fit(figure: Figure) -> bool:
        allowed = figure.size <= shape.largest and (shape.volleys or not strength.has_volley(_usual(figure)))
        return allowed and strength.can_harm(_usual(figure))

    tried = []
    for foes in bands:
        followers = [each for each in foes.followers if fit(each)]
        for leader in filter(fit, reversed(foes.leaders)):
            figures = _as_many_as_fit([leader, *islice(cycle(followers), MOST_FOES - 1)], shape)
            if len(figures) < shape.rooms:
                continue
            for figure in figures:  # weighing a kind for the first time is what takes long
                strength.of([[_usual(figure)]])
                yield None
            levy = Levy(foes, figures, strength, shape.rooms, seed)
            if not (misfit := _misfit(levy, strength.of([[_usual(leader)]]), wanted, shape)):
                return levy
            tried.append((misfit, levy))
    if not tried:
        raise BadInput("nobody in the party has a weapon that harms anything")
    return min(tried, key=lambda each: each[0])[1]
