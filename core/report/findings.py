"""What the lab has found, as plain data that the window, the terminal and a spreadsheet all show."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from outflank.core.english import listed
from outflank.core.model.battle import Battle, titled
from outflank.core.play.lab.estimates import Estimate

Unit = Literal["chance", "points", "number"]  # points are a difference between chances


class Bar(NamedTuple):
    label: str
    estimate: Estimate
    side: str | None = None  # whose colour it takes
    note: str = ""
    noise: bool = False  # a difference that could be luck


class Chart(NamedTuple):
    title: str
    unit: Unit
    bars: Sequence[Bar]
    form: Literal["bars", "differences", "columns", "curve", "numbers"] = "bars"  # numbers are only for export
    mark: float | None = None  # a level to rule a line at
    aside: str = ""  # to follow the title on screen


class Line(NamedTuple):
    cells: Sequence[str]
    note: str = ""
    faint: bool = False


class Findings(NamedTuple):
    sentence: str
    basis: str  # what it rests on
    charts: Sequence[Chart]
    table: Sequence[Line] = ()  # its first line is the heading


def share(chance: float) -> str:
    """In whole points, as a sample is good for no more. Never 0% or 100% unless it is so."""
    return "<1%" if 0 < chance < 0.01 else ">99%" if 0.99 < chance < 1 else f"{chance:.0%}"


def change(value: float, places: int = 0) -> str:
    return f"{value:+.{places}f}".replace("-", "−") if round(value, places) else "0"


def reading(estimate: Estimate, unit: Unit, difference: bool = False) -> str:
    """The value, with its interval if it has one."""
    if unit == "chance":
        return f"{share(estimate.value)} ({estimate.low * 100:.0f}–{estimate.high * 100:.0f})"
    if unit == "points":
        return f"{change(estimate.value * 100)} ± {estimate.margin * 100:.0f}"
    value = change(estimate.value, 1) if difference else f"{estimate.value:.1f}"
    return f"{value} ± {estimate.margin:.1f}" if estimate.margin else value


def exactly(value: float) -> Estimate:
    return Estimate(value, value, value)


def tactics_of(battle: Battle) -> str:
    """Such as "Party skilled; Orcs skilled and berserk"."""
    used: dict[str, dict[str, None]] = {}
    for figure in battle.figures:
        if figure.able:
            used.setdefault(figure.side, {})[figure.tactics] = None
    return "; ".join(f"{titled(side)} {listed(list(names))}" for side, names in used.items())


def basis_of(battle: Battle, fights: str) -> str:
    start = f"round {battle.round}" if battle.round else "the set-up"
    return f"{fights} from {start}, under {battle.rules.title}. Tactics: {tactics_of(battle)}."


def fights_of(count: int) -> str:
    return f"{count:,} fight{'' if count == 1 else 's'}"


def spreadsheet(findings: Findings) -> Iterator[Sequence[str | float | None]]:
    """A row for every bar. Chances run from 0 to 1."""
    yield "measure", "of", "value", "low", "high", "note"
    yield "Finding", None, None, None, None, findings.sentence
    yield "Basis", None, None, None, None, findings.basis
    for chart in findings.charts:
        for bar in chart.bars:
            value, low, high = (round(number, 4) for number in bar.estimate)
            yield chart.title, bar.label, value, *((low, high) if bar.estimate.margin else (None, None)), bar.note
