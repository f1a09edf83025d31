"""Choosing, opening, saving and exporting a file, with the questions and messages that its troubles need."""

import os
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from outflank.core.errors import BadInput
from outflank.core.files.storage.store import ChangedElsewhere, StoredFile
from outflank.core.files.writing import Kind, write_file
from outflank.core.model.battle import titled
from outflank.gui.base import user_data
from outflank.gui.base.waiting import Cancelled, on_a_thread, wait_for
from outflank.gui.base.words import complain, confirmed, message_box

T = TypeVar("T")


def _usual_folder() -> str:
    return str(next((path.parent for path in user_data.recent_files()), Path.home()))


def ask_to_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, _usual_folder(), f"{kinds};;All files (*)")
    return Path(name) if name else None


def ask_to_save(parent: QWidget, title: str, kind: str, name: str, suffix: str) -> Path | None:
    dialog = QFileDialog(parent, title, _usual_folder(), f"{kind} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The dialog adds the suffix itself, so that it asks before replacing the file that is really written.
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(user_data.file_name(name) + suffix)
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if chosen is None or chosen.name.lower().endswith(suffix):
        return chosen
    # The dialog has taken the end of a name such as "Level 1.5" for a suffix.
    chosen = chosen.with_name(chosen.name.rstrip(".") + suffix)
    question = f"{chosen.name} already exists. Replace it?"
    return chosen if not os.path.lexists(chosen) or confirmed(parent, title, question) else None


def export_file(parent: QWidget, title: str, kind: Kind, name: str, make: Callable[[], bytes]) -> Path | None:
    """Ask where to export something and write it there, or say why not. `make` is called on a thread."""
    if path := ask_to_save(parent, title, titled(kind.name.partition(" ")[2]), name, kind.suffix):
        try:
            write_file(path, wait_for(parent, f"Writing {path.name}", on_a_thread(make)), kind)
        except BadInput as error:
            complain(parent, "Cannot save", error)
            return None
        except Cancelled:
            return None
    return path


def when_written(path: Path) -> str:
    try:
        time = datetime.fromtimestamp(path.stat().st_mtime)
    except (OSError, ValueError, OverflowError):
        return "an unknown time"
    return f"{time:%H:%M} on {time:%A} {time.day} {time:%B}"


def _agreed(parent: QWidget, title: str, text: str, verb: str, likely: bool) -> bool:
    box = message_box(parent, title, text)
    yes, no = box.addButton(verb, QMessageBox.ButtonRole.AcceptRole), box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(yes if likely else no)
    agreed: list[bool] = []
    yes.clicked.connect(lambda: agreed.append(True))
    box.exec()
    return bool(agreed)


def file_job(parent: QWidget, doing: str, job: Callable[[], T], may_cancel: bool) -> T:
    """Call `job`: with words for `doing` under a progress dialog, and otherwise at once."""
    return wait_for(parent, doing, on_a_thread(job), may_cancel) if doing else job()


def open_stored(parent: QWidget, kept: StoredFile[T], doing: str = "", may_cancel: bool = True) -> T | None:
    """Read a file or, if it cannot be read and the referee agrees, an earlier copy. On None, the referee knows why.

    For a file that may be large, give `doing`: the words for its progress dialog.
    """
    try:
        try:
            return file_job(parent, doing, kept.open, may_cancel)
        except BadInput as error:
            cause, earlier = str(error), file_job(parent, doing, kept.earlier, may_cancel)
    except Cancelled:
        return None
    if earlier is None:
        complain(parent, "Cannot open the file", cause)
        return None
    path, value = earlier
    offer = f"{cause}\n\nAn earlier copy, from {when_written(path)}, can be opened. The file itself is left alone."
    return value if _agreed(parent, "Cannot open the file", offer, "Open the earlier copy", True) else None


def save_stored(parent: QWidget, kept: StoredFile[T], data: bytes, anyway: bool = False, doing: str = "") -> bool:
    """Save a file, and return whether that worked. If not, the referee was told why. It cannot be cancelled."""
    try:
        file_job(parent, doing, partial(kept.save, data, anyway), may_cancel=False)
    except ChangedElsewhere as error:
        question = f"{error}.\n\nSave over it? What it holds now is kept among the earlier copies."
        agreed = _agreed(parent, "Changed elsewhere", question, "Save over it", False)
        return agreed and save_stored(parent, kept, data, True, doing)
    except BadInput as error:
        complain(parent, "Cannot save", f"{error}.\n\nNothing that was saved before is harmed.")
        return False
    return True
