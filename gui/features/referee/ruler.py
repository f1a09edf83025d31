"""The ruler: a line from one square to the pointer, with the distance and whether there is sight along it."""

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from outflank.core.board.squares import Square, shifted, square_name
from outflank.core.model.battle import titled
from outflank.core.play.odds.ruler import LONGEST_WALK, Measure, measure
from outflank.gui.base import theme
from outflank.gui.board.tool import WAYS, Tool
from outflank.gui.paint.callouts import Callouts
from outflank.gui.paint.strokes import patch, pen, stroke
from outflank.gui.shell import Shell


def _words(found: Measure) -> list[str]:
    start, end = (each.name or square_name(each.at) for each in (found.start, found.end))
    walk = f"No way on foot within {LONGEST_WALK} ft" if found.on_foot is None else f"{found.on_foot} ft on foot"
    return [
        f"{start} to {end}: {found.feet} ft",
        *[titled(found.band)] * bool(found.band and found.in_sight and found.feet > 0),
        *["Out of sight"] * (not found.in_sight),
        *[walk] * (found.on_foot != found.feet),
    ]


class Ruler(Tool):
    hint = "Click a square, then point at another. Esc stops."
    plain_board = True
    tooltips = False  # they would cover the reading

    def __init__(self, shell: Shell) -> None:
        self._board, self._controller = shell.board, shell.controller
        self._start: Square | None = None
        self._end: Square = (0, 0)
        self._controller.loaded.connect(self.step_back)

    def begin(self, at: Square | None) -> None:
        self._start, self._end = at, at or self._board.camera.square(self._board.rect().center().toPointF())
        self._board.setFocus()
        self._board.add_tool(self)

    @property
    def found(self) -> Measure | None:
        scene = self._controller.known
        on_map = self._start and scene.battle.map.holds(self._start) and scene.battle.map.holds(self._end)
        return measure(scene, self._start, self._end) if self._start and on_map else None

    @property
    def words(self) -> list[str]:
        return _words(found) if (found := self.found) else []

    def _go_to(self, at: Square) -> None:
        if self._controller.battle.map.holds(at):
            self._end = at

    def press(self, event: QMouseEvent) -> bool:
        if event.button() == Qt.MouseButton.LeftButton:
            self._go_to(self._board.camera.square(event.position()))
            self._start = self._end
        elif event.button() == Qt.MouseButton.RightButton:
            self.step_back()
        return event.button() != Qt.MouseButton.MiddleButton

    def move(self, event: QMouseEvent) -> bool:
        self._go_to(self._board.camera.square(event.position()))
        return not event.buttons() & Qt.MouseButton.MiddleButton

    def key(self, event: QKeyEvent) -> bool:
        if event.key() in WAYS:
            self._go_to(shifted(self._end, WAYS[event.key()]))
        return event.key() in WAYS

    def confirm(self) -> bool:
        self._start = self._end
        return True

    def step_back(self) -> bool:
        self._board.remove_tool(self)
        return True

    def paint(self, painter: QPainter) -> None:
        found, board = self.found, self._board
        colour = theme.RED if found and not found.in_sight else theme.BLUE
        for squares in (found.start.squares, found.end.squares) if found else ([self._end],):
            patch(painter, squares, theme.tint(colour, 0.15), pen(colour, 0.04))
        if found and found.feet:
            line = QLineF(*found.start.centre, *found.end.centre)
            stroke(painter, [line], pen(colour, 0.06, None if found.in_sight else (1.5, 2)))
            callouts, (first, *more) = Callouts(), _words(found)
            beside = QRectF(*found.end.at, found.end.size, found.end.size)
            callouts.box(beside, [(first, colour), *((text, theme.INK) for text in more)], colour)
            painter.resetTransform()
            callouts.paint(painter, board.camera, board.size(), board.font(), self._controller.known)
