"""The referee's choice of the players' side."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox

from outflank.core.model.battle import titled
from outflank.core.play.game.sides import name_players, players_side

if TYPE_CHECKING:
    from outflank.gui.window.window import Window


def choose_players(window: "Window", side: str) -> bool:
    """Give the players a side's eyes. Returns whether that could be done."""
    controller = window.controller
    if window.lab.visiting:
        controller.refused.emit("Go back from the lab’s fight to your own first.")
        return False
    return controller.attempt(lambda: name_players(controller.game, side))


class SideBox(QComboBox):
    """Shows the players' side, and changes it."""

    def __init__(self, window: "Window") -> None:
        super().__init__(placeholderText="Choose a side…")
        self._window = window
        self.setAccessibleName("The players’ side")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.activated.connect(self._choose)
        window.controller.changed.connect(self._refresh)
        self._refresh()

    def _choose(self) -> None:
        choose_players(self._window, self.currentData())
        self._refresh()

    def _refresh(self) -> None:
        battle = self._window.controller.battle
        if battle.sides != tuple(map(self.itemData, range(self.count()))):
            self.clear()
            for side in battle.sides:
                self.addItem(titled(side), side)
        self.setCurrentIndex(self.findData(players_side(battle), flags=Qt.MatchFlag.MatchCaseSensitive))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A stray turn of the wheel must not show the players what their enemies see."""
        event.ignore()
