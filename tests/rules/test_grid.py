from fractions import Fraction

import pytest

from helpers.scripted import Script, battle, man, monster, odds
from outflank.core.rules.base.grid import lit_squares

rule = pytest.mark.rule
ALTERNATE = {"grid.diagonals": "5-10-5"}


def classic(*figures, **keys):
    return battle(*figures, rules="classic", **keys)


def fight(*figures, **keys):
    """The party's turn in the first round."""
    return Script(classic(*figures, **keys)).fight(6, 1)


def legal(*figures, **keys):
    return odds(classic(*figures, **keys), "Al", "Orc")["legal"]


def foe(play, name):
    found = play.scene.foe(play[name])
    return found and found.name


def can_go(play, at, name="Al"):
    return play.refusal(name, "move", at=at) is None


FAR = monster("Far", (19, 19))


@rule("grid.distance")
@pytest.mark.parametrize(("at", "near"), [((4, 7), True), ((8, 8), True), ((6, 4), True), ((9, 6), False)])
def test_a_large_figure_is_struck_from_beside_any_of_its_squares(at, near):
    assert legal(man("Al", at), monster("Orc", (5, 5), size=3)) == near


@rule("grid.distance")
@pytest.mark.parametrize("at", [(0, 6), (13, 6), (6, 0), (7, 13)])
def test_a_throw_at_a_large_figure_is_measured_to_its_nearest_square(at):
    assert legal(man("Al", at, weapon="dagger"), monster("Orc", (6, 6), size=2))


@rule("grid.distance")
def test_alternate_diagonals_lengthen_a_missiles_flight():
    pair = man("Al", (0, 0), weapon="dagger"), monster("Orc", (5, 5))
    assert (legal(*pair), legal(*pair, settings=ALTERNATE)) == (True, False)  # 25 ft, or 35


@rule("grid.distance")
def test_alternate_diagonals_do_not_shorten_reach():
    assert legal(man("Al", (0, 0), weapon="pike"), monster("Orc", (2, 2)), add=["reach"], settings=ALTERNATE)


@rule("grid.distance")
def test_the_count_of_diagonals_carries_across_the_parts_of_a_move():
    play = fight(man("Al", (0, 0)), FAR, settings=ALTERNATE)
    spent = [play.act("Al", "move", at=(n, n))["Al"].spent.feet for n in (1, 2, 3, 4)]
    assert spent == [5, 15, 20, 30]


@rule("grid.arcs")
@pytest.mark.parametrize(
    ("at", "usual", "wide"),
    [((6, 4), "front", "front"), ((5, 6), "flank", "flank"), ((4, 4), "rear", "flank"), ((4, 5), "rear", "rear")],
)
def test_the_arc_follows_the_targets_facing(at, usual, wide):
    pair = man("Al", at), monster("Orc", (5, 5), "E")
    arcs = [odds(classic(*pair, settings={"grid.arcs": each}), "Al", "Orc")["arc"] for each in ("3-2-3", "3-4-1")]
    assert arcs == [usual, wide]


@rule("grid.arcs")
def test_a_large_figures_arcs_run_from_its_centre():
    arcs = [
        odds(classic(man("Al", (x, 4)), monster("Orc", (5, 5), "E", size=2)), "Al", "Orc")["arc"] for x in (4, 5, 6, 7)
    ]
    assert arcs == ["rear", "flank", "flank", "front"]


@rule("grid.size")
def test_size_gives_no_reach():
    assert not legal(monster("Al", (0, 0), side="party", size=3), monster("Orc", (4, 1)))


@rule("grid.size")
def test_a_large_figure_cannot_stop_on_part_of_another():
    play = fight(man("Al", (0, 0), size=2), man("Bo", (4, 1)), FAR)
    assert (can_go(play, (3, 0)), can_go(play, (5, 0))) == (False, True)


@rule("grid.walls")
@pytest.mark.parametrize(("weapon", "at"), [("sword", (5, 4)), ("sword", (5, 5)), ("pike", (6, 6)), ("bow", (9, 9))])
def test_no_blow_or_shot_passes_a_wall_or_its_end(weapon, at):
    pair = man("Al", (4, 4), weapon=weapon), monster("Orc", at)
    assert legal(*pair, add=["reach"])
    assert not legal(*pair, add=["reach"], map={"walls": [[5, 0, 5, 5]]})


@rule("grid.walls")
@pytest.mark.parametrize(("open", "seen"), [(True, True), (False, False)])
def test_a_shot_needs_the_door_open(open, seen):
    plan = {"doors": [{"wall": [5, 4, 5, 5], "open": open}]}
    assert legal(man("Al", (1, 4), weapon="bow"), monster("Orc", (8, 4)), map=plan) == seen


@rule("grid.walls")
def test_an_enemy_behind_a_wall_does_not_engage():
    play = Script(classic(man("Al", (4, 4)), monster("Orc", (5, 4)), map={"walls": [[5, 0, 5, 9]]}))
    assert foe(play, "Orc") is None


HALL = {"height": 1}


@rule("grid.movement")
def test_an_ally_is_walked_through_but_not_stood_on():
    play = fight(man("Al", (0, 0)), man("Bo", (1, 0)), monster("Orc", (19, 0)), map=HALL)
    assert not can_go(play, (1, 0))
    assert play.act("Al", "move", at=(2, 0))["Al"].at == (2, 0)


@rule("grid.movement")
@pytest.mark.parametrize(
    ("state", "past", "onto"),
    [({}, False, False), ({"conditions": ["defenseless"]}, True, False), ({"hp": 0}, True, True)],
)
def test_only_an_able_enemy_bars_the_way(state, past, onto):
    play = fight(man("Al", (0, 0)), monster("Orc", (2, 0), "E", **state), monster("Far", (19, 0)), map=HALL)
    assert (can_go(play, (3, 0)), can_go(play, (2, 0))) == (past, onto)


@rule("grid.movement")
def test_rough_ground_costs_double():
    play = fight(man("Al", (0, 0)), monster("Orc", (19, 0)), map={**HALL, "rough": [[1, 0, 3, 1]]})
    assert (can_go(play, (5, 0)), can_go(play, (6, 0))) == (True, False)
    assert "Al moves 30 ft, to D1." in play.act("Al", "move", at=(3, 0)).log


@rule("grid.movement")
def test_a_refused_move_says_why():
    play = fight(man("Al", (0, 0)), FAR, map={"walls": [[1, 0, 1, 19]]})
    reasons = [play.refusal("Al", "move", at=at).text for at in ((0, 0), (0, 9), (1, 0), (19, 19))]
    assert reasons == [
        "Al is already there",
        "Too far: 40 ft left",
        "No open path within 40 ft",
        "There is no room there",
    ]


@rule("grid.foe")
def test_the_foe_is_the_enemy_in_front_that_is_nearest_to_dead_ahead():
    play = Script(classic(man("Al", (5, 5)), monster("Left", (6, 4)), monster("Ahead", (6, 5))))
    assert foe(play, "Al") == "Ahead"


@rule("grid.foe")
def test_a_tie_for_foe_goes_to_the_nearer_and_then_by_roster():
    al = man("Al", (5, 5), weapon="spear", conditions=["braced"])
    orcs = monster("Far", (7, 3)), monster("First", (6, 6)), monster("Second", (6, 4), conditions=["defenseless"])
    assert foe(Script(classic(al, *orcs, add=["reach"])), "Al") == "First"
    assert foe(Script(classic(al, monster("First", (6, 6)), monster("Second", (6, 4)))), "Al") == "First"


@rule("grid.foe")
@pytest.mark.parametrize("orc", [monster("Orc", (5, 4)), monster("Orc", (6, 5), conditions=["surrendered"])])
def test_an_enemy_on_the_flank_or_out_of_the_fight_is_no_foe(orc):
    assert foe(Script(classic(man("Al", (5, 5)), orc)), "Al") is None


@rule("grid.foe")
@pytest.mark.parametrize("state", ["broken", "defenseless", "surrendered"])
def test_the_routed_and_the_unable_have_no_foe(state):
    assert foe(Script(classic(man("Al", (5, 5), conditions=[state]), monster("Orc", (6, 5)))), "Al") is None


@rule("grid.foe")
def test_the_enemy_last_attacked_stays_the_foe_until_it_falls():
    play = Script(classic(man("Al", (5, 5)), monster("Left", (6, 4), hp=1), monster("Ahead", (6, 5))))
    play.act("Al", "attack", "Left", [2]).act("Al", "face", facing=2)
    assert foe(play, "Al") == "Left"
    assert foe(play.act("Al", "attack", "Left", [15, 1]), "Al") == "Ahead"


@rule("grid.engaged")
@pytest.mark.parametrize("weapon", ["bow", "javelin"])
@pytest.mark.parametrize(("facing", "free"), [("S", False), ("N", True)])
def test_only_an_enemy_whose_foe_it_is_keeps_a_figure_from_shooting(weapon, facing, free):
    assert legal(man("Al", (5, 5), weapon=weapon), monster("Orc", (9, 5)), monster("Near", (5, 4), facing)) == free


@rule("grid.engaged")
def test_becoming_engaged_ends_the_move():
    play = fight(man("Al", (0, 0)), monster("Orc", (3, 1)), map={"height": 2})
    assert not can_go(play, (5, 0))
    assert not can_go(play.act("Al", "move", at=(2, 0)), (1, 0))


@rule("grid.engaged")
def test_an_enemy_that_is_busy_with_another_can_be_walked_past():
    play = fight(man("Al", (0, 0)), man("Bo", (2, 1)), monster("Orc", (3, 1)), map={"height": 2})
    assert play.act("Al", "move", at=(5, 0))["Al"].at == (5, 0)


@rule("grid.turning")
def test_turning_is_free_but_only_in_the_figures_own_move():
    play = fight(man("Al", (0, 0)), FAR).act("Al", "face", facing=4)
    assert play["Al"].facing == 4 and can_go(play, (8, 0))
    assert play.refusal("Far", "face", facing=0)


@rule("grid.turning")
def test_an_attacker_turns_to_its_target():
    play = Script(classic(man("Al", (5, 5)), monster("Orc", (4, 6)))).act("Al", "attack", "Orc", [2])
    assert play["Al"].facing == 5


@rule("grid.turning")
def test_a_figure_with_no_foe_turns_to_the_first_who_engages_it_and_not_the_second():
    play = fight(man("Al", (2, 5)), man("Bo", (5, 8)), monster("Orc", (5, 5), "E"))
    play.act("Al", "move", at=(4, 5)).act("Bo", "move", at=(5, 6))
    assert play["Orc"].facing == 6 and "Orc turns to meet Al." in play.log


@rule("grid.turning")
@pytest.mark.parametrize(("state", "auto"), [(["prone"], "on"), (["surprised"], "on"), ([], "off")])
def test_the_prone_and_the_surprised_do_not_turn_nor_anyone_with_the_setting_off(state, auto):
    play = fight(man("Al", (2, 5)), monster("Orc", (5, 5), "E", conditions=state), settings={"grid.auto-face": auto})
    assert play.act("Al", "move", at=(4, 5))["Orc"].facing == 2


@rule("grid.turning")
def test_nobody_turns_unbidden_in_set_up():
    play = Script(classic(man("Al", (2, 5)), monster("Orc", (5, 5), "E")))
    assert play.act("Al", "move", at=(4, 5)).act("Al", "attack", "Orc", [2])["Orc"].facing == 2


def sees(at, *others, plan=None, settings=None, **keys):
    figures = man("Al", (0, 0), weapon="bow", **keys), monster("Orc", at), *others
    return legal(*figures, map={"dark": True, **(plan or {})}, settings=settings or {})


@rule("grid.sight")
@pytest.mark.parametrize(
    ("light", "limit"), [({"lantern": True}, 6), ({"off_hand": "torch"}, 6), ({"infravision": True}, 12)]
)
def test_in_the_dark_a_light_shows_30_ft_and_infravision_60(light, limit):
    assert (sees((limit, 0), **light), sees((limit + 1, 0), **light)) == (True, False)


@rule("grid.sight")
def test_alternate_diagonals_do_not_shorten_infravision():
    assert sees((12, 12), infravision=True, settings=ALTERNATE)


@rule("grid.sight")
def test_a_lit_target_is_seen_from_the_dark_unless_a_wall_shades_it():
    lamp = {"lights": [{"at": [15, 2]}]}
    assert (sees((15, 0), plan=lamp), sees((15, 0), plan={**lamp, "walls": [[14, 1, 17, 1]]})) == (True, False)


@rule("grid.sight")
def test_an_attacker_in_the_dark_is_blind():
    found = odds(battle(man("Al", (0, 0)), monster("Orc", (1, 0)), map={"dark": True}), "Al", "Orc")
    assert found["hit"] == Fraction(7, 20)


@rule("grid.sight")
def test_a_lantern_in_a_corner_lights_seven_squares_each_way():
    assert len(lit_squares(Script(classic(man("Al", (0, 0), lantern=True), map={"dark": True})).scene)) == 49
