"""A line over the board that waits to be read, and never stops play."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton

from outflank.gui.base.words import plain_label

if TYPE_CHECKING:
    from outflank.gui.window.window import Window

LONGEST = 500  # letters


class Notice(QFrame):
    """It joins the window when it first has something to say."""

    def __init__(self, window: "Window", name: str) -> None:
        super().__init__(window)
        self._window = window
        self.setObjectName("prompt")
        self.setAccessibleName(name)
        self.words = plain_label(wrap=True)
        self.words.setMinimumWidth(200)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(14, 6, 10, 6)
        self._row.addWidget(self.words, 1)
        self._buttons: list[QPushButton] = []
        self.hide()

    def say(self, text: str, deeds: dict[str, Callable[[], object]]) -> None:
        """The first deed is the main one."""
        if not self._buttons:
            self._window.put_over_board(self)
        for button in self._buttons:
            button.hide()
            button.deleteLater()
        self._buttons = [QPushButton(name) for name in deeds]
        for button, deed in zip(self._buttons, deeds.values(), strict=True):
            button.setProperty("main", button is self._buttons[0])
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(lambda _=False, deed=deed: deed())
            self._row.addWidget(button)
        self.words.setText(text if len(text) <= LONGEST else f"{text[:LONGEST]}…")
        self.show()
