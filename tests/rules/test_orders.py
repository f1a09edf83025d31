import pytest

from helpers.scripted import Script, battle, man, monster
from outflank.core.engine.rounds import ready

rule = pytest.mark.rule
AL, BO, ORC, FAR = man("Al", (5, 5)), man("Bo", (0, 0)), monster("Orc", (6, 5)), monster("Far", (19, 19))
WOLF = monster("Wolf", (10, 10), side="wolves")


def under(order, *figures, add=(), **keys):
    return Script(battle(*figures, rules="classic", add=[order, *add], **keys))


def sides(play):
    return [turn.side for turn in play.battle.turns]


def up(play):
    return [figure.name for figure in ready(play.scene)]


def names(play):
    return [play.scene[turn.only[0]].name for turn in play.battle.turns]


@rule("order.sides")
def test_the_highest_side_goes_first_and_initiative_is_rolled_anew_each_round():
    play = under("order.sides", AL, ORC).fight(2, 5)
    assert sides(play) == ["foes", "party"] and play.refusal("Al", "attack", "Orc")
    assert sides(play.end_turn().end_turn(4, 3)) == ["party", "foes"]


@rule("order.sides")
def test_only_the_tied_sides_roll_again():
    play = under("order.sides", AL, ORC, WOLF).fight(3, 3, 4, 2, 2, 1, 6)
    assert (
        play.log
        == "Round 1. Initiative: Wolves 4, Foes 3 then 2 then 6, Party 3 then 2 then 1. A tie was rolled again."
    )


@rule("order.sides")
@pytest.mark.parametrize(("side", "first"), [("party", "party"), ("heroes", "foes")])
def test_ties_can_go_to_the_party_or_failing_that_to_the_first_side_listed(side, first):
    play = under("order.sides", ORC, AL | {"side": side}, settings={"order.ties": "party"}).fight(3, 3)
    assert sides(play)[0] == first


@rule("order.sides")
def test_a_sides_figures_act_in_any_order():
    assert up(under("order.sides", AL, BO, FAR).fight(6, 1).act("Bo", "move", at=(8, 0))) == ["Al"]


def march(play):
    """Who is asked, turn by turn, for the rest of a round in which nobody does anything."""
    asked = []
    while play.battle.round == 1:
        asked.append((play.battle.turn.step, *up(play)))
        play.end_turn(*([6, 1] if asked[-1] == ("Melee", "Al") else []))
    return asked


@rule("order.steps")
def test_the_winner_goes_first_in_each_step_and_idle_steps_are_skipped():
    play = under("order.steps", AL, BO | {"weapon": "bow"}, ORC, FAR | {"weapon": "bow"}).fight(1, 6)
    assert march(play) == [
        ("Missiles", "Far"),
        ("Missiles", "Bo"),
        ("Movement", "Orc", "Far"),
        ("Movement", "Al", "Bo"),
        ("Melee", "Orc"),
        ("Melee", "Al"),
    ]


@rule("order.steps")
def test_magic_comes_last():
    play = under("order.steps", AL, BO | {"class": "magic-user"}, ORC, add=["magic"]).fight(6, 1)
    assert [turn.step for turn in play.battle.turns][-3:] == ["Melee", "Magic", "Magic"]


@rule("order.steps")
def test_each_deed_keeps_to_its_own_step():
    play = under("order.steps", AL, BO | {"weapon": "bow"}, ORC).fight(6, 1)
    assert play.refusal("Al", "attack", "Orc").text == "Not in the Missiles step"
    assert play.end_turn().refusal("Bo", "attack", "Orc").text == "Not in the Movement step"


@rule("order.steps")
def test_the_loser_can_brace_before_the_winner_moves():
    play = under("order.steps", AL | {"weapon": "pike"}, monster("Orc", (12, 5)), add=["reach"]).fight(1, 6)
    assert up(play.act("Al", "brace")) == ["Orc"]


@rule("order.personal")
def test_each_figure_rolls_with_its_dex_modifier_anew_each_round():
    play = under("order.personal", AL | {"dex": 18}, ORC).fight(2, 4)
    assert play.log == "Round 1. Initiative: Al on 5 (2+3), Orc on 4."
    assert names(play.end_turn().end_turn(1, 6)) == ["Orc", "Al"]


@rule("order.personal")
def test_ties_go_to_the_higher_dex_and_then_by_roster():
    play = under("order.personal", AL | {"dex": 9}, ORC, FAR, BO | {"dex": 12}).fight(3, 3, 3, 3)
    assert names(play) == ["Bo", "Orc", "Far", "Al"]


@rule("order.personal")
def test_the_fallen_roll_no_initiative():
    assert names(under("order.personal", AL, ORC | {"hp": 0}, FAR).fight(1, 2)) == ["Far", "Al"]


BRAWL = AL, ORC | {"hp": 1}, man("Bo", (5, 9)), monster("Ogre", (6, 9))


@rule("order.personal")
@pytest.mark.parametrize("orc", [6, 4, 1])
def test_a_kill_costs_nobody_a_turn_wherever_the_victim_stood_in_the_order(orc):
    play = under("order.personal", *BRAWL).fight(5, orc, 3, 2)
    if up(play) == ["Orc"]:
        play.end_turn()
    assert up(play.act("Al", "attack", "Orc", [15, 1]).end_turn()) == ["Bo"]
    assert up(play.end_turn()) == ["Ogre"]


@rule("order.sides")
def test_a_kill_costs_neither_side_its_turn():
    play = under("order.sides", *BRAWL).fight(6, 1).act("Al", "attack", "Orc", [15, 1])
    assert "Bo" in up(play) and up(play.end_turn()) == ["Ogre"]


@rule("order.steps")
def test_a_kill_costs_nobody_the_melee_step():
    play = under("order.steps", *BRAWL).fight(6, 1).end_turn().end_turn()
    assert up(play.act("Al", "attack", "Orc", [15, 1])) == ["Bo"]
    assert up(play.act("Bo", "attack", "Ogre", [2])) == ["Ogre"]
