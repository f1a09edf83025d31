"""Long sums done a slice at a time, so that the pointer never waits for them."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from PySide6.QtCore import QObject, QTimer

SLICE = 0.003  # seconds
PAUSE = 25  # ms before the first slice, so that a sweeping pointer starts nothing that it will not see


class IdleRunner(QObject):
    """Runs one job. Starting another drops it."""

    _holds = 0

    def __init__(self, parent: QObject, pause: int = PAUSE) -> None:
        super().__init__(parent)
        self._pause = pause
        self._job: Iterator[object] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._next_slice)

    @classmethod
    @contextmanager
    def all_held(cls) -> Iterator[None]:
        """Keep every runner from its job meanwhile."""
        cls._holds += 1
        try:
            yield
        finally:
            cls._holds -= 1

    @property
    def busy(self) -> bool:
        return self._job is not None

    def start(self, job: Iterator[object] | None) -> None:
        self._job = job
        self._timer.start(self._pause)

    def _next_slice(self) -> None:
        if self._holds:
            self._timer.start(PAUSE)
            return
        job, finished = self._job, True
        try:
            finished = job is None or work_on(job)
        finally:
            # The job may have started another in its place.
            if self._job is job:
                self._job = None if finished else job
                if not finished:
                    self._timer.start(0)


def work_on(job: Iterator[object]) -> bool:
    """Give a job one slice, and say whether it is finished."""
    until = perf_counter() + SLICE
    return all(perf_counter() < until for _ in job)
