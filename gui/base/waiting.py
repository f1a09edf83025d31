"""Waiting for a long job that a person has asked for, with its progress and a way to cancel it."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from time import perf_counter
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtWidgets import QDialog, QHBoxLayout, QProgressBar, QPushButton, QVBoxLayout, QWidget

from outflank.core.work import Progress, Work
from outflank.gui.base.idle import SLICE, IdleRunner
from outflank.gui.base.words import plain_label

T = TypeVar("T")
AT_ONCE = 0.12  # seconds. A job that is done by then shows nothing
FRAME = 0.03  # seconds of work between two looks at the window's events


class Cancelled(Exception):
    """The person would not wait."""


class Skipped(Cancelled):
    """The person would rather go on with what has been done so far."""


class ProgressDialog(QDialog):
    """Says how far a job has got. It hides only when it is cancelled or skipped."""

    def __init__(self, parent: QWidget, doing: str, may_cancel: bool, skip: str = "") -> None:
        super().__init__(parent, modal=True)
        self._doing, self._may_cancel = doing, may_cancel
        self.setWindowTitle("Outflank")
        self.setMinimumWidth(380)
        self.words, self.bar = plain_label(f"{doing}…"), QProgressBar(maximum=0, textVisible=False)
        self.bar.setAccessibleName(doing)
        # Space and Enter, typed ahead for the board, must not press it.
        self.cancel = QPushButton("Cancel", autoDefault=False)
        self.cancel.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.cancel.setEnabled(may_cancel)
        self.cancel.clicked.connect(self.reject)
        self.skip = QPushButton(skip, autoDefault=False)
        self.skip.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.skip.clicked.connect(self.accept)
        column, buttons = QVBoxLayout(self), QHBoxLayout()
        column.addWidget(self.words)
        column.addWidget(self.bar)
        column.addLayout(buttons)
        buttons.addStretch(1)
        buttons.addWidget(self.skip)
        buttons.addWidget(self.cancel)
        self.skip.setVisible(bool(skip))

    def tell(self, progress: Progress) -> None:
        if isinstance(progress, str):
            self.words.setText(f"{self._doing}: {progress}")
        elif progress is not None:
            self.bar.setMaximum(100)
            self.bar.setValue(int(100 * progress))

    def reject(self) -> None:
        if self._may_cancel:
            super().reject()


def wait_for(parent: QWidget, doing: str, work: Work[T], may_cancel: bool = True, skip: str = "") -> T:
    """Do a job and return its result. If it is slow, the window goes on painting under a `ProgressDialog`.

    Meanwhile nobody can change the game: neither a person nor a bot. Cancel closes the generator and raises
    `Cancelled`, so a job should change nothing until after its last yield. `skip` names a second button, which
    raises `Skipped`.
    """
    dialog, until = None, perf_counter() + AT_ONCE
    with closing(work), ExitStack() as afterwards:
        while True:
            try:
                progress = next(work)
            except StopIteration as end:
                result: T = end.value
                return result
            if perf_counter() < until:
                continue
            if dialog is None:
                afterwards.enter_context(IdleRunner.all_held())
                dialog = ProgressDialog(parent, doing, may_cancel, skip)
                afterwards.callback(dialog.deleteLater)
                afterwards.callback(dialog.accept)
                dialog.show()
            dialog.tell(progress)
            QCoreApplication.processEvents()
            if dialog.isHidden():
                raise Skipped if dialog.result() == QDialog.DialogCode.Accepted else Cancelled
            until = perf_counter() + FRAME


def on_a_thread(job: Callable[[], T]) -> Work[T]:
    """Make work of a call that cannot be sliced, such as reading a file.

    The job may use no widget, and nothing that the window can change. If the work is dropped, the job runs to its end
    and its result is thrown away.
    """
    from concurrent.futures import ThreadPoolExecutor, wait

    pool = ThreadPoolExecutor(1)
    future = pool.submit(job)
    pool.shutdown(wait=False)
    while not wait([future], SLICE).done:
        yield None
    return future.result()
