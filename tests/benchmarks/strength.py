"""Measures the bots: `python3 packaging/run.py strength [FIGHTS] [matches | options | temperaments] [NAME...]`.

`matches` sets the skilled bot against the plain one, `options` counts what skilled bots use in the scenarios, and
`temperaments` plays each side of each scenario with every fixed temperament. A name picks a preset or a scenario.
"""

import argparse
import tomllib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from math import sqrt

from outflank.core import compiled

compiled.switch_on()  # before anything imports the engine

from msgspec.structs import replace  # noqa: E402

from helpers.scripted import DATA, battle  # noqa: E402
from outflank.core.engine.rounds import LAST_ROUND  # noqa: E402
from outflank.core.files.opening import open_game  # noqa: E402
from outflank.core.play.game.game import Moment  # noqa: E402
from outflank.core.play.lab.fights import fight  # noqa: E402
from outflank.core.rules.rulesets import scene_of  # noqa: E402
from outflank.resources import FOLDER  # noqa: E402

FIRST_SEED = 1_000_000  # those under it are for tuning
PRESETS = ("glory", "evade", "ultrablue", "classic")
TEMPERAMENTS = ("skilled", "berserk", "cautious", "skirmisher", "guard")
WIDTH = 20

# Each is the same from either end.
GROUNDS = {
    "open": {},
    "pillars": {"rock": [[7, 5, 2, 2], [11, 5, 2, 2], [7, 10, 2, 2], [11, 10, 2, 2], [9, 8, 2, 1]]},
    "hill": {"heights": [{"area": [8, 4, 4, 9], "level": 1}], "rough": [[6, 6, 2, 5], [12, 6, 2, 5]]},
    "ruins": {
        "walls": [[7, 2, 7, 7], [7, 10, 7, 15], [13, 2, 13, 7], [13, 10, 13, 15], [9, 5, 11, 5], [9, 12, 11, 12]]
    },
}


def _fighter(at, level, hp, armor, weapon, **keys):
    return {"at": at, "class": "fighter", "level": level, "hp": hp, "armor": armor, "weapon": weapon, **keys}


def _monster(at, hd, hp, ac, **keys):
    return {"at": at, "hd": hd, "hp": hp, "ac": ac, "move": 30, **keys}


# Each as it stands at the west end.
TROOPS = {
    "soldiers": [
        {key: value for key, value in each.items() if key != "name"}
        for each in tomllib.loads((DATA / "mirror.toml").read_text(encoding="utf-8"))["figure"]
        if each["side"] == "red"
    ],
    "adventurers": [
        _fighter([4, 7], 4, 22, "plate", "sword", shield="large", str=16),
        _fighter([4, 8], 3, 17, "chain", "battle-axe", **{"class": "dwarf"}),
        _fighter([4, 9], 3, 13, "chain", "mace", shield="small", **{"class": "cleric"}),
        _fighter([3, 8], 2, 9, "leather", "long-spear"),
        _fighter([3, 10], 3, 8, "leather", "short-sword", dex=16, **{"class": "thief"}),
        _fighter([2, 7], 2, 8, "leather", "bow", spare=["short-sword"], dex=13),
    ],
    "war band": [
        _monster([3, 8], "4+1", 19, 5, size=2, attacks=["1d10"], morale=10),
        *[_monster([4, y], "1+1", 6, 6, humanoid=True, weapon="sword", morale=10) for y in (6, 7, 10, 11)],
        *[_monster([2, y], "2", 9, 5, humanoid=True, weapon="spear", morale=10) for y in (7, 10)],
    ],
}
# The bot was tuned on the first alone.
MATCHES = (("soldiers", "open"), ("adventurers", "pillars"), ("war band", "hill"), ("adventurers", "ruins"))

# The kind of log line that shows each use of an option. The others are counted by the rule that a blow cites.
SHOWN_BY = {
    "options.hold": "stance", "options.intercept": "reaction", "options.riposte": "reaction", "options.block": "save",
    "options.parry": "save", "options.guard": "stance", "options.hold-missile": "stance", "options.evade": "stance",
    "options.brace": "stance", "options.charge": "move", "options.double-move": "move", "traits.sword": "stance",
    "traits.bow": "stance", "reach.fend": "reaction", "cloven-shield.negate": "reaction",
}  # fmt: skip


@cache
def match(preset, troops, ground, clever):
    figures = []
    for side in ("red", "blue"):
        for number, keys in enumerate(TROOPS[troops], 1):
            x, y = keys["at"]
            place = {"at": [x, y], "facing": "E"}
            if side == "blue":
                place = {"at": [WIDTH - x - keys.get("size", 1), y], "facing": "W"}
            tactics = "skilled" if side == clever else "plain"
            figures.append(keys | place | {"name": f"{side} {number}", "side": side, "tactics": tactics})
    return Moment(battle(*figures, rules=preset, map={"width": WIDTH, "height": 17, **GROUNDS[ground]}))


def play_match(preset, troops, ground, number):
    """Whether the skilled bot won, with None for a draw, and whether the fight reached the round limit."""
    clever = ("red", "blue")[number % 2]
    end = fight(match(preset, troops, ground, clever), FIRST_SEED + number).battle
    return end.winner and end.winner == clever, end.round >= LAST_ROUND


@cache
def scenario(name, side=None, tactics=None):
    """A scenario as it is written, or with one side played in one way. Only a guard keeps its post."""
    start = open_game(FOLDER / "scenarios" / f"{name}.toml").battle
    figures = [
        replace(each, tactics=tactics, guards=each.guards if tactics == "guard" else None)
        if each.side == side
        else each
        for each in start.figures
    ]
    return Moment(replace(start, figures=tuple(figures)))


def play_scenario(name, side, tactics, number):
    """The winner, whether the fight reached the round limit, and how often each option was used."""
    result, used = fight(scenario(name, side, tactics), FIRST_SEED + number), Counter()
    for event in result.events:
        for rule in event.rules:
            blow = event.hits_in_20 and rule.startswith("options.") and rule not in SHOWN_BY
            used[rule] += bool(blow or SHOWN_BY.get(rule) == event.kind)
    return result.battle.winner, result.battle.round >= LAST_ROUND, +used


def share(wins, decided):
    part = wins / max(1, decided)
    return f"{part:.0%} ± {196 * sqrt(part * (1 - part) / max(1, decided)):.0f}"


def each_fight(pool, play, fights, *about):
    return list(pool.map(play, *([each] * fights for each in about), range(fights), chunksize=10))


def matches(pool, fights, names):
    print("| preset |", " | ".join(f"{troops}, {ground}" for troops, ground in MATCHES), "| untuned, together |")
    print("|---" * (len(MATCHES) + 2) + "|")
    stalled = total = 0
    for preset in names or PRESETS:
        results = [each_fight(pool, play_match, fights, preset, *each) for each in MATCHES]
        stalled, total = stalled + sum(late for each in results for _, late in each), total + fights * len(results)
        decided = [[won for won, _ in each if won is not None] for each in results]
        decided.append([won for each in decided[1:] for won in each])
        print(f"| {preset} |", " | ".join(share(sum(each), len(each)) for each in decided), "|", flush=True)
    print(f"{stalled} of {total} fights reached the round limit.")


def scenario_names(names):
    return names or sorted(file.stem for file in (FOLDER / "scenarios").glob("*.toml"))


def options(pool, fights, names):
    used, chances, stalled = Counter(), Counter(), 0
    for name in scenario_names(names):
        results = each_fight(pool, play_scenario, fights, name, None, None)
        print(name, dict(Counter(winner for winner, _, _ in results)), flush=True)
        stalled += sum(late for _, late, _ in results)
        used += sum((each for _, _, each in results), Counter())
        chances.update(dict.fromkeys(scene_of(scenario(name).battle).rules.in_force, fights))
    print("| rule | uses in 100 fights in which it is in force |\n|---|---|")
    for rule in sorted(used.keys() | SHOWN_BY.keys()):
        print(f"| {rule} | {100 * used[rule] / max(1, chances[rule]):.0f} |")
    print(f"{stalled} fights reached the round limit.")


def temperaments(pool, fights, names):
    print("| scenario | side |", " | ".join(TEMPERAMENTS), "|\n" + "|---" * (len(TEMPERAMENTS) + 2) + "|")
    for name in scenario_names(names):
        for side in scenario(name).battle.sides:
            results = [each_fight(pool, play_scenario, fights, name, side, each) for each in TEMPERAMENTS]
            wins = [sum(winner == side for winner, _, _ in each) for each in results]
            print(f"| {name} | {side} |", " | ".join(share(each, fights) for each in wins), "|", flush=True)


def main():
    tables = {each.__name__: each for each in (matches, options, temperaments)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fights", type=int, nargs="?", default=100)
    parser.add_argument("table", choices=tables, nargs="?", default="matches")
    parser.add_argument("names", nargs="*")
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    with ProcessPoolExecutor(given.jobs) as pool:
        tables[given.table](pool, given.fights, given.names)


if __name__ == "__main__":
    main()
