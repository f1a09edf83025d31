"""The strip under the board: what the selected figure can do by itself, and the end of the turn."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QPushButton, QWidget

from outflank.core.engine.verbs import Offer
from outflank.core.play.game.idle_turns import offers_ahead, spent
from outflank.gui.base import theme
from outflank.gui.base.words import caption, plain_label, tooltip
from outflank.gui.panels.menus import figure_menu
from outflank.gui.session.controller import Controller
from outflank.gui.session.level import is_level
from outflank.gui.widgets.buttons import button, with_menu
from outflank.gui.widgets.flow import Flow


class Strip(QFrame):
    def __init__(self, controller: Controller, actions: dict[str, QAction]) -> None:
        super().__init__()
        self._controller, self._actions = controller, actions
        self._shown: object = None
        self.setObjectName("strip")
        self.flow, self.go_on = Flow(), button("", lambda: self._next().trigger(), main=True)
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 6, 12, 6)
        row.addWidget(self.flow, 1)
        self.suggest = button("Suggest", actions["suggest"].trigger, actions["suggest"].toolTip())
        self.group = button("Group turn", actions["group"].trigger, actions["group"].toolTip())
        for each in (self.suggest, self.group, self.go_on):
            row.addWidget(each, 0, Qt.AlignmentFlag.AlignTop)
        controller.view_changed.connect(self._refresh)

    def _next(self) -> QAction:
        battle = self._controller.battle
        if battle.fighting:
            return self._actions["end-turn"]
        nobody_to_fight = battle.over or len(self._controller.game.scene.sides_in_fight) < 2
        return self._actions["explore" if nobody_to_fight and is_level(battle) else "fight"]

    def _refresh(self) -> None:
        controller = self._controller
        scene, figure, aiming = controller.game.scene, controller.figure, controller.aiming
        shown = (scene, controller.selected, aiming and (aiming.name, aiming.style), bool(controller.intercept))
        if shown == self._shown:
            return
        self._shown, battle = shown, scene.battle
        self.setVisible(controller.game.request is None)
        begin = "Back to the fight" if battle.round else "Start the fight"
        if self._next() is self._actions["explore"]:
            begin = "Go on exploring" if battle.begun else "Start exploring"
        unstruck = len(controller.ready) if battle.turn and battle.turn.allows == ("melee",) else 0
        self.go_on.setText(
            self._next().iconText() + f" ({unstruck} to strike)" * bool(unstruck) if battle.fighting else begin
        )
        self.suggest.setVisible(controller.selected in controller.ready and not controller.intercept)
        self.group.setVisible(bool(controller.ready) and not controller.intercept)
        # The end of a fight and a meeting between fights each have a main button of their own.
        self.go_on.setVisible(not (controller.intercept or battle.between_fights or (battle.fighting and battle.over)))
        self.go_on.setEnabled(battle.turn is None or bool(controller.ready) or spent(scene))
        self.go_on.setToolTip(self._next().toolTip())
        if figure is None:
            add = button("Add a figure…", self._actions["add"].trigger)
            self.flow.fill([add, plain_label("Click a figure to see what it can do.", theme.MUTED)])
            return
        name = button(figure.name)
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
        return button(offer.label, partial(self._controller.take, offer.action), self._explained(offer))

    def _menu(self, title: str, choices: list[Offer]) -> QPushButton:
        scene, opener = self._controller.game.scene, button(title)
        menu = QMenu(opener, toolTipsVisible=True)
        for offer in choices:
            text = caption(f"{offer.label}\t{offer.verb.short_note(scene, offer.action)}".rstrip())
            menu.addAction(text, partial(self._controller.take, offer.action)).setToolTip(self._explained(offer))
        return with_menu(opener, menu)

    def _not_now(self, refused: dict[str, Offer]) -> QPushButton:
        opener = button("Not now")
        menu = QMenu(opener, toolTipsVisible=True)
        for label, offer in refused.items():
            entry = menu.addAction(caption(f"{label}\t{offer.refusal.text if offer.refusal else ''}"))
            entry.triggered.connect(partial(self._controller.take, offer.action))  # which offers to allow it
            entry.setToolTip(self._explained(offer))
        return with_menu(opener, menu, "color: palette(tooltip-text)")
