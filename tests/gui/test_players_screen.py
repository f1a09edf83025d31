from itertools import groupby

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtWidgets import QApplication

from helpers.look_alike_battles import SECRET_WORDS, TWO_ROOMS, bare, riddled, show, words_in
from helpers.scripted import battle, man, monster
from helpers.window_user import CTRL, PARTY_FIRST, RIGHT, click, retype, seed_rolling
from outflank.core.model.battle import Action, Event
from outflank.core.play.fog.memory import is_watched
from outflank.core.play.game.game import Game
from outflank.gui.base import theme
from outflank.gui.base.theme import qcolor
from outflank.gui.features.bots.feature import BotsFeature
from outflank.gui.features.players.feature import PlayersFeature
from outflank.gui.paint import lettering

SEED = seed_rolling(*PARTY_FIRST)


def shown(screen):
    QApplication.processEvents()
    return screen.grab().toImage(), words_in(screen)


def colour_at(screen, point):
    return shown(screen.board)[0].pixelColor(screen.board.squares.map(QPointF(*point)).toPoint())


@pytest.mark.parametrize("dark", [False, True])
def test_battles_that_differ_only_in_secrets_give_the_same_pixels_and_words(sit, dark):
    seen = []
    for made in (bare(dark), riddled(dark)):
        at = sit(made, SEED)
        screen = show(at)
        frames = [shown(screen)]
        game = at.controller.game
        at.controller.attempt(game.fight)
        frames.append(shown(screen))
        while "move" not in game.battle.turn.allows:
            at.controller.attempt(game.end_turn)
        frames.append(shown(screen))
        at.click("Orc")
        at.hold("Berta", (7, 7))  # where the ambusher stands
        frames.append(shown(screen))
        assert frames[-1][0] != frames[-2][0], "the path is previewed"
        at.key("Escape")
        at.let_go()
        at.drag("Berta", (2, 6))
        game.moments[-1] = replace(game.moment, events=(*game.moment.events, Event("note", made.notes)))
        at.controller.refresh()
        frames.append(shown(screen))
        seen.append(frames)
    assert seen[0] == seen[1]
    words = seen[1][-1][1]
    assert "Party to act" in words and "Berta moves" in words and not [each for each in SECRET_WORDS if each in words]


def test_fog_lifts_as_a_door_opens_fades_as_it_shuts_and_returns_on_undo(sit):
    at = sit(battle(man("A", (1, 2)), monster("Orc", (8, 0)), map=TWO_ROOMS))
    screen, beyond = show(at), (5.5, 2.7)
    assert colour_at(screen, beyond) == qcolor(theme.FOG)
    at.click((5.0, 2.5))
    assert colour_at(screen, beyond) == qcolor(theme.FLOOR)
    at.click((5.0, 2.5))
    assert qcolor(theme.FOG).lightness() < colour_at(screen, beyond).lightness() < qcolor(theme.FLOOR).lightness()
    at.key("Z", CTRL)
    at.key("Z", CTRL)
    assert colour_at(screen, beyond) == qcolor(theme.FOG)


def test_a_calibrated_square_is_one_inch_and_the_map_keeps_still(sit):
    at = sit(battle(man("A", (10, 10))))
    screen = show(at)
    controls, display = at.window.feature(PlayersFeature).controls, screen.screen().size()
    controls.true_size.click()
    controls.diagonal.setValue(22)
    inch = (display.width() ** 2 + display.height() ** 2) ** 0.5 / 22
    image, y = shown(screen.board)[0], int(screen.board.squares.map(QPointF(0, 8.5)).y())
    lined = groupby(range(image.width()), lambda x: image.pixelColor(x, y) == qcolor(theme.GRID))
    lines = [next(xs) for on, xs in lined if on]
    assert len(lines) > 8 and abs(lines[-1] - lines[0] - inch * (len(lines) - 1)) <= 1
    before = screen.board.squares
    at.drag("A", (2, 2))
    assert screen.board.squares == before
    at.click((4, 15), RIGHT)
    next(each for each in QApplication.activePopupWidget().actions() if "Centre" in each.text()).trigger()
    QApplication.activePopupWidget().close()
    assert screen.board.middle == QPointF(4.5, 15.5)
    at.key("F9")
    assert show(at).board.inch == pytest.approx(inch)


def test_it_fills_a_display_follows_a_new_battle_and_closes_with_the_window(sit):
    at = sit(bare())
    screen = show(at)
    at.window.feature(PlayersFeature).controls.full.click()
    assert screen.isFullScreen()
    next_one = battle(monster("Orc", (9, 9)), man("Zoë <b>", (1, 1), side="guards"))
    at.controller.load(Game.of(replace(next_one, players="guards"), 1))
    assert "Guards\nZoë <b> 20/20" in words_in(screen)
    at.window.shell.events.closed.emit()
    assert at.window.feature(PlayersFeature).updater is None and not at.window.commands["players"].isChecked()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [each for each in QApplication.topLevelWidgets() if each.windowTitle() == "Players’ screen"]


def test_an_animation_shows_only_what_the_party_sees(sit):
    at = sit(riddled(), SEED)
    screen = show(at)
    at.board.animation.set_speed("Slow")
    at.controller.attempt(at.controller.game.fight)
    at.window.feature(BotsFeature).runner.play_round()
    ids, words = set(), set()

    def watch():
        if script := screen.board.animation.script:
            ids.update(script.motions)
            words.update((effect.text, effect.at) for effect in script.effects)
        at.board.animation.skip()
        return not at.window.feature(BotsFeature).runner.playing

    at._qtbot.waitUntil(watch, timeout=60_000)
    assert at["Orc"].id in ids and at["Wyrm"].id not in ids
    assert not [text for text, where in words if where == at["Orc"].centre and text.startswith("−")]


# Solo play


def fogged(sit, made):
    at = sit(replace(made, hint="", notes=made.notes), SEED)
    at.key("F10")
    return at


def tooltips(at):
    views = at.window.roster.model(), at.window.log.model()
    tips = [each.index(row).data(Qt.ItemDataRole.ToolTipRole) for each in views for row in range(each.rowCount())]
    tips += [
        views[0].index_of(each.id).data(Qt.ItemDataRole.ToolTipRole)
        for each in at.battle.figures
        if at.controller.known.get(each.id)
    ]
    return tips + [at.board.explanation(QPointF(at.pixel(square))) for square in at.battle.map.squares((0, 0, 20, 14))]


@pytest.mark.parametrize("dark", [False, True])
def test_in_solo_play_the_whole_window_is_the_same_whatever_the_secrets(sit, dark):
    seen = []
    for made in (bare(dark), riddled(dark)):
        at, frames = fogged(sit, made), []

        def look(at=at, frames=frames):
            at.rest()
            frames.append((words_in(at.window), tooltips(at), at.window.grab().toImage()))

        look()
        at.key("F6")
        for where in ("Orc", (14, 4), (7, 7)):
            at.click("Aldric")
            at.click(where)
            look()
        while "move" not in at.battle.turn.allows:
            at.key("Space")
        at.hold("Berta", (7, 7))
        look()
        at.key("Escape")
        at.let_go()
        at.click((8.0, 4.5))  # the secret door
        look()
        seen.append(frames)
    for one, other in zip(*seen, strict=True):
        assert one == other
    assert "Aldric against Orc" in seen[1][1][0]


def test_a_solo_fight_in_the_fog_can_be_fought_and_the_fog_lifted(sit):
    at = fogged(sit, riddled())
    assert [figure.bot for figure in at.battle.figures] == [False, False, True, True, True]
    at.key("F6")
    while at["Aldric"].id not in at.controller.ready or "melee" not in at.battle.turn.allows:
        at.key("Space")
    at.click("Aldric")
    at.click("Orc")
    at.press("Attack")
    assert any(line.startswith(("Aldric hits Orc (sword): ", "Aldric misses Orc (sword): ")) for line in at.log)
    assert (at["Orc"].max_hp, at["Orc"].notes, at["Berta"].notes) == (17, "Its blade is poisoned.", "A traitor.")
    at.key("R", CTRL)
    assert "F10" in at.refusal and at.dialog is None
    at.key("F10")
    assert any("needed" in line or "natural" in line for line in at.log) and "Wyrm" in words_in(at.window)


def test_the_odds_can_be_had_against_enemies_in_sight(sit):
    at = fogged(sit, riddled())
    at.window.commands["fog-numbers"].trigger()
    at.click("Aldric")
    at.click("Orc")
    assert at.card.headline.text() == "50%"  # THAC0 19 against AC 8 needs 11
    assert not [word for word in SECRET_WORDS if word in words_in(at.window) + str(tooltips(at))]


def test_a_question_about_an_unseen_attacker_does_not_name_it(sit):
    knight = man("A", (2, 2), shield="large", real_dice=True)
    lurker = monster("Lurker", (9, 2), weapon="bow", infravision=True, thac0=2, real_dice=True)
    at = sit(battle(knight, lurker, map={"dark": True}, rules="classic"))
    at.key("F10")
    at.controller.hand_over({at["Lurker"].id}, False)
    assert at.controller.attempt(lambda: at.controller.game.act(Action("attack", at["Lurker"].id, at["A"].id))), (
        at.refusal
    )
    at.controller.hover(at["A"].id)
    assert at.controller.game.request and "Lurker" not in words_in(at.window)


def test_it_says_who_of_the_party_is_to_roll_and_nothing_of_an_enemys_roll(sit):
    at = sit(battle(man("Ada", (2, 2)), monster("Orc", (3, 2)), rules="classic"))
    screen = show(at)
    at.controller.use_real_dice({at["Ada"].id, at["Orc"].id}, True)
    at.key("F6")
    assert "Ada to roll 1d6" in words_in(screen)
    at.type(6)
    assert at.controller.game.request and "to roll" not in words_in(screen)
    at.type(1)
    at.click("Orc")
    at.key("Return")
    assert "Ada to roll 1d20" in words_in(screen)


def test_it_says_nothing_of_the_roll_of_one_of_the_party_whom_it_does_not_show(sit):
    at = sit(battle(man("Ada", (2, 2), hidden=True, real_dice=True), man("Bo", (2, 3)), monster("Orc", (9, 2))))
    screen = show(at)
    at.controller.attempt(lambda: at.controller.game.call_for_saves([at["Ada"].id], "poison", 0))
    assert at.controller.game.request and "Ada" not in shown(screen)[1]


def test_it_names_the_columns_and_rows_where_they_are(sit, monkeypatch):
    written, write = {}, lettering.write
    monkeypatch.setattr(
        lettering, "write", lambda *told, **more: (written.update({told[3]: told[1:3]}), write(*told, **more))
    )
    shown(show(sit(battle(man("Ada", (1, 2)), map={"width": 6, "height": 5}))))
    assert [written[letter][0] for letter in "ACF"] == [0.5, 2.5, 5.5] and "G" not in written
    assert [written[number][1] for number in "15"] == [0.5, 4.5] and "6" not in written


def test_what_is_edited_in_a_dialog_after_the_screen_is_closed_is_not_taken_as_seen(sit):
    at = sit(battle(man("Ada", (2, 2), side="party"), monster("Orc", (8, 2))))
    show(at)
    at.controller.move(at["Ada"], (3, 2))
    assert is_watched(at.battle)
    at.window.feature(PlayersFeature).close_screen()
    at.window.editors.edit_figure(at["Orc"].id)
    retype(at.dialog.form.fields["name"].widget, "Ambusher")
    click(at.dialog.ok)
    assert at["Ambusher"] and not is_watched(at.battle)
