"""Grappling."""

from fractions import Fraction

import pytest

from helpers.scripted import ORDERS, Script, battle, man, monster, odds, turn_of
from outflank.core.model.battle import Action
from outflank.core.model.requests import Roll
from outflank.core.play.game.game import Game
from outflank.core.play.setup.edits import with_rules
from outflank.core.rules.rulesets import mixed

rule = pytest.mark.rule
TAKEN = (1, 15)  # the free attack misses, and the grab hits
TIED = (5, 5)
RING = [((6, 4), "S"), ((6, 6), "N"), ((7, 5), "W"), ((5, 4), "SE")]


def pair(ada=None, bo=None, *others, order="order.sides", rules="classic", add=(), **keys):
    """Neither has any bonus. Ada is empty-handed, and Bo has a sword."""
    ada, bo = {"weapon": "none", **(ada or {})}, {"facing": "W", **(bo or {})}
    figures = man("Ada", (5, 5), **ada), man("Bo", (6, 5), side="foes", **bo), *others
    return battle(*figures, rules=rules, add=["grappling", order, *add], drop=["surprise"], **keys)


def grapple(start, *dice):
    return Script(start).act("Ada", "grapple", "Bo", dice)


def hp(play):
    return play["Ada"].hp, play["Bo"].hp


def grappling(play):
    return [figure.name for figure in play.battle.figures if "grappling" in figure.conditions]


def mates(count, **keys):
    return [man(f"Mate {n}", at, way, weapon="none", **keys) for n, (at, way) in enumerate(RING[:count], 1)]


def pile_of(count, **keys):
    """So many hold Bo, and all have 20 hp. Every bout so far was won by nobody."""
    play = grapple(pair(None, None, *mates(4), **keys), *TAKEN, *TIED)
    for n in range(1, count):
        play.act(f"Mate {n}", "grapple", "Bo", (15, *[2] * (n + 1), 2 + n))
    return play


@rule("grappling.attempt")
@pytest.mark.parametrize("core", ["classic", "evade", "ultrablue"])
def test_a_grab_takes_hold_and_deals_no_damage(core):
    play = grapple(pair(None, {"weapon": "bow"}, rules=core), 15, *TIED)
    assert (hp(play), grappling(play)) == ((20, 20), ["Ada", "Bo"])


@rule("grappling.attempt")
def test_a_free_attack_at_plus_two_comes_first_hurts_and_foils_the_grab():
    play = grapple(pair(), 8, 4)
    assert (hp(play), grappling(play)) == ((16, 20), [])


@rule("grappling.attempt")
def test_a_missed_grab_spends_the_action_and_not_the_defenders():
    play = Script(pair()).fight(6, 1).act("Ada", "grapple", "Bo", (7, 9))
    assert (grappling(play), play["Ada"].attacks_left, play["Bo"].attacks_left) == ([], 0, 1)


@rule("grappling.attempt")
def test_a_glancing_free_attack_hurts_but_does_not_foil_and_a_glancing_grab_fails():
    start = pair(rules="ultrablue")
    assert (hp(grapple(start, 2, 15, *TIED)), grappling(grapple(start, 2, 15, *TIED))) == ((19, 20), ["Ada", "Bo"])
    assert grappling(grapple(start, 2, 9)) == []


@rule("grappling.attempt")
def test_a_grapple_needs_bare_hands_or_a_dagger():
    legal = [odds(pair({"weapon": each}), "Ada", "Bo", "grapple")["legal"] for each in ("none", "dagger", "sword")]
    assert legal == [True, True, False]


@rule("grappling.attempt")
def test_the_odds_of_a_grab_count_the_free_attack():
    assert odds(pair(), "Ada", "Bo", "grapple")["hit"] == Fraction(7, 20) * Fraction(11, 20)


@rule("grappling.attempt")
@pytest.mark.parametrize(("entry", "defence"), [("armored", 18), ("unarmored", 11)])
def test_the_setting_says_whether_armor_helps_against_a_grab(entry, defence):
    start = pair(None, {"armor": "plate", "shield": "large", "dex": 13}, settings={"grappling.entry": entry})
    assert odds(start, "Ada", "Bo", "grapple")["defence"] == defence


@rule("grappling.attempt")
def test_armor_that_is_ignored_still_weighs():
    start = pair(None, {"armor": "plate", "weapon": "none"}, rules="evade", settings={"grappling.entry": "unarmored"})
    assert odds(start, "Ada", "Bo", "grapple")["defence"] == 12 - 1  # 3⅓ stone is over a quarter of STR 10


@rule("grappling.attempt")
@pytest.mark.parametrize("bo", [{"weapon": "bow"}, {"weapon": "halberd"}, {"conditions": ["prone"]}])
def test_a_defender_that_cannot_strike_has_no_free_attack(bo):
    assert grappling(grapple(pair(None, bo, add=["reach"]), 15, *TIED)) == ["Ada", "Bo"]


@rule("grappling.attempt")
def test_a_sleeper_does_not_wrestle():
    assert odds(pair(None, {"conditions": ["defenseless"]}), "Ada", "Bo", "grapple")["reason"] == "Bo is defenseless"


@rule("grappling.attempt")
def test_a_figure_that_holds_another_cannot_be_grabbed():
    play = grapple(pair(None, None, monster("Ape", (4, 5), "E")), *TAKEN, *TIED)
    assert play.refusal("Ape", "grapple", "Ada").text == "Ada is holding someone"


@rule("grappling.contest")
@pytest.mark.parametrize(
    ("ada", "bonus"),
    [
        ({"str": 14, "dex": 14, "con": 14, "level": 2, "armor": "plate"}, 0),
        ({"str": 15, "dex": 15, "con": 15}, 3),
        *(({"level": level}, bonus) for level, bonus in ((3, 1), (5, 1), (6, 2), (9, 2), (10, 3))),
        ({"weapon": "dagger", "weapon_plus": 2}, 3),
        ({"weapon": "sword", "weapon_plus": 2}, 0),
    ],
)
def test_a_wrestlers_bonus_makes_a_tie_of_a_lower_roll(ada, bonus):
    assert hp(Script(pair(ada)).act("Ada", "wrestle", "Bo", (4, 4 + bonus))) == (20, 20)


@rule("grappling.contest")
@pytest.mark.parametrize(("hd", "bonus"), [("1/2", 1), ("2+2", 1), ("3", 2), ("10", 4)])
def test_a_monster_has_one_more_and_ignores_the_plus_on_its_hit_dice(hd, bonus):
    play = Script(pair(None, None, monster("Ape", (7, 5), hd=hd))).act("Ape", "wrestle", "Ada", (4, 4 + bonus))
    assert (play["Ape"].hp, play["Ada"].hp) == (20, 20)


@rule("grappling.contest")
def test_an_even_bout_is_won_a_little_under_half_the_time():
    assert odds(pair(), "Ada", "Bo", "wrestle")["hit"] == Fraction(1296 - 146, 2 * 1296)


@rule("grappling.contest")
@pytest.mark.parametrize("order", ORDERS)
def test_there_is_a_bout_on_entry_and_then_one_a_round_as_everyones_action(order):
    play = turn_of(Script(pair(order=order)).fight(6, 1), "Ada").act("Ada", "grapple", "Bo", (*TAKEN, *TIED, 1, 6))
    assert (play.battle.round, play.battle.turn.includes(play["Ada"])) == (2, True)
    play.act("Ada", "wrestle", "Bo", (6, 5, 2, 6, 1))
    assert (play.battle.round, hp(play)) == (3, (20, 18))


@rule("grappling.contest")
def test_a_bout_that_is_put_off_comes_as_the_round_ends():
    play = Script(pair(None, {"hp": 2})).fight(6, 1).act("Ada", "grapple", "Bo", (*TAKEN, *TIED, 6, 1))
    play.end_turn(6, 5, 2)
    assert (play.battle.winner, grappling(play)) == ("party", [])


@rule("grappling.contest")
def test_grapplers_keep_their_squares_and_use_no_sword():
    play = grapple(pair(), *TAKEN, *TIED)
    refusals = play.refusal("Ada", "move", at=(2, 5)), play.refusal("Bo", "attack", "Ada")
    assert [reason.rule for reason in refusals] == ["grappling.contest"] * 2


@rule("grappling.contest")
def test_outsiders_attack_a_grappler_as_usual_but_for_its_shield():
    play = grapple(pair(None, {"shield": "large", "armor": "chain"}, man("Cy", (5, 4), "SE")), *TAKEN, *TIED)
    assert odds(play.battle, "Cy", "Bo")["defence"] == 14


@rule("grappling.contest")
def test_a_grappler_has_no_free_attack_on_anyone_else():
    play = Script(pair(None, {"weapon": "dagger"}, *mates(1), add=["options"]))
    play.act("Ada", "grapple", "Bo", (*TAKEN, 6, 5))
    assert grappling(play.act("Mate 1", "grapple", "Bo", (2,))) == ["Ada", "Bo"]
    assert not odds(play.battle, "Bo", "Mate 1")["legal"]


@rule("grappling.contest")
def test_killing_the_attacker_ends_the_hold():
    play = grapple(pair({"hp": 1}, None, monster("Ape", (4, 5), "E")), *TAKEN, *TIED)
    assert grappling(play.act("Ape", "attack", "Ada", (15, 1))) == []


@rule("grappling.contest")
def test_a_hold_does_not_come_back_with_the_packet():
    held = grapple(pair(), *TAKEN, *TIED).battle
    again = with_rules(with_rules(held, mixed(held.rules, drop=["grappling"])), held.rules)
    assert not Script(again).fight(6, 1).refusal("Ada", "grapple", "Bo")


@rule("grappling.damage")
@pytest.mark.parametrize(
    ("ada", "natural", "damage"),
    [({}, 9, 3), ({}, 10, 4), ({"level": 3}, 9, 4), ({"str": 15}, 8, 4), ({"weapon": "dagger +3"}, 5, 4),
     ({"str": 15}, 9, 5), ({"str": 15, "weapon": "dagger"}, 9, 5)],
)  # fmt: skip
def test_the_winner_deals_a_die_and_at_most_two_more(ada, natural, damage):
    assert hp(Script(pair(ada)).act("Ada", "wrestle", "Bo", (natural, 2, 3))) == (20, 20 - damage)


@rule("grappling.damage")
@pytest.mark.parametrize("core", ["classic", "evade", "ultrablue"])
def test_the_die_is_rolled_and_armor_is_no_help_under_any_core(core):
    start = pair({"armor": "plate"}, rules=core)
    assert hp(Script(start).act("Ada", "wrestle", "Bo", (2, 9, 5))) == (15, 20)


@rule("grappling.damage")
def test_a_loser_with_ten_deals_one_even_as_it_dies():
    assert hp(Script(pair(None, {"hp": 2})).act("Ada", "wrestle", "Bo", (11, 10, 1))) == (19, 0)


@rule("grappling.damage")
@pytest.mark.parametrize(("total", "left"), [(9, 20), (10, 19)])
def test_in_a_tie_only_totals_of_ten_deal_one(total, left):
    assert hp(Script(pair()).act("Ada", "wrestle", "Bo", (total, total))) == (left, left)


@rule("grappling.damage")
@pytest.mark.parametrize("had", [1, 3])
def test_subduing_leaves_the_victim_senseless_at_one_hit_point(had):
    play = grapple(pair(None, {"hp": had}, settings={"grappling.subdue": "on"}), *TAKEN, 9, 2, 3)
    assert (play["Bo"].hp, play["Bo"].status, grappling(play)) == (1, "defenseless", [])
    assert "takes 0" not in play.log


@rule("grappling.escape")
def test_a_winner_with_a_natural_ten_may_break_off_and_step_with_no_free_attack():
    play = grapple(pair(add=["options"]), *TAKEN, 2, 10, 3, "Break off", "E, to H6")
    assert (hp(play), grappling(play), play["Bo"].at) == ((16, 20), [], (7, 5))


@rule("grappling.escape")
def test_it_may_also_hold_on_or_stay():
    assert grappling(grapple(pair(), *TAKEN, 10, 2, 3, "Hold on")) == ["Ada", "Bo"]
    play = grapple(pair(), *TAKEN, 10, 2, 3, "Break off", "Stay")
    assert (grappling(play), play["Ada"].at) == ([], (5, 5))


@rule("grappling.escape")
@pytest.mark.parametrize("dice", [(9, 2, 3), (9, 11, 3), (8, 11)], ids=["a total of 12", "a loser's 11", "a tie"])
def test_nothing_less_allows_an_escape(dice):
    assert grappling(grapple(pair({"level": 10}), *TAKEN, *dice)) == ["Ada", "Bo"]


@rule("grappling.escape")
def test_a_loser_with_a_natural_twelve_may_break_off_after_the_damage():
    play = grapple(pair({"level": 10, "con": 15}), *TAKEN, 9, 12, 3, "Break off", "Stay")
    assert (hp(play), grappling(play)) == ((19, 16), [])


@rule("grappling.escape")
def test_nobody_is_asked_once_the_other_is_dead():
    assert grappling(grapple(pair(None, {"hp": 1}), *TAKEN, 12, 2, 3)) == []


@rule("grappling.escape")
@pytest.mark.parametrize(("habit", "options"), [("ask", "Hold on"), ("always", "Stay"), ("never", None)])
def test_a_habit_answers_whether_to_break_off(habit, options):
    held = grapple(pair({"reactions": {"grappling.escape": habit}}), *TAKEN, *TIED).battle
    game = Game.of(held, 1)
    game.act(Action("wrestle", 0, 1), d20=1)  # so that Ada's dice are typed
    game.answer(12)
    while isinstance(game.request, Roll):
        game.answer(1)
    assert (game.request and game.request.options[-1]) == options


@rule("grappling.pile-on")
@pytest.mark.parametrize("count", [2, 3, 4])
def test_each_in_a_pile_rolls_with_one_for_every_other_and_the_best_counts(count):
    play = pile_of(count).act("Ada", "wrestle", "Bo", (3, 5, *[2] * (count - 2), 5 + count - 2, 4))
    assert hp(play) == (20, 16)


@rule("grappling.pile-on")
def test_there_is_no_room_for_a_fifth():
    assert pile_of(4).refusal("Mate 4", "grapple", "Bo").text == "No room in the pile"


@rule("grappling.pile-on")
def test_a_lone_winner_picks_whom_to_hurt_and_breaks_free_of_all():
    play = pile_of(3).act("Ada", "wrestle", "Bo", (5, 2, 2, 10, "Mate 2", 3, "Break off", "Stay"))
    assert ([play[name].hp for name in ("Ada", "Mate 1", "Mate 2")], grappling(play)) == ([20, 20, 16], [])


@rule("grappling.pile-on")
def test_one_that_lets_go_leaves_the_rest_holding():
    play = pile_of(2).act("Ada", "wrestle", "Bo", (12, 2, 2, 3, "Break off", "Stay"))
    assert grappling(play) == ["Bo", "Mate 1"]


@rule("grappling.contest")
def test_newcomers_wait_for_the_next_rounds_contest_so_a_wrestler_deals_1d6_a_round():
    play = Script(pair(None, None, *mates(3))).fight(6, 1).act("Ada", "grapple", "Bo", (*TAKEN, 2, 9, 6))
    for n in (1, 2, 3):
        play.act(f"Mate {n}", "grapple", "Bo", (15,) if n < 3 else (15, 6, 1))
    assert play.battle.round == 2 and [each.hp for each in play.battle.figures] == [14, 20, 20, 20, 20]
    assert play.log.count("Bo wrestles") == 1 and len(grappling(play)) == 5


@rule("grappling.contest")
def test_a_newcomer_to_a_grapple_that_has_not_had_its_contest_starts_it():
    play = Script(pair(None, None, *mates(2))).fight(6, 1).act("Ada", "grapple", "Bo", (*TAKEN, *TIED)).end_turn(6, 1)
    play.act("Mate 1", "grapple", "Bo", (15, 2, 2, 3))
    assert play.log.count("Bo wrestles") == 2 and play.refusal("Ada", "wrestle", "Bo")
