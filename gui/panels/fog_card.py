"""The card for an action against someone whose numbers the fog hides: what can be done, its own dice, and no odds."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QVBoxLayout, QWidget

from outflank.core.engine.attack import AttackOdds, attack_for
from outflank.core.engine.verbs import offers
from outflank.core.model.battle import Action
from outflank.core.play.odds.actions import first_blow
from outflank.core.report.cards import own_rows
from outflank.core.report.sighting import outward_gear, stranger_state
from outflank.core.rules.powers.proof import warn_of_proof
from outflank.gui.base import theme
from outflank.gui.base.words import plain_label, tooltip
from outflank.gui.session.controller import Controller
from outflank.gui.widgets.buttons import button
from outflank.gui.widgets.controls import side_by_side
from outflank.gui.widgets.flow import Flow
from outflank.gui.widgets.rows import CardRows


class FogCard(QWidget):
    def __init__(self, controller: Controller, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._controller = controller
        self._shown: object = None
        self.title = plain_label(scale=1.25, bold=True, wrap=True)
        self.warning, self.flow = plain_label(colour=theme.RED, wrap=True), Flow()
        self.looks, self.rows = plain_label(colour=theme.MUTED, wrap=True), CardRows(controller)
        tip = "With the hit points of every enemy in sight. A right-click on the board hides them again"
        odds = button("Show the odds", lambda: actions["fog-numbers"].trigger(), tip)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for widget in (self.title, self.looks, self.flow, self.warning, self.rows):
            column.addWidget(widget)
        why = plain_label("The odds are hidden.", theme.MUTED, wrap=True)
        column.addLayout(side_by_side(why, odds, stretching=why))
        self.hide()

    def show_action(self, action: Action | None) -> None:
        controller, scene = self._controller, self._controller.known
        self.setVisible(action is not None)
        if action is None or action.target is None or self._shown == (scene, action):
            return
        self._shown, figure, target = (scene, action), scene[action.figure], scene[action.target]
        self.title.setText(f"{figure.name} against {target.name}")
        looks = filter(None, (stranger_state(target) or "unhurt", outward_gear(target)))
        self.looks.setText(f"{target.name}: {', '.join(looks)}")
        first = first_blow(scene, action)
        self.rows.show_rows(own_rows(scene, first, measured=False) if isinstance(first, AttackOdds) else [])
        reason = None if controller.game.request else controller.refusal(action)
        if reason is None and action.name == "attack":  # the side may have seen that such a blow is useless
            reason = warn_of_proof(scene, attack_for(scene, action))
        self.warning.setText(f"{reason.text}." if reason else "")
        buttons: list[QWidget] = []
        for offer in () if controller.game.request else offers(scene, figure, target):
            if controller.refusal(offer.action) is None:
                take, about = partial(self._take, offer.action), tooltip(scene.rules, [offer.verb.rule.id])
                buttons.append(button(offer.label, take, about, offer.action == action))
        self.flow.fill(buttons)
        self.flow.setVisible(bool(buttons))
        self.warning.setVisible(reason is not None)

    def _take(self, action: Action) -> None:
        self._controller.act(action)
