"""The figure editor's page of powers: a list, templates to add from, and one power's fields with its sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QHBoxLayout, QListWidget, QMenu, QScrollArea, QVBoxLayout, QWidget

from outflank.core.errors import BadInput
from outflank.core.files.fields import BadKey
from outflank.core.files.power_keys import classic_names, power_keys, read_power
from outflank.core.files.power_templates import templates
from outflank.core.model.battle import titled
from outflank.core.model.power import Power
from outflank.core.model.power_words import sentence
from outflank.gui.base import theme
from outflank.gui.base.words import plain_label, tooltip_text
from outflank.gui.dialogs.power_form import Keys, PowerForm
from outflank.gui.widgets.controls import push_button, with_name

_NONE_YET = "No powers yet. Add one from a template, then change its numbers."


@dataclass(eq=False)
class _Entry:
    """One power in the list: a row, or an item with the row as its `power`."""

    now: Keys
    was: Keys | None = None  # None if it was added here
    removed: bool = False

    @property
    def row(self) -> Keys:
        row: Keys = self.now.get("power", self.now)
        return row

    @property
    def item(self) -> Keys | None:
        return self.now if "power" in self.now else None


def _same(one: Keys, other: Keys) -> bool:
    """Whether two rows or two items are the same, but for what play uses up."""
    spent = {"used": 0, "count": 0} if "power" in one else {"used": 0}
    if "power" in one and "power" in other:
        one, other = ({**each, "power": each["power"] | {"used": 0}} for each in (one, other))
    return one | spent == other | spent


class PowerPage(QWidget):
    changed = Signal()

    def __init__(self, powers: Sequence[Keys], items: Sequence[Keys]) -> None:
        super().__init__()
        self._entries = [_Entry(each, each) for each in (*powers, *items) if "when" in each or "power" in each]
        self.form: PowerForm | None = None
        self.list = with_name("Powers", QListWidget())
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.add, self.remove = push_button("Add a power", None), push_button("Remove it", self._remove)
        self.add.setMenu(QMenu(self))
        self.add.menu().aboutToShow.connect(self._list_templates, Qt.ConnectionType.SingleShotConnection)
        self.sentence, self.more = plain_label(wrap=True), QCheckBox("Show every field")
        self._holder = QScrollArea(widgetResizable=True)
        self._holder.setFrameShape(QFrame.Shape.NoFrame)
        self._holder.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._lay_out()
        self.list.addItems([self._title(entry) for entry in self._entries])
        self.list.setCurrentRow(0)
        self.list.currentRowChanged.connect(self._show_form)
        self.more.toggled.connect(lambda on: self.form and self.form.show_everything(on))
        self._show_form()

    def _lay_out(self) -> None:
        left, right, across = QVBoxLayout(), QVBoxLayout(), QHBoxLayout(self)
        for widget in (self.add, self.list, self.remove):
            widget.setFixedWidth(9 * self.fontMetrics().height())
            left.addWidget(widget)
        self.sentence.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.sentence.setContentsMargins(9, 0, 0, 0)
        self._holder.setMinimumWidth(38 * self.fontMetrics().height())
        right.addWidget(self.sentence)
        right.addWidget(self._holder, 1)
        right.addWidget(self.more)
        across.addLayout(left)
        across.addLayout(right, 1)

    def _list_templates(self) -> None:
        """Fill the menu. That waits until it is wanted, since the templates need the whole bestiary read."""
        for heading, powers in templates().items():
            submenu = self.add.menu().addMenu(heading)
            submenu.setToolTipsVisible(True)
            for power in powers:
                submenu.addAction(power.name, partial(self._add, power)).setToolTip(tooltip_text(sentence(power)))

    @property
    def _listed(self) -> list[_Entry]:
        return [entry for entry in self._entries if not entry.removed]

    def _title(self, entry: _Entry) -> str:
        try:
            called = read_power(entry.row).called
        except BadInput:
            called = entry.row.get("name", "unfinished")
        return titled(entry.item["name"] if entry.item else called)

    def _add(self, power: Power) -> None:
        self._entries.append(_Entry(power_keys(power)))
        self.list.addItem(power.name)
        self.list.setCurrentRow(self.list.count() - 1)
        self.changed.emit()

    def _remove(self) -> None:
        self._listed[self.list.currentRow()].removed = True
        self.list.blockSignals(True)  # its current row is stale until the item is gone
        self.list.takeItem(self.list.currentRow())
        self.list.blockSignals(False)
        self._show_form()
        self.changed.emit()

    def _show_form(self) -> None:
        entry = self._listed[self.list.currentRow()] if self._listed else None
        self.form = PowerForm(entry.row, entry.item, classic_names()) if entry else None
        self._holder.setWidget(self.form or QWidget())
        self.remove.setEnabled(entry is not None)
        self.more.setVisible(entry is not None)
        if entry and self.form:
            self.form.show_everything(self.more.isChecked())
            self.form.changed.connect(partial(self._edited, entry, self.form))
        self._read_back(entry)

    def _edited(self, entry: _Entry, form: PowerForm) -> None:
        row, item = form.power(), form.item()
        entry.now = {**(entry.item or {}), **item, "power": row} if item else row
        self.list.currentItem().setText(self._title(entry))
        self._read_back(entry)
        self.changed.emit()

    def _read_back(self, entry: _Entry | None) -> None:
        try:
            words, colour = (sentence(read_power(entry.row)), theme.BLUE) if entry else (_NONE_YET, theme.MUTED)
        except BadInput as error:
            words, colour = f"{self._fault(error)}.", theme.RED
        self.sentence.setText(words)
        self.sentence.set_colour(colour)

    def _fault(self, error: BadInput) -> str:
        """An error about a row, with the label of its field in place of its key."""
        if isinstance(error, BadKey) and self.form:
            return f"{titled(self.form.labels.get(error.key, error.key))}: {error.cause}"
        return titled(str(error))

    def check(self) -> None:
        """Raise BadInput, with the power's name, if any row makes no sense."""
        for entry in self._listed:
            try:
                read_power(entry.row)
            except BadInput as error:
                raise BadInput(f"{self._title(entry)}: {self._fault(error)}") from error

    def applied_to(self, powers: Sequence[Keys], items: Sequence[Keys]) -> tuple[list[Keys], list[Keys]]:
        """A figure's powers and items, with just what was added, edited and removed here.

        The figure may have other powers than those that are listed, as when several are edited together.
        """
        held: list[Any] = [*powers, *items]
        untouched = set(range(len(held)))
        for entry in self._entries:
            place = next((n for n in sorted(untouched) if entry.was and _same(entry.was, held[n])), None)
            if place is not None:
                untouched.remove(place)
                held[place] = None if entry.removed else held[place] if entry.now == entry.was else entry.now
            elif not (entry.was or entry.removed):
                held.append(entry.now)
        kept = [each for each in held if each]
        return [each for each in kept if "when" in each], [each for each in kept if "when" not in each]
