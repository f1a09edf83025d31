from fractions import Fraction

import pytest

from helpers.scripted import Script, battle, man, monster, odds

rule = pytest.mark.rule
KIT = ["helmet", "greaves", "bracers"]


def duel(al=None, **bo):
    return battle(man("Al", (5, 5)) | (al or {}), man("Bo", (6, 5), "W", "foes") | bo)


def ac(start):
    return 19 - odds(start, "Al", "Bo")["defence"]


def critical(*answers, **bo):
    """A natural 20 for 3 damage, and then the bonus die and whatever follows."""
    return Script(duel(**bo)).act("Al", "attack", "Bo", [20, 3, *answers])


@rule("armor.types")
def test_each_armor_has_the_packets_own_ac():
    table = {"none": 9, "leather": 8, "lamellar": 7, "chain": 6, "bronze-plate": 5, "plate": 4}
    assert {armor: ac(duel(armor=armor)) for armor in table} == table


@rule("armor.kit")
def test_only_all_three_pieces_give_a_point():
    kits = (KIT, ["great-helm", *KIT[1:]], KIT[1:], KIT[:2], KIT[::2])
    assert [ac(duel(kit=kit)) for kit in kits] == [8, 8, 9, 9, 9]


@rule("armor.kit")
def test_kit_adds_nothing_to_a_stated_ac():
    assert ac(duel(kit=KIT, ac=7)) == 7


@rule("armor.shield")
@pytest.mark.parametrize(
    ("al", "front"), [({}, 8), ({"weapon": "bow", "at": [0, 5]}, 7), ({"weapon": "axe", "at": [3, 5]}, 7)]
)
def test_a_shield_gives_one_or_two_against_missiles_and_only_in_front(al, front):
    assert [ac(duel(al, shield="small", facing=way)) for way in "WNE"] == [front, 9, 9]


@rule("armor.absorb")
@pytest.mark.parametrize(
    ("armor", "plus", "absorbed"),
    [
        ("leather", 2, 0),
        ("lamellar", 0, 0),
        ("lamellar", 1, 1),
        ("chain", 0, 1),
        ("bronze-plate", 0, 1),
        ("plate", 2, 4),
    ],
)
def test_armor_and_its_plus_absorb_critical_damage_but_leather_never(armor, plus, absorbed):
    assert critical(6, 20, armor=armor, armor_plus=plus)["Bo"].hp == 11 + absorbed


@rule("armor.absorb")
def test_ordinary_damage_is_never_absorbed():
    assert critical(1, 20, armor="plate")["Bo"].hp == 17
    assert Script(duel(armor="plate")).act("Al", "attack", "Bo", [19, 3])["Bo"].hp == 17


@rule("armor.absorb")
def test_plate_caps_a_critical_at_ten_and_a_stated_ac_does_not():
    assert [max(odds(duel(armor="plate", **more), "Al", "Bo")["damage"]) for more in ({}, {"ac": 4})] == [10, 12]


@rule("armor.damage")
@pytest.mark.parametrize(("save", "after"), [(16, 6), (15, 7)])
def test_ordinary_armor_that_fails_its_save_is_a_point_worse(save, after):
    assert ac(critical(1, save, armor="chain").battle) == after


@rule("armor.damage")
@pytest.mark.parametrize(("save", "plus"), [(15, 1), (14, 0)])
def test_magic_armor_adds_its_plus_to_the_save_and_loses_a_plus_but_stays_whole(save, plus):
    armor = critical(1, save, armor="chain", armor_plus=1)["Bo"].armor
    assert (armor.plus, armor.damaged) == (plus, False)


@rule("armor.damage")
def test_damaged_armor_absorbs_nothing_and_gets_no_worse():
    play = critical(6, armor="plate", armor_damaged=True)
    assert (play["Bo"].hp, ac(play.battle)) == (11, 5)


@rule("armor.damage")
def test_the_referee_may_put_the_damage_on_the_kit_which_ends_its_bonus():
    play = critical(1, 2, "Greaves", armor="chain", kit=KIT)
    assert (play["Bo"].armor.damaged, play["Bo"].damaged_kit, ac(play.battle)) == (False, ("greaves",), 6)


@rule("armor.damage")
def test_armor_damaged_by_one_claw_is_worse_against_the_next():
    found = odds(battle(monster("Orc", (6, 5), attacks=["1", "1"]), man("Bo", (5, 5), armor="leather")), "Orc", "Bo")
    # 8 is a critical of 7 and a plain hit (either order), or two criticals of 2d6 = 6.
    plain, crit = Fraction(9, 20), Fraction(1, 20)
    plain_after_crit = plain + Fraction(3, 4) / 20
    assert found["damage"][8] == crit / 6 * (plain + plain_after_crit) + crit**2 * Fraction(5, 36)
