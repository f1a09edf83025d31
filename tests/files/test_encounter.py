"""Reading and writing encounter files."""

import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from helpers.examples import examples
from helpers.scripted import DATA, battle, man, monster
from outflank.core.errors import BadInput
from outflank.core.files import figure_keys, rule_keys
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.files.opening import export_encounter, open_game
from outflank.core.files.table_keys import TABLES
from outflank.core.files.toml_text import toml_text
from outflank.core.model.dice import Dice, HitDice
from outflank.core.model.gear import Shield, Weapon
from outflank.core.rules.rulesets import preset

GUARD_ROOM = (DATA / "guard-room.toml").read_text(encoding="utf-8")
ODD_NAMES = [
    'Sir "Red" O\'Neil',
    "Éowyn Ælfþryð",
    "<b>Bold</b>",
    "Tom & Jerry | Co",
    "back\\slash \\e",
    "龍 🐉",
    "# [x]",
]


def test_the_guard_room_loads_with_every_key_in_its_place():
    room = read_encounter(GUARD_ROOM)
    aldric, ogre = room.figures
    assert {"surprise", "options.kick"} <= set(room.rules.parts) and "options.head-butt" not in room.rules.parts
    assert (room.map.walls, room.map.rock, room.map.heights[0].level) == (((8, 0, 8, 6),), ((0, 0, 3, 2),), 1)
    assert (aldric.at, aldric.facing, aldric.level, aldric.hp, aldric.score("str")) == ((5, 5), 2, 3, 18, 16)
    assert (aldric.weapon, aldric.shield, aldric.oil) == (Weapon("sword", 1), Shield("large"), 2)
    assert (ogre.monster, ogre.hd, ogre.ac, ogre.attacks, ogre.move) == (True, HitDice(4, 1), 5, (Dice(1, 10),), 30)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('armor = "chain"', 'armour = "chain"', r'line 28, figure 1 \(Aldric\), key "armour": .* one is "armor"'),
        ("title =", "titel =", r'line 2, key "titel": .* one is "title"'),
        ("width =", "widht =", r'line 11, \[map\], key "widht": .* one is "width"'),
        ("open = false", "opne = false", r'line 15, \[map\], key "doors": .* one is "open"'),
        ('"grid.arcs"', '"grid.arc"', r'line 8, \[settings\], .* one is "grid.arcs"'),
        ('"3-2-3"', '"3-3-2"', "line 8, .* not one of 3-2-3, 3-4-1"),
        ('"sword"', '"swrod"', r'line 33, .* unknown weapon "swrod"; .* "sword"'),
        ('"surprise"', '"suprise"', r'line 4, key "add": unknown packet "suprise"; .* "surprise"'),
        ("format = 1", "format = 2\nnovelty = 1", "format 2, from a newer Outflank"),
        ("str = 16", "str = 19", "line 27, .* from 3 to 18, not 19"),
        ("hp = 18", "hp = true", "line 26, .* not true"),
        ("hp = 18", "hp = 18\nmax_hp = 9", "18 is more than its max_hp of 9"),
        ("hp = 18", "hp = 18\nhp = 9", "line 27, .* given twice"),
        ("width = 20", "width = 100000", "line 11, .* from 1 to 300"),
        ("[8, 0, 8, 6]", "[8, 0, 8, nan]", 'line 14, .*"walls": expected a number from 0 to 15'),
        ("at = [12, 5]", "at = [20, 5]", r"line 40, figure 2 \(Ogre\).* off the map"),
        ("at = [12, 5]", "at = [5, 5]", "line 40, .* Ogre is on top of Aldric"),
        ("at = [12, 5]", "at = [1, 1]", "line 40, .* in rock"),
        ("at = [12, 5]", "", 'line 37, .* "at" is missing'),
        ('"Ogre"', '"aldric"', "line 38, .* already a figure named"),
        ('hd = "4+1"', "", 'line 37, .* needs a "class", or "hd"'),
        ('"1d10"', '"1d10", "lots"', 'line 44, .* entry 2: "lots" is not dice'),
        ('"Ogre"', "Ogre", "line 38, column 8: .*text needs quotes"),
        ('"Ogre"', "“Ogre”", "line 38, column 8: .* straight quotes"),
        ("level = 3", "level = " + "9" * 5000, "far too long"),
        ("level = 3", "level = " + "[" * 5000, "nested too deeply"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_is_named_with_its_place_and_its_cause(old, new, message):
    assert old in GUARD_ROOM
    with pytest.raises(BadInput, match=message):
        read_encounter(GUARD_ROOM.replace(old, new, 1))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"rules": "evade", "add": ["armor"]}, '"armor" needs the classic core, and these rules use the evade core'),
        ({"rules": "glory", "add": ["wear"]}, '"wear" needs the evade core'),
        ({"rules": "classic", "add": ["evade", "ultrablue"]}, "exactly one core, and this has evade and ultrablue"),
        ({"rules": "classic", "drop": ["order.sides"]}, "exactly one turn order, and this has none"),
        ({"drop": ["grid"]}, '"grid" always applies'),
        ({"drop": ["tactics.rear"]}, 'cannot be switched alone; name its packet, "tactics"'),
    ],
)
def test_a_mix_that_cannot_work_says_why(keys, message):
    with pytest.raises(BadInput, match=message):
        battle(**keys)


def test_a_core_or_a_turn_order_that_is_added_takes_the_place_of_the_old_one():
    parts = battle(rules="classic", add=["evade", "order.steps"]).rules.parts
    assert set(parts) == {"evade", "order.steps", "powers", "classes", "spells", "morale"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_windows_saves_it(encoding, tmp_path):
    (tmp_path / "room.txt").write_bytes(GUARD_ROOM.replace("Ogre", "Ogré").replace("\n", "\r\n").encode(encoding))
    assert [figure.name for figure in open_game(tmp_path / "room.txt").battle.figures] == ["Aldric", "Ogré"]


def test_no_break_spaces_from_a_web_page_do_no_harm():
    assert read_encounter(GUARD_ROOM.replace(" ", "\xa0")) == read_encounter(GUARD_ROOM)


def test_words_are_read_in_any_case_and_spelling_of_their_gaps():
    figure = battle(man("Ann", (1, 1), facing="ne", cls="Magic User", weapon="Short_Sword +2")).figures[0]
    assert (figure.facing, figure.character_class, figure.weapon) == (1, "magic-user", Weapon("short-sword", 2))


def test_hit_points_that_are_left_out_are_rolled_from_the_seed():
    source = GUARD_ROOM.replace('"4+1"', '"1+1"')
    rolled = [read_encounter(source, seed).figures[1].hp for seed in range(60)]
    assert set(rolled) == set(range(2, 10))
    assert read_encounter(source, 7).figures[1].hp == rolled[7]


@pytest.mark.parametrize("name", ["guard-room", "menagerie", "skirmish", "format-1/encounter"])
def test_an_exported_encounter_reads_back_as_the_same_battle(name, tmp_path):
    first = open_game(DATA / f"{name}.toml").battle
    export_encounter(first, tmp_path / "out.toml")
    assert open_game(tmp_path / "out.toml", seed=99).battle == first


@pytest.mark.parametrize("name", ODD_NAMES)
def test_odd_names_survive_export_wherever_a_name_can_stand(name):
    first = battle(
        man(name, (1, 1), side=name, group=name, weapon=name, spare=[f"{name} +1"], spells=[name], items=[name]),
        title=name,
        rules_title=name,
        weapon=[{"name": name, "dice": "1d6", "family": name}],
        spell=[{"name": name, "text": name}],
        modifier=[{"name": name, "amount": 1, "weapon": name}],
    )
    assert (first.title, first.figures[0].name, first.figures[0].spells) == (name, name, (name,))
    assert read_encounter(encounter_text(first)) == first


def test_a_weapon_whose_own_name_ends_in_a_plus_can_be_held():
    first = battle(man("Ann", (1, 1), weapon="Flail +1"), weapon=[{"name": "Flail +1", "dice": 4, "family": "mace"}])
    assert first.figures[0].weapon == Weapon("flail-+1")
    assert read_encounter(encounter_text(first)) == first


def test_a_second_mishap_with_a_stock_name_survives_export():
    rules = preset("ultrablue")
    first = replace(battle(), rules=replace(rules, mishaps=(*rules.mishaps, rules.mishaps[0])))
    assert read_encounter(encounter_text(first)) == first


@examples(120)
@given(notes=st.text() | st.text('\x1b\\e"\r\n\x7f\0'))
def test_any_notes_survive_export(notes):
    first = replace(battle(monster("Orc", (1, 1))), notes=notes)
    assert read_encounter(encounter_text(first)) == first


WORDS = ["", "none", "sword", "1d6", "chain", "N", "fighter", "prone", "spell", "evade", "thrown", "1/2", "_", "F 3"]
KEYS = sorted(
    {*figure_keys.KEYS, *rule_keys.KEYS, "wall", "area", "width", "walls", "doors", "lights", "cover", "grid.arcs"}
    | {column.key for table in TABLES for column in table.columns}
)
VALUES = st.recursive(
    st.sampled_from(WORDS) | st.integers(-2, 20) | st.integers() | st.floats() | st.booleans() | st.dates() | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=2),
    max_leaves=5,
)


def tables_in(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from tables_in(each)


def refused_or_exportable(source):
    try:
        first = read_encounter(source)
    except BadInput as error:
        return bool(str(error))
    return read_encounter(encounter_text(first)) == first


@examples(120)
@given(data=st.data())
def test_any_value_under_any_key_is_refused_or_makes_a_battle_that_survives_export(data):
    keys = tomllib.loads((DATA / "format-1" / "encounter.toml").read_text(encoding="utf-8"))
    table, key = data.draw(st.sampled_from([(table, key) for table in tables_in(keys) for key in table]))
    table[key] = data.draw(VALUES)
    # Under one header, every value stays on its key's line, whatever its shape.
    assert refused_or_exportable(toml_text({"top": keys}).removeprefix("[top]"))


@examples(120)
@given(start=st.integers(0, len(GUARD_ROOM)), cut=st.integers(0, 30), patch=st.text(max_size=4))
def test_any_slip_of_the_keyboard_is_refused_or_makes_a_battle_that_survives_export(start, cut, patch):
    assert refused_or_exportable(GUARD_ROOM[:start] + patch + GUARD_ROOM[start + cut :])


def test_the_docs_name_every_key():
    page = "".join(each.read_text(encoding="utf-8") for each in (DATA.parent.parent / "docs").glob("*.md"))
    assert [key for key in KEYS if f"`{key}`" not in page and key != "grid.arcs"] == []
