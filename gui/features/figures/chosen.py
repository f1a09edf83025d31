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

if TYPE_CHECKING:
    from outflank.gui.features.figures.feature import FiguresFeature
    from outflank.gui.features.figures.selection_bar import SelectionBar
    from outflank.gui.window.window import Window


class Chosen(QObject):
    def __init__(self, window: "Window", desk: "FiguresFeature") -> None:
        super().__init__(desk)
        self._window, self._controller, self._desk = window, window.controller, desk
        self.selection: Selection = Selection(window.board, self._controller, self._show, self._open_menu)
        self._controller.looked.connect(self._enable_commands)
        window.board.retooled.connect(self._enable_commands)
        window.roster.toggled.connect(self.selection.toggle)

    @cached_property
    def bar(self) -> "SelectionBar":
        from outflank.gui.features.figures.selection_bar import SelectionBar

        return SelectionBar(self._window, self.selection)

    def _show(self) -> None:
        roster, ids = self._window.roster, self.selection.ids
        if ids != frozenset(roster.several):
            roster.several = ids
            roster.viewport().update()
            self.bar.show_count(len(ids))
            self._desk.party_changed.emit()

    def _enable_commands(self) -> None:
        chosen = bool(self.selection.ids) or self._controller.selected is not None
        for name in ("edit", "copy", "delete"):
            self._window.commands[name].setEnabled(chosen)
        for name in ("left", "right"):
            self._window.commands[name].setEnabled(chosen or self._desk.placing is not None)

    def edit(self) -> None:
        if self.selection.ids:
            self._window.editors.edit_figures(self.selection.figures)
        else:
            self._window.editors.edit_figure(self._controller.selected)

    def copy(self) -> None:
        if not self.selection.ids:
            self._controller.copy()
            return
        twins = (replace(unplaced(each), side=each.side, leader=False) for each in self.selection.figures)
        self._desk.place_bands([Band(each, 1, [each.max_hp]) for each in twins], Belongings())

    def delete(self) -> None:
        if ids := self.selection.ids:
            self._controller.edit(f"{len(ids)} figures are removed", lambda scene: edits.without(scene.battle, *ids))
        else:
            self._controller.delete()

    def _open_menu(self, at: QPoint) -> None:
        from outflank.gui.features.figures.selection_bar import fill_align, fill_face
        from outflank.gui.panels.menus import add_hands

        menu, figures = QMenu(self._window), self.selection.figures
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(f"Edit these {len(figures)} together…", self.edit)
        menu.addAction("Copy them", self.copy)
        menu.addAction("Delete them", self.delete)
        menu.addSeparator()
        fill_align(menu.addMenu("Align"), self.selection)
        fill_face(menu.addMenu("Face"), self.selection)
        add_hands(menu, "Who plays them", self._controller, figures)
        menu.addSeparator()
        menu.addAction("Add them to the saved party", partial(self._desk.enlist, figures))
        menu.popup(at)
