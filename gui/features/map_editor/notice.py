"""The bar over the board that says something about the map, or goes with a tool."""

from PySide6.QtWidgets import QWidget

from outflank.gui.board.tool import Tool
from outflank.gui.shell import Shell
from outflank.gui.widgets.controls import close_button
from outflank.gui.widgets.notice_bar import NoticeBar


class MapNotice(NoticeBar):
    """A notice that goes at the next change of the game, and takes its tool with it."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.over_board, "About the map", quiet=True)
        self._board = shell.board
        self.tool: Tool | None = None
        shell.controller.changed.connect(self.dismiss)

    def open(self, text: str, *controls: QWidget, tool: Tool | None = None) -> None:
        """Show the notice. With a tool, the text and the controls read as one sentence."""
        self.dismiss()
        gap = [QWidget()] if tool else []
        self.say(text, *controls, *gap, close_button(self.dismiss), wide=next(iter(gap), None))
        self.tool = tool
        if tool:
            self._board.add_tool(tool)

    def dismiss(self) -> None:
        if self.tool:
            self._board.remove_tool(self.tool)
        self.tool = None
        self.hide()
