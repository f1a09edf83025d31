"""The ground as the party knows it: clear where it looks, faded where it has been, and fog over the rest."""

from PySide6.QtCore import QLineF, QRect, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from outflank.core.play.fog.knowledge import View
from outflank.gui.base import theme
from outflank.gui.base.theme import qcolor
from outflank.gui.paint.goal_marks import paint_goal_area, paint_goals
from outflank.gui.paint.ground import SCREEN, paint_ground
from outflank.gui.paint.strokes import pen, stroke, wash
from outflank.gui.paint.symbols import THICK, paint_door

_GRAIN = 2  # pixels to a square, in the image whose blur is the soft edge of the fog


def ground_key(view: View) -> object:
    """A cache key that changes whenever the painting of the ground would."""
    return view.battle.map, view.in_view, view.explored, view.dim, view.battle.goals


def paint_known_ground(view: View, dot: float, painter: QPainter, area: QRectF) -> None:
    """Paint the ground that a side knows, and fog over the rest of the area. Works in squares."""
    plan, box = view.battle.map, area.adjusted(-1, -1, 1, 1).toAlignedRect()
    squares = [(x, y) for y in range(box.top(), box.bottom() + 1) for x in range(box.left(), box.right() + 1)]
    unknown = [at for at in squares if at not in view.explored]
    if len(unknown) < len(squares):
        paint_ground(painter, view.scene.floor, area, SCREEN, dot, pictures=view.battle.pictures)
        if not view.solo:
            paint_goals(painter, view.scene)
        wash(painter, view.dim.intersection(squares), theme.tint(theme.GLOOM, 0.3))
        wash(painter, view.explored.intersection(squares) - view.in_view, theme.tint(theme.FOG, 0.5))
        _feather(painter, box, unknown)
    wash(painter, unknown, qcolor(theme.FOG))
    for goal in view.battle.goals if view.solo else ():  # with no referee to point the way, they show through the fog
        if goal.area:
            clear = [at for at in plan.squares(goal.area) if at not in view.explored or view.scene.floor.open(at)]
            paint_goal_area(painter, clear, theme.side_colour(0))
    # The fog has taken the far half of every wall.
    stroke(
        painter,
        [QLineF(*wall) for wall in plan.walls],
        pen(theme.INK, max(THICK * (0.55 if plan.backdrop else 1), 1.5 * dot)),
    )
    for door in plan.doors:
        paint_door(painter, door, SCREEN, dot)


def _feather(painter: QPainter, box: QRect, unknown: list[tuple[int, int]]) -> None:
    mask = QImage(box.size() * _GRAIN, QImage.Format.Format_ARGB32_Premultiplied)
    mask.fill(Qt.GlobalColor.transparent)
    with QPainter(mask) as small:
        small.scale(_GRAIN, _GRAIN)
        small.translate(-box.topLeft())
        wash(small, unknown, qcolor(theme.FOG))
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    for _ in range(3):  # the blur is only half as thick at the edge itself
        painter.drawImage(QRectF(box), mask)
