import shutil
import signal
import subprocess

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from helpers.pdf import ODD
from helpers.window_user import Referee
from outflank.core.files.opening import FIRST_ENCOUNTER, open_game
from outflank.core.play.game.bot_player import play_out
from outflank.core.play.game.game import Game
from outflank.gui.base import display, theme, user_data, waiting
from outflank.gui.board import animation
from outflank.gui.window.window import Window


@pytest.fixture(scope="session", autouse=True)
def _dressed(qapp):
    theme.install(qapp)


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(user_data, "folder", lambda: tmp_path / "shelf")
    monkeypatch.setattr(animation, "USUAL_SPEED", "Off")
    monkeypatch.setattr(waiting, "AT_ONCE", 600)  # or a busy machine would bring up a dialog that no test expects


@pytest.fixture
def sit(qtbot):
    """Opens the real window on a battle, or on the bundled encounter, and seats a referee at it."""
    windows = []

    def at(battle=None, seed=1):
        windows.append(Window(Game.of(battle, seed) if battle else open_game(FIRST_ENCOUNTER, seed)))
        window = windows[-1]
        window.resize(1440, 900)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        return Referee(window, qtbot)

    yield at
    for window in windows:
        window.shell.events.closed.emit()
        window.documents.release_file()
        window.hide()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def x_server(monkeypatch):
    if not shutil.which("Xvfb") or display.missing(display.X11):
        pytest.skip("needs Xvfb and Qt's X11 libraries")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        # Naming the protocol keeps xcb from trying TCP once the server is gone.
        monkeypatch.setenv("DISPLAY", f"unix/:{server.stdout.readline().strip()}")
        yield server
        server.send_signal(signal.SIGCONT)
        server.terminate()


@pytest.fixture(scope="module")
def fought():
    game = open_game(FIRST_ENCOUNTER, 1)
    figures = game.battle.figures
    game = Game.of(replace(game.battle, title=ODD, figures=(replace(figures[0], name=ODD), *figures[1:])), 1)
    play_out(game)
    return game
