"""The letters and numbers of the squares. They hug the map, or the edge of the view when the map runs past it."""

from math import ceil

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from outflank.core.board.map import Map
from outflank.core.board.squares import column_name
from outflank.gui.base import theme
from outflank.gui.base.theme import Colour, qcolor
from outflank.gui.paint.camera import RULER, Camera

_DEPTH = RULER - 4
_SPACING = 24  # pixels that a label needs


class EdgeLabels:
    def __init__(self) -> None:
        self._key: object = None
        self._letters = self._numbers = QPixmap()

    def paint(self, painter: QPainter, camera: Camera, plan: Map, board: QWidget, ink: Colour) -> None:
        scale, (x, y), (width, height) = camera.scale, camera.origin.toTuple(), board.size().toTuple()
        key = (scale, x, y, width, height, plan.width, plan.height, board.devicePixelRatioF(), ink, theme.is_dark())
        if key != self._key:
            self._key, every = key, ceil(_SPACING / scale)
            columns = ((x + n * scale + scale // 2, n) for n in range(0, plan.width, every))
            rows = ((y + n * scale + scale // 2, n) for n in range(0, plan.height, every))
            letters = [(QRect(at - 20, 0, 40, _DEPTH), column_name(n)) for at, n in columns if RULER < at < width]
            numbers = [(QRect(-3, at - 10, _DEPTH + 6, 20), str(n + 1)) for at, n in rows if RULER < at < height]
            self._letters = _strip(board, width, _DEPTH, letters, ink, y < RULER)
            self._numbers = _strip(board, _DEPTH, height, numbers, ink, x < RULER)
        painter.drawPixmap(0, max(0, y - RULER), self._letters)
        painter.drawPixmap(max(0, x - RULER), 0, self._numbers)


def _strip(
    board: QWidget, width: int, height: int, labels: list[tuple[QRect, str]], ink: Colour, over_the_map: bool
) -> QPixmap:
    ratio, font = board.devicePixelRatioF(), board.font()
    font.setPointSizeF(font.pointSizeF() * 0.8)
    strip = QPixmap(round(width * ratio), round(height * ratio))
    strip.setDevicePixelRatio(ratio)
    strip.fill(qcolor(theme.TABLE) if over_the_map else Qt.GlobalColor.transparent)
    with QPainter(strip) as painter:
        painter.setFont(font)
        painter.setPen(qcolor(ink))
        for rect, text in labels:
            painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, text)
    return strip
