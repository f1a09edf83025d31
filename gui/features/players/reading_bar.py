"""The bar that shows how far a long history has been read for the fog."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar

from outflank.gui.session.fog_reader import FogReader
from outflank.gui.widgets.controls import push_button
from outflank.gui.widgets.notice_bar import BarStack, NoticeBar


class ReadingBar(NoticeBar):
    def __init__(self, stack: BarStack, words: str) -> None:
        super().__init__(stack, "Reading the history", quiet=True)
        self._text = words
        self._cancel: Callable[[], object] | None = None
        self.progress: QProgressBar | None = None

    def follow(self, reader: FogReader | None, cancel: Callable[[], object] | None = None) -> None:
        """Show whenever this reader is at work, with a button that calls `cancel` if there is one."""
        self._cancel = cancel
        self.hide()
        if reader:
            reader.progressed.connect(self._show_progress)
            reader.grown.connect(lambda: self.setVisible(reader.busy))

    def _show_progress(self, hundredths: int) -> None:
        if self.isHidden() or self.progress is None:
            self.progress = QProgressBar()
            buttons = [push_button("Cancel", self._cancel)] if self._cancel else []
            self.say(self._text, self.progress, *buttons, wide=self.progress)
        self.progress.setValue(hundredths)
