"""Locks that the system itself lets go of when a program dies, so that none is ever stale."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

TRIES = 5

if sys.platform == "win32":
    import msvcrt

    def _seize(file: BinaryIO) -> None:
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _seize(file: BinaryIO) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


class Lock:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._file: BinaryIO | None = None

    def take(self) -> bool:
        """False only if another holds it. Where no lock can be made, work goes on without one."""
        for _ in range(0 if self._file else TRIES):
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                file = self.path.open("ab", buffering=0)
            except OSError:
                return True
            try:
                _seize(file)
                # Its last holder may have removed the file between the opening and the locking.
                if os.path.samestat(os.fstat(file.fileno()), self.path.stat()):
                    self._file = file
                    break
            except FileNotFoundError:
                pass
            except OSError as error:
                file.close()
                return not isinstance(error, BlockingIOError | PermissionError)
            file.close()
        return True

    def release(self) -> None:
        if self._file:
            # Windows cannot remove a file that is open, and elsewhere it must go while it is still locked.
            if sys.platform == "win32":
                self._file.close()
            with suppress(OSError):
                self.path.unlink()
            self._file.close()
            self._file = None
