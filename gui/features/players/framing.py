"""Which part of the map the players' screen shows, and how large."""

from collections.abc import Collection

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QTransform

from outflank.core.board.squares import Square
from outflank.core.play.fog.knowledge import View
from outflank.core.play.maps.shapes import around_all

LEGIBLE, LARGEST = 30, 120  # pixels to a square
_STRIDE = 4  # squares by which a view that follows the party moves, so that it keeps still between times


def _bounds(squares: Collection[Square]) -> QRectF:
    return QRectF(*around_all((*at, 1, 1) for at in squares))


def party_area(view: View) -> QRectF:
    battle = view.battle
    own = [at for figure in battle.figures if figure.side == view.side and figure.standing for at in figure.squares]
    return _bounds(own or view.explored or [(0, 0), (battle.map.width - 1, battle.map.height - 1)])


def centred(middle: QPointF, scale: float, size: QSize) -> QTransform:
    corner = (QPointF(size.width(), size.height()) / 2 - middle * scale).toPoint()
    return QTransform(scale, 0, 0, scale, corner.x(), corner.y())


def fitted(view: View, size: QSize) -> QTransform:
    """The view that fits all that is explored.

    If that would make specks of the figures, it fits just the part around them.
    """

    def scale_for(area: QRectF) -> int:
        return max(2, int(min(size.width() / (area.width() + 1), size.height() / (area.height() + 1), LARGEST)))

    area = _bounds(view.explored) if view.explored else party_area(view)
    if scale_for(area) >= LEGIBLE:
        return centred(area.center(), scale_for(area), size)
    cast = [at for figure in view.battle.figures if figure.standing for at in figure.squares]
    near = _bounds([(x // _STRIDE, y // _STRIDE) for x, y in cast]) if cast else QRectF()
    area = (
        area.intersected(QTransform.fromScale(_STRIDE, _STRIDE).mapRect(near.adjusted(-1, -1, 1, 1))) if cast else area
    )
    return centred(area.center(), min(LEGIBLE, scale_for(area)), size)
