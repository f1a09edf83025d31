"""Founding a company, and who joins and leaves it."""

from collections.abc import Collection
from typing import Any, NamedTuple

from msgspec.structs import replace

from outflank.core.campaign import gear, town
from outflank.core.campaign.levels import hardy_hp, least_xp
from outflank.core.campaign.news import asked
from outflank.core.campaign.record import LONGEST_NAME, Campaign, Career
from outflank.core.campaign.tables import ReadyCompany, tables
from outflank.core.errors import BadInput, Illegal
from outflank.core.files.characters import quick_character
from outflank.core.files.unplaced import stock_figure
from outflank.core.model.figure import ABILITIES, Figure
from outflank.core.model.house import RuleSet
from outflank.core.play.jobs.seeded import SeededRandom
from outflank.core.play.party.members import Member, Party
from outflank.core.report.words import calling

RETAINER = "normal-man"
ADVENTURERS_FOR_HIRE = 3


class Recruit(NamedTuple):
    figure: Figure
    fee: int


def _rolled(character_class: str, level: int, rng: SeededRandom, taken: Collection[str]) -> Figure:
    seed = rng.between(0, 1 << 40)
    figure = stock_figure(quick_character(character_class, level, seed, taken))
    hp, name = hardy_hp(figure, seed), figure.name
    while name.lower() in map(str.lower, taken):
        name += "son"
    return replace(figure, name=name, hp=hp, max_hp=hp)


def _party_of(figures: list[Figure]) -> Party:
    return Party().with_members(map(Member.of, figures))


def rolled_company(seed: int) -> Party:
    rng, figures = SeededRandom(seed), list[Figure]()
    for classes in tables().rolled:
        figures.append(_rolled(rng.pick(classes), tables().first_level, rng, [each.name for each in figures]))
    return _party_of(figures)


def ready_company(company: ReadyCompany) -> Party:
    def member(own: dict[str, Any]) -> Figure:
        keys = quick_character(own["class"], tables().first_level, 0) | dict.fromkeys(ABILITIES, 10) | own
        return stock_figure({key: value for key, value in keys.items() if value != ""})

    return _party_of(list(map(member, company.members)))


def _enrolled(campaign: Campaign, figure: Figure) -> Campaign:
    return campaign.with_career(Career(figure.name, calling(figure), least_xp(figure), campaign.day))


def found(name: str, party: Party, rules: RuleSet, seed: int, iron: bool = False, fog: bool = False) -> Campaign:
    """Begins a campaign with a copy of a party. Those of it who cannot march stay out."""
    name, rng = " ".join(name.split()), SeededRandom(seed)
    if not 0 < len(name) <= LONGEST_NAME:
        raise BadInput(f"give the company a name of 1 to {LONGEST_NAME} letters")
    members = [each for each in party.members if not each.left_behind]
    if not members:
        raise BadInput("nobody in that party can walk")
    if len(members) > tables().most_members:
        raise BadInput(f"a company has at most {tables().most_members} members, and that party has {len(members)}")
    party = Party(abreast=party.abreast).with_members(members, party.belongings)
    place, villain = rng.pick(tables().towns), rng.pick(tables().villains)
    campaign = Campaign(name=name, seed=seed, rules=rules, town=place, villain=villain, party=party, expected=party)
    campaign = replace(campaign, iron=iron, fog=fog, expected=town.whole(party))
    for figure in campaign.walking:
        campaign = _enrolled(campaign, figure)
    return campaign.earning(
        "founding", "The purse", tables().purse * sum(each.power_level for each in campaign.walking)
    )


def recruits(campaign: Campaign) -> list[Recruit]:
    """Those who are looking for a place: adventurers of up to the company's level, and a retainer."""
    rng, prices = campaign.dice_for("recruits"), tables().town
    levels = [each.figure.power_level for each in campaign.expected.members] or [1]
    level = max(tables().first_level, sum(levels) // len(levels))
    # Those hired on this visit are not counted, so that hiring one does not rename the others.
    names = [each.name for each in campaign.careers if each.name not in campaign.taken]
    offered = []
    for number in range(ADVENTURERS_FOR_HIRE):
        own = max(1, level - number % 2)
        figure = _rolled(rng.pick(rng.pick(tables().rolled) if number else tables().rolled[1]), own, rng, names)
        offered.append(Recruit(figure, prices.hire * own * own))
        names.append(figure.name)
    offered.append(Recruit(_rolled(RETAINER, 1, rng, names), prices.retainer))
    left = (each for each in offered if each.figure.name not in campaign.taken)
    return [each._replace(fee=asked(campaign, "hiring", each.fee)) for each in left]


def hire(campaign: Campaign, name: str) -> Campaign:
    campaign.check_stage("town")
    recruit = next((each for each in recruits(campaign) if each.figure.name == name), None)
    if recruit is None:
        raise Illegal(f"{name} is not for hire")
    if len(campaign.party.members) >= tables().most_members:
        raise Illegal(f"A company has at most {tables().most_members} members")
    campaign = _enrolled(campaign.paying("hiring", name, recruit.fee), recruit.figure)
    members = list(campaign.party.members)
    # One in armor marches ahead of those without.
    weight = gear.armor_weight(campaign, recruit.figure)
    lighter = (place for place, each in enumerate(members) if gear.armor_weight(campaign, each.figure) < weight)
    members.insert(next(lighter, len(members)), Member.of(recruit.figure))
    return replace(campaign, party=campaign.party.with_members(members), taken=(*campaign.taken, name))


def part_with(campaign: Campaign, name: str) -> Campaign:
    """Buries a dead member, whose gear goes to the stores, or dismisses a living one, who keeps it."""
    campaign.check_stage("town")
    figure = campaign.member(name).figure
    if figure.down:
        campaign = replace(campaign, stores=(*campaign.stores, *gear.carried_by(campaign, figure)))
        return campaign.without_member(name, f"{campaign.career(name).fate}, and lies at {campaign.town}")
    if campaign.walking == [figure]:
        raise Illegal(f"{name} is the last of the company")
    return campaign.without_member(name, f"Left the company on day {campaign.day}")


def move_up(campaign: Campaign, name: str, by: int) -> Campaign:
    """Moves a member toward the front of the marching order, or with a number below 0 toward the back."""
    campaign.check_stage("town")
    members = list(campaign.party.members)
    place = members.index(campaign.member(name))
    members.insert(max(0, place - by), members.pop(place))
    return replace(campaign, party=campaign.party.with_members(members))
