"""The bars over and under the board: a few words and a few controls, which never stop play."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from outflank.gui.base.words import plain_label
from outflank.gui.widgets.backdrop import call_attention
from outflank.gui.widgets.controls import push_button

LONGEST = 500  # letters


class BarStack(QWidget):
    """A place in the window for bars, one above another. It has no height while they are hidden."""

    def __init__(self) -> None:
        super().__init__()
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)

    def add(self, bar: QWidget) -> None:
        self._column.addWidget(bar)


class NoticeBar(QFrame):
    """A bar that is hidden until it has something to say. A quiet one has the page's colour, and any other is amber."""

    def __init__(self, stack: BarStack, name: str, bold: bool = False, quiet: bool = False) -> None:
        super().__init__()
        if quiet:
            self.setObjectName("strip")
        else:
            call_attention(self)
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        self.words = plain_label(bold=bold, wrap=True)
        self.controls: list[QWidget] = []
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(12, 6, 12, 5)
        self._row.addWidget(self.words)
        stack.add(self)
        self.hide()

    def say(self, text: str, *controls: QWidget, wide: QWidget | None = None) -> None:
        """Show text and controls in place of the last. The spare room goes to the control `wide`, or else the text."""
        for old in self.controls:
            old.hide()
            old.deleteLater()
        self.controls = list(controls)
        self.words.setText(text if len(text) <= LONGEST else f"{text[:LONGEST]}…")
        self.words.setWordWrap(wide is None)
        self.words.setMinimumWidth(200 if wide is None else 0)
        self._row.setStretch(0, int(wide is None))
        for control in controls:
            self._row.addWidget(control, int(control is wide))
            control.show()
        self.show()

    def ask(self, text: str, answers: Mapping[str, Callable[[], object]]) -> None:
        """Show text with a button for each answer. The first is the main one."""
        buttons = [push_button(name, answers[name], main=number == 0) for number, name in enumerate(answers)]
        for button in buttons:
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.say(text, *buttons)
