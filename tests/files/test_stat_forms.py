"""The kinds of line that real books print: the worked examples, and other lines of each kind."""

import json
import textwrap

import pytest

from helpers.scripted import DATA
from helpers.stat_lines import marks, one, read, values
from outflank.core.files.creatures.sources import creatures_in_text

FORMS = [json.loads(line) for line in (DATA / "importing" / "stat-forms.jsonl").read_text("utf-8").splitlines()]


def picked(creature, wanted):
    return {key: values(creature).get(key) for key in wanted}


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form["kind"])
def test_each_worked_example_reads_right(form):
    expected = form["expect"] if isinstance(form["expect"], list) else [form["expect"]]
    assert [picked(*each) for each in zip(read(form["text"]), expected, strict=True)] == expected


@pytest.mark.parametrize("width", [24, 31, 45, 64])
def test_a_line_that_a_pdf_has_wrapped_reads_the_same(width):
    def without_notes(text):
        return {key: value for key, value in values(one(text)).items() if key != "notes"}

    lines = [form["text"] for form in FORMS if "\n" not in form["text"]]
    lines.append("Grue: AC 18, HD 6*, #At 2 claws/1 bite + hug, Dam 2d4/2d4/2d8 + 2d8, Mv 40', Sv F6, Ml 10")
    for line in lines:
        assert without_notes(textwrap.fill(line, width, break_on_hyphens=False)) == without_notes(line)


@pytest.mark.parametrize(
    ("fields", "routine", "mark"),
    [
        # A count in the Damage field.
        ("Att 3; D 2 claws (d4), bite (d8)", "1d4 1d4 1d8", None),
        ("Att 2; D 2 x fist (1d6+1)", "1d6+1 1d6+1", None),
        ("Att 4; D four tentacles 1d6 each", "1d6 1d6 1d6 1d6", None),
        ("Att 1d4; D 1d4 tendrils (1d6)", "1d6", "guess"),
        ("Att 2; D 2 claws", "2 2", "doubt"),
        # So many attacks in so many rounds.
        ("#AT 5/2; D 1-8+3", "1d8+3 1d8+3", "doubt"),
        ("#AT 1/2; D 3-18", "3d6", "doubt"),
        ("#AT 3 per 2 rounds; D 1-8", "1d8", "doubt"),
        ("Atk 3/2 longsword (1d8)", "1d8", "doubt"),
        ("#AT 2/1; D 1-8", "1d8 1d8", None),
        ("#AT 2/1; D 1-3/1-8", "1d3 1d3 1d8", None),
        ("#AT 2/round; D 1-6", "1d6 1d6", None),
        # No comma.
        ("Atk claw (1d4) claw (1d4) bite (1d6)", "1d4 1d4 1d6", None),
        ("Atk 2 claws 1 bite; D 1d4 claw 1d8 bite", "1d4 1d4 1d8", None),
        ("Atk 2 claws (1d4) + bite (1d6)", "1d4 1d4 1d6", None),
        ("Atk 2 claws (1d4). Bite (1d8)", "1d4 1d4 1d8", None),
        # An "or" for one attack, or for the whole routine.
        ("Atk weapon (1d8) or 2 claws (1d3), bite (1d6)", "1d8", "guess"),
        ("Atk 2 claws (1d4) or sword (1d8) and bite (1d6)", "1d4 1d4 1d6", "guess"),
        ("Atk 2 claws (1d4), 1 bite (1d8) or 1 gore (2d6), 1 tail (1d4)", "1d4 1d4 1d8 1d4", "doubt"),
        ("Att 2 claws, 1 bite or breath, 1 tail; D 1d4 claw, 2d8 bite or breath, 1d6 tail", "1d4 1d4 2d8 1d6", "guess"),
        ("#AT 3 or 1; D 1-3/1-3/1-6 or 2-8", "1d3 1d3 1d6", "guess"),
        ("Att — 2 talons, 1 beak —; D – 1d4 talon, 1d6 beak –", "1d4 1d4 1d6", None),
        ("Atk bite (2d6), up to three arms (1d4)", "2d6 1d4 1d4 1d4", "guess"),
        # What a hit goes on to do is not its damage.
        ("Atk touch (no damage + paralysis)", "0", None),
        ("Atk touch (drains 1d4 Con)", "0", None),
        ("Atk sting (0 + sleep for 2d4 turns)", "0", None),
        ("Att 1; D 1d6 points of strength", "0", None),
        ("Atk 3 × tentacle (paralysis)", "0 0 0", None),
        ("#AT 1; D 1d4 + 1 level drain", "1d4", None),
        ("#AT 1; D 1d6+1 points of damage", "1d6+1", None),
        # A weapon's name for its damage.
        ("#AT 1; D Battle axe", "1d8", "guess"),
        ("#AT 2; D Dagger/Dagger", "1d4 1d4", "guess"),
        ("#AT 1; D by weapon (halberd)", "1d10", "guess"),
        ("#AT 1; D mace+1", "1d6+1", "guess"),
        ("Att 2 claws, 1 weapon; D 1d3 claw, by weapon", "1d3 1d3 1d6", "guess"),
        ("#AT 1; D Ladle", "0", "doubt"),
        # A scanner's slips.
        ("#AT l; D l-8", "1d8", "doubt"),
        ("#AT 1; D 2dl2", "2d12", "doubt"),
        ("#AT 1; D 1-B", "1", "doubt"),
        # Several dice in one bracket, and counts after the name.
        ("Atk 3 (1d4/1d4/1d8)", "1d4 1d4 1d8", None),
        ("Atk 2 claws/bite (1d3/1d6)", "1d3 1d3 1d6", None),
        ("Atk 1 × blow (1d8 / 2d8 / 3d8)", "1d8", "doubt"),
        ("Atk claw x2 (1d4), bite (1d6)", "1d4 1d4 1d6", None),
        ("Atk 2 claws, bite (1d6)", "1d6", "doubt"),
        ("Att 2 claws/1 bite + 1 hug; D 1d8/1d8/1d8 + 2d8", "1d8 1d8 1d8", None),
        ("Att 1 huge club; D 2d6 huge club", "2d6", None),
        ("#AT 1; D 5 (1d6+2)", "1d6+2", None),
        ("#AT 1; D 1d6 per level", "1d6", "doubt"),
    ],
)
def test_attacks(fields, routine, mark):
    grue = one(f"Grue: AC 5; HD 3; {fields}; ML 8")
    assert (grue.keys["attacks"], marks(grue).get("attacks")) == (routine.split(), mark)


@pytest.mark.parametrize(
    ("written", "move", "fly", "doubted"),
    [
        ('6"/18"', 20, 60, False),
        ('6"//12"', 20, None, False),
        ('/24"', 80, 80, False),
        ("12, Fl 24 (C)", 40, 80, False),
        ("Sw 18, 3", 10, None, False),
        ("12 (swimming), 3 (land)", 10, None, False),
        ("120' (40') swimming / 30' (10')", 10, None, False),
        ("(Fly 18)", 60, 60, False),
        ("9 (Swim 12, fly 18)", 30, 60, False),
        ("120' (40'), 60' (20') in armor", 40, None, False),
        ("double near (fly)", 60, 60, False),
        ("0 (swim 12)", 0, None, True),
        ("120' (40') or 90' (30')", 40, None, True),
        ("12O' (4O')", 40, None, True),
    ],
)
def test_movement(written, move, fly, doubted):
    grue = one(f"Grue: AC 5; HD 3; MV {written}; ML 8")
    flight = next((row["amount"] for row in grue.keys.get("powers", ())), None)
    assert (grue.keys["move"], flight, marks(grue).get("move") == "doubt") == (move, fly, doubted)


BOOKS = {
    "Dolmenwood": (
        "Mosswife\nStooped hags of the deep wood.\nMedium Fairy—Sentient—Chaotic\n"
        "Level 4 AC 15 HP 4d8 (18) Saves D10 R11 H12 B13 S14\nAttacks 2 claws (+3, 1d4)\nSpeed 30 Morale 9 XP 180",
        {"name": "Mosswife", "ac": 4, "hd": "4", "hp": 18, "thac0": 16, "move": 30, "save_as": "fighter 4", "xp": 180},
    ),
    "Shadowdark": (
        "BOG CRAWLER\nA pale thing.\nAC 12, HP 14, ATK 2 claw +2 (1d4) and 1 bite +2 (1d6), MV double near, "
        "S +2, D +1, C +1, I -3, W +0, Ch -2, AL N, LV 3",
        {"name": "BOG CRAWLER", "ac": 7, "hd": "3", "thac0": 17, "move": 60, "attacks": ["1d4", "1d4", "1d6"]},
    ),
    "Knave": (
        "Rust Hen: AC 12, HP 4, LVL 1, ATK peck (d4), MOV 40', MRL 6, NA d6",
        {"name": "Rust Hen", "ac": 7, "hd": "1", "hp": 4, "move": 40, "attacks": ["1d4"], "morale": 6},
    ),
    "Dungeon Crawl Classics": (
        "Slag Lords (2): Init -1; Atk claw +5 melee (1d8); Crit M/d10; AC 9; HD 6d10 (hp 33, 30); MV 30'; Act 2d20; "
        "SV Fort +4, Ref +2, Will +3; AL C.",
        {"count": 2, "ac": 10, "hd": "6", "hit_points": [33, 30], "thac0": 14, "move": 30, "attacks": ["1d8", "1d8"]},
    ),
    "Lamentations": (
        "Cutpurse: Armour 14 (leather), Move 120', 1 Hit Die, 7hp, sword 1d8, Morale 7",
        {"name": "Cutpurse", "ac": 7, "hd": "1", "hp": 7, "move": 40, "attacks": ["1d8"], "morale": 7},
    ),
    "Original or Advanced": (
        'Tomb Apes (2): AC 6; MV 12"; HD 4+1; hp 20, 17; #AT 3; D 1-3/1-3/1-6; XP 130 + 5/hp',
        {"count": 2, "ac": 6, "hd": "4+1", "move": 40, "attacks": ["1d3", "1d3", "1d6"], "xp": 130},
    ),
}


@pytest.mark.parametrize("book", BOOKS)
def test_each_book_is_told_by_its_signs_and_read_in_its_own_units(book):
    text, expected = BOOKS[book]
    assert creatures_in_text(text).entries[0].book.title == book
    assert picked(one(text), expected) == expected
    assert "doubt" not in marks(one(text)).values()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Porters (4): AC 10; MV 12"; 0-level; hp 3 each; D 1-4', {"count": 4, "class": "normal-man"}),
        ("Porters (4): AC 9; HD NM; hp 2 each", {"class": "normal-man"}),
        ("Guards (2): AC 5, F0, hp 3, 2, D 1-4", {"class": "normal-man"}),
        ("Ulla, Female Human (Rgr4): HP 21; AC 4[15]", {"name": "Ulla", "class": "fighter", "level": 4}),
        ("Ulla: AC 5; HD MU3; hp 7; D 1-4", {"class": "magic-user", "level": 3}),
        ("4 Cave\nNewts (AC 5; HD 3; D 1-8)", {"name": "Cave Newts", "count": 4}),
        ("Here are three mud sala-\nmanders (AC 6; HD 2; Dam-\nage 1-6)", {"count": 3, "attacks": ["1d6"]}),
        ("Marsh poachers\n(12) AC 8; HD 1", {"name": "Marsh poachers", "count": 12}),
        ("FEN RAT [AC: 7 | HD: 1]\nThere are four here (hp 2, 3, 4, 1).", {"count": 4, "hit_points": [2, 3, 4, 1]}),
        ("8 ghouls lurk behind the altar.\nGhoul: AC 6, HD 2", {"name": "Ghoul", "count": 8}),
        ("By the door are five zombies.\n\nAC 8, HD 2, ML 12", {"name": "zombies", "count": 5}),
        ("## Grue\n| Stat | Value |\n|---|---|\n| AC | 3 |\n| HD | 4 |\n| ML | 9 |", {"name": "Grue", "ac": 3}),
        ("###Tin Man###\nAC 3, HD 4", {"name": "Tin Man"}),
        ("Grave Owl - Silent birds that haunt old tombs.\nAC 7 [12], HD 1 (4hp)", {"name": "Grave Owl"}),
        ("4 Grue: AC 6, HD 1, hp 3, 4, 5, 6", {"name": "Grue", "count": 4}),
        ("3 Lizard Folk: AC 6, HD 1", {"count": 3}),
        ("Grue: AC 4; HD 3; SV D11 R12 H13 B14 S15", {"save_as": "fighter 1"}),
        ("Grue: AC 4; HD 3; CL/XP 8/1,100", {"xp": 1100}),
    ],
)
def test_names_counts_and_classes(text, expected):
    assert picked(one(text), expected) == expected


def test_a_number_before_one_creatures_name_is_in_doubt_and_no_count():
    ghoul = one("17 Ghoul AC 6 HD 2")
    assert (ghoul.name, ghoul.count, marks(ghoul)["count"]) == ("Ghoul", 1, "doubt")


@pytest.mark.parametrize(
    ("field", "key"), [("HD 1B", "hd"), ("HD 2; hp 1S", "hp"), ("HD 3+1d4", "hd"), ("HD 2; ML lO", "morale")]
)
def test_what_a_field_cannot_account_for_is_a_doubt_on_it(field, key):
    assert marks(one(f"Grue: AC 5; {field}"))[key] == "doubt"


def test_an_empty_last_field_does_not_take_the_next_name():
    assert [each.name for each in read("Elk\nAC: 7\nHD: 2\nXP: \n\nMoose\nAC: 6\nHD: 4")] == ["Elk", "Moose"]


def test_numbers_in_a_description_belong_to_no_block():
    worm, moth = read(
        "Sand Worm\nArmor Class: 3\nHit Dice: 8\nDamage: 2d8\nIts mouth has AC 9 when open. The young have HD 2.\n"
        "Ash Moth\nHit Dice: 1\nArmor Class: 8\nDamage: 1d2"
    )
    assert [(each.name, each.keys["ac"], each.keys["hd"]) for each in (worm, moth)] == [
        ("Sand Worm", 3, "8"),
        ("Ash Moth", 8, "1"),
    ]
    assert "mouth has AC 9" in worm.keys["notes"]
