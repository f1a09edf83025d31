"""The choice of rule set: the presets, the referee's saved ones, and the way to the editor."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox

from outflank.core.files.house_rules import rules_file
from outflank.core.model.house import RuleSet
from outflank.core.play.setup.edits import with_rules
from outflank.core.rules import rulesets
from outflank.gui.base.user_data import rules_path, saved_rules
from outflank.gui.session.controller import Controller
from outflank.gui.session.file_prompts import open_stored


class RulesBox(QComboBox):
    editor_wanted = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._shown: RuleSet | None = None
        self.setAccessibleName("Rule set")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("What Price Glory, changed") + 36)
        self.setMinimumHeight(30)
        self.activated.connect(self._chosen)
        controller.changed.connect(self._follow)

    def _follow(self) -> None:
        if self._shown != self._controller.battle.rules:
            self.refill()

    def refill(self) -> None:
        self._shown = rules = self._controller.battle.rules
        stock = rulesets.preset(rules.preset) if rules.preset in rulesets.presets() else None
        self.clear()
        for name, preset in rulesets.presets().items():
            self.addItem(preset.title, ("preset", name))
        for path in saved_rules():
            self.addItem(path.stem, ("file", path))
        changed = stock is not None and stock.title == rules.title and stock != rules
        title = f"{rules.title}, changed" if changed else rules.title
        if saved := [path for path in saved_rules() if path == rules_path(title)]:
            self.setItemText(self.findText(saved[0].stem), title)
        elif self.findText(title) < 0:
            self.addItem(title, ("current", None))
        self.insertSeparator(self.count())
        self.addItem("House rules…", ("editor", None))
        self.setCurrentIndex(self.findText(title))

    def _chosen(self, index: int) -> None:
        controller, (kind, which) = self._controller, self.itemData(index)
        label = f"The rules are now {self.itemText(index)}"
        if kind == "preset":
            controller.edit(label, lambda scene: with_rules(scene.battle, self._preset(which)))
        elif kind == "file" and (rules := open_stored(self, rules_file(which))):
            controller.edit(label, lambda scene: with_rules(scene.battle, rules))
        self.refill()
        if kind == "editor":
            self.editor_wanted.emit()

    def _preset(self, which: str) -> RuleSet:
        """Switch to a preset.

        Another preset keeps the referee's own tables and settings. Picking the same one again drops them.
        """
        now = self._controller.battle.rules
        return rulesets.preset(which) if which == now.preset else rulesets.switched(now, which)
