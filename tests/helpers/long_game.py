"""A seeded evening of play, in one fight or on a level, with prompts, undoing, other lines, pictures and map edits.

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
from outflank.core.errors import BadInput, Illegal
from outflank.core.files.images import checked_picture
from outflank.core.model.battle import Action
from outflank.core.play.game import exploring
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


def level(seed):
    """Three rooms to explore, with spells, powers, lights and wanderers. Some of the dice are typed."""
    from helpers import three_rooms

    hero, waiting = {"level": 5, "hp": 30, "armor": "plate"}, three_rooms.waiting
    prayers, spells = ["cure light wounds", "bless", "hold person"], ["web", "sleep", "magic missile", "fire ball"]
    figures = [
        scripted.man("Ada", (2, 7), **hero, weapon="silver sword", shield="small", lantern=True, real_dice=True),
        scripted.man("Bo", (2, 8), **hero, cls="cleric", memorised=prayers, items=["holy water"]),
        scripted.man("Cy", (1, 7), **hero, cls="elf", memorised=spells),
        *(waiting(f"Ghoul {n}", (3 + n, 3), 1, creature="ghoul", hp=4) for n in (1, 2)),
        waiting("Hound", (14, 3), 2, creature="hell hound", hp=6),
        waiting("Spider", (15, 2), 2, creature="giant spider", hp=6),
        waiting("Troll", (24, 3), 3, creature="troll", hp=9),
    ]
    rooms = [{"name": f"Room {n}", "treasure": "A chest", "gold": 100 * n} for n in (1, 2, 3)]
    wanderers = [{"creature": "giant rat", "number": "1d2"}]
    plan = {"doors": [{"wall": door["wall"]} for door in three_rooms.DOORS]}
    return Game.of(three_rooms.level(*figures, rules="glory", map=plan, room=rooms, wanderer=wanderers), seed)


def evening(seed):
    """Every other pair of seeds is on the level."""
    return level(seed) if seed % 4 > 1 else opening(seed)


def _explore(game, random):
    """Fights whoever is met, passes the time, or goes on to the next room. With no way on, it undoes it all."""
    try:
        game.explore()
        ahead = [each.at for each in game.battle.figures if each.waiting and each.fit]
        if exploring.met(game.scene):
            exploring.engage(game, surprise=True)
        elif ahead and random.random() < 0.6:
            exploring.march(game, ahead[0])
        else:
            random.choice((exploring.pass_turn, exploring.check_for_wanderers))(game)
    except (BadInput, Illegal):
        game.go_to(0)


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
    elif battle.rooms and not game.fight_on:
        _explore(game, random)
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
        by_hand = blow and luck < (0.4 if battle.rooms else 0.8)  # the bots cast the spells
        game.act(blow, d20=17) if by_hand else BotPlayer(game).step(lambda _: True)


def whole(game):
    """All that must survive."""
    return game.seed, game.line, game.cursor, [(line.number, list(line.moments)) for line in game.lines]


def say(*words):
    os.write(1, f"{' '.join(map(str, words))}\n".encode())


def stall_at(number):
    """Stops for good inside that write, with the data written and not yet synced or renamed."""
    real, writes = os.fsync, count(1)

    def fsync(handle):
        if next(writes) == number:
            say("stalled")
            time.sleep(600)
        real(handle)

    os.fsync = fsync


def main(seed, save, stall):
    from PySide6.QtCore import QTimer

    from outflank.gui import app
    from outflank.gui.features.recovery.autosave import Autosave
    from outflank.gui.features.recovery.error_handler import ErrorHandler
    from outflank.gui.session import documents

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
        window = app.Window(evening(seed))
        QTimer.singleShot(0, lambda: go_on(window, 1))
        return window

    stall_at(stall)
    app.first_window, documents.ask_to_save = first_window, lambda *_: save
    app.user_data.folder = lambda: save.parent / "shelf"
    ErrorHandler.catch_all = lambda _: None
    sys.excepthook = lambda *error: (sys.__excepthook__(*error), os._exit(1))
    app.run(None)


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
