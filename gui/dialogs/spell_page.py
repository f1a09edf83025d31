"""The figure editor's page of memorised spells: the class's list, and the castings with a tick for each one spent."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget

from outflank.core.files.fields import LONGEST_NAME
from outflank.core.files.spell_keys import MOST_MEMORISED, read_spell, spell_list, spell_named
from outflank.core.model.battle import titled
from outflank.core.model.power_words import spell_words
from outflank.core.model.spells import MemorisedSpell, slots_of
from outflank.gui.base import theme
from outflank.gui.base.keys import ENTER
from outflank.gui.base.words import plain_label
from outflank.gui.widgets.controls import push_button, side_by_side, with_name
from outflank.gui.widgets.rows import styled

Entry = str | dict[str, Any]  # as the `memorised` key has it
_ENTRY = Qt.ItemDataRole.UserRole
_CAST, _HELD = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_ORDINALS = ("1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th", "9th")
_HINT = "Double-click a spell to memorise it, once for each casting."


def _rows(listing: QListWidget) -> list[QListWidgetItem]:
    return [listing.item(row) for row in range(listing.count())]


class SpellPage(QWidget):
    changed = Signal()

    def __init__(self, memorised: Sequence[Entry], cast: Sequence[str]) -> None:
        super().__init__()
        self._class: str | None = ""  # until `suit` is called
        self._level, self.touched = 1, False
        self.known = with_name("Spells to choose from", QListWidget())
        self.held = with_name("Memorised spells", QListWidget())
        self.typed = with_name("Find a spell, or name another", QLineEdit(maxLength=LONGEST_NAME))
        self.typed.setPlaceholderText("Find, or name another")
        self.add, self.forget = push_button("Memorise", self._add), push_button("Forget", self._forget)
        self.counts, self.about = plain_label(wrap=True), plain_label(_HINT, theme.MUTED, wrap=True)
        self.about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.about.setMinimumHeight(5 * self.fontMetrics().height())
        grid = QGridLayout(self)
        grid.addWidget(self.typed, 0, 0)
        grid.addWidget(plain_label("Memorised (tick those that are cast)"), 0, 1)
        grid.addWidget(self.known, 1, 0)
        grid.addWidget(self.held, 1, 1)
        grid.addLayout(side_by_side(None, self.add), 2, 0)
        grid.addLayout(side_by_side(self.counts, self.forget, stretching=self.counts), 2, 1)
        grid.addWidget(self.about, 3, 0, 1, 2)
        grid.setRowStretch(1, 1)
        spent = Counter(cast)
        for entry in memorised:
            item = self._hold(entry)
            spent[self._spell(item).name] -= 1
            item.setCheckState(_CAST if spent[self._spell(item).name] >= 0 else _HELD)
        self.typed.textChanged.connect(self._fill)
        self.known.itemDoubleClicked.connect(self._add)
        self.held.itemChanged.connect(self._edited)
        for listing in (self.known, self.held):
            listing.currentItemChanged.connect(self._describe)

    def suit(self, character_class: str | None, level: int) -> None:
        """Show the list and the counts for a class and a level. None is a monster."""
        other_class, self._class, self._level = character_class != self._class, character_class, level
        if other_class:
            self._fill()
        self._count()

    def keys(self) -> dict[str, list[Any]]:
        """The values of `memorised` and `spells_cast`."""
        held = _rows(self.held)
        return {
            "memorised": [item.data(_ENTRY)[0] for item in held],
            "spells_cast": [self._spell(item).name for item in held if item.checkState() == _CAST],
        }

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter memorises the spell that is typed or chosen. The dialog would take it for OK, and lose that."""
        choosing = self.focusWidget() is self.known or (self.focusWidget() is self.typed and self.typed.text())
        if choosing and event.key() in ENTER:
            self._add()
            self.typed.clear()
        else:
            super().keyPressEvent(event)

    def _spell(self, item: QListWidgetItem) -> MemorisedSpell:
        return read_spell(item.data(_ENTRY)[0], self._class)

    @staticmethod
    def _item(entry: Entry, words: str) -> QListWidgetItem:
        item = QListWidgetItem(words)
        item.setData(_ENTRY, (entry,))  # Qt would sort the keys of a bare table
        return item

    def _hold(self, entry: Entry) -> QListWidgetItem:
        item = self._item(entry, titled(read_spell(entry, self._class).name))
        item.setCheckState(_HELD)
        self.held.addItem(item)
        return item

    def _fill(self) -> None:
        """List the class's spells that match what is typed, and then that name itself if none is called so."""
        typed, level = " ".join(self.typed.text().split()), 0
        exact = spell_named(typed, self._class)
        spells = [each for each in spell_list(self._class) if typed.lower() in each.name.lower() or each == exact]
        self.known.clear()
        for spell in spells:
            if spell.level != level and not typed:
                level, heading = spell.level, QListWidgetItem(f"{_ORDINALS[spell.level - 1]} level", self.known)
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                heading.setFont(styled(self.font(), 0.9, True))
            self.known.addItem(self._item(spell.name, titled(spell.name)))
        if typed and exact not in spells:
            self.known.addItem(self._item(exact.name, f"“{exact.name}”"))
        if typed:
            self.known.setCurrentRow(0)
        self._describe(self.known.currentItem())

    def _describe(self, item: QListWidgetItem | None) -> None:
        spell = self._spell(item) if item and item.data(_ENTRY) else None
        self.about.setText(f"{titled(spell.name)}. {spell_words(spell, self._level)}" if spell else _HINT)
        self._enable()

    def _enable(self) -> None:
        self.add.setEnabled(self.known.currentRow() >= 0 and self.held.count() < MOST_MEMORISED)
        self.forget.setEnabled(self.held.currentRow() >= 0)

    def _count(self) -> None:
        """Say how many of each level are memorised, against how many the class holds."""
        have, slots = Counter(self._spell(item).level for item in _rows(self.held)), slots_of(self._class, self._level)
        room = dict.fromkeys(sorted(filter(None, have)), 0) | dict(enumerate(slots, 1))
        parts = [f"{_ORDINALS[level - 1]}: {have[level]} of {room[level]}" for level in sorted(room)]
        self.counts.setText(" · ".join(parts).replace(" of ", "\xa0of\xa0").replace(": ", ":\xa0") * bool(self._class))

    def _add(self) -> None:
        item = self.known.currentItem()
        if item and item.data(_ENTRY) and self.held.count() < MOST_MEMORISED:
            self.held.scrollToItem(self._hold(item.data(_ENTRY)[0]))
            self._edited()

    def _forget(self) -> None:
        self.held.takeItem(self.held.currentRow())
        self._edited()

    def _edited(self) -> None:
        self.touched = True
        self._count()
        self._enable()
        self.changed.emit()
