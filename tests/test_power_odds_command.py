"""`outflank odds` for powers and spells."""

import json
from fractions import Fraction

import pytest
from typer.testing import CliRunner

from helpers.scripted import encounter, man, monster
from outflank.gui.cli import app

BITE = {"when": "hit", "save": "poison", "does": "kill"}
BREATH = {"when": "action", "area": "line 40", "damage": "hp", "save": "breath half"}


@pytest.fixture
def odds(tmp_path):
    viper = monster("Viper", (6, 5), attacks=["1d4"], powers=[BITE, BREATH, {"does": "proof", "by": ["magic"]}])
    path = tmp_path / "pit.toml"
    path.write_text(encounter(man("Ada", (5, 5)), viper, rules="classic"), encoding="utf-8")
    return lambda *words: CliRunner().invoke(app, ["odds", str(path), *words])


def test_it_gives_the_chance_to_poison(odds):
    found = json.loads(odds("Viper", "Ada", "--json").stdout)
    assert Fraction(found["effects"]["poisons"]) == Fraction(11, 20) ** 2  # it hits on 10, and she saves on 12
    assert "Poisons" in odds("Viper", "Ada").stdout


def test_it_says_that_a_weapon_cannot_harm(odds):
    assert "This cannot harm Viper" in odds("Ada", "Viper").stdout


@pytest.mark.parametrize("aim", ["Ada", "C6"])
def test_it_gives_each_victims_odds_of_a_breath(odds, aim):
    found = json.loads(odds("Viper", aim, "--power", "Breath", "--json").stdout)
    assert found["victims"] == [{"name": "Ada", "save": 15, "kill": "7/10", "mean": "17", "effects": {}}]
    assert "70%" in odds("Viper", aim, "--power", "breath").stdout


@pytest.mark.parametrize(
    ("words", "cause"), [(["Ada", "--power", "braeth"], "breath"), (["--power", "breath"], "TARGET")]
)
def test_a_bad_power_is_refused_with_the_cause(odds, words, cause):
    result = odds("Viper", *words)
    assert result.exit_code == 2 and cause in result.output
