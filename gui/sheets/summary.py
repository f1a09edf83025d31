"""The summary laid out: the map and its notes, the stat lines, and the modifiers in force."""

from math import inf

from PySide6.QtGui import QPainter

from outflank.core.engine.scene import Scene
from outflank.core.report.lab_odds import LabVerdict
from outflank.core.report.prose import Passage
from outflank.core.report.summary import Summary, summary
from outflank.gui.paint import tokens
from outflank.gui.sheets.blocks import (
    GUTTER,
    SECTIONS_APART,
    Block,
    Section,
    beside,
    column_width,
    height_of,
    joined,
    kept,
    paginate,
)
from outflank.gui.sheets.page import Paper, Printout, printout, shortest
from outflank.gui.sheets.plan import RULER, PrintedMap, figure_symbols, ground_symbols, key, paint_token_at
from outflank.gui.sheets.roster import roster
from outflank.gui.sheets.type import BODY, FINE, SMALL, Marked, hanging, heading, masthead, paragraphs, text

ASIDE = 150  # the least width of the column beside the map
SMALLEST_SQUARE, FAIR_SQUARE, LARGEST_SQUARE = 8, 15, 28
ROOMY_MAP = 380


def summary_sheet(
    scene: Scene, paper: Paper, odds: LabVerdict | None = None, modifiers: bool = True, pictures: bool = False
) -> Printout:
    says, (width, height) = summary(scene, odds), paper.room
    head = [Section(masthead(says.title, says.subtitle, width))]
    rooms = Section(paragraphs(says.rooms, SMALL, column_width(width, 2), 2), 2, heading("Key to the map", width))
    body = [*roster(scene, says, width), rooms]
    scale, roomy = _opening(scene, says, pictures, width, ROOMY_MAP)
    if scale < SMALLEST_SQUARE:
        _, roomy = _opening(scene, says, pictures, width, height - height_of(head[0].blocks) - SECTIONS_APART - 1)

    def sheet(opening: list[Section], run_on: bool) -> list[Section]:
        return [*head, *opening, *body, *[_modifiers(says.modifiers, width, run_on)] * modifiers]

    # The modifiers run on, and then the map shrinks, if that saves a page and leaves the map fit to use.
    ways = [sheet(roomy, False), sheet(roomy, True)]
    spare = height - paginate(sheet([], True), width, inf)[0].height - SECTIONS_APART - 1
    scale, tight = _opening(scene, says, pictures, width, spare)
    ways += [sheet(tight, True)] * (scale >= SMALLEST_SQUARE)
    return shortest(printout(f"{says.title} · Summary", paper, way) for way in ways)


def _briefing(says: Summary, room: float) -> list[Block]:
    blocks = paragraphs(says.notes, BODY, room, 4)
    for title, passages in (("To win", says.goals), ("The odds", says.odds)):
        if passages:
            blocks += [Block(6 * bool(blocks)), *heading(title, room, BODY.strong)]
            blocks += paragraphs(passages, SMALL, room, 1.5)
    return blocks


def _opening(scene: Scene, says: Summary, pictures: bool, width: float, height: float) -> tuple[float, list[Section]]:
    """The map's scale, and the map with its briefing and key: beside it if there is room, or else around it."""
    battle = scene.battle
    whole = area = (0, 0, battle.map.width, battle.map.height)
    notes = ["A figure faces its point. One square is 5 ft."]

    def fit(across: float, down: float) -> float:
        return min((across - RULER) / area[2], (down - RULER - 2) / area[3], LARGEST_SQUARE)

    def paint_figures(painter: QPainter) -> None:
        looks = scene.remembered(tokens.looks)
        for figure in sorted(battle.figures, key=lambda figure: figure.standing):
            if figure.id in looks:
                paint_token_at(painter, looks[figure.id], *figure.centre)

    if fit(width, height) < SMALLEST_SQUARE and (area := battle.theatre) != whole:
        notes.append(f"Part of a {whole[2]} by {whole[3]} map.")
    symbols = figure_symbols(battle.sides, any(each.down for each in battle.figures)) + ground_symbols(scene, True)
    plan = PrintedMap(scene, area, paint_figures, True, pictures)

    briefing, legend = _briefing(says, column_width(width, 2)), key(symbols, notes, width)
    above = paginate([Section(briefing, 2)], width, inf)[0].height + SECTIONS_APART if briefing else 0
    wide = fit(width, height - height_of(legend) - (above if above < height / 3 else 0))
    narrow = max(1, fit(width - ASIDE - GUTTER, height))
    left = RULER + area[2] * narrow + GUTTER
    drawn, aside = [plan.block(narrow)], _briefing(says, width - left)
    beside_it, under_it = key(symbols, notes, width - left), key(symbols, notes, max(left - GUTTER, ASIDE))
    if (gap := height_of(drawn) + 1 - height_of([*aside, *beside_it])) < 6 and left > ASIDE:
        drawn += under_it
    else:
        aside += [Block(max(6, gap)), *beside_it]  # the key stands on the map's bottom line
    if max(map(height_of, (drawn, aside))) <= height + 1 and narrow >= min(wide, FAIR_SQUARE):
        return narrow, [Section(beside((0, drawn), (left, aside)))]
    wide = max(wide, 1)
    centred = joined(((width - RULER - area[2] * wide) / 2, [plan.block(wide)]))
    return wide, [Section(briefing, 2), Section([*kept([centred]), *legend])]


def _modifiers(packets: dict[str, list[str]], width: float, run_on: bool) -> Section:
    room, blocks = column_width(width, 3), []
    for title, entries in packets.items():
        if run_on:
            blocks += [Block(2), *text(Passage(f"{title}.", "\u00a0• ".join(entries)), FINE, room)]
        else:
            bullet = joined((0, text("•", FINE, room)))
            blocks += [Block(3), *kept(text(title, FINE.strong, room))]
            blocks += [line for entry in entries for line in hanging(Marked(entry, bullet, 5), FINE, room)]
    return Section(blocks, 3, heading("Modifiers in force", width))
