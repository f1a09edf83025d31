"""The lab's part of the benchmark: attack rolls a second, a second worker, a large battle, and memory."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from msgspec.structs import replace

from outflank.core.files.encounter import encounter_text
from outflank.core.files.opening import open_game
from support import DATA

SKIRMISH = DATA / "skirmish.toml"
FIGHTS, WANTED = 1000, 4400
# A worker's whole life, which prints its peak memory in kB after each number of fights.
WORKER = """
import sys
from pathlib import Path
from outflank.core.files.opening import open_game
from outflank.core.play.fights import fight
start = open_game(Path(sys.argv[1])).moment
for seed in range(10_000):
    fight(start, seed)
    if seed + 1 in (1000, 10_000):
        print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def forty_against_sixty():
    """Ten of the skirmish side by side, in one long hall with a pillar or two for each."""
    small = open_game(SKIRMISH).battle
    figures = tuple(
        replace(each, id=10 * n + each.id, name=f"{each.name} {n}", at=(each.at[0], each.at[1] + 5 * n))
        for n in range(10)
        for each in small.figures
    )
    rock = tuple((x, y + 5 * n, 1, 1) for n in range(10) for x, y, _, _ in small.map.rock)
    walls = ((10, 0, 10, 6), (10, 59, 10, 65))
    return replace(small, figures=figures, map=replace(small.map, height=65, rock=rock, walls=walls))


def rolls_a_second(file, fights, jobs, *more):
    command = [sys.executable, "-m", "outflank.gui.commands", "simulate", file, "--json", "--seed", "1"]
    done = subprocess.run(
        [*command, "--fights", str(fights), "--jobs", str(jobs), *more], capture_output=True, check=True
    )
    found = json.loads(done.stdout)
    return found["attacks"] / found["seconds"], found["fights"] / found["seconds"]


def line(what, ours, baseline, against, aim, met):
    print(f"{what:<44}{ours:<11}{baseline:<11}{against:<20}({aim}) {'ok' if met else 'MISSED'}", flush=True)


def speed():
    one, fights = rolls_a_second(SKIRMISH, FIGHTS, 1)
    plain, _ = rolls_a_second(SKIRMISH, FIGHTS, 1, "--tactics", "party=plain", "--tactics", "orcs=plain")
    what = f"attack rolls a second ({fights:.0f} fights)"
    line(what, f"{one:8.0f}", f"{plain:8.0f}", "the plain bot", f"at least {WANTED}", one >= WANTED)
    two, _ = rolls_a_second(SKIRMISH, 2 * FIGHTS, 2)
    line(
        "the same on two workers",
        f"{two:8.0f}",
        f"{one:8.0f}",
        "one",
        f"{two / one:.2f}×, at least 1.6×",
        two >= 1.6 * one,
    )
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder) / "war.toml").write_text(encounter_text(forty_against_sixty()), encoding="utf-8")
        large, _ = rolls_a_second(file, FIGHTS // 20, 1)
    aim = f"{one / large:.2f}× the cost, at most 3×"
    line("the same for forty against sixty", f"{large:8.0f}", f"{one:8.0f}", "four against six", aim, one <= 3 * large)


def memory():
    if not Path("/proc/self/status").exists():
        return
    done = subprocess.run([sys.executable, "-c", WORKER, SKIRMISH], capture_output=True, check=True)
    early, late = (int(word) / 1024 for word in done.stdout.split())
    flat = late < 150 and late < 1.25 * early
    line(
        "a worker after 10,000 fights", f"{late:8.0f} MB", f"{early:8.0f} MB", "after 1,000", "flat, under 150 MB", flat
    )
