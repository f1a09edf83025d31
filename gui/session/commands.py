"""The window's commands: what each does, where it stands in the menus, and when it can be used."""

from collections.abc import Callable
from enum import Enum
from itertools import groupby
from typing import Literal, NamedTuple

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar

from outflank.gui.base import glyphs
from outflank.gui.base.keys import key_name, shortcuts
from outflank.gui.session.controller import Controller


class Menu(Enum):
    """The menus of the menu bar, in order."""

    FILE = "&File"
    PREPARE = "Pr&epare"  # the map, the rules and the lab
    FIGURES = "Fi&gures"
    PLAY = "&Play"  # turns, undo and the bots
    REFEREE = "&Referee"  # rulings
    VIEW = "&View"
    HELP = "&Help"


_REFEREES = (Menu.PREPARE, Menu.FIGURES, Menu.REFEREE)  # iron mode refuses whatever the fog does of these

# Whether a command may be used in solo play's fog. "with numbers" needs the enemies' numbers to be showing.
InFog = Literal["allowed", "refused", "with numbers"]


class Command(NamedTuple):
    """Something that the window can be told to do. Buttons find it by its name."""

    name: str
    text: str
    keys: str
    run: Callable[[], object]
    glyph: str = ""
    tip: str = ""
    enabled: Callable[[], bool] | None = None  # None for always
    checked: Callable[[], bool] | None = None  # None for one that is not a switch
    rare: bool = False  # left out of its menu: it is reached by its key, by a button or from Find a command


class Commands(dict[str, QAction]):
    """The action of every command, by name."""

    def __init__(self, menu_bar: QMenuBar, controller: Controller) -> None:
        super().__init__()
        self._controller, self._window = controller, menu_bar.window()
        self.menus = {menu: menu_bar.addMenu(menu.value) for menu in Menu}
        self.declared: list[Command] = []
        self._filed: list[tuple[Menu, int, Command]] = []
        self._places: dict[Menu, dict[int, list[QAction]]] = {menu: {} for menu in Menu}

    def add(self, menu: Menu, place: int, *commands: Command, in_fog: InFog = "refused") -> None:
        """Declare commands that stand together. A menu is sorted by place, with a separator between the tens."""
        for command in commands:
            action = self._action(menu, command, in_fog)
            self._filed.append((menu, place, command))
            if command.rare:
                self._window.addAction(action)
            else:
                self._places[menu].setdefault(place, []).append(action)
        self.declared += commands

    def of(self, menu: Menu) -> list[Command]:
        """The commands filed under a menu, in order, with the rare ones."""
        return [command for under, _, command in sorted(self._filed, key=lambda each: each[1]) if under is menu]

    def add_submenu(self, menu: Menu, place: int, title: str) -> QMenu:
        """Make an empty submenu, for its owner to fill."""
        submenu = QMenu(title, self.menus[menu])
        self._places[menu].setdefault(place, []).append(submenu.menuAction())
        return submenu

    def _action(self, menu: Menu, command: Command, in_fog: InFog) -> QAction:
        self[command.name] = action = QAction(command.text, self.menus[menu])
        action.triggered.connect(lambda: self._run(menu, command, in_fog))
        action.setShortcuts(shortcuts(command.keys))
        action.setCheckable(command.checked is not None)
        action.setIconText(action.iconText().rstrip("…"))
        tip = command.tip or action.iconText()
        action.setToolTip(f"{tip} ({key_name(command.keys)})" if command.keys else tip)
        if command.glyph:
            action.setIcon(glyphs.icon(command.glyph))
            action.setIconVisibleInMenu(False)
        return action

    def _run(self, menu: Menu, command: Command, in_fog: InFog) -> None:
        fog = self._controller.fog
        check = self._controller.check_referee if menu in _REFEREES else self._controller.check_no_fog
        if in_fog == "allowed" or (in_fog == "with numbers" and fog and fog.numbers) or check():
            command.run()
        self.refresh()

    def fill_menus(self) -> None:
        """Put the commands into their menus, once all have been declared."""
        for menu, places in self._places.items():
            for number, (_, group) in enumerate(groupby(sorted(places), lambda place: place // 10)):
                if number:
                    self.menus[menu].addSeparator()
                self.menus[menu].addActions([action for place in group for action in places[place]])

    def refresh(self) -> None:
        """Enable and tick every action as its command now says."""
        for command in self.declared:
            if command.enabled:
                self[command.name].setEnabled(command.enabled())
            if command.checked:
                self[command.name].setChecked(command.checked())
