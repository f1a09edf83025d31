"""Between fights, dragging any of the party moves them all, and a click on a door walks them to it and opens it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPolygonF

from outflank.core.board.squares import Square, centre, shifted, square_name
from outflank.core.english import counted, listed
from outflank.core.errors import BadInput, Illegal
from outflank.core.model.battle import titled
from outflank.core.model.figure import Figure
from outflank.core.play.game import exploring
from outflank.core.play.game.sides import odds_side
from outflank.core.play.setup.marching import March
from outflank.gui.base import theme
from outflank.gui.board.placing import paint_ghosts
from outflank.gui.board.pointer import SLACK
from outflank.gui.board.tool import WAYS, Tool
from outflank.gui.paint.callouts import Callouts, Line
from outflank.gui.paint.strokes import patch, pen, plate
from outflank.gui.session.level import is_level
from outflank.gui.shell import Shell

SQUARE = 24  # pixels, about, in the view that exploring begins with
LOOK_AHEAD = 4  # squares that are kept in view round the party


@dataclass
class _Drag:
    held: Figure
    pressed: QPointF
    to: Square | None = None  # None until the pointer has left the spot
    march: March | None = None
    problem: str = ""


class MarchTool(Tool):
    """It is on the board while the party explores, and when a fight on a level is over. Ctrl leaves it out."""

    def __init__(self, shell: Shell) -> None:
        self._board, self._controller = shell.board, shell.controller
        self._drag: _Drag | None = None
        self._door: int | None = None  # that is being clicked
        self.callouts = Callouts()
        self._exploring = False
        self._controller.changed.connect(self._follow)
        self._controller.loaded.connect(self._look_round)
        self._follow()

    def _follow(self) -> None:
        battle, board = self._controller.battle, self._board
        self._let_go()
        wanted = battle.between_fights or (battle.fighting and battle.over and is_level(battle))
        if battle.between_fights != self._exploring:
            self._exploring = battle.between_fights
            self._look_round()
        if wanted != (self in board.tools):
            board.add_tool(self) if wanted else board.remove_tool(self)

    def _look_round(self) -> None:
        """Between fights, show as much of the level round the party as leaves its figures easy to pick up."""
        plan, view, leader = self._controller.battle.map, self._board.size(), self._leader()
        if leader and self._controller.battle.between_fights:
            across, down = min(plan.width, view.width() // SQUARE), min(plan.height, view.height() // SQUARE)
            left = max(0, min(leader.at[0] - across // 2, plan.width - across))
            top = max(0, min(leader.at[1] - down // 2, plan.height - down))
            self._board.frame_area((left, top, across, down))

    def _let_go(self) -> None:
        self._drag, self._door, self.tooltips = None, None, True
        self._board.watch(self, False)

    def _marches(self, figure: Figure) -> bool:
        return figure.able and figure.side == odds_side(self._controller.battle)

    def _ids(self, held: Figure) -> list[int] | None:
        """Who goes: those who are selected together, if the one that is held is among them, or else everyone."""
        chosen = self._controller.selected_figures
        return [each.id for each in chosen if self._marches(each)] if held in chosen else None

    def press(self, event: QMouseEvent) -> bool:
        if self._drag:
            return self.step_back()
        if event.button() != Qt.MouseButton.LeftButton or event.modifiers() or self._controller.aiming:
            return False
        pixel, pointer = event.position(), self._board.pointer
        door, figure = pointer.door_at(pixel), pointer.figure_at(pixel)
        if door is not None:
            self._door = None if self._controller.battle.map.doors[door].secret else door
        elif figure and self._marches(figure):
            self._drag = _Drag(figure, pixel)
        return self._door is not None or self._drag is not None

    def double_click(self, event: QMouseEvent) -> bool:
        return False

    def move(self, event: QMouseEvent) -> bool:
        drag, at = self._drag, self._board.camera.square(event.position())
        if drag and at != drag.to and (drag.to or (event.position() - drag.pressed).manhattanLength() > SLACK):
            drag.to, drag.march, drag.problem, self.tooltips = at, None, "", False
            self._board.watch(self, True)
            self._controller.hover(None)
            try:
                self._check_known(at)
                drag.march = exploring.plan_march(self._controller.known, at, self._ids(drag.held))
            except (BadInput, Illegal) as error:
                drag.problem = titled(str(error))
        return drag is not None

    def _check_known(self, at: Square) -> None:
        if (fog := self._controller.fog) and at not in fog.view().explored:
            raise Illegal("the party has not seen that far")

    def release(self, event: QMouseEvent) -> bool:
        drag, door, controller = self._drag, self._door, self._controller
        self._let_go()
        if door is not None and door == self._board.pointer.door_at(event.position()):
            self._go(partial(exploring.open_door, controller.game, door))
        elif drag and drag.to not in (None, drag.held.at):
            self._march(drag.to, self._ids(drag.held))
        elif drag:
            controller.select(drag.held.id)
        return drag is not None or door is not None

    def _march(self, to: Square, ids: list[int] | None) -> None:
        def march() -> None:
            self._check_known(to)
            exploring.march(self._controller.game, to, ids)

        self._go(march)

    def _go(self, step: Callable[[], object]) -> None:
        """Move the party, and keep it and what lies just beyond in view."""
        if self._controller.attempt(step) and (leader := self._leader()):
            (x, y), plan = leader.centre, self._controller.battle.map
            corners = [
                (min(max(x + by, 0.5), plan.width - 0.5), min(max(y + by, 0.5), plan.height - 0.5))
                for by in (-LOOK_AHEAD, LOOK_AHEAD)
            ]
            self._board.camera.follow([*corners, leader.centre], self._board.size())

    def _leader(self) -> Figure | None:
        return next(filter(self._marches, self._controller.battle.figures), None)

    def key(self, event: QKeyEvent) -> bool:
        """With nobody selected, an arrow marches the party one square."""
        way, leader, controller = WAYS.get(event.key()), self._leader(), self._controller
        if way is None or leader is None or controller.figure or controller.selected_ids:
            return False
        self._march(shifted(leader.at, way), None)
        return True

    def step_back(self) -> bool:
        dragging = self._drag is not None
        self._let_go()
        return dragging

    def _lines(self, march: March) -> list[Line]:
        lines: list[Line] = [(f"{square_name(march.path[-1])}: {march.feet} ft", theme.INK)]
        if march.doors:
            lines.append((f"Opens {counted(len(march.doors), 'door')}", theme.MUTED))
        if march.meets and not self._controller.fog:
            lines.append((f"Stops on seeing {listed([titled(name) for name in march.meets])}", theme.RED))
        return lines

    def paint(self, painter: QPainter) -> None:
        drag, board, known = self._drag, self._board, self._controller.known
        self.callouts = Callouts()
        if drag is None or drag.to is None:
            return
        if march := drag.march:
            for figure in march.figures:
                for at in known[figure.id].squares:
                    plate(painter, at, theme.tint(theme.FLOOR, 0.65), inset=0)
            painter.setPen(pen(theme.tint(theme.BLUE, 0.85), 0.1))
            painter.drawPolyline(QPolygonF([QPointF(*centre(at)) for at in march.path]))
            paint_ghosts(painter, board, march.battle, march.figures)
            ground = QPolygonF([QPointF(*each.centre) for each in march.figures]).boundingRect().adjusted(-1, -1, 1, 1)
            self.callouts.box(ground, self._lines(march), theme.INK)
        else:
            patch(painter, [drag.to], theme.tint(theme.RED, 0.15), pen(theme.RED, 0.04))
            self.callouts.box(QRectF(*drag.to, 1, 1), [(drag.problem, theme.RED)], theme.RED)
        painter.resetTransform()
        self.callouts.paint(painter, board.camera, board.size(), board.font(), known)
