"""A row under the board with a few words and a few controls. It is never modal."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QHBoxLayout, QLineEdit, QSizePolicy, QWidget

from outflank.gui.base.words import plain_label
from outflank.gui.widgets.die_field import ENTER
from outflank.gui.widgets.own_keys import keep_keys


class Field(QLineEdit):
    def __init__(self, name: str, hint: str, longest: int) -> None:
        super().__init__(placeholderText=hint, maxLength=longest)
        self.setObjectName("die")
        self.setAccessibleName(name)
        keep_keys(self, lambda key: key.key() in ENTER)


class Bar(QFrame):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName("prompt")
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        self.words = plain_label(bold=True, wrap=True)
        self.widgets: list[QWidget] = []
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(12, 6, 12, 5)
        self._row.addWidget(self.words)
        self.hide()

    def fill(self, words: str, widgets: Sequence[QWidget], wide: QWidget | None = None) -> None:
        """`wide` takes the spare room, which otherwise goes to the words."""
        for old in self.widgets:
            old.hide()
            old.deleteLater()
        self.widgets = list(widgets)
        self.words.setText(words)
        self.words.setWordWrap(wide is None)
        self._row.setStretch(0, int(wide is None))
        for widget in widgets:
            self._row.addWidget(widget, int(widget is wide))
            widget.show()
        self.show()
