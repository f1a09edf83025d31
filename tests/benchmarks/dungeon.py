"""The dungeon's part of the benchmark: a 6-against-6 fight among 40 waiting groups, against the same fight alone."""

import time
from statistics import median

from msgspec.structs import replace

from helpers.scripted import battle, man, monster
from outflank.core.play.game.bot_player import BotPlayer
from outflank.core.play.game.game import Game, Moment
from outflank.core.play.lab.outcome import outcome_of

FIGURES, RUNS, FIGHTS, LIMIT = 300, 5, 10, 1.5


def level(dark):
    """A hall, with a passage from it to 40 rooms. Half of them have a shut door, and half an open doorway."""
    walls = [[0, 0, 80, 0], [0, 0, 0, 54], [80, 0, 80, 54], [0, 54, 80, 54], [18, 0, 18, 12], [0, 14, 78, 14]]
    doors, rooms = [], []
    for row in range(4):
        top = 14 + 10 * row
        walls += [[0, top, 78, top], [77, top, 77, top + 8], [70, top + 8, 77, top + 8]]
        for left in range(0, 70, 7):
            walls += [[left + 7, top, left + 7, top + 8], [left, top + 8, left + 3, top + 8]]
            walls += [[left + 4, top + 8, left + 7, top + 8]]
            doors += [{"wall": [left + 3, top + 8, left + 4, top + 8]}] * (left % 14 == 0)
            rooms.append((left, top))
    party = [man(f"Man {n}", (3, 3 + n), hp=8, armor="chain", lantern=dark and n == 2) for n in range(6)]
    orcs = [monster(f"Orc {n}", (12, 3 + n), hp=5, ac=6, infravision=True) for n in range(6)]
    waiting = []
    for n in range(FIGURES - 12):
        (left, top), place = rooms[n % 40], n // 40
        keys = {"group": f"Room {n % 40 + 1}", "waiting": True, "morale": 7, "lantern": dark and not place}
        waiting.append(monster(f"Goblin {n}", (left + 1 + place % 4, top + 2 + place // 4), **keys))
    plan = {"width": 80, "height": 54, "outdoors": False, "dark": dark, "walls": walls, "doors": doors}
    return battle(*party, *orcs, *waiting, map=plan)


def timed(work, *about):
    start = time.process_time()
    count = work(*about)
    return 1000 * (time.process_time() - start) / count


def bots_at_the_table(start, seed):
    """Plays a fight, a moment at a time, and counts the moments."""
    game = Game.of(start, seed)
    game.fight()
    player = BotPlayer(game)
    while player.step(lambda _: True):
        pass
    return game


def orders(start, seed):
    """All that the bots tell a game to do in a fight, so that it can be done again without their thinking."""
    given, game = [], Game.of(start, seed)
    for name in ("fight", "act", "end_turn", "answer"):
        do = getattr(game, name)
        setattr(game, name, lambda *about, name=name, do=do: (given.append((name, about)), do(*about)))
    game.fight()
    player = BotPlayer(game)
    while player.step(lambda _: True):
        pass
    return given


def people_at_the_table(start, seed, given):
    game = Game.of(start, seed)
    for name, about in given:
        getattr(game, name)(*about)
    return len(given)


def in_the_lab(start, seed):
    for number in range(FIGHTS):
        outcome_of(Moment(start), "party", FIGHTS * seed + number)
    return FIGHTS


def main():
    for dark in (False, True):
        among = level(dark)
        alone = replace(among, figures=among.figures[:12])
        given = [orders(alone, seed) for seed in range(RUNS)]
        jobs = {
            "a person's step": lambda start, seed, given=given: people_at_the_table(start, seed, given[seed]),
            "a bot's step": lambda start, seed: len(bots_at_the_table(start, seed).moments),
            "a fight in the lab": in_the_lab,
        }
        for what, job in jobs.items():
            times = [[], []]
            for seed in range(RUNS):
                for start in (among, alone):  # whichever came second would otherwise find the bots' caches warm
                    job(start, seed)
                for kept, start in zip(times, (among, alone), strict=True):
                    kept.append(timed(job, start, seed))
            ours, baseline = map(median, times)
            ratio = median(one / other for one, other in zip(*times, strict=True))
            what = f"{what}, 40 groups waiting{', dark' * dark}"
            verdict = "ok" if ratio <= LIMIT else "MISSED"
            print(f"{what:<44}{ours:8.2f} ms {baseline:8.2f} ms {'alone':<20}{ratio:5.2f}× (limit {LIMIT}×) {verdict}")


if __name__ == "__main__":
    main()
