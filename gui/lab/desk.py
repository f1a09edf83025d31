"""What the window's commands call for the lab."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

if TYPE_CHECKING:
    from outflank.gui.window import Window


class LabDesk(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window

    def toggle(self) -> None:
        pass

    def verdict(self) -> None:
        return None
