"""The lab's table of results, which can be sorted and copied."""

import re
from functools import partial
from html import escape
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QLocale,
    QModelIndex,
    QPoint,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QContextMenuEvent, QFontMetrics, QGuiApplication, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import QHeaderView, QMenu, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from outflank.core.files.spreadsheet import clipboard_text
from outflank.core.report.findings import Cell, Table, TableRow, table_values
from outflank.gui.base import glyphs, theme
from outflank.gui.base.theme import qcolor
from outflank.gui.base.words import caption
from outflank.gui.session.models.roster import Index
from outflank.gui.widgets.own_keys import keep_keys
from outflank.gui.widgets.rows import LEFT, RIGHT, SMALL, put_text, styled

PADDING, ARROW = 4, 10  # pixels
UNSORTED = -1
_UP, _DOWN = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder
_Key, _Standard = Qt.Key, QKeySequence.StandardKey
_ENTER = (_Key.Key_Return, _Key.Key_Enter)
_OWN_KEYS = (
    *(_Key.Key_Up, _Key.Key_Down, _Key.Key_Left, _Key.Key_Right, _Key.Key_Space),
    *(_Key.Key_Home, _Key.Key_End, _Key.Key_PageUp, _Key.Key_PageDown, *_ENTER),
)


def _sort_key(cell: Cell) -> tuple[float, list[str]]:
    """Numbers go by their values, and so do those within names: Room 2 comes before Room 10."""
    words = [part.zfill(12) if part.isdecimal() else part for part in re.split(r"(\d+)", cell.text.casefold())]
    return cell.number.value if cell.number else cell.rank, words


class _Model(QAbstractTableModel):
    """The rows in the order shown. A row is known by its name, so the selection follows it wherever it moves."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self._given = self.shown = Table((), ())
        self._column, self._order = UNSORTED, _UP

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.shown.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.shown.headings)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        row = self.shown.rows[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return row.note and f"<p>{escape(row.note)}</p>"
        return row.cells[index.column()].text if role == Qt.ItemDataRole.DisplayRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        named = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.shown.headings[section] if named and section < self.columnCount() else None

    def sort(self, column: int, order: Qt.SortOrder = _UP) -> None:
        self._column, self._order = column, order
        self.fill(self._given)

    def _sorted(self, table: Table) -> Table:
        place, rows = self._column, list(table.rows)
        if 0 <= place < len(table.headings):
            rows.sort(key=lambda row: _sort_key(row.cells[place]), reverse=self._order == _DOWN)
            rows.sort(key=lambda row: not row.cells[place].text)  # blanks last, either way
        return table._replace(rows=rows)

    def fill(self, table: Table) -> None:
        self._given, before, after = table, self.shown.rows, self._sorted(table)
        if table.headings != self.shown.headings or len(after.rows) < len(before):
            self.beginResetModel()
            self.shown = after
            self.endResetModel()
            return
        if more := after.rows[len(before) :]:  # any rows will do, until they are all put in their places below
            self.beginInsertRows(QModelIndex(), len(before), len(after.rows) - 1)
            self.shown = after._replace(rows=[*before, *more])
            self.endInsertRows()
        self.layoutAboutToBeChanged.emit()
        self.shown, places = after, {row.name: place for place, row in enumerate(after.rows)}
        for index in self.persistentIndexList():
            self.changePersistentIndex(index, self.index(places.get(before[index.row()].name, -1), index.column()))
        self.layoutChanged.emit()


def _holds_numbers(table: Table, column: int) -> bool:
    """Whether a column is set to the right. The first names the rows, and the last has the verdicts."""
    return 0 < column < len(table.headings) - 1


def _inside(rect: QRect, table: Table, column: int) -> QRect:
    """The room for a cell's text. Words that follow numbers are set a little further off."""
    return rect.adjusted(PADDING * (2 if column == len(table.headings) - 1 else 1), 0, -PADDING, 0)


def _two_lines(text: str, metrics: QFontMetrics, width: int) -> tuple[str, str]:
    words = text.split(" ")
    cut = max((n for n in range(2, len(words)) if metrics.horizontalAdvance(" ".join(words[:n])) <= width), default=1)
    return " ".join(words[:cut]), " ".join(words[cut:])


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: "FindingsTable") -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, rect, column = self._view, option.rect, index.column()
        row = view.table.rows[index.row()]
        painter.save()
        painter.fillRect(rect, qcolor(theme.CHOSEN if option.state & QStyle.StateFlag.State_Selected else theme.PAGE))
        painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, qcolor(theme.RULED))
        if not column and view.hasFocus() and index.row() == view.currentIndex().row():
            painter.fillRect(rect.left(), rect.top(), 2, rect.height() - 1, qcolor(theme.BLUE))
        font, ink = styled(view.font(), bold=row.bold and not column), theme.MUTED if row.faint else theme.INK
        align = RIGHT if _holds_numbers(view.table, column) else LEFT
        room, text, line = _inside(rect, view.table, column), row.cells[column].text, view.fontMetrics().height()
        if not column and rect.height() > 2 * line:
            first, text = _two_lines(text, QFontMetrics(font), room.width())
            put_text(painter, room.adjusted(0, 0, 0, -line), first, font, ink)
            room.adjust(0, line, 0, 0)
        put_text(painter, room, text, font, ink, align)
        painter.restore()


class _Header(QHeaderView):
    def __init__(self, view: "FindingsTable") -> None:
        super().__init__(Qt.Orientation.Horizontal, view)
        self._view = view
        self.setSectionsClickable(True)
        self.setSortIndicatorClearable(True)
        self.setSortIndicator(UNSORTED, _UP)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(2 * ARROW)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip("Click to sort. Right-click to copy.")

    def sectionSizeFromContents(self, column: int) -> QSize:
        size = QFontMetrics(styled(self.font(), SMALL)).size(0, self._view.table.headings[column])
        return size + QSize(3 * PADDING, ARROW + 3)

    def paintSection(self, painter: QPainter, rect: QRect, column: int) -> None:
        table, sorting = self._view.table, column == self.sortIndicatorSection()
        right, room = _holds_numbers(table, column), _inside(rect, table, column).adjusted(0, 0, 0, -3)
        painter.fillRect(rect, qcolor(theme.PAGE))
        painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, qcolor(theme.BLUE if sorting else theme.EDGE))
        painter.setFont(styled(self.font(), SMALL))
        painter.setPen(qcolor(theme.BLUE if sorting else theme.MUTED))
        side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
        words = painter.boundingRect(room, side | Qt.AlignmentFlag.AlignBottom, table.headings[column])
        painter.drawText(room, side | Qt.AlignmentFlag.AlignBottom, table.headings[column])
        if sorting:  # over the heading, where it takes none of the width
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            arrow = "chevron-up" if self.sortIndicatorOrder() == _UP else "chevron-down"
            glyphs.draw(painter, arrow, (words & room).center().x(), words.top() - 3, ARROW + 5, theme.BLUE)


class FindingsTable(QTableView):
    """It is as tall as its rows, and scrolls with the page. The first column takes the room that the others leave."""

    opened = Signal(str)  # the name of a row that was double-clicked, or had Enter pressed on it
    menu_wanted = Signal(QMenu)  # for a page to add its own actions to
    moved_to = Signal(QPoint)  # where the keys have taken the current row

    def __init__(self) -> None:
        super().__init__()
        self._model = _Model(self)
        self.setObjectName("cards")
        self.setAccessibleName("Results")
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.setHorizontalHeader(header := _Header(self))
        header.sortIndicatorChanged.connect(self._model.sort)
        for signal in (header.sortIndicatorChanged, header.sectionResized):
            signal.connect(self._fit_rows)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.doubleClicked.connect(lambda index: self.opened.emit(self.table.rows[index.row()].name))
        keep_keys(
            self, lambda key: key.key() in _OWN_KEYS or any(map(key.matches, (_Standard.Copy, _Standard.SelectAll)))
        )

    @property
    def table(self) -> Table:
        """The rows in the order shown."""
        return self._model.shown

    @property
    def selected(self) -> list[TableRow]:
        return [row for place, row in enumerate(self.table.rows) if self.selectionModel().isRowSelected(place)]

    def show_table(self, table: Table) -> None:
        """Show new rows, keeping the sort and the selection."""
        self._model.fill(table)
        self.setVisible(bool(table.rows))
        header, measure = self.horizontalHeader(), self.fontMetrics().horizontalAdvance
        for column in range(1, len(table.headings)):
            text = max((measure(row.cells[column].text) for row in table.rows), default=0)
            header.resizeSection(column, max(text + 3 * PADDING + 1, header.sectionSizeFromContents(column).width()))
        if table.headings:
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._fit_rows()

    def _fit_rows(self) -> None:
        """Give two lines to each row whose name needs them, and take the height of them all."""
        line, room = self.fontMetrics().height(), self.columnWidth(0) - 2 * PADDING
        for place, row in enumerate(self.table.rows):
            wide = QFontMetrics(styled(self.font(), bold=row.bold)).horizontalAdvance(row.name) > room
            self.setRowHeight(place, line * (1 + (wide and " " in row.name)) + 6)
        self.setFixedHeight(max(0, self.horizontalHeader().sizeHint().height()) + self.verticalHeader().length())

    def sort_by(self, column: int, order: Qt.SortOrder = _UP) -> None:
        self.horizontalHeader().setSortIndicator(column, order)

    def copy(self, whole: bool = False) -> None:
        """Put the selected rows on the clipboard under their headings, or all of them if none is selected."""
        table = self.table if whole or not self.selected else self.table._replace(rows=self.selected)
        QGuiApplication.clipboard().setText(clipboard_text(table_values(table), QLocale().decimalPoint()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        column, order = self.horizontalHeader().sortIndicatorSection(), self.horizontalHeader().sortIndicatorOrder()
        if event.matches(_Standard.Copy):
            self.copy()
        elif event.key() in (_Key.Key_Left, _Key.Key_Right):
            columns = [UNSORTED, *range(len(self.table.headings))]
            self.sort_by(columns[(column + 1 + (1 if event.key() == _Key.Key_Right else -1)) % len(columns)], order)
        elif event.key() == _Key.Key_Space and not event.modifiers():
            self.sort_by(max(0, column), _DOWN if order == _UP else _UP)
        elif event.key() in _ENTER and self.currentIndex().isValid():
            self.opened.emit(self.table.rows[self.currentIndex().row()].name)
        else:
            super().keyPressEvent(event)
            if event.key() in _OWN_KEYS:
                self.moved_to.emit(self.viewport().mapToParent(self.visualRect(self.currentIndex()).center()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu, header = QMenu(self), self.horizontalHeader()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.menu_wanted.emit(menu)
        menu.addSeparator()
        menu.addAction("Copy", _Standard.Copy, self.copy).setEnabled(bool(self.selected))
        menu.addAction("Copy the whole table", partial(self.copy, whole=True))
        menu.addAction("Select all", _Standard.SelectAll, self.selectAll)
        sorts = menu.addMenu("Sort by")
        for column, heading in enumerate(("Nothing", *self.table.headings), UNSORTED):
            again = column == header.sortIndicatorSection()
            order = _DOWN if again and header.sortIndicatorOrder() == _UP else _UP
            action = sorts.addAction(caption(" ".join(heading.split())), partial(self.sort_by, column, order))
            action.setCheckable(True)
            action.setChecked(again)
        menu.popup(event.globalPos())
