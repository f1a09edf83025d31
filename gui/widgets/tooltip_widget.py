"""A painted widget whose tooltip depends on where the pointer is."""

from PySide6.QtCore import QEvent, QObject, QPointF, QRect
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QToolTip, QWidget


class _TooltipFilter(QObject):
    """Shows a widget's tooltips.

    It is a filter, because under an override of `event` PySide crashes on an error in any handler.
    """

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and isinstance(watched, TooltipWidget)):
            return False
        pixel = QPointF(event.pos())
        QToolTip.showText(event.globalPos(), watched.explanation(pixel), watched, watched.explained_area(pixel))
        return True


class TooltipWidget(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.installEventFilter(_TooltipFilter(self))

    def explanation(self, pixel: QPointF) -> str:
        """The tooltip at a pixel, as rich text; empty for none."""
        raise NotImplementedError

    def explained_area(self, pixel: QPointF) -> QRect:
        """Where that tooltip holds, if it should go as the pointer leaves there."""
        return QRect()
