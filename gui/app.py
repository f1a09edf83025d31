"""Starting the window."""

import sys
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication

from outflank.core.errors import BadInput
from outflank.core.files.opening import FIRST_ENCOUNTER, SAVED, open_game
from outflank.core.play.game import new_seed
from outflank.gui import shelf, theme
from outflank.gui.window import Window
from outflank.gui.words import complain

FRAME = 60  # pixels allowed for the title bar and borders


def first_window(path: Path | None) -> Window:
    window = Window(open_game(path or FIRST_ENCOUNTER, new_seed()))
    if path:
        window.documents.begin(window.controller.game, path if path.suffix.lower() == SAVED else None)
        shelf.note_recent(path)
    return window


def run(path: Path | None) -> int:
    app = QApplication(["outflank"])
    app.setApplicationName("Outflank")
    theme.dress(app)
    try:
        window = first_window(path)
    except BadInput as error:
        print(f"outflank: {error}", file=sys.stderr)
        return 2

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        # A moment is recorded only once its step has finished, so the game is as it was before.
        traceback.print_exception(kind, error, trace)
        if QApplication.activeModalWidget() is None:
            complain(window, "Something went wrong", f"The game is as it was before that step.\n\n{error!r}")

    sys.excepthook = report
    room = window.screen().availableSize()
    if room.width() < window.width() + FRAME or room.height() < window.height() + FRAME:
        window.resize(room.boundedTo(window.size()) - QSize(FRAME, FRAME))
        window.showMaximized()
    else:
        window.show()
    return app.exec()
