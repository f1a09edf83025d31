"""Weapon traits."""

import pytest

from helpers.scripted import ORDERS, Script, battle, man, monster, odds

rule = pytest.mark.rule


def duel(ada=None, bo=None, x=6, others=(), **keys):
    figures = man("Ada", (5, 5), **(ada or {})), man("Bo", (x, 5), side="foes", **{"facing": "W", **(bo or {})})
    return battle(*figures, *others, rules="ultrablue", **keys)


@rule("traits.types")
@pytest.mark.parametrize(("weapon", "wound"), [("sword", "slash"), ("spear", "pierce"), ("mace", "bludgeon")])
def test_a_type_matters_to_those_immune_to_it(weapon, wound):
    others = list({"slash", "pierce", "bludgeon"} - {wound})
    most = [
        max(odds(duel({"weapon": weapon}, {"immune": kinds}), "Ada", "Bo")["damage"]) for kinds in ([wound], others)
    ]
    assert most == [0, 6]


@rule("traits.types")
@pytest.mark.parametrize(("key", "hp", "left"), [("resistant", 2, 1), ("resistant", 9, 7), ("vulnerable", 6, 1)])
def test_a_glance_is_halved_or_doubled_before_it_is_held_short_of_a_kill(key, hp, left):
    start = duel({"weapon_plus": 3}, {key: ["slash"], "hp": hp})
    assert Script(start).act("Ada", "attack", "Bo", (2,))["Bo"].hp == left


@rule("traits.types")
@pytest.mark.parametrize(("die", "conditions"), [(19, set()), (20, {"prone"})])
def test_a_crit_ability_comes_with_a_crit_even_without_the_maneuvers_packet(die, conditions):
    play = Script(duel({"weapon_crit": "trip"}, drop=["maneuvers"])).act("Ada", "attack", "Bo", (die,))
    assert play["Bo"].conditions == conditions
    assert {id for event in play.events for id in event.rules} <= set(play.scene.rules.in_force)


@rule("traits.types")
def test_a_maneuver_does_not_set_off_the_crit_ability():
    assert Script(duel({"weapon_crit": "trip"})).act("Ada", "disarm", "Bo", (20,))["Bo"].conditions == set()


@rule("traits.sword")
def test_a_parry_is_1_ac_against_melee_only():
    play = Script(duel(others=[man("Cy", (9, 5), "W", "foes", weapon="bow")])).act("Ada", "sword-parry")
    assert [odds(play.battle, name, "Ada")["defence"] for name in ("Bo", "Cy")] == [11, 10]


@rule("traits.sword")
@pytest.mark.parametrize("order", ORDERS)
def test_a_parry_costs_the_move_but_not_the_attack(order):
    play = Script(duel(add=[order])).fight(6, 1)
    if order == "order.steps":
        play.end_turn()
    play.act("Ada", "sword-parry")
    assert (play["Ada"].spent.move, play["Ada"].attacks_left) == (True, 1)


@rule("traits.sword")
def test_a_parry_lasts_until_the_next_turn():
    play = Script(duel()).fight(6, 1).act("Ada", "sword-parry").end_turn().end_turn(1, 6)
    assert "parrying" in play["Ada"].conditions
    assert "parrying" not in play.end_turn()["Ada"].conditions


@rule("traits.sword")
def test_a_mace_cannot_parry():
    assert Script(duel({"weapon": "mace"})).refusal("Ada", "sword-parry").text == "Needs a sword"


@rule("traits.bow")
@pytest.mark.parametrize("order", ORDERS)
def test_a_bow_gives_up_the_move_for_a_second_shot(order):
    play = Script(duel({"weapon": "bow"}, x=12, add=[order])).fight(6, 1)
    play.act("Ada", "attack", "Bo", (15,)).act("Ada", "second-shot", "Bo", (15,))
    assert (play["Bo"].hp, play["Ada"].ammo, play.battle.turn.side) == (14, 18, "foes")


@rule("traits.bow")
def test_there_is_no_second_shot_before_the_first_or_after_a_move():
    play = Script(duel({"weapon": "bow"}, x=12)).fight(6, 1)
    assert play.refusal("Ada", "second-shot", "Bo").rule == "traits.bow"
    play.act("Ada", "attack", "Bo", (15,)).act("Ada", "move", at=(4, 5))
    assert play.refusal("Ada", "second-shot", "Bo").rule == "traits.bow"


@rule("traits.bow")
def test_a_crossbow_has_no_second_shot():
    assert odds(duel({"weapon": "crossbow"}, x=12), "Ada", "Bo", "second-shot")["reason"] == "Needs a bow"


@rule("traits.mace")
@pytest.mark.parametrize("weapon", ["mace", "hammer"])
@pytest.mark.parametrize(("facing", "modifiers"), [("W", {"traits.mace": 1}), ("E", {})])
def test_a_mace_gains_1_against_the_ac_over_15_that_it_faces(weapon, facing, modifiers):
    bo = {"armor": "bronze-plate", "shield": "small", "facing": facing}
    assert odds(duel({"weapon": weapon}, bo), "Ada", "Bo")["modifiers"] == modifiers


@rule("traits.axe")
@pytest.mark.parametrize(("facing", "damage"), [("W", [0, 1, 3, 6]), ("E", [0, 2, 4, 7])])
def test_an_axe_deals_1_more_to_the_ac_under_15_that_it_faces(facing, damage):
    bo = {"armor": "chain", "shield": "small", "facing": facing}
    assert sorted(odds(duel({"weapon": "axe"}, bo), "Ada", "Bo")["damage"]) == damage


@rule("traits.spear")
@pytest.mark.parametrize("weapon", ["long-spear", "halberd", "pike"])
def test_long_weapons_strike_at_1_or_2_squares(weapon):
    assert [odds(duel({"weapon": weapon}, x=x), "Ada", "Bo")["legal"] for x in (6, 7, 8)] == [True, True, False]


@rule("traits.spear")
@pytest.mark.parametrize("add", [[], ["reach"]])
def test_a_plain_spear_strikes_over_an_ally_and_stays_in_hand(add):
    play = Script(duel({"weapon": "spear"}, x=7, others=[monster("Dog", (6, 5), "E", "party")], add=add))
    play.act("Ada", "attack", "Bo", (15,))
    assert (play["Bo"].hp, play["Ada"].weapon.kind) == (17, "spear")


@rule("traits.spear")
def test_with_the_reach_packet_a_pike_cannot_strike_adjacent():
    assert not odds(duel({"weapon": "pike"}, add=["reach"]), "Ada", "Bo")["legal"]
