"""Outdoor terrain: how it is read, drawn with the pens, and inked."""

import pytest
from PySide6.QtCore import QPointF

from helpers.scripted import battle, man
from outflank.core.board.floor import floor_of
from outflank.core.board.map import Map, Terrain
from outflank.core.errors import BadInput
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.play.maps.drawing import with_terrain, without_all
from outflank.core.play.setup.reframing import reframed
from outflank.gui.paint.outdoors import kinds_in

FIELD = {
    "rough": [[2, 2, 2, 2], [6, 2, 2, 2], [10, 2, 2, 2], [14, 2, 2, 2]],
    "heights": [{"area": [2, 2, 2, 2], "level": -1}],
    "cover": [{"area": [6, 2, 2, 2]}],
    "terrain": [{"area": [14, 2, 2, 2], "kind": "marsh"}],
}


@pytest.mark.parametrize(
    ("outdoors", "kinds"),
    [(True, ["water", "woods", "brush", "marsh"]), (False, ["rubble", "rubble", "rubble", "marsh"])],
)
def test_rough_ground_looks_as_the_map_says_or_else_as_its_place_suggests(outdoors, kinds):
    found = kinds_in(floor_of(battle(map={**FIELD, "outdoors": outdoors}).map), (0, 0, 20, 20))
    assert [found[x, 2] for x in (2, 6, 10, 14)] == kinds


def test_terrain_is_exported_moved_with_the_map_and_refused_if_unknown():
    made = battle(map=FIELD)
    assert read_encounter(encounter_text(made)) == made
    assert reframed(made, (1, 1, 19, 19)).map.terrain == (Terrain((13, 1, 2, 2), "marsh"),)
    with pytest.raises(BadInput, match="lava"):
        battle(map={"terrain": [{"area": [1, 1, 1, 1], "kind": "lava"}]})


def test_a_pen_gives_terrain_its_rules_and_a_bridge_clears_the_water_under_it():
    plan = with_terrain(with_terrain(Map(9, 9), (4, 0, 1, 9), "water"), (4, 4, 1, 1), "bridge")
    plan = with_terrain(with_terrain(plan, (0, 0, 1, 1), "woods"), (7, 7, 2, 2), "building")
    floor = floor_of(plan)
    assert [floor.has(floor.rough(1), at) for at in ((4, 3), (4, 4), (0, 0))] == [True, False, True]
    assert floor.cover == {(0, 0): 2} and (8, 8) in floor.rock
    assert without_all(plan, (0, 0, 9, 9)).terrain == ()


def test_water_is_blue_and_woods_are_green_and_a_square_says_what_it_is(sit):
    at = sit(battle(man("Ada", (10, 10)), map=FIELD))
    water, woods = at.colour_at((2.9, 2.9)), at.colour_at((6.5, 2.5))
    assert water.blue() > water.green() > water.red() and woods.green() > max(woods.red(), woods.blue())
    assert "Woods: rough ground" in at.board.explanation(QPointF(at.pixel((6, 2))))
