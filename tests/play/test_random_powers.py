"""Any row that the reader accepts can be played, saved and exported. `OUTFLANK_ROWS=500` tries more fights."""

import os
import random
from contextlib import suppress
from typing import get_args

import pytest

from helpers.scripted import battle, man, monster
from outflank.core.errors import BadInput, Illegal
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.files.power_keys import power_keys, read_power
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.model.power import Does
from outflank.core.model.power_words import sentence
from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.game import exploring
from outflank.core.play.game.bot_player import BotPlayer
from outflank.core.play.game.game import Game
from outflank.core.play.setup.edits import misplaced
from outflank.core.rules.rulesets import all_conditions

SECRET = "For the referee alone"
LENGTHS = ("1 round", "1d3 rounds", "2 turns", "level rounds")
BUD = {"hd": "1", "attacks": ["1d4"]}
# Each key with the chance that a row has it, and some values.
KEYS = {
    "when": (1, ("hit", "hit", "action", "action", "aura", "gaze", "struck", "always")),
    "name": (0.3, ("venom", "Held", "a very long name " * 4 + "indeed")),
    "area": (0.4, ("self", "cone 20x10", "line 30", "cloud 20x10", "burst 10", "cube 10", "wall 15", "sight")),
    "range": (0.3, (5, 30)),
    "if": (0.1, ("both", "natural 2", "margin 1", "run 5", "first", "chance 1-in-2", "halved", "together 1")),
    "to_hit": (0.15, (0, 9)),
    "times": (0.1, (2,)),
    "affects": (0.15, ("enemies", "allies", "all")),
    "except": (0.1, (["elf"], ["size 2"])),
    "pool": (0.1, ("2d4", "1 a level")),
    "count": (0.2, ("1d2", "1d2-2")),
    "save": (0.3, ("poison", "breath half", "spells once", "wands +level")),
    "condition": (0.3, (*all_conditions(), "itching")),
    "damage": (0.4, ("1d4", "1d4", "1d4-3", "hp", "x2", "half", "1d2 a level")),
    "element": (0.3, ("fire", "poison", "slash")),
    "magic": (0.2, (True,)),
    "by": (0.15, (["magic"], ["slash"])),
    "not_by": (0.1, (["fire"],)),
    "against": (0.1, ("melee", "missile")),
    "modify": (0.25, ({"hit": -2}, {"attacks": 1, "initiative": 2}, {"defence": 3, "damage": -9}, {})),
    "amount": (0.4, (1, 2, 30)),
    "creature": (0.3, (BUD, "wolf", {"size": 3})),
    "after": (0.25, LENGTHS),
    "lasts": (0.4, (*LENGTHS, "while")),
    "rises": (0.1, LENGTHS),
    "at_once": (0.1, (True,)),
    "uses": (0.3, (1, 3)),
    "dies": (0.05, (True,)),
}


def random_row(chance, **fixed):
    """A row that the reader accepts. Each effect is as likely as another."""
    does = chance.choice(get_args(Does))
    for _ in range(300):
        keys = {key: chance.choice(values) for key, (odds, values) in KEYS.items() if chance.random() < odds}
        keys |= {"does": does, "opens": True, "text": SECRET, **fixed}
        with suppress(BadInput):
            read_power(keys := keys | ({"grants": random_row(chance)} if does == "grant" else {}))
            return keys
    return random_row(chance, **fixed)


def start(chance):
    def gifts():
        tactics = chance.choice(("random", "plain", "plain", "skilled"))
        return {"powers": [random_row(chance), random_row(chance)], "tactics": tactics, "real_dice": True}

    spell = {"name": "own spell", "powers": [random_row(chance, when="action")]}
    return battle(
        man("Ada", (3, 3), level=3, shield="small", armor="chain", **gifts()),
        man("Bo", (1, 4), cls="elf", level=2, memorised=[spell], **gifts()),
        monster("Beast", (4, 3), hd="3", attacks=["1d4", "0"], size=chance.choice((1, 2)), **gifts()),
        monster("Imp", (3, 2), morale=7, **gifts()),
        rules=chance.choice(("classic", "glory", "evade", "ultrablue")),
        map={"width": 9, "height": 8},
    )


def check_files(game):
    assert read_saved(saved_bytes(game)).moments == game.moments
    again = read_encounter(encounter_text(game.battle))
    assert [each.powers for each in again.figures] == [each.powers for each in game.battle.figures]


@pytest.mark.parametrize("seed", range(int(os.environ.get("OUTFLANK_ROWS", 6))))
def test_a_fight_with_random_rows_can_be_played_saved_and_gone_on_from(seed):
    game = Game.of(start(random.Random(seed)), seed)
    for row in (row for each in game.battle.figures for row in each.powers):
        assert sentence(row) and read_power(power_keys(row)) == row
    game.fight()
    bots, steps = BotPlayer(game), 0
    while (game.request or game.battle.round < 4) and bots.step(lambda _: True):
        assert (steps := steps + 1) < 1500, "the fight does not get on"
        assert game.request or not any(misplaced(game.scene, each) for each in game.battle.figures if each.able)
    check_files(game)
    if game.fight_on:
        game.declare(None)
    with suppress(Illegal):
        for deed in (Game.explore, exploring.pass_turn, exploring.pass_turn):
            deed(game)
            while game.request:
                game.answer(None)
    check_files(game)
    assert not [line.text for line in Knowledge(game).latest(5000) if SECRET in line.text]
