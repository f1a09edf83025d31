"""What each stroke of the pen does to a map, judged by where a figure could then walk."""

import pytest
from msgspec.structs import replace

from helpers.scripted import battle, man, monster
from outflank.core.board.floor import Floor
from outflank.core.board.map import Cover, Door, Height, Label, Light, Map
from outflank.core.errors import BadInput
from outflank.core.model.battle import Goal
from outflank.core.play.maps import doorways, drawing
from outflank.core.play.setup.reframing import doubled, reframed
from outflank.core.play.setup.remapping import redrawn

SOLID = Map(12, 8, rock=((0, 0, 12, 8),))
ONE_ROOM = drawing.with_room(SOLID, (1, 1, 3, 3))
SIDE_BY_SIDE = drawing.with_room(ONE_ROOM, (4, 2, 3, 4))


def reached(plan, start):
    """How many squares can be walked to."""
    floor, seen, edge = Floor(plan), {start}, [start]
    for x, y in edge:
        new = {at for at in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)) if floor.joined((x, y), at)} - seen
        seen |= new
        edge += new
    return len(seen)


def open_door(plan, point):
    return doorways.with_door(plan, Door(doorways.doorway(plan, point), open=True))


def test_rooms_side_by_side_have_a_wall_between():
    assert SIDE_BY_SIDE.walls == ((4, 2, 4, 4),)
    assert (reached(SIDE_BY_SIDE, (1, 1)), reached(SIDE_BY_SIDE, (4, 2))) == (9, 12)


def test_rooms_that_overlap_are_one():
    assert reached(drawing.with_room(ONE_ROOM, (3, 3, 3, 3)), (1, 1)) == 9 + 9 - 1


def test_a_room_on_open_ground_is_walled_all_round():
    hut = drawing.with_room(Map(12, 8, outdoors=True), (2, 2, 3, 2))
    assert (reached(hut, (2, 2)), reached(hut, (0, 0)), hut.rock) == (6, 90, ())


def test_a_room_at_the_edge_is_shut_but_a_corridor_leads_out():
    edge = drawing.with_room(SOLID, (0, 0, 3, 3))
    assert not Floor(edge).exits
    floor = Floor(drawing.with_corridor(edge, (2, 1), (11, 1), 1, True))
    assert floor.squares(floor.exits) == [(11, 1)]


@pytest.mark.parametrize(("width", "start", "end", "dug"), [(1, (4, 1), (9, 4), 9), (2, (4, 1), (9, 3), 18)])
def test_a_corridor_bends_once_and_opens_into_what_it_ends_at(width, start, end, dug):
    rooms = drawing.with_room(ONE_ROOM, (8, 5, 3, 2))
    assert reached(drawing.with_corridor(rooms, start, end, width, True), (1, 1)) == 9 + dug + 6


def test_a_corridor_passes_a_room_without_opening_it_and_breaks_a_wall_that_it_crosses():
    assert reached(drawing.with_corridor(ONE_ROOM, (1, 4), (8, 4), 1, True), (1, 1)) == 9
    assert drawing.with_corridor(SIDE_BY_SIDE, (3, 2), (4, 2), 1, True).walls == ((4, 3, 4, 4),)


def test_a_door_takes_its_length_out_of_the_wall():
    plan = open_door(SIDE_BY_SIDE, (4.1, 2.4))
    assert (plan.walls, plan.doors[0].wall, reached(plan, (1, 1))) == (((4, 3, 4, 4),), (4, 2, 4, 3), 21)


@pytest.mark.parametrize(("apart", "walked"), [(1, 9 + 1 + 4), (2, 9 + 2 + 4), (3, 9)])
def test_a_door_is_dug_through_thin_rock(apart, walked):
    assert reached(open_door(drawing.with_room(ONE_ROOM, (4 + apart, 1, 2, 2)), (3.9, 1.5)), (1, 1)) == walked


def test_a_room_drawn_behind_a_door_keeps_it():
    assert reached(drawing.with_room(open_door(ONE_ROOM, (4.0, 2.5)), (4, 1, 2, 3)), (1, 1)) == 15


def test_a_door_spans_a_ten_foot_corridor():
    plan = drawing.with_corridor(SOLID, (1, 2), (9, 2), 2, True)
    assert doorways.doorway(plan, (5.05, 2.5)) == doorways.doorway(plan, (4.95, 3.5)) == (5, 2, 5, 4)


@pytest.mark.parametrize("wall", [(0, 0, 8, 8), (0, 1, 12, 5), (3.3, 0, 4.4, 8)])
def test_a_door_in_a_slanting_wall_can_be_walked_through(wall):
    plan = drawing.with_wall(Map(12, 8), wall)
    middle = (wall[0] + wall[2]) / 2 + 0.05, (wall[1] + wall[3]) / 2 + 0.05
    assert reached(plan, (0, 7)) < 64 < 88 < reached(open_door(plan, middle), (0, 7))


def test_terrain_keeps_off_rock_and_replaces_its_own_kind():
    plan = drawing.with_height(drawing.with_height(ONE_ROOM, (0, 0, 9, 9), 2), (1, 1, 3, 1), 0)
    assert plan.heights == (Height((1, 2, 3, 2), 2),)
    assert drawing.with_cover(drawing.with_cover(plan, (1, 1, 1, 1), 1), (0, 0, 2, 2), 4).cover == (
        Cover((1, 1, 1, 1), 4),
    )


def test_erasing_takes_the_top_thing_first_and_rock_last():
    rough = drawing.with_rough(SIDE_BY_SIDE, (2, 2, 1, 1))
    lit = drawing.with_light(rough, Light((2, 2)))
    assert drawing.without_top(lit, (2, 2, 1, 1)) == rough
    cleared = drawing.without_all(lit, (0, 0, 5, 5))
    assert (cleared.walls, cleared.rough, cleared.lights, cleared.rock) == ((), (), (), lit.rock)
    assert Floor(drawing.without_all(cleared, (0, 0, 5, 5))).open((0, 0))


def test_a_figure_that_is_drawn_over_steps_aside_or_else_the_stroke_is_refused():
    start = battle(man("Ada", (5, 5)), monster("Orc", (6, 5)))
    after = redrawn(start, drawing.with_rock(start.map, (0, 0, 6, 20)))
    assert [each.at for each in after.figures] == [(6, 4), (6, 5)]
    with pytest.raises(BadInput, match="no room on the map for Ada"):
        redrawn(start, drawing.with_rock(start.map, (0, 0, 20, 20)))


def furnished():
    plan = replace(SIDE_BY_SIDE, lights=(Light((2, 2), 20),), labels=(Label((5, 5), "Pit"),))
    start = battle(man("Ada", (2, 3), guards=[1, 1]), monster("Orc", (4, 2)))
    return replace(start, map=plan, goals=(Goal("party", "reach", area=(4, 4, 2, 2)),))


def test_a_dungeon_grows_as_rock_and_everything_keeps_its_place():
    after = reframed(furnished(), (-2, -1, 15, 9))
    assert (after.map.walls, after.map.lights[0].at, after.goals[0].area) == (((6, 3, 6, 5),), (4, 3), (6, 5, 2, 2))
    assert (after.figures[0].at, after.figures[0].guards) == ((4, 4), (3, 2))
    assert len(Floor(after.map).rock) == 15 * 9 - 21


def test_cropping_cuts_off_what_is_outside():
    after = reframed(furnished(), (0, 0, 5, 3))
    assert (after.map.walls, after.map.labels, after.goals) == (((4, 2, 4, 3),), (), ())
    assert after.figures[0].at == (2, 2)


def test_ten_foot_squares_double_everything():
    after = doubled(furnished())
    assert (after.map.width, after.map.walls, after.map.lights) == (24, ((8, 4, 8, 8),), (Light((4, 4), 40),))
    assert (reached(after.map, after.figures[0].at), after.goals[0].area) == (36, (8, 8, 4, 4))
    with pytest.raises(BadInput, match="302 by 40 squares"):
        doubled(battle(map={"width": 151}))
