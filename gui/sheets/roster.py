"""The summary's stat lines, with a box for everything that is crossed off in a fight."""

from itertools import accumulate
from math import ceil

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter

from outflank.core.engine.scene import Scene
from outflank.core.report.summary import COLUMNS, LEGEND, GroupMorale, Side, StatLine, Summary
from outflank.gui.paint import tokens
from outflank.gui.paint.strokes import pen, stroke
from outflank.gui.sheets.blocks import BLACK, PALE, Block, Section, beside, joined, kept, rule
from outflank.gui.sheets.plan import paint_token_at
from outflank.gui.sheets.type import CELL, FINE, HEADING, LABEL, Marked, put, run_on, text, width_of

BOX, BOXES_A_ROW, MOST_BOXES = 5.8, 20, 200
_WIDTHS = (19, 72, 50, 31, 60, 55, 27, 62)  # the token, the name, and COLUMNS; the boxes have the rest
_LEFTS = (0, *accumulate(_WIDTHS))
_COUNT = 20  # room for the number before a row of boxes
_ROW = BOX + 1.6


def roster(scene: Scene, says: Summary, width: float) -> list[Section]:
    looks, blocks = scene.remembered(tokens.looks), []
    for side in says.sides:
        head = _heading(side, width)
        body = [block for line in side.lines for block in _stat_line(line, looks.get(line.figure.id), width)]
        if side.morale:
            body[-1:] = [*kept(body[-1:]), *(row for nerve in side.morale for row in _morale(nerve, width))]
        blocks += [Block(3.5), *head, *(block._replace(heading=tuple(head)) for block in body)]
    return [Section([*blocks[1:-1], *kept(blocks[-1:]), *text(LEGEND, LABEL.aside, width, align=1)])] if blocks else []


def _heading(side: Side, width: float) -> list[Block]:
    def paint(painter: QPainter) -> None:
        for left, name in zip((*_LEFTS[2:-1], _LEFTS[-1] + _COUNT), (*COLUMNS, "Hit points"), strict=True):
            put(painter, left, 8.4, name, LABEL)

    columns, short = Block(HEADING.leading, paint), width_of(side.name, HEADING) < _LEFTS[2] - 4
    name = text(side.name, HEADING, width)
    return kept(
        [*([joined((0, name), (0, [columns]))] if short else [*name, columns]), rule(width, 0.6, above=0.5, below=1.5)]
    )


def _stat_line(line: StatLine, look: tokens.TokenLook | None, width: float) -> list[Block]:
    def paint_token(painter: QPainter) -> None:
        if look:
            paint_token_at(painter, look._replace(size=1, facing=0, health=1), 7.5, 10.5, 17)

    figure = line.figure
    cells = [
        (_LEFTS[place] - _LEFTS[1], text(words, CELL if place > 1 else CELL.strong, _WIDTHS[place] - 3))
        for place, words in enumerate((figure.name, *line.cells), 1)
    ]
    details = text(line.details, FINE, _LEFTS[-1] - _LEFTS[1] - 3)
    tallies = [_hit_points(figure.hp, figure.max_hp)]
    tallies += [block for name, count in line.supplies for block in _supply(name, count, width - _LEFTS[-1])]
    numbers = joined(*cells)._replace(keep_with_next=bool(details))
    *rows, last = beside((0, [Block(18, paint_token)]), (_LEFTS[1], [numbers, *details]), (_LEFTS[-1], tallies))
    return [*rows, *kept([last]), rule(width, 0.25, PALE, above=1.2, below=1.5)]


def _paint_box(painter: QPainter, box: QRectF, struck: bool = False, round: bool = False) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(pen(BLACK, 0.4))
    if round:
        painter.drawEllipse(box.adjusted(0.7, 0.7, -0.7, -0.7))
    else:
        painter.drawRect(box)
    if struck:
        stroke(painter, [QLineF(box.bottomLeft(), box.topRight())], pen(BLACK, 0.6))


def _box(number: int, top: float) -> QRectF:
    """Where one hit point's box goes. They go in fives."""
    row, place = divmod(number, BOXES_A_ROW)
    return QRectF(_COUNT + place * BOX + place // 5 * 2.4, top + row * _ROW, BOX, BOX)


def _hit_points(left: int, whole: int) -> Block:
    shown = min(whole, MOST_BOXES)
    bottom = 2.3 + ceil(shown / BOXES_A_ROW) * _ROW

    def paint(painter: QPainter) -> None:
        put(painter, _COUNT - 3, CELL.leading / 2, str(left), CELL.strong, align=1)
        for number in range(shown):
            _paint_box(painter, _box(number, 2.3), struck=number >= left)
        if whole > shown:
            put(painter, _COUNT, bottom + 4, f"and {whole - shown} more, of {whole}", LABEL)

    return Block(bottom + LABEL.leading * (whole > shown) + 0.7, paint)


def _supply(name: str, count: int, room: float) -> list[Block]:
    """Lay out a supply to tick off: a ring for each, or just the number when that would take more than two rows."""
    short = width_of(name, LABEL) < _COUNT - 2
    if count > 2 * BOXES_A_ROW:
        return [joined((_COUNT, text(f"{name}: {count}", LABEL, room - _COUNT)))]

    def paint(painter: QPainter) -> None:
        put(painter, _COUNT - 3, LABEL.leading / 2, name * short, LABEL, align=1)
        for number in range(count):
            _paint_box(painter, _box(number, 1.4), round=True)

    rings = Block(ceil(count / BOXES_A_ROW) * _ROW + 1.2, paint)
    return [rings] if short else [joined((_COUNT, text(name, LABEL, room - _COUNT))), rings]


def _morale(nerve: GroupMorale, width: float) -> list[Block]:
    def box(used: bool) -> Block:
        return Block(0, lambda painter: _paint_box(painter, QRectF(0, 3.3, BOX, BOX), used))

    entries = [Marked(nerve.score), *(Marked(when, box(used), BOX + 3) for when, used in nerve.triggers.items())]
    return beside((_LEFTS[1], run_on(entries, width - _LEFTS[1])))
