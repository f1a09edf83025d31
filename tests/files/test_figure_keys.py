"""One table of figure keys drives the reader, the writer, the editor, the CSV and the docs."""

import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from helpers.scripted import battle, man
from outflank.core.errors import BadInput
from outflank.core.files.creatures.roster import roster_csv
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.files.figure_keys import KEYS
from outflank.core.files.importing import OwnFile, read_import
from outflank.core.files.key_types import Whole
from outflank.core.model.figure import Figure

ROOT = Path(__file__).parents[2]
NUMBERS = [key for key in KEYS.values() if isinstance(key.type, Whole)]

NEW_FIELDS = "    luck: int = 3\n    undead: bool = False\n"
NEW_ROWS = """
    Key("luck", Whole(0, 9), "Luck", "rolls that it may take again", read_by=("oil.throw",)),
    Key("undead", Flag(), "Undead", "a cleric can turn it"),
"""
USE_THE_NEW_KEYS = """
import runpy, sys
import pytest
from PySide6.QtWidgets import QApplication
from helpers.scripted import battle, man
from outflank.core.errors import BadInput
from outflank.core.files.creatures.reading import read_creature
from outflank.core.files.creatures.roster import roster_csv
from outflank.core.files.creatures.sources import creatures_in_file
from outflank.core.files.encounter import encounter_text
from outflank.core.files.figure_keys import edited, figure_keys
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.play.game.game import Game
from outflank.gui.dialogs.figure_form import FigureForm

both = battle(man("Ada", (1, 1), luck=7, undead=True), man("Bo", (3, 3)))
ada, bo = both.figures
assert (ada.luck, ada.undead, bo.luck, bo.undead) == (7, True, 3, False)
with pytest.raises(BadInput, match='line [0-9]+, .*"luck": expected a whole number from 0 to 9, not 10'):
    battle(man("Ada", (1, 1), luck=10))

assert encounter_text(both).count("luck") == encounter_text(both).count("luck = 7\\nundead = true") == 1
assert read_saved(saved_bytes(Game.of(both, 1))).battle.figures == (ada, bo)

row = read_creature(creatures_in_file(roster_csv(both)).entries[0], both.rules)
assert (row.keys["luck"], row.keys["undead"]) == (7, True)

app, keys = QApplication([]), figure_keys(ada)
form = FigureForm(both, [keys])
luck, undead = form.fields["luck"].widget, form.fields["undead"].widget
assert (luck.accessibleName(), luck.value(), luck.maximum(), undead.text()) == ("Luck", 7, 9, "Undead")
assert not luck.isHidden() and FigureForm(battle(rules="classic"), [keys]).hidden_keys() >= {"luck"}
luck.setValue(2)
undead.click()
ada = edited(ada, keys | form.changes(keys), both.rules, 0)
assert (ada.luck, ada.undead) == (2, False)

docs = runpy.run_path(sys.argv[1])
assert "| `luck` | rolls that it may take again: 0 to 9 | 3 | `oil.throw` |" in docs["table"]()
"""


def test_a_new_key_is_one_field_and_one_row(tmp_path):
    copy = tmp_path / "outflank"
    for folder in ("core", "gui", "resources"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__", "*.so", "*.pyd"))
    (copy / "__init__.py").touch()
    for file, after, new in (
        ("core/model/figure.py", '    notes: str = ""\n', NEW_FIELDS),
        ("core/files/figure_keys.py", '"any text"),', NEW_ROWS),
    ):
        before, rest = (copy / file).read_text("utf-8").split(after)
        (copy / file).write_text(before + after + new + rest, "utf-8")
    command = [sys.executable, "-c", USE_THE_NEW_KEYS, str(ROOT / "packaging" / "figure_docs.py")]
    paths = {"PYTHONPATH": os.pathsep.join([str(tmp_path), os.environ["PYTHONPATH"]])}
    result = subprocess.run(command, env=os.environ | paths, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr


def test_the_table_in_the_docs_is_the_table_in_the_code():
    table = runpy.run_path(str(ROOT / "packaging" / "figure_docs.py"))["table"]()
    assert f"\n{table}\n" in (ROOT / "docs" / "files.md").read_text("utf-8"), "run packaging/figure_docs.py"


def test_every_field_of_a_figure_has_a_key_or_belongs_to_the_fight():
    without = set(Figure.__struct_fields__) - {key.path[0] for key in KEYS.values()}
    assert without == {"id", "applied", "marks", "last_foe", "spent", "attacks_owed"}


@pytest.mark.parametrize("key", NUMBERS, ids=lambda key: key.name)
def test_a_number_is_kept_at_each_end_of_its_range_and_refused_past_it(key):
    def read(number):
        return battle(man("Ada", (1, 1), **{"shield": "small", "hp": 1, key.name: number}))

    for inside, outside in ((key.type.low, key.type.low - 1), (key.type.high, key.type.high + 1)):
        assert key.value_in(read_encounter(encounter_text(read(inside))).figures[0]) == inside
        with pytest.raises(BadInput, match=f'line [0-9]+, .*key "{key.name}": .* not {outside}'):
            read(outside)


def test_the_details_of_gear_that_a_figure_lacks_are_ignored():
    ada = battle(man("Ada", (1, 1), weapon="none", weapon_plus=99, shield_plus=1)).figures[0]
    assert (ada.weapon, ada.shield) == (None, None)


def test_a_mistake_among_the_conditions_names_its_entry():
    with pytest.raises(BadInput, match=r'"conditions": entry 2: unknown condition "alseep"; .* "asleep"'):
        battle(man("Ada", (1, 1), conditions=["prone", "alseep"]))


def test_a_roster_leaves_out_a_condition_that_needs_another_figure():
    sheet = roster_csv(battle(man("Ada", (1, 1), conditions=["grappling", "prone"])))
    assert b"prone" in sheet and b"grappling" not in sheet


def test_a_heading_may_have_full_width_brackets(tmp_path):
    headings = "name,hd,ac \uff08descending\uff09,move \uff08feet a round\uff09"
    (tmp_path / "roster.csv").write_text(f"{headings}\nOgre,4,5,30\n", "utf-8")
    assert read_import(tmp_path / "roster.csv").entries[0].stats == {"name": "Ogre", "hd": "4", "ac": "5", "move": "30"}


def test_an_encounter_with_bare_carriage_returns_is_imported_as_an_encounter(tmp_path):
    (tmp_path / "room.toml").write_bytes(b"# A room\rformat = 1\r[map]\rwidth = 5\rheight = 5\r")
    assert read_import(tmp_path / "room.toml") == OwnFile(tmp_path / "room.toml")
