"""The lab's few kinds of control."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QComboBox, QFrame, QHBoxLayout, QWidget

from outflank.gui.base import theme
from outflank.gui.base.words import plain_label


class Picker(QComboBox):
    """A choice among any Python values, which keeps its place when they are offered afresh."""

    def __init__(self, name: str, picked: Callable[[], object], options: Mapping[str, object] | None = None) -> None:
        super().__init__(maxVisibleItems=24)
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setMaximumWidth(210)
        self.setMinimumWidth(70)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._options: Mapping[str, object] = {}
        self._picked, self._chosen = picked, ""
        self.offer(options or {})
        self.textActivated.connect(self._pick)

    def _pick(self, text: str) -> None:
        self._chosen = text
        self._picked()

    def choose(self, text: str) -> None:
        """Take an option as if the referee had, but tell nobody."""
        self._chosen = text
        self.setCurrentText(text)

    def offer(self, options: Mapping[str, object]) -> None:
        """Replace the options. The first is taken unless the one that the referee chose is among them."""
        if list(options) != list(self._options):
            self.clear()
            self.addItems(list(options))
            self.setCurrentText(self._chosen)
        self._options = options

    @property
    def value(self) -> Any:
        return self._options.get(self.currentText())


def row(*parts: QWidget | str | None) -> QWidget:
    """Lay out controls in a row. Words between the controls are given as text, and None is a gap that stretches."""
    made = QFrame()
    layout = QHBoxLayout(made)
    layout.setContentsMargins(14, 4, 10, 4)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        else:
            layout.addWidget(plain_label(part, theme.MUTED) if isinstance(part, str) else part)
    return made
