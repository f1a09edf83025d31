"""The two offers beside the board: what to do on meeting a group, and to leave shut-away enemies waiting."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QWidget

from outflank.core.english import counted, kind_of, kinds_counted, listed, plural
from outflank.core.model.battle import titled
from outflank.core.model.figure import Figure
from outflank.core.play.game import exploring, group_orders
from outflank.core.play.game.game import Moment
from outflank.core.play.game.sides import odds_side
from outflank.core.play.setup.groups import left_waiting, shut_away
from outflank.gui.base.words import caption
from outflank.gui.board.tool import Tool
from outflank.gui.shell import Shell
from outflank.gui.widgets.buttons import button, with_menu
from outflank.gui.widgets.notice_bar import NoticeBar

if TYPE_CHECKING:
    from outflank.gui.features.exploring.group_menu import GroupMenus

MEETING_ROLLS = ("Surprise", "Reaction")  # the labels of the moments that the offer tells of


class MeetingOffer(Tool):
    """Offers surprise, a reaction roll or the fight, while the party and a waiting group see each other.

    It is a tool of the board meanwhile, so that Enter starts the fight.
    """

    def __init__(self, shell: Shell, groups: "GroupMenus") -> None:
        self._shell, self._controller, self._groups = shell, shell.controller, groups
        self.bar = NoticeBar(shell.under_board, "A meeting")
        self._met: list[str] = []
        self._let_be: set[str] = set()  # until they are out of sight
        self._controller.loaded.connect(self._begin_again)
        self._controller.changed.connect(self._refresh)

    def _begin_again(self) -> None:
        self._let_be = set()
        self._refresh()

    def _refresh(self) -> None:
        game, board = self._controller.game, self._shell.board
        met = exploring.met(game.scene) if game.battle.between_fights and not game.request else []
        self._let_be.intersection_update(met)
        self._met = [name for name in met if name not in self._let_be]
        if self._met:
            self.bar.say(self._words(), *self._buttons())
            board.add_tool(self)
        elif self in board.tools:
            self.bar.hide()
            board.remove_tool(self)

    def _figures(self) -> list[Figure]:
        """Those who are met, as far as the window may show them."""
        controller = self._controller
        met = (each for each in controller.battle.figures if each.group_name in self._met and each.standing)
        return [each for each in met if controller.known.get(each.id)]

    def _words(self) -> str:
        fog = self._controller.fog
        kinds = kinds_counted(each.name for each in self._figures()) or "something"
        # A group that is named for its kind would only be said twice.
        names = {kind_of(each.name) for each in self._figures()}
        kinds_met = {name.casefold() for name in (*names, *map(plural, names))}
        places = [titled(name) for name in self._met if not fog and name.casefold() not in kinds_met]
        where = f"{listed(places)}: " if places else ""
        return " ".join([f"The party meets {where}{kinds}.", *self._rolled().values()])

    def _rolled(self) -> dict[str, str]:
        """The latest of each kind of roll that has been made from this bar, in words, by the label of its moment."""
        game, fog, found = self._controller.game, self._controller.fog, dict[str, str]()
        for index in range(game.cursor, 0, -1):
            if (label := game.moments[index].label) not in MEETING_ROLLS:
                break
            events = fog.events(index) if fog else game.moments[index].events
            found.setdefault(label, " ".join(each.text for each in events if "dungeon.waiting" not in each.rules))
        return dict(reversed(found.items()))

    def _buttons(self) -> list[QWidget]:
        more = button("More")
        # In iron mode surprise is left to the rules, or it could be rolled until it suited.
        iron = self._controller.game.iron
        return [
            *([] if iron else [button("Roll surprise", partial(self._surprise, None), "A d6 for each side")]),
            button("Roll reaction", self._react, "2d6, and the speaker's Charisma. Select a figure to have it speak"),
            with_menu(more, self._more(more)),
            button("Fight", self.confirm, "Roll initiative (Enter)", main=True),
        ]

    def _more(self, parent: QWidget) -> QMenu:
        menu, battle = QMenu(parent), self._controller.battle
        players = odds_side(battle)
        if not self._controller.fog:
            theirs = list(dict.fromkeys(each.side for each in self._figures()))
            menu.addAction("The party is surprised", partial(self._surprise, [players]))
            menu.addAction("They are surprised", partial(self._surprise, theirs))
            menu.addAction("Nobody is surprised", partial(self._surprise, []))
            menu.addSeparator()
            for name in self._met:
                join = partial(group_orders.change_sides, side=players)
                who = caption(titled(name))
                menu.addAction(f"Parley with {who}", partial(self._groups.order, group_orders.parley, name))
                menu.addAction(f"Let {who} join the party", partial(self._groups.order, join, name))
            menu.addSeparator()
        menu.addAction("Leave them be", self._leave_be)
        return menu

    def _surprise(self, sides: list[str] | None) -> None:
        self._controller.attempt(lambda: exploring.roll_surprise(self._controller.game, sides))

    def _react(self) -> None:
        figure = self._controller.figure
        speaker = figure.id if figure and figure.able and figure.side == odds_side(self._controller.battle) else None
        self._groups.order(partial(exploring.roll_reaction, speaker=speaker), self._met[0])

    def _leave_be(self) -> None:
        self._let_be.update(self._met)
        self._refresh()

    def confirm(self) -> bool:
        self._controller.attempt(partial(exploring.engage, self._controller.game, self._met))
        return True


class WaitingOffer(QObject):
    """Offers to leave the enemies that are shut away waiting: as a file is opened, and through its first round."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window)
        self._shell, self._controller = shell, shell.controller
        self.bar = NoticeBar(shell.over_board, "Enemies that are shut away")
        self._set_up: tuple[int, Moment] | None = None  # the last moment of the set-up, and its index
        self._asked = False  # since the fight began
        self._declined: Moment | None = None  # the set-up for which the answer was no
        self._controller.changed.connect(self._refresh)

    def _refresh(self) -> None:
        controller, game = self._controller, self._controller.game
        battle = game.battle
        if not (battle.fighting or battle.round or battle.between_fights or game.request):
            self._set_up, self._asked = (game.cursor, game.moment), False
            self.bar.hide()
            if len(game.moments) == 1 and controller.refereeing:
                self._offer(game.cursor, game.moment)
            return
        index, set_up = self._set_up or (0, None)
        just_begun = battle.fighting and battle.round <= 1 and not (battle.over or game.can_redo)
        if set_up is None or not just_begun or not controller.refereeing or game.moments[index : index + 1] != [set_up]:
            self._set_up = None
            self.bar.hide()
        elif not self._asked:
            self._asked = True
            self._offer(index, set_up)

    def _offer(self, index: int, set_up: Moment) -> None:
        if set_up is not self._declined and (figures := shut_away(set_up.battle)):
            count = counted(len(figures), "enemy is", "enemies are")
            text = f"{count} shut away from the party: {kinds_counted(each.name for each in figures)}."
            accept, decline = partial(self._accept, index), partial(self._decline, set_up)
            self.bar.ask(text, {"Leave them waiting": accept, "They all fight": decline})

    def _decline(self, set_up: Moment) -> None:
        self._declined = set_up
        self.bar.hide()

    def _accept(self, index: int) -> None:
        game = self._controller.game
        begun = game.cursor > index

        def begin_again() -> None:
            while game.cursor > index:
                game.undo()
            game.edit("Those who are shut away are left waiting", left_waiting(game.battle, shut_away(game.battle)))
            if begun:
                game.fight() if len(game.scene.sides_in_fight) > 1 else game.explore()

        self.bar.hide()
        self._controller.attempt(begin_again)
