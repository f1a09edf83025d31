"""The bundled scenarios are sound."""

import pytest

from helpers.walking import everyone_can_meet
from outflank.core.files.classic_powers import with_classic_powers, worth_asking
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.files.scenarios import scenarios
from outflank.core.report.left_out import left_out
from outflank.core.rules.rulesets import presets

FIRST, *REST = scenarios()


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


@pytest.mark.parametrize("battle", [FIRST, *REST], ids=lambda battle: battle.title)
def test_a_scenario_leaves_no_power_out_and_lacks_none(battle):
    assert left_out(battle) == []
    offered = [each for figure in battle.figures if (each := with_classic_powers(figure))]
    assert [each.name for each in offered if worth_asking(each)] == []
