"""A bot that runs a whole campaign: it rests, shops, hires, picks a job and leaves the fighting to the bots."""

from contextlib import suppress

from msgspec.structs import replace

from outflank.core.campaign import autoplay, company, gear, homecoming, market, offers, town
from outflank.core.campaign.tables import tables
from outflank.core.errors import Illegal
from outflank.core.files.jobs import make_job
from outflank.core.play.jobs.staging import refitted
from outflank.core.rules.rulesets import preset
from outflank.core.work import finish


def founded(rules="classic", seed=1, ready=0, **more):
    party = company.rolled_company(seed) if ready is None else company.ready_company(tables().company[ready])
    return company.found("The Test", party, preset(rules), seed, **more)


def on_offer(campaign, order, fights=0):
    *_, job = make_job(campaign.expected, campaign.rules, order, fights)
    return refitted(job, campaign.party)


def _tried(campaign, change, *arguments):
    with suppress(Illegal):
        return change(campaign, *arguments)
    return campaign


def in_town(campaign):
    """Yields the campaign after each thing that is done in town."""
    rng = campaign.dice_for("steward")
    yield (campaign := town.rest(campaign, town.usual_stay(campaign)))
    for name in [each.figure.name for each in campaign.party.members if each.figure.down]:
        yield (campaign := company.part_with(campaign, name))
    for recruit in company.recruits(campaign):
        if len(campaign.walking) < 6:
            yield (campaign := _tried(campaign, company.hire, recruit.figure.name))
    for loot in campaign.stores:
        piece = gear.piece_of(loot)
        if loot.item or piece.plus > 0:
            yield (campaign := _tried(campaign, gear.give, rng.pick(campaign.walking).name, loot))
    for loot in campaign.stores:
        yield (campaign := market.sell(campaign, loot))
    for ware in market.wares(campaign)[:4]:
        if campaign.gold > ware.price + 200:
            yield (campaign := _tried(campaign, market.buy, rng.pick(campaign.walking[:3]).name, ware))


def with_tactics(job, tactics):
    figures = tuple(
        replace(each, tactics=tactics) if each.tactics == "skilled" else each for each in job.battle.figures
    )
    return replace(job, battle=replace(job.battle, figures=figures))


def steps(campaign, pick=0, fights=0, tactics="skilled"):
    """Yields each state of a campaign to its end, with the game if a job has just been settled."""
    while not campaign.ended:
        for campaign in in_town(campaign):  # noqa: B020
            yield campaign, None
        orders = offers.orders(campaign)
        job = on_offer(campaign, orders[min(pick, len(orders) - 1)], fights)
        yield (campaign := offers.take(campaign, with_tactics(job, tactics))), None
        game = offers.opening(campaign)
        finish(autoplay.playing(campaign, game))
        yield (campaign := homecoming.settle(campaign, game)), game
        yield (campaign := homecoming.come_home(campaign)), None
