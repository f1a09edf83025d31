"""Counters to cut out, at one inch a square, each with its numbers on a flap that folds under."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from outflank.core.board.squares import STEPS, Arc
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import titled
from outflank.core.model.figure import Figure
from outflank.core.play.setup.pictures import picture_named
from outflank.core.report.counters import Flap, arcs_around, flap_of, strips, throws_oil
from outflank.core.report.prose import Passage
from outflank.core.report.stat_lines import place_of
from outflank.core.report.words import initials
from outflank.core.work import Work
from outflank.gui.paint import tokens
from outflank.gui.paint.strokes import pen, stroke
from outflank.gui.sheets.blocks import BLACK, GREY, Block, Paint, Section, height_of, joined
from outflank.gui.sheets.oil import oil_template
from outflank.gui.sheets.page import Paper, Printout, printout
from outflank.gui.sheets.plan import figure_symbols, key
from outflank.gui.sheets.stat_blocks import boxes
from outflank.gui.sheets.tiles import INCH
from outflank.gui.sheets.tokens import paint_token_at
from outflank.gui.sheets.type import CELL, LABEL, SMALLEST_TYPE, masthead, put, shortened, text

_EDGES: dict[Arc, tuple[str, float, tuple[float, float] | None]] = {
    "front": (BLACK, 1.8, None),
    "flank": (GREY, 0.5, None),
    "rear": (GREY, 0.8, (0.01, 3)),
}
_INSET, _FLAP_INSET = 4, 3.5
_KEPT_BACK = "Not yet seen: for the referee"


def counters_sheet(
    scene: Scene, paper: Paper, oil: bool = True, pictures: bool = False, flaps: bool = True
) -> Work[Printout]:
    """Lay out the cut-out counters. The hidden and the waiting have pages of their own, to be kept back."""
    battle, (width, _) = scene.battle, paper.room
    marks, sides = initials(battle.figures), {side: number for number, side in enumerate(battle.sides)}
    across = width // INCH

    def counter(figure: Figure) -> list[Block]:
        portrait = picture_named(battle.pictures, figure.portrait) if pictures else None
        look = tokens.TokenLook(sides[figure.side], 1, 0, marks[figure.id], "", 1, portrait=portrait)
        face = partial(_paint_counter, figure=figure, look=look, arcs=arcs_around(scene, figure), flap=flaps)
        return [Block(figure.size * INCH, face), *([_flap(figure, flap_of(scene, figure))] if flaps else [])]

    edges = [(f"{titled(arc)} edge", _edge_swatch(arc)) for arc in _EDGES]
    notes = ["A counter faces its point.", "In the corner: its square and facing."]
    notes += ["Cut each out with its flap, and fold that under before the players see it."] * flaps

    def part(title: str, figures: list[Figure]) -> Work[list[Section]]:
        symbols, rows = figure_symbols(battle.sides, False, [each.side for each in figures]), []
        for strip in strips(figures, across, flaps):
            left = (width - across * INCH) / 2
            rows.append(
                joined(*((left + x * INCH, [Block(y * INCH), *counter(one)]) for (x, y), one in strip.counters))
            )
            yield "the counters"
        return [
            Section(masthead(title, "One inch to the square · print at 100%", width)),
            Section(rows, head=[*key(symbols + edges, notes, width), Block(6)]),
        ]

    back = [figure for figure in battle.figures if figure.hidden or figure.waiting]
    shown = yield from part("Counters", [figure for figure in battle.figures if not (figure.hidden or figure.waiting)])
    shown += [oil_template(width)] if oil and throws_oil(scene) else []
    return printout("Counters", paper, shown, *([(yield from part(_KEPT_BACK, back))] if back else []))


def _flap(figure: Figure, flap: Flap) -> Block:
    """Lay out a flap: the numbers, and then the powers and the boxes for hit points if there is room for them."""
    side, style = figure.size * INCH, LABEL._replace(colour=BLACK, leading=7.7)
    room, height = side - 2 * _FLAP_INSET, INCH - 2 * _FLAP_INSET
    name = text(shortened(figure.name, style.strong, room), style.strong, room + 1)
    numbers = text([Passage("HP", str(figure.hp)), *flap.numbers], style, room)
    if height_of([*name, *numbers]) > height:
        numbers = text(
            [Passage("HP", str(figure.hp)), *(each for each in flap.numbers if each.lead != "Att")], style, room
        )
    powers, ticks = text(", ".join(flap.powers), style.aside, room), boxes(figure.max_hp, figure.hp, room, style)
    few = text(f"{len(flap.powers)} powers" * bool(flap.powers), style.aside, room)
    ways: tuple[list[Block], ...] = ([*powers, Block(1), ticks], powers, [*few, Block(1), ticks], few, [])
    more = next((way for way in ways if height_of([*name, *numbers, *way]) <= height), [])

    def paint_edge(painter: QPainter) -> None:
        corners = [QPointF(0, 0), QPointF(0, INCH), QPointF(side, INCH), QPointF(side, 0)]
        stroke(painter, [QLineF(*pair) for pair in pairwise(corners)], pen(GREY, 0.3))
        stroke(painter, [QLineF(0, 0, side, 0)], pen(GREY, 0.4, (6, 6)))

    words = joined((_FLAP_INSET, [Block(_FLAP_INSET), *name, *numbers, *more]))
    return joined((0, [Block(INCH, paint_edge)]), (0, [words]))._replace(keep_with_next=False)


def _edge_swatch(arc: Arc) -> Paint:
    colour, weight, dashes = _EDGES[arc]
    return lambda painter: stroke(painter, [QLineF(0.05, 0.5, 0.95, 0.5)], pen(colour, weight / 10, dashes))


def _name(figure: Figure, room: float) -> list[Block]:
    """Lay out a counter's name, in the largest type that keeps it to two lines."""
    size = CELL.size * (1 + (figure.size - 1) * 0.5)
    while len(name := text(figure.name, CELL.strong._replace(size=size, leading=size), room, 0.5)) > 2:
        if size == SMALLEST_TYPE:
            break
        size = max(SMALLEST_TYPE, size - 1)
    return name


def _paint_counter(painter: QPainter, figure: Figure, look: tokens.TokenLook, arcs: list[Arc], flap: bool) -> None:
    side = figure.size * INCH
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(pen(GREY, 0.3))
    if flap:  # its lower edge is the fold
        painter.drawPolyline([QPointF(0, side), QPointF(0, 0), QPointF(side, 0), QPointF(side, side)])
    else:
        painter.drawRect(QRectF(0, 0, side, side))
    painter.translate(side / 2, side / 2)
    half = side / 2 - _INSET
    for (dx, dy), arc in zip(STEPS, arcs, strict=True):
        stroke(painter, _edge(dx, dy, half), pen(*_EDGES[arc]))
    put(painter, 3 - half, 6 - half, place_of(figure), LABEL)

    name = _name(figure, room := 2 * half - 6)
    top, bottom = 10 - half, half - 2 - max(height_of(name), 12 * figure.size)
    middle, across = (top + bottom) / 2, min(bottom - top, 40 * figure.size)
    if look.portrait and across > 20:
        face = QPainterPath()
        face.addRoundedRect(QRectF(-0.25 * across, top, 0.95 * across, 0.95 * across), 3, 3)
        tokens.paint_portrait(painter, look.portrait, face)
        paint_token_at(painter, look, -0.5 * across, middle, 0.48 * across)
    elif across > 8:
        paint_token_at(painter, look, 0, middle + 0.05 * across, 0.95 * across)
    painter.translate(-room / 2, (bottom + half - 2 - height_of(name)) / 2)
    joined((0, name)).paint(painter)


def _edge(dx: int, dy: int, half: float) -> list[QLineF]:
    """The third of an edge, or the corner, that lies toward a neighbouring square."""
    x, y, third = dx * half, dy * half, half / 3
    if dx and dy:
        return [QLineF(dx * third, y, x, y), QLineF(x, dy * third, x, y)]
    return [QLineF(x, -third, x, third) if dx else QLineF(-third, y, third, y)]
