"""Unexpected errors: the last good state stays, the referee is told, and a log is written."""

import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QObject, Qt, QUrl, Signal

from outflank.core.errors import BadInput
from outflank.gui.base import user_data
from outflank.gui.base.desktop import open_outside
from outflank.gui.shell import Shell
from outflank.gui.widgets.notice_bar import NoticeBar


def _place(error: BaseException) -> tuple[object, ...]:
    return type(error), *((frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__))


class ErrorHandler(QObject):
    _happened = Signal(object)

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window)
        self._shell = shell
        self.notice = NoticeBar(shell.over_board, "Error")
        self._logs: dict[tuple[object, ...], Path | None] = {}
        self._mark()
        shell.documents.changed.connect(self._mark)
        # Queued, as the error may come from a thread, or from the middle of painting.
        self._happened.connect(self._handle, Qt.ConnectionType.QueuedConnection)

    def catch_all(self) -> None:
        sys.excepthook = lambda _kind, error, _trace: self._happened.emit(error)
        threading.excepthook = lambda found: self._happened.emit(found.exc_value)

    def _mark(self) -> None:
        """Remember the present state as good, since the controller has been able to show it."""
        game = self._shell.controller.game
        self._good = game, game.line, game.cursor, game.moment

    def _handle(self, error: BaseException) -> None:
        if isinstance(error, KeyboardInterrupt):
            QCoreApplication.exit(130)  # the autosave stays
            return
        known = _place(error) in self._logs
        if not known:
            traceback.print_exception(error)
            self._logs[_place(error)] = self._logged(error)
        # Redrawing may raise the same error again, and that must not go on for ever.
        repeated = known and self.notice.isVisible()
        with suppress(Exception):
            self._shell.controller.halted.emit()
            if self._went_back() or not repeated:
                self._shell.controller.refresh()
        if not repeated:
            self._tell(error, self._logs[_place(error)])

    def _logged(self, error: BaseException) -> Path | None:
        from outflank.core.files.storage.error_log import write_log

        try:
            return write_log(user_data.folder() / "logs", error, self._shell.controller.game)
        except BadInput:
            return None

    def _went_back(self) -> bool:
        """Go back to the last good state, and return whether that was needed.

        This is for a recorded step that cannot be shown.
        """
        controller = self._shell.controller
        game, line, cursor, moment = self._good
        if controller.game is not game or game.moment is moment:
            return False
        if not (cursor < len(game.moments) and game.moments[cursor] is moment):
            game.switch_line(line)
        game.go_to(cursor)
        return True

    def _tell(self, error: BaseException, log: Path | None) -> None:
        what = "".join(traceback.format_exception_only(error)).strip().partition("\n")[0][:160]
        text = f"Something went wrong in Outflank ({what}). The game is at its last good step. "
        if log:
            url = QUrl.fromLocalFile(str(log))
            answers = {"Go on": self.notice.hide, "Open the log": lambda: open_outside(url)}
            self.notice.ask(f"{text}To report it, send {log}", answers)
        else:
            self.notice.ask(f"{text}No log could be written.", {"Go on": self.notice.hide})
