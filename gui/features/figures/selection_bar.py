"""What can be done with several selected figures: a bar under the board, and the same as a menu."""

from collections.abc import Callable
from functools import partial
from math import ceil
from typing import get_args

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from outflank.core.board.squares import FACINGS
from outflank.core.engine.scene import Scene
from outflank.core.model.figure import Figure
from outflank.core.play.setup import group_edits
from outflank.gui.base import glyphs
from outflank.gui.features.figures.selection import Selection
from outflank.gui.shell import Shell
from outflank.gui.widgets.buttons import button
from outflank.gui.widgets.notice_bar import NoticeBar

_EDITS = {"saves": "Saving throw…", "hit-points": "Hurt…", "edit": "Edit…", "copy": "Copy", "delete": "Delete"}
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


def _button(text: str, command: QAction, glyph: str = "") -> QPushButton:
    made = button(text, command.trigger, command.toolTip())
    made.setAccessibleName(text or command.iconText())
    if glyph:
        made.setIcon(glyphs.icon(glyph))
    return made


class SelectionBar(NoticeBar):
    def __init__(self, shell: Shell, selection: Selection) -> None:
        super().__init__(shell.under_board, "The selected figures", bold=True, quiet=True)
        commands, align, face, gap = shell.commands, button("Align"), button("Face"), QWidget()
        align.setMenu(fill_align(QMenu(self), selection))
        face.setMenu(fill_face(QMenu(self), selection))
        turns = (_button("", commands[way], f"rotate-{way}") for way in ("left", "right"))
        edits = (_button(text, commands[name]) for name, text in _EDITS.items())
        self.say("", align, face, *turns, *edits, gap, wide=gap)

    def show_count(self, count: int) -> None:
        self.words.setText(f"{count} selected")
        self.setVisible(count > 0)
