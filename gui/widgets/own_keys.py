"""Keys that a widget keeps for itself, though the window has them as shortcuts."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

_PROTECTED = "typing-protected"


class _KeyFilter(QObject):
    """Claims shortcut keys for a widget. It is a filter, because an override of `event` can crash PySide."""

    def __init__(self, widget: QWidget, keeps: Callable[[QKeyEvent], bool], only: bool) -> None:
        super().__init__(widget)
        self._keeps, self._only = keeps, only

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        event.setAccepted(self._keeps(event))
        return event.isAccepted() or self._only


def protect_typing(panel: QWidget) -> None:
    """Let the fields in a panel keep the focus when the game changes, as it does at every move of a bot."""
    panel.setProperty(_PROTECTED, True)


def is_typing() -> bool:
    """Whether the focus is in a field of a panel that was given to `protect_typing`."""
    widget = QApplication.focusWidget()
    if not isinstance(widget, QLineEdit | QPlainTextEdit | QSpinBox | QComboBox):
        return False
    while widget and not widget.property(_PROTECTED):
        widget = widget.parentWidget()
    return widget is not None


def keep_keys(widget: QWidget, keeps: Callable[[QKeyEvent], bool], only: bool = False) -> None:
    """Let a widget keep some keys that the window has as shortcuts.

    With `only`, it gives up the others that it would keep, such as a field's letters and its own undo.
    """
    widget.installEventFilter(_KeyFilter(widget, keeps, only))
