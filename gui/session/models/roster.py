"""The roster: a heading for each side, then its figures."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt

from outflank.core.model.battle import titled
from outflank.core.report.words import side_notes
from outflank.gui.session.controller import Controller
from outflank.gui.session.tooltips import known_tooltip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


class RosterModel(QAbstractListModel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self.rows: list[str | int] = []  # a side's name, or a figure's id
        controller.changed.connect(self._reconcile)
        self._reconcile()

    def _reconcile(self) -> None:
        battle = self._controller.known.battle
        rows: list[str | int] = []
        for side in battle.sides:
            rows += [side, *(figure.id for figure in battle.figures if figure.side == side)]
        if rows != self.rows:
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()
        elif rows:
            self.dataChanged.emit(self.index(0), self.index(len(rows) - 1))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not index.isValid():
            return None
        row, scene = self.rows[index.row()], self._controller.known
        if role == Qt.ItemDataRole.DisplayRole:
            if isinstance(row, int):
                return scene[row].name
            fog = self._controller.fog
            known = not fog or fog.view().measured(row)
            return " · ".join(
                [titled(row), *(side_notes(scene, row, self._controller.game.initiative) if known else ())]
            )
        if role == Qt.ItemDataRole.ToolTipRole and isinstance(row, int):
            return known_tooltip(self._controller, scene[row])
        return row if role == Qt.ItemDataRole.UserRole else None
