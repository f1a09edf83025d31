"""The lab's part of the benchmark: attack rolls a second, a second worker, a large battle, and memory."""

import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median

from msgspec.structs import replace

from helpers.scripted import DATA
from outflank.core.api.fighting import simulation_of
from outflank.core.files.encounter import encounter_text
from outflank.core.files.opening import open_game
from outflank.core.play.lab.trial import Trial, Variant
from outflank.core.play.lab.workers import Workers

SKIRMISH = DATA / "skirmish.toml"
FIGHTS = 1000
RUNS = 5  # the machine's speed drifts, so each figure is a median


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


def rolls_a_second(file, fights, jobs, program=(sys.executable, "-m", "outflank.gui.main"), **environment):
    command = [*program, "simulate", file, "--json", "--seed", "1"]
    command += ["--fights", str(fights), "--jobs", str(jobs)]
    found = json.loads(subprocess.check_output(command, env=os.environ | environment))
    return found["attacks"] / found["seconds"], found["fights"] / found["seconds"]


def line(what, ours, baseline, against, aim, met):
    print(f"{what:<44}{ours:<11}{baseline:<12}{against:<20}({aim}) {'ok' if met else 'MISSED'}", flush=True)


def speed():
    with tempfile.TemporaryDirectory() as folder:
        (war := Path(folder) / "war.toml").write_text(encounter_text(forty_against_sixty()), encoding="utf-8")
        jobs = (SKIRMISH, FIGHTS, 1), (SKIRMISH, 2 * FIGHTS, 2), (war, FIGHTS // 10, 1)
        ones, twos, larges = zip(*([rolls_a_second(*job) for job in jobs] for _ in range(RUNS)), strict=True)
    one, two, large = (median(rolls for rolls, _ in runs) for runs in (ones, twos, larges))
    plain, _ = rolls_a_second(SKIRMISH, FIGHTS, 1, OUTFLANK_COMPILE="no")
    what = f"attack rolls a second ({median(fights for _, fights in ones):.0f} fights)"
    line(what, f"{one:8.0f}", f"{plain:8.0f}", "not compiled", f"{one / plain:.1f}×, at least 2×", one >= 2 * plain)
    aim = f"{two / one:.2f}×, at least 1.6×"
    line("the same on two workers", f"{two:8.0f}", f"{one:8.0f}", "one", aim, two >= 1.6 * one)
    aim = f"{one / large:.2f}× the cost, at most 3×"
    line("the same for forty against sixty", f"{large:8.0f}", f"{one:8.0f}", "four against six", aim, one <= 3 * large)


def beside(other):
    """Takes turns with another install's `outflank` command, such as the last release's."""
    pairs = [
        (rolls_a_second(SKIRMISH, FIGHTS, 1)[0], rolls_a_second(SKIRMISH, FIGHTS, 1, [other])[0]) for _ in range(RUNS)
    ]
    ours, theirs = map(median, zip(*pairs, strict=True))
    ratios = sorted(one / two for one, two in pairs)
    aim = f"{median(ratios):.2f}×, from {ratios[0]:.2f} to {ratios[-1]:.2f}; at least 0.5×"
    line("attack rolls a second", f"{ours:8.0f}", f"{theirs:8.0f}", "the other install", aim, median(ratios) >= 0.5)


def memory():
    if not Path("/proc/self/status").exists():
        return
    trial, peaks = Trial([Variant("", open_game(SKIRMISH).moment)], "party"), []
    first = 0
    with closing(Workers(1)) as workers:
        for fights in (1000, 10_000):
            trial.fights = fights
            workers.run(trial)
            first = first or simulation_of(trial).attacks / trial.seconds
            status = Path(f"/proc/{workers.pids[0]}/status").read_text()
            peaks.append(int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024)
    early, late = peaks
    rolls = simulation_of(trial).attacks / trial.seconds
    what = "attack rolls a second over 10,000 fights"
    line(what, f"{rolls:8.0f}", f"{first:8.0f}", "the first 1,000", "no slower", rolls >= 0.9 * first)
    flat = late < 150 and late < 1.25 * early
    line(
        "a worker after 10,000 fights", f"{late:8.0f} MB", f"{early:8.0f} MB", "after 1,000", "flat, under 150 MB", flat
    )


if __name__ == "__main__":
    beside(sys.argv[1])
