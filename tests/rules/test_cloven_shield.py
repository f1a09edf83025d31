from fractions import Fraction

import pytest

from helpers.scripted import Script, battle, man, odds

pytestmark = pytest.mark.rule("cloven-shield.negate")
USE = "Use the shield"


def duel(al=None, bo=None, **keys):
    return battle(man("Al", (5, 5)) | (al or {}), man("Bo", (6, 5), "W", "foes", shield="small") | (bo or {}), **keys)


def struck(*answers, verb="attack", **keys):
    return Script(duel(**keys)).act("Al", verb, "Bo", answers)["Bo"]


@pytest.mark.parametrize(("save", "kept"), [(16, True), (15, False)])
def test_the_shield_takes_the_whole_blow_and_shatters_under_16(save, kept):
    bo = struck(15, 6, USE, save)
    assert (bo.hp, bo.shield is not None) == (20, kept)


@pytest.mark.parametrize(("save", "plus"), [(15, 1), (14, 0)])
def test_a_magic_shield_adds_its_plus_and_loses_one_instead_of_breaking(save, plus):
    assert struck(15, 6, USE, save, bo={"shield_plus": 1}).shield.plus == plus


def test_the_bearer_sees_the_final_damage_and_may_take_it():
    assert struck(20, 6, 4, "Take 9 damage", 16, bo={"armor": "chain"}).hp == 11


def test_a_missile_can_be_taken_on_the_shield():
    assert struck(15, 6, USE, 16, al={"weapon": "bow", "at": [0, 5]}).hp == 20


@pytest.mark.parametrize("bo", [{"facing": "N"}, {"conditions": ["defenseless"]}, {"ac": 9}])
def test_it_is_not_offered_on_the_flank_to_the_defenseless_or_with_a_stated_ac(bo):
    assert struck(15, 6, bo=bo, drop=["armor"]).hp == 14


def test_it_stops_what_needs_a_wound_but_not_a_push():
    assert not struck(20, 6, 6, USE, 16, bo={"armor": "chain"}).armor.damaged
    assert struck(15, USE, 16, verb="slam", al={"shield": "small"}).at == (7, 5)


def test_it_costs_no_action():
    play = Script(duel(rules="classic", add=["cloven-shield"])).fight(6, 1)
    assert play.act("Al", "attack", "Bo", [15, 6, USE, 16]).end_turn().refusal("Bo", "attack", "Al") is None


def test_a_glance_counts_as_a_miss_and_is_not_worth_a_shield():
    assert struck(2, rules="ultrablue", add=["cloven-shield"]).hp == 19


def test_odds_take_it_to_be_declined():
    assert odds(duel(), "Al", "Bo")["damage"][0] == Fraction(1, 2)


def test_a_hit_that_is_taken_on_the_shield_still_fends():
    play = Script(duel({"weapon": "pike", "at": [4, 5]}, add=["order.sides"])).fight(6, 1)
    play.act("Al", "attack", "Bo", (15, 6, USE, 16)).end_turn()
    assert play["Bo"].hp == 20 and play.refusal("Bo", "move", at=(5, 5)).text.startswith("No open path")


def test_a_hit_that_is_taken_on_the_shield_still_foils_a_grab():
    play = Script(duel(bo={"weapon": "none"})).act("Bo", "grapple", "Al", (15, 6, USE, 16))
    assert "foils the grab" in play.log and not play["Al"].conditions
