"""The button that lets a bot play the side whose turn it is, with the bots' other commands in its menu."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton

from outflank.core.model.battle import titled
from outflank.gui.base import glyphs
from outflank.gui.panels.menus import add_who_plays
from outflank.gui.session.controller import Controller


class BotButton(QToolButton):
    def __init__(self, controller: Controller, actions: dict[str, QAction]) -> None:
        super().__init__()
        self._controller, self._actions = controller, actions
        self.setIcon(glyphs.icon("robot-outline"))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        self.setStyleSheet("QToolButton { padding-right: 18px } QToolButton::menu-button { border: none; width: 18px }")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        menu = QMenu(self)
        menu.addActions([actions[f"bot-{name}"] for name in ("step", "side", "round", "end", "stop")])
        menu.addSeparator()
        self._submenus: list[QMenu] = []
        menu.aboutToShow.connect(partial(self._fill, menu))
        self.setMenu(menu)
        self.clicked.connect(lambda: self._command().trigger())
        controller.bots_changed.connect(self._refresh)

    def _command(self) -> QAction:
        fighting = self._controller.battle.fighting
        return self._actions["bot-stop" if self._controller.bots_playing else "bot-side" if fighting else "bot-end"]

    def _refresh(self) -> None:
        command = self._command()
        words = "Let the bot play" if command is self._actions["bot-side"] else "Let bots fight it"
        self.setText("Stop the bots" if self._controller.bots_playing else words)
        self.setEnabled(not (self._controller.battle.over and self._controller.battle.fighting))
        self.setToolTip(command.toolTip())

    def _fill(self, menu: QMenu) -> None:
        for old in self._submenus:
            menu.removeAction(old.menuAction())
            old.deleteLater()
        battle, fog = self._controller.battle, self._controller.fog
        named = [fog.side] if fog else battle.sides
        sides = {side: [each for each in battle.figures if each.side == side] for side in named}
        self._submenus = [
            add_who_plays(menu, f"Who plays {titled(side)}", self._controller, own) for side, own in sides.items()
        ]
