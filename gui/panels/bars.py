"""The bars of buttons: across the top of the window, beside the menus, and under the roster."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QToolButton, QWidget

from outflank.gui.base import theme
from outflank.gui.base.words import plain_label
from outflank.gui.panels.order import OrderOfPlay
from outflank.gui.session.controller import Controller
from outflank.gui.session.level import is_level
from outflank.gui.widgets.controls import switch

WORDED, BARE = Qt.ToolButtonStyle.ToolButtonTextBesideIcon, Qt.ToolButtonStyle.ToolButtonIconOnly
TEXT = Qt.ToolButtonStyle.ToolButtonTextOnly
ROOMY = 1750  # pixels, from which what is for preparing stays on show in a fight
ROOM_FOR_WORDS, ROOM_FOR_WORDS_IN_A_FIGHT = 1050, 1280


def _tool(action: QAction, style: Qt.ToolButtonStyle = WORDED, icon: int = 18) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setToolButtonStyle(style)
    button.setIconSize(QSize(icon, icon))
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return button


class TopBar(QFrame):
    """The modes, undo, the order of play and the board's tools."""

    def __init__(self, controller: Controller, actions: dict[str, QAction], rules: QWidget, tools: QHBoxLayout) -> None:
        super().__init__()
        self._controller, self._tools = controller, tools
        self.setObjectName("bar")
        modes = [_tool(actions[name], TEXT) for name in ("set-up", "explore", "fight")]
        self._set_up, self._explore = modes[:2]
        self.iron = plain_label("Iron mode", theme.MUTED)
        self.iron.setContentsMargins(6, 0, 6, 0)
        self.iron.setToolTip("Iron mode: undo stops at the last die, and overrides are off")
        self.order = OrderOfPlay(controller)
        actions["draw"].setIconText("Draw")
        self._buttons = {name: _tool(actions[name]) for name in ("lab", "undo", "redo", "draw", "danger", "ruler")}
        self._for_preparing = (rules, self._buttons["draw"])
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 1, 8, 4)
        row.setSpacing(3)
        for widget in (switch(modes), self.iron, self._buttons["lab"], rules):
            row.addWidget(widget)
        for name in ("undo", "redo"):
            row.addWidget(self._buttons[name])
        row.addWidget(self.order, 1)
        row.addLayout(tools)
        for name in ("draw", "danger", "ruler"):
            row.addWidget(self._buttons[name])
        row.setSizeConstraint(QHBoxLayout.SizeConstraint.SetNoConstraint)
        self.setMinimumWidth(900)
        controller.changed.connect(self._fit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Leave the order of play its room. Only in a narrow window do the buttons give up their words for it."""
        fighting, refereeing = self._controller.battle.fighting, self._controller.refereeing
        self.iron.setVisible(self._controller.game.iron)
        self._set_up.setVisible(not self._controller.game.iron)
        self._buttons["lab"].setVisible(refereeing)
        self._explore.setVisible(is_level(self._controller.battle) and not self._controller.game.fight_on)
        for widget in self._for_preparing:
            widget.setVisible(refereeing and (not fighting or self.width() >= ROOMY))
        worded = self.width() >= (ROOM_FOR_WORDS_IN_A_FIGHT if fighting else ROOM_FOR_WORDS)
        added = (item.widget() for item in map(self._tools.itemAt, range(self._tools.count())) if item)
        for button in (*self._buttons.values(), *added):
            if isinstance(button, QToolButton):
                button.setToolButtonStyle(WORDED if worded else BARE)


class CornerBar(QWidget):
    """The buttons at the far end of the menu bar."""

    def __init__(self, parent: QWidget, actions: dict[str, QAction]) -> None:
        super().__init__(parent)
        self.setObjectName("corner")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 8, 0)
        row.setSpacing(4)
        row.addStretch(1)
        for name in ("find", "scenarios", "players", "save", "print"):
            row.addWidget(_tool(actions[name], icon=15))


class RosterBar(QFrame):
    """The buttons under the roster that add figures."""

    def __init__(self, actions: dict[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("timeline")
        row = QHBoxLayout(self)
        row.setContentsMargins(6, 5, 6, 5)
        row.setSpacing(2)
        for name in ("bestiary", "party"):
            row.addWidget(_tool(actions[name]))
        row.addStretch(1)
