"""New, open, save and export. Nothing unsaved is dropped without asking, and a bad file changes nothing."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QMessageBox, QWidget

from outflank.core.errors import BadInput
from outflank.core.files.opening import FIRST_ENCOUNTER, SAVED, encounter_bytes, first_battle, game_file
from outflank.core.files.saved import saved_bytes
from outflank.core.files.storage.journal import Origin
from outflank.core.files.storage.locks import Lock
from outflank.core.files.storage.store import BACKUPS, StoredFile, digest
from outflank.core.files.writing import BATTLE, ENCOUNTER, check_replaceable, holds_other_than
from outflank.core.play.game.game import Game, Moment, new_seed
from outflank.gui.base import user_data
from outflank.gui.base.waiting import Cancelled, on_a_thread, wait_for
from outflank.gui.base.words import caption, complain, message_box
from outflank.gui.paint.pictures import image_of
from outflank.gui.session.controller import Controller
from outflank.gui.session.file_prompts import ask_to_open, ask_to_save, export_file, open_stored, save_stored

MAP_SUFFIXES = (".dd2vtt", ".uvtt", ".df2vtt", ".json", ".png", ".jpg", ".jpeg", ".webp")


def _ends(game: Game) -> list[Moment]:
    return [line.moments[-1] for line in game.lines]


def _place(path: Path) -> str:
    """A key for a file, the same for every way of spelling its path."""
    return digest(os.fsencode(os.path.realpath(path).casefold()))


def _can_be_saved_to(path: Path) -> bool:
    """Whether Save may go back to a file that was opened. Never to an encounter, whatever it is called."""
    try:
        return path.suffix.lower() == SAVED and path.parent.name != BACKUPS and not holds_other_than(path, BATTLE)
    except BadInput:
        return False


class Documents(QObject):
    changed = Signal()  # the game or its file has changed; it comes before any panel is redrawn
    map_wanted = Signal(Path)  # a map's file has been dropped or pasted, and should go into the open battle
    map_opened = Signal(Path)  # a map's file has been chosen to open, and should begin a battle

    def __init__(self, window: QWidget, controller: Controller) -> None:
        super().__init__(window)
        self._window, self._controller = window, controller
        self._file: StoredFile[Game] | None = None  # the saved battle; an encounter file is never written over
        self._lock: Lock | None = None
        self.origin = Origin()
        self._saved_ends = _ends(controller.game)
        self.watched: Moment | None = None  # the end of a lab fight that is only being looked at
        # What else would be lost by leaving the game, and the buttons that would keep it.
        self.unsaved_results: Callable[[], tuple[str, dict[str, Callable[[], bool]]]] = lambda: ("", {})
        controller.changed.connect(self._retitle)

    @property
    def path(self) -> Path | None:
        return self._file.path if self._file else None

    @property
    def unsaved(self) -> bool:
        """Whether the game has changes that are not saved.

        Looking at the past changes nothing, and neither does one step that has been undone again.
        """
        if self._controller.on_a_job:
            return False
        game = self._controller.game
        undone = game.moments[-1] if game.cursor == len(game.moments) - 2 else None
        kept = {id(moment) for moment in (*self._saved_ends, self.watched)}
        return any(id(end) not in kept and not (end is undone and id(game.moment) in kept) for end in _ends(game))

    @property
    def _title(self) -> str:
        """The title to show. Under solo fog the title is a secret, and so is the file that is named after it."""
        return self._controller.known.battle.title

    def _retitle(self) -> None:
        name = self._title + (f" ({self.path.name})" if self.path and not self._controller.fog else "")
        self._window.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – Outflank")
        self._window.setWindowModified(self.unsaved)
        self.changed.emit()

    def mark_saved(self) -> None:
        """Treat all that has been done so far as saved, so that no question is asked about it."""
        self._saved_ends = _ends(self._controller.game)
        self._retitle()

    def may_discard(self) -> bool:
        warning, answers = self.unsaved_results()
        if not (self.unsaved or answers):
            return True
        button, title = QMessageBox.StandardButton, self._title
        question = f"Save “{title}” first?" if self.unsaved else f"Leave “{title}”?"
        box = message_box(self._window, "Unsaved changes", f"{question}\n\n{warning}".strip())
        box.setStandardButtons(button.Discard | button.Cancel)
        if self.unsaved:
            box.addButton(button.Save)
        else:
            box.button(button.Discard).setText("Leave the party as it is")
        chosen: list[str] = []
        for name in answers:
            answer_button = box.addButton(name, QMessageBox.ButtonRole.ActionRole)
            answer_button.clicked.connect(lambda _=False, name=name: chosen.append(name))
        answer = box.exec()
        if chosen:
            return answers[chosen[0]]() and self.may_discard()
        return self.save() if answer == button.Save else answer == button.Discard

    def may_close(self) -> bool:
        if closing := self.may_discard():
            self.release_file()
        return closing

    def release_file(self) -> None:
        """Leave the file to any other window."""
        if self._lock:
            self._lock.release()
        self._file, self._lock, self.origin = None, None, Origin()

    def _locked(self, path: Path) -> Lock | None:
        """Take the lock on a file. None if another window has it."""
        lock = Lock(user_data.folder() / "locks" / _place(path))
        if self._lock and self._lock.path == lock.path:
            return self._lock
        return lock if lock.take() else None

    def _hold(self, file: StoredFile[Game], lock: Lock) -> None:
        if lock is not self._lock:
            self.release_file()
        self._file, self._lock, self.origin = file, lock, Origin(lock.path.name, file.seen)

    def _attach(self, file: StoredFile[Game] | None) -> None:
        if file is None or not _can_be_saved_to(file.path):
            self.release_file()
        elif lock := self._locked(file.path):
            self._hold(file, lock)
        else:
            self.release_file()
            text = (
                f"{file.path} is open in another window.\n\nThis is a copy of it, and saving will ask for a new name."
            )
            complain(self._window, "Open twice", text)

    def begin(self, game: Game, file: StoredFile[Game] | None = None) -> None:
        self._attach(file)
        self._saved_ends = _ends(game)
        self._controller.load(game)
        if file and file.path != FIRST_ENCOUNTER:
            user_data.note_recent(file.path)

    def resume(self, game: Game, origin: Origin) -> None:
        """Load a recovered game. It goes back to its saved battle, if that is among the recent files."""
        file = next((game_file(path) for path in user_data.recent_files() if _place(path) == origin.place), None)
        if file:
            file.seen = origin.content
        self._attach(file)
        self._saved_ends = []
        self._controller.load(game)

    @property
    def showing_example(self) -> bool:
        """Whether the game is the one that the window opens with, and nothing has been done to it."""
        game = self._controller.game
        return len(game.moments) == 1 and game.battle == first_battle()

    def open(self, path: Path | None = None) -> None:
        if path is None:
            patterns = " ".join(f"*{suffix}" for suffix in (SAVED, ".toml", *MAP_SUFFIXES))
            if (path := ask_to_open(self._window, "Open", f"Battles, encounters and maps ({patterns})")) is None:
                return
            if path.suffix.lower() in MAP_SUFFIXES:
                self.map_opened.emit(path)
                return
        file = game_file(path, new_seed())
        game = open_stored(self._window, file, "Opening the battle")
        if game is None or not self._decode_pictures(game) or not self.may_discard():
            return
        if file.sound and file.changed_elsewhere:  # it may be the very file that was just saved
            self.open(path)
        else:
            self.begin(game, file if file.sound else None)

    def _decode_pictures(self, game: Game) -> bool:
        """Decode a game's pictures, which its first paint would otherwise wait for. False if that is cancelled."""
        try:
            for picture in game.battle.pictures:
                wait_for(self._window, "Opening its pictures", on_a_thread(partial(image_of, picture)))
        except Cancelled:
            return False
        return True

    def save(self) -> bool:
        return self._save_to(self._file) if self._file else self.save_as()

    def save_as(self) -> bool:
        path = ask_to_save(self._window, "Save the battle", "Saved battle", self._title, SAVED)
        return path is not None and self._save_to(game_file(path))

    def _save_to(self, file: StoredFile[Game]) -> bool:
        game = self._controller.game
        ends = _ends(game)  # taken now: whatever happens while it is being saved is not in the file
        try:
            check_replaceable(file.path, BATTLE)
        except BadInput as error:
            complain(self._window, "Cannot save", error)
            return False
        try:
            data = wait_for(self._window, "Saving the battle", on_a_thread(partial(saved_bytes, game)))
        except Cancelled:
            return False
        except BadInput as error:
            advice = "Forget some lines of play, or export the position and go on from that."
            complain(self._window, "Cannot save", f"The battle is too long to save: {error}.\n\n{advice}")
            return False
        lock = self._locked(file.path)
        if lock is None:
            complain(self._window, "Cannot save", f"{file.path} is open in another window. Choose another name.")
            return False
        # For a name that was just chosen, the dialog has already asked about replacing it.
        saved = save_stored(self._window, file, data, anyway=file is not self._file, doing="Saving the battle")
        if not saved or game is not self._controller.game:  # the desktop can open another file meanwhile
            if lock is not self._lock:
                lock.release()
            return saved
        self._hold(file, lock)
        user_data.note_recent(file.path)
        self._saved_ends = ends
        self._retitle()
        return True

    def export(self) -> None:
        from outflank.core.report.evening import with_earnings_noted  # the reports are not loaded at launch

        make = partial(encounter_bytes, with_earnings_noted(self._controller.game))
        if path := export_file(self._window, "Export the position", ENCOUNTER, self._title, make):
            user_data.note_recent(path)

    def fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in user_data.recent_files():
            menu.addAction(caption(f"{path.name}  ({path.parent})"), partial(self.open, path))
        menu.addSeparator()
        menu.addAction("The guard room (example)", partial(self.open, FIRST_ENCOUNTER))
