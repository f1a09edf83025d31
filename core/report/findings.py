"""What the lab has found, as plain data that the window, the terminal and a spreadsheet all show."""

from collections.abc import Iterator, Sequence
from math import ceil, floor
from typing import Literal, NamedTuple

from outflank.core.english import listed
from outflank.core.model.battle import Battle, titled
from outflank.core.play.lab.estimates import Estimate

Unit = Literal["chance", "points", "number"]  # points are a difference between chances
ROUGH = 0.1  # either way; a chance that is known no better is shown as a range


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


class Cell(NamedTuple):
    text: str
    number: Estimate | None = None  # what it is sorted by, and copied as
    rank: int = 0  # what words are sorted by, before their letters


class TableRow(NamedTuple):
    cells: Sequence[Cell]  # the first names the row
    note: str = ""
    faint: bool = False
    bold: bool = False
    variant: int = 0  # its number, in a comparison

    @property
    def name(self) -> str:
        return self.cells[0].text


class Table(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[TableRow]


class Findings(NamedTuple):
    sentence: str
    basis: str  # what it rests on
    charts: Sequence[Chart]
    table: Table = Table((), ())


def share(chance: Estimate) -> str:
    """A chance in whole points, no surer than its sample allows.

    If every fight went one way it is a bound, and if it is rough, a range. Only a certainty is 0% or 100%.
    """
    if not chance.margin:
        return f"{chance.value:.0%}"
    if chance.value == 0:
        return f"<{ceil(round(100 * chance.high, 6))}%"
    if chance.value == 1:
        return f">{floor(round(100 * chance.low, 6))}%"
    if chance.margin > ROUGH:
        return f"{_interval(chance)}%"
    return "<1%" if chance.value < 0.01 else ">99%" if chance.value > 0.99 else f"{chance.value:.0%}"


def _interval(chance: Estimate) -> str:
    low, high = round(100 * chance.low), round(100 * chance.high)
    return f"{min(low, 99)}–{max(high, 1)}"


def change(value: float, places: int = 0) -> str:
    return f"{value:+.{places}f}".replace("-", "−") if round(value, places) else "0"


def reading(estimate: Estimate, unit: Unit, difference: bool = False) -> str:
    """The value, with its interval if it has one."""
    if unit == "chance":
        single = 0 < estimate.value < 1 and 0 < estimate.margin <= ROUGH
        return share(estimate) + f" ({_interval(estimate)})" * single
    if unit == "points":
        reach = max(estimate.value - estimate.low, estimate.high - estimate.value)
        return f"{change(estimate.value * 100)} ± {max(1, reach * 100):.0f}"
    value = change(estimate.value, 1) if difference else f"{estimate.value:.1f}"
    return f"{value} ± {max(0.1, estimate.margin):.1f}" if estimate.margin else value


def exactly(value: float) -> Estimate:
    return Estimate(value, value, value)


def chance_cell(chance: Estimate) -> Cell:
    return Cell(share(chance), chance)


def count_cell(count: int) -> Cell:
    return Cell(f"{count:,}", exactly(count))


def tactics_of(battle: Battle) -> str:
    """Each side's tactics in words, such as "Party skilled; Orcs skilled and berserk"."""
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


def table_values(table: Table) -> list[list[str | float | None]]:
    """A table for a spreadsheet, headings first. A column of estimates is followed by their lows and their highs."""
    columns: list[list[str | float | None]] = []
    for place, heading in enumerate(" ".join(each.split()) for each in table.headings):
        cells = [row.cells[place] for row in table.rows]
        columns.append([heading, *(round(each.number.value, 4) if each.number else each.text for each in cells)])
        if any(each.number and each.number.margin for each in cells):
            columns.append([f"{heading}, low", *(round(each.number.low, 4) if each.number else None for each in cells)])
            columns.append(
                [f"{heading}, high", *(round(each.number.high, 4) if each.number else None for each in cells)]
            )
    return [list(row) for row in zip(*columns, strict=True)]
