"""Running a generator in a process of its own, on the compiled engine. Nothing here may import the engine."""

import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from multiprocessing import get_context
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from threading import Thread
from types import ModuleType
from typing import Generic, TypeVar

from outflank.core import compiled

T = TypeVar("T")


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
    task = pipe.recv_bytes()
    Thread(target=_leave_with, args=(pipe,), daemon=True).start()
    compiled.switch_on()
    try:
        for value in pickle.loads(task)():
            pipe.send(value)
    except Exception as error:
        pipe.send(RuntimeError(repr(error)))


class Background(Generic[T]):
    """The latest value of a generator that is running elsewhere. `task` must pickle, and is called there."""

    def __init__(self, task: Callable[[], Iterator[T]], first: T) -> None:
        self.latest, self.running, self.fault = first, True, ""
        self._process, self._pipe = spawn(_work, "outflank-background")
        self._pipe.send_bytes(pickle.dumps(task))

    def poll(self) -> bool:
        """Takes what has arrived, and returns whether there is any news."""
        news = False
        try:
            while self.running and self._pipe.poll():
                news, value = True, self._pipe.recv()
                if isinstance(value, RuntimeError):
                    self.fault = str(value)
                else:
                    self.latest = value
        except (EOFError, OSError):
            self.stop()
            return True
        return news

    def result(self) -> T:
        """Waits for the generator's last value."""
        while self.running:
            self._pipe.poll(None)
            self.poll()
        if self.fault:
            raise RuntimeError(self.fault)
        return self.latest

    def stop(self) -> None:
        if self.running:
            self.running = False
            self._process.kill()
            self._process.join()
            self._pipe.close()
