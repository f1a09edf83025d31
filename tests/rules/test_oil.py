from fractions import Fraction
from random import Random

import pytest

from helpers.scripted import Script, battle, man, monster
from outflank.core.board.squares import square_name
from outflank.core.play.odds.actions import block_odds
from outflank.core.play.setup.edits import with_rules
from outflank.core.rules.rulesets import mixed

rule = pytest.mark.rule
FAR = monster("Far", (19, 19))
BLOCK = (9, 5)  # 20 ft east of Al


def yard(*others, al=None, add=(), **keys):
    return Script(
        battle(man("Al", (5, 5), oil=2) | (al or {}), *others, FAR, rules="classic", add=["oil", *add], **keys)
    )


def preview(play, at=BLOCK):
    return block_odds(play.scene, play.action("Al", "oil", at=at))


def throw(play, *answers, at=BLOCK):
    return play.act("Al", "oil", at=at, answers=answers)


def landings(play, at=BLOCK):
    return {landing.way: landing.at for landing in preview(play, at).landings}


@rule("oil.throw")
def test_the_ac_to_hit_goes_by_the_distance_to_the_blocks_nearest_square():
    assert [preview(yard(), (x, 5)).hit * 20 for x in (7, 9, 10, 11, 12, 15)] == [11, 11, 9, 9, 7, 7]
    assert preview(yard(), (0, 5)).hit * 20 == 11


@rule("oil.throw")
@pytest.mark.parametrize("at", [(6, 5), (3, 5), (16, 5), (5, -1)])
def test_a_block_too_near_too_far_or_off_the_map_is_refused(at):
    assert yard().refusal("Al", "oil", at=at).rule == "oil.throw"


@rule("oil.throw")
def test_the_block_must_be_in_sight():
    assert yard(map={"walls": [[7, 0, 7, 20]]}).refusal("Al", "oil", at=BLOCK).text == "That block is out of sight"


@rule("oil.throw")
def test_only_the_attack_bonus_dex_and_blindness_modify_the_roll():
    al = {"level": 4, "dex": 13, "str": 18, "weapon_plus": 3, "conditions": ["blind", "mounted"]}
    plan = {"heights": [{"area": [5, 5, 1, 1], "level": 1}], "cover": [{"area": [9, 5, 2, 2], "penalty": 4}]}
    assert preview(yard(al=al, add=["tactics"], map=plan)).hit * 20 == 11 + 2 + 1 - 4


@rule("oil.throw")
def test_a_natural_20_always_hits_and_a_natural_1_never():
    assert [preview(yard(al={"thac0": thac0})).hit * 20 for thac0 in (40, 0)] == [1, 19]


@rule("oil.throw")
@pytest.mark.parametrize(
    ("others", "al"),
    [
        ([monster("Orc", (6, 5))], {}),
        ([], {"oil": 0}),
        ([], {"conditions": ["prone"]}),
        ([], {"conditions": ["blind"]}),
    ],
)
def test_the_engaged_the_empty_handed_the_prone_and_without_tactics_the_blind_cannot_throw(others, al):
    assert yard(*others, al=al).refusal("Al", "oil", at=BLOCK)


@rule("oil.throw")
def test_a_throw_takes_a_flask_and_the_action():
    play = throw(yard().fight(6, 1), 10)
    assert play["Al"].oil == 1 and play.refusal("Al", "oil", at=BLOCK)


@rule("oil.scatter")
def test_a_miss_goes_short_on_1_or_2_left_on_3_right_on_4_and_long_on_5_or_6():
    found = [throw(yard(), 9, face).battle.fires[0].at for face in range(1, 7)]
    assert found == [(7, 5), (7, 5), (9, 3), (9, 7), (11, 5), (11, 5)]


@rule("oil.scatter")
def test_each_landing_has_its_share_of_the_misses():
    found = {landing.way: landing.chance * 120 for landing in preview(yard()).landings}
    assert found == {"": 66, "short": 18, "left": 9, "right": 9, "long": 18}


@rule("oil.scatter")
def test_on_a_diagonal_the_block_slides_two_squares_on_each_axis():
    assert landings(yard(), (9, 9)) == {
        "": (9, 9),
        "short": (7, 7),
        "left": (11, 7),
        "right": (7, 11),
        "long": (11, 11),
    }


@rule("oil.scatter")
def test_a_wall_stops_the_block_dead():
    play = yard(map={"walls": [[12, 0, 12, 20], [9, 5, 10, 5]]})
    assert landings(play) == {"": (9, 5), "short": (7, 5), "left": (9, 5), "right": (9, 7), "long": (10, 5)}
    assert "The flask goes long (6 on 1d6), stops at a wall and lands on K6–L7." in throw(play, 2, 6).log


@rule("oil.scatter")
def test_the_block_does_not_slide_along_the_maps_edge():
    play = throw(yard(al={"at": [8, 5]}), 2, 5, at=(11, 1))
    assert play.battle.fires[0].at == (12, 0) and "stops at the map’s edge" in play.log


@rule("oil.scatter")
def test_a_short_throw_can_land_on_the_thrower():
    assert preview(yard(), (7, 5)).splashed == {0: Fraction(3, 20)}
    assert throw(yard(), 2, 1, 7, at=(7, 5))["Al"].hp == 13


@rule("oil.scatter")
@pytest.mark.parametrize("seed", range(25))
def test_the_oil_previewed_is_the_oil_that_burns_where_the_log_says(seed):
    random = Random(seed)
    corners = [(random.randint(8, 14), random.randint(3, 12)) for _ in range(5)]
    walls = [[x, y, x + random.randint(0, 3), y + random.randint(1, 3)] for x, y in corners]
    start = yard(map={"walls": walls}).battle
    blocks = [(x, y) for x in range(8, 13) for y in range(2, 12) if not Script(start).refusal("Al", "oil", at=(x, y))]
    at = random.choice(blocks)
    shown = {landing.way: landing for landing in preview(Script(start), at).landings}
    for way, answers in (("", [20]), ("short", [1, 2]), ("left", [1, 3]), ("right", [1, 4]), ("long", [1, 5])):
        play = throw(Script(start), *answers, at=at)
        (fire,) = play.battle.fires
        assert (fire.at, fire.squares) == (shown[way].at, shown[way].squares)
        assert f"burns on {square_name(fire.at)}–" in play.log
        assert not way or f"lands on {square_name(fire.at)}–" in play.log


@rule("oil.splash")
def test_one_roll_hurts_everyone_in_the_block_once_whatever_they_wear():
    others = man("Bo", (9, 5), armor="plate", shield="large"), monster("Ogre", (10, 5), size=2), monster("Orc", (9, 7))
    play = throw(yard(*others, add=["armor", "cloven-shield", "criticals"]), 20, 9)
    assert [play[name].hp for name in ("Bo", "Ogre", "Orc")] == [11, 11, 20]


@rule("oil.splash")
def test_squares_walled_off_from_where_it_breaks_are_spared():
    play = throw(yard(monster("Orc", (10, 5)), map={"walls": [[10, 0, 10, 20]]}), 15)
    assert (play["Orc"].hp, play.battle.fires[0].squares) == (20, ((9, 5), (9, 6)))


@rule("oil.splash")
def test_the_flask_breaks_on_the_throwers_side_of_a_wall():
    play = throw(yard(al={"at": [15, 5]}, map={"walls": [[10, 0, 10, 20]]}), 15)
    assert play.battle.fires[0].squares == ((10, 5), (10, 6))


def alight(at, *answers, **keys):
    """The foes' turn in the round of the throw."""
    return throw(yard(monster("Orc", at), **keys).fight(6, 1), 15, *answers).end_turn()


def next_round(play):
    """On to the foes' next turn."""
    return play.end_turn(6, 1).end_turn()


@rule("oil.burn")
@pytest.mark.parametrize("flees", [False, True])
def test_the_splashed_take_two_and_then_one_wherever_they_stand(flees):
    play = alight((9, 5), 7)
    if flees:
        play.act("Orc", "move", at=(13, 5))
    assert [next_round(play)["Orc"].hp for _ in range(4)] == [13, 11, 10, 10]
    assert not play.battle.fires


@rule("oil.burn")
def test_another_who_enters_and_stays_is_hurt_once_a_round():
    play = alight((12, 5)).act("Orc", "move", at=(10, 5)).act("Orc", "move", at=(9, 6))
    assert [play["Orc"].hp] + [next_round(play)["Orc"].hp for _ in range(4)] == [18, 18, 16, 15, 15]


@rule("oil.burn")
def test_crossing_the_fire_in_its_third_round_costs_one_and_leaves_no_burn():
    play = next_round(next_round(alight((12, 5)))).act("Orc", "move", at=(10, 5)).act("Orc", "move", at=(12, 5))
    assert next_round(play)["Orc"].hp == 19


@rule("oil.burn")
def test_a_walker_goes_around_the_fire_if_it_can():
    assert alight((12, 5)).act("Orc", "move", at=(8, 6))["Orc"].hp == 20


@rule("oil.burn")
def test_the_log_tells_a_walk_through_fire_in_order():
    play = alight((12, 5), map={"rock": [[0, 4, 20, 1], [0, 7, 20, 1]]}).act("Orc", "move", at=(8, 5))
    assert play.log.splitlines()[-3:] == [
        "Orc moves 10 ft, to K6.",
        "Orc takes 2 damage in the fire at K6 and has 18 hp left.",
        "Orc moves 10 ft, to I6.",
    ]


@rule("oil.burn")
def test_two_flasks_burn_apart():
    play = throw(throw(yard(monster("Orc", (9, 5))), 15, 2), 15, 2).fight(6, 1).end_turn()
    assert next_round(next_round(play))["Orc"].hp == 12


@rule("oil.burn")
def test_a_burn_can_end_the_fight():
    play = Script(battle(man("Al", (5, 5), oil=1), monster("Orc", BLOCK, hp=4), rules="classic", add=["oil"]))
    assert next_round(throw(play.fight(6, 1), 15, 2).end_turn()).end_turn().battle.winner == "party"


@rule("oil.burn")
def test_fires_go_out_when_the_packet_is_dropped():
    burning = throw(yard(), 15).battle
    assert burning.fires and with_rules(burning, mixed(burning.rules, drop=["morale"])).fires
    assert not with_rules(burning, mixed(burning.rules, drop=["oil"])).fires
