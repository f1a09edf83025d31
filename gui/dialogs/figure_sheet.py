"""What the figure editors share: the form, with a portrait and the derived numbers live beside it."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from outflank.core.errors import BadInput
from outflank.core.files.characters import quick_character
from outflank.core.files.disk import naming_errors, read_bytes
from outflank.core.files.fields import BadKey
from outflank.core.files.figure_keys import edited
from outflank.core.model.battle import Battle, Picture
from outflank.core.model.figure import Figure
from outflank.core.play.game.game import new_seed
from outflank.core.rules.rulesets import scene_of
from outflank.gui.base import theme
from outflank.gui.base.words import plain_label
from outflank.gui.dialogs.figure_form import FigureForm
from outflank.gui.dialogs.form import Editor
from outflank.gui.paint.pictures import IMAGE_FILES, picture_from
from outflank.gui.session.controller import Controller
from outflank.gui.session.file_prompts import ask_to_open
from outflank.gui.widgets.controls import push_button, side_by_side
from outflank.gui.widgets.portrait import STORED_SIDE
from outflank.gui.widgets.stat_block import StatBlock

Keys = dict[str, Any]
_TOGETHER = (
    "Only what you change is changed, for all of them. Fields in italics differ among them, and show the first one’s."
)
_KEPT_BY_A_ROLL = ("side", "at", "facing", "notes", "real_dice", "bot", "portrait", "powers")


class SheetEditor(Editor):
    """The base of the figure editors. A `fresh` figure can be rolled up anew."""

    def __init__(
        self,
        parent: QWidget,
        controller: Controller,
        title: str,
        battle: Battle,
        each_keys: Sequence[Keys],
        fresh: bool,
        left_out: Collection[str] = (),
    ) -> None:
        super().__init__(parent, controller, title)
        several = len(each_keys) > 1
        self._form_for = partial(FigureForm, battle, left_out=("name",) if several else left_out, parent=self)
        self._taken, self._can_roll = [each.name for each in battle.figures], fresh
        self._keys, self.pictures = each_keys[0], list[Picture]()
        self._name = ""  # one that was typed
        self._portrait: str | None = None  # once it is changed here
        self.form, self.sheet = self._form_for(each_keys), StatBlock(controller, with_notes=False)
        self.sheet.setFixedWidth(270)
        self.choose, self.clear = push_button("Portrait…", self._choose), push_button("Remove it", self._clear)
        self.roll = push_button(
            "Roll up a character",
            lambda: self.works(self._roll_up),
            tip="New abilities and gear, for this class and level",
        )
        self.everything = QCheckBox("Show what these rules do not use")
        beside = QVBoxLayout()
        beside.addWidget(self.sheet, 1)
        beside.addWidget(self.roll)
        beside.addLayout(side_by_side(self.choose, self.clear, stretching=self.choose))
        self._across = QHBoxLayout()
        self._across.setSpacing(14)
        self._across.addLayout(beside)
        if several:
            self.body.addWidget(plain_label(_TOGETHER, theme.MUTED))
        self.body.addLayout(self._across)
        self.foot.insertWidget(0, self.everything)
        self.everything.toggled.connect(lambda on: self.form.show_everything(on))
        self._use_form()
        if isinstance(name := self.form.fields["name"].widget, QLineEdit) and not several:
            name.selectAll()
            name.setFocus()

    def _use_form(self) -> None:
        self._across.insertWidget(0, self.form, 1)
        self.form.show_everything(self.everything.isChecked())
        self.form.changed.connect(self._changed)
        self._changed()

    def preview(self) -> tuple[Figure, Battle]:
        """The figure to show, and a battle that holds it. Raises BadInput for a field that is wrong."""
        raise NotImplementedError

    @property
    def rolled(self) -> bool:
        """Whether the hit points are left to the dice."""
        return self.form.fields["hp"].value() is None and self.form.fields["max_hp"].value() is None

    def edited(self, base: Figure, battle: Battle, seed: int, keys: Keys | None = None) -> Figure:
        """Return the figure with only what was changed here applied, since play may have gone on meanwhile."""
        keys = keys or self._keys
        changes = self.form.changes(keys)
        keys = keys | changes | ({} if self._portrait is None else {"portrait": self._portrait})
        # Before a fight, a new number for an unhurt figure is its full strength and not a wound.
        unhurt = base.hp == base.max_hp and not battle.round
        if "hp" in changes and "max_hp" not in changes and (unhurt or (changes["hp"] or 0) > base.max_hp):
            keys["max_hp"] = None
        elif "hp" not in changes and (most := changes.get("max_hp")) and "hp" in keys:
            keys["hp"] = most if unhurt else min(base.hp, most)
        if "class" in changes:
            keys = {"hd": self.form.fields["hd"].value(), **keys, "humanoid": self.form.fields["humanoid"].value()}
        try:
            return edited(base, {key: value for key, value in keys.items() if value is not None}, battle.rules, seed)
        except BadKey as error:
            raise BadInput(f"{self.form.labels.get(error.key, 'The figure')}: {error.cause}") from error

    def _changed(self) -> None:
        self.roll.setVisible(self._can_roll and self.form.fields["class"].value() is not None)
        self.ok.setEnabled(self.works(self._show_numbers))

    def _show_numbers(self) -> None:
        figure, battle = self.preview()
        self.sheet.show_figure(scene_of(battle), figure, self.rolled)
        self.clear.setVisible(bool(figure.portrait))

    def _choose(self) -> None:
        def read() -> None:
            assert path is not None
            with naming_errors(path):
                self.pictures = [picture_from(read_bytes(path), STORED_SIDE)]
            self._portrait = self.pictures[0].name

        path = ask_to_open(self, "Choose a portrait", f"Images ({IMAGE_FILES})")
        if path and self.works(read):
            self._changed()

    def _clear(self) -> None:
        self._portrait = ""
        self._changed()

    def _roll_up(self) -> None:
        """Roll a new character of the chosen class and level. A name that was typed here stays."""
        changes = self.form.changes(self._keys)
        now, self._name = self._keys | changes, changes.get("name") or self._name
        keys = quick_character(now["class"], now.get("level", 1), new_seed(), self._taken)
        kept = {key: now[key] for key in _KEPT_BY_A_ROLL if now.get(key) is not None}
        self._keys = keys | kept | ({"name": self._name} if self._name else {})
        self.form.hide()
        self.form.deleteLater()
        self.form = self._form_for([self._keys])
        self._use_form()
