"""Evade, guard, brace and the held shot."""

from fractions import Fraction

import pytest

from helpers.scripted import ORDERS, Script, battle, man, monster, odds, turn_of
from outflank.core.engine.verbs import refusal
from outflank.core.play.odds.actions import given_the_turn

rule = pytest.mark.rule
CORES = ("classic", "evade", "ultrablue")
EVADING = {"conditions": ["evading"]}


def field(orc_at, ada=None, orc=None, *others, **keys):
    return battle(man("Ada", (5, 5), **ada or {}), monster("Orc", orc_at, **orc or {}), *others, **keys)


def stance(start, verb, target=None, dice=(6, 1)):
    return turn_of(Script(start).fight(*dice), "Ada", "stance").act("Ada", verb, target)


def defence(start, attacker="Orc", target="Ada"):
    return odds(start, attacker, target)["defence"]


@rule("options.evade")
@pytest.mark.parametrize(("core", "expected"), list(zip(CORES, (13, 15, 13), strict=True)))
def test_evading_is_three_better(core, expected):
    assert defence(field((6, 5), EVADING, rules=core, add=["options.evade"])) == expected


@rule("options.evade")
@pytest.mark.parametrize(("at", "expected"), [((4, 5), 10), ((5, 4), 10), ((5, 6), 10), ((4, 4), 13)])
def test_evading_needs_the_squares_behind_and_beside_free_of_figures(at, expected):
    assert defence(field((6, 5), EVADING, None, man("Bo", at))) == expected


@rule("options.evade")
def test_a_wall_behind_or_an_attacker_beside_spoils_evading():
    assert defence(field((6, 5), EVADING, map={"walls": [[5, 0, 5, 9]]})) == 10
    assert defence(field((5, 6), EVADING)) == 10


@rule("options.evade")
def test_the_defenseless_do_not_evade():
    assert defence(field((6, 5), {"conditions": ["evading", "defenseless"]})) == 10


@rule("options.evade")
@pytest.mark.parametrize("order", ORDERS)
def test_evading_takes_the_move_and_allows_no_attack_not_even_a_free_one(order):
    play = turn_of(stance(field((6, 5), add=[order]), "evade"), "Orc", "move").act("Orc", "move", at=(7, 5))
    assert (play["Ada"].spent.move, play["Orc"].hp) == (True, 20)
    assert odds(field((6, 5), EVADING), "Ada", "Orc")["reason"] == "Ada is evading"


@rule("options.evade")
@pytest.mark.parametrize("order", ORDERS[1:])
def test_a_stance_lasts_until_the_next_chance_to_move(order):
    play = stance(field((6, 5), add=[order]), "evade").end_turn(1, 6)
    assert "evading" in play["Ada"].conditions
    assert "evading" not in play.end_turn()["Ada"].conditions


@rule("options.evade")
def test_in_steps_a_stance_lasts_through_the_next_missiles_step():
    play = turn_of(stance(field((6, 5)), "evade"), "Orc", "melee").end_turn(1, 6)
    assert (play.battle.turn.step, play["Ada"].conditions) == ("Missiles", {"evading"})
    assert not play.end_turn()["Ada"].conditions


@rule("options.evade")
def test_a_figure_cannot_attack_and_then_evade():
    play = Script(field((6, 5), add=["order.sides"])).fight(6, 1).act("Ada", "attack", "Orc", (1,))
    assert play.refusal("Ada", "evade").rule == "options.evade"


@rule("options.evade")
def test_the_loser_gets_its_chance_to_evade_a_distant_archer():
    play = Script(field((19, 5), None, {"weapon": "bow", "move": 10})).fight(1, 6).end_turn()
    assert not play.refusal("Ada", "evade")


def guarded(bo=None, *others, order="order.sides", orc_at=(6, 6), dice=(6, 1), **keys):
    start = field(orc_at, {"shield": "small"}, None, man("Bo", (5, 6), **bo or {}), *others, add=[order], **keys)
    return stance(start, "guard", "Bo", dice)


@rule("options.guard")
@pytest.mark.parametrize(("order", "dice"), list(zip(ORDERS, [(6, 1), (6, 1), (6, 2, 1)], strict=True)))
def test_a_guard_gives_one_to_the_ally_that_it_names(order, dice):
    assert defence(guarded(order=order, dice=dice).battle, target="Bo") == 11


@rule("options.guard")
def test_a_guard_does_nothing_for_another_ally():
    assert defence(guarded(None, man("Cy", (6, 5))).battle, target="Cy") == 10


@rule("options.guard")
@pytest.mark.parametrize("orc_at", [(6, 6), (4, 6)], ids=["front", "rear"])
def test_a_guard_counts_only_when_the_allys_own_shield_does_not(orc_at):
    assert defence(guarded({"shield": "small"}, orc_at=orc_at).battle, target="Bo") == 11


@rule("options.guard")
def test_two_guards_are_no_better_than_one():
    play = guarded(None, man("Cy", (5, 7), shield="small")).act("Cy", "guard", "Bo")
    assert defence(play.battle, target="Bo") == 11


@rule("options.guard")
def test_a_guard_does_not_reach_an_ally_that_walks_away():
    assert defence(guarded(orc_at=(6, 9)).act("Bo", "move", at=(5, 8)).battle, target="Bo") == 10


@rule("options.guard")
def test_a_grappled_guard_is_no_help():
    play = guarded(None, monster("Ape", (4, 4), "SE")).end_turn().act("Ape", "grapple", "Ada", (1, 15, 5, 6))
    assert defence(play.battle, target="Bo") == 10


@rule("options.guard")
def test_a_guard_needs_a_shield_and_an_adjacent_ally():
    play = Script(field((9, 9), None, None, man("Bo", (5, 6)), man("Cy", (1, 1), shield="small")))
    assert play.refusal("Ada", "guard", "Bo").text == "Needs a shield"
    assert play.refusal("Cy", "guard", "Bo").text == "Needs an adjacent ally"


@rule("options.brace")
@pytest.mark.parametrize("core", CORES)
def test_a_brace_is_one_to_hit_against_anyone(core):
    start = field((6, 5), {"weapon": "spear", "conditions": ["braced"]}, rules=core, add=["options.brace"])
    assert odds(start, "Ada", "Orc")["hit"] == Fraction(12, 20)


@rule("options.brace")
def test_a_brace_does_nothing_for_a_throw():
    start = field((9, 5), {"weapon": "spear", "conditions": ["braced"]})
    assert odds(start, "Ada", "Orc")["modifiers"] == {"base.missiles": 1}


@rule("options.brace")
@pytest.mark.parametrize(
    ("weapon", "damage"), [("spear", 6), ("long-spear", 6), ("pole-arm", 7), ("halberd", 7), ("lance", 7), ("pike", 9)]
)
def test_the_brace_option_alone_multiplies_damage_against_a_charge(weapon, damage):
    start = field((6, 5), {"weapon": weapon}, {"conditions": ["charging"]}, rules="classic", add=["options.brace"])
    assert Script(start).act("Ada", "brace").act("Ada", "attack", "Orc", (9, 3))["Orc"].hp == 20 - damage


@rule("options.brace")
def test_the_brace_option_alone_needs_the_charger_in_front():
    start = field((4, 5), {"weapon": "spear"}, {"conditions": ["charging"]}, rules="classic", add=["options.brace"])
    assert Script(start).act("Ada", "brace").act("Ada", "attack", "Orc", (9, 3))["Orc"].hp == 17


@rule("options.brace")
def test_the_loser_of_initiative_braces_before_the_charge_and_is_paid_once():
    play = Script(field((10, 5), {"weapon": "halberd"})).fight(1, 6).end_turn().act("Ada", "brace")
    assert play.act("Orc", "charge", "Ada", ("Fend", 9, 3))["Orc"].hp == 13


@rule("options.brace")
def test_a_sword_cannot_be_braced():
    assert Script(field((9, 5))).refusal("Ada", "brace").rule == "options.brace"


def aiming(orc_at=(15, 5), **ada):
    return Script(field(orc_at, {"weapon": "bow", **ada})).fight(6, 1).act("Ada", "hold-missile")


@rule("options.hold-missile")
@pytest.mark.parametrize("kind", ["move", "melee"])
def test_a_held_shot_is_loosed_in_a_later_step(kind):
    play = turn_of(aiming(), "Ada", kind).act("Ada", "attack", "Orc", (9, 4, *[6, 1] * (kind == "melee")))
    assert (play["Orc"].hp, play["Ada"].ammo, play["Ada"].conditions) == (16, 19, frozenset())


@rule("options.hold-missile")
def test_a_shot_that_was_not_held_is_too_late_in_movement():
    play = turn_of(Script(field((15, 5), {"weapon": "bow"})).fight(6, 1), "Ada", "move")
    assert play.refusal("Ada", "attack", "Orc").text == "Not in the Movement step"


@rule("options.hold-missile")
def test_a_held_shot_is_lost_by_being_engaged_first():
    ada = turn_of(aiming((9, 5)), "Orc", "move").act("Orc", "engage", "Ada")["Ada"]
    assert (ada.attacks_left, ada.ammo, ada.conditions) == (0, 20, frozenset())


@rule("options.hold-missile")
def test_a_held_shot_ends_with_the_round():
    assert not turn_of(aiming(), "Ada", "melee").end_turn(6, 1)["Ada"].conditions


@rule("options.hold-missile")
@pytest.mark.parametrize(("ada", "order"), [({"ammo": 0}, ORDERS[0]), ({}, ORDERS[1]), ({}, ORDERS[2])])
def test_a_shot_cannot_be_held_without_arrows_or_without_steps(ada, order):
    play = Script(field((9, 5), {"weapon": "bow", **ada}, add=[order])).fight(6, 1)
    assert play.refusal("Ada", "hold-missile").rule == "options.hold-missile"


@rule("options.hold-missile")
@pytest.mark.parametrize(("x", "step"), [(45, "Missiles"), (70, "Movement")])
def test_the_missiles_step_waits_only_for_an_archer_that_could_get_a_shot(x, step):
    assert Script(field((x, 5), {"weapon": "bow"}, map={"width": 80})).fight(6, 1).battle.turn.step == step


def evaded_last_round(**ada):
    play = turn_of(Script(field((11, 5), ada, {"move": 0})).fight(6, 1), "Ada", "stance")
    return play.act("Ada", "evade", answers=(6, 1))


@rule("options.evade")
@pytest.mark.parametrize(
    ("gear", "verb", "aim"),
    [({"weapon": "bow"}, "attack", {"target": "Orc"}), ({"weapon": "bow", "oil": 1}, "oil", {"at": (13, 5)})],
)
def test_evading_is_dropped_to_shoot_or_throw_in_a_later_round(gear, verb, aim):
    play = evaded_last_round(**gear)
    assert play.battle.turn.step == "Missiles" and "evading" in play["Ada"].conditions
    assert "evading" not in play.act("Ada", verb, answers=[2 if verb == "attack" else 19], **aim)["Ada"].conditions


@rule("options.evade")
@pytest.mark.parametrize("order", ORDERS)
def test_evading_cannot_be_dropped_in_the_round_that_it_was_taken(order):
    start = field((9, 5), {"weapon": "bow", "oil": 1}, add=[order])
    play = stance(start, "evade")
    lent = given_the_turn(play.scene, play["Ada"].id)
    for action in (play.action("Ada", "attack", "Orc"), play.action("Ada", "oil", at=(9, 5))):
        assert refusal(lent, action).rule == "options.evade"
