"""Each side's victory conditions, in its own colour."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from outflank.gui.base import theme
from outflank.gui.base.words import Label, plain_label
from outflank.gui.widgets.backdrop import Backdrop


class GoalList(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._labels: list[Label] = []
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(4)
        self.hide()

    def show_lines(self, lines: list[str]) -> None:
        """Show a line for each side, in the battle's order."""
        if lines == self.lines:
            return
        self.lines = lines
        for number in range(len(self._labels), len(lines)):
            label = plain_label(wrap=True)
            label.setObjectName("goal")
            Backdrop(label, stripe=theme.side_colour(number), left=3)
            self._labels.append(label)
            self._column.addWidget(label)
        for number, label in enumerate(self._labels):
            label.setText(lines[number] if number < len(lines) else "")
            label.setVisible(number < len(lines))
        self.setVisible(bool(lines))
