"""Who could attack a figure in their next turn. A man here is AC 9, so an attack with no bonus hits on 10: 11 in 20."""

import json
import random
from fractions import Fraction

import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

from helpers.scripted import Script, battle, encounter, man, monster, turn_of
from outflank.core.engine.verbs import legal_uses, offers
from outflank.core.model.battle import Turn
from outflank.core.play.odds.actions import odds
from outflank.core.play.odds.danger import danger_to, gaps_in, stand_in, zones_of
from outflank.core.play.odds.outcomes import outcomes
from outflank.core.play.odds.threats import chance_to_fall
from outflank.core.report.threats import threat_keys, threat_line, threats_answer
from outflank.core.rules.rulesets import scene_of
from outflank.core.work import finish
from outflank.gui.cli import app

D6 = Fraction(7, 2)


def orc(name, at, facing="W", **keys):
    """A swordsman with no bonus, who moves 20 ft."""
    return man(name, at, facing, "foes", **{"move": 20, **keys})


def threats(of, name="Ada", at=None, facing=None):
    found = (threat_keys(each) for each in threats_answer(of, name, at, facing)[1])
    return {each["name"]: each | {key: Fraction(each[key]) for key in ("hit", "mean", "out")} for each in found}


def test_an_enemy_threatens_as_far_as_its_move_and_its_weapon_reach():
    field = battle(man("Ada", (5, 5)), orc("Near", (10, 5)), orc("Far", (11, 9)), rules="classic")
    assert threats(field) == {
        "Near": {
            "name": "Near",
            "from": [6, 5],
            "action": "attack",
            "arc": "front",
            "hit": Fraction(11, 20),
            "mean": Fraction(11, 20) * D6,
            "out": 0,
        }
    }
    assert list(threats(field, at=(6, 6))) == ["Near", "Far"]
    assert threats(field, at=(4, 5)) == {}


def test_walls_and_friends_in_a_doorway_keep_an_enemy_off():
    walls = {"walls": [[8, 0, 8, 5], [8, 6, 8, 20]]}
    figures = man("Ada", (6, 5)), orc("Orc", (10, 5))
    assert list(threats(battle(*figures, rules="classic", map=walls))) == ["Orc"]
    assert threats(battle(*figures, man("Bo", (8, 5)), rules="classic", map=walls)) == {}


@pytest.mark.parametrize("order", ["order.steps", "order.sides"])
def test_a_charge_counts_with_its_bonus(order):
    ogre = monster("Ogre", (11, 5), move=30, attacks=["1d10"], thac0=19)
    found = threats(battle(man("Ada", (5, 5)), ogre, add=[order]))["Ogre"]
    assert (found["action"], found["from"], found["hit"]) == ("charge", [6, 5], Fraction(12, 20))
    # A hit deals 1d10 + 1, and a 20 adds 1d6.
    assert found["mean"] == Fraction(12, 20) * Fraction(13, 2) + Fraction(1, 20) * D6


def test_a_figure_that_is_busy_is_open_from_behind_and_a_free_one_turns():
    rules = {"rules": "classic", "add": ["tactics"]}
    behind = orc("Behind", (1, 5), "E")
    assert threats(battle(man("Ada", (5, 5)), behind, **rules))["Behind"]["arc"] == "front"
    busy = battle(man("Ada", (5, 5)), orc("Front", (6, 5)), behind, **rules)
    # +2 from the rear, and +1 as the second attacker.
    assert (threats(busy)["Behind"]["arc"], threats(busy)["Behind"]["hit"]) == ("rear", Fraction(14, 20))
    assert {(gap.figure, gap.arc, gap.enemy) for gap in gaps_in(scene_of(busy), "party") if gap} >= {(0, "rear", 2)}


def test_turning_changes_what_an_archer_has():
    field = battle(man("Ada", (1, 5)), orc("Archer", (15, 5), weapon="bow"))
    assert [threats(field, facing=way)["Archer"]["hit"] for way in (2, 0, 6)] == [Fraction(n, 20) for n in (11, 12, 13)]


def test_an_archer_steps_out_to_shoot_only_if_the_round_lets_it_move_first():
    figures, plan = (man("Ada", (1, 5)), orc("Archer", (15, 5), weapon="bow")), {"walls": [[14, 4, 14, 7]]}
    assert threats(battle(*figures, map=plan)) == {}
    assert threats(battle(*figures, map=plan, rules="classic"))["Archer"]["from"] != [15, 5]


def test_oil_is_a_threat():
    found = threats(battle(man("Ada", (5, 5)), orc("Thrower", (9, 5), oil=1, move=0)))["Thrower"]
    assert (found["action"], found["hit"], found["mean"]) == ("oil", Fraction(11, 20), Fraction(11, 20) * 7)


def test_an_enemy_that_has_acted_is_a_threat_next_round_and_a_sleeper_is_none():
    play = Script(battle(man("Ada", (5, 5)), orc("Orc", (6, 5)), rules="classic")).fight(1, 6)
    turn_of(play, "Orc").act("Orc", "attack", "Ada", answers=[2])
    assert threats(play.battle)["Orc"]["hit"] == Fraction(11, 20)
    ada, asleep = play.battle.figures
    asleep = replace(asleep, conditions=frozenset({"asleep", "defenseless"}))
    assert threats(replace(play.battle, figures=(ada, asleep))) == {}


def test_the_chance_to_fall_adds_up_the_wounds_of_several():
    field = battle(man("Ada", (5, 5), hp=7), orc("One", (6, 5)), orc("Two", (6, 6)), rules="classic")
    ada, found = threats_answer(field, "Ada", None, None)
    assert chance_to_fall(ada, found) == Fraction(11, 20) ** 2 * Fraction(21, 36)
    assert threat_line(found[0]) == "One strikes: 55% to hit, 1.9 hp"


@pytest.mark.parametrize("rules", ["classic", "glory"])
def test_an_enemys_zones_and_the_shading_agree_with_the_exact_threat_on_every_square(rules):
    plan = {"width": 9, "height": 5, "walls": [[4, 0, 4, 3]], "outdoors": False}
    field = battle(
        man("Ada", (0, 0)),
        monster("Wolf", (7, 1), move=15),
        orc("Bow", (8, 0), weapon="bow", move=5),
        rules=rules,
        map=plan,
    )
    scene, area = scene_of(field), list(field.map.squares((0, 0, 9, 5)))
    *_, danger = filter(None, danger_to(scene, 0, area))
    for at in (each for each in area if each[0] < 6):
        shaded = {scene[id].name for id in danger[at].enemies} if at in danger else set()
        assert shaded == set(threats(field, at=at)), at
    zones = finish(zones_of(scene, 1, stand_in(scene, scene[1]), area))
    assert (4, 1) in zones.moves and (3, 1) not in zones.strikes and not zones.ranged
    assert ((4, 4) in zones.charges) == (rules == "glory") and (6, 1) not in zones.charges


def test_the_command_answers_in_json_and_in_words_and_refuses_a_taken_square(tmp_path):
    file = tmp_path / "field.toml"
    file.write_text(encounter(man("Ada", (1, 5)), orc("Orc", (10, 5)), rules="classic"))

    def run(*words):
        return CliRunner().invoke(app, ["threats", str(file), "ada", *words])

    assert json.loads(run("--json").stdout) == {"threats": []}
    (found,) = json.loads(run("--at", "5,5", "--json").stdout)["threats"]
    assert [found[key] for key in ("name", "from", "action", "hit", "mean")] == [
        "Orc",
        [6, 5],
        "attack",
        "11/20",
        "77/40",
    ]
    assert "Orc closes in: 55% to hit, 1.9 hp (from G6)" in run("--at", "F6").stdout
    for words, cause in ((("--at", "10,5"), "on top of Orc"), (("--at", "x"), "X,Y"), (("--facing", "up"), "facing")):
        assert (run(*words).exit_code, cause in run(*words).stderr) == (2, True)


BREATH = {"name": "breath", "when": "action", "area": "cone 40x15", "damage": "8", "save": "breath half"}


@pytest.mark.parametrize("rules", ["classic", "glory"])
def test_a_breath_counts_after_a_move_with_the_save_against_it(rules):
    dragon = monster("Dragon", (16, 5), move=20, attacks=["1"], powers=[BREATH])
    field = battle(man("Ada", (5, 5)), man("Bo", (5, 6)), dragon, rules=rules)
    found = threats(field)["Dragon"]
    # A first-level fighter saves against breath on 15: 6 in 20 take 4, and the rest 8.
    assert (found["hit"], found["mean"]) == (1, Fraction(6 * 4 + 14 * 8, 20)) and found["from"] != [16, 5]
    assert threats(field, at=(2, 5)) == {}
    scene = scene_of(field)
    zones = finish(zones_of(scene, 2, stand_in(scene, scene[2]), [(6, 5), (2, 5)]))
    assert zones.ranged == {(6, 5)}


def test_a_touch_that_paralyses_is_told_with_the_blow():
    touch = {"when": "hit", "save": "paralysis", "does": "helpless", "lasts": "2d4 turns"}
    field = battle(
        man("Ada", (5, 5)), monster("Ghoul", (6, 5), attacks=["1"], thac0=19, powers=[touch]), rules="classic"
    )
    # It hits on 10, and Ada fails her save on 13 or less.
    assert threats(field)["Ghoul"]["out"] == Fraction(11, 20) * Fraction(13, 20)
    assert threat_line(threats_answer(field, "Ada", None, None)[1][0]).endswith(" 36%")


def test_sleep_goes_first_to_the_weaker_figures_that_it_catches():
    sleep = {"when": "action", "area": "burst 15", "range": 240, "does": "asleep", "pool": "2d8"}
    witch = monster("Witch", (25, 5), move=0, powers=[sleep])
    ada, porters = man("Ada", (5, 5), level=3, hp=30), [man(f"Porter {n}", (4, 4 + n)) for n in range(3)]

    def chance_to_sleep(*others):
        return threats(battle(ada, witch, *others, rules="classic", map={"width": 30}))["Witch"]["out"]

    # Of the 64 falls of 2d8, 1 is under her 3 hit dice, and 10 are under 6.
    assert (chance_to_sleep(), chance_to_sleep(*porters)) == (Fraction(63, 64), Fraction(54, 64))


def test_an_archer_threatens_what_it_can_see_from_only_the_far_end_of_its_move():
    walls = [[10, 0, 10, 11]]  # Ada is just behind it, and shows only from its south end
    field = battle(
        man("Ada", (10, 3)), orc("Archer", (8, 3), weapon="bow", move=45), rules="evade", map={"walls": walls}
    )
    scene = scene_of(field)
    assert finish(zones_of(scene, 1, stand_in(scene, scene[1]), [(10, 3)])).ranged == {(10, 3)}


def test_a_group_that_is_waiting_is_no_threat():
    assert threats(battle(man("Ada", (5, 5)), orc("Orc", (6, 5), waiting=True))) == {}


def by_brute_force(field):
    """The most that figure 1 can expect to deal figure 0 under side initiative, trying everything on every square."""
    start = scene_of(replace(field, fighting=True, round=1, turns=(Turn("foes"),)))
    scenes = [start]
    for move in legal_uses(start, start[1], start.rules.verbs["move"]):
        (moved,) = finish(outcomes(start, (replace(move, target=0),))).endings
        scenes.append(moved.scene)
    found = (
        finish(odds(scene, offer.action))
        for scene in scenes
        for offer in offers(scene, scene[1], scene[0])
        if offer.verb.hostile and not offer.refusal
    )
    return max((sum(lost * chance for lost, chance in each.damage.items()) for each in found), default=None)


@pytest.mark.parametrize("seed", range(8))
def test_trying_one_square_of_each_kind_finds_what_trying_every_square_does(seed):
    chance = random.Random(seed)
    weapon = ("sword", "bow", "halberd", "spear")[seed % 4]
    facing = chance.choice(["N", "E", "SW"])
    figures = (
        man("Ada", (2, 3), facing, weapon=("sword", "bow")[seed // 4], shield="small"),
        orc("Orc", (6, chance.randrange(7)), weapon=weapon, move=15),
    )
    plan = {
        "width": 9,
        "height": 7,
        "walls": [[4, y := chance.randrange(4), 4, y + 2]],
        "heights": [{"area": [3, 0, 3, 3], "level": 1}],
    }
    field = battle(*figures, map=plan, add=["order.sides"])
    assert threats(field).get("Orc", {}).get("mean") == by_brute_force(field)


def test_a_gaze_is_a_threat_to_whoever_faces_it():
    gaze = {"when": "gaze", "save": "paralysis", "does": "stone"}
    field = battle(man("Ada", (5, 5)), monster("Medusa", (9, 5), move=0, powers=[gaze]), rules="classic")
    assert (threats(field)["Medusa"]["action"], threats(field)["Medusa"]["out"]) == ("gaze", Fraction(13, 20))
    assert threats(field, facing=6) == {}
    scene = scene_of(field)
    assert finish(zones_of(scene, 1, stand_in(scene, scene[1]), [(3, 5), (2, 5)])).ranged == {(3, 5)}
