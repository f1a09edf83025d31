"""A level as a referee stocks and walks it, and what its fights add up to."""

import pytest
from msgspec.structs import replace

from helpers.scripted import DATA, battle, man, monster
from helpers.three_rooms import DOORS, MAP, level, level_game, named, party, statuses, stock, waiting
from outflank.core.board.floor import floor_of
from outflank.core.board.map import Map
from outflank.core.board.sight_bounds import maybe_in_sight
from outflank.core.errors import BadInput, Illegal
from outflank.core.files.opening import open_game
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.model.level import Rewards, Room
from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.game import exploring, group_orders
from outflank.core.play.game.bot_player import play_out
from outflank.core.play.game.chapters import chapters
from outflank.core.play.game.game import Game, Moment
from outflank.core.play.lab.fights import fight
from outflank.core.play.lab.outcome import outcome_of
from outflank.core.play.lab.ratings import RoomSurvey
from outflank.core.play.lab.rooms import encounter_of
from outflank.core.play.party.members import Member, Party
from outflank.core.play.party.outing import Outing
from outflank.core.play.setup import groups, rooms
from outflank.core.play.setup.formation import Band, joined, recruits
from outflank.core.play.setup.rulings import with_hit_points
from outflank.core.report.aftermath import aftermath
from outflank.core.report.evening import evening_total, spoils
from outflank.core.report.fight_report import report
from outflank.core.report.markdown import evening_markdown
from outflank.core.report.tiling import for_the_table
from outflank.core.work import finish

TREASURE = [{"name": "Room 1", "treasure": "A gold ring", "gold": 100}, {"name": "Room 3", "gold": 5000}]


def set_hp(game, hp, *names):
    for name in names:
        game.edit(*with_hit_points(game.scene, named(game, name).id, str(hp)))


def two_fights(**keys):
    """Room 1 is won, and Room 2 is won at the cost of Bo."""
    game = level_game(room=TREASURE, **keys)
    exploring.open_door(game, 0)
    game.fight()
    set_hp(game, 0, "Orc 1", "Orc 2")
    exploring.open_door(game, 1)
    game.fight()
    set_hp(game, 0, "Bo", "Goblin")
    return game


def placed(base, name, count, at):
    kind = battle(monster(name, (0, 0))).figures[0]
    new = [replace(each, at=(at[0] + n, at[1])) for n, each in enumerate(recruits(base, [Band(kind, count)], 1))]
    return groups.grouped(base, new)


# Stocking


@pytest.mark.parametrize(
    ("name", "count", "at", "group", "waits"),
    [
        ("Orc", 2, (1, 1), "Room 1", True),
        ("Orc", 1, (19, 6), "Room 2", True),
        ("Wolf", 3, (12, 8), "Wolves", False),
        ("Lizard man", 2, (12, 8), "Lizard men", False),
        ("Ogre", 1, (14, 7), "Ogre", False),
    ],
)
def test_a_placing_is_a_group_named_for_its_room_or_kind_and_waits_if_unseen(name, count, at, group, waits):
    assert {(each.group, each.waiting) for each in placed(level(*party()), name, count, at)} == {(group, waits)}


def test_a_second_placing_of_a_kind_is_a_group_of_its_own():
    base = level(*party())
    base = joined(base, placed(base, "Orc", 2, (10, 8)))
    assert {each.group for each in placed(base, "Orc", 2, (20, 8))} == {"Orcs 2"}


def test_in_an_older_file_those_who_are_shut_away_can_be_left_waiting_room_by_room():
    old = level(*party(), monster("Rat", (28, 8)), *(monster(each["name"], each["at"]) for each in stock()))
    left = groups.left_waiting(old, groups.shut_away(old))
    assert {each.name: each.group for each in left.figures if each.waiting} == {
        "Orc 1": "Room 1",
        "Orc 2": "Room 1",
        "Goblin": "Room 2",
        "Troll": "Room 3",
    }


def test_a_rooms_key_is_kept_once():
    base = level()
    with_gold = rooms.with_room(base, replace(rooms.room_named(base, "room 2"), gold=50))
    assert with_gold.rooms == (Room("Room 2", gold=50),) and with_gold.map is base.map
    rewritten = rooms.with_room(with_gold, Room("Room 2", "A well.", gold=50))
    assert [(each.name, each.key) for each in rooms.rooms_of(rewritten)] == [
        ("Room 1", "Key 1."),
        ("Room 2", "A well."),
        ("Room 3", "Key 3."),
    ]
    assert rooms.label_of(rewritten, "Room 2").note == ""


@pytest.mark.parametrize("plan", [level(map={"doors": []}).map, Map(9, 9, walls=((1, 1, 7, 6), (4.5, 0, 4.5, 3)))])
def test_the_quick_bound_on_sight_leaves_out_nothing_that_is_seen(plan):
    floor = floor_of(plan)
    squares = floor.squares(floor.room(1))
    for eye in squares[::7]:
        bound = maybe_in_sight(floor, floor.bit(eye))
        assert all(floor.has(bound, at) for at in squares if floor.in_sight(eye, 1, at, 1))


# Walking


def test_the_party_walks_in_ranks_in_the_rosters_order():
    figures = [man(name, (n, 7)) for n, name in enumerate(("Ada", "Bo", "Cy", "Di"))]
    game = level_game(*figures)
    game.edit("Order", groups.with_marching_order(game.battle, [3, 2, 1, 0], 2))
    exploring.march(game, (20, 8))
    assert {each.name: (each.at, each.facing) for each in game.battle.figures} == {
        "Di": ((20, 7), 2),
        "Cy": ((20, 8), 2),
        "Bo": ((19, 7), 2),
        "Ada": ((19, 8), 2),
    }


def test_a_march_opens_a_plain_door_and_stops_at_what_it_sees():
    game = level_game()
    exploring.march(game, (18, 1))
    assert (named(game, "Ada").at[1], exploring.met(game.scene)) in ((7, ["Room 2"]), (8, ["Room 2"]))
    assert [door.open for door in game.battle.map.doors] == [False, True, False]
    assert statuses(game)["Goblin"] == "waiting" and not game.fight_on
    with pytest.raises(BadInput, match="no way to"):
        exploring.march(game, (25, 1))
    with pytest.raises(Illegal, match="Nobody has found"):
        exploring.open_door(game, 2)


def test_a_locked_door_is_forced_by_the_strongest():
    doors = {"doors": [DOORS[0] | {"locked": True}]}
    game = level_game(man("Ada", (1, 7)), man("Bo", (1, 8), str=18), map=doors, dice=((6, 4),))
    exploring.march(game, (4, 2))
    assert named(game, "Ada").at == (4, 7) and game.battle.map.doors[0].locked
    exploring.open_door(game, 0)
    assert game.log[-1].text.startswith("Bo forces the door") and game.battle.map.doors[0].open


def test_nobody_explores_in_a_fight():
    game = level_game()
    game.fight(["Room 1"])
    with pytest.raises(Illegal, match="End the fight first"):
        exploring.march(game, (9, 8))


# Chapters and the total


def test_each_fight_is_a_chapter_with_its_own_result_and_report():
    game = read_saved(saved_bytes(two_fights()))
    assert [(each.number, each.title, each.over) for each in chapters(game.moments)] == [
        (1, "Room 1", True),
        (2, "Room 2", True),
    ]
    assert [(each.side, each.strength, each.lost) for each in aftermath(game).sides] == [
        ("party", 2, 1),
        ("foes", 1, 1),
    ]
    first = report(game, number=1)
    assert [row[1] for row in first.tables[0].rows if len(row) > 1] == ["Ada", "Bo", "Orc 1", "Orc 2"]
    assert "fight 1" in first.subtitle and "Troll" not in str(first.story.rounds[0].passages)
    with pytest.raises(BadInput, match="there is no fight 3"):
        report(game, number=3)


def test_a_fight_that_is_started_again_is_one_chapter():
    game = two_fights()
    game.start_again()
    assert len(chapters(game.moments)) == 1
    game.fight()
    assert [(each.number, each.over) for each in chapters(game.moments)] == [(1, True), (2, False)]


def test_figures_placed_after_the_result_belong_to_the_next_fight():
    game = two_fights()
    game.edit("Place", joined(game.battle, placed(game.battle, "Wolf", 2, (20, 8))))
    assert game.battle.over and aftermath(game).sides[1].strength == 1
    game.fight()
    assert (game.battle.round, statuses(game)["Wolf 1"], len(chapters(game.moments))) == (1, "able", 3)


def test_the_evening_adds_up_foes_treasure_and_a_bonus():
    game = two_fights()
    first, last = finish(spoils(game, 1)), finish(spoils(game))
    assert (first.xp, first.gold, last.xp, last.gold) == (20, 100, 10, 0)
    game.edit("Rewards", replace(game.battle, rewards=Rewards(gold=7, bonus=50)))
    total = evening_total(game)
    assert (total.xp, total.gold, total.total) == (30, 107, 187)
    assert [(each.name, share) for each, _, share in total.shares] == [("Ada", 187)]
    assert "gold ring" in evening_markdown(game, secrets=True)
    handout = evening_markdown(game)
    assert "187" in handout and not any(word in handout for word in ("Room", "Orc", "ring", "5,000"))
    assert report(game).tables[-1].rows == [("Ada", "full", "187")]


def test_the_saved_party_takes_away_the_wounds_of_both_fights():
    game = level_game()
    saved = Party(members=tuple(Member.of(each) for each in game.battle.figures[:2]))
    for room, foes, left in (("Room 1", ("Orc 1", "Orc 2"), {"Ada": 15}), ("Room 2", ("Goblin",), {"Bo": 4})):
        game.fight([room])
        for name, hp in left.items():
            set_hp(game, hp, name)
        set_hp(game, 0, *foes)
    game.explore()
    result = Outing(saved, [each.battle for each in game.moments], game.seed).result()
    assert [each.figure.hp for each in result.members] == [15, 4]


@pytest.mark.parametrize("path", sorted((DATA / "format-1").glob("*.outflank")), ids=lambda path: path.name)
def test_a_saved_battle_of_the_released_format_is_at_most_one_fight(path):
    game = open_game(path)
    assert len(chapters(game.moments)) == bool(game.moments[-1].battle.round)
    assert not any(each.waiting for moment in game.moments for each in moment.battle.figures)


# The players


def what_the_players_get(*secret, **keys):
    game = level_game(*party(lantern=True), *stock()[:2], *secret, map={"dark": True}, **keys)
    exploring.open_door(game, 0)
    game.fight()
    set_hp(game, 0, "Orc 1", "Orc 2")
    exploring.march(game, (25, 8))
    exploring.listen(game, 1)
    known = Knowledge(game, numbers=True)
    views = [known.view(index) for index in range(len(game.moments))]
    shown = [(view.battle, view.in_view, view.explored) for view in views]
    return shown, [known.events(index) for index in range(len(views))], report(game, players=True).result


def test_the_players_learn_nothing_of_a_group_that_waits():
    hoard = [{"name": "Room 3", "key": "A troll.", "gold": 900}]
    torch = waiting("Ogre", (15, 5), 2, off_hand="torch", side="ogres")
    assert what_the_players_get(*stock()[2:], torch, room=hoard) == what_the_players_get()
    assert "Room" not in str(what_the_players_get()[:2])


def test_the_map_for_miniatures_is_the_same_whoever_waits():
    assert for_the_table(level()) == for_the_table(level(*party()))


def test_the_fog_remembers_the_way_walked_from_one_fight_to_the_next():
    game = level_game(man("Ada", (1, 7)), man("Bo", (1, 8), lantern=True), *stock(), map={"dark": True})
    exploring.march(game, (4, 5))
    game.fight()
    set_hp(game, 0, "Orc 1", "Orc 2")
    exploring.march(game, (28, 8))
    view = Knowledge(game).view()
    assert {(4, 3), (15, 8)} <= view.explored - view.in_view and (14, 3) not in view.explored


# The lab


def test_a_groups_encounter_has_the_party_at_its_door_and_nobody_else_awake():
    start = level(*party(), *stock(), monster("Rat", (20, 8)))
    for name, door in (("Room 2", 1), ("3", 2)):
        there = encounter_of(start, name)
        assert [each.open for each in there.map.doors] == [number == door for number in range(3)]
        assert {each.at[1] for each in there.figures[:2]} <= {7, 8}
        assert all(abs(each.at[0] - 4 - 10 * door) <= 1 for each in there.figures[:2])
    end = fight(Moment(there), 1).battle
    assert {each.name for each in end.figures if not each.waiting} == {"Ada", "Bo", "Troll"}


def test_a_party_that_sees_the_group_stays_where_it_is():
    start = level(*party(), waiting("Rat", (20, 8), 9))
    assert encounter_of(start, "room 9").figures[:2] == start.figures[:2]


def test_a_sealed_room_is_fought_from_inside():
    sealed = {"doors": [], "walls": [*MAP["walls"], [0, 7, 30, 7]]}
    assert all(10 <= each.at[0] < 20 and each.at[1] < 7 for each in encounter_of(level(map=sealed), "2").figures[:2])


def test_the_labs_fight_is_the_tables_when_rooms_wake():
    start = level(*party(), monster("Rat", (28, 8), tactics="guard"), *stock(), map={"doors": []})
    game = Game.of(start, 5)
    play_out(game)
    assert fight(Moment(start), 5).battle == game.battle and not named(game, "Goblin").waiting


def test_the_survey_shows_which_room_kills():
    troll = waiting("Troll", (24, 3), 3, hd="9", hp=70, ac=0, attacks=["3d10"], tactics="plain")
    game = level_game(*party(tactics="plain"), waiting("Goblin", (14, 3), 2, hp=1, tactics="plain"), troll)
    survey = RoomSurvey(game.moment)
    for _ in survey.groups:
        trial = survey.next_trial()
        for seed in range(trial.fights):
            trial.add(outcome_of(trial.variants[0].start, trial.party, seed))
    assert {name: each.danger for name, each in survey.ratings().items()} == {"Room 2": "easy", "Room 3": "deadly"}
    assert survey.next_trial() is survey.trials["Room 2"] and survey.ratings()["Room 3"].final
    group_orders.wake(game, "Room 2")
    assert RoomSurvey(game.moment).groups == ["Room 3"]
