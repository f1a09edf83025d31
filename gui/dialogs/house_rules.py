"""The house-rules editor: a preset, its packets, settings and tables, and the referee's own modifiers."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QTabWidget,
    QWidget,
)

from outflank.core.errors import BadInput
from outflank.core.files.house_rules import open_spells, rules_file, save_rules
from outflank.core.files.table_keys import TABLES
from outflank.core.model.dice import D6
from outflank.core.model.gear import ArmorKind, WeaponKind
from outflank.core.model.house import HouseModifier, RuleSet, Spell
from outflank.core.play.setup.edits import with_rules
from outflank.core.rules import rulesets
from outflank.core.rules.registry import PACKETS
from outflank.gui.base import theme, user_data
from outflank.gui.base.words import confirmed, plain_label
from outflank.gui.dialogs.form import Editor
from outflank.gui.dialogs.packets import PacketPage
from outflank.gui.dialogs.table import TablePage
from outflank.gui.session.controller import Controller
from outflank.gui.session.file_prompts import ask_to_open, ask_to_save, open_stored
from outflank.gui.widgets.controls import push_button

# For each table: a line of advice, and the row that a new one starts as.
_PAGES = {
    "weapon": (
        "Dice count only if “Weapons deal their own dice” is chosen, under Rules. The family decides traits and "
        "bracing. From 7 ft a weapon fights at reach.",
        WeaponKind("weapon", D6, "sword"),
    ),
    "armor": (
        "Outside What Price Glory, the numbers for lamellar and bronze plate are our ruling.",
        ArmorKind("armor", 7, 30, 8, 1, 12, 6, 200),
    ),
    "spell": ("The spells are our own. One whose effect is “mark” shows its area and logs its text.", Spell("Spell")),
    "mishap": ("The mishaps are our own. One is rolled when overcasting fails.", Spell("Mishap")),
    "modifier": (
        "A modifier applies when every column that you fill in holds. Ranges of 0 set no limit.",
        HouseModifier("Modifier", 1),
    ),
}


class HouseRulesEditor(Editor):
    stored = Signal()

    def __init__(self, parent: QWidget, controller: Controller) -> None:
        super().__init__(parent, controller, "House rules")
        rules = controller.battle.rules
        self.name, self.preset = QLineEdit(maxLength=80), QComboBox()
        self.name.setAccessibleName("Name of the rules")
        self.preset.setAccessibleName("Preset")
        for name, preset in rulesets.presets().items():
            self.preset.addItem(preset.title, name)
        top = QHBoxLayout()
        for widget in (plain_label("Start from"), self.preset, plain_label("  Name"), self.name):
            top.addWidget(widget, int(widget is self.name))
        self.body.addLayout(top)
        self.packets, self.tabs = PacketPage(), QTabWidget(self)
        self.tabs.addTab(self.packets, "Rules")
        self.tables = {table.key: TablePage(table, *_PAGES[table.key]) for table in TABLES}
        for page in self.tables.values():
            self.tabs.addTab(page, page.table.title)
            page.changed.connect(self._check)
        self.tables["spell"].buttons.addWidget(self._button("Load another list…", self._load_spells))
        self.body.addWidget(self.tabs, 1)
        self.keep = self._button("Save under this name", self._save_rules)
        self.share, self.load = self._button("Export…", self._export), self._button("Import…", self._import)
        self.saved = plain_label(colour=theme.GREEN)
        for place, part in enumerate((self.keep, self.share, self.load, self.saved)):
            self.foot.insertWidget(place, part)
        self.ok.setText("Use these rules")
        self.resize(QSize(1160, 680).boundedTo(parent.size()))
        self._show(rules)
        self._kept = [rules]  # rule sets that closing would not lose
        self.packets.changed.connect(self._check)
        self.preset.activated.connect(lambda _: self.works(self._start_from_preset))

    def _button(self, text: str, pressed: Callable[[], object]) -> QPushButton:
        return push_button(text, lambda: self.works(pressed))

    def _show(self, rules: RuleSet) -> None:
        self.name.setText(rules.title)
        self.preset.setCurrentIndex(max(0, self.preset.findData(rules.preset)))
        self.packets.show_rules(rules)
        for page in self.tables.values():
            page.show_rows(getattr(rules, page.table.field))
        self._check()

    def _start_from_preset(self) -> None:
        """Take a preset's packets and settings, keeping the tables and a name of one's own."""
        preset, name = rulesets.preset(self.preset.currentData()), self.name.text()
        stock_name = any(name == each.title for each in rulesets.presets().values())
        self._show(replace(preset, title=preset.title if stock_name else name, **self._tables()))

    def _tables(self) -> dict[str, Any]:
        return {page.table.field: page.rows() for page in self.tables.values()}

    def reject(self) -> None:
        unchanged = self.works(self.rules) and self.rules() in self._kept
        if unchanged or confirmed(self, "Unsaved changes", "Throw away the changes to these rules?"):
            super().reject()

    def rules(self) -> RuleSet:
        base = rulesets.preset(self.preset.currentData())
        title = " ".join(self.name.text().split()) or base.title
        rules = replace(base, title=title, parts=tuple(self.packets.parts()), **self._tables())
        try:
            rulesets.check_mix(rules)
        except BadInput as error:
            titles = {f'"{packet.id}"': packet.title for packet in PACKETS}
            raise BadInput(" ".join(titles.get(word, word) for word in str(error).split())) from error
        rulesets.check_tables(rules)
        for id, choice in self.packets.settings.items():
            try:
                rules = rulesets.with_setting(rules, id, choice.value)
            except BadInput as error:
                raise BadInput(f"{rulesets.all_settings()[id].label}: {error}") from error
        return rules

    def _check(self) -> None:
        sound = self.works(self.rules)
        self.saved.clear()
        for button in (self.ok, self.keep, self.share):
            button.setEnabled(sound)

    def _save_rules(self) -> None:
        rules = self.rules()
        if any(rules.title.lower() == preset.title.lower() for preset in rulesets.presets().values()):
            raise BadInput("give these rules a name of their own first")
        question = f"There are already rules saved as “{rules.title}”. Replace them?"
        if user_data.rules_path(rules.title).exists() and not confirmed(self, "Replace the rules?", question):
            return
        user_data.store_rules(rules)
        self._kept.append(rules)
        self.saved.setText("Saved, and listed with the presets.")
        self.stored.emit()

    def _export(self) -> None:
        rules = self.rules()
        if path := ask_to_save(self, "Export the rules", "House rules", rules.title, ".toml"):
            save_rules(rules, path)
            self._kept.append(rules)
            self.saved.setText("Exported.")

    def _import(self) -> None:
        path = ask_to_open(self, "Import house rules", "House rules (*.toml)")
        if path and (rules := open_stored(self, rules_file(path))):
            self._show(rules)

    def _load_spells(self) -> None:
        if path := ask_to_open(self, "Load a spell list", "Spell lists (*.txt *.md *.toml)"):
            self.tables["spell"].show_rows(open_spells(path))
            self.rules()

    def apply(self) -> None:
        rules = self.rules()
        self.record(f"The rules are now {rules.title}", with_rules(self.controller.battle, rules))
