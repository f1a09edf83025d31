"""A seeded evening of play, with prompts, undoing, other lines, pictures and edits of the map.

As a program, it plays one in the real window and says what it does, for a test to kill: long_game.py SEED SAVE STALL
"""

import os
import struct
import sys
import time
import zlib
from itertools import count
from pathlib import Path
from random import Random

from msgspec.structs import replace

from helpers import scripted
from outflank.core.engine.verbs import refusal
from outflank.core.files.images import checked_picture
from outflank.core.model.battle import Action
from outflank.core.play.game.bot_player import BotPlayer
from outflank.core.play.game.game import Game
from outflank.core.play.setup.pictures import with_pictures

STEPS = 60


def png(seed, side=8):
    """Of noise, which does not shrink when zipped."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    random = Random(seed)
    rows = b"".join(b"\0" + random.randbytes(side) for _ in range(side))
    header = struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def with_portrait(battle, picture, number=0):
    figures = tuple(replace(each, portrait=picture.name) if each.id == number else each for each in battle.figures)
    return with_pictures(replace(battle, figures=figures), picture)


def opening(seed):
    ranks = (("party", 5, "E"), ("foes", 6, "W"))
    figures = [
        scripted.man(f"{side} {n}", (x, 4 + n), facing, side, hp=8, shield="small", oil=1)
        for side, x, facing in ranks
        for n in range(4)
    ]
    return Game.of(scripted.battle(*figures), seed)


def play(game, step):
    """What it does depends only on the game and the step's number."""
    random, battle = Random(f"{game.seed} {step}"), game.battle
    luck = random.random()
    if luck < 0.1 and game.cursor > 3:
        game.go_to(game.cursor - random.randint(1, 3))
    elif luck < 0.14 and game.others:
        game.switch_line(random.choice(game.lines).number)
    elif game.request:
        BotPlayer(game).step(lambda _: True) or game.answer(None)
    elif battle.over:
        game.start_again()
    elif not battle.fighting:
        game.fight()
    elif luck < 0.2:
        game.edit("A portrait", with_portrait(battle, checked_picture(png(step)), random.randrange(3)))
    elif luck < 0.25:
        rough = (*battle.map.rough, (step % battle.map.width, 0, 1, 1))
        game.edit("Rubble", replace(battle, map=replace(battle.map, rough=rough)))
    else:
        blows = (Action("attack", one.id, other.id) for one in battle.figures for other in game.scene.near(one, 1))
        foes = (each for each in blows if game.scene[each.figure].side != game.scene[each.target].side)
        blow = next((each for each in foes if not refusal(game.scene, each)), None)
        game.act(blow, d20=17) if blow and luck < 0.8 else BotPlayer(game).step(lambda _: True)


def whole(game):
    """All that must survive."""
    return game.seed, game.line, game.cursor, [(line.number, list(line.moments)) for line in game.lines]


def main(seed, save, stall):
    """It stops for good inside write number `stall`, with the data written and not yet synced or renamed."""
    from PySide6.QtCore import QTimer

    from outflank.gui import app
    from outflank.gui.features.recovery.autosave import Autosave
    from outflank.gui.features.recovery.error_handler import ErrorHandler
    from outflank.gui.session import documents

    def say(*words):
        os.write(1, f"{' '.join(map(str, words))}\n".encode())

    def fsync(handle, real=os.fsync, writes=count(1)):  # noqa: B008
        if next(writes) == stall:
            say("stalled")
            time.sleep(600)
        real(handle)

    def go_on(window, step):
        say("begun", step)
        assert window.controller.attempt(lambda: play(window.controller.game, step))
        if step % 7 == 0:
            say("saving", step)
            assert window.documents.save()
            say("saved", step)
        if step % 5 == 0:
            window.findChild(Autosave).saver.wait()
            say("safe", step)
        QTimer.singleShot(1, lambda: go_on(window, step + 1)) if step < STEPS else say("stalled")

    def first_window(_):
        window = app.Window(opening(seed))
        QTimer.singleShot(0, lambda: go_on(window, 1))
        return window

    os.fsync, app.first_window, documents.ask_to_save = fsync, first_window, lambda *_: save
    app.user_data.folder = lambda: save.parent / "shelf"
    ErrorHandler.catch_all = lambda _: None
    sys.excepthook = lambda *error: (sys.__excepthook__(*error), os._exit(1))
    app.run(None)


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
