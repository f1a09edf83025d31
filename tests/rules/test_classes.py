"""Turning, backstabs and holy water. Ada stands at (5, 5)."""

from fractions import Fraction as F

import pytest

from helpers.scripted import Script, battle, man, monster, odds, turn_of
from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.game.game import Game
from outflank.core.play.odds.actions import odds as action_odds
from outflank.core.play.odds.victims import fates
from outflank.core.rules.classes.turning import BEYOND, DESTROYED, TURNED, number_to_turn
from outflank.core.work import finish

rule = pytest.mark.rule
HIT = 19
TABLE = """
7 9 11 - - - - -
T 7 9 11 - - - -
T T 7 9 11 - - -
D T T 7 9 11 - -
D D T T 7 9 11 -
D D D T T 7 9 11
D D D D T T 7 9
D D D D D T T 7
D D D D D D T T
D D D D D D D T
D D D D D D D D
"""
COLUMNS = ("skeleton", "zombie", "ghoul", "wight", "wraith", "mummy", "spectre", "vampire")


def undead(name, at, hd="1", **keys):
    return monster(name, at, hd=hd, kinds=["undead"], move=30, **keys)


def crypt(*others, level=1, rules="classic", **keys):
    return Script(battle(man("Ada", (5, 5), cls="cleric", level=level), *others, rules=rules, **keys))


def having(play, condition):
    return [each.name for each in play.scene.having(condition)]


def next_round(play):
    """Ends turns until the next round's first, which is the party's."""
    began = play.battle.round
    while play.battle.round == began and not play.battle.over:
        before = play.scene
        try:
            play.end_turn()
        except AssertionError:  # the round ended, and initiative was asked for
            play.scene = before
            play.end_turn(6, 1)
    return play


def test_the_table_is_the_books_for_the_bestiarys_undead():
    kinds = [{"name": each, "side": "foes", "at": [2 * n, 0], "creature": each} for n, each in enumerate(COLUMNS)]
    clerics = [man(f"Cleric {level}", (level, 9), cls="cleric", level=level) for level in range(1, 12)]
    figures, marks = battle(*kinds, *clerics).figures, {BEYOND: "-", TURNED: "T", DESTROYED: "D"}
    needs = [[number_to_turn(cleric, each) for each in figures[:8]] for cleric in figures[8:]]
    assert [" ".join(marks.get(need, str(need)) for need in row) for row in needs] == TABLE.strip().splitlines()


@rule("classes.turning")
def test_2d6_hit_dice_flee_the_weakest_first():
    play = crypt(undead("Zombie", (7, 5), "2"), *(undead(f"Bones {n}", (8, 4 + n)) for n in range(3)))
    assert having(play.act("Ada", "turn-undead", answers=(9, 4)), "fleeing") == ["Bones 0", "Bones 1", "Bones 2"]


@rule("classes.turning")
def test_at_least_one_is_turned_however_few_the_hit_dice():
    play = crypt(undead("Wight", (7, 5), "3"), undead("Other", (8, 5), "3"), level=2)
    assert having(play.act("Ada", "turn-undead", answers=(11, 2)), "fleeing") == ["Wight"]


@rule("classes.turning")
def test_a_strong_cleric_needs_no_roll_and_destroys_the_weakest():
    play = crypt(undead("Bones", (7, 5)), undead("Zombie", (8, 5), "2"), level=4).act(
        "Ada", "turn-undead", answers=(3,)
    )
    assert (play["Bones"].down, having(play, "fleeing")) == (True, ["Zombie"])


@rule("classes.turning")
@pytest.mark.parametrize(
    ("other", "keys", "why"),
    [
        (undead("Bones", (11, 5)), {}, None),
        (undead("Bones", (12, 5)), {}, "No undead are in sight within 30 ft"),
        (undead("Bones", (8, 5)), {"map": {"walls": [[7, 0, 7, 20]]}}, "No undead are in sight within 30 ft"),
        (monster("Orc", (8, 5)), {}, "No undead are in sight within 30 ft"),
        (undead("Wight", (8, 5), "3"), {}, "Too strong for Ada"),
    ],
)
def test_it_reaches_the_undead_in_sight_within_30_ft(other, keys, why):
    reason = crypt(other, **keys).refusal("Ada", "turn-undead")
    assert (reason and reason.text) == why


@rule("classes.turning")
def test_a_failure_bars_that_kind_for_the_fight_and_no_other():
    play = crypt(undead("Zombie", (7, 5), "2"), undead("Bones", (15, 5))).fight(6, 1)
    next_round(play.act("Ada", "turn-undead", answers=(8,)))
    assert play.refusal("Ada", "turn-undead").text == "Ada has failed against these"
    play.scene = play.scene.moved(play["Bones"].id, (8, 8))
    assert having(play.act("Ada", "turn-undead", answers=(12, 12)), "fleeing") == ["Bones"]


@rule("classes.turning")
def test_under_glory_an_engaged_cleric_turns_in_the_melee_step():
    play = turn_of(crypt(undead("Bones", (6, 5)), rules="glory").fight(6, 1), "Ada")
    assert play.refusal("Ada", "turn-undead") is None


def test_the_exact_chances():
    """7 or more on 2d6 is 21 in 36, and 9 or more is 10. The zombie also needs 3 hit dice, which is 35 in 36."""
    play = crypt(undead("Bones", (7, 5)), undead("Zombie", (8, 5), "2"), undead("Wight", (9, 5), "3"))
    found = finish(fates(play.scene, play.action("Ada", "turn-undead")))
    chances = {id: fate.states["fleeing"] for id, fate in found.items() if not fate.untouched}
    assert chances == {1: F(21, 36), 2: F(10, 36) * F(35, 36)}


def turned(**keys):
    play = crypt(undead("Bones", (6, 5)), man("Bo", (0, 0)), level=2, **keys).fight(6, 1)
    return play.act("Ada", "turn-undead", answers=(2,))


@rule("classes.turning")
def test_the_turned_run_from_the_cleric_until_they_leave_the_map():
    play = turned(map={"height": 40, "width": 15})
    assert play.refusal("Bones", "attack", "Ada") and not play.scene.engagers(play["Ada"])
    assert play.scene.distance(next_round(play)["Bones"], play["Ada"]) == 7
    assert (next_round(play)["Bones"].status, play.battle.winner) == ("fled", "party")


@rule("classes.turning")
def test_the_turned_cower_when_cornered_which_ends_the_fight():
    play = next_round(next_round(turned(map={"rock": [[0, 1, 20, 4], [0, 6, 20, 14], [10, 5, 1, 1]]})))
    assert (play["Bones"].at, having(play, "cowering"), play.battle.winner) == ((9, 5), ["Bones"], "party")


@rule("classes.turning")
def test_the_turned_have_fled_once_nobody_sees_them():
    plan = {"outdoors": False, "rock": [[0, 6, 8, 14], [9, 0, 11, 20], [1, 0, 8, 5], [0, 1, 1, 5]]}
    play = next_round(turned(map=plan))
    assert (play["Bones"].at, next_round(play)["Bones"].status) == ((8, 9), "fled")


def test_a_fear_of_some_rounds_ends_with_the_figure_still_on_the_board():
    fear = [{"name": "fleeing", "rounds": 2, "by": "Ada"}]
    play = crypt(monster("Orc", (17, 5), conditions=fear)).fight(6, 1)
    next_round(next_round(play))
    assert (play["Orc"].at[0], play["Orc"].conditions, play.battle.over) == (19, set(), False)


# Backstab


def alley(thief=None, orc=None, rules="classic", **keys):
    ada = man("Ada", (5, 5), **{"cls": "thief", **(thief or {})})
    return battle(ada, monster("Orc", (6, 5), **{"facing": "E", **(orc or {})}), rules=rules, **keys)


@rule("classes.backstab")
@pytest.mark.parametrize(
    "keys",
    [
        {"orc": {"conditions": ["surprised"]}},
        {"orc": {"waiting": True}},
        {"thief": {"hidden": True}},
        {"thief": {"conditions": ["invisible"]}},
    ],
)
def test_a_thief_behind_the_unaware_has_plus_4_and_doubles_the_damage(keys):
    found = odds(alley(**keys), "Ada", "Orc")
    assert (found["hit"], sorted(found["damage"])) == (F(15, 20), [0, 2, 4, 6, 8, 10, 12])


@rule("classes.backstab")
@pytest.mark.parametrize(
    "keys",
    [{}, {"thief": {"hidden": True, "cls": "fighter"}}, {"thief": {"hidden": True}, "orc": {"facing": "N"}}],
)
def test_it_needs_a_thief_the_rear_and_an_unaware_foe(keys):
    found = odds(alley(**keys), "Ada", "Orc")
    assert (found["hit"], max(found["damage"])) == (F(11, 20), 6)


@rule("classes.backstab")
def test_it_replaces_the_bonus_for_the_rear_and_doubles_strength_but_not_a_critical():
    found = odds(alley({"hidden": True, "str": 13}, {"hp": 40}, "glory"), "Ada", "Orc")
    assert (found["modifiers"], max(found["damage"])) == ({"classes.backstab": 4, "base.abilities": 1}, 2 * 7 + 6)


@rule("classes.backstab")
def test_only_the_first_blow_from_hiding_is_a_backstab():
    play = Script(alley({"hidden": True}, {"conditions": ["stuck", "prone"]})).act("Ada", "attack", "Orc", (HIT, 3))
    assert (play["Orc"].hp, play.act("Ada", "attack", "Orc", (HIT, 3))["Orc"].hp) == (14, 11)


# Holy water


def with_vials(target, rules="classic"):
    return Script(battle(man("Ada", (5, 5), items=[{"name": "Vial of Holy Water", "count": 2}]), target, rules=rules))


@rule("classes.holy-water")
@pytest.mark.parametrize(("x", "hits"), [(7, 12), (11, 11), (15, 10)])
def test_holy_water_has_ranges_of_10_30_and_50_ft(x, hits):
    play = with_vials(undead("Bones", (x, 5)))
    assert finish(action_odds(play.scene, play.action("Ada", "holy-water", "Bones"))).hit == F(hits, 20)


@rule("classes.holy-water")
def test_it_deals_1d8_even_to_a_wight_and_uses_up_a_vial_and_not_the_sword():
    play = with_vials(undead("Wight", (8, 5), powers=[{"does": "proof", "by": ["silver", "magic"]}]))
    play.act("Ada", "holy-water", "Wight", (HIT, 8))
    assert (play["Wight"].hp, play["Ada"].items[0].count, str(play["Ada"].weapon)) == (12, 1, "sword")


@rule("classes.holy-water")
@pytest.mark.parametrize(
    ("target", "why"),
    [
        (monster("It", (8, 5)), "It does nothing to It"),
        (undead("It", (16, 5)), "55 ft away, and it reaches 50 ft"),
        (undead("It", (6, 5)), "Too close to throw"),
    ],
)
def test_a_throw_that_cannot_be_made_says_why(target, why):
    assert with_vials(target).refusal("Ada", "holy-water", "It").text == why


def test_a_side_that_knows_only_what_it_sees_can_still_turn_and_throw():
    start = battle(man("Ada", (5, 5), cls="cleric", items=["holy water"]), undead("Bones", (8, 5)))
    known = Script(Knowledge(Game.of(start, 1)).view().scene.battle)
    assert (known.refusal("Ada", "turn-undead"), known.refusal("Ada", "holy-water", "Bones")) == (None, None)
