"""The town: what rest, repairs, gear and recruits cost. The Free Lances are six of level 2, with 480 gp."""

import pytest
from msgspec.structs import replace

from helpers.steward import founded, on_offer
from outflank.core.campaign import company, gear, levels, market, offers, town
from outflank.core.campaign.news import word_in_town
from outflank.core.campaign.record import Chapter, Entry
from outflank.core.campaign.town import Stay
from outflank.core.errors import BadInput, Illegal
from outflank.core.files.spell_keys import spell_named
from outflank.core.model.gear import Armor, Weapon
from outflank.core.play.party.members import Party
from outflank.core.rules.rulesets import preset


def changed(campaign, name, **fields):
    member = campaign.member(name)
    return campaign.with_member(member.become(replace(member.figure, **fields)))


def with_purse(campaign, gp):
    return replace(campaign, ledger=(Entry(1, "founding", "The purse", gp),))


def figure(campaign, name):
    return campaign.member(name).figure


def ware(campaign, name):
    return next(each for each in market.wares(campaign) if each.name == name)


def piece(campaign, owner, name):
    return next(each for each in gear.carried_by(campaign, figure(campaign, owner)) if each.name == name)


@pytest.fixture
def battered():
    return changed(founded("glory"), "Aldith", hp=7, shield=None, armor=Armor("chain", damaged=True))


def test_the_usual_stay_heals_everyone_and_mends_everything(battered):
    after = town.rest(battered, town.usual_stay(battered))
    # 9 hp take 5 days at 24 gp. The armor is 25 gp and the shield 10.
    assert (after.day, after.gold) == (6, 480 - 120 - 25 - 10)
    assert figure(after, "Aldith") == figure(founded("glory"), "Aldith")


def test_a_short_stay_heals_two_points_a_day_and_the_temple_heals_at_once(battered):
    assert figure(town.rest(battered, Stay(2)), "Aldith").hp == 11
    healed = town.rest(battered, Stay(0, frozenset({("Aldith", "Heal 9 hp at once, at the temple")})))
    assert (figure(healed, "Aldith").hp, healed.day, healed.gold) == (16, 1, 390)


def test_one_who_would_lie_over_a_week_goes_to_the_temple():
    assert town.usual_stay(changed(founded(), "Aldith", hp=2)) == Stay(7)
    hurt = with_purse(changed(founded(), "Aldith", hp=1), 1000)
    assert town.usual_stay(hurt) == Stay(0, frozenset({("Aldith", "Heal 15 hp at once, at the temple")}))


def test_work_cannot_be_hurried_or_had_on_credit(battered):
    with pytest.raises(Illegal, match="takes 3 days"):
        town.rest(battered, Stay(2, frozenset({("Aldith", "Repair the armor")})))
    with pytest.raises(Illegal, match="costs 120 gp, and the purse holds 60"):
        town.rest(with_purse(battered, 60), Stay(5))


def test_a_thin_purse_buys_rest_first(battered):
    assert town.usual_stay(with_purse(battered, 50)) == Stay(2)
    assert town.usual_stay(with_purse(battered, 0)) == Stay(0)


def test_the_dead_are_raised_for_250_gp_a_level_or_buried_and_their_gear_kept():
    dead = with_purse(changed(founded(), "Fen", hp=0), 600)
    raised = town.rest(dead, town.usual_stay(dead))
    # Then 6 hp take 3 days, in which the other five pay 20 gp a day.
    assert (figure(raised, "Fen").hp, raised.gold) == (7, 600 - 500 - 60)
    buried = company.part_with(dead, "Fen")
    assert [each.name for each in buried.stores] == ["bow", "short sword", "dagger", "leather", "flask of oil ×2"]


def test_new_armor_puts_the_old_in_the_stores_where_it_sells_for_half():
    after = market.buy(start := founded(), "Aldith", ware(start, "plate"))
    assert (figure(after, "Aldith").armor.kind, after.gold) == ("plate", 420)
    sold = market.sell(after, after.stores[0])
    assert (sold.gold, sold.stores) == (440, ())
    with pytest.raises(Illegal, match="hold no chain"):
        market.sell(sold, after.stores[0])


def test_what_is_put_away_or_handed_on_is_not_billed_as_lost():
    after = founded()
    for owner, name in (("Aldith", "large shield"), ("Aldith", "sword"), ("Fen", "flask of oil ×2")):
        after = gear.stow(after, owner, piece(after, owner, name))
    after = gear.give(after, "Fen", after.stores[1])
    assert figure(after, "Fen").weapon == Weapon("sword") and town.bill(after) == []


@pytest.mark.parametrize(
    ("name", "what", "why"),
    [
        ("Maelis", "leather", "does not wear leather"),
        ("Sister Edda", "sword", "uses no sword"),
        ("Corwen", "small shield", "needs both hands"),
    ],
)
def test_nobody_buys_what_it_cannot_use(name, what, why):
    with pytest.raises(Illegal, match=why):
        market.buy(start := founded(), name, ware(start, what))


def test_a_two_handed_weapon_is_never_held_with_a_shield():
    after = market.buy(start := founded(), "Aldith", ware(start, "halberd"))
    assert figure(after, "Aldith").weapon.kind == "sword"
    after = gear.wield(after, "Aldith", piece(after, "Aldith", "halberd"))
    assert (figure(after, "Aldith").weapon.kind, figure(after, "Aldith").shield) == ("halberd", None)
    assert [each.name for each in after.stores] == ["large shield"]


def test_a_rare_piece_and_a_recruit_are_each_there_only_once():
    start = with_purse(founded(), 9000)
    rare, (recruit, *others) = market.wares(start)[0], company.recruits(start)
    after = company.hire(market.buy(start, "Aldith", rare), recruit.figure.name)
    assert after.gold == 9000 - rare.price - 240 and len(after.walking) == 7
    assert rare not in market.wares(after) and company.recruits(after) == others


def test_a_caster_changes_a_spell_only_once_rested():
    start, light = founded(), spell_named("light", "magic-user")
    assert figure(town.memorise(start, "Maelis", 0, light), "Maelis").memorised[0] == light
    with pytest.raises(Illegal, match="must rest"):
        town.memorise(changed(start, "Maelis", spells_cast=("sleep",)), "Maelis", 0, light)


def test_a_third_level_wizard_gains_a_die_of_hit_points_and_a_second_level_spell():
    was = figure(founded(), "Maelis")
    now = levels.level_up(was, 1)
    assert (now.level, [each.level for each in now.memorised]) == (3, [1, 1, 2]) and 1 <= now.max_hp - was.max_hp <= 4
    assert (levels.least_xp(now), levels.next_xp(now)) == (5000, 10000)


def test_a_job_is_no_smaller_for_a_company_that_is_hurt(battered):
    order = offers.orders(battered)[0]
    hurt, whole = on_offer(battered, order).battle, on_offer(founded("glory"), order).battle
    assert [each for each in hurt.figures if each.monster] == [each for each in whole.figures if each.monster]
    assert next(each.hp for each in hurt.figures if each.name == "Aldith") == 7


@pytest.mark.parametrize(("days", "danger"), [(4, "easy"), (5, "even"), (34, "even"), (35, "deadly")])
def test_days_in_town_make_the_last_battle_worse(days, danger):
    assert offers.last_danger(town.rest(with_purse(founded(), 2000), Stay(days))) == danger


def test_each_return_has_other_news_and_no_bargain_can_be_sold_on_at_a_gain():
    start, days, heard = founded(), set(), set()
    done = Chapter(day=1, title="", kind="raid", danger="easy", place="", objective="", foes="", result="won")
    for jobs in range(1, 9):
        campaign = replace(start, chapters=(done,) * jobs)
        heard.add(word_in_town(campaign))
        days.add(town.lodging(campaign))
        assert all(gear.as_loot(campaign, each.piece).gold < each.price for each in market.wares(campaign))
    assert len(heard) == 8 and days == {12, 24, 36, 48}


def test_a_company_needs_a_name_and_somebody_to_walk():
    with pytest.raises(BadInput, match="a name"):
        company.found("  ", founded().party, preset("classic"), 1)
    with pytest.raises(BadInput, match="nobody"):
        company.found("Us", Party(), preset("classic"), 1)


def test_the_temple_sells_no_healing_to_the_rotting_but_does_sell_the_cure():
    campaign = founded()
    name = campaign.walking[0].name
    rotting = changed(campaign, name, hp=1, conditions=frozenset({"rotting", "diseased"}))
    assert [line.job.service for line in town.bill(rotting)] == ["cure"]
