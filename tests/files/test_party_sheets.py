"""Characters from spreadsheets, generators and other programs."""

import csv
import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.examples import examples
from helpers.scripted import DATA, battle, man
from helpers.stat_lines import RULES, as_csv, from_file, marks, one, read
from outflank.core.errors import BadInput
from outflank.core.files.creatures.reading import unplaced_figure, with_side
from outflank.core.files.creatures.sources import creatures_in_file
from outflank.core.files.unplaced import band_of
from outflank.core.rules.rulesets import preset

FOLDER = DATA / "importing"
PARTY = (FOLDER / "party.csv").read_bytes()
ROWS = list(csv.reader(io.StringIO(PARTY.decode())))


def ods(rows, extra=""):
    """The least that a spreadsheet program would call an ODS file."""
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    lines = (f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    sheet = f'<table:table table:name="Party">{"".join(lines)}{extra}</table:table>'
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        file.writestr("content.xml", f"<office:document-content>{sheet}</office:document-content>")
    return out.getvalue()


def test_the_party_comes_in_whole():
    creatures = from_file(PARTY)
    *_, agnes, wick, zenobia = (band_of(unplaced_figure(each), RULES).figure for each in creatures)
    assert [(each.kind, each.silver) for each in (wick.weapon, *wick.spare)] == [("bow", False), ("dagger", True)]
    assert [(item.name, str(item.heals)) for item in wick.items] == [("potion of healing", "1d6+1")]
    assert [each.name.lower() for each in agnes.memorised] == ["cure light wounds", "protection from evil"]
    assert [each.name.lower() for each in zenobia.memorised] == ["sleep", "magic missile", "web"]
    assert ([(item.name, item.count) for item in agnes.items], agnes.lantern, agnes.oil) == (
        [("holy water", 2)],
        True,
        2,
    )
    assert not any(remark.doubt for each in creatures for remark in each.remarks)


def test_a_sheets_ac_is_spoken_of_once_if_it_differs_and_is_left_on_no_card():
    # Plate and a shield are AC 2 in B/X, and 3 in What Price Glory. No armor is 9 in both.
    brannoc, *_, zenobia = creatures = from_file(PARTY)
    assert [remark.text for remark in brannoc.remarks] == [
        "the sheet has 2, but under these rules its armor gives AC 3"
    ]
    assert zenobia.remarks == ()
    assert not any({"ac", "notes"} & set(each.keys) for each in creatures)
    assert not any("ac" in marks(each) for each in from_file(PARTY, preset("classic")))


def test_ultrablues_spells_are_known_and_not_memorised():
    keys = one('Name,Class,Level,Spells\nZed,Magic-User,2,"Heavy Lids, Statue"').keys
    assert (keys["spells"], "memorised" in keys) == (["heavy lids", "statue"], False)


def aligned(rows):
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)]
    return "\n".join(
        "".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) for row in rows
    ).encode()


def turned(rows):
    return as_csv(zip(*rows, strict=True))


FORMS = {
    "xls": (FOLDER / "party.xls").read_bytes(),
    "ods": ods(
        ROWS, extra='<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'
    ),
    "aligned": aligned(ROWS),
    "by columns": turned(ROWS),
    "full-width letters": PARTY.replace(b"Plate", "\uff30late".encode()),
    "by columns, with an empty corner": turned([["", *ROWS[0][1:]], *ROWS[1:]]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_party(form):
    assert from_file(FORMS[form]) == from_file(PARTY)


def test_the_worked_examples():
    def shown(name, *keys):
        return [(each.count, *map(each.keys.get, keys)) for each in from_file((FOLDER / name).read_bytes())]

    assert shown("party-by-columns.csv", "name", "class", "level", "hp", "ac") == [
        (1, "Oswin", "cleric", 3, 11, 4),
        (1, "Tamsin", "thief", 2, 6, 7),
    ]
    assert shown("roster-aligned.txt", "name", "move", "attacks", "morale") == [
        (3, "Cave Moth", 30, ["1d4"], 7),
        (2, "Tomb Rat", 40, ["1d3"], 6),
    ]
    assert shown("foundry-actor.json", "name", "hd", "hp", "ac", "thac0", "move", "attacks", "morale") == [
        (1, "Bog Lurker", "3", 13, 5, 17, 30, ["1d8"], 9)
    ]


def item(kind, name, **system):
    return {"type": kind, "name": name, "system": system}


def test_a_foundry_monster_has_its_first_routine_and_its_abilities():
    items = [
        item("weapon", "Claw", damage="1d4", pattern="green", counter={"max": 2}),
        item("weapon", "Bite", damage="1d8", pattern="green", counter={"max": 1}),
        item("weapon", "Tail", damage="2d6", pattern="red"),
        item("ability", "Poison", description="<p>Causes death (save versus poison).</p>"),
    ]
    grue = one(json.dumps({"name": "Grue", "type": "monster", "system": {"hp": {"hd": "2d8+1"}}, "items": items}))
    assert (grue.keys["hd"], grue.keys["attacks"], grue.powers) == ("2+1", ["1d4", "1d4", "1d8"], ("poison",))


def test_a_foundry_actors_name_loses_its_control_codes():
    assert one(json.dumps({"name": "\x1b[32mZoe\u0308\0", "system": {"hp": {"hd": "2d8"}}})).name == "Zoë"


def test_a_foundry_character_has_its_gear_and_its_spells():
    system = {
        **{"hp": {"hd": "1d6", "value": 5, "max": 9}, "ac": {"value": 0}},
        **{"details": {"class": "Cleric", "level": 2, "xp": {"value": 1700}}, "scores": {"wis": {"value": 15}}},
    }
    items = [
        *(item("weapon", "Sling", equipped=False), item("weapon", "Mace", equipped=True)),
        *(item("armor", "Chain mail", equipped=True), item("armor", "Plate mail", equipped=False)),
        *(
            item("item", "Holy water", quantity={"value": 3}),
            item("spell", "Light", memorized=1),
            item("spell", "Bless"),
        ),
    ]
    assert one(json.dumps({"name": "Oda", "type": "character", "system": system, "items": items})).keys == {
        **{"name": "Oda", "class": "cleric", "level": 2, "hp": 5, "max_hp": 9, "wis": 15, "memorised": ["light"]},
        **{"weapon": "mace", "spare": ["sling"], "armor": "chain", "kit": ["helmet"]},
        "items": [{"name": "holy water", "count": 3}],
    }


SHEETS = """\
Name: Oda Fenn
Class: Cleric
Level: 2

STR 12
INT 9
WIS 16 (+2)
DEX 10
CON 13
CHA 8

HP: 9
AC: 5

Equipment:
- Chain mail
- Shield
- Mace
- 6 torches

Spells: cure light wounds
"""


def test_a_character_sheet_in_paragraphs_is_one_character_of_the_party():
    oda = one(SHEETS)
    assert oda.keys == {
        **{"name": "Oda Fenn", "class": "cleric", "level": 2, "hp": 9, "memorised": ["cure light wounds"]},
        **{"str": 12, "int": 9, "wis": 16, "dex": 10, "con": 13, "cha": 8, "items": [{"name": "torch", "count": 6}]},
        **{"armor": "chain", "shield": "large", "kit": ["helmet"], "weapon": "mace"},
    }
    assert with_side(oda, battle(man("Ada", (0, 0)))).keys["side"] == "party"


def test_a_generators_sheets_take_their_class_from_their_titles():
    scores = " STR: 9\n INT: {}\n WIS: 7 (-1)\n DEX: 15\n CON: 11\n CHA: 10\n\n"
    sheet = "{}\n\nHP: {}   AC: 6   XP: 0\n\nAttributes:\n\n" + scores
    found = read(sheet.format("Basic Dwarf", 7, 8) + sheet.format("Pim, level 3 Magic-User", 5, 17))
    assert [[each.keys.get(key) for key in ("name", "class", "level", "hp", "int", "xp")] for each in found] == [
        ["Basic Dwarf", "dwarf", 1, 7, 8, None],
        ["Pim", "magic-user", 3, 5, 17, None],
    ]


def test_obsidians_traits_and_actions_are_read():
    stalker, ghoul = read(
        "```statblock\nname: Pale Stalker\nac: 5 [14]\nhit_dice: 3d8\ntraits:\n  - name: Regeneration\n"
        '    desc: Regains 2 hp a round.\nactions:\n  - name: Claw\n    desc: "Hit: 5 (1d6 + 2) slashing."\n```\n'
        "Some words.\n```statblock\nmonster: Ghoul\n```"
    )
    assert (stalker.keys["attacks"], [row["amount"] for row in stalker.keys["powers"]]) == (["1d6+2"], [2])
    assert (ghoul.keys["hd"], ghoul.keys["ac"]) == ("2", 6)


REPEATED = '<table:table-row table:number-rows-repeated="900000"><table:table-cell office:value="1"/></table:table-row>'
REFUSED = {
    "no column of names": (FOLDER / "table-without-names.csv").read_bytes(),
    "the table has no column of names": b"AC,HD,ML\n6,1,8\n5,4,10",
    'the column "Name" is empty': b"Name,Class,Level\n,Fighter,1\n,Thief,2",
    "a Foundry scene": json.dumps({"name": "Crypt", "walls": [{"c": [0, 0, 9, 9]}] * 200_000, "tokens": []}).encode(),
    "not of the Old-School Essentials system": b'{"name": "Orc", "system": {"attributes": {}}, "items": []}',
    "damaged or cut short": (FOLDER / "foundry-actor.json").read_bytes()[:-20],
    "limit of 200,000 cells": ods(ROWS, extra=REPEATED),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_holds_no_creature_is_refused_with_its_cause(cause):
    with pytest.raises(BadInput, match=cause):
        creatures_in_file(REFUSED[cause])


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers(-5, 99) | st.sampled_from(["", "3d8", "weapon", "character", "Elf"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["name", "type", "system", "hp", "hd", "value", "damage", "class"]), inner)
    ),
    max_leaves=6,
)


@examples(60)
@given(ANYTHING, ANYTHING, ANYTHING)
def test_any_actor_is_refused_or_can_be_placed(name, details, items):
    actor = {"name": name, "system": {"hp": {"hd": "2d8"}, "details": details}, "items": items}
    try:
        (creature,) = read(json.dumps(actor))
    except BadInput:
        return
    assert not creature.complete or band_of(unplaced_figure(creature), RULES).number == 1
