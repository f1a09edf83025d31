"""A painted widget whose tooltip depends on where the pointer is."""

from PySide6.QtCore import QEvent, QObject, QPointF, QRect
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QToolTip, QWidget


class _Asking(QObject):
    """A filter, because under an override of `event` PySide crashes on an error in any of the widget's handlers."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and isinstance(watched, Explained)):
            return False
        pixel = QPointF(event.pos())
        QToolTip.showText(event.globalPos(), watched.explanation(pixel), watched, watched.explained_area(pixel))
        return True


class Explained(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.installEventFilter(_Asking(self))

    def explanation(self, pixel: QPointF) -> str:
        """As rich text; empty for no tooltip."""
        raise NotImplementedError

    def explained_area(self, pixel: QPointF) -> QRect:
        """Where that tooltip holds, if it should go as the pointer leaves there."""
        return QRect()
