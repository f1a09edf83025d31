"""A file that is saved again and again, with its last few versions kept as backups in a folder beside it."""

import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Generic, TypeVar

from outflank.core.errors import BadInput, NewerFormat
from outflank.core.files.disk import LARGEST_FILE, Unwritable, make_folder, naming_errors, read_bytes, write_bytes

T = TypeVar("T")
GENERATIONS = 5
BACKUPS = ".outflank-backups"
# On Windows and macOS, Fight and fight are one file, and so have one row of backups.
_CASE = re.IGNORECASE if sys.platform in ("win32", "darwin") else re.NOFLAG


class ChangedElsewhere(BadInput):
    """The file is not as it was when it was last opened or saved here."""


def digest(data: bytes | None) -> str:
    """A short hash of a file's bytes, or "" for no file."""
    return "" if data is None else blake2b(data, digest_size=16).hexdigest()


def set_aside(path: Path) -> None:
    """Remove a file, if it is there, by moving it in among the backups."""
    if path.exists():
        make_folder(path.parent / BACKUPS)
        try:
            path.replace(path.parent / BACKUPS / path.name)
        except OSError as error:
            raise Unwritable(path, error) from error


class StoredFile(Generic[T]):
    """A file that is opened and saved with backups. `read` turns its bytes into a value, or raises `BadInput`.

    Keep the same object from opening to saving: it remembers what it saw, and so notices another window's save.
    """

    def __init__(
        self, path: Path, read: Callable[[bytes], T], own_folder: bool = False, largest: int = LARGEST_FILE
    ) -> None:
        self.path, self._read, self._largest = path, read, largest
        self._own_folder = own_folder  # the program's, which is made when first needed
        self.seen = ""  # the digest of what the file held then
        self.sound = False  # whether what was seen could be read

    def open(self) -> T:
        """Read the file, and remember what it held."""
        with naming_errors(self.path):
            self.seen, self.sound = "", False
            try:
                data = read_bytes(self.path, self._largest)
            except BadInput:
                with suppress(BadInput):
                    self.seen = digest(self._on_disk())
                raise
            self.seen = digest(data)
            value = self._read(data)
        self.sound = True
        return value

    def earlier(self) -> tuple[Path, T] | None:
        """The newest backup that can be read. No file is touched."""
        for _, path in self._backups(""):
            with suppress(BadInput):
                return path, self._read(read_bytes(path, self._largest))
        return None

    @property
    def changed_elsewhere(self) -> bool:
        """Whether another window or program has changed the file since it was opened or saved here."""
        return digest(self._on_disk()) not in ("", self.seen)

    def save(self, data: bytes, anyway: bool = False) -> None:
        """Replace the file. What it held becomes a backup, which is kept for good if it is damaged.

        One of a newer format is not replaced.
        """
        if len(data) > self._largest:
            raise Unwritable(self.path, f"it would be past the limit of {self._largest >> 20} MB")
        if self._own_folder:
            make_folder(self.path.parent)
        old = self._on_disk()
        known = digest(old) == self.seen
        if old is not None and old != data:
            if not (known or anyway):
                raise ChangedElsewhere(f"{self.path}: another window or program has changed it since it was opened")
            if known and self.sound:
                # With room for only one more copy, the new save matters more than the old one.
                with suppress(BadInput):
                    self._back_up(old, "")
            elif old:
                self._back_up(old, "" if self._readable(old) else "damaged-")
        write_bytes(self.path, data)
        self.seen, self.sound = digest(data), True
        for _, path in self._backups("")[GENERATIONS:]:
            with suppress(OSError):
                path.unlink()

    def _readable(self, data: bytes) -> bool:
        try:
            self._read(data)
        except NewerFormat as error:
            raise Unwritable(self.path, "it is from a newer Outflank, and is left as it is") from error
        except BadInput:
            return False
        return True

    def _on_disk(self) -> bytes | None:
        try:
            if not self.path.is_file():
                return None
            if self.path.stat().st_size > self._largest:
                raise BadInput(f"{self.path}: it is past the limit of {self._largest >> 20} MB, and so is left alone")
            return self.path.read_bytes()
        except OSError as error:
            raise Unwritable(self.path, error) from error

    def _backups(self, kind: str) -> list[tuple[int, Path]]:
        """The backups of one kind with their numbers, newest first."""
        name = re.compile(rf"{re.escape(self.path.stem)}\.{kind}([0-9]{{1,9}}){re.escape(self.path.suffix)}", _CASE)
        try:
            paths = list((self.path.parent / BACKUPS).iterdir())
        except OSError:
            return []
        return sorted(((int(found[1]), path) for path in paths if (found := name.fullmatch(path.name))), reverse=True)

    def _back_up(self, data: bytes, kind: str) -> None:
        folder, number = self.path.parent / BACKUPS, 0
        if copies := self._backups(kind):
            number, newest = copies[0]
            with suppress(OSError):
                if newest.read_bytes() == data:  # backed up for a save that then failed
                    return
        copy = folder / f"{self.path.stem}.{kind}{number + 1}{self.path.suffix}"
        try:
            make_folder(folder)
            write_bytes(copy, data)
        except Unwritable as error:
            with suppress(OSError):
                folder.rmdir()
            raise Unwritable(self.path, error.cause) from error
        with suppress(OSError):
            written = self.path.stat().st_mtime
            os.utime(copy, (written, written))
