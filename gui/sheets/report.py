"""The report laid out: for each fight its result and chart, its turning points, its maps, and the reckoning."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter

from outflank.core.board.squares import centre
from outflank.core.play.maps.shapes import around_all
from outflank.core.report.fight_report import Account, Report
from outflank.core.report.prose import Table
from outflank.core.report.round_maps import RoundMap
from outflank.core.work import Work
from outflank.gui.paint.strokes import pen, stroke
from outflank.gui.paint.tokens import TokenLook
from outflank.gui.sheets.blocks import (
    GREY,
    GUTTER,
    Block,
    Paint,
    Section,
    beside,
    bookmarked,
    column_width,
    height_of,
    joined,
    kept,
    whole_if_short,
)
from outflank.gui.sheets.chart import chart, number_disc
from outflank.gui.sheets.page import Paper, Printout, printout
from outflank.gui.sheets.plan import FAINT, PrintedMap, figure_symbols, ground_symbols, key
from outflank.gui.sheets.tables import table_blocks
from outflank.gui.sheets.tokens import LETTERED, paint_figures
from outflank.gui.sheets.type import BODY, HEADLINE, SMALL, Marked, band, hanging, heading, masthead, paragraphs, text

_SMALLEST, _LARGEST = 6, 15  # points to a square
_TALLEST = 420
_CROWD = 30  # figures; with more, the maps show the lines of battle and not who is who


def report_sheet(told: Account, paper: Paper, pictures: bool = False) -> Work[Printout]:
    width = paper.room[0]
    sections = [Section(masthead(told.title, told.subtitle, width)), _notes(told.notes, width)]
    sections.append((yield from _tables(told.tables, width)))
    for report in told.fights:
        title = bookmarked(report.title, band(report.title, width, report.subtitle, HEADLINE))
        sections += [_notes(report.notes, width), _result(report, width)._replace(head=title * (len(told.fights) > 1))]
        sections += [(yield from _rounds(report, width, pictures)), (yield from _tables(report.tables, width))]
        yield report.title
    return printout(f"{told.title} · Referee’s report" if told.secrets else told.title, paper, sections)


def _notes(notes: list[str], width: float) -> Section:
    lines = paragraphs(notes, BODY.aside, width, 4)
    return Section(lines) if len(lines) <= 3 else Section(paragraphs(notes, BODY.aside, column_width(width, 2), 4), 2)


def _tables(tables: list[Table], width: float) -> Work[Section]:
    blocks = []
    for each in tables:
        yield each.title
        blocks += [Block(10), *table_blocks(each, column_width(width, 2))]
    return Section(blocks, 2)


def _result(report: Report, width: float) -> Section:
    half = column_width(width, 2)
    result = [*kept(text(report.headline, HEADLINE, half)), *paragraphs(report.result, BODY, half, 1.5)]
    if report.story.turnings:
        result += [Block(8), *heading("Turning points", half)]
    for number, turning in enumerate(report.story.turnings, 1):
        result += [Block(1.5), *hanging(Marked(turning.passage, number_disc(number, SMALL), 14), SMALL, half)]
    drawn = [Block(4), chart(report, half, max(100, min(170, height_of(result) - 36)))] if report.rounds else []
    return Section(beside((0, result), (half + GUTTER, drawn)))


def _paint_trail(painter: QPainter, points: list[QPointF]) -> None:
    stroke(painter, [QLineF(*pair) for pair in pairwise(points)], pen(GREY, 0.07, (1.5, 2.5)))
    painter.setPen(pen(GREY, 0.26))
    painter.drawPoint(points[0])


def round_plan(report: Report, drawn: RoundMap, pictures: bool) -> PrintedMap:
    scene, sides = drawn.sight.scene, {side: number for number, side in enumerate(report.sides)}

    def paint(painter: QPainter, *, scale: float) -> None:
        for trail in drawn.trails:
            _paint_trail(painter, [QPointF(*centre(at, trail.size)) for at in trail.squares])
        looks = {
            each.id: TokenLook(sides.get(each.side, 0), each.size, each.facing, report.marks[each.id], "", each.hp)
            for each in scene.battle.figures
            if each.standing or each.down
        }
        paint_figures(painter, scene.battle.figures, looks, scale)

    return PrintedMap(scene, drawn.area, paint, report.secrets, pictures, drawn.sight.explored, FAINT)


def report_key(report: Report, room: float) -> list[Block]:
    area = around_all(each.area for each in report.maps)
    scenes = {
        (each.sight.scene.battle.map, bool(each.sight.scene.battle.fires)): each.sight.scene for each in report.maps
    }
    ground = {name: swatch for scene in scenes.values() for name, swatch in ground_symbols(scene, report.secrets, area)}
    trail: Paint = partial(_paint_trail, points=[QPointF(0.1, 0.5), QPointF(1, 0.5)])
    symbols = figure_symbols(report.sides, bool(report.rounds)) + [("A move", trail)] * bool(report.rounds)
    notes = ["Each map is of its last round’s end."] * bool(report.rounds)
    return key([*symbols, *ground.items()], notes, room)


def _rows(report: Report, width: float) -> Iterator[tuple[list[RoundMap], int]]:
    """The maps row by row, with how many columns each row has: as many as leave its tokens legible.

    They all show the same ground, unless that would take a row for each.
    """
    least = _SMALLEST if len(report.marks) > _CROWD else LETTERED
    whole, maps = around_all(each.area for each in report.maps), report.maps
    if column_width(width, 2) / whole[2] >= least:
        maps = [each._replace(area=whole) for each in maps]
    while maps:
        count = next(
            count
            for count, scale in ((4, LETTERED), (3, LETTERED), (2, least), (1, 0))
            if all(column_width(width, count) / each.area[2] >= scale for each in maps[:count])
        )
        yield maps[:count], count
        maps = maps[count:]


def _rounds(report: Report, width: float, pictures: bool) -> Work[Section]:
    blocks: list[Block] = []
    for maps, count in _rows(report, width):
        room, drawn, captions = column_width(width, count), [], []
        scale = min(_LARGEST, *(min(room / each.area[2], _TALLEST / each.area[3]) for each in maps))
        scale = min(scale, LETTERED) if count == 1 else scale
        for place, each in enumerate(maps):
            left, plan = place * (room + GUTTER), round_plan(report, each, pictures).block(scale, False)
            end = each.area[2] * scale + GUTTER
            if count == 1 and width - end >= 130:
                title = text(each.title, BODY.strong, width - end)
                captions += [(0.0, [plan]), (end, [*title, *paragraphs(each.passages, SMALL, width - end)])]
            else:
                drawn.append((left, [*text(each.title, BODY.strong, room), plan]))
                captions.append((left, paragraphs(each.passages, SMALL, room)))
        blocks += kept([joined(*drawn), Block(1)]) if drawn else []
        blocks += [*whole_if_short(beside(*captions), 100), Block(7)]
        yield maps[0].title
    return Section(blocks[:-1], head=[*heading("Round by round", width), *report_key(report, width), Block(3)])
