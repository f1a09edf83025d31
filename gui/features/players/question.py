"""The line over the referee's board that asks which side the players have."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu

from outflank.core.model.battle import titled
from outflank.core.play.game.sides import players_side
from outflank.gui.base.words import caption
from outflank.gui.shell import Shell
from outflank.gui.widgets.notice_bar import NoticeBar
from outflank.gui.widgets.side_box import choose_players

MOST_BUTTONS, LONGEST_NAME = 3, 20  # past either, the sides are listed in a menu


class SideQuestion(NoticeBar):
    """Asks for the players' side without stopping play. Put off, it comes back only when a new side joins the map."""

    def __init__(self, shell: Shell, screen_open: Callable[[], bool]) -> None:
        super().__init__(shell.over_board, "The players’ side")
        self._controller, self._screen_open = shell.controller, screen_open
        self._offered: tuple[str, ...] = ()
        self._put_off: set[str] = set()
        self._then: Callable[[], object] | None = None
        self._controller.loaded.connect(self._begin_again)
        self._controller.changed.connect(self.follow)

    def ask_now(self, then: Callable[[], object]) -> None:
        """Ask even if it was put off, and call `then` once the side is known."""
        self._then, self._offered = then, ()
        self.follow()

    def _begin_again(self) -> None:
        self._put_off, self._then = set(), None
        self.follow()

    def follow(self) -> None:
        """Show the question while the players' screen or the fog is waiting for its answer."""
        battle = self._controller.battle
        wanted = self._then or (self._screen_open() and not self._put_off.issuperset(battle.sides))
        if players_side(battle):
            self._then = None
        if players_side(battle) or not wanted:
            self._offered = ()
            self.hide()
        elif battle.sides != self._offered:
            self._offered = battle.sides
            self._offer()

    def _offer(self) -> None:
        if self._then:
            text, later = "Which side do you play? Bots will take the rest.", "Cancel"
        else:
            text, later = "Which side are the players? Their screen shows only fog until you say.", "Not here yet"
        answers = {caption(titled(side)): partial(self._answer, side) for side in self._offered}
        few = len(answers) <= MOST_BUTTONS and all(len(name) <= LONGEST_NAME for name in answers)
        self.ask(text, {later: self._not_now, **(answers if few else {"Choose…": self._list_sides})})

    def _list_sides(self) -> None:
        menu = QMenu(self)
        for side in self._offered:
            menu.addAction(caption(titled(side)), partial(self._answer, side))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(QCursor.pos())

    def _answer(self, side: str) -> None:
        then = self._then
        if choose_players(self._controller, side) and then:
            then()

    def _not_now(self) -> None:
        self._put_off.update(self._offered)
        self._then = None
        self.follow()
