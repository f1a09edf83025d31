"""The board widget. It keeps no state of the game: every frame is painted from the controller."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent

from outflank.core.board.map import Area
from outflank.core.board.squares import shifted
from outflank.core.model.figure import Figure
from outflank.core.report.sighting import last_seen_words
from outflank.gui.base import theme
from outflank.gui.base.words import tooltip
from outflank.gui.board.animation import Animation
from outflank.gui.board.explain import square_tooltip
from outflank.gui.board.frame import FramePainter
from outflank.gui.board.last_seen import sightings_at
from outflank.gui.board.pointer import Pointer
from outflank.gui.board.tool import WAYS, Tool
from outflank.gui.paint.camera import Camera, scale_to_fit
from outflank.gui.paint.tokens import looks
from outflank.gui.session.controller import Controller
from outflank.gui.session.tooltips import known_tooltip
from outflank.gui.widgets.gestures import Pinch, Wheel, asks_for_zoom, zoom_factor
from outflank.gui.widgets.own_keys import keep_keys
from outflank.gui.widgets.tooltip_widget import TooltipWidget

COMFORTABLE = 30  # pixels to a square, under which the view frames the fight and not the whole map
AROUND = 3  # squares that are shown beyond the outermost figures


class Board(TooltipWidget):
    menu_wanted = Signal(QPoint)
    opened = Signal(QPoint)  # by a double click
    pressed = Signal()
    tools_changed = Signal()
    claimed = Signal(object)  # by whoever needs the board to itself; others put their tools away

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.camera = Camera()
        self.tools: list[Tool] = []  # the last is asked first
        self._size = self._whole_map
        self._round = 0
        self._framing = False  # whether the view is the one that `open_view` chose
        self.pointer = Pointer(controller, self.camera)
        self.animation = Animation(self, controller)
        self.frame = FramePainter(self, controller, self.camera, self.pointer, self.animation)
        self._wheel = Wheel()
        Pinch(self, self.zoom)
        keep_keys(self, lambda key: any(key.key() in tool.own_keys for tool in self.tools))
        self.setAccessibleName("Board")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setMinimumSize(320, 240)
        controller.view_changed.connect(self._view_changed)
        controller.changed.connect(self._changed)

    def _view_changed(self) -> None:
        self.setCursor(Qt.CursorShape.CrossCursor if self._controller.aiming else Qt.CursorShape.ArrowCursor)
        self.update()

    def _changed(self) -> None:
        if self.pointer.drag:
            self.pointer.cancel()
        battle = self._controller.battle
        round, self._round = self._round, battle.round
        begun = battle.round == 1 and round != 1
        if (self.camera.fitted and self._size != self._whole_map) or (
            battle.fighting and round != battle.round and (begun or self.camera.fitted) and not self._shows_fight()
        ):
            self.open_view()

    @property
    def _whole_map(self) -> Area:
        plan = self._controller.battle.map
        return 0, 0, plan.width, plan.height

    def _fight_area(self, around: int) -> Area:
        """The part of the map that holds everyone who is in the fight, with some squares around them."""
        battle = self._controller.known.battle
        squares = [at for each in battle.figures if each.standing and not each.waiting for at in each.squares]
        if not squares:
            return battle.theatre
        columns, rows = zip(*squares, strict=True)
        left, top = max(0, min(columns) - around), max(0, min(rows) - around)
        right = min(battle.map.width, max(columns) + around + 1)
        return left, top, right - left, min(battle.map.height, max(rows) + around + 1) - top

    def _shows_fight(self) -> bool:
        """Whether everyone in the fight is in view, and not much smaller than they could be."""
        best = min(COMFORTABLE, scale_to_fit(self._fight_area(AROUND), self.size()) * 3 // 4)
        in_view = QRectF(self.rect()).contains(self.camera.transform.mapRect(QRectF(*self._fight_area(0))))
        return in_view and self.camera.scale >= best

    def open_view(self) -> None:
        """Show the whole map, or just the fight if the whole would make the figures small."""
        self._size, battle = self._whole_map, self._controller.known.battle
        stocking = not battle.fighting and any(each.waiting for each in battle.figures)
        if stocking or scale_to_fit(self._size, self.size()) >= COMFORTABLE:
            self.fit()
        else:
            self.frame_fight()
        self._framing = True

    def frame_fight(self) -> None:
        self.frame_area(self._fight_area(AROUND))

    def fit(self) -> None:
        self.frame_area(self._whole_map)

    def frame_area(self, area: Area) -> None:
        self.camera.fit(area, self.size())
        self._framing = False
        self.update()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        self.camera.zoom(factor, QPointF(self.rect().center()) if about is None else about)
        self.update()

    def reveal(self, figure: Figure) -> None:
        pixel = self.camera.pixel(figure.centre).toPoint()
        if not self.rect().contains(pixel):
            self.camera.pan(self.rect().center() - pixel)
            self.update()

    def show_overlay(self, name: str, on: bool) -> None:
        self.frame.shown = self.frame.shown | {name} if on else self.frame.shown - {name}
        self.update()

    def watch(self, who: object, on: bool) -> None:
        """Hide the overlays on behalf of `who`, or stop hiding them.

        They would only flicker while the board plays by itself.
        """
        self.frame.watchers = self.frame.watchers | {id(who)} if on else self.frame.watchers - {id(who)}
        self.update()

    def add_tool(self, tool: Tool) -> None:
        """Put a tool first in line for the mouse and keys. Also call it when a tool has changed its hint."""
        self.tools = [*(each for each in self.tools if each is not tool), tool]
        self.watch(tool, tool.plain_board)
        self.tools_changed.emit()

    def remove_tool(self, tool: Tool) -> None:
        self.tools = [each for each in self.tools if each is not tool]
        self.watch(tool, False)
        self.tools_changed.emit()

    def _used(self, offer: Callable[[Tool], bool]) -> bool:
        if used := any(map(offer, reversed(self.tools))):
            self.update()
        return used

    def turn(self, eighths: int) -> None:
        if not self._used(lambda tool: tool.turn(eighths)):
            self.pointer.turn(eighths)

    def confirm(self) -> bool:
        return self._used(lambda tool: tool.confirm())

    def step_back(self) -> None:
        self.animation.skip()
        if self._used(lambda tool: tool.step_back()):
            return
        if self.pointer.drag:
            self.pointer.cancel()
        else:
            self._controller.step_back()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter, theme.for_one_frame():
            self.frame.paint(painter)
            for tool in self.tools:
                painter.save()
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setTransform(self.camera.transform)
                tool.paint(painter)
                painter.restore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.camera.fitted and self._framing and not self._controller.battle.round:
            self.open_view()
        elif self.camera.fitted:
            self.camera.fit(self.camera.fitted, self.size())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.animation.skip()
        self.pressed.emit()
        if not self._used(lambda tool: tool.press(event)):
            freely = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier) and self._controller.refereeing
            self.pointer.press(event.position(), event.button(), freely)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._used(lambda tool: tool.move(event)):
            return
        origin = self.camera.origin
        self.pointer.move(event.position())
        if self.camera.origin != origin:
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._used(lambda tool: tool.release(event)):
            return
        with self.animation.carrying(self.pointer.drag.figure.id if self.pointer.drag else None):
            wants_menu = self.pointer.release(event.position(), event.button())
        if wants_menu:
            self.menu_wanted.emit(event.position().toPoint())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._used(lambda tool: tool.double_click(event)):
            return
        plain = event.button() == Qt.MouseButton.LeftButton and self.pointer.door_at(event.position()) is None
        if plain and not self._controller.battle.fighting:
            self.opened.emit(event.position().toPoint())
        else:
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        slide = self._wheel.slide(event)
        if slide is None:
            if (asks_for_zoom(event) and not self.pointer.drag) or not self._turn_by_wheel(event):
                self.zoom(zoom_factor(event), event.position())
        elif not slide.isNull():  # fingers that only rest leave a fitted view fitted
            self.camera.pan(slide)
            self.update()

    def _turn_by_wheel(self, event: QWheelEvent) -> bool:
        """Offer the wheel to the tools and the pointer, and return whether one of them wants it."""
        notches = self._wheel.notches(event)
        if self._used(lambda tool: tool.wheel(event, notches)):
            return True
        if (turns := self.pointer.turns_at(event.position())) and notches:
            self.pointer.turn(-notches)
        return turns

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._used(lambda tool: tool.key(event)):
            return
        controller, way = self._controller, WAYS.get(event.key())
        if way is not None and controller.aiming:
            controller.aim_at(shifted(controller.aiming.at or controller.scene[controller.aiming.figure].at, way))
        elif way is not None and (figure := controller.figure):
            controller.move(figure, shifted(figure.at, way))
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer.leave()

    def explanation(self, pixel: QPointF) -> str:
        scene, figure = self._controller.known, self.pointer.figure_at(pixel)
        if self._controller.aiming or self.pointer.drag or not all(tool.tooltips for tool in self.tools):
            return ""
        if figure:
            # With a card up and no badge to explain, a tooltip would only hide the overlays.
            badges = scene.remembered(looks)[figure.id].badges
            quiet = (self._controller.subject or any(self.frame.layers)) and not badges
            return "" if quiet else known_tooltip(self._controller, figure)
        at = self.camera.square(pixel)
        if (fog := self._controller.fog) and (there := sightings_at(fog.view(), at)):
            return tooltip(scene.rules, (), "\n".join(map(last_seen_words, there)))
        return square_tooltip(scene, at, self.frame.layers, self.frame.surveys.danger.get(at), self.frame.numbers)
