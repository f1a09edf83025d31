from fractions import Fraction

import pytest

from helpers.scripted import Script, battle, man, monster, odds
from outflank.core.engine import hooks
from outflank.core.engine.attack import attack_for

rule = pytest.mark.rule
LONG = ("pike", "lance", "pole-arm", "halberd", "long-spear")
BRACED, CHARGING = {"conditions": ["braced"]}, {"conditions": ["charging"]}


def field(weapon, at, *others, al=None, orc=None, add=("reach",), **keys):
    """Al on F6, facing east."""
    figures = man("Al", (5, 5), weapon=weapon) | (al or {}), monster("Orc", at) | (orc or {}), *others
    return battle(*figures, rules="classic", add=list(add), **keys)


def blow(*place, **keys):
    return odds(field(*place, **keys), "Al", "Orc")


def legal(*place, **keys):
    return blow(*place, **keys)["legal"]


@rule("reach.range")
@pytest.mark.parametrize("weapon", LONG)
def test_a_long_weapon_strikes_at_exactly_two_squares(weapon):
    assert [legal(weapon, (x, 5)) for x in (6, 7, 8)] == [False, True, False]


@rule("reach.range")
def test_without_the_packet_a_long_weapon_strikes_adjacent_squares():
    assert [legal("pike", (x, 5), add=()) for x in (6, 7)] == [True, False]


@rule("reach.range")
@pytest.mark.parametrize(("facing", "free"), [("S", False), ("N", True)])
def test_a_long_weapon_is_no_use_while_engaged(facing, free):
    assert legal("pike", (7, 5), monster("Near", (5, 4), facing)) == free


@rule("reach.range")
def test_a_large_figure_is_too_close_once_any_square_of_it_is_adjacent():
    assert [legal("pike", (x, 4), orc={"size": 3}) for x in (6, 7, 1, 2)] == [False, True, True, False]


def mode(start):
    play = Script(start)
    return attack_for(play.scene, play.action("Al", "attack", "Orc")).mode


@rule("reach.spear")
def test_a_spear_has_reach_only_while_braced_and_is_otherwise_thrown():
    assert [mode(field("spear", (x, 5))) for x in (6, 7)] == ["melee", "thrown"]
    assert [mode(field("spear", (x, 5), al=BRACED)) for x in (6, 7, 8)] == ["melee", "melee", "thrown"]


@rule("reach.spear")
def test_a_braced_spear_keeps_its_reach_while_engaged():
    assert legal("spear", (7, 5), monster("Near", (5, 4), "S"), al=BRACED)


def screen(*squares, **keys):
    """Enemies with their backs to Al, so that they do not engage him."""
    return [monster(f"Screen {n}", at, "E", **keys) for n, at in enumerate(squares)]


@rule("reach.second-rank")
@pytest.mark.parametrize(("at", "gap"), [((7, 5), (6, 5)), ((7, 7), (6, 6))])
def test_reach_passes_an_ally_or_the_helpless_but_not_an_able_enemy(at, gap):
    assert legal("pike", at, man("Bo", gap))
    assert legal("pike", at, *screen(gap, conditions=["defenseless"]))
    assert blow("pike", at, *screen(gap))["reason"] == "Another enemy is in the way"


@rule("reach.second-rank")
def test_at_a_knights_move_one_free_square_is_enough():
    assert legal("pike", (7, 6), *screen((6, 5))) and legal("pike", (7, 6), *screen((6, 6)))
    assert not legal("pike", (7, 6), *screen((6, 5), (6, 6)))


@rule("reach.second-rank")
@pytest.mark.parametrize(
    "wall", [[6, 5, 6, 6], [7, 5, 7, 6], [6, 5, 7, 6], [6.5, 5.25, 6.5, 5.75], [6.25, 5.4, 6.25, 5.6]]
)
def test_reach_does_not_bend_around_a_wall(wall):
    assert blow("pike", (7, 5), map={"walls": [wall]})["reason"] == "A wall is in the way"


def closing(weapon="pike", *others, orc=None, **keys):
    """The orc's turn, four squares from Al, in a passage one square wide."""
    plan = {"rock": [[0, 4, 20, 1], [0, 6, 20, 1]]}
    return Script(field(weapon, (9, 5), *others, orc=orc, map=plan, **keys)).fight(1, 6)


@rule("reach.fend")
def test_a_fend_that_hits_halts_the_enemy_which_may_go_elsewhere():
    play = closing().act("Orc", "move", at=(6, 5), answers=["Fend", 15, 3])
    assert (play["Orc"].at, play["Orc"].hp, play["Al"].attacks_left) == ((7, 5), 17, 0)
    assert play.refusal("Orc", "move", at=(6, 5)) and not play.refusal("Orc", "move", at=(13, 5))
    assert play.log.splitlines()[1:3] == ["Orc moves 10 ft, to H6.", "Al tries to fend off Orc."]


@rule("reach.fend")
@pytest.mark.parametrize(("answers", "left"), [(["Fend", 2], 0), (["Let it close"], 1)])
def test_after_a_miss_or_no_fend_the_enemy_closes_and_attacks(answers, left):
    play = closing().act("Orc", "move", at=(6, 5), answers=answers)
    assert play["Al"].attacks_left == left and not play.refusal("Orc", "attack", "Al")


@rule("reach.fend")
def test_a_hit_at_reach_in_the_wielders_own_turn_fends_for_that_round_only():
    play = Script(field("pike", (7, 5))).fight(6, 1).act("Al", "attack", "Orc", [15, 3]).end_turn()
    assert all(play.refusal("Orc", "move", at=at) for at in ((6, 5), (4, 5)))
    assert not play.end_turn(1, 6).refusal("Orc", "move", at=(6, 5))


@rule("reach.fend")
@pytest.mark.parametrize(("weapon", "answers"), [("spear", ["Let it close"]), ("long-spear", []), ("pike", [])])
def test_only_a_shorter_weapon_is_fended(weapon, answers):
    assert closing("long-spear", orc={"weapon": weapon}).act("Orc", "move", at=(6, 5), answers=answers)["Orc"].at == (
        6,
        5,
    )


@rule("reach.fend")
@pytest.mark.parametrize("al", [{"facing": "N"}, {"conditions": ["prone"]}, {"weapon": "spear"}])
def test_there_is_no_fend_to_the_flank_from_the_ground_or_with_an_unbraced_spear(al):
    assert closing(al=al).act("Orc", "move", at=(6, 5))["Orc"].at == (6, 5)


@rule("reach.fend")
def test_a_wielder_whose_turn_is_over_fends_only_with_an_unused_attack():
    figures = "pike", (9, 5), monster("Near", (5, 3))
    idle = Script(field(*figures)).fight(6, 1).end_turn()
    assert idle.act("Orc", "move", at=(6, 5), answers=["Fend", 15, 3])["Orc"].at == (7, 5)
    spent = Script(field(*figures)).fight(6, 1).act("Al", "attack", "Near", [2]).act("Al", "face", facing=2).end_turn()
    assert spent.act("Orc", "move", at=(6, 5))["Orc"].at == (6, 5)


@rule("reach.fend")
def test_an_enemy_fended_on_top_of_its_ally_falls_back():
    play = closing("pike", monster("Mate", (7, 5))).act("Orc", "move", at=(6, 5), answers=["Fend", 15, 3])
    assert play["Orc"].at == (8, 5) and "falls back to I6" in play.log


@rule("reach.fend")
def test_an_enemy_killed_by_the_fend_falls_where_it_was():
    play = closing(orc={"hp": 3}).act("Orc", "move", at=(6, 5), answers=["Fend", 15, 3])
    assert (play["Orc"].at, play.battle.winner) == ((7, 5), "party")


@rule("reach.brace")
@pytest.mark.parametrize(
    ("weapon", "times", "plus"),
    [("pike", 3, 0), ("pole-arm", 2, 1), ("halberd", 2, 1), ("lance", 2, 1), ("spear", 2, 0), ("long-spear", 2, 0)],
)
def test_a_braced_weapon_multiplies_its_dice_against_a_charge_and_then_adds_strength(weapon, times, plus):
    damage = blow(weapon, (7, 5), al=BRACED | {"str": 13}, orc=CHARGING)["damage"]
    assert damage == {0: Fraction(2, 5)} | {face * times + plus + 1: Fraction(1, 10) for face in range(1, 7)}


@rule("reach.brace")
@pytest.mark.parametrize(
    ("at", "al", "orc"),
    [((7, 5), {}, CHARGING), ((7, 5), BRACED, {}), ((5, 7), BRACED, CHARGING), ((3, 5), BRACED, CHARGING)],
)
def test_it_takes_a_brace_a_charge_and_the_front_arc(at, al, orc):
    assert max(blow("pike", at, al=al, orc=orc)["damage"]) == 6


@rule("reach.brace")
def test_turning_to_meet_a_charge_from_the_flank_is_too_late():
    play = Script(field("spear", (5, 9), orc=CHARGING)).fight(6, 1).act("Al", "brace").end_turn()
    play.act("Orc", "move", at=(5, 6))
    assert play["Al"].facing == 4 and max(odds(play.battle, "Al", "Orc")["damage"]) == 6


@rule("reach.brace")
def test_the_fend_against_a_charge_is_the_braced_blow():
    play = Script(field("pike", (12, 5), add=("reach", "options.charge"))).fight(6, 1).act("Al", "brace")
    assert play.act("Orc", "charge", "Al", ["Fend", 15, 4])["Orc"].hp == 8


@rule("reach.brace")
def test_bracing_takes_the_move_and_lasts_until_the_next_chance_to_move():
    play = Script(field("pike", (7, 5), orc=CHARGING)).fight(6, 1).act("Al", "brace")
    assert play.refusal("Al", "move", at=(4, 5))
    play.end_turn().end_turn(1, 6)
    assert (play["Al"].conditions, play["Orc"].conditions) == ({"braced"}, set())
    assert not play.end_turn()["Al"].conditions


@rule("reach.brace")
def test_a_sword_cannot_be_braced():
    assert Script(field("sword", (9, 5))).refusal("Al", "brace").text == "Needs a spear, a pole arm, a pike or a lance"


INDOORS = {"outdoors": False}


@rule("reach.indoors")
def test_indoors_only_the_pike_is_refused():
    assert [weapon for weapon in LONG if not legal(weapon, (7, 5), map=INDOORS)] == ["pike"]
    assert Script(field("pike", (7, 5), map=INDOORS)).refusal("Al", "brace").rule == "reach.indoors"


@rule("reach.indoors")
@pytest.mark.parametrize(("setting", "barred"), [("none", []), ("Halberd, long spear", ["halberd", "long-spear"])])
def test_the_referee_chooses_what_is_barred(setting, barred):
    keys = {"map": INDOORS, "settings": {"reach.barred-indoors": setting}}
    assert [weapon for weapon in LONG if not legal(weapon, (7, 5), **keys)] == barred


@rule("reach.indoors")
@pytest.mark.parametrize(("plan", "warned"), [(INDOORS, True), ({}, False)])
def test_a_lance_draws_a_warning_indoors(plan, warned):
    play = Script(field("lance", (7, 5), map=plan))
    attack = attack_for(play.scene, play.action("Al", "attack", "Orc"))
    assert any(warn(play.scene, attack) for warn in play.scene.rules[hooks.WARN]) == warned


@rule("reach.fend")
@pytest.mark.parametrize(("dice", "refused"), [([15, 1], "reach.fend"), ([2], None)])
def test_a_fended_halberdier_cannot_strike_the_pikeman_that_round(dice, refused):
    play = Script(field("pike", (7, 5), man("Bo", (5, 6)), orc={"weapon": "halberd"})).fight(6, 1)
    play.act("Al", "attack", "Orc", dice).end_turn()
    assert getattr(play.refusal("Orc", "attack", "Al"), "rule", None) == refused
    assert play.refusal("Orc", "attack", "Bo") is None
    assert play.end_turn(1, 6).refusal("Orc", "attack", "Al") is None
