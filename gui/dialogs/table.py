"""One table of the house rules, edited as a grid."""

from typing import Any

from PySide6.QtCore import QAbstractItemModel, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QPushButton,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from outflank.core.errors import BadInput
from outflank.core.files.fields import BadKey, Fields
from outflank.core.files.table_keys import Column, Table
from outflank.core.model.gear import spoken
from outflank.core.report.table_rows import row_sentence
from outflank.gui.base import theme
from outflank.gui.base.words import plain_label
from outflank.gui.session.models.roster import Index


def _cell_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return "/".join(map(str, value)) if any(value) else ""
    return "" if value is None else str(value)


def _row_texts(table: Table, row: Any) -> list[str]:
    """A row's cells. A word that the file spells with hyphens is shown with spaces, and reads back the same."""
    texts = ((column, _cell_text(getattr(row, column.key))) for column in table.columns)
    return [spoken(text) if column.choices or _reads_back(column, text) else text for column, text in texts]


def _reads_back(column: Column, text: str) -> bool:
    return column.key in ("name", "family", "weapon") and "-" in text and column.read(spoken(text)) == text


class _Choices(QStyledItemDelegate):
    def __init__(self, parent: QWidget, choices: tuple[str, ...]) -> None:
        super().__init__(parent)
        self._choices = choices

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        box = QComboBox(parent, maxVisibleItems=30)
        box.addItems(self._choices)
        box.activated.connect(lambda _: self.commitData.emit(box))
        return box

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QComboBox)
        model.setData(index, editor.currentText())


class TablePage(QWidget):
    changed = Signal()

    def __init__(self, table: Table, advice: str, first_row: Any) -> None:
        """`first_row` is what Add starts from when there is no row to copy."""
        super().__init__()
        self.table, self._first_row = table, first_row
        self.grid = QTableWidget(0, len(table.columns))
        self.grid.setAccessibleName("Table")
        self.grid.setHorizontalHeaderLabels(["\n".join(column.heading.split(" ", 1)) for column in table.columns])
        self.grid.horizontalHeader().setStretchLastSection(True)
        self.grid.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        self.grid.setWordWrap(False)
        self.grid.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        for place, column in enumerate(table.columns):
            if column.choices:
                self.grid.setItemDelegateForColumn(place, _Choices(self, tuple(map(spoken, column.choices))))
        self.add, self.remove = (
            QPushButton("Add a row", autoDefault=False),
            QPushButton("Remove the row", autoDefault=False),
        )
        self.buttons = QHBoxLayout()
        self.buttons.addWidget(self.add)
        self.buttons.addWidget(self.remove)
        self.buttons.addStretch(1)
        column_of = QVBoxLayout(self)
        column_of.addWidget(plain_label(advice, theme.MUTED, wrap=True))
        column_of.addWidget(self.grid, 1)
        self.sentence = plain_label(bold=True, wrap=True)
        column_of.addWidget(self.sentence)
        column_of.addLayout(self.buttons)
        self.grid.currentCellChanged.connect(self._say)
        self.changed.connect(self._say)
        self.add.clicked.connect(self._add)
        self.remove.clicked.connect(self._remove)
        self.grid.itemChanged.connect(lambda _: self.changed.emit())

    def show_rows(self, rows: tuple[Any, ...]) -> None:
        self.grid.setRowCount(0)
        for row in rows:
            self._append(_row_texts(self.table, row))
        self.grid.resizeColumnsToContents()
        for place, column in enumerate(self.table.columns[:-1]):
            self.grid.setColumnWidth(
                place, max(self.grid.columnWidth(place), 130 if not place else 80 * bool(column.choices))
            )
        self._say()

    def _say(self) -> None:
        """Say what the current row means, or the first."""
        try:
            row = self._row(max(0, self.grid.currentRow())) if self.grid.rowCount() else None
        except BadInput:
            row = None  # the editor says what is wrong
        self.sentence.setText(row_sentence(row) if row else "")

    def _append(self, cells: list[str]) -> None:
        grid = self.grid
        grid.blockSignals(True)
        grid.insertRow(grid.rowCount())
        for place, text in enumerate(cells):
            grid.setItem(grid.rowCount() - 1, place, QTableWidgetItem(text))
        grid.blockSignals(False)

    def _cells(self, row: int) -> list[str]:
        items = (self.grid.item(row, place) for place in range(self.grid.columnCount()))
        return [item.text().strip() if item else "" for item in items]

    def _add(self) -> None:
        row = self.grid.currentRow()
        cells = self._cells(row) if row >= 0 else _row_texts(self.table, self._first_row)
        self._append([f"{self._first_row.name} {self.grid.rowCount() + 1}", *cells[1:]])
        self.grid.setCurrentCell(self.grid.rowCount() - 1, 0)
        self.changed.emit()

    def _remove(self) -> None:
        self.grid.removeRow(self.grid.currentRow())
        self.changed.emit()

    def _row(self, row: int) -> Any:
        columns = self.table.columns
        keys = {column.key: text for column, text in zip(columns, self._cells(row), strict=True) if text}
        try:
            return self.table.read_row(Fields(keys))
        except BadKey as error:
            heading = "".join(f", {column.heading}" for column in columns if column.key == error.key)
            raise BadInput(f"{self.table.title}, row {row + 1}{heading}: {error.cause}") from error

    def rows(self) -> tuple[Any, ...]:
        return tuple(map(self._row, range(self.grid.rowCount())))
