"""Monsters and parties from spreadsheets, and the roster's way there and back."""

import csv
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.examples import examples
from helpers.scripted import DATA, battle, man, monster
from helpers.stat_lines import RULES, as_csv, from_file
from outflank.core.errors import BadInput
from outflank.core.files.creatures.cells import cell_text, columns_for
from outflank.core.files.creatures.reading import unplaced_figure
from outflank.core.files.creatures.roster import roster_csv
from outflank.core.files.creatures.sources import creatures_in_file
from outflank.core.files.figure_keys import figure_keys
from outflank.core.files.opening import open_game
from outflank.core.files.unplaced import band_of
from outflank.resources import FOLDER

ROWS = [
    ["Name", "Qty", "Armor Class", "Hit Dice", "Move", "Attacks", "Damage", "Morale", "Lair"],
    ["Rat, Géant", 6, 7, "1/2", "120' (40')", 1, "1-3", 8, "drains"],
    ["Brute", 1, -1, "4+1", "90' (30')", 2, "1d10", 10, ""],
]
MONSTERS = [
    (
        6,
        {
            "name": "Rat, Géant",
            "ac": 7,
            "hd": "1/2",
            "move": 40,
            "attacks": ["1d3"],
            "morale": 8,
            "notes": "Lair: drains",
        },
    ),
    (1, {"name": "Brute", "ac": -1, "hd": "4+1", "move": 30, "attacks": ["1d10", "1d10"], "morale": 10}),
]


def workbook(*sheets, extra=""):
    """The least that a spreadsheet program would call an XLSX file."""

    def cell(value, place):
        inside = f"><v>{value}</v>" if isinstance(value, int | float) else f' t="inlineStr"><is><t>{value}</t></is>'
        return f'<c r="{place}"{inside}</c>'

    out, numbers = io.BytesIO(), range(1, len(sheets) + 1)
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as file:
        listed = "".join(f'<sheet name="Sheet{n}" sheetId="{n}" r:id="r{n}"/>' for n in numbers)
        kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        links = "".join(
            f'<Relationship Id="r{n}" Type="{kind}/worksheet" Target="worksheets/s{n}.xml"/>' for n in numbers
        )
        root = f'<Relationship Id="r0" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
        file.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        file.writestr("xl/workbook.xml", f'<workbook xmlns:r="{kind}"><sheets>{listed}</sheets></workbook>')
        file.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        for n, rows in zip(numbers, sheets, strict=True):
            lines = (
                f'<row r="{y}">{"".join(cell(value, f"{chr(65 + x)}{y}") for x, value in enumerate(row))}</row>'
                for y, row in enumerate(rows, 1)
            )
            file.writestr(
                f"xl/worksheets/s{n}.xml", f"<worksheet><sheetData>{''.join(lines)}{extra}</sheetData></worksheet>"
            )
    return out.getvalue()


FORMS = {
    "commas": as_csv(ROWS),
    "semicolons": as_csv(ROWS, ";"),
    "tabs": as_csv(ROWS, "\t"),
    "utf-16": as_csv(ROWS, "\t", "utf-16"),
    "marked": as_csv(ROWS, encoding="utf-8-sig"),
    "capitals": as_csv([[cell.upper() for cell in ROWS[0]], *ROWS[1:]]),
    "empty rows": as_csv([[], ROWS[0], [""] * 9, ROWS[1], [], ROWS[2], []]),
    "title": as_csv([["Monsters, level 1"], ["sep=;"], [], *ROWS], ";"),
    "header again": as_csv([*ROWS[:2], ROWS[0], ROWS[2]]),
    "number formats": as_csv(
        [ROWS[0], ["Rat, Géant", "6.0", "7E+00", *ROWS[1][3:]], ["Brute", "\uff11", "1-", *ROWS[2][3:]]]
    ),
    "accents apart": as_csv(ROWS).replace("é".encode(), "e\u0301".encode()),
    "xlsx with accents apart": workbook([ROWS[0], ["Rat, Ge\u0301ant", *ROWS[1][1:]], ROWS[2]]),
    "other order": as_csv([row[::-1] for row in ROWS]),
    "markdown": "\n".join(f"| {' | '.join(map(str, row))} |" for row in [ROWS[0], ["---"] * 9, *ROWS[1:]]).encode(),
    "xlsx": workbook([["Level 1"], [], *ROWS]),
    "two sheets": workbook(ROWS[:2], [], ROWS[::2]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_table_gives_the_same_monsters(form):
    assert [(each.count, each.keys, each.remarks) for each in from_file(FORMS[form])] == [
        (*each, ()) for each in MONSTERS
    ]
    assert creatures_in_file(FORMS[form]).warnings == []


def test_a_table_that_windows_saved_gives_the_same_monsters():
    assert from_file(as_csv(ROWS, encoding="cp1252")) == from_file(FORMS["commas"])


@pytest.mark.parametrize("names", ["Bjørn/Astrid", "Jürgen Groß/René", "Giant’s hound/“Old” Tom – cook/Half ½"])
def test_names_in_the_windows_code_page_are_read(names):
    table = creatures_in_file(as_csv([["Name", "HD"], *([name, 1] for name in names.split("/"))], ";", "cp1252"))
    assert [entry.stats["name"] for entry in table.entries] == names.split("/")


OTHER_LETTERS = {
    "mac_roman": "François Müller", "cp850": "Jürgen Groß", "cp1250": "Łucja Żółć", "cp1257": "Žemyna Ūla",
    "cp1254": "Ayşe Çağ", "cp1253": "Κένταυρος", "cp1251": "Большая крыса", "koi8_r": "Орк", "cp866": "Жук",
    "cp1255": "גובלין", "cp1256": "غول", "cp932": "ゴブリン", "gb18030": "地精", "cp950": "獸人", "cp949": "고블린",
}  # fmt: skip


@pytest.mark.parametrize(("code_page", "name"), OTHER_LETTERS.items())
def test_another_code_page_gives_a_warning_and_is_read_rightly_once_it_is_chosen(code_page, name):
    rows = [["Name", "HD"], [name, 1]]
    assert "if names are garbled, choose another" in creatures_in_file(as_csv(rows, ";", code_page)).warnings[0]
    for encoding in (code_page, "utf-8", "utf-16"):
        table = creatures_in_file(as_csv(rows, ";", encoding), code_page)
        assert (table.entries[0].stats["name"], table.warnings) == (name, [])


def test_an_unknown_code_page_is_refused_with_the_nearest():
    with pytest.raises(BadInput, match='unknown encoding "macroman"; the nearest known one is "mac_roman"'):
        creatures_in_file(FORMS["commas"], "macroman")


@pytest.mark.parametrize(
    ("written_class", "taken", "mark"),
    [
        ("Human Fighter", "fighter", None),
        ("Half-elf Thief", "thief", None),
        ("Ranger", "fighter", False),
        ("Illusionist", "magic-user", False),
        ("Gunslinger", None, True),
    ],
)
def test_a_wounded_character_of_any_class_is_one_figure(written_class, taken, mark):
    (hero,) = from_file(f"Name,Race/Class,Level,HP\nAldric,{written_class},3,12/18".encode())
    assert (hero.count, hero.keys.get("class"), hero.keys["hp"], hero.keys["max_hp"]) == (1, taken, 12, 18)
    assert next((remark.doubt for remark in hero.remarks if remark.field == "class"), None) == mark
    assert written_class in hero.keys["notes"]


def test_a_party_comes_with_its_gear_and_wounds():
    aldric, pip = from_file(
        b"Character;Class;Lvl;HP;AC;Armour;Weapons;STR;Player\n"
        b"Aldric;Fighter;3;12/18;4;Chain mail + shield;Longsword +1, short bow;16;Sam\n"
        b"Pip;MU;2;5;;;Lute;19;Jo\n"
    )
    assert aldric.keys == {
        **{"name": "Aldric", "class": "fighter", "level": 3, "hp": 12, "max_hp": 18, "str": 16, "armor": "chain"},
        "kit": ["helmet"],
        **{"shield": "large", "weapon": "sword +1", "spare": ["bow"], "notes": "Player: Sam"},
    }
    assert cell_text(aldric, "weapon") == "sword +1, bow"
    assert pip.keys["class"] == "magic-user"
    assert {remark.field for remark in pip.remarks if remark.doubt} == {"weapon", "str"}
    assert pip.keys["notes"] == "Weapon: Lute; STR: 19\nPlayer: Jo"


@pytest.mark.parametrize(
    ("rows", "acs_and_moves"),
    [
        (b"a,10,1,30\nb,14,1,40\nc,15,1,60", [(10, 30), (6, 40), (5, 60)]),
        (b"a,10,1,30\nb,4,1,120\nc,5,1,90", [(10, 10), (4, 40), (5, 30)]),
        (b"a,10,1,30\nb,4,1,12\nc,5,1,9", [(10, 100), (4, 40), (5, 30)]),
    ],
)
def test_the_whole_column_decides_its_scale(rows, acs_and_moves):
    assert [(each.keys["ac"], each.keys["move"]) for each in from_file(b"Name,AC,HD,MV\n" + rows)] == acs_and_moves


@pytest.mark.parametrize("numbers", [("1", "2d6", "1"), ("1", "2", "3")])
def test_a_number_appearing_or_a_row_number_is_no_count(numbers):
    data = as_csv([["No.", "Monster", "HD"], *([number, "Orc", 1] for number in numbers)])
    assert [each.count for each in from_file(data)] == [1, 1, 1]
    assert "not taken for a count" in creatures_in_file(data).warnings[0]


@pytest.mark.parametrize("written", ["1,250", "1.250", "1 250", "1\xa0250"])
def test_thousands_may_be_marked_as_any_country_does(written):
    (ogre,) = from_file(as_csv([["Name", "HD", "XP", "Coins"], ["Grue", 4, written, written]]))
    assert (ogre.keys["xp"], ogre.keys["coins"]) == (1250, 1250)


@pytest.mark.parametrize("date", ["01-Jan", "Jan-02", "2024-01-02", "1/2/2024"])
def test_hit_dice_that_a_spreadsheet_made_a_date_of_are_not_guessed_at(date):
    (goblin,) = from_file(as_csv([["Name", "HD"], ["Goblin", date]]))
    assert "hd" not in goblin.keys
    assert "has made a date of it" in goblin.remarks[0].text


def test_a_total_and_a_subtitle_are_passed_over_with_a_warning():
    table = creatures_in_file(as_csv([ROWS[0], ["Level 2"], *ROWS[1:], ["Total", 7]]))
    assert (len(table.entries), [warning[:5] for warning in table.warnings]) == (2, ["row 2", "row 5"])


def test_a_row_with_a_stray_separator_is_in_doubt():
    (rat,) = from_file(b"Name,AC,HD\nRat, Giant,7,1")
    assert "row 2 has more cells than the header" in rat.remarks[0].text


REFUSED = {
    'the columns "HD" and "Hit Dice" mean the same': b"Name,HD,Hit Dice\nOrc,1,2",
    "headings in row 1, and no creatures": b"Name,AC,HD\n",
    "header row with Name": b"Orc,6,1\nOgre,5,4",
    "line 2: a quote is opened and never closed": b'Name,AC,HD\n"Orc,6,1\nOgre,5,4',
    "limit of 20,000 rows": b"Name,HD\n" + b"Orc,1\n" * 20_001,
    "limit of 200 columns": b"Name,HD\nOrc,1" + b",x" * 200,
    "no sheet has a header row": workbook([["Orc", 6]]),
    "limit of 200,000 cells": workbook(ROWS, extra='<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
    "limit of 16 MB": workbook(ROWS, extra=" " * (17 << 20)),
    "damaged": workbook(ROWS)[:-30],
    "a PDF": b"%PDF-1.7 AC 6, HD 1",
    "an old Word file or a locked Office file": b"\xd0\xcf\x11\xe0\xa1\xb1",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_is_ambiguous_or_too_large_is_refused_with_its_cause(cause):
    with pytest.raises(BadInput, match=cause):
        creatures_in_file(REFUSED[cause])


def carried(figure):
    return {key: value for key, value in figure_keys(figure).items() if key not in ("at", "facing", "guards")}


def imported(data, rules):
    creatures = from_file(data, rules)
    assert [remark for each in creatures for remark in each.remarks] == []
    return [carried(band_of(unplaced_figure(each), rules).figure) for each in creatures]


@pytest.mark.parametrize(
    "path",
    [*sorted((FOLDER / "scenarios").iterdir()), DATA / "format-1" / "encounter.toml"],
    ids=lambda path: path.stem,
)
def test_a_roster_imports_back_as_it_was(path):
    was = open_game(path).battle
    assert imported(roster_csv(was), was.rules) == [carried(figure) for figure in was.figures]


def test_no_cell_of_a_roster_can_turn_into_a_formula_or_a_date():
    thief = man("=1+1", (1, 1), notes="@SUM(A1)\n-2;+3", side="+x")
    was = battle(thief, monster("-", (3, 3), hd="1-1", ac=-2, move=12, hp=0, max_hp=4))
    _, first, second = csv.reader(io.StringIO(roster_csv(was).decode("utf-8-sig"), newline=""))
    assert {"'=1+1", "'+x", "'@SUM(A1)\n'-2;'+3"} <= set(first)
    assert {"'-", "1−1", "-2"} <= set(second)
    assert imported(roster_csv(was), was.rules) == [carried(figure) for figure in was.figures]


def test_a_roster_from_the_first_release_still_reads():
    aldric, ogre = imported((DATA / "format-1" / "roster.csv").read_bytes(), RULES)
    assert (aldric["hp"], aldric["max_hp"], aldric["kit"], aldric["weapon_plus"]) == (12, 18, ["helmet", "greaves"], 1)
    assert (ogre["hd"], ogre["ac"], ogre["move"], ogre["attacks"]) == ("4+1", 5, 30, ["1d10"])


HEADINGS = ["Name", "HD", "AC", "Class", "Level", "hp", "Max HP", "Qty", "Weapon", "Armor", "Shield", "Items", "Size"]
CELLS = st.sampled_from(["", "0", "1", "9", "-3", "1/2", "elf", "yes", "sword +1", "[1]", "{}", "1,5"]) | st.text(
    max_size=5
)


def placeable_or_refused(data):
    try:
        creatures = from_file(data)
    except BadInput:
        return
    for creature in creatures:
        assert all(isinstance(cell_text(creature, field), str) for field in columns_for(creatures))
        assert not creature.complete or band_of(unplaced_figure(creature), RULES).number == creature.count


@examples(100)
@given(st.permutations(HEADINGS), st.lists(st.lists(CELLS, min_size=6, max_size=14), max_size=3))
def test_any_table_is_refused_or_gives_creatures_that_can_be_placed(headings, rows):
    placeable_or_refused(as_csv([headings, *rows]))


@examples(100)
@given(st.integers(0, len(FORMS["xlsx"])), st.binary(max_size=4))
def test_a_damaged_workbook_is_refused_or_read(at, damage):
    placeable_or_refused(FORMS["xlsx"][:at] + damage + FORMS["xlsx"][at + len(damage) :])
