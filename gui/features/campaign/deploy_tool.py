"""Before a job's fight, the company can be dragged about its own ground and turned, and nobody else can."""

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QWheelEvent

from outflank.core.board.squares import FACINGS, Square, shifted
from outflank.core.campaign import field
from outflank.core.model.figure import Figure
from outflank.core.play.jobs.job import Job
from outflank.core.play.setup import edits
from outflank.core.play.setup.formation import PARTY
from outflank.gui.base import theme
from outflank.gui.board.placing import paint_ghosts
from outflank.gui.board.tool import WAYS, Tool
from outflank.gui.paint.strokes import patch, pen
from outflank.gui.shell import Shell


class DeployTool(Tool):
    hint = "Drag the company about the blue ground. The wheel, Q and E turn. Enter begins the fight."

    def __init__(self, shell: Shell, job: Job) -> None:
        self._board, self._controller, self.job = shell.board, shell.controller, job
        self._held: Figure | None = None
        self._to: Square | None = None

    def press(self, event: QMouseEvent) -> bool:
        figure = self._board.pointer.figure_at(event.position())
        if event.button() != Qt.MouseButton.LeftButton:
            return self.step_back()
        if figure and figure.side == PARTY:
            self._held, self._to = figure, None
            self._controller.select(figure.id)
        elif figure:
            self._controller.select(self._controller.selected, figure.id)
        return figure is not None or self._board.pointer.door_at(event.position()) is not None

    def move(self, event: QMouseEvent) -> bool:
        if self._held:
            self._to = self._board.camera.square(event.position(), self._held.size)
            self._board.update()
        return self._held is not None

    def release(self, event: QMouseEvent) -> bool:
        held, to = self._held, self._to
        self.step_back()
        if held and to and to != held.at:
            self._put(held, to)
        return held is not None

    def _put(self, figure: Figure, at: Square) -> None:
        self._controller.attempt(lambda: field.deploy(self.job, self._controller.game, figure.id, at))

    def wheel(self, event: QWheelEvent, notches: int) -> bool:
        under = self._board.pointer.figure_at(event.position())
        if under is None or under.id != self._controller.selected:
            return False
        return self.turn(-notches)

    def turn(self, eighths: int) -> bool:
        figure, game = self._controller.figure, self._controller.game
        if figure and figure.side == PARTY and eighths:
            turned = replace(figure, facing=(figure.facing + eighths) % 8)
            label = f"{figure.name} faces {FACINGS[turned.facing]}"
            self._controller.attempt(lambda: game.edit(label, edits.put(game.scene, turned)))
        return True

    def key(self, event: QKeyEvent) -> bool:
        way, figure = WAYS.get(event.key()), self._controller.figure
        if way is None or figure is None:
            return False
        self._put(figure, shifted(figure.at, way))
        return True

    def confirm(self) -> bool:
        self._controller.attempt(lambda: field.begin(self.job, self._controller.game))
        return True

    def step_back(self) -> bool:
        dragging, self._held, self._to = self._held is not None, None, None
        self._board.update()
        return dragging

    def paint(self, painter: QPainter) -> None:
        patch(painter, self.job.zone, theme.tint(theme.BLUE, 0.1), pen(theme.BLUE, 0.06, (3, 2)))
        if self._held and self._to in self.job.zone and self._to:
            ghost = replace(self._held, at=self._to)
            paint_ghosts(painter, self._board, self._controller.known.with_figure(ghost).battle, [ghost])
        elif self._held and self._to:
            patch(painter, [self._to], theme.tint(theme.RED, 0.15), pen(theme.RED, 0.04))
