"""A module's key, pasted several rooms at once."""

import pytest
from msgspec.structs import replace

from helpers.scripted import battle, man
from helpers.stat_lines import marks, read
from outflank.core.board.map import Label
from outflank.core.files.creatures.sources import creatures_in_text
from outflank.core.files.creatures.treasure import gold_in
from outflank.core.files.importing import with_creatures, with_rooms
from outflank.core.model.level import Room
from outflank.core.play.setup.rooms import room_named

PAGE = """\
17. Crypt. Six niches line the walls. 8 ghouls gnaw
bones here.
Ghoul: AC 6; HD 2*; hp 9 each; #AT 3; D 1-3/1-3/1-3 + paralysis; MV 90' (30'); ML 9
Under a slab lie 300 sp and 3 gems worth 50 gp each.

18. Empty Hall
Dust lies thick. On the table are:
1. A bell
2. A book

19. GUARD POST: Four imps (AC 6; HD 1-1; hp 3 each; D 1-6; MV 60' (20')) and their pet hound (AC 7, HD 2+2,
hp 11, D 1-6, MV 150' (50')) play dice. They demand a toll of 10 gp. The door has a needle: save vs poison or die.
Treasure: 2d6 sp each, and a silver cup (25 gp).

20a. Well
Two bloated newts live in the water.
AC 7, HD 2, hp 5, 7, D 1-6, MV 90' (30'). Their bite is poisonous.
"""


def test_each_room_has_its_creatures_waiting_in_it():
    creatures = read(PAGE)
    assert [(each.room, each.count, each.name) for each in creatures] == [
        ("Room 17", 8, "Ghoul"),
        ("Room 19", 4, "imps"),
        ("Room 19", 1, "pet hound"),
        ("Room 20a", 2, "bloated newts"),
    ]
    assert all(each.keys["waiting"] and "doubt" not in marks(each).values() for each in creatures)


def test_a_rooms_text_and_treasure_are_kept_once_and_not_in_its_monsters_notes():
    crypt, hall, post, well = creatures_in_text(PAGE).rooms
    assert crypt == Room(
        "Room 17",
        "Crypt\nSix niches line the walls. 8 ghouls gnaw bones here.",
        "Under a slab lie 300 sp and 3 gems worth 50 gp each.",
        30 + 150,
    )
    assert ("A bell" in hall.key, "A book" in hall.key, hall.treasure) == (True, True, "")
    assert "Four imps and their pet hound play dice. They demand a toll of 10 gp." in post.key
    assert (post.treasure, post.gold, "AC" in well.key) == ("2d6 sp each, and a silver cup (25 gp).", 25, False)
    notes = " ".join(each.keys.get("notes", "") for each in read(PAGE))
    assert not any(word in notes for word in ("niches", "slab", "dice", "cup", "water"))


def test_a_creature_has_the_powers_that_its_room_gives_it_and_not_those_of_a_trap():
    _, imps, hound, newts = read(PAGE)
    assert (imps.powers, hound.powers, newts.powers) == ((), (), ("poison",))


@pytest.mark.parametrize("heading", ["17. Crypt", "Room 17: Crypt", "## 17 Crypt", "AREA 17 – CRYPT", "**17) Crypt**"])
def test_a_heading_may_be_written_any_usual_way(heading):
    (ghouls,) = read(f"{heading}\nA dozen ghouls wait in the dark.\n\nGhoul: AC 6, HD 2")
    assert (ghouls.room, ghouls.count) == ("Room 17", 12)


def test_bare_numbers_in_order_are_rooms_and_one_before_a_plural_is_in_doubt():
    toad, imps, beetle = read("7 Cave Toad AC 7 HD 2\n8 Empty\n9 Imps AC 6 HD 2\n12 Tomb Beetle AC 4 HD 3")
    assert [(each.room, each.count) for each in (toad, imps, beetle)] == [("Room 7", 1), ("Room 9", 1), ("Room 12", 1)]
    assert (marks(toad).get("count"), marks(imps)["count"]) == (None, "doubt")


@pytest.mark.parametrize(
    "text",
    [
        "1. Orcs (4): AC 6; HD 1\n2. Ogre: AC 5; HD 4+1",
        "4 Orcs: AC 6; HD 1\n6 Goblins: AC 6; HD 1-1",
        "Imp: AC 6; HD 1; ML\n9. They flee from bells.\n\nGrue: AC 5; HD 2",
        "Lich: AC 0; HD 12; ML 10\nIt is old, and has these by heart:\n1. Sleep\n2. Web\n\nImp: AC 6; HD 1",
    ],
)
def test_a_list_is_no_key(text):
    assert (creatures_in_text(text).rooms, [each.room for each in read(text)]) == ((), ["", ""])


@pytest.mark.parametrize(
    ("treasure", "gold"),
    [
        ("1,200 gp, 500 sp, 1000 cp, 20 ep and 4 pp", 1200 + 50 + 10 + 10 + 20),
        ("Four pearls (100 gp each) and a ring worth 50gp", 450),
        ("30 gold pieces, 2 silver daggers and 1d6 x 100 gp", 30),
    ],
)
def test_treasure_is_added_up_in_gold(treasure, gold):
    assert gold_in(treasure) == gold


def test_a_group_goes_to_the_room_of_its_number_and_a_second_paste_says_nothing_twice():
    was = battle(man("Ada", (1, 1)))
    labels = (Label((12, 3), "17", note="A cold draught."), Label((4, 12), "19"))
    was, rooms = replace(was, map=replace(was.map, labels=labels)), creatures_in_text(PAGE).rooms
    stocked = with_creatures(with_rooms(was, rooms), read(PAGE))
    for label in labels:
        here = [each for each in stocked.figures if each.group == f"Room {label.text}"]
        assert len(here) == {"17": 8, "19": 5}[label.text]
        assert all(
            each.waiting and max(abs(each.at[0] - label.at[0]), abs(each.at[1] - label.at[1])) <= 3 for each in here
        )
    assert room_named(stocked, "Room 17").key.startswith("A cold draught.\n\nCrypt")
    assert with_rooms(stocked, rooms) == stocked
