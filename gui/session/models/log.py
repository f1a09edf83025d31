"""The log of the whole line of play, oldest first, and grey beyond the moment shown.

Each line's tooltip gives the rules behind it.
"""

from bisect import bisect_left, bisect_right
from typing import Any

from PySide6.QtCore import QAbstractListModel, Qt
from PySide6.QtGui import QFont

from outflank.core.model.battle import Event
from outflank.core.play.game.game import Moment
from outflank.core.play.game.lines import shared
from outflank.core.report.recap import with_reasons
from outflank.gui.base import theme
from outflank.gui.base.theme import Colour, qcolor
from outflank.gui.base.words import tooltip
from outflank.gui.session.controller import Controller
from outflank.gui.session.models.roster import ROOT, Index

REASON = Qt.ItemDataRole.UserRole + 1
MOST_RULES = 4  # in one tooltip, the basics last
_COLOURS = {
    "down": theme.RED,
    "fire": theme.EMBER,
    "round": theme.BLUE,
    "edit": theme.MUTED,
    "reason": theme.MUTED,
    "note": theme.VIOLET,
}


def colour_of(event: Event) -> Colour:
    return _COLOURS.get(event.kind, theme.INK)


class LogModel(QAbstractListModel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self.events: list[Event] = []
        self.reasons: list[str] = []  # for each of them, why a bot did it
        self._lines: list[int] = []  # for each, its number among the game's lines, where a reason is one too
        self._counts = [0]  # how many of those lines come before each moment
        self.past = 0  # how many of them have happened by the moment shown
        self._moments: list[Moment] = []
        self._changes: list[int] = []  # the rows that tell of a changed roll
        self._fog = controller.fog
        self._starts = [0]  # each moment's first row, and then the row after the last
        self._present = range(0)  # the rows of the moment shown, if that is not the latest
        controller.changed.connect(self._reconcile)
        self._reconcile()

    def _reconcile(self) -> None:
        game, fog = self._controller.game, self._controller.fog
        same = shared(self._moments, game.moments) if fog is self._fog else 0
        self._fog = fog
        kept = self._starts[same]
        if kept < len(self.events):
            self.beginRemoveRows(ROOT, kept, len(self.events) - 1)
            del self.events[kept:], self.reasons[kept:], self._lines[kept:]
            self.endRemoveRows()
        self._moments[same:] = game.moments[same:]
        fresh = [fog.events(index) if fog else game.moments[index].events for index in range(same, len(game.moments))]
        del self._starts[same + 1 :], self._counts[same + 1 :]
        rows: list[tuple[int, Event, str]] = []
        for events in fresh:
            rows += [
                (self._counts[-1] + number, event, why) for number, event, why in with_reasons(events, game.battle)
            ]
            self._starts.append(kept + len(rows))
            self._counts.append(self._counts[-1] + len(events))
        if rows:
            self.beginInsertRows(ROOT, kept, self._starts[-1] - 1)
            for line, event, why in rows:
                self._lines.append(line)
                self.events.append(event)
                self.reasons.append(why)
            self.endInsertRows()
        changes = (row for row, event in enumerate(self.events[kept:], kept) if event.kind == "edit" and event.amount)
        self._changes[bisect_left(self._changes, kept) :] = changes
        was, self.past = (self.past, self._present), self._starts[game.cursor + 1]
        self._present = range(self._starts[game.cursor], self.past) if game.can_redo else range(0)
        if kept and (game.can_redo or was != (kept, range(0))):
            self.dataChanged.emit(self.index(0), self.index(kept - 1))

    def moment_of(self, row: int) -> int:
        return bisect_right(self._starts, row) - 1

    def _is_void(self, row: int) -> bool:
        """Whether a changed roll has undone that line."""
        edits = self._changes[bisect_right(self._changes, row) :]
        lines = self._lines
        undone = any(edit < self.past and lines[edit] - self.events[edit].amount <= lines[row] for edit in edits)
        return undone and self.events[row].kind not in ("edit", "note")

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
            return tooltip(
                self._controller.game.scene.rules, cited, f"{event.text}\n{self.reasons[index.row()]}".strip()
            )
        if role == Qt.ItemDataRole.ForegroundRole:
            return qcolor(colour_of(event) if index.row() < self.past else theme.UNPLAYED)
        if role == Qt.ItemDataRole.BackgroundRole and index.row() in self._present:
            return qcolor(theme.CHOSEN)
        if role == Qt.ItemDataRole.FontRole:
            font = QFont()
            font.setItalic(event.kind in ("reason", "note"))
            font.setBold(event.kind == "result")
            font.setStrikeOut(self._is_void(index.row()))
            return font
        if role == REASON:
            return self.reasons[index.row()]
        return event.round if role == Qt.ItemDataRole.UserRole else None
