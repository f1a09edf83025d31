"""`outflank odds` and `outflank rules`, as a script or a person meets them."""

import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from helpers.scripted import DATA, battle, encounter, man, monster
from outflank.core.files.opening import save_game
from outflank.core.model.battle import Action
from outflank.core.play.game.game import Game
from outflank.core.report import answers
from outflank.gui.cli import app


def run(*words):
    return CliRunner().invoke(app, [str(word) for word in words])


def answer(*words):
    result = run(*words, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def complaint(*words):
    """The one line that bad input gets."""
    result = run(*words)
    assert (result.exit_code, result.stdout) == (2, ""), result.output
    (line,) = result.stderr.splitlines()
    return line


@pytest.fixture
def room(tmp_path):
    figures = (
        man("Zoë [bold]", (5, 5), oil=1, str=8),
        monster("Orc", (6, 5), facing="E", hp=3),
        monster("Rat", (9, 5), facing="E"),
    )
    (tmp_path / "room.toml").write_text(encounter(*figures, drop=["criticals"]), encoding="utf-8")
    return tmp_path / "room.toml"


def test_odds_give_every_promised_key(room):
    found = answer("odds", room, "Zoë [bold]", "Orc")
    assert {term["rule"]: term["value"] for term in found["modifiers"]} == {"base.abilities": -1, "tactics.rear": 2}
    # 9 or more hits. 1d6 − 1, at least 1, is 1, 1, 2, 3, 4 or 5.
    assert {key: found[key] for key in ("legal", "reason", "arc", "hit", "kill", "damage")} == {
        "legal": True,
        "reason": None,
        "arc": "rear",
        "hit": "3/5",
        "kill": "3/10",
        "damage": {"0": "2/5", "1": "1/5", "2": "1/10", "3": "3/10"},
    }


def test_oil_odds_give_each_landing_and_who_is_splashed(room):
    found = answer("odds", room, "Zoë [bold]", "--oil", "9,5")
    # 10 or more hits at 20 ft; of the misses, a third fall short, a third long and a sixth to each side.
    assert {tuple(each["at"]): each["chance"] for each in found["landings"]} == {
        (9, 5): "11/20",
        (7, 5): "3/20",
        (11, 5): "3/20",
        (9, 3): "3/40",
        (9, 7): "3/40",
    }
    assert (found["hit"], found["splashed"]) == ("11/20", {"Rat": "11/20"})


@pytest.mark.parametrize("words", [["Rat"], ["Orc", "--action", "trip"], ["Zoë [bold]"], ["--oil", "-5,99"]])
def test_an_illegal_action_is_an_answer_with_a_reason(room, words):
    found = answer("odds", room, "Zoë [bold]", *words)
    assert found["legal"] is False and found["reason"]


def test_a_name_may_be_typed_in_any_case_and_with_its_accent_apart(room):
    assert answer("odds", room, "zoe\u0308  [BOLD]", "orc")["hit"] == "3/5"


def test_odds_for_people_show_names_as_typed_with_each_term_and_chance(room):
    text = " ".join(run("odds", room, "Zoë [bold]", "Orc").stdout.split())
    assert "Zoë [bold]: attack on Orc, from the rear" in text
    assert "+2 tactics.rear" in text and "To hit 60% 3/5" in text


def test_odds_from_a_save_ignore_whose_turn_it_is_and_a_shield_used_this_round(tmp_path):
    figures = man("Ann", (5, 5), shield="small"), monster("Orc", (6, 5))
    game = Game.of(battle(*figures, rules="evade", drop=["surprise"]), 1)
    game.fight()
    while game.battle.turn.side != "foes":
        game.end_turn()
    game.act(Action("attack", 1, 0), d20=2)
    save_game(game, tmp_path / "fight.outflank")
    assert answer("odds", tmp_path / "fight.outflank", "Orc", "Ann")["hit"] == "2/5"  # evade 12, and 1 for the shield


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "is not a text file"),
        (b"PK\x03\x04 and no more", "damaged or cut short"),
        (b"format = 1\nwidth 20", "line 2, column 7"),
        (b"format = 7", "format 7, from a newer Outflank"),
        (b'rules = "glo\\nry"', 'line 1, key "rules": unknown preset "glo ry"; the nearest known one is "glory"'),
        (b"format = 1", 'the key "map" is missing'),
    ],
)
def test_a_bad_file_gets_one_line_that_names_it_and_the_cause(tmp_path, content, cause):
    (tmp_path / "bad.toml").write_bytes(content)
    line = complaint("odds", tmp_path / "bad.toml", "A", "B", "--json")
    assert line.startswith(f"outflank: {tmp_path / 'bad.toml'}: ") and cause in line


@pytest.mark.parametrize("name", ["missing.toml", "."])
def test_a_missing_file_or_a_folder_gets_one_line(tmp_path, name):
    assert "cannot be read" in complaint("odds", tmp_path / name, "A", "B")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["Ork", "Rat"], 'unknown figure "Ork"; the nearest known one is "Orc"'),
        (["Orc", "Rat", "--action", "faint"], 'the nearest known one is "feint"'),
        (["Orc"], "name a TARGET or give --oil"),
        (["Orc", "Rat", "--oil", "1,1"], "not both"),
        (["Orc", "--oil", "north"], "X,Y"),
        (["Orc", "--oil", "1,1", "--action", "kick"], "leave out --action"),
    ],
)
def test_a_bad_argument_gets_one_line(room, words, cause):
    assert cause in complaint("odds", room, *words)


def test_odds_that_are_too_many_to_count_are_refused(room, monkeypatch):
    monkeypatch.setattr(answers, "MOST_FALLS", 5)
    assert "too many ways to count" in complaint("odds", room, "Zoë [bold]", "Orc")


def test_rules_lists_those_of_a_preset_or_all():
    evade, every = answer("rules", "Evade")["rules"], answer("rules")["rules"]
    assert {"wear.notch", "grid.arcs"} <= {rule["id"] for rule in evade}
    assert [rule for rule in evade if rule["id"].startswith("tactics.")] == []
    assert {"wear.notch", "tactics.rear", "magic.bolt"} <= {rule["id"] for rule in every}
    assert all(rule.keys() == {"id", "text", "ruling"} and rule["text"] for rule in every)


def test_rules_for_people_mark_our_rulings():
    text = " ".join(run("rules", "classic").stdout.split())
    assert "morale.check" in text and "Our ruling:" in text


def test_an_unknown_preset_names_the_nearest():
    assert 'the nearest known one is "ultrablue"' in complaint("rules", "ultraviolet")


def test_the_program_needs_no_display_and_writes_utf_8_to_a_pipe_whatever_the_code_page(room):
    environment = {key: value for key, value in os.environ.items() if "DISPLAY" not in key and "QT_" not in key}

    def odds(attacker):
        command = [sys.executable, "-m", "outflank.gui.main", "odds", room, attacker, "Orc"]
        return subprocess.run(command, env=environment | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, cwd=DATA)

    result = odds("Zoë [bold]")
    assert (result.returncode, result.stderr) == (0, b"")
    assert "Zoë" in result.stdout.decode() and " −1 " in result.stdout.decode()
    assert 'unknown figure "张飞 דוד"' in odds("张飞 דוד").stderr.decode()


def test_oil_can_be_aimed_by_a_squares_name():
    by_name, by_numbers = (
        CliRunner().invoke(app, ["odds", str(DATA / "skirmish.toml"), "Della", "--oil", at, "--json"]).stdout
        for at in ("g12", "6,11")
    )
    assert by_name == by_numbers and json.loads(by_name)["legal"]


def test_play_refuses_a_fight_with_one_side_and_never_writes_over_its_encounter(tmp_path):
    file = tmp_path / "alone.toml"
    file.write_text(text := encounter(man("Ada", (5, 5))), encoding="utf-8")
    for more, cause in (([], "two sides"), (["-o", str(file)], "that is an encounter")):
        result = CliRunner().invoke(app, ["play", str(file), *more])
        assert result.exit_code == 2 and cause in result.stderr
    assert file.read_text(encoding="utf-8") == text
