"""The report as Markdown, for a blog or a wiki."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from outflank.core.play.game.game import Game
from outflank.core.report.evening import evening_tables, evening_total
from outflank.core.report.fight_report import CHART, Report
from outflank.core.report.prose import Passage, Table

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


def _table(table: Table) -> list[str]:
    def bold(cells: Sequence[str]) -> str:
        return _row([*(_passage(Passage(cell)) for cell in cells), *[""] * (len(table.columns) - len(cells))])

    lines = [
        _row(map(plain, table.columns)),
        _row("--:" if place in table.numbers else "---" for place in range(len(table.columns))),
        *(bold(row) if len(row) == 1 else _row(map(plain, row)) for row in table.rows),
        *([bold(table.total)] if table.total else []),
    ]
    grid = ["\n".join(lines)] * bool(table.rows)
    return [f"## {plain(table.title)}", *grid, *([_passage(table.note)] if table.note else [])]


def evening_markdown(game: Game, secrets: bool = False) -> str:
    """The evening's total as Markdown. Without `secrets` it can be handed to the players."""
    return "\n\n".join(part for table in evening_tables(evening_total(game), secrets) for part in _table(table)) + "\n"


def markdown(report: Report, chart: str, maps: Sequence[str]) -> str:
    """The report as Markdown. `chart` and `maps` are the paths of its images, with a map for each round."""
    parts = [f"# {plain(report.title)}", f"*{plain(report.subtitle)}*", *map(plain, report.notes)]
    parts.append(f"## {plain(report.headline)}")
    parts += [*map(_passage, report.result), *[f"![{CHART}]({quote(chart)})"] * bool(report.rounds)]
    if turnings := report.story.turnings:
        items = (f"{number}. {_passage(turning.passage)}" for number, turning in enumerate(turnings, 1))
        parts += ["## Turning points", "\n".join(items)]
    parts.append("## Round by round")
    for episode, image in zip(report.story.rounds, maps, strict=True):
        parts += [f"### {episode.title}", f"![Map: {episode.title}]({quote(image)})", *map(_passage, episode.passages)]
    parts += [part for table in report.tables for part in _table(table)]
    return "\n\n".join(parts) + "\n"
