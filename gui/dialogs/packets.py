"""The packets of the house rules as a tree to tick, with the words of whichever is picked."""

from collections.abc import Iterator
from html import escape

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QTextBrowser, QTreeWidget, QTreeWidgetItem

from outflank.core.engine.packet import Packet
from outflank.core.model.house import RuleSet
from outflank.core.rules import rulesets
from outflank.core.rules.registry import PACKETS
from outflank.gui.base.words import tooltip

_PART = Qt.ItemDataRole.UserRole
_WORDS = Qt.ItemDataRole.UserRole + 1
_GROUPS = {"core": "Core (one)", "order": "Turn order (one)", "packet": "Packets", "always": "Always in force"}
_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class PacketPage(QSplitter):
    changed = Signal()

    def __init__(self, rules: RuleSet) -> None:
        super().__init__()
        self._book = rulesets.rulebook(rules)
        self.tree, self.words = QTreeWidget(), QTextBrowser()
        self.tree.setHeaderHidden(True)
        self.tree.setAccessibleName("Packets and their rules")
        self.words.setAccessibleName("What the rule says")
        self.items: dict[str, QTreeWidgetItem] = {}
        for role, title in _GROUPS.items():
            group = QTreeWidgetItem(self.tree, [title])
            font = group.font(0)
            font.setBold(True)
            group.setFont(0, font)
            for packet in (
                sorted(PACKETS, key=lambda packet: packet.source, reverse=True) if role == "packet" else PACKETS
            ):
                if packet.role == role:
                    self._add(group, packet)
            group.setExpanded(True)
        self.addWidget(self.tree)
        self.addWidget(self.words)
        self.setSizes([330, 560])
        self.tree.currentItemChanged.connect(lambda item, _: self.words.setHtml(item.data(0, _WORDS) or ""))
        self.tree.itemClicked.connect(lambda item, _: self.tree.setCurrentItem(item))
        self.tree.itemChanged.connect(self._ticked)

    def _add(self, group: QTreeWidgetItem, packet: Packet) -> None:
        item = QTreeWidgetItem(group, [packet.title + f" (needs the {packet.needs} core)" * bool(packet.needs)])
        heading = f"<h3>{escape(packet.title)}</h3><p style='color:palette(tooltip-text)'>{escape(packet.source)}</p>"
        item.setData(0, _WORDS, heading + tooltip(self._book, (rule.id for rule in packet.rules)))
        if packet.switches:
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsAutoTristate)
            item.setCheckState(0, _OFF)
            for rule in packet.rules:
                self.items[rule.id] = QTreeWidgetItem(item, [rule.title])
                self.items[rule.id].setData(0, _WORDS, tooltip(self._book, [rule.id]))
        elif packet.role != "always":
            self.items[packet.id] = item
            item.setData(0, _PART, packet.role)

    def show_rules(self, rules: RuleSet) -> None:
        self.tree.blockSignals(True)
        for part, item in self.items.items():
            item.setCheckState(0, _ON if part in rules.parts else _OFF)
        self.tree.blockSignals(False)
        self.tree.viewport().update()
        if self.tree.currentItem() is None:
            self.tree.setCurrentItem(next(item for item in self.items.values() if item.checkState(0) == _ON))

    def _ticked(self, item: QTreeWidgetItem) -> None:
        role = item.data(0, _PART)
        if role in ("core", "order") and item.checkState(0) == _ON:
            for other in self.items.values():
                if other is not item and other.data(0, _PART) == role:
                    other.setCheckState(0, _OFF)
        self.changed.emit()

    def parts(self) -> Iterator[str]:
        """The ids of what is ticked.

        They are in the registry's order, so that the same ticks make the same rule set.
        """
        every = (part for packet in PACKETS for part in rulesets.parts_of(packet))
        return (part for part in every if part in self.items and self.items[part].checkState(0) == _ON)
