"""The window's autosave, and the offer to carry on from one that was left behind."""

import os
import time
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from outflank.core.errors import BadInput
from outflank.core.files.disk import read_bytes
from outflank.core.files.storage.autosaver import Autosaver
from outflank.core.files.storage.changes import LARGEST_SAVED
from outflank.core.files.storage.journal import Recovered, read_journal
from outflank.core.files.storage.locks import Lock
from outflank.core.play.game.game import Game
from outflank.gui.base import user_data
from outflank.gui.base.waiting import Cancelled, on_a_thread, wait_for
from outflank.gui.base.words import confirmed
from outflank.gui.session.file_prompts import when_written
from outflank.gui.shell import Shell
from outflank.gui.widgets.notice_bar import NoticeBar

SUFFIX = ".autosave"
RETRY = 10_000  # ms


def _folder() -> Path:
    return user_data.folder() / "autosave"


def _lock_of(path: Path) -> Lock:
    return Lock(path.with_suffix(".lock"))


class Autosave(QObject):
    """Keeps a journal of the game on disk, from its first change until the referee leaves it."""

    _told = Signal(str)

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window)
        self._shell = shell
        self.saver: Autosaver | None = None
        self._locks: list[Lock] = []
        self._closed = False
        self._game = shell.controller.game
        self.notice = NoticeBar(shell.over_board, "Autosave")
        self._retry = QTimer(self, singleShot=True, interval=RETRY)
        self._retry.timeout.connect(self._note)
        self._told.connect(self._show_trouble)
        shell.documents.changed.connect(self._note)
        shell.events.closed.connect(self._close)

    def _close(self) -> None:
        """Stop for good.

        A bot may yet make a step before the program ends, and that must not begin another autosave.
        """
        self._closed = True
        self.end()

    def _note(self) -> None:
        game, documents = self._shell.controller.game, self._shell.documents
        if game is not self._game or (self.saver and not self.saver.follows(game)):
            self.end()
            self._game = game
        if self.saver is None and documents.unsaved and not self._closed:
            self._begin()
        if self.saver:
            self.saver.note(game, documents.origin)

    def _begin(self, replaces: Path | None = None) -> None:
        path = _folder() / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(4).hex()}{SUFFIX}"
        self._locks.append(_lock_of(path))
        self._locks[-1].take()
        self.saver = Autosaver(path, self._told.emit, replaces)

    def take_over(self, game: Game, lock: Lock, replaces: Path | None) -> None:
        """Start saving a game that is about to be recovered. Its old autosave goes once the new one is on disk."""
        self.end()
        self._game, self._locks = game, [lock]
        self._begin(replaces)

    def end(self) -> None:
        if self.saver:
            self.saver.remove()
        for lock in self._locks:
            lock.release()
        self.saver, self._locks = None, []
        self._retry.stop()
        self.notice.hide()

    def _show_trouble(self, cause: str) -> None:
        if self.saver and self.saver.failing and cause:
            text = f"The autosave has stopped, and will be tried again. {cause}."
            self.notice.ask(text, {"Save somewhere else…": self._shell.documents.save_as})
            self._retry.start()
        else:
            self.notice.hide()


class Recovery:
    """Offers the autosaves that no running window holds, newest first."""

    def __init__(self, shell: Shell, autosave: Autosave) -> None:
        self._shell, self._autosave = shell, autosave
        self.notice = NoticeBar(shell.over_board, "Recovery")
        self._waiting = sorted(_folder().glob(f"*{SUFFIX}"))
        self._lock: Lock | None = None
        shell.events.closed.connect(self._release_lock)

    def _release_lock(self) -> None:
        if self._lock:
            self._lock.release()
        self._lock = None
        self.notice.hide()

    def offer_next(self) -> None:
        self._release_lock()
        while self._waiting and not self._lock:
            path = self._waiting.pop()
            if (lock := _lock_of(path)).take():
                self._lock = lock
                if path.exists():
                    self._offer(path)
                else:
                    self._release_lock()

    def _offer(self, path: Path) -> None:
        when = when_written(path)
        try:
            reading = on_a_thread(lambda: read_journal(read_bytes(path, LARGEST_SAVED)))
            found = wait_for(self._shell.window, "Reading a fight that was cut off", reading)
        except Cancelled:  # it is offered again at the next launch
            self._release_lock()
            return
        except BadInput as error:
            answers = {"Set it aside": lambda: self._set_aside(path), "Later": self.offer_next}
            self.notice.ask(f"An autosave from {when} cannot be opened: {error}.", answers)
            return
        battle = found.game.battle
        stage = f"in round {battle.round}" if battle.round else "in set-up"
        text = f"“{battle.title[:80]}” was cut off {stage}, at {when}."
        if found.damage:
            text += " The end of its autosave is damaged, so the last steps are missing."
        self.notice.ask(
            text,
            {
                "Carry on with it": lambda: self._recover(path, found),
                "Discard…": lambda: self._discard(path, battle.title),
                "Later": self.offer_next,
            },
        )

    def _recover(self, path: Path, found: Recovered) -> None:
        documents = self._shell.documents
        if not (self._lock and documents.may_discard()):
            return
        if found.damage:
            # Copied, as the original must be found again if this program too is cut off before it has written.
            with suppress(OSError):
                path.with_suffix(".damaged").write_bytes(path.read_bytes())
        self._autosave.take_over(found.game, self._lock, path)
        self._lock = None
        self.notice.hide()
        documents.resume(found.game, found.origin)

    def _discard(self, path: Path, title: str) -> None:
        if confirmed(
            self._shell.window, "Discard the fight?", f"Whatever was not saved of “{title}” will be gone for good."
        ):
            with suppress(OSError):
                path.unlink()
            self.offer_next()

    def _set_aside(self, path: Path) -> None:
        with suppress(OSError):
            path.replace(path.with_suffix(".damaged"))
        self.offer_next()
