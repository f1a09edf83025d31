"""Victory conditions: deciding them, reading and writing them, and keeping them sound."""

import pytest
from msgspec.structs import replace

from helpers.scripted import FOES_FIRST, PARTY_FIRST, Script, battle, man, monster
from outflank.core.board.map import Map
from outflank.core.errors import BadInput
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.model.battle import Goal
from outflank.core.play.setup import edits
from outflank.core.report.goals import goal_lines
from outflank.core.report.summary import goals_of
from outflank.core.report.words import tags
from outflank.core.rules.rulesets import scene_of

WEST = [0, 0, 1, 20]


def goal(kind, side="party", **keys):
    return {"side": side, "kind": kind, **keys}


def field(*goals, ann=None, orc=None, more=()):
    """Ann and the Orc stand face to face. Bo and the Wolf are well out of it."""
    figures = (
        man("Ann", (3, 5), **(ann or {})),
        man("Bo", (2, 10)),
        monster("Orc", (4, 5), **(orc or {})),
        monster("Wolf", (18, 18)),
    )
    return battle(*figures, *more, rules="classic", goal=list(goals))


def idle_round(play, *initiative):
    return play.end_turn().end_turn(*initiative)


def test_killing_the_named_figure_wins_while_its_friends_still_stand():
    play = Script(field(goal("kill", figure="Orc"), orc={"hp": 3})).fight(*PARTY_FIRST)
    play.act("Ann", "attack", "Orc", (15, 3))
    assert (play.battle.winner, play["Wolf"].able) == ("party", True)
    assert play.events[-1].text == "Goal met: Orc is slain. Victory: Party."


def test_a_side_whose_protected_figure_is_down_has_lost():
    play = Script(field(goal("protect", figure="Ann"), ann={"hp": 3})).fight(*FOES_FIRST)
    play.act("Orc", "attack", "Ann", (15, 3))
    assert play.events[-1].text == "Goal failed for Party: Ann is down. Victory: Foes."


def test_with_three_sides_the_other_two_fight_on_after_one_has_lost():
    start = field(goal("protect", figure="Ann"), ann={"hp": 3}, more=[monster("Bear", (10, 1), side="beasts")])
    play = Script(start).fight(1, 6, 3).act("Orc", "attack", "Ann", (15, 3))
    assert play["Ann"].down and not play.battle.over


@pytest.mark.parametrize(
    ("aim", "why"),
    [
        (goal("hold", rounds=2), "the field is held to the end of round 2"),
        (goal("hold", rounds=2, area=[2, 4, 2, 2]), "C5–D6 is held to the end of round 2"),
        (goal("protect", rounds=2, figure="Bo"), "Bo has lived through round 2"),
    ],
)
def test_a_timed_goal_is_met_as_its_round_ends_and_no_sooner(aim, why):
    play = idle_round(Script(field(aim)).fight(*PARTY_FIRST), *PARTY_FIRST).end_turn()
    assert (play.battle.round, play.battle.over) == (2, False)
    assert play.end_turn().events[-1].text == f"Goal met: {why}. Victory: Party."


def test_ground_that_is_empty_when_time_is_up_can_still_be_taken_later():
    play = idle_round(Script(field(goal("hold", rounds=1, area=WEST))).fight(*PARTY_FIRST), *PARTY_FIRST)
    assert not play.act("Bo", "move", at=(0, 10)).battle.over
    assert (idle_round(play).battle.winner, play.battle.round) == ("party", 2)


def test_a_rout_is_won_when_the_enemy_breaks_without_waiting_for_it_to_leave():
    orcs = monster("Orc", (4, 5), hp=3, morale=7), monster("Wolf", (10, 10), morale=7)
    play = Script(battle(man("Ann", (3, 5)), *orcs, rules="classic", goal=[goal("rout")])).fight(*PARTY_FIRST)
    play.act("Ann", "attack", "Orc", (15, 3, 8))
    assert play["Wolf"].able
    assert play.events[-1].text == "Goal met: the enemy is routed. Victory: Party."


def test_a_figure_that_ends_its_move_in_the_area_escapes_and_enough_of_them_win():
    play = Script(field(goal("reach", area=WEST, count=2))).fight(*PARTY_FIRST).act("Bo", "move", at=(0, 10))
    assert (play["Bo"].status, play["Bo"].standing, play.battle.over) == ("escaped", False, False)
    assert [tag.text for tag in tags(play.scene, play["Bo"])] == ["escaped"]
    assert goal_lines(play.battle)[0] == "Party: get 2 figures to A1–A20 (1 so far)."
    assert play.act("Ann", "move", at=(0, 5)).events[-1].text == "Goal met: 2 have got away. Victory: Party."


def test_passing_through_the_area_is_not_getting_away():
    play = Script(field(goal("reach", area=[1, 0, 1, 20]))).fight(*PARTY_FIRST).act("Bo", "move", at=(0, 10))
    assert play["Bo"].able


def test_the_escort_of_a_named_figure_stays_on_the_board():
    play = Script(field(goal("reach", area=WEST, figure="Ann"))).fight(*PARTY_FIRST).act("Bo", "move", at=(0, 10))
    assert play["Bo"].able
    assert play.act("Ann", "move", at=(0, 5)).battle.winner == "party"


def test_a_leader_who_escapes_with_half_the_group_calls_for_no_morale_check():
    pair = man("Ann", (3, 5), morale=7), man("Bo", (2, 10), morale=7, leader=True)
    start = battle(*pair, monster("Orc", (9, 9)), rules="classic", goal=[goal("reach", area=WEST, count=2)])
    play = Script(start).fight(*PARTY_FIRST).act("Bo", "move", at=(0, 10))
    assert play["Bo"].escaped and "Morale" not in play.log


def test_the_last_side_able_wins_whatever_the_goals():
    duel = man("Ann", (3, 5)), monster("Orc", (4, 5), hp=3)
    play = Script(battle(*duel, rules="classic", goal=[goal("hold", "foes", rounds=9)])).fight(*PARTY_FIRST)
    play.act("Ann", "attack", "Orc", (15, 3))
    assert play.events[-1].text == "No other side is left able to fight. Victory: Party."


def test_goals_and_escapes_are_written_as_they_are_read():
    start = field(goal("Reach", "PARTY", area=[0, 15, 2, 99], figure="ann"), goal("hold", "foes", rounds=4))
    assert start.goals == (Goal("party", "reach", figure="Ann", area=(0, 15, 2, 5)), Goal("foes", "hold", rounds=4))
    gone = edits.put(scene_of(start), replace(start.figures[1], conditions=frozenset({"escaped"})))
    assert read_encounter(encounter_text(gone)) == gone


@pytest.mark.parametrize(
    ("bad", "complaint"),
    [
        (goal("hold"), 'goal 2: a "hold" goal needs the key "rounds"'),
        (goal("rout", rounds=3), 'key "rounds": a "rout" goal has no use for it'),
        (goal("hold", rounds=101), "from 1 to 100"),
        (goal("kil", figure="Orc"), '"kill"'),
        (goal("rout", "prty"), '"party"'),
        (goal("kill", figure="Ork"), '"Orc"'),
        (goal("kill", figure="Bo"), "Bo is on that very side"),
        (goal("reach", area=WEST, figure="Orc"), "Orc is on another side"),
        (goal("reach", area=WEST, count=3), "3 cannot get there when there are only 2"),
        ({"side": "party"}, 'the key "kind" is missing'),
    ],
)
def test_a_bad_goal_is_refused_with_its_line_and_its_cause(bad, complaint):
    with pytest.raises(BadInput, match=r"^line \d+, goal 2") as refusal:
        field(goal("rout"), bad)
    assert complaint in str(refusal.value)


@pytest.mark.parametrize("ward", ["Nobody", "Orc", [20, 3]])
def test_a_guard_needs_another_figure_or_a_square_of_the_map(ward):
    with pytest.raises(BadInput, match='key "guards"'):
        field(orc={"guards": ward})


def test_goals_and_guards_follow_a_renamed_figure_and_go_with_a_removed_one():
    start = field(goal("kill", figure="Wolf"), goal("reach", area=WEST, count=2), orc={"guards": "wolf"})
    renamed = edits.put(scene_of(start), replace(start.figures[3], name="Warg"))
    assert (renamed.goals[0].figure, renamed.figures[2].guards) == ("Warg", "Warg")
    fewer = edits.without(edits.without(renamed, 3), 1)
    assert (fewer.goals, fewer.figures[1].guards) == ((Goal("party", "reach", area=(0, 0, 1, 20)),), None)


def test_a_goal_follows_a_lone_figure_whose_side_is_renamed():
    start = battle(man("Ann", (3, 5)), monster("Orc", (4, 5)), goal=[goal("rout")])
    assert edits.put(scene_of(start), replace(start.figures[0], side="heroes")).goals == (Goal("heroes", "rout"),)


def test_a_smaller_map_cuts_areas_down_and_drops_those_beyond_it():
    start = field(goal("reach", area=WEST), goal("hold", rounds=3, area=[19, 0, 1, 5]))
    assert edits.with_map(start, Map(19, 19)).goals == (Goal("party", "reach", area=(0, 0, 1, 19)),)


def test_the_summary_gives_each_side_its_goals_in_one_sentence():
    start = field(goal("protect", figure="Bo"), goal("rout"), goal("hold", rounds=6))
    assert [f"{each.lead} {each.text}" for each in goals_of(start)] == [
        "Party: rout the enemy, or hold out to the end of round 6, and keep Bo alive.",
        "Foes: be the last able to fight.",
    ]


def test_a_retreat_takes_figures_off_the_board_and_wins_nothing():
    start = field(goal("reach", area=WEST, retreat=True), ann={"hp": 3})
    assert read_encounter(encounter_text(start), 0).goals == start.goals
    play = Script(start).fight(*PARTY_FIRST).act("Bo", "move", at=(0, 10))
    assert play["Bo"].escaped and not play.battle.over
    assert goal_lines(play.battle)[0] == "Party: retreat by A1–A20 (1 away so far)."
    play.end_turn().act("Orc", "attack", "Ann", (15, 3))
    assert play.events[-1].text == "Retreat: Party. Victory: Foes."
