"""A power's row in a file, and its sentence."""

import pytest

from helpers.scripted import battle, man, monster
from outflank.core import BadInput
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.files.power_keys import power_keys, read_power
from outflank.core.model.dice import Dice
from outflank.core.model.gear import Weapon
from outflank.core.model.power import Extent, Filter, Length, Power, Save
from outflank.core.model.power_words import sentence

GHOUL = {"when": "hit", "save": "paralysis", "does": "helpless", "lasts": "2d4 turns", "except": ["elf", "size 3"]}
DRAGON = {"when": "action", "area": "cone 80x30", "damage": "hp", "element": "cold", "save": "breath half", "uses": 3}
SENTENCES = {
    "On a hit: the victim saves against paralysis or is paralysed for 2d4 turns. It spares elves and anything of "
    "size 3 or more.": GHOUL,
    "When attacks 1 and 2 hit one victim in a round: the victim takes 2d8 damage.": {
        "when": "hit", "attacks": [1, 2], "if": "both", "damage": "2d8"
    },
    "As its action, on a cone 80 ft long and 30 ft wide: each takes cold damage equal to the attacker's hit points, "
    "halved by a save against breath. It has 3 uses.": DRAGON,
    "On a hit: the victim saves against poison at +2 or dies after 1d4 turns.": {
        "save": "poison +2", "does": "kill", "after": "1d4 turns"
    },
    "It is harmed only by silver or magic.": {"does": "proof", "by": ["silver", "magic"]},
    "With its first attack: it has +2 to hit.": {"modify": {"hit": 2}, "if": "first"},
    "As its action: it brings 1d2 × wolf, after 1d4 rounds. It has 1 use.": {
        "when": "action", "does": "spawn", "creature": "wolf", "count": "1d2", "after": "1d4 rounds", "uses": 1
    },
    "Once a fight, on all within 5 ft: each saves against poison or has −2 to hit while it stays near.": {
        "when": "aura", "area": "burst 5", "save": "poison", "modify": {"hit": -2}, "lasts": "while"
    },
    "As its action, on itself: it is itching for 6 turns and 1 more a level.": {
        "area": "self", "condition": "itching", "lasts": "6 + level turns"
    },
}  # fmt: skip


def test_the_usual_rows_are_read():
    assert read_power(GHOUL) == Power(
        when="hit", does="condition", condition="paralysed", save=Save("paralysis"), lasts=Length(Dice(2, 4), "turns"),
        spares=Filter(("elf",), size=3),
    )  # fmt: skip
    assert read_power(DRAGON) == Power(
        when="action", does="damage", area=Extent("cone", 80, 30), scale="hp", element="cold", uses=3,
        save=Save("breath", half=True),
    )  # fmt: skip


def test_a_row_is_read_as_people_type_it():
    typed = {"When": "Action", "Area": "Cone 80 × 30 ft", "damage": "HP", "element": "Cold", "save": "Breath, half"}
    assert read_power(typed | {"uses": "3"}) == read_power(DRAGON)


@pytest.mark.parametrize("words", SENTENCES)
def test_a_row_reads_back_as_a_sentence_and_is_written_whole(words):
    power = read_power(SENTENCES[words])
    assert sentence(power) == words
    assert read_power(power_keys(power)) == power
    lair = battle(monster("Beast", (1, 1), powers=[SENTENCES[words]]))
    assert read_encounter(encounter_text(lair)).figures[0].powers == (power,)


SPAWN = {"when": "struck", "does": "spawn", "creature": {"hd": "2"}}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"does": "paralised"}, 'unknown effect "paralised"'),
        ({"dose": "kill"}, 'unknown key "dose"'),
        ({"does": "kill", "save": "posion"}, 'unknown save "posion"'),
        ({"does": "kill", "except": ["elves"]}, 'unknown kind "elves"'),
        ({"does": "asleep", "lasts": "2d4"}, "write a length like"),
        ({"damage": "1d6", "area": "cone"}, 'write it like "cone 50x30"'),
        ({"when": "hit"}, 'the key "does" is missing'),
        ({"when": "always", "does": "kill"}, "needs a trigger"),
        ({"when": "aura", "damage": "1d6"}, "an aura needs an area"),
        ({"does": "fly"}, 'needs the key "amount"'),
        (SPAWN, "would spawn without limit"),
        (SPAWN | {"uses": 1, "creature": {"powers": [SPAWN | {"uses": 1}]}}, "would come without limit"),
        (SPAWN | {"uses": 99, "count": "2d6"}, "could spawn 1188 figures"),
    ],
)
def test_a_bad_row_is_refused_with_its_place_and_its_cause(row, cause):
    with pytest.raises(BadInput, match=f'Beast.*key "powers".*{cause}'):
        battle(monster("Beast", (1, 1), powers=[row]))


def test_any_weapon_can_be_silver_and_still_have_a_plus():
    armed = battle(man("Ada", (1, 1), weapon="Silver sword +1", spare=["silvered dagger"]))
    for each in (armed, read_encounter(encounter_text(armed))):
        assert each.figures[0].weapon == Weapon("sword", 1, silver=True)
        assert each.figures[0].spare == (Weapon("dagger", silver=True),)
