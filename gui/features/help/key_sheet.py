"""The sheet of keys, made from the menus."""

from collections.abc import Iterable, Iterator

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QMenu,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from outflank.gui.widgets.rows import styled

# What the board and the players' screen answer to by themselves.
OTHER_KEYS = {
    "On the board": (
        ("Step, or move the aim", "Arrows"),
        ("Step or aim on a diagonal", "Home, PgUp, End, PgDn"),
        ("Type a real die, or pick an option", "0 to 9"),
        ("Put a figure anywhere", "Ctrl+drag"),
        ("Select several figures", "Shift+click"),
        ("Turn the selected figure, or zoom", "Wheel"),
    ),
    "On the players’ screen": (("Full screen", "F11, double-click"), ("Move the view, at one inch", "Arrows, drag")),
}


def _sections(menus: Iterable[QMenu]) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Each menu's title, with what its keys do and the keys as this desktop writes them."""
    for menu in menus:
        keyed = [
            (_words(each.text()), _spelt(each.shortcuts())) for each in menu.actions() if not each.shortcut().isEmpty()
        ]
        if keyed:
            yield _words(menu.title()), keyed
    yield from ((title, list(rows)) for title, rows in OTHER_KEYS.items())


def _words(text: str) -> str:
    return text.replace("&", "").rstrip("…")


def _spelt(keys: list[QKeySequence]) -> str:
    return " or ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in keys)


class KeySheet(QDialog):
    def __init__(self, parent: QWidget, menus: Iterable[QMenu]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys")
        self.search = QLineEdit(placeholderText="Find a command or a key")
        self.search.setAccessibleName(self.search.placeholderText())
        self.tree = QTreeWidget(columnCount=2)
        self.tree.setHeaderHidden(True)
        self.tree.setRootIsDecorated(False)
        self.tree.setItemsExpandable(False)
        self.tree.setAccessibleName("Keys")
        self.tree.setAlternatingRowColors(True)
        self.tree.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        sections = list(_sections(menus))
        self._headings = [QTreeWidgetItem(self.tree, [title]) for title, _ in sections]
        for heading, (_, rows) in zip(self._headings, sections, strict=True):
            heading.setFont(0, styled(self.font(), 1.1, bold=True))
            for row in rows:
                QTreeWidgetItem(heading, list(row)).setFont(1, styled(self.font(), bold=True))
        self.tree.expandAll()
        self.tree.resizeColumnToContents(0)
        self.tree.setColumnWidth(0, self.tree.columnWidth(0) + 16)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.search.textChanged.connect(self._narrow)
        column = QVBoxLayout(self)
        for widget in (self.search, self.tree, buttons):
            column.addWidget(widget)
        self.resize(600, 640)

    def _narrow(self, text: str) -> None:
        for heading in self._headings:
            rows = [row for number in range(heading.childCount()) if (row := heading.child(number))]
            for row in rows:
                row.setHidden(text.casefold() not in f"{row.text(0)} {row.text(1)}".casefold())
            heading.setHidden(all(row.isHidden() for row in rows))
