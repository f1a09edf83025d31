"""A field for a number read off real dice."""

from PySide6.QtCore import QEvent, QRegularExpression, Qt, Signal
from PySide6.QtGui import QKeyEvent, QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit


class DieField(QLineEdit):
    stepped = Signal(int)  # by Up or Down

    def __init__(self, hint: str) -> None:
        super().__init__()
        self.setObjectName("die")
        self.setPlaceholderText(hint)
        self.setAccessibleName(hint)
        self.setValidator(QRegularExpressionValidator(QRegularExpression("-?[0-9]{0,4}"), self))

    @property
    def number(self) -> int | None:
        return int(self.text()) if self.text().strip("-") else None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Down else -1)
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        # Only a number's own keys stay here, so that undo and the rest still reach the window.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            own = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Backspace, Qt.Key.Key_Delete, Qt.Key.Key_Minus)
            event.setAccepted(event.key() in own or event.text().isdigit())
            return event.isAccepted()
        return super().event(event)
