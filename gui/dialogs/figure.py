"""The figure editors. They work on the keys of an encounter file, so they check just what a file's reader does."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from outflank.core.board.map import Map
from outflank.core.board.squares import Square
from outflank.core.errors import BadInput
from outflank.core.files.figure_keys import figure_keys
from outflank.core.model.battle import Battle
from outflank.core.model.figure import Figure
from outflank.core.model.gear import Weapon
from outflank.core.model.house import Spell
from outflank.core.play.game.game import new_seed
from outflank.core.play.party.belongings import Belongings, with_belongings
from outflank.core.play.setup import edits
from outflank.core.play.setup.groups import grouped
from outflank.core.play.setup.pictures import with_pictures
from outflank.core.play.setup.references import guard_fault
from outflank.core.rules.rulesets import scene_of
from outflank.gui.dialogs.figure_sheet import SheetEditor
from outflank.gui.session.controller import Controller

_OF_THE_BOARD = ("side", "facing", "conditions", "guards", "hidden", "waiting")


def _new_fighter(controller: Controller, at: Square | None) -> Figure:
    battle = controller.battle
    like = controller.figure or (battle.figures[-1] if battle.figures else None)
    return Figure(
        id=edits.next_id(battle),
        name=edits.next_name(battle, "Fighter"),
        side=like.side if like else "party",
        at=at or (battle.map.width // 2, battle.map.height // 2),
        facing=like.facing if like else 2,
        hp=1,
        max_hp=1,
        character_class="fighter",
        humanoid=True,
        weapon=Weapon("sword") if any(kind.name == "sword" for kind in battle.rules.weapons) else None,
    )


def _keys_of(figure: Figure, rolled: bool) -> dict[str, Any]:
    keys = figure_keys(figure) | {"max_hp": figure.max_hp}
    return {key: value for key, value in keys.items() if not (rolled and key in ("hp", "max_hp"))}


class FigureEditor(SheetEditor):
    """Edits one or several figures on the board. Given none, it adds a new one."""

    def __init__(
        self, parent: QWidget, controller: Controller, figures: Sequence[Figure], at: Square | None = None
    ) -> None:
        self._new, self._figures = not figures, figures or [_new_fighter(controller, at)]
        title = f"Edit {len(figures)} figures" if len(figures) > 1 else "Edit a figure" if figures else "Add a figure"
        each_keys = [_keys_of(figure, self._new) for figure in self._figures]
        super().__init__(parent, controller, title, controller.battle, each_keys, fresh=self._new)

    def _put(self, battle: Battle, base: Figure) -> tuple[Figure, Battle]:
        scene, seed = scene_of(battle), self.controller.game.seed
        figure = self.edited(base, battle, seed, None if self._new else _keys_of(base, False))
        side = next((side for side in battle.sides if side.lower() == figure.side.lower()), figure.side)
        at = edits.nearest_room(scene, figure, figure.at) if edits.misplaced(scene, figure) else figure.at
        figure = replace(figure, side=side, at=at)
        if self._new and (alone := grouped(battle, [figure])[0]).waiting:
            figure = alone
        if fault := guard_fault(battle, replace(figure, name=base.name)):
            raise BadInput(fault)
        return figure, edits.put(scene, figure)

    def _result(self, figures: Sequence[Figure]) -> tuple[Figure, Battle]:
        """Apply the changes to the figures, and return the first of them and the new battle."""
        battle, now = self.controller.battle, self.controller.game.scene
        for was in reversed(figures):
            base = replace(was, id=edits.next_id(battle)) if self._new else now.get(was.id)
            if base is None:
                raise BadInput(f"{was.name} is no longer on the roster")
            figure, battle = self._put(battle, base)
        return figure, with_pictures(battle, *self.pictures)

    def preview(self) -> tuple[Figure, Battle]:
        return self._result(self._figures[:1])

    def apply(self) -> None:
        figure, battle = self._result(self._figures)
        if len(self._figures) > 1:
            self.record(f"{len(self._figures)} figures are edited", battle)
        else:
            self.record(f"{figure.name} is {'added' if self._new else 'edited'}", battle)
            self.controller.select(figure.id)


class AwayEditor(SheetEditor):
    """Edits a creature of the bestiary, or a member of the party who is not on the board."""

    def __init__(
        self,
        parent: QWidget,
        controller: Controller,
        title: str,
        figure: Figure,
        rolled: bool,
        belongings: Belongings,
        save: Callable[[Figure, bool, Belongings], None],
    ) -> None:
        # `save` is given the figure, whether its hit points were left to be rolled, and what it needs.
        rules = controller.battle.rules
        listed = {spell.name for spell in rules.spells}
        rules = replace(rules, spells=(*rules.spells, *(Spell(name) for name in figure.spells if name not in listed)))
        blank = Battle(title="", rules=rules, map=Map(3, 3))
        self._battle, self._figure, self._save = with_belongings(blank, [figure], belongings)[0], figure, save
        self._seed = new_seed()
        keys = [_keys_of(figure, rolled)]
        super().__init__(parent, controller, title, self._battle, keys, fresh=rolled, left_out=_OF_THE_BOARD)

    def preview(self) -> tuple[Figure, Battle]:
        figure = self.edited(self._figure, self._battle, self._seed)
        return figure, with_pictures(replace(self._battle, figures=(figure,)), *self.pictures)

    def apply(self) -> None:
        figure, battle = self.preview()
        self._save(figure, self.rolled, Belongings.of(battle))
