"""What the bots do in positions where a good player's choice is plain."""

import json
import os
import subprocess
import sys

import pytest
from msgspec.structs import replace

from helpers.bot_turns import Turned, party
from helpers.scripted import DATA, battle, man, monster
from outflank.core.files.opening import open_game
from outflank.core.model.battle import Action, Fire, Turn
from outflank.core.model.figure import TACTICS
from outflank.core.play.game.bot_player import BotPlayer, play_out, suggestions
from outflank.core.play.game.game import Game

DOORWAY = {"walls": [[8, 0, 8, 5], [8, 6, 8, 20]]}


def test_plain_walks_to_the_nearest_enemy_and_attacks():
    turn = Turned(man("Ada", (2, 5), tactics="plain"), monster("Near", (6, 5)), monster("Weak", (8, 9), hp=1))
    assert turn.deeds == ["Ada: Move", "Ada: Attack"] and turn["Ada"].at[0] == 5
    assert all("Near" in reason for reason in turn.reasons)


def test_plain_shoots_from_where_it_stands():
    turn = Turned(man("Ada", (2, 5), weapon="bow", tactics="plain"), monster("Orc", (12, 5)))
    assert turn.deeds == ["Ada: Shoot"]


def test_it_takes_the_rear_of_an_enemy_that_an_ally_holds():
    turn = Turned(man("Ada", (6, 8)), man("Bo", (5, 5), move=0), monster("Orc", (6, 5)), add=["tactics"])
    assert turn["Ada"].at[0] == 7 and "takes the rear of Orc" in turn.reasons[-2]


def test_it_gangs_up_instead_of_starting_a_second_fight():
    turn = Turned(
        man("Ada", (6, 8)), man("Bo", (5, 5), move=0), monster("Orc", (6, 5)), monster("Elk", (6, 11), move=0)
    )
    assert turn["Ada"].last_foe == turn["Orc"].id


def test_it_finishes_the_wounded():
    turn = Turned(
        man("Ada", (5, 5)), monster("Hale", (6, 5)), monster("Hurt", (6, 6), hp=2, max_hp=20), allows=("melee",)
    )
    assert "the wounded Hurt" in turn.reasons[0]


def test_it_keeps_the_enemy_in_front_as_it_advances():
    turn = Turned(man("Ada", (2, 2), "N"), monster("Orc", (17, 17)))
    assert turn["Ada"].at != (2, 2) and turn.game.scene.arc(turn["Ada"], turn["Orc"]) == "front"


def test_it_holds_a_doorway_against_many():
    orcs = [monster(f"Orc {n}", (12, 3 + n), attacks=["1d10"]) for n in range(5)]
    assert Turned(man("Ada", (7, 5)), *orcs, map=DOORWAY)["Ada"].at[0] <= 7


def test_a_pole_arm_forms_a_second_rank():
    turn = Turned(man("Ada", (3, 7), weapon="halberd"), man("Bo", (7, 5), move=0), monster("Orc", (8, 5)), map=DOORWAY)
    assert turn["Ada"].at[0] == 6 and turn["Ada"].spent.attacks


def test_it_braces_against_a_rider():
    turn = Turned(man("Ada", (2, 5), weapon="pike", armor="plate"), monster("Rider", (12, 5), conditions=["mounted"]))
    assert "braced" in turn["Ada"].conditions


def test_it_does_not_charge_braced_pikes():
    def charges(**pikeman):
        turn = Turned(man("Ada", (2, 5), hp=10), man("Bo", (7, 5), "W", "foes", level=4, **pikeman))
        return "Ada: Charge" in turn.deeds

    assert charges() and not charges(weapon="pike", conditions=["braced"])


def test_it_gets_inside_a_pole_arm_instead_of_backing_away():
    halberdier = man("Bo", (7, 5), "W", "foes", weapon="halberd", conditions=["braced"])
    turn = Turned(man("Ada", (5, 5), hp=12), halberdier)
    assert turn.deeds[0] == "Ada: Move" and "safer" not in turn.reasons[0]


def test_it_does_not_see_a_hidden_enemy():
    assert Turned(man("Ada", (2, 5), weapon="bow"), monster("Orc", (12, 5))).deeds[0] == "Ada: Shoot"
    assert "Ada: Shoot" not in Turned(man("Ada", (2, 5), weapon="bow"), monster("Orc", (12, 5), hidden=True)).deeds


def test_an_archer_keeps_clear():
    turn = Turned(man("Ada", (9, 9), weapon="bow", hp=6), monster("Orc", (12, 9), move=20))
    assert turn.game.scene.distance(turn["Ada"], turn["Orc"]) > 5 and "Ada: Shoot" in turn.deeds


def test_it_throws_oil_at_a_crowd_but_not_over_its_friends():
    orcs = [monster(f"Orc {n}", at, hp=6) for n, at in enumerate([(8, 5), (8, 6), (9, 5)])]
    assert Turned(man("Ada", (3, 5), oil=1), *orcs, allows=("missile",)).deeds == ["Ada: Throw oil"]
    friends = [man(f"Bo {n}", at, hp=4) for n, at in enumerate([(7, 4), (7, 6), (9, 4), (9, 6), (6, 5), (10, 5)])]
    assert Turned(man("Ada", (3, 5), oil=1), *friends, monster("Orc", (8, 5)), allows=("missile",)).deeds == []


def test_it_steps_out_of_fire():
    fire = Fire((5, 5), ((5, 5), (6, 5), (5, 6), (6, 6)), 2)
    turn = Turned(man("Ada", (5, 5), tactics="guard", guards=[5, 5]), monster("Orc", (19, 19), move=0), fires=(fire,))
    assert turn["Ada"].at not in fire.squares and "fire" in turn.reasons[0]


@pytest.mark.parametrize(
    ("ada", "foe", "keys", "deed"),
    [
        ({}, {"hp": 1, "ac": 2}, {"rules": "glory"}, "Kick"),  # +2, and 1 damage is enough
        (
            {"weapon": "none", "str": 15, "dex": 15, "con": 15},
            {"ac": 0, "hp": 6, "conditions": ["blind"]},
            {"rules": "glory", "settings": {"grappling.entry": "unarmored"}},
            "Grapple",
        ),
        (
            {"weapon": "none", "str": 18},
            {"hd": "6", "hp": 60, "ac": 7, "attacks": ["2d8"]},
            {"rules": "ultrablue"},
            "Trip",
        ),
        ({"hp": 2, "max_hp": 30, "items": [{"name": "potion", "heals": "3d6"}]}, {"hp": 99}, {}, "Use potion"),
    ],
)
def test_it_uses_an_option_when_the_odds_favour_it(ada, foe, keys, deed):
    turn = Turned(man("Ada", (5, 5), **ada), monster("Orc", (6, 5), **foe), allows=("melee",), **({"add": []} | keys))
    assert turn.deeds[0] == f"Ada: {deed}"


def test_a_wizard_bolts_one_enemy_and_casts_at_a_crowd():
    wizard = man("Ada", (2, 5), cls="magic-user", level=3, spells=["Heavy Lids"])
    keys = {"rules": "ultrablue", "add": [], "allows": ("magic",)}
    assert Turned(wizard, monster("Orc", (9, 5), hp=3, attacks=["1d10"]), **keys).deeds == ["Ada: Bolt"]
    crowd = [monster(f"Orc {n}", (9 + n % 2, 5 + n // 2)) for n in range(4)]
    assert Turned(wizard, *crowd, **keys).deeds == ["Ada: Heavy Lids"]


@pytest.mark.parametrize(("hp", "damage", "shields"), [(4, 6, True), (5, 2, False), (2, 1, False)])
def test_it_gives_its_shield_for_its_life_but_not_for_a_scratch(hp, damage, shields):

    game = Game.of(battle(man("Ada", (5, 5), shield="large", hp=hp), monster("Orc", (6, 5))), 1)
    game.act(Action("attack", 1, 0), 19)
    game.answer(damage)
    assert BotPlayer(game).step(party)
    assert game.battle.figures[0].hp == (hp if shields else hp - damage)
    answer = "Use the shield" if shields else f"Take {damage} damage"
    assert any(f"decides to {answer.lower()}" in event.text for event in game.moment.events)


@pytest.mark.parametrize("tactics", ["plain", "skilled"])
def test_it_opens_doors_and_finds_its_way_round_walls(tactics):
    maze = {"walls": [[8, 0, 8, 15], [8, 16, 8, 20], [12, 3, 12, 20]], "doors": [{"wall": [8, 15, 8, 16]}]}
    game = Game.of(battle(man("Ada", (2, 2), tactics=tactics), monster("Orc", (17, 17), hp=1, move=0), map=maze), 1)
    play_out(game)
    assert game.battle.winner == "party" and game.battle.map.doors[0].open


def test_it_knows_only_what_its_side_can_see():
    def first_move(lair):
        turn = Turned(man("Ada", (2, 10)), monster("Orc", lair), map={"walls": [[16, 0, 16, 9], [16, 10, 16, 20]]})
        return turn["Ada"].at, turn.reasons

    assert first_move((18, 1)) == first_move((18, 19))
    assert "look for the enemy" in first_move((18, 1))[1][0]


def test_it_never_sees_the_dice_to_come():
    figures = (
        man("Ada", (5, 5), oil=1, shield="small"),
        monster("Orc", (6, 5), hp=4, weapon="axe"),
        monster("Elk", (6, 6)),
    )
    assert len({Turned(*figures, rules="glory", add=[], seed=seed).reasons[0] for seed in range(12)}) == 1


def test_temperaments_differ():
    def after_a_turn(tactics, **keys):
        ogres = [monster(f"Ogre {n}", (11, 4 + n), hd="5", attacks=["2d6"], move=30) for n in range(3)]
        return Turned(man("Ada", (3, 5), hp=6, tactics=tactics, **keys), *ogres)["Ada"].at[0]

    assert after_a_turn("berserk") == after_a_turn("mindless") == 10
    assert after_a_turn("cautious") <= 3
    assert after_a_turn("guard", guards=[1, 5]) <= 3
    assert after_a_turn("skirmisher", weapon="javelin", weapon_count=3) < 5


def test_a_guard_keeps_by_the_figure_that_it_guards():
    turn = Turned(
        man("Ada", (2, 2), tactics="guard", guards="Bo"), man("Bo", (2, 10), move=0), monster("Orc", (19, 2), move=0)
    )
    assert turn.game.scene.distance(turn["Ada"], turn["Bo"]) <= 2


def test_the_mindless_leave_doors_shut():
    shut = {"walls": [[8, 0, 8, 5], [8, 6, 8, 20]], "doors": [{"wall": [8, 5, 8, 6]}]}
    assert (
        not Turned(man("Ada", (7, 5), tactics="mindless"), monster("Orc", (12, 5)), map=shut)
        .game.battle.map.doors[0]
        .open
    )


def test_a_secret_temperament_changes_with_the_game_and_is_never_named():
    ogres = [monster(f"Ogre {n}", (11, 4 + n), hd="5", attacks=["2d6"], move=30) for n in range(3)]
    turns = [Turned(man("Ada", (3, 5), hp=6, tactics="random"), *ogres, seed=seed) for seed in range(16)]
    assert len({turn["Ada"].at for turn in turns}) > 1
    assert not any(name in reason for turn in turns for reason in turn.reasons for name in TACTICS)


@pytest.mark.parametrize("tactics", ["cautious", "guard", "skirmisher"])
@pytest.mark.parametrize("rules", ["glory", "ultrablue"])
def test_two_careful_sides_do_not_stare_at_each_other(tactics, rules):
    figures = [
        man(f"{side} {n}", (x, 8 + n), side=side, hp=5, tactics=tactics)
        for side, x in (("red", 1), ("blue", 18))
        for n in range(2)
    ]
    game = Game.of(battle(*figures, rules=rules), 3)
    play_out(game)
    assert game.battle.winner and game.battle.round < 50


def test_suggest_gives_three_different_legal_moves_with_their_odds():
    game = Game.of(battle(man("Ada", (5, 5)), monster("Orc", (6, 5))), 1)
    scene = game.scene.changed(fighting=True, round=1, turns=(Turn("party", ("melee",)),))
    plans = suggestions(scene, scene[0])
    assert [plan.action.name for plan in plans] == ["attack", "feint", "kick"]
    assert [plan.why.partition(": ")[2] for plan in plans] == ["55% to hit", "60% to hit", "65% to hit"]


def test_every_bot_action_has_a_reason_and_skilled_beats_plain():
    start, won = open_game(DATA / "mirror.toml").battle, 0
    for seed, clever in enumerate(["red", "blue"] * 12):
        figures = tuple(replace(each, tactics="skilled" if each.side == clever else "plain") for each in start.figures)
        game = Game.of(replace(start, figures=figures), seed)
        play_out(game)
        won += game.battle.winner == clever
        acts = [moment for moment in game.moments[2:] if moment.label != "End turn"]
        assert all(moment.events[0].kind == "reason" and "\n" not in moment.events[0].text for moment in acts)
    assert won >= 16  # the real measure is tests/benchmarks/strength.py


def test_play_gives_the_same_fight_in_every_process_and_saves_it(tmp_path):
    def play(hash_seed, *more):
        command = [
            sys.executable,
            "-m",
            "outflank.gui.main",
            "play",
            DATA / "skirmish.toml",
            "--seed",
            "7",
            "--json",
        ]
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        return json.loads(subprocess.run([*command, *more], env=environment, capture_output=True, check=True).stdout)

    first = play("1", "-o", tmp_path / "a.outflank")
    assert first == play("2", "-o", tmp_path / "b.outflank")
    assert (tmp_path / "a.outflank").read_bytes() == (tmp_path / "b.outflank").read_bytes()
    assert first["winner"] in ("party", "orcs") and first["rounds"] > 1
    assert [list(each) for each in first["figures"]] == [["name", "side", "hp", "status"]] * 10
    assert [each.hp for each in open_game(tmp_path / "a.outflank").battle.figures] == [
        each["hp"] for each in first["figures"]
    ]
