"""Words on the board. They are gathered while it is painted and drawn last, at a size that zoom leaves alone."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from outflank.core.board.squares import Point
from outflank.gui import theme
from outflank.gui.board.camera import Camera
from outflank.gui.board.strokes import pen

Line = tuple[str, str]  # words and their colour


class Callouts:
    def __init__(self) -> None:
        self.pills: list[tuple[Point, str, str]] = []
        self.boxes: list[tuple[QRectF, Sequence[Line], str]] = []

    def pill(self, at: Point, text: str, colour: str) -> None:
        self.pills.append((at, text, colour))

    def box(self, beside: QRectF, lines: Sequence[Line], colour: str) -> None:
        """Several lines, the first in bold, kept clear of an area of squares."""
        self.boxes.append((beside, lines, colour))

    def paint(self, painter: QPainter, camera: Camera, view: QSize, font: QFont) -> None:
        bold, small = QFont(font), QFont(font)
        bold.setBold(True)
        small.setPointSizeF(font.pointSizeF() * 0.85)
        painter.setFont(small)
        metrics = QFontMetricsF(small)
        for at, text, colour in self.pills:
            rect = QRectF(0, 0, metrics.horizontalAdvance(text) + 12, metrics.height() + 3)
            rect.moveCenter(camera.pixel(at))
            _card(painter, rect, colour, rect.height() / 2)
            painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, text)
        metrics = QFontMetricsF(bold)
        for beside, lines, colour in self.boxes:
            widths = (QFontMetricsF(font if n else bold).horizontalAdvance(line[0]) for n, line in enumerate(lines))
            rect = QRectF(0, 0, max(widths) + 20, len(lines) * (metrics.height() + 2) + 10)
            _place(rect, camera.transform.mapRect(beside), view)
            _card(painter, rect, colour, 7)
            for number, (text, ink) in enumerate(lines):
                painter.setFont(font if number else bold)
                painter.setPen(QColor(ink))
                top = rect.top() + 6 + number * (metrics.height() + 2)
                painter.drawText(QRectF(rect.left() + 10, top, rect.width(), metrics.height()), 0, text)


def _card(painter: QPainter, rect: QRectF, colour: str, radius: float) -> None:
    painter.setPen(pen(colour, 1))
    painter.setBrush(theme.tint(theme.CARD, 0.95))
    painter.drawRoundedRect(rect, radius, radius)


def _place(rect: QRectF, beside: QRectF, view: QSize) -> None:
    """Below if there is room, or else above, or else to one side."""
    rect.moveCenter(beside.center())
    if beside.bottom() + rect.height() + 12 <= view.height():
        rect.moveTop(beside.bottom() + 8)
    elif beside.top() - rect.height() - 12 >= 0:
        rect.moveBottom(beside.top() - 8)
    elif beside.left() > view.width() - beside.right():
        rect.moveRight(beside.left() - 8)
    else:
        rect.moveLeft(beside.right() + 8)
    rect.moveLeft(max(4, min(rect.left(), view.width() - rect.width() - 4)))
    rect.moveTop(max(4, min(rect.top(), view.height() - rect.height() - 4)))
