"""The preview's table: a row a creature, read again whenever one of its cells is typed over."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtWidgets import QWidget

from outflank.core.files.creatures.books import Book
from outflank.core.files.creatures.cells import cell_text, columns_for
from outflank.core.files.creatures.creature import NAMELESS, Creature, Entry, Remark
from outflank.core.files.creatures.draft import title_of
from outflank.core.files.creatures.reading import read_creature, with_side
from outflank.core.model.battle import Battle
from outflank.core.work import Work
from outflank.gui.base import glyphs, theme
from outflank.gui.base.theme import Colour, qcolor
from outflank.gui.base.waiting import wait_for
from outflank.gui.base.words import tooltip_text
from outflank.gui.session.models.roster import ROOT, Index

Role = Qt.ItemDataRole

# A longer list is a book to pick from, not one encounter.
MOST_TICKED = 20
_UNUSED_ROLES = {Role.FontRole, Role.TextAlignmentRole, Role.SizeHintRole}  # which Qt asks of every cell
_HEADINGS = {"count": "No."}
_IF_EMPTY = {
    "name": NAMELESS,
    "ac": "by armor",
    "hp": "rolled",
    "save": "usual",
    "thac0": "usual",
    "morale": "usual",
    "size": "1",
}
_LISTS = ("weapon", "memorised", "items")  # which may be too long for their cells
_HOW = {
    "ac": "Descending: 9 is unarmored",
    "hd": "Such as 2, 4+1, 1-1 or 1/2",
    "hp": "One for all, or one each: 5, 4, 4",
    "attacks": "The damage of each: 1d4/1d4/1d8",
    "move": "Feet a round",
    "save": "A class and level, such as F3 or NM",
    "class": "With its level, such as fighter 3",
    "powers": "Take out what is wrong, or add such as: poison, regenerates 2 hp, immune to fire",
    "room": "The number of the room that it waits in",
    "memorised": "One name for each casting: sleep, sleep, web",
    "items": "Such as: holy water x2, oil x3, lantern",
    "size": "Squares a side, 1 to 3",
}


def mark_of(remark: Remark) -> tuple[str, Colour]:
    """The glyph and the colour of a remark."""
    return ("alert", theme.RED) if remark.doubt else ("help-circle", theme.AMBER)


class CreatureModel(QAbstractTableModel):
    """Whatever reads many rows raises `Cancelled`, with nothing changed, if the referee will not wait."""

    revised = Signal()

    def __init__(self, battle: Battle, parent: QWidget) -> None:
        super().__init__(parent)
        self._battle, self._preview = battle, parent
        self.entries: list[Entry] = []
        self.creatures: list[Creature] = []
        self.columns: list[str] = []
        self._ticked: set[int] = set()

    @property
    def chosen(self) -> list[Creature]:
        return [self.creatures[row] for row in sorted(self._ticked)]

    def _read(self, entries: Sequence[Entry]) -> list[Creature]:
        def reading() -> Work[list[Creature]]:
            creatures = list[Creature]()
            for entry in entries:
                if creatures:
                    yield len(creatures) / len(entries)
                creatures.append(with_side(read_creature(entry, self._battle.rules), self._battle))
            return creatures

        return wait_for(self._preview, f"Reading {len(entries):,} creatures", reading())

    def add(self, entries: Sequence[Entry], afresh: bool = False) -> None:
        creatures = self._read(entries)
        self.beginResetModel()
        if afresh:
            self.entries, self.creatures, self._ticked = [], [], set()
        first = len(self.entries)
        self.entries += entries
        self.creatures += creatures
        self.columns = columns_for(self.creatures)
        if len(entries) <= MOST_TICKED or entries[0].exact or "room" in entries[-1].stats:
            self._ticked.update(row for row in range(first, len(self.entries)) if self.creatures[row].complete)
        self.endResetModel()
        self.revised.emit()

    def read_again(self, entries: Sequence[Entry]) -> None:
        """Take a new reading of the same files. If it has as many rows, they keep their corrections."""
        if len(entries) == len(self.entries):
            pairs = enumerate(zip(entries, self.entries, strict=True))
            self._revise({row: replace(new, typed=old.typed, book=old.book) for row, (new, old) in pairs})
        else:
            self.add(entries, afresh=True)

    def _revise(self, entries: dict[int, Entry]) -> None:
        for row, creature in zip(entries, self._read(list(entries.values())), strict=True):
            was = self.creatures[row]
            self.entries[row], self.creatures[row] = entries[row], creature
            if was.complete != self.creatures[row].complete:
                self._ticked.discard(row) if was.complete else self._ticked.add(row)
        self._changed()

    def _changed(self) -> None:
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))
        self.revised.emit()

    def correct(self, row: int, field: str, text: str) -> None:
        self._revise({row: replace(self.entries[row], typed=self.entries[row].typed | {field: text})})

    def read_as(self, row: int, book: Book) -> None:
        """Read a creature as from another book, along with every other that was taken to be from the same one."""
        was = self.entries[row].book
        self._revise({n: replace(entry, book=book) for n, entry in enumerate(self.entries) if entry.book == was})

    def tick(self, rows: Iterable[int], ticked: bool) -> None:
        usable = {row for row in rows if self.creatures[row].complete}
        self._ticked = self._ticked | usable if ticked else self._ticked - usable
        self._changed()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.creatures)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable
        return flags if index.column() else flags | Qt.ItemFlag.ItemIsUserCheckable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        field = self.columns[section]
        if role == Role.DisplayRole:
            return _HEADINGS.get(field) or title_of(field)
        return _HOW.get(field) if role == Role.ToolTipRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role in _UNUSED_ROLES:
            return None
        creature, field = self.creatures[index.row()], self.columns[index.column()]
        if role == Role.CheckStateRole and not index.column():
            return Qt.CheckState.Checked if index.row() in self._ticked else Qt.CheckState.Unchecked
        if role in (Role.EditRole, Role.DisplayRole):
            return cell_text(creature, field) or (_IF_EMPTY.get(field, "") if role == Role.DisplayRole else "")
        if role == Role.ForegroundRole:
            return qcolor(theme.INK if cell_text(creature, field) else theme.FAINT)
        remarks = sorted((each for each in creature.remarks if each.field == field), key=lambda each: not each.doubt)
        if role in (Role.ToolTipRole, Role.AccessibleDescriptionRole):
            listed = cell_text(creature, field) if field in _LISTS else ""
            words = "\n".join(filter(None, (listed, *(remark.text for remark in remarks)))) or _HOW.get(field, "")
            return tooltip_text(words) if words and role == Role.ToolTipRole else words
        if remarks and role == Role.DecorationRole:
            return glyphs.icon(*mark_of(remarks[0]))
        return theme.tint(mark_of(remarks[0])[1], 0.16) if remarks and role == Role.BackgroundRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role == Role.CheckStateRole:
            self.tick([index.row()], Qt.CheckState(value) == Qt.CheckState.Checked)
        elif str(value).strip() != self.data(index, Role.EditRole):
            self.correct(index.row(), self.columns[index.column()], str(value).strip())
        return True
