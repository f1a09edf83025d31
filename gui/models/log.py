"""The log, oldest line first. Each line's tooltip gives the rules behind it."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, Qt
from PySide6.QtGui import QColor

from outflank.core.model.battle import Event
from outflank.gui import theme
from outflank.gui.controller import Controller
from outflank.gui.models.roster import ROOT, Index
from outflank.gui.words import tooltip

MOST_RULES = 4  # in one tooltip, the basics last
_COLOURS = {"down": theme.RED, "fire": theme.EMBER, "round": theme.BLUE, "result": theme.GREEN, "edit": theme.MUTED}


class LogModel(QAbstractListModel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self.events: list[Event] = []
        controller.changed.connect(self._reconcile)
        self._reconcile()

    def _reconcile(self) -> None:
        events = self._controller.game.log
        same = min(len(events), len(self.events))
        while same and events[same - 1] is not self.events[same - 1]:
            same -= 1
        if same < len(self.events):
            self.beginRemoveRows(ROOT, same, len(self.events) - 1)
            del self.events[same:]
            self.endRemoveRows()
        if same < len(events):
            self.beginInsertRows(ROOT, same, len(events) - 1)
            self.events = events
            self.endInsertRows()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.events)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not index.isValid():
            return None
        event = self.events[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return event.text + " (real dice)" * event.typed
        if role == Qt.ItemDataRole.ToolTipRole:
            cited = sorted(event.rules, key=lambda id: id.startswith("base."))[:MOST_RULES]
            return tooltip(self._controller.game.scene.rules, cited, event.text)
        if role == Qt.ItemDataRole.ForegroundRole:
            return QColor(_COLOURS.get(event.kind, theme.INK))
        return event.round if role == Qt.ItemDataRole.UserRole else None
