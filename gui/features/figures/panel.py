"""The bestiary and the party, beside the board in the place of the cards."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from outflank.gui.features.figures.bestiary_page import BestiaryPage
from outflank.gui.features.figures.party_page import PartyPage
from outflank.gui.widgets.controls import close_button, switch, tab, unfocused
from outflank.gui.widgets.own_keys import keep_keys

if TYPE_CHECKING:
    from outflank.gui.window.window import Window

Page = BestiaryPage | PartyPage
_OWN_KEYS = (
    Qt.Key.Key_Return,
    Qt.Key.Key_Enter,
    Qt.Key.Key_Escape,
    Qt.Key.Key_Tab,
    Qt.Key.Key_Space,
    Qt.Key.Key_Delete,
)


class FiguresPanel(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window, self._fighting = window, window.controller.battle.fighting
        self.bestiary, self.party = BestiaryPage(window), PartyPage(window)
        self._pages, self._tabs = QStackedWidget(), QButtonGroup(self)
        pages = (self.bestiary, self.party)
        for page in pages:
            self._pages.addWidget(page)
        self._tabs.idClicked.connect(lambda number: self.open_at(pages[number]))
        head = QHBoxLayout()
        head.addWidget(switch(unfocused(tab(title, self._tabs)) for title in ("Bestiary", "Party")))
        head.addStretch(1)
        head.addWidget(close_button(self.put_away, "Close (Esc)"))
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 8, 12, 10)
        column.addLayout(head)
        column.addWidget(self._pages, 1)
        self.setMinimumWidth(310)
        keep_keys(self, lambda key: key.key() in _OWN_KEYS)
        window.controller.changed.connect(self._give_way)

    @property
    def _page(self) -> Page:
        return self.party if self._pages.currentWidget() is self.party else self.bestiary

    def open_at(self, page: Page) -> None:
        self._pages.setCurrentWidget(page)
        self._tabs.button(self._pages.currentIndex()).setChecked(True)
        self._window.put_beside_board(self)
        page.begin()

    def put_away(self) -> None:
        if self.isVisible():
            self._window.put_beside_board(None)
            self._window.board.setFocus()

    def _give_way(self) -> None:
        """A fight needs its cards."""
        was, self._fighting = self._fighting, self._window.controller.battle.fighting
        if self._fighting and not was:
            self.put_away()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.put_away()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._page.place.click()
