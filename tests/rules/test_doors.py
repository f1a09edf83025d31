"""Locked and secret doors."""

import pytest

from helpers.scripted import Script, battle, man, monster
from outflank.core.board.map import Door
from outflank.core.model.battle import Action
from outflank.core.play.game.bot_player import play_out
from outflank.core.play.game.game import Game

pytestmark = pytest.mark.rule("base.round")
LINE = (6, 5, 6, 6)


def at_a_door(figure, **kind):
    return Script(battle(figure, map={"doors": [{"wall": LINE, **kind}]}))


@pytest.mark.parametrize(
    ("figure", "in_six"),
    [
        (man("Al", (5, 5), str=5), 1),
        (man("Al", (5, 5)), 1),
        (man("Al", (5, 5), str=18), 4),
        (monster("Al", (4, 5), size=2), 3),
    ],
)
def test_a_locked_door_gives_to_a_low_roll_which_breaks_the_lock(figure, in_six):
    play = at_a_door(figure, locked=True)
    assert play.scene.rules.verbs["door"].label(play.scene, Action("door", 0)) == f"Force the door ({in_six} in 6)"
    assert play.act("Al", "door", answers=[in_six + 1]).battle.map.doors == (Door(LINE, locked=True),)
    assert play.act("Al", "door", answers=[in_six]).battle.map.doors == (Door(LINE, open=True),)


def test_a_secret_door_is_not_offered_and_cannot_be_worked():
    play = at_a_door(man("Al", (5, 5)), secret=True)
    assert not list(play.scene.rules.verbs["door"].uses(play.scene, play["Al"]))
    assert "Nobody has found" in play.refusal("Al", "door").text


@pytest.mark.parametrize("tactics", ["plain", "skilled"])
@pytest.mark.parametrize("kind", ["locked", "secret"])
def test_a_bot_goes_the_long_way_round(tactics, kind):
    plan = {"walls": [[6, 0, 6, 5], [6, 6, 6, 18]], "doors": [{"wall": LINE, kind: True}]}
    game = Game.of(battle(man("Ada", (5, 5), tactics=tactics), monster("Orc", (9, 5), hp=1, move=0), map=plan), 1)
    play_out(game)
    assert game.battle.winner == "party" and not [event for event in game.log if event.kind == "door"]
