"""Threat on the board, the order of play and the recap, and how the window shares out its room."""

import pytest

from helpers.scripted import battle, man, monster
from helpers.window_user import FOES_FIRST, SHIFT, seed_rolling
from outflank.gui.base import theme
from outflank.gui.base.theme import qcolor
from outflank.gui.board.layers import Layers

OGRE = monster("Ogre", (15, 5), move=30, attacks=["1d10"], thac0=19)


def test_a_drag_warns_of_a_charge_and_says_when_a_square_is_safe(sit):
    at = sit(battle(man("Ada", (5, 5)), OGRE))
    at.hold("Ada", (7, 5))
    assert at.callouts[1:] == ["Nobody can reach Ada here"]
    at.hold("Ada", (7, 5))  # a second press puts it down
    at.hold("Ada", (9, 5))
    # 12 faces hit for 1d10 + 1, and a 20 adds 1d6: 4.075.
    assert at.callouts[1:] == ["1 can reach Ada here: 4.1 hp to expect", "Ogre charges: 60% to hit, 4.1 hp"]


def test_turning_a_dragged_figure_changes_the_threat(sit):
    at = sit(battle(man("Ada", (2, 5)), man("Bow", (18, 5), "W", "foes", weapon="bow")))
    at.hold("Ada", (3, 5))
    assert at.callouts[-1].startswith("Bow shoots: 55% to hit")
    at.wheel((3, 5), 4)
    assert at.callouts[-1].startswith("Bow shoots from behind: 65% to hit")


def test_the_fog_warns_only_of_those_in_sight_and_tells_no_numbers(sit):
    lurker = monster("Lurker", (9, 9), hidden=True)
    at = sit(battle(man("Ada", (5, 5)), monster("Orc", (10, 5)), lurker, rules="classic"), seed_rolling((6, 6), (6, 1)))
    at.key("F10")
    at.key("F6")
    at.until(lambda: at.controller.ready)
    at.hold("Ada", (4, 4))
    words = " ".join(at.callouts)
    assert "Orc can reach it" in words and "Lurker" not in words and "%" not in words


def test_a_group_that_is_waiting_is_neither_a_threat_nor_called_harmless(sit):
    at = sit(battle(man("Ada", (5, 5)), monster("Orc", (9, 5), waiting=True)))
    at.hold("Ada", (6, 5))
    assert len(at.callouts) == 1


def test_pointing_at_an_enemy_shows_its_own_card_and_where_it_can_strike(sit):
    at = sit(battle(man("Ada", (2, 5)), OGRE))
    at.click("Ada")
    at.point("Ogre")
    assert at.colour_at((8.5, 5.5)).green() < qcolor(theme.FLOOR).green() - 15
    assert at.colour_at((7.5, 5.5)) == qcolor(theme.FLOOR)
    assert at.board.frame.layers == Layers(zones=at["Ogre"]) and at.controller.subject is None
    assert at.window.cards.about.title.text() == "Ogre"
    assert [words for _, words in at.board.frame.legend][-2:] == ["strike", "charge"]


def test_the_danger_overlay_shades_the_board_and_names_the_gaps(sit):
    at = sit(battle(man("Ada", (5, 5)), monster("Orc", (6, 5), move=0), monster("Wolf", (2, 5), "E", move=15)))
    at.press("Danger")
    assert at.colour_at((3.5, 3.5)).green() < qcolor(theme.FLOOR).green() - 15
    assert at.colour_at((12.5, 5.5)) == qcolor(theme.FLOOR)
    assert at.callouts == ["Gaps in the line", "Ada: rear open to Wolf"]


def test_arcs_are_not_shown_where_they_are_worth_nothing(sit):
    at = sit(battle(man("Ada", (5, 5), ac=9), monster("Orc", (6, 5)), rules="classic"))
    at.point("Ada")
    assert at.colour_at((7.2, 5.5)) == qcolor(theme.FLOOR)


def test_a_round_opens_with_nothing_aimed(sit):
    at = sit(battle(man("Ada", (5, 5), oil=2), monster("Orc", (9, 5))), seed_rolling((6, 6), (6, 1)))
    at.key("F6")
    assert at.controller.selected == 0 and at.controller.subject is None and at.callouts == []


def test_the_enemys_turn_is_summed_up_until_something_is_done(sit):
    foes = monster("Orc", (6, 5), bot=True, attacks=["3"]), monster("Elk", (18, 5), bot=True, move=20)
    at = sit(battle(man("Ada", (5, 5)), *foes, rules="classic"), seed_rolling(*FOES_FIRST, (20, 15)))
    at.key("F6")
    at.until(lambda: at.controller.ready)
    assert (
        at.window.footer.recap.isVisible()
        and at.window.footer.recap.text() == "The enemy’s turn: Orc hit Ada for 3. Elk moved."
    )
    at.key("Return")
    assert at.window.log.isVisible() and not at.window.footer.recap.isVisible()


def test_old_news_is_not_summed_up_again_after_a_turn_is_let_pass(sit):
    figures = man("Ada", (2, 5), oil=1), monster("Elk", (18, 5), move=20, bot=True)
    at = sit(battle(*figures, rules="classic"), seed_rolling(*FOES_FIRST, (6, 6), (6, 1)))
    at.key("F6")
    at.until(lambda: at.controller.ready)
    assert at.window.footer.recap.text() == "The enemy’s turn: Elk moved."
    at.key("Space", SHIFT)
    assert (at.battle.round, at.battle.turn.side, at.window.footer.recap.text()) == (2, "party", "")


@pytest.mark.parametrize("width", [900, 1100, 1366, 1920])
def test_the_four_steps_and_whose_turn_it_is_show_at_any_width(sit, width):
    at = sit()
    at.key("F6")
    at.window.resize(width, 768)
    at.rest()
    order = at.window.top_bar.order
    pieces = order.laid_out()
    assert [piece.text for piece, _, _ in pieces][:6] == [
        "Round 1",
        "Missiles",
        "Movement",
        "Melee",
        "Magic",
        "Orcs to act",
    ]
    assert all(order.rect().contains(rect) and rect.width() > 30 for _, rect, _ in pieces)


def test_a_loss_reads_as_a_loss(sit):
    figures = man("Ada", (5, 5), hp=1), monster("Orc", (6, 5), bot=True)
    at = sit(battle(*figures, rules="classic"), seed_rolling(*FOES_FIRST, (20, 15)))
    at.key("F6")
    at.until(lambda: at.battle.over)
    assert at.window.top_bar.order.whose == "Defeat for Party"


def test_the_board_has_half_of_a_small_window_and_the_open_log_has_room_beside_the_chance_line(sit):
    at = sit()
    at.window.resize(1366, 768)
    at.key("F6")
    at.rest()
    line = at.window.log.fontMetrics().height()
    assert 2 * at.board.width() * at.board.height() >= 1366 * 768 and at.window.log.height() >= 2 * line
    at.window.commands["forecast"].trigger()
    at.rest()
    assert at.window.timeline.isVisible() and at.window.log.height() >= 3 * line


def test_the_view_frames_the_fight_and_not_those_who_wait_elsewhere(sit):
    figures = man("Ada", (5, 5)), monster("Orc", (9, 5)), monster("Far", (55, 55), waiting=True, group="far")
    at = sit(battle(*figures, map={"width": 60, "height": 60, "walls": [[0, 30, 60, 30]]}))
    at.key("F")
    at.key("F6")
    assert at.board.camera.scale > 50 and at.board.rect().contains(at.pixel("Orc"))
