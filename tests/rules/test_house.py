"""The referee's own modifiers."""

from fractions import Fraction as F

import pytest

from helpers.scripted import Script, battle, man, odds
from outflank.core.errors import BadInput
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.play.odds.survey import defence_text


def duel(ada=None, bo=None, x=6, rules="classic", **modifier):
    figures = man("Ada", (5, 5), **(ada or {})), man("Bo", (x, 5), side="foes", **{"facing": "W", **(bo or {})})
    return battle(*figures, rules=rules, modifier=[{"name": "Edge", "amount": 2, **modifier}])


def applies(start, action="attack"):
    return odds(start, "Ada", "Bo", action)["modifiers"].get("house.1") == 2


@pytest.mark.parametrize(("to", "faces", "most"), [("hit", 13, 6), ("damage", 11, 8), ("defence", 9, 6)])
def test_a_modifier_adds_to_the_roll_the_damage_or_the_defence(to, faces, most):
    found = odds(duel(to=to), "Ada", "Bo")
    assert (found["hit"], max(found["damage"])) == (F(faces, 20), most)


@pytest.mark.parametrize(
    ("rules", "answers", "hp"), [("glory", (15, 3), 15), ("evade", (15, 3), 15), ("ultrablue", (2,), 17)]
)
def test_it_works_under_every_core_and_the_log_names_it(rules, answers, hp):
    play = Script(duel(rules=rules, to="damage")).act("Ada", "attack", "Bo", answers)
    assert (play["Bo"].hp, "+2 for edge" in play.log, "house.1" in play.events[-1].rules) == (hp, True, True)


@pytest.mark.parametrize(
    ("test", "position"),
    [
        ({"arc": "flank"}, {"bo": {"facing": "N"}}),
        ({"attacker": "mounted"}, {"ada": {"conditions": ["mounted"]}}),
        ({"target": "prone"}, {"bo": {"conditions": ["prone"]}}),
        ({"weapon": "hammer"}, {"ada": {"weapon": "hammer"}}),
        ({"weapon": "mace"}, {"ada": {"weapon": "hammer"}}),
        ({"attack": "missile"}, {"ada": {"weapon": "axe"}, "x": 8}),
    ],
)
def test_it_applies_only_when_its_test_holds(test, position):
    assert (applies(duel(**position, **test)), applies(duel(**test))) == (True, False)


def test_every_test_must_hold():
    assert not applies(duel(weapon="sword", arc="rear"))


def test_both_ends_of_a_range_count():
    found = [applies(duel({"weapon": "bow"}, x=5 + feet // 5, from_feet=20, to_feet=30)) for feet in (15, 20, 30, 35)]
    assert found == [False, True, True, False]


def test_a_bolt_is_a_missile():
    assert applies(duel({"cls": "elf"}, x=9, rules="ultrablue", attack="missile"), "bolt")


def test_a_figures_card_does_not_take_it_for_its_own_attacker():
    play = Script(duel({"conditions": ["mounted"]}, to="defence", attacker="mounted"))
    assert defence_text(play.scene, play["Ada"]) == "AC 9"


@pytest.mark.parametrize(
    ("modifier", "words"),
    [
        ({}, "+2 to hit on every attack"),
        ({"weapon": "axe", "to_feet": 10}, "+2 to hit with an axe, within 10 ft"),
        ({"amount": -1, "to": "damage", "from_feet": 60}, "−1 to damage at 60 ft or more"),
    ],
)
def test_it_describes_itself(modifier, words):
    assert Script(duel(**modifier)).scene.rules.in_force["house.1"].crib == f"Edge: {words}"


def test_it_survives_an_export():
    start = duel(to="defence", arc="rear", attacker="blind", target="ablaze", weapon="bow", from_feet=5, to_feet=9)
    assert read_encounter(encounter_text(start)).rules.modifiers == start.rules.modifiers


@pytest.mark.parametrize("wrong", [{"to": "luck"}, {"amount": 99}, {"target": "prnoe"}, {"weapon": "sord"}, {"ark": 1}])
def test_a_slip_of_the_pen_is_refused(wrong):
    with pytest.raises(BadInput):
        duel(**wrong)
