"""One of the lab's fights on the timeline, with a bar over the board that leads back to the game."""

from collections.abc import Iterator, Sequence

from outflank.core.play.game.bot_player import playing_out
from outflank.core.play.game.game import Game, Moment
from outflank.core.play.lab.sample_fight import SampleFight
from outflank.gui.base.idle import IdleRunner
from outflank.gui.shell import Shell
from outflank.gui.widgets.controls import push_button, unfocused
from outflank.gui.widgets.notice_bar import NoticeBar


class SampleFightBar(NoticeBar):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.over_board, "The lab’s fight", bold=True)
        self._controller, self._replay, self._documents = shell.controller, shell.replay, shell.documents
        self._idle = IdleRunner(self, pause=0)
        self.keep = push_button("Keep it", self._keep, tip="Stay here. Your game is kept as another line of play.")
        self.back = push_button(
            "Back to my game", self.leave, main=True, tip="Go back to where you were, and forget this fight."
        )
        self.say("", unfocused(self.keep), unfocused(self.back))
        self.hide()
        self._controller.changed.connect(self._changed)
        self._controller.loaded.connect(self.leave)

    def open(self, words: str, past: Sequence[Moment], seed: int) -> None:
        self.words.setText("Fighting it again…")
        self.keep.setEnabled(False)
        self.show()
        self._idle.start(self._fighting(words, past, seed))

    def _fighting(self, words: str, past: Sequence[Moment], seed: int) -> Iterator[object]:
        fought = Game(past, seed, len(past) - 1)
        yield from playing_out(fought)
        if self._controller.sample_fight:
            self._controller.sample_fight.leave()
        self._controller.sample_fight = SampleFight(self._controller.game, fought.moments, len(past) - 1)
        self._documents.watched = fought.moments[-1]
        self.words.setText(words)
        self.keep.setEnabled(True)
        self._controller.refresh()
        self._replay.toggle()

    def leave(self) -> None:
        sample = self._controller.sample_fight
        self._end()
        if sample:
            self._controller.attempt(sample.leave)

    def _keep(self) -> None:
        self._end()
        self._controller.refresh()

    def _end(self) -> None:
        self._controller.sample_fight = self._documents.watched = None
        self._idle.start(None)
        self.hide()

    def _changed(self) -> None:
        if self._controller.sample_fight and not self._controller.sample_fight.is_on(self._controller.game):
            self._keep()
