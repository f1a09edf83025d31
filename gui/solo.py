"""Solo play in the window."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

if TYPE_CHECKING:
    from outflank.gui.window import Window


class Solo:
    def __init__(self, window: "Window") -> None:
        self.bar = QWidget(window)
        self.bar.hide()
