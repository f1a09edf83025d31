"""Engage, charge, disengage and the double move."""

from fractions import Fraction

import pytest

from helpers.scripted import Script, battle, man, monster, odds, turn_of

rule = pytest.mark.rule
AT_ONCE = ("order.sides", "order.personal")
ORDERS = ("order.steps", *AT_ONCE)


def field(orc_at, ada=None, orc=None, *others, **keys):
    """Ada and the orc each need 10 to hit. She moves 40 ft."""
    return battle(man("Ada", (2, 5), **ada or {}), monster("Orc", orc_at, **orc or {}), *others, **keys)


def moving(start):
    return turn_of(Script(start).fight(6, 1), "Ada", "move")


@rule("options.engage")
@pytest.mark.parametrize("order", ORDERS)
def test_engaging_walks_up_and_gives_no_bonus(order):
    play = moving(field((8, 5), add=[order])).act("Ada", "engage", "Orc")
    assert play["Ada"].at == (7, 5)
    assert turn_of(play, "Ada", "melee").act("Ada", "attack", "Orc", (9,))["Orc"].hp == 20


@rule("options.engage")
def test_a_halberdier_engages_at_its_own_range():
    assert moving(field((8, 5), {"weapon": "halberd"})).act("Ada", "engage", "Orc")["Ada"].at == (6, 5)


@rule("options.engage")
def test_an_enemy_beyond_the_move_cannot_be_engaged():
    assert moving(field((12, 5))).refusal("Ada", "engage", "Orc").text == "No way there within 40 ft"


@rule("options.charge")
@pytest.mark.parametrize("order", AT_ONCE)
@pytest.mark.parametrize(
    ("core", "dice", "hp"), [("classic", (9, 3), 16), ("evade", (9, 3), 16), ("ultrablue", (9,), 16)]
)
def test_without_steps_a_charge_strikes_at_once_at_plus_one_and_one(order, core, dice, hp):
    start = field((6, 5), rules=core, add=[order, "options.charge"], drop=["surprise"])
    assert moving(start).act("Ada", "charge", "Orc", dice)["Orc"].hp == hp


@rule("options.charge")
def test_in_steps_a_charge_strikes_in_melee():
    play = moving(field((6, 5))).act("Ada", "charge", "Orc")
    assert turn_of(play, "Ada", "melee").act("Ada", "attack", "Orc", (9, 3))["Orc"].hp == 16


@rule("options.charge")
def test_the_odds_of_a_charge_include_its_run():
    assert odds(field((6, 5)), "Ada", "Orc", "charge")["hit"] == Fraction(12, 20)


@rule("options.charge")
def test_a_figure_set_up_as_charging_has_the_bonus():
    assert odds(field((3, 5), {"conditions": ["charging"]}), "Ada", "Orc")["modifiers"] == {"options.charge": 1}


@rule("options.charge")
def test_a_charge_runs_at_least_two_squares():
    wall = {"rock": [[0, 4, 9, 1], [0, 6, 9, 1]]}
    assert [odds(field((x, 5), map=wall), "Ada", "Orc", "charge")["legal"] for x in (4, 5)] == [False, True]


@rule("options.charge")
def test_a_charge_cannot_go_round_a_corner():
    play = moving(field((6, 5), map={"walls": [[4, 4, 4, 7]]}))
    assert play.refusal("Ada", "charge", "Orc").rule == "options.charge"
    assert not play.refusal("Ada", "engage", "Orc")


@rule("options.charge")
def test_a_charge_is_declared_before_moving():
    play = moving(field((8, 5))).act("Ada", "move", at=(3, 5))
    assert "already moved" in play.refusal("Ada", "charge", "Orc").text


@rule("options.charge")
def test_the_engaged_cannot_charge():
    assert moving(field((8, 5), None, None, monster("Rat", (2, 6), "N"))).refusal("Ada", "charge", "Orc").rule == (
        "grid.engaged"
    )


@rule("options.charge")
def test_the_bonus_is_lost_if_the_target_has_left():
    play = turn_of(moving(field((6, 5))).act("Ada", "charge", "Orc"), "Orc", "move")
    play.act("Orc", "move", at=(6, 6), answers=(1,))
    assert turn_of(play, "Ada", "melee").act("Ada", "attack", "Orc", (9,))["Orc"].hp == 20


@rule("options.charge")
def test_the_bonus_is_not_for_another_target_nor_for_a_melee_option():
    play = turn_of(
        moving(field((6, 5), None, None, monster("Rat", (6, 6), "SW"))).act("Ada", "charge", "Orc"), "Ada", "melee"
    )
    assert "options.charge" in odds(play.battle, "Ada", "Orc")["modifiers"]
    assert "options.charge" not in odds(play.battle, "Ada", "Rat")["modifiers"]
    assert "options.charge" not in odds(play.battle, "Ada", "Orc", "feint")["modifiers"]


@rule("options.charge")
def test_a_charge_cut_off_after_one_square_has_no_bonus():
    play = Script(field((6, 5), add=["order.sides"])).fight(1, 6).act("Orc", "hold")
    play.act("Ada", "charge", "Orc", ("Intercept",))
    assert play["Ada"].at == (3, 5)
    assert "options.charge" not in odds(play.battle, "Ada", "Orc")["modifiers"]


@rule("options.charge")
def test_a_figure_is_charging_until_the_round_ends():
    start = field((6, 5), add=["order.sides", "options.charge"], rules="classic")
    play = moving(start).act("Ada", "charge", "Orc", (1,))
    assert "charging" in play["Ada"].conditions
    assert "charging" not in play.end_turn(6, 1)["Ada"].conditions


@rule("options.disengage")
@pytest.mark.parametrize("order", ORDERS)
def test_leaving_melee_draws_a_free_attack_at_plus_one_that_does_not_stop_the_move(order):
    play = moving(field((3, 5), add=[order])).act("Ada", "move", at=(0, 5), answers=(9, 4))
    assert (play["Ada"].hp, play["Ada"].at, play["Orc"].attacks_left) == (16, (0, 5), 1)


@rule("options.disengage")
def test_each_engaging_enemy_strikes_one_plain_blow():
    others = monster("Rat", (3, 6), "NW"), monster("Idle", (3, 4), "NE")
    play = moving(field((3, 5), None, {"attacks": ["1d4"] * 3}, *others))
    assert play.act("Ada", "move", at=(0, 5), answers=(8, 1, 8, 2))["Ada"].hp == 17


@rule("options.disengage")
def test_a_figure_cut_down_as_it_leaves_falls_where_it_stood():
    ada = moving(field((3, 5), {"hp": 1})).act("Ada", "move", at=(0, 5), answers=(9, 4))["Ada"]
    assert (ada.down, ada.at) == (True, (2, 5))


@rule("options.disengage")
def test_disengaging_replaces_the_retreat_rule():
    play = moving(field((3, 5), rules="classic", add=["options.disengage"])).act(
        "Ada", "move", at=(2, 13), answers=(1,)
    )
    assert (play["Ada"].conditions, play["Ada"].attacks_left) == (frozenset(), 1)


@rule("options.double-move")
def test_in_steps_the_second_move_comes_in_melee():
    play = moving(field((19, 19))).act("Ada", "double-move").act("Ada", "move", at=(10, 5))
    assert play.refusal("Ada", "move", at=(11, 5))
    play.end_turn()
    assert play.battle.turn.step == "Melee"
    assert play.refusal("Ada", "move", at=(19, 5))
    assert play.act("Ada", "move", at=(18, 5), answers=(6, 1))["Ada"].at == (18, 5)


@rule("options.double-move")
@pytest.mark.parametrize("order", AT_ONCE)
def test_without_steps_both_moves_are_made_at_once(order):
    play = moving(field((19, 19), add=[order])).act("Ada", "move", at=(10, 5)).act("Ada", "double-move")
    assert play.refusal("Ada", "move", at=(19, 5))
    assert play.act("Ada", "move", at=(18, 5))["Ada"].at == (18, 5)


@rule("options.double-move")
def test_a_double_move_leaves_no_action():
    play = moving(field((14, 5), add=["order.sides"])).act("Ada", "double-move").act("Ada", "engage", "Orc")
    assert (play["Ada"].at, play["Ada"].attacks_left) == ((13, 5), 0)


@rule("options.double-move")
def test_the_second_move_is_lost_by_being_engaged_first():
    play = moving(field((13, 5))).act("Ada", "double-move").act("Ada", "move", at=(10, 5)).act("Orc", "engage", "Ada")
    assert "loses its second move" in play.log
    assert play.battle.turn.side == "foes"


@rule("options.double-move")
def test_a_stance_cannot_be_one_of_the_two_moves():
    assert moving(field((8, 5), {"weapon": "spear"})).act("Ada", "double-move").refusal("Ada", "brace")


@rule("options.double-move")
def test_a_withdrawal_cannot_be_stretched_into_a_double_move():
    play = moving(field((3, 5), rules="classic", add=["options.double-move"])).act("Ada", "move", at=(1, 5))
    assert play.refusal("Ada", "double-move").rule == "options.double-move"
