"""One encounter laid out in two columns: its map and text, its stat lines, the numbers to hit, and the modifiers."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from outflank.core.board.map import Area
from outflank.core.report import needs
from outflank.core.report.stat_lines import LEGEND
from outflank.core.report.summary import Summary
from outflank.core.work import Work
from outflank.gui.paint.tokens import TokenLook, looks
from outflank.gui.sheets.blocks import (
    GUTTER,
    Block,
    Section,
    beside,
    column_width,
    height_of,
    joined,
    kept,
    whole_if_short,
)
from outflank.gui.sheets.page import Paper, Printout, printout
from outflank.gui.sheets.plan import RULER, PrintedMap, figure_symbols, ground_symbols, key
from outflank.gui.sheets.stat_blocks import stat_blocks
from outflank.gui.sheets.tables import matrix, pairs
from outflank.gui.sheets.tokens import LETTERED, paint_figures
from outflank.gui.sheets.type import BODY, LABEL, SMALL, band, masthead, paragraphs, text

ASIDE = 150  # the least width of the column beside the map
ROOMY_MAP = 400  # the most height that a map takes, unless it needs more to be read
SCALES = (28, 24, 21, 18, 16, 14, 13, LETTERED)  # points to a square
_FAIR = 16  # a lone encounter's map is drawn whole if its squares can then be this large
_APART = 7


class _Opening(NamedTuple):
    """One way to set the map and the text."""

    above: list[Section]  # the columns
    start: list[Block]  # of the first column


def summary_sheet(says: Summary, paper: Paper, modifiers: bool = True, pictures: bool = False) -> Work[Printout]:
    """Lay out the sheet with the largest map that leaves it one page.

    Failing that, the party's spells and powers are only named, and spare and thrown weapons have no numbers to hit.
    If it is still longer, all is given in full.
    """
    (width, height), foot = paper.room, f"{says.title} · Summary"
    head, room = Section(masthead(says.title, says.subtitle, width)), column_width(width, 2)
    full, openings = (yield from _roster(says, room, False)), list(_openings(says, pictures, width, height - 60))

    def sheet(opening: _Opening, sides: list[list[Block]], tables: list[Block], whole: float) -> Printout:
        roster = [block for side in sides for block in (Block(_APART), *whole_if_short(side, whole))]
        return printout(foot, paper, [head, *opening.above, Section([*opening.start, *roster, *tables], 2)])

    for brief in (False, True):
        sides = (yield from _roster(says, room, True)) if brief else full
        tables = _tables(says, room, modifiers, brief)
        for opening in openings if sum(map(height_of, (*sides, tables))) < 2 * height else ():
            for whole in (height / 2, 0):  # a side is split between the columns only if it must be
                yield "the map"
                if len((made := sheet(opening, sides, tables, whole)).pages) == 1:
                    return made
    ways = []
    for opening in (openings[0], openings[-1]):
        ways.append(sheet(opening, full, _tables(says, room, modifiers, False), 0))
        yield "the pages"
    return min(ways, key=lambda way: len(way.pages))


def _looks(says: Summary) -> dict[int, TokenLook]:
    part, scene = says.encounter, says.scene
    return {
        id: look._replace(mark=part.marks[id], side=part.sides.index(scene[id].side))
        for id, look in scene.remembered(looks).items()
    }


def _roster(says: Summary, room: float, brief: bool) -> Work[list[list[Block]]]:
    """Lay out each side's stat lines. The last is followed by what their abbreviations mean."""
    sides, tokens = [], _looks(says)
    for side in says.sides:
        body = stat_blocks(side.brief if brief else side.kinds, side.morale, tokens, room)
        if side is says.sides[-1]:
            body[-1:] = [*kept([body[-1], Block(2)]), *whole_if_short(text(LEGEND, LABEL.aside, room))]
        again = tuple(band(side.name, room, "continued"))
        sides.append([*band(side.name, room), *(block._replace(heading=again) for block in body)])
        yield "the stat lines"
    return sides


def _tables(says: Summary, room: float, modifiers: bool, brief: bool) -> list[Block]:
    blocks = []
    if says.needs:
        grids = [
            block for table in (says.brief_needs if brief else says.needs) for block in (Block(4), *matrix(table, room))
        ][1:]
        note = whole_if_short(text(needs.NOTE, LABEL.aside, room))
        title = band("To hit", room, "needed on a d20")
        blocks += [Block(_APART), *whole_if_short([*title, *grids[:-1], *kept([grids[-1], Block(2)]), *note], 130)]
    if modifiers and says.modifiers:
        blocks += [
            Block(_APART),
            *whole_if_short([*band("Modifiers here", room), *pairs(says.modifiers, room, share=0.3)], 100),
        ]
    return blocks


def _briefing(says: Summary, room: float) -> list[Block]:
    blocks = paragraphs(says.text, BODY, room, 3)
    for title, passages in (("To win", says.goals), ("The odds", says.odds)):
        if passages:
            blocks += [Block(_APART * bool(blocks)), *band(title, room), *paragraphs(passages, SMALL, room, 1.5)]
    return blocks


def _fit(area: Area, across: float, down: float) -> float:
    return min((across - RULER) / area[2], (down - RULER - 2) / area[3])


def _openings(says: Summary, pictures: bool, width: float, height: float) -> Iterator[_Opening]:
    """Ways to set the map and the text, the largest map first."""
    scene, battle, room = says.scene, says.scene.battle, column_width(width, 2)
    whole = (0, 0, battle.map.width, battle.map.height)
    part = says.encounter
    area = part.area if part.name or part.waiting or _fit(whole, width, ROOMY_MAP) < _FAIR else whole
    notes = ["A figure faces its point. One square is 5 ft." + " This is part of the map." * (area != whole)]
    fallen = any(each.down for each in battle.figures)
    symbols = figure_symbols(part.sides, fallen, battle.sides) + ground_symbols(scene, True, area)
    tokens = partial(paint_figures, figures=battle.figures, looks=_looks(says))
    plan, briefing = PrintedMap(scene, area, tokens, True, pictures), _briefing(says, room)
    largest = min(SCALES[0], max(_fit(area, width, ROOMY_MAP), min(LETTERED, _fit(area, width, height - 40))))
    snug = [_fit(area, across, ROOMY_MAP) for across in (room, width - ASIDE - GUTTER)]
    for scale in sorted({largest, *(each for each in (*SCALES, *snug) if LETTERED <= each < largest)}, reverse=True):
        drawn, left = plan.block(scale), RULER + area[2] * scale + GUTTER
        if left - GUTTER <= room + 0.01:
            yield _Opening([], [*whole_if_short([drawn, *key(symbols, notes, room)], height), Block(4), *briefing])
        elif width - left >= ASIDE - 0.01:
            legend, aside = key(symbols, notes, width - left), _briefing(says, width - left)
            if (gap := drawn.height - height_of([*aside, *legend])) >= 4:
                yield _Opening([Section(beside((0, [drawn]), (left, [*aside, Block(gap), *legend])))], [])
            elif gap + height_of(legend) >= -20:
                under = key(symbols, notes, left - GUTTER)
                yield _Opening([Section(beside((0, [drawn, *under]), (left, aside)))], [])
            else:
                yield _Opening([Section(beside((0, [drawn]), (left, [Block(RULER), *legend])))], briefing)
        else:
            centred = joined(((width - left + GUTTER) / 2, [drawn]))
            yield _Opening([Section([*kept([centred]), *key(symbols, notes, width)])], briefing)
