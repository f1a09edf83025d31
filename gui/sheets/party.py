"""The party sheet laid out: a card for each character, and the marching order."""

from outflank.core.report.party_sheet import TITLE, Character, PartySheet
from outflank.core.report.stat_lines import LEGEND
from outflank.core.work import Work
from outflank.gui.paint.tokens import TokenLook, looks
from outflank.gui.sheets.blocks import PALE, Block, Section, column_width, kept, rule, whole_if_short
from outflank.gui.sheets.page import Paper, Printout, printout
from outflank.gui.sheets.stat_blocks import stat_block
from outflank.gui.sheets.tables import matrix, pairs
from outflank.gui.sheets.type import CELL, FINE, LABEL, band, masthead, paragraphs, text

_APART, _LINE = 10, 13
_ZOOMS = (1.2, 1.1, 1)
_LINES = 2  # to write on, under each character
_TO_HIT = "The numbers to hit are from the front, and at medium range."


def _card(character: Character, look: TokenLook | None, room: float) -> list[Block]:
    blocks = [rule(room, 1, below=4), *stat_block(character.kind, look, room, False, character.scores)]
    blocks += [block for table in character.tables for block in (Block(3), *matrix(table, room))]
    blocks += [rule(room, 0.25, PALE, above=_LINE)] * _LINES
    return whole_if_short(blocks, 420)


def party_pages(says: PartySheet, paper: Paper) -> Work[Printout]:
    """Lay out the sheet in the largest type that takes the fewest pages."""
    ways = []
    for zoom in _ZOOMS:
        ways.append((yield from _set(says, paper, zoom)))
    return min(ways, key=lambda way: len(way.pages))


def _set(says: PartySheet, paper: Paper, zoom: float) -> Work[Printout]:
    width = paper.room[0] / zoom
    room, tokens, blocks = column_width(width, 2), says.scene.remembered(looks), list[Block]()
    for each in says.characters:
        blocks += [Block(_APART), *_card(each, tokens.get(each.kind.members[0].figure.id), room)]
        yield each.kind.name
    ranks = [(f"Rank {number}", ", ".join(names)) for number, names in enumerate(says.ranks, 1)]
    if len(ranks) > 1:
        blocks += [Block(_APART), *whole_if_short([*band("Marching order", room), *pairs(ranks, room, CELL)])]
    blocks[-1:] = [*kept([*blocks[-1:], Block(6)]), *whole_if_short(text(f"{LEGEND} {_TO_HIT}", LABEL.aside, room))]
    spells = Section(paragraphs(says.spells, FINE, room, 2), 2, band("Spells", width))
    return printout(
        TITLE, paper, [Section(masthead(TITLE, says.subtitle, width)), Section(blocks, 2), spells], zoom=zoom
    )
