"""A new encounter, or the title, notes and map of the open one."""

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from outflank.core.board.map import LARGEST_MAP, Map
from outflank.core.board.walls import outline
from outflank.core.errors import Illegal
from outflank.core.files.encounter import UNTITLED
from outflank.core.files.fields import text
from outflank.core.model.battle import Battle
from outflank.core.play.game.game import Game, new_seed
from outflank.core.play.setup.edits import with_map
from outflank.core.play.setup.reframing import reframed
from outflank.core.play.setup.remapping import redrawn
from outflank.gui.dialogs.form import Editor
from outflank.gui.session.controller import Controller
from outflank.gui.session.documents import Documents


def _border(plan: Map) -> tuple[tuple[float, float, float, float], ...]:
    return outline((0, 0, plan.width, plan.height))


class EncounterEditor(Editor):
    def __init__(self, parent: QWidget, controller: Controller, documents: Documents | None = None) -> None:
        """With `documents`, it starts a new encounter there."""
        super().__init__(parent, controller, "New encounter" if documents else "Title, notes and map")
        self._documents = documents
        battle = self._start()
        self.name, self.notes = (
            QLineEdit(battle.title, maxLength=200),
            QPlainTextEdit(battle.notes, tabChangesFocus=True),
        )
        self.across, self.down = (QSpinBox(minimum=1, maximum=LARGEST_MAP, suffix=" squares") for _ in range(2))
        self.across.setValue(battle.map.width)
        self.down.setValue(battle.map.height)
        self.outdoors, self.dark = QCheckBox("Outdoors"), QCheckBox("Dark: only lit squares are seen")
        self.walled = QCheckBox("Walled all round: nobody can flee")
        self.outdoors.setChecked(battle.map.outdoors)
        self.dark.setChecked(battle.map.dark)
        self.walled.setChecked(set(_border(battle.map)) <= set(battle.map.walls))
        form = QFormLayout()
        for label, field in (
            ("Title", self.name),
            ("Width", self.across),
            ("Height", self.down),
            *(("", box) for box in (self.outdoors, self.dark, self.walled)),
            ("Notes", self.notes),
        ):
            form.addRow(label, field)
        self.body.addLayout(form)
        self.resize(460, 380)
        self.name.selectAll()
        self.name.setFocus()

    def _start(self) -> Battle:
        battle = self.controller.battle
        return Battle(title=UNTITLED, rules=battle.rules, map=Map(20, 15)) if self._documents else battle

    def apply(self) -> None:
        battle = self._start()
        old, border = battle.map, set(_border(battle.map))
        walls = tuple(wall for wall in old.walls if wall not in border) if border <= set(old.walls) else old.walls
        inner = replace(old, walls=walls, outdoors=self.outdoors.isChecked(), dark=self.dark.isChecked())
        # The figures wait meanwhile, so that one left outside is reported and not moved.
        empty = Battle(title=UNTITLED, rules=battle.rules, map=inner)
        plan = reframed(empty, (0, 0, self.across.value(), self.down.value())).map
        if self.walled.isChecked():
            plan = replace(plan, walls=tuple(dict.fromkeys((*plan.walls, *_border(plan)))))
        title = " ".join(self.name.text().split()) or UNTITLED
        battle = redrawn(with_map(replace(battle, title=title, notes=text(self.notes.toPlainText())), plan), plan)
        if self._documents is None:
            self.record("The encounter is edited", battle)
        elif self._documents.may_discard():
            self._documents.begin(Game.of(battle, new_seed()))
        else:
            raise Illegal("the open encounter is kept")
