"""What runs inside a worker process. Nothing here may import Qt."""

import gc
import os
import pickle
import signal
import traceback
from multiprocessing.connection import Connection
from queue import SimpleQueue
from threading import Thread
from time import perf_counter
from typing import NamedTuple

from outflank.core.play.game.game import Moment
from outflank.core.play.lab.outcome import Outcome, outcome_of, seed_of


class Assignment(NamedTuple):
    starts: list[Moment]
    party: str
    seed: int


class Batch(NamedTuple):
    """Some fights of one variant, for a worker."""

    variant: int
    numbers: range
    assignment: bytes | None  # pickled; None for the same as before


class BatchResult(NamedTuple):
    """A worker's outcomes for one batch, and the time that they took."""

    outcomes: list[Outcome | str]  # it ends at the first fight that went wrong, with the error
    seconds: float


def _listen(pipe: Connection, batches: SimpleQueue[Batch]) -> None:
    """Queues the batches that arrive, and ends the process at once when the pipe closes, even in mid-fight.

    The pipe closes however the app ends, even if it is killed.
    """
    try:
        while True:
            batches.put(pipe.recv())
    finally:
        os._exit(0)


def _run_batch(assignment: Assignment, batch: Batch) -> BatchResult:
    began = perf_counter()
    outcomes: list[Outcome | str] = []
    for number in batch.numbers:
        seed = seed_of(assignment.seed, number)
        try:
            outcomes.append(outcome_of(assignment.starts[batch.variant], assignment.party, seed))
        except Exception as error:
            where = traceback.extract_tb(error.__traceback__)[-1].name
            outcomes.append(f"fight {number + 1} (seed {seed}) went wrong in {where}: {error!r}")
            break
    return BatchResult(outcomes, perf_counter() - began)


def serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the app to answer
    # A fight leaves few cycles, so the collector need not come round at its usual pace.
    gc.freeze()
    gc.set_threshold(50_000, 10, 10)
    batches: SimpleQueue[Batch] = SimpleQueue()
    Thread(target=_listen, args=(pipe, batches), daemon=True).start()
    try:
        pipe.send(None)  # ready
        while True:
            batch = batches.get()
            if batch.assignment:
                assignment = pickle.loads(batch.assignment)
            pipe.send(_run_batch(assignment, batch))
    except OSError:
        return  # nobody is left to tell
