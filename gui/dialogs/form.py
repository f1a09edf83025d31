"""What the editors share: a line for what is wrong, and buttons that apply a change or show why not."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QVBoxLayout, QWidget

from outflank.core.errors import BadInput, Illegal
from outflank.core.model.battle import Battle, titled
from outflank.gui.base import theme
from outflank.gui.base.words import plain_label
from outflank.gui.session.controller import Controller


class Editor(QDialog):
    def __init__(self, parent: QWidget, controller: Controller, title: str) -> None:
        super().__init__(parent)
        self.controller = controller
        self.setWindowTitle(title)
        self.problem = plain_label(colour=theme.RED, wrap=True)
        button = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(button.Ok | button.Cancel)
        self.ok = self.buttons.button(button.Ok)
        self.ok.setProperty("main", True)
        self.ok.setDefault(True)
        self.buttons.accepted.connect(self._confirm)
        self.buttons.rejected.connect(self.reject)
        self.body, self.foot = QVBoxLayout(), QHBoxLayout()
        self.foot.addWidget(self.buttons, 1)
        column = QVBoxLayout(self)
        column.addLayout(self.body, 1)
        column.addWidget(self.problem)
        column.addLayout(self.foot)

    def works(self, attempt: Callable[[], object]) -> bool:
        try:
            attempt()
        except (BadInput, Illegal) as error:
            self.problem.setText(f"{titled(str(error))}.")
            return False
        self.problem.clear()
        return True

    def record(self, label: str, battle: Battle) -> None:
        """Make a change to the game.

        Raises instead of telling the board, so that the reason shows here and nothing typed is lost.
        """
        self.controller.record(label, battle)
        self.controller.refresh()

    def apply(self) -> None:
        raise NotImplementedError

    def _confirm(self) -> None:
        if self.works(self.apply):
            self.accept()
