"""Worked positions, whose answers come from two programs written from the rulebook."""

import json

import pytest
from typer.testing import CliRunner

from helpers.scripted import DATA
from outflank.gui.cli import app

CASES = [json.loads(line) for line in (DATA / "odds.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=[f"{case['kind']}-{n}" for n, case in enumerate(CASES)])
def test_the_odds_command_gives_the_worked_answer(case, tmp_path):
    file = tmp_path / "position.toml"
    file.write_text(case["encounter"], encoding="utf-8")
    result = CliRunner().invoke(app, ["odds", str(file), *case["args"], "--json"])
    assert result.exit_code == 0, result.output
    answer = json.loads(result.stdout)
    assert {key: answer.get(key) for key in case["expect"]} == case["expect"]
