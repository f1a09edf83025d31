"""The referee's choice of the players' side."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox

from outflank.core.model.battle import titled
from outflank.core.play.game.sides import name_players, players_side
from outflank.gui.session.controller import Controller


def choose_players(controller: Controller, side: str) -> bool:
    """Make a side the players'. Returns whether that could be done."""
    return controller.check_own_game() and controller.attempt(lambda: name_players(controller.game, side))


class PlayersSideBox(QComboBox):
    """Shows the players' side, and changes it."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(placeholderText="Choose a side…")
        self._controller = controller
        self.setAccessibleName("The players’ side")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.activated.connect(self._choose)
        controller.changed.connect(self._refresh)
        self._refresh()

    def _choose(self) -> None:
        choose_players(self._controller, self.currentData())
        self._refresh()

    def _refresh(self) -> None:
        battle = self._controller.battle
        if battle.sides != tuple(map(self.itemData, range(self.count()))):
            self.clear()
            for side in battle.sides:
                self.addItem(titled(side), side)
        self.setCurrentIndex(self.findData(players_side(battle), flags=Qt.MatchFlag.MatchCaseSensitive))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Ignore the wheel, as a stray turn must not show the players what their enemies see."""
        event.ignore()
