"""The list of every command with its keys, in which one is found by name and run."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QDialog, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from outflank.gui.base import theme
from outflank.gui.base.keys import key_name, modifier_name, written
from outflank.gui.base.words import plain_label
from outflank.gui.session.commands import Commands, Menu
from outflank.gui.widgets.rows import styled

# What the board and the players' screen answer to by themselves.
OTHER_KEYS = {
    "On the board": (
        ("Step, or move the aim", "Arrows"),
        ("Step or aim on a diagonal", ", ".join(map(key_name, ("Home", "PgUp", "End", "PgDown")))),
        ("Type a real die, or pick an option", "0 to 9"),
        ("Put a figure anywhere", f"{modifier_name('Ctrl')}+drag"),
        ("Select several figures", f"{modifier_name('Shift')}+click"),
        ("Turn the selected figure, or zoom", "Wheel"),
        ("Pan", "Drag the floor, two fingers"),
        ("Zoom over anything", f"{modifier_name('Ctrl')}+wheel, pinch"),
    ),
    "On the players’ screen": (
        ("Full screen", f"{key_name('F11')}, double-click"),
        ("Move the view, at one inch", "Arrows, drag, two fingers"),
        ("Look closer, unless at one inch", "Wheel, pinch"),
    ),
}
NAME = Qt.ItemDataRole.UserRole
STEPS: dict[int, int] = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


def _words(text: str) -> str:
    return text.replace("&", "").rstrip("…")


def _keys(action: QAction) -> str:
    return " or ".join(map(written, action.shortcuts()))


class CommandFinder(QDialog):
    """Typing narrows the list. Enter or a click runs a command."""

    def __init__(self, parent: QWidget, commands: Commands) -> None:
        # A popup has the keys at once. Until a dialog was up, what was typed would be taken for the board's keys.
        super().__init__(parent, Qt.WindowType.Popup)
        self._commands = commands
        self.setWindowTitle("Find a command")
        self.setObjectName("finder")
        self.search = QLineEdit(placeholderText="Type what you want to do, or a key")
        self.search.setAccessibleName("Find a command")
        self.tree = QTreeWidget(columnCount=2)
        self.tree.setHeaderHidden(True)
        self.tree.setRootIsDecorated(False)
        self.tree.setItemsExpandable(False)
        self.tree.setAccessibleName("Commands")
        self.tree.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._about = plain_label(colour=theme.MUTED, wrap=True)
        self._sections: list[tuple[QTreeWidgetItem, list[QTreeWidgetItem]]] = []
        for menu in Menu:
            listed = [
                (_words(each.text), _keys(commands[each.name]), each.name, each.tip) for each in commands.of(menu)
            ]
            self._add_section(_words(menu.value), listed)
        for title, rows in OTHER_KEYS.items():
            self._add_section(title, [(*row, "", "") for row in rows])
        self.tree.expandAll()
        self.tree.resizeColumnToContents(1)
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(lambda: self._run(self.tree.currentItem()))
        self.tree.itemClicked.connect(self._run)
        self.tree.currentItemChanged.connect(lambda row: self._about.setText(row.toolTip(0) if row else ""))
        column = QVBoxLayout(self)
        for widget in (self.search, self.tree, self._about):
            column.addWidget(widget)
        self.resize(560, 520)

    def _add_section(self, title: str, listed: list[tuple[str, str, str, str]]) -> None:
        heading, rows = QTreeWidgetItem(self.tree, [title]), []
        heading.setFont(0, styled(self.font(), 1.1, bold=True))
        heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
        for text, keys, name, tip in listed:
            rows.append(row := QTreeWidgetItem(heading, [text, keys]))
            row.setFont(1, styled(self.font(), bold=True))
            row.setData(0, NAME, name)
            row.setToolTip(0, tip)
        self._sections.append((heading, rows))

    @property
    def _runnable(self) -> list[QTreeWidgetItem]:
        rows = [row for _, section in self._sections for row in section]
        return [row for row in rows if row.data(0, NAME) and not row.isHidden() and not row.isDisabled()]

    def showEvent(self, event: QShowEvent) -> None:
        for _, rows in self._sections:
            for row in rows:
                if action := self._commands.get(row.data(0, NAME)):
                    row.setDisabled(not action.isEnabled())
                    row.setText(0, _words(action.text()) + "  ✓" * action.isChecked())
        self.search.clear()
        self._narrow("")
        self.search.setFocus()
        super().showEvent(event)

    def _narrow(self, text: str) -> None:
        words = text.casefold().split()
        for heading, rows in self._sections:
            for row in rows:
                about = f"{row.text(0)} {row.text(1)} {row.toolTip(0)}".casefold()
                row.setHidden(not all(word in about for word in words))
            heading.setHidden(all(row.isHidden() for row in rows))
        # A match in the name comes before one in the explanation.
        best = min(self._runnable, key=lambda row: sum(w not in row.text(0).casefold() for w in words), default=None)
        self.tree.setCurrentIndex(self.tree.indexFromItem(best) if best and words else self.tree.rootIndex())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in STEPS and (rows := self._runnable):
            now = self.tree.currentItem()
            self.tree.setCurrentItem(rows[(rows.index(now) + STEPS[event.key()]) % len(rows) if now in rows else 0])
        else:
            super().keyPressEvent(event)

    def _run(self, row: QTreeWidgetItem | None) -> None:
        if row and row in self._runnable:
            self.accept()
            action = self._commands[row.data(0, NAME)]
            QTimer.singleShot(0, action, action.trigger)  # once the window has the keys again
