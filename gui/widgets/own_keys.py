"""Keys that a widget keeps for itself, though the window has them as shortcuts."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget


class _Keeper(QObject):
    """A filter, for the reason given in `explained`."""

    def __init__(self, widget: QWidget, keeps: Callable[[QKeyEvent], bool], only: bool) -> None:
        super().__init__(widget)
        self._keeps, self._only = keeps, only

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        event.setAccepted(self._keeps(event))
        return event.isAccepted() or self._only


def keep_keys(widget: QWidget, keeps: Callable[[QKeyEvent], bool], only: bool = False) -> None:
    """With `only`, it gives up the others that it would keep, such as a field's letters and its own undo."""
    widget.installEventFilter(_Keeper(widget, keeps, only))
