"""A job from deployment to the road home."""

import pytest
from msgspec.structs import replace

from helpers.steward import founded, on_offer
from outflank.core.campaign import carrying, field, homecoming, offers
from outflank.core.errors import Illegal
from outflank.core.model.battle import Action, Event
from outflank.core.model.gear import Weapon
from outflank.core.play.game.bot_player import play_out
from outflank.core.play.jobs.job import Loot, Order
from outflank.core.report.experience import worth

GEM, COPPER = Loot("a gem", 500, 1), Loot("9,000 cp", 90, 9000)


def setting_out(kind="ambush", campaign=None, **changes):
    campaign = campaign or founded()
    campaign = replace(campaign, job=replace(on_offer(campaign, Order(kind, "easy", 3)), **changes))
    return campaign, offers.opening(campaign)


def fell(game, which):
    figures = tuple(replace(each, hp=0) if which(each) else each for each in game.battle.figures)
    game.edit("They fall", replace(game.battle, figures=figures))


def won(campaign, game, *fallen):
    game.fight()
    fell(game, lambda each: each.monster or each.side != "party" or each.name in fallen)
    return homecoming.settle(campaign, game)


def test_the_company_deploys_only_in_its_zone_and_only_before_the_fight():
    campaign, game = setting_out()
    job, (first, second, *_, foe) = campaign.job, game.battle.figures
    field.deploy(job, game, first.id, second.at)
    assert (game.scene[first.id].at, game.scene[second.id].at) == (second.at, first.at)
    for id, at, why in ((first.id, foe.at, "outside"), (foe.id, first.at, "Only the company")):
        with pytest.raises(Illegal, match=why):
            field.deploy(job, game, id, at)
    field.begin(job, game)
    with pytest.raises(Illegal, match="is over"):
        field.deploy(job, game, first.id, first.at)


def test_the_reward_and_what_is_carried_are_gold_and_experience_and_the_rest_is_left():
    campaign, game = setting_out(loot=(COPPER, GEM, Loot("a fine sword", 1, 60, weapon=Weapon("sword", 1))), reward=100)
    foes = sum(worth(each) for each in game.battle.figures if each.side != "party")
    after = won(campaign, game)
    assert {each.loot.name: each.carried for each in after.haul.burdens} == {
        "a gem": True,
        "sword +1": True,
        "9,000 cp": False,
    }
    with pytest.raises(Illegal, match="more than they can carry"):
        carrying.carry(after, 2, True)
    home = homecoming.come_home(after)
    assert (home.gold, [each.weapon for each in home.stores]) == (480 + 600, [Weapon("sword", 1)])
    assert home.career("Aldith").xp == 2000 + 6 * (600 + foes) // 6
    assert homecoming.come_home(carrying.carry(after, 0, False)).gold == 480 + 100


def test_more_than_half_a_load_makes_the_road_two_days_longer():
    half = carrying.capacity(founded()) // 2
    days = [
        homecoming.come_home(won(*setting_out(loot=(Loot("silver", 9999, weight),)))).day for weight in (half, half + 1)
    ]
    assert days[1] - days[0] == 2


def test_copper_is_left_rather_than_slow_the_company():
    after = won(*setting_out(loot=(Loot("copper", 30, carrying.capacity(founded()) // 2 + 1), GEM)))
    assert [each.loot for each in after.haul.burdens if each.carried] == [GEM]


def test_a_weapon_that_was_put_away_in_a_fight_is_back_in_hand_for_the_next():
    campaign, game = setting_out()
    corwen = game.battle.figures[2]
    game.edit("Swap", game.scene.with_figure(replace(corwen, weapon=corwen.spare[0], spare=(corwen.weapon,))).battle)
    assert won(campaign, game).member("Corwen").figure == campaign.member("Corwen").figure


def test_giving_a_job_up_strengthens_the_enemy():
    home = homecoming.come_home(homecoming.settle(*setting_out()))
    assert offers.enemy_strength(home) == 20 + (home.day - 1) + 5


def test_nobody_gains_two_levels_from_one_job():
    home = homecoming.come_home(won(*setting_out(reward=1_000_000)))
    assert {each.level for each in home.walking} == {3} and home.career("Aldith").xp == 7999


def test_one_who_is_drained_of_the_last_level_never_lives():
    for seed in range(8):
        campaign, game = setting_out(campaign=founded(seed=seed))
        id = next(each.id for each in game.battle.figures if each.name == "Aldith")
        game.resolve("Drained", events=(Event("down", "", ("powers.drain", "base.down"), target=id),))
        assert won(campaign, game, "Aldith").chapters[-1].fallen == ("Aldith",)


def test_about_two_in_three_of_the_fallen_live_with_a_scar_and_the_rest_must_be_carried():
    names, lived = ("Aldith", "Borin", "Corwen"), 0
    for seed in range(20):
        after = won(*setting_out(campaign=founded(seed=seed), loot=()), *names)
        chapter, aldith = after.chapters[-1], after.member("Aldith").figure
        assert sorted(chapter.scarred + chapter.fallen) == list(names)
        assert (aldith.hp, aldith.max_hp) == ((1, 15) if "Aldith" in chapter.scarred else (0, 16))
        assert tuple(each.body for each in after.haul.burdens) == chapter.fallen
        if chapter.fallen:
            left = homecoming.come_home(carrying.carry(after, 0, False))
            assert chapter.fallen[0] not in [each.figure.name for each in left.party.members]
        lived += len(chapter.scarred)
    assert 30 <= lived <= 50


def test_a_retreat_saves_those_who_reach_the_way_out_and_nobody_else():
    campaign, game = setting_out("lair", loot=(GEM,))
    game.fight()
    with pytest.raises(Illegal, match="not over"):
        homecoming.settle(campaign, game)
    fell(game, lambda each: each.name == "Fen")
    field.sound_retreat(campaign.job, game)
    play_out(game)
    away = [each.name for each in game.battle.figures if each.escaped]
    home = homecoming.come_home(homecoming.settle(campaign, game))
    assert away and [each.figure.name for each in home.party.members] == away
    assert (home.chapters[-1].result, home.gold) == ("retreated", 480) and "Slain" in home.career("Fen").fate


def test_one_who_stands_on_the_way_out_leaves_as_the_retreat_is_sounded():
    campaign, game = setting_out("lair")
    field.deploy(campaign.job, game, game.battle.figures[0].id, campaign.job.way_out[:2])
    game.fight()
    field.sound_retreat(campaign.job, game)
    assert [each.name for each in game.battle.figures if each.escaped] == ["Aldith"]


def test_a_company_that_is_wiped_out_ends_the_campaign():
    campaign, game = setting_out()
    game.fight()
    fell(game, lambda each: each.side == "party")
    assert homecoming.come_home(homecoming.settle(campaign, game)).ended


@pytest.mark.parametrize("picked_up", [True, False])
def test_in_a_level_loot_slows_its_bearer_and_only_what_is_picked_up_survives_a_rout(picked_up):
    campaign, game = setting_out("delve", founded("evade"))
    first, *_, last = campaign.job.rooms
    job = replace(campaign.job, loot=(Loot("silver", 70, 700, first), replace(GEM, room=last)))
    campaign = replace(campaign, job=job)
    game.fight([first])
    fell(game, lambda each: each.group == first)
    assert [each.loot.name for each in homecoming.settle(campaign, game).haul.burdens] == ["silver"]
    if picked_up:
        speeds = [game.scene.speed(each) for each in game.battle.figures[:6]]
        field.pick_up(campaign, job, game)
        assert sum(game.scene.speed(each) for each in game.battle.figures[:6]) < sum(speeds)
    game.fight([last])
    field.sound_retreat(job, game)
    play_out(game)
    after = homecoming.settle(campaign, game)
    assert [each.loot.name for each in after.haul.burdens] == ["silver"] * picked_up
    assert not any(each.baggage for each in after.walking)


def test_spells_cannot_be_rested_back_on_a_job():
    campaign = founded()
    member = campaign.member("Maelis")
    campaign = campaign.with_member(replace(member, figure=replace(member.figure, spells_cast=("sleep",))))
    game = offers.opening(offers.take(campaign, on_offer(campaign, offers.orders(campaign)[0])))
    with pytest.raises(Illegal, match="back in town"):
        game.act(Action("rest", next(each.id for each in game.battle.figures if each.name == "Maelis")))


def taken(kind, monkeypatch):
    monkeypatch.setattr(offers, "orders", lambda _: [Order(kind, "easy", 3)])
    campaign = offers.take(founded(), on_offer(founded(), Order(kind, "easy", 3)))
    return campaign.job, offers.opening(campaign)


@pytest.mark.parametrize(
    "kind, losers, result", [("lair", "foes", "won"), ("lair", "party", "lost"), ("delve", "party", "lost")]
)
def test_the_end_of_a_job_cannot_be_walked_away_from(kind, losers, result, monkeypatch):
    job, game = taken(kind, monkeypatch)
    game.fight(job.rooms[:1])
    fell(game, lambda each: (each.side == "party") == (losers == "party"))
    with pytest.raises(Illegal, match="time to go home"):
        game.explore()
    assert field.result_of(job, game.battle) == result


def test_only_a_level_is_explored(monkeypatch):
    with pytest.raises(Illegal, match="nothing to explore"):
        taken("lair", monkeypatch)[1].explore()
    job, game = taken("delve", monkeypatch)
    game.fight(job.rooms[:1])
    fell(game, lambda each: each.group == job.rooms[0])
    game.explore()
    assert game.battle.between_fights and field.result_of(job, game.battle) is None


def test_the_tenth_job_is_one_battle_against_the_villain():
    campaign = homecoming.come_home(won(*setting_out()))
    assert len({each.kind for each in offers.orders(campaign)} - {"ambush"}) == 3
    campaign = replace(campaign, chapters=campaign.chapters * 9)
    (order,) = offers.orders(campaign)
    campaign = offers.take(campaign, on_offer(campaign, order))
    assert campaign.villain in [each.name for each in campaign.job.battle.figures]
    assert homecoming.come_home(won(campaign, offers.opening(campaign))).ended
