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
from outflank.gui.board.pointer import SLACK
from outflank.gui.board.tool import WAYS, Tool
from outflank.gui.board.view import Board
from outflank.gui.features.figures.placing import Notches, paint_ghosts, paint_ground_of
from outflank.gui.paint.strokes import patch, pen, plate
from outflank.gui.session.controller import Controller

LEFT, RIGHT, SHIFT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.KeyboardModifier.ShiftModifier


@dataclass
class _Carry:
    held: Figure
    grip: Square  # the square that it was taken up by
    to: Square
    eighths: int = 0
    figures: list[Figure] = field(default_factory=list)  # as they would stand, or none if they cannot


class Selection(Tool):
    """Always in hand. It holds two figures or more, or none: a single one is the controller's."""

    def __init__(
        self, board: Board, controller: Controller, changed: Callable[[], object], menu: Callable[[QPoint], object]
    ) -> None:
        self._board, self._controller, self._changed, self._menu = board, controller, changed, menu
        self.ids: frozenset[int] = frozenset()
        self._pressed: QPointF | None = None
        self._corner: QPointF | None = None  # of a box that is being dragged out
        self._carry: _Carry | None = None
        self._menu_next = False
        self._notches = Notches()
        self._turned: tuple[Moment, Scene, int] | None = None  # the last turn's result, its start and its amount
        self._single: int | None = None
        self._fighting = False
        controller.changed.connect(self._follow_game)
        controller.looked.connect(self._follow_selected)
        controller.loaded.connect(self.clear)
        board.take_up(self)

    @property
    def figures(self) -> list[Figure]:
        return [each for each in self._controller.battle.figures if each.id in self.ids]

    @property
    def chosen(self) -> list[Figure]:
        """The several, or else the one."""
        return self.figures or [each for each in (self._controller.figure,) if each]

    def select(self, ids: Iterable[int]) -> None:
        wanted = frozenset(ids)
        self._single = next(iter(wanted)) if len(wanted) == 1 else None
        self._hold(wanted if len(wanted) > 1 else frozenset())
        self._controller.select(self._single)

    def select_where(self, test: Callable[[Figure], bool]) -> None:
        self.select(each.id for each in self._controller.battle.figures if each.standing and test(each))

    def toggle(self, id: int) -> None:
        self.select({id} if self._controller.fog else {each.id for each in self.chosen} ^ {id})

    def clear(self) -> None:
        if self.ids:
            self._hold(frozenset())
            self._controller.looked.emit()

    def _hold(self, ids: frozenset[int]) -> None:
        self.ids, self._carry, self._turned = ids, None, None
        self.hint = "Drag one to move all. The wheel turns them." * bool(ids)
        self._board.retooled.emit()
        self._changed()

    def _follow_game(self) -> None:
        fighting, self._fighting = self._fighting, self._controller.battle.fighting
        self._single, self._carry = self._controller.selected, None
        left = frozenset(each.id for each in self.figures if each.standing or each.down)
        # A drag moves the several freely, which must not come as a surprise once a fight has begun.
        if self.ids and (left != self.ids or fighting != self._fighting):
            self._hold(left if len(left) > 1 and fighting == self._fighting else frozenset())

    def _follow_selected(self) -> None:
        if self._controller.selected not in (None, self._single):
            self._single = self._controller.selected
            self.clear()

    def arrange(self, deed: str, change: Callable[[Scene, list[Figure]], list[Figure]]) -> None:
        figures = self.figures
        self._controller.edit(
            f"{len(figures)} figures {deed}", lambda scene: joined(scene.battle, change(scene, figures))
        )

    def press(self, event: QMouseEvent) -> bool:
        pixel, button = event.position(), event.button()
        if self._carry or self._corner is not None:
            return self.step_back()
        if self._controller.aiming or self._controller.fog or self._board.pointer.drag:
            return False
        figure = self._board.pointer.figure_at(pixel)
        self._pressed = pixel
        if button == LEFT and event.modifiers() & SHIFT:
            self._corner = pixel
        elif figure and figure.id in self.ids and button == LEFT:
            self._carry = _Carry(figure, self._board.camera.square(pixel), figure.at)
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
        elif carry := self._carry:
            x, y = self._board.camera.square(event.position())
            to = carry.held.at[0] + x - carry.grip[0], carry.held.at[1] + y - carry.grip[1]
            if to != carry.to:
                carry.to = to
                self._try_out(carry)
        return self._corner is not None or self._carry is not None

    def _try_out(self, carry: _Carry) -> None:
        carry.figures = []
        with suppress(BadInput):
            carry.figures = group_edits.moved(
                self._controller.game.scene, self.figures, carry.held, carry.to, carry.eighths
            )

    def release(self, event: QMouseEvent) -> bool:
        pixel, pressed, box, carry, menu = event.position(), self._pressed, self._box, self._carry, self._menu_next
        self._pressed = self._corner = self._carry = None
        self._menu_next = False
        clicked = pressed is not None and (pixel - pressed).manhattanLength() <= SLACK
        if menu:
            self._menu(self._board.mapToGlobal(pixel.toPoint()))
        elif box is not None and not clicked:
            self.select_where(lambda each: each.id in self.ids or box.contains(QPointF(*each.centre)))
        elif box is not None:
            if figure := self._board.pointer.figure_at(pixel):
                self.toggle(figure.id)
        elif carry and (carry.to != carry.held.at or carry.eighths):
            self.arrange(
                "are moved", lambda scene, them: group_edits.moved(scene, them, carry.held, carry.to, carry.eighths)
            )
        elif carry:
            if clicked:
                self.select([carry.held.id])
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

    def wheel(self, event: QWheelEvent) -> bool:
        figure = self._board.pointer.figure_at(event.position())
        if not (self._carry or (figure and figure.id in self.ids)):
            return False
        if notches := self._notches.of(event):
            self.turn(-notches)
        return True

    def turn(self, eighths: int) -> bool:
        if carry := self._carry:
            carry.eighths = (carry.eighths + eighths) % 8
            self._try_out(carry)
        elif self.ids:
            self._controller.attempt(lambda: self._wheel_about(eighths))
        return bool(self.ids)

    def _wheel_about(self, eighths: int) -> None:
        """Several turns in a row are one step, worked out from the start, so that a squeeze on the way is undone."""
        game = self._controller.game
        going_on = self._turned if self._turned and self._turned[0] is game.moment else None
        scene, eighths = (going_on[1], going_on[2] + eighths) if going_on else (game.scene, eighths)
        figures = [each for each in scene.battle.figures if each.id in self.ids]
        pivot = group_edits.middle_one(figures)
        battle = joined(scene.battle, group_edits.moved(scene, figures, pivot, pivot.at, eighths))
        if going_on:
            game.undo()
        before = game.moment
        game.edit(f"{len(figures)} figures are turned", battle)
        self._turned = None if game.moment is before else (game.moment, scene, eighths)

    def key(self, event: QKeyEvent) -> bool:
        if not self.ids or (way := WAYS.get(event.key())) is None:
            return False
        pivot = group_edits.middle_one(self.figures)
        self.arrange("are moved", lambda scene, them: group_edits.moved(scene, them, pivot, shifted(pivot.at, way)))
        return True

    def step_back(self) -> bool:
        if self._carry or self._corner is not None:
            self._pressed = self._corner = self._carry = None
            return True
        held = bool(self.ids)
        self.clear()
        return held

    def paint(self, painter: QPainter) -> None:
        carry = self._carry
        if self.ids:
            paint_ground_of(painter, self.figures)
        if carry and carry.figures:
            for figure in self.figures:
                for at in figure.squares:
                    plate(painter, at, theme.tint(theme.FLOOR, 0.65), inset=0)
            paint_ghosts(painter, self._board, joined(self._controller.battle, carry.figures), carry.figures)
        elif carry and carry.to != carry.held.at:
            patch(painter, [carry.to], theme.tint(theme.RED, 0.15), pen(theme.RED, 0.04))
        if (box := self._box) is not None:
            painter.setPen(pen(theme.BLUE, 0.03, (3, 3)))
            painter.setBrush(theme.tint(theme.BLUE, 0.1))
            painter.drawRect(box)
