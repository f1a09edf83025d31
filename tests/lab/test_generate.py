"""`outflank generate`."""

import json

import pytest
from typer.testing import CliRunner

from outflank.core.files.jobs import quick_party
from outflank.core.files.opening import open_game
from outflank.core.files.party import party_bytes
from outflank.gui.cli import app

PARTY = quick_party(1, seed=1, size=3)


@pytest.fixture
def generate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "party.toml").write_bytes(party_bytes(PARTY))
    return lambda *words: CliRunner().invoke(app, ["generate", *words])


def test_it_writes_an_encounter_for_the_party_that_the_lab_has_seen_won(generate, tmp_path):
    words = "party.toml -o out.toml --danger Easy --kind lair --rules classic --seed 3 --fights 4 --json"
    told = generate(*words.split())
    answer, battle = json.loads(told.stdout), open_game(tmp_path / "out.toml").battle
    assert (answer["danger"], answer["seed"], answer["title"]) == ("easy", 3, battle.title) and answer["wins"] > 0
    ours = [(each.name, each.hp) for each in battle.figures if each.side == "party"]
    assert ours == [(each.figure.name, each.figure.hp) for each in PARTY.members]
    assert battle.rules.preset == "classic" and not any(each.bot for each in battle.figures)


def test_the_same_seed_writes_the_same_file_and_another_does_not(generate, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        assert f"from seed {seed}" in generate(*f"party.toml -o {name}.toml --fights 0 --seed {seed}".split()).stdout
    a, b, c = ((tmp_path / f"{name}.toml").read_bytes() for name in "abc")
    assert a == b != c


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("party.toml -o out.toml --danger deadlly", '"deadly"'),
        ("party.toml -o out.toml --kind layer", "kind"),
        ("party.toml -o out.toml --rules gloryy", '"glory"'),
        ("nobody.toml -o out.toml", "nobody.toml: cannot be read"),
        ("party.toml -o party.toml", "that is a party"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(generate, tmp_path, words, cause):
    told = generate(*words.split())
    assert told.exit_code == 2 and cause in told.stderr
    assert not (tmp_path / "out.toml").exists() and (tmp_path / "party.toml").read_bytes() == party_bytes(PARTY)
