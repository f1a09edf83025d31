"""Surprise. The dice of a first round: one a side for surprise, then initiative."""

import pytest

from helpers.scripted import ORDERS, Script, battle, man, monster, odds

pytestmark = pytest.mark.rule("surprise.roll")


def meeting(order="order.sides", *add, orc=(), **keys):
    figures = man("Ada", (5, 5)), monster("Orc", (6, 5), conditions=list(orc))
    return battle(*figures, rules="classic", add=[order, "surprise", *add], **keys)


@pytest.mark.parametrize(("die", "surprised"), [(1, True), (2, True), (3, False)])
def test_a_side_is_surprised_on_1_or_2(die, surprised):
    assert ("surprised" in Script(meeting()).fight(6, die, 6, 1)["Orc"].conditions) == surprised


@pytest.mark.parametrize("order", ORDERS)
def test_the_surprised_lose_the_first_round_and_no_more(order):
    play = Script(meeting(order)).fight(6, 1, 1, 6)
    assert play.battle.turn.side == "party"
    while play.battle.round == 1:
        last = order != "order.steps" or play.battle.turn.step == "Melee"
        play.end_turn(*(1, 6) * last)
    assert (play.battle.turn.side, play["Orc"].conditions) == ("foes", set())


def test_when_both_sides_are_surprised_the_fight_starts_in_round_2():
    assert Script(meeting()).fight(1, 2, 6, 1, 6, 1).battle.round == 2


def test_the_referee_sets_the_result_by_marking_figures():
    assert Script(meeting(orc=["surprised"])).fight(1, 6).battle.turn.side == "party"


def test_the_referee_can_rule_that_nobody_is_surprised():
    assert Script(meeting(settings={"surprise.dice": "off"})).fight(1, 6).battle.turn.side == "foes"


def test_the_surprised_have_no_odds():
    assert odds(meeting(orc=["surprised"]), "Orc", "Ada")["reason"] == "Orc is surprised"


def test_the_surprised_get_no_free_attack():
    play = Script(meeting("order.sides", "options.disengage")).fight(6, 1, 6, 1)
    assert play.act("Ada", "move", at=(3, 5))["Ada"].hp == 20


def test_surprise_that_was_set_beforehand_is_logged():
    assert Script(meeting(orc=["surprised"])).fight(1, 6).log.splitlines()[:2] == [
        "Surprise for Party: set beforehand, and nobody is surprised.",
        "Surprise for Foes: set beforehand, and all are surprised.",
    ]


@pytest.mark.rule("base.conditions")
@pytest.mark.parametrize("rules", ["glory", "ultrablue", "classic"])
def test_a_figure_that_is_marked_as_surprised_cannot_act_under_any_rules(rules):
    caught = battle(man("Ada", (4, 4)), monster("Orc", (5, 4), conditions=["surprised"]), rules=rules)
    assert odds(caught, "Orc", "Ada")["reason"] == "Orc is surprised"
