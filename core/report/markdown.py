"""The report as Markdown, for a blog or a wiki."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from outflank.core.play.game.game import Game
from outflank.core.report.evening import evening_tables, evening_total
from outflank.core.report.fight_report import CHART, Account, Report
from outflank.core.report.prose import Passage, Table
from outflank.core.report.round_maps import RoundMap

CHART_IMAGE = "hit-points.png"

# Entities serve for the three that not every dialect lets a backslash escape.
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_MARKUP = re.compile(r"[&<>\\`*_\[\]|~#$]")
_OPENS_A_BLOCK = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[-+=]))")


def plain(text: str) -> str:
    """Escapes text, so that it shows as it was typed."""
    lines = (
        _MARKUP.sub(lambda mark: _ENTITIES.get(mark[0], f"\\{mark[0]}"), each.strip()) for each in text.splitlines()
    )
    return "<br>".join(_OPENS_A_BLOCK.sub(r"\1\\", line) for line in lines if line)


def _passage(passage: Passage) -> str:
    return " ".join(f"{mark}{plain(part)}{mark}" for mark, part in zip(("**", "", "*"), passage, strict=True) if part)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _table(table: Table, top: str = "##") -> list[str]:
    def bold(cells: Sequence[str]) -> str:
        return _row([*(_passage(Passage(cell)) for cell in cells), *[""] * (len(table.columns) - len(cells))])

    lines = [
        _row(map(plain, table.columns)),
        _row("--:" if place in table.numbers else "---" for place in range(len(table.columns))),
        *(bold(row) if len(row) == 1 else _row(map(plain, row)) for row in table.rows),
        *([bold(table.total)] if table.total else []),
    ]
    grid = ["\n".join(lines)] * bool(table.rows)
    return [f"{top} {plain(table.title)}", *grid, *([_passage(table.note)] if table.note else [])]


def evening_markdown(game: Game, secrets: bool = False) -> str:
    """The evening's total as Markdown. Without `secrets` it can be handed to the players."""
    return "\n\n".join(part for table in evening_tables(evening_total(game), secrets) for part in _table(table)) + "\n"


def _fight(report: Report, folder: str, top: str) -> list[str]:
    """One fight, under headings of the level `top`."""
    parts = [*map(plain, report.notes), f"{top} {plain(report.headline)}", *map(_passage, report.result)]
    parts += [f"![{CHART}]({quote(folder + CHART_IMAGE)})"] * bool(report.rounds)
    if turnings := report.story.turnings:
        items = (f"{number}. {_passage(turning.passage)}" for number, turning in enumerate(turnings, 1))
        parts += [f"{top} Turning points", "\n".join(items)]
    parts.append(f"{top} Round by round")
    for each in report.maps:
        image = quote(folder + map_image(each))
        parts += [f"{top}# {each.title}", f"![Map: {each.title}]({image})", *map(_passage, each.passages)]
    return parts + [part for table in report.tables for part in _table(table, top)]


def map_image(drawn: RoundMap) -> str:
    return f"round-{drawn.number}.png"


def image_prefixes(told: Account) -> list[str]:
    """What the name of each fight's images begins with."""
    return [f"fight-{number}-" * (len(told.fights) > 1) for number in range(1, len(told.fights) + 1)]


def markdown(told: Account, folder: str) -> str:
    """The report as Markdown, whose images are in a folder of that name."""
    parts = [f"# {plain(told.title)}", f"*{plain(told.subtitle)}*", *map(plain, told.notes)]
    parts += [part for table in told.tables for part in _table(table)]
    for report, prefix in zip(told.fights, image_prefixes(told), strict=True):
        parts += [f"## {plain(report.title)}"] * bool(prefix)
        parts += _fight(report, f"{folder}/{prefix}", "###" if prefix else "##")
    return "\n\n".join(parts) + "\n"
