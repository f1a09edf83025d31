"""When the board animates. The game is already at the new moment: this only shows how it got there."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QObject, QTimer, QVariantAnimation, Signal
from PySide6.QtWidgets import QWidget

from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.game.game import Game
from outflank.gui.base import user_data
from outflank.gui.board.script import AnimationScript
from outflank.gui.session.controller import Controller

SPEEDS = {"Off": 0.0, "Fast": 0.45, "Normal": 1.0, "Slow": 2.0}  # how much longer everything takes
USUAL_SPEED = "Normal"
LONGEST = 2.5  # seconds at normal speed; a longer script is hurried
MOST_MOMENTS = 8  # a change of more at once is a jump


class Animation(QObject):
    finished = Signal()  # it ended or was skipped, and no other has begun

    def __init__(
        self, board: QWidget, controller: Controller, fog: Callable[[], Knowledge | None] | None = None
    ) -> None:
        """`fog` gives the party through whose eyes it is all seen, if that is not the controller's."""
        super().__init__(board)
        self._fog = fog or (lambda: controller.fog)
        self._board, self._controller = board, controller
        self.speed = kept if (kept := user_data.animation_speed()) in SPEEDS else USUAL_SPEED
        self.script: AnimationScript | None = None
        self.clock = QVariantAnimation(self)
        self.clock.setStartValue(0.0)
        self.clock.setEndValue(1.0)
        self.clock.valueChanged.connect(self._repaint)
        self.clock.finished.connect(self.skip)
        # Listeners change the game, which they must not do in the middle of another change or a click.
        self._ending = QTimer(self, singleShot=True, interval=0)
        self._ending.timeout.connect(self.finished)
        self._carried: int | None = None
        self._note_moment()
        controller.changed.connect(self._changed)

    @property
    def busy(self) -> bool:
        return self.script is not None

    @property
    def time(self) -> float:
        """How far the animation has got, in the script's own seconds."""
        return self.script.length * self.clock.currentTime() / self.clock.duration() if self.script else 0

    def set_speed(self, name: str) -> None:
        self.speed = name
        user_data.note_animation_speed(name)
        self.skip()

    def skip(self) -> None:
        if self.script:
            self.script = None
            self.clock.stop()
            self._ending.start()
            self._repaint()

    @contextmanager
    def carrying(self, id: int | None) -> Iterator[None]:
        """Skip one figure's walk in a change, because the mouse has already moved it."""
        self._carried = id
        try:
            yield
        finally:
            self._carried = None

    def _repaint(self) -> None:
        self._board.update()

    @property
    def _game(self) -> Game:
        return party.game if (party := self._fog()) else self._controller.game

    def _note_moment(self) -> None:
        game, self._party = self._game, self._fog()
        self._index, self._moment = game.cursor, game.moment
        self._scene = self._party.view().scene if self._party else game.scene

    def _changed(self) -> None:
        game, index, moment, before = self._game, self._index, self._moment, self._scene
        party = self._party
        if game.moment is moment and self._fog() is party:
            return
        self._note_moment()
        self.skip()
        if self._party is not party and self._party is not None:  # the blow that lifts the fog is still shown
            return
        if SPEEDS[self.speed] and 0 < game.cursor - index <= MOST_MOMENTS and game.moments[index] is moment:
            steps = range(index + 1, game.cursor + 1)
            events = [event for each in steps for event in (party.events(each) if party else game.moments[each].events)]
            script = AnimationScript(before, self._scene, events, self._carried)
            if script.length:
                self._start(script)

    def _start(self, script: AnimationScript) -> None:
        self._ending.stop()
        self.clock.setDuration(max(1, round(1000 * min(script.length, LONGEST) * SPEEDS[self.speed])))
        self.script = script
        self.clock.start()
        if window := self._board.window().windowHandle():
            window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A click anywhere in the window skips to the end, and then does what it always does."""
        if event.type() == QEvent.Type.MouseButtonPress:
            self.skip()
        return False
