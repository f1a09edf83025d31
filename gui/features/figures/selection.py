"""Several figures selected at once, and what the mouse and keys do with them."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QWheelEvent

from outflank.core.board.squares import Square, shifted
from outflank.core.engine.scene import Scene
from outflank.core.errors import BadInput
from outflank.core.model.figure import Figure
from outflank.core.play.game.game import Moment
from outflank.core.play.setup import group_edits
from outflank.core.play.setup.formation import joined
from outflank.gui.base import theme
from outflank.gui.board.placing import paint_ghosts, paint_ground_of
from outflank.gui.board.pointer import SLACK
from outflank.gui.board.tool import WAYS, Tool
from outflank.gui.board.view import Board
from outflank.gui.paint.strokes import patch, pen, plate
from outflank.gui.session.controller import Controller

LEFT, RIGHT, SHIFT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.KeyboardModifier.ShiftModifier


@dataclass
class _GroupDrag:
    held: Figure
    grip: Square  # the square that it was taken up by
    to: Square
    eighths: int = 0
    figures: list[Figure] = field(default_factory=list)  # as they would stand, or none if they cannot


class Selection(Tool):
    """The tool that selects and moves two figures or more. It is always among the board's tools."""

    def __init__(self, board: Board, controller: Controller, menu: Callable[[QPoint], object]) -> None:
        self._board, self._controller, self._menu = board, controller, menu
        self._pressed: QPointF | None = None
        self._corner: QPointF | None = None  # of a box that is being dragged out
        self._drag: _GroupDrag | None = None
        self._menu_next = False
        self._turned: tuple[Moment, Scene, int] | None = None  # the last turn's result, its start and its amount
        self._single: int | None = None
        self._fighting = False
        controller.changed.connect(self._follow_game)
        controller.view_changed.connect(self._follow_selected)
        controller.loaded.connect(self.clear)
        controller.several_wanted.connect(self.select)
        board.add_tool(self)

    @property
    def ids(self) -> frozenset[int]:
        return self._controller.selected_ids

    @property
    def figures(self) -> list[Figure]:
        return self._controller.selected_figures

    @property
    def chosen(self) -> list[Figure]:
        """The figures that are selected together, or else the single selected one."""
        return self.figures or [each for each in (self._controller.figure,) if each]

    def select(self, ids: Iterable[int]) -> None:
        wanted = frozenset(ids)
        self._single = next(iter(wanted)) if len(wanted) == 1 else None
        self._hold(wanted if len(wanted) > 1 else frozenset())
        self._controller.select(self._single)

    def select_where(self, test: Callable[[Figure], bool]) -> None:
        self.select(each.id for each in self._controller.battle.figures if each.standing and test(each))

    def toggle(self, id: int) -> None:
        self.select({each.id for each in self.chosen} ^ {id} if self._controller.refereeing else {id})

    def clear(self) -> None:
        if self.ids:
            self._hold(frozenset())
            self._controller.view_changed.emit()

    def _hold(self, ids: frozenset[int]) -> None:
        changed = ids != self.ids
        self._controller.selected_ids, self._drag, self._turned = ids, None, None
        self.hint = "Drag one to move all. The wheel, Q and E turn them." * bool(ids)
        self._board.tools_changed.emit()
        if changed:
            self._controller.selected_ids_changed.emit()

    def _follow_game(self) -> None:
        fighting, self._fighting = self._fighting, self._controller.battle.fighting
        self._single, self._drag = self._controller.selected, None
        left = frozenset(each.id for each in self.figures if each.standing or each.down)
        # A drag moves them freely, which must not come as a surprise once a fight has begun.
        if self.ids and (left != self.ids or fighting != self._fighting):
            self._hold(left if len(left) > 1 and fighting == self._fighting else frozenset())

    def _follow_selected(self) -> None:
        if self._controller.selected not in (None, self._single):
            self._single = self._controller.selected
            self.clear()

    def arrange(self, verb: str, change: Callable[[Scene, list[Figure]], list[Figure]]) -> None:
        figures = self.figures
        self._controller.edit(
            f"{len(figures)} figures {verb}", lambda scene: joined(scene.battle, change(scene, figures))
        )

    def press(self, event: QMouseEvent) -> bool:
        pixel, button = event.position(), event.button()
        if self._drag or self._corner is not None:
            return self.step_back()
        if self._controller.aiming or not self._controller.refereeing or self._board.pointer.drag:
            return False
        figure = self._board.pointer.figure_at(pixel)
        self._pressed = pixel
        if button == LEFT and event.modifiers() & SHIFT:
            self._corner = pixel
        elif figure and figure.id in self.ids and button == LEFT:
            self._drag = _GroupDrag(figure, self._board.camera.square(pixel), figure.at)
        elif figure and figure.id in self.ids and button == RIGHT:
            self._menu_next = True
        else:
            if figure:
                self.clear()
            return False
        return True

    def double_click(self, event: QMouseEvent) -> bool:
        return bool(event.modifiers() & SHIFT) and self.press(event)

    def move(self, event: QMouseEvent) -> bool:
        if self._corner is not None:
            self._corner = event.position()
        elif drag := self._drag:
            x, y = self._board.camera.square(event.position())
            to = drag.held.at[0] + x - drag.grip[0], drag.held.at[1] + y - drag.grip[1]
            if to != drag.to:
                drag.to = to
                self._try_out(drag)
        return self._corner is not None or self._drag is not None

    def _try_out(self, drag: _GroupDrag) -> None:
        drag.figures = []
        with suppress(BadInput):
            drag.figures = group_edits.moved(
                self._controller.game.scene, self.figures, drag.held, drag.to, drag.eighths
            )

    def release(self, event: QMouseEvent) -> bool:
        pixel, pressed, box, drag, menu = event.position(), self._pressed, self._box, self._drag, self._menu_next
        self._pressed = self._corner = self._drag = None
        self._menu_next = False
        clicked = pressed is not None and (pixel - pressed).manhattanLength() <= SLACK
        if menu:
            self._menu(self._board.mapToGlobal(pixel.toPoint()))
        elif box is not None and not clicked:
            self.select_where(lambda each: each.id in self.ids or box.contains(QPointF(*each.centre)))
        elif box is not None:
            if figure := self._board.pointer.figure_at(pixel):
                self.toggle(figure.id)
        elif drag and (drag.to != drag.held.at or drag.eighths):
            self.arrange(
                "are moved", lambda scene, them: group_edits.moved(scene, them, drag.held, drag.to, drag.eighths)
            )
        elif drag:
            if clicked:
                self.select([drag.held.id])
        else:
            if clicked and event.button() == LEFT:
                self.clear()
            return False
        return True

    @property
    def _box(self) -> QRectF | None:
        if self._pressed is None or self._corner is None:
            return None
        point = self._board.camera.point
        return QRectF(QPointF(*point(self._pressed)), QPointF(*point(self._corner))).normalized()

    def wheel(self, event: QWheelEvent, notches: int) -> bool:
        figure = self._board.pointer.figure_at(event.position())
        if not (self._drag or (figure and figure.id in self.ids)):
            return False
        if notches:
            self.turn(-notches)
        return True

    def turn(self, eighths: int) -> bool:
        if drag := self._drag:
            drag.eighths = (drag.eighths + eighths) % 8
            self._try_out(drag)
        elif self.ids:
            self._controller.attempt(lambda: self._wheel_about(eighths))
        return bool(self.ids)

    def _wheel_about(self, eighths: int) -> None:
        """Turn the selected figures about the middle one.

        Several turns in a row are one step, worked out from the start, so that a squeeze on the way is undone.
        """
        game = self._controller.game
        going_on = self._turned if self._turned and self._turned[0] is game.moment else None
        scene, eighths = (going_on[1], going_on[2] + eighths) if going_on else (game.scene, eighths)
        figures = [each for each in scene.battle.figures if each.id in self.ids]
        pivot = group_edits.middle_one(figures)
        battle = joined(scene.battle, group_edits.moved(scene, figures, pivot, pivot.at, eighths))
        if going_on:
            game.undo()
        before = game.moment
        self._controller.record(f"{len(figures)} figures are turned", battle)
        self._turned = None if game.moment is before else (game.moment, scene, eighths)

    def key(self, event: QKeyEvent) -> bool:
        if not self.ids or (way := WAYS.get(event.key())) is None:
            return False
        pivot = group_edits.middle_one(self.figures)
        self.arrange("are moved", lambda scene, them: group_edits.moved(scene, them, pivot, shifted(pivot.at, way)))
        return True

    def step_back(self) -> bool:
        if self._drag or self._corner is not None:
            self._pressed = self._corner = self._drag = None
            return True
        held = bool(self.ids)
        self.clear()
        return held

    def paint(self, painter: QPainter) -> None:
        drag = self._drag
        if self.ids:
            paint_ground_of(painter, self.figures)
        if drag and drag.figures:
            for figure in self.figures:
                for at in figure.squares:
                    plate(painter, at, theme.tint(theme.FLOOR, 0.65), inset=0)
            paint_ghosts(painter, self._board, joined(self._controller.battle, drag.figures), drag.figures)
        elif drag and drag.to != drag.held.at:
            patch(painter, [drag.to], theme.tint(theme.RED, 0.15), pen(theme.RED, 0.04))
        if (box := self._box) is not None:
            painter.setPen(pen(theme.BLUE, 0.03, (3, 3)))
            painter.setBrush(theme.tint(theme.BLUE, 0.1))
            painter.drawRect(box)
