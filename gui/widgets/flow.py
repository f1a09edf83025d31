"""A row of widgets that wraps, since Qt has no such layout."""

from collections.abc import Iterable

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

GAP = 6


class Flow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.widgets: list[QWidget] = []

    def fill(self, widgets: Iterable[QWidget], wraps: bool = True) -> None:
        for old in self.widgets:
            old.hide()
            old.deleteLater()
        self.widgets = list(widgets)
        for widget in self.widgets:
            widget.setParent(self)
            widget.show()
        self.setMinimumWidth(0 if wraps else sum(each.sizeHint().width() + GAP for each in self.widgets) - GAP)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        height, x, y = self.fontMetrics().height() + 13, 0, 0
        for widget in self.widgets:
            width = min(widget.sizeHint().width(), self.width())
            if x and x + width > self.width():
                x, y = 0, y + height + GAP
            widget.setGeometry(x, y, width, height)
            x += width + GAP
        self.setFixedHeight(y + height)
