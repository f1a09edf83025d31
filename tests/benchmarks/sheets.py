"""Prints the CPU time of each sheet for a great battle, beside that for a quarter of it, and its longest slice."""

import random
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from msgspec.structs import replace

from helpers.scripted import battle, man, monster
from outflank.core.board.squares import shifted
from outflank.core.model.battle import Event
from outflank.core.play.game.game import Game, Moment
from outflank.gui.sheets.paper import without_a_window, writing_pdf
from outflank.gui.sheets.print_job import PrintJob, laying_out

ORDERS = {name: PrintJob(name) for name in ("summary", "key", "report", "party", "map", "counters", "rules")}
ORDERS["players' report"] = PrintJob("report", players=True)


def great_game(side):
    """A made-up game. On 100 squares a side it has 200 figures, 2,000 walls, and 10,000 steps in 50 rounds."""
    chance, figures = random.Random(1), side * side // 50
    places = [(x, y) for x in range(1, side - 1) for y in range(1, side - 1)]
    walls = [[x, y, x + n % 2, y + 1 - n % 2] for n, (x, y) in enumerate(chance.sample(places, 10 * figures))]
    roster = [(man, monster)[n % 2](f"Figure {n}", at, hp=60) for n, at in enumerate(chance.sample(places, figures))]
    now = battle(*roster, map={"width": side, "height": side, "walls": walls})
    moments = [Moment(now)]
    for step in range(50 * figures):
        everyone, round = list(now.figures), step // figures + 1
        actor, target = everyone[step % figures], chance.choice(everyone[1 - step % 2 :: 2])
        to, events = shifted(actor.at, chance.randrange(8)), ()
        if chance.random() < 0.5 and not target.down:
            lost, faces = min(target.hp, chance.randint(1, 4)), chance.randint(4, 16)
            everyone[target.id] = replace(target, hp=target.hp - lost)
            hit = Event("hit", "A hit.", (), round, actor.id, target.id, amount=17, hits_in_20=faces)
            events = (
                hit,
                Event("damage" if lost < target.hp else "down", "", (), round, actor.id, target.id, amount=lost),
            )
        elif now.map.holds(to) and not actor.down:
            everyone[actor.id] = replace(actor, at=to)
            events = (Event("move", "A move.", (), round, actor.id, at=to, path=(actor.at, to)),)
        now = replace(now, figures=tuple(everyone), round=round)
        moments.append(Moment(now, "", events))
    return Game(moments, 1, len(moments) - 1)


def measure(game, order, path):
    """The CPU time of laying out and writing a sheet, its longest stretch without a pause, and its pages."""
    made = []

    def work():
        made.append((yield from laying_out(game, order)))
        yield
        yield from writing_pdf(made[0], path)

    times = [time.process_time(), *(time.process_time() for _ in work()), time.process_time()]
    return times[-1] - times[0], max(b - a for a, b in pairwise(times)), len(made[0].pages)


def main():
    without_a_window()
    quarter, whole = great_game(50), great_game(100)
    print(f"{'sheet':16}{'a quarter':>22}{'the whole':>22}   ratio (4 is in proportion), and the longest slice")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "sheet.pdf"
        measure(quarter, PrintJob(), path)  # loads the fonts
        for name, order in ORDERS.items():
            (less, _, few), (more, longest, many) = (measure(game, order, path) for game in (quarter, whole))
            sizes = f"{less:9.2f} s {few:4} pages{more:9.2f} s {many:4} pages"
            print(f"{name:16}{sizes}{more / less:8.1f}{longest:8.2f} s", flush=True)


if __name__ == "__main__":
    main()
