"""Bots in the window: they play the figures handed to them, and anything else when told to, a moment at a time."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QObject

from outflank.core.model.battle import Battle
from outflank.core.play.game.bot_player import BotPlayer
from outflank.core.play.game.game import Moment
from outflank.core.work import Work
from outflank.gui.base.idle import IdleRunner
from outflank.gui.base.waiting import Cancelled, wait_for
from outflank.gui.board.view import Board
from outflank.gui.session.controller import Controller
from outflank.gui.session.undo import is_bots_turn


class _Instruction(NamedTuple):
    side: str | None  # None for every side
    lasts: Callable[[Battle], bool]


class BotRunner(QObject):
    """Lets the bots play, in slices of idle time and at the pace of the animation."""

    def __init__(self, board: Board, controller: Controller) -> None:
        super().__init__(board)
        self._board, self._controller, self._animation = board, controller, board.animation
        self._player = BotPlayer(self._controller.game)
        self._instruction: _Instruction | None = None
        self._stopped_at: Moment | None = None
        self._hurried = False  # to skip every animation until a person is next
        self.idle = IdleRunner(self, pause=0)
        controller.changed.connect(self._changed)
        controller.taken_back.connect(self._drop_instruction)
        controller.halted.connect(self.stop)
        self._animation.finished.connect(self._go_on)

    def _announce(self) -> None:
        """Tell the rest of the window whether the bots are playing."""
        self._controller.bots_playing = playing = self.playing
        self._board.watch(self, playing and not self._controller.game.request)
        self._controller.bots_changed.emit()

    @property
    def playing(self) -> bool:
        """Whether the next moment is a bot's, and it is making it."""
        game = self._controller.game
        if game.moment is self._stopped_at or not (game.battle.turn or game.request):
            return False
        return self._instruction is not None or (not game.can_redo and is_bots_turn(game))

    # Instructions, which take in the figures of people too

    def step(self) -> None:
        self._instruct(None, lambda _: False)

    def play_side(self) -> None:
        """Have bots play this side until it is another side's turn, or another step."""
        if self._begun() and (turn := self._controller.battle.turn):
            same = self._controller.battle.round, turn.side, turn.step
            self._instruct(
                turn.side, lambda now: now.turn is not None and (now.round, now.turn.side, now.turn.step) == same
            )

    def play_round(self) -> None:
        if self._begun():
            round = self._controller.battle.round
            self._instruct(None, lambda now: now.round == round)

    def play_to_the_end(self) -> None:
        self._instruct(None, lambda _: True)

    def stop(self) -> None:
        self._instruction, self._stopped_at = None, self._controller.game.moment
        self.idle.start(None)
        self._announce()

    def end_turn(self, and_idle: bool = True) -> None:
        """End the turn. While the bots are playing, the key only hurries them: it must not cost them their turn."""
        if self.playing:
            self._hurried = True
            self._animation.skip()
        elif is_bots_turn(self._controller.game) and not self._controller.game.request:
            self.play_side()
        else:
            self._controller.attempt(lambda: self._end_shared_turn(and_idle))

    def _end_shared_turn(self, and_idle: bool) -> None:
        with suppress(Cancelled):  # the turn stays open, and the bots go on at their own pace
            wait_for(self._board, "The bots of this side are playing", self._ending_shared_turn(and_idle))

    def _ending_shared_turn(self, and_idle: bool) -> Work[None]:
        """End a person's turn, once any bots that share it have played."""
        game = self._controller.game
        began = game.battle.round, game.battle.turns

        def same_turn() -> bool:
            return (game.battle.round, game.battle.turns) == began

        asked = game.request
        while same_turn() and not game.request and (yield from self._player.thinking(lambda each: each.bot)):
            yield None
        if asked or (same_turn() and not game.request):
            game.end_turn(and_idle)

    def _drop_instruction(self) -> None:
        self._instruction = None
        self._go_on()
        self._announce()

    def _begun(self) -> bool:
        """Start the fight if need be, and return whether bots can play from here. If not, it says why."""
        game = self._controller.game
        if not self._controller.succeeds(game.check_may_play):
            return False
        return game.battle.fighting or game.request is not None or self._controller.attempt(game.fight)

    def _instruct(self, side: str | None, lasts: Callable[[Battle], bool]) -> None:
        if self._begun():
            self._instruction, self._stopped_at = _Instruction(side, lasts), None
            self._animation.skip()
            self._go_on()
            self._announce()

    # Playing

    def _changed(self) -> None:
        game = self._controller.game
        if self._player.game is not game:
            self._player = BotPlayer(game)
        # An instruction outlives a person's answer to a question, but not an undo or a new game.
        if self._instruction and (game.can_redo or not game.cursor or not self._instruction.lasts(game.battle)):
            self._instruction = None
        self._hurried = self._hurried and self.playing
        if self._hurried:
            self._animation.skip()
        self._go_on()
        self._announce()

    def _go_on(self) -> None:
        game = self._controller.game
        resting = game.moment is self._stopped_at or (game.can_redo and not self._instruction)
        wanted = (self._instruction or any(each.bot for each in game.battle.figures)) and not resting
        self.idle.start(self._thinking() if wanted and not self._animation.busy else None)

    def _thinking(self) -> Iterator[object]:
        instruction = self._instruction
        if self._animation.busy:  # it began after this was queued
            return
        made = yield from self._player.thinking(
            lambda each: each.bot or (instruction is not None and instruction.side in (None, each.side))
        )
        if made:
            self._controller.refresh()
        elif not self._controller.game.request:
            self._instruction = None
            self._announce()
