"""The report laid out: the result and its chart, the turning points, a map for each round, and the reckoning."""

from functools import partial
from itertools import pairwise
from math import ceil

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter

from outflank.core.board.squares import centre
from outflank.core.report.fight_report import Report
from outflank.core.report.story import Episode
from outflank.gui.paint import tokens
from outflank.gui.paint.strokes import pen, stroke
from outflank.gui.sheets.blocks import (
    GREY,
    GUTTER,
    Block,
    Paint,
    Section,
    beside,
    column_width,
    height_of,
    joined,
    kept,
    whole_if_short,
)
from outflank.gui.sheets.chart import chart, paint_number
from outflank.gui.sheets.page import Paper, Printout, printout, shortest
from outflank.gui.sheets.plan import FAINT, PrintedMap, figure_symbols, ground_symbols, key, paint_token_at
from outflank.gui.sheets.tables import table_blocks
from outflank.gui.sheets.type import BODY, HEADLINE, SMALL, Marked, hanging, heading, masthead, paragraphs, text

_LEGIBLE, _LARGEST = 8, 16  # points to a square
_TALLEST = 420


def report_sheet(report: Report, paper: Paper, pictures: bool = False) -> Printout:
    width, _ = paper.room
    half = column_width(width, 2)
    result = [*kept(text(report.headline, HEADLINE, half)), *paragraphs(report.result, BODY, half, 1.5)]
    if report.story.turnings:
        result += [Block(8), *heading("Turning points", half)]
    for number, turning in enumerate(report.story.turnings, 1):
        result += [Block(1.5), *hanging(Marked(turning.passage, _number(number), 14), SMALL, half)]
    drawn = [Block(4), chart(report, half, max(125, min(170, height_of(result) - 36)))] if report.rounds else []
    notes = paragraphs(report.notes, BODY.aside, width, 4)
    opening = [
        Section(masthead(report.title, report.subtitle, width)),
        Section(notes) if len(notes) <= 3 else Section(paragraphs(report.notes, BODY.aside, half, 4), 2),
        Section(beside((0, result), (half + GUTTER, drawn))),
    ]
    reckoning = Section([block for table in report.tables for block in (Block(10), *table_blocks(table, half))], 2)
    foot = f"{report.title} · Referee’s report" if report.secrets else report.title
    # The maps shrink a little if that saves a page.
    ways = ([*opening, _rounds(report, width, pictures, shrink), reckoning] for shrink in (1, 0.93, 0.86))
    return shortest(printout(foot, paper, way) for way in ways)


def _number(number: int) -> Block:
    return Block(SMALL.leading, partial(paint_number, x=5, y=SMALL.leading / 2, number=number))


def _paint_trail(painter: QPainter, points: list[QPointF]) -> None:
    stroke(painter, [QLineF(*pair) for pair in pairwise(points)], pen(GREY, 0.07, (1.5, 2.5)))
    painter.setPen(pen(GREY, 0.26))
    painter.drawPoint(points[0])


def round_plan(report: Report, episode: Episode, pictures: bool) -> PrintedMap:
    scene, sides = episode.sight.scene, {side: number for number, side in enumerate(report.sides)}

    def paint_figures(painter: QPainter) -> None:
        for trail in episode.trails:
            _paint_trail(painter, [QPointF(*centre(at, trail.size)) for at in trail.squares])
        for figure in sorted(scene.battle.figures, key=lambda figure: figure.standing):
            if figure.standing or figure.down:
                look = tokens.TokenLook(sides.get(figure.side, 0), figure.size, figure.facing, "", "", figure.hp)
                paint_token_at(painter, look._replace(mark=report.marks[figure.id]), *figure.centre)

    return PrintedMap(scene, report.area, paint_figures, report.secrets, pictures, episode.sight.explored, FAINT)


def report_key(report: Report, room: float) -> list[Block]:
    scenes = (episode.sight.scene for episode in report.story.rounds)
    ground = {name: swatch for scene in scenes for name, swatch in ground_symbols(scene, report.secrets)}
    trail: Paint = partial(_paint_trail, points=[QPointF(0.1, 0.5), QPointF(1, 0.5)])
    symbols = figure_symbols(report.sides, bool(report.rounds)) + [("A move", trail)] * bool(report.rounds)
    notes = ["Each map is of the round’s end."] * bool(report.rounds)
    return key([*symbols, *ground.items()], notes, room)


def _rounds(report: Report, width: float, pictures: bool, shrink: float) -> Section:
    """Lay out the rounds, as many abreast as leaves the tokens legible, or fewer if that takes no more rows."""
    _, _, across, down = report.area
    abreast = next((count for count in (4, 3, 2) if column_width(width, count) / across >= _LEGIBLE + count - 2), 1)
    rows = ceil(len(report.story.rounds) / abreast)
    abreast = max(min(abreast, 2), ceil(len(report.story.rounds) / rows))
    room = column_width(width, abreast)
    scale = shrink * min(room / across, _TALLEST / down, _LARGEST)

    def titled_map(episode: Episode) -> list[Block]:
        return [*text(episode.title, BODY.strong, room), round_plan(report, episode, pictures).block(scale, False)]

    episodes, blocks = report.story.rounds, []
    for first in range(0, len(episodes), abreast):
        row = [(number * (room + GUTTER), each) for number, each in enumerate(episodes[first : first + abreast])]
        maps = joined(*((left, titled_map(each)) for left, each in row))
        captions = beside(*((left, paragraphs(each.passages, SMALL, room)) for left, each in row))
        blocks += [*kept([maps, Block(1)]), *whole_if_short(captions, 100), Block(7)]
    return Section(blocks[:-1], head=[*heading("Round by round", width), *report_key(report, width), Block(3)])
