"""Bots play whole campaigns under each preset. OUTFLANK_CAMPAIGNS=50 plays so many under each, with skilled bots."""

import os
from collections import Counter

import pytest

from helpers import steward
from outflank.core.campaign.storage import campaign_bytes, read_campaign
from outflank.core.engine.rounds import LAST_ROUND
from outflank.core.rules.rulesets import presets

MORE = int(os.environ.get("OUTFLANK_CAMPAIGNS", "0"))


def pieces(weapons=(), armor=None, shield=None, items=(), oil=0):
    found = Counter({"flask of oil": oil})
    for weapon in filter(None, weapons):
        found[weapon.kind] += weapon.count
    for item in filter(None, items):
        found[item.name] += item.count
    found.update([armor.kind] if armor and armor.worn else [])
    found.update(["shield"] * bool(shield))
    # Magic is counted apart, as an enchantment can be lost while the piece is kept.
    found["pluses"] = sum(each.plus * getattr(each, "count", 1) for each in (*weapons, armor, shield) if each)
    return +found


def on_figure(figure):
    return pieces(
        (figure.weapon, figure.off_hand, *figure.spare), figure.armor, figure.shield, figure.items, figure.oil
    )


def in_loot(loot):
    return sum((pieces([each.weapon], each.armor, each.shield, [each.item]) for each in loot), Counter())


def owned(campaign):
    return sum((on_figure(each.figure) for each in campaign.party.members), in_loot(campaign.stores))


def owed(campaign):
    """What the company has had and lost, which is all that a repair can bring back."""
    found = Counter()
    for member in campaign.party.members:
        usual = member.usual
        had = pieces(usual.weapons, None, usual.shield, (), usual.oil) + Counter({"holy water": usual.holy_water})
        found += had - on_figure(member.figure)
    return found


def check_fight(before, after, game):
    job = before.job
    assert all(moment.battle.round < LAST_ROUND for moment in game.moments), "it stalled"
    assert after.gold == before.gold
    # The most that a fight can add is what was picked up off the floor.
    floor = pieces([*{each.weapon for moment in game.moments for each in moment.battle.dropped}])
    assert set(owned(after) - owned(before)) <= set(floor)
    loot = [each.loot for each in after.haul.burdens if not each.body]
    assert not in_loot(loot) - in_loot(job.loot)
    assert sum(each.gold for each in loot if not in_loot([each])) <= sum(each.gold for each in job.loot)
    assert after.haul.reward == (job.reward if after.chapters[-1].result == "won" else 0)


def check_homecoming(before, after):
    carried = [each.loot for each in before.haul.burdens if each.carried and not each.body]
    money = sum(each.gold for each in carried if not in_loot([each]))
    assert after.gold - before.gold == (before.haul.reward + money if after.walking else 0)
    assert not owned(after) - owned(before) - in_loot(carried)
    assert after.day > before.day
    levels = {each.name: each.level for each in before.walking}
    assert all(each.level - levels[each.name] in (0, 1) for each in after.walking)


def check_town(before, after):
    gained, spent = owned(after) - owned(before), before.gold - after.gold
    sold = Counter(before.stores) - Counter(after.stores)
    assert after.gold >= 0 and -spent <= sum(each.gold for each in sold.elements())
    assert spent > 0 or not gained
    if after.day > before.day:
        assert spent > 0 and not gained - owed(before)
    elif [each.name for each in before.walking] == [each.name for each in after.walking]:
        healed = sum(now.hp - was.hp for was, now in zip(before.walking, after.walking, strict=True))
        assert healed == 0 or spent >= 5 * healed > 0  # the temple's price, when it is halved


@pytest.mark.parametrize("seed", range(MORE or 1))
@pytest.mark.parametrize("rules", presets())
def test_a_whole_campaign_ends_with_no_gold_or_gear_from_nowhere(rules, seed):
    seed = 1000 * list(presets()).index(rules) + seed
    before = steward.founded(rules, seed, ready=[0, None, 1, 2][(seed + seed // 1000) % 4])
    for after, game in steward.steps(before, pick=seed % 5 // 4, tactics="skilled" if MORE else "plain"):
        if game:
            check_fight(before, after, game)
        elif before.haul:
            check_homecoming(before, after)
        else:
            check_town(before, after)
        if after.stage != before.stage and (MORE or len(after.chapters) == 3 + seed % 7):
            assert read_campaign(campaign_bytes(after)) == after
        before = after
    assert before.ended and (len(before.chapters) == 10 or not before.walking)
