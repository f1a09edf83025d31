"""What the public API answers with. Keyword-only, so that a field can be added without breaking a script."""

from dataclasses import dataclass, field
from fractions import Fraction


@dataclass(frozen=True, kw_only=True)
class Figure:
    name: str
    side: str
    hp: int
    status: str


@dataclass(frozen=True, kw_only=True)
class Modifier:
    rule: str
    label: str
    value: int


@dataclass(frozen=True, kw_only=True)
class Odds:
    arc: str
    modifiers: tuple[Modifier, ...]
    defence: int | None
    hit: Fraction
    kill: Fraction
    damage: dict[int, Fraction]
    effects: dict[str, Fraction] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class OilOdds:
    modifiers: tuple[Modifier, ...]
    defence: int | None
    hit: Fraction
    landings: dict[tuple[int, int], Fraction]
    splashed: dict[str, Fraction]


@dataclass(frozen=True, kw_only=True)
class Fight:
    winner: str | None
    rounds: int
    seed: int
    figures: tuple[Figure, ...]


@dataclass(frozen=True, kw_only=True)
class LeftOut:
    name: str
    power: str


@dataclass(frozen=True, kw_only=True)
class Simulation:
    fights: int
    wins: dict[str, int]
    draws: int
    attacks: int
    seconds: float
    seed: int
    left_out: list[LeftOut] = field(default_factory=list)
