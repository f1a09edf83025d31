"""New figures follow the pointer in formation until a click sets them down."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QCursor, QKeyEvent, QMouseEvent, QPainter, QWheelEvent

from outflank.core.board.squares import Square, shifted
from outflank.core.errors import BadInput
from outflank.core.model.battle import Battle, titled
from outflank.core.model.figure import Figure
from outflank.core.play.setup import formation
from outflank.core.rules.rulesets import scene_of
from outflank.gui.base import theme
from outflank.gui.board.pointer import NOTCH
from outflank.gui.board.tool import WAYS, Tool
from outflank.gui.board.view import Board
from outflank.gui.paint import tokens
from outflank.gui.paint.strokes import patch, pen
from outflank.gui.session.controller import Controller

_FRONTS: dict[int, int] = {Qt.Key.Key_BracketLeft: -1, Qt.Key.Key_BracketRight: 1}


class Notches:
    """Whole clicks of the wheel, out of a touchpad's many small turns."""

    def __init__(self) -> None:
        self._angle = 0

    def of(self, event: QWheelEvent) -> int:
        self._angle += event.angleDelta().y() or event.angleDelta().x()
        notches = int(self._angle / NOTCH)
        self._angle -= notches * NOTCH
        return notches


def listed(bands: Sequence[formation.Band]) -> str:
    names = [f"{band.number} × " * (band.number > 1) + band.figure.name for band in bands]
    return ", ".join(names[:3]) + f" and {sum(band.number for band in bands[3:])} more" * (len(bands) > 3)


def paint_ground_of(painter: QPainter, figures: Sequence[Figure]) -> None:
    squares = [at for each in figures for at in each.squares]
    patch(painter, squares, theme.tint(theme.BLUE, 0.14), pen(theme.BLUE, 0.05))


def paint_ghosts(painter: QPainter, board: Board, battle: Battle, figures: Sequence[Figure]) -> None:
    """Figures where they would stand, in a battle that holds them."""
    looks = tokens.looks(scene_of(battle))
    paint_ground_of(painter, figures)
    for figure in figures:
        if figure.id in looks:
            painter.save()
            painter.translate(*figure.centre)
            tokens.paint_token(painter, looks[figure.id], small=board.camera.scale * figure.size < 30)
            painter.restore()


class Placing(Tool):
    plain_board = True

    def __init__(
        self,
        board: Board,
        controller: Controller,
        what: str,
        enlist: Callable[[Battle], tuple[Battle, list[Figure]]],
        placed: Callable[[list[int]], object],
        abreast: int = 0,
    ) -> None:
        """`enlist` gives a battle that is ready for the newcomers, and them. It is asked again if play goes on."""
        self._board, self._controller, self._what, self._enlist, self._placed = board, controller, what, enlist, placed
        self._before = controller.battle
        self._base, self._recruits = enlist(self._before)
        self._abreast = abreast or formation.usual_front(len(self._recruits))
        self._facing: int | None = None  # toward the enemy, until it is turned
        self._notches, self._pressed = Notches(), False
        self.figures: list[Figure] = []
        pixel = board.mapFromGlobal(QCursor.pos())
        self._at = board.camera.square(QPointF(pixel if board.rect().contains(pixel) else board.rect().center()))
        self._form_up()

    @property
    def _way(self) -> int:
        side = self._recruits[0].side
        return formation.facing_the_enemy(self._base, side, self._at) if self._facing is None else self._facing

    def _form_up(self, afresh: bool = False) -> None:
        try:
            if afresh or self._before is not self._controller.battle:
                self._base, self._recruits = self._enlist(self._controller.battle)
                self._before = self._controller.battle
            self.figures = formation.in_ranks(scene_of(self._base), self._recruits, self._at, self._way, self._abreast)
            self.hint = "Click to place. The wheel turns" + ", [ and ] set the ranks" * (len(self.figures) > 1) + "."
        except BadInput as error:
            self.figures, self.hint = [], f"{titled(str(error))}. Esc cancels."
        self._board.take_up(self)

    def _result(self) -> Battle:
        return formation.joined(self._base, self.figures)

    def _go_to(self, at: Square) -> None:
        if at != self._at or self._before is not self._controller.battle:
            self._at = at
            self._form_up()

    def turn(self, eighths: int) -> bool:
        self._facing = (self._way + eighths) % 8
        self._form_up()
        return True

    def _widen(self, by: int) -> None:
        self._abreast = max(1, min(len(self._recruits), self._abreast + by))
        self._form_up()

    def go_ahead(self) -> bool:
        self._form_up(afresh=True)
        if self.figures and self._controller.edit(f"Placed {self._what}", lambda _: self._result()):
            self._board.put_down(self)
            self._placed([figure.id for figure in self.figures])
        return True

    def press(self, event: QMouseEvent) -> bool:
        """The middle button still pans."""
        self._pressed = event.button() != Qt.MouseButton.MiddleButton
        return self._pressed

    def move(self, event: QMouseEvent) -> bool:
        self._go_to(self._board.camera.square(event.position()))
        return not event.buttons() & Qt.MouseButton.MiddleButton

    def release(self, event: QMouseEvent) -> bool:
        pressed, self._pressed = self._pressed, False
        if pressed and event.button() == Qt.MouseButton.LeftButton:
            self._at = self._board.camera.square(event.position())
            self.go_ahead()
        elif pressed:
            self.step_back()
        return pressed

    def wheel(self, event: QWheelEvent) -> bool:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return False
        if notches := self._notches.of(event):
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self._widen(notches)
            else:
                self.turn(-notches)
        return True

    def key(self, event: QKeyEvent) -> bool:
        if event.key() in WAYS:
            self._go_to(shifted(self._at, WAYS[event.key()]))
        elif event.key() in _FRONTS:
            self._widen(_FRONTS[event.key()])
        else:
            return False
        return True

    def step_back(self) -> bool:
        self._board.put_down(self)
        return True

    def paint(self, painter: QPainter) -> None:
        if self.figures:
            paint_ghosts(painter, self._board, self._result(), self.figures)
        else:
            patch(painter, [self._at], theme.tint(theme.RED, 0.15), pen(theme.RED, 0.04))
