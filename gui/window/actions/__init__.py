"""The one table of the window's commands: their menus, words, keys and icons."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from outflank.gui.base import glyphs
from outflank.gui.window.actions import bots, edit, figures, file, help, imports, lab, maps, play, referee, view
from outflank.gui.window.actions.command import Command, Menu

if TYPE_CHECKING:
    from outflank.gui.window.window import Window

MENUS: dict[str, Menu] = {
    "&File": file.MENU,
    "&Edit": edit.MENU,
    "&Map": maps.MENU,
    "Fi&gures": [*figures.MENU, None, *imports.MENU],
    "&Play": play.MENU,
    "&Referee": referee.MENU,
    "&Bots": bots.MENU,
    "&Lab": lab.MENU,
    "&View": view.MENU,
    "&Help": help.MENU,
}

# In solo play's fog these menus are shut, as they would show or change what is hidden, but for a few commands.
_REFEREES_OWN = ("&Edit", "&Map", "Fi&gures", "&Referee", "&Lab")
_FAIR = ("undo", "redo", "left", "right", "ruler", "real-dice", "side-dice")
_NEED_NUMBERS = ("suggest", "group")


def _peeks(menu: str, name: str, numbers: bool) -> bool:
    return (menu in _REFEREES_OWN and name not in _FAIR) or name == "print" or (name in _NEED_NUMBERS and not numbers)


def _run(window: "Window", menu: str, command: Command) -> None:
    fog = window.controller.fog
    if not (fog and _peeks(menu, command.name, fog.numbers)) or window.check_no_fog():
        command.run(window)
    elif (action := window.commands[command.name]).isCheckable():
        action.toggle()


def build_menus(window: "Window") -> tuple[dict[str, QAction], dict[str, QMenu]]:
    actions, menus = {}, {}
    for title, commands in MENUS.items():
        menus[title] = menu = window.menuBar().addMenu(title)
        for command in commands:
            if command is None:
                menu.addSeparator()
                continue
            actions[command.name] = action = menu.addAction(command.text, partial(_run, window, title, command))
            action.setShortcuts(QKeySequence.listFromString(command.keys))
            action.setCheckable(command.ticked is not None)
            action.setChecked(bool(command.ticked))
            action.setIconText(action.iconText().rstrip("…"))
            key = command.keys.partition(";")[0]
            action.setToolTip((command.tip or action.iconText()) + f" ({key})" * bool(key))
            if command.glyph:
                action.setIcon(glyphs.icon(command.glyph))
                action.setIconVisibleInMenu(False)
    return actions, menus
