"""Maneuvers. Against AC 10, a 15 is a Hit and a 5 a Glance."""

from fractions import Fraction as F

import pytest

from helpers.scripted import Script, battle, man, monster, odds
from outflank.core.play.odds.actions import odds as full_odds
from outflank.core.work import finish

rule = pytest.mark.rule
BO = man("Bo", (6, 5), "W", "foes")


def duel(bo=BO, *others, keys=None, **ada):
    return Script(battle(man("Ada", (5, 5), **ada), bo, *others, rules="ultrablue", **(keys or {})))


def prone(play):
    return [figure.name for figure in play.battle.figures if "prone" in figure.conditions]


@rule("maneuvers.attempt")
@pytest.mark.parametrize(
    ("answers", "fallen"),
    [((1,), []), ((15,), ["Bo"]), ((20,), ["Bo"]), ((5, 8, 7), ["Bo"]), ((5, 8, 8), []), ((5, 8, 9), ["Ada"])],
)
def test_a_hit_does_it_and_a_glance_is_contested(answers, fallen):
    play = duel().act("Ada", "trip", "Bo", answers)
    assert (prone(play), play["Bo"].hp) == (fallen, 20)


@rule("maneuvers.attempt")
@pytest.mark.parametrize(("theirs", "fallen"), [(10, ["Bo"]), (11, []), (12, ["Ada"])])
def test_the_contest_adds_str_or_half_the_hit_dice(theirs, fallen):
    assert prone(duel(monster("Bo", (6, 5), hd="5+2"), str=18).act("Ada", "trip", "Bo", (2, 10, theirs))) == fallen


@rule("maneuvers.attempt")
def test_the_odds_count_the_contest():
    play, won = duel(), F(8, 20) * F(190, 400)
    found = finish(full_odds(play.scene, play.action("Ada", "trip", "Bo")))
    assert (found.damage, found.effects) == ({0: 1}, {"works": F(11, 20) + won, "reversed": won})


@rule("maneuvers.attempt")
def test_the_defenseless_do_not_contest():
    play = duel(BO | {"conditions": ["defenseless"]}, keys={"add": ["tactics"]})
    assert play.act("Ada", "disarm", "Bo", (2,))["Bo"].weapon is None


@rule("maneuvers.attempt")
def test_naturals_still_notch():
    play = duel(BO | {"armor": "chain"}).act("Ada", "trip", "Bo", (1,)).act("Ada", "trip", "Bo", (20,))
    assert (play["Ada"].weapon.notches, play["Bo"].armor.notches) == (1, 1)


@rule("maneuvers.attempt")
def test_it_takes_the_whole_action_and_the_place_of_the_disarm_option():
    play = duel(keys={"add": ["options.disarm"]}).fight(6, 1).act("Ada", "disarm", "Bo", (10,))
    assert (play["Bo"].weapon, play["Ada"].attacks_left) == (None, 0)


@rule("maneuvers.attempt")
def test_a_pointless_maneuver_is_refused():
    start = duel(monster("Bo", (6, 5), conditions=["prone"])).battle
    reasons = [odds(start, "Ada", "Bo", name)["reason"] for name in ("trip", "disarm")]
    assert reasons == ["Bo is already prone", "Bo holds no weapon"]


@rule("maneuvers.effects")
def test_a_disarm_drops_the_weapon_in_its_owners_square():
    (dropped,) = duel().act("Ada", "disarm", "Bo", (15,)).battle.dropped
    assert (dropped.at, dropped.weapon.kind) == ((6, 5), "sword")


@rule("maneuvers.effects")
@pytest.mark.parametrize(
    ("name", "answers", "ada", "bo"),
    [("shove", (15,), 5, 7), ("pull", (15,), 4, 5), ("shove", (5, 1, 20), 4, 6), ("pull", (5, 1, 20), 6, 7)],
)
def test_a_shove_moves_the_loser_and_a_pull_moves_both(name, answers, ada, bo):
    play = duel().act("Ada", name, "Bo", answers)
    assert (play["Ada"].at, play["Bo"].at) == ((ada, 5), (bo, 5))


@rule("maneuvers.effects")
@pytest.mark.parametrize("name", ["shove", "pull"])
def test_nobody_is_moved_into_a_wall_or_a_figure(name):
    play = duel(BO, man("Cy", (4, 5)), keys={"map": {"walls": [[7, 0, 7, 9]]}}).act("Ada", name, "Bo", (15,))
    assert (play["Ada"].at, play["Bo"].at) == ((5, 5), (6, 5))


@rule("maneuvers.effects")
def test_the_puller_stays_if_the_pulled_cannot_follow():
    play = duel(monster("Bo", (6, 4), size=3), man("Cy", (5, 4))).act("Ada", "pull", "Bo", (15,))
    assert (play["Ada"].at, play["Bo"].at) == ((5, 5), (6, 4))
