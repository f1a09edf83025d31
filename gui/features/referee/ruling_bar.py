"""The bar under the board in which the referee is asked for a ruling."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from outflank.gui.base.keys import ENTER
from outflank.gui.board.tool import Tool
from outflank.gui.shell import Shell
from outflank.gui.widgets.buttons import button
from outflank.gui.widgets.notice_bar import NoticeBar
from outflank.gui.widgets.own_keys import keep_keys, protect_typing


def text_field(name: str, hint: str, longest: int) -> QLineEdit:
    field = QLineEdit(placeholderText=hint, maxLength=longest)
    field.setObjectName("die")
    field.setAccessibleName(name)
    return field


class RulingBar(Tool):
    """Shows one question at a time. It is a tool of the board meanwhile, so that Esc shuts it."""

    def __init__(self, shell: Shell) -> None:
        self._shell, self._board = shell, shell.board
        self._lasting = False  # whether it stays open while play goes on
        self.notice = NoticeBar(shell.under_board, "The referee’s ruling", bold=True)
        protect_typing(self.notice)
        shell.controller.changed.connect(self._changed)
        shell.controller.loaded.connect(self.step_back)

    def open(
        self,
        words: str,
        widgets: Sequence[QWidget],
        wide: QWidget | None = None,
        lasting: bool = False,
        close: str = "Cancel",
        compact: bool = False,
    ) -> None:
        """Show words and controls. `compact` keeps the controls next to the words."""
        self._lasting, gap = lasting, [QWidget()] * compact
        self.notice.say(words, *widgets, *gap, button(close, self.step_back, "Esc"), wide=gap[0] if gap else wide)
        self._board.add_tool(self)

    def shows(self, widget: QWidget | None) -> bool:
        return self in self._board.tools and widget in self.notice.controls

    def step_back(self) -> bool:
        if self in self._board.tools:
            self._shell.restore_focus()
            self.notice.hide()
            self._board.remove_tool(self)
        return True

    def _changed(self) -> None:
        if not self._lasting:
            self.step_back()

    def ask(
        self,
        words: str,
        fields: Sequence[QLineEdit | QComboBox],
        verb: str,
        done: Callable[[], bool],
        shortcuts: Sequence[QWidget] = (),
    ) -> None:
        """Open on some fields, and a button for `verb` or else some shortcuts.

        Enter calls `done`, which returns whether the bar may close.
        """
        lines = [line for each in fields if (line := each.lineEdit() if isinstance(each, QComboBox) else each)]

        def enter() -> None:
            if done():
                self.step_back()
            else:
                next((line for line in lines if line.hasFocus()), lines[0]).selectAll()

        own_keys = (*ENTER, Qt.Key.Key_Tab, Qt.Key.Key_Backtab) if len(fields) > 1 else ENTER
        for field, line in zip(fields, lines, strict=True):
            keep_keys(field, lambda key: key.key() in own_keys)
            line.returnPressed.connect(enter)
        if shortcuts:
            self.open(words, [*fields, *shortcuts], lasting=True, close="Close")
        else:
            self.open(words, [*fields, button(verb, enter, "Enter", main=True)], fields[-1], lasting=True)
        fields[0].setFocus()
