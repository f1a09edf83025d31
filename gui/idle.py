"""Long sums done a slice at a time, so that the pointer never waits for them."""

from collections.abc import Iterator
from time import perf_counter

from PySide6.QtCore import QObject, QTimer

SLICE = 0.003  # seconds
PAUSE = 25  # ms before the first slice, so that a sweeping pointer starts nothing that it will not see


class Idle(QObject):
    """Runs one job. Starting another drops it."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._job: Iterator[object] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._next_slice)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def start(self, job: Iterator[object] | None) -> None:
        self._job = job
        self._timer.start(PAUSE)

    def _next_slice(self) -> None:
        job, self._job = self._job, None
        if job is not None and not work_on(job) and self._job is None:
            self._job = job
            self._timer.start(0)


def work_on(job: Iterator[object]) -> bool:
    """Give a job one slice, and say whether it is finished."""
    until = perf_counter() + SLICE
    return all(perf_counter() < until for _ in job)
