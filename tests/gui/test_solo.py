"""Solo play in the window: the fog, iron mode, and the gallery that offers them."""

import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QApplication, QPushButton

from helpers.scripted import battle, man, monster
from helpers.three_rooms import level, waiting
from helpers.window_user import CTRL, FOES_FIRST, PARTY_FIRST, button, click, seed_rolling
from outflank.core.files.scenarios import difficulty, scenarios
from outflank.core.play.game.sides import odds_side
from outflank.gui.dialogs.thumbnail import thumbnail
from outflank.gui.dialogs.tile import PICTURE, strengths
from outflank.gui.features.players.feature import PlayersFeature
from outflank.gui.session import fog_reader, victories

HALL = {"width": 12, "height": 6, "walls": [[6, 0, 6, 5]]}


def solo(sit, *figures, dice=(), iron=False, **keys):
    """A fight in the fog that the party begins."""
    made = replace(battle(*figures, **{"rules": "classic", "map": HALL, **keys}), fog=True, iron=iron)
    at = sit(made, seed_rolling(*PARTY_FIRST, *dice))
    at.key("F6")
    return at


def orc(at, **keys):
    return monster("Orc", at, bot=True, **keys)


def offered(at):
    """All that the selected figure's strip and its menus say."""
    words = []
    for widget in at.window.strip.flow.widgets:
        words.append(widget.text())
        words += [each.text() for each in widget.menu().actions()] if widget.menu() else []
    return words


def test_undead_that_are_hidden_change_no_offer_and_no_refusal(sit):
    def seen(*lurkers):
        at = solo(sit, man("Ann", (1, 1), **{"class": "cleric"}), orc((10, 1)), *lurkers, add=["classes"])
        return at, (offered(at), at.controller.ready, at.window.hint.text)

    ghoul = monster("Ghoul", (4, 1), bot=True, kinds=["undead"])
    assert "Turn undead" in seen(ghoul)[1][0]
    assert seen({**ghoul, "hidden": True})[1] == seen()[1]


def test_with_no_enemy_in_sight_a_figure_can_be_moved_straight_from_an_idle_step(sit):
    at = sit(battle(man("Ann", (1, 1)), orc((7, 1)), rules="glory", map=HALL), seed_rolling(*PARTY_FIRST))
    at.key("F6")
    at.window.feature(PlayersFeature).toggle_fog()
    assert "move" not in at.battle.turn.allows and at.window.hint.text.startswith("No enemy is in sight. Drag")
    at.hold("Ann", (3, 1))
    assert at.board.pointer.drag.fits


def test_the_round_stops_at_the_same_step_whether_or_not_an_unseen_enemy_is_close(sit):
    def first_stop(orc_at):
        hall = {**HALL, "width": 40, "walls": [[6, 0, 6, 6]]}
        at = solo(sit, man("Ann", (5, 1)), orc(orc_at), rules="glory", map=hall)
        at.rest()
        return at.battle.turn, at.window.hint.text

    near, far = first_stop((6, 1)), first_stop((38, 1))
    assert near == far and "move" in near[0].allows


def test_a_blow_shows_its_own_dice_the_flanks_and_how_hurt_the_enemy_looks(sit):
    at = solo(sit, man("Ann", (1, 1)), orc((2, 1), hp=8), dice=((20, 19), (6, 5)))
    at.click("Orc")
    at.rest()
    card = at.window.cards.blind
    assert at.board.frame.layers.arcs.name == "Orc" and card.rows.rows[0].label == "Added to the d20"
    at.key("Return")
    told = " ".join(at.log)
    assert "Ann hits Orc (sword): 19" in told and "Orc takes 5 damage (5 on 1d6)." in told
    assert "needed" not in told and "hp left" not in told
    assert card.looks.text().startswith("Orc: badly hurt")


def test_the_end_lifts_the_fog_and_fighting_again_lays_it_on_a_clean_timeline(sit):
    way_out = [{"side": "party", "kind": "reach", "area": [0, 1, 1, 1]}]
    at = solo(sit, man("Ann", (1, 1)), orc((10, 1)), iron=True, goal=way_out)
    at.key("F10")
    assert "when the battle is over" in at.refusal and at.controller.known.get(1) is None
    at.drag("Ann", (0, 1))
    assert at.battle.over and at.controller.known[1].name == "Orc"
    assert [each.side for each in at.window.cards.result.says.sides] == ["party", "foes"]
    first = at.controller.game.moments[-1]
    at.press("Fight it again")
    game = at.controller.game
    assert at.controller.known.get(1) is None and game.iron
    assert [line for line in at.log if "Round" not in line] == [] and len(game.moments) == 2
    assert game.others[0].moments[-1] is first and game.moment.drawn > first.drawn


def test_the_goal_shows_through_the_fog(sit):
    at = solo(sit, man("Ann", (1, 1)), orc((10, 1)), goal=[{"side": "party", "kind": "reach", "area": [9, 2, 1, 1]}])
    assert at.colour_at((9.3, 2.3)) != at.colour_at((9.3, 0.3)) == at.colour_at((10.3, 1.3))


def test_iron_mode_takes_back_a_step_but_not_a_look_round_the_corner(sit):
    at = solo(sit, man("Ann", (4, 1)), man("Bo", (4, 2)), orc((10, 1)), iron=True)
    at.drag("Bo", (4, 0))
    at.key("Z", CTRL)
    assert at["Bo"].at == (4, 2)
    at.drag("Bo", (6, 5))
    at.key("Z", CTRL)
    assert at["Bo"].at == (6, 5) and "cannot be taken back" in at.refusal


@pytest.mark.parametrize("command", ["hit-points", "delete", "rules", "lab", "change-roll", "declare", "set-up"])
def test_iron_mode_refuses_the_referee_even_with_no_fog(sit, command):
    at = sit(replace(battle(man("Ann", (1, 1)), orc((9, 1))), iron=True), seed_rolling(*PARTY_FIRST))
    at.key("F6")
    before = at.controller.game.moment
    at.window.commands[command].trigger()
    assert "no referee" in at.refusal and at.controller.game.moment is before


def long_walk(sit, monkeypatch):
    monkeypatch.setattr(fog_reader, "AT_ONCE", 0)
    at = sit(battle(man("Ann", (8, 1)), orc((10, 1)), map=HALL))
    game = at.controller.game
    game.fight()
    for step in range(300):
        game.edit("A step", replace(game.battle, figures=(replace(at["Ann"], at=(1, step % 2)), at["Orc"])))
    at.controller.refresh()
    return at


def test_a_long_history_is_read_in_idle_time_and_shows_only_what_is_in_sight_meanwhile(sit, monkeypatch):
    at = long_walk(sit, monkeypatch)
    bar = at.window.feature(PlayersFeature).reading
    at.window.commands["fog"].trigger()
    assert [each.name for each in at.controller.known.figures] == ["Ann"] and not at.log
    while not at.controller.fog.view().explored:
        QApplication.processEvents()
    assert bar.isVisible() and (9, 1) not in at.controller.fog.view().explored
    at.until(lambda: not at.controller.solo.busy)
    assert (9, 1) in at.controller.fog.view().explored and at.log
    assert bar.progress.value() == 100 and not bar.isVisible()


@pytest.mark.parametrize("command, bar", [("fog", "reading"), ("players", "screen_reading")])
def test_the_reading_can_be_cancelled(sit, monkeypatch, command, bar):
    at = long_walk(sit, monkeypatch)
    bar = getattr(at.window.feature(PlayersFeature), bar)
    at.window.commands[command].trigger()
    while not bar.isVisible():
        QApplication.processEvents()
    click(button(bar, "Cancel"))
    assert not (bar.isVisible() or at.window.commands[command].isChecked())


def gallery_at(at, title):
    at.key("G", CTRL)
    click(next(tile for tile in at.dialog.tiles if tile.battle.title == title))
    return at.dialog


def test_the_gallery_starts_a_side_in_fog_and_iron_and_remembers_the_ticks(sit):
    at = sit()
    gallery = gallery_at(at, "Two ranks at the door")
    gallery.fog.click()
    gallery.iron.click()
    click(button(gallery, "Play as Hobgoblins"))
    assert at.controller.game.iron and at.controller.fog.side == "hobgoblins"
    assert at.controller.known.battle.title == "Two ranks at the door"
    at.window.documents.mark_saved()
    at.key("X")
    gallery = gallery_at(at, "Heavy gold")
    assert gallery.fog.isChecked() and gallery.iron.isChecked()
    at.window.documents.mark_saved()
    click(button(gallery, "Referee"))
    assert at.controller.refereeing


def test_a_victory_over_the_bots_is_marked_in_the_gallery(sit):
    way_out = [{"side": "party", "kind": "reach", "area": [0, 1, 1, 1]}]
    at = solo(sit, man("Ann", (1, 1)), orc((10, 1)), goal=way_out, title="Heavy gold")
    at.drag("Ann", (0, 1))
    assert victories.best_victory("Heavy gold", "party") == "Won in fog"
    assert victories.best_victory("Heavy gold", "foes") == ""


def test_a_victory_that_a_bot_won_for_the_player_is_not(sit):
    at = solo(sit, man("Ann", (1, 1)), orc((2, 1), hp=1), dice=((20, 19),))
    at.key("P")
    at.until(lambda: at.battle.over)
    assert at.battle.winner == "party" and victories.best_victory(at.battle.title, "party") == ""


def test_a_thumbnail_shows_no_ambush(qapp):
    def pictured(*lurkers):
        made = battle(man("Ann", (1, 1)), orc((3, 1)), *lurkers, map=HALL)
        return thumbnail(made, PICTURE, 1).toImage(), strengths(made)

    behind_the_wall, in_sight = monster("Ogre", (9, 1)), monster("Ogre", (4, 3))
    assert pictured(behind_the_wall) == (pictured()[0], "1 v ?")
    assert pictured(in_sight)[0] != pictured()[0] and pictured(in_sight)[1] == "1 v 2"


def test_every_scenario_has_a_difficulty():
    assert all(difficulty(each.title, odds_side(each)) for each in scenarios())


GHOUL = {
    "hd": "2",
    "kinds": ["undead"],
    "powers": [{"save": "paralysis", "does": "paralysed", "lasts": "3 turns"}],
    "bot": True,
}


def test_what_turning_needs_is_not_guessed_at_in_the_fog(sit):
    at = solo(sit, man("Ann", (1, 1), cls="cleric", level=3), monster("Ghoul", (4, 1), **GHOUL))
    at.press("Turn undead")
    assert at.card.subtitle.text() == ""
    at.key("Escape")
    at.key("F10")
    at.click("Ann")
    at.press("Turn undead")
    assert at.card.subtitle.text() == "Ghoul: 7 on 2d6."


def test_an_enemy_that_is_aimed_at_is_described_once(sit):
    at = solo(sit, man("Ann", (1, 1)), orc((2, 1)))
    at.click("Orc")
    at.rest()
    assert at.window.cards.blind.looks.text().startswith("Orc: unhurt") and at.window.cards.about.isHidden()


def test_the_enemys_turn_says_who_is_paralysed_and_a_helpless_party_does_not_explore(sit):
    figures = (
        man("Ann", (1, 1), hp=9),
        man("Bo", (1, 4)),
        monster("Ghoul", (2, 1), attacks=["1"], tactics="plain", **GHOUL),
    )
    at = sit(battle(*figures, rules="classic"), seed_rolling(*FOES_FIRST, (20, 18), (20, 2)))
    at.key("F6")
    at.until(lambda: at.controller.ready)
    assert at.window.footer.recap.text() == "The enemy’s turn: Ghoul hit Ann for 1. Ann is paralysed for 3 turns."
    ann, bo, ghoul = at.battle.figures
    at.controller.edit("Bo falls", lambda scene: replace(scene.battle, figures=(ann, replace(bo, hp=0), ghoul)))
    result = at.window.cards.result
    assert (result.headline.text(), result.why.text()) == ("Defeat for Party", "None of them is left able to fight.")
    assert result.again.isVisible() and not result.go_on.isVisible()


@pytest.mark.parametrize("iron", [False, True])
def test_iron_mode_leaves_surprise_to_the_rules(sit, iron):
    made = level(man("Ada", (4, 7)), waiting("Orc", (9, 7), 1, bot=True))
    at = sit(replace(made, exploring=True, fog=True, iron=iron))
    shown = {each.text() for each in at.window.findChildren(QPushButton) if each.isVisible()}
    assert "Roll reaction" in shown and ("Roll surprise" in shown) is not iron
    assert at.window.hint.text.endswith("click a door to open it.")
