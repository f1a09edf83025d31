"""Makes the window's shortcuts work on keyboard layouts that lack their letters, such as Russian."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget

from outflank.gui.base.keys import latin_shortcut
from outflank.gui.session.commands import Commands


class LatinShortcuts(QObject):
    """Tries a key for which Qt found no shortcut again, as the key in that place on a US keyboard."""

    def __init__(self, window: QWidget, commands: Commands) -> None:
        super().__init__(window)
        self._window, self._commands = window, commands
        window.create()
        # The system's window gets a key after Qt's search for a shortcut, and before the widget that has the focus.
        window.windowHandle().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if (shortcut := latin_shortcut(event)) is None:
            return False
        action = next((each for each in self._commands.values() if shortcut in each.shortcuts()), None)
        if action is None or not action.isEnabled() or self._is_kept(event):
            return False
        action.trigger()
        return True

    def _is_kept(self, event: QKeyEvent) -> bool:
        """Whether a menu is open, or the widget with the focus wants the key for itself, as a field does a letter."""
        question = QKeyEvent(QEvent.Type.ShortcutOverride, event.key(), event.modifiers(), event.text())
        QApplication.sendEvent(self._window.focusWidget() or self._window, question)
        return question.isAccepted() or QApplication.activePopupWidget() is not None
