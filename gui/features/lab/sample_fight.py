"""One of the lab's fights on the timeline, with a bar over the board that leads back to the game."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy

from outflank.core.play.game.bot_player import playing_out
from outflank.core.play.game.game import Game, Moment
from outflank.core.play.lab.sample_fight import SampleFight
from outflank.gui.base import theme
from outflank.gui.base.idle import Idle
from outflank.gui.base.words import plain_label
from outflank.gui.widgets.controls import push_button

if TYPE_CHECKING:
    from outflank.gui.window.window import Window


class SampleFightBar(QFrame):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._controller, self._replay, self._documents = window.controller, window.replay, window.documents
        self.visit: SampleFight | None = None
        self._idle = Idle(self, pause=0)
        self.setObjectName("prompt")
        self.label = plain_label("", theme.INK, bold=True)
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.keep = push_button("Keep it", self._keep, tip="Stay here. Your game is kept as another line of play.")
        self.back = push_button(
            "Back to my game", self.leave, main=True, tip="Go back to where you were, and forget this fight."
        )
        row = QHBoxLayout(self)
        row.setContentsMargins(14, 4, 8, 4)
        row.addWidget(self.label, 1)
        for each in (self.keep, self.back):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            row.addWidget(each)
        window.put_over_board(self)
        self.hide()
        self._controller.changed.connect(self._changed)
        self._controller.loaded.connect(self.leave)

    @property
    def home(self) -> Game:
        """The referee's own game, whatever is on the timeline."""
        return self.visit.home if self.visit else self._controller.game

    def open(self, words: str, past: Sequence[Moment], seed: int) -> None:
        self.label.setText("Fighting it again…")
        self.keep.setEnabled(False)
        self.show()
        self._idle.start(self._fighting(words, past, seed))

    def _fighting(self, words: str, past: Sequence[Moment], seed: int) -> Iterator[None]:
        fought = Game(past, seed, len(past) - 1)
        yield from playing_out(fought)
        if self.visit:
            self.visit.leave()
        self.visit = SampleFight(self._controller.game, fought.moments, len(past) - 1)
        self._documents.watched = fought.moments[-1]
        self.label.setText(words)
        self.keep.setEnabled(True)
        self._controller.refresh()
        self._replay.toggle()

    def leave(self) -> None:
        visit = self.visit
        self._end()
        if visit:
            self._controller.attempt(visit.leave)

    def _keep(self) -> None:
        self._end()
        self._controller.refresh()

    def _end(self) -> None:
        self.visit = self._documents.watched = None
        self._idle.start(None)
        self.hide()

    def _changed(self) -> None:
        if self.visit and not self.visit.is_on(self._controller.game):
            self._keep()
