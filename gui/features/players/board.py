"""The board of the players' screen. It is given a `View`, and never the battle itself."""

from math import ceil

from PySide6.QtCore import QLineF, QPoint, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap, QTransform, QWheelEvent
from PySide6.QtWidgets import QWidget

from outflank.core.board.map import Map
from outflank.core.board.squares import Square, column_name
from outflank.core.engine.movement import range_of
from outflank.core.model.figure import Figure
from outflank.core.play.fog.knowledge import View
from outflank.gui.base import theme
from outflank.gui.base.theme import qcolor
from outflank.gui.board import crowd, links, previews
from outflank.gui.board.animation import Animation
from outflank.gui.board.effects import paint_effects
from outflank.gui.board.fog import ground_key, paint_known_ground
from outflank.gui.features.players import framing
from outflank.gui.paint import lettering
from outflank.gui.paint.callouts import Callouts
from outflank.gui.paint.camera import Camera
from outflank.gui.paint.strokes import pen, stroke
from outflank.gui.paint.things import paint_things
from outflank.gui.widgets.gestures import Pinch, Wheel, zoom_factor

SMALLEST_LABEL = 12  # pixels
CHECK_INCHES = 6
CARD = 85.6 / 25.4, 53.98 / 25.4  # inches, of a bank card
_ARROWS: dict[int, Square] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class PlayersBoard(QWidget):
    def __init__(self, view: View) -> None:
        super().__init__()
        self.view = view
        self.animation: Animation | None = None
        self.inch: float | None = None  # pixels, if a square is to be exactly that
        self.checking = False  # whether the ruler for calibration is up
        self.step: tuple[int, Square] | None = None  # who is being dragged, and where to
        # With miniatures on the screen the map must keep still, so at one inch only the referee moves it.
        self.middle = framing.party_area(view).center()
        self._ground: tuple[object, QPixmap] = None, QPixmap()
        self._fit: tuple[object, QTransform] = None, QTransform()
        self._closer: Camera | None = None  # a zoom into the fitted view, which lasts until that view changes
        self._grip, self._wheel = QPoint(), Wheel()
        Pinch(self, self._zoom)
        self.setAccessibleName("The players’ board")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(320, 240)

    @property
    def squares(self) -> QTransform:
        """The transform from squares to pixels."""
        if self.inch:
            return framing.centred(self.middle, self.inch, self.size())
        if self._fit[0] != (key := (self.view.scene, self.size())):
            if (fitted := framing.fitted(self.view, self.size())) != self._fit[1]:
                self._closer = None
            self._fit = key, fitted
        return self._closer.transform if self._closer else self._fit[1]

    def centre_on(self, middle: QPointF) -> None:
        self.middle = middle
        self.update()

    def slide(self, across: float, down: float) -> None:
        self.centre_on(self.middle + QPointF(across, down))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ARROWS:
            self.slide(*_ARROWS[event.key()])
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position().toPoint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pan(event.position().toPoint() - self._grip)
        self._grip = event.position().toPoint()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if (slide := self._wheel.slide(event)) is None:
            self._zoom(zoom_factor(event), event.position())
        else:
            self._pan(slide)

    def _pan(self, pixels: QPoint) -> None:
        if self.inch:
            self.centre_on(self.middle - QPointF(pixels) / self.inch)
        elif self._closer:
            self._closer.pan(pixels)
            self.update()

    def _zoom(self, factor: float, about: QPointF) -> None:
        """Look closer than the fitted view, or go back to it. At one inch, a square keeps its size."""
        if not self.inch:
            now = self.squares
            camera = self._closer or Camera(round(now.m11()), now.map(QPoint()))
            camera.zoom(factor, about)
            self._closer = camera if factor > 1 or camera.scale > self._fit[1].m11() else None
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        scene, squares = self.view.scene, self.squares
        script, time = (self.animation.script, self.animation.time) if self.animation else (None, 0)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._painted_ground(squares))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(squares)
            paint_things(painter, script.before if script and time < script.lands else scene, Callouts())
            if script is None:
                self._paint_turn(painter)
            painter.resetTransform()
            crowd.paint_crowd(painter, crowd.in_motion(scene, script, time), squares, self.size(), self.view)
            painter.setTransform(squares)
            links.paint_holds(painter, scene)
            if script:
                paint_effects(painter, script, time, round(squares.m11()))
            elif self.view.to_roll:
                _paint_roller(painter, scene[self.view.to_roll[0]], str(self.view.to_roll[1]))
            if self.checking and self.inch:
                painter.setTransform(framing.centred(QPointF(), self.inch, self.size()))
                _paint_check(painter)

    def _painted_ground(self, squares: QTransform) -> QPixmap:
        ratio = self.devicePixelRatioF()
        if self._ground[0] != (key := (ground_key(self.view), squares, self.size(), ratio, theme.is_dark())):
            pixmap = QPixmap(self.size() * ratio)
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(qcolor(theme.FOG))
            with QPainter(pixmap) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setTransform(squares)
                area = squares.inverted()[0].mapRect(QRectF(self.rect()))
                paint_known_ground(self.view, 1 / squares.m11(), painter, area)
                _paint_coordinates(painter, self.view.battle.map, area, squares.m11())
            self._ground = key, pixmap
        return self._ground[1]

    def _paint_turn(self, painter: QPainter) -> None:
        """Paint rings on the party's figures whose turn it is, and the way that one would take as far as the party
        knows.
        """
        view, turn = self.view, self.view.battle.turn
        own = [figure for figure in view.battle.figures if figure.side == view.side and figure.able]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.tint(theme.READY, 0.55))
        for figure in filter(turn.includes, own) if turn else ():
            painter.drawEllipse(QPointF(*figure.centre), figure.size / 2, figure.size / 2)
        for figure in own:
            if self.step and self.step[0] == figure.id and self.step[1] in view.explored:
                previews.paint_path(painter, figure, range_of(view.scene, figure).path(self.step[1]) or (), theme.INK)


def _paint_coordinates(painter: QPainter, plan: Map, area: QRectF, scale: float) -> None:
    """Paint the squares' letters along the top of the area, and their numbers down its left. Works in squares."""
    size = max(SMALLEST_LABEL / scale, 0.26)
    depth, every = 1.8 * size, ceil(2.2 * size)
    for band in (QSizeF(area.width(), depth), QSizeF(depth, area.height())):
        painter.fillRect(QRectF(area.topLeft(), band), qcolor(theme.PAGE))
    for x in range(0, plan.width, every):
        if area.left() + depth < x + 0.5 < area.right():
            lettering.write(painter, x + 0.5, area.top() + depth / 2, column_name(x), size, theme.INK)
    for y in range(0, plan.height, every):
        if area.top() + depth < y + 0.5 < area.bottom():
            lettering.write(painter, area.left() + depth / 2, y + 0.5, str(y + 1), size, theme.INK)


def _paint_roller(painter: QPainter, figure: Figure, dice: str) -> None:
    """Ring the figure whose dice are awaited, and name them over it."""
    (x, y), radius, words = figure.centre, figure.size / 2, f"Roll {dice}"
    painter.setPen(pen(theme.AMBER, 0.09))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(QPointF(x, y), radius, radius)
    width = lettering.width(words, 0.3, bold=True) + 0.3
    painter.setPen(pen(theme.AMBER, 0.03))
    painter.setBrush(qcolor(theme.ASKING))
    painter.drawRoundedRect(QRectF(x - width / 2, y - radius - 0.55, width, 0.46), 0.23, 0.23)
    lettering.write(painter, x, y - radius - 0.32, words, 0.3, theme.INK, bold=True)


def _paint_check(painter: QPainter) -> None:
    """Paint the calibration ruler, in inches about the middle of the screen."""
    half, line = CHECK_INCHES / 2, pen(theme.INK, 0.015)
    painter.setPen(line)
    painter.setBrush(qcolor(theme.CARD))
    painter.drawRect(QRectF(-half - 0.4, -2, CHECK_INCHES + 0.8, 4))
    painter.setBrush(qcolor(theme.CHOSEN))
    painter.drawRoundedRect(QRectF(-CARD[0] / 2, -0.4, *CARD), 0.125, 0.125)
    lettering.write(painter, 0, 0.66, "A bank card fits here", 0.24, theme.INK)
    ticks = [QLineF(n / 4 - half, -1.7, n / 4 - half, -1.55 if n % 4 else -1.3) for n in range(4 * CHECK_INCHES + 1)]
    stroke(painter, [QLineF(-half, -1.7, half, -1.7), *ticks], line)
    for inch in range(CHECK_INCHES + 1):
        lettering.write(painter, inch - half, -1.1, str(inch), 0.24, theme.INK)
    lettering.write(painter, 0, -0.72, f"{CHECK_INCHES} inches, or {CHECK_INCHES * 2.54:g} cm", 0.22, theme.MUTED)
