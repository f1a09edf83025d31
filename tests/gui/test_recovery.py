"""Nothing is lost: recovery, earlier copies, second windows and unexpected errors, as the referee meets them."""

import errno
import os
import sys
import threading

import pytest
from PySide6.QtWidgets import QMessageBox

from helpers.scripted import battle, man
from helpers.window_user import CTRL, button, click, when_asked, will_name
from outflank.core.engine import blow, run
from outflank.core.files.opening import open_game, save_game
from outflank.core.play.game.bot_player import BotPlayer
from outflank.gui import app
from outflank.gui.base import user_data
from outflank.gui.features.bots.feature import BotsFeature
from outflank.gui.features.recovery.autosave import Autosave, Recovery
from outflank.gui.features.recovery.error_handler import ErrorHandler
from outflank.gui.session import controller


@pytest.fixture
def start(sit, monkeypatch):
    """A window as the program starts it."""
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)

    def at(*battle):
        at = sit(*battle)
        at.mishaps, at.autosave = ErrorHandler(at.window.shell), Autosave(at.window.shell)
        at.recovery = Recovery(at.window.shell, at.autosave)
        at.recovery.offer_next()
        return at

    return at


def duel():
    return battle(man("Ada", (5, 5)), man("Bo", (6, 5), "W", "foes", shield="small", hp=10), title="Duel <b>")


def strike(at):
    at.click("Ada")
    at.type(18)
    at.type(4)


def cut_off(at):
    """What a kill leaves: the files, and no locks."""
    at.autosave.saver.wait()
    at.autosave.saver = None
    at.autosave.end()
    at.window.documents.release_file()


def autosaves(suffix="autosave"):
    return list((user_data.folder() / "autosave").glob(f"*.{suffix}"))


def answer(text, asked=None):
    when_asked(lambda box: (asked is None or asked.append(box.text()), click(button(box, text))))


def save_as(at, path):
    will_name(path)
    at.key("S", CTRL)


def test_a_fight_that_was_cut_off_comes_back_at_its_prompt_and_saves_to_its_own_file(start, tmp_path):
    first = start(duel())
    save_as(first, tmp_path / "duel")
    strike(first)
    cut_off(first)

    at = start()
    assert at.recovery.notice.words.text().startswith("“Duel <b>” was cut off in set-up")
    at.press("Carry on with it")
    assert at.log == first.log and at.window.isWindowModified() and not at.recovery.notice.isVisible()
    at.press("Take 4 damage")
    at.key("S", CTRL)
    assert open_game(tmp_path / "duel.outflank").battle.figures[1].hp == 6
    at.autosave.saver.wait()
    assert autosaves() == [at.autosave.saver.path]
    assert at.window.close() and not list((user_data.folder() / "autosave").iterdir())


def test_a_step_made_as_the_window_closes_leaves_no_autosave(start):
    at = start(duel())
    assert at.window.close()
    at.controller.attempt(at.controller.game.fight)
    assert at.autosave.saver is None and not autosaves()


def test_a_running_windows_autosave_is_not_offered_and_a_game_only_looked_at_has_none(start):
    first = start(duel())
    first.click("Ada")
    assert not autosaves()
    first.type(18)
    first.autosave.saver.wait()
    assert autosaves() and not start().recovery.notice.isVisible()


def test_an_offer_that_is_put_off_comes_again_and_one_that_is_discarded_does_not(start):
    strike(first := start(duel()))
    cut_off(first)
    start().press("Later")
    at = start()
    answer("&Yes")
    at.press("Discard…")
    assert not autosaves() and not at.recovery.notice.isVisible()


def test_a_damaged_autosave_gives_what_it_can_and_is_kept(start):
    first = start(duel())
    first.click("Ada")
    first.type(18)
    first.autosave.saver.wait()
    first.type(4)
    cut_off(first)
    (path,) = autosaves()
    path.write_bytes(damaged := path.read_bytes()[:-1] + b"!")
    at = start()
    assert "the last steps are missing" in at.recovery.notice.words.text()
    at.press("Carry on with it")
    assert at.controller.game.request.why == "Damage by Ada"
    assert [each.read_bytes() for each in autosaves("damaged")] == [damaged]


def test_an_autosave_that_cannot_be_written_says_so_until_it_can(start, qtbot, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "")

    at = start(duel())
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        strike(at)
        qtbot.waitUntil(at.autosave.notice.isVisible, timeout=30_000)
        at.autosave.saver.wait()
    assert "the disk is full" in at.autosave.notice.words.text()
    at.press("Take 4 damage")
    qtbot.waitUntil(at.autosave.notice.isHidden, timeout=30_000)
    assert open_game(*autosaves()).battle == at.battle


@pytest.mark.parametrize("share", [0, 0.001, 0.5, 0.999])
def test_a_save_cut_short_offers_the_one_before_and_is_left_alone(sit, tmp_path, share):
    first, path = sit(duel()), tmp_path / "duel.outflank"
    strike(first)
    save_as(first, path)
    first.press("Take 4 damage")
    first.key("S", CTRL)
    path.write_bytes(cut := path.read_bytes()[: int(share * path.stat().st_size)])

    at, asked = sit(), []
    answer("Open the earlier copy", asked)
    at.window.documents.open(path)
    assert "duel.outflank" in asked[0] and ("cut short" if share else "empty") in asked[0]
    assert at.controller.game.request.options[-1] == "Take 4 damage"
    assert (at.window.documents.path, path.read_bytes()) == (None, cut)


def test_a_damaged_save_on_the_command_line_offers_the_one_before(sit, qtbot, tmp_path):
    at, path = sit(duel()), tmp_path / "duel.outflank"
    save_game(at.controller.game, path)
    path.write_bytes(path.read_bytes() + b" ")
    save_game(at.controller.game, path)
    path.write_bytes(b"PK")
    answer("Open the earlier copy")
    qtbot.addWidget(window := app.first_window(path))
    qtbot.waitUntil(lambda: window.controller.battle.title == "Duel <b>", timeout=30_000)


def test_a_second_window_gets_a_copy_and_cannot_save_over_the_first(sit, tmp_path, monkeypatch):
    first, path = sit(duel()), tmp_path / "duel.outflank"
    save_as(first, path)
    before, second = path.read_bytes(), sit()
    second.window.documents.open(tmp_path / "." / "duel.outflank")
    box = second.window.findChild(QMessageBox)
    assert "open in another window" in box.text() and second.battle == first.battle
    box.accept()
    strike(second)
    monkeypatch.setattr("outflank.gui.session.documents.ask_to_save", lambda *_: path)
    assert not second.window.documents.save() and path.read_bytes() == before
    assert first.window.close() and second.window.documents.save()


def test_a_save_made_by_another_program_is_not_saved_over_without_asking(sit, tmp_path):
    at, path = sit(duel()), tmp_path / "duel.outflank"
    save_as(at, path)
    save_game(sit().controller.game, path)
    strike(at)
    answer("Cancel")
    at.key("S", CTRL)
    assert open_game(path).battle.title != "Duel <b>" and at.window.isWindowModified()
    answer("Save over it")
    at.key("S", CTRL)
    assert open_game(path).battle == at.battle


def broken(*_):
    raise ZeroDivisionError("<i>oops")


def reported(at, qtbot):
    qtbot.waitUntil(at.mishaps.notice.isVisible, timeout=30_000)
    (log,) = (user_data.folder() / "logs").iterdir()
    assert "ZeroDivisionError: <i>oops" in at.mishaps.notice.words.text() and str(log) in at.mishaps.notice.words.text()
    assert "in broken" in log.read_text(encoding="utf-8") and 'name = "Ada"' in log.read_text(encoding="utf-8")
    return True


def test_a_rule_that_fails_leaves_the_game_as_it_was_and_is_logged_once(start, qtbot, monkeypatch):
    at = start(duel())
    at.mishaps.catch_all()
    at.click("Ada")
    at.rest()
    before = at.controller.game.moment
    with monkeypatch.context() as patch:
        patch.setitem(run._TASKS, blow.STRIKE, broken)
        at.key("Return")
        at.key("Return")
    assert reported(at, qtbot) and at.controller.game.moments == [before]
    at.press("Go on")
    strike(at)
    assert at.controller.game.request


def test_a_step_whose_result_cannot_be_shown_is_taken_back(start, qtbot, monkeypatch):
    at = start(duel())
    at.mishaps.catch_all()
    monkeypatch.setattr(controller, "awaited", lambda scene, _: scene.battle.fighting and broken())
    at.window.commands["fight"].trigger()
    assert reported(at, qtbot) and not at.battle.fighting and not at.window.commands["fight"].isChecked()


def test_a_panel_that_always_fails_is_reported_without_looping(start, qtbot):
    at, calls = start(duel()), []
    at.mishaps.catch_all()
    at.controller.changed.connect(lambda: calls.append(1) or broken())
    at.controller.refresh()
    assert reported(at, qtbot)
    qtbot.wait(50)
    assert len(calls) == 2


def test_the_controls_match_the_game_again_after_an_error(start, qtbot, monkeypatch):
    at = start(duel())
    at.mishaps.catch_all()
    monkeypatch.setattr(at.controller.game, "fight", broken)
    at.window.commands["fight"].trigger()
    assert reported(at, qtbot) and not at.window.commands["fight"].isChecked()


def test_a_bot_that_fails_stops_the_bots(start, qtbot, monkeypatch):
    at = start(duel())
    at.mishaps.catch_all()
    monkeypatch.setattr(BotPlayer, "thinking", broken)
    at.window.feature(BotsFeature).runner.play_to_the_end()
    assert reported(at, qtbot) and not at.window.feature(BotsFeature).runner.playing and at.battle.round == 1


def test_an_error_on_another_thread_is_reported(start, qtbot):
    at = start(duel())
    at.mishaps.catch_all()
    threading.Thread(target=broken).start()
    assert reported(at, qtbot)
