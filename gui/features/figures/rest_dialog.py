"""Rest and repair: the bill, line by line, and a tick for each thing to be done."""

from itertools import chain

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QCheckBox, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from outflank.core.model.battle import titled
from outflank.core.play.party import upkeep
from outflank.core.play.party.members import Member
from outflank.gui.base import theme
from outflank.gui.base.words import plain_label, tooltip, tooltip_text
from outflank.gui.dialogs.form import Editor
from outflank.gui.features.figures.party_store import PartyStore
from outflank.gui.session.controller import Controller
from outflank.gui.widgets.controls import with_name
from outflank.gui.widgets.rows import RIGHT, styled

TICKED, CLEAR = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_OURS = "The rules set no price for this, so the price and the time are ours."


class RestDialog(Editor):
    def __init__(self, parent: QWidget, controller: Controller, party_store: PartyStore) -> None:
        super().__init__(parent, controller, "Rest and repair")
        self._party_store = party_store
        self._items: dict[tuple[str, str], QTreeWidgetItem] = {}
        self.lines = with_name("The bill", QTreeWidget())
        self.lines.setRootIsDecorated(False)
        self.lines.setItemsExpandable(False)
        self.lines.setHeaderLabels(["", "gp", "days"])
        self.lines.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        header = self.lines.header()
        header.setStretchLastSection(False)
        header.setDefaultAlignment(RIGHT)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.total = plain_label(scale=1.15, bold=True, wrap=True)
        self.warning = plain_label(colour=theme.RED, bold=True, wrap=True)
        self.write_off = QCheckBox("Write off the lost gear that is not ticked")
        for widget in (self.lines, self.write_off, self.total, self.warning):
            self.body.addWidget(widget)
        self.ok.setText("Pay and rest")
        self.resize(460, 480)
        self._fill()
        self.lines.itemChanged.connect(self._add_up)
        party_store.changed.connect(self._fill)

    def _fill(self) -> None:
        ticks = {key: item.checkState(0) for key, item in self._items.items()}
        self._items, row = {}, QSize(0, self.fontMetrics().height() + 7)
        self.lines.blockSignals(True)
        self.lines.clear()
        for member in self._party_store.party.members:
            if not (jobs := upkeep.jobs(member)):
                continue
            head = QTreeWidgetItem(self.lines, [member.figure.name])
            head.setFont(0, styled(self.font(), bold=True))
            head.setSizeHint(0, row)
            head.setFlags(head.flags() | Qt.ItemFlag.ItemIsAutoTristate)
            for job in jobs:
                price = "your price" if job.gp is None else str(job.gp or "")
                key = member.figure.name, job.words
                self._items[key] = item = QTreeWidgetItem(head, [job.words, price, str(job.days or "")])
                item.setCheckState(0, ticks.get(key, CLEAR if job.gp is None else TICKED))
                item.setToolTip(0, tooltip_text(titled(job.want)) if job.want else "")
                item.setToolTip(1, tooltip(self.controller.scene.rules, [job.rule], _OURS * (not job.rule)))
                item.setSizeHint(0, row)
                for column in (1, 2):
                    item.setTextAlignment(column, RIGHT)
        self.lines.blockSignals(False)
        self.lines.expandAll()
        self._add_up()

    def _ticked(self, member: Member) -> list[upkeep.UpkeepJob]:
        items = ((job, self._items.get((member.figure.name, job.words))) for job in upkeep.jobs(member))
        return [job for job, item in items if item and item.checkState(0) == TICKED]

    def _add_up(self) -> None:
        party = self._party_store.party
        chosen = [self._ticked(member) for member in party.members]
        self.total.setText(f"The bill: {upkeep.total(chain(*chosen))}" if self._items else "Nobody needs anything.")
        self.warning.setText(upkeep.warning(party, chosen))
        self.warning.setVisible(bool(self.warning.text()))
        self.ok.setEnabled(bool(self._items))

    def apply(self) -> None:
        party = self._party_store.party
        chosen = [self._ticked(member) for member in party.members]
        change = f"rest and repair, for {upkeep.total(chain(*chosen))}"
        self._party_store.store(upkeep.rested(party, chosen, self.write_off.isChecked()), change, party)
