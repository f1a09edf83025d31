"""What the referee can rule for a whole group, from its heading in the roster or from the menu of any member."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtWidgets import QMenu

from outflank.core.model.battle import titled
from outflank.core.model.figure import Figure
from outflank.core.play.game import exploring, group_orders
from outflank.core.play.game.game import Game
from outflank.core.play.game.sides import odds_side
from outflank.core.play.setup.groups import group_named, with_marching_order
from outflank.gui.base.words import caption
from outflank.gui.session.commands import Command, Menu
from outflank.gui.session.level import is_level
from outflank.gui.session.models.roster import Heading
from outflank.gui.shell import Shell

Order = Callable[[Game, str], object]
_RANKS = {"In single file": 1, "Two abreast": 2, "Three abreast": 3, "Four abreast": 4}


def light_words(figure: Figure) -> str:
    return "Fill the lantern" if figure.lantern else "Light a torch"


class GroupMenus(QObject):
    def __init__(self, shell: Shell, edit_room: Callable[[str], object]) -> None:
        super().__init__(shell.window)
        self._shell, self._controller, self._edit_room = shell, shell.controller, edit_room
        shell.roster.group_menu_wanted.connect(self._pop_up)
        shell.events.figure_menu.connect(self._add_to_figure_menu)

        def command(name: str, text: str, order: Order, rare: bool = False) -> Command:
            run = partial(self._order_the_likeliest, order)
            return Command(name, text, "", run, enabled=lambda: self._controller.game.fight_on, rare=rare)

        shell.commands.add(
            Menu.REFEREE,
            31,
            command("morale", "Call for a &morale check", group_orders.check_morale),
            command("parley", "Let the group parley", group_orders.parley, rare=True),
            command("send-back", "Send the group back to waiting", group_orders.send_back, rare=True),
        )

    def order(self, order: Order, name: str) -> bool:
        return self._controller.attempt(lambda: order(self._controller.game, name))

    def _order_the_likeliest(self, order: Order) -> None:
        """Give an order to the only group that fights the players, or else to that of the figure in view."""
        controller, scene = self._controller, self._controller.game.scene
        players = odds_side(scene.battle)
        names = {each.group_name for each in scene.figures if each.able and each.side != players}
        figure = scene.get(controller.target) or controller.figure
        if len(names) == 1:
            self.order(order, names.pop())
        elif figure:
            self.order(order, figure.group_name)
        else:
            controller.refused.emit("Click a figure of the group first.")

    def _pop_up(self, heading: Heading, at: QPoint) -> None:
        menu = QMenu(self._shell.window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._fill(menu, heading.group or heading.side)
        menu.popup(at)

    def _add_to_figure_menu(self, menu: QMenu, id: int) -> None:
        battle, figure = self._controller.battle, self._controller.game.scene[id]
        if figure.standing:
            submenu = menu.addMenu(caption(f"Its group, {titled(figure.group_name)}"))
            self._fill(submenu, figure.group_name)
        if figure.standing and figure.side == odds_side(battle) and is_level(battle):
            self._fill_places(menu.addMenu("Its place in the march"), figure)
            light = partial(exploring.light, self._controller.game, id)
            menu.addAction(light_words(figure), partial(self._controller.attempt, light))

    def _fill(self, menu: QMenu, name: str) -> None:
        battle, fighting = self._controller.battle, self._controller.game.fight_on
        group = group_named(battle, name)
        own = group.side == odds_side(battle)

        def add(text: str, order: Order) -> None:
            menu.addAction(text, partial(self.order, order, name))

        if fighting and group.waiting:
            add("Join the fight", group_orders.wake)
        elif fighting:
            add("Check morale", group_orders.check_morale)
        elif group.waiting and battle.between_fights:
            add("Start a fight with them", lambda game, _: exploring.engage(game, [name]))
        elif group.waiting:
            add("Stop waiting", group_orders.wake)
        if not own:
            add("Roll their reaction", exploring.roll_reaction)
            if (fighting and not group.waiting) or battle.between_fights:
                add("Parley", group_orders.parley)
            if not group.waiting:
                add("Go back to waiting" if fighting else "Wait to be found", group_orders.send_back)
        if others := [side for side in battle.sides if side != group.side]:
            sides = menu.addMenu("Change sides")
            for side in others:
                change = partial(group_orders.change_sides, side=side)
                sides.addAction(caption(f"Join {titled(side)}"), partial(self.order, change, name))
        menu.addSeparator()
        if own:
            self._fill_ranks(menu.addMenu("March"))
        else:
            menu.addAction("Key and treasure…", partial(self._edit_room, name))
        if fighting:
            menu.addAction(self._shell.commands["declare"])

    def _marchers(self) -> list[int]:
        battle = self._controller.battle
        return [each.id for each in battle.figures if each.side == odds_side(battle) and each.standing]

    def _march(self, ids: list[int], abreast: int) -> None:
        self._controller.edit(
            "The marching order is changed", lambda scene: with_marching_order(scene.battle, ids, abreast)
        )

    def _fill_ranks(self, menu: QMenu) -> None:
        for text, abreast in _RANKS.items():
            entry = menu.addAction(text, partial(self._march, self._marchers(), abreast))
            entry.setCheckable(True)
            entry.setChecked(abreast == self._controller.battle.abreast)

    def _fill_places(self, menu: QMenu, figure: Figure) -> None:
        ids = self._marchers()
        now, others = ids.index(figure.id), [id for id in ids if id != figure.id]
        places = {"At the front": 0, "One forward": now - 1, "One back": now + 1, "At the rear": len(others)}
        for text, place in places.items():
            order = [*others[:place], figure.id, *others[place:]]
            entry = menu.addAction(text, partial(self._march, order, self._controller.battle.abreast))
            entry.setEnabled(0 <= place <= len(others) and place != now)
