"""A referee who does anything at all in a level. `OUTFLANK_EVENINGS=200` tries more of them."""

import os
import random
from contextlib import suppress

import pytest

from helpers.scripted import man
from helpers.three_rooms import level, party
from outflank.core.errors import BadInput, Illegal
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.game import exploring, group_orders
from outflank.core.play.game.bot_player import BotPlayer
from outflank.core.play.game.chapters import chapters
from outflank.core.play.game.game import Game
from outflank.core.play.lab.rooms import encounter_of
from outflank.core.play.setup.edits import misplaced
from outflank.core.play.setup.groups import groups_of
from outflank.core.report.evening import evening_total
from outflank.core.report.fight_report import report

CREATURES = ("orc", "ghoul", "troll", "stirge", "harpy", "goblin", "giant centipede", "ogre", "skeleton")


def start(chance):
    stock = [
        {"name": f"M{room}{n}", "creature": kind, "side": side, "at": [10 * room + 1 + 3 * n, 1]}
        | {"group": f"Room {room + 1}", "waiting": True}
        for room in range(3)
        for kind, side in [(chance.choice(CREATURES), chance.choice(("foes", "foes", "others")))]
        for n in range(2)
    ]
    return level(
        *party(level=4, lantern=True, oil=2, real_dice=chance.random() < 0.3),
        man("Cy", (2, 7), cls="elf", level=3, morale=7, off_hand="torch"),
        *stock,
        rules=chance.choice(("classic", "glory", "evade", "ultrablue")),
        map={"dark": chance.random() < 0.3},
        room=[{"name": "Room 1", "gold": 10}],
        wanderer=[{"creature": "goblin", "number": "1d3", "side": "foes"}],
    )


def deeds(game, chance):
    bots, group = BotPlayer(game), chance.choice(groups_of(game.battle)[1:]).name

    def play_on():
        for _ in range(25):
            bots.step(lambda _: True)

    return [
        *[play_on, game.fight, lambda: exploring.march(game, (chance.randrange(30), chance.randrange(9)))] * 4,
        *(game.explore, game.set_up, game.start_again, game.undo, lambda: game.declare(None)),
        *(lambda do=do: do(game) for do in (exploring.search, exploring.pass_turn, exploring.check_for_wanderers)),
        *(
            lambda do=do: do(game, chance.randrange(3))
            for do in (exploring.open_door, exploring.listen, exploring.light)
        ),
        *(lambda do=do: do(game, group) for do in (group_orders.wake, group_orders.parley, group_orders.send_back)),
        *(lambda do=do: do(game, group) for do in (group_orders.check_morale, exploring.roll_reaction)),
        lambda: exploring.roll_surprise(game),
        lambda: exploring.engage(game, [group], surprise=True),
        lambda: group_orders.change_sides(game, group, chance.choice(("party", "foes"))),
        lambda: encounter_of(game.battle, group),
    ]


@pytest.mark.parametrize("seed", range(int(os.environ.get("OUTFLANK_EVENINGS", 2))))
def test_whatever_is_done_the_evening_can_be_saved_exported_and_reported(seed):
    chance = random.Random(seed)
    game = Game.of(start(chance), seed)
    for _ in range(60):
        with suppress(Illegal, BadInput):
            chance.choice(deeds(game, chance))()
        if not game.request:
            assert not any(misplaced(game.scene, each) for each in game.battle.figures if each.able)
            assert game.battle.turn or game.battle.over or not game.battle.fighting
    assert read_saved(saved_bytes(game)).moments == game.moments
    assert read_encounter(encounter_text(game.battle)).clock == game.battle.clock
    fights = chapters(game.moments[: game.cursor + 1])
    assert [each.number for each in fights] == list(range(1, len(fights) + 1))
    assert len(evening_total(game).fights) == len(fights)
    for each in fights:
        assert report(game, players=each.number % 2 == 0, number=each.number).rounds
    assert not [line.text for line in Knowledge(game).latest(1000) if "Room" in line.text]
