"""Opening the dialogs. Each is imported when first wanted, and none blocks the board."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QDialog, QWidget

from outflank.core.board.squares import Square
from outflank.core.model.figure import Figure
from outflank.core.play.party.belongings import Belongings
from outflank.gui.base.waiting import Cancelled, wait_for
from outflank.gui.session.controller import Controller
from outflank.gui.session.documents import Documents


class Editors(QObject):
    """Opens the editors of figures, the encounter and the house rules, and the gallery of scenarios."""

    rules_saved = Signal()  # a set of house rules has been saved under its name

    def __init__(self, window: QWidget, controller: Controller, documents: Documents) -> None:
        super().__init__(window)
        self._window, self._controller, self._documents = window, controller, documents
        self.dialog: QDialog | None = None

    def show(self, dialog: QDialog) -> None:
        """Open a dialog that closes by itself when another game is loaded."""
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

        self.show(FigureEditor(self._window, self._controller, figures, at))

    def edit_away(
        self,
        title: str,
        figure: Figure,
        rolled: bool,
        belongings: Belongings,
        save: Callable[[Figure, bool, Belongings], None],
    ) -> None:
        from outflank.gui.dialogs.figure import AwayEditor

        self.show(AwayEditor(self._window, self._controller, title, figure, rolled, belongings, save))

    def new_encounter(self) -> None:
        from outflank.gui.dialogs.encounter import EncounterEditor

        self.show(EncounterEditor(self._window, self._controller, self._documents))

    def edit_encounter(self) -> None:
        from outflank.gui.dialogs.encounter import EncounterEditor

        self.show(EncounterEditor(self._window, self._controller))

    def gallery(self, made_up: bool = False) -> None:
        from outflank.core.files.scenarios import reading_scenarios
        from outflank.gui.dialogs.gallery import Gallery

        with suppress(Cancelled):
            scenarios = wait_for(self._window, "Reading the scenarios", reading_scenarios())
            self.show(Gallery(self._window, self._controller, self._documents, scenarios, made_up))

    def house_rules(self) -> None:
        from outflank.gui.dialogs.house_rules import HouseRulesEditor

        editor = HouseRulesEditor(self._window, self._controller)
        editor.stored.connect(self.rules_saved)
        self.show(editor)
