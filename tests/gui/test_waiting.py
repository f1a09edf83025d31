"""Long jobs that a person waits for: progress, Cancel, and nothing lost."""

import threading
from itertools import count

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from helpers.window_user import click, when_asked
from outflank.core.errors import BadInput
from outflank.gui.base import waiting
from outflank.gui.base.idle import IdleRunner
from outflank.gui.base.waiting import Cancelled, on_a_thread, wait_for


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
