"""Whatever the engine and the bots keep for speed changes no result."""

import random

import pytest
from msgspec.structs import replace

from helpers.scripted import DATA, battle, man, monster
from outflank.core.engine import profile
from outflank.core.engine.movement import can_move, engaged_at, range_of, squares_beside
from outflank.core.engine.rounds import awaited
from outflank.core.files.opening import open_game
from outflank.core.play.lab import fights, openings
from outflank.core.rules.rulesets import scene_of, switched


def skirmish(rules):
    start = open_game(DATA / "skirmish.toml").moment
    return replace(start, battle=replace(start.battle, rules=switched(start.battle.rules, rules)))


def answers(scene):
    return [
        (
            scene.foe(each),
            scene.attackers(each),
            scene.melee_range(each),
            scene.speed(each),
            range_of(scene, each).ends,
            awaited(scene, each),
        )
        for each in scene.figures
        if each.standing
    ]


@pytest.mark.parametrize("rules", ["glory", "evade", "ultrablue"])
def test_a_scene_that_has_come_through_a_fight_answers_as_a_new_one_does(rules, monkeypatch):
    resolve, checked = fights._FightRunner.resolve, []

    def checking(bout, *pending):
        resolve(bout, *pending)
        assert answers(bout.scene) == answers(scene_of(bout.scene.battle))
        checked.append(pending)

    monkeypatch.setattr(fights._FightRunner, "resolve", checking)
    fights.fight(skirmish(rules), 5)
    assert len(checked) > 20


@pytest.mark.parametrize("rules", ["glory", "ultrablue"])
def test_a_fight_is_the_same_whatever_was_fought_before(rules):
    start = skirmish(rules)
    in_a_row = [fights.fight(start, seed) for seed in range(8)]
    for seed in (7, 4):
        profile.forget()
        assert not openings._KNOWN
        assert fights.fight(start, seed) == in_a_row[seed]


def test_a_fight_is_the_same_if_all_is_forgotten_again_and_again_in_the_middle_of_it(monkeypatch):
    start = skirmish("glory")
    usual = [fights.fight(start, seed) for seed in range(3)]
    profile.forget()
    monkeypatch.setattr(profile, "MOST_KEPT", 0)
    assert [fights.fight(start, seed) for seed in range(3)] == usual


def test_an_opening_is_kept_apart_for_each_secret_temper():
    start = skirmish("glory")
    figures = tuple(replace(each, tactics="random") for each in start.battle.figures)
    start = replace(start, battle=replace(start.battle, figures=figures))
    in_a_row = [fights.fight(start, seed) for seed in range(6)]
    for seed, fought in enumerate(in_a_row):
        profile.forget()
        assert fights.fight(start, seed) == fought


@pytest.mark.parametrize("seed", range(40))
def test_the_short_cuts_of_movement_agree_with_trying_every_square(seed):
    chance = random.Random(seed)
    places = chance.sample([(x, y) for x in range(4, 9) for y in range(4, 9)], 7)
    facings = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
    men = [man(f"Man {n}", at, chance.choice(facings)) for n, at in enumerate(places[:4])]
    orcs = [monster(f"Orc {n}", at, chance.choice(facings)) for n, at in enumerate(places[4:])]
    start = battle(*men, *orcs, map={"walls": [[6, 5, 6, 7]]})
    figures = tuple(replace(each, last_foe=chance.choice([None, *range(7)])) for each in start.figures)
    scene = scene_of(replace(start, figures=figures))
    mover = scene[0]
    assert can_move(scene, mover) == bool(range_of(scene, mover).ends)
    for enemy in scene.enemies(mover):
        for there in squares_beside(scene, mover, enemy):
            engaged = scene.with_figure(there).foe(enemy) == there
            assert bool(engaged_at(scene, enemy, mover) & scene.floor.bit(there.at)) == engaged
