"""The evade core. Ada is a first-level fighter with a d8 sword; a fighter evades at 12."""

from fractions import Fraction as F

import pytest

from helpers.scripted import Script, battle, man, monster, odds
from outflank.core.engine.step import Step

rule = pytest.mark.rule
PLAIN = {"rules": "evade", "add": ["order.sides"], "drop": ["surprise", "wear", "encumbrance"]}
SCORES = {"fighter": 12, "dwarf": 12, "halfling": 12, "cleric": 11, "elf": 11, "thief": 10, "magic-user": 10}
BEAST = monster("Ada", (5, 5), "E", "party", attacks=["1d6"] * 3)


def duel(ada=None, bo=None, at=(6, 5), **keys):
    target = man("Bo", at, side="foes", **{"facing": "W", **(bo or {})})
    return battle(man("Ada", (5, 5), **(ada or {})), target, **PLAIN | keys)


def mauled(bo, *answers, **keys):
    """Bo, after a routine of three d6 attacks."""
    start = battle(BEAST, man("Bo", (6, 5), "W", "foes", **bo), **PLAIN | keys)
    return Script(start).fight(6, 1).act("Ada", "attack", "Bo", answers)


@rule("evade.score")
@pytest.mark.parametrize(("cls", "score"), SCORES.items())
def test_class_sets_the_evade_score_and_armor_does_not(cls, score):
    assert odds(duel(bo={"cls": cls, "armor": "plate", "armor_plus": 2}), "Ada", "Bo")["defence"] == score


@rule("evade.score")
def test_dex_and_skill_add_to_an_edited_base():
    assert odds(duel(bo={"dex": 16, "evade_skill": 3, "evade_base": 9}), "Ada", "Bo")["defence"] == 14


@rule("evade.score")
def test_a_monster_evades_at_19_less_its_ac_or_at_10_in_armor():
    orc = {key: value for key, value in monster("Orc", (6, 6), armor="chain").items() if key != "ac"}
    start = battle(man("Ada", (5, 5)), monster("Ogre", (6, 5), ac=5, shield="large"), orc, **PLAIN)
    assert [odds(start, "Ada", name)["defence"] for name in ("Ogre", "Orc")] == [14, 10]


@rule("evade.attack")
def test_melee_adds_dex_and_the_attack_bonus_but_not_str():
    assert odds(duel({"dex": 13, "str": 18, "level": 4}), "Ada", "Bo")["hit"] == F(12, 20)


@rule("evade.attack")
def test_a_natural_1_misses_whatever_the_bonus():
    assert odds(duel({"thac0": 0}), "Ada", "Bo")["hit"] == F(19, 20)


@rule("evade.shield")
@pytest.mark.parametrize(
    ("shield", "answers", "hp"), [("small", (12, 12, 3, 12, 3), 14), ("large", (12, 12, 12, 3), 17)]
)
def test_a_shield_covers_the_first_one_or_two_attacks(shield, answers, hp):
    assert mauled({"shield": shield}, *answers)["Bo"].hp == hp


@rule("evade.shield")
def test_a_hit_uses_the_shield_up_and_its_plus_goes_with_it():
    assert mauled({"shield": "small", "shield_plus": 2}, 15, 1, 12, 1, 2)["Bo"].hp == 18


@rule("evade.shield")
def test_the_shield_is_fresh_next_round():
    play = mauled({"shield": "small"}, 2, 2, 2).end_turn().end_turn(6, 1)
    assert play.act("Ada", "attack", "Bo", (12, 2, 2))["Bo"].hp == 20


@rule("evade.shield")
def test_an_attack_from_behind_does_not_use_the_shield():
    figures = man("Ada", (5, 5)), man("Cy", (7, 5), "W"), man("Bo", (6, 5), "W", "foes", shield="small")
    play = Script(battle(*figures, **PLAIN)).fight(6, 1).act("Cy", "attack", "Bo", (12, 1))
    assert play.act("Ada", "attack", "Bo", (12,))["Bo"].hp == 19


@rule("evade.strength")
@pytest.mark.parametrize(
    ("weapon", "x", "damage"), [("sword", 6, 5), ("axe", 8, 5), ("bow", 8, 5), ("sling", 8, 5), ("crossbow", 8, 3)]
)
def test_str_adds_to_all_damage_but_a_crossbows(weapon, x, damage):
    play = Script(duel({"str": 16, "weapon": weapon}, at=(x, 5))).act("Ada", "attack", "Bo", (15, 3))
    assert play["Bo"].hp == 20 - damage


@rule("evade.reduction")
@pytest.mark.parametrize(
    ("armor", "plus", "most"),
    [("leather", 0, 7), ("lamellar", 0, 7), ("chain", 0, 6), ("bronze-plate", 0, 6), ("plate", 0, 5), ("plate", 2, 3)],
)
def test_armor_and_its_plus_come_off_the_die(armor, plus, most):
    damage = odds(duel(bo={"armor": armor, "armor_plus": plus}), "Ada", "Bo")["damage"]
    assert sorted(damage) == list(range(most + 1))
    assert damage[1] == F(8, 20) * F(9 - most, 8)


@rule("evade.reduction")
def test_each_die_deals_at_least_1_whatever_the_modifiers():
    start = battle(BEAST | {"attacks": ["2d4-3"]}, man("Bo", (6, 5), "W", "foes", armor="plate"), **PLAIN)
    assert odds(start, "Ada", "Bo")["damage"] == {0: F(11, 20), 2: F(9, 20)}


@rule("evade.reduction")
def test_a_brace_multiplies_the_reduced_die_before_modifiers():
    ada, bo = {"weapon": "pike", "str": 13, "conditions": ["braced"]}, {"armor": "plate", "conditions": ["charging"]}
    assert sorted(odds(duel(ada, bo, (7, 5), add=["reach"]), "Ada", "Bo")["damage"]) == [0, 4, 7, 10]


@rule("evade.reduction")
def test_armor_does_not_reduce_a_bolt():
    start = duel({"cls": "elf"}, {"armor": "plate"}, (9, 5), add=["magic"])
    assert sorted(odds(start, "Ada", "Bo", "bolt")["damage"]) == [0, 2, 3, 4, 5, 6, 7, 8, 10]


@rule("evade.great-helm")
def test_a_great_helm_takes_1_more_off():
    assert max(odds(duel(bo={"armor": "chain", "kit": ["great-helm"]}), "Ada", "Bo")["damage"]) == 5


@rule("evade.great-helm")
def test_a_great_helm_is_surprised_on_a_3():
    play = Script(duel({"kit": ["great-helm"]}, drop=[])).fight(3, 3, 1, 6)
    assert (play["Ada"].conditions, play["Bo"].conditions) == ({"surprised"}, set())


@rule("evade.bare-head")
@pytest.mark.parametrize(
    ("kit", "setting", "lost"),
    [([], "second", 3 + 6 + 3), ([], "second-and-later", 3 + 6 + 6), (["helmet"], "second-and-later", 9)],
)
def test_a_bare_head_has_no_reduction_against_the_second_hit(kit, setting, lost):
    play = mauled({"armor": "plate", "kit": kit}, 20, 20, 20, settings={"evade.bare-head": setting})
    assert play["Bo"].hp == 20 - lost


@rule("evade.bare-head")
def test_a_miss_does_not_count_towards_the_second_hit():
    assert mauled({"armor": "plate"}, 2, 20, 20)["Bo"].hp == 20 - 3 - 6


@rule("evade.bare-head")
def test_a_bolt_counts_as_the_first_hit():
    figures = man("Ada", (5, 5)), man("Cy", (1, 5), cls="elf"), man("Bo", (6, 5), "W", "foes", armor="plate")
    play = Script(battle(*figures, **PLAIN | {"add": ["order.sides", "magic"]})).fight(6, 1)
    assert play.act("Cy", "bolt", "Bo", (15, 2)).act("Ada", "attack", "Bo", (20,))["Bo"].hp == 20 - 2 - 8


@rule("evade.natural-20")
def test_a_natural_20_always_hits_for_the_most_that_the_armor_allows():
    start = duel(bo={"evade_skill": 15, "armor": "chain"})
    assert odds(start, "Ada", "Bo")["damage"] == {0: F(19, 20), 6: F(1, 20)}


def cleaving(*others, answers=(20,), **ada):
    start = battle(man("Ada", (5, 5), **ada), monster("Orc 1", (6, 5), hp=2), *others, **PLAIN)
    return [figure.hp for figure in Script(start).act("Ada", "attack", "Orc 1", answers).battle.figures[2:]]


@rule("evade.cleave")
def test_the_excess_of_a_killing_20_carries_on_unreduced_until_it_is_spent():
    armored = {key: value for key, value in monster("Orc B", (6, 6), hp=3, armor="plate").items() if key != "ac"}
    assert cleaving(armored, monster("Orc 3", (4, 5), hp=5), monster("Orc 4", (5, 4), hp=5)) == [0, 2, 5]


@rule("evade.cleave")
def test_a_cleave_passes_over_other_kinds_the_distant_and_the_surrendered():
    yielded = monster("Orc 3", (5, 4), conditions=["surrendered"])
    others = monster("Wolf", (6, 6)), monster("Orc 2", (7, 5)), yielded, monster("Orc 4", (4, 5))
    assert cleaving(*others) == [20, 20, 20, 14]


@rule("evade.cleave")
def test_an_ordinary_kill_and_a_shot_do_not_cleave():
    assert cleaving(monster("Orc 2", (6, 6)), answers=(19, 8)) == [20]
    start = battle(man("Ada", (5, 5), weapon="bow"), monster("Orc 1", (9, 5), hp=1), monster("Orc 2", (4, 5)), **PLAIN)
    assert Script(start).act("Ada", "attack", "Orc 1", (20,))["Orc 2"].hp == 20


def saves(die, bonus=0, **ada):
    play = Script(duel(ada))
    play._answers = [die]
    return Step(play.scene, play).save(0, "poison", "base.saves", bonus)


@rule("evade.wisdom")
def test_wis_adds_to_every_save():
    assert (saves(10, wis=16), saves(9, wis=16)) == (True, False)


@rule("evade.wisdom")
def test_a_20_always_saves_and_a_1_never_does():
    assert (saves(20, bonus=-15), saves(1, bonus=15)) == (True, False)


@rule("evade.reduction")
def test_the_damage_line_adds_up():
    play = Script(duel({"str": 13}, {"armor": "chain", "kit": ["helmet"]})).act("Ada", "attack", "Bo", (15, 3))
    assert "Bo takes 4 damage (1d8 less 2 for armor leaves 3, +1 for STR)" in play.log
