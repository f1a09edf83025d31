"""Running a generator in a process of its own, on the compiled engine. Nothing here may import the engine."""

import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from threading import Thread
from types import ModuleType
from typing import Generic, NamedTuple, TypeVar

from outflank.core import compiled

T = TypeVar("T")


class _End(NamedTuple):
    """The last that a process sends."""

    fault: str


def spawn(target: Callable[[Connection], None], name: str) -> tuple[BaseProcess, Connection]:
    """Starts a process that is given one end of a pipe, and returns it with the other."""
    context = get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=target, args=(theirs,), name=name, daemon=True)
    # A spawned process first imports its parent's main module, and so whatever that imports, such as Qt.
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        process.start()
    finally:
        sys.modules["__main__"] = main
        theirs.close()
    return process, ours


def _leave_with(pipe: Connection) -> None:
    """Ends the process as soon as the pipe closes, which it does however the app ends."""
    try:
        pipe.recv_bytes()
    finally:
        os._exit(0)


def _work(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the app to answer
    pipe.send(None)  # ready
    task = pipe.recv_bytes()
    Thread(target=_leave_with, args=(pipe,), daemon=True).start()
    compiled.switch_on()
    try:
        for value in pickle.loads(task)():
            pipe.send(value)
    except Exception as error:
        pipe.send(_End(repr(error)))
    else:
        pipe.send(_End(""))


class Background(Generic[T]):
    """The latest value of a generator that is running elsewhere. `task` must pickle, and is called there."""

    def __init__(self, task: Callable[[], Iterator[T]], first: T) -> None:
        self.latest, self.running, self.fault = first, True, ""
        self._process, self._pipe = spawn(_work, "outflank-background")
        # It is sent once the process is ready, since a pipe holds only so much and the sender would have to wait.
        self._unsent: bytes | None = pickle.dumps(task)

    def poll(self) -> bool:
        """Takes what has arrived, and returns whether there is any news."""
        news = False
        try:
            while self.running and self._pipe.poll():
                value = self._pipe.recv()
                if self._unsent:
                    self._pipe.send_bytes(self._unsent)
                    self._unsent = None
                elif isinstance(value, _End):
                    self._end(value.fault)
                    return True
                else:
                    news, self.latest = True, value
        except (EOFError, OSError):
            self._end("its process stopped unexpectedly")
            return True
        return news

    def result(self) -> T:
        """Waits for the generator's last value."""
        while self.running:
            wait([self._pipe])
            self.poll()
        if self.fault:
            raise RuntimeError(self.fault)
        return self.latest

    def _end(self, fault: str) -> None:
        self.fault = fault
        self.stop()

    def stop(self) -> None:
        if self.running:
            self.running = False
            self._process.kill()
            self._process.join()
            self._pipe.close()
