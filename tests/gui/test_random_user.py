"""The random user at the real window. OUTFLANK_USER_SEEDS=0-50 runs those seeds, and -s shows how far each got."""

import multiprocessing
import os
import sys
import threading
import traceback

import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QDesktopServices
from PySide6.QtPrintSupport import QPrinterInfo
from PySide6.QtWidgets import QApplication

from fuzzers.random_user import PURSUITS, RandomUser
from helpers import long_game, steward
from helpers.scripted import DATA
from outflank.core.campaign.storage import campaign_bytes
from outflank.core.files.opening import open_game
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.play.game.game import Game
from outflank.gui.base import theme, user_data, waiting
from outflank.gui.board import animation
from outflank.gui.dialogs import job_picker
from outflank.gui.features.campaign import job_board
from outflank.gui.features.recovery.autosave import Autosave
from outflank.gui.session import file_prompts
from outflank.resources import FOLDER

FIRST, LAST = map(int, os.environ.get("OUTFLANK_USER_SEEDS", "0-0").split("-"))
WITH_POWERS = ("ghouls-in-the-chapel", "the-dragons-lair", "the-last-flask")


def first_battle(pursuit, seed):
    if pursuit == "powers":
        return open_game(FOLDER / "scenarios" / f"{WITH_POWERS[seed % 3]}.toml").battle
    if pursuit == "exploring":
        return open_game(DATA / "crypt.toml").battle
    return open_game(DATA / "menagerie.toml").battle if seed % 3 == 1 else None


def found_a_company():
    path = user_data.free_campaign_path((campaign := steward.founded()).name)
    path.parent.mkdir(parents=True)
    path.write_bytes(campaign_bytes(campaign))


@pytest.fixture
def failures(monkeypatch, qapp):
    """Also keeps the user away from real printers and other programs."""
    found = []
    monkeypatch.setattr(QPrinterInfo, "availablePrinterNames", list)
    monkeypatch.setattr(QDesktopServices, "openUrl", bool)
    monkeypatch.setattr(threading, "excepthook", lambda error: found.append(error.exc_value))
    yield found
    theme.switch(False)


@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_a_random_user_meets_no_error_loses_nothing_and_leaves_nothing_running(
    sit, qtbot, tmp_path, monkeypatch, failures, seed
):
    def failed(_kind, error, _trace):
        failures.append("".join([*traceback.format_exception(error, limit=-5), " > ".join(user.lately)]))
        print(failures[-1])

    monkeypatch.setattr(animation, "USUAL_SPEED", "Fast" if seed % 2 else "Off")
    threads, windows = set(threading.enumerate()), set(QApplication.topLevelWidgets())
    monkeypatch.setattr(waiting, "AT_ONCE", 0 if seed % 4 == 1 else 600)  # at 0, any job shows its progress and Cancel
    for module in (job_board, job_picker):
        monkeypatch.setattr(module, "FIGHTS", 1)  # taking a job waits for its search
    pursuit = list(PURSUITS)[seed % len(PURSUITS)]
    if pursuit == "campaign":
        found_a_company()
    window = sit(first_battle(pursuit, seed), seed).window
    window.resize(1280, 720)
    autosave, user = Autosave(window.shell), RandomUser(window, seed, tmp_path / "files", pursuit)
    monkeypatch.setattr(file_prompts, "QFileDialog", user.file_dialog())
    monkeypatch.setattr(sys, "excepthook", failed)
    with user:
        for number in range(1, 450 if PURSUITS[pursuit] else 1500):
            user.deed()
            if number % 50 == 0:
                game = window.controller.game
                assert long_game.whole(read_saved(saved_bytes(game))) == long_game.whole(game)
                if autosave.saver:
                    autosave.saver.wait()
                    assert long_game.whole(open_game(autosave.saver.path)) == long_game.whole(game)
            if number % 150 == 0 and pursuit in ("powers", "exploring"):  # it may have wandered off, or won
                window.documents.begin(Game.of(first_battle(pursuit, seed + number // 150), seed + number))
            if len(failures) > 2 or user.commands_used >= set(window.commands) - {"quit"}:
                break
        while not window.close():
            pass

    print(f"\nSeed {seed}, {pursuit}:", dict(sorted(user.reached.items())))

    def running():
        timers = [each.parent() for each in window.findChildren(QTimer) if each.isActive()]
        return [*set(threading.enumerate()) - threads, *multiprocessing.active_children(), *timers]

    for _ in range(100):
        if running():
            qtbot.wait(100)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not failures, "\n".join(map(str, failures[:3]))
    assert running() == []
    assert [each for each in set(user.windows()) - windows if each.parent() is None] == []
