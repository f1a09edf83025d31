"""A painted widget whose tooltip depends on where the pointer is."""

from PySide6.QtCore import QEvent, QPointF, QRect
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QToolTip, QWidget


class Explained(QWidget):
    def explanation(self, pixel: QPointF) -> str:
        """As rich text; empty for no tooltip."""
        raise NotImplementedError

    def explained_area(self, pixel: QPointF) -> QRect:
        """Where that tooltip holds, if it should go as the pointer leaves there."""
        return QRect()

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        pixel = QPointF(event.pos())
        QToolTip.showText(event.globalPos(), self.explanation(pixel), self, self.explained_area(pixel))
        return True
