"""Bots in the window: they play the figures handed to them, and anything else when told to, a moment at a time."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from outflank.core.engine.verbs import has_work
from outflank.core.model.battle import Battle
from outflank.core.play.game.bot_player import BotPlayer
from outflank.core.play.game.game import Game, Moment
from outflank.core.play.game.table_steps import under_orders
from outflank.gui.base.idle import Idle
from outflank.gui.features.bots.bot_button import BotButton
from outflank.gui.features.bots.suggestions import Suggestions

if TYPE_CHECKING:
    from outflank.gui.window.window import Window


class _Order(NamedTuple):
    side: str | None  # None for every side
    lasts: Callable[[Battle], bool]


class BotRunner(QObject):
    changed = Signal()  # the bots have started or stopped

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._controller, self._animation = window.controller, window.board.animation
        self._player = BotPlayer(self._controller.game)
        self._order: _Order | None = None
        self._stopped_at: Moment | None = None
        self._hurried = False  # to skip every animation until a person is next
        self.idle = Idle(self, pause=0)
        self.bar: Suggestions = Suggestions(self._controller)
        self.button = BotButton(self._controller, self, window.commands)
        window.top_bar.bots.addWidget(self.button)
        self.changed.connect(lambda: window.hints.hint.follow_bots(self.playing))
        self._controller.changed.connect(self._changed)
        self._controller.taken_back.connect(self._drop_order)
        self._animation.finished.connect(self._go_on)

    @property
    def playing(self) -> bool:
        """Whether the next moment is a bot's, and it is making it."""
        game = self._controller.game
        if game.moment is self._stopped_at or not (game.battle.turn or game.request):
            return False
        return self._order is not None or (not game.can_redo and _bots_turn(game))

    # Orders, which take in the figures of people too

    def step(self) -> None:
        self._give(None, lambda _: False)

    def play_side(self) -> None:
        """Until it is another side's turn, or another step."""
        if self._begun() and (turn := self._controller.battle.turn):
            same = self._controller.battle.round, turn.side, turn.step
            self._give(
                turn.side, lambda now: now.turn is not None and (now.round, now.turn.side, now.turn.step) == same
            )

    def play_round(self) -> None:
        if self._begun():
            round = self._controller.battle.round
            self._give(None, lambda now: now.round == round)

    def play_to_the_end(self) -> None:
        self._give(None, lambda _: True)

    def stop(self) -> None:
        self._order, self._stopped_at = None, self._controller.game.moment
        self.idle.start(None)
        self.changed.emit()

    def end_turn(self, and_idle: bool = True) -> None:
        """While the bots are playing, the key only hurries them: it must not cost them their turn."""
        if self.playing:
            self._hurried = True
            self._animation.skip()
        elif _bots_turn(self._controller.game) and not self._controller.game.request:
            self.play_side()
        else:
            self._controller.attempt(lambda: self._end_shared_turn(and_idle))

    def _end_shared_turn(self, and_idle: bool) -> None:
        """End a person's turn, once any bots that share it have played."""
        game = self._controller.game
        began = game.battle.round, game.battle.turns

        def same_turn() -> bool:
            return (game.battle.round, game.battle.turns) == began

        asked = game.request
        while same_turn() and not game.request and self._player.step(lambda each: each.bot):
            pass
        if asked or (same_turn() and not game.request):
            game.end_turn(and_idle)

    def _drop_order(self) -> None:
        self._order = None
        self._go_on()
        self.changed.emit()

    def _begun(self) -> bool:
        game = self._controller.game
        return game.battle.fighting or game.request is not None or self._controller.attempt(game.fight)

    def _give(self, side: str | None, lasts: Callable[[Battle], bool]) -> None:
        if self._begun():
            self._order, self._stopped_at = _Order(side, lasts), None
            self._animation.skip()
            self._go_on()
            self.changed.emit()

    # Playing

    def _changed(self) -> None:
        game = self._controller.game
        if self._player.game is not game:
            self._player = BotPlayer(game)
        # An order outlives a person's answer to a question, but not an undo or a new game.
        if self._order and (game.can_redo or not game.can_undo or not self._order.lasts(game.battle)):
            self._order = None
        self._hurried = self._hurried and self.playing
        if self._hurried:
            self._animation.skip()
        self._go_on()
        self.changed.emit()

    def _go_on(self) -> None:
        game = self._controller.game
        resting = game.moment is self._stopped_at or (game.can_redo and not self._order)
        wanted = (self._order or any(each.bot for each in game.battle.figures)) and not resting
        self.idle.start(self._thinking() if wanted and not self._animation.busy else None)

    def _thinking(self) -> Iterator[None]:
        order = self._order
        if self._animation.busy:  # it began after this was queued
            return
        made = yield from self._player.thinking(
            lambda each: each.bot or (order is not None and order.side in (None, each.side))
        )
        if made:
            self._controller.refresh()
        elif not self._controller.game.request:
            self._order = None
            self.changed.emit()

    # Undo and redo, which take the bots' moments, or a group's turn with its questions, in one stride

    def undo(self) -> None:
        def back() -> None:
            whole = not under_orders(game.battle)
            game.undo()
            # A run of moments that bots were told to make counts as one; a moment that a person made ends it.
            while game.can_undo and (
                _bots_turn(game)
                or (game.moment.by_bot and game.moments[game.cursor + 1].by_bot)
                or (whole and under_orders(game.battle))
            ):
                game.undo()

        game = self._controller.game
        self._controller.attempt(back)

    def redo(self) -> None:
        def on() -> None:
            game.redo()
            while game.can_redo and (
                game.moments[game.cursor + 1].by_bot or _bots_turn(game) or under_orders(game.battle)
            ):
                game.redo()

        game = self._controller.game
        self._controller.attempt(on)


def _bots_turn(game: Game) -> bool:
    """Whether what comes next is up to figures that have been handed to bots."""
    if game.request:
        asked = game.scene.get(game.request.figure)
        return asked is not None and asked.bot
    turn = game.battle.turn
    own = [each for each in game.battle.figures if turn and turn.includes(each)]
    kept = turn is not None and turn.kept
    return any(each.bot for each in own) and not any(kept or has_work(game.scene, each) for each in own if not each.bot)
