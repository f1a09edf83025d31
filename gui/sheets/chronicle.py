"""A campaign's chronicle laid out: how it ended, each job in turn, the roll of the company and its accounts."""

from outflank.core.campaign.chronicle import CampaignChronicle
from outflank.gui.sheets.blocks import GUTTER, Block, Section, beside, column_width, kept, whole_if_short
from outflank.gui.sheets.page import Paper, Printout, printout
from outflank.gui.sheets.tables import table_blocks
from outflank.gui.sheets.type import BODY, HEADLINE, heading, masthead, paragraphs, text

_ACCOUNTS = 110  # points


def chronicle_sheet(told: CampaignChronicle, paper: Paper) -> Printout:
    width, _ = paper.room
    half, jobs = column_width(width, 2), list[Block]()
    for title, passages in told.chapters:
        jobs += [*whole_if_short([*heading(title, half), *paragraphs(passages, BODY, half, 1.5)]), Block(9)]
    (roll, accounts), wide = told.tables, width - GUTTER - _ACCOUNTS
    sections = [
        Section(masthead(told.title, told.subtitle, width)),
        Section([*kept(text(told.headline, HEADLINE, width)), *text(told.summary, BODY, width)]),
        Section(jobs[:-1], 2),
        Section(beside((0, table_blocks(roll, wide)), (wide + GUTTER, table_blocks(accounts, _ACCOUNTS)))),
    ]
    return printout(f"{told.title} · A chronicle", paper, sections)
