"""One frame of the board: which layers it has, and in what order."""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from functools import partial

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from outflank.core.board.squares import Square, centre, footprint
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Choice
from outflank.core.play.game.idle_turns import offers_ahead
from outflank.core.play.odds.survey import chances_from
from outflank.core.rules.base.grid import lit_squares
from outflank.gui.base import theme
from outflank.gui.base.idle import IdleRunner, work_on
from outflank.gui.board import crowd, fog, links, overlays, previews
from outflank.gui.board.animation import Animation
from outflank.gui.board.edge_labels import EdgeLabels
from outflank.gui.board.effects import paint_effects
from outflank.gui.board.pointer import Drag, Pointer
from outflank.gui.board.tiles import TileCache
from outflank.gui.paint import tokens
from outflank.gui.paint.callouts import Callouts
from outflank.gui.paint.camera import Camera
from outflank.gui.paint.goal_marks import paint_goals
from outflank.gui.paint.ground import SCREEN, paint_ground
from outflank.gui.paint.strokes import patch, pen, stroke, wash
from outflank.gui.paint.things import paint_things
from outflank.gui.session.controller import Controller

OVERLAYS = ("arcs", "reach", "engagement", "moves", "chances")


class FramePainter:
    def __init__(
        self, board: QWidget, controller: Controller, camera: Camera, pointer: Pointer, animation: Animation
    ) -> None:
        self._board, self._controller, self._camera, self._pointer = board, controller, camera, pointer
        self._animation = animation
        self.watchers: frozenset[int] = frozenset()
        self._ground, self._washes = TileCache(opaque=True), TileCache()
        self._rulers = EdgeLabels()
        self.idle = IdleRunner(board)
        self._surveyed: tuple[Scene, Action] | None = None
        self._met = False
        self.shown = frozenset(OVERLAYS)
        self.chances: dict[Square, Fraction] = {}
        self.callouts = Callouts()

    @property
    def arcs_of(self) -> Figure | None:
        controller = self._controller
        subject = controller.subject
        figure = controller.scene.get(subject.target) if subject else controller.focus
        shown = figure and figure.standing and controller.measured(figure.id) and "arcs" in self.shown
        return figure if shown and not self.chances else None

    @property
    def reach_of(self) -> Figure | None:
        controller = self._controller
        figure, subject, scene = controller.focus, controller.subject, controller.scene
        if figure is None or not figure.able or "reach" not in self.shown or self.chances:
            return None
        # It would only be clutter around a throw, or around a short weapon that is already on its target.
        target = scene.get(subject.target) if subject else None
        plain = (
            target and "arcs" in self.shown and scene.melee_range(figure) == (1, 1) and scene.reaches(figure, target)
        )
        return None if plain or (subject and not target) else figure

    @property
    def moves_of(self) -> Figure | None:
        controller = self._controller
        scene, subject = controller.known, controller.subject
        figure = scene.get(controller.selected)
        if (
            figure is None
            or "moves" not in self.shown
            or (subject and (subject.target is None or subject.figure != figure.id))
        ):
            return None
        return figure if scene.remembered(_may_move, figure) else None

    def _survey(self) -> None:
        """Keep `chances` in step with the chosen target."""
        controller, scene = self._controller, self._controller.known
        subject, drag, wanted = controller.subject, self._pointer.drag, None
        pinned = subject and (subject.figure, subject.target) == (controller.selected, controller.target)
        if (
            subject
            and pinned
            and subject.target is not None
            and "chances" in self.shown
            and controller.measured(subject.target)
        ):
            changed = controller.game.request or (drag and drag.figure.id == subject.target)
            wanted = None if changed else (scene, subject)
        if wanted != self._surveyed:
            self._surveyed, self.chances, self._met = wanted, {}, False
            job = self._surveying(*wanted) if wanted else None
            self.idle.start(None if job is None or work_on(job) else job)

    def _surveying(self, scene: Scene, action: Action) -> Iterator[None]:
        key = (chances_from, action)
        if key not in scene.memo:
            found, met = {}, False
            for number, vantage in enumerate(chances_from(scene, action), 1):
                if vantage.chance is not None:
                    found[vantage.at], met = vantage.chance, met or vantage.met
                if number in (81, 441):  # the nearest squares are worth showing early
                    self.chances = dict(found)
                    self._board.update()
                yield
            scene.memo[key] = found, met
        self.chances, self._met = scene.memo[key]
        self._board.update()

    def paint(self, painter: QPainter) -> None:
        camera, view, controller = self._camera, self._board.size(), self._controller
        scene, real, subject = controller.scene, controller.known, controller.subject
        self.callouts = callouts = Callouts()
        self._paint_ground(painter, real)
        if self._animation.busy or (self.watchers and not self._pointer.drag):
            self._paint_action(painter, real)
            return
        self._survey()
        self._paint_washes(painter, real)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setTransform(camera.transform)
        paint_things(painter, real, callouts)
        if figure := self.reach_of:
            overlays.paint_reach(painter, scene, figure, callouts)
        if figure := self.arcs_of:
            overlays.paint_arcs(painter, scene, figure, camera.scale)
        drag = self._pointer.drag
        painter.resetTransform()
        if (figure := self.moves_of) and camera.scale >= overlays.READABLE:
            overlays.paint_threats(painter, real, figure, camera)
        if "engagement" in self.shown:
            found = links.links_after_moving(real, scene, drag.figure.id) if drag else real.remembered(links.links)
            links.paint_links(painter, found, camera, view)
        painter.setTransform(camera.transform)
        if subject and subject.target is not None and controller.measured(subject.figure):
            previews.paint_attack(painter, scene, subject, callouts)
            if self._met:
                target = scene[subject.target]
                beside = QRectF(*target.at, target.size, target.size).adjusted(-1, -1, 1, 1)
                callouts.box(
                    beside, [(f"{target.name} has no foe, and will turn to meet the attack", theme.MUTED)], theme.MUTED
                )
        elif subject and subject.at is not None and controller.measured(subject.figure):
            previews.paint_aim(painter, scene, subject, callouts)
        if drag:
            self._paint_drag(painter, drag)
        previews.paint_landed(painter, real)
        self._paint_rings(painter, scene)
        painter.resetTransform()
        self._paint_tokens(painter, scene, real)
        painter.setTransform(camera.transform)
        links.paint_holds(painter, scene)
        painter.resetTransform()
        self._paint_words(painter, scene)

    def _paint_action(self, painter: QPainter, scene: Scene) -> None:
        """Paint the figures and what they are doing, with no advice over them."""
        camera, script, time = self._camera, self._animation.script, self._animation.time
        moving = script.motions if script else {}
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setTransform(camera.transform)
        if script and time < script.lands:
            paint_things(painter, script.before, self.callouts)
        else:
            paint_things(painter, scene, self.callouts)
            previews.paint_landed(painter, scene)
        if not self.watchers:
            self._paint_rings(painter, scene, moving)
        painter.resetTransform()
        self._paint_crowd(painter, crowd.in_motion(scene, script, time))
        painter.setTransform(camera.transform)
        links.paint_holds(painter, scene)
        painter.resetTransform()
        self._paint_words(painter, scene)
        if script:
            painter.setTransform(camera.transform)
            paint_effects(painter, script, time, camera.scale)

    def _paint_ground(self, painter: QPainter, scene: Scene) -> None:
        camera, view, plan = self._camera, self._board.size(), scene.battle.map
        if self._controller.fog:
            known = self._controller.fog.view()
            paint = partial(fog.paint_known_ground, known, 1 / camera.scale)
            self._ground.draw(painter, camera, view, fog.ground_key(known), paint)
            return
        lit = scene.remembered(lit_squares) if plan.dark else None

        def ground(painter: QPainter, area: QRectF) -> None:
            paint_ground(
                painter, scene.floor, area, SCREEN, 1 / camera.scale, secrets=True, pictures=scene.battle.pictures
            )
            if lit is not None:
                box = area.toAlignedRect()
                squares = plan.squares((box.x(), box.y(), box.width(), box.height()))
                wash(
                    painter,
                    (at for at in squares if at not in lit),
                    theme.tint(theme.NIGHT, 0.55 if theme.is_dark() else 0.42),
                )
            paint_goals(painter, scene)

        goals = scene.battle.goals and (scene.battle.goals, scene.battle.sides)
        self._ground.draw(painter, camera, view, (plan, lit, goals), ground)

    def _paint_washes(self, painter: QPainter, scene: Scene) -> None:
        """Paint the layers that change only when the game or the selection does."""
        camera, view = self._camera, self._board.size()
        mover, chances, fog = self.moves_of, self.chances, self._controller.fog
        size = scene[self._surveyed[1].figure].size if self._surveyed else 1

        def washes(painter: QPainter, area: QRectF) -> None:
            if mover and area.intersects(_surround(mover, scene.speed(mover) * 2 // 5 + 1)):
                overlays.paint_moves(painter, scene, mover, bool(chances), fog.view().explored if fog else None)
            overlays.paint_chances(painter, area, chances, size, camera.scale)

        if mover or chances:
            bounds = _surround(mover, scene.speed(mover) * 2 // 5 + 1) if mover and not chances else None
            key = (scene, mover and mover.id, self._surveyed, len(chances))
            self._washes.draw(painter, camera, view, key, washes, bounds)

    def _paint_drag(self, painter: QPainter, drag: Drag) -> None:
        figure = drag.figure
        if drag.path:
            previews.paint_path(painter, figure, drag.path, theme.INK)
        else:
            stroke(painter, [QLineF(*figure.centre, *centre(drag.at, figure.size))], pen(theme.MUTED, 0.04, (2, 3)))
        trouble = theme.INK if drag.fits or drag.onto else theme.RED
        if not drag.fits:
            patch(painter, footprint(drag.at, figure.size), theme.tint(trouble, 0.15), pen(trouble, 0.04))
        lines = [(drag.words[0], trouble), *((text, theme.RED) for text in drag.words[1:])]
        ends = QRectF(*drag.at, figure.size, figure.size).united(QRectF(*figure.at, figure.size, figure.size))
        self.callouts.box(ends.adjusted(0, -0.9, 0, 0.9), lines, trouble)

    def _paint_rings(self, painter: QPainter, scene: Scene, moving: Collection[int] = ()) -> None:
        controller, request = self._controller, self._controller.game.request
        asked = request.figure if isinstance(request, Choice) else None
        focus = controller.focus
        rings = [
            (focus.id if focus and focus.id != controller.selected else None, pen(theme.MUTED, 0.035)),
            (controller.selected, pen(theme.INK, 0.055)),
            (controller.target, pen(theme.RED, 0.055, (2, 2))),
            (asked, pen(theme.AMBER, 0.11)),
        ]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.tint(theme.READY, 0.55))
        for id in controller.ready.difference(moving):
            radius = scene[id].size / 2 - 0.01
            painter.drawEllipse(QPointF(*scene[id].centre), radius, radius)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for ringed, ring in rings:
            if ringed not in moving and (figure := scene.get(ringed)):
                painter.setPen(ring)
                painter.drawEllipse(QPointF(*figure.centre), figure.size / 2 - 0.03, figure.size / 2 - 0.03)

    def _paint_tokens(self, painter: QPainter, scene: Scene, real: Scene) -> None:
        looks = real.remembered(tokens.looks)
        drag, placed = self._pointer.drag, real.remembered(crowd.at_rest)
        if drag and drag.fits:
            held, look = scene[drag.figure.id], looks[drag.figure.id]
            ghost = (held.id, *drag.figure.at, look._replace(faded=True, badges=()))
            placed = [
                ghost,
                *(each for each in placed if each[0] != held.id),
                (held.id, *held.at, look._replace(facing=held.facing)),
            ]
        self._paint_crowd(painter, placed)

    def _paint_crowd(self, painter: QPainter, placed: Sequence[crowd.Placed]) -> None:
        fog = self._controller.fog
        crowd.paint_crowd(painter, placed, self._camera.transform, self._board.size(), fog.view() if fog else None)

    def _paint_words(self, painter: QPainter, scene: Scene) -> None:
        ink = theme.INK if self._controller.fog else theme.MUTED
        self._rulers.paint(painter, self._camera, scene.battle.map, self._board, ink)
        self.callouts.paint(painter, self._camera, self._board.size(), self._board.font(), scene)


def _may_move(scene: Scene, figure: Figure) -> bool:
    return any(offer.verb.aim == "square" and not offer.refusal for offer in offers_ahead(scene, figure.id))


def _surround(figure: Figure, squares: int) -> QRectF:
    return QRectF(*figure.at, figure.size, figure.size).adjusted(-squares, -squares, squares, squares)
