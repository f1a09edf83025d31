"""The worker processes: what they are sent, what they import, how they fail and when they end."""

import os
import pickle
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from helpers.duels import brawl
from outflank.core.model.battle import Picture
from outflank.core.model.gear import Weapon
from outflank.core.play.game.game import Moment
from outflank.core.play.lab import workers as pool_module
from outflank.core.play.lab.trial import Trial, Variant
from outflank.core.play.lab.workers import Workers

linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def endless(battle=None):
    return Trial([Variant("", Moment(battle or brawl()))], "party", 10**9)


def work_until(pool, done):
    deadline = time.monotonic() + 60
    while not done():
        assert time.monotonic() < deadline
        pool.work(0.05)


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def test_workers_live_on_between_runs(workers, fought):
    fought(brawl(), 10)
    before = workers.pids
    fought(brawl(title="Another"), 10)
    assert workers.pids == before and len(before) == 2


def test_a_stopped_trial_counts_no_more_fights(workers):
    workers.start(trial := endless())
    work_until(workers, lambda: trial.done > 5)
    workers.stop(trial)
    done = trial.done
    work_until(workers, lambda: not workers.busy)
    assert trial.done == done


def test_an_urgent_trial_goes_before_one_that_was_started_first(workers, fought):
    workers.start(background := endless(), urgent=False)
    assert fought(brawl(), 20).done == 20 and workers.has(background)
    workers.stop(background)


def test_pictures_are_not_sent(fought, monkeypatch):
    sent, send = [], pool_module._Worker.send
    monkeypatch.setattr(pool_module._Worker, "send", lambda *given: (sent.append(given[1].assignment), send(*given)))
    fought(replace(brawl(), pictures=(Picture("map", bytes(1_000_000)),)), 2)
    assert sent and max(map(len, sent)) < 50_000


def test_a_tally_hardly_grows_with_the_fights(fought, workers):
    trial = fought(brawl(), 100)
    size = len(pickle.dumps(trial))
    trial.fights = 600
    workers.run(trial)
    assert len(pickle.dumps(trial)) < size + 4 * 500  # less than one small number a fight


def test_an_error_in_a_fight_is_reported_and_the_workers_go_on(workers, fought):
    fought(brawl(), 4)
    before, sound = workers.pids, brawl()
    broken = replace(sound, figures=tuple(replace(each, weapon=Weapon("no-such")) for each in sound.figures))
    workers.run(trial := endless(broken))
    assert trial.done == 0 and trial.fault.startswith("fight 1 (seed ") and "no-such" in trial.fault
    fought(sound, 4)
    assert workers.pids == before


def test_a_worker_that_dies_is_reported_and_the_trial_can_go_on(fought):
    with closing(Workers(1)) as pool:
        pool.start(trial := endless())
        work_until(pool, lambda: trial.done)
        os.kill(pool.pids[0], signal.SIGTERM)
        work_until(pool, lambda: not pool.has(trial))
        assert "a worker stopped unexpectedly" in trial.fault
        trial.fights = trial.done + 10
        pool.run(trial)
        assert trial.fault == "" and trial.tally.lengths == fought(brawl(), trial.fights).tally.lengths


def test_a_worker_is_not_left_on_a_fight_that_nobody_wants(monkeypatch):
    monkeypatch.setattr(pool_module, "GRACE", 0)
    sound = brawl()
    long = replace(sound, figures=tuple(replace(each, hp=9999, max_hp=9999) for each in sound.figures))
    with closing(Workers(1)) as pool:
        pool.start(trial := endless(long))
        work_until(pool, lambda: trial.done)
        pool.stop(trial)
        pool.work()
        assert not pool.busy


APP = """
import time
import PySide6.QtCore
from outflank.core.files.opening import FIRST_ENCOUNTER, open_game
from outflank.core.play.lab.trial import Trial, Variant
from outflank.core.play.lab.workers import Workers

pool, trial = Workers(1), Trial([Variant("", open_game(FIRST_ENCOUNTER).moment)], "party")
pool.start(trial)
while not (trial.done or trial.fault):
    pool.work(0.1)
print(*pool.pids, flush=True)
time.sleep(120)
"""


@linux
def test_workers_import_no_qt_and_end_when_the_app_is_killed(tmp_path):
    (tmp_path / "app.py").write_text(APP)
    with subprocess.Popen([sys.executable, tmp_path / "app.py"], stdout=subprocess.PIPE, text=True) as app:
        try:
            worker = int(app.stdout.readline())
            assert "libQt" in Path(f"/proc/{app.pid}/maps").read_text()
            assert "libQt" not in Path(f"/proc/{worker}/maps").read_text()
        finally:
            app.kill()
    deadline = time.monotonic() + 30
    while alive(worker):
        assert time.monotonic() < deadline
        time.sleep(0.05)
