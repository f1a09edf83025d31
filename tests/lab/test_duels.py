"""Duels with classic monsters come out as their exact chances say. OUTFLANK_DUELS=5000 fights each that often."""

import json
import os
import tomllib
from math import sqrt

import pytest

from helpers import exact_duels as exact
from helpers.scripted import DATA, battle, man
from outflank.core.files.encounter import read_encounter
from outflank.core.play.game.game import Moment
from outflank.core.play.lab.fights import fight

FIGHTS = int(os.environ.get("OUTFLANK_DUELS", "50"))
LINES = [json.loads(line) for line in (DATA / "duels.jsonl").read_text().splitlines()]
GIVEN = {tomllib.loads(line["encounter"])["title"]: line for line in LINES}

# The fighter's level, hp, AC and sword's plus, then the monster's hp, AC, THAC0 and attacks.
AS_GIVEN = {
    "ghoul": exact.Paralyses(4, 18, 5, 0, 9, 6, 18, ("1d3",) * 3),
    "cockatrice": exact.Paralyses(4, 18, 5, 0, 22, 6, 15, ("1d6",)),
    "pit viper": exact.PitViper(4, 18, 5, 0, 9, 6, 18, ("1d4",)),
    "stirge": exact.Stirge(1, 6, 5, 0, 4, 7, 19, ("1d3",)),
    "black bear": exact.Bear(4, 18, 5, 0, 18, 6, 16, ("1d3", "1d3", "1d6")),
    "rock python": exact.Python(4, 18, 5, 0, 22, 6, 15, ("1d4",)),
    "wight": exact.Wight(4, 18, 5, 0, 13, 5, 17, ("0",)),
    "troll": exact.Troll(10, 45, 2, 2, 30, 4, 13, ("1d6", "1d6", "1d10")),
    "white dragon": exact.Dragon(10, 45, 2, 2, 27, 3, 14, ("1d4", "1d4", "2d8")),
}
OTHERS = {
    "carcass crawler": exact.Paralyses(10, 30, -2, 2, 8, 7, 16, ("0",) * 8),
    "wyvern": exact.Wyvern(10, 36, 0, 2, 20, 3, 13, ("2d8", "1d6")),
    "zombie": exact.Zombie(1, 3, 9, 0, 4, 8, 18, ("1d8",)),
    "warp beast": exact.WarpBeast(7, 24, 2, 0, 14, 4, 14, ("2d4", "2d4")),
    "giant leech": exact.Leech(4, 18, 2, 0, 20, 7, 14, ("1d6",)),
    "owlbear": exact.Bear(7, 26, 4, 1, 16, 5, 15, ("1d8",) * 3),
    "spectre": exact.Spectre(9, 33, 2, 1, 14, 2, 14, ("1d8",)),
    "wraith": exact.WraithAgainstSilver(8, 29, 2, 0, 9, 3, 16, ("1d6",)),
    "thoul": exact.Thoul(7, 16, 2, 0, 13, 6, 17, ("1d3", "1d3")),
    "hydra": exact.Hydra(10, 40, 0, 3, 40, 5, 15, ("1d10",) * 5),
    "flame salamander": exact.Salamander(10, 36, 0, 2, 20, 2, 12, ("1d4", "1d4", "1d8")),
    "hell hound": exact.HellHound(4, 22, 2, 1, 16, 4, 16, ("1d6",)),
    "black dragon": exact.Dragon(10, 40, 2, 3, 22, 2, 13, ("1d4+1", "1d4+1", "2d10")),
    "giant spider": exact.Duel(4, 14, 4, 0, 13, 6, 17, ("2d6",)),  # a slow poison does not change who wins
}


def check(start, chance):
    """Allows three and a half standard errors."""
    won = sum(fight(Moment(start), seed).battle.winner == "party" for seed in range(FIGHTS))
    print(f"won {won / FIGHTS:.4f} of {FIGHTS}, against {chance:.4f}")
    assert abs(won - FIGHTS * chance) <= 3.5 * sqrt(FIGHTS * chance * (1 - chance)) + 0.5


@pytest.mark.parametrize("name", GIVEN)
def test_the_sum_in_these_tests_agrees_with_the_given_chance(name):
    assert AS_GIVEN[name].wins() == pytest.approx(GIVEN[name]["party_wins"], abs=0.0001)


@pytest.mark.parametrize("name", GIVEN)
def test_a_given_duel(name):
    check(read_encounter(GIVEN[name]["encounter"]), GIVEN[name]["party_wins"])


@pytest.mark.parametrize("name", OTHERS)
def test_another_like_them(name):
    duel = OTHERS[name]
    sword = f"sword +{duel.plus}" if duel.plus else "silver sword"
    ada = man("Ada", (4, 4), level=duel.level, hp=duel.hp, ac=duel.ac, weapon=sword, tactics="plain")
    beast = {"creature": name, "side": "foes", "at": [5, 4], "facing": "W", "hp": duel.foe_hp, "tactics": "plain"}
    settings = {"base.variable-damage": "on"}
    check(battle(ada, beast, rules="classic", drop=["morale"], settings=settings), duel.wins())
