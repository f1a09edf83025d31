"""The longest that each command and gesture keeps the window from its events, in CPU time of the window's thread.

`python -m benchmarks.pauses [BATTLE ...] [--only DEED ...]`, with `tests` on the path.
"""

import argparse
import base64
import compileall
import json
import os
import tempfile
import time
from functools import partial
from pathlib import Path
from random import Random

from outflank.gui.main import collect_less_often

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QEvent, QObject, QPoint, QTimer
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMessageBox

from benchmarks import dungeon, scale
from helpers.scripted import battle, man, monster
from helpers.window_user import RIGHT, Referee
from outflank.core.files.opening import FIRST_ENCOUNTER, open_game, save_game
from outflank.core.play.game.bot_player import BotPlayer
from outflank.core.play.game.game import Game
from outflank.gui.base import theme, user_data
from outflank.gui.base.idle import IdleRunner
from outflank.gui.base.waiting import ProgressDialog
from outflank.gui.features.recovery.autosave import Autosave, Recovery
from outflank.gui.paint.pictures import encoded
from outflank.gui.session import file_prompts
from outflank.gui.window.window import Window

LIMIT = 0.2  # seconds
FOLLOWED = 1.5  # seconds of CPU time for which the work that a deed sets going is watched
FOLDER = Path(tempfile.gettempdir()) / "outflank-pauses"  # keeps the huge battle, which is slow to make


def fought(start, steps):
    game = Game.of(start, 1)
    game.fight()
    player = BotPlayer(game)
    while len(game.moments) < steps or game.request:
        player.step(lambda _: True)
    return game


def exploring():
    game = Game.of(dungeon.level(dark=True), 1)
    game.fight()
    game.declare(game.battle.figures[0].side)
    game.explore()
    return game


def huge():
    if not (path := FOLDER / "huge.outflank").exists():
        save_game(scale.long_fight(*scale.TENFOLD), path)
    return open_game(path)


BATTLES = {
    "usual": lambda: fought(open_game(FIRST_ENCOUNTER).battle, 20),
    "hydra": lambda: fought(
        battle(monster("Hydra", (5, 5), hd="12", hp=96, attacks=["1d10"] * 12), man("Ada", (6, 5), "W", hp=80)), 0
    ),
    "level": lambda: fought(dungeon.level(dark=True), 20),
    "exploring": exploring,
    "huge": huge,
}


def big_files(folder):
    """Writes 2,000 stat blocks, a table of 5,000 creatures, and a map with 3,000 walls and a large image."""
    random = Random(1)
    line = "{} Beast{}s: AC 5, HD 2+1, #AT 2 claws/1 bite, D 1-3/1-3/2-8 + poison, MV 90' (30'), Save F2, ML 8\n\n"
    (folder / "blocks.txt").write_text("".join(line.format(n % 5 + 2, n) for n in range(2000)))
    rows = (f"Beast {n},{n % 9},{n % 7 + 1},1d6/1d4,120,8\n" for n in range(5000))
    (folder / "table.csv").write_text("name,ac,hd,damage,move,morale\n" + "".join(rows))
    corners = ((random.uniform(0, 99), random.uniform(0, 69)) for _ in range(3000))
    grain = random.randbytes(500 * 350 * 4)
    picture = QImage(grain, 500, 350, QImage.Format.Format_RGB32).scaled(7000, 4900)
    plan = {
        "format": 0.3,
        "resolution": {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 100, "y": 70}, "pixels_per_grid": 70},
        "line_of_sight": [[{"x": x, "y": y}, {"x": x + random.random(), "y": y + 1}] for x, y in corners],
        "image": base64.b64encode(encoded(picture, "png")).decode(),
    }
    (folder / "map.dd2vtt").write_text(json.dumps(plan))


class Meter(QObject):
    """Times the stretches between two turns of the event loop. It also dismisses any question that would wait."""

    def __init__(self):
        super().__init__()
        self.restart()
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self.served)
        self._timer.start()

    def restart(self):
        self.longest, self._last = 0, time.thread_time()

    def served(self):
        self.longest = max(self.longest, time.thread_time() - self._last)
        self._last = time.thread_time()
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            discard = box.button(QMessageBox.StandardButton.Discard)
            discard.click() if discard else box.reject()
        elif box and not isinstance(box, ProgressDialog):
            box.close()


class Sitting:
    """One window, which is put back on the same game after every deed."""

    def __init__(self, game, folder, meter):
        self.start, self.folder, self.meter = game, folder, meter
        self.window = window = Window(Game.of(battle(), 1))
        self.user, self.autosave = Referee(window, None), Autosave(window.shell)
        window.resize(1366, 768)
        window.show()
        self.one = self.other = None
        self.put_back()

    def settle(self, most=FOLLOWED):
        until, runners = time.thread_time() + most, self.window.findChildren(IdleRunner)
        for _ in range(3):
            QApplication.processEvents()
        while time.thread_time() < until and any(each.busy for each in runners):
            QTest.qWait(1)
            runners = self.window.findChildren(IdleRunner)

    def put_back(self):
        window, controller, start = self.window, self.window.controller, self.start
        controller.halted.emit()
        for name, action in window.commands.items():
            if action.isChecked() and name in ("replay", "players", "fog", "dark", "danger", "log", "draw"):
                action.trigger()
        if window.replay.playing:
            window.replay.toggle()
        for each in QApplication.topLevelWidgets():
            if each is not window and each.isVisible():
                each.close()
        for _ in range(3):
            window.board.step_back()
        window.shell.side_panel.show_cards()
        if controller.game.moments[-1] is not start.moments[-1] or controller.game.can_redo or controller.game.others:
            window.documents.begin(Game(start.moments, start.seed, start.cursor))
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        scene = controller.game.scene
        self.one = one = scene[min(controller.ready, default=0)]
        self.other = min(scene.enemies(one) or scene.battle.figures, key=lambda each: scene.distance(one, each))
        window.board.frame_fight()
        controller.select(one.id)
        self.settle(0.1)

    def measure(self, deed):
        self.meter.restart()
        deed()
        self.settle()
        longest = self.meter.longest
        self.put_back()
        return longest

    def deeds(self):
        user, window = self.user, self.window
        yield from ((name, action.trigger) for name, action in window.commands.items() if name != "quit")
        yield "point at an enemy", lambda: user.point(self.other.name)
        yield "click an enemy", lambda: user.click(self.other.name)
        yield "attack", self.in_turn(lambda: user.click(self.other.name), window.commands["roll"].trigger)
        yield "a figure's menu", lambda: user.click(self.one.name, RIGHT)
        yield "drag a figure", self.drag
        yield "drag everyone", self.in_turn(window.commands["select-all"].trigger, self.drag)
        yield "end the fight", self.end_the_fight
        yield "pan", self.in_turn(*[self.pan] * 5)
        yield "drag the timeline", self.in_turn(*(partial(self.scrub, share) for share in (0.5, 0.1, 0.9, 0)))
        yield "resize the window", self.in_turn(partial(window.resize, 1900, 1000), partial(window.resize, 1366, 768))
        for sheet in ("summary", "key", "report", "party", "map", "counters", "rules"):
            yield f"print the {sheet}", partial(self.print, sheet)
        yield "open it", self.in_turn(window.documents.save_as, lambda: window.documents.open(window.documents.path))
        yield "recover it", self.recover
        yield "dark, once every panel has been open", window.commands["dark"].trigger

    def importing(self):
        yield "paste 2,000 stat blocks", self.paste
        yield "keep 900 creatures in the bestiary", self.keep
        yield "open that bestiary", self.open_bestiary
        for what, name in (("5,000 rows", "table.csv"), ("a large map", "map.dd2vtt")):
            yield f"import {what}", partial(self.bring_in, self.folder / name)

    def in_turn(self, *parts):
        def deed():
            for part in parts:
                part()
                self.settle(0.3)

        return deed

    def drag(self):
        x, y = self.one.at
        self.user.hold(self.one.name, (max(0, x - 2), y + 1))
        self.settle(0.5)
        self.user.let_go()

    def end_the_fight(self):
        controller = self.window.controller
        controller.attempt(partial(controller.game.declare, self.one.side))

    def pan(self):
        self.window.board.camera.pan(QPoint(150, 100))
        self.window.board.update()

    def scrub(self, share):
        self.window.replay.go_to(round(share * self.start.cursor))

    def print(self, sheet):
        self.window.commands["print"].trigger()
        QApplication.processEvents()
        dialog = self.window.editors.dialog
        dialog.choices.sheets[sheet].click()
        while dialog.idle.busy:
            QApplication.processEvents()
        self.settle(0)
        dialog.pages.setText("1")
        dialog.to_pdf.click()

    def recover(self):
        self.window.controller.attempt(partial(self.window.controller.game.note, "Something to lose"))
        self.autosave.saver.wait()
        path = self.autosave.saver.path
        path.with_stem("left").write_bytes(path.read_bytes())
        self.meter.restart()
        recovery = Recovery(self.window.shell, self.autosave)
        recovery.offer_next()
        self.settle(0)
        recovery.notice.controls[0].click()

    def paste(self):
        QApplication.clipboard().setText((self.folder / "blocks.txt").read_text())
        self.window.commands["paste"].trigger()
        self.settle()
        preview = next(each for each in self.window.findChildren(QDialog) if each.isVisible())
        self.in_turn(partial(preview.find_box.setText, "7"), partial(preview.book.activated.emit, 1))()
        QApplication.clipboard().clear()

    def keep(self):
        keys = {"hd": "2", "ac": 5, "attacks": ["1d6"]}
        assert self.window.shell.bestiary.add_from_keys({"name": f"Beast {n}", **keys} for n in range(900))

    def open_bestiary(self):
        del self.window.shell.bestiary.file
        self.window.commands["bestiary"].trigger()

    def bring_in(self, path):
        file_prompts.QFileDialog.chosen = str(path)
        self.window.commands["import"].trigger()
        file_prompts.QFileDialog.chosen = ""


def file_dialog(folder):
    class Dialog(QFileDialog):
        chosen = ""

        @classmethod
        def getOpenFileName(cls, *_):
            return cls.chosen, ""

        def exec(self):
            return True

        def selectedFiles(self):
            return [str(folder / f"made.{self.defaultSuffix()}")]

    return Dialog


def main(arguments=None):
    parser = argparse.ArgumentParser()
    parser.add_argument("battles", nargs="*", default=[*BATTLES, "files"])
    parser.add_argument("--only", nargs="+")
    wanted = parser.parse_args(arguments)
    FOLDER.mkdir(exist_ok=True)
    collect_less_often()
    for package in ("core", "gui"):  # as after any install
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=2)
    theme.install(QApplication.instance() or QApplication([]))
    meter = Meter()
    for name in wanted.battles:
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            user_data.folder, file_prompts.QFileDialog = partial(folder.joinpath, "data"), file_dialog(folder)
            sitting = Sitting(BATTLES.get(name, BATTLES["usual"])(), folder, meter)
            if name == "files":
                big_files(folder)
            deeds = dict(sitting.importing() if name == "files" else sitting.deeds())
            found = {each: sitting.measure(deeds[each]) for each in deeds if each in (wanted.only or deeds)}
            sitting.window.close()
            sitting.window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        slowest = sorted(found, key=found.get, reverse=True)
        missed = [each for each in slowest if found[each] > LIMIT]
        print(f"{name}: {len(found) - len(missed)} of {len(found)} deeds hold the window for under {LIMIT} s")
        for each in slowest[: max(3, len(missed))]:
            print(f"  {each:<42}{found[each]:8.2f} s  {'MISSED' if each in missed else 'ok'}", flush=True)


if __name__ == "__main__":
    main()
