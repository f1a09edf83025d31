"""The rules card laid out: one page to play from, and then the full text in three columns."""

from outflank.core.model.house import RuleSet
from outflank.core.report.play_card import PlayCard, Topic, play_card
from outflank.core.report.prose import Table
from outflank.core.report.rules_card import RulesCard, rules_card
from outflank.core.work import Work
from outflank.gui.sheets import diagrams
from outflank.gui.sheets.blocks import Block, Section, bookmarked, column_width, kept, paginate, whole_if_short
from outflank.gui.sheets.chart import number_disc
from outflank.gui.sheets.page import Paper, Printout, printout
from outflank.gui.sheets.tables import matrix, pairs
from outflank.gui.sheets.type import (
    FINE,
    LABEL,
    SMALLEST_TYPE,
    Marked,
    Style,
    band,
    hanging,
    heading,
    masthead,
    paragraphs,
    text,
)

_APART = 8
# Columns and sizes of type for the first page, the most generous first.
_SETTINGS = ((2, 9.5), (2, 9), (2, 8.5), (3, 8.5), (3, 8), (3, 7.6), (3, 7.3), (3, SMALLEST_TYPE))
_TEXT = FINE._replace(size=8, leading=9.6)


def _topic(card: PlayCard, topic: Topic, room: float, style: Style) -> list[Block]:
    drawn = []
    if topic.diagram == "arcs":
        drawn = [diagrams.arcs_diagram(card.arcs, room, style)]
    elif topic.diagram:
        drawn = [(diagrams.reach_diagram if topic.diagram == "reach" else diagrams.oil_diagram)(room, style)]
    again = tuple(band(topic.title, room, "continued"))
    rows = (each._replace(heading=again) for each in pairs(topic.rows, room, style))
    return whole_if_short([*band(topic.title, room), *kept(drawn), *rows], 230)


def _to_play_from(card: PlayCard, extras: list[Table], room: float, style: Style) -> list[Block]:
    blocks = band("The round", room)
    for number, step in enumerate(card.round, 1):
        blocks += [*hanging(Marked(step, number_disc(number, style), 14), style, room), Block(2)]
    for topic in card.topics:
        blocks += [Block(_APART), *_topic(card, topic, room, style)]
    for table in extras:
        blocks += [Block(_APART), *whole_if_short([*band(table.title, room), *matrix(table, room, style)])]
    return blocks


def _first_page(rules: RuleSet, paper: Paper) -> Work[list[Section]]:
    """Lay out the page to play from, with as many of the extra tables as fit, in the largest type that does."""
    card, width = play_card(rules), paper.room[0]
    head = Section(bookmarked("To play from", masthead(rules.title, "The rules at the table", width)))
    for count in range(len(card.extras), -1, -1):
        for columns, size in _SETTINGS[: -2 if count else None]:
            style = FINE._replace(size=size, leading=size * 1.2)
            page = [
                head,
                Section(_to_play_from(card, card.extras[:count], column_width(width, columns), style), columns),
            ]
            if len(paginate(page, *paper.room)) == 1:
                return page
            yield "the first page"
    return page


def _full_text(says: RulesCard, width: float) -> Work[list[Section]]:
    room = column_width(width, 3)
    blocks = [*heading("Settings", room), *pairs(says.settings, room, share=0.68)]
    for chapter in says.chapters:
        blocks += [Block(_APART), *bookmarked(chapter.title, heading(chapter.title, room))]
        blocks += [*kept([*text(chapter.source, LABEL, room), Block(2)]), *paragraphs(chapter.rules, _TEXT, room, 2.5)]
        yield chapter.title
    blocks += [Block(_APART), *heading("Sources", room), *paragraphs(says.credits, _TEXT, room, 2.5)]
    return [Section(masthead(says.title, says.subtitle, width)), Section(blocks, 3)]


def rules_sheet(rules: RuleSet, paper: Paper, rulings: bool = True) -> Work[Printout]:
    first = yield from _first_page(rules, paper)
    rest = yield from _full_text(rules_card(rules, rulings), paper.room[0])
    return printout(f"{rules.title} · Rules", paper, first, rest)
