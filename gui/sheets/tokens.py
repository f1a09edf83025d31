"""Tokens on paper. They fill more of a square than the board's, to leave room for a mark that can be read."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from outflank.core.model.figure import Figure
from outflank.gui.paint.strokes import pen, stroke
from outflank.gui.paint.tokens import TokenLook, side_shape
from outflank.gui.sheets.blocks import BLACK, WHITE
from outflank.gui.sheets.type import LABEL, SMALLEST_TYPE, put, width_of

LETTERED = 12  # points to a square, from which a token has room for two letters
_RADIUS, _NOSE = 0.41, 0.16  # squares
_FILLS = (WHITE, "#d0d0d0")


def _paint_mark(painter: QPainter, mark: str, across: float) -> None:
    """Write as much of a mark as fits on a token so many points across: all of it, its number, or its first letter."""
    style = LABEL.strong._replace(size=SMALLEST_TYPE)
    number = mark[len(mark.rstrip("0123456789")) :]
    for words in filter(None, (mark, number or mark[:1]) if across >= SMALLEST_TYPE + 1 else ()):
        if (wide := width_of(words, style)) <= across:
            size = max(SMALLEST_TYPE, min(0.52 * across, SMALLEST_TYPE * 0.74 * across / max(wide, 1)))
            put(painter, 0, 0, words, style._replace(size=round(size, 1)), align=0.5)
            return


def _paint_body(painter: QPainter, look: TokenLook, radius: float, nose: bool) -> None:
    if nose:
        base, length = radius * (1.12 if look.facing % 2 and look.side else 0.9), _NOSE * (0.7 + 0.3 * look.size)
        painter.save()
        painter.rotate(45 * look.facing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(BLACK))
        tip = base + 0.04 + length
        painter.drawPolygon([QPointF(0, -tip), *(QPointF(side * 2.3 * length, 2 * length - tip) for side in (1, -1))])
        painter.restore()
    painter.setPen(pen(BLACK, 0.035))
    painter.setBrush(QColor(_FILLS[look.side % 2]))
    painter.drawPath(side_shape(look.side, radius))


def paint_token_at(painter: QPainter, look: TokenLook, x: float, y: float, scale: float, nose: bool = True) -> None:
    """Paint a token at a place in points, with `scale` points to a square. The fallen are a cross."""
    radius = _RADIUS + (look.size - 1) * 0.45
    painter.save()
    painter.translate(x, y)
    painter.save()
    painter.scale(scale, scale)
    if look.health:
        _paint_body(painter, look, radius, nose)
    else:
        cross = [QLineF(-0.24, -0.24, 0.24, 0.24), QLineF(-0.24, 0.24, 0.24, -0.24)]
        stroke(painter, cross, pen(WHITE, 0.3))
        stroke(painter, cross, pen(BLACK, 0.11))
    painter.restore()
    if look.health:
        _paint_mark(painter, look.mark, 2 * radius * scale)
    painter.restore()


def paint_figures(painter: QPainter, figures: Iterable[Figure], looks: Mapping[int, TokenLook], scale: float) -> None:
    """Paint the tokens of those in `looks` on a map that is drawn in squares, at `scale` points to a square."""
    painter.save()
    painter.scale(1 / scale, 1 / scale)
    for figure in sorted((each for each in figures if each.id in looks), key=lambda each: each.standing):
        x, y = figure.centre
        paint_token_at(painter, looks[figure.id], x * scale, y * scale, scale)
    painter.restore()
