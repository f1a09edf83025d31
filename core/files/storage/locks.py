"""File locks that keep two windows from using one file. The system frees a lock as soon as its program dies."""

from contextlib import suppress
from pathlib import Path


class Lock:
    """A lock between programs, which never waits. Its file exists only while it is held, or after a crash."""

    def __init__(self, path: Path) -> None:
        from filelock import FileLock  # slow to import, and a launch seldom needs it

        self.path = path
        # A soft lock, which is only a file that exists, could outlive a killed program.
        self._lock = FileLock(path, blocking=False, thread_local=False, fallback_to_soft=False)

    def take(self) -> bool:
        """Take the lock, and return False if another holds it. Where no lock can be made, work goes on without one."""
        try:
            self._lock.acquire()
        except OSError as error:
            return not isinstance(error, TimeoutError)
        return True

    def release(self) -> None:
        """Free the lock, if it is held, and remove its file."""
        if self._lock.is_locked:
            # The file must go while it is still locked. Windows refuses that, and there filelock removes it.
            with suppress(OSError):
                self.path.unlink()
            self._lock.release(force=True)
