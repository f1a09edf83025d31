"""What a blow costs among 600 figures, beside one among 60. With `play`, a whole fight of 1,000 beside one of 100."""

import sys
import time
from statistics import median

from helpers.scripted import battle, man
from outflank.core.engine.verbs import refusal
from outflank.core.model.battle import Action
from outflank.core.play.game.bot_player import play_out
from outflank.core.play.game.game import Game

PRESETS = ("glory", "evade", "ultrablue", "classic")
BLOWS, RUNS, LIMIT = 300, 3, 3
ARMS = ({"shield": "large"}, {"weapon": "spear"}, {"weapon": "halberd"}, {"weapon": "bow"}, {"oil": 1})


def pairs(figures, rules):
    """Pairs in melee, who are too tough to fall."""
    men = [
        man(f"{side} {n}", (1 + n % 20 * 5 + east, 1 + n // 20 * 3), "EW"[east], side, armor="chain", hp=999, morale=12)
        for n in range(figures // 2)
        for east, side in enumerate(("red", "blue"))
    ]
    return battle(*men, rules=rules, map={"width": 100, "height": 100})


def armies(figures, rules):
    """Two armies in five ranks, 40 ft apart."""
    wide = figures // 10
    men = [
        man(f"{side} {n}", (x + n // wide * back, n % wide), facing, side, hp=7, morale=9, **ARMS[n % 5])
        for side, x, back, facing in (("red", 15, -1, "E"), ("blue", 24, 1, "W"))
        for n in range(figures // 2)
    ]
    return battle(*men, rules=rules, map={"width": 40, "height": wide})


def a_blow(start):
    """The milliseconds of CPU time for a blow at the table, with its questions and the scene after it."""
    game, times = Game.of(start, 1), []
    game.fight()
    while len(times) < BLOWS:
        turn = game.battle.turn
        for blow in (Action("attack", each.id, each.id ^ 1) for each in start.figures if "melee" in turn.allows):
            if len(times) < BLOWS and not refusal(game.scene, blow):
                began = time.process_time()
                game.act(blow)
                while game.request:
                    game.answer(None)
                assert game.scene
                times.append(time.process_time() - began)
        if game.battle.turn is turn:
            game.end_turn()
    return 1000 * sum(times) / BLOWS


def blows():
    for rules in PRESETS:
        many, few = pairs(600, rules), pairs(60, rules)
        ours, baseline = map(median, zip(*((a_blow(many), a_blow(few)) for _ in range(RUNS)), strict=True))
        what, verdict = f"a blow among 600, {rules}", "ok" if ours <= LIMIT * baseline else "MISSED"
        print(f"{what:<44}{ours:8.2f} ms {baseline:8.2f} ms {'among 60':<20}", end="")
        print(f"{ours / baseline:5.2f}× (limit {LIMIT}×) {verdict}", flush=True)


def fights(presets):
    for rules in presets:
        for figures in (100, 1000):
            game, began = Game.of(armies(figures, rules), 1), time.process_time()
            play_out(game)
            seconds, steps = time.process_time() - began, len(game.moments)
            what = f"bots fight out {figures:,}, {rules}"
            print(f"{what:<44}{seconds:8.1f} s  {steps:8,} steps of {1000 * seconds / steps:.1f} ms", flush=True)


if __name__ == "__main__":
    fights(sys.argv[2:] or PRESETS) if sys.argv[1:2] == ["play"] else blows()
