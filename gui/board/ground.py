"""The map itself, in squares, for the screen or for paper."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter

from outflank.core.board.floor import Floor
from outflank.core.board.map import Door
from outflank.core.board.squares import Square
from outflank.core.model.battle import Picture
from outflank.core.model.dice import signed
from outflank.gui import glyphs, theme
from outflank.gui.board.strokes import border, hatching, pen, runs, stroke, wash
from outflank.gui.lettering import write


class Inks(NamedTuple):
    floor: str
    grid: str
    rock: str
    wall: str
    detail: str


SCREEN = Inks(theme.FLOOR, theme.GRID, theme.ROCK, theme.INK, "#8d8269")
PAPER = Inks(theme.WHITE, "#bbbbbb", theme.WHITE, "#000000", "#555555")


def paint_ground(
    painter: QPainter,
    floor: Floor,
    area: QRectF,
    inks: Inks,
    dot: float,
    *,
    secrets: bool = False,
    pictures: tuple[Picture, ...] = (),
) -> None:
    """`dot` is the finest line worth drawing, in squares."""
    plan = floor.map
    whole = QRectF(0, 0, plan.width, plan.height)
    near = area.adjusted(-1, -1, 1, 1)
    shown = near.intersected(whole).toAlignedRect()
    if shown.isEmpty():
        return
    columns, rows = range(shown.left(), shown.right() + 1), range(shown.top(), shown.bottom() + 1)
    painter.fillRect(QRectF(shown), QColor(inks.floor))

    def inside(squares: list[Square]) -> list[Square]:
        return [at for at in squares if at[0] in columns and at[1] in rows]

    _paint_heights(painter, floor, inside(list(floor.levels)), inks, dot)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    grid = [QLineF(x, rows.start, x, rows.stop) for x in columns] + [
        QLineF(columns.start, y, columns.stop, y) for y in rows
    ]
    stroke(painter, grid if dot < 0.2 else [], pen(inks.grid, dot))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    for x, y in inside([at for rough in plan.rough for at in plan.squares(rough)]):
        glyphs.draw(painter, "grain", x + 0.5, y + 0.5, 0.75, theme.tint(inks.detail, 0.45))
    for x, y in inside(list(floor.cover)):
        glyphs.draw(painter, "shield-half-full", x + 0.2, y + 0.2, 0.3, inks.detail)
        write(painter, x + 0.36, y + 0.2, signed(-floor.cover[x, y]), 0.22, inks.detail, anchor="left")
    for x, y in inside([at for way_out in plan.exits for at in plan.squares(way_out)]):
        glyphs.draw(painter, "exit-run", x + 0.5, y + 0.5, 0.6, inks.detail)
    for x, y in inside([light.at for light in plan.lights]):
        glyphs.draw(painter, "campfire", x + 0.5, y + 0.5, 0.6, inks.detail)

    rock = [(x, y) for y in rows for x in columns if (x, y) in floor.rock] if floor.rock else []
    wash(painter, rock, QColor(inks.rock))
    gap = max(0.16, 5 * dot)
    stroke(painter, [line for run in runs(rock) for line in hatching(run, gap)], pen(inks.detail, dot))
    # Cut edges of the rock lie a square outside the area, or along the edge of the map.
    thick = max(0.085, 1.5 * dot)
    stroke(painter, border(rock), pen(inks.wall, thick))
    painter.setPen(pen(inks.detail, dot))
    painter.setBrush(QColor(0, 0, 0, 0))
    painter.drawRect(whole)
    walls = [QLineF(*wall) for wall in plan.walls if _touches(wall, near)]
    stroke(painter, walls, pen(inks.wall, thick))
    for door in plan.doors:
        if _touches(door.wall, near):
            paint_door(painter, door, inks, dot)


def _touches(wall: tuple[float, float, float, float], area: QRectF) -> bool:
    x1, y1, x2, y2 = wall
    left, top, right, bottom = area.left(), area.top(), area.right(), area.bottom()
    return not (max(x1, x2) < left or min(x1, x2) > right or max(y1, y2) < top or min(y1, y2) > bottom)


def _paint_heights(painter: QPainter, floor: Floor, squares: list[Square], inks: Inks, dot: float) -> None:
    levels = floor.levels
    for level in sorted({levels[at] for at in squares} - {0}):
        same = [at for at in squares if levels[at] == level]
        shade = theme.tint("#b08a3c" if level > 0 else "#4d6070", min(0.4, 0.15 * abs(level)))
        wash(painter, same, shade if inks is SCREEN else theme.tint(inks.wall, min(0.2, 0.05 * abs(level))))
        stroke(painter, border(same), pen(inks.detail, max(dot, 0.035), (2, 3)))
        for x, y in same:
            if levels.get((x - 1, y)) != level and levels.get((x, y - 1)) != level:
                write(painter, x + 0.08, y + 0.2, signed(level), 0.24, inks.detail, bold=True, anchor="left")


def paint_door(painter: QPainter, door: Door, inks: Inks, dot: float) -> None:
    line = QLineF(*door.wall)
    length = line.length()
    painter.save()
    painter.translate(line.p1())
    painter.rotate(-line.angle())
    jamb = min(0.14, length / 4)
    stroke(painter, [QLineF(0, 0, jamb, 0), QLineF(length - jamb, 0, length, 0)], pen(inks.wall, max(0.085, dot)))
    painter.setBrush(QColor(0, 0, 0, 0) if door.open else QColor(theme.WHITE))
    painter.setPen(pen(inks.detail, max(0.025, dot), (2, 2.5)) if door.open else pen(inks.wall, max(0.04, dot)))
    painter.drawRect(QRectF(jamb, -0.11, length - 2 * jamb, 0.22))
    painter.restore()
