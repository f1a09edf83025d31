"""Measures the skilled bot against the plain one: `python3 packaging/run.py strength [FIGHTS] [MATCH...]`."""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from math import sqrt

from msgspec.structs import replace

from helpers.scripted import DATA
from outflank.core.engine.rounds import LAST_ROUND
from outflank.core.files.encounter import read_encounter
from outflank.core.play.game.game import Moment
from outflank.core.play.lab.fights import fight as fight_from

# Each is the same from either end.
PILLARS = "rock = [[7, 5, 2, 2], [11, 5, 2, 2], [7, 10, 2, 2], [11, 10, 2, 2], [9, 8, 2, 1]]"
ROOMS = """walls = [[7, 0, 7, 8], [7, 9, 7, 17], [13, 0, 13, 8], [13, 9, 13, 17]]
doors = [{ wall = [7, 8, 7, 9] }, { wall = [13, 8, 13, 9] }]"""
HILL = "heights = [{ area = [8, 4, 4, 9], level = 1 }]\nrough = [[6, 6, 2, 5], [12, 6, 2, 5]]"
MATCHES = {
    "open": ("glory", ""),
    "pillars": ("glory", PILLARS),
    "rooms": ("glory", ROOMS),
    "hill": ("glory", HILL),
    "evade": ("evade", ""),
    "ultrablue": ("ultrablue", ""),
    "classic": ("classic", ""),
    "evade-pillars": ("evade", PILLARS),
    "ultrablue-hill": ("ultrablue", HILL),
}


@cache
def match(name, red, blue):
    preset, ground = MATCHES[name]
    text = (DATA / "mirror.toml").read_text(encoding="utf-8")
    battle = read_encounter(
        text.replace('"glory"', f'"{preset}"').replace("outdoors = true", f"outdoors = true\n{ground}")
    )
    tactics = {"red": red, "blue": blue}
    return replace(battle, figures=tuple(replace(each, tactics=tactics[each.side]) for each in battle.figures))


def fight(name, red, blue, seed):
    end = fight_from(Moment(match(name, red, blue)), seed).battle
    return end.winner, end.round


def share(wins, decided):
    part = wins / max(1, decided)
    return f"{part:.0%} ± {196 * sqrt(part * (1 - part) / max(1, decided)):.0f}"


def main():
    fights, names = int(sys.argv[1]) if sys.argv[1:] else 100, sys.argv[2:] or MATCHES
    first = 1_000_000  # seeds under this are for tuning
    print("| match | skilled as red | skilled as blue | at the round limit |\n|---|---|---|---|")
    with ProcessPoolExecutor() as pool:
        for name in names:
            cells, stalled = [], 0
            for end, (red, blue) in enumerate((("skilled", "plain"), ("plain", "skilled"))):
                seeds = range(first + end * fights, first + (end + 1) * fights)
                results = list(pool.map(fight, [name] * fights, [red] * fights, [blue] * fights, seeds, chunksize=5))
                winners = [winner for winner, _ in results if winner]
                cells.append(share(winners.count(("red", "blue")[end]), len(winners)))
                stalled += sum(rounds >= LAST_ROUND for _, rounds in results)
            print(f"| {name} | {' | '.join(cells)} | {stalled} of {2 * fights} |", flush=True)
        if sys.argv[2:]:
            return
        seeds = range(first, first + fights)
        cautious = list(
            pool.map(fight, ["open"] * fights, ["cautious"] * fights, ["cautious"] * fights, seeds, chunksize=5)
        )
    stalled = sum(rounds >= LAST_ROUND for _, rounds in cautious)
    longest = max(rounds for _, rounds in cautious)
    print(f"Cautious against cautious: {stalled} of {fights} at the limit; the longest took {longest} rounds.")


if __name__ == "__main__":
    main()
