"""Counters to cut out, at one inch a square."""

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from outflank.core.board.squares import STEPS, Arc
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import titled
from outflank.core.model.figure import Figure
from outflank.core.play.setup.pictures import picture_named
from outflank.core.report.counters import Strip, arcs_around, strips, throws_oil
from outflank.core.report.summary import place_of
from outflank.core.report.words import initials
from outflank.gui.paint import tokens
from outflank.gui.paint.strokes import pen, stroke
from outflank.gui.sheets.blocks import BLACK, GREY, PALE, Block, Paint, Section, height_of, joined
from outflank.gui.sheets.oil import oil_template
from outflank.gui.sheets.page import Paper, Printout, printout
from outflank.gui.sheets.plan import figure_symbols, key, paint_token_at
from outflank.gui.sheets.tiles import INCH
from outflank.gui.sheets.type import CELL, LABEL, masthead, put, text

_EDGES: dict[Arc, tuple[str, float, tuple[float, float] | None]] = {
    "front": (BLACK, 1.8, None),
    "flank": (GREY, 0.5, None),
    "rear": (GREY, 0.8, (0.01, 3)),
}
_INSET = 4


def counters_sheet(scene: Scene, paper: Paper, oil: bool = True, pictures: bool = False) -> Printout:
    """Lay out the cut-out counters. Hidden figures have pages of their own, which the referee can keep back."""
    battle, (width, _) = scene.battle, paper.room
    marks, sides = initials(battle.figures), {side: number for number, side in enumerate(battle.sides)}
    across = width // INCH

    def block(strip: Strip) -> Block:
        def paint(painter: QPainter) -> None:
            for (x, y), figure in strip.counters:
                painter.save()
                painter.translate((width - across * INCH) / 2 + x * INCH, y * INCH)
                portrait = picture_named(battle.pictures, figure.portrait) if pictures else None
                look = tokens.TokenLook(sides[figure.side], 1, 0, marks[figure.id], "", 1, portrait=portrait)
                _paint_counter(painter, figure, look, arcs_around(scene, figure))
                painter.restore()

        return Block(strip.rows * INCH, paint)

    edges = [(f"{titled(arc)} edge", _edge_swatch(arc)) for arc in _EDGES]
    notes = ["A counter faces its point.", "In the corner: its square and facing."]

    def part(title: str, figures: list[Figure]) -> list[Section]:
        own = {figure.side for figure in figures}
        symbols = [each for side, each in zip(sides, figure_symbols(battle.sides, False), strict=True) if side in own]
        return [
            Section(masthead(title, "One inch to the square · print at 100%", width)),
            Section(list(map(block, strips(figures, across))), head=[*key(symbols + edges, notes, width), Block(6)]),
        ]

    shown = part("Counters", [figure for figure in battle.figures if not figure.hidden])
    shown += [oil_template(width)] if oil and throws_oil(scene) else []
    hidden = [figure for figure in battle.figures if figure.hidden]
    return printout("Counters", paper, shown, *([part("Hidden figures: for the referee", hidden)] if hidden else []))


def _edge_swatch(arc: Arc) -> Paint:
    colour, weight, dashes = _EDGES[arc]
    return lambda painter: stroke(painter, [QLineF(0.05, 0.5, 0.95, 0.5)], pen(colour, weight / 10, dashes))


def _paint_counter(painter: QPainter, figure: Figure, look: tokens.TokenLook, arcs: list[Arc]) -> None:
    side = figure.size * INCH
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(pen(PALE, 0.3))
    painter.drawRect(QRectF(0, 0, side, side))
    painter.translate(side / 2, side / 2)
    half = side / 2 - _INSET
    for (dx, dy), arc in zip(STEPS, arcs, strict=True):
        stroke(painter, _edge(dx, dy, half), pen(*_EDGES[arc]))
    put(painter, 3 - half, 5.5 - half, place_of(figure), LABEL._replace(size=5.5))

    grow = 1 + (figure.size - 1) * 0.9
    if look.portrait:
        face = QPainterPath()
        face.addRoundedRect(QRectF(-12, -26, 38, 36), 3, 3)
        painter.save()
        painter.scale(grow, grow)
        tokens.paint_portrait(painter, look.portrait, face)
        painter.restore()
        paint_token_at(painter, look, -21.5 * grow, 0, 22 * grow)
    else:
        paint_token_at(painter, look, 0, -5 * grow, 42 * grow)
    room, size = 2 * half - 6, CELL.size * (1 + (figure.size - 1) * 0.5)
    top, bottom = 11.5 * grow, half - 2
    while height_of(name := text(figure.name, CELL.strong._replace(size=size, leading=size), room, 0.5)) > bottom - top:
        size *= 0.9
    painter.translate(-room / 2, (top + bottom - height_of(name)) / 2)
    joined((0, name)).paint(painter)


def _edge(dx: int, dy: int, half: float) -> list[QLineF]:
    """The third of an edge, or the corner, that lies toward a neighbouring square."""
    x, y, third = dx * half, dy * half, half / 3
    if dx and dy:
        return [QLineF(dx * third, y, x, y), QLineF(x, dy * third, x, y)]
    return [QLineF(x, -third, x, third) if dx else QLineF(-third, y, third, y)]
