"""The bestiary and the party, beside the board in the place of the cards."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from outflank.gui.base.keys import DELETE, ENTER
from outflank.gui.features.figures.bestiary_page import BestiaryPage
from outflank.gui.features.figures.party_page import PartyPage
from outflank.gui.shell import Shell
from outflank.gui.widgets.controls import close_button, switch, tab, unfocused
from outflank.gui.widgets.own_keys import keep_keys, protect_typing

if TYPE_CHECKING:
    from outflank.gui.features.figures.feature import FiguresFeature

Page = BestiaryPage | PartyPage
_OWN_KEYS = (*ENTER, *DELETE, Qt.Key.Key_Escape, Qt.Key.Key_Tab, Qt.Key.Key_Space)


class FiguresPanel(QWidget):
    def __init__(self, shell: Shell, feature: "FiguresFeature") -> None:
        super().__init__()
        self._shell, self._fighting = shell, shell.controller.battle.fighting
        self.bestiary, self.party = BestiaryPage(shell), PartyPage(shell, feature)
        self._pages, self._tabs = QStackedWidget(), QButtonGroup(self)
        pages = (self.bestiary, self.party)
        for page in pages:
            self._pages.addWidget(page)
        self._tabs.idClicked.connect(lambda number: self.open_at(pages[number]))
        head = QHBoxLayout()
        head.addWidget(switch(unfocused(tab(title, self._tabs)) for title in ("Bestiary", "Party")))
        head.addStretch(1)
        head.addWidget(close_button(self.dismiss, "Close (Esc)"))
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 8, 12, 10)
        column.addLayout(head)
        column.addWidget(self._pages, 1)
        self.setMinimumWidth(310)
        protect_typing(self)
        keep_keys(self, lambda key: key.key() in _OWN_KEYS)
        shell.controller.changed.connect(self._close_for_fight)

    @property
    def _page(self) -> Page:
        return self.party if self._pages.currentWidget() is self.party else self.bestiary

    def open_at(self, page: Page) -> None:
        self._pages.setCurrentWidget(page)
        self._tabs.button(self._pages.currentIndex()).setChecked(True)
        self._shell.side_panel.open(self)
        page.begin()

    def dismiss(self) -> None:
        if self.isVisible():
            self._shell.side_panel.show_cards()
            self._shell.board.setFocus()

    def _close_for_fight(self) -> None:
        """Close the panel when a fight begins, as that needs the cards."""
        was, self._fighting = self._fighting, self._shell.controller.battle.fighting
        if self._fighting and not was:
            self.dismiss()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        elif event.key() in ENTER:
            self._page.place.click()
