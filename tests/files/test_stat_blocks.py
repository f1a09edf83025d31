"""The stat-block reader, on blocks written for these tests in each book's manner."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from helpers.examples import examples
from helpers.scripted import battle, man
from helpers.stat_lines import RULES, marks, one, read
from outflank.core.errors import BadInput
from outflank.core.files.creatures.books import ASCENDING, HOLMES
from outflank.core.files.creatures.cells import cell_text, columns_for
from outflank.core.files.creatures.headings import singular
from outflank.core.files.creatures.reading import read_creature, unplaced_figure, with_side
from outflank.core.files.creatures.sources import creatures_in_text
from outflank.core.files.unplaced import band_of

# One beast, as each book would print it.
STYLES = {
    "B/X or Labyrinth Lord": """Fen Lurker
No. Enc.: 1d6 (2d8)
Alignment: Chaotic
Movement: 90’ (30’)
Armor Class: 5
Hit Dice: 3 + 1
Attacks: 3 (2 claws, bite)
Damage: 1d4/1d4/2d4
Save: F3
Morale: 9
Hoard Class: XX
It waits under the duckweed.""",
    "Old-School Essentials": """## Fen Lurker

It waits under the duckweed.

| Armour Class | 5 [14] |
| --- | --- |
| Hit Dice | 3+1* (14hp) |
| Attacks | 2 × claw (1d4), 1 × bite (2d4) |
| THAC0 | 16 [+3] |
| Movement | 90’ (30’) |
| Saving Throws | D12 W13 P14 B15 S16 (3) |
| Morale | 9 |
| Number Appearing | 1d6 (2d8) |""",
    "Basic Fantasy": """\ufeffFen Lurker*
Armor Class: 15 (13)
Hit Dice: 3+1*
No. of Attacks: 2 claws, 1 bite
Damage: 1d4 claw, 2d4 bite
Movement: 30' (10')
No. Appearing: 1d6, Lair 2d8
Save As: Fighter: 3
Morale: 9

It waits under the duckweed.""",
    "Swords & Wizardry": "Fen Lurker: HD 3+1; AC 5[14]; Atk 2 claws (1d4), bite (2d4); Move 9; Save 14; Morale 9; "
    "CL/XP 4/120; Special: It waits under the duckweed.",
    "Holmes": """Fen Lurker
Move: 90 feet/turn Alignment: chaotic evil
Hit Dice: 3 + 1 Attacks: 3
Armor Class: 5 Damage: 1-4/1-4/2-8
Treasure Type: C Morale: 9
It waits under the duckweed.""",
    "Original or Advanced": "Fen Lurker (AC 5; MV 9”; HD 3+1; #AT 3; D 1-4/1-4/2-8; ML 9). "
    "It waits under the duckweed.",
}


def grue(**fields):
    usual = {"AC": "6", "HD": "1", "MV": "120' (40')", "D": "1-6", "ML": "8"}
    return one("Grue: " + "; ".join(f"{label} {value}" for label, value in (usual | fields).items() if value))


@pytest.mark.parametrize("book", STYLES)
def test_every_book_gives_the_same_beast(book):
    (entry,) = creatures_in_text(STYLES[book]).entries
    beast = read_creature(entry, RULES)
    wanted = {"name": "Fen Lurker", "ac": 5, "hd": "3+1", "move": 30, "morale": 9, "attacks": ["1d4", "1d4", "2d4"]}
    assert (entry.book.title, beast.count) == (book, 1)
    assert {key: beast.keys[key] for key in wanted} == wanted
    assert "under the duckweed" in beast.keys["notes"]
    assert "doubt" not in marks(beast).values()


def test_blocks_of_all_the_books_are_read_from_one_paste_and_each_keeps_its_own_text():
    beasts = read("\n\n".join(text.replace("Fen", f"Fen{'n' * n}") for n, text in enumerate(STYLES.values())))
    assert [beast.name for beast in beasts] == [f"Fen{'n' * n} Lurker" for n in range(len(STYLES))]
    assert [(beast.keys["ac"], beast.keys["notes"].count("duckweed")) for beast in beasts] == [(5, 1)] * len(STYLES)


@pytest.mark.parametrize(
    "text",
    [
        "Reed Imps (3): AC 7; HD 1-1; hp 5, 4, 2; #AT 1; D 1-6; MV 60' (20'); Save NM; ML 7",
        "3 Reed Imps (AC 7, HD 1–1, hp 5, 4, 2, #AT 1, D 1d6, MV (20’), Save: Normal Man, ML 7)",
        "Reed Imps (3) [MV 60' (20'), AC 7, HD 1-1, hp 5, 4, 2, #AT 1, DG 1d6, SV F0, ML 7]",
        "Reed Imps (3): AC 7; MV 60' (20'); HD 1-1; hp 5, 4, 2; #AT 1; D/A 1-6; Save NM; Mrl 7",
        "Reed Imps x3 AC 7 HD 1-1 hp 5 4 2 Att 1 Dmg 1d6 MV 60\u2032 (20\u2032) SV NH ML 7",
        "Three Reed Imps | AC: 7 | HD: 1-1 | HP: 5/4/2 | Atk: 1 | Dam: d6 | Move: 20 ft/round | SV: F0 | Morale: 7",
        "**Reed Imps** (3) [**ac** 7, **hd** 1-1, **hp** 5, 4 and 2, #at 1, dm 1-6, mv 60' (20'), sv nm, ml 7]",
        "Reed\xa0Imps (3): AC\xa07; HD 1-1; hp 5,\n4, 2; #AT 1; D\n1-6; Save NM; ML 7; MV 60'\n(20')",
        "Reed Imps (3)\r\nArmor Class\r\n7\r\nHit Dice\r\n1-1\r\nHit Points\r\n5, 4, 2\r\nDamage\r\n1-6\r\nMove\r\n"
        "60' (20')\r\nSave As\r\nNormal Man\r\nMorale\r\n7",
    ],
)
def test_labels_and_separators_may_be_spelt_any_usual_way(text):
    imps = one(text)
    assert (imps.count, imps.hit_points, imps.remarks) == (3, (5, 4, 2), ())
    assert imps.keys == {
        **{"name": "Reed Imps", "ac": 7, "hd": "1-1", "attacks": ["1d6"]},
        **{"move": 20, "save_as": "normal-man 1", "morale": 7},
    }


@pytest.mark.parametrize(
    ("label", "written", "key", "value", "mark"),
    [
        ("AC", "–2 [21]", "ac", -2, None),
        ("AC", "13 [6]", "ac", 6, None),
        ("AC", "7 (12)", "ac", 7, None),
        ("AC", "10", "ac", 10, None),
        ("AC", "14", "ac", 5, "guess"),  # with B/X movement, it ascends from 10
        ("AC", "6 [16]", "ac", 6, "doubt"),
        ("AC", "7 [12] or 5 [14]", "ac", 7, "doubt"),
        ("AC", "varies", "ac", None, "doubt"),
        ("HD", "½", "hd", "1/2", None),
        ("HD", "6 + 1", "hd", "6+1", None),
        ("HD", "2-1", "hd", "2-1", None),
        ("HD", "3d8+2", "hd", "3+2", None),
        ("HD", "1/4", "hd", "1/2", "guess"),
        ("HD", "1hp", "hd", "1/2", "guess"),
        ("HD", "1-6 hit points", "hd", "1-1", "guess"),
        ("HD", "8–10", "hd", "8", "doubt"),
        ("HD", "3 to 7", "hd", "3", "doubt"),
        ("HD", "0", "hd", None, "doubt"),
        ("MV", "(40')", "move", 40, None),
        ("MV", "120 feet/turn", "move", 40, None),
        ("MV", "90'", "move", 30, "guess"),
        ("MV", "40'", "move", 40, "guess"),
        ("MV", '9"', "move", 30, "guess"),
        ("MV", "12 (fly 24)", "move", 40, "guess"),
        ("MV", "Fly 180' (60')", "move", 60, None),
        ("MV", "30' (10') Fly: 180' (60')", "move", 10, None),
        ("MV", "30' (10') / 180' (60') flying", "move", 10, None),
        ("MV", "180' (60') flying", "move", 60, None),
        ("ML", "7 (12 in its lair)", "morale", 7, "guess"),
        ("ML", "14", "morale", None, "doubt"),
        ("THACO", "17 [+2]", "thac0", 17, None),
        ("Save", "D 3", "save_as", "dwarf 3", None),
        ("Save", "MU4", "save_as", "magic-user 4", None),
        ("SV", "D11 W12 P14 B16 S15 (Cleric 1)", "save_as", "cleric 1", None),
        ("SV", "D10 W11 P12 B13 S14", "save_as", "fighter 4", None),
        ("Save", "16", "save_as", None, "guess"),
    ],
)
def test_one_field(label, written, key, value, mark):
    creature = grue(**{label: written})
    assert creature.keys.get(key) == value
    assert marks(creature) == ({key.removesuffix("_as"): mark} if mark else {})
    if mark == "doubt":
        assert written in creature.keys["notes"]


@pytest.mark.parametrize(
    ("attacks", "damage", "routine", "mark"),
    [
        ("1", "2-7", "1d6+1", None),
        ("1", "3-12", "3d4", None),
        ("1", "2-12", "2d6", None),
        ("1", "1-8+1", "1d8+1", None),
        ("1 sting", "1 + poison", "1", None),
        ("1 bite", "1d4 + 5% chance of disease", "1d4", None),
        ("2", "1-4 points each", "1d4 1d4", None),
        ("2 claws/1 bite", "1-3/1-6", "1d3 1d3 1d6", None),
        ("3", "1d4 (x2), 1d8", "1d4 1d4 1d8", None),
        ("2 hooves, 1 horn", "2d6 horn, 1d4 hoof", "1d4 1d4 2d6", None),
        ("1", "nil", "0", None),
        ("1 sting + fumes (see below)", "2d4 sting, special fumes (see below)", "2d4", None),
        ("1 vine + sap drain", "1d6 vine, 1d4/round sap drain", "1d6", None),
        ("2 to 5 vines", "1d6 vine", "1d6 1d6", "guess"),
        ("2 bites", "1d4 adder bite, 1d8 wolf bite", "1d4 1d4", "doubt"),
        ("[2 × claw (1d4 + 1), 1 × bite (2d10)] or breath", "", "1d4+1 1d4+1 2d10", "guess"),
        ("1 butt or 1 trample", "1d6 butt, 2d4 trample", "1d6", "guess"),
        ("2 claws and 1 bite, or spikes", "1-4 per claw, 1-8 bite", "1d4 1d4 1d8", "guess"),
        ("1", "by weapon +1", "1d6+1", "guess"),
        ("1 touch", "energy drain", "0", None),
        ("1 touch", "dizziness", "0", "doubt"),
        ("2", "1-4/1-6/1-8", "1d4 1d6", "doubt"),
        ("20", "1-2", " ".join(["1d2"] * 12), "doubt"),
        ("1", "", "", "doubt"),
    ],
)
def test_attacks_meet_their_damage(attacks, damage, routine, mark):
    creature = grue(Att=attacks, D=damage)
    assert (creature.keys.get("attacks", []), marks(creature).get("attacks")) == (routine.split(), mark)


def test_an_archer_holds_its_bow_and_keeps_its_sword_for_a_routine():
    keys = grue(Atk="short bow (1d6) or sword (1d8)", D="").keys
    assert (keys["weapon"], keys["attacks"]) == ("bow", ["1d8"])


def test_one_bad_block_does_not_stop_the_rest():
    first, bad, last = read("Grue: AC 6; HD 1\nThing: AC banana; HD ???; ML 8\nGoblin: ML 7; AC 6; HD 1-1")
    assert (first.keys, last.keys["morale"]) == ({"name": "Grue", "ac": 6, "hd": "1"}, 7)
    assert bad.keys == {"name": "Thing", "morale": 8, "notes": "AC: banana; HD: ???"}
    assert not bad.complete


def test_nothing_is_made_up_and_every_gap_is_marked():
    creature = one("HD 2, ML 9")
    assert creature.keys == {"hd": "2", "morale": 9}
    assert marks(creature) == {"name": "doubt", "ac": "doubt", "attacks": "doubt", "move": "guess"}


def test_creatures_are_found_in_a_rooms_description():
    imps, hounds = read(
        "Behind the curtain crouch four imps (AC 7, HD 1, hp 3 each) and 2 hounds (MV 180' (60'), AC 6, "
        "HD 2+2, hp 11, 9). The door (AC 4) has 20 hit points."
    )
    assert [(each.name, each.count) for each in (imps, hounds)] == [("imps", 4), ("hounds", 2)]
    assert marks(imps)["name"] == "guess"
    assert (imps.keys["hp"], hounds.hit_points) == (3, (11, 9))
    assert "The door (AC 4) has 20 hit points." in hounds.keys["notes"]


@pytest.mark.parametrize("lead", ["They dice. Their leader, Grak", "By the fire sits an old orc named Grak"])
def test_a_name_is_told_from_the_words_that_introduce_it(lead):
    grak = one(f"{lead} (AC 4; HD 3; hp 17) sleeps.")
    assert (grak.name, marks(grak)["name"]) == ("Grak", "guess")
    assert lead in grak.keys["notes"]


def test_figures_named_in_a_sentence_get_a_capital():
    assert unplaced_figure(one("Here are four wolves (AC 7, HD 2+2)")).keys["name"] == "Wolf"


def test_swords_and_wizardrys_own_movement_is_no_guess():
    assert marks(one(STYLES["Swords & Wizardry"])) == {"save": "guess", "powers": "guess"}


def test_a_name_is_told_from_the_wrapped_description_under_it():
    text = "Bog Hound\nLean grey dogs that hunt mostly\nat night.\nAC 7 [12], HD 2 (9hp), ML 8\n"
    assert [each.name for each in read(text + text.replace("Bog Hound", "Hound, 4 HD"))] == ["Bog Hound", "Hound, 4 HD"]


def test_a_name_may_hold_what_looks_like_a_label_or_a_count():
    names = ["Al the Red", "Mr. Bones", "Captain Mor", "Speed Demon", "Knight with 2 Heads", "rat with mange"]
    creatures = read("\n".join(f"{name}: AC 4; HD 3" for name in names))
    assert [(each.keys, each.count) for each in creatures] == [({"name": n, "ac": 4, "hd": "3"}, 1) for n in names]


def test_numbers_in_a_bracket_after_the_name_belong_to_the_block():
    assert one("Grues, 5 (HD 1): AC 6, ML 8").keys == {"name": "Grues", "hd": "1", "ac": 6, "morale": 8}


def test_a_count_comes_from_the_hit_points_or_is_checked_against_them():
    assert (grue(hp="5, 6x2").count, marks(grue(hp="5, 6x2"))) == (3, {"count": "guess"})
    assert marks(one("Orcs (3): AC 6; HD 1; hp 5, 4"))["hp"] == "doubt"
    assert marks(one("2d4 Orcs: AC 6; HD 1"))["count"] == "doubt"
    assert one("2 Ants: AC 17, HD 4\nHP 18 ☐☐☐☐☐ ☐☐☐\n14 ☐☐☐☐☐").hit_points == (18, 14)


@pytest.mark.parametrize(
    "text",
    [
        "Ulm, Male Human Priest (Clr3): HP 14; AC 4[15]",
        "Ulm (C3): AC 4; hp 14",
        "Ulm: AC 4; C3; hp 14",
        "Ulm, 3rd level cleric: AC 4, hp 14",
    ],
)
def test_a_character_without_hit_dice_gets_its_class(text):
    ulm = one(text)
    assert (ulm.name, ulm.keys["class"], ulm.keys["level"], marks(ulm)) == ("Ulm", "cleric", 3, {"class": "guess"})


def test_a_modules_character_is_named_before_its_scores_and_is_against_the_party():
    priest = one("Evil Cleric (4th level): S10 I12 W16 C11 D12 Ch9, AC 5, hp 15, #AT 1, D 1-6, ML 8")
    assert (priest.name, priest.count, priest.keys["class"], priest.keys["level"]) == (
        "Evil Cleric (4th level)",
        1,
        "cleric",
        4,
    )
    assert "S10 I12 W16 C11 D12 Ch9" in priest.keys["notes"]
    assert with_side(priest, battle(man("Ada", (0, 0)))).keys["side"] == "monsters"


def test_any_number_of_scores_may_come_before_a_block():
    assert one("S10 I12 W16 C11 D12 Ch9, " * 2000 + "AC 5, HD 1").keys["ac"] == 5


def test_the_referee_can_name_the_book_and_type_over_a_field():
    (entry,) = creatures_in_text("Grue: AC 14, HD 2 (9hp), #At 2, Dam 1d4, Mv 30'").entries

    def shown(**changes):
        read = read_creature(replace(entry, **changes), RULES)
        return [cell_text(read, field) for field in ("ac", "move", "attacks", "hp")], marks(read)

    assert shown() == (["6", "30", "1d4/1d4", "9"], {"ac": "guess"})
    assert shown(book=ASCENDING) == (["5", "10", "1d4/1d4", "9"], {"ac": "guess", "move": "guess"})
    assert shown(book=HOLMES)[1]["ac"] == "doubt"
    assert shown(typed={"ac": "3", "move": "12", "attacks": "2-8", "hp": ""}) == (["3", "12", "2d4", ""], {})


@pytest.mark.parametrize(
    "names",
    [
        *("Orcs/Orc", "Wolves/Wolf", "ELVES/ELF", "Harpies/Harpy", "Zombies/Zombie", "Leeches/Leech", "Horses/Horse"),
        *("Lizard Men/Lizard Man", "Men-at-Arms/Man-at-Arms", "Rats, Giant/Rat, Giant", "Cyclops/Cyclops"),
        *("Pegasus/Pegasus", "Slaves/Slave"),
    ],
)
def test_each_of_a_group_is_named_in_the_singular(names):
    many, each = names.split("/")
    assert singular(many) == each


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("It was a dark and stormy night.", "no creature was found"),
        ("x" * 4_000_001, "limit of 4,000,000 letters"),
        ('{"ac": 6, "hd": 1}', "JSON"),
        ('[[figure]]\nac = 6\nhd = "1"', "text of an encounter"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        creatures_in_text(text)


@pytest.mark.parametrize(
    ("limit", "cause"),
    [("labels.MOST_LABELS", "limit of 3 labelled fields"), ("sources.MOST_CREATURES", "limit of 3$")],
)
def test_too_many_fields_or_creatures_are_refused(monkeypatch, limit, cause):
    monkeypatch.setattr(f"outflank.core.files.creatures.{limit}", 3)
    with pytest.raises(BadInput, match=cause):
        creatures_in_text("Orc: AC 6, HD 1\n" * 4)


PIECES = [
    *("AC ", "AAC ", "HD ", "hp ", "#AT ", "D ", "MV ", "Save ", "ML ", "THAC0 ", "Level ", "Class: ", "Dex ", "Orcs"),
    *("0", "1", "7", "99999", "1/2", "1-6", "2d4", "F3", " or ", "weapon", "bow", " x", *"()[]+-;,:|/'\" \n.½²*"),
    *(
        "Att ",
        "SP ",
        "XP ",
        "Act ",
        "Items: ",
        "Spells: ",
        "Ghouls",
        "\n17. ",
        "Room 3",
        "Treasure: ",
        " gp",
        "1O",
        "l",
    ),
    *(" claws", " bite", " poison", "breath", "up to ", "3/2", "fly ", "near", " per round", "two ", "9-1", "99d0"),
]


@examples(200)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join), st.booleans())
def test_any_text_is_refused_or_gives_creatures_that_can_be_shown_and_placed(text, labelled):
    try:
        creatures = read("Orc: HD 1; AC " * labelled + text)
    except BadInput:
        return
    for creature in creatures:
        assert all(isinstance(cell_text(creature, field), str) for field in columns_for(creatures))
        if creature.complete:
            assert band_of(unplaced_figure(creature), RULES).number == creature.count
