"""A campaign's chronicle, as passages and tables for the screen and for paper."""

from typing import NamedTuple

from outflank.core.campaign.record import Campaign, Chapter
from outflank.core.campaign.tables import tables
from outflank.core.english import counted, listed
from outflank.core.model.battle import titled
from outflank.core.report.prose import Passage, Table

FEWEST_TO_TELL = 6  # fights in the lab, below which their share says less than the estimate does
RESULTS = {"won": "Victory", "retreated": "Retreat", "lost": "Defeat"}


class CampaignChronicle(NamedTuple):
    title: str
    subtitle: str
    headline: str
    summary: str
    chapters: list[tuple[str, list[Passage]]]  # each job's heading, and what is told of it
    tables: list[Table]


def _headline(campaign: Campaign) -> str:
    if not campaign.ended:
        return f"{campaign.villain} is still at large"
    if len(campaign.chapters) >= tables().jobs and campaign.chapters[-1].result == "won":
        return f"{campaign.villain} is overthrown"
    return f"{campaign.town} falls to {campaign.villain}" if campaign.walking else "None of them came home"


def _summary(campaign: Campaign) -> str:
    done, slain = campaign.chapters, sum(each.slain for each in campaign.careers)
    if not done:
        return f"{campaign.town} has hired them against {campaign.villain}, and they have yet to set out."
    won, gold = sum(each.result == "won" for each in done), sum(each.gold for each in done)
    fell = sum(bool(each.fate) and any(each.name in job.fallen for job in done) for each in campaign.careers)
    losses = f"lost {fell} of their own for good" if fell else "lost nobody for good"
    return (
        f"In {counted(campaign.day, 'day')} they took {counted(len(done), 'job')} and won {won}. They felled "
        f"{counted(slain, 'foe')} and brought home {gold:,} gp, and {losses}."
    )


def outcome_words(chapter: Chapter) -> str:
    """What happened on a job, in a few sentences."""
    rounds = counted(chapter.rounds, "round")
    how = {
        "won": f"They won in {rounds}.",
        "retreated": f"They gave it up after {rounds}." if chapter.rounds else "They turned back without a blow.",
        "lost": f"They were beaten in {rounds}.",
    }[chapter.result]
    return " ".join(filter(None, (how, f"Overcome: {chapter.overcome}." * bool(chapter.overcome), chapter.hero)))


def _told(chapter: Chapter) -> list[Passage]:
    odds = f"The lab had them win {chapter.wins} times in {chapter.fights}." * (chapter.fights >= FEWEST_TO_TELL)
    brought = listed([*[f"{chapter.gold:,} gp"] * bool(chapter.gold), *chapter.prizes])
    passages = [
        Passage(aside=f"Day {chapter.day}, {chapter.place}. {chapter.objective} {odds}".strip()),
        Passage(f"{RESULTS[chapter.result]}.", outcome_words(chapter)),
    ]
    passages += [Passage("Fell, and lived:", f"{listed(chapter.scarred)}.")] * bool(chapter.scarred)
    passages += [Passage("Lost:", f"{listed(chapter.fallen)}.")] * bool(chapter.fallen)
    passages += [Passage("Brought home:", f"{brought}.")] * bool(brought)
    return passages + [Passage(text=" ".join(f"{each}." for each in chapter.risen))] * bool(chapter.risen)


def _roll(campaign: Campaign) -> Table:
    rows = [
        (each.name, each.calling, str(each.jobs), str(each.slain), f"{each.xp:,}", each.fate or "Still serving")
        for each in sorted(campaign.careers, key=lambda each: bool(each.fate))
    ]
    return Table("The roll of the company", ("Name", "Calling", "Jobs", "Felled", "XP", "Fate"), rows, (2, 3, 4))


def _accounts(campaign: Campaign) -> Table:
    sums: dict[str, int] = {}
    for entry in campaign.ledger:
        sums[entry.heading] = sums.get(entry.heading, 0) + entry.gp
    rows = [(titled(heading), f"{gp:,}".replace("-", "−")) for heading, gp in sorted(sums.items(), key=lambda e: -e[1])]
    return Table("The accounts", ("For", "gp"), rows, (1,), ("In the purse", f"{campaign.gold:,}"))


def chronicle_of(campaign: Campaign) -> CampaignChronicle:
    about = ["A chronicle", campaign.town, campaign.rules.title, *["iron mode"] * campaign.iron]
    chapters = [(f"{number}. {each.title}", _told(each)) for number, each in enumerate(campaign.chapters, 1)]
    rolls = [_roll(campaign), _accounts(campaign)]
    return CampaignChronicle(campaign.name, " · ".join(about), _headline(campaign), _summary(campaign), chapters, rolls)
