"""Opening the dialogs. Each is imported when first wanted, and none blocks the board."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from outflank.core.board.squares import Square
from outflank.core.model.figure import Figure
from outflank.core.play.party.belongings import Belongings

if TYPE_CHECKING:
    from outflank.gui.window.window import Window


class Editors:
    def __init__(self, window: "Window") -> None:
        self._window, self._controller = window, window.controller
        self.dialog: QDialog | None = None

    def _show(self, dialog: QDialog) -> None:
        self.dialog = dialog
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._controller.loaded.connect(dialog.accept)  # closes it; applying is its OK button's doing
        dialog.show()

    def add_figure(self, at: Square | None = None) -> None:
        self.edit_figures([], at)

    def edit_figure(self, id: int | None) -> None:
        if figure := self._controller.game.scene.get(id):
            self._controller.select(id)
            self.edit_figures([figure])

    def edit_figures(self, figures: Sequence[Figure], at: Square | None = None) -> None:
        from outflank.gui.dialogs.figure import FigureEditor

        self._show(FigureEditor(self._window, self._controller, figures, at))

    def edit_away(
        self,
        title: str,
        figure: Figure,
        rolled: bool,
        belongings: Belongings,
        save: Callable[[Figure, bool, Belongings], None],
    ) -> None:
        from outflank.gui.dialogs.figure import AwayEditor

        self._show(AwayEditor(self._window, self._controller, title, figure, rolled, belongings, save))

    def rest_and_repair(self) -> None:
        from outflank.gui.features.figures.bill import Bill

        self._show(Bill(self._window, self._controller, self._window.muster.camp))

    def new_encounter(self) -> None:
        from outflank.gui.dialogs.encounter import EncounterEditor

        self._show(EncounterEditor(self._window, self._controller, self._window.documents))

    def edit_encounter(self) -> None:
        from outflank.gui.dialogs.encounter import EncounterEditor

        self._show(EncounterEditor(self._window, self._controller))

    def gallery(self) -> None:
        from outflank.gui.dialogs.gallery import Gallery

        self._show(Gallery(self._window, self._controller, self._window.documents))

    def house_rules(self) -> None:
        from outflank.gui.dialogs.house_rules import HouseRulesEditor

        editor = HouseRulesEditor(self._window, self._controller)
        editor.shelved.connect(self._window.rules_box.refill)
        self._show(editor)

    def print_summary(self) -> None:
        from outflank.gui.features.printing.preview import PrintDialog

        self._show(PrintDialog(self._window))
