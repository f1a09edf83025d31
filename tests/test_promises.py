"""What scripts rely on: the Python API, and the commands' flags and JSON keys. Add to these; never take away."""

import dataclasses
import doctest
import inspect
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import outflank.core as api
from helpers.scripted import DATA
from outflank.gui import main
from outflank.gui.cli import app

DOCS = Path(__file__).parent.parent / "docs"
PAGE = (DOCS / "api.md").read_text("utf-8")

FIELDS = {
    "Fight": "winner rounds seed figures",
    "Figure": "name side hp status",
    "LeftOut": "name power",
    "Modifier": "rule label value",
    "Odds": "arc modifiers defence hit kill damage effects",
    "OilOdds": "modifiers defence hit landings splashed",
    "Simulation": "fights wins draws attacks seconds seed left_out",
}
METHODS = {
    "__init__": "(self, path)",
    "odds": "(self, attacker, target, *, action='attack')",
    "oil_odds": "(self, thrower, x, y)",
    "play": "(self, *, seed=None, save=None, group=None)",
    "simulate": "(self, *, fights=1000, seed=None, jobs=None, rules=None, tactics=None, group=None)",
}
FLAGS = {
    "generate": "party -o --out --danger --kind --rules --seed --fights --json",
    "import": "files -o --out --encoding --json",
    "odds": "file attacker target --action --oil --power --json",
    "play": "file --seed -o --out --group --json",
    "print": "file -o --out --sheet --paper --players --side --pictures --secret-rooms --flaps --group --fight --json",
    "rules": "name --json --markdown",
    "simulate": "file --fights --seed --jobs --rules --tactics --group --json",
    "studies": "--fights --jobs",
    "threats": "file figure --at --facing --json",
}
TERMS = "modifiers modifiers.rule modifiers.label modifiers.value"
CREATURE = ("name", "count", "ac", "hd", "morale", "hit_points", "hp", "attacks", "move")
CREATURE += ("powers", "humanoid", "infravision")  # which the name of an orc supplies
KEYS = {
    "odds gate.toml Hild Orc": f"legal reason arc defence hit kill damage effects warnings {TERMS}",
    "odds gate.toml Hild Orc --action slam": "legal reason",
    "odds gate.toml Hild --oil 8,3": "legal reason defence hit modifiers splashed landings landings.at landings.chance",
    "play gate.toml": "winner rounds seed figures figures.name figures.side figures.hp figures.status",
    "simulate gate.toml --fights 1": "fights wins draws attacks seconds seed left_out",
    "print gate.toml -o gate.pdf": "file pages",
    "print gate.toml -o gate.md --sheet report": "file images",
    "rules classic": "rules rules.id rules.text rules.ruling",
    "import missing.txt": "file warnings error",
    "import map.json": "file warnings map",
    "import orcs.txt": "file warnings creatures " + " ".join(f"creatures.{key}" for key in CREATURE),
}


@pytest.fixture
def gate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("gate.toml").write_text(re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1], encoding="utf-8")
    return api.Encounter("gate.toml")


def answer(line):
    return json.loads(CliRunner().invoke(app, [*line.split(), "--json"]).stdout)


def bare(method):
    signature = inspect.signature(method)
    plain = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    return str(inspect.Signature(plain))


def test_the_examples_in_the_docs_run(gate):
    results = doctest.testfile(str(DOCS / "api.md"), module_relative=False, encoding="utf-8")
    assert results.attempted == PAGE.count(">>> ") and not results.failed


def test_the_exported_names_and_signatures():
    assert sorted(api.__all__) == sorted(["BadInput", "Encounter", "Illegal", *FIELDS])
    assert {name: " ".join(each.name for each in dataclasses.fields(getattr(api, name))) for name in FIELDS} == FIELDS
    assert {name: bare(getattr(api.Encounter, name)) for name in METHODS} == METHODS
    public = {name for name in dir(api.Encounter) if not name.startswith("_")}
    assert public == {"title", "figures", *METHODS} - {"__init__"}
    assert [name for name in api.__all__ if f"`{name}" not in PAGE] == []
    assert not hasattr(api, "Game")


def test_the_api_is_loaded_only_when_asked_for_and_never_loads_qt():
    code = """import sys, outflank.core
assert [name for name in sys.modules if name.startswith("outflank.core.")] == []
from outflank.core import *
assert Encounter and "PySide6" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=120)


def test_the_api_and_the_commands_agree(gate):
    fight = json.loads(json.dumps(dataclasses.asdict(gate.play(seed=3))))
    assert fight == answer("play gate.toml --seed 3")
    many = gate.simulate(fights=6, seed=3, jobs=1, rules="classic", tactics={"Orcs": "plain"})
    counted = answer("simulate gate.toml --fights 6 --seed 3 --jobs 1 --rules classic --tactics Orcs=plain")
    assert dataclasses.asdict(many) == counted | {"seconds": many.seconds}


def test_playing_leaves_the_encounter_and_its_file_alone(gate):
    before = gate.figures
    assert gate.play(seed=1).figures != before == gate.figures
    with pytest.raises(api.BadInput, match="that is an encounter"):
        gate.play(save="gate.toml")


@pytest.mark.parametrize(
    ("wrong", "complaint"),
    [
        ({"fights": 0}, "fights must be a whole number from 1"),
        ({"fights": 2.5}, "fights must be a whole number"),
        ({"seed": -1}, "seed must be a whole number from 0"),
        ({"jobs": 0}, "jobs must be a whole number from 1"),
        ({"rules": "glry"}, 'the nearest known one is "glory"'),
        ({"tactics": {"orks": "plain"}}, 'unknown side "orks"'),
    ],
)
def test_a_bad_argument_is_named(gate, wrong, complaint):
    with pytest.raises(api.BadInput, match=complaint):
        gate.simulate(**wrong)


def test_the_commands_and_their_flags():
    found = {
        name: " ".join(flag for each in command.params for flag in each.opts)
        for name, command in get_command(app).commands.items()
    }
    assert found == FLAGS
    assert sorted(main.COMMANDS) == sorted(FLAGS)


@pytest.mark.parametrize("name", FLAGS)
def test_every_flag_is_in_the_docs(name):
    section = (DOCS / "commands.md").read_text("utf-8").split(f"\n## {name}\n")[1].split("\n## ")[0]
    assert [flag for flag in FLAGS[name].split() if flag[0] == "-" and flag not in f"{section} --out"] == []


@pytest.mark.parametrize("line", KEYS)
def test_the_json_keys(qapp, gate, line):
    Path("map.json").write_bytes((DATA / "maps/one-page.json").read_bytes())
    Path("orcs.txt").write_text("3 Orcs: AC 6, HD 1, hp 4, #AT 1, D 1d6, MV 120' (40'), ML 8")
    found = answer(line)
    rows = ((key, row) for key, value in found.items() if isinstance(value, list) for row in value)
    inner = {f"{key}.{name}" for key, row in rows if isinstance(row, dict) for name in row}
    assert {*found, *inner} == set(KEYS[line].split())
