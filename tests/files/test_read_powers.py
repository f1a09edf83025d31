"""Powers from a stat block's riders, stars, lists, headings and sentences, and from its name."""

import json

import pytest
from msgspec.structs import replace

from helpers.stat_lines import RULES, marks, one
from outflank.core.files.classic_tables import classic_tables
from outflank.core.files.creatures.cells import cell_text
from outflank.core.files.creatures.reading import read_creature
from outflank.core.files.creatures.sources import creatures_in_text

LINE = "Grue: AC 5; HD 3; MV 90' (30'); ML 8; "


def rows(text):
    return one(text).keys.get("powers", [])


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("D 1d3 + paralysis", {"when": "hit", "does": "paralysed", "save": "paralysis", "lasts": "2d4 turns"}),
        ("D 1-3 plus paralyzation for 1d6 rounds", {"does": "paralysed", "lasts": "1d6 rounds"}),
        ("Att 2 × claw (1d4), 1 × sting (1d6 + poison)", {"does": "kill", "element": "poison", "attacks": [3]}),
        ("D 1-3/1-3/1-3 + paralysis", {"does": "paralysed", "attacks": None}),
        ("D 1-6, save vs. poison or die", {"does": "kill", "save": "death", "after": None}),
        ("D 1-4. The bitten save vs. poison at +2 or die in 1d6 turns.", {"save": "death +2", "after": "1d6 turns"}),
        ("D 1-4 + poison (save or take 2d6)", {"does": "damage", "damage": "2d6", "element": "poison"}),
        ("D 1-8 + energy drain (2 levels)", {"does": "drain", "amount": 2}),
        ("Att 1 × touch (1d4 + strength drain)", {"does": "weaken"}),
        ("Att 1 × beak (1d6 + petrification)", {"when": "hit", "does": "stone"}),
        ("Att 1 × beak (1d3 + blood sucking)", {"does": "cling", "damage": "1d3"}),
        ("#AT 3; D 1-4/1-4/1-8 + hug (2-12)", {"if": "both", "attacks": [1, 2], "damage": "2d6"}),
        ("Att bite (1d8 + swallow on a 19)", {"does": "swallow", "if": "natural 19"}),
        ("D 1d6 + 1d4 fire", {"when": "hit", "damage": "1d4", "element": "fire", "if": None}),
        (
            "Att bite (1d6) or breath (3d6 cold, cone 40' x 20')",
            {"area": "cone 40x20", "damage": "3d6", "element": "cold"},
        ),
        ("Att club (2d8) or thrown rock (2d6, range 100')", {"when": "action", "damage": "2d6", "range": 100}),
        ("D 1-6. It is only harmed by silver or magic.", {"does": "proof", "by": ["silver", "magic"]}),
        ("D 1-6; SD +1 or better weapon to hit", {"does": "proof", "by": ["magic"]}),
        ("D 1-6; Special: regenerates 2hp/round", {"does": "regenerate", "amount": 2}),
        ("D 1-6; SA surprise on 1-5", {"does": "surprise", "amount": 5}),
        ("D 1-6; SA petrifying gaze", {"when": "gaze", "does": "stone"}),
        ("D 1-6\nMundane damage immunity: Can only be harmed by magical attacks.", {"does": "proof", "by": ["magic"]}),
        (
            "Att bite (1d6 + toxin)\nToxin. DC 12 CON or paralyzed 1d4 rounds.",
            {"does": "paralysed", "lasts": "1d4 rounds"},
        ),
        ("Att 1 bite or 1 breath; D 1d6 or 3d6", {"when": "action", "damage": "3d6", "save": "breath half"}),
        ("Att 1 bite or 6 spikes (120' range); D 1d8 or 1d4 per spike", {"damage": "1d4", "times": 6, "range": 120}),
        ("Att 1 bite + hold; D 1d6 + 2d4 per round", {"does": "cling", "damage": "2d4"}),
        # What is not understood is a reminder.
        ("D 1-6 + weirdness", {"when": "hit", "does": "reminder", "text": "weirdness"}),
        ("Att spear (1d6) or bite (1d4 + disease)", {"when": "action", "does": "reminder"}),
        ("D 1-3 + special", {"when": "hit", "does": "reminder"}),
        ("D 1-4 + poison (save or sleep)", {"when": "hit", "does": "reminder"}),
        ("Att bite (1d6) or breath", {"when": "action", "does": "reminder"}),
        ("D 1-6\nHowl: All who hear must save versus spells or flee.", {"does": "reminder", "name": "howl"}),
    ],
)
def test_words_become_one_row_that_is_a_guess(words, expected):
    grue = one(LINE + words)
    (row,) = grue.keys["powers"]
    assert {key: row.get(key) for key in expected} == expected
    assert marks(grue)["powers"] == "guess"


@pytest.mark.parametrize(
    "words",
    [
        "D 1-8 (longsword)",
        "Att 2 claws (1d4 each), bite (1d6 or by weapon +1)",
        "D 1-6; SA none; SD nil",
        "D 1-6. They hunt snakes for their poison, and fear fire.",
        "D 1-6. Its chest has a needle trap: save vs poison or die.",
        "D 1-6\nLair: In old wells.",
    ],
)
def test_other_words_give_no_row(words):
    assert rows(LINE + words) == []


def test_immunities_and_kinds_are_traits_and_not_the_powers_that_they_name():
    keys = one(
        LINE + "D 1-6; SP un-dead, immune to poison, sleep and charm, half damage from fire, infravision 60'"
    ).keys
    assert (keys["kinds"], keys["resistant"], keys["infravision"]) == (["undead"], ["fire"], True)
    assert (set(keys["immune"]), "powers" in keys) == ({"poison", "sleep", "charm"}, False)
    assert "kinds" not in one(LINE + "D 1-6. It hunts undead.").keys
    assert "kinds" not in one(LINE + "D 1-6. A shade (but not [undead](/srd/undead)).").keys


@pytest.mark.parametrize(
    ("text", "does"),
    [
        ("Grue: AC 5; HD 3*; D 1-6", ["reminder"]),
        ("**Grue**: **AC** 5; **HD** 3**; **D** 1-6 + poison", ["kill", "reminder"]),
        ("Grue: AC 5; HD 3*; D 1-6 + poison", ["kill"]),
        ("Grue: **AC 5; HD 3**; D 1-6", []),
    ],
)
def test_a_star_that_no_power_accounts_for_is_a_reminder(text, does):
    assert [row["does"] for row in rows(text)] == does


def test_a_tables_column_of_abilities_is_read():
    grue = one('Name,AC,HD,MV,Special\nGrue,5,3,12,"SilverToHit, EnergyDrain (2), Flight (18), Swimming (6)"')
    assert {row["does"]: row.get("amount") for row in grue.keys["powers"]} == {"fly": 60, "proof": None, "drain": 2}


def test_a_known_name_supplies_what_the_line_leaves_out_and_no_more():
    ghoul = one("Ghouls (2): AC 4; HD 2; ML 11")
    keys = ghoul.keys
    assert (keys["ac"], keys["morale"], keys["attacks"], keys["move"], keys["kinds"]) == (
        4,
        11,
        ["1d3"] * 3,
        30,
        ["undead"],
    )
    assert [(row["does"], row["except"]) for row in keys["powers"]] == [("paralysed", ["elf", "size 3"])]
    assert marks(ghoul) == dict.fromkeys(("attacks", "move", "powers"), "guess")


def test_a_riders_own_numbers_outrank_those_of_the_known_monster():
    (row,) = rows("Marsh Ghoul: AC 6; HD 2*; #AT 3; D 1-3/1-3/1-6 + paralysis (1d4 rounds)")
    assert (row["lasts"], row["except"], row.get("attacks")) == ("1d4 rounds", ["elf", "size 3"], None)


def test_a_name_that_only_ends_in_a_known_one_takes_its_powers_but_not_its_numbers():
    wight = one("Barrow Wight: AC 5; HD 4")
    assert ([row["does"] for row in wight.keys["powers"]], "attacks" in wight.keys) == (["drain", "proof"], False)
    assert rows("Statue of a Wight: AC 5; HD 4") == []


def test_a_mild_poison_is_not_made_deadly_by_its_rider():
    assert [row["does"] for row in rows("Giant Centipede: AC 9; HD 1/2*; Att 1 × bite (poison)")] == ["sickened"]


def test_every_classic_monsters_name_brings_all_its_rows():
    for name, listed in classic_tables().items():
        creature = one(f"Name,HD\n{name},{listed['hd']}")
        assert (name, len(creature.keys.get("powers", ()))) == (name, len(listed.get("powers", ())))
        assert "doubt" not in marks(creature).values(), name


def test_the_referee_can_take_a_power_out_and_type_another():
    (entry,) = creatures_in_text("Wight: AC 5; HD 3").entries
    listed = cell_text(read_creature(entry, RULES), "powers")
    assert listed == "energy drain, immunity, undead"
    keys = read_creature(replace(entry, typed={"powers": "energy drain, undead, poison, immune to cold"}), RULES).keys
    assert ([row["does"] for row in keys["powers"]], keys["kinds"], keys["immune"]) == (
        ["drain", "kill"],
        ["undead"],
        ["cold"],
    )
    assert not {"powers", "kinds"} & set(read_creature(replace(entry, typed={"powers": ""}), RULES).keys)


def test_the_rows_of_our_own_roster_outlive_a_correction_of_their_list():
    rows = [{"name": "Chill", "when": "hit", "does": "damage", "damage": "1d4"}, {"when": "always", "does": "first"}]
    cell = json.dumps(rows).replace('"', '""')
    (entry,) = creatures_in_text(f'Name,HD,powers\nGrue,3,"{cell}"').entries
    assert cell_text(read_creature(entry, RULES), "powers") == "Chill, always first"
    assert read_creature(replace(entry, typed={"powers": "Chill"}), RULES).keys["powers"] == rows[:1]
