"""A bar over the board with a word about the map. It goes at the next change, and takes its tool with it."""

from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from outflank.gui.base.words import plain_label
from outflank.gui.board.tool import Tool
from outflank.gui.board.view import Board
from outflank.gui.session.controller import Controller
from outflank.gui.widgets.controls import close_button


class Notice(QFrame):
    def __init__(self, board: Board, controller: Controller) -> None:
        super().__init__()
        self._board = board
        self.tool: Tool | None = None
        self._controls: tuple[QWidget, ...] = ()
        self.setObjectName("strip")
        self.setAccessibleName("About the map")
        self.text = plain_label()
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(14, 5, 8, 5)
        self._row.addWidget(self.text)
        self._row.addStretch(0)
        self._row.addWidget(close_button(self.dismiss))
        self.hide()
        controller.changed.connect(self.dismiss)

    def say(self, text: str, *controls: QWidget, tool: Tool | None = None) -> None:
        self.dismiss()
        self.text.setText(text)
        # With a tool, the text and the controls read as one sentence.
        self.text.setWordWrap(tool is None)
        self._row.setStretch(0, tool is None)
        self._row.setStretch(1, tool is not None)
        self._controls, self.tool = controls, tool
        for number, control in enumerate(controls, 1):
            self._row.insertWidget(number, control)
        self.show()
        if tool:
            self._board.take_up(tool)

    def dismiss(self) -> None:
        if self.tool:
            self._board.put_down(self.tool)
        for control in self._controls:
            self._row.removeWidget(control)
            control.hide()
            control.deleteLater()
        self._controls, self.tool = (), None
        self.hide()
