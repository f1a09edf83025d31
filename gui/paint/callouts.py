"""Words on the board. They are gathered while it is painted and drawn last, at a size that zoom leaves alone."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import chain
from math import inf

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from outflank.core.board.squares import Point
from outflank.core.engine.scene import Scene
from outflank.core.model.figure import Figure
from outflank.gui.base import theme
from outflank.gui.base.theme import Colour, qcolor
from outflank.gui.paint.camera import Camera
from outflank.gui.paint.strokes import around, pen

Line = tuple[str, Colour]  # words and their colour
_RIM = 0.12  # squares between a token and the edge of its square
# Where a pill is tried, in squares: on the spot, and then further and further from it.
_NUDGES = sorted(((x / 2, y / 4) for x in range(-2, 3) for y in range(-5, 6)), key=lambda by: by[0] ** 2 + by[1] ** 2)
_FURTHEST = max(_NUDGES)
_SPECK = 14  # pixels a square, under which tokens are too small to keep clear of


class Callouts:
    def __init__(self) -> None:
        self.pills: list[tuple[Point, str, Colour]] = []
        self.boxes: list[tuple[QRectF, Sequence[Line], Colour]] = []
        self.places: list[QRectF] = []  # in pixels, where each has been painted
        self._subjects: dict[int, Figure] = {}  # by a pill's number

    def pill(self, at: Point, text: str, colour: Colour) -> None:
        self.pills.append((at, text, colour))

    def pill_over(self, figure: Figure, text: str, colour: Colour) -> None:
        """Add a pill about a figure. If it has to make way for others, a line joins it to the figure."""
        self._subjects[len(self.pills)] = figure
        self.pill((figure.centre[0], figure.at[1] - 0.1), text, colour)

    def box(self, beside: QRectF, lines: Sequence[Line], colour: Colour) -> None:
        """Add a box of several lines, the first in bold, kept clear of an area of squares."""
        self.boxes.append((beside, lines, colour))

    def paint(self, painter: QPainter, camera: Camera, view: QSize, font: QFont, scene: Scene | None = None) -> None:
        """Paint the callouts. They keep off one another, and off the figures of the scene if one is given."""
        self.places = []
        bold, small = QFont(font), QFont(font)
        bold.setBold(True)
        small.setPointSizeF(font.pointSizeF() * 0.85)
        painter.setFont(small)
        metrics = QFontMetricsF(small)
        for number, (at, text, colour) in enumerate(self.pills):
            rect = QRectF(0, 0, metrics.horizontalAdvance(text) + 12, metrics.height() + 3)
            rect.moveCenter(camera.pixel(at))
            stride = max(camera.scale, 2 * rect.height())  # among small squares, pills still need their own room
            across, down = stride * _FURTHEST[0], stride * _FURTHEST[1]
            figure = self._subjects.get(number)
            first = [rect, *_round(rect, figure, camera)] if figure else []
            choices = chain(first, (rect.translated(x * stride, y * stride) for x, y in _NUDGES))
            span = reduce(QRectF.united, first, rect.adjusted(-across, -down, across, down))
            usual, rect = rect, self._settle(choices, span, camera, scene)
            if figure and rect != usual:
                _join(painter, rect, figure, camera, colour)
            _card(painter, rect, colour, rect.height() / 2)
            painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, text)
        metrics = QFontMetricsF(bold)
        for beside, lines, colour in self.boxes:
            widths = (QFontMetricsF(font if n else bold).horizontalAdvance(line[0]) for n, line in enumerate(lines))
            rect = QRectF(0, 0, max(widths) + 20, len(lines) * (metrics.height() + 2) + 10)
            places = _beside(rect, camera.transform.mapRect(beside), view, camera.scale)
            rect = self._settle(places, reduce(QRectF.united, places), camera, scene)
            _card(painter, rect, colour, 7)
            for number, (text, ink) in enumerate(lines):
                painter.setFont(font if number else bold)
                painter.setPen(qcolor(ink))
                top = rect.top() + 6 + number * (metrics.height() + 2)
                painter.drawText(QRectF(rect.left() + 10, top, rect.width(), metrics.height()), 0, text)

    def _settle(self, choices: Iterable[QRectF], span: QRectF, camera: Camera, scene: Scene | None) -> QRectF:
        """The first place that hides nothing, or else the one that hides least: of other words, then of tokens."""
        tokens, words = _tokens_in(span, camera, scene), list(filter(span.intersects, self.places))
        best, least = QRectF(), (inf, inf)
        for rect in choices:
            if (covered := (_covered(rect, words), _covered(rect, tokens))) < least:
                best, least = rect, covered
            if not any(covered):
                break
        self.places.append(best)
        return best


def _tokens_in(pixels: QRectF, camera: Camera, scene: Scene | None) -> list[QRectF]:
    if scene is None or camera.scale < _SPECK:
        return []
    transform = camera.transform
    box = transform.inverted()[0].mapRect(pixels).toAlignedRect()
    figures = scene.standing_in(scene.battle.map.squares((box.x(), box.y(), box.width(), box.height())))
    return [transform.mapRect(around(each, -_RIM)) for each in figures]


def _covered(rect: QRectF, others: Iterable[QRectF]) -> float:
    return sum([each.width() * each.height() for each in map(rect.intersected, filter(rect.intersects, others))])


def _round(pill: QRectF, figure: Figure, camera: Camera) -> list[QRectF]:
    """Places for a pill over a figure, to its right, to its left and under it."""
    body = camera.transform.mapRect(around(figure))
    across, down = (body.width() + pill.width()) / 2, (body.height() + pill.height()) / 2
    ways = (0, -down), (across, 0), (-across, 0), (0, down)
    return [pill.translated(body.center() + QPointF(*by) - pill.center()) for by in ways]


def _join(painter: QPainter, pill: QRectF, figure: Figure, camera: Camera, colour: Colour) -> None:
    line = QLineF(pill.center(), camera.pixel(figure.centre))
    line.setLength(line.length() - (figure.size / 2 - 2 * _RIM) * camera.scale)
    painter.setPen(pen(colour, 1.5))
    painter.drawLine(line)


def _card(painter: QPainter, rect: QRectF, colour: Colour, radius: float) -> None:
    painter.setPen(pen(colour, 1))
    painter.setBrush(theme.tint(theme.CARD, 0.95))
    painter.drawRoundedRect(rect, radius, radius)


def _beside(rect: QRectF, beside: QRectF, view: QSize, scale: int) -> list[QRectF]:
    """Places to try for a box: below, above, right and left, and then a little further off.

    Those that the view pushes back come last.
    """
    across, down = (beside.width() + rect.width()) / 2 + 8, (beside.height() + rect.height()) / 2 + 8
    places = []
    for gap in (0, scale, 2 * scale):
        for by in ((0, down + gap), (0, -down - gap), (across + gap, 0), (-across - gap, 0)):
            place = rect.translated(beside.center() + QPointF(*by) - rect.center())
            place.moveLeft(max(4, min(place.left(), view.width() - rect.width() - 4)))
            place.moveTop(max(4, min(place.top(), view.height() - rect.height() - 4)))
            places.append(place)
    return sorted(places, key=beside.intersects)
