"""What the enemy could do, painted: the threats to a dragged figure, one enemy's zones, and the danger overlay."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import reduce
from math import atan2, degrees

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from outflank.core.board.squares import FEET, Square, centre, footprint, shifted
from outflank.core.engine.scene import Scene
from outflank.core.model.figure import Figure
from outflank.core.play.odds.danger import Danger, Gap, Zones
from outflank.core.play.odds.threats import Threat
from outflank.core.report import threats as words
from outflank.gui.base import theme
from outflank.gui.base.theme import qcolor
from outflank.gui.paint.callouts import Callouts, Line
from outflank.gui.paint.strokes import around, border, pen, stroke, wash

MOST_LISTED, MOST_GAPS = 4, 6
Legend = list[tuple[QColor | None, str]]  # words, each with the colour that it explains, if any
_SHADES = (0.07, 0.17, 0.3, 0.46)  # the opacity of each band of danger
_STRIKES, _CHARGES, _RANGED = 0.12, 0.27, 0.17  # opacities


def _arrow(painter: QPainter, points: list[QPointF], short_by: float, dotted: bool) -> None:
    """Paint a line through some points, whose head stops short of the last."""
    last = QLineF(points[-2], points[-1])
    last.setLength(max(0.01, last.length() - short_by))
    back = (last.unitVector().p2() - last.p1()) * 0.2
    tip, side = last.p2(), QPointF(back.y(), -back.x()) * 0.6
    painter.setPen(pen(theme.tint(theme.RED, 0.85), 0.05, (1, 2.5) if dotted else None))
    painter.drawPolyline(QPolygonF([*points[:-1], tip - back]))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(qcolor(theme.RED))
    painter.drawPolygon(QPolygonF([tip, tip - back + side, tip - back - side]))


def paint_threats(painter: QPainter, figure: Figure, threats: Sequence[Threat]) -> None:
    """Paint an arrow from each enemy along its way to a figure. A dotted one is a missile or a spell."""
    for way in (each.way for each in threats):
        route = [QPointF(*centre(at, way.enemy.size)) for at in (way.enemy.at, *way.path)]
        if way.verb and way.verb.travels:  # a charge is as straight as the grid allows
            route = [route[0], route[-1]]
        _arrow(painter, [*route, QPointF(*figure.centre)], figure.size / 2 - 0.05, way.mode != "melee")
        painter.setPen(pen(theme.RED, 0.05))
        painter.setBrush(theme.tint(theme.RED, 0.2))
        painter.drawEllipse(route[0], way.enemy.size / 2, way.enemy.size / 2)


def threat_lines(figure: Figure, threats: Sequence[Threat], finished: bool, numbers: bool) -> list[Line]:
    """The words for a dragged figure's box. Nothing is called safe until every enemy has been tried."""
    ranked = words.by_harm(threats) if numbers else list(threats)
    listed = ranked if len(ranked) <= MOST_LISTED + 1 else ranked[:MOST_LISTED]
    lines: list[Line] = [("Looking for danger…", theme.MUTED)]
    if finished:
        lines = [(words.headline(figure, threats, numbers), theme.RED if threats else theme.GREEN)]
    lines += [(words.threat_line(each, numbers), theme.INK) for each in listed]
    return lines + [(f"and {len(ranked) - len(listed)} more", theme.MUTED)] * (len(ranked) > len(listed))


def _squares_near(area: QRectF, margin: int, explored: Collection[Square] | None) -> set[Square]:
    """The squares of an area and a margin round it, less any that the fog hides."""
    box = area.adjusted(-margin, -margin, margin, margin).toAlignedRect()
    squares = ((x, y) for x in range(box.left(), box.right() + 1) for y in range(box.top(), box.bottom() + 1))
    return {at for at in squares if explored is None or at in explored}


def _walked(scene: Scene, id: int, moves: frozenset[Square]) -> frozenset[Square]:
    """The squares that an enemy could cover, with those of the figures that it would pass among."""
    enemy = scene[id]
    covered = {at for start in (enemy.at, *moves) for at in footprint(start, enemy.size)}
    others = (at for each in scene.near(enemy, scene.speed(enemy) // FEET) for at in each.squares)
    among = (at for at in others if sum(shifted(at, facing) in covered for facing in range(8)) > 3)
    return frozenset(covered.union(list(among)))


def paint_zones(
    painter: QPainter, area: QRectF, scene: Scene, enemy: Figure, zones: Zones, explored: Collection[Square] | None
) -> None:
    near = _squares_near(area, 1, explored)
    wash(painter, near & zones.ranged, theme.tint(theme.AMBER, _RANGED))
    wash(painter, (near & zones.strikes) - zones.charges, theme.tint(theme.RED, _STRIKES))
    wash(painter, near & zones.charges, theme.tint(theme.RED, _CHARGES))
    if zones.moves:
        walked = scene.remembered(_walked, enemy.id, frozenset(zones.moves))
        stroke(painter, border(near & walked), pen(theme.RED, 0.045))


def zones_legend(enemy: Figure, zones: Zones, measured: bool) -> Legend:
    if not any(zones):
        return [(None, f"{enemy.name} can do nothing in its next turn")]
    parts = (
        (zones.moves, None, "move within the line,"),
        (zones.strikes - zones.charges, theme.tint(theme.RED, _STRIKES), "strike"),
        (zones.charges, theme.tint(theme.RED, _CHARGES), "charge"),
        (zones.ranged, theme.tint(theme.AMBER, _RANGED), "hit at range"),
    )
    lead = f"Next turn, {enemy.name} can" if measured else f"By its looks, {enemy.name} can"
    return [(None, lead), *((colour, text) for squares, colour, text in parts if squares)]


def band_width(danger: dict[Square, Danger]) -> Fraction:
    """How many hit points each shade stands for: a round number, such that the darkest is the worst on the board."""
    worst = max((each.mean for each in danger.values()), default=0)
    return next(
        (Fraction(each) for each in (0.5, 1, 1.5, 2, 3, 4, 5, 8, 10) if each * len(_SHADES) >= worst), Fraction(15)
    )


def paint_danger(
    painter: QPainter,
    area: QRectF,
    figure: Figure,
    danger: dict[Square, Danger],
    width: Fraction | None,
    explored: Collection[Square] | None,
) -> None:
    """Shade each square in bands of so many hit points, or with no `width` by the number of enemies.

    For a large figure, each shade is at the middle of where it would be.
    """
    shift = (figure.size - 1) / 2
    bands = {
        at: min(len(_SHADES) - 1, danger[at].mean // width if width else len(danger[at].enemies) - 1)
        for at in _squares_near(area, figure.size, explored) & danger.keys()
    }
    painter.save()
    painter.translate(shift, shift)
    for band, opacity in enumerate(_SHADES):
        wash(painter, (at for at in bands if bands[at] == band), theme.tint(theme.RED, opacity))
    painter.restore()


def danger_legend(figure: Figure, width: Fraction | None) -> Legend:
    lead, names = f"Enemies in sight who could reach {figure.name}:", ["1", "2", "3", "more"]
    if width:
        lead = f"Hit points that {figure.name} would expect to lose:"
        names = [
            f"under {float(width):g}",
            *(f"{float(width * n):g} to {float(width * (n + 1)):g}" for n in (1, 2)),
            "more",
        ]
    return [(None, lead), *((theme.tint(theme.RED, shade), name) for shade, name in zip(_SHADES, names, strict=True))]


def paint_gaps(painter: QPainter, scene: Scene, gaps: Sequence[Gap], callouts: Callouts | None) -> None:
    """Mark each open flank and rear with a curve on that side of the figure, and say to whom a few are open."""
    for gap in gaps:
        figure = scene[gap.figure]
        (x, y), (from_x, from_y), radius = figure.centre, centre(gap.at, scene[gap.enemy].size), figure.size / 2 + 0.04
        start = round((-degrees(atan2(from_y - y, from_x - x)) - 24) * 16)
        for colour, width in ((theme.CARD, 0.17), (theme.VIOLET, 0.11)):
            painter.setPen(pen(colour, width))
            painter.drawArc(QRectF(x - radius, y - radius, 2 * radius, 2 * radius), start, 48 * 16)
    if callouts and gaps:
        lines = words.gap_lines(scene, gaps)
        more = [f"and {len(lines) - MOST_GAPS} more"] * (len(lines) > MOST_GAPS)
        beside = reduce(QRectF.united, (around(scene[gap.figure], 1) for gap in gaps))
        told = [(text, theme.INK) for text in (*lines[:MOST_GAPS], *more)]
        callouts.box(beside, [("Gaps in the line", theme.VIOLET), *told], theme.VIOLET)
