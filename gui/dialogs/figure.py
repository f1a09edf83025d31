"""The figure editor. It works on the keys of an encounter file, so it checks just what a file's reader does."""

from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QLineEdit, QWidget

from outflank.core.board.squares import Square
from outflank.core.errors import BadInput
from outflank.core.files.fields import Misfit
from outflank.core.files.figure_keys import edited, figure_keys
from outflank.core.model.battle import Battle
from outflank.core.model.figure import Figure
from outflank.core.model.gear import Weapon
from outflank.core.play import setup
from outflank.core.play.references import guard_fault
from outflank.core.report.stats import stat_rows
from outflank.core.rules.rulesets import scene_of
from outflank.gui import theme
from outflank.gui.controller import Controller
from outflank.gui.dialogs.figure_form import FigureForm
from outflank.gui.dialogs.form import Editor
from outflank.gui.words import plain_label


def _recruit(controller: Controller, at: Square | None) -> Figure:
    battle = controller.battle
    like = controller.figure or (battle.figures[-1] if battle.figures else None)
    return Figure(
        id=setup.next_id(battle),
        name=setup.next_name(battle, "Fighter"),
        side=like.side if like else "party",
        at=at or (battle.map.width // 2, battle.map.height // 2),
        facing=like.facing if like else 2,
        hp=1,
        max_hp=1,
        character_class="fighter",
        humanoid=True,
        weapon=Weapon("sword") if any(kind.name == "sword" for kind in battle.rules.weapons) else None,
    )


class FigureEditor(Editor):
    def __init__(
        self, parent: QWidget, controller: Controller, figure: Figure | None, at: Square | None = None
    ) -> None:
        super().__init__(parent, controller, "Edit a figure" if figure else "Add a figure")
        self._new = figure is None
        self._figure = figure or _recruit(controller, at)
        self._keys = figure_keys(self._figure)
        if self._new:
            del self._keys["hp"]
        self.form, self.numbers = FigureForm(controller.battle, self._keys), plain_label(colour=theme.MUTED, wrap=True)
        self._first = self.form.values()
        self.body.addWidget(self.form)
        self.body.addWidget(self.numbers)
        self.form.changed.connect(self._changed)
        self._changed()
        if isinstance(name := self.form.fields["name"].widget, QLineEdit):
            name.selectAll()
            name.setFocus()

    def _keys_over(self, base: Figure) -> dict[str, Any]:
        """Only what was changed here is applied, since play may have gone on while this was open."""
        values = self.form.values()
        changes = {key: value for key, value in values.items() if value != self._first[key]}
        keys = (self._keys if self._new else figure_keys(base) | {"max_hp": base.max_hp}) | changes
        # Before a fight, a new number for an unhurt figure is its full strength and not a wound.
        unhurt = base.hp == base.max_hp and not self.controller.battle.round
        if "hp" in changes and "max_hp" not in changes and (unhurt or (values["hp"] or 0) > base.max_hp):
            keys["max_hp"] = None
        keys |= {"humanoid": values["humanoid"]} | ({} if values["class"] else {"hd": values["hd"]})
        return {key: value for key, value in keys.items() if value is not None}

    def _result(self) -> tuple[Figure, Battle]:
        scene = self.controller.game.scene
        battle = scene.battle
        base = replace(self._figure, id=setup.next_id(battle)) if self._new else scene.get(self._figure.id)
        if base is None:
            raise BadInput(f"{self._figure.name} is no longer on the roster")
        try:
            figure = edited(base, self._keys_over(base), battle.rules, self.controller.game.seed)
        except Misfit as error:
            raise BadInput(f"{self.form.labels.get(error.key, 'The figure')}: {error.cause}") from error
        side = next((side for side in battle.sides if side.lower() == figure.side.lower()), figure.side)
        at = setup.nearest_room(scene, figure, figure.at) if setup.misplaced(scene, figure) else figure.at
        figure = replace(figure, side=side, at=at)
        if fault := guard_fault(battle, replace(figure, name=base.name)):
            raise BadInput(fault)
        return figure, setup.put(scene, figure)

    def _changed(self) -> None:
        self.ok.setEnabled(self.works(self._show_numbers))

    def _show_numbers(self) -> None:
        figure, battle = self._result()
        rows = stat_rows(scene_of(battle), figure)
        self.numbers.setText("  ·  ".join(f"{row.label} {row.value}".strip() for row in rows))

    def apply(self) -> None:
        figure, battle = self._result()
        self.record(f"{figure.name} is {'added' if self._new else 'edited'}", battle)
        self.controller.select(figure.id)
