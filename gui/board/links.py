"""Who fights whom: a band to an adjacent foe, a dashed bow to one at reach, and a chain for a grapple."""

from math import hypot
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QSize, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPixmap

from outflank.core.engine import hooks
from outflank.core.engine.scene import Scene
from outflank.core.model.figure import Figure
from outflank.gui.base import glyphs, theme
from outflank.gui.base.theme import Colour, qcolor
from outflank.gui.paint.camera import Camera
from outflank.gui.paint.strokes import pen, stroke


class Link(NamedTuple):
    foe: int
    x: float
    y: float
    dx: float
    dy: float
    reaching: int | None  # the number of its side; None between adjacent figures


def _link(scene: Scene, figure: Figure) -> Link | None:
    foe = scene.foe(figure)
    if foe is None:
        return None
    (x, y), (to_x, to_y) = figure.centre, foe.centre
    side = scene.battle.sides.index(figure.side) if scene.distance(figure, foe) > 1 else None
    return Link(foe.id, x, y, to_x - x, to_y - y, side)


def links(scene: Scene) -> dict[int, Link]:
    return {figure.id: link for figure in scene.battle.figures if (link := _link(scene, figure))}


def links_after_moving(before: Scene, after: Scene, mover: int) -> dict[int, Link]:
    """Work out the engagement links again for a dragged figure.

    Only those near either end of the move can have changed their foe.
    """
    found = dict(before.remembered(links))
    for figure in (after[mover], *before.near(before[mover], 2), *after.near(after[mover], 2)):
        found.pop(figure.id, None)
        if link := _link(after, after[figure.id]):
            found[figure.id] = link
    return found


@theme.cached_by_theme(256)
def _sprite(
    dx: float, dy: float, reach_colour: Colour | None, ink: Colour, scale: int, ratio: float
) -> tuple[QPixmap, int, int]:
    """A cached picture of one link, with its offset from the attacker's centre.

    Dashed curves are too slow to stroke in every frame.
    """
    if reach_colour:
        path, line = bow(QPointF(), QPointF(dx, dy)), pen(reach_colour, 0.045, (3, 2.5))
    else:
        path, line = QPainterPath(), pen(theme.tint(ink, 0.42), 0.46)
        path.lineTo(dx, dy)
        line.setCapStyle(Qt.PenCapStyle.FlatCap)
    edge = line.widthF() / 2 + 1 / scale
    bounds = path.boundingRect().adjusted(-edge, -edge, edge, edge)
    corner = (bounds.topLeft() * scale).toPoint()
    pixmap = glyphs.clear_pixmap(bounds.size() * scale, ratio)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(-corner)
        painter.scale(scale, scale)
        painter.strokePath(path, line)
    return pixmap, corner.x(), corner.y()


def paint_links(painter: QPainter, found: dict[int, Link], camera: Camera, view: QSize) -> None:
    """Paint who engages whom, in pixels."""
    scale, ratio, (left, top) = camera.scale, painter.device().devicePixelRatioF(), camera.origin.toTuple()
    spare, width, height = 5 * scale, view.width(), view.height()
    for id, (foe, x, y, dx, dy, reaching) in found.items():
        colour = None if reaching is None else theme.side_colour(reaching)
        across, down = left + int(x * scale), top + int(y * scale)
        drawn_already = not colour and foe < id and foe in found and found[foe].foe == id
        if not drawn_already and -spare < across < width + spare and -spare < down < height + spare:
            pixmap, right, below = _sprite(dx, dy, colour, theme.INK, scale, ratio)
            painter.drawPixmap(across + right, down + below, pixmap)


def bow(start: QPointF, end: QPointF) -> QPainterPath:
    dx, dy = end.x() - start.x(), end.y() - start.y()
    lift = (1.35 if dx >= 0 else -1.35) / hypot(dx, dy)
    path = QPainterPath(start)
    path.quadTo((start + end) / 2 + QPointF(dy * lift, -dx * lift), end)
    return path


def paint_holds(painter: QPainter, scene: Scene) -> None:
    """Paint a link from each grappler to the one that it holds, over the figures."""
    for figure in scene.battle.figures:
        for tie in scene.rules[hooks.TIE] if figure.marks else ():
            if held := scene.get(tie(scene, figure)):
                line = QLineF(*figure.centre, *held.centre)
                edge = line.pointAt(figure.size / (figure.size + held.size))
                span = (line.unitVector().p2() - line.p1()) * 0.24
                for colour, width in ((theme.CARD, 0.26), (theme.VIOLET, 0.2)):
                    stroke(painter, [QLineF(edge - span, edge + span)], pen(colour, width))
                glyphs.draw(painter, "link-variant", edge.x(), edge.y(), 0.2, qcolor(theme.CARD))
