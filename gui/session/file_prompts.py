"""Opening and saving a kept file, with the questions and messages that its troubles need."""

from datetime import datetime
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QMessageBox, QWidget

from outflank.core.errors import BadInput
from outflank.core.files.storage.store import ChangedElsewhere, StoredFile
from outflank.gui.base.words import complain, message_box

T = TypeVar("T")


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


def open_stored(parent: QWidget, kept: StoredFile[T]) -> T | None:
    """Read a file or, if it cannot be read and the referee agrees, an earlier copy.

    On None, the referee was told why.
    """
    try:
        return kept.open()
    except BadInput as error:
        cause = str(error)
    if (earlier := kept.earlier()) is None:
        complain(parent, "Cannot open the file", cause)
        return None
    path, value = earlier
    offer = f"An earlier copy, from {when_written(path)}, can be opened. The file itself is left alone."
    return (
        value if _agreed(parent, "Cannot open the file", f"{cause}\n\n{offer}", "Open the earlier copy", True) else None
    )


def save_stored(parent: QWidget, kept: StoredFile[T], data: bytes, anyway: bool = False) -> bool:
    """Save a file, and return whether that worked. If not, the referee was told why."""
    try:
        kept.save(data, anyway)
    except ChangedElsewhere as error:
        question = f"{error}.\n\nSave over it? What it holds now is kept among the earlier copies."
        return _agreed(parent, "Changed elsewhere", question, "Save over it", False) and save_stored(
            parent, kept, data, True
        )
    except BadInput as error:
        complain(parent, "Cannot save", f"{error}.\n\nNothing that was saved before is harmed.")
        return False
    return True
