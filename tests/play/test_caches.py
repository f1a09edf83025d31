"""Whatever the engine and the bots keep for speed changes no result. OUTFLANK_ROUNDS=100 compares whole fights."""

import os
import random

import pytest
from msgspec.structs import replace

from helpers.sample_battles import (
    CORES,
    EXTRAS,
    ORDERS,
    SCENARIOS,
    TROUPES,
    menagerie,
    party_against,
    rule_set,
    scenario,
)
from helpers.scripted import DATA, Script, battle, man, monster
from outflank.core.engine import hooks, profile
from outflank.core.engine.caches import CACHES
from outflank.core.engine.movement import can_move, engaged_at, range_of, squares_beside
from outflank.core.engine.packet import Packet
from outflank.core.engine.rounds import awaited
from outflank.core.engine.verbs import open_verbs
from outflank.core.files.opening import open_game
from outflank.core.model.battle import Fire, Goal
from outflank.core.play.game.bot_player import BotPlayer, play_out
from outflank.core.play.game.game import Game, Moment
from outflank.core.play.lab import fights, openings
from outflank.core.rules import registry
from outflank.core.rules.rulesets import scene_of, switched

ROUNDS = int(os.environ.get("OUTFLANK_ROUNDS", "3"))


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

    def checking(runner, *pending):
        resolve(runner, *pending)
        assert answers(runner.scene) == answers(scene_of(runner.scene.battle))
        checked.append(pending)

    monkeypatch.setattr(fights._FightRunner, "resolve", checking)
    fights.fight(skirmish(rules), 5)
    assert len(checked) > 20


def indexes(scene):
    names = {name for each in scene.figures for name in (*each.conditions, *(mark.name for mark in each.marks))}
    return (
        list(scene.able.items()),
        [(each.side, each.name, each.places, each.down, each.lost, each.leader_lost) for each in scene.groups],
        {name: (scene.having(name), scene.marked(name)) for name in names | {"prone", "broken", "ran", "mobbed"}},
        [scene.everyone_in(each.at) for each in scene.figures],
    )


@pytest.mark.parametrize("rules", ["glory", "ultrablue"])
def test_the_indexes_that_a_game_carries_from_moment_to_moment_are_those_of_a_new_scene(rules):
    men = [man(f"Man {n}", (3 + n % 2, 2 + n // 2), hp=4, tactics="plain", leader=not n, morale=8) for n in range(18)]
    orcs = [monster(f"Orc {n}", (6 + n % 2, 2 + n // 2), hp=4, tactics="plain", morale=7) for n in range(18)]
    game = Game.of(battle(*men, *orcs, rules=rules), 1)
    game.fight()
    player = BotPlayer(game)
    while player.step(lambda _: True) and game.battle.round < 4:
        assert indexes(game.scene) == indexes(scene_of(game.battle))
    assert any(each.down for each in game.battle.figures)


def test_who_is_surrounded_follows_moves_falls_and_changes_of_side():
    chance, squares = random.Random(1), [(x, y) for x in range(7) for y in range(7)]
    crowd = [(man, monster)[n % 2](f"Figure {n}", at) for n, at in enumerate(chance.sample(squares, 36))]
    scene, counts = scene_of(battle(*crowd)), set()
    for _ in range(200):
        for figure in chance.sample(scene.figures, chance.randint(1, 3)):
            change = chance.choice([{"at": chance.choice(squares)}, {"hp": chance.randrange(2)}, {"side": "third"}])
            scene = scene.with_figure(replace(figure, **change), same_profile="side" not in change)
        up = [each for each in scene.figures if each.standing]
        beside = {one: sum(each.side != one.side and scene.distance(each, one) <= 1 for each in up) for one in up}
        assert scene.surrounded(3) == [each for each in up if beside[each] >= 3]
        counts.add(len(scene.surrounded(3)))
    assert len(counts) > 3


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
    monkeypatch.setattr(profile, "MOST_ANSWERS", 0)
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


def ended_by(start, round):
    """Without caches a fight is slow, so the first side wins if it lasts so long."""
    battle = start.battle
    return replace(start, battle=replace(battle, goals=(*battle.goals, Goal(battle.sides[0], "hold", round))))


def same_either_way(start, monkeypatch):
    with_caches = [fights.fight(start, seed) for seed in (2, 1)][-1]  # the first warms them
    monkeypatch.setattr(CACHES, "on", False)
    assert fights.fight(start, 1) == with_caches and len(with_caches.events) > 5


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_scenario_plays_the_same_without_caches(name, monkeypatch):
    start = scenario(name)
    same_either_way(ended_by(start, 1 if len(start.battle.figures) > 30 else ROUNDS), monkeypatch)


@pytest.mark.parametrize("core", CORES)
def test_every_packet_plays_the_same_without_caches(core, monkeypatch):
    packets = [packet.id for packet in EXTRAS if packet.needs in ("", core)]
    rules = rule_set(core, ORDERS[CORES.index(core) - 2], *packets)
    same_either_way(ended_by(Moment(replace(menagerie(), rules=rules)), ROUNDS), monkeypatch)


@pytest.mark.parametrize("number", range(len(TROUPES)))
def test_powers_and_spells_play_the_same_without_caches(number, monkeypatch):
    start = party_against(*TROUPES[number])
    rules = switched(start.rules, ("classic", "glory", "evade", "ultrablue")[number % 4])
    same_either_way(ended_by(Moment(replace(start, rules=rules)), ROUNDS), monkeypatch)


@pytest.fixture
def fickle():
    """Rules that read what changes from step to step, as a cache that is keyed on too little would miss."""
    packet = Packet("fickle", "Fickle", "A test")
    rule = packet.rule("fickle.all", "Fickle", "Everything depends on the round or the wounds.")

    @rule.on(hooks.BARRED)
    def shut_until_round_4(scene, figure):
        return scene.floor.mask((7, y) for y in range(20)) if scene.battle.round < 4 else 0

    @rule.on(hooks.UNSEEN)
    def dark_in_round_2(scene, figure, at):
        return scene.battle.round == 2

    @rule.on(hooks.MOVE_LIMIT)
    def slow_when_hurt(scene, figure, feet):
        return feet // 2 if figure.hp < figure.max_hp else feet

    @rule.on(hooks.FORBID)
    def too_hurt_to_kick(scene, figure, verb):
        return rule.says("Too hurt") if verb.name == "kick" and figure.hp < 10 else None

    registry.PACKETS.append(packet)
    yield
    registry.PACKETS.remove(packet)


def test_a_rule_that_reads_the_round_gives_the_lab_the_fight_that_it_gives_the_table(fickle, monkeypatch):
    start = Moment(battle(man("Ada", (5, 5), hp=6), monster("Orc", (10, 5), hp=6), add=["fickle"]))
    in_the_lab = [fights.fight(start, seed).battle for seed in range(12)]
    monkeypatch.setattr(CACHES, "on", False)
    for seed, fought in enumerate(in_the_lab):
        play_out(game := Game([start], seed))
        assert fought.figures == game.battle.figures and 4 <= fought.round == game.battle.round < 100


def test_a_rule_that_reads_hit_points_is_asked_again_for_each_figure_and_each_wound(fickle):
    twins = man("Ada", (5, 5), hp=12), man("Bea", (5, 6), hp=9)
    play = Script(battle(*twins, monster("Orc", (6, 5)), add=["fickle"]))
    assert [play.refusal(name, "kick", "Orc") is None for name in ("Ada", "Bea")] == [True, False]
    assert play.act("Orc", "attack", "Ada", [15, 4]).refusal("Ada", "kick", "Orc").text == "Too hurt"


@pytest.mark.parametrize("name", ["hp", "max_hp", "at", "facing", "marks", "spent", "side", "name", "ammo", "battle"])
def test_a_hook_whose_answer_is_cached_cannot_read_what_the_cache_ignores(name):
    scene = scene_of(battle(man("Ada", (5, 5))))
    assert not hasattr(scene.profile(scene[0]).traits, name)


def test_a_new_fire_changes_the_way_that_a_figure_takes():
    scene = scene_of(battle(man("Ada", (5, 5))))
    assert range_of(scene, scene[0]).path((7, 5)) == ((6, 5), (7, 5))
    burning = scene.changed(fires=(Fire((6, 5), ((6, 5),), 2),))
    assert (6, 5) not in range_of(burning, burning[0]).path((7, 5))


def test_an_attack_that_is_owed_closes_verbs_that_are_open_to_a_like_figure():
    scene = (
        Script(battle(man("Ada", (5, 5)), man("Bea", (5, 6)), monster("Orc", (6, 5)), rules="classic"))
        .fight(6, 1)
        .scene
    )
    scene = scene.with_figure(replace(scene[1], attacks_owed=1))
    assert [scene.rules.verbs["attack"] in open_verbs(scene, scene[id]) for id in (0, 1)] == [True, False]


def test_a_pike_reaches_outdoors_and_not_indoors_whichever_is_asked_first():
    scenes = [scene_of(battle(man("Ada", (5, 5), weapon="pike"), map={"outdoors": each})) for each in (True, False)]
    assert [scene.melee_range(scene[0]) for scene in scenes] == [(2, 2), (1, 0)]
