"""The oil template: the block aimed at and the four where a miss lands, at true size, with spare fires."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from outflank.core.board.splash import BLOCK
from outflank.core.board.squares import STEPS
from outflank.core.report.counters import oil_rules, scatter
from outflank.core.report.prose import Passage
from outflank.core.rules.glory.oil import SCATTER_SQUARES
from outflank.gui.base import glyphs
from outflank.gui.paint.strokes import pen, stroke
from outflank.gui.sheets.blocks import BLACK, PALE, Block, Section, joined
from outflank.gui.sheets.tiles import INCH
from outflank.gui.sheets.type import CELL, FINE, LABEL, TITLE, heading, paragraphs, put

_BLOCK, _STRAY = BLOCK * INCH, SCATTER_SQUARES * INCH
_APART = 10  # between the cross and what is in its corners
_USE = (
    "Cut out the cross. Lay its middle on the block aimed at, with the arrow pointing away from the thrower. "
    "A wall stops a stray flask."
)


def oil_template(width: float) -> Section:
    reach = _STRAY + _BLOCK / 2
    corner = (width - _BLOCK) / 2 - _APART

    def paint(painter: QPainter) -> None:
        painter.translate(width / 2, reach)
        _paint_cross(painter)
        for side in (-1, 1):
            _paint_fire(painter, side * (_BLOCK + _APART), _BLOCK + _APART)
        painter.translate(_BLOCK / 2 + _APART + corner / 2, -_BLOCK - 4)
        _paint_diagonal(painter)

    words = paragraphs([*oil_rules(), Passage(aside=_USE)], FINE, corner, 2)
    drawing = joined((0, [Block(2 * reach + _APART, paint)]), (0, words))
    return Section([drawing], head=[*heading("Flaming oil", width), Block(3)])


def _paint_block(painter: QPainter, x: float, y: float, side: float, weight: float) -> None:
    half = side / 2
    stroke(painter, [QLineF(x - half, y, x + half, y), QLineF(x, y - half, x, y + half)], pen(PALE, 0.3))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(pen(BLACK, weight))
    painter.drawRect(QRectF(x - half, y - half, side, side))


def paint_arrow(painter: QPainter, line: QLineF, head: float) -> None:
    stroke(painter, [line], pen(BLACK, head / 8))
    painter.save()
    painter.translate(line.p2())
    painter.rotate(-line.angle())
    painter.setBrush(QColor(BLACK))
    painter.drawPolygon([QPointF(), QPointF(-head, -head / 3), QPointF(-head, head / 3)])
    painter.restore()


def _paint_cross(painter: QPainter) -> None:
    for faces, way, turn in scatter():
        x, y = (step * _STRAY for step in STEPS[turn])
        _paint_block(painter, x, y, _BLOCK, 0.5)
        put(painter, x - INCH / 2, y - INCH / 2 - 6, faces, TITLE, align=0.5)
        put(painter, x - INCH / 2, y - INCH / 2 + 13, way, CELL, align=0.5)
    _paint_block(painter, 0, 0, _BLOCK, 1.8)
    paint_arrow(painter, QLineF(0, INCH * 0.7, 0, -INCH * 0.7), 12)
    glyphs.draw(painter, "bottle-tonic-outline", -INCH / 2, -INCH / 2 - 6, 24, BLACK)
    put(painter, -INCH / 2, -INCH / 2 + 13, "a hit", CELL, align=0.5)
    put(painter, 5, INCH * 0.7 - 3, "from the thrower", LABEL)


def _paint_fire(painter: QPainter, x: float, y: float) -> None:
    _paint_block(painter, x, y, _BLOCK, 0.5)
    for dx, dy in STEPS[1::2]:
        glyphs.draw(painter, "fire", x + dx * INCH / 2, y + dy * INCH / 2, 26, PALE)
    put(painter, x - INCH + 5, y + INCH - 7, "Burning oil", LABEL)


def _paint_diagonal(painter: QPainter) -> None:
    """Paint the diagonal oil template. It is reduced, since a cross laid at an angle would miss the squares."""
    square = 17
    painter.translate(0, -8)
    for faces, _, turn in scatter():
        x, y = (step * SCATTER_SQUARES * square for step in STEPS[(turn + 1) % 8])
        _paint_block(painter, x, y, BLOCK * square, 0.5)
        put(painter, x - square / 2, y - square / 2, faces, CELL.strong, align=0.5)
    _paint_block(painter, 0, 0, BLOCK * square, 1.2)
    paint_arrow(painter, QLineF(-11, 11, 11, -11), 6)
    put(painter, 0, 3 * square + 9, "A throw along a diagonal (not to scale)", LABEL, align=0.5)
