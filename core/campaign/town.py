"""Rest and repair in town, where they cost days and gold."""

from collections.abc import Collection, Iterable
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.campaign.news import asked
from outflank.core.campaign.record import Campaign, Heading
from outflank.core.campaign.tables import tables
from outflank.core.english import counted
from outflank.core.errors import Illegal
from outflank.core.files.spell_keys import spell_list
from outflank.core.model.figure import Figure
from outflank.core.model.spells import MemorisedSpell
from outflank.core.play.party import upkeep
from outflank.core.play.party.members import Member, Party
from outflank.core.play.party.upkeep import HP_A_DAY, UpkeepJob

LONGEST_REST = 60  # days
_AT_THE_TEMPLE = ("heal", "cure", "restore", "raise")


class Line(NamedTuple):
    """Something that can be paid for, for one member."""

    name: str
    job: UpkeepJob
    gp: int

    @property
    def heading(self) -> Heading:
        return "the temple" if self.job.service in _AT_THE_TEMPLE else "repairs"

    @property
    def key(self) -> tuple[str, str]:
        return self.name, self.job.words


class Stay(NamedTuple):
    """A stay in town: how long it is, and the keys of the lines that are paid for."""

    days: int
    chosen: frozenset[tuple[str, str]] = frozenset()


def _comes_with_rest(job: UpkeepJob) -> bool:
    return job.gp == 0 and not job.service


def _price(figure: Figure, job: UpkeepJob) -> int | None:
    """What the town asks for a job, or None if it cannot be had there, as a lost magic sword cannot."""
    prices = tables().town
    if job.service == "heal":
        return None if upkeep.heals_slowly(figure) else prices.healing * (figure.max_hp - figure.hp)
    if job.gp is not None:
        return job.gp
    return {
        "cure": prices.cure,
        "mend": prices.mend,
        "enchant": prices.enchant,
        "restore": prices.restore * figure.drained,
        "raise": prices.revive * figure.power_level,
    }.get(job.service)


def _lines(member: Member) -> list[Line]:
    figure, lines = member.figure, []
    for job in upkeep.jobs(member):
        if not _comes_with_rest(job) and (gp := _price(figure, job)) is not None:
            at_once = job._replace(words=f"{job.words} at once, at the temple", days=0)
            lines.append(Line(figure.name, at_once if job.service == "heal" else job, gp))
    return lines


def bill(campaign: Campaign) -> list[Line]:
    """All that the company could pay for."""
    lines = (line for member in campaign.party.members for line in _lines(member))
    return [line._replace(gp=asked(campaign, line.heading, line.gp)) for line in lines]


def lodging(campaign: Campaign) -> int:
    """What a day in town costs."""
    return asked(campaign, "lodging", tables().town.lodging * sum(each.power_level for each in campaign.walking))


def chosen_lines(campaign: Campaign, stay: Stay) -> list[Line]:
    return [line for line in bill(campaign) if line.key in stay.chosen]


def cost(campaign: Campaign, stay: Stay) -> int:
    return stay.days * lodging(campaign) + sum(line.gp for line in chosen_lines(campaign, stay))


def fewest_days(campaign: Campaign, chosen: Collection[tuple[str, str]]) -> int:
    """How long the chosen lines take. The smiths work side by side."""
    return max((line.job.days for line in bill(campaign) if line.key in chosen), default=0)


def days_to_recover(campaign: Campaign, chosen: Collection[tuple[str, str]]) -> int:
    """How long it takes to finish the chosen lines, and for rest to do all that it can."""
    lines = [line for line in bill(campaign) if line.key in chosen]
    healed = {line.name for line in lines if line.job.service == "heal"}
    days = [line.job.days for line in lines]
    for member in campaign.party.members:
        figure = member.figure
        if any(line.name == figure.name and line.job.service == "raise" for line in lines):
            member = replace(member, figure=replace(figure, hp=1))
        resting = (job for job in upkeep.jobs(member) if job.gp == 0)
        days += [job.days for job in resting if not (job.service == "heal" and figure.name in healed)]
    return min(LONGEST_REST, max(days, default=0))


def _with_what_it_can_pay(campaign: Campaign, stay: Stay, wanted: Iterable[Line]) -> Stay:
    """The stay with each of some lines that the purse can bear, and then as much rest as is needed and can be paid."""
    for line in wanted:
        more = Stay(max(stay.days, line.job.days), stay.chosen | {line.key})
        stay = more if cost(campaign, more) <= campaign.gold else stay
    affordable = stay.days + (campaign.gold - cost(campaign, stay)) // max(1, lodging(campaign))
    return stay._replace(days=min(affordable, days_to_recover(campaign, stay.chosen)))


def usual_stay(campaign: Campaign) -> Stay:
    """As much as the purse allows of cures, then rest, repairs, raising the dead, and healing those long in bed."""
    stay, worst = Stay(0), tables().town.longest_in_bed * HP_A_DAY
    lightly_hurt = {each.name for each in campaign.walking if each.max_hp - each.hp <= worst}
    lines = [line for line in bill(campaign) if not (line.job.service == "heal" and line.name in lightly_hurt)]
    for services in (("cure",), ("", "mend"), ("raise", "restore"), ("heal",)):
        stay = _with_what_it_can_pay(campaign, stay, (line for line in lines if line.job.service in services))
    return stay


def _after_rest(figure: Figure, days: int) -> Figure:
    """The figure after some days in bed."""
    if figure.down:
        return figure
    for job in upkeep.jobs(Member.of(figure)):
        if _comes_with_rest(job) and job.days <= days:
            figure = job.do(figure)
    return upkeep.after_days_in_bed(figure, days)


def _jobs(campaign: Campaign, stay: Stay) -> list[list[UpkeepJob]]:
    resting = UpkeepJob("Rest", "", 0, stay.days, partial(_after_rest, days=stay.days))
    lines = chosen_lines(campaign, stay)
    names = (each.figure.name for each in campaign.party.members)
    return [[*(line.job for line in lines if line.name == name), resting] for name in names]


def warning(campaign: Campaign, stay: Stay) -> str:
    """Who would not live through a stay, in a sentence; empty if all would."""
    return upkeep.warning(campaign.party, _jobs(campaign, stay))


def rest(campaign: Campaign, stay: Stay) -> Campaign:
    """The campaign after a stay in town, with its days gone and its bill paid."""
    campaign.check_stage("town")
    if not fewest_days(campaign, stay.chosen) <= stay.days <= LONGEST_REST:
        raise Illegal(f"That work takes {counted(fewest_days(campaign, stay.chosen), 'day')}")
    campaign.check_purse(cost(campaign, stay))
    after = replace(campaign, party=upkeep.rested(campaign.party, _jobs(campaign, stay)))
    for line in chosen_lines(campaign, stay):
        after = after.paying(line.heading, f"{line.name}: {line.job.words}", line.gp)
    after = after.paying("lodging", counted(stay.days, "day"), stay.days * lodging(campaign))
    for was, now in zip(campaign.party.members, after.party.members, strict=True):
        if was.figure.down != now.figure.down:
            fate = f"Died of old wounds on day {campaign.day}" * now.figure.down
            after = after.with_career(replace(after.career(now.figure.name), fate=fate))
    return replace(after, day=campaign.day + stay.days, ended=not after.walking)


def whole(party: Party) -> Party:
    """The members who can walk, as they would be with everything mended that a town can mend."""
    party = party.with_members(each for each in party.members if not each.left_behind)
    jobs = [[job for job in upkeep.jobs(each) if _price(each.figure, job) is not None] for each in party.members]
    return upkeep.rested(party, jobs)


def spell_choices(figure: Figure, place: int) -> list[MemorisedSpell]:
    """The spells that a caster could hold in place of one that it has."""
    held = figure.memorised[place]
    return [held, *(each for each in spell_list(figure.character_class) if each.level == held.level and each != held)]


def memorise(campaign: Campaign, name: str, place: int, spell: MemorisedSpell) -> Campaign:
    """Changes one of a member's spells, which it can do once it has rested."""
    campaign.check_stage("town")
    member = campaign.member(name)
    figure = member.figure
    if figure.spells_cast:
        raise Illegal(f"{name} must rest for a day first")
    if spell not in spell_choices(figure, place):
        raise Illegal(f"{name} cannot hold {spell.name} there")
    memorised = (*figure.memorised[:place], spell, *figure.memorised[place + 1 :])
    return campaign.with_member(replace(member, figure=replace(figure, memorised=memorised)))
