"""Lines of play, in memory and in saved battles."""

import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.scripted import battle, man, monster
from outflank.core.errors import BadInput, Illegal
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.model.battle import Action, Event
from outflank.core.play.game.game import Game
from outflank.core.play.game.lines import described, shared

ANN, ORC = Action("attack", 0, 1), Action("attack", 1, 0)


def after(*actions):
    game = Game.of(battle(man("Ann", (5, 5), hp=200), monster("Orc", (6, 5), hp=200), rules="classic"), 5)
    for action in actions:
        game.act(action)
    return game


def branched():
    game = after(ANN, ANN, ANN)
    game.go_to(1)
    game.act(ORC)
    return game


def test_acting_at_an_earlier_moment_keeps_the_first_line():
    game = branched()
    assert (game.line, game.moments) == (2, after(ANN, ORC).moments)
    game.switch_line(1)
    assert (game.line, game.cursor, game.moments) == (1, 3, after(ANN, ANN, ANN).moments)
    assert [line.number for line in game.lines] == [1, 2]


def test_one_action_undone_leaves_no_line_even_if_it_asked_questions():
    game = after()
    game.act(ANN, d20=19)
    game.answer(3)
    game.undo()
    game.undo()
    game.act(ORC)
    assert game.others == []


def test_two_actions_undone_are_kept():
    game = after(ANN, ANN)
    game.undo()
    game.undo()
    game.act(ORC)
    assert [len(line.moments) for line in game.lines] == [3, 2]


def test_one_action_is_kept_when_the_moment_before_it_is_visited():
    game = after(ANN)
    game.go_to(0)
    game.act(ORC)
    assert [line.moments[-1].label for line in game.lines] == ["Ann: Attack", "Orc: Attack"]


@pytest.mark.parametrize("by_bot", [False, True])
def test_a_line_played_over_again_is_still_one_line(by_bot):
    game = after()
    for _ in range(2):
        game.go_to(0)
        for _ in range(3):
            game.as_bot(lambda: game.act(ANN), Event("reason", "Why not."), ()) if by_bot else game.act(ANN)
            assert not game.can_redo
    assert (game.line, game.others, game.cursor) == (1, [], 3)


def test_lines_part_at_the_first_deed_that_differs_and_are_described_by_it():
    game = after(ANN, ANN, ANN)
    game.go_to(0)
    game.act(ANN)
    game.act(ORC)
    first, second = game.lines
    assert shared(first.moments, second.moments) == 2
    assert described(second, game.lines) == "Line 2, in set-up (from set-up: Orc: Attack)"


def test_the_current_line_cannot_be_forgotten():
    game = branched()
    with pytest.raises(Illegal, match="no other line 2"):
        game.forget_line(2)
    game.forget_line(1)
    assert game.others == []


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.lists(st.sampled_from([ANN, ORC]) | st.tuples(st.booleans(), st.integers(0, 5)), max_size=25))
def test_no_wandering_loses_a_moment_and_every_line_comes_back_from_a_save(steps):
    game, made = after(), []
    for step in steps:
        if isinstance(step, Action):
            game.act(step)
            made.append(list(game.moments))
        elif step[0]:
            game.go_to(step[1])
        else:
            game.switch_line(game.lines[step[1] % len(game.lines)].number)
    lines = [(line.number, list(line.moments)) for line in game.lines]
    assert all(any(moments[: len(past)] == past for _, moments in lines) for past in made)
    opened = read_saved(saved_bytes(game))
    assert [(line.number, list(line.moments)) for line in opened.lines] == lines
    assert (opened.line, opened.cursor) == (game.line, game.cursor)
    assert [shared(opened.moments, line.moments) for line in opened.lines] == [
        shared(game.moments, line.moments) for line in game.lines
    ]


@pytest.mark.parametrize(
    "damage", [{"parent": 7}, {"shared": 0}, {"shared": 9}, {"shared": 2**40}, {"number": 2}, {"number": -1}]
)
def test_a_save_whose_branch_makes_no_sense_is_refused(damage):
    with zipfile.ZipFile(io.BytesIO(saved_bytes(branched()))) as archive:
        document = json.loads(archive.read("battle.json"))
    document["branches"][0] |= damage
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("battle.json", json.dumps(document))
    with pytest.raises(BadInput, match="line"):
        read_saved(packed.getvalue())
