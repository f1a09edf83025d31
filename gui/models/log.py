"""The log of the whole line of play, oldest first, and grey beyond the moment shown.

Each line's tooltip gives the rules behind it.
"""

from bisect import bisect_right
from typing import Any

from PySide6.QtCore import QAbstractListModel, Qt
from PySide6.QtGui import QColor, QFont

from outflank.core.model.battle import Event
from outflank.core.play.game import Moment
from outflank.core.play.lines import shared
from outflank.gui import theme
from outflank.gui.controller import Controller
from outflank.gui.models.roster import ROOT, Index
from outflank.gui.words import tooltip

MOST_RULES = 4  # in one tooltip, the basics last
_COLOURS = {
    "down": theme.RED,
    "fire": theme.EMBER,
    "round": theme.BLUE,
    "result": theme.GREEN,
    "edit": theme.MUTED,
    "reason": theme.MUTED,
    "note": theme.VIOLET,
}


class LogModel(QAbstractListModel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self.events: list[Event] = []
        self.past = 0  # how many of them have happened by the moment shown
        self._moments: list[Moment] = []
        self._starts = [0]  # each moment's first row, and then the row after the last
        self._present = range(0)  # the rows of the moment shown, if that is not the latest
        controller.changed.connect(self._reconcile)
        self._reconcile()

    def _reconcile(self) -> None:
        game = self._controller.game
        same = shared(self._moments, game.moments)
        kept = self._starts[same]
        if kept < len(self.events):
            self.beginRemoveRows(ROOT, kept, len(self.events) - 1)
            del self.events[kept:]
            self.endRemoveRows()
        self._moments[same:] = fresh = game.moments[same:]
        del self._starts[same + 1 :]
        for moment in fresh:
            self._starts.append(self._starts[-1] + len(moment.events))
        if kept < self._starts[-1]:
            self.beginInsertRows(ROOT, kept, self._starts[-1] - 1)
            self.events += [event for moment in fresh for event in moment.events]
            self.endInsertRows()
        was, self.past = (self.past, self._present), self._starts[game.cursor + 1]
        self._present = range(self._starts[game.cursor], self.past) if game.can_redo else range(0)
        if kept and (game.can_redo or was != (kept, range(0))):
            self.dataChanged.emit(self.index(0), self.index(kept - 1))

    def moment_of(self, row: int) -> int:
        return bisect_right(self._starts, row) - 1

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
            return QColor(theme.now(_COLOURS.get(event.kind, theme.INK)) if index.row() < self.past else theme.UNPLAYED)
        if role == Qt.ItemDataRole.BackgroundRole and index.row() in self._present:
            return QColor(theme.CHOSEN)
        if role == Qt.ItemDataRole.FontRole and event.kind in ("reason", "note"):
            font = QFont()
            font.setItalic(True)
            return font
        return event.round if role == Qt.ItemDataRole.UserRole else None
