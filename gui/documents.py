"""New, open, save and export. Nothing unsaved is dropped without asking, and a bad file changes nothing."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QMenu, QMessageBox, QWidget

from outflank.core.errors import BadInput
from outflank.core.files.opening import FIRST_ENCOUNTER, SAVED, export_encounter, open_game, save_game
from outflank.core.play.game import Game, Moment, new_seed
from outflank.gui import shelf
from outflank.gui.controller import Controller
from outflank.gui.words import caption, complain, message_box


def ask_to_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    start = next((path.parent for path in shelf.recent_files()), Path.home())
    name, _ = QFileDialog.getOpenFileName(parent, title, str(start), f"{kinds};;All files (*)")
    return Path(name) if name else None


def ask_to_save(parent: QWidget, title: str, kind: str, name: str, suffix: str) -> Path | None:
    start = next((path.parent for path in shelf.recent_files()), Path.home())
    dialog = QFileDialog(parent, title, str(start), f"{kind} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The dialog adds the suffix itself, so that it asks before replacing the file that is really written.
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(shelf.file_name(name) + suffix)
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen


def _ends(game: Game) -> list[Moment]:
    return [line.moments[-1] for line in game.lines]


class Documents(QObject):
    def __init__(self, window: QWidget, controller: Controller) -> None:
        super().__init__(window)
        self._window, self._controller = window, controller
        self.path: Path | None = None  # of the saved battle; an encounter file is never written over
        self._kept = _ends(controller.game)
        controller.changed.connect(self._retitle)

    @property
    def unsaved(self) -> bool:
        """Looking at the past changes nothing, and neither does one step that has been undone again."""
        game = self._controller.game
        undone = game.moments[-1] if game.cursor == len(game.moments) - 2 else None
        kept = {id(moment) for moment in self._kept}
        return any(id(end) not in kept and not (end is undone and id(game.moment) in kept) for end in _ends(game))

    def _retitle(self) -> None:
        name = self._controller.battle.title + (f" ({self.path.name})" if self.path else "")
        self._window.setWindowTitle(f"{name.replace('[*]', '[*][*]')} [*]– Outflank")
        self._window.setWindowModified(self.unsaved)

    def may_discard(self) -> bool:
        if not self.unsaved:
            return True
        button = QMessageBox.StandardButton
        box = message_box(self._window, "Unsaved changes", f"Save “{self._controller.battle.title}” first?")
        box.setStandardButtons(button.Save | button.Discard | button.Cancel)
        answer = box.exec()
        return self.save() if answer == button.Save else answer == button.Discard

    def may_close(self) -> bool:
        return self.may_discard()

    def begin(self, game: Game, path: Path | None = None) -> None:
        self.path, self._kept = path, _ends(game)
        self._controller.load(game)

    def open(self, path: Path | None = None) -> None:
        path = path or ask_to_open(self._window, "Open", f"Battles and encounters (*{SAVED} *.toml)")
        if path is None:
            return
        try:
            game = open_game(path, new_seed())
            if self.unsaved:
                if not self.may_discard():
                    return
                game = open_game(path, new_seed())  # it may be the very file that was just saved
        except BadInput as error:
            complain(self._window, "Cannot open the file", error)
            return
        self.begin(game, path if path.suffix.lower() == SAVED else None)
        if path != FIRST_ENCOUNTER:
            shelf.note_recent(path)

    def save(self) -> bool:
        return self._save_to(self.path) if self.path else self.save_as()

    def save_as(self) -> bool:
        path = ask_to_save(self._window, "Save the battle", "Saved battle", self._controller.battle.title, SAVED)
        return path is not None and self._save_to(path)

    def _save_to(self, path: Path) -> bool:
        game = self._controller.game
        if not self._write(path, partial(save_game, game)):
            return False
        self.path, self._kept = path, _ends(game)
        self._retitle()
        return True

    def export(self) -> None:
        battle = self._controller.battle
        if path := ask_to_save(self._window, "Export the position", "Encounter", battle.title, ".toml"):
            self._write(path, partial(export_encounter, battle))

    def _write(self, path: Path, write: Callable[[Path], None]) -> bool:
        try:
            write(path)
        except BadInput as error:
            complain(self._window, "Cannot save", error)
            return False
        shelf.note_recent(path)
        return True

    def fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in shelf.recent_files():
            menu.addAction(caption(f"{path.name}  ({path.parent})"), partial(self.open, path))
        menu.addSeparator()
        menu.addAction("The guard room (example)", partial(self.open, FIRST_ENCOUNTER))
