"""Keys and rulings while a question is open, and what the window says of initiative."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from helpers.games import begun, texts, typed
from helpers.scripted import battle, man, monster
from helpers.window_user import PARTY_FIRST, PLAIN, seed_rolling
from outflank.core.errors import Illegal
from outflank.core.model.battle import Action
from outflank.core.report.fight_report import report
from outflank.core.report.words import side_notes


def at_a_fend(sit):
    pike = man("Bo", (9, 5), "W", "foes", weapon="halberd")
    at = sit(battle(man("Ada", (5, 5)), pike, rules="classic", add=["reach"]), seed_rolling(*PARTY_FIRST))
    at.press("Fight")
    at.drag("Ada", (8, 5))
    assert at.controller.game.request.rule == "reach.fend"
    return at


def press(text):
    event = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_unknown, PLAIN, text)
    QApplication.sendEvent(QApplication.focusWidget(), event)


@pytest.mark.parametrize("die", [1, 2, 17, 20])
def test_a_number_typed_at_a_fend_is_its_d20(sit, die):
    at = at_a_fend(sit)
    asked = at.controller.game.moment
    at.type(die)
    blow = next(event for event in at.controller.game.log if event.hits_in_20)
    assert (blow.figure, blow.amount, blow.typed) == (at["Bo"].id, die, True)
    at.controller.game.undo()
    assert at.controller.game.moment is asked


def test_a_number_that_no_d20_shows_leaves_the_question_open(sit):
    at = at_a_fend(sit)
    asked = at.controller.game.moment
    at.type(21)
    assert at.controller.game.moment is asked and "cannot come to 21" in at.window.prompt.problem.text()
    at.key("N")
    assert at["Ada"].at == (8, 5) and not any(event.hits_in_20 for event in at.controller.game.log)


def test_a_die_typed_at_a_question_that_takes_none_answers_nothing(sit):
    bo = man("Bo", (6, 5), "W", "foes", armor="chain", kit=["helmet", "greaves"], real_dice=True)
    at = sit(battle(man("Ada", (5, 5)), bo))
    at.click("Ada")
    at.click("Bo")
    at.leave_the_board()
    for die in (20, 3, 1, 2):  # a critical, its two dice of damage, and a failed armor save
        at.type(die)
    asked = at.controller.game.moment
    assert asked.pause.request.options == ("Helmet", "Greaves", "Chain")
    at.type(17)
    assert at.controller.game.moment is asked and "no option" in at.window.prompt.problem.text()
    at.type(2)
    assert at["Bo"].damaged_kit == ("greaves",)


@pytest.mark.parametrize(
    ("keys", "die"), [("²", None), ("①½", None), ("1²7", 17), ("\u0661\u0667", 17), ("\uff11\uff17", 17)]
)
def test_only_digits_make_a_number_in_whatever_script(sit, keys, die):
    at = sit(battle(man("Ada", (5, 5)), monster("Orc", (6, 5)), rules="classic"), seed_rolling(*PARTY_FIRST))
    at.press("Fight")
    for key in keys:
        press(key)
    assert at.controller.d20 == die


def test_a_fight_can_be_ended_at_its_first_initiative(sit):
    at = sit(battle(man("Ada", (5, 5), real_dice=True), monster("Orc", (6, 5)), rules="classic"))
    at.press("Fight")
    at.window.commands["declare"].trigger()
    at.press("Party win")
    game = at.controller.game
    assert (game.battle.over, game.battle.winner, game.request) == (True, "party", None)
    assert report(game).headline == "Victory: Party"
    with pytest.raises(Illegal, match="No fight"):
        game.declare(None)
    game.undo()
    assert game.request.why == "Initiative for Party"


def test_ending_a_fight_between_a_hit_and_its_damage_does_no_damage():
    game = begun(man("Ada", (5, 5)), monster("Orc", (6, 5)))
    game.act(Action("attack", 0, 1), 19)
    game.declare(None)
    assert (game.battle.over, game.request, game.scene[1].hp) == (True, None, 20)
    assert [event.kind for event in game.log if event.kind != "edit"] == ["round", "result"]


def test_ending_a_fight_in_the_middle_of_a_walk_leaves_nobody_on_a_friend():
    pike = man("Bo", (9, 5), "W", "foes", weapon="halberd")
    corridor = {"walls": [[0, 5, 12, 5], [0, 6, 12, 6]]}
    game = begun(man("Ada", (5, 5)), man("Cy", (7, 5)), pike, add=["reach"], map=corridor)
    game.act(Action("move", 0, at=(8, 5)))
    assert game.request and game.scene[0].at == (7, 5)
    game.declare("foes")
    assert game.scene[0].at == (6, 5)


def test_a_fight_that_set_up_interrupts_can_be_ended():
    game = begun(man("Ada", (5, 5)), monster("Orc", (6, 5)))
    game.set_up()
    game.declare("foes")
    assert (game.battle.over, game.battle.winner) == (True, "foes")


def test_a_tied_initiative_says_why_it_asks_again_and_the_roster_shows_the_deciding_dice():
    game = begun(man("Ada", (5, 5), real_dice=True), monster("Orc", (6, 5), real_dice=True))
    assert typed(game, 4, 4, 2, 5)[2:] == [
        f"Initiative for {side}, again after a tie on 4" for side in ("Party", "Foes")
    ]
    assert texts(game) == ["Round 1. Initiative: Foes 4 then 5, Party 4 then 2. A tie was rolled again."]
    assert [side_notes(game.scene, side, game.initiative) for side in ("party", "foes")] == [["init. 2"], ["init. 5"]]


def test_where_no_dice_show_the_order_the_roster_gives_places():
    figures = man("Ada", (5, 5), real_dice=True), monster("Orc", (6, 5), real_dice=True)
    game = begun(*figures, settings={"order.ties": "party"})
    typed(game, 4, 4)
    assert texts(game)[0].endswith("A tie goes to Party.")
    assert [side_notes(game.scene, side, game.initiative) for side in ("party", "foes")] == [["goes 1st"], ["goes 2nd"]]
    game = begun(*figures, monster("Rat", (9, 9), side="rats", real_dice=True))
    typed(game, 3, 3, 5, 1, 6)
    assert [side_notes(game.scene, side, game.initiative)[0] for side in ("rats", "foes", "party")] == [
        "init. 5",
        "goes 2nd",
        "goes 3rd",
    ]
