"""One frame of the board: which layers it has, and in what order."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import partial

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from outflank.core.board.squares import centre, footprint
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Action
from outflank.core.model.requests import Choice
from outflank.core.rules.base.grid import lit_squares
from outflank.gui.base import theme
from outflank.gui.board import crowd, fog, links, overlays, power_areas, previews, threats
from outflank.gui.board.animation import Animation
from outflank.gui.board.edge_labels import EdgeLabels
from outflank.gui.board.effects import paint_effects
from outflank.gui.board.last_seen import paint_last_seen
from outflank.gui.board.layers import OVERLAYS, Layers, layers_for
from outflank.gui.board.pointer import Drag, Pointer
from outflank.gui.board.surveys import Surveys
from outflank.gui.board.tiles import TileCache
from outflank.gui.paint import tokens
from outflank.gui.paint.callouts import Callouts
from outflank.gui.paint.camera import Camera
from outflank.gui.paint.goal_marks import paint_goals
from outflank.gui.paint.ground import SCREEN, paint_ground
from outflank.gui.paint.strokes import around, patch, pen, stroke, wash
from outflank.gui.paint.things import paint_things
from outflank.gui.session.controller import Controller


class FramePainter:
    def __init__(
        self, board: QWidget, controller: Controller, camera: Camera, pointer: Pointer, animation: Animation
    ) -> None:
        self._board, self._controller, self._camera, self._pointer = board, controller, camera, pointer
        self._animation = animation
        self.watchers: frozenset[int] = frozenset()
        self._ground, self._washes = TileCache(opaque=True), TileCache()
        self._edge_labels = EdgeLabels()
        self.surveys = Surveys(board)
        self.idle = self.surveys.idle
        self.shown = frozenset(OVERLAYS)
        self.layers = Layers()  # as last painted
        self.callouts = Callouts()
        controller.odds_found.connect(board.update)

    @property
    def legend(self) -> threats.Legend:
        """What the colours on the board now mean, if they need saying."""
        layers, zones = self.layers, self.surveys.zones
        if layers.zones and zones:
            return threats.zones_legend(layers.zones, zones, self.numbers)
        if layers.danger:
            return threats.danger_legend(layers.danger, self._band_width)
        if layers.reach:
            return overlays.reach_legend(self._controller.known, layers.reach)
        return []

    @property
    def numbers(self) -> bool:
        """Whether the enemies' numbers may be shown."""
        return not self._controller.fog or self._controller.fog.numbers

    @property
    def _band_width(self) -> Fraction | None:
        return self.surveys.band_width if self.numbers else None

    def _follow(self, layers: Layers) -> None:
        view = self._camera.transform.inverted()[0].mapRect(QRectF(self._board.rect())).toAlignedRect()
        self.layers, in_view = layers, (view.x(), view.y(), view.width(), view.height())
        self.surveys.follow(layers, self._controller.known, self._controller.scene, in_view)

    def paint(self, painter: QPainter) -> None:
        camera, view, controller = self._camera, self._board.size(), self._controller
        scene, real = controller.scene, controller.known
        self.callouts = callouts = Callouts()
        self._paint_ground(painter, real)
        drag, surveys = self._pointer.drag, self.surveys
        if self._animation.busy or (self.watchers and not drag):
            self._follow(Layers())
            self._paint_playing(painter, real)
            return
        self._follow(layers := layers_for(controller, drag, self.shown))
        self._paint_washes(painter, real)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setTransform(camera.transform)
        paint_things(painter, real, callouts)
        if layers.reach:
            overlays.paint_reach(painter, scene, layers.reach, callouts)
        if layers.arcs:
            overlays.paint_arcs(painter, scene, layers.arcs, camera.scale, controller.measured(layers.arcs.id))
        painter.resetTransform()
        if "engagement" in self.shown:
            found = links.links_after_moving(real, scene, drag.figure.id) if drag else real.remembered(links.links)
            links.paint_links(painter, found, camera, view)
        painter.setTransform(camera.transform)
        if controller.subject:
            self._paint_subject(painter, scene, controller.subject)
        if (focus := drag.figure if drag else controller.focus) and not controller.aiming:
            power_areas.paint_gazes(painter, scene, focus.id, callouts, controller.measured)
        if drag:
            self._paint_drag(painter, drag)
        previews.paint_landed(painter, real)
        self._paint_rings(painter, scene)
        painter.resetTransform()
        self._paint_tokens(painter, scene, real)
        painter.setTransform(camera.transform)
        links.paint_holds(painter, scene)
        if not drag:
            threats.paint_gaps(painter, real, surveys.gaps, callouts)
        painter.resetTransform()
        self._paint_words(painter, scene)

    def _paint_subject(self, painter: QPainter, scene: Scene, action: Action) -> None:
        """Paint the action that the card is about."""
        callouts, measured, verb = self.callouts, self._controller.measured, self._controller.verb_of(action)
        if action.target is not None and measured(action.figure):
            previews.paint_attack(painter, scene, action, callouts)
            if self.surveys.met:
                target = scene[action.target]
                words = f"{target.name} has no foe, and will turn to meet the attack"
                callouts.box(around(target, 1), [(words, theme.MUTED)], theme.MUTED)
        elif verb.spreads(scene, action):
            if action.at or verb.aim == "nothing":
                power_areas.paint_spread(painter, scene, action, callouts, measured)
        elif action.at is not None and measured(action.figure):
            previews.paint_aim(painter, scene, action, callouts)

    def _paint_playing(self, painter: QPainter, scene: Scene) -> None:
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
                night = theme.tint(theme.NIGHT, 0.55 if theme.is_dark() else 0.42)
                wash(painter, (at for at in squares if at not in lit), night)
            paint_goals(painter, scene)

        goals = scene.battle.goals and (scene.battle.goals, scene.battle.sides)
        self._ground.draw(painter, camera, view, (plan, lit, goals), ground)

    def _paint_washes(self, painter: QPainter, scene: Scene) -> None:
        """Paint the layers that change only when the game or the selection does."""
        camera, view = self._camera, self._board.size()
        layers, surveys, fog = self.layers, self.surveys, self._controller.fog
        mover, explored = layers.moves, fog.view().explored if fog else None
        walk = around(mover, scene.speed(mover) * 2 // 5 + 1) if mover else QRectF()  # as far as a run goes
        shaded = bool(surveys.chances or surveys.zones or surveys.danger)
        faint = bool(layers.chances or layers.danger or (layers.arcs not in (None, mover) and not layers.threats))

        def washes(painter: QPainter, area: QRectF) -> None:
            if layers.zones and surveys.zones:
                threats.paint_zones(painter, area, scene, layers.zones, surveys.zones, explored)
            if layers.danger:
                threats.paint_danger(painter, area, layers.danger, surveys.danger, self._band_width, explored)
            if mover and area.intersects(walk):
                overlays.paint_moves(painter, scene, mover, faint, explored)
            if layers.chances:
                overlays.paint_chances(painter, area, surveys.chances, scene[layers.chances.figure].size, camera.scale)

        if mover or shaded:
            key = (scene, mover and mover.id, faint, surveys.edition)
            self._washes.draw(painter, camera, view, key, washes, None if shaded else walk)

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
        if there := self.layers.threats:
            found, finished = self.surveys.threats, self.surveys.finished("threats")
            threats.paint_threats(painter, there, found)
            lines += threats.threat_lines(there, found, finished, self.numbers)
        self.callouts.box(QRectF(*drag.at, figure.size, figure.size).adjusted(-1, -1, 1, 1), lines, trouble)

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
                painter.drawPath(tokens.ring(figure.size, figure.facing).translated(*figure.centre))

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
        view = self._controller.fog.view() if self._controller.fog else None
        if view and view.last_seen:
            painter.setTransform(self._camera.transform)
            paint_last_seen(painter, view, {id for id, *_ in placed})
            painter.resetTransform()
        crowd.paint_crowd(painter, placed, self._camera.transform, self._board.size(), view)

    def _paint_words(self, painter: QPainter, scene: Scene) -> None:
        ink = theme.INK if self._controller.fog else theme.MUTED
        self._edge_labels.paint(painter, self._camera, scene.battle.map, self._board, ink)
        self.callouts.paint(painter, self._camera, self._board.size(), self._board.font(), scene)
