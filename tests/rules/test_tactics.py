from fractions import Fraction

import pytest

from helpers.scripted import Script, battle, man, monster, next_round, odds
from outflank.core.report.words import tags

rule = pytest.mark.rule
ARCHER = {"weapon": "bow", "at": [5, 19]}  # at medium range
RIDER = {"conditions": ["mounted"]}
RING = [((6, 5), "W"), ((4, 5), "E"), ((5, 4), "S"), ((4, 4), "SE"), ((6, 4), "SW"), ((6, 6), "NW")]


def field(al=None, orc=None, others=(), **keys):
    """Al just south of an orc that faces him."""
    figures = man("Al", (5, 6), "N") | (al or {}), monster("Orc", (5, 5), "S") | (orc or {}), *others
    return battle(*figures, rules="classic", add=["tactics", "reach"], **keys)


def blow(*place, **keys):
    return odds(field(*place, **keys), "Al", "Orc")


def edge(*place, **keys):
    """Faces of the d20 gained over an even fight."""
    return blow(*place, **keys)["hit"] * 20 - 11


def mates(count, **keys):
    return [man(f"Mate {n}", at, facing, **keys) for n, (at, facing) in enumerate(RING[:count])]


@rule("tactics.flank")
@pytest.mark.parametrize("al", [{}, ARCHER])
def test_the_flank_is_worth_one(al):
    assert [edge(al, {"facing": way}) for way in ("SE", "E", "W")] == [0, 1, 1]


@rule("tactics.rear")
@pytest.mark.parametrize("al", [{}, ARCHER])
def test_the_rear_is_worth_two(al):
    assert [edge(al, {"facing": way}) for way in ("N", "NE")] == [2, 2]


@rule("tactics.rear")
def test_the_log_names_the_arc():
    play = Script(field(orc={"facing": "N"})).act("Al", "attack", "Orc", [8, 1])
    assert "Al hits Orc from behind (sword): 8 + 2 rear attack = 10, needed 10." in play.log


@rule("tactics.prone")
def test_a_prone_target_is_worth_three_in_melee_only():
    assert [edge(al, {"conditions": ["prone"]}) for al in ({}, ARCHER)] == [3, 0]


@rule("tactics.defenseless")
def test_a_defenseless_target_is_worth_four_and_needs_a_roll():
    assert [edge(al, {"conditions": ["defenseless"]}) for al in ({}, ARCHER)] == [4, 4]


@rule("tactics.defenseless")
@pytest.mark.parametrize(
    ("state", "facing", "best", "together"),
    [(["prone"], "N", 3, 5), (["defenseless"], "E", 4, 5), (["prone", "defenseless"], "N", 4, 9)],
)
def test_only_the_best_opening_counts_unless_the_setting_stacks_them(state, facing, best, together):
    orc = {"conditions": state, "facing": facing, "ac": 5}
    assert [edge({}, orc, settings={"tactics.stacking": each}) + 4 for each in ("best", "all")] == [best, together]


@rule("tactics.defenseless")
def test_everything_else_adds_to_the_best_opening():
    assert edge(RIDER, {"conditions": ["prone"]}, mates(1)) == 5


@rule("tactics.blind")
def test_the_blind_attack_at_minus_four():
    assert [edge(al | {"conditions": ["blind"]}) for al in ({}, ARCHER)] == [-4, -4]


@rule("tactics.height")
@pytest.mark.parametrize("al", [{}, ARCHER])
def test_any_difference_in_level_is_worth_one(al):
    found = [edge(al, map={"heights": [{"area": [0, 6, 20, 14], "level": level}]}) for level in (1, 5, -1, -3)]
    assert found == [1, 1, -1, -1]


@rule("tactics.height")
def test_a_large_figure_stands_on_its_highest_square():
    assert edge({}, {"at": [5, 4], "size": 2}, map={"heights": [{"area": [6, 4, 1, 1], "level": 1}]}) == -1


@rule("tactics.mounted")
@pytest.mark.parametrize(
    ("al", "orc", "bonus"),
    [(RIDER, {}, 1), ({}, RIDER, -1), (RIDER, RIDER, 0), (ARCHER | RIDER, {}, 0), (ARCHER, RIDER, 0)],
)
def test_a_rider_has_one_to_hit_and_damage_over_foot_in_melee(al, orc, bonus):
    assert (edge(al, orc), max(blow(al, orc)["damage"])) == (bonus, 6 + bonus)


@rule("tactics.outnumbered")
def test_each_further_attacker_is_worth_one_up_to_three():
    assert [edge(others=mates(count)) for count in range(5)] == [0, 1, 2, 3, 3]


@rule("tactics.outnumbered")
def test_the_second_rank_counts():
    assert edge(others=[man("Pike", (5, 7), "N", weapon="pike")]) == 1


@rule("tactics.outnumbered")
@pytest.mark.parametrize(
    "others",
    [
        [man("Turned", (6, 5), "E")],
        [man("Busy", (6, 6), "N"), monster("Other", (6, 5))],
        mates(1, conditions=["defenseless"]),
        mates(1, weapon="bow"),
    ],
)
def test_a_neighbour_whose_foe_is_not_the_target_does_not_count(others):
    assert edge(others=others) == 0


@rule("tactics.outnumbered")
def test_missiles_gain_nothing_from_numbers():
    assert edge(ARCHER, others=mates(3)) == 0


def mobbed(rounds):
    return Script(field(others=mates(4, hp=1))).fight(6, 1, rounds)


def noted(play):
    return [tag.text for tag in tags(play.scene, play["Orc"]) if "overwhelmed" in tag.text]


@rule("tactics.overwhelmed")
def test_five_attackers_overwhelm_after_one_roll_that_is_counted_down_in_view():
    play = mobbed(2)
    assert [noted(play), noted(next_round(play)), noted(next_round(play))] == [
        ["overwhelmed in 2"],
        ["overwhelmed in 1"],
        ["overwhelmed"],
    ]


@rule("tactics.overwhelmed")
@pytest.mark.parametrize(
    ("orc", "others"),
    [
        ({}, mates(3)),
        ({}, [*mates(3), man("Pike", (5, 7), "N", weapon="pike")]),
        ({}, [*mates(3), man("Giant", (6, 6), "NW", size=2)]),
        (
            {"at": [4, 4], "size": 2},
            [man(f"Mate {y}", (6, y), "W") for y in (4, 5)] + [man(f"Pal {y}", (3, y)) for y in (4, 5)],
        ),
    ],
)
def test_it_takes_five_adjacent_and_all_man_sized(orc, others):
    assert noted(Script(field(orc=orc, others=others)).fight(6, 1)) == []


@rule("tactics.overwhelmed")
def test_the_overwhelmed_are_attacked_as_if_defenseless():
    figures = man("Al", (5, 6), "N"), man("Orc", (5, 5), "S", "foes", shield="small", dex=18), *mates(4)
    play = next_round(Script(battle(*figures, rules="classic", add=["tactics"])).fight(6, 1, 1))
    found = odds(play.battle, "Al", "Orc")
    assert (found["defence"], found["hit"]) == (10, Fraction(18, 20))


@rule("tactics.overwhelmed")
def test_the_overwhelmed_cannot_move_but_may_attack_and_a_kill_frees_them():
    play = next_round(mobbed(1)).end_turn()
    assert play.refusal("Orc", "move", at=(4, 6)).text == "Orc is overwhelmed"
    assert noted(play.act("Orc", "attack", "Mate 0", [15, 1])) == []


@rule("tactics.overwhelmed")
@pytest.mark.parametrize(("attackers", "tag"), [(4, []), (5, ["overwhelmed in 2"])])
def test_a_mob_is_found_in_a_large_battle_too(attackers, tag):
    others = [*mates(attackers - 1), *(monster(f"Goblin {n}", (n, 15)) for n in range(14))]
    assert noted(Script(field(others=others)).fight(6, 1, *[2] * len(tag))) == tag


@rule("tactics.overwhelmed")
def test_the_count_is_dropped_when_fewer_than_five_remain():
    play = mobbed(1).act("Mate 0", "move", at=(8, 5))
    assert noted(next_round(play)) == []
