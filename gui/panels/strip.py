"""The strip under the board: what the selected figure can do by itself, and the end of the turn."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QPushButton, QWidget

from outflank.core.engine.verbs import Offer
from outflank.core.play.pace import offers_ahead
from outflank.gui import theme
from outflank.gui.controller import Controller
from outflank.gui.panels.flow import Flow
from outflank.gui.panels.menus import figure_menu
from outflank.gui.words import caption, plain_label, tooltip

LONGEST_LABEL = 28


def push_button(text: str, main: bool = False) -> QPushButton:
    button = QPushButton(caption(text if len(text) <= LONGEST_LABEL else text[: LONGEST_LABEL - 1] + "…"))
    button.setProperty("main", main)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return button


def with_menu(button: QPushButton, menu: QMenu, style: str = "") -> QPushButton:
    button.setStyleSheet(f"QPushButton {{ padding-right: 20px; {style} }}")
    button.setMenu(menu)
    return button


class Strip(QFrame):
    def __init__(self, controller: Controller, actions: dict[str, QAction]) -> None:
        super().__init__()
        self._controller, self._actions = controller, actions
        self._shown: object = None
        self.setObjectName("strip")
        self.flow, self.go_on = Flow(), push_button("", main=True)
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 6, 12, 6)
        row.addWidget(self.flow, 1)
        self.suggest, self.group = push_button("Suggest"), push_button("Group turn")
        for button, action in ((self.suggest, actions["suggest"]), (self.group, actions["group"])):
            button.setToolTip(action.toolTip())
            button.clicked.connect(action.trigger)
        for button in (self.suggest, self.group, self.go_on):
            row.addWidget(button, 0, Qt.AlignmentFlag.AlignTop)
        self.go_on.clicked.connect(lambda: self._next().trigger())
        controller.looked.connect(self._refresh)

    def _next(self) -> QAction:
        battle = self._controller.battle
        return self._actions["again" if battle.fighting and battle.over else "end-turn" if battle.fighting else "fight"]

    def _refresh(self) -> None:
        controller = self._controller
        scene, figure, aiming = controller.game.scene, controller.figure, controller.aiming
        shown = (scene, controller.selected, aiming and (aiming.name, aiming.style), bool(controller.divert))
        if shown == self._shown:
            return
        self._shown, battle = shown, scene.battle
        self.setVisible(controller.game.request is None)
        begin = "Back to the fight" if battle.round else "Start the fight"
        unstruck = len(controller.ready) if battle.turn and battle.turn.allows == ("melee",) else 0
        self.go_on.setText(
            self._next().iconText() + f" ({unstruck} to strike)" * bool(unstruck) if battle.fighting else begin
        )
        self.suggest.setVisible(controller.selected in controller.ready and not controller.divert)
        self.group.setVisible(bool(controller.ready) and not controller.divert)
        self.go_on.setVisible(not controller.divert)
        self.go_on.setEnabled(battle.turn is None or bool(controller.ready))
        self.go_on.setToolTip(self._next().toolTip())
        if figure is None:
            add = push_button("Add a figure…")
            add.clicked.connect(self._actions["add"].trigger)
            self.flow.fill([add, plain_label("Click a figure to see what it can do.", theme.MUTED)])
            return
        name = push_button(figure.name)
        widgets: list[QWidget] = [
            with_menu(name, figure_menu(name, controller, self._actions, figure), "font-weight: bold")
        ]
        menus: dict[str, list[Offer]] = {}
        listed = [offer for offer in offers_ahead(scene, figure.id) if offer.verb.aim != "square"]
        for offer in sorted(listed, key=lambda offer: not offer.verb.hostile):
            if offer.refusal is None:
                menus.setdefault(offer.verb.menu or offer.label, []).append(offer)
        widgets += [
            self._button(each[0]) if len(each) == 1 else self._menu(title, each) for title, each in menus.items()
        ]
        if refused := {offer.verb.menu or offer.label: offer for offer in listed if offer.refusal}:
            widgets.append(self._not_now(refused))
        self.flow.fill(widgets)

    def _explained(self, offer: Offer) -> str:
        scene = self._controller.game.scene
        return tooltip(scene.rules, [offer.verb.rule.id], offer.verb.about(scene, offer.action))

    def _button(self, offer: Offer) -> QPushButton:
        button = push_button(offer.label)
        button.setToolTip(self._explained(offer))
        button.clicked.connect(partial(self._controller.take, offer.action))
        return button

    def _menu(self, title: str, choices: list[Offer]) -> QPushButton:
        scene, button = self._controller.game.scene, push_button(title)
        menu = QMenu(button, toolTipsVisible=True)
        for offer in choices:
            text = caption(f"{offer.label}\t{offer.verb.brief(scene, offer.action)}".rstrip())
            menu.addAction(text, partial(self._controller.take, offer.action)).setToolTip(self._explained(offer))
        return with_menu(button, menu)

    def _not_now(self, refused: dict[str, Offer]) -> QPushButton:
        button = push_button("Not now")
        menu = QMenu(button, toolTipsVisible=True)
        for label, offer in refused.items():
            entry = menu.addAction(caption(f"{label}\t{offer.refusal.text if offer.refusal else ''}"))
            entry.triggered.connect(partial(self._controller.take, offer.action))  # which offers to allow it
            entry.setToolTip(self._explained(offer))
        return with_menu(button, menu, f"color: {theme.MUTED}")
