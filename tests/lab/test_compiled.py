"""The compiled engine is the same engine. OUTFLANK_FIGHTS=20 compares that many times as many battles."""

import os
import pickle
import subprocess
import sys
from contextlib import closing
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
from outflank.core.play.lab.trial import Trial, Variant
from outflank.core.play.lab.workers import Workers

ROOT = Path(__file__).parents[2]
ODDITIES = 12 * int(os.environ.get("OUTFLANK_FIGHTS", "1"))
SWITCH_ON = "from outflank.core import compiled; assert compiled.switch_on()\n"
FIGHT = """
import pickle, sys
from outflank.core.play.lab.fights import fight
assert type(fight).__name__ == "builtin_function_or_method"
pickle.dump([tuple(fight(start, seed)) for start, seed in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)
"""

built = pytest.mark.skipif(not (compiled.wanted() and compiled.is_built()), reason="no compiled engine is in use")


def compiled_fights(fights):
    done = subprocess.run([sys.executable, "-c", SWITCH_ON + FIGHT], input=pickle.dumps(fights), capture_output=True)
    assert not done.returncode, done.stderr.decode()
    return pickle.loads(done.stdout)


def agree(fights):
    for (start, seed), fought in zip(fights, compiled_fights(fights), strict=True):
        assert fought == tuple(fight(start, seed)), (start.battle.title, seed)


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
def test_a_number_larger_than_a_machine_word_gives_the_same_fight():
    duel = battle(man("Ada", (4, 5)), monster("Orc", (5, 5)))
    giant = replace(duel, figures=(duel.figures[0], replace(duel.figures[1], hp=2**64, max_hp=2**64)))
    agree([(Moment(giant), 1)])


@built
@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_the_workers_run_it_and_count_as_plain_python_does(workers, fought):
    start = scenario("guard-room")
    trial, plain = fought(start.battle, 4), Tally()
    for number in range(4):
        plain.add(outcome_of(start, trial.party, seed_of(1, number)))
    assert (trial.tally.winners, trial.tally.falls, trial.tally.dice) == (plain.winners, plain.falls, plain.dice)
    assert any(compiled.folder().name in Path(f"/proc/{pid}/maps").read_text() for pid in workers.pids)


@pytest.fixture
def core(tmp_path, monkeypatch):
    """A core of one file, with a library that is built from it in name only."""
    monkeypatch.setattr(compiled, "CORE", tmp_path)
    (tmp_path / "engine").mkdir()
    (tmp_path / "engine/scene.py").write_text("REACH = 1")
    compiled.folder().mkdir(parents=True)
    (compiled.folder() / f"{compiled.LIBRARY}__mypyc{compiled.EXTENSION_SUFFIXES[0]}").write_bytes(b"no machine code")
    return tmp_path


def test_a_change_to_the_source_puts_it_out_of_use(core):
    assert compiled.is_built()
    (core / "engine/scene.py").write_text("REACH = 2")
    assert not compiled.is_built() and not compiled.switch_on()


@built
def test_it_can_be_switched_off(monkeypatch):
    monkeypatch.setenv("OUTFLANK_COMPILE", "no")
    assert not compiled.switch_on()


def test_a_library_that_will_not_load_is_passed_over(core):
    finders = list(sys.meta_path)
    assert not compiled.switch_on() and sys.meta_path == finders


def test_idle_workers_give_way_to_new_ones_once_the_build_is_there(monkeypatch):
    start, pids = Moment(battle(man("Ada", (4, 5), hp=2), monster("Orc", (5, 5), hp=2))), []
    with closing(Workers(1)) as workers:
        for is_built in (False, False, True, True):
            monkeypatch.setattr(compiled, "is_built", lambda answer=is_built: answer)
            workers.run(Trial([Variant("", start)], "party", fights=2))
            pids += workers.pids
    assert pids[0] == pids[1] != pids[2] == pids[3]
