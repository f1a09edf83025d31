from fractions import Fraction

import pytest

from helpers.scripted import Script, battle, man, odds

rule = pytest.mark.rule


def duel(al=None, bo=None):
    return battle(man("Al", (5, 5)) | (al or {}), man("Bo", (6, 5), "W", "foes") | (bo or {}), rules="classic")


def blow(al=None, bo=None):
    return odds(duel(al, bo), "Al", "Bo")


ARCHER = {"weapon": "bow", "at": [0, 5]}


@rule("classic.attack")
@pytest.mark.parametrize(("roll", "hp"), [([10], 20), ([11, 3], 17)])
def test_a_total_equal_to_the_defence_hits(roll, hp):
    assert Script(duel({"level": 4}, {"armor": "lamellar"})).act("Al", "attack", "Bo", roll)["Bo"].hp == hp


@rule("classic.attack")
def test_defence_is_armor_and_dex_and_one_for_a_shield():
    table = {"none": 9, "leather": 7, "lamellar": 6, "chain": 5, "bronze-plate": 4, "plate": 3}
    assert {armor: 19 - blow(bo={"armor": armor})["defence"] for armor in table} == table
    assert blow(ARCHER, {"armor": "chain", "dex": 16, "shield": "large"})["defence"] == 17


@rule("classic.attack")
def test_strength_aims_a_blow_and_dexterity_a_missile():
    scores = {"str": 18, "dex": 5}
    assert [blow(scores | arms)["modifiers"]["base.abilities"] for arms in ({}, ARCHER)] == [3, -2]


@rule("classic.attack")
def test_a_natural_20_always_hits_and_a_natural_1_never():
    assert (blow(bo={"ac": -10})["hit"], blow({"thac0": 0})["hit"]) == (Fraction(1, 20), Fraction(19, 20))


@rule("classic.damage")
def test_strength_adds_to_melee_damage_only():
    arms = ({}, ARCHER, ARCHER | {"weapon": "spear"})
    assert [max(blow({"str": 16} | each)["damage"]) for each in arms] == [8, 6, 6]


@rule("classic.damage")
def test_a_hit_deals_at_least_one():
    assert blow({"str": 3})["damage"] == {0: Fraction(3, 5), 1: Fraction(4, 15), 2: Fraction(1, 15), 3: Fraction(1, 15)}


@rule("classic.damage")
def test_the_log_shows_the_working():
    assert Script(duel({"str": 16, "weapon_plus": 1})).act("Al", "attack", "Bo", [7, 4]).log.splitlines() == [
        "Al hits Bo (sword +1): 7 + 1 magic weapon + 2 STR = 10, needed 10.",
        "Bo takes 7 damage (4 on 1d6, +1 for magic weapon, +2 for STR) and has 13 hp left.",
    ]
