"""Bots use powers, and fear them."""

from itertools import combinations

import pytest
from msgspec.structs import replace

from helpers.bot_turns import Turned
from helpers.scripted import battle, man, monster
from outflank.core.model.battle import Turn
from outflank.core.play.game.bot_player import BotPlayer, play_out
from outflank.core.play.game.game import Game, Moment
from outflank.core.play.lab.fights import fight

CLASSIC = {"rules": "classic", "add": []}


def creature(kind, at, facing="W", side="foes", **keys):
    return {"name": kind.title(), "creature": kind, "side": side, "at": list(at), "facing": facing, **keys}


def breaths_by_round(start, seed):
    return [event.round for event in fight(Moment(start), seed).events if event.kind == "power"]


@pytest.mark.parametrize("rules", ["classic", "glory"])
def test_plain_opens_with_a_breath_and_then_uses_it_half_the_time(rules):
    breath = {"when": "action", "area": "cone 30x10", "damage": "1", "opens": True, "chance": "1-in-2"}
    drake = monster("Drake", (6, 5), hp=99, attacks=["0"], tactics="plain", powers=[breath])
    start = battle(man("Ada", (5, 5), hp=12, weapon="none", tactics="mindless"), drake, rules=rules)
    fights = [breaths_by_round(start, seed) for seed in range(12)]
    assert all(rounds[0] == 1 for rounds in fights) and len({tuple(rounds) for rounds in fights}) == 12
    # Each fight has 11 more breaths, which should take 22 rounds: 264 in all, give or take 16.
    assert 215 < sum(rounds[-1] - 1 for rounds in fights) < 313


@pytest.mark.parametrize("rules", ["classic", "glory"])
def test_skilled_keeps_to_the_chance_of_a_power_whose_uses_are_not_counted(rules):
    breath = {"when": "action", "range": 10, "damage": "1", "chance": "2-in-6"}
    hound = monster("Hound", (6, 5), hp=99, attacks=["0"], move=0, powers=[breath])
    start = battle(man("Ada", (5, 5), hp=8, weapon="none", tactics="mindless"), hound, rules=rules)
    fights = [fight(Moment(start), seed).events for seed in range(8)]
    breaths = sum(event.kind == "power" for events in fights for event in events)
    # A third of 100 rounds or more, give or take a twentieth.
    assert 0.18 < breaths / sum(events[-1].round for events in fights) < 0.48


def test_a_hell_hound_bites_in_the_rounds_in_which_it_has_no_breath():
    ada = man("Ada", (5, 5), hp=60, weapon="none", tactics="mindless", move=0)
    start = battle(ada, creature("hell hound", (9, 5), hp=99), **CLASSIC)
    events = [event for seed in range(4) for event in fight(Moment(start), seed).events]
    bites = sum(event.kind in ("hit", "miss", "crit") and event.figure == 1 for event in events)
    assert bites > sum(event.kind == "power" for event in events) > 0


def test_the_lab_breathes_when_the_table_does():
    start = battle(man("Ada", (2, 5), hp=90, tactics="plain"), creature("chimera", (9, 5), tactics="plain"), **CLASSIC)
    for seed in range(6):
        play_out(game := Game.of(start, seed))
        assert breaths_by_round(start, seed) == [event.round for event in game.log if event.kind == "power"]


def test_a_dragon_breathes_on_the_many_and_spares_its_friend():
    many = [man(f"Man {n}", (12, 4 + n), side="foes") for n in range(3)]
    dragon = creature("white dragon", (3, 5), side="party", hp=20)
    turn = Turned(dragon, man("Pet", (4, 12), move=0), man("Lone", (4, 14), side="foes"), *many, **CLASSIC)
    assert all(turn[each["name"]].hp < 20 for each in many) and turn["Pet"].hp == 20
    assert any("hopes to catch Man 0, Man 1 and Man 2" in why for why in turn.reasons)


def test_a_side_spreads_out_before_a_breath():
    def neighbours(foe):
        men = [man(f"Man {n}", (2 + n % 2, 9 + n // 2), move=30) for n in range(4)]
        turn = Turned(*men, foe | {"move": 10}, **CLASSIC)
        return sum(turn.game.scene.distance(a, b) == 1 for a, b in combinations(turn.game.scene.figures[:4], 2))

    assert neighbours(creature("white dragon", (17, 9))) == 0 < neighbours(creature("ogre", (17, 9)))


def test_a_ghoul_is_struck_before_an_orc_that_hits_harder():
    foes = creature("ghoul", (6, 5), hp=9), monster("Orc", (6, 6), hp=9, ac=6, hd="2", attacks=["2d6"])
    assert "Ghoul" in Turned(man("Ada", (5, 5), hp=30), *foes, allows=("melee",), **CLASSIC).reasons[0]


def test_the_elf_goes_in_first_against_a_ghoul():
    turn = Turned(man("Ada", (5, 5)), man("Elf", (4, 6), cls="elf"), creature("ghoul", (8, 5), hp=40), **CLASSIC)
    assert turn.deeds[0] == "Elf: Move"


def test_a_ghoul_leaves_the_paralysed_and_prefers_a_man_to_an_elf():
    victims = (
        man("Stiff", (6, 4), side="foes", conditions=["paralysed"]),
        man("Elf", (6, 5), side="foes", cls="elf"),
        man("Ada", (6, 6), side="foes"),
    )
    turn = Turned(creature("ghoul", (5, 5), "E", "party"), *victims, allows=("melee",), **CLASSIC)
    assert "Ada" in turn.reasons[0]


def test_it_finishes_a_sleeper_that_a_friend_could_wake():
    foes = monster("Sleeper", (6, 5), hp=3, conditions=["asleep"]), monster("Orc", (6, 6), ac=2)
    assert "the helpless Sleeper" in Turned(man("Ada", (5, 5)), *foes, allows=("melee",), **CLASSIC).reasons[0]


@pytest.mark.parametrize("tactics", ["skilled", "plain"])
def test_it_looks_away_from_a_medusa(tactics):
    start = battle(man("Ada", (5, 5), tactics=tactics), creature("medusa", (6, 5)), **CLASSIC)
    game = Game.of(replace(start, fighting=True, round=1, turns=(Turn("party"), Turn("foes"))), 1)
    game.end_turn()
    assert BotPlayer(game).step(lambda _: True) and "averting" in game.scene[0].conditions


def test_it_does_not_hack_at_a_wight_with_steel():
    turn = Turned(man("Ada", (5, 5)), creature("wight", (6, 5), move=10), **CLASSIC)
    assert turn.deeds == ["Ada: Move"] and "cannot win" in turn.reasons[0]
    beside = Turned(man("Ada", (5, 5)), creature("wight", (6, 5)), monster("Orc", (6, 6)), allows=("melee",), **CLASSIC)
    assert "Orc" in beside.reasons[0]


@pytest.mark.parametrize(("foe", "spare"), [("wight", "silver dagger"), ("troll", "torch")])
def test_it_draws_the_weapon_that_the_monster_fears_and_keeps_it(foe, spare):
    monsters = [creature(foe, (7, 5), hp=30)]
    assert Turned(man("Ada", (6, 5), spare=[spare]), *monsters, allows=("melee",), **CLASSIC).deeds == [
        f"Ada: Draw {spare}"
    ]
    armed = man("Ada", (6, 5), weapon=spare, spare=["sword"])
    assert Turned(armed, *monsters, allows=("melee",), **CLASSIC).deeds == ["Ada: Attack"]


def test_it_burns_a_fallen_troll():
    troll = creature("troll", (6, 5), hp=0, max_hp=30)
    start = battle(man("Ada", (5, 5), oil=1), troll, monster("Orc", (19, 19), move=0), **CLASSIC)
    ada, body, orc = start.figures
    figures = ada, replace(body, conditions=frozenset({"mending"})), orc
    game = Game.of(replace(start, figures=figures, fighting=True, round=1, turns=(Turn("party"), Turn("foes"))), 1)
    player = BotPlayer(game)
    while game.battle.turn.side == "party":
        player.step(lambda _: True)
    assert "mending" not in game.scene[1].conditions


def test_a_giant_throws_a_rock_at_one_that_it_cannot_reach():
    for tactics in ("skilled", "plain"):
        giant = creature("cloud giant", (1, 5), "E", "party", tactics=tactics)
        assert "Cloud Giant: Rock" in Turned(giant, man("Ada", (19, 5), side="foes"), **CLASSIC).deeds


def wizard(*spells, level=1, **keys):
    return man("Ada", (2, 5), cls="magic-user", level=level, hp=4, weapon="dagger", memorised=list(spells), **keys)


def test_a_wizard_puts_a_crowd_to_sleep_but_shoots_a_missile_at_the_undead():
    crowd = [monster(f"Orc {n}", (12 + n % 2, 5 + n // 2), hp=5) for n in range(4)]
    assert Turned(wizard("sleep", "magic missile", level=2), *crowd, **CLASSIC).deeds == ["Ada: Sleep"]
    bones = [each | {"kinds": ["undead"]} for each in crowd]
    assert Turned(wizard("sleep", "magic missile", level=2), *bones, **CLASSIC).deeds == ["Ada: Magic missile"]


@pytest.mark.parametrize(("friends", "casts"), [(0, 1), (4, 0)])
def test_a_wizard_keeps_its_spell_when_the_fight_is_won_without_it(friends, casts):
    men = [man(f"Man {n}", (2, 7 + n)) for n in range(friends)]
    assert (
        len(Turned(wizard("sleep"), *men, monster("Orc", (12, 5), hp=3), allows=("magic",), **CLASSIC).deeds) == casts
    )


def test_a_fire_ball_is_aimed_past_the_melee():
    foes = [monster(f"Orc {n}", (9, 4 + n), hp=40) for n in range(3)]
    turn = Turned(wizard("fire ball", level=5), man("Bo", (8, 5), move=0), *foes, allows=("magic",), **CLASSIC)
    assert turn["Bo"].hp == 20 and all(turn[each["name"]].hp < 40 for each in foes)


def test_in_a_round_of_steps_a_caster_keeps_still_for_its_spell():
    crowd = [monster(f"Orc {n}", (18, 4 + n), hp=5, move=10, tactics="plain") for n in range(3)]
    play_out(game := Game.of(battle(wizard("sleep"), *crowd), 1))
    assert next(event for event in game.log if event.kind == "spell").round == 1


def test_a_cleric_turns_the_undead():
    bones = [creature("skeleton", (6, 4 + n), name=f"Skeleton {n}") for n in range(3)]
    assert Turned(man("Ada", (5, 5), cls="cleric", level=2), *bones, **CLASSIC).deeds[0] == "Ada: Turn undead"


def test_a_cleric_goes_to_a_paralysed_friend_and_cures_it():
    cleric = man("Ada", (2, 9), cls="cleric", level=2, memorised=["cure light wounds"])
    start = battle(cleric, man("Bo", (2, 5), conditions=["paralysed"]), monster("Orc", (19, 19), move=0), **CLASSIC)
    play_out(game := Game.of(start, 1))
    assert next(event for event in game.log if "no longer paralysed" in event.text).round == 2


def test_a_wizard_blinds_archers_with_a_fog():
    archers = [man(f"Archer {n}", (12, 5 + n), "W", "foes", weapon="bow", level=4) for n in range(2)]
    mage = man("Ada", (2, 5), cls="magic-user", hp=4, spells=["River Mist"])
    assert Turned(mage, *archers, rules="ultrablue", add=[], allows=("magic",)).deeds == ["Ada: River Mist"]


def test_a_bot_does_not_walk_up_to_an_invisible_enemy_but_strikes_one_that_it_touches():
    def turn(at):
        return Turned(man("Ann", (2, 2)), monster("Ghost", at, conditions=["invisible"]))

    assert turn((6, 2))["Ann"].at == turn((2, 6))["Ann"].at
    assert "Ann: Attack" in turn((3, 2)).deeds


SLEPT = {"name": "asleep", "turns": 8, "rule": "spells.list"}


def test_it_wakes_a_friend_who_sleeps_by_a_spell():
    turn = Turned(man("Ada", (5, 5)), man("Bo", (5, 6), conditions=[SLEPT]), monster("Orc", (17, 5)), **CLASSIC)
    assert turn["Bo"].able


def test_two_sides_do_not_stand_for_good_over_friends_that_they_cannot_help():
    lost = [SLEPT, {"name": "held", "turns": 9}]
    party = man("Ada", (2, 5)), man("Bo", (2, 6), conditions=lost)
    foes = monster("Orc", (17, 5), humanoid=True), monster("Imp", (17, 6), conditions=lost)
    assert fight(Moment(battle(*party, *foes, **CLASSIC)), 1).battle.winner


def test_a_wizard_slows_a_crowd():
    crowd = [monster(f"Orc {n}", (12 + n % 2, 5 + n // 2), attacks=["1d10"]) for n in range(4)]
    mage = man("Ada", (2, 5), cls="magic-user", hp=4, spells=["Treacle"])
    assert Turned(mage, *crowd, rules="ultrablue", add=[], allows=("magic",)).deeds == ["Ada: Treacle"]
