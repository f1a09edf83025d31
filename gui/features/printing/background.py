"""Doing the print dialog's long jobs between events, so that the window never waits for them."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from outflank.core.errors import BadInput
from outflank.core.work import Work
from outflank.gui.base.idle import IdleRunner

T = TypeVar("T")


class BackgroundJob(QObject):
    """Runs one job at a time. Starting another drops it."""

    progressed = Signal(str)  # what is being done; empty once nothing is
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._runner = IdleRunner(self, pause=0)

    @property
    def busy(self) -> bool:
        return self._runner.busy

    def start(self, doing: str, work: Work[T], then: Callable[[T], object]) -> None:
        """Start some work, and call `then` with its result if it is neither dropped nor refused."""
        self.progressed.emit(f"{doing}…")
        self._runner.start(self._steps(doing, work, then))

    def stop(self) -> None:
        self._runner.start(None)
        self.progressed.emit("")

    def _steps(self, doing: str, work: Work[T], then: Callable[[T], object]) -> Iterator[None]:
        try:
            while True:
                self.progressed.emit(f"{doing}: {next(work)}")
                yield
        except StopIteration as end:
            self.progressed.emit("")
            then(end.value)
        except BadInput as error:
            self.progressed.emit("")
            self.failed.emit(str(error))
