"""The referee's own rolls: called saves, and any dice."""

import pytest

from helpers.scripted import battle, man, monster
from helpers.window_user import CTRL, SHIFT, click, seed_rolling
from outflank.core.errors import BadInput
from outflank.core.play.game.free_dice import throw
from outflank.gui.features.referee.feature import RefereeFeature


def three(**keys):
    return battle(man("Ada", (5, 5), **keys), man("Bo", (5, 6)), man("Cy", (5, 7)))


def notice(at):
    return at.window.feature(RefereeFeature).bar.notice.words.text()


def test_everyone_selected_saves_in_two_actions_and_those_who_fail_can_be_hurt(sit):
    at = sit(three(), seed_rolling((20, 15), (20, 14), (20, 3)))  # a first-level fighter needs 15 against breath
    at.key("A", CTRL)
    at.actions = 0
    at.press("Saving throw…")
    at.press("Breath")
    assert at.actions == 2
    assert at.log[-3] == "Ada saves against breath: 15, needed 15, passed."
    assert notice(at) == "Bo and Cy fail."
    at.press("Select them")
    at.key("H")
    at.write("-4")
    at.key("Return")
    assert [each.hp for each in at.battle.figures] == [20, 16, 16]


def test_a_called_save_is_typed_by_a_figure_on_real_dice(sit):
    at = sit(three(real_dice=True), seed_rolling((20, 20), (20, 20)))
    at.key("A", CTRL)
    at.key("V", SHIFT)
    at.press("Poison")
    assert at.window.prompt.question.text() == "Ada saves against poison: roll 1d20; it needs 12 or more."
    at.type(11)
    assert notice(at) == "Ada fails."


def test_the_saves_on_a_card_are_labelled_and_a_click_rolls_one(sit):
    at = sit(three(), seed_rolling((20, 9)))
    at.click("Bo")
    at.leave_the_board()
    listing = at.window.cards.about.rows
    number = [row.label for row in listing.rows].index("Saves against")
    cells = ", ".join(map(" ".join, listing.rows[number].cells))
    assert cells == "Poison 12, Wands 13, Paralysis 14, Breath 15, Spells 16"
    click(listing, listing.parts(number)[2].center())
    assert at.log[-1] == "Bo saves against paralysis: 9, needed 14, failed."


def test_any_dice_are_rolled_for_the_referee_alone(sit):
    at = sit(battle(man("Ada", (5, 5)), monster("Orc", (9, 5))), seed_rolling((6, 2), (6, 5), (20, 17)))
    at.key("Slash")
    at.write("2d6+1")
    at.key("Return")
    assert notice(at) == at.log[-1] == "2d6+1: (2 + 5) + 1 = 8"
    at.press("d20")
    assert at.log[-1] == "d20: 17" and at.controller.game.moment.events[0].public == ""


def test_dice_are_summed_and_multiplied():
    seed = seed_rolling((6, 2), (6, 5), (4, 3))
    assert throw("2D6 - d4 x 10", seed, 0) == ("2d6−d4×10: ((2 + 5) − 3) × 10 = 40", 3)
    assert throw("2d6", seed, 0).words == "2d6: 2 + 5 = 7"


@pytest.mark.parametrize("text", ["", "7", "d", "2d6+", "d6++1", "9999d6", "d6x", "banana", "d6+" * 20 + "1"])
def test_what_is_not_dice_is_refused(text):
    with pytest.raises(BadInput):
        throw(text, 1, 0)
