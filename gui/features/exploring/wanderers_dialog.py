"""The map's table of wandering monsters, typed as it stands in a module."""

from PySide6.QtWidgets import QPlainTextEdit

from outflank.core.files.bestiary import classics
from outflank.core.files.wanderer_keys import wanderer_lines, with_wanderers
from outflank.core.model.battle import Battle
from outflank.gui.base import theme
from outflank.gui.base.words import plain_label
from outflank.gui.dialogs.form import Editor
from outflank.gui.shell import Shell
from outflank.gui.widgets.controls import with_name

_ABOUT = (
    "One row to a line, from the bestiary. Every second turn there is a 1 in 6 chance that one of them comes. "
    "With no rows, nothing wanders."
)


class WanderersDialog(Editor):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window, shell.controller, "Wandering monsters")
        self._bestiary = shell.bestiary
        self.rows = with_name("Rows", QPlainTextEdit(placeholderText="2d4 goblins\n1d6 skeletons\nan ogre"))
        self.rows.setTabChangesFocus(True)
        self.rows.setPlainText(wanderer_lines(self.controller.battle))
        self.reading = plain_label(colour=theme.MUTED, wrap=True)
        for widget in (plain_label(_ABOUT, wrap=True), self.rows, self.reading):
            self.body.addWidget(widget)
        self.rows.textChanged.connect(self._show_reading)
        self.rows.setFocus()
        self.resize(400, 340)

    def _result(self) -> Battle:
        creatures = [*self._bestiary.file.latest().creatures, *classics()]
        return with_wanderers(self.controller.battle, self.rows.toPlainText(), creatures)

    def _show_reading(self) -> None:
        def read() -> None:
            lines = wanderer_lines(self._result()).splitlines()
            self.reading.setText(f"Read as: {', '.join(lines)}." if lines else "")

        self.reading.clear()
        self.works(read)

    def apply(self) -> None:
        self.record("The wandering monsters are listed", self._result())
