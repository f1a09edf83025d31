"""The tool that draws with a pen. The left button draws; the others and the wheel still pan, zoom and open menus."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPainterPath

from outflank.core.board.squares import Point
from outflank.gui.base import theme
from outflank.gui.base.theme import Colour
from outflank.gui.board.pointer import SLACK
from outflank.gui.board.tool import Tool
from outflank.gui.board.view import Board
from outflank.gui.features.map_editor.pens import Pen, Sketch, Stroke
from outflank.gui.paint import lettering
from outflank.gui.paint.strokes import pen
from outflank.gui.session.controller import Controller

SETTING_OUT = 1.5  # squares from its start, within which a drag can still change the way that it set out


class PenTool(Tool):
    plain_board = True

    def __init__(self, board: Board, controller: Controller, first: Pen, on_escape: Callable[[], object]) -> None:
        self._board, self._controller, self._on_escape = board, controller, on_escape
        self.pen, self.hint = first, first.hint
        self.choice: Any = None
        self.finished: Callable[[Sketch], object] = lambda sketch: None
        self.keyed: Callable[[str], bool] = lambda key: False
        self._pressed: QPointF | None = None
        self._stroke: Stroke | None = None

    def use(self, new: Pen, choice: object = None) -> None:
        self.pen, self.choice, self.hint, self._pressed, self._stroke = new, choice, new.hint, None, None
        self._board.add_tool(self)

    def _point(self, event: QMouseEvent) -> Point:
        return self._board.camera.point(event.position())

    def _sketch(self) -> Sketch:
        return self.pen.sketch(self._controller.battle, self._stroke, self.choice) if self._stroke else Sketch()

    def press(self, event: QMouseEvent) -> bool:
        if event.button() != Qt.MouseButton.LeftButton:
            return self._abandon()
        self._pressed, self._stroke = event.position(), Stroke(self._point(event), self._point(event))
        return True

    def move(self, event: QMouseEvent) -> bool:
        point, stroke = self._point(event), self._stroke
        if self._pressed is None or stroke is None:
            self._stroke = None if event.buttons() else Stroke(point, point)
        elif stroke.dragged or (event.position() - self._pressed).manhattanLength() > SLACK:
            so_far = max(abs(stroke.end[0] - stroke.start[0]), abs(stroke.end[1] - stroke.start[1]))
            across = abs(point[0] - stroke.start[0]) >= abs(point[1] - stroke.start[1])
            self._stroke = Stroke(stroke.start, point, across if so_far < SETTING_OUT else stroke.across_first)
        return self._stroke is not None

    def release(self, event: QMouseEvent) -> bool:
        if self._pressed is None or event.button() != Qt.MouseButton.LeftButton:
            return False
        self.move(event)
        sketch = self._sketch()
        self._pressed = self._stroke = None
        if change := sketch.change:
            old = self._controller.battle.map
            self._controller.edit(sketch.label, lambda scene: change(scene.battle))
            new = self._controller.battle.map
            if (old.width, old.height) != (new.width, new.height):
                self._board.fit()
        self.finished(sketch)
        return True

    def key(self, event: QKeyEvent) -> bool:
        return self.keyed(event.text())

    def _abandon(self) -> bool:
        drawing, self._pressed, self._stroke = self._pressed is not None, None, None
        return drawing

    def step_back(self) -> bool:
        if not self._abandon():
            self._on_escape()
        return True

    def paint(self, painter: QPainter) -> None:
        if self._stroke and (self._pressed is not None or self._board.underMouse()):
            colour = theme.RED if self.pen.name == "Erase" else theme.BLUE
            sketch, dot = self._sketch(), 1 / self._board.camera.scale
            _paint_shapes(painter, sketch, colour, dot)
            if sketch.words:
                seen = painter.transform().inverted()[0].mapRect(QRectF(self._board.rect()))
                _paint_words(painter, sketch.words, self._stroke.end, seen, colour, dot)


def _paint_shapes(painter: QPainter, sketch: Sketch, colour: Colour, dot: float) -> None:
    shape = QPainterPath()
    for area in sketch.areas:
        part = QPainterPath()
        part.addRect(QRectF(*area))
        shape = shape.united(part)
    painter.setPen(pen(colour, 2 * dot))
    painter.setBrush(theme.tint(colour, 0.18))
    painter.drawPath(shape)
    painter.setPen(pen(theme.tint(colour, 0.8), max(0.2, 6 * dot)))
    for line in sketch.lines:
        if line[:2] == line[2:]:
            painter.drawPoint(QPointF(*line[:2]))
        else:
            painter.drawLine(QLineF(*line))


def _paint_words(painter: QPainter, words: str, pointer: Point, seen: QRectF, colour: Colour, dot: float) -> None:
    size = 13 * dot
    across = lettering.width(words, size, bold=True) + size
    left = max(seen.left(), min(pointer[0] + size, seen.right() - across))
    top = max(seen.top(), min(pointer[1] + 1.2 * size, seen.bottom() - 1.7 * size))
    plate = QRectF(left, top, across, 1.7 * size)
    painter.setPen(pen(colour, dot))
    painter.setBrush(theme.tint(theme.CARD, 1))
    painter.drawRoundedRect(plate, 0.4 * size, 0.4 * size)
    lettering.write(painter, plate.center().x(), plate.center().y(), words, size, colour, bold=True)
