"""A field for a number read off real dice."""

from PySide6.QtCore import QRegularExpression, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit

from outflank.gui.base.keys import DELETE, ENTER
from outflank.gui.widgets.own_keys import keep_keys

_OWN = (*ENTER, *DELETE, Qt.Key.Key_Minus)


class DieField(QLineEdit):
    stepped = Signal(int)  # by Up or Down

    def __init__(self, hint: str) -> None:
        super().__init__()
        self.setObjectName("die")
        self.setPlaceholderText(hint)
        self.setAccessibleName(hint)
        self.setValidator(QRegularExpressionValidator(QRegularExpression(r"-?\p{Nd}{0,4}"), self))
        # So that undo and the rest still reach the window.
        keep_keys(self, lambda key: key.key() in _OWN or key.text().isdecimal(), only=True)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self.placeholderText()) + 36, super().sizeHint().height())

    @property
    def number(self) -> int | None:
        return int(self.text()) if self.text().strip("-") else None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Down else -1)
        else:
            super().keyPressEvent(event)
