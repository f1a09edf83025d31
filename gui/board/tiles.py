"""A layer of the board that is painted once and then only copied, in tiles so that panning stays cheap."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPixmap

from outflank.gui.base import theme
from outflank.gui.base.theme import qcolor
from outflank.gui.paint.camera import Camera

SIDE = 256
MOST_KEPT = 160


class TileCache:
    def __init__(self, opaque: bool = False) -> None:
        self._opaque = opaque
        self._key: object = None
        self._tiles: dict[tuple[int, int], QPixmap] = {}

    def draw(
        self,
        painter: QPainter,
        camera: Camera,
        view: QSize,
        key: object,
        paint: Callable[[QPainter, QRectF], None],
        bounds: QRectF | None = None,
    ) -> None:
        """Draw the tiles in view, painting any that are missing.

        `paint` works in squares, and is called again only when `key`, the zoom or the theme changes.
        """
        ratio = painter.device().devicePixelRatioF()
        if (key, camera.scale, ratio, theme.is_dark()) != self._key or len(self._tiles) > MOST_KEPT:
            self._key, self._tiles = (key, camera.scale, ratio, theme.is_dark()), {}
        left, top, across = camera.origin.x(), camera.origin.y(), SIDE / camera.scale
        for row in range(-top // SIDE, (view.height() - top) // SIDE + 1):
            for column in range(-left // SIDE, (view.width() - left) // SIDE + 1):
                area = QRectF(column * across, row * across, across, across)
                if bounds is not None and not bounds.intersects(area):
                    continue
                if (column, row) not in self._tiles:
                    self._tiles[column, row] = self._painted(area, camera.scale, ratio, paint)
                painter.drawPixmap(QPoint(left + column * SIDE, top + row * SIDE), self._tiles[column, row])

    def _painted(self, area: QRectF, scale: int, ratio: float, paint: Callable[[QPainter, QRectF], None]) -> QPixmap:
        tile = QPixmap(round(SIDE * ratio), round(SIDE * ratio))
        tile.setDevicePixelRatio(ratio)
        tile.fill(qcolor(theme.TABLE) if self._opaque else Qt.GlobalColor.transparent)
        with QPainter(tile) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(scale, scale)
            painter.translate(-area.topLeft())
            paint(painter, area)
        return tile
