"""What is going on in town at each return, and what that does to its prices."""

from math import ceil

from outflank.core.campaign.record import Campaign, Heading
from outflank.core.campaign.tables import News, tables
from outflank.core.play.jobs.seeded import SeededRandom


def _latest(campaign: Campaign) -> News:
    """The news of this visit. None is repeated until all have been heard."""
    if not campaign.chapters:
        return News("The town has hired the company against {villain}.", {})
    every = SeededRandom(campaign.seed).shuffled(tables().news)
    return every[len(campaign.chapters) % len(every)]


def word_in_town(campaign: Campaign) -> str:
    return _latest(campaign).text.format(villain=campaign.villain)


def asked(campaign: Campaign, heading: Heading, gp: int) -> int:
    """What the town now asks for something whose usual price is given."""
    return ceil(gp * _latest(campaign).rates.get(heading, 1))
