"""The compiled engine is the same engine. OUTFLANK_FIGHTS=20 compares that many times as many battles."""

import os
import pickle
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from msgspec.structs import replace

from helpers.sample_battles import SCENARIOS, oddity, scenario
from helpers.scripted import battle, man, monster
from outflank.core import compiled
from outflank.core.play.game.game import Moment
from outflank.core.play.lab.fights import fight
from outflank.core.play.lab.outcome import outcome_of, seed_of
from outflank.core.play.lab.tally import Tally

ROOT = Path(__file__).parents[2]
ODDITIES = 12 * int(os.environ.get("OUTFLANK_FIGHTS", "1"))
CAN_BE_BUILT = compiled.wanted() and shutil.which("gcc") and Path(sysconfig.get_path("include"), "Python.h").exists()
SWITCH_ON = "from outflank.core import compiled; assert compiled.switch_on()\n"
FIGHT = """
import pickle, sys
from outflank.core.play.lab.fights import fight
assert type(fight).__name__ == "builtin_function_or_method"
pickle.dump([tuple(fight(start, seed)) for start, seed in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)
"""

built = pytest.mark.skipif(not (compiled.wanted() and compiled.library()), reason="no compiled engine is in use")


def compiled_fights(bouts):
    done = subprocess.run([sys.executable, "-c", SWITCH_ON + FIGHT], input=pickle.dumps(bouts), capture_output=True)
    assert not done.returncode, done.stderr.decode()
    return pickle.loads(done.stdout)


def agree(bouts):
    for (start, seed), fought in zip(bouts, compiled_fights(bouts), strict=True):
        assert fought == tuple(fight(start, seed)), (start.battle.title, seed)


@pytest.mark.skipif(not CAN_BE_BUILT, reason="it is not wanted, or there is nothing to build it with")
def test_it_is_built_wherever_it_can_be():
    assert compiled.library(), "`pip install --verbose --editable .` builds it, or says why it cannot"


@built
def test_it_fights_the_scenarios_as_plain_python_does():
    agree([(scenario(name), 7) for name in SCENARIOS])


@built
def test_it_fights_any_mix_of_rules_on_any_map_as_plain_python_does():
    agree([(oddity(number), number) for number in range(ODDITIES)])


@built
def test_it_takes_a_seed_of_any_size_and_a_map_that_fits_in_a_word():
    closet = battle(man("Ada", (0, 0)), monster("Orc", (5, 5)), map={"width": 6, "height": 6})
    agree([(Moment(closet), seed) for seed in (0, 2**62, 2**64 + 5, -3)])


@built
def test_it_passes_the_tests_of_the_rules_and_the_board():
    tests = (
        "import pytest; raise SystemExit(pytest.main(['-q', '-p', 'no:cacheprovider', 'tests/rules', 'tests/board']))"
    )
    done = subprocess.run([sys.executable, "-c", SWITCH_ON + tests], cwd=ROOT, capture_output=True, text=True)
    assert not done.returncode, done.stdout[-3000:]


@built
def test_a_number_too_large_for_it_is_an_error_and_not_a_wrong_answer():
    duel = battle(man("Ada", (4, 5)), monster("Orc", (5, 5)))
    giant = replace(duel, figures=(duel.figures[0], replace(duel.figures[1], hp=2**62, max_hp=2**62)))
    with pytest.raises(AssertionError, match="too large for the compiled engine"):
        compiled_fights([(Moment(giant), 1)])


@built
@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_the_workers_run_it_and_count_as_plain_python_does(workers, fought):
    start = scenario("guard-room")
    trial, plain = fought(start.battle, 4), Tally()
    for number in range(4):
        plain.add(outcome_of(start, trial.party, seed_of(1, number)))
    assert (trial.tally.winners, trial.tally.falls, trial.tally.dice) == (plain.winners, plain.falls, plain.dice)
    assert any(compiled.library().name in Path(f"/proc/{pid}/maps").read_text() for pid in workers.pids)


@pytest.fixture
def core(tmp_path, monkeypatch):
    """A core of one file, with a library that is built from it in name only."""
    monkeypatch.setattr(compiled, "CORE", tmp_path)
    (tmp_path / "engine").mkdir()
    (tmp_path / "engine/scene.py").write_text("REACH = 1")
    (tmp_path / (compiled.library_name() + compiled.EXTENSION_SUFFIXES[0])).write_bytes(b"no machine code")
    return tmp_path


def test_a_change_to_the_source_puts_it_out_of_use(core):
    assert compiled.library()
    (core / "engine/scene.py").write_text("REACH = 2")
    assert compiled.library() is None and not compiled.switch_on()


@built
def test_it_can_be_switched_off(monkeypatch):
    monkeypatch.setenv("OUTFLANK_COMPILE", "no")
    assert not compiled.switch_on()


def test_a_library_that_will_not_load_is_passed_over(core):
    finders = list(sys.meta_path)
    assert not compiled.switch_on() and sys.meta_path == finders
