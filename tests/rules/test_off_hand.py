"""The off hand."""

import pytest

from helpers.scripted import Script, battle, man, odds
from outflank.core.model.gear import Weapon
from outflank.core.play.setup.edits import with_rules
from outflank.core.rules.rulesets import preset

rule = pytest.mark.rule


def duel(x=6, bo=None, keys=None, **ada):
    figures = man("Ada", (5, 5), **ada), man("Bo", (x, 5), "W", "foes", **(bo or {}))
    return battle(*figures, rules="ultrablue", **(keys or {}))


@rule("off-hand.two-weapons")
def test_two_weapons_make_one_attack_at_plus_1():
    found = odds(duel(off_hand="dagger"), "Ada", "Bo")
    assert (found["modifiers"], max(found["damage"])) == ({"off-hand.two-weapons": 1}, 6)


@rule("off-hand.two-weapons")
@pytest.mark.parametrize(("die", "damage"), [(12, 3), (13, 3 + 2 + 1), (8, 1), (7, 3 + 2 + 1), (5, 1 + 2 + 1)])
def test_an_odd_roll_strikes_with_the_off_hand_and_brings_its_plus_and_trait(die, damage):
    assert Script(duel(off_hand="axe +2")).act("Ada", "attack", "Bo", (die,))["Bo"].hp == 20 - damage


@rule("off-hand.two-weapons")
def test_a_natural_1_is_odd_and_notches_the_off_hand():
    ada = Script(duel(off_hand="dagger")).act("Ada", "attack", "Bo", (1,))["Ada"]
    assert (ada.weapon.notches, ada.off_hand.notches) == (0, 1)


@rule("off-hand.two-weapons")
@pytest.mark.parametrize(
    "ada", [{"weapon": "spear", "x": 7}, {"weapon": "battle-axe"}, {"two_handed": True}, {"off_hand": "torch"}]
)
def test_there_is_no_bonus_unless_two_one_handed_weapons_reach(ada):
    assert odds(duel(**{"off_hand": "dagger", **ada}), "Ada", "Bo")["modifiers"] == {}


@rule("off-hand.two-weapons")
def test_it_replaces_dual_wield():
    assert not odds(duel(off_hand="dagger", keys={"add": ["options"]}), "Ada", "Bo", "dual-wield")["legal"]


@rule("off-hand.two-weapons")
def test_the_disarmed_fight_on_with_the_other_weapon():
    bo = Script(duel(bo={"off_hand": "dagger"})).fight(6, 1).act("Ada", "disarm", "Bo", (15,))["Bo"]
    assert (bo.weapon, bo.off_hand) == (Weapon("dagger"), None)


@rule("off-hand.two-handed")
@pytest.mark.parametrize(
    ("weapon", "grip", "x", "most"),
    [
        ("staff", False, 6, 7),
        ("sword", True, 6, 7),
        ("dagger", True, 6, 6),
        ("bow", False, 9, 6),
        ("spear", True, 9, 6),
    ],
)
def test_both_hands_add_1_in_melee(weapon, grip, x, most):
    assert max(odds(duel(x, weapon=weapon, two_handed=grip), "Ada", "Bo")["damage"]) == most


@rule("off-hand.torch")
@pytest.mark.parametrize(("answers", "conditions"), [((20, 5), {"ablaze"}), ((20, 6), set()), ((19,), set())])
def test_after_a_crit_the_victim_catches_fire_on_1_to_5(answers, conditions):
    assert Script(duel(off_hand="torch")).act("Ada", "attack", "Bo", answers)["Bo"].conditions == conditions


@rule("off-hand.torch")
def test_a_throw_a_maneuver_and_the_fireproof_start_no_fire():
    plays = (
        Script(duel(8, weapon="axe", off_hand="torch")).act("Ada", "attack", "Bo", (20,)),
        Script(duel(off_hand="torch")).act("Ada", "shove", "Bo", (20,)),
        Script(duel(bo={"immune": ["fire"]}, off_hand="torch")).act("Ada", "attack", "Bo", (20,)),
    )
    assert [play["Bo"].conditions for play in plays] == [set()] * 3


def alight(order="order.sides", **bo):
    play = Script(duel(bo=bo, keys={"add": [order]}, off_hand="torch")).fight(6, 1)
    return play.act("Ada", "attack", "Bo", (20, 1))


@rule("off-hand.torch")
@pytest.mark.parametrize("order", ["order.sides", "order.personal"])
def test_the_fire_deals_1d6_as_each_of_the_next_two_turns_begins(order):
    play = alight(order).end_turn(4).end_turn(1, 6, 2).end_turn().end_turn(1, 6)
    assert (play["Bo"].hp, play["Bo"].conditions) == (20 - 6 - 4 - 2, set())


@rule("off-hand.torch")
def test_in_steps_it_burns_once_before_the_victim_can_beat_it_out():
    play = Script(duel(keys={"add": ["order.steps"]}, off_hand="torch")).fight(1, 6)
    while (play.battle.turn.step, play.battle.turn.side) != ("Melee", "party"):
        play.end_turn()
    play.act("Ada", "attack", "Bo", (20, 1, 1, 6)).end_turn(4).act("Bo", "put-out")
    assert (play["Bo"].hp, play["Bo"].conditions) == (10, set())


@rule("off-hand.torch")
def test_an_action_puts_it_out():
    play = alight().end_turn(4).act("Bo", "put-out")
    assert play["Bo"].attacks_left == 0
    assert play.end_turn(1, 6)["Bo"].hp == 10


def test_a_switch_to_rules_without_torches_puts_it_out():
    assert Script(with_rules(alight().battle, preset("classic"))).end_turn()["Bo"].conditions == set()


@rule("off-hand.torch")
def test_the_flames_are_fire():
    assert alight(vulnerable=["fire"]).end_turn(4)["Bo"].hp == 20 - 6 - 8


@rule("off-hand.torch")
@pytest.mark.parametrize(("x", "legal"), [(11, True), (12, False)])
def test_a_torch_lights_30_ft_of_a_dark_map(x, legal):
    start = duel(x, keys={"map": {"dark": True}}, weapon="javelin", off_hand="torch")
    assert odds(start, "Ada", "Bo")["legal"] == legal
