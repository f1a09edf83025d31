"""Keeping a game's autosave up to date. The caller only notes what is new; a thread encodes and writes it."""

import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from outflank.core.errors import BadInput, within
from outflank.core.files import disk
from outflank.core.files.storage import changes, journal
from outflank.core.files.storage.journal import Node, Origin, State
from outflank.core.play.game.game import Game, Moment


class Autosaver:
    """Writes one game's autosave on a thread of its own.

    `on_trouble` is called on that thread with the cause of a failure, and with "" once writing works again.
    """

    def __init__(self, path: Path, on_trouble: Callable[[str], None], replaces: Path | None = None) -> None:
        self.path, self._on_trouble = path, on_trouble
        self._replaces = replaces  # removed once this one is on disk
        self._nodes: list[Node] = []  # only ever added to, so that the thread can read it
        self._numbers: dict[int, int] = {}  # by the id of a moment, which `_nodes` keeps alive
        self._noted: State | None = None

        self._mutex = threading.Lock()
        self._queued: tuple[State, int] | None = None
        self._thread: threading.Thread | None = None

        # The thread's own: what the file holds.
        self._moments = self._records = self._size = self._values = 0
        self._album: changes.Album = {}
        self.failing = False

    def note(self, game: Game, origin: Origin) -> None:
        """Queue the game's present state for writing. The cost depends on what is new, not on the whole history."""
        lines = [(game.line, game.moments), *game.others]
        ends = tuple((number, self._end_of(moments)) for number, moments in lines)
        state = State(game.seed, game.line, game.cursor, ends, origin)
        if state == self._noted and not self.failing:
            return
        self._noted = state
        with self._mutex:
            self._queued = state, len(self._nodes)
            if self._thread is None:
                self._thread = threading.Thread(target=self._work, name="autosave")
                self._thread.start()

    def follows(self, game: Game) -> bool:
        """Whether the game still begins with the moment that this file begins with."""
        return not self._nodes or self._nodes[0][1] is game.moments[0]

    def wait(self) -> None:
        """Wait until all that was noted is on disk, or has failed."""
        if thread := self._thread:
            thread.join()

    def remove(self) -> None:
        """Stop writing, and delete the autosave."""
        with self._mutex:
            self._queued = None
        self.wait()
        for path in filter(None, (self.path, self._replaces)):
            with suppress(OSError):
                path.unlink()

    def _end_of(self, moments: Sequence[Moment]) -> int:
        """Number any new moments of a line, and return the number of its last."""
        first = len(moments)
        while first and id(moments[first - 1]) not in self._numbers:
            first -= 1
        end = self._numbers[id(moments[first - 1])] if first else -1
        for moment in moments[first:]:
            self._nodes.append((end, moment))
            end = self._numbers[id(moment)] = len(self._nodes) - 1
        return end

    def _work(self) -> None:
        while True:
            with self._mutex:
                queued, self._queued = self._queued, None
                if queued is None:
                    self._thread = None
                    return
            try:
                self._write(*queued)
            except BadInput as error:
                self._fail(str(error))
            except Exception as error:
                self._fail(f"an unexpected error: {error!r}")
            else:
                if self.failing:
                    self.failing = False
                    self._on_trouble("")

    def _fail(self, cause: str) -> None:
        # The file may end in half a record, so the next try writes a whole new one.
        self._size, self.failing = 0, True
        self._on_trouble(cause)

    def _write(self, state: State, moments: int) -> None:
        within(moments, changes.MOST_MOMENTS, "moments")
        if afresh := not self._size or self._records >= journal.MOST_RECORDS - changes.MOST_PICTURES - 1:
            self._moments = self._records = self._size = self._values = 0
            self._album = {}
        data = journal.beginning() * afresh + journal.step(
            self._nodes, range(self._moments, moments), state, self._album
        )
        self._values += changes.values_in(data)
        changes.check_size(self._size + len(data), self._values)
        if afresh:
            disk.make_folder(self.path.parent)
            disk.write_bytes(self.path, data)
        else:
            self._append(data)
        self._moments, self._records, self._size = moments, self._records + 1, self._size + len(data)
        if self._replaces:
            with suppress(OSError):
                self._replaces.unlink()
            self._replaces = None

    def _append(self, data: bytes) -> None:
        try:
            with self.path.open("r+b") as file:
                if file.seek(0, os.SEEK_END) != self._size:
                    raise BadInput(f"{self.path}: another program has changed it")
                file.write(data)
                disk.flush(file)
        except OSError as error:
            raise disk.Unwritable(self.path, error) from error
