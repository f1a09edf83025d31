"""No answer changes because there are many figures, squares or dice."""

from fractions import Fraction

import pytest

from helpers.scripted import battle, man, monster
from outflank.core.board.floor import floor_of
from outflank.core.board.map import Map
from outflank.core.model.battle import Action
from outflank.core.play.odds.actions import odds
from outflank.core.play.odds.limits import TooManyFalls, estimated_falls
from outflank.core.play.odds.outcomes import chance_of, outcomes
from outflank.core.play.odds.survey import obvious_action
from outflank.core.play.setup.marching import route
from outflank.core.rules.rulesets import scene_of
from outflank.core.work import finish

ATTACK = Action("attack", 0, 1)


def duel(attacks, hp, rules="glory", **target):
    return scene_of(battle(monster("Hydra", (6, 5), attacks=attacks), man("Ada", (5, 5), hp=hp, **target), rules=rules))


def test_an_archer_finds_the_one_enemy_in_sight_behind_any_number_that_are_nearer():
    hidden = [monster(f"Orc {n}", (n % 5, n // 5)) for n in range(20)]
    field = battle(man("Ada", (2, 5), weapon="bow"), *hidden, monster("Far", (15, 9)), map={"walls": [[0, 4, 9, 4]]})
    scene = scene_of(field)
    assert obvious_action(scene, scene[0]) == Action("attack", 0, 21)


def test_a_march_finds_its_way_however_long_that_is():
    plan = Map(50, 40, walls=tuple((y % 2 * 2, y, 48 + y % 2 * 2, y) for y in range(1, 40)))
    assert len(route(plan, (49, 0), floor_of(plan).bit((25, 39)))) > 1800


@pytest.mark.parametrize(
    ("attacks", "hp", "rules"),
    [
        (["1d6"] * 3, 30, "glory"),
        (["2d6"] * 3, 10, "classic"),
        (["1d8"] * 4, 25, "evade"),
        (["1d8"] * 5, 25, "ultrablue"),
    ],
)
def test_the_estimate_of_the_work_is_near_the_work(attacks, hp, rules):
    scene = duel(attacks, hp, rules, armor="chain", shield="small")
    done = sum(1 for _ in outcomes(scene, (ATTACK,)))
    assert done / 2 < finish(estimated_falls(scene, (ATTACK,), 10**6)) < done * 2


@pytest.mark.parametrize("attacks", [["3d20"] * 12, ["40d100"] * 2])
def test_a_routine_that_is_too_large_is_refused_before_the_work(attacks):
    done = []
    with pytest.raises(TooManyFalls, match="the limit is 500,000"):
        done.extend(odds(duel(attacks, 999), ATTACK, 500_000))
    assert len(done) < 1000


def test_a_sample_shares_its_tries_as_the_dice_fall():
    endings, _ = finish(outcomes(duel(["1d4"], 9, "classic"), (ATTACK,), 800))
    # It hits 11 times in 20.
    lost = {loss: chance_of([each for each in endings if each.scene[1].hp == 9 - loss]) for loss in range(5)}
    assert lost == {0: Fraction(9, 20), **dict.fromkeys(range(1, 5), Fraction(11, 80))}
