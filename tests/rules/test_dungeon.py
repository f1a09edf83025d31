"""The six rules of the dungeon."""

import pytest
from msgspec.structs import replace

from helpers.games import texts
from helpers.scripted import Script, battle, man, monster
from helpers.three_rooms import DOORS, level, level_game, named, party, statuses, stock, waiting
from helpers.window_user import PARTY_FIRST
from outflank.core.engine import rounds
from outflank.core.errors import Illegal
from outflank.core.model.battle import Action, Fire
from outflank.core.model.dice import read_hit_dice
from outflank.core.model.figure import AppliedCondition
from outflank.core.play.game import exploring, group_orders
from outflank.core.play.game.bot_player import play_out
from outflank.core.play.game.game import Game
from outflank.core.play.setup.rulings import with_condition, with_hit_points
from outflank.core.report.clock import clock_face
from outflank.core.report.experience import award, worth
from outflank.core.rules.dungeon import clock, meeting

OPEN = {"doors": [DOORS[0], DOORS[1] | {"open": True}, DOORS[2]]}


def slay(game, *names):
    for name in names:
        game.edit(*with_hit_points(game.scene, named(game, name).id, "0"))


def in_room_one(*figures, **keys):
    """A fight with Room 1, which the party has walked in on."""
    game = level_game(*figures, **keys)
    exploring.open_door(game, 0)
    game.fight()
    return game


# dungeon.waiting


@pytest.mark.rule("dungeon.waiting")
@pytest.mark.parametrize("rules", ["classic", "glory", "evade", "ultrablue"])
def test_a_fight_goes_just_as_it_would_without_the_groups_that_wait(rules):
    rats = [monster(f"Rat {n}", (27 + n, 8), hp=3, morale=6) for n in range(2)]
    sealed = {"doors": [door | {"locked": True, "secret": True} for door in DOORS]}
    alone, among = (
        level_game(*party(), *rats, *others, rules=rules, map=sealed) for others in ([], stock())
    )  # fmt: skip
    for game in (alone, among):
        play_out(game)
    assert texts(among) == texts(alone)
    assert [statuses(among)[each["name"]] for each in stock()] == ["waiting"] * 4


@pytest.mark.rule("dungeon.waiting")
def test_a_group_that_is_seen_in_a_fight_joins_from_the_next_round():
    figures = (
        man("Ada", (9, 7)),
        monster("Rat", (1, 8)),
        waiting("Goblin 1", (14, 3), 2),
        waiting("Goblin 2", (11, 1), 2),
    )
    play = Script(level(*figures, map=OPEN)).fight(6, 1)
    play.act("Ada", "move", at=(17, 7))  # past the doorway, and out of sight again
    assert play["Goblin 1"].able and play["Goblin 2"].able
    assert [each.name for each in rounds.ready(play.scene)] == ["Rat"]
    play.end_turn(1, 6)
    assert [each.name for each in rounds.ready(play.scene)] == ["Rat", "Goblin 1", "Goblin 2"]


@pytest.mark.rule("dungeon.waiting")
@pytest.mark.parametrize(
    ("ada", "goblin", "wakes"),
    [
        ({"infravision": True}, {}, False),
        ({}, {"infravision": True}, False),
        ({"infravision": True}, {"infravision": True}, True),
        ({"lantern": True}, {}, True),
        ({"lantern": True, "hidden": True}, {}, False),
    ],
)
def test_each_must_see_the_other(ada, goblin, wakes):
    figures = man("Ada", (12, 7), **ada), monster("Rat", (1, 8)), waiting("Goblin", (14, 3), 2, **goblin)
    play = Script(level(*figures, map=OPEN | {"dark": True})).fight(6, 1).act("Ada", "move", at=(14, 7))
    assert play["Goblin"].able is wakes
    assert ("A group wakes, to join the fight next round: Room 2 (Goblin)." in play.log) is wakes


@pytest.mark.rule("dungeon.waiting")
@pytest.mark.parametrize("rolls", [(2,), (19, 6)])
def test_a_blow_wakes_the_whole_group_whether_it_hits_or_not(rolls):
    play = Script(level(man("Ada", (4, 4), hidden=True), *stock()))
    play.act("Ada", "attack", "Orc 1", rolls)
    assert play["Orc 2"].able and play["Goblin"].waiting


@pytest.mark.rule("dungeon.waiting")
def test_burning_oil_wakes_a_group_that_cannot_see_who_threw_it():
    play = Script(level(man("Ada", (4, 6), oil=1, infravision=True), *stock(), rules="glory", map={"dark": True}))
    game = Game.of(play.battle, 4)
    game.act(play.action("Ada", "oil", at=(4, 2)), d20=20)
    while game.request:
        game.answer(None)
    assert not named(game, "Orc 2").waiting


@pytest.mark.rule("dungeon.waiting")
def test_a_group_in_plain_sight_wakes_as_the_fight_begins_and_none_other():
    game = in_room_one()
    assert statuses(game) == dict.fromkeys(("Ada", "Bo", "Orc 1", "Orc 2"), "able") | {
        "Goblin": "waiting",
        "Troll": "waiting",
    }
    with pytest.raises(Illegal, match="waiting out of sight"):
        level_game().fight()


def test_nobody_walks_through_or_stands_on_a_waiting_enemy():
    figures = man("Ada", (14, 7), hidden=True), waiting("Goblin", (14, 6), 2)
    play = Script(level(*figures, map=OPEN))
    assert play.refusal("Ada", "move", at=(14, 6)) and play.refusal("Ada", "move", at=(14, 5))


@pytest.mark.rule("dungeon.waiting")
def test_the_broken_run_to_the_next_room_and_wake_it():
    cowards = [monster(f"Rat {n}", (6, 6 + n), morale=2, move=40, group="rats") for n in (1, 2)]
    game = level_game(*party(tactics="guard"), *cowards, *stock()[2:])
    game.fight()
    for _ in range(8):
        if named(game, "Rat 1").standing or named(game, "Rat 2").standing:
            game.end_turn()
    assert [statuses(game)[name] for name in ("Rat 1", "Rat 2", "Goblin", "Troll")] == [
        "fled",
        "fled",
        "able",
        "waiting",
    ]
    assert game.battle.map.doors[1].open and game.fight_on


@pytest.mark.rule("dungeon.waiting")
def test_a_parley_ends_the_fight_with_no_winner_and_lasts_in_plain_sight():
    game = in_room_one()
    group_orders.parley(game, "room 1")
    assert (game.battle.over, game.battle.winner, texts(game)[-1]) == (True, None, "The fight ends in a parley.")
    exploring.march(game, (1, 7))
    exploring.march(game, (4, 5))
    assert exploring.met(game.scene) == [] and named(game, "Ada").at[1] <= 6
    game.fight()
    assert named(game, "Orc 1").able and not named(game, "Orc 1").conditions


@pytest.mark.rule("dungeon.waiting")
def test_a_group_that_is_sent_back_waits_until_it_is_seen_anew():
    game = in_room_one()
    group_orders.send_back(game, "Room 1")
    game.explore()
    assert exploring.met(game.scene) == []
    exploring.march(game, (12, 8))
    exploring.march(game, (4, 5))
    assert exploring.met(game.scene) == ["Room 1"]


def test_a_group_can_change_sides_and_the_referee_can_call_for_morale():
    orcs = [waiting(f"Orc {n}", (3 + n, 3), 1, morale=8) for n in (1, 2)]
    game = in_room_one(*party(), *orcs, dice=(*PARTY_FIRST, (6, 4), (6, 5)))
    group_orders.check_morale(game, "Room 1")
    assert "Morale of Room 1 breaks (the referee’s call): 9 against 8." in texts(game)
    group_orders.change_sides(game, "Room 1", "Party")
    assert (game.battle.winner, named(game, "Orc 1").side, named(game, "Orc 1").conditions) == ("party", "party", set())


# dungeon.fight


@pytest.mark.rule("dungeon.fight")
def test_the_next_fight_has_its_own_round_one_and_keeps_only_what_lasts():
    game = in_room_one(rules="glory")
    for name, length in (("blind", "3"), ("cursed", "4 turns"), ("prone", "")):
        game.edit(*with_condition(game.scene, 0, name, length))
    game.edit(*with_hit_points(game.scene, 1, "-7"))
    game.edit("Fire", replace(game.battle, fires=(Fire((1, 1), ((1, 1),), 3),)))
    while game.battle.round < 2:
        game.end_turn()
    slay(game, "Orc 1", "Orc 2")
    assert (game.battle.winner, game.battle.round) == ("party", 2)
    exploring.open_door(game, 1)
    game.fight()
    assert (game.battle.round, game.battle.fires, game.battle.clock.fights) == (1, (), 1)
    assert named(game, "Ada").conditions == {"cursed"} and named(game, "Bo").hp == 13
    assert named(game, "Ada").applied == (AppliedCondition("cursed", rounds=180, in_turns=True),)
    assert (statuses(game)["Orc 1"], statuses(game)["Goblin"]) == ("down", "able")


@pytest.mark.rule("dungeon.fight")
def test_each_fight_has_its_own_morale_triggers_and_counts_only_its_own_losses():
    hands = [man(f"Hand {n}", (n, 8), morale=11, group="hands") for n in range(2, 8)]
    game = in_room_one(*party(), *hands, *stock())

    def checks():
        return sum(text.startswith("Morale of Hands") for text in texts(game))

    slay(game, "Hand 2", "Orc 1", "Orc 2")
    assert checks() == 1
    game.fight(["Room 2"])
    assert checks() == 1
    slay(game, "Hand 3")
    assert checks() == 2


@pytest.mark.rule("dungeon.fight")
def test_surprise_is_rolled_anew_for_each_fight_but_not_twice():
    game = in_room_one(rules="evade")
    slay(game, "Orc 1", "Orc 2")
    exploring.open_door(game, 1)
    exploring.roll_surprise(game)
    game.fight()
    assert sum(text.startswith("Surprise for Party") for text in texts(game)) == 2


@pytest.mark.rule("dungeon.fight")
def test_the_referee_can_roll_surprise_under_rules_that_have_none():
    game = level_game(dice=((6, 3), (6, 2), (6, 1), (6, 6)))
    exploring.open_door(game, 0)
    exploring.engage(game, surprise=True)
    assert [each.name for each in game.scene.having("surprised")] == ["Orc 1", "Orc 2"]
    assert (game.battle.round, game.battle.turn.side) == (1, "party")


@pytest.mark.rule("dungeon.fight")
def test_a_troll_that_is_down_as_the_fight_ends_stays_down_and_slow_poison_runs_its_course():
    troll = {"name": "Troll", "side": "foes", "at": [2, 1], "creature": "troll", "hp": 1, "max_hp": 30}
    poison = {"when": "hit", "does": "kill", "element": "poison", "after": "1 turn"}
    game = Game.of(battle(man("Ada", (1, 1)), man("Bo", (1, 2)), troll, rules="classic"), 1)
    game.fight()
    while game.battle.turn.side != "party":
        game.end_turn()
    game.act(Action("attack", 0, 2), d20=20)
    while game.request:
        game.answer(None)
    assert named(game, "Troll").applied
    game.explore()
    assert named(game, "Troll").down and not named(game, "Troll").applied

    bitten = Game.of(battle(man("Ada", (1, 1)), monster("Asp", (2, 1), powers=[poison]), rules="classic"), 1)
    bitten.act(Action("attack", 1, 0), d20=20)
    while bitten.request:
        bitten.answer(1)
    assert named(bitten, "Ada").able
    exploring.pass_turn(bitten)
    assert named(bitten, "Ada").down


def test_starting_again_goes_back_no_further_than_this_fight():
    game = in_room_one()
    slay(game, "Orc 1", "Orc 2")
    game.fight(["Room 2"])
    game.start_again()
    assert (statuses(game)["Orc 1"], statuses(game)["Goblin"], game.battle.clock.fights) == ("down", "waiting", 1)


# dungeon.clock


@pytest.mark.rule("dungeon.clock")
def test_a_turn_is_three_moves_of_the_slowest_and_a_fight_takes_one():
    game = level_game(man("Ada", (1, 7)), man("Bo", (1, 8), armor="plate"), *stock())
    exploring.march(game, (12, 7))  # 55 ft, of the 60 that plate allows
    assert (game.battle.clock.turns, game.battle.clock.feet) == (0, 55)
    exploring.march(game, (26, 7))  # 70 more
    assert (game.battle.clock.turns, game.battle.clock.feet) == (2, 5)
    game.fight(["Room 2"])
    slay(game, "Goblin")
    game.explore()
    assert clock_face(game.scene).turn == 4


@pytest.mark.rule("dungeon.clock")
def test_a_torch_lasts_six_turns_and_a_lantern_twenty_four_on_a_flask():
    figures = man("Ada", (1, 7), off_hand="torch", items=["torch"]), man("Bo", (1, 8), lantern=True, oil=1)
    game = level_game(*figures, map={"dark": True})
    left = {}
    for turn in range(1, 49):
        exploring.pass_turn(game)
        left[turn] = [(kind, turns) for _, kind, turns in clock_face(game.scene).lights]
    assert left[5] == [("torch", 1), ("lantern", 19)] and left[6] == [("torch", 6), ("lantern", 18)]
    assert left[12] == [("lantern", 12)] and left[24] == [("lantern", 24)] and left[48] == [("lantern", 0)]
    assert named(game, "Bo").oil == 0 and game.scene.blind_to(named(game, "Bo"), ((3, 8),))
    exploring.light(game, 0)
    assert not game.scene.blind_to(named(game, "Bo"), ((3, 8),))


@pytest.mark.rule("dungeon.clock")
def test_conditions_wear_off_between_fights_for_those_who_wait_too():
    game = level_game()
    for id in (0, 2):
        game.edit(*with_condition(game.scene, id, "paralysed", "2 turns"))
    exploring.pass_turn(game)
    assert [(each.name, *rest) for each, *rest in clock_face(game.scene).wearing_off] == [("Ada", "paralysed", 1)]
    exploring.pass_turn(game)
    assert not named(game, "Ada").conditions and not named(game, "Orc 1").conditions


@pytest.mark.rule("dungeon.clock")
@pytest.mark.parametrize(
    ("cls", "kinds", "heard"), [("elf", [], True), ("fighter", [], False), ("elf", ["undead"], False)]
)
def test_listening_at_a_door(cls, kinds, heard):
    game = level_game(man("Ada", (1, 7), cls=cls), waiting("Orc", (4, 3), 1, kinds=kinds), dice=((6, 2),))
    exploring.listen(game, 0)
    assert texts(game)[-1].endswith("Ada hears Orc.") is heard
    assert (named(game, "Ada").at, game.battle.map.doors[0].open, game.battle.clock.turns) == ((4, 7), False, 0)


@pytest.mark.rule("dungeon.clock")
@pytest.mark.parametrize(("cls", "x", "found"), [("elf", 22, True), ("dwarf", 22, False), ("elf", 21, False)])
def test_a_search_takes_a_turn_and_finds_a_secret_door_within_ten_feet(cls, x, found):
    game = level_game(man("Ada", (x, 7), cls=cls), dice=((6, 2),))
    exploring.search(game)
    assert (not game.battle.map.doors[2].secret, game.battle.clock.turns) == (found, 1)


# dungeon.reaction


@pytest.mark.rule("dungeon.reaction")
@pytest.mark.parametrize(
    ("rolled", "cha", "mood"),
    [
        *((2, 10, "attacks"), (3, 10, "is hostile"), (5, 10, "is hostile"), (6, 10, "is unsure"), (8, 10, "is unsure")),
        *((9, 10, "will bargain"), (11, 10, "will bargain"), (12, 10, "is friendly")),
        *((11, 13, "is friendly"), (4, 5, "attacks")),
    ],
)
def test_a_reaction_is_two_dice_and_the_speakers_charisma(rolled, cha, mood):
    play = Script(level(man("Ada", (1, 7), cha=cha), *stock()))
    play.run((Action(meeting.REACT, 0, style="Room 1"),), [rolled])
    assert play.log.startswith(f"Reaction: Room 1 {mood} (")


# dungeon.wanderers

RATS = [{"name": "Rat", "hd": "1", "number": "1d4", "side": "foes"}]


@pytest.mark.rule("dungeon.wanderers")
def test_wanderers_are_checked_for_every_second_turn_if_there_is_a_table():
    play = Script(level(wanderer=RATS))
    for answers in ([], [2], [], [6]):
        play.run((Action(clock.PASS_TURN),), answers)  # it fails if a die is asked for in any other turn
    assert play.battle.figures == level(wanderer=RATS).figures
    play = Script(level())
    for _ in range(4):
        play.run((Action(clock.PASS_TURN),), [])


@pytest.mark.rule("dungeon.wanderers")
def test_on_a_one_they_come_two_dice_times_ten_feet_off_and_wait():
    sealed = {"doors": [door | {"locked": True} for door in DOORS]}
    game = level_game(*party(), wanderer=RATS, map=sealed, dice=((6, 1), (4, 3), (6, 2), (6, 3)))
    exploring.check_for_wanderers(game)
    rats = game.battle.figures[2:]
    assert [(each.name, each.group, each.waiting) for each in rats] == [(f"Rat {n}", "Rats", True) for n in (1, 2, 3)]
    assert min(each.at[0] for each in rats) == 11 and all(1 <= each.hp == each.max_hp <= 8 for each in rats)
    assert exploring.met(game.scene) == ["Rats"]


# dungeon.experience


@pytest.mark.rule("dungeon.experience")
def test_a_foe_is_worth_its_stated_xp_or_its_base_and_a_bonus_for_each_power():
    sting = {"name": "sting", "when": "hit", "does": "kill", "element": "poison"}
    stare = {"name": "stare", "when": "gaze", "does": "stone"}
    foes = battle(
        monster("Plain", (1, 1), hd="3+1"),
        monster("Twice", (2, 1), hd="3+1", powers=[sting, sting, stare]),
        monster("Stated", (3, 1), hd="3+1", powers=[sting], xp=7),
    )
    assert [worth(each) for each in foes.figures] == [50, 50 + 2 * 25, 7]
    one_power = {"1-1": 5 + 1, "1": 10 + 3, "6+3": 350 + 300, "10": 900 + 700, "21": 4500, "23": 3000 + 2500}
    assert {dice: award(read_hit_dice(dice), 1) for dice in one_power} == one_power
