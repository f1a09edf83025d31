"""The marks where enemies were last seen."""

from collections.abc import Collection

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from outflank.core.board.squares import Square
from outflank.core.engine.scene import Scene
from outflank.core.play.fog.knowledge import View
from outflank.core.play.fog.last_seen import Sighting
from outflank.gui.base import theme
from outflank.gui.paint import tokens
from outflank.gui.paint.lettering import write
from outflank.gui.paint.strokes import pen


def sightings_at(view: View, at: Square) -> list[Sighting]:
    return [each for each in view.last_seen if at in each.figure.squares]


def _looks(scene: Scene, sightings: tuple[Sighting, ...]) -> dict[int, tokens.TokenLook]:
    return tokens.looks(scene.changed(figures=(*scene.battle.figures, *(each.figure for each in sightings))))


def paint_last_seen(painter: QPainter, view: View, moving: Collection[int]) -> None:
    """Paint a pale token with a question mark for each enemy that is out of sight. Works in squares.

    Where several went the same way, the mark says how many. One that is still `moving` out of sight has none yet.
    """
    places: dict[tuple[float, float], list[Sighting]] = {}
    for sighting in sorted(view.last_seen, key=lambda each: not each.figure.down):
        if sighting.figure.id not in moving:
            places.setdefault(sighting.figure.centre, []).append(sighting)
    for middle, there in places.items():
        figure, standing = there[-1].figure, sum(not each.figure.down for each in there)
        if view.scene.standing_in(figure.squares):
            continue
        look = view.scene.remembered(_looks, view.last_seen)[figure.id]._replace(badges=(), caption="", faded=True)
        painter.save()
        painter.translate(*middle)
        painter.setOpacity(0.6)
        tokens.paint_token(painter, look._replace(bar=look.health < 1), small=True)
        painter.setOpacity(1)
        if standing:
            colour, corner = theme.side_colour(look.side), figure.size / 2 - 0.16
            painter.setPen(pen(colour, 0.04, (2, 2)))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawPath(tokens.side_shape(look.side, figure.size / 2 - 0.06))
            painter.setPen(pen(colour, 0.03))
            painter.setBrush(theme.qcolor(theme.CARD))
            painter.drawEllipse(QPointF(corner, -corner), 0.19, 0.19)
            write(painter, corner, -corner, "?" if standing == 1 else str(standing), 0.28, theme.INK, bold=True)
        painter.restore()
