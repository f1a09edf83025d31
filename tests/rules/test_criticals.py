from fractions import Fraction

import pytest

from helpers.scripted import Script, battle, man, monster, odds

pytestmark = pytest.mark.rule("criticals.bonus")
AL, ORC = man("Al", (5, 5)), monster("Orc", (6, 5))


def test_a_natural_20_adds_a_d6():
    assert odds(battle(AL, ORC), "Al", "Orc")["damage"][12] == Fraction(1, 20 * 36)


def test_the_bonus_comes_after_the_minimum_of_one():
    assert Script(battle(AL | {"str": 3}, ORC)).act("Al", "attack", "Orc", [20, 1, 2])["Orc"].hp == 17


def test_a_missile_can_be_critical():
    assert Script(battle(man("Al", (0, 5), weapon="bow"), ORC)).act("Al", "attack", "Orc", [20, 1, 2])["Orc"].hp == 17


def test_the_setting_chooses_the_dice():
    assert max(odds(battle(AL, ORC, settings={"criticals.dice": "2d4+1"}), "Al", "Orc")["damage"]) == 15


def test_a_blow_that_rolls_no_damage_gains_nothing():
    assert max(odds(battle(AL, ORC), "Al", "Orc", "kick")["damage"]) == 1


def test_without_the_packet_a_20_is_an_ordinary_hit():
    assert max(odds(battle(AL, ORC, drop=["criticals"]), "Al", "Orc")["damage"]) == 6
