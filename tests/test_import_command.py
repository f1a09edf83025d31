"""`outflank import`."""

import json

import pytest
from typer.testing import CliRunner

from outflank.core.files.opening import FIRST_ENCOUNTER, open_game
from outflank.gui.cli import app

FILES = {
    "imps.txt": "Reed Imps (3): AC 7; HD 1-1; hp 5, 4, 2; D 1-6; MV 90'; ML 7\nThing [bold]: AC 4; HD lots",
    "party.csv": "Name;Class;Level;HP;Armor\nZoë;Fighter;3;18;chain\n",
    "cave.json": json.dumps({"rects": [{"x": 0, "y": 0, "w": 6, "h": 4}], "doors": []}),
    "letter.txt": "Dear referee,",
    "key.txt": "1. Porch\nWind moans.\n\n2. Crypt. 8 ghouls guard 90 gp.\nGhoul: AC 6; HD 2*; D 1-3 + paralysis",
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    return lambda *words: CliRunner().invoke(app, ["import", *map(str, words)])


def test_each_file_gets_one_line_of_json_and_a_bad_one_does_not_stop_the_rest(run):
    result = run("letter.txt", "imps.txt", "party.csv", "cave.json", "--json")
    letter, imps, party, cave = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, result.stderr) == (2, f"outflank: {letter['error']}\n")
    assert (letter["file"], letter["warnings"]) == ("letter.txt", [])
    assert "letter.txt: no creature was found" in letter["error"]
    assert imps["creatures"][0] == {
        **{"name": "Reed Imps", "count": 3, "ac": 7, "hd": "1-1", "morale": 7},
        **{"hit_points": [5, 4, 2], "move": 30, "attacks": ["1d6"]},
    }
    assert imps["creatures"][1]["hd"] is None
    assert imps["warnings"][0].startswith("Reed Imps: guessed Move")
    assert imps["warnings"][1].startswith("Thing [bold]: check HD")
    assert [(each["name"], each["class"], each["hp"]) for each in party["creatures"]] == [("Zoë", "fighter", 18)]
    assert set(cave) == {"file", "warnings", "map"}
    assert cave["map"]["width"] >= 12


def test_people_get_a_table(run):
    result = run("imps.txt", "cave.json")
    assert result.exit_code == 0
    assert result.stdout.splitlines()[2].split() == ["Reed", "Imps", "3", "7", "1-1", "5,", "4,", "2", "1d6", "30", "7"]
    assert "! Thing [bold]: check HD" in result.stdout
    assert "A map of " in result.stdout


@pytest.mark.parametrize("out", ["lair.toml", "lair.outflank"])
def test_the_files_make_one_encounter(run, tmp_path, out):
    assert run("imps.txt", "party.csv", "cave.json", "-o", out).exit_code == 0
    battle = open_game(tmp_path / out).battle
    assert [(each.name, each.side, each.hp) for each in battle.figures] == [
        ("Zoë", "party", 18),
        *((f"Reed Imp {n}", "monsters", hp) for n, hp in enumerate((5, 4, 2), 1)),
    ]
    assert battle.map.width == json.loads(run("cave.json", "--json").stdout)["map"]["width"]


def test_a_keyed_page_gives_rooms_and_waiting_groups_with_their_powers(run, tmp_path):
    answer = json.loads(run("key.txt", "--json").stdout)
    assert [(room["name"], room["gold"]) for room in answer["rooms"]] == [("Room 1", 0), ("Room 2", 90)]
    assert [row["does"] for row in answer["creatures"][0]["powers"]] == ["paralysed"]
    assert "Room 2: 8 × Ghoul, treasure worth 90 gp" in run("key.txt", "-o", "level.toml").stdout
    battle = open_game(tmp_path / "level.toml").battle
    assert [(each.group, each.waiting) for each in battle.figures] == [("Room 2", True)] * 8
    assert battle.rooms[0].key == "Porch\nWind moans."


def test_a_band_too_large_for_its_room_spills_into_the_next(run, tmp_path):
    (tmp_path / "cells.toml").write_text("format = 1\n[map]\nwidth = 4\nheight = 1\nwalls = [[2, 0, 2, 1]]")
    assert run("cells.toml", "imps.txt", "-o", "full.toml").exit_code == 0
    assert {each.at[0] for each in open_game(tmp_path / "full.toml").battle.figures} == {1, 2, 3}


def test_an_encounter_among_the_files_is_added_to(run, tmp_path):
    was = open_game(FIRST_ENCOUNTER).battle
    assert run(FIRST_ENCOUNTER, "imps.txt", "-o", "more.toml").exit_code == 0
    *old, _, _, imp = open_game(tmp_path / "more.toml").battle.figures
    assert (tuple(old), imp.name, imp.side) == (was.figures, "Reed Imp 3", was.sides[1])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("imps.txt", "gone.txt", "-o", "out.toml"), "gone.txt: cannot be read"),
        (("cave.json", "cave.json", "-o", "out.toml"), "only one map"),
        (("imps.txt", "-o", "imps.txt"), "one of the files being read"),
    ],
)
def test_nothing_is_written_after_bad_input(run, tmp_path, words, cause):
    result = run(*words)
    assert (result.exit_code, cause in result.stderr) == (2, True)
    assert {path.name: path.read_text(encoding="utf-8") for path in tmp_path.iterdir()} == FILES
