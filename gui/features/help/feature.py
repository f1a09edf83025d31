"""What the window's commands call for help."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

if TYPE_CHECKING:
    from outflank.gui.features.help.viewer import Viewer
    from outflank.gui.window.window import Window


class HelpFeature(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window

    @cached_property
    def viewer(self) -> "Viewer":
        from outflank.gui.features.help.viewer import Viewer

        return Viewer(self._window)

    def open(self, link: str) -> None:
        """`link` is as the docs write it, such as "rules.md#oil"."""
        self.viewer.bring_up()
        self.viewer.go_to(link)

    def search(self) -> None:
        self.viewer.bring_up()
        self.viewer.begin_search()

    def about(self) -> None:
        from outflank.gui.features.help.about import About

        about = self._window.findChild(About) or About(self._window, lambda: self.open("credits.md"))
        about.show()
        about.activateWindow()
