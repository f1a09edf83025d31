"""Bots in the window."""

from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from helpers.scripted import battle, man, monster
from helpers.window_user import CTRL, FOES_FIRST, PARTY_FIRST, RIGHT, click, seed_rolling
from outflank.gui.features.bots.feature import BotsFeature


def duel(sit, *more, dice=PARTY_FIRST, **orc):
    at = sit(
        battle(man("Ada", (2, 5), hp=60), monster("Orc", (9, 5), hp=60, **orc), *more, rules="classic"),
        seed_rolling(*dice),
    )
    at.press("Fight")
    return at


def settle(at, qtbot):
    qtbot.waitUntil(
        lambda: not (at.window.feature(BotsFeature).runner.playing or at.window.feature(BotsFeature).runner.idle.busy),
        timeout=120_000,
    )


def order(at, *path):
    menu = at.window.feature(BotsFeature).button.menu()
    menu.popup(QPoint(50, 50))
    at.pick_from(menu, *path)


def test_a_bots_side_plays_itself_gives_its_reasons_and_hands_back(sit, qtbot):
    at = duel(sit, bot=True, tactics="plain")
    at.key("Space")
    settle(at, qtbot)
    assert (at["Orc"].at[0], at.battle.round, at.battle.turn.side) == (3, 2, "party")
    assert at.window.log.lines.reasons[at.log.index("Orc moves 30 ft, to D5.")] == "goes for Ada, the nearest"


def test_one_undo_goes_back_past_the_bots_and_they_wait(sit, qtbot):
    at = duel(sit, bot=True, tactics="plain")
    before = at.controller.game.moment
    at.key("Space")
    settle(at, qtbot)
    after = at.controller.game.moment
    at.key("Z", CTRL)
    settle(at, qtbot)
    assert at.controller.game.moment is before
    at.key("Y", CTRL)
    assert at.controller.game.moment is after


def test_a_dozen_goblins_take_their_turn_in_one_click(sit, qtbot):
    goblins = [monster(f"Goblin {n}", (14, 2 + n), tactics="berserk") for n in range(12)]
    at = duel(sit, *goblins, dice=FOES_FIRST)
    assert at.window.feature(BotsFeature).button.text() == "Let the bot play"
    at.actions = 0
    at.press("Let the bot play")
    settle(at, qtbot)
    assert all(at[f"Goblin {n}"].at[0] < 14 for n in range(12))
    assert (at.actions, at.battle.turn.side, at["Ada"].at) == (1, "party", (2, 5))


def test_step_round_and_end(sit, qtbot):
    at = duel(sit)
    cursor = at.controller.game.cursor
    order(at, "Let a bot take one step")
    settle(at, qtbot)
    assert at.controller.game.cursor == cursor + 1
    order(at, "Let bots play the round")
    settle(at, qtbot)
    assert at.battle.round == 2
    order(at, "Let bots finish the fight")
    settle(at, qtbot)
    assert at.battle.winner in ("party", "foes")


def test_the_window_stays_live_and_the_bots_can_be_stopped(sit, qtbot):
    at = duel(sit)
    at.key("P", CTRL | Qt.KeyboardModifier.ShiftModifier)
    qtbot.waitUntil(lambda: at.controller.game.cursor > 4)
    click(at.window.feature(BotsFeature).button)
    stopped = at.controller.game.moment
    qtbot.wait(60)
    assert at.controller.game.moment is stopped and not at.battle.over


def test_a_side_is_handed_over_and_one_figure_taken_back(sit, qtbot):
    at = duel(sit, monster("Elk", (9, 9)))
    order(at, "Who plays Foes", "Berserk")
    assert [(at[name].bot, at[name].tactics) for name in ("Orc", "Elk")] == [(True, "berserk")] * 2
    at.click("Elk", RIGHT)
    at.pick_from(QApplication.activePopupWidget(), "Who plays it", "You")
    at.key("Space")
    settle(at, qtbot)
    assert at["Orc"].at != (9, 5) and at["Elk"].at == (9, 9)
    assert at.controller.ready == {at["Elk"].id}


def test_a_figure_is_handed_over_in_the_middle_of_a_question(sit, qtbot):
    at = sit(battle(man("Ada", (5, 5)), man("Bo", (6, 5), "W", "foes", shield="small", hp=3)))
    at.click("Ada")
    at.type(18)
    at.type(6)
    order(at, "Who plays Foes", "A bot")
    settle(at, qtbot)
    assert at.controller.game.request is None and at["Bo"].hp == 3


def test_a_persons_reaction_is_still_asked_while_bots_play(sit, qtbot):
    start = battle(
        man("Ada", (2, 5), weapon="halberd"),
        monster("Orc", (8, 5), bot=True, tactics="plain"),
        rules="classic",
        add=["reach"],
    )
    at = sit(start, seed_rolling(*FOES_FIRST))
    at.press("Fight")
    settle(at, qtbot)
    at.press("Let it close")
    settle(at, qtbot)
    assert at["Orc"].at[0] == 3 and at.battle.turn.side == "party"


def test_suggest_shows_three_moves_and_a_click_makes_one(sit):
    at = sit(battle(man("Ada", (5, 5)), monster("Orc", (6, 5))), seed_rolling(*PARTY_FIRST))
    at.press("Fight")
    at.skip_to("party", "melee")
    at.press("Suggest")
    buttons = at.window.feature(BotsFeature).suggestions.buttons
    assert [each.text().partition(": ")[2] for each in buttons] == ["55% to hit", "60% to hit", "65% to hit"]
    click(buttons[1])
    assert any("(feint" in line for line in at.log) and not at.window.feature(BotsFeature).suggestions.isVisible()


def test_a_suggestion_names_its_spell(sit):
    mage = man("Mage", (2, 5), cls="magic-user", level=2, memorised=["sleep", "magic missile"])
    orcs = (monster(f"Orc {n}", (12, 4 + n), hp=4) for n in (1, 2))
    at = sit(battle(mage, *orcs, rules="classic"), seed_rolling(*PARTY_FIRST))
    at.press("Fight")
    at.press("Suggest")
    said = [each.text()[3:] for each in at.window.feature(BotsFeature).suggestions.buttons]
    assert said[0] == "Sleep: Mage hopes to catch Orc 1 and Orc 2"
    assert any(each.startswith("Magic missile: Mage singles out Orc") for each in said)


def test_an_eager_space_bar_does_not_skip_the_bots_turn(sit, qtbot):
    at = duel(sit, bot=True, tactics="plain")
    at.key("Space")
    at.key("Space")
    settle(at, qtbot)
    assert at["Orc"].at[0] == 3


def test_taking_a_side_back_ends_an_order_to_play_it_out(sit, qtbot):
    at = duel(sit)
    at.key("P", CTRL | Qt.KeyboardModifier.ShiftModifier)
    qtbot.waitUntil(lambda: at.controller.game.cursor > 4)
    order(at, "Who plays Party", "You")
    settle(at, qtbot)
    assert not at.battle.over


def test_playing_a_side_stops_at_the_next_step(sit, qtbot):
    at = sit(
        battle(man("Ada", (2, 5), weapon="bow"), monster("Orc", (9, 5), hp=99, move=0)), seed_rolling(*PARTY_FIRST)
    )
    at.press("Fight")
    at.key("P")
    settle(at, qtbot)
    assert at["Ada"].ammo == 19 and at["Ada"].at == (2, 5) and at.battle.turn.step == "Movement"


def test_bots_are_not_set_playing_in_the_past_of_an_iron_game(sit, qtbot):
    at = sit(replace(battle(man("Ada", (2, 5), hp=60), monster("Orc", (3, 5), hp=60), rules="classic"), iron=True))
    at.key("P", Qt.KeyboardModifier.ShiftModifier)
    settle(at, qtbot)
    at.window.replay.go_to(1)
    moments = list(at.controller.game.moments)
    at.key("P")
    settle(at, qtbot)
    assert at.refusal.startswith("In iron mode the past") and at.controller.game.moments == moments
