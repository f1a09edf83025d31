"""The strip under the board: what the selected figure can do by itself, and the end of the turn."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QPushButton, QWidget

from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import Offer
from outflank.core.model.figure import Figure
from outflank.core.rules.base.hand_actions import PutAway, Swap
from outflank.gui.base import theme
from outflank.gui.base.words import caption, plain_label, tooltip
from outflank.gui.panels.menus import figure_menu
from outflank.gui.session.controller import Controller
from outflank.gui.session.level import is_level
from outflank.gui.widgets.buttons import button, with_menu
from outflank.gui.widgets.flow import GAP, Flow

MARGIN = 12


def _width(widget: QWidget) -> int:
    return widget.sizeHint().width() + GAP


def _place(scene: Scene, offer: Offer) -> tuple[int, str]:
    """A sort key: attacks, powers and spells first, and changes of weapon last. A menu's entries go by name."""
    verb = offer.verb
    pressing = verb.hostile or verb.chosen_first or bool(verb.menu) or verb.spreads(scene, offer.action)
    return 0 if pressing else 2 if isinstance(verb, Swap | PutAway) else 1, offer.label if verb.menu else ""


class Strip(QFrame):
    def __init__(self, controller: Controller, actions: dict[str, QAction]) -> None:
        super().__init__()
        self._controller, self._actions = controller, actions
        self._shown: object = None
        self.setObjectName("strip")
        self.flow, self.go_on = Flow(), button("", lambda: self._next().trigger(), main=True)
        row = QHBoxLayout(self)
        row.setContentsMargins(MARGIN, 6, MARGIN, 6)
        row.setSpacing(GAP)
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
        scene = controller.game.scene
        shown = (scene, controller.selected, bool(controller.intercept), controller.fog)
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
        advised = not controller.intercept and (controller.fog is None or controller.fog.numbers)
        self.suggest.setVisible(advised and controller.selected in controller.ready)
        self.group.setVisible(advised and bool(controller.ready))
        # The end of a fight and a meeting between fights each have a main button of their own.
        self.go_on.setVisible(not (controller.intercept or battle.between_fights or (battle.fighting and battle.over)))
        self.go_on.setEnabled(battle.turn is None or bool(controller.ready) or controller.turn_spent)
        self.go_on.setToolTip(self._next().toolTip())
        self._fill()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._shown and event.oldSize().width() != self.width():
            self._fill()

    def _fill(self) -> None:
        """Lay the figure's actions out in one row. Those that do not fit go into a menu, with those ruled out."""
        controller, figure = self._controller, self._controller.figure
        if figure is None:
            add = [button("Add a figure…", self._actions["add"].trigger)] if controller.refereeing else []
            self.flow.fill([*add, plain_label("Click a figure to see what it can do.", theme.MUTED)])
            return
        name = button(figure.name)
        widgets = [with_menu(name, figure_menu(name, controller, self._actions, figure), "font-weight: bold")]
        usable, refused = self._offers(figure)
        buttons = [self._button(title, choices) for title, choices in usable.items()]
        room = self._room() - sum(map(_width, (*widgets, *buttons)))
        rest = button("Ruled out")
        menu = QMenu(rest)
        with_menu(rest, menu, "color: palette(tooltip-text)")
        if room < _width(rest) * bool(refused):
            with_menu(rest, menu).setText("More")
            while buttons and room < _width(rest):
                room += _width(buttons.pop())
        for title, choices in list(usable.items())[len(buttons) :]:
            self._list(menu if len(choices) == 1 else menu.addMenu(caption(title)), choices)
        if refused:
            self._list(menu if menu.isEmpty() else menu.addMenu("Ruled out"), refused)
        self.flow.fill([*widgets, *buttons, *[rest] * (not menu.isEmpty())])

    def _room(self) -> int:
        fixed = (each for each in (self.suggest, self.group, self.go_on) if not each.isHidden())
        return self.width() - 2 * MARGIN - sum(map(_width, fixed))

    def _offers(self, figure: Figure) -> tuple[dict[str, list[Offer]], list[Offer]]:
        """What a figure can do, under the titles of its buttons, and then what it cannot."""
        scene = self._controller.game.scene
        listed = [offer for offer in self._controller.offers_to(figure.id) if offer.verb.aim != "square"]
        usable: dict[str, list[Offer]] = {}
        for offer in sorted(listed, key=partial(_place, scene)):
            if offer.refusal is None:
                usable.setdefault(offer.verb.menu or offer.label, []).append(offer)
        refused: dict[str, Offer] = {}
        for offer in listed:
            title = offer.label if offer.verb.menu in usable else offer.verb.menu or offer.label
            if offer.refusal:
                refused.setdefault(title, offer._replace(label=title))
        return usable, list(refused.values())

    def _explained(self, offer: Offer) -> str:
        scene = self._controller.known
        return tooltip(scene.rules, [offer.verb.rule.id], offer.verb.about(scene, offer.action))

    def _button(self, title: str, choices: list[Offer]) -> QPushButton:
        if len(choices) == 1:
            offer = choices[0]
            return button(offer.label, partial(self._controller.take, offer.action), self._explained(offer))
        opener = button(title)
        return with_menu(opener, self._list(QMenu(opener), choices))

    def _list(self, menu: QMenu, choices: list[Offer]) -> QMenu:
        """Add offers to a menu. Picking one that is ruled out asks whether to allow it."""
        controller, aimed = self._controller, {each.label for each in choices if each.verb.aim == "figure"}
        scene = controller.masked(controller.game.scene)
        menu.setToolTipsVisible(True)
        for offer in choices:
            label = offer.label + " on oneself" * (offer.label in aimed and offer.verb.aim == "nothing")
            aside = offer.refusal.text if offer.refusal else offer.verb.short_note(scene, offer.action)
            text = caption(f"{label}\t{controller.scrubbed(aside) if offer.refusal else aside}".rstrip())
            menu.addAction(text, partial(controller.take, offer.action)).setToolTip(self._explained(offer))
        return menu
