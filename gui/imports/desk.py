"""What the window's commands call for stat blocks, tables and dropped files."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

if TYPE_CHECKING:
    from outflank.gui.window import Window


class ImportsDesk(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
