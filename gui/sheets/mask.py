"""Leaving out the ground that the players do not know."""

from functools import lru_cache

from msgspec.structs import replace
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from outflank.core.board.map import Backdrop, Map
from outflank.core.board.squares import Square
from outflank.core.model.battle import Picture
from outflank.core.play.fog.ground import squares_crossed
from outflank.gui.paint.pictures import encoded, image_of
from outflank.gui.paint.strokes import runs
from outflank.gui.sheets.blocks import WHITE

WALL = 0.13  # squares that a wall or a door stands out from its line


@lru_cache(maxsize=4)
def known_ground(plan: Map, explored: frozenset[Square]) -> QPainterPath:
    """The explored area in squares, with room for its walls."""
    known = QPainterPath()
    known.setFillRule(Qt.FillRule.WindingFill)
    for run in runs(explored | squares_crossed(plan.walls)):
        known.addRect(run.adjusted(-WALL, -WALL, WALL, WALL))
    return known


@lru_cache(maxsize=4)
def blanked(picture: Picture, backdrop: Backdrop, explored: frozenset[Square], side: int) -> Picture:
    """The map's image, made white wherever it is unexplored.

    A clip would not do: a PDF holds the whole of a clipped image.
    """
    whole, place = image_of(picture, side), QRectF(*backdrop.place)
    if whole.isNull() or place.isEmpty():
        return replace(picture, data=b"")
    image = QImage(whole.size(), QImage.Format.Format_RGB32)
    image.fill(QColor(WHITE))
    across, down = whole.width() / place.width(), whole.height() / place.height()
    with QPainter(image) as painter:
        for run in runs(explored):
            part = run.translated(-place.topLeft())
            pixels = QRectF(part.x() * across, part.y() * down, part.width() * across, part.height() * down)
            painter.drawImage(pixels.toAlignedRect(), whole, pixels.toAlignedRect())
    return replace(picture, data=encoded(image, "jpeg"))
