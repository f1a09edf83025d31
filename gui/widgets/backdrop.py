"""Colour behind a widget, for the colours that the palette has no role for, such as a side's."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from outflank.gui.base import theme
from outflank.gui.base.theme import Colour, qcolor


class Backdrop(QObject):
    """Paints a fill, and a stripe along the top or the left, under a widget's own painting."""

    def __init__(
        self,
        widget: QWidget,
        fill: Colour | None = None,
        radius: float = 0,
        stripe: Colour | None = None,
        top: int = 0,
        left: int = 0,
    ) -> None:
        """`top` or `left` is the stripe's width, in pixels."""
        super().__init__(widget)
        self.fill, self._radius, self._stripe, self._top, self._left = fill, radius, stripe, top, left
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QPaintEvent) and isinstance(watched, QWidget):
            with QPainter(watched) as painter:
                if self.fill and self._radius:
                    shape = QPainterPath()
                    shape.addRoundedRect(watched.rect(), self._radius, self._radius)
                    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                    painter.fillPath(shape, qcolor(self.fill))
                elif self.fill:
                    painter.fillRect(watched.contentsRect(), qcolor(self.fill))  # inside any border
                if self._stripe:
                    width, height = self._left or watched.width(), self._top or watched.height()
                    painter.fillRect(0, 0, width, height, qcolor(self._stripe))
        return False


def call_attention(bar: QWidget) -> None:
    """Give a bar the amber look of something that waits for an answer."""
    bar.setObjectName("prompt")
    Backdrop(bar, theme.ASKING, stripe=theme.AMBER, top=2)
