"""A level's keys in files, and `--group` in the commands."""

import json

import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

from helpers.scripted import encounter, monster
from helpers.three_rooms import MAP, level, level_game, party, stock
from outflank.core import Encounter
from outflank.core.errors import BadInput
from outflank.core.files.bestiary import classics
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.files.wanderer_keys import wanderer_lines, with_wanderers
from outflank.core.model.dice import Dice
from outflank.core.model.level import Clock, Rewards, Room
from outflank.core.play.game import exploring
from outflank.core.play.game.game import Game
from outflank.gui.cli import app

KEYS = {
    "room": [{"name": "Room 1", "key": "Bunks.\nA smell.", "treasure": "A ring", "gold": 100}],
    "wanderer": [{"creature": "goblin", "number": "2d4"}, {"name": "Rat", "hd": "1"}],
    "evening": {"turns": 3, "feet": 20, "bonus": 5, "abreast": 1},
}


def run(*words):
    return CliRunner().invoke(app, [str(word) for word in words])


@pytest.fixture
def file(tmp_path):
    (tmp_path / "level.toml").write_text(encounter(*party(), *stock(), rules="classic", map=MAP, **KEYS))
    return tmp_path / "level.toml"


def test_the_keys_are_read_exported_and_saved():
    game = level_game(**KEYS)
    battle = game.battle
    assert battle.rooms == (Room("Room 1", "Bunks.\nA smell.", "A ring", 100),)
    assert [(row.figure.name, row.number) for row in battle.wanderers] == [
        ("Goblin", Dice(2, 4)),
        ("Rat", Dice(0, 1, 1)),
    ]
    assert (battle.clock, battle.rewards, battle.abreast) == (Clock(3, 20), Rewards(0, 5), 1)
    exploring.march(game, (9, 8))
    assert read_encounter(encounter_text(game.battle)) == game.battle == read_saved(saved_bytes(game)).battle


def test_a_group_is_one_however_it_is_spelt():
    battle = level(monster("A", (1, 1), group="crypt"), monster("B", (2, 1), group="CRYPT"), room=[{"name": "Crypt"}])
    assert [each.group for each in battle.figures] == ["Crypt", "Crypt"]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"room": [{"name": "A"}, {"name": "a"}]}, 'room 2, key "name": there is already a room'),
        ({"room": [{"name": "A", "gold": -1}]}, 'room 1, key "gold": expected a whole number'),
        ({"room": [{"name": "A", "tresure": "x"}]}, 'nearest known one is "treasure"'),
        ({"wanderer": [{"creature": "orc", "number": "40d10"}]}, "from 1 to 200 can come at once"),
        ({"wanderer": [{"creature": "orc", "hp": 4}]}, 'wanderer 1, key "hp": wanderers are placed'),
        ({"evening": {"abreast": 0}}, r'\[evening\], key "abreast"'),
    ],
)
def test_a_bad_key_is_named_with_its_line(keys, words):
    with pytest.raises(BadInput, match=f"line [0-9]+, .*{words}"):
        level(**keys)


def test_a_saved_battle_is_held_to_the_same_limits():
    battle = level(**KEYS)
    row = battle.wanderers[0]
    for damage in (
        {"abreast": 0},
        {"rooms": (Room(""),)},
        {"clock": Clock(-1)},
        {"wanderers": (replace(row, number=Dice(40, 100)),)},
        {"wanderers": (replace(row, figure=replace(row.figure, tactics="none")),)},
    ):
        with pytest.raises(BadInput, match="damaged"):
            read_saved(saved_bytes(Game.of(replace(battle, **damage), 1)))


def test_the_table_of_wanderers_is_typed_a_row_a_line():
    battle = level(**KEYS)
    more = with_wanderers(battle, wanderer_lines(battle) + "\n\n1d3 wolves", classics())
    assert more.wanderers[:2] == battle.wanderers and wanderer_lines(more) == "2d4 Goblin\n1 Rat\n1d3 Wolf"
    assert more.wanderers[2].figure.side == "foes"
    with pytest.raises(BadInput, match="names no creature"):
        with_wanderers(battle, "3 zzzzqqq", classics())


def test_play_fights_one_group_and_then_another_from_its_save(file):
    save = file.with_suffix(".outflank")
    first = json.loads(run("play", file, "--group", "room 1", "--seed", 1, "-o", save, "--json").stdout)
    assert [each["status"] for each in first["figures"]] == ["able", "able", "down", "down", "waiting", "waiting"]
    second = run("play", save, "--group", "Room 2", "-o", save).stdout
    assert "Round 1." in second and "Still waiting: Room 3." in second
    assert [each.status for each in Encounter(save).figures[2:]] == ["down", "down", "down", "waiting"]
    for flags, told, untold in (
        ([], "Goblin", "Troll"),
        (["--fight", 1], "Orc", "Goblin"),
        (["--group", 1], "Orc", "Goblin"),
    ):
        assert run("print", save, "--sheet", "report", "-o", file.with_suffix(".md"), *flags).exit_code == 0
        text = file.with_suffix(".md").read_text(encoding="utf-8")
        assert told in text and untold not in text


def test_simulate_fights_one_group_and_leaves_the_file_as_it_was(file):
    level = Encounter(file)
    assert level.simulate(fights=3, seed=1, jobs=1, group="Room 2").wins["party"] == 3
    assert level.figures[4].status == "waiting"


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["play"], "waiting out of sight"),
        (["simulate"], "waiting out of sight"),
        (["play", "--group", "Rom 2"], 'unknown group "Rom 2"; the nearest known one is "Room 2"'),
        (["simulate", "--group", "party"], "the party's own side"),
    ],
)
def test_a_level_with_no_group_to_fight_is_refused_plainly(file, words, complaint):
    result = run(words[0], file, *words[1:])
    assert result.exit_code == 2 and complaint in result.stderr
