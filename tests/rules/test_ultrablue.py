"""The ultrablue core, without its packets."""

from fractions import Fraction as F

import pytest

from helpers.scripted import Script, battle, man, monster, odds

rule = pytest.mark.rule
PLAIN = {"rules": "ultrablue", "drop": ["notches", "traits", "off-hand", "maneuvers"]}


def duel(ada=None, bo=None, x=6, **keys):
    return battle(man("Ada", (5, 5), **(ada or {})), man("Bo", (x, 5), "W", "foes", **(bo or {})), **PLAIN | keys)


@rule("ultrablue.grades")
@pytest.mark.parametrize(("die", "grade"), [(1, "miss"), (2, "glance"), (9, "glance"), (10, "hit"), (20, "crit")])
def test_one_roll_has_four_grades_and_equal_is_a_hit(die, grade):
    assert Script(duel()).act("Ada", "attack", "Bo", (die,)).events[0].kind == grade


@rule("ultrablue.grades")
@pytest.mark.parametrize(("weapon", "x", "faces"), [("sword", 6, 11 + 2 + 3), ("bow", 17, 11 + 2 + 1)])
def test_the_roll_adds_the_attack_bonus_and_str_or_dex(weapon, x, faces):
    start = duel({"level": 4, "str": 18, "dex": 13, "weapon": weapon}, x=x)
    assert odds(start, "Ada", "Bo")["hit"] == F(faces, 20)


@rule("ultrablue.grades")
def test_a_glance_is_a_miss_to_a_packet_from_another_set():
    assert odds(duel(add=["options"]), "Ada", "Bo", "kick")["damage"] == {0: F(7, 20), 1: F(13, 20)}


@rule("ultrablue.damage")
@pytest.mark.parametrize(
    ("dice", "glance", "hit", "crit"), [("1d6", 1, 3, 6), ("2d6", 2, 7, 12), ("1d8+2", 3, 6, 10), ("3d4", 3, 7, 12)]
)
def test_the_grades_deal_the_least_the_average_and_the_most(dice, glance, hit, crit):
    start = battle(man("Ada", (5, 5)), monster("Orc", (6, 5), attacks=[dice]), **PLAIN)
    assert odds(start, "Orc", "Ada")["damage"] == {0: F(1, 20), glance: F(8, 20), hit: F(10, 20), crit: F(1, 20)}


@rule("ultrablue.damage")
def test_a_plus_adds_to_every_grade_and_str_to_none():
    assert sorted(odds(duel({"weapon_plus": 2, "str": 18}), "Ada", "Bo")["damage"]) == [0, 3, 5, 8]


@rule("ultrablue.damage")
def test_a_glance_can_deal_0_but_a_hit_deals_at_least_1():
    assert odds(duel({"weapon_plus": -6, "thac0": 13}), "Ada", "Bo")["damage"] == {0: F(9, 20), 1: F(11, 20)}


@rule("ultrablue.damage")
def test_a_glance_leaves_1_hp():
    found = odds(duel({"weapon_plus": 2}, {"hp": 2}), "Ada", "Bo")
    assert found["damage"] == {0: F(1, 20), 1: F(6, 20), 2: F(13, 20)}


@rule("ultrablue.armor")
@pytest.mark.parametrize(
    ("armor", "ac", "squares"),
    [
        ("none", 10, 8),
        ("leather", 12, 6),
        ("lamellar", 13, 4),
        ("chain", 14, 4),
        ("bronze-plate", 15, 2),
        ("plate", 16, 2),
    ],
)
def test_armor_sets_ac_and_speed(armor, ac, squares):
    play = Script(duel(bo={"armor": armor}))
    assert (odds(play.battle, "Ada", "Bo")["defence"], play.scene.speed(play["Bo"])) == (ac, 5 * squares)


@rule("ultrablue.armor")
def test_a_shield_and_dex_add_to_ac():
    assert odds(duel(bo={"shield": "large", "dex": 16}), "Ada", "Bo")["defence"] == 13
