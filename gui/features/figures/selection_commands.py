"""The commands for whichever figures are selected, be they one or several."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtWidgets import QMenu

from outflank.core.play.party.belongings import Belongings, unplaced
from outflank.core.play.setup import edits
from outflank.core.play.setup.formation import Band
from outflank.gui.features.figures.selection import Selection
from outflank.gui.session.commands import Command, Menu
from outflank.gui.shell import Shell

if TYPE_CHECKING:
    from outflank.gui.features.figures.feature import FiguresFeature
    from outflank.gui.features.figures.selection_bar import SelectionBar


class SelectionCommands(QObject):
    def __init__(self, shell: Shell, feature: "FiguresFeature") -> None:
        super().__init__(feature)
        self._shell, self._controller, self._feature = shell, shell.controller, feature
        self.selection: Selection = Selection(shell.board, self._controller, self._open_menu)
        self._add_commands()
        self._controller.selected_ids_changed.connect(self._show)
        shell.roster.toggled.connect(self.selection.toggle)

    @cached_property
    def bar(self) -> "SelectionBar":
        from outflank.gui.features.figures.selection_bar import SelectionBar

        return SelectionBar(self._shell, self.selection)

    def _add_commands(self) -> None:
        add, board, selected = self._shell.commands.add, self._shell.board, self._any_selected

        def turnable() -> bool:
            return selected() or self._shell.placer.tool is not None

        add(
            Menu.FIGURES,
            20,
            Command("edit", "&Edit the figure…", "F2", self.edit, enabled=selected),
            Command("copy", "&Copy the figure", "Ctrl+D", self.copy, enabled=selected),
            Command("delete", "&Delete the figure", "Del; Backspace", self.delete, enabled=selected),
        )
        add(
            Menu.FIGURES,
            21,
            Command("left", "Turn &left", "Q", partial(board.turn, -1), enabled=turnable, rare=True),
            Command("right", "Turn ri&ght", "E", partial(board.turn, 1), enabled=turnable, rare=True),
            in_fog="allowed",
        )
        select_all = partial(self.selection.select_where, lambda _: True)
        add(Menu.FIGURES, 22, Command("select-all", "&Select everyone", "Ctrl+A", select_all))

    def _any_selected(self) -> bool:
        return bool(self.selection.ids) or self._controller.selected is not None

    def _show(self) -> None:
        self.bar.show_count(len(self.selection.ids))
        self._feature.party_changed.emit()

    def edit(self) -> None:
        if self.selection.ids:
            self._shell.editors.edit_figures(self.selection.figures)
        else:
            self._shell.editors.edit_figure(self._controller.selected)

    def copy(self) -> None:
        if not self.selection.ids:
            self._controller.copy()
            return
        twins = (replace(unplaced(each), side=each.side, leader=False, group="") for each in self.selection.figures)
        self._shell.placer.place_bands([Band(each, 1, [each.max_hp]) for each in twins], Belongings())

    def delete(self) -> None:
        if ids := self.selection.ids:
            self._controller.edit(f"{len(ids)} figures are removed", lambda scene: edits.without(scene.battle, *ids))
        else:
            self._controller.delete()

    def _open_menu(self, at: QPoint) -> None:
        from outflank.gui.features.figures.selection_bar import fill_align, fill_face
        from outflank.gui.panels.menus import add_who_plays

        menu, figures = QMenu(self._shell.window), self.selection.figures
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(f"Edit these {len(figures)} together…", self.edit)
        menu.addAction("Copy them", self.copy)
        menu.addAction("Delete them", self.delete)
        menu.addSeparator()
        menu.addActions([self._shell.commands[name] for name in ("saves", "hit-points", "conditions")])
        menu.addSeparator()
        fill_align(menu.addMenu("Align"), self.selection)
        fill_face(menu.addMenu("Face"), self.selection)
        add_who_plays(menu, "Who plays them", self._controller, figures)
        menu.addSeparator()
        menu.addAction("Add them to the saved party", partial(self._feature.enlist, figures))
        menu.popup(at)
