"""The rules card laid out, in three columns."""

from outflank.core.model.house import RuleSet
from outflank.core.report.rules_card import RulesCard, rules_card
from outflank.gui.sheets.blocks import PALE, Block, Section, column_width, joined, kept, rule
from outflank.gui.sheets.page import Paper, Printout, printout, shortest
from outflank.gui.sheets.type import FINE, LABEL, heading, masthead, paragraphs, text, width_of

_APART = 2
_SIZES = (8.6, 8, 7.5, 7.1, 6.8)


def _setting(label: str, value: str, room: float) -> list[Block]:
    right = min(width_of(value, FINE.strong) + 1, room / 2)
    row = joined((0, text(label, FINE, room - right - 6)), (room - right, text(value, FINE.strong, right, align=1)))
    return [row, rule(room, 0.25, PALE, above=0.5, below=0.5)]


def _set(says: RulesCard, paper: Paper, size: float) -> Printout:
    width, style = paper.room[0], FINE._replace(size=size, leading=size * 1.19)
    room = column_width(width, 3)
    blocks = [*heading("Settings", room), *(block for each in says.settings for block in _setting(*each, room))][:-1]
    for chapter in says.chapters:
        blocks += [Block(6), *heading(chapter.title, room), *kept([*text(chapter.source, LABEL, room), Block(_APART)])]
        blocks += paragraphs(chapter.rules, style, room, _APART)
    blocks += [Block(6), *heading("Sources", room), *paragraphs(says.credits, style, room, _APART)]
    return printout(
        f"{says.title} · Rules", paper, [Section(masthead(says.title, says.subtitle, width)), Section(blocks, 3)]
    )


def rules_sheet(rules: RuleSet, paper: Paper, rulings: bool = True) -> Printout:
    """Lay out the rules, in the largest type that takes the fewest pages."""
    says = rules_card(rules, rulings)
    return shortest(_set(says, paper, size) for size in _SIZES)
