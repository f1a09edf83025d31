"""What a position is worth, painted under the figures: arcs, reach, moves and chances."""

from fractions import Fraction

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from outflank.core.board.squares import FEET, Square, footprint
from outflank.core.engine.movement import range_of
from outflank.core.engine.scene import Scene
from outflank.core.english import listed
from outflank.core.model.dice import signed
from outflank.core.model.figure import Figure
from outflank.core.play.odds import survey
from outflank.core.report.words import percent
from outflank.gui.base import theme
from outflank.gui.paint.callouts import Callouts
from outflank.gui.paint.lettering import write
from outflank.gui.paint.strokes import border, hatching, patch, pen, plate, stroke, wash

READABLE = 22  # pixels to a square, below which words in squares are left out


def paint_arcs(painter: QPainter, scene: Scene, figure: Figure, scale: int, measured: bool) -> None:
    """Paint a tile on each square around a figure that is worth more than its front. Over fire, only an outline.

    Its defence is written only if it is `measured`.
    """
    worth, battle = scene.remembered(survey.arc_worth, figure), scene.battle
    colours = {"flank": theme.FLANK, "rear": theme.REAR}
    alight = {at for each in battle.fires for at in each.squares} | {at for each in battle.zones for at in each.squares}
    for (x, y), arc in scene.remembered(survey.arc_squares, figure).items():
        gain = worth[arc]
        if not (gain.to_hit or gain.defence):
            continue
        if (x, y) in alight:
            plate(painter, (x, y), None, pen(colours[arc], 0.05))
            continue
        plate(painter, (x, y), theme.tint(colours[arc], 0.9))
        there = scene.everyone_in((x, y))
        if scale < READABLE or any(each.standing for each in there):
            continue
        if any(each.down for each in there):  # the skull has the middle of the square
            write(painter, x + 0.24, y + 0.2, signed(gain.to_hit) * bool(gain.to_hit), 0.24, theme.INK, bold=True)
        elif gain.to_hit:
            write(painter, x + 0.5, y + 0.2, arc, 0.18, theme.tint(theme.INK, 0.8))
            write(painter, x + 0.5, y + 0.5, signed(gain.to_hit), 0.34, theme.INK, bold=True)
        else:
            write(painter, x + 0.5, y + 0.45, arc, 0.22, theme.tint(theme.INK, 0.8))
        if gain.defence and not there:
            defence = gain.defence if measured else "no shield" * bool(figure.shield)
            write(painter, x + 0.5, y + 0.8, defence, 0.18, theme.INK)


def reach_legend(scene: Scene, figure: Figure) -> list[tuple[QColor | None, str]]:
    reach = scene.remembered(survey.reach_of, figure)
    parts = ["reaches the dashed squares"] * bool(reach.strikes) + ["carries to the lines"] * bool(reach.bands)
    parts += ["is no use on the hatched ones" if reach.strikes else "is no use up close"] * bool(reach.too_close)
    return [(None, f"{figure.name}’s {figure.weapon or 'attack'} {listed(parts)}")] if parts else []


def paint_reach(painter: QPainter, scene: Scene, figure: Figure, callouts: Callouts) -> None:
    reach = scene.remembered(survey.reach_of, figure)
    colour = theme.side_colour(scene.battle.sides.index(figure.side))
    if reach.strikes:
        own = () if reach.too_close else figure.squares
        patch(painter, [*reach.strikes, *own], theme.tint(colour, 0.07), pen(theme.tint(colour, 0.8), 0.035, (3, 3)))
    lines = [line for x, y in reach.too_close for line in hatching(QRectF(x, y, 1, 1), 0.25)]
    stroke(painter, lines, pen(theme.tint(theme.RED, 0.3), 0.025))
    whole = QRectF(0, 0, scene.battle.map.width, scene.battle.map.height)
    for feet, name in zip(reach.bands, ("short", "medium", "long"), strict=False):
        painter.save()
        painter.setClipRect(whole, Qt.ClipOperation.IntersectClip)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        ring = _range_ring(scene, figure, feet // FEET)
        painter.strokePath(ring, pen(theme.tint(colour, 0.45), 0.03))
        painter.restore()
        edges, middle = ring.boundingRect(), figure.centre
        spots = (
            (middle[0], edges.top()),
            (edges.right(), middle[1]),
            (middle[0], edges.bottom()),
            (edges.left(), middle[1]),
        )
        inner = whole.adjusted(0.5, 0.5, -0.5, -0.5)
        if spot := next((at for at in spots if inner.contains(*at) and not _crowded(scene, at)), None):
            callouts.pill(spot, f"{name} {feet} ft", colour)


def _crowded(scene: Scene, at: tuple[float, float]) -> bool:
    return bool(scene.standing_in(footprint((int(at[0] - 1), int(at[1] - 0.5)), 2)))


def _range_ring(scene: Scene, figure: Figure, squares: int) -> QPainterPath:
    ring, (x, y), size = QPainterPath(), figure.at, figure.size
    ring.setFillRule(Qt.FillRule.WindingFill)
    for down in range(squares + 1) if scene.alternate_diagonals else (squares,):
        corner = (x + size - 1, y + size - 1 + down)
        fits = [
            n for n in range(squares + 1) if scene.range_to(figure, (corner[0] + n, corner[1]), 1) <= squares * FEET
        ]
        ring.addRect(QRectF(x - fits[-1], y - down, size + 2 * fits[-1], size + 2 * down))
    return ring.simplified()


def paint_moves(
    painter: QPainter, scene: Scene, figure: Figure, outline_only: bool, explored: frozenset[Square] | None
) -> None:
    reach, floor = range_of(scene, figure), scene.floor

    def covered(mask: int) -> set[Square]:
        squares = {square for at in floor.squares(mask) for square in footprint(at, figure.size)}
        return squares if explored is None else squares & explored

    squares = covered(reach.ends)
    if not squares:
        return
    if not outline_only:
        wash(painter, squares, theme.tint(theme.BLUE, 0.09))
    passed = {at for other in scene.near(figure, reach.feet // FEET) for at in other.squares}
    stroke(painter, border(squares | passed | set(figure.squares)), pen(theme.tint(theme.BLUE, 0.55), 0.04))


def paint_chances(painter: QPainter, area: QRectF, chances: dict[Square, Fraction], size: int, scale: int) -> None:
    """Write the chance to hit in each square.

    For a large attacker, each chance stands at the middle of where it would be.
    """
    if not chances:
        return
    worst, best = min(chances.values()), max(chances.values())
    shown, shift = area.adjusted(-size, -size, 0, 0).toAlignedRect(), (size - 1) / 2
    painter.translate(shift, shift)
    for y in range(shown.top(), shown.bottom() + 1):
        for x in range(shown.left(), shown.right() + 1):
            if (chance := chances.get((x, y))) is None:
                continue
            share = float((chance - worst) / (best - worst)) if best > worst else 0.4
            colour = theme.tint(theme.GREEN, 0.08 + 0.42 * share)
            if scale < READABLE:
                painter.fillRect(QRectF(x, y, 1, 1), colour)
            else:
                plate(painter, (x, y), colour)
                write(painter, x + 0.5, y + 0.52, percent(chance), 0.27, theme.INK, bold=chance == best > worst)
