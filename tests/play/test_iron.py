"""Iron mode: a die that has fallen stays fallen, and there is no referee."""

import pytest
from msgspec.structs import replace

from helpers.scripted import battle, man, monster
from helpers.window_user import PARTY_FIRST, seed_rolling
from outflank.core.errors import Illegal
from outflank.core.files.opening import open_game, save_game
from outflank.core.files.storage import journal
from outflank.core.model.battle import Action, Modifier
from outflank.core.play.game.game import Game
from outflank.gui.session.undo import undo

ANN, BO, OGRE = 0, 1, 2


def iron_game(iron=True, **ann):
    figures = man("Ann", (2, 2), **ann), man("Bo", (2, 3)), monster("Ogre", (3, 2), hp=90)
    game = Game.of(replace(battle(*figures), iron=iron), seed_rolling(*PARTY_FIRST))
    game.fight()
    while game.request:
        game.answer(6)
    while "melee" not in game.battle.turn.allows:
        game.end_turn()
    return game


def blow(who):
    return Action("attack", who, OGRE)


def test_a_roll_that_was_seen_cannot_be_undone_and_given_to_another():
    game = iron_game()
    game.act(blow(ANN))
    struck = game.moment
    game.undo()
    assert game.moment is struck and not game.can_undo
    game.go_to(game.cursor - 1)
    with pytest.raises(Illegal, match="can only be watched"):
        game.act(blow(BO))
    assert game.moments[-1] is struck and not game.others


def test_what_took_no_die_is_undone_back_to_the_last_one_and_leaves_no_line():
    game = iron_game()
    game.act(blow(ANN), keep=True)
    struck = game.moment
    game.note("one")
    game.note("two")
    undo(game)
    undo(game)
    with pytest.raises(Illegal, match="stops at the last die"):
        undo(game)
    assert game.moment is struck
    game.note("three")
    assert game.moments[-2] is struck and not game.others


def test_a_real_die_stays_too():
    game = iron_game(real_dice=True)
    game.act(blow(ANN))
    assert game.can_undo
    game.answer(1)
    assert not game.can_undo


@pytest.mark.parametrize(
    "override",
    [
        lambda game: game.allow(blow(ANN)),
        lambda game: game.change_roll(0, 20),
        lambda game: game.declare("party"),
        lambda game: game.set_up(),
        lambda game: game.start_again(),
        lambda game: game.roll_dice("1d20"),
        lambda game: game.call_for_saves([OGRE], "poison"),
        lambda game: game.act(replace(blow(BO), modifiers=(Modifier("referee", "A favour", 9),))),
        lambda game: game.hand_over("Hide", tuple(replace(each, hidden=True) for each in game.battle.figures)),
    ],
)
def test_overrides_are_off(override):
    usual, iron = iron_game(iron=False), iron_game()
    for game in (usual, iron):
        game.act(blow(ANN), keep=True)
    override(usual)
    with pytest.raises(Illegal, match="no referee"):
        override(iron)


def test_the_players_may_lend_their_own_to_a_bot_but_not_take_the_enemy():
    game = iron_game()

    def bots(*ids):
        game.hand_over("Bots", tuple(replace(each, bot=each.id in ids) for each in game.battle.figures))

    bots(ANN, OGRE)
    bots(OGRE)
    with pytest.raises(Illegal):
        bots()


def test_it_survives_saving_and_the_autosave(tmp_path):
    game = iron_game()
    game.act(blow(ANN))
    save_game(game, tmp_path / "iron.outflank")
    nodes = [(number - 1, moment) for number, moment in enumerate(game.moments)]
    state = journal.State(game.seed, 1, game.cursor, ((1, game.cursor),))
    recovered = journal.read_journal(journal.beginning() + journal.step(nodes, range(len(nodes)), state, {})).game
    for again in (open_game(tmp_path / "iron.outflank"), recovered):
        assert again.iron and not again.can_undo
