"""The docs' example runs, and their links lead somewhere. OUTFLANK_REWRITE=1 writes the table of hooks anew."""

import ast
import os
import re
import tomllib
from fractions import Fraction
from pathlib import Path

import pytest
from msgspec.structs import replace

from helpers.scripted import Script, battle, man, monster, odds
from outflank.core.engine import hooks
from outflank.core.model.battle import Turn
from outflank.core.play.game.bot_player import suggestions
from outflank.core.rules import registry
from outflank.core.rules.rulesets import scene_of

ROOT = Path(__file__).parent.parent


@pytest.fixture
def fury():
    (source,) = re.findall(r"```python\n(.*?)```", (ROOT / "CONTRIBUTING.md").read_text("utf-8"), re.DOTALL)
    module = {}
    exec(source, module)
    registry.PACKETS.append(module["PACKET"])
    yield battle(man("Ada", (5, 5), hp=10, max_hp=20), monster("Orc", (6, 5)), rules="classic", add=["fury"])
    registry.PACKETS.remove(module["PACKET"])


def test_the_example_packet_changes_the_odds(fury):
    assert odds(fury, "Ada", "Orc")["modifiers"] == {"fury.cornered": 2}
    swing = odds(fury, "Ada", "Orc", "haymaker")
    assert swing["hit"] == Fraction(12, 20) and sorted(swing["damage"]) == [0, 5, 6, 7, 8, 9, 10]


def test_the_example_condition_forbids_attacks_for_two_rounds(fury):
    play = Script(fury).fight(6, 1).act("Ada", "haymaker", "Orc", [20, 1])
    assert play.refusal("Orc", "attack", "Ada") and "dazed" in play.end_turn().end_turn(6, 1)["Orc"].conditions
    assert play.end_turn().end_turn(1, 6).refusal("Orc", "attack", "Ada") is None


def test_the_bot_uses_the_example_packet_with_no_code_of_its_own(fury):
    scene = scene_of(replace(fury, fighting=True, round=1, turns=(Turn("party"),)))
    assert suggestions(scene, scene[0])[0].action.name == "haymaker"


@pytest.mark.parametrize("page", [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")], ids=lambda page: page.name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_package_resource_and_page_goes_into_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    inits = (init for top in ("core", "gui", "resources") for init in (ROOT / top).rglob("__init__.py"))
    packages = [".".join(("outflank", *init.parent.relative_to(ROOT).parts)) for init in inits]
    assert sorted(listed["packages"]) == sorted([*packages, "outflank.docs"])
    for top in ("resources", "docs"):
        shipped = {path for pattern in listed["package-data"][f"outflank.{top}"] for path in (ROOT / top).glob(pattern)}
        found = (path for path in (ROOT / top).rglob("[!.]*.*") if path.parent != ROOT / "docs/dev")
        assert shipped == {path for path in found if path.suffix not in (".py", ".pyc")}


def test_the_page_of_hooks_has_the_line_of_each():
    page = ROOT / "docs/dev/hooks.md"
    head, rule, table = page.read_text("utf-8").partition("|---|---|---|\n")
    declared = [each for each in ast.parse(Path(hooks.__file__).read_bytes()).body if isinstance(each, ast.AnnAssign)]
    rows = ""
    for name, kind in ((each.target.id, each.annotation.slice) for each in declared):
        if isinstance(hook := getattr(hooks, name), hooks.Hook):
            given = ", ".join(ast.unparse(each) for each in kind.slice.slice.elts[0].elts)
            rows += f"| `{name}`{' (slot)' * isinstance(hook, hooks.Slot)} | `{given}` | {hook.about} |\n"
    if os.environ.get("OUTFLANK_REWRITE"):
        page.write_text(head + rule + (table := rows), "utf-8")
    assert table == rows


@pytest.mark.parametrize("folder", ["engine", "model"])
def test_everything_at_the_engines_centre_says_what_it_does(folder):
    kinds = ast.Module | ast.ClassDef | ast.FunctionDef
    for file in (ROOT / "core" / folder).glob("*.py"):
        module = ast.parse(file.read_bytes())
        members = [each for top in module.body if isinstance(top, ast.ClassDef) for each in top.body]
        bare = [
            each for each in (module, *module.body, *members) if isinstance(each, kinds) and not ast.get_docstring(each)
        ]
        assert {getattr(each, "name", "the module") for each in bare} <= {"__init__"}, file.name
