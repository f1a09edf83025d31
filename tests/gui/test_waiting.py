"""Long jobs that a person waits for: progress, Cancel, and nothing lost."""

import threading
from itertools import count

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from helpers.window_user import click, when_asked
from outflank.core.errors import BadInput
from outflank.core.files.creatures import sources
from outflank.core.files.opening import open_game, save_game
from outflank.core.files.storage import store
from outflank.gui.base import waiting
from outflank.gui.base.idle import IdleRunner
from outflank.gui.base.waiting import Cancelled, on_a_thread, wait_for
from outflank.gui.features.importing.feature import ImportingFeature
from outflank.gui.features.importing.preview import ImportPreview
from outflank.gui.features.referee import group
from outflank.gui.features.referee.feature import RefereeFeature
from outflank.gui.session import documents


@pytest.fixture
def slow(monkeypatch):
    """Every job counts as a slow one."""
    monkeypatch.setattr(waiting, "AT_ONCE", 0)
    monkeypatch.setattr(waiting, "FRAME", 0)


@pytest.fixture
def parent(qtbot):
    qtbot.addWidget(widget := QWidget())
    widget.show()
    return widget


def test_a_quick_job_shows_nothing(parent):
    def job():
        yield "half"
        return QApplication.activeModalWidget()

    assert wait_for(parent, "Adding", job()) is None


def test_a_slow_job_shows_its_progress_as_plain_text_and_holds_idle_work(parent, slow, qtbot):
    runner, ticks = IdleRunner(parent, pause=0), []
    runner.start(ticks.append(n) for n in range(3))

    def job():
        yield "<b>page</b> 2"
        yield 0.4
        QTest.qWait(20)
        dialog = QApplication.activeModalWidget()
        assert dialog.words.textFormat() == Qt.TextFormat.PlainText
        return dialog.words.text(), dialog.bar.value(), len(ticks)

    assert wait_for(parent, "Printing", job()) == ("Printing: <b>page</b> 2", 40, 0)
    assert QApplication.activeModalWidget() is None
    qtbot.waitUntil(lambda: len(ticks) == 3)


@pytest.mark.parametrize("answer", [lambda dialog: click(dialog.cancel), lambda dialog: dialog.close()])
def test_cancel_closes_the_job(parent, slow, answer):
    closed = []

    def job():
        try:
            yield from (None for _ in count())
        finally:
            closed.append(True)

    when_asked(answer)
    with pytest.raises(Cancelled):
        wait_for(parent, "Counting", job())
    assert closed and QApplication.activeModalWidget() is None


@pytest.mark.parametrize(
    ("key", "may_cancel"), [(Qt.Key.Key_Space, True), (Qt.Key.Key_Return, True), (Qt.Key.Key_Escape, False)]
)
def test_no_stray_key_cancels(parent, slow, key, may_cancel):
    pressed = threading.Event()
    when_asked(lambda dialog: (QTest.keyClick(dialog, key), pressed.set()))
    assert wait_for(parent, "Saving", on_a_thread(lambda: pressed.wait(20)), may_cancel)


def test_a_threads_error_reaches_the_caller(parent, slow):
    def job():
        raise BadInput("no such file")

    with pytest.raises(BadInput, match="no such file"):
        wait_for(parent, "Opening", on_a_thread(job))


@pytest.fixture
def stall(monkeypatch, slow):
    """Makes a function wait until the test is over, and cancels the progress dialog."""
    go_on = threading.Event()

    def stall(module, name):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *about: go_on.wait(20) and real(*about))
        when_asked(cancel)

    yield stall
    go_on.set()


def cancel(dialog):
    click(dialog.cancel)


def saved_and_changed(at, path, monkeypatch):
    monkeypatch.setattr(documents, "ask_to_save", lambda *_: path)
    save_game(at.controller.game, path)
    at.controller.attempt(lambda: at.controller.game.note("Not saved yet"))


def test_a_cancelled_save_leaves_the_file_and_the_game_unsaved(sit, stall, tmp_path, monkeypatch):
    at, path = sit(), tmp_path / "fight.outflank"
    saved_and_changed(at, path, monkeypatch)
    before = path.read_bytes()
    stall(documents, "saved_bytes")
    assert not at.window.documents.save()
    assert path.read_bytes() == before and at.window.documents.unsaved and at.window.documents.path is None


def test_writing_cannot_be_cancelled_and_what_happens_meanwhile_is_not_taken_as_saved(sit, slow, tmp_path, monkeypatch):
    at, path = sit(), tmp_path / "fight.outflank"
    saved_and_changed(at, path, monkeypatch)

    go_on, write = threading.Event(), store.write_bytes

    def meanwhile(dialog):
        if dialog.cancel.isEnabled():  # it is still encoding
            when_asked(meanwhile)
        else:
            dialog.close()
            at.controller.attempt(lambda: at.controller.game.note("Too late"))
            go_on.set()

    monkeypatch.setattr(store, "write_bytes", lambda *about: go_on.wait(20) and write(*about))
    when_asked(meanwhile)
    assert at.window.documents.save()
    assert len(open_game(path).moments) == 2 and at.window.documents.unsaved


def test_a_cancelled_opening_keeps_the_game(sit, stall, tmp_path):
    at = sit()
    save_game(game := at.controller.game, path := tmp_path / "fight.outflank")
    stall(store, "read_bytes")
    at.window.documents.open(path)
    assert at.controller.game is game and at.window.documents.path is None


@pytest.mark.parametrize("stage", ["Looking", "Reading"])
def test_a_cancelled_paste_opens_no_preview(sit, stall, monkeypatch, stage):
    at = sit()
    QApplication.clipboard().setText("4 Orcs: AC 6, HD 1, D 1-6, ML 8\n\n" * 300)
    if stage == "Looking":
        stall(sources, "creatures_in_text")
    else:

        def cancel_the_reading(dialog):
            cancel(dialog) if dialog.words.text().startswith(stage) else when_asked(cancel_the_reading)

        when_asked(cancel_the_reading)
    at.window.commands["paste"].trigger()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert at.window.feature(ImportingFeature).preview is None and not at.window.findChildren(ImportPreview)


def test_cancel_puts_away_a_group_turn_that_the_bot_has_not_finished_proposing(sit, slow, monkeypatch):
    at = sit()
    at.press("Fight")
    moment = at.controller.game.moment
    monkeypatch.setattr(group, "proposing", lambda *_: (None for _ in count()))
    at.key("G")
    turn = at.window.feature(RefereeFeature).group
    assert turn.open
    when_asked(cancel)
    turn.resolve()
    assert not turn.open and not turn.idle.busy and at.controller.game.moment is moment


def test_cancel_while_the_scenarios_are_read_opens_no_gallery(sit, slow):
    at = sit()
    when_asked(cancel)
    at.window.commands["scenarios"].trigger()
    assert at.window.editors.dialog is None
    at.window.commands["scenarios"].trigger()
    assert at.window.editors.dialog.windowTitle() == "Scenarios"
