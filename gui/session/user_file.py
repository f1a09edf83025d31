"""A file in the user's data folder that is read when first wanted, and again if another window has changed it."""

from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtWidgets import QWidget

from outflank.core.errors import BadInput
from outflank.core.files.storage.store import StoredFile
from outflank.gui.base import user_data
from outflank.gui.session.file_prompts import file_job, open_stored, save_stored

T = TypeVar("T")


class UserFile(Generic[T]):
    def __init__(
        self,
        parent: QWidget,
        name: str | Path,
        read: Callable[[bytes], T],
        write: Callable[[T], bytes],
        empty: T,
        large: bool = False,
    ) -> None:
        """A `large` file may be slow to read or save, and then shows a progress dialog."""
        self._parent, self._write, self._empty = parent, write, empty
        self.path = user_data.folder() / name
        self._file = StoredFile(self.path, read, own_folder=True)
        self.value = empty
        self._reading, self._saving = (f"{verb} {self.path.name}" * large for verb in ("Reading", "Saving"))

    def latest(self) -> T:
        """The file's value, read again if it has changed.

        A file that cannot be read is explained once. It is set aside, not lost, by the next save.
        """
        try:
            stale = self._file.changed_elsewhere
        except BadInput:
            stale = True
        if stale:
            # With no Cancel, or the next save would take the file for an empty one.
            self.value = open_stored(self._parent, self._file, self._reading, may_cancel=False) or self._empty
        return self.value

    def earlier(self) -> T | None:
        """What the file held before it was last saved."""
        found = self._file.earlier()
        return found[1] if found else None

    def store(self, value: T) -> bool:
        if value != self.value:
            data = file_job(self._parent, self._saving, lambda: self._write(value), may_cancel=False)
            if not save_stored(self._parent, self._file, data, doing=self._saving):
                return False
        self.value = value
        return True
