"""Prints each speed figure beside its baseline from the same run: `python3 packaging/run.py bench`."""

import compileall
import os
import platform
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from fractions import Fraction
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["XDG_DATA_HOME"] = tempfile.mkdtemp()

import icepool
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsSimpleTextItem, QGraphicsView

from benchmarks import dungeon, lab, scale
from helpers.scripted import battle, man, monster
from outflank.core.board import squares
from outflank.core.engine import attack, profile
from outflank.core.model import dice
from outflank.core.model.battle import Action
from outflank.core.play.game.bot_player import BotPlayer
from outflank.core.play.game.game import Game
from outflank.core.play.odds import outcomes
from outflank.core.play.odds.actions import odds
from outflank.core.rules.rulesets import scene_of
from outflank.core.work import finish
from outflank.gui.base import theme
from outflank.gui.window.window import Window

WINDOW = (1440, 900)
LAUNCHES, FRAMES = 9, 300

# Both programs leave as soon as their first paint is done, and print their peak memory in kB.
LEAVE = """
import os, sys
def leave():
    try:
        import resource
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (1024 if sys.platform == "darwin" else 1)
        if os.path.exists("/proc/self/status"):  # Linux's ru_maxrss starts from the parent's
            peak = next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM"))
    except ImportError:
        peak = 0
    print(peak, flush=True)
    os._exit(0)
"""
BARE = f"""{LEAVE}
from PySide6.QtWidgets import QApplication, QMainWindow
class Bare(QMainWindow):
    def paintEvent(self, event):
        leave()
app = QApplication([]); window = Bare(); window.resize{WINDOW}; window.show(); app.exec()
"""
OURS = f"""{LEAVE}
from outflank.gui.main import collect_less_often, main
collect_less_often()  # as `main` does before it imports the board
from outflank.gui.board.view import Board
paint = Board.paintEvent
Board.paintEvent = lambda self, event: (paint(self, event), leave())
main()
"""


def report(what, ours, baseline, unit, against, limit):
    ratio = ours / baseline
    verdict = "ok" if ratio <= limit else "MISSED"
    print(
        f"{what:<44}{ours:8.2f} {unit:<3}{baseline:8.2f} {unit:<3}{against:<20}{ratio:5.2f}× (limit {limit}×) {verdict}"
    )


def timed(work):
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def launch():
    # As after any install or first run, even where Python is told not to keep bytecode.
    for folder in ("core", "gui", "resources"):
        compileall.compile_dir(Path(__file__).parents[2] / folder, quiet=1)
    seconds, peak = {BARE: [], OURS: []}, {}
    for _ in range(LAUNCHES + 1):
        for program, times in seconds.items():
            start = time.perf_counter()
            peak[program] = int(subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout)
            times.append(time.perf_counter() - start)
    ours, bare = (statistics.median(seconds[program][1:]) for program in (OURS, BARE))
    report("launch to a painted board", ours, bare, "s", "bare window", 4)
    megabytes = peak[OURS] / 1024
    figures = f"{megabytes:8.0f} MB {peak[BARE] / 1024:8.0f} MB {'bare window':<20}"
    print(f"{'memory at launch':<44}{figures}(limit 200 MB) {'ok' if megabytes < 200 else 'MISSED'}")


def great_battle():
    """A hundred pairs in melee on 100×100, with walls, rock and a mix of weapons."""
    chance, figures = random.Random(1), []
    for number in range(100):
        x, y = 25 + number % 10 * 5, 28 + number // 10 * 4
        weapon = ("sword", "spear", "halberd", "bow", "axe")[number % 5]
        gap = 2 if weapon in ("halberd", "bow") else 1
        figures.append(man(f"Man {number}", (x, y), weapon=weapon, armor="leather", hp=8, oil=1))
        figures.append(man(f"Orc {number}", (x + gap, y), "W", "orcs", armor="chain", shield="small", hp=8))
    walls = [
        [x := chance.randrange(90), y := chance.randrange(24), x + chance.randint(1, 9), y + chance.randrange(3)]
        for _ in range(60)
    ]
    rock = [[chance.randrange(95), 72 + chance.randrange(24), 4, 3] for _ in range(30)]
    return battle(*figures, map={"width": 100, "height": 100, "walls": walls, "rock": rock})


def stock_view():
    """200 tokens, each an ellipse with a label, a facing mark and a health bar, and no cache."""
    scene = QGraphicsScene()
    for number in range(200):
        x, y = number % 20 * 42, number // 20 * 60
        token = scene.addEllipse(x, y, 34, 34, QPen(QColor("white"), 2), QColor("steelblue"))
        QGraphicsSimpleTextItem(f"O{number}", token).setPos(x + 5, y + 9)
        scene.addPolygon(
            [QPointF(x + 32, y + 11), QPointF(x + 40, y + 17), QPointF(x + 32, y + 23)], brush=QColor("steelblue")
        )
        scene.addRect(x + 4, y + 37, 26, 4, brush=QColor("green"))
    view = QGraphicsView()
    scene.setParent(view)
    view.setScene(scene)
    view.setRenderHint(QPainter.RenderHint.Antialiasing)
    view.resize(880, 680)
    view.show()
    return view


def frames(app):
    window, stock = Window(Game.of(great_battle(), 1)), stock_view()
    window.resize(*WINDOW)
    window.show()
    board, controller, left, none = window.board, window.controller, Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
    figures = controller.battle.figures

    def mouse(kind, at, button=none, held=none):
        app.sendEvent(board, QMouseEvent(kind, at, board.mapToGlobal(at), button, held, Qt.KeyboardModifier.NoModifier))
        # Twice, since laying the card out is what asks for its repaint.
        app.processEvents()
        app.processEvents()

    def repaint_stock():
        stock.viewport().update()
        app.processEvents()

    def rest():
        app.processEvents()
        while board.frame.idle.busy or window.cards.action.idle.busy:
            app.processEvents()

    def measure(what, points, held=none):
        ours, theirs = [], []
        for number, at in enumerate(points):
            ours.append(timed(lambda at=at: mouse(QEvent.Type.MouseMove, at, held=held)))
            if number % 10 == 0:
                theirs.append(timed(repaint_stock))
        report(
            f"{what}, 95th percentile",
            statistics.quantiles(ours, n=20)[-1],
            statistics.median(theirs),
            "ms",
            "200 stock tokens",
            1,
        )

    def dragged(what, start, points):
        mouse(QEvent.Type.MouseButtonPress, start, left, left)
        measure(what, points, left)
        if board.pointer.drag:
            mouse(QEvent.Type.MouseMove, start + QPointF(0, 2 * board.camera.scale), held=left)
            began, longest = time.process_time(), 0
            while board.frame.idle.busy:
                longest = max(longest, timed(app.processEvents))
            found = f"{len(board.frame.surveys.threats)} threats in idle time"
            print(f"{f'  then {found}':<44}{time.process_time() - began:8.2f} s, the longest frame {longest:.0f} ms")
        board.pointer.cancel()

    for zoom, notches in (("whole map", 0), ("close up", 9)):
        board.fit()
        if notches:
            board.zoom(1.2**notches)
        pixel, mover = board.camera.pixel, figures[108]
        seen = [each for each in figures if board.rect().contains(pixel(each.centre).toPoint())]
        controller.select(None)
        rest()
        measure(f"hover, {zoom}", [pixel(seen[number * 7 % len(seen)].centre) for number in range(FRAMES)])
        controller.select(mover.id, mover.id + 1)
        rest()
        x, y = mover.centre
        ring = [(x + step % 11 - 5, y + step // 11 % 9 - 4) for step in range(FRAMES)]
        dragged(f"drag, {zoom}", pixel(mover.centre), [pixel(at) for at in ring])
        controller.select(figures[106].id, figures[107].id)  # a bow, whose chances cover thousands of squares
        rest()
        start = pixel((x + 0.5, y + 2))
        dragged(
            f"pan, {zoom}",
            start,
            [start + QPointF(abs(step * 6 % 600 - 300), abs(step * 3 % 400 - 200)) for step in range(FRAMES)],
        )


def by_icepool():
    """A sword with STR +2 at +4 to hit, against chain (absorb 1) with defence 14 and 12 hp."""

    def damage(natural):
        if natural == 20:
            return icepool.d6 + 2 + (icepool.d6 - 1).clip(0, None)
        return icepool.d6 + 2 if natural > 1 and natural + 4 >= 14 else 0

    lost = icepool.d20.map(damage).clip(None, 12)
    return {loss: Fraction(ways, lost.denominator()) for loss, ways in lost.items()}


def exact_odds():
    duel = battle(
        man("Ada", (5, 5), level=4, str=16),
        man("Bo", (6, 5), "W", "foes", armor="chain", shield="small", hp=12),
        monster("Orc", (15, 15)),
    )

    def by_engine():
        for cached in (attack.hit_table, outcomes.falls_of, dice.totals, squares._off_ahead):
            cached.cache_clear()
        profile._PROFILES.clear()
        return finish(odds(scene_of(duel), Action("attack", 0, 1))).damage

    assert by_engine() == by_icepool()
    pairs = [(timed(by_engine), timed(by_icepool)) for _ in range(FRAMES)]
    ours, theirs = (statistics.median(times) for times in zip(*pairs, strict=True))
    report("one attack's exact odds, uncached", ours, theirs, "ms", "icepool", 2)


def bots():
    """The slowest turn of a side of twenty, in whole fights under each preset."""
    arms = ({"shield": "large"}, {"weapon": "spear"}, {"weapon": "halberd"}, {"weapon": "bow"}, {"oil": 1})
    figures = [
        man(f"{side} {n}", (x + n // 10 * back, 5 + n % 10), facing, side, hp=7, armor="leather", **arms[n % 5])
        for side, x, back, facing in (("red", 9, -1, "E"), ("blue", 20, 1, "W"))
        for n in range(20)
    ]
    for preset in ("glory", "evade", "ultrablue", "classic"):
        slowest = {}
        for tactics in ("plain", "skilled"):
            armies = battle(*({**each, "tactics": tactics} for each in figures), rules=preset, map={"width": 30})
            game, spent = Game.of(armies, 1), Counter()
            game.fight()
            player = BotPlayer(game)
            while turn := game.battle.turn:
                # Under personal initiative a side's turn is all of its figures' turns in the round.
                key = game.battle.round, turn.side, turn.step
                spent[key] += timed(lambda player=player: player.step(lambda _: True)) / 1000
            slowest[tactics] = max(spent.values())
        figures_of = f"{slowest['skilled']:8.2f} s  {slowest['plain']:8.2f} s  {'the plain bot':<20}"
        verdict = "ok" if slowest["skilled"] <= 1 else "MISSED"
        print(f"{f'slowest turn of 20 bots, {preset}':<44}{figures_of}(limit 1 s) {verdict}")


def main():
    machine = f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    print(f"{machine}, {os.environ['QT_QPA_PLATFORM']}")
    parts = ("launch", "frames", "odds", "bots", "lab", "worker", "scale", "dungeon", "paper", "pauses")
    wanted = sys.argv[1:] or parts
    if "launch" in wanted:
        launch()
    if "odds" in wanted:
        exact_odds()
    if "bots" in wanted:
        bots()
    if "lab" in wanted:
        lab.speed()
    if "worker" in wanted:
        lab.memory()
    if "scale" in wanted:
        scale.main()
    if "dungeon" in wanted:
        dungeon.main()
    if "paper" in wanted:
        subprocess.run([sys.executable, "-m", "benchmarks.sheets"], check=True)
    if "pauses" in wanted:
        subprocess.run([sys.executable, "-m", "benchmarks.pauses"], check=True)
    if "frames" in wanted:
        app = QApplication([])
        theme.install(app)
        frames(app)


if __name__ == "__main__":
    main()
