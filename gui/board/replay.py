"""Moving about in the history: jumping to a moment or a line, and playing a line through."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from outflank.gui.board.animation import SPEEDS
from outflank.gui.board.view import Board
from outflank.gui.session.controller import Controller

READING, BREATH = 400, 60  # ms at normal speed: for a moment with only words to show, and for any other


class Replay(QObject):
    toggled = Signal(bool)

    def __init__(self, controller: Controller, board: Board) -> None:
        super().__init__(board)
        self._controller, self._board, self._animation = controller, board, board.animation
        self.playing = False
        self._stepping = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._step)
        self._animation.finished.connect(self._go_on)
        controller.changed.connect(self._changed)
        board.pressed.connect(self.pause)
        controller.halted.connect(self.pause)

    def go_to(self, index: int) -> None:
        game = self._controller.game
        self.pause()
        if 0 <= index < len(game.moments) and index != game.cursor:
            self._jump(partial(game.go_to, index))

    def switch_line(self, number: int) -> None:
        self._jump(partial(self._controller.game.switch_line, number))

    def _jump(self, change: Callable[[], None]) -> None:
        self._controller.attempt(change)
        self._animation.skip()

    def toggle(self) -> None:
        """Pause the replay, or play on from the moment shown, or from the start if that is the last."""
        game = self._controller.game
        if self.playing:
            self.pause()
        elif len(game.moments) > 1:
            if not game.can_redo:
                self.go_to(0)
            self._set_playing(True)
            self._wait(READING if game.cursor == 0 else BREATH)

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self._set_playing(False)

    def _set_playing(self, playing: bool) -> None:
        self.playing = playing
        self._board.watch(self, playing)
        self.toggled.emit(playing)

    def _changed(self) -> None:
        if not self._stepping:
            self.pause()

    def _wait(self, ms: int) -> None:
        self._timer.start(round(ms * (SPEEDS[self._animation.speed] or SPEEDS["Fast"])))

    def _go_on(self) -> None:
        if self.playing and not self._timer.isActive():
            self._wait(BREATH)

    def _step(self) -> None:
        game = self._controller.game
        self._stepping = True
        try:
            self._controller.attempt(partial(game.go_to, game.cursor + 1))
        finally:
            self._stepping = False
        if not game.can_redo:
            self.pause()
        elif self.playing and not self._animation.busy:
            self._wait(READING if game.moment.events else BREATH)
