"""A turn that a person has acted in lasts until it is ended, and the hint offers only what is allowed."""

import pytest

from helpers.games import played
from helpers.scripted import battle, man, monster
from helpers.window_user import FOES_FIRST, PARTY_FIRST, SHIFT, seed_rolling
from outflank.core.files.opening import open_game
from outflank.core.files.saved import saved_bytes
from outflank.core.model.battle import Action
from outflank.core.play.lab.fights import fight
from outflank.gui.features.bots.feature import BotsFeature


def heroes(sit, **orc):
    """Under personal initiative: Ada, then Bo, then the orc."""
    figures = man("Ada", (5, 5)), man("Bo", (5, 7)), monster("Orc", (8, 6), hp=60, **orc)
    at = sit(battle(*figures, rules="classic", add=["order.personal"]), seed_rolling((6, 6), (6, 4), (6, 1)))
    at.press("Fight")
    return at


def move_and_strike(at, name, square):
    at.drag(name, square)
    at.leave_the_board()
    at.key("Return")
    assert at[name].spent.attacks == 1


@pytest.mark.parametrize("strikes", [True, False])
def test_one_space_after_a_hero_gives_the_next_its_turn_whatever_the_first_did(sit, strikes):
    at = heroes(sit, bot=True)
    move_and_strike(at, "Ada", (7, 5)) if strikes else at.drag("Ada", (6, 5))
    assert at.battle.turn.only == (0,)
    at.key("Space")
    assert at.battle.turn.only == (1,) and at.controller.ready == {1}


def test_a_spent_turn_says_so_and_its_button_ends_it(sit):
    at = heroes(sit)
    move_and_strike(at, "Ada", (7, 5))
    assert at.window.top_bar.order.whose == "Ada: done" and "Space ends it" in at.window.hint.text
    at.press("End turn")
    assert at.battle.turn.only == (1,)


def test_the_next_hero_or_group_can_go_without_the_space(sit):
    at = heroes(sit)
    move_and_strike(at, "Ada", (7, 5))
    move_and_strike(at, "Bo", (7, 7))
    assert at.battle.turn.only == (1,)
    at.key("G")
    at.key("Return")
    assert at.battle.round == 2 and any(event.hits_in_20 and event.figure == 2 for event in at.controller.game.log)


@pytest.mark.parametrize("order", ["order.sides", "order.steps", "order.personal"])
@pytest.mark.parametrize("helper", [False, True])
def test_no_turn_order_and_no_bot_ends_a_turn_that_a_person_used(sit, helper, order):
    figures = [man("Ada", (5, 5), move=0), monster("Orc", (6, 5), hp=60, move=0)]
    figures += [man("Cy", (7, 5), "W", move=0, bot=True, tactics="plain")] * helper
    at = sit(battle(*figures, rules="classic", add=[order]), seed_rolling(*PARTY_FIRST, (6, 1)))
    at.press("Fight")
    at.skip_to("party", "melee")
    at.until(lambda: not at.window.feature(BotsFeature).runner.idle.busy)
    at.controller.act(Action("attack", 0, 1))
    at.until(lambda: not at.window.feature(BotsFeature).runner.idle.busy)
    assert at.battle.turn.includes(at["Ada"]) and not at.window.feature(BotsFeature).runner.playing
    at.key("Space")
    assert (at.battle.round, at.controller.ready) == (1, {1})


def test_space_leaves_a_bot_of_the_same_side_its_blow(sit):
    figures = man("Ada", (5, 5)), monster("Orc", (6, 5), hp=60), man("Cy", (7, 5), "W", bot=True, tactics="plain")
    at = sit(battle(*figures, rules="classic"), seed_rolling(*PARTY_FIRST))
    at.window.commands["fight"].trigger()
    at.window.feature(BotsFeature).runner.end_turn()
    assert at["Cy"].spent.attacks == 1 and at.battle.turn.side == "foes"


def test_a_ruling_does_not_end_the_turn(sit):
    at = heroes(sit)
    at.key("H")
    at.type(0)
    assert at["Ada"].down and at.battle.turn.only == (0,)
    at.key("Space")
    assert at.battle.turn.only == (1,)


@pytest.mark.parametrize("shoots", [True, False])
def test_ending_the_enemys_turn_stops_for_the_players_stances(sit, shoots):
    figures = man("Ada", (5, 5), weapon="halberd"), monster("Orc", (12, 5), weapon="bow")
    at = sit(battle(*figures), seed_rolling(*FOES_FIRST))
    at.press("Fight")
    if shoots:
        at.controller.act(Action("attack", 1, 0))
    at.key("Space")
    assert (at.battle.turn.side, at.battle.turn.allows) == ("party", ("stance",))


@pytest.mark.parametrize("falls", [False, True])
def test_a_spent_turn_is_saved_and_the_lab_goes_on_from_it_as_the_table_does(sit, tmp_path, falls):
    at = heroes(sit)
    move_and_strike(at, "Ada", (7, 5))
    if falls:
        at.key("H")
        at.type(0)
    (tmp_path / "spent.outflank").write_bytes(saved_bytes(at.controller.game))
    moment = open_game(tmp_path / "spent.outflank").moment
    assert moment == at.controller.game.moment
    fought = fight(moment, 3).battle
    assert fought.over and fought == played(moment, 3).battle


def test_the_hint_offers_a_drag_only_when_one_is_allowed(sit):
    at = sit(battle(man("Ada", (5, 5), weapon="halberd"), monster("Orc", (10, 5))), seed_rolling(*FOES_FIRST))
    at.press("Fight")
    assert at.window.hint.text.startswith("Drag") and not at.controller.refusal(Action("move", 1, at=(9, 5)))
    at.key("Space", SHIFT)
    assert at.battle.turn.allows == ("stance",) and at.controller.refusal(Action("move", 0, at=(6, 5)))
    assert at.window.hint.text == "Take a stance. Space ends the turn."


def test_the_hint_offers_no_second_move(sit):
    at = heroes(sit)
    at.drag("Ada", (7, 5))
    assert at.window.hint.text == "Pick a target. Space ends the turn."
