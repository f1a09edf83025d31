"""What can be done with several selected figures: a bar under the board, and the same as a menu."""

from collections.abc import Callable
from functools import partial
from math import ceil
from typing import TYPE_CHECKING, get_args

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QPushButton

from outflank.core.board.squares import FACINGS
from outflank.core.engine.scene import Scene
from outflank.core.model.figure import Figure
from outflank.core.play.setup import group_edits
from outflank.gui.base import glyphs
from outflank.gui.base.words import plain_label
from outflank.gui.features.figures.selection import Selection

if TYPE_CHECKING:
    from outflank.gui.window.window import Window

_FRONTS: dict[str, Callable[[int], int]] = {
    "In one rank": lambda count: count,
    "In two ranks": lambda count: ceil(count / 2),
    "In a block": lambda count: ceil(count**0.5),
    "Two abreast": lambda count: 2,
    "In single file": lambda count: 1,
}


def _formed(front: Callable[[int], int], scene: Scene, figures: list[Figure]) -> list[Figure]:
    return group_edits.formed_up(scene, figures, front(len(figures)))


def _faced(facing: int, scene: Scene, figures: list[Figure]) -> list[Figure]:
    return group_edits.faced(figures, facing)


def fill_align(menu: QMenu, selection: Selection) -> QMenu:
    for text, front in _FRONTS.items():
        menu.addAction(text, partial(selection.arrange, "form up", partial(_formed, front)))
    menu.addSeparator()
    for edge in get_args(group_edits.Edge):
        menu.addAction(f"To the {edge}", partial(selection.arrange, "line up", partial(group_edits.aligned, edge=edge)))
    return menu


def fill_face(menu: QMenu, selection: Selection) -> QMenu:
    menu.addAction("The nearest enemy", partial(selection.arrange, "face the enemy", group_edits.facing_enemies))
    menu.addAction(
        "Outward", partial(selection.arrange, "face outward", lambda _, them: group_edits.facing_outward(them))
    )
    menu.addSeparator()
    for facing, name in enumerate(FACINGS):
        menu.addAction(name, partial(selection.arrange, f"face {name}", partial(_faced, facing)))
    return menu


class SelectionBar(QFrame):
    def __init__(self, window: "Window", selection: Selection) -> None:
        super().__init__()
        commands = window.commands
        self.setObjectName("strip")
        self.count = plain_label(bold=True)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(12, 6, 12, 6)
        self._row.setSpacing(6)
        self._row.addWidget(self.count)
        self._row.addSpacing(6)
        self._button("Align").setMenu(fill_align(QMenu(self), selection))
        self._button("Face").setMenu(fill_face(QMenu(self), selection))
        for name, glyph in (("left", "rotate-left"), ("right", "rotate-right")):
            self._button("", commands[name]).setIcon(glyphs.icon(glyph))
        self._button("Edit…", commands["edit"])
        self._button("Copy", commands["copy"])
        self._button("Delete", commands["delete"])
        self._row.addStretch(1)
        window.put_under_board(self)

    def _button(self, text: str, command: QAction | None = None) -> QPushButton:
        button = QPushButton(text)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        if command:
            button.setToolTip(command.toolTip())
            button.setAccessibleName(text or command.iconText())
            button.clicked.connect(command.trigger)
        self._row.addWidget(button)
        return button

    def show_count(self, count: int) -> None:
        self.count.setText(f"{count} selected")
        self.setVisible(count > 0)
