"""What the fog tells a solo player, and the players' screen does not."""

import pytest
from msgspec.structs import replace

from helpers.scripted import battle, man, monster
from helpers.three_rooms import level_game, waiting
from helpers.window_user import FOES_FIRST, seed_rolling
from outflank.core.errors import Illegal
from outflank.core.model.battle import Action
from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.game import exploring
from outflank.core.play.game.game import Game
from outflank.core.report.sighting import last_seen_words, stranger_state

HALL = {"width": 12, "height": 6, "walls": [[6, 0, 6, 5]]}


@pytest.mark.parametrize(
    "hp, looks", [(20, ""), (19, "hurt"), (11, "hurt"), (10, "badly hurt"), (6, "badly hurt"), (5, "near death")]
)
def test_an_enemy_looks_hurt_by_the_share_that_it_has_left(hp, looks):
    made = battle(man("Ann", (1, 1)), monster("Orc", (3, 1), hp=20))
    game = Game.of(replace(made, figures=(made.figures[0], replace(made.figures[1], hp=hp))), 1)
    assert stranger_state(Knowledge(game, solo=True).view().scene[1]) == looks
    assert stranger_state(Knowledge(game).view().scene[1]) == ""


def orc_runs(to, **keys):
    figures = man("Ann", (4, 1)), monster("Orc", (5, 4), **keys)
    game = Game.of(battle(*figures, rules="classic", map=HALL), seed_rolling(*FOES_FIRST))
    game.fight()
    game.act(Action("move", 1, at=to))
    return game


def test_a_mark_stays_on_the_last_square_of_its_way_that_was_in_sight():
    game = orc_runs((9, 2))
    view = Knowledge(game, solo=True).view()
    (sighting,) = view.last_seen
    path = next(event.path for event in game.moment.events if event.path)
    assert view.scene.get(1) is None and sighting.figure.at in view.in_view
    assert path[path.index(sighting.figure.at) + 1] not in view.in_view
    assert last_seen_words(sighting) == "Orc was last seen here in round 1"
    assert not Knowledge(game).view().last_seen


def test_the_mark_keeps_still_while_the_enemy_moves_unseen_and_goes_when_it_is_seen():
    game = orc_runs((9, 2))
    fog = Knowledge(game, solo=True)
    marks = fog.view().last_seen

    def put(**fields):
        ann, orc = game.battle.figures
        game.edit("The orc is moved", replace(game.battle, figures=(ann, replace(orc, **fields))))
        return fog.view().last_seen

    assert put(at=(11, 0), hp=1) == marks
    assert put(at=(1, 1)) == ()
    game.undo()
    assert fog.view().last_seen == marks


def test_an_invisible_enemy_that_slips_away_leaves_no_trail():
    figures = man("Ann", (4, 1)), monster("Orc", (5, 1), conditions=["invisible"])
    game = Game.of(battle(*figures, rules="classic", map=HALL), seed_rolling(*FOES_FIRST))
    game.fight()
    game.act(Action("move", 1, at=(1, 5)))
    while game.request:
        game.answer(None)
    fog = Knowledge(game, solo=True)
    assert [each.figure.at for each in fog.view().last_seen] == [(5, 1)]
    assert not any(event.path for event in fog.latest(9))


def told(game, solo=True):
    return [event.text for event in Knowledge(game, "party", solo=solo).events(game.cursor)]


@pytest.mark.parametrize(
    "die, room, heard",
    [
        (1, (4, 3), "Ada hears something moving."),
        (6, (4, 3), "Nobody hears anything."),
        (1, (28, 8), "Nobody hears anything."),
    ],
)
def test_listening_tells_what_is_heard_but_not_whether_it_was_rolled_well(die, room, heard):
    game = level_game(man("Ada", (4, 7)), waiting("Orc", room, 1), dice=((6, die),))
    exploring.listen(game, 0)
    assert told(game) == ["The party listens at the door.", heard]
    assert told(game, solo=False) == ["The party listens at the door."]


@pytest.mark.parametrize("die, x, found", [(1, 22, True), (6, 22, False), (1, 4, False)])
def test_a_search_says_when_it_finds_nothing(die, x, found):
    game = level_game(man("Ada", (x, 7)), dice=((6, die),))
    exploring.search(game)
    assert told(game)[1] == ("Ada finds a secret door near W8." if found else "Nothing is found.")


def test_a_reaction_is_told_without_the_name_of_the_room():
    game = level_game(man("Ada", (4, 7)), waiting("Orc", (4, 3), 1), dice=((6, 5), (6, 5)))
    exploring.roll_reaction(game, "Room 1")
    assert (told(game), told(game, solo=False)) == (["Reaction: the group will bargain (10 on 2d6)."], [])


@pytest.mark.parametrize("others", [[], [waiting("Orc", (4, 3), 1)]])
def test_asking_for_a_fight_does_not_tell_whether_anyone_is_left(others):
    game = level_game(man("Ada", (4, 7)), *others)
    game.explore()
    with pytest.raises(Illegal, match=r"on two sides, not counting any waiting out of sight$"):
        game.fight()
