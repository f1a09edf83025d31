"""Notches."""

import pytest

from helpers.scripted import Script, battle, man, monster, odds

rule = pytest.mark.rule


def duel(ada=None, x=6, **bo):
    return battle(man("Ada", (5, 5), **(ada or {})), man("Bo", (x, 5), "W", "foes", **bo), rules="ultrablue")


@rule("notches.weapon")
def test_each_natural_1_takes_1_off_the_damage_and_nothing_off_the_roll():
    play = Script(duel()).act("Ada", "attack", "Bo", (1,)).act("Ada", "attack", "Bo", (1,))
    found = odds(play.battle, "Ada", "Bo")
    assert (sorted(found["damage"]), found["modifiers"]) == ([0, 1, 4], {})


@rule("notches.weapon")
def test_a_thrown_weapon_carries_its_notch_away_from_the_bundle():
    play = Script(duel({"weapon": "javelin", "weapon_count": 2}, 9)).act("Ada", "attack", "Bo", (1,))
    assert (play["Ada"].weapon.notches, play.battle.dropped[0].weapon.notches) == (0, 1)


@rule("notches.weapon")
def test_fists_take_no_notch():
    assert "notch" not in Script(duel({"weapon": "none"})).act("Ada", "attack", "Bo", (1,)).log


@rule("notches.armor")
def test_a_crit_takes_1_off_the_ac_and_a_hit_does_not():
    play = Script(duel(armor="chain")).act("Ada", "attack", "Bo", (20,)).act("Ada", "attack", "Bo", (19,))
    assert odds(play.battle, "Ada", "Bo")["defence"] == 13


@rule("notches.armor")
def test_the_notch_comes_after_the_damage():
    play = Script(duel({"weapon": "axe"}, armor="bronze-plate")).act("Ada", "attack", "Bo", (20,))
    assert (play["Bo"].hp, play["Bo"].armor.notches) == (14, 1)


@rule("notches.armor")
def test_a_hide_is_notched_too_but_never_below_10():
    play = Script(battle(man("Ada", (5, 5)), monster("Boar", (6, 5), ac=8), rules="ultrablue"))
    play.act("Ada", "attack", "Boar", (20,)).act("Ada", "attack", "Boar", (20,))
    assert (odds(play.battle, "Ada", "Boar")["defence"], play.log.count("Boar’s hide takes a notch")) == (10, 1)


@rule("notches.armor")
def test_notches_leave_the_shield_and_dex_alone():
    assert odds(duel(armor="leather", armor_notches=5, shield="small", dex=13), "Ada", "Bo")["defence"] == 12
