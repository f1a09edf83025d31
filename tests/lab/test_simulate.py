"""`outflank simulate` and `outflank studies`."""

import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from helpers.duels import brawl
from outflank.core.files.opening import export_encounter, save_game
from outflank.core.play.game.bot_player import play_out
from outflank.core.play.game.game import Game
from outflank.core.play.lab.variants import under_preset, with_tactics
from outflank.gui.cli import app


def simulate(*words):
    return CliRunner().invoke(app, ["simulate", "--jobs", "1", "--seed", "1", *map(str, words)])


def counts(trial):
    tally = trial.tally
    wins = {side: tally.winners[side] for side in ("party", "foes")}
    attacks = tally.attacks.total
    return {"fights": trial.fights, "wins": wins, "draws": 0, "attacks": attacks, "seed": 1, "left_out": []}


def answer(*words):
    result = simulate(*words, "--json")
    assert (result.exit_code, result.stderr) == (0, "")
    found = json.loads(result.stdout)
    assert found.pop("seconds") > 0
    return found


@pytest.fixture
def file(tmp_path):
    export_encounter(brawl(), tmp_path / "brawl.toml")
    return tmp_path / "brawl.toml"


def test_json_gives_the_counts_under_the_rules_and_tactics_asked_for(file, fought):
    wanted = with_tactics(under_preset(brawl(), "ultrablue"), [1, 2], "berserk")
    found = answer(file, "--fights", 9, "--rules", "ultrablue", "--tactics", "Foes=berserk", "--tactics", "party=plain")
    assert found == counts(fought(wanted, 9)) != counts(fought(brawl(), 9))


def test_a_finished_battle_is_fought_again_from_its_set_up(tmp_path, fought):
    play_out(game := Game.of(brawl(), 4))
    save_game(game, tmp_path / "over.outflank")
    assert answer(tmp_path / "over.outflank", "--fights", 9) == counts(fought(brawl(), 9))


def test_people_get_the_sentence_the_tactics_and_the_intervals(file, fought):
    text, wins = " ".join(simulate(file, "--fights", 25).stdout.split()), fought(brawl(), 25).tally.wins("party")
    rough = f"{100 * wins.low:.0f}–{wins.high:.0%}"  # 25 fights are good only for a range
    assert f"{rough} of fights go to Party" in text and f"Party {rough}" in text
    assert "Tactics: Party plain; Foes plain." in text and "Seed 1" in text


@pytest.mark.parametrize(
    ("words", "why"),
    [
        (("--tactics", "ghosts=plain"), 'unknown side "ghosts"'),
        (("--tactics", "party=berzerk"), 'the nearest known one is "berserk"'),
        (("--tactics", "plain"), "takes SIDE=NAME"),
        (("--rules", "evad"), 'the nearest known one is "evade"'),
    ],
)
def test_bad_input_gets_one_line_that_names_the_file(file, words, why):
    result = simulate(file, *words)
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (2, "") and why in line and "brawl.toml" in line


def test_one_side_alone_and_no_fights_at_all_are_refused(file):
    assert simulate(file, "--fights", 0).exit_code == 2
    file.write_text(file.read_text().replace('"foes"', '"party"'))
    result = simulate(file)
    assert result.exit_code == 2 and "two sides" in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar_and_the_json_stays_clean(file):
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "outflank.gui.main", "simulate", file, "--fights", "5", "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"})
    shown = os.read(screen, 100_000).decode()
    os.close(terminal), os.close(screen)
    assert json.loads(done.stdout)["fights"] == 5 and "Fighting" in shown and "/5" in shown


def test_the_studies_print_as_markdown():
    result = CliRunner().invoke(app, ["studies", "--fights", "1"])
    assert result.exit_code == 0 and result.stdout.count("\n## ") == 2
    assert all(line.count("|") == 9 for line in result.stdout.splitlines() if line.startswith("|"))
