"""Held initiative and its reactions."""

import pytest

from helpers.scripted import ORDERS, Script, battle, man, monster, turn_of
from outflank.core.model.battle import Action
from outflank.core.model.requests import Roll
from outflank.core.play.game.game import Game

rule = pytest.mark.rule
CORES = ("classic", "evade", "ultrablue")
SHIELD = {"shield": "small"}


def field(ada=None, orc=None, *others, at=(6, 5), order="order.sides", rules="classic", add=(), only=None, **keys):
    """The orc needs 10 to hit Ada, or 11 past her shield."""
    options = ["options.hold", f"options.{only}"] if only else ["options"]
    figures = man("Ada", (5, 5), **ada or {}), monster("Orc", at, **orc or {}), *others
    return battle(*figures, rules=rules, add=[*options, order, *add], drop=["surprise"], **keys)


def held(*args, kind="melee", **keys):
    """Ada holds, and it is the orc's turn."""
    return turn_of(Script(field(*args, **keys)).fight(6, 1).act("Ada", "hold"), "Orc", kind)


def turns(play):
    names = [figure.name for figure in play.battle.figures]
    return [(turn.step, name) for turn in play.battle.turns for name in names if turn.includes(play[name])]


@rule("options.hold")
@pytest.mark.parametrize("order", ORDERS[1:])
def test_a_holder_acts_after_its_enemies(order):
    assert turns(held(order=order)) == [("", "Orc"), ("", "Ada")]


@rule("options.hold")
def test_a_holder_goes_last_in_each_step_and_its_allies_do_not():
    play = Script(field(None, None, man("Bo", (6, 6), "N"), order="order.steps")).fight(6, 1).act("Ada", "hold")
    order = {step: [name for each, name in turns(play) if each == step] for step in ("Movement", "Melee")}
    assert order == {"Movement": ["Orc", "Bo", "Orc", "Ada"], "Melee": ["Bo", "Orc", "Ada"]}


@rule("options.hold")
@pytest.mark.parametrize("order", ORDERS)
def test_the_loser_of_initiative_cannot_hold(order):
    assert turn_of(Script(field(order=order)).fight(6, 1), "Orc", "move").refusal("Orc", "hold").rule == "base.round"


@rule("options.hold")
def test_a_hold_is_declared_before_anything_else():
    assert (
        Script(field(at=(9, 5))).fight(6, 1).act("Ada", "move", at=(4, 5)).refusal("Ada", "hold").rule == "options.hold"
    )
    assert turn_of(Script(field(order="order.steps")).fight(6, 1), "Ada", "move").refusal("Ada", "hold")


@rule("options.hold")
def test_a_hold_ends_with_the_round():
    assert not held().end_turn().end_turn(1, 6)["Ada"].conditions


@rule("options.hold")
def test_with_personal_initiative_the_better_roll_has_the_last_word():
    play = Script(field(None, None, man("Bo", (6, 6), "N"), order="order.personal")).fight(6, 4, 1)
    assert turns(play.act("Ada", "hold").act("Orc", "hold")) == [("", "Bo"), ("", "Orc"), ("", "Ada")]


@rule("options.hold")
def test_with_personal_initiative_a_holder_reacts_only_to_those_that_it_beat():
    play = Script(field(None, None, monster("Rat", (6, 6), "NW"), order="order.personal")).fight(4, 6, 1)
    play.act("Orc", "hold").act("Ada", "hold").act("Rat", "attack", "Ada", (2, "Wait")).end_turn().end_turn()
    assert play.act("Orc", "attack", "Ada", (2,))["Ada"].attacks_left == 1


@rule("options.hold")
@pytest.mark.parametrize(
    ("habit", "step", "holding"),
    [("ask", "Missiles", False), ("always", "Movement", True), ("never", "Movement", False)],
)
def test_a_habit_settles_the_hold_without_a_stop(habit, step, holding):
    play = Script(field({"reactions": {"options.hold": habit}}, order="order.steps")).fight(6, 1)
    assert (play.battle.turn.step, "holding" in play["Ada"].conditions) == (step, holding)


@rule("options.riposte")
@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(("core", "dice"), list(zip(CORES, [(8, 3), (8, 3), (8,)], strict=True)))
def test_a_riposte_is_the_held_attack_at_plus_two(order, core, dice):
    play = held(order=order, rules=core, only="riposte")
    play.act("Orc", "attack", "Ada", (2, "Riposte", *dice, *[6, 1] * (order == "order.steps")))
    assert play["Orc"].hp == 17


@rule("options.riposte")
def test_there_is_no_second_riposte_and_no_attack_after_one():
    play = held(None, {"attacks": ["1d4"] * 2}).act("Orc", "attack", "Ada", (2, "Riposte", 7, 2))
    assert (play["Orc"].hp, play["Ada"].attacks_left) == (20, 0)


@rule("options.riposte")
def test_a_declined_riposte_keeps_the_attack():
    assert not held().act("Orc", "attack", "Ada", (2, "Wait")).end_turn().refusal("Ada", "attack", "Orc")


@rule("options.riposte")
def test_a_monster_ripostes_with_the_next_attack_of_its_routine():
    play = Script(field({"off_hand": "dagger"}, {"attacks": ["1d2", "1d12"]})).fight(1, 6).act("Orc", "hold")
    assert play.act("Ada", "dual-wield", "Orc", (2, "Riposte", 8, 2, 2, "Riposte", 8, 12))["Ada"].hp == 6


@rule("options.riposte")
@pytest.mark.parametrize(
    ("ada", "orc", "at"),
    [
        ({}, {"weapon": "bow"}, (9, 5)),
        ({}, {"weapon": "halberd"}, (7, 5)),
        ({"weapon": "bow"}, {}, (6, 5)),
        ({"conditions": ["prone"]}, {}, (6, 5)),
    ],
    ids=["a shot", "out of reach", "no melee weapon", "prone"],
)
def test_a_riposte_is_not_offered_when_it_cannot_be_made(ada, orc, at):
    assert held(ada, orc, at=at, add=["reach"]).act("Orc", "attack", "Ada", (2,))["Ada"].attacks_left == 1


@rule("options.riposte")
def test_a_figure_that_is_not_holding_has_no_reactions():
    play = Script(field(SHIELD, {"attacks": ["1d4"] * 2})).fight(1, 6)
    assert play.act("Orc", "attack", "Ada", (2, 15, 3))["Ada"].hp == 17


@rule("options.block")
@pytest.mark.parametrize("order", ORDERS[1:])
@pytest.mark.parametrize(("core", "damage"), list(zip(CORES, [(3,), (3,), ()], strict=True)))
@pytest.mark.parametrize(("block", "hp"), [(15, 20), (14, 17)])
def test_a_block_must_beat_the_attackers_roll_and_costs_an_attack(order, core, damage, block, hp):
    play = held(SHIELD, order=order, rules=core, only="block")
    ada = play.act("Orc", "attack", "Ada", (14, "Block", block, *damage * (hp < 20)))["Ada"]
    assert (ada.hp, ada.attacks_left) == (hp, 0)


@rule("options.block")
@pytest.mark.parametrize(("dice", "hp"), [((12,), 20), ((11, 4), 17)])
def test_the_roll_to_beat_has_modifiers_but_no_attack_bonus(dice, hp):
    assert held(SHIELD, {"hd": "6"}).act("Orc", "feint", "Ada", (10, "Block", *dice))["Ada"].hp == hp


@rule("options.block")
def test_a_block_stops_what_else_the_blow_would_do():
    play = held(SHIELD, {"shield": "small"}).act("Orc", "slam", "Ada", (10, "Block", 14))
    assert (play["Ada"].at, play["Ada"].hp) == ((5, 5), 20)


@rule("options.block")
def test_one_attack_pays_for_one_block():
    play = held(SHIELD, {"attacks": ["1d4"] * 2}).act("Orc", "attack", "Ada", (12, "Block", 13, 12, 4))
    assert play["Ada"].hp == 16


@rule("options.block")
@pytest.mark.parametrize(
    ("ada", "orc", "at", "roll"),
    [
        ({"facing": "N"}, {}, (6, 5), 15),
        ({}, {"weapon": "bow"}, (9, 5), 15),
        ({"conditions": ["prone"]}, {}, (6, 5), 15),
        ({"conditions": ["blind"]}, {}, (6, 5), 15),
        ({}, {}, (6, 5), 20),
    ],
    ids=["flank", "missile", "prone", "blind", "unbeatable"],
)
def test_neither_block_nor_parry_is_offered_when_it_cannot_work(ada, orc, at, roll):
    assert held(SHIELD | ada, orc, at=at).act("Orc", "attack", "Ada", (roll, 3))["Ada"].hp == 17


@rule("options.block")
def test_an_evading_holder_has_no_attack_to_block_with():
    play = turn_of(held(SHIELD, order="order.steps", kind="move"), "Ada", "move").act("Ada", "evade")
    assert play.act("Orc", "attack", "Ada", (15, 3, 6, 1))["Ada"].hp == 17


@rule("options.block")
def test_the_overwhelmed_cannot_block():
    mob = [
        monster(f"Rat {n}", at, way)
        for n, (at, way) in enumerate([((6, 4), "SW"), ((6, 6), "NW"), ((5, 4), "S"), ((5, 6), "N")])
    ]
    play = Script(field(SHIELD, None, *mob, add=["tactics"])).fight(6, 1, 1).end_turn().end_turn(6, 1)
    assert play.act("Ada", "hold").act("Orc", "attack", "Ada", (5, 3))["Ada"].hp == 17


@rule("options.block")
def test_a_glance_is_not_blocked():
    assert held(SHIELD, rules="ultrablue", only="block").act("Orc", "attack", "Ada", (5,))["Ada"].hp == 19


@rule("options.block")
def test_a_grab_that_ignores_armor_can_still_be_blocked():
    play = held(SHIELD, add=["grappling"], settings={"grappling.entry": "unarmored"})
    assert not play.act("Orc", "grapple", "Ada", (1, 10, "Block", 11))["Orc"].conditions


@rule("options.parry")
@pytest.mark.parametrize(("dice", "hp"), [((15,), 20), ((14, 3), 17)])
def test_a_parry_must_beat_the_attackers_roll_by_three(dice, hp):
    ada = held(only="parry").act("Orc", "attack", "Ada", (12, "Parry", *dice))["Ada"]
    assert (ada.hp, ada.attacks_left) == (hp, 0)


@rule("options.parry")
@pytest.mark.parametrize("weapon", ["none", "bow", "halberd"])
def test_a_parry_needs_a_melee_weapon_with_room_to_use_it(weapon):
    assert held({"weapon": weapon}, add=["reach"]).act("Orc", "attack", "Ada", (12, 3))["Ada"].hp == 17


@rule("options.parry")
def test_a_shield_bearer_is_asked_to_parry_only_if_it_never_blocks():
    assert held(SHIELD).act("Orc", "attack", "Ada", (12, "Take the blow", 3))["Ada"].hp == 17
    play = held(SHIELD | {"reactions": {"options.block": "never"}})
    assert play.act("Orc", "attack", "Ada", (12, "Take the blow", "Parry", 15))["Ada"].hp == 20


CHANGING = {"at": (8, 1), "kind": "move"}


@rule("options.intercept")
@pytest.mark.parametrize("order", ORDERS)
def test_an_intercept_spends_the_move_and_both_stop(order):
    play = held(order=order, only="intercept", **CHANGING).act("Orc", "move", at=(8, 5), answers=("Intercept",))
    assert play["Orc"].at[1] == 2
    assert [each.name for each in play.scene.engagers(play["Orc"])] == ["Ada"]
    assert (play["Ada"].spent.move, play["Orc"].spent.move, play["Ada"].attacks_left) == (True, True, 1)


@rule("options.intercept")
def test_an_enemy_that_is_let_pass_is_asked_about_once():
    play = held(**CHANGING).act("Orc", "move", at=(8, 5), answers=("Let it pass",))
    assert (play["Orc"].at, play["Ada"].at) == ((8, 5), (5, 5))


@rule("options.intercept")
def test_an_enemy_that_has_just_disengaged_can_be_stopped_again():
    play = held().act("Orc", "move", at=(10, 5), answers=(1, "Intercept"))
    assert play["Orc"].at[0] == 7


@rule("options.intercept")
def test_an_enemy_brushing_past_is_stopped_where_the_holder_stands():
    play = held({"facing": "W", "move": 0}, at=(6, 3), map={"rock": [[7, 0, 1, 12]]})
    play.act("Orc", "move", at=(6, 8), answers=("Intercept",))
    assert (play["Orc"].at, play["Ada"].at, play["Ada"].hp) == ((6, 4), (5, 5), 20)


@rule("options.intercept")
def test_an_intercept_ends_last_rounds_stance():
    play = held({"weapon": "spear", "conditions": ["braced"]}, order="order.steps", **CHANGING)
    assert "braced" not in play.act("Orc", "move", at=(8, 5), answers=("Intercept",))["Ada"].conditions


@rule("options.intercept")
def test_a_slower_holder_can_be_intercepted():
    play = Script(field(None, None, man("Bo", (19, 19)), at=(8, 1), order="order.personal")).fight(6, 4, 1)
    play.act("Ada", "hold").act("Orc", "hold").end_turn()
    assert play.act("Orc", "move", at=(8, 5), answers=("Intercept",))["Orc"].at[1] == 2


@rule("options.intercept")
@pytest.mark.parametrize(
    ("ada", "others", "plan"),
    [
        ({"move": 0}, [], {}),
        ({"weapon": "bow"}, [], {}),
        ({"conditions": ["prone"]}, [], {}),
        ({"conditions": ["blind"]}, [], {}),
        ({}, [monster("Rat", (4, 5), "E")], {}),
        ({}, [], {"walls": [[6, 2, 6, 7]]}),
    ],
    ids=["too far", "bow", "prone", "blind", "engaged", "unseen"],
)
def test_an_intercept_is_not_offered_when_it_cannot_be_made(ada, others, plan):
    assert held(ada, None, *others, map=plan, **CHANGING).act("Orc", "move", at=(8, 5))["Orc"].at == (8, 5)


def habit_case(id, ada, at, action, d20):
    return pytest.param(id, ada, at, action, d20, id=id, marks=rule(id))


@pytest.mark.parametrize("habit", ["ask", "always", "never"])
@pytest.mark.parametrize(
    ("id", "ada", "at", "action", "d20"),
    [
        habit_case("options.riposte", {}, (6, 5), Action("attack", 1, 0), 2),
        habit_case("options.block", SHIELD, (6, 5), Action("attack", 1, 0), 12),
        habit_case("options.parry", {}, (6, 5), Action("attack", 1, 0), 12),
        habit_case("options.intercept", {}, (8, 1), Action("move", 1, at=(8, 5)), None),
    ],
)
def test_a_habit_answers_for_the_holder(id, ada, at, action, d20, habit):
    game = Game.of(held(ada | {"reactions": {id: habit}}, at=at, only=id.removeprefix("options.")).battle, 1)
    game.act(action, d20)
    if isinstance(game.request, Roll):
        game.answer(None)
    spent = game.scene[0].spent
    asked = game.request is not None and game.request.rule == id
    assert (asked, bool(spent.attacks or spent.move)) == (habit == "ask", habit == "always")
