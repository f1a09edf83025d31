"""The chart of each side's hit points through a fight."""

from itertools import count
from math import ceil

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from outflank.core.model.battle import titled
from outflank.core.report.fight_report import CHART, Report
from outflank.gui.paint.strokes import pen, stroke
from outflank.gui.sheets.blocks import BLACK, PALE, WHITE, Block, joined
from outflank.gui.sheets.type import LABEL, Marked, Style, heading, put, run_on

_LEFT, _TOP, _BOTTOM = 20, 7, 12
_DASHES = (None, (3, 2.6), (0.01, 2.2), (7, 3))
_DISC = 4.8


def _round_step(span: int, most: int) -> int:
    """The least of 1, 2, 5, 10, 20 and so on that cuts `span` into no more than `most` parts."""
    steps = (int(f"{digit}{'0' * zeros}") for zeros in count() for digit in (1, 2, 5))
    return next(step for step in steps if step * most >= span)


def _paint_number(painter: QPainter, x: float, y: float, number: int) -> None:
    painter.setPen(pen(BLACK, 0.5))
    painter.setBrush(QColor(WHITE))
    painter.drawEllipse(QPointF(x, y), _DISC, _DISC)
    put(painter, x, y, str(number), LABEL.strong, align=0.5)


def number_disc(number: int, style: Style) -> Block:
    """A number in a ring, to hang beside a line of type."""
    return Block(style.leading, lambda painter: _paint_number(painter, _DISC + 0.5, style.leading / 2, number))


def _paint_line(painter: QPainter, points: list[QPointF], number: int) -> None:
    painter.setPen(pen((BLACK, "#8c8c8c")[number // len(_DASHES) % 2], 1.1, _DASHES[number % len(_DASHES)]))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawPolyline(points)


def chart(report: Report, width: float, height: float) -> Block:
    lines, rounds = report.story.hit_points, report.rounds
    most = max((left for line in lines.values() for _, left in line), default=0) or 1
    step = _round_step(most, 5)
    top, frame = ceil(most / step) * step, QRectF(_LEFT, _TOP, width - _LEFT - 1, height - _TOP - _BOTTOM)

    def point(time: float, left: int) -> QPointF:
        return QPointF(frame.left() + frame.width() * time / rounds, frame.bottom() - frame.height() * left / top)

    def paint(painter: QPainter) -> None:
        for level in range(0, top + 1, step):
            stroke(painter, [QLineF(point(0, level), point(rounds, level))], pen(PALE if level else BLACK, 0.3))
            put(painter, _LEFT - 3, point(0, level).y(), f"{level:,}", LABEL, align=1)
        every = _round_step(rounds, 15)
        ticks = [point(number, 0) for number in range(0, rounds + 1, 1 if rounds <= 50 else every)]
        stroke(painter, [QLineF(tick, tick + QPointF(0, 3)) for tick in ticks], pen(BLACK, 0.3))
        for number in range(every, rounds + 1, every):
            name = f"Round {number}" if rounds <= 6 else str(number)
            put(painter, point(number - 0.5, 0).x(), frame.bottom() + 7, name, LABEL, align=0.5)
        for number, line in enumerate(lines.values()):
            ends = [*(time for time, _ in line[1:]), rounds]
            steps = [point(at, left) for (time, left), end in zip(line, ends, strict=True) for at in (time, end)]
            _paint_line(painter, steps, number)
        discs: list[QPointF] = []
        for number, turning in enumerate(report.story.turnings, 1):
            at = point(turning.time, turning.left)
            at.setY(min(at.y(), frame.bottom() - _DISC - 1))
            while any(QLineF(at, other).length() < 2 * _DISC for other in discs):
                at += QPointF(0, _DISC if discs[-1].y() < frame.center().y() else -_DISC)
            if frame.adjusted(0, -_DISC, 0, 0).contains(at):  # a long list has more than there is room for
                discs.append(at)
                _paint_number(painter, at.x(), at.y(), number)

    def sample(number: int) -> Block:
        return Block(0, lambda painter: _paint_line(painter, [QPointF(0, 6.3), QPointF(17, 6.3)], number))

    legend = run_on([Marked(titled(side), sample(number), 21) for number, side in enumerate(lines)], width - _LEFT)
    drawn = joined((0, [*heading(CHART, width), Block(height, paint)]))
    return joined((0, [drawn]), (_LEFT, [Block(drawn.height), *legend]))
