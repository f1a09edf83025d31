"""The end screen, at the top of the right-hand panel."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from outflank.core.english import counted
from outflank.core.model.battle import titled
from outflank.core.play.fog.log import result_words
from outflank.core.report.aftermath import Aftermath, SideAccount, aftermath
from outflank.gui.base import theme
from outflank.gui.base.theme import Colour
from outflank.gui.base.words import plain_label
from outflank.gui.session.controller import Controller
from outflank.gui.widgets.backdrop import Backdrop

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
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.says: Aftermath | None = None
        self.headline = plain_label(scale=1.6, bold=True, wrap=True)
        self.length, self.why = plain_label(colour=theme.MUTED, wrap=True), plain_label(wrap=True)
        self._boxes: list[_SideSummary] = []
        self._sides = QVBoxLayout()
        self._sides.setContentsMargins(0, 6, 0, 6)
        self._sides.setSpacing(8)
        again = QPushButton("Fight it again")
        again.setToolTip("From the same start, with new dice")
        again.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        again.clicked.connect(self._again)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for label in (self.headline, self.length, self.why):
            column.addWidget(label)
        column.addLayout(self._sides)
        column.addWidget(again, alignment=Qt.AlignmentFlag.AlignLeft)
        self.hide()
        controller.changed.connect(self._refresh)

    def _again(self) -> None:
        controller = self._controller
        if controller.attempt(controller.game.start_again):
            controller.attempt(controller.game.fight)

    def _refresh(self) -> None:
        battle, fog = self._controller.known.battle, self._controller.fog
        says = aftermath(self._controller.game) if battle.fighting else None
        if says and fog:
            headline = result_words(battle, fog.side).rstrip(".")
            says = says._replace(headline=headline, why="Lift the fog to see the whole account.", sides=[])
        if says and says != self.says:
            colours = {side: theme.side_colour(number) for number, side in enumerate(battle.sides)}
            self.headline.setText(says.headline)
            self.headline.set_colour(colours.get(says.winner or "", theme.INK))
            self.length.setText(f"{battle.title} · {counted(says.rounds, 'round')}")
            self.why.setText(says.why)
            for box in self._boxes:
                box.hide()
                box.deleteLater()
            self._boxes = [_SideSummary(account, colours[account.side]) for account in says.sides]
            for box in self._boxes:
                self._sides.addWidget(box)
        self.says = says
        self.setVisible(says is not None)
