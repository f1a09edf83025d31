"""Twenty weapons compared in the lab, stopping early and not: the fights and the time that each way takes.

`python3 packaging/run.py weapons [FILE] [--fights N] [--jobs N]`
"""

import argparse
from collections import Counter
from contextlib import closing
from pathlib import Path

from helpers.scripted import DATA
from outflank.core.files.opening import open_game
from outflank.core.play.game.sides import odds_side
from outflank.core.play.lab import variants
from outflank.core.play.lab.comparison import Comparison
from outflank.core.play.lab.trial import USUAL_FIGHTS, Trial
from outflank.core.play.lab.workers import Workers


def run(trial, jobs):
    with closing(Workers(jobs)) as workers:  # new ones, so that neither way has the other's caches
        workers.run(trial)
    assert not trial.fault, trial.fault
    return trial


def main(arguments=None):
    parser = argparse.ArgumentParser()
    parser.add_argument("file", nargs="?", type=Path, default=DATA / "skirmish.toml")
    parser.add_argument("--fights", type=int, default=USUAL_FIGHTS)
    parser.add_argument("--jobs", type=int)
    wanted = parser.parse_args(arguments)
    start = open_game(wanted.file).moment
    party = odds_side(start.battle)
    found = variants.varied(start, variants.weapons(start.battle, variants.members(start.battle, party)))[:21]

    early = run(Comparison(found, party, wanted.fights), wanted.jobs)
    stops = ", ".join(f"{count} {stop.name.lower()}" for stop, count in Counter(early.stops.values()).items())
    print(
        f"{len(found) - 1} weapons, stopping early: {early.total:,} fights in {early.seconds:.0f} s ({stops})",
        flush=True,
    )
    whole = run(Trial(found, party, wanted.fights), wanted.jobs)
    print(f"with {wanted.fights:,} fights each: {whole.total:,} fights in {whole.seconds:.0f} s")
    print(f"ratio: {early.total / whole.total:.2f}× the fights, {early.seconds / whole.seconds:.2f}× the time")
    changes = ([trial.contrasts[variant].difference("wins") for trial in (early, whole)] for variant in early.stops)
    print(f"early intervals that hold the whole run's change in wins: {sum(a.holds(b.value) for a, b in changes)}")


if __name__ == "__main__":
    main()
