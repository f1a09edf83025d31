"""Encumbrance. STR 13 has limits of 3.5, 6.5, 10, 13 and 26 stone."""

import pytest

from helpers.scripted import Script, battle, man, monster, odds
from outflank.core.engine import hooks

rule = pytest.mark.rule


def laden(rules="evade", add=(), **bo):
    figures = monster("Orc", (5, 5), "E"), man("Bo", (6, 5), "W", **{"str": 13, **bo})
    return battle(*figures, rules=rules, add=["encumbrance", *add], drop=["surprise"])


def speed(start, name="Bo"):
    play = Script(start)
    return play.scene.speed(play[name])


@rule("encumbrance.bands")
@pytest.mark.parametrize(
    ("load", "penalty", "squares"),
    [(3.5, 0, 8), (3.6, 1, 6), (6.5, 1, 6), (6.6, 2, 4), (10, 2, 4), (13, 3, 2), (13.1, 4, 1), (26, 4, 1), (27, 4, 0)],
)
def test_load_sets_the_penalty_and_the_speed(load, penalty, squares):
    start = laden(load=load)
    assert (odds(start, "Orc", "Bo")["defence"], speed(start)) == (12 - penalty, 5 * squares)


@rule("encumbrance.bands")
def test_the_penalty_comes_off_personal_initiative():
    assert Script(laden(load=10)).fight(3, 4).battle.turn.side == "foes"


@rule("encumbrance.bands")
@pytest.mark.parametrize("rules", ["classic", "ultrablue"])
def test_under_other_cores_it_comes_off_defence_and_replaces_the_armors_speed(rules):
    start = laden(rules, load=5, armor="plate")
    assert (odds(start, "Orc", "Bo")["defence"], speed(start)) == (15, 30)


@rule("encumbrance.bands")
def test_a_monster_ignores_its_load():
    orc = {key: value for key, value in monster("Orc", (6, 5), load=99, armor="leather").items() if key != "ac"}
    start = battle(man("Ada", (5, 5)), orc, rules="evade")
    assert (odds(start, "Ada", "Orc")["defence"], speed(start, "Orc")) == (10, 30)


@rule("encumbrance.bands")
def test_a_stated_move_and_a_mount_stand():
    assert (speed(laden(load=13, move=35)), speed(laden(load=13, conditions=["mounted"]))) == (35, 60)


@rule("encumbrance.stone")
@pytest.mark.parametrize(("coins", "feet"), [(150, 30), (151, 20)])
def test_gear_and_coins_are_summed(coins, feet):
    # 400 + 300 + 60 + 10 + 3 × 20 + 130 = 960 cn, and 150 coins make up the 975 cn of 6.5 stone.
    gear = {"armor": "chain", "shield": "large", "off_hand": "dagger", "spare": [{"weapon": "javelin", "count": 3}]}
    assert speed(laden(**gear, baggage=130, coins=coins)) == feet


@rule("encumbrance.stone")
def test_a_load_just_past_a_limit_does_not_read_as_on_it():
    play = Script(laden(load=3.52))
    facts = [fact.text for tell in play.scene.rules[hooks.FACT] if (fact := tell(play.scene, play["Bo"]))]
    assert "Load 3.6 stone (−1)" in facts
