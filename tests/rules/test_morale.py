"""Morale. Orcs have 1 hp and morale 7, and a 15 then a 1 kills one."""

import pytest

from helpers.scripted import Script, battle, man, monster, next_round

rule = pytest.mark.rule
KILL = (15, 1)
ROOM = [[0, 0, 20, 0], [0, 20, 20, 20], [0, 0, 0, 20], [20, 0, 20, 20]]


def orcs(count, **keys):
    """The first three stand beside Ada, and the rest in a row to the east."""
    places = [(10, 9), (10, 8), (10, 10), *((12, y) for y in range(6, 14))]
    return [monster(f"Orc {n}", at, **{"hp": 1, "morale": 7, **keys}) for n, at in enumerate(places[:count], 1)]


def start(*figures, **keys):
    return Script(battle(man("Ada", (9, 9)), *figures, **{"rules": "classic", **keys}))


def broken(play):
    return [figure.name for figure in play.battle.figures if "broken" in figure.conditions]


def runner(at=(12, 9), **keys):
    return monster("Orc", at, **{"move": 20, "conditions": ["broken"], **keys})


@rule("morale.first-death")
@pytest.mark.parametrize(("dice", "runners"), [(7, 0), (8, 4)])
def test_the_first_death_breaks_a_group_that_rolls_over_its_score(dice, runners):
    assert len(broken(start(*orcs(5)).fight(6, 1).act("Ada", "attack", "Orc 1", (*KILL, dice)))) == runners


@rule("morale.half")
def test_the_second_death_of_six_calls_no_check_and_the_third_does():
    play = start(*orcs(6)).fight(6, 1).act("Ada", "attack", "Orc 1", (*KILL, 2))
    next_round(play).act("Ada", "attack", "Orc 2", KILL)
    assert len(broken(next_round(play).act("Ada", "attack", "Orc 3", (*KILL, 12)))) == 3


@rule("morale.half")
@pytest.mark.parametrize(("count", "hp"), [(1, 12), (2, 7)])
def test_one_or_two_check_once_at_half_their_hit_points(count, hp):
    play = start(*orcs(count, hp=hp)).fight(6, 1).act("Ada", "attack", "Orc 1", (15, 5))
    next_round(play).act("Ada", "attack", f"Orc {count}", (15, count, 7))
    assert next_round(play).act("Ada", "attack", "Orc 1", KILL).log.count("Morale of Foes holds (half lost)") == 1


@rule("morale.half")
def test_three_do_not_check_for_wounds():
    assert "Morale" not in start(*orcs(3, max_hp=9)).fight(6, 1).log


@rule("morale.leader")
def test_a_leader_put_to_sleep_calls_a_check_and_lends_its_score_no_longer():
    figures = *orcs(3), monster("Chief", (5, 2), leader=True, morale=11), man("Cy", (2, 2), cls="elf")
    play = start(*figures, add=["magic"]).fight(6, 1)
    assert len(broken(play.act("Cy", "cast", answers=(1, 8), at=(5, 2), style="Statue"))) == 3


@rule("morale.leader")
def test_triggers_that_come_together_make_one_roll():
    first, second = orcs(2)
    play = start(first | {"leader": True}, second).fight(6, 1).act("Ada", "attack", "Orc 1", (*KILL, 7))
    assert play.events[-1].rules == ("morale.check", "morale.first-death", "morale.half", "morale.leader")


@rule("morale.check")
@pytest.mark.parametrize(("dice", "runners"), [(7, []), (8, ["Orc 2", "Orc 3"]), (12, ["Orc 2", "Orc 3", "Ogre"])])
def test_one_roll_breaks_each_member_whose_score_it_is_over(dice, runners):
    others = monster("Ogre", (15, 15), morale=10), monster("Skeleton", (15, 16), morale=12)
    assert broken(start(*orcs(3), *others).fight(6, 1).act("Ada", "attack", "Orc 1", (*KILL, dice))) == runners


@rule("morale.check")
def test_a_few_with_a_low_score_check_among_many_who_never_do():
    skeletons = [monster(f"Skeleton {n}", (15, n), morale=12) for n in range(1, 5)]
    play = start(*orcs(2), *skeletons).fight(6, 1).act("Ada", "attack", "Orc 1", (*KILL, 8))
    assert broken(play) == ["Orc 2"] and "Morale of Foes breaks in part (first death): 8 against 7." in play.log


@rule("morale.check")
def test_a_leader_lends_its_score_only_while_it_is_able():
    first, chief, *rest = orcs(6)
    play = start(first, chief | {"leader": True, "morale": 12}, *rest).fight(6, 1).act("Ada", "attack", "Orc 1", KILL)
    assert len(broken(next_round(play).act("Ada", "attack", "Orc 2", (*KILL, 8)))) == 4


@rule("morale.check")
def test_a_leader_lowers_nobodys_score():
    play = start(*orcs(3), monster("Chief", (15, 15), leader=True, morale=5)).fight(6, 1)
    assert broken(play.act("Ada", "attack", "Orc 1", (*KILL, 7))) == ["Chief"]


@rule("morale.check")
@pytest.mark.parametrize(("leader", "runners"), [(False, ["Coward"]), (True, [])])
def test_a_score_of_2_runs_alone_unless_it_is_led(leader, runners):
    assert broken(start(*orcs(2, leader=leader), monster("Coward", (14, 9), morale=2)).fight(6, 1)) == runners


@rule("morale.check")
def test_a_score_of_12_never_checks():
    assert broken(start(*orcs(2, morale=12)).fight(6, 1).act("Ada", "attack", "Orc 1", KILL)) == []


@rule("morale.check")
def test_a_score_of_2_runs_at_its_first_chance():
    assert start(runner(conditions=[], morale=2)).fight(1, 6)["Orc"].at == (16, 9)


@rule("morale.check")
def test_other_groups_and_figures_with_no_score_stand():
    others = monster("Wolf", (15, 15), morale=7, group="wolves"), monster("Golem", (15, 16))
    assert broken(start(*orcs(2), *others).fight(6, 1).act("Ada", "attack", "Orc 1", (*KILL, 12))) == ["Orc 2"]


@rule("morale.check")
def test_nobody_checks_in_set_up_or_once_the_fight_is_won():
    assert broken(start(*orcs(2)).act("Ada", "attack", "Orc 1", KILL)) == []
    assert start(*orcs(1)).fight(6, 1).act("Ada", "attack", "Orc 1", KILL).battle.winner == "party"


@rule("morale.check")
@pytest.mark.parametrize("order", ["order.sides", "order.steps", "order.personal"])
def test_the_broken_run_straight_for_the_nearest_edge_and_are_fled_on_reaching_it(order):
    play = start(runner(), add=[order]).fight(1, 6)
    assert (play["Orc"].at, play["Orc"].status) == ((16, 9), "able")
    play.end_turn(1, 6)
    assert (play["Orc"].at, play["Orc"].status, play.battle.winner) == ((19, 9), "fled", "party")
    assert play.log.count("The fight is over") == 1


@rule("morale.check")
def test_a_group_that_breaks_in_its_own_turn_runs_at_once():
    play = start(*orcs(1), runner(conditions=[], morale=7), add=["options.disengage"]).fight(1, 6)
    assert play.act("Orc 1", "move", answers=(*KILL, 12), at=(12, 8))["Orc"].at == (16, 9)


@rule("morale.check")
def test_the_broken_do_not_attack_and_running_from_melee_has_its_price():
    play = start(runner((10, 9)))
    assert play.refusal("Orc", "attack", "Ada").rule == "morale.check"
    assert "running" in play.fight(1, 6)["Orc"].conditions
    assert start(runner((10, 9)), add=["options.disengage"]).fight(1, 6, 15, 4)["Orc"].hp == 16


@rule("morale.check")
def test_a_runner_cut_down_calls_the_next_check():
    others = [monster(f"Wolf {n}", (3, n), morale=7) for n in (1, 2, 3)]
    play = start(runner((10, 9), hp=1), *others, add=["options.disengage"]).fight(1, 6, *KILL, 2)
    assert "Morale of Foes holds (first death)" in play.log


@rule("morale.check")
@pytest.mark.parametrize("doorman", [[], [monster("Golem", (12, 6))]])
def test_a_marked_square_is_an_exit_even_with_an_ally_on_it(doorman):
    play = start(runner(), *doorman, map={"walls": ROOM, "exits": [[12, 6, 1, 1]]}).fight(1, 6)
    assert play["Orc"].status == "fled"


@rule("morale.check")
def test_a_large_runner_flees_when_any_of_it_reaches_the_edge():
    play = start(runner((14, 9), size=2)).fight(1, 6)
    assert (play["Orc"].at, play["Orc"].status) == ((18, 9), "fled")


@rule("morale.check")
@pytest.mark.parametrize(
    ("orc", "plan"),
    [({}, {"walls": ROOM}), ({"move": 0}, {}), ({}, {"walls": [[9, 9, 14, 9], [9, 10, 14, 10], [14, 9, 14, 10]]})],
)
def test_one_with_no_way_out_surrenders(orc, plan):
    play = start(runner(**orc), map=plan).fight(1, 6)
    assert (play["Orc"].status, play.battle.winner) == ("surrendered", "party")


@rule("morale.check")
def test_one_that_breaks_in_a_grapple_surrenders():
    figures = man("Ada", (9, 9), weapon="none"), *orcs(1, hp=6)
    play = Script(battle(*figures, rules="classic", add=["grappling"])).fight(6, 1)
    assert play.act("Ada", "grapple", "Orc 1", (2, 15, 9, 2, 4, 12))["Orc 1"].status == "surrendered"


@rule("morale.check")
def test_the_prone_spend_a_move_on_standing_first():
    orc = start(runner(conditions=["broken", "prone"])).fight(1, 6)["Orc"]
    assert (orc.at, orc.conditions) == ((12, 9), {"broken"})


@rule("morale.check")
@pytest.mark.parametrize("add", [["surprise"], []])
def test_surprise_holds_a_runner(add):
    assert start(runner(conditions=["broken", "surprised"]), add=add).fight(1, 6)["Orc"].at == (12, 9)
