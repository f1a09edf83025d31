"""The card that a window opens with when it is given no file: the ways in."""

from collections.abc import Callable

from PySide6.QtWidgets import QVBoxLayout, QWidget

from outflank.core.model.battle import titled
from outflank.core.play.game.game import Game
from outflank.core.play.game.sides import odds_side
from outflank.core.play.setup.edits import with_bots
from outflank.gui.base import theme, user_data
from outflank.gui.base.words import plain_label
from outflank.gui.shell import Shell
from outflank.gui.widgets.controls import push_button, side_by_side, unfocused


class Welcome(QWidget):
    """It makes way for a selected figure's card, and goes for good once anything is done."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, commands, controller = shell, shell.commands, shell.controller
        self._opened = controller.game.moment
        self._column = column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 4)
        column.setSpacing(4)
        column.addWidget(plain_label("Ways in", scale=1.25, bold=True))
        ours = titled(odds_side(controller.battle))
        self._offer("Referee this fight", commands["fight"].trigger, "You move both sides.", main=True)
        self._offer("Play it against the bot", self._play, f"You take {ours}, and the bot takes the rest.")
        if saved := user_data.saved_campaigns():
            self._offer("Carry on your campaign", commands["carry-on"].trigger, f"{saved[0].stem}, where you left it.")
        else:
            self._offer("Begin a campaign", commands["campaign"].trigger, "Lead a company through ten jobs, alone.")
        self._offer("Open your own…", commands["open"].trigger, "A map, an encounter or a battle. Or else:")
        others = (("Draw a new one", "new"), ("More fights", "scenarios"))
        column.addLayout(side_by_side(*(unfocused(push_button(text, commands[name].trigger)) for text, name in others)))
        shell.cards.add_card(self)
        controller.view_changed.connect(self._refresh)

    def _offer(self, text: str, pressed: Callable[[], object], about: str, main: bool = False) -> None:
        self._column.addSpacing(6)
        self._column.addWidget(unfocused(push_button(text, pressed, main=main)))
        self._column.addWidget(plain_label(about, theme.MUTED, wrap=True))

    def _play(self) -> None:
        was = self._shell.controller.game
        bots = [side for side in was.battle.sides if side != odds_side(was.battle)]
        game = Game.of(with_bots(was.battle, bots), was.seed)
        game.fight()
        self._shell.documents.begin(game)

    def _refresh(self) -> None:
        controller = self._shell.controller
        self.setVisible(controller.selected is None and controller.subject is None)
        if controller.game.moment is not self._opened:
            controller.view_changed.disconnect(self._refresh)
            self.hide()
            self.deleteLater()
