"""Reading a game's history into what one side knows, without holding the window."""

from collections.abc import Iterator
from time import thread_time

from PySide6.QtCore import QObject, Signal

from outflank.core.play.fog.knowledge import Glimpse, Knowledge
from outflank.gui.base.idle import IdleRunner

AT_ONCE = 0.1  # seconds of reading, after which the rest is left to idle time


class FogReader(QObject):
    """Keeps a `Knowledge` up with its game. Until it has caught up, the side has only what is in sight."""

    progressed = Signal(int)  # in hundredths, while there is more to read
    grown = Signal()  # `knowledge` has more to give than it had

    def __init__(self, parent: QObject, knowledge: Knowledge) -> None:
        super().__init__(parent)
        self.whole, self.side = knowledge, knowledge.side
        self._glimpse = Glimpse(knowledge)
        self._idle = IdleRunner(self, pause=0)

    @property
    def busy(self) -> bool:
        return self._idle.busy

    def knowledge(self) -> Knowledge:
        """The most that can be known without a wait."""
        if not self.busy:
            until = thread_time() + AT_ONCE
            if any(done < 1 and thread_time() > until for done in self.whole.reading()):
                self._glimpse = Glimpse(self.whole)
                self._idle.start(self._reading())
        return self._glimpse if self.busy else self.whole

    def dismiss(self) -> None:
        self._idle.start(None)
        self.deleteLater()

    def _reading(self) -> Iterator[None]:
        self.progressed.emit(told := 0)
        for _ in self._glimpse.reading():
            yield
        self.grown.emit()
        for done in self.whole.reading():
            if told != (told := int(100 * done)):
                self.progressed.emit(told)
            yield
        self._idle.start(None)
        self.grown.emit()
