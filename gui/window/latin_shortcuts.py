"""Makes the window's shortcuts work on keyboard layouts that lack their letters, such as Russian."""

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

from outflank.gui.base.keys import latin_character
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
        if not (character := latin_character(event)) or QApplication.activePopupWidget():
            return False
        key, held = Qt.Key(ord(character.upper())), event.modifiers()
        focus = self._window.focusWidget() or self._window
        claim = QKeyEvent(QEvent.Type.ShortcutOverride, key, held, event.text())
        QApplication.sendEvent(focus, claim)
        if claim.isAccepted():  # as a field does for its letters, and for its own paste and undo
            editing = bool(held & Qt.KeyboardModifier.ControlModifier)
            return editing and QApplication.sendEvent(focus, QKeyEvent(QEvent.Type.KeyPress, key, held))
        shortcut = QKeySequence(QKeyCombination(held, key))
        action = next((each for each in self._commands.values() if shortcut in each.shortcuts()), None)
        if action is None or not action.isEnabled():
            return False
        action.trigger()
        return True
