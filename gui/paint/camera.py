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
    def __init__(self, scale: int = 40, origin: QPoint | None = None) -> None:
        self.scale = scale  # pixels to a square
        self.origin = origin or QPoint()
        # What rounding took from the last zoom, so that the many small steps of a pinch add up.
        self._exact_scale, self._rounded_off = float(scale), QPointF()
        self.fitted: Area | None = None  # kept in view through resizing, until the referee pans or zooms

    def fit(self, area: Area, view: QSize) -> None:
        left, top, across, down = area
        width, height = _room(view)
        self.scale = scale_to_fit(area, view)
        spare = QPoint(width - self.scale * across, height - self.scale * down) / 2
        self.origin = QPoint(RULER, RULER) + spare - QPoint(left, top) * self.scale
        self.fitted = area

    def zoom(self, factor: float, about: QPointF) -> None:
        """Come closer by a factor, keeping one pixel where it is."""
        x, y = self.point(about - self._rounded_off)
        before = self._exact_scale if round(self._exact_scale) == self.scale else self.scale
        self._exact_scale = max(SMALLEST, min(LARGEST, before * factor))
        self.scale = round(self._exact_scale)
        origin = about - QPointF(x, y) * self.scale
        self.origin = origin.toPoint()
        self._rounded_off = origin - self.origin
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
