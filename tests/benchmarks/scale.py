"""What a battle of ten times the usual size costs, beside the usual one. Times are of the processor."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from random import Random

from benchmarks import crowd
from helpers.scripted import battle, man
from outflank.core.engine.verbs import refusal
from outflank.core.files.opening import open_game, save_game
from outflank.core.model.battle import Action
from outflank.core.play.game.game import Game

# Figures, squares along a side, wall segments, steps of history.
USUAL, TENFOLD = (20, 32, 200, 1_000), (200, 100, 2_000, 10_000)
MOST_MEMORY = 500
REPEATS = 40


def step(game):
    """Make one attack on the figure opposite, or else end the turn."""
    if game.request:
        return game.answer(None)
    blows = (Action("attack", each.id, each.id ^ 1) for each in game.battle.figures if not each.spent.attacks)
    turn = game.battle.turn
    able = (each for each in blows if "melee" in turn.allows and turn.includes(game.scene[each.figure]))
    blow = next((each for each in able if not refusal(game.scene, each)), None)
    return game.act(blow) if blow else game.end_turn()


def long_fight(figures, side, walls, steps):
    """A long game between pairs who are too tough to fall, south of a maze."""
    random, across = Random(1), side // 5
    pairs = [(1 + n % across * 5, side // 2 + 1 + n // across * 3) for n in range(figures // 2)]
    men = [
        man(f"{name} {n}", (x + east, y), "EW"[east], name, armor="chain", hp=999)
        for n, (x, y) in enumerate(pairs)
        for east, name in enumerate(("Man", "Orc"))
    ]
    corners = [(random.randrange(side), random.randrange(side // 2 - 1), random.randrange(2)) for _ in range(walls)]
    maze = [[x, y, x + east, y + 1 - east] for x, y, east in corners]
    game = Game.of(battle(*men, map={"width": side, "height": side, "walls": maze}), 1)
    game.fight()
    while len(game.moments) < steps:
        step(game)
    return game


def timed(work, repeats=1, clock=time.process_time):
    def once():
        start = clock()
        work()
        return (clock() - start) * 1000

    return statistics.median(once() for _ in range(repeats))


def measure(path):
    """Time the work on one saved battle. It has a process of its own, so that the memory is this battle's."""
    from PySide6.QtWidgets import QApplication

    from outflank.core.files.storage.autosaver import Autosaver
    from outflank.gui.base import theme, user_data
    from outflank.gui.cli import app as commands
    from outflank.gui.window.window import Window

    def shown(action):
        action()
        app.processEvents()
        app.processEvents()

    def autosaved():
        saver.note(game, window.documents.origin)
        saver.wait()

    def after_a_step(work, clock):
        return statistics.median(step(game) or timed(work, 1, clock) for _ in range(REPEATS))

    def printed(sheet):
        commands(["print", str(path), "--sheet", sheet, "-o", str(path.with_suffix(".pdf"))], standalone_mode=False)

    user_data.folder = lambda: path.parent
    theme.install(app := QApplication([]))
    window = Window(Game.of(battle(), 1))
    shown(window.show)
    found = {"opening, to a painted board": timed(lambda: shown(lambda: window.documents.open(path)))}
    game, saver = window.controller.game, Autosaver(path.with_suffix(".autosave"), print)
    found["saving"] = timed(window.documents.save, 5)
    found["undo, to a painted board"] = timed(lambda: shown(window.commands["undo"].trigger), REPEATS)
    game.go_to(len(game.moments))
    found["first autosave, on its thread"] = timed(autosaved)
    found["autosave of a step, the window's share"] = after_a_step(autosaved, time.thread_time)
    found["autosave of a step, in all"] = after_a_step(autosaved, time.process_time)
    for sheet in ("summary", "report"):
        found[f"opening and printing the {sheet}"] = timed(lambda sheet=sheet: printed(sheet))
    found["recovery"] = timed(lambda: open_game(saver.path), 3)
    return {"times": found, "memory": peak_memory()}


def peak_memory():
    """This process's peak memory in MB, or 0 where the system does not tell it."""
    if (status := Path("/proc/self/status")).exists():
        return next(int(line.split()[1]) for line in status.read_text().splitlines() if "VmHWM" in line) / 1024
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return 0


def measured(size):
    with tempfile.TemporaryDirectory() as folder:
        save_game(long_fight(*size), path := Path(folder) / "long.outflank")
        with zipfile.ZipFile(path) as saved:
            job = saved.getinfo("battle.json").file_size
        environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ}
        command = [sys.executable, "-m", "benchmarks.scale", path]
        child = subprocess.run(command, stdout=subprocess.PIPE, env=environment, check=True)
    return {"job": job, **json.loads(child.stdout.splitlines()[-1])}


def main():
    def line(what, large, small, unit, verdict, met):
        print(f"{what:<44}{large:8.2f} {unit} {small:8.2f} {unit} {'a tenth the size':<20}{verdict}", end=" ")
        print("ok" if met else "MISSED")

    crowd.blows()
    usual, tenfold = measured(USUAL), measured(TENFOLD)
    growth = tenfold["job"] / usual["job"]  # of the history, unpacked
    for what, large in tenfold["times"].items():
        ratio = large / max(usual["times"][what], 0.001)
        line(what, large, usual["times"][what], "ms", f"{ratio:5.2f}× (limit {growth:.1f}×)", ratio <= growth)
    memory = tenfold["memory"]
    line("peak memory", memory, usual["memory"], "MB", f"(limit {MOST_MEMORY} MB)", memory < MOST_MEMORY)


if __name__ == "__main__":
    print(json.dumps(measure(Path(sys.argv[1])))) if sys.argv[1:] else main()
