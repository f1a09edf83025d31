"""Bringing figures on in ranks, and moving several as one."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.scripted import battle, man, monster
from outflank.core.board.squares import around
from outflank.core.errors import BadInput
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.files.unplaced import UnplacedFigure, band_of
from outflank.core.play.game.game import Game
from outflank.core.play.setup import group_edits
from outflank.core.play.setup.edits import misplaced
from outflank.core.play.setup.formation import in_ranks, joined, recruits, side_for, wheeled, with_copies
from outflank.core.report.words import initials
from outflank.core.rules.rulesets import scene_of

GOBLIN = {"name": "Goblin", "hd": "1-1", "ac": 6}
OGRE = {"name": "Ogre", "hd": "4+1", "size": 2}
NORTH, EAST, SOUTH, WEST = 0, 2, 4, 6


def band(start, keys, *more):
    return band_of(UnplacedFigure(keys, *more), start.rules)


def places(figures):
    return [figure.at for figure in figures]


def test_six_stand_in_two_ranks_of_three_numbered_from_the_left():
    start = battle()
    six = with_copies(start, band(start, GOBLIN, 6), (10, 10), 1, NORTH).figures
    assert [each.name for each in six] == [f"Goblin {number}" for number in range(1, 7)]
    assert places(six) == [(9, 10), (10, 10), (11, 10), (9, 11), (10, 11), (11, 11)]


def test_they_face_the_enemy_with_the_rear_rank_behind():
    start = battle(man("Ada", (2, 9)))
    six = with_copies(start, band(start, GOBLIN, 6), (10, 10), 1).figures[1:]
    assert {each.facing for each in six} == {WEST}
    assert [x for x, _ in places(six)] == [10, 10, 10, 11, 11, 11]


def test_hit_points_are_the_listed_ones_and_then_rolled():
    start = battle()
    hit_points = [each.hp for each in recruits(start, [band(start, GOBLIN, 200, (9, 11))], 1)]
    assert hit_points[:2] == [9, 11] and set(hit_points[2:]) == set(range(1, 8))
    assert [each.max_hp for each in recruits(start, [band(start, GOBLIN | {"hp": 4}, 3, (2,))], 1)] == [2, 4, 4]


@pytest.mark.parametrize(
    ("there", "count", "names"),
    [
        ([], 1, ["Goblin"]),
        (["goblin"], 1, ["Goblin 2"]),
        (["Goblin 1", "Goblin 7"], 2, ["Goblin 8", "Goblin 9"]),
        (["Goblin king"], 2, ["Goblin 1", "Goblin 2"]),
    ],
)
def test_numbers_go_on_from_those_already_there(there, count, names):
    start = battle(*(monster(name, (x, 0)) for x, name in enumerate(there)))
    assert [each.name for each in recruits(start, [band(start, GOBLIN, count)], 1)] == names


def test_two_kinds_with_one_initial_keep_their_own_numbers_on_their_tokens():
    start = battle(monster("Orc 1", (0, 0)), monster("Orc 2", (1, 0)))
    figures = with_copies(start, band(start, OGRE, 3), (9, 9), 1).figures
    assert list(initials(figures).values()) == ["O1", "O2", "Og1", "Og2", "O3"]


def test_the_longest_name_can_be_numbered_twice_over_and_saved():
    placed = battle()
    for _ in range(2):
        placed = with_copies(placed, band(placed, GOBLIN | {"name": "G" * 80}, 2), (5, 5), 1)
    assert len({each.name for each in read_saved(saved_bytes(Game.of(placed, 1))).battle.figures}) == 4


def test_ranks_narrow_to_a_file_in_a_corridor_and_nobody_is_put_beyond_its_walls():
    start = battle(map={"walls": [[5, 0, 5, 20], [6, 0, 6, 20]]})
    four = with_copies(start, band(start, GOBLIN, 4), (5, 3), 1, NORTH).figures
    assert places(four) == [(5, 3), (5, 4), (5, 5), (5, 6)]


def test_a_closet_holds_only_so_many():
    start = battle(map={"walls": [[2, 0, 2, 2], [0, 2, 2, 2]]})
    four = with_copies(start, band(start, GOBLIN, 4), (1, 1), 1, NORTH).figures
    assert sorted(places(four)) == [(0, 0), (0, 1), (1, 0), (1, 1)]
    with pytest.raises(BadInput, match="no room near B2 for Goblin 5"):
        with_copies(start, band(start, GOBLIN, 5), (1, 1), 1)


def test_a_newcomer_joins_the_side_that_is_already_there():
    start = battle(monster("Orc", (1, 1), side="Orcs"), man("Ada", (2, 2), side="Party"))
    assert (side_for(start, monster=True), side_for(start, monster=False)) == ("Orcs", "Party")
    assert side_for(battle(), monster=True) == "monsters"


def test_wheeling_keeps_squares_apart_and_comes_round():
    block = around((0, 0), 1, 4)
    assert sorted(wheeled(each, 1) for each in block) == sorted(block)
    assert [wheeled((0, -2), turn) for turn in range(4)] == [(0, -2), (2, -2), (2, 0), (2, 2)]
    assert all(wheeled(wheeled(each, 3), -3) == each for each in block)


CLUTTER = {"rock": [[8, 8, 2, 3]], "walls": [[12, 2, 15, 14], [0, 5, 7, 5]]}
SQUARES = st.tuples(st.integers(-1, 20), st.integers(-1, 20))


@settings(derandomize=True, deadline=None, database=None, max_examples=80)
@given(SQUARES, SQUARES, st.integers(0, 7), st.integers(0, 7), st.integers(0, 9), st.integers(1, 3))
def test_wherever_they_are_put_and_moved_everyone_has_room(at, to, facing, eighths, abreast, ogres):
    start = battle(man("Ada", (10, 10)), map=CLUTTER)
    new = recruits(start, [band(start, GOBLIN, 7), band(start, OGRE, ogres)], 1)
    try:
        placed = joined(start, new := in_ranks(scene_of(start), new, at, facing, abreast))
        moved = joined(placed, group_edits.moved(scene_of(placed), new, new[0], to, eighths))
    except BadInput:
        return
    for result in (placed, moved):
        assert [misplaced(scene_of(result), each) for each in result.figures] == [None] * (8 + ogres)


def three(*squares, **keys):
    start = battle(*(man(name, at, "N") for name, at in zip("ABC", squares, strict=True)), **keys)
    return scene_of(start), list(start.figures)


def test_a_rank_wheels_about_the_one_that_is_held():
    scene, rank = three((4, 5), (5, 5), (6, 5))
    turned = group_edits.moved(scene, rank, rank[0], (10, 10), 2)
    assert places(turned) == [(10, 10), (10, 11), (10, 12)] and {each.facing for each in turned} == {EAST}


def test_whoever_would_land_in_rock_squeezes_in_beside():
    scene, rank = three((4, 5), (5, 5), (6, 5), map={"rock": [[12, 0, 8, 20], [0, 11, 12, 9]]})
    assert places(group_edits.moved(scene, rank, rank[0], (10, 10))) == [(10, 10), (11, 10), (11, 9)]
    with pytest.raises(BadInput, match="A is in rock"):
        group_edits.moved(scene, rank, rank[0], (13, 3))


def test_lining_up_makes_room_along_the_line():
    scene, scattered = three((4, 5), (9, 5), (6, 9))
    assert sorted(places(group_edits.aligned(scene, scattered, "left"))) == [(4, 5), (4, 6), (4, 9)]
    assert sorted(places(group_edits.aligned(scene, scattered, "bottom"))) == [(4, 9), (6, 9), (9, 9)]


def test_they_form_up_on_the_foremost():
    scene, scattered = three((2, 9), (5, 7), (8, 4))
    assert places(group_edits.formed_up(scene, scattered, 3)) == [(4, 4), (5, 4), (6, 4)]


def test_facing_outward_and_facing_the_enemy():
    start = battle(man("A", (4, 5)), man("B", (8, 5)), monster("Orc", (4, 9)))
    two = start.figures[:2]
    assert [each.facing for each in group_edits.facing_outward(two)] == [WEST, EAST]
    assert [each.facing for each in group_edits.facing_enemies(scene_of(start), two)] == [SOUTH, 5]
