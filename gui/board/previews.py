"""What is about to happen: the path of a move, the line of a shot, and where a flask will land."""

from collections import defaultdict
from fractions import Fraction

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPolygonF

from outflank.core.board.paths import Path
from outflank.core.board.squares import Square, centre, footprint
from outflank.core.engine.movement import WALK
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.play.odds.actions import Landing, block_odds
from outflank.core.report import cards
from outflank.core.report.words import percent
from outflank.gui.base import theme
from outflank.gui.base.theme import Colour, qcolor
from outflank.gui.board.links import bow
from outflank.gui.board.power_areas import colour_of
from outflank.gui.paint.callouts import Callouts
from outflank.gui.paint.strokes import patch, pen, stroke


def paint_path(painter: QPainter, figure: Figure, path: Path, colour: Colour) -> None:
    points = [QPointF(*centre(at, figure.size)) for at in (figure.at, *path)]
    painter.setPen(pen(theme.tint(colour, 0.85), 0.07))
    painter.drawPolyline(QPolygonF(points))
    painter.setBrush(qcolor(colour))
    for point in points:
        painter.drawEllipse(point, 0.05, 0.05)


def paint_attack(painter: QPainter, scene: Scene, action: Action, callouts: Callouts) -> None:
    assert action.target is not None
    figure, target = scene[action.figure], scene[action.target]
    colour = theme.side_colour(scene.battle.sides.index(figure.side))
    start, end = QPointF(*figure.centre), QPointF(*target.centre)
    if path := cards.route_of(scene, action):
        paint_path(painter, figure, path, colour)
    elif scene.distance(figure, target) > 1 and scene.reaches(figure, target):
        curve = bow(start, end)
        painter.strokePath(curve, pen(colour, 0.06))
        top = curve.pointAtPercent(0.5)
        callouts.pill((top.x(), top.y()), "2nd rank" if cards.over_an_ally(scene, figure, target) else "reach", colour)
    elif scene.distance(figure, target) > 1:
        stroke(painter, [QLineF(start, end)], pen(theme.tint(colour, 0.8), 0.04, (1, 3)))


def paint_aim(painter: QPainter, scene: Scene, action: Action, callouts: Callouts) -> None:
    assert action.at is not None
    figure, size = scene[action.figure], scene.rules.verbs[action.name].block
    found = scene.remembered(block_odds, action)
    bounds = QRectF(*action.at, size, size)
    if isinstance(found, Reason):
        patch(painter, footprint(action.at, size), theme.tint(theme.INK, 0.1), pen(theme.MUTED, 0.035, (2, 2.5)))
        callouts.box(bounds, [(found.text, theme.RED)], theme.MUTED)
        return
    colour, ink = theme.FLAME, theme.EMBER
    together: dict[Square, list[Landing]] = defaultdict(list)
    for landing in sorted(found.landings, key=lambda landing: not landing.way):
        together[landing.at].append(landing)
    for at, landings in sorted(together.items(), key=lambda entry: entry[0] == action.at):
        true, squares = at == action.at, landings[0].squares
        patch(
            painter,
            squares,
            theme.tint(colour, 0.4 if true else 0.14),
            pen(colour, 0.05) if true else pen(colour, 0.03, (2, 3)),
        )
        for x, y in squares:
            bounds = bounds.united(QRectF(x, y, 1, 1))
        chance = percent(sum((landing.chance for landing in landings), Fraction(0)))
        ways = "" if true else " or ".join(landing.way for landing in landings)
        callouts.pill(centre(at, size), f"{ways} {chance}".strip(), ink)
    stroke(painter, [QLineF(*figure.centre, *centre(action.at, size))], pen(colour, 0.04, (1, 2.5)))
    warnings = [(text, theme.RED) for text in cards.friendly_fire(scene, action, found)]
    callouts.box(bounds, [(cards.aim_headline(scene, action, found), theme.INK), *warnings], colour)


def paint_landed(painter: QPainter, scene: Scene) -> None:
    """Paint the squares of a flask or a spell that has come down, while its dice are awaited."""
    for step in scene.battle.pending[:1]:
        if step.at and step.path and step.name != WALK:
            colour = colour_of(step.power) if step.power else theme.FLAME
            patch(painter, step.path, theme.tint(colour, 0.4), pen(colour, 0.05))
