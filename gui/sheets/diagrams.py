"""The rules card's diagrams: the arcs, reach from the second rank, and where a missed flask lands."""

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter

from outflank.core.board.squares import ARCS, STEPS
from outflank.core.model.battle import titled
from outflank.core.model.dice import signed
from outflank.core.report.counters import scatter
from outflank.core.report.play_card import ArcsTold
from outflank.core.report.prose import Passage
from outflank.gui.base import glyphs
from outflank.gui.paint.strokes import pen
from outflank.gui.paint.tokens import TokenLook
from outflank.gui.sheets.blocks import BLACK, WHITE, Block, Paint, height_of, joined
from outflank.gui.sheets.oil import paint_arrow
from outflank.gui.sheets.tokens import paint_token_at
from outflank.gui.sheets.type import CELL, LABEL, Style, paragraphs, put

_SQUARE = 24
_SHADES = {"front": WHITE, "flank": "#e0e0e0", "rear": "#b8b8b8"}


def _paint_square(painter: QPainter, x: float, y: float, fill: str = WHITE, side: float = _SQUARE) -> None:
    painter.setPen(pen(BLACK, 0.4))
    painter.setBrush(QColor(fill))
    painter.drawRect(QRectF(x * side, y * side, side, side))


def _captioned(paint: Paint, across: float, down: float, words: list[Passage], room: float, style: Style) -> Block:
    """A drawing with its words beside it."""
    caption = paragraphs(words, style, room - across - 7, 2)
    top = Block(max(0, down - height_of(caption)) / 2)
    return joined((0.5, [Block(2), Block(down, paint), Block(4)]), (across + 7, [Block(2), top, *caption, Block(4)]))


def arcs_diagram(arcs: ArcsTold, room: float, style: Style) -> Block:
    def paint(painter: QPainter) -> None:
        for (dx, dy), arc in zip(STEPS, arcs.around, strict=True):
            _paint_square(painter, dx + 1, dy + 1, _SHADES[arc])
            x, y, bonus = (dx + 1.5) * _SQUARE, (dy + 1.5) * _SQUARE, arcs.bonus[arc]
            put(painter, x, y + 5.5 * bool(bonus), arc, LABEL._replace(colour=BLACK), align=0.5)
            put(painter, x, y - 4, signed(bonus) * bool(bonus), CELL.strong._replace(size=11), align=0.5)
        paint_token_at(painter, TokenLook(0, 1, 0, "", "", 1), 1.5 * _SQUARE, 1.5 * _SQUARE, _SQUARE * 0.8)

    def told(arc: str, bonus: int, shielded: bool) -> Passage:
        parts = [f"{signed(bonus)} to hit"] * bool(bonus) + ["a shield counts" if shielded else "no shield"]
        return Passage(f"{titled(arc)}:", f"{', '.join(parts)}.")

    words = [told(arc, arcs.bonus[arc], arcs.shielded[arc]) for arc in ARCS]
    return _captioned(paint, 3 * _SQUARE, 3 * _SQUARE, words, room, style)


def reach_diagram(room: float, style: Style) -> Block:
    def paint(painter: QPainter) -> None:
        for x, (side, facing, name) in enumerate(((0, 2, "long"), (0, 2, "ally"), (1, 6, "foe"))):
            _paint_square(painter, x, 0)
            paint_token_at(painter, TokenLook(side, 1, facing, "", "", 1), (x + 0.5) * _SQUARE, _SQUARE / 2, 19)
            put(painter, (x + 0.5) * _SQUARE, _SQUARE + 6, name, LABEL, align=0.5)
        paint_arrow(painter, QLineF(_SQUARE / 2, _SQUARE / 2, 2.5 * _SQUARE, _SQUARE / 2), 7)

    words = [Passage("Second rank:", "a long weapon strikes over an ally, but not over a foe.")]
    return _captioned(paint, 3 * _SQUARE, _SQUARE + 10, words, room, style)


def oil_diagram(room: float, style: Style) -> Block:
    def paint(painter: QPainter) -> None:
        for faces, way, turn in scatter():
            dx, dy = STEPS[turn]
            _paint_square(painter, dx + 1, dy + 1)
            x, y = (dx + 1.5) * _SQUARE, (dy + 1.5) * _SQUARE
            put(painter, x, y - 4, faces, CELL.strong._replace(size=10), align=0.5)
            put(painter, x, y + 5.5, way, LABEL._replace(colour=BLACK), align=0.5)
        _paint_square(painter, 1, 1, _SHADES["flank"])
        glyphs.draw(painter, "fire", 1.5 * _SQUARE, 1.5 * _SQUARE, 16, BLACK)
        paint_arrow(painter, QLineF(1.5 * _SQUARE, 3 * _SQUARE + 12, 1.5 * _SQUARE, 3 * _SQUARE + 2), 5)
        put(painter, 1.5 * _SQUARE + 5, 3 * _SQUARE + 8, "thrower", LABEL)

    words = [Passage("A miss:", "roll a d6 for where it lands."), Passage(text="Each block is 10 ft across.")]
    return _captioned(paint, 3 * _SQUARE, 3 * _SQUARE + 12, words, room, style)
