"""The signs on a map, in squares: doors, stairs, pillars, rubble and labels."""

from functools import cache
from math import cos, sin, tau
from random import Random
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPolygonF

from outflank.core.board.floor import Floor
from outflank.core.board.map import Door, Label, Stairs
from outflank.core.board.squares import Square
from outflank.gui.base import glyphs, theme
from outflank.gui.base.theme import AnyColour, qcolor
from outflank.gui.paint import lettering
from outflank.gui.paint.strokes import pen, stroke

THICK = 0.1  # of a wall, in squares


class Inks(NamedTuple):
    floor: AnyColour
    grid: AnyColour
    rock: AnyColour
    wall: AnyColour
    detail: AnyColour
    door: AnyColour
    secret: AnyColour
    high: AnyColour
    low: AnyColour
    water: AnyColour
    leaves: AnyColour


def paint_door(painter: QPainter, door: Door, inks: Inks, dot: float) -> None:
    line = QLineF(*door.wall)
    length, middle = line.length(), line.center()
    if door.secret:
        size = lettering.legible(min(1.5, max(0.4, 8 * dot)))
        painter.setPen(pen(inks.secret, max(0.035, dot)))
        painter.setBrush(qcolor(inks.door))
        painter.drawEllipse(middle, 0.58 * size, 0.58 * size)
        lettering.write(painter, middle.x(), middle.y(), "S", size, inks.secret, bold=True)
        return
    painter.save()
    painter.translate(line.p1())
    painter.rotate(-line.angle())
    jamb, half = min(0.14, length / 4), max(0.12, 1.5 * dot)
    stroke(painter, [QLineF(0, 0, jamb, 0), QLineF(length - jamb, 0, length, 0)], pen(inks.wall, max(THICK, dot)))
    painter.setBrush(Qt.BrushStyle.NoBrush if door.open else qcolor(inks.wall if door.locked else inks.door))
    painter.setPen(pen(inks.detail, max(0.025, dot), (2, 2.5)) if door.open else pen(inks.wall, max(0.04, dot)))
    painter.drawRect(QRectF(jamb, -half, length - 2 * jamb, 2 * half))
    if door.locked:
        stroke(painter, [QLineF(length / 2 - 0.07, 0, length / 2 + 0.13, 0)], pen(inks.door, 0.06))
        painter.setBrush(qcolor(inks.door))
        painter.drawEllipse(QPointF(length / 2 - 0.07, 0), 0.04, 0.04)
    elif length > 1.5 and not door.open:
        painter.drawLine(QLineF(length / 2, -half, length / 2, half))
    painter.restore()


def paint_stairs(painter: QPainter, stairs: Stairs, inks: Inks, dot: float) -> None:
    """Paint a flight of stairs. The treads narrow as they go down."""
    area = QRectF(*stairs.area)
    wide, long = (area.width(), area.height()) if stairs.down in "NS" else (area.height(), area.width())
    count = round(long * (4 if dot < 0.08 else 2))
    painter.save()
    painter.translate(area.center())
    painter.rotate(90 * "SWNE".index(stairs.down))
    treads = []
    for number in range(count):
        down = (number + 0.5) / count
        half = wide / 2 - 0.08 - down * min(0.33 * wide, 0.7)
        treads.append(QLineF(-half, (down - 0.5) * long, half, (down - 0.5) * long))
    stroke(painter, treads, pen(theme.tint(inks.wall, 0.7), max(0.04, dot)))
    painter.restore()


def paint_badge(painter: QPainter, glyph: str, at: Square, inks: Inks) -> None:
    """Paint a small mark in the corner of a square that has something else drawn in it."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(qcolor(inks.floor))
    painter.drawEllipse(QPointF(at[0] + 0.4, at[1] + 0.4), 0.32, 0.32)
    glyphs.draw(painter, glyph, at[0] + 0.4, at[1] + 0.4, 0.48, inks.detail)


def paint_pillar(painter: QPainter, at: Square, inks: Inks, dot: float) -> None:
    """Paint a pillar, round, on a plinth that shows the whole square to be taken."""
    painter.setPen(pen(inks.wall, max(0.035, dot)))
    painter.setBrush(qcolor(inks.rock))
    painter.drawRect(QRectF(at[0] + 0.04, at[1] + 0.04, 0.92, 0.92))
    painter.setPen(pen(inks.wall, max(THICK, dot)))
    painter.setBrush(theme.tint(inks.wall, 0.3))
    painter.drawEllipse(QPointF(at[0] + 0.5, at[1] + 0.5), 0.33, 0.33)


def paint_boulder(painter: QPainter, at: Square, inks: Inks, dot: float) -> None:
    chance = Random(at[0] * 1000 + at[1])
    painter.setPen(pen(inks.wall, max(0.7 * THICK, dot)))
    painter.setBrush(qcolor(inks.rock))
    middle = QPointF(at[0] + 0.5, at[1] + 0.5)
    stone = _stone(chance, middle.x(), middle.y(), 0.48, 9)
    painter.drawPolygon(stone)
    cracks = [QLineF(corner, QLineF(corner, middle).pointAt(0.35)) for corner in stone.toList()[:4]]
    stroke(painter, cracks, pen(inks.wall, max(0.025, dot)))


def _stone(chance: Random, x: float, y: float, size: float, sides: int) -> QPolygonF:
    corners = (
        ((side + chance.uniform(0, 0.7)) * tau / sides, size * chance.uniform(0.8, 1.1)) for side in range(sides)
    )
    return QPolygonF([QPointF(x + far * cos(angle), y + far * sin(angle)) for angle, far in corners])


@cache
def _stones(number: int, numbered: bool) -> QPainterPath:
    chance, path = Random(number), QPainterPath()
    # A height or a cover is written in the top left of its square.
    places = chance.sample([(x, y) for y in (0.2, 0.5, 0.8) for x in (0.2, 0.5, 0.8)][2 * numbered :], 6)
    for (x, y), size in zip(places, (0.13, 0.1, 0.075, 0.05, 0.03, 0.02), strict=True):
        path.addPolygon(_stone(chance, x + chance.uniform(-0.06, 0.06), y + chance.uniform(-0.06, 0.06), size, 6))
        path.closeSubpath()
    return path


def paint_rubble(painter: QPainter, floor: Floor, squares: list[Square], inks: Inks, dot: float) -> None:
    painter.setPen(pen(inks.detail, max(0.022, dot)))
    painter.setBrush(theme.tint(inks.detail, 0.2))
    for x, y in squares:
        numbered = (x, y) in floor.cover or (x, y) in floor.levels
        painter.drawPath(_stones((3 * x + 5 * y + x * y) % 11, numbered).translated(x, y))


def label_middle(floor: Floor, at: Square, across: float) -> float:
    """The x of the middle of a label so many squares across. It slides along its row to keep off the walls."""
    left, y = at
    right, half = left, across / 2 + THICK
    while at[0] - left < across and floor.joined((left, y), (left - 1, y)):
        left -= 1
    while right - at[0] < across and floor.joined((right, y), (right + 1, y)):
        right += 1
    fits = right + 1 - left >= 2 * half
    return max(left + half, min(at[0] + 0.5, right + 1 - half)) if fits else (left + right + 1) / 2


def paint_label(painter: QPainter, floor: Floor, label: Label, near: QRectF, inks: Inks, dot: float) -> None:
    size, y = max(0.42, 8 * dot), label.at[1] + 0.5
    if not near.top() - size < y < near.bottom() + size:
        return
    across = lettering.width(label.text, size, bold=True) + 0.5 * size
    x = label_middle(floor, label.at, across)
    plate = QRectF(x - across / 2, y - 0.65 * size, across, 1.3 * size)
    if plate.intersects(near):
        painter.setPen(pen(inks.secret, max(0.02, dot), (2, 2.5)) if label.secret and dot < 0.06 else Qt.PenStyle.NoPen)
        painter.setBrush(theme.tint(inks.floor, 0.85))
        painter.drawRoundedRect(plate, 0.3 * size, 0.3 * size)
        lettering.write(painter, x, y, label.text, size, inks.secret if label.secret else inks.wall, bold=True)
