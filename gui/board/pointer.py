"""What the mouse does on the board: hover, click, drag a figure, aim, pan, turn and zoom."""

from dataclasses import dataclass, field
from time import monotonic

from msgspec.structs import replace
from PySide6.QtCore import QLineF, QPointF, Qt

from outflank.core.board.paths import Path
from outflank.core.board.squares import FACINGS, Square, bearing, square_name
from outflank.core.engine.hostility import hostile
from outflank.core.engine.movement import arrive, path_feet, range_of
from outflank.core.model.battle import Action, titled
from outflank.core.model.figure import Figure
from outflank.core.play.odds.outcomes import quiet_step
from outflank.core.play.setup.edits import misplaced
from outflank.core.report.cards import move_warnings
from outflank.gui.paint.camera import Camera
from outflank.gui.session.controller import Controller

SLACK = 5  # pixels that a press may wander and still be a click
REST = 0.35  # seconds on one square that show the pointer meant it


@dataclass
class Drag:
    figure: Figure
    grip: Square  # the square of a large figure that it is held by
    at: Square
    freely: bool = False  # put anywhere by the referee, and not moved by the rules
    facing: int | None = None  # if the wheel has set one
    path: Path | None = None
    onto: Figure | None = None  # an enemy under the pointer
    fits: bool = True
    words: list[str] = field(default_factory=list)  # the headline, then warnings


class Pointer:
    def __init__(self, controller: Controller, camera: Camera) -> None:
        self._controller, self._camera = controller, camera
        self._pressed: QPointF | None = None
        self._held: Figure | None = None
        self._panning = self._freely = False
        self._aimed_since = 0.0
        self._rested_on: Square | None = None
        self.drag: Drag | None = None
        self.ghosts: dict[Square, int] = {}  # where figures are planned to stand, by which they can be picked up too

    def figure_at(self, pixel: QPointF) -> Figure | None:
        """The figure under a pixel: whoever stands there, or else whoever lies there."""
        scene, at = self._controller.known, self._camera.square(pixel)
        if ghost := scene.get(self.ghosts.get(at)):
            return ghost
        there = scene.everyone_in(at)
        return min((each for each in there if each.standing or each.down), key=lambda each: each.down, default=None)

    def door_at(self, pixel: QPointF) -> int | None:
        point = QPointF(*self._camera.point(pixel))
        known = {door.wall for door in self._controller.known.battle.map.doors}
        for number, door in enumerate(self._controller.battle.map.doors):
            line = QLineF(*door.wall)
            if (
                door.wall in known
                and QLineF(line.p1(), point).length() + QLineF(point, line.p2()).length() < line.length() + 0.035
            ):
                return number
        return None

    def press(self, pixel: QPointF, button: Qt.MouseButton, freely: bool = False) -> None:
        self._freely = freely
        if self.drag:
            self.cancel()
            return
        grabs = button == Qt.MouseButton.LeftButton and not self._controller.aiming and self.door_at(pixel) is None
        self._pressed, self._held, self._panning = pixel, self.figure_at(pixel) if grabs else None, False

    def move(self, pixel: QPointF) -> None:
        controller, pressed = self._controller, self._pressed
        if pressed is None:
            if controller.aiming:
                self._aim(controller.aiming, pixel)
            else:
                figure = self.figure_at(pixel)
                controller.hover(figure.id if figure else None)
        elif self.drag:
            self.drag_to(self._camera.square(pixel))
        elif self._panning or (pixel - pressed).manhattanLength() > SLACK:
            if self._held:
                self.pick_up(self._held, self._camera.square(pressed), self._freely)
                self.drag_to(self._camera.square(pixel))
            else:
                self._camera.pan(pixel.toPoint() - pressed.toPoint())
                self._pressed, self._panning = pixel, True

    def _aim(self, action: Action, pixel: QPointF) -> None:
        at = self._camera.square(pixel, self._controller.verb_of(action).block)
        if at != action.at:
            self._note_rest(action)
            self._controller.aim_at(at)

    def _note_rest(self, action: Action) -> None:
        if action.at is None or monotonic() - self._aimed_since > REST:
            self._rested_on = action.at
        self._aimed_since = monotonic()

    def leave(self) -> None:
        """Drop the hover as the pointer leaves the board.

        On the way to the card, the aim goes back to where the pointer last lingered.
        """
        controller = self._controller
        if controller.aiming:
            self._note_rest(controller.aiming)
            if self._rested_on:
                controller.aim_at(self._rested_on)
        controller.hover(None)

    def release(self, pixel: QPointF, button: Qt.MouseButton) -> bool:
        """Finish a drag or a click. Returns whether it was a click that nothing here wanted, which opens a menu."""
        drag, clicked = self.drag, self._pressed is not None and not self._panning
        self._pressed = self._held = None
        controller = self._controller
        if drag:
            self.drop()
            self.move(pixel)
        elif clicked and button == Qt.MouseButton.LeftButton:
            self._click(pixel)
        elif clicked and button == Qt.MouseButton.RightButton:
            if not controller.aiming:
                return True
            controller.step_back()
        return False

    def cancel(self) -> None:
        self.drag = self._pressed = self._held = None
        self._controller.try_out(None)

    def turns_at(self, pixel: QPointF) -> bool:
        """Whether the wheel turns a figure and does not zoom: one is dragged, or the selected one is at that pixel."""
        figure, controller = self.figure_at(pixel), self._controller
        return bool(self.drag or (figure and figure.id == controller.selected and not controller.aiming))

    def turn(self, eighths: int) -> None:
        if drag := self.drag:
            drag.facing = (self._controller.scene[drag.figure.id].facing + eighths) % 8
            self._try_out(drag)
        else:
            self._controller.turn_by(eighths)

    def _click(self, pixel: QPointF) -> None:
        controller = self._controller
        if controller.aiming:
            self.move(pixel)
            controller.roll()
        elif (door := self.door_at(pixel)) is not None:
            controller.work_door(door)
        elif figure := self.figure_at(pixel):
            controller.click(figure)
        else:
            controller.step_back()

    def pick_up(self, figure: Figure, by: Square, freely: bool) -> None:
        controller, (x, y) = self._controller, by if by in figure.squares else figure.at
        self.drag = Drag(figure, (x - figure.at[0], y - figure.at[1]), figure.at, freely)
        # In set-up, dragging the target keeps the card on the same pair.
        if figure.id != controller.selected and (controller.battle.fighting or figure.id != controller.target):
            controller.select(figure.id)
        self._try_out(self.drag)

    def drag_to(self, square: Square) -> None:
        drag, (x, y) = self.drag, square
        assert drag is not None
        at = (x - drag.grip[0], y - drag.grip[1])
        if at != drag.at:
            under = next(iter(self._controller.known.standing_in([square])), None)
            attacks = under and hostile(under, drag.figure) and drag.figure.able and not drag.freely
            drag.at, drag.onto = at, under if attacks else None
            self._try_out(drag)

    def _try_out(self, drag: Drag) -> None:
        controller, figure = self._controller, drag.figure
        scene, fighting = controller.known, controller.battle.fighting and not drag.freely
        there = replace(figure, at=drag.at, facing=figure.facing if drag.facing is None else drag.facing, last_foe=None)
        problem = misplaced(scene, there)
        if fighting and drag.at != figure.at and (reason := controller.refusal(Action("move", figure.id, at=drag.at))):
            problem = reason.text
        drag.fits = problem is None
        drag.path = range_of(scene, figure).path(drag.at) if drag.fits and figure.able and not drag.freely else None
        if problem:
            drag.words = [f"Drop to attack {drag.onto.name}" if drag.onto else titled(problem)]
            controller.try_out(scene)
            return
        step = quiet_step(scene.with_figure(there))
        if drag.path and fighting:
            step.change(figure.id, facing=bearing((figure.at, *drag.path)[-2], drag.at))
            arrive(step, figure.id, controller.target, drag.facing)
        feet = path_feet(scene, figure, drag.path) if drag.path else scene.range_to(figure, drag.at, figure.size)
        cost = f"{feet} of {range_of(scene, figure).feet} ft" if drag.path else f"{feet} ft away"
        drag.words = [f"{square_name(drag.at)}, facing {FACINGS[step[figure.id].facing]}: {cost}"]
        if drag.path and fighting:
            drag.words += [reason.text for reason in move_warnings(scene, figure, drag.path)]
            drag.words += [f"Engaged by {enemy.name}" for enemy in step.scene.engagers(step[figure.id])]
        controller.try_out(step.scene)

    def drop(self) -> None:
        controller, drag = self._controller, self.drag
        assert drag is not None
        self.drag = controller.trial = None
        if drag.onto and not drag.fits:
            controller.select(drag.figure.id, drag.onto.id)
        elif drag.at != drag.figure.at or drag.freely:
            controller.move(drag.figure, drag.at, drag.facing, drag.freely)
        elif drag.facing is not None:
            controller.face(drag.figure, drag.facing)
        else:
            controller.try_out(None)
