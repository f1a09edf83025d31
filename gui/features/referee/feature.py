"""What the window's commands call for the referee’s last word, group turns and the ruler."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu

from outflank.core.board.squares import Square
from outflank.core.model.battle import Action, titled
from outflank.gui.panels.menus import add_real_dice

if TYPE_CHECKING:
    from outflank.gui.features.referee.group import GroupTurn
    from outflank.gui.features.referee.hands import Hands
    from outflank.gui.features.referee.ruler import Ruler
    from outflank.gui.features.referee.rulings import Rulings
    from outflank.gui.window.window import Window


class RefereeFeature(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self._sides: list[QAction] = []
        window.controller.denied.connect(self._denied)
        window.square_menu.connect(self._add_ruler)
        window.menus["&Referee"].aboutToShow.connect(self._list_sides)

    @cached_property
    def rulings(self) -> "Rulings":
        from outflank.gui.features.referee.rulings import Rulings

        return Rulings(self._window)

    @cached_property
    def hands(self) -> "Hands":
        from outflank.gui.features.referee.hands import Hands

        return Hands(self._window)

    @cached_property
    def group(self) -> "GroupTurn":
        from outflank.gui.features.referee.group import GroupTurn

        return GroupTurn(self._window)

    @cached_property
    def ruler(self) -> "Ruler":
        from outflank.gui.features.referee.ruler import Ruler

        return Ruler(self._window)

    @property
    def typing(self) -> bool:
        """Whether a field of the referee's bar has the keys."""
        field = QApplication.focusWidget()
        return isinstance(field, QLineEdit) and "rulings" in vars(self) and self.rulings.bar.isAncestorOf(field)

    def toggle_ruler(self) -> None:
        figure = self._window.controller.figure
        if self.ruler in self._window.board.tools:
            self.ruler.step_back()
        else:
            self.ruler.begin(figure.at if figure else None)

    def _denied(self, action: Action, d20: int | None) -> None:
        self.rulings.offer_leave(action, d20)

    def _add_ruler(self, menu: QMenu, at: Square) -> None:
        menu.addAction("Measure from here", partial(self._measure_from, at))

    def _measure_from(self, at: Square) -> None:
        self.ruler.begin(at)

    def _list_sides(self) -> None:
        menu, controller = self._window.menus["&Referee"], self._window.controller
        for old in self._sides:
            menu.removeAction(old)
            old.deleteLater()
        figures = controller.known.battle.figures
        self._sides = [
            add_real_dice(menu, f"Real dice for {titled(side)}", controller, [it for it in figures if it.side == side])
            for side in controller.known.battle.sides
        ]
        menu.insertActions(menu.actions()[0], self._sides)
