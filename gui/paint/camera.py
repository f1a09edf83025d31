"""Which part of the map is on screen. Both scale and origin are whole pixels, which keeps lines crisp."""

from collections.abc import Sequence
from math import floor

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize
from PySide6.QtGui import QPolygonF, QTransform

from outflank.core.board.map import Area
from outflank.core.board.squares import Point, Square

SMALLEST, LARGEST, LARGEST_FIT = 2, 160, 76
RULER = 24  # pixels for the letters and numbers
FOOT = 28  # pixels for the line of advice
_MARGIN = 10


def _room(view: QSize) -> tuple[int, int]:
    return view.width() - RULER - _MARGIN, view.height() - RULER - FOOT


def scale_to_fit(area: Area, view: QSize) -> int:
    """The most pixels to a square at which an area fits a view."""
    width, height = _room(view)
    return max(SMALLEST, min(width // area[2], height // area[3], LARGEST_FIT))


class Camera:
    def __init__(self) -> None:
        self.scale = 40  # pixels to a square
        self.origin = QPoint()
        self.fitted: Area | None = None  # kept in view through resizing, until the referee pans or zooms

    def fit(self, area: Area, view: QSize) -> None:
        left, top, across, down = area
        width, height = _room(view)
        self.scale = scale_to_fit(area, view)
        spare = QPoint(width - self.scale * across, height - self.scale * down) / 2
        self.origin = QPoint(RULER, RULER) + spare - QPoint(left, top) * self.scale
        self.fitted = area

    def zoom(self, notches: float, about: QPointF) -> None:
        x, y = self.point(about)
        wanted = round(self.scale * 1.2**notches)
        if wanted == self.scale:
            wanted += 1 if notches > 0 else -1
        self.scale = max(SMALLEST, min(LARGEST, wanted))
        self.origin = (about - QPointF(x, y) * self.scale).toPoint()
        self.fitted = None

    def pan(self, by: QPoint) -> None:
        self.origin = self.origin + by
        self.fitted = None

    def follow(self, points: Sequence[Point], view: QSize) -> None:
        """Bring some points into view.

        If they are not all in it, centre them, or only the last if they are too far apart.
        """
        room = QRectF(RULER, RULER, view.width() - RULER, view.height() - RULER)
        pixels, half = QPolygonF([self.pixel(point) for point in points]), self.scale / 2
        box = pixels.boundingRect().adjusted(-half, -half, half, half)
        if points and not room.contains(box):
            fits = box.width() < room.width() and box.height() < room.height()
            self.pan((room.center() - (box.center() if fits else self.pixel(points[-1]))).toPoint())

    def point(self, pixel: QPointF) -> Point:
        return (pixel.x() - self.origin.x()) / self.scale, (pixel.y() - self.origin.y()) / self.scale

    def square(self, pixel: QPointF, size: int = 1) -> Square:
        """The top-left square of the block of that size whose centre is nearest."""
        x, y = self.point(pixel)
        return floor(x - size / 2 + 0.5), floor(y - size / 2 + 0.5)

    def pixel(self, point: Point) -> QPointF:
        return QPointF(self.origin) + QPointF(*point) * self.scale

    @property
    def transform(self) -> QTransform:
        return QTransform(self.scale, 0, 0, self.scale, self.origin.x(), self.origin.y())
