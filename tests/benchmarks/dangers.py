"""Measures whether generated jobs have their danger: `python3 packaging/run.py dangers [JOBS] [FIGHTS]`.

Each job has a party, a preset, a kind and a danger of its own, by its number. It is made as an offer is, and then
fought on dice that its search never saw.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import fmean, median, variance
from time import process_time
from typing import NamedTuple

from outflank.core import compiled

compiled.switch_on()  # before anything imports the engine

from outflank.core.files.jobs import make_job, quick_party  # noqa: E402
from outflank.core.play.jobs.job import CHANCES, DANGERS, KINDS, SEARCH_FIGHTS, Order  # noqa: E402
from outflank.core.play.jobs.search import try_once  # noqa: E402
from outflank.core.play.lab.outcome import seed_of  # noqa: E402
from outflank.core.rules.rulesets import presets  # noqa: E402

FIRST_SEED = 1_000_000  # those under it are for tuning
LEVELS = (1, 2, 3, 4, 6)


class Result(NamedTuple):
    danger: str
    share: float  # of the fresh fights, won
    searched: int  # fights
    seconds: float  # of CPU, to make it
    line: str


def measure(number, fights, search):
    seed, danger, kind = FIRST_SEED + number, DANGERS[number % 3], KINDS[number // 3 % 6]
    rules, level = list(presets().values())[(number + number // 12) % 4], LEVELS[number % 5]
    party, began = quick_party(level, seed, size=4 + (number + number // 3) % 3), process_time()
    *earlier, job = make_job(party, rules, Order(kind, danger, seed), search)
    seconds = process_time() - began
    wins = sum(try_once(job, seed_of(-seed, each)).won for each in range(fights))
    line = (
        f"{number:3} {danger:6} {kind:6} {rules.preset:9} level {level}, {job.battle.sides[-1]:12} "
        f"expected {job.chance:4.0%} after {len(earlier):3} fights and {seconds:4.1f} s, won {wins} of {fights}"
    )
    return Result(danger, wins / fights, len(earlier), seconds, line)


def summary(danger, results, fights):
    shares, (least, most) = [each.share for each in results], CHANCES[danger]
    # What is left of the scatter between jobs once that of the dice is taken out.
    luck = fmean(share * (1 - share) for share in shares) / (fights - 1)
    spread = max(0, variance(shares) - luck) ** 0.5 if len(shares) > 1 else 0
    inside = sum((0 if danger == "deadly" else least) <= share <= most for share in shares)
    return (
        f"| {danger} | {len(shares)} | {fmean(shares):.0%} | {spread:.0%} | {min(shares):.0%} to {max(shares):.0%} "
        f"| {inside} | {median(each.searched for each in results):.0f} "
        f"| {median(each.seconds for each in results):.1f} s |"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", type=int, nargs="?", default=180)
    parser.add_argument("fights", type=int, nargs="?", default=100, help="fresh ones, for each job")
    parser.add_argument("--search", type=int, default=SEARCH_FIGHTS, help="the most fights in making a job")
    parser.add_argument("--first", type=int, default=0, help="the first job's number")
    parser.add_argument("--workers", type=int)
    given, results = parser.parse_args(), []
    numbers = range(given.first, given.first + given.jobs)
    with ProcessPoolExecutor(given.workers) as pool:
        for result in pool.map(partial(measure, fights=given.fights, search=given.search), numbers):
            print(result.line, flush=True)
            results.append(result)
    print(
        "\n| danger | jobs | won | spread | range | in the band | fights to make | CPU to make |\n" + "|---" * 8 + "|"
    )
    for danger in DANGERS:
        if found := [each for each in results if each.danger == danger]:
            print(summary(danger, found, given.fights))


if __name__ == "__main__":
    main()
