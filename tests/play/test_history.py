"""Undo, redo, typed dice, prompts, set-up and starting again."""

import pytest
from msgspec.structs import replace

from helpers.scripted import battle, man, monster
from outflank.core.errors import BadInput, Illegal
from outflank.core.model.battle import Action
from outflank.core.model.dice import D6, D20
from outflank.core.model.requests import Choice
from outflank.core.play.game.game import Game
from outflank.core.play.game.table_source import Answer
from outflank.core.play.setup import edits

ANN, ORC = 0, 1
ANN_STRIKES, ORC_STRIKES = Action("attack", ANN, ORC), Action("attack", ORC, ANN)


def duel(seed=1, ann=None, orc=None, rules="classic", **keys):
    figures = man("Ann", (5, 5), **(ann or {})), monster("Orc", (6, 5), **(orc or {}))
    return Game.of(battle(*figures, rules=rules, **keys), seed)


def anns_turn(game):
    game.fight()
    while game.battle.turn.side != "party":
        game.end_turn()
    return game


def shield_question():
    """The orc has hit for 4, and Ann may take it on her shield."""
    game = duel(ann={"shield": "large", "hp": 10}, add=["cloven-shield"])
    game.act(ORC_STRIKES, d20=15)
    game.answer(4)
    return game


def changed(game, id, **fields):
    return game.scene.with_figure(replace(game.scene[id], **fields)).battle


def test_undo_takes_back_the_state_and_the_log_and_redo_brings_both_back():
    game = duel()
    start = game.battle
    game.act(ANN_STRIKES, d20=15)
    game.answer(4)
    log = game.log
    game.undo()
    assert game.request.dice == D6
    game.undo()
    assert (game.battle, game.log, game.request) == (start, [], None)
    game.redo()
    game.redo()
    assert (game.scene[ORC].hp, game.log) == (16, log)


def test_undo_and_redo_stop_at_the_ends_of_the_history():
    game = duel()
    game.undo()
    assert (game.cursor, game.can_undo) == (0, False)
    game.fight()
    game.redo()
    assert (game.cursor, game.can_redo) == (1, False)


def test_a_new_action_after_undo_forgets_what_was_undone():
    game = duel()
    game.act(ANN_STRIKES)
    game.act(ANN_STRIKES)
    game.undo()
    game.undo()
    game.act(ORC_STRIKES)
    assert not game.can_redo
    assert game.log[0].figure == ORC


def test_undoing_and_trying_again_rolls_the_same_dice():
    game = duel()
    game.act(ANN_STRIKES)
    first = game.moment
    game.undo()
    game.act(ANN_STRIKES)
    assert game.moment == first


@pytest.mark.parametrize("seed", range(3))
def test_a_detour_that_rolls_nothing_does_not_fish_for_a_better_roll(seed):
    game = duel(seed)
    game.act(ANN_STRIKES)
    natural = game.log[0].amount
    game.undo()
    game.edit("heal", changed(game, ANN, hp=19))
    game.act(Action("face", ANN, facing=0))
    game.act(ANN_STRIKES)
    assert next(event.amount for event in game.log if event.kind in ("hit", "miss", "crit")) == natural


def test_leaving_a_prompted_roll_to_the_app_rolls_the_same_after_undo():
    game = duel()
    game.act(ANN_STRIKES, d20=15)
    game.answer(None)
    first = game.moment
    game.undo()
    game.answer(None)
    assert game.moment == first


def test_the_dice_go_on_from_one_attack_to_the_next_and_show_every_face():
    game = duel(orc={"hp": 9999})
    for _ in range(200):
        game.act(ANN_STRIKES)
    assert {event.amount for event in game.log if event.kind != "damage"} == set(range(1, 21))


def test_an_illegal_action_is_refused_and_leaves_no_trace():
    game = anns_turn(duel())
    moments = list(game.moments)
    with pytest.raises(Illegal, match="not Orc’s turn"):
        game.act(ORC_STRIKES)
    assert game.moments == moments


@pytest.mark.parametrize("face", [0, 21, -3])
def test_a_typed_d20_that_no_die_shows_is_refused(face):
    game = duel()
    with pytest.raises(BadInput, match="from 1 to 20"):
        game.act(ANN_STRIKES, d20=face)
    assert not game.can_undo


@pytest.mark.parametrize("total", [1, 13])
def test_typed_damage_that_the_dice_cannot_make_is_refused_and_the_prompt_stays(total):
    game = duel(orc={"attacks": ["2d6"]})
    game.act(ORC_STRIKES, d20=15)
    waiting = game.moment
    with pytest.raises(BadInput, match="from 2 to 12"):
        game.answer(total)
    assert game.moment == waiting


def test_the_log_marks_typed_dice_and_no_others():
    game = duel()
    game.act(ANN_STRIKES, d20=15)
    game.answer(4)
    game.act(ANN_STRIKES, d20=15)
    game.answer(None)
    assert [(event.kind, event.typed) for event in game.log] == [
        ("hit", True),
        ("damage", True),
        ("hit", True),
        ("damage", False),
    ]


def test_a_routine_begun_with_a_typed_die_asks_for_each_of_its_rolls():
    game = duel(orc={"attacks": ["1d3", "1d6"]})
    game.act(ORC_STRIKES, d20=2)
    assert game.request.dice == D20
    game.answer(10)
    game.answer(6)
    assert (game.request, game.scene[ANN].hp) == (None, 14)


def test_a_typed_die_does_not_make_the_next_round_ask_for_initiative():
    game = duel(ann={"move": 0}, orc={"move": 0}, rules="evade", drop=["surprise"])
    game.fight()
    for _ in range(2):
        game.act(ANN_STRIKES if game.battle.turn.side == "party" else ORC_STRIKES, d20=2)
    assert (game.battle.round, game.request) == (2, None)


def test_pausing_twice_in_one_blow_logs_no_line_twice():
    game = shield_question()
    assert isinstance(game.request, Choice)
    assert [event.kind for event in game.log] == ["hit"]
    game.answer(1)
    assert [event.kind for event in game.log] == ["hit", "damage"]
    assert game.scene[ANN].hp == 6


def test_no_answer_to_a_choice_declines_it():
    game = shield_question()
    game.answer(None)
    assert game.scene[ANN].hp == 6


@pytest.mark.parametrize("option", [-1, 2])
def test_an_option_that_is_not_offered_is_refused(option):
    with pytest.raises(BadInput, match="no option"):
        shield_question().answer(option)


@pytest.mark.parametrize(("habit", "hp"), [("always", 20), ("never", 16)])
def test_a_habit_answers_a_reaction_without_a_prompt(habit, hp):
    game = duel(ann={"shield": "large", "reactions": {"cloven-shield.negate": habit}}, add=["cloven-shield"])
    game.act(ORC_STRIKES, d20=15)
    game.answer(4)
    assert (game.request, game.scene[ANN].hp) == (None, hp)


def test_play_cannot_go_on_nor_gear_change_while_a_question_waits():
    game = shield_question()
    edit = changed(game, ANN, shield=None)
    for deed in (game.fight, game.set_up, game.end_turn, lambda: game.act(ANN_STRIKES), lambda: game.edit("", edit)):
        with pytest.raises(Illegal, match="Answer the question first"):
            deed()


def test_an_answer_with_no_question_is_refused():
    with pytest.raises(Illegal, match="Nothing is waiting"):
        duel().answer(1)


def test_a_kept_answer_that_no_longer_fits_its_question_is_asked_for_again():
    game = shield_question()
    game.moments[-1] = replace(game.moment, pause=replace(game.moment.pause, answers=(Answer(15), Answer(8))))
    game.answer(1)
    assert game.request.dice == D6


def test_set_up_in_mid_fight_spends_nothing_and_the_fight_goes_on_where_it_was():
    game = anns_turn(duel())
    during = game.battle
    game.set_up()
    game.act(ORC_STRIKES, d20=2)
    game.fight()
    assert (game.battle.round, game.battle.turns) == (during.round, during.turns)
    assert game.scene[ORC].spent == during.figures[ORC].spent


def test_set_up_does_not_give_back_an_attack_that_was_made():
    game = anns_turn(duel())
    game.act(ANN_STRIKES, d20=2)
    game.set_up()
    game.fight()
    with pytest.raises(Illegal, match="has acted"):
        game.act(ANN_STRIKES)


def test_a_side_that_joins_in_mid_fight_rolls_initiative_next_round():
    game = anns_turn(duel())
    game.set_up()
    game.edit("add a wolf", edits.put(game.scene, replace(game.scene[ORC], id=2, name="Wolf", side="pack", at=(9, 9))))
    game.fight()
    while game.battle.round == 1:
        game.end_turn()
    assert {side for side, _ in game.initiative} == {"party", "foes", "pack"}


def test_removing_the_last_enemy_ends_the_fight():
    game = anns_turn(duel())
    game.edit("remove Orc", edits.without(game.battle, ORC))
    assert (game.battle.over, game.battle.winner) == (True, "party")


def won():
    game = anns_turn(duel(orc={"hp": 1}))
    game.act(ANN_STRIKES, d20=15)
    game.answer(1)
    return game


def test_an_edit_after_the_victory_does_not_announce_it_again():
    game = won()
    game.edit("wound Ann", changed(game, ANN, hp=3))
    assert [event.kind for event in game.log].count("result") == 1
    assert game.battle.winner == "party"


def test_raising_an_enemy_after_the_victory_takes_the_fight_up_again():
    game = won()
    game.edit("raise Orc", changed(game, ORC, hp=1))
    assert (game.battle.over, game.battle.winner, game.battle.round) == (False, None, 2)


def test_a_fight_needs_two_sides():
    with pytest.raises(Illegal, match="two sides"):
        Game.of(battle(man("Ann", (5, 5))), 1).fight()


def test_starting_again_restores_the_last_set_up_and_can_be_undone():
    game = duel()
    game.edit("wound Ann", changed(game, ANN, hp=7))
    before = game.battle
    anns_turn(game).act(ANN_STRIKES, d20=15)
    during = game.moment
    game.start_again()
    assert (game.battle, game.request) == (before, None)
    game.undo()
    assert game.moment == during


def test_a_fight_started_again_has_other_dice():
    game, openings = duel(), set()
    for _ in range(6):
        game.fight()
        openings.add(game.initiative)
        game.start_again()
    assert len(openings) > 1


def test_there_is_nothing_to_start_again_before_a_fight():
    with pytest.raises(Illegal, match="No fight has begun"):
        duel().start_again()
