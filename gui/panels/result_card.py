"""The end screen, at the top of the right-hand panel."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from outflank.core.engine.goals import LAST_SIDE
from outflank.core.english import counted
from outflank.core.model.battle import titled
from outflank.core.play.fog.log import result_words
from outflank.core.play.game.chapters import chapters
from outflank.core.play.game.sides import odds_side, players_side
from outflank.core.report.aftermath import Aftermath, SideAccount, aftermath
from outflank.core.report.cards import Row
from outflank.core.report.evening import Spoils, spoils
from outflank.core.work import Work
from outflank.gui.base import theme
from outflank.gui.base.idle import IdleRunner
from outflank.gui.base.theme import Colour
from outflank.gui.base.words import plain_label
from outflank.gui.session.controller import Controller
from outflank.gui.session.level import is_level
from outflank.gui.widgets.backdrop import Backdrop
from outflank.gui.widgets.buttons import button
from outflank.gui.widgets.controls import side_by_side
from outflank.gui.widgets.rows import CardRows

MOST_NAMED = 6


def _fates(account: SideAccount) -> str:
    return "\n".join(
        f"{titled(fate)}: {', '.join(names) if len(names) <= MOST_NAMED else len(names)}"
        for fate, names in account.fates.items()
    )


class _SideSummary(QFrame):
    def __init__(self, account: SideAccount, colour: Colour) -> None:
        super().__init__()
        self.setObjectName("side")
        Backdrop(self, stripe=colour, left=4)
        head = QHBoxLayout()
        head.addWidget(plain_label(titled(account.side), colour, 1.1, bold=True, wrap=True), 1)
        head.addWidget(plain_label(account.losses, bold=True))
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 8, 10, 9)
        column.setSpacing(2)
        column.addLayout(head)
        if account.fates:
            column.addWidget(plain_label(_fates(account), theme.MUTED, wrap=True))
        column.addSpacing(6)
        column.addWidget(plain_label(account.luck.verdict, theme.tone_colour(account.luck.tone), bold=True))
        if account.luck.rolls:
            column.addWidget(plain_label(account.luck.account, theme.MUTED, wrap=True))


class ResultCard(QWidget):
    """On a level, it has no button that takes anything back."""

    def __init__(self, controller: Controller, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._controller = controller
        self.says: Aftermath | None = None
        self._idle = IdleRunner(self, pause=0)
        self.headline = plain_label(scale=1.6, bold=True, wrap=True)
        self.length, self.why = plain_label(colour=theme.MUTED, wrap=True), plain_label(wrap=True)
        self.spoils, self.treasure = CardRows(controller), plain_label(colour=theme.EMBER, wrap=True)
        self._boxes: list[_SideSummary] = []
        self._sides = QVBoxLayout()
        self._sides.setContentsMargins(0, 2, 0, 0)
        self._sides.setSpacing(8)
        # The features have not yet declared their commands.
        self.go_on = button("Go on exploring", lambda: actions["explore"].trigger(), "F7", main=True)
        self.evening = button("The evening…", lambda: actions["evening"].trigger(), "Reports, and each one’s share")
        self.again = button(
            "Fight it again", self._again, "From the same start, with new dice. This fight is kept as another line"
        )
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for label in (self.headline, self.length, self.why):
            column.addWidget(label)
        column.addLayout(side_by_side(self.go_on, self.evening, self.again, stretching=self.go_on))
        column.addWidget(self.spoils)
        column.addWidget(self.treasure)
        column.addLayout(self._sides)
        self.hide()
        controller.changed.connect(self._refresh)

    def _again(self) -> None:
        self._controller.attempt(self._controller.game.fight_again)

    def _refresh(self) -> None:
        controller, battle, fog = self._controller, self._controller.known.battle, self._controller.fog
        says = aftermath(controller.game) if battle.fighting else None
        players = controller.solo.side if controller.solo else players_side(battle)
        if says and fog:  # a level goes on, and so does its fog
            headline = result_words(battle, fog.side).rstrip(".")
            says = says._replace(
                headline=headline, why="", sides=[each for each in says.sides if each.side == fog.side]
            )
        elif says and players and says.winner not in (None, players):
            why = "None of them is left able to fight." if says.why == LAST_SIDE else says.why
            says = says._replace(headline=result_words(battle, players).rstrip("."), why=why)
        if says:
            self._show_ways_on()
        told = says and not (fog or controller.on_a_job)
        self._idle.start(self._counting_spoils() if told else None)
        if not told or says != self.says:
            self._show_spoils(None)
        if says and says != self.says:
            self._show_account(says, players)
        self.says = says
        self.setVisible(says is not None)

    def _show_ways_on(self) -> None:
        battle, party = self._controller.battle, odds_side(self._controller.battle)
        on_a_job = self._controller.on_a_job  # whose own bar has the ways on
        self.go_on.setVisible(not on_a_job and any(each.side == party and each.able for each in battle.figures))
        self.evening.setVisible(is_level(battle) and not (self._controller.fog or on_a_job))
        self.again.setVisible(not (is_level(battle) or on_a_job))

    def _counting_spoils(self) -> Work[None]:
        self._show_spoils((yield from spoils(self._controller.game)))

    def _show_spoils(self, won: Spoils | None) -> None:
        rule = ("dungeon.experience",)
        rows = [Row("Experience", f"{won.xp:,} XP", rule, 1)] if won and won.xp else []
        rows += [Row("Treasure", f"{won.gold:,} gp", rule, 1)] if won and won.gold else []
        self.spoils.show_rows(rows)
        self.treasure.setText("\n".join(titled(room.treasure) for room in (won.rooms if won else ()) if room.treasure))
        self.treasure.setVisible(bool(self.treasure.text()))

    def _show_account(self, says: Aftermath, players: str) -> None:
        game, battle = self._controller.game, self._controller.known.battle
        colours = {side: theme.side_colour(number) for number, side in enumerate(battle.sides)}
        lost = players and says.winner not in (None, players)
        told = is_level(game.battle) and not self._controller.fog
        fights = chapters(game.moments[: game.cursor + 1]) if told else []
        self.headline.setText(says.headline)
        self.headline.set_colour(theme.RED if lost else colours.get(says.winner or "", theme.INK))
        self.length.setText(f"{fights[-1].title if fights else battle.title} · {counted(says.rounds, 'round')}")
        self.why.setText(says.why)
        for box in self._boxes:
            box.hide()
            box.deleteLater()
        self._boxes = [_SideSummary(account, colours[account.side]) for account in says.sides]
        for box in self._boxes:
            self._sides.addWidget(box)
