"""What the sheets of an encounter and of a level say. The numbers are sums on paper."""

import pytest
from msgspec.structs import replace

from helpers.scripted import DATA, battle, man, monster
from helpers.three_rooms import LABELS, level, party, stock
from outflank.core.errors import BadInput
from outflank.core.files.opening import open_game
from outflank.core.play.game.bot_player import play_out
from outflank.core.play.game.game import Game
from outflank.core.play.lab.rooms import take_up_group
from outflank.core.report.encounter import encounter
from outflank.core.report.fight_report import account
from outflank.core.report.level_key import level_key
from outflank.core.report.markdown import markdown
from outflank.core.report.summary import summary
from outflank.core.rules.rulesets import scene_of
from outflank.core.work import finish


def said(of, group=""):
    return finish(summary(encounter(of, group)))


def needs(of, group=""):
    """By attacker and foe."""
    rows = ((table.columns, row) for table in said(of, group).needs for row in table.rows)
    return {
        (row[0].replace("\u00a0", " "), foe): cell
        for heads, row in rows
        for foe, cell in zip(heads[1:], row[1:], strict=True)
    }


def names(part):
    return [each.name for each in part.battle.figures]


@pytest.mark.parametrize(
    ("rules", "sword", "bow", "claw"),
    [
        # Ada has +1 from STR against AC 6. Chain is AC 6, or 5 with a shield in front. Flank and rear add 1 and 2.
        ("glory", "12/11/10", "13/12/11", "14/12/11"),
        # Chain is AC 5, and the shield counts on the flank too.
        ("classic", "12", "13", "15/15/14"),
    ],
)
def test_the_numbers_to_hit_from_each_arc(rules, sword, bow, claw):
    ada = man("Ada", (5, 5), str=13, armor="chain", shield="small", spare=["bow"])
    assert needs(battle(ada, monster("Orc", (9, 5), ac=6), rules=rules)) == {
        ("Ada", "Orc"): sword,
        ("Ada: bow 1d6", "Orc"): bow,
        ("Orc", "Ada"): claw,
    }


def test_the_numbers_leave_out_whatever_comes_of_where_the_figures_stand():
    figures = man("Ada", (5, 5)), man("Bo", (7, 5))
    plan = {"dark": True, "heights": [{"area": [5, 5, 1, 1], "level": 1}]}
    crowded = battle(*figures, monster("Orc", (6, 5), ac=6, conditions=["prone"]), map=plan)
    assert needs(crowded)["Ada", "Orc"] == "13/12/11"


def test_a_weapon_that_cannot_harm_a_foe_has_no_number():
    found = needs(battle(man("Ada", (5, 5), spare=["silver dagger"]), monster("Wight", (9, 5), creature="wight", ac=5)))
    assert (found["Ada", "Wight"], found["Ada: silver dagger 1d6, thrown silver dagger 1d6", "Wight"]) == (
        "no harm",
        "14/13/12",
    )


def test_a_kind_has_one_stat_line_and_each_figure_its_own_uses():
    breath = {"when": "action", "area": "cone 30", "does": "damage", "damage": "2d6", "uses": 3}
    hounds = [monster(f"Hound {n}", (9, n), hp=4 + n, powers=[breath], notes="Bays.") for n in (1, 2)]
    start = battle(man("Ada", (5, 5)), *hounds, monster("Hound 3", (9, 3), hd="3"))
    ada, first, *rest = start.figures
    pack, odd = (
        said(replace(start, figures=(ada, replace(first, powers=(replace(first.powers[0], used=1),)), *rest)))
        .sides[0]
        .kinds
    )
    assert (pack.name, odd.name, len(pack.abilities), [each.aside for each in pack.notes]) == (
        "Hound ×2",
        "Hound 3",
        1,
        ["Bays."],
    )
    assert [each.tallies for each in pack.members] == [[("breath", 3, 1)], [("breath", 3, 0)]]


def test_only_the_modifiers_that_can_arise_are_given():
    def modifiers(ada, **keys):
        return {when for when, _ in said(battle(ada, monster("Orc", (9, 5)), **keys)).modifiers}

    plain = modifiers(man("Ada", (5, 5)))
    assert plain == {"Natural 20", "Charge", "Leaving melee"}
    more = modifiers(man("Ada", (5, 5), oil=1, spare=["sling"]), map={"dark": True})
    assert more - plain == {"Oil", "Missed oil", "Burning oil", "Missile range", "Blind attacker"}


def test_with_no_group_the_sheet_is_of_the_fight_that_is_on_or_else_the_nearest_room():
    game = Game.of(level(), 1)
    assert (names(encounter(game.battle)), encounter(game.battle).waiting) == (["Ada", "Bo", "Orc 1", "Orc 2"], 2)
    take_up_group(game, "Room 2")
    play_out(game)
    take_up_group(game, "Room 3")
    part = encounter(game.battle)
    assert (part.name, [each.key for each in part.rooms]) == ("Room 3", ["Key 3."])
    assert "Troll" in names(part) and "Goblin" not in names(part)
    left, _, across, _ = part.area
    assert 15 < left <= 20 and left + across == 30


def test_a_level_with_no_party_yet_prints_its_rooms():
    assert names(encounter(level(*stock()), "3")) == ["Troll"]
    assert names(encounter(level(*stock()))) == ["Orc 1", "Orc 2"]
    with pytest.raises(BadInput, match="party's own side"):
        encounter(level(*party()), "party")


def test_the_key_puts_a_group_in_the_room_where_it_stands_and_marks_one_that_is_in_none():
    rats, bat = (
        monster("Rat", (16, 2), group="Vermin", waiting=True),
        monster("Bat", (28, 8), group="Bats", waiting=True),
    )
    key = finish(level_key(scene_of(level(*party(), *stock(), rats, bat)), {}))
    assert {room.name: [kind.name for kind in room.kinds] for room in key.rooms} == {
        "Bats": ["Bat"],
        "Room 1": ["Orc ×2"],
        "Room 2": ["Goblin", "Rat"],
        "Room 3": ["Troll"],
    }
    assert [each.text for each in key.labels] == ["1", "2", "3", "Bats"]


def test_the_report_of_an_evening_tells_every_fight_and_names_no_room_to_the_players():
    game = open_game(DATA / "crypt.toml", 4)
    for room in "13":
        take_up_group(game, room)
        play_out(game)
    referees, players = (finish(account(game, each)) for each in (False, True))
    assert [each.title for each in referees.fights] == ["Fight 1: Room 1", "Fight 2: Room 3"]
    assert [each.title for each in referees.tables] == ["The evening", "Shares of the evening"]
    assert "images/fight-2-round-0.png" in (text := markdown(players, "images"))
    assert "Room" not in text and "Orrin" not in text and "Wight" not in text
    assert [len(finish(account(game, number=1)).fights)] == [1]


def test_labels_of_one_name_each_keep_their_own_note_and_square():
    traps = [{"at": [x, 6], "text": "Trap", "note": note} for x, note in ((3, "A pit."), (27, "Darts."))]
    trapped = level(map={"labels": [*LABELS, *traps]})
    *_, listed = finish(level_key(scene_of(trapped), {})).rooms
    assert [each[:2] for each in listed.text] == [("Trap (D7).", "A pit."), ("Trap (AB7).", "Darts.")]
    assert [each.text for each in said(trapped, "3").text if each.text] == ["Key 3.", "Darts."]
