"""Starting the window."""

import faulthandler
import sys
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QSize, QTimer

from outflank.core.errors import BadInput
from outflank.core.files.opening import first_battle, game_file
from outflank.core.play.game.game import Game, new_seed
from outflank.gui.base import theme, user_data
from outflank.gui.base.desktop import Application
from outflank.gui.features.recovery.feature import RecoveryFeature
from outflank.gui.window.welcome import Welcome
from outflank.gui.window.window import Window

FRAME = 60  # pixels allowed for the title bar and borders


def first_window(path: Path | None) -> Window:
    """Make the window, on a file or on the first encounter.

    Raises BadInput for a file that cannot be opened, unless the window can do better than a terminal.
    """
    if path is None:
        window = Window(Game.of(first_battle(), new_seed()))
        Welcome(window.shell)
        return window
    kept = game_file(path, new_seed())
    try:
        window = Window(game := kept.open())
    except BadInput:
        # The stand-alone app is started by a click, and nobody would see its terminal.
        if not (kept.earlier() or getattr(sys, "frozen", False)):
            raise
        window = Window(Game.of(first_battle(), new_seed()))
        QTimer.singleShot(0, window, lambda: window.documents.open(path))
    else:
        window.documents.begin(game, kept)
    return window


def _log_hard_crashes() -> None:
    """Log a crash inside Qt itself, which Python cannot catch."""
    with suppress(OSError):
        (user_data.folder() / "logs").mkdir(parents=True, exist_ok=True)
        faulthandler.enable((user_data.folder() / "logs" / "crashes.txt").open("a"))


def run(path: Path | None) -> int:
    app = Application()
    theme.install(app)
    try:
        window = first_window(path)
    except BadInput as error:
        print(f"outflank: {error}", file=sys.stderr)
        return 2

    _log_hard_crashes()
    RecoveryFeature(window.shell)  # not one of the window's own, as it takes over the whole process's errors
    app.file_wanted.connect(window.documents.open)
    room = window.screen().availableSize()
    if not window.placed and (room.width() < window.width() + FRAME or room.height() < window.height() + FRAME):
        window.resize(room.boundedTo(window.size()) - QSize(FRAME, FRAME))
        window.showMaximized()
    else:
        window.show()
    return app.exec()
