"""The window's hold on the worker processes, and a run of trials on them."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QObject, QTimer, Signal

from outflank.core.play.lab.trial import Trial
from outflank.core.play.lab.workers import Workers
from outflank.core.report.findings import Findings

TICK = 20  # ms


class WorkerPool(QObject):
    worked = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.workers = Workers()
        self._closed = False
        self._timer = QTimer(self, interval=TICK)
        self._timer.timeout.connect(self._work)

    def start(self, trial: Trial, urgent: bool = True) -> None:
        if self._closed:
            return
        self.workers.start(trial, urgent)
        if not self._timer.isActive():
            self._timer.start()

    def close(self) -> None:
        self._closed = True
        self._timer.stop()
        self.workers.close()

    def _work(self) -> None:
        self.workers.work()
        self.worked.emit()
        if not self.workers.busy:
            self._timer.stop()


class Run:
    """Runs one trial after another, until a question is answered. It can be stopped, and started again where it was."""

    def __init__(self, pool: WorkerPool, trials: Iterator[Trial], findings: Callable[[], Findings]) -> None:
        self._pool, self._trials, self._findings = pool, trials, findings
        self.trial = next(trials)
        self.running = self._begun = self._asked_all = False

    @property
    def findings(self) -> Findings | None:
        return self._findings() if self._begun or self.trial.done else None

    @property
    def finished(self) -> bool:
        return self._asked_all and not self.trial.left

    def start(self) -> None:
        if not self.finished:
            self.running = True
            self._pool.start(self.trial)

    def stop(self) -> None:
        self.running = False
        self._pool.workers.stop(self.trial)

    def carry_on(self, urgent: bool) -> None:
        if not self.running or self._pool.workers.has(self.trial):
            return
        if self.trial.left:
            self.running = False  # it went wrong
        elif following := next(self._trials, None):
            self.trial, self._begun = following, True
            self._pool.start(following, urgent)
        else:
            self.running, self._asked_all = False, True
