"""The pool of worker processes. It has no thread of its own: whoever holds it calls `work` now and then."""

import os
import pickle
from collections import deque
from collections.abc import Callable
from multiprocessing.connection import wait
from time import perf_counter

from msgspec.structs import replace

from outflank.core import compiled
from outflank.core.play.game.game import Moment
from outflank.core.play.lab.background import spawn
from outflank.core.play.lab.entry import work
from outflank.core.play.lab.outcome import Outcome
from outflank.core.play.lab.trial import Trial
from outflank.core.play.lab.worker import Assignment, Batch, BatchResult

MOST_WORKERS = 60  # Windows cannot wait on more
BATCH = 0.1  # seconds of fighting
MOST_AHEAD = 5000  # fights handed out past the oldest that is still awaited
GRACE = 3  # seconds that a worker may go on with a fight that nobody wants


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _stripped(start: Moment) -> Moment:
    return replace(start, battle=replace(start.battle, pictures=()), events=())


class _Job:
    """A trial while it is being worked on."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.assignment = pickle.dumps(
            Assignment([_stripped(each.start) for each in trial.variants], trial.party, trial.seed)
        )
        self.pace = BATCH  # seconds a fight
        self.dropped: float | None = None  # when
        self._clock: float | None = None
        self._dealt = [tally.fights for tally in trial.tallies]
        self._early: list[dict[int, Outcome | str]] = [{} for _ in trial.variants]  # fights that wait for their turn

    def deal(self, workers: int) -> Batch | None:
        """The next fights of the variant that is furthest behind, or None if no more are wanted yet."""
        trial, ahead = self.trial, 1 + MOST_AHEAD // len(self._dealt)
        left = [
            min(trial.wanted(variant), trial.tallies[variant].fights + ahead) - dealt
            for variant, dealt in enumerate(self._dealt)
        ]
        variant = min((n for n, count in enumerate(left) if count > 0), key=self._dealt.__getitem__, default=None)
        if variant is None:
            return None
        self._clock = self._clock or perf_counter()
        first = self._dealt[variant]
        self._dealt[variant] += max(1, min(int(BATCH / self.pace), left[variant], sum(left) // (2 * workers)))
        return Batch(variant, range(first, self._dealt[variant]), self.assignment)

    def take(self, batch: Batch, result: BatchResult) -> None:
        """Counts a batch's fights, and any that were waiting for them."""
        now, trial = perf_counter(), self.trial
        trial.seconds, self._clock = trial.seconds + now - (self._clock or now), now
        self.pace = (self.pace + result.seconds / len(batch.numbers)) / 2
        self._early[batch.variant].update(zip(batch.numbers, result.outcomes, strict=False))
        for variant, (tally, early) in enumerate(zip(trial.tallies, self._early, strict=True)):
            while not trial.fault and tally.fights in early and (variant == 0 or tally.fights < trial.tally.fights):
                outcome = early.pop(tally.fights)
                if isinstance(outcome, str):
                    trial.fault = outcome
                else:
                    trial.add(outcome, variant)


class _Worker:
    def __init__(self) -> None:
        self.process, self.pipe = spawn(work, "outflank-lab")
        self.ready = False
        self.compiled = compiled.is_built()
        self.assigned: _Job | None = None
        self.batches: deque[tuple[_Job, Batch]] = deque()

    def send(self, job: _Job, batch: Batch) -> None:
        self.batches.append((job, batch))
        self.pipe.send(batch._replace(assignment=None) if job is self.assigned else batch)
        self.assigned = job

    def receive(self) -> None:
        while self.pipe.poll():
            result, self.ready = self.pipe.recv(), True
            if result:
                job, batch = self.batches.popleft()
                if not job.dropped:
                    job.take(batch, result)

    @property
    def has_room(self) -> bool:
        """Whether to send it a batch. One may wait behind a short one, so that the worker is never idle."""
        return self.ready and (not self.batches or (len(self.batches) == 1 and self.batches[0][0].pace < BATCH))

    @property
    def stuck(self) -> bool:
        """Whether it has gone on for longer than `GRACE` with only fights that nobody wants."""
        return bool(self.batches) and all(
            job.dropped and perf_counter() - job.dropped > GRACE for job, _ in self.batches
        )

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Workers:
    """A pool of worker processes.

    They start when first needed and then stay, since the engine gets quicker as its caches fill.
    """

    def __init__(self, count: int | None = None) -> None:
        self.count = min(count or cores(), MOST_WORKERS)
        self._workers: list[_Worker] = []
        self._jobs: list[_Job] = []

    @property
    def busy(self) -> bool:
        return bool(self._jobs) or any(worker.batches for worker in self._workers)

    @property
    def pids(self) -> list[int | None]:
        return [worker.process.pid for worker in self._workers]

    @property
    def trials(self) -> list[Trial]:
        return [job.trial for job in self._jobs]

    def has(self, trial: Trial) -> bool:
        return any(job.trial is trial for job in self._jobs)

    def start(self, trial: Trial, urgent: bool = True) -> None:
        """Begin a trial, or go on with one. An urgent one goes before all others."""
        if trial.left and not self.has(trial):
            trial.fault = ""
            self._retire_slow_workers()
            self._jobs.append(_Job(trial))
            self._start_workers()
        if urgent:
            self._jobs.sort(key=lambda job: job.trial is not trial)

    def stop(self, trial: Trial) -> None:
        self._drop(lambda job: job.trial is trial)

    def run(self, trial: Trial, watch: Callable[[], object] = lambda: None) -> None:
        """Wait for a trial to end."""
        self.start(trial)
        while self.has(trial):
            self.work(BATCH)
            watch()

    def work(self, patience: float = 0) -> None:
        """Take in what has been fought, waiting up to `patience` seconds for it, and hand out more."""
        readable = wait([worker.pipe for worker in self._workers], patience)
        for worker in list(self._workers):
            try:
                if worker.pipe in readable:
                    worker.receive()
                self._send_batches(worker)
            except (EOFError, OSError):
                self._handle_crash(worker)
            else:
                if worker.stuck:
                    self._end_worker(worker)
        self._drop(lambda job: bool(job.trial.fault) or not job.trial.left)
        self._start_workers()

    def close(self) -> None:
        self._drop(lambda _: True)
        while self._workers:
            self._workers.pop().end()

    def _retire_slow_workers(self) -> None:
        """Ends the idle workers that began before the engine was compiled, so that quicker ones take their place."""
        slow = [worker for worker in self._workers if not (worker.compiled or worker.batches)]
        for worker in slow if slow and compiled.is_built() else ():
            self._end_worker(worker)

    def _start_workers(self) -> None:
        wanted = min(self.count, sum(job.trial.left for job in self._jobs))
        try:
            while len(self._workers) < wanted:
                self._workers.append(_Worker())
        except OSError as error:
            if not self._workers:
                self._fail(self._jobs, f"no worker could be started: {error}")
            self.count = max(1, len(self._workers))

    def _send_batches(self, worker: _Worker) -> None:
        for job in self._jobs:
            while worker.has_room and (batch := job.deal(len(self._workers))):
                worker.send(job, batch)

    def _end_worker(self, worker: _Worker) -> None:
        self._workers.remove(worker)
        worker.end()

    def _handle_crash(self, worker: _Worker) -> None:
        self._end_worker(worker)
        # One that never got going would only be followed by another like it.
        lost = [job for job, _ in worker.batches if not job.dropped] if worker.ready else self._jobs
        self._fail(lost, f"a worker stopped unexpectedly (exit code {worker.process.exitcode})")

    def _fail(self, jobs: list[_Job], why: str) -> None:
        for job in jobs:
            job.trial.fault = why
        self._drop(lambda job: bool(job.trial.fault))

    def _drop(self, unwanted: Callable[[_Job], bool]) -> None:
        for job in filter(unwanted, self._jobs):
            job.dropped = perf_counter()
        self._jobs = [job for job in self._jobs if not job.dropped]
