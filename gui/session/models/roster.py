"""The roster as a tree: a heading for each group, with its figures under it."""

from typing import Any, Literal, NamedTuple, overload

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from outflank.core.english import kinds_counted
from outflank.core.model.battle import Battle, titled
from outflank.core.model.figure import DEFENSELESS, Figure
from outflank.core.play.game.sides import players_side
from outflank.core.play.setup.rooms import in_key_order
from outflank.core.report.words import side_notes
from outflank.gui.base.words import tooltip_text
from outflank.gui.session.controller import Controller
from outflank.gui.session.tooltips import known_tooltip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
NOTES = Qt.ItemDataRole.UserRole + 1  # the role of the few words after a heading's name
_ORDER = ("fighting", "waiting", "fallen")


class Heading(NamedTuple):
    """One branch of the tree. The fallen of every side share one, which has no side or group."""

    state: Literal["fighting", "waiting", "fallen"]
    side: str = ""
    group: str = ""

    @property
    def name(self) -> str:
        return titled(self.group or self.side or "fallen and fled")


def branches(battle: Battle) -> dict[Heading, list[Figure]]:
    """The figures by heading: those in the fight by side, then the groups that wait, then the fallen.

    The players' own fallen stay in sight, at the foot of their group.
    """
    found: dict[Heading, list[Figure]] = {}
    sides, players = battle.sides, players_side(battle)
    for figure in sorted(battle.figures, key=lambda each: not each.standing):
        if figure.standing or figure.side == players:
            heading = Heading(
                "waiting" if figure.waiting and figure.standing else "fighting", figure.side, figure.group
            )
        else:
            heading = Heading("fallen")
        found.setdefault(heading, []).append(figure)

    def place(heading: Heading) -> tuple[int, list[tuple[int, str]]]:
        within = [(sides.index(heading.side), "")] if heading.state == "fighting" else in_key_order(heading.name)
        return _ORDER.index(heading.state), within

    return {heading: found[heading] for heading in sorted(found, key=place)}


class RosterModel(QAbstractItemModel):
    """The top rows are `headings`. The `UserRole` of a row under one is its figure's id."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self.headings: list[Heading] = []
        self.members: list[list[Figure]] = []
        self._ids: list[list[int]] = []
        controller.changed.connect(self._reconcile)
        self._reconcile()

    def _reconcile(self) -> None:
        found, before = branches(self._controller.known.battle), self.members
        headings, members = list(found), list(found.values())
        ids = [[figure.id for figure in each] for each in members]
        if (headings, ids) != (self.headings, self._ids):
            self.beginResetModel()
            self.headings, self.members, self._ids = headings, members, ids
            self.endResetModel()
            return
        self.members = members
        for row, heading in enumerate(headings):
            if heading.state == "fighting" or members[row] != before[row]:
                top = self.index(row, 0)
                self.dataChanged.emit(top, top)
                self.dataChanged.emit(self.index(0, 0, top), self.index(len(ids[row]) - 1, 0, top))

    def index_of(self, id: int | None) -> QModelIndex:
        """The row of a figure, which is not valid if the roster does not list it."""
        rows = (self.createIndex(ids.index(id), 0, row + 1) for row, ids in enumerate(self._ids) if id in ids)
        return next(rows, ROOT)

    # An index's internal id is 0 for a heading, and for a figure 1 more than its heading's row.

    def index(self, row: int, column: int = 0, parent: Index = ROOT) -> QModelIndex:
        there = column == 0 and 0 <= row < self.rowCount(parent)
        return self.createIndex(row, 0, parent.row() + 1) if there else ROOT

    @overload
    def parent(self) -> QObject | None: ...
    @overload
    def parent(self, child: Index) -> QModelIndex: ...
    def parent(self, child: Index | None = None) -> QObject | QModelIndex | None:
        if child is None:
            return super().parent()
        return self.createIndex(child.internalId() - 1, 0, 0) if child.internalId() else ROOT

    def rowCount(self, parent: Index = ROOT) -> int:
        if not parent.isValid():
            return len(self.headings)
        return 0 if parent.internalId() else len(self._ids[parent.row()])

    def columnCount(self, parent: Index = ROOT) -> int:
        return 1

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not index.isValid():
            return None
        if not index.internalId():
            return self._heading_data(index.row(), role)
        figure = self.members[index.internalId() - 1][index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return known_tooltip(self._controller, figure)
        if role == Qt.ItemDataRole.DisplayRole:
            return figure.name
        return figure.id if role == Qt.ItemDataRole.UserRole else None

    def _heading_data(self, row: int, role: int) -> str | None:
        heading = self.headings[row]
        if role == Qt.ItemDataRole.ToolTipRole:
            lines = heading.name + ", waiting" * (heading.state == "waiting"), self._kinds(row)
            return tooltip_text("\n".join(lines))
        if role == Qt.ItemDataRole.DisplayRole:
            return heading.name
        return self._notes(row) if role == NOTES else None

    def _kinds(self, row: int) -> str:
        return kinds_counted(figure.name for figure in self.members[row])

    def _notes(self, row: int) -> str:
        controller, heading = self._controller, self.headings[row]
        if heading.state == "fallen":
            return str(len(self.members[row]))
        if heading.state == "waiting":
            shared = frozenset.intersection(*(figure.conditions for figure in self.members[row]))
            return ", ".join([self._kinds(row), *sorted(shared - {DEFENSELESS})])
        known = controller.measured(self._ids[row][0])
        return " · ".join(side_notes(controller.known, heading.side, controller.game.initiative) if known else ())
