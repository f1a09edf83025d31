"""The docs' example runs, and their links lead somewhere."""

import re
import tomllib
from fractions import Fraction
from pathlib import Path

import pytest
from msgspec.structs import replace

from helpers.scripted import battle, man, monster, odds
from outflank.core.model.battle import Turn
from outflank.core.play.game.bot_player import suggestions
from outflank.core.rules import registry
from outflank.core.rules.rulesets import scene_of

ROOT = Path(__file__).parent.parent


@pytest.fixture
def fury():
    (source,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text("utf-8"), re.DOTALL)
    module = {}
    exec(source, module)
    registry.PACKETS.append(module["PACKET"])
    yield battle(man("Ada", (5, 5), hp=10, max_hp=20), monster("Orc", (6, 5)), rules="classic", add=["fury"])
    registry.PACKETS.remove(module["PACKET"])


def test_the_example_packet_changes_the_odds(fury):
    assert odds(fury, "Ada", "Orc")["modifiers"] == {"fury.cornered": 2}
    swing = odds(fury, "Ada", "Orc", "haymaker")
    assert swing["hit"] == Fraction(12, 20) and sorted(swing["damage"]) == [0, 5, 6, 7, 8, 9, 10]


def test_the_bot_uses_the_example_packet_with_no_code_of_its_own(fury):
    scene = scene_of(replace(fury, fighting=True, round=1, turns=(Turn("party"),)))
    assert suggestions(scene, scene[0])[0].action.name == "haymaker"


@pytest.mark.parametrize("page", [ROOT / "README.md", *(ROOT / "docs").glob("*.md")], ids=lambda page: page.name)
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
        assert shipped == {path for path in (ROOT / top).rglob("[!.]*.*") if path.suffix not in (".py", ".pyc")}
