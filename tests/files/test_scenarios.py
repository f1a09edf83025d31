"""The bundled scenarios and the random encounters are sound."""

import os
import subprocess
import sys

import pytest
from msgspec.structs import replace

from outflank.core.files.classic_powers import with_classic_powers, worth_asking
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.files.random_encounter import LARGEST_SEED, random_encounter
from outflank.core.files.scenarios import scenarios
from outflank.core.play.maps.random_maps import SITES, SeededRandom, walkable
from outflank.core.report.left_out import left_out
from outflank.core.rules.rulesets import preset, presets

FIRST, *REST = scenarios()


def everyone_can_meet(battle):
    start = battle.figures[0].at
    return all(start in walkable(battle.map, each.at) for each in battle.figures)


def test_the_scenarios_cover_every_rule_set_and_every_kind_of_goal():
    assert FIRST.title == "The guard room" and len(REST) >= 8
    assert {each.rules.preset for each in REST} == set(presets())
    assert {goal.kind for each in REST for goal in each.goals} == {"rout", "hold", "reach", "protect", "kill"}


@pytest.mark.parametrize("battle", REST, ids=lambda battle: battle.title)
def test_a_scenario_has_a_briefing_a_short_hint_a_goal_and_a_way_to_the_enemy(battle):
    assert battle.notes and battle.goals and 0 < len(battle.hint) < 60
    assert everyone_can_meet(battle)
    assert read_encounter(encounter_text(battle)) == battle


def test_the_largest_scenario_has_forty_a_side():
    assert [sum(each.side == side for each in REST[-1].figures) for side in REST[-1].sides] == [40, 40]


@pytest.mark.parametrize("kind", SITES)
def test_every_square_of_a_random_map_can_be_walked_to(kind):
    for seed in range(25):
        plan, entrance, lair = SITES[kind](SeededRandom(seed))
        rock = {at for area in plan.rock for at in plan.squares(area)}
        assert set(walkable(plan, entrance)) == set(plan.squares((0, 0, plan.width, plan.height))) - rock, seed
        assert bool(plan.doors) == (kind == "rooms")
        assert kind == "rooms" or lair in walkable(plan, entrance, size=2), seed


@pytest.mark.parametrize("seed", [*range(15), LARGEST_SEED])
def test_a_random_encounter_is_one_that_a_file_could_hold(seed):
    battle = random_encounter(seed)
    assert len(battle.sides) == 2 and everyone_can_meet(battle)
    assert read_encounter(encounter_text(battle)) == battle


@pytest.mark.parametrize("rules", presets())
def test_the_preset_changes_nothing_else_in_a_random_encounter(rules):
    assert random_encounter(7, rules) == replace(random_encounter(7), rules=preset(rules))


def test_a_seed_gives_the_same_encounter_in_another_process_and_another_seed_does_not():
    code = (
        "from outflank.core.files.encounter import encounter_text\n"
        "from outflank.core.files.random_encounter import random_encounter\n"
        "print(ascii([encounter_text(random_encounter(seed)) for seed in range(8)]))"
    )
    told = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "5"}, text=True)
    here = [encounter_text(random_encounter(seed)) for seed in range(8)]
    assert told.strip() == ascii(here)
    assert len({random_encounter(seed).map for seed in range(8)}) == 8


@pytest.mark.parametrize("battle", [FIRST, *REST], ids=lambda battle: battle.title)
def test_a_scenario_leaves_no_power_out_and_lacks_none(battle):
    assert left_out(battle) == []
    offered = [each for figure in battle.figures if (each := with_classic_powers(figure))]
    assert [each.name for each in offered if worth_asking(each)] == []
