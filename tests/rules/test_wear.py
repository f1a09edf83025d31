"""Wear. A first-level fighter saves against poison on 12 and against paralysis on 14."""

from fractions import Fraction as F

import pytest

from helpers.scripted import Script, battle, man, monster, odds
from outflank.core.model.gear import Armor, Shield, Weapon

rule = pytest.mark.rule
PLAIN = {"rules": "evade", "drop": ["surprise", "encumbrance"]}


def duel(ada=None, bo=None, x=6, **keys):
    return battle(man("Ada", (5, 5), **(ada or {})), man("Bo", (x, 5), "W", "foes", **(bo or {})), **PLAIN | keys)


def fumble(*answers, x=6, settings=None, **ada):
    return Script(duel(ada, x=x, settings=settings or {})).act("Ada", "attack", "Bo", (1, *answers))


def battered(*answers, **bo):
    return Script(duel(bo=bo)).act("Ada", "attack", "Bo", (20, *answers))["Bo"]


@rule("wear.notch")
def test_a_natural_1_notches_the_weapon_unless_it_saves_against_paralysis():
    assert [fumble(die)["Ada"].weapon.notches for die in (13, 14)] == [1, 0]


@rule("wear.notch")
def test_each_notch_is_1_off_the_roll_and_the_damage():
    found = odds(duel({"weapon_notches": 2}), "Ada", "Bo")
    assert (found["hit"], max(found["damage"])) == (F(7, 20), 6)


@rule("wear.notch")
@pytest.mark.parametrize(("notches", "plus", "ruined"), [(6, 0, False), (7, 0, True), (7, 1, False), (8, 1, True)])
def test_a_weapon_is_ruined_at_its_highest_damage(notches, plus, ruined):
    assert (fumble(1, weapon_notches=notches, weapon_plus=plus)["Ada"].weapon is None) == ruined


@rule("wear.notch")
def test_only_one_of_a_bundle_is_ruined():
    assert fumble(1, weapon="javelin", weapon_count=3, weapon_notches=3)["Ada"].weapon == Weapon("javelin", count=2)


@rule("wear.string")
@pytest.mark.parametrize("weapon", ["bow", "crossbow", "sling"])
def test_a_natural_1_snaps_a_string_with_no_save(weapon):
    assert fumble(weapon=weapon, x=9).refusal("Ada", "attack", "Bo").rule == "wear.string"


@rule("wear.string")
@pytest.mark.parametrize("order", ["order.sides", "order.steps", "order.personal"])
def test_restringing_takes_the_whole_round(order):
    play = Script(duel({"weapon": "bow", "weapon_unstrung": True}, x=19, add=[order])).fight(6, 1)
    play.act("Ada", "restring")
    assert (play["Ada"].weapon, play.battle.turn.side) == (Weapon("bow"), "foes")


@rule("wear.string")
def test_nobody_restrings_after_moving():
    play = Script(duel({"weapon": "bow", "weapon_unstrung": True}, x=19)).fight(6, 1).act("Ada", "move", at=(4, 5))
    assert play.refusal("Ada", "restring").text == "It takes the whole round"


@rule("wear.off-balance")
@pytest.mark.parametrize(("weapon", "x"), [("none", 6), ("axe", 8)])
def test_a_natural_1_unarmed_or_thrown_needs_dex_or_less(weapon, x):
    after = [fumble(die, weapon=weapon, x=x, dex=14)["Ada"].conditions for die in (14, 15)]
    assert after == [set(), {"off-balance"}]


@rule("wear.off-balance")
def test_claws_are_unarmed_and_a_monster_has_dex_10():
    start = battle(man("Ada", (5, 5)), monster("Wolf", (6, 5)), **PLAIN)
    after = [Script(start).act("Wolf", "attack", "Ada", (1, die))["Wolf"].conditions for die in (10, 11)]
    assert after == [set(), {"off-balance"}]


@rule("wear.off-balance")
@pytest.mark.parametrize(("dex", "evade"), [(16, 12), (7, 11)])
def test_off_balance_loses_the_shield_and_a_dex_bonus_but_keeps_a_penalty(dex, evade):
    assert odds(fumble(20, weapon="none", dex=dex, shield="large").battle, "Bo", "Ada")["defence"] == evade


@rule("wear.off-balance")
def test_off_balance_costs_1d4_of_initiative_and_ends_with_the_next_round():
    play = Script(duel({"weapon": "none"})).fight(6, 1).act("Ada", "attack", "Bo", (1, 20)).end_turn().end_turn(6, 4, 3)
    assert (play.battle.turn.side, play["Ada"].conditions) == ("foes", {"off-balance"})
    assert play.end_turn().end_turn(6, 3)["Ada"].conditions == set()


@rule("wear.armor")
def test_a_natural_20_takes_the_shield_first_unless_it_saves_against_poison():
    assert battered(12, shield="small").shield == Shield("small")
    bo = battered(11, shield="small", armor="chain")
    assert (bo.shield, bo.armor) == (None, Armor("chain"))


@rule("wear.armor")
def test_magic_gear_loses_a_plus_first():
    assert battered(1, shield="small", shield_plus=1).shield == Shield("small")
    assert battered(1, armor="chain", armor_plus=1).armor == Armor("chain", plus_lost=1)


@rule("wear.armor")
def test_armor_loses_its_reduction_a_point_at_a_time_and_the_great_helm_goes_last():
    play = Script(duel(bo={"armor": "chain", "kit": ["great-helm"], "hp": 99}))
    left = [play.act("Ada", "attack", "Bo", answers)["Bo"].hp for answers in ((20, 1), (20, 1), (20, 1), (20,))]
    assert left == [99 - 5, 94 - 6, 88 - 7, 81 - 8]


@rule("wear.armor")
def test_a_shot_a_killing_blow_and_a_stated_ac_call_for_no_save():
    assert Script(duel({"weapon": "bow"}, {"shield": "small"}, 9)).act("Ada", "attack", "Bo", (20,))["Bo"].shield
    assert battered(shield="small", hp=1).shield
    assert battered(shield="small", ac=5).shield


@rule("wear.quality")
@pytest.mark.parametrize(
    ("quality", "plus", "notches", "need"),
    [("poor", 0, 0, 16), ("good", 0, 0, 12), ("superb", 0, 3, 13), ("superb", 2, 0, 6), ("poor", 1, 0, 10)],
)
def test_the_better_of_quality_and_magic_helps_the_save_and_damage_hinders_it(quality, plus, notches, need):
    sword = {"weapon_quality": quality, "weapon_plus": plus, "weapon_notches": notches}
    assert [fumble(die, **sword)["Ada"].weapon.notches - notches for die in (need - 1, need)] == [1, 0]


@rule("wear.quality")
def test_worn_armor_saves_worse():
    assert battered(13, armor="plate", armor_wear=2).armor.wear == 3


@rule("wear.upkeep")
@pytest.mark.parametrize(("climate", "grace"), [("temperate", 91), ("tropical", 7), ("marsh", 7)])
def test_neglected_gear_saves_at_minus_1(climate, grace):
    after = [fumble(14, days_untended=days, settings={"wear.climate": climate}) for days in (grace, grace + 1)]
    assert [play["Ada"].weapon.notches for play in after] == [0, 1]


@rule("wear.repair")
@pytest.mark.parametrize(
    ("armor", "bill"),
    [
        ({"armor_wear": 2}, "50 gp and 6 days"),
        ({"armor_wear": 1, "armor_plus_lost": 1, "repair_price": 500}, "525 gp and 6 days with a magic-user"),
        ({"armor_plus_lost": 1}, "3 days with a magic-user, at a price for the referee to set"),
    ],
)
def test_the_bill_comes_when_the_fight_ends(armor, bill):
    play = Script(duel({"armor": "plate", **armor}, {"hp": 1})).fight(6, 1).act("Ada", "attack", "Bo", (15, 1))
    assert play.log.endswith(f"Repairs for Ada: {bill}.")


@rule("wear.repair")
def test_armor_is_mended_in_set_up_and_not_in_a_fight():
    start = duel({"armor": "plate", "armor_wear": 3, "armor_plus_lost": 2})
    assert Script(start).act("Ada", "repair")["Ada"].armor == Armor("plate", plus=2)
    assert Script(start).fight(6, 1).refusal("Ada", "repair").rule == "wear.repair"
