"""The preview of what was read: every guess and doubt is marked, and any cell can be typed over."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QAbstractItemView,
    QCheckBox,
    QComboBox,
    QDialog,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from outflank.core.english import counted
from outflank.core.errors import BadInput
from outflank.core.files.creatures.books import BOOKS
from outflank.core.files.creatures.creature import Creature, Table
from outflank.core.files.creatures.reading import remark_text, unplaced_figure
from outflank.core.files.creatures.sources import CODE_PAGES, creatures_in_file
from outflank.core.model.battle import Battle, titled
from outflank.core.model.level import Room
from outflank.gui.base import glyphs, theme
from outflank.gui.base.waiting import Cancelled, on_a_thread, wait_for
from outflank.gui.base.words import plain_label
from outflank.gui.features.importing.creature_model import MOST_TICKED, CreatureModel, mark_of
from outflank.gui.widgets.controls import push_button, with_name

_WARNINGS_SHOWN = 3


def _room_text(room: Room) -> str:
    """Word a room as it will be kept."""
    worth = f", worth {room.gold:,} gp" * bool(room.gold)
    return f"{room.name} is kept as: {room.key}" + f"\nTreasure{worth}: {room.treasure}" * bool(room.treasure)


class ImportPreview(QDialog):
    paste_wanted = Signal()

    def __init__(self, parent: QWidget, battle: Battle, keep: Callable[[Sequence[Creature]], list[str]]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Check what was read")
        self._keep, self._tables = keep, list[Table]()
        self.rows = CreatureModel(battle, self)
        self.summary, self.warnings = plain_label(bold=True), plain_label(colour=theme.MUTED, wrap=True)
        self.find_box = with_name("Find by name", QLineEdit(placeholderText="Find by name"))
        self.find_box.setMaximumWidth(200)
        self.table = self._table()
        self.book = with_name("Read as", QComboBox(), "The book decides how AC and movement are read")
        self.book.addItems([book.title for book in BOOKS])
        self.encoding = with_name("Encoding", QComboBox(), "The file’s encoding. Change it if names are garbled")
        for code_page, title in CODE_PAGES.items():
            self.encoding.addItem(title, code_page)
        self.remarks = with_name("Guesses and doubts", QListWidget())
        self.remarks.setWordWrap(True)
        self.remarks.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.notes = with_name("Notes", QPlainTextEdit(tabChangesFocus=True))
        self.source = with_name("As written", QPlainTextEdit(readOnly=True, tabChangesFocus=True))
        self.in_turn = QCheckBox("One kind at a time")
        self.in_turn.setToolTip("A click for each kind, in place of one for all")
        self.kept = plain_label(colour=theme.MUTED, wrap=True)
        self.keep = push_button(
            "Keep in my bestiary", self._keep_chosen, tip="The ticked ones. Nothing that is there is replaced"
        )
        self.place = push_button("Place", self.accept, main=True)
        self._lay_out()

        self.rows.revised.connect(self._refresh)
        self.rows.revised.connect(self.table.resizeColumnsToContents)
        self.table.selectionModel().currentRowChanged.connect(self._refresh)
        self.find_box.textChanged.connect(self._filter)
        self.book.activated.connect(self._read_as)
        self.encoding.activated.connect(self._decode_again)
        self.notes.textChanged.connect(lambda: self.rows.correct(self._row, "notes", self.notes.toPlainText()))
        self.remarks.itemClicked.connect(self._correct_remarked)
        QShortcut(QKeySequence.StandardKey.Paste, self, self.paste_wanted.emit)

    def _table(self) -> QTableView:
        table, trigger = with_name("Creatures", QTableView(wordWrap=False)), QAbstractItemView.EditTrigger
        table.setModel(self.rows)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.setEditTriggers(table.editTriggers() | trigger.SelectedClicked)
        table.setStyleSheet("QTableView::item { padding: 0 5px; } QHeaderView::section { padding: 3px 7px; }")
        table.setTabKeyNavigation(False)
        table.verticalHeader().hide()
        header = table.horizontalHeader()
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(MOST_TICKED)
        header.setMinimumSectionSize(52)
        header.setMaximumSectionSize(200)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setStretchLastSection(True)
        return table

    def _lay_out(self) -> None:
        head, warned, detail, foot = QHBoxLayout(), QHBoxLayout(), QGridLayout(), QHBoxLayout()
        head.addWidget(self.summary, 1)
        head.addWidget(self.find_box)
        head.addWidget(push_button("Tick all", lambda: self.rows.tick(self._shown_rows(), True)))
        head.addWidget(push_button("Tick none", lambda: self.rows.tick(self._shown_rows(), False)))
        head.addSpacing(12)
        head.addWidget(plain_label("Read as"))
        head.addWidget(self.book)
        warned.addWidget(self.warnings, 1)
        warned.addWidget(self.encoding, 0, Qt.AlignmentFlag.AlignRight)
        for column, pane in enumerate((self.remarks, self.notes, self.source)):
            pane.setMaximumHeight(170)
            detail.addWidget(plain_label(pane.accessibleName(), theme.MUTED), 0, column)
            detail.addWidget(pane, 1, column)
            detail.setColumnStretch(column, 3 if column else 4)
        foot.addWidget(self.keep)
        foot.addWidget(self.kept, 1)
        for widget in (self.in_turn, push_button("Cancel", self.reject), self.place):
            foot.addWidget(widget)
        body = QVBoxLayout(self)
        body.addLayout(head)
        body.addLayout(warned)
        body.addWidget(self.table, 1)
        body.addLayout(detail)
        body.addLayout(foot)

    @property
    def rooms(self) -> list[Room]:
        return [room for table in self._tables for room in table.rooms]

    def _show_warnings(self, *more: str) -> None:
        warnings = [*more, *(each for table in self._tables for each in table.warnings)]
        unshown = len(warnings) - _WARNINGS_SHOWN
        lines = [f"{titled(each)}." for each in warnings[:_WARNINGS_SHOWN]]
        self.warnings.setText(" ".join(lines) + f" And {unshown} more such." * (unshown > 0))
        self.warnings.setVisible(bool(lines))
        code_pages = [table.code_page for table in self._tables if table.code_page]
        self.encoding.setVisible(bool(code_pages))
        self.encoding.setCurrentIndex(self.encoding.findData(code_pages[-1]) if code_pages else 0)

    def _decode_again(self) -> None:
        """Read each file that is not Unicode again, in the encoding that is chosen."""
        chosen = self.encoding.currentData()

        def decode() -> list[Table]:
            return [creatures_in_file(each.data, chosen) if each.data else each for each in self._tables]

        try:
            tables = wait_for(self, "Reading the file", on_a_thread(decode))
            self.rows.read_again([entry for table in tables for entry in table.entries])
        except BadInput:
            self._show_warnings(f"it cannot be read as {CODE_PAGES[chosen]}")
        except Cancelled:
            self._show_warnings()
        else:
            self._tables = tables
            self._show_warnings()
            self._refresh()

    def _read_as(self, number: int) -> None:
        try:
            self.rows.read_as(self._row, BOOKS[number])
        except Cancelled:
            self._refresh()

    def add(self, found: Table) -> None:
        first = len(self.rows.entries)
        self.rows.add(found.entries)
        self._tables.append(found)
        self._show_warnings()
        self._refresh()
        count = len(self.rows.entries)
        self.find_box.setVisible(count > MOST_TICKED)
        self.in_turn.setVisible(count > 1)
        marked = (row for row in range(first, min(count, first + MOST_TICKED)) if self.rows.creatures[row].remarks)
        self.table.setCurrentIndex(self.rows.index(next(marked, first), 0))
        self.table.setFocus()
        self._filter()
        rows = self.table.verticalHeader().defaultSectionSize() * min(max(count, 3), 10)
        across = sum(min(self.table.sizeHintForColumn(n) + 16, 200) for n in range(self.rows.columnCount()))
        self.resize(min(max(across + 100, 960), self.screen().availableSize().width() - 40), 340 + rows)

    @property
    def _row(self) -> int:
        return max(0, self.table.currentIndex().row())

    def _shown_rows(self) -> list[int]:
        return [row for row in range(self.rows.rowCount()) if not self.table.isRowHidden(row)]

    def _filter(self) -> None:
        wanted = self.find_box.text().strip().lower()
        for row, creature in enumerate(self.rows.creatures):
            self.table.setRowHidden(row, wanted not in creature.name.lower())

    def _refresh(self) -> None:
        creatures, chosen = self.rows.creatures, self.rows.chosen
        doubts = [remark.doubt for creature in creatures for remark in creature.remarks]
        counts = ((sum(doubts), "doubt", ""), (len(doubts) - sum(doubts), "guess", "guesses"))
        marks = " and ".join(counted(*each) for each in counts if each[0])
        rooms = counted(len({room.name for room in self.rooms}), "room")
        read = counted(len(creatures), "creature") + f" and {rooms}" * bool(self.rooms)
        self.summary.setText(read + (f", with {marks}" if marks else ", read cleanly"))
        figures = sum(creature.count for creature in chosen)
        self.place.setText(
            f"Place {counted(figures, 'figure')}" if chosen else f"Add {rooms}" if self.rooms else "Place"
        )
        self.place.setEnabled(bool(chosen or self.rooms))
        self.keep.setEnabled(bool(chosen))
        self.kept.setText("" if chosen or not creatures else "Tick those you want. Each needs hit dice or a class.")
        for widget in (self.book, self.notes):
            widget.setEnabled(bool(creatures))
        if creatures:
            self._show_row()
        else:
            self.source.setPlainText("\n\n".join(map(_room_text, self.rooms)))

    def _show_row(self) -> None:
        entry, creature = self.rows.entries[self._row], self.rows.creatures[self._row]
        self.book.setCurrentIndex(BOOKS.index(entry.book))
        rooms = (_room_text(room) for room in self.rooms if room.name == creature.room)
        self.source.setPlainText("\n\n".join([entry.source[:20_000], *rooms]))
        if self.notes.toPlainText() != (notes := creature.keys.get("notes", "")):
            with QSignalBlocker(self.notes):
                self.notes.setPlainText(notes)
        self.remarks.clear()
        for remark in sorted(creature.remarks, key=lambda remark: not remark.doubt):
            item = QListWidgetItem(glyphs.icon(*mark_of(remark)), f"{remark_text(remark)}.")
            item.setData(Qt.ItemDataRole.UserRole, remark.field)
            self.remarks.addItem(item)
        if not creature.remarks:
            self.remarks.addItem("None. To change any value, click its cell and type.")

    def _correct_remarked(self, item: QListWidgetItem) -> None:
        if (field := item.data(Qt.ItemDataRole.UserRole)) in self.rows.columns:
            cell = self.rows.index(self._row, self.rows.columns.index(field))
            self.table.setCurrentIndex(cell)
            self.table.edit(cell)

    def _keep_chosen(self) -> None:
        chosen = self.rows.chosen
        kept = self._keep(chosen)
        pairs = zip(chosen, kept, strict=False)
        new = [name for creature, name in pairs if name != unplaced_figure(creature).keys["name"]]
        names = f" Renamed, so as to replace nothing: {', '.join(new[:5])}{'…' if new[5:] else '.'}"
        text = f"Kept {counted(len(kept), 'creature')}.{names * bool(new)}"
        self.kept.setText(text if kept else "None was kept. If something is wrong, the board says what.")
