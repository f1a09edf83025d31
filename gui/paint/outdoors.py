"""Outdoor ink, in squares: water, marsh, woods, brush, slopes, bridges and roofs.

Every mark follows from its place on the map, so tiles and pages meet without a seam.
"""

from collections.abc import Collection, Iterable
from functools import cache
from math import cos, sin, tau
from random import Random

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from outflank.core.board.floor import Floor
from outflank.core.board.map import Area, TerrainKind
from outflank.core.board.squares import Square
from outflank.core.play.maps.shapes import overlap, squares_in
from outflank.gui.base import theme
from outflank.gui.base.theme import qcolor
from outflank.gui.paint.strokes import pen, runs, stroke
from outflank.gui.paint.symbols import Inks

VARIANTS = 7  # of each kind of mark
ROUNDED = 0.45  # squares, the radius of a bank's corners


def kinds_in(floor: Floor, shown: Area) -> dict[Square, TerrainKind]:
    """How each square of an area is drawn, if it is anything but bare.

    Rough ground that the map gives no kind is rubble indoors. Outdoors it is water if it lies low, woods if it gives
    cover, and otherwise brush.
    """
    plan, kinds = floor.map, dict[Square, TerrainKind]()
    for at in (at for area in plan.rough if (part := overlap(area, shown)) for at in squares_in(part)):
        low, sheltered = floor.levels.get(at, 0) < 0, at in floor.cover
        kinds[at] = "rubble" if not plan.outdoors else "water" if low else "woods" if sheltered else "brush"
    for terrain in plan.terrain:
        if part := overlap(terrain.area, shown):
            kinds.update(dict.fromkeys(squares_in(part), terrain.kind))
    return kinds


def _variant(at: Square) -> int:
    return (3 * at[0] + 5 * at[1] + at[0] * at[1]) % VARIANTS


def _blob(floor: Floor, squares: Collection[Square]) -> QPainterPath:
    """The outline of some squares with its corners rounded. It runs on past the map's edge."""
    plan, whole, blob = floor.map, QPainterPath(), QPainterPath()
    whole.setFillRule(Qt.FillRule.WindingFill)
    for run in runs(squares):
        edges = (run.left() == 0, run.top() == 0, run.right() == plan.width, run.bottom() == plan.height)
        whole.addRect(run.adjusted(-edges[0], -edges[1], edges[2], edges[3]))
    for polygon in whole.simplified().toSubpathPolygons():
        corners = polygon.toList()[:-1]
        for number, corner in enumerate(corners):
            before, after = QLineF(corner, corners[number - 1]), QLineF(corner, corners[(number + 1) % len(corners)])
            before.setLength(ROUNDED)
            after.setLength(ROUNDED)
            blob.lineTo(before.p2()) if number else blob.moveTo(before.p2())
            blob.quadTo(corner, after.p2())
        blob.closeSubpath()
    return blob


@cache
def _ripples(number: int) -> QPainterPath:
    chance, path = Random(number), QPainterPath()
    for y in (0.33, 0.7)[number % 3 == 0 :]:
        x, y = chance.uniform(0.14, 0.44), y + chance.uniform(-0.07, 0.07)
        path.moveTo(x, y)
        for crest in (0, 0.21):
            path.cubicTo(x + crest + 0.07, y - 0.08, x + crest + 0.14, y + 0.08, x + crest + 0.21, y)
    return path


@cache
def _reeds(number: int) -> QPainterPath:
    chance, path = Random(number), QPainterPath()
    for left, y in ((0.3, 0.42), (0.68, 0.82)):
        x = (1 - left if number % 2 else left) + chance.uniform(-0.06, 0.06)
        path.moveTo(x - 0.2, y)
        path.lineTo(x + 0.2, y)
        for lean in (-2, -1, 0, 1, 2):
            path.moveTo(x + 0.035 * lean, y - 0.03)
            path.lineTo(x + 0.075 * lean, y - 0.26 + 0.045 * abs(lean))
    return path


def _crown(chance: Random, x: float, y: float, size: float, lobes: int) -> QPainterPath:
    """A tree or a bush from above: a ring of lobes."""
    path, start = QPainterPath(), chance.uniform(0, tau)

    def point(turn: float, far: float) -> QPointF:
        return QPointF(x + far * cos(start + turn * tau / lobes), y + far * sin(start + turn * tau / lobes))

    path.moveTo(point(0, 0.8 * size))
    for lobe in range(lobes):
        far = size * chance.uniform(1.05, 1.25)
        path.cubicTo(point(lobe + 0.15, far), point(lobe + 0.85, far), point(lobe + 1, 0.8 * size))
    return path


@cache
def _tree(number: int) -> tuple[QPainterPath, QPainterPath]:
    """A crown, and the few leaves that are drawn in it."""
    chance = Random(number)
    x, y = (0.5 + chance.uniform(-0.05, 0.05) for _ in "xy")
    leaves = QPainterPath()
    for turn in (0, 120, 240):
        box = QRectF(0, 0, 0.17, 0.17)
        box.moveCenter(QPointF(x, y) + QLineF.fromPolar(0.15, turn + 50 * number).p2())
        leaves.arcMoveTo(box, turn + 50 * number - 70)
        leaves.arcTo(box, turn + 50 * number - 70, 140)
    return _crown(chance, x, y, chance.uniform(0.43, 0.49), 9), leaves


@cache
def _bushes(number: int) -> QPainterPath:
    chance, path = Random(number), QPainterPath()
    places = chance.sample([(0.28, 0.28), (0.72, 0.3), (0.3, 0.72), (0.72, 0.72)], 3)
    for (x, y), size in zip(places, (0.18, 0.14, 0.1), strict=True):
        path.addPath(_crown(chance, x + chance.uniform(-0.04, 0.04), y + chance.uniform(-0.04, 0.04), size, 6))
    return path


def _stamp(painter: QPainter, marks: Iterable[tuple[Square, QPainterPath]]) -> None:
    for at, mark in marks:
        painter.drawPath(mark.translated(*at))


def paint_terrain(
    painter: QPainter, floor: Floor, kinds: dict[Square, TerrainKind], inks: Inks, dot: float, fine: bool
) -> None:
    """Paint water, marsh, brush and woods. Unless `fine`, they are only washes of colour."""
    water, marsh, brush, woods, bridges = (
        sorted(at for at in kinds if kinds[at] == kind) for kind in ("water", "marsh", "brush", "woods", "bridge")
    )
    line = max(0.025, dot)
    painter.save()
    painter.setClipRect(QRectF(0, 0, floor.map.width, floor.map.height), Qt.ClipOperation.IntersectClip)
    for squares, opacity in ((marsh, 0.17), (brush, 0.1), (woods, 0.16 if fine else 0.45)):
        if squares:
            painter.fillPath(_blob(floor, squares), theme.tint(inks.leaves, opacity))
    if marsh:
        painter.fillPath(_blob(floor, marsh), theme.tint(inks.water, 0.08))
    if water:
        banks = _blob(floor, [*water, *bridges])
        painter.fillPath(banks, theme.tint(inks.water, 0.2))
        if deep := [at for at in water if floor.levels.get(at, 0) < 0]:
            painter.fillPath(_blob(floor, [*deep, *bridges]), theme.tint(inks.water, 0.17))
        painter.strokePath(banks, pen(inks.water, 1.6 * line))
    if fine:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(pen(theme.tint(inks.water, 0.8), line))
        _stamp(painter, ((at, _ripples(_variant(at))) for at in water))
        painter.setPen(pen(inks.leaves, line))
        _stamp(painter, ((at, _reeds(_variant(at))) for at in marsh))
        painter.setBrush(theme.tint(inks.leaves, 0.25))
        _stamp(painter, ((at, _bushes(_variant(at))) for at in brush))
        for at in woods:
            crown, leaves = (part.translated(*at) for part in _tree(_variant(at)))
            painter.fillPath(crown, qcolor(inks.floor))
            painter.fillPath(crown, theme.tint(inks.leaves, 0.42))
            painter.strokePath(crown, pen(inks.leaves, 1.5 * line))
            painter.strokePath(leaves, pen(inks.leaves, line))
    painter.restore()


def paint_slopes(
    painter: QPainter, floor: Floor, squares: Iterable[Square], wet: Collection[Square], inks: Inks, dot: float
) -> None:
    """Paint hachures that run down from each edge of higher ground. The bank of water has none."""
    levels, lines = floor.levels, []
    for x, y in squares:
        for dx, dy in ((0, -1), (1, 0), (0, 1), (-1, 0)):
            below = (x + dx, y + dy)
            if levels.get(below, 0) < levels.get((x, y), 0) and below not in wet and floor.map.holds(below):
                for tick in range(6):
                    along, long = (tick + 0.5) / 6 - 0.5, 0.15 if tick % 2 else 0.3
                    top = QPointF(x + 0.5 + dx / 2 + dy * along, y + 0.5 + dy / 2 + dx * along)
                    lines.append(QLineF(top, top + QPointF(dx, dy) * long))
    stroke(painter, lines, pen(inks.detail, max(0.03, dot)))


def paint_bridge(painter: QPainter, area: Area, water: Collection[Square], inks: Inks, dot: float) -> None:
    """Paint a deck of planks. It has the water along its sides, or else runs the longer way."""
    deck, (left, top, across, down) = QRectF(*area), area
    above, beside = (left, top - 1) in water or (left, top + down) in water, (left - 1, top) in water
    eastward = above if above != beside else across >= down
    painter.fillRect(deck, qcolor(inks.floor))
    painter.fillRect(deck, theme.tint(inks.high, 0.25))
    if eastward:
        planks = [QLineF(left + n / 4, top, left + n / 4, top + down) for n in range(4 * across + 1)]
        rails = [QLineF(left, y, left + across, y) for y in (top, top + down)]
    else:
        planks = [QLineF(left, top + n / 4, left + across, top + n / 4) for n in range(4 * down + 1)]
        rails = [QLineF(x, top, x, top + down) for x in (left, left + across)]
    stroke(painter, planks, pen(inks.detail, max(0.02, dot)))
    stroke(painter, rails, pen(inks.wall, max(0.06, dot)))


def paint_roof(painter: QPainter, area: Area, inks: Inks, dot: float) -> None:
    """Paint a hipped roof, shaded on one side of its ridge."""
    roof = QRectF(*area)
    inset = min(roof.width(), roof.height()) / 2
    ridge = roof.adjusted(inset, inset, -inset, -inset)
    painter.fillRect(roof, theme.tint(inks.high, 0.2))
    shade = QPainterPath(roof.topRight())
    for corner in (ridge.topRight(), ridge.bottomRight(), ridge.bottomLeft(), roof.bottomLeft(), roof.bottomRight()):
        shade.lineTo(corner)
    painter.fillPath(shade, theme.tint(inks.detail, 0.3))
    hips = [
        QLineF(corner(roof), corner(ridge))
        for corner in (QRectF.topLeft, QRectF.topRight, QRectF.bottomLeft, QRectF.bottomRight)
    ]
    painter.setBrush(Qt.BrushStyle.NoBrush)
    stroke(
        painter, [*hips, QLineF(ridge.topLeft(), ridge.bottomRight())], pen(theme.tint(inks.wall, 0.7), max(0.03, dot))
    )
    painter.drawRect(roof)
