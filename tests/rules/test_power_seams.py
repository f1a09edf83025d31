"""Powers where they meet other rules, the time between fights and the referee's edits."""

from fractions import Fraction
from functools import partial

import pytest

from helpers.scripted import FOES_FIRST, PARTY_FIRST, Script, battle, man, monster, odds, turn_of
from helpers.three_rooms import level_game, named, statuses, waiting
from outflank.core.engine.verbs import refusal
from outflank.core.errors import BadInput, Illegal
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.files.power_keys import read_power
from outflank.core.model.battle import Action
from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.game import exploring, group_orders
from outflank.core.play.game.game import Game
from outflank.core.play.odds.victims import fates
from outflank.core.play.setup.edits import without
from outflank.core.play.setup.rulings import with_hit_points
from outflank.core.report.evening import evening_tables, evening_total, with_earnings_noted
from outflank.core.rules.powers.holds import victim_of
from outflank.core.work import finish

rule = pytest.mark.rule
TROLL = {"does": "regenerate", "amount": 3, "after": "3 rounds", "not_by": ["fire", "acid"], "rises": "2d6 rounds"}


def duel(*powers, ada=None, others=(), rules="classic", **beast):
    figures = man("Ada", (4, 4), **(ada or {})), monster("Beast", (5, 4), powers=list(powers), **beast), *others
    return Script(battle(*figures, rules=rules))


def caster(*spells, **keys):
    return man("Ada", (2, 3), **{"cls": "magic-user", "memorised": list(spells), **keys})


@rule("powers.rider")
@pytest.mark.parametrize(("answers", "level"), [(("Use the shield", 1), 3), (("Take its touch",), 2)])
def test_a_cloven_shield_stops_a_touch_that_deals_no_damage(answers, level):
    play = duel({"does": "drain"}, attacks=["0"], ada={"level": 3, "shield": "small"}, rules="glory")
    assert play.act("Beast", "attack", "Ada", (19, *answers))["Ada"].level == level


@rule("powers.proof")
@pytest.mark.parametrize(
    ("keys", "harms"),
    [({"hd": "4"}, False), ({"hd": "5"}, True), ({"powers": [{"does": "proof", "by": ["silver"]}]}, True)],
)
def test_a_great_or_proof_monster_gets_through_with_a_plain_weapon_too(keys, harms):
    ally = monster("Ally", (5, 5), side="party", weapon="sword", **keys)
    answer = odds(duel({"does": "proof", "by": ["magic"]}, others=[ally]).battle, "Ally", "Beast")
    assert (answer["damage"] != {0: 1}) == harms


@rule("powers.edge")
def test_a_hydra_loses_one_head_for_8_damage_whatever_it_began_with_and_has_it_back_when_healed():
    game = Game.of(duel({"does": "heads"}, attacks=["1d10"] * 5, hp=22).battle, 0)
    for typed, heads in (("-7", 5), ("-1", 4), ("-8", 3), ("+8", 4), ("+8", 5)):
        game.edit(*with_hit_points(game.scene, 1, typed))
        assert named(game, "Beast").routine == heads


@rule("powers.drain")
def test_strength_is_drained_for_as_long_as_the_row_says():
    for row, rounds in (({}, 8 * 60), ({"lasts": "3 rounds"}, 3)):
        play = duel({"does": "weaken", **row}).act("Beast", "attack", "Ada", (10, 1))
        assert [each.rounds for each in play["Ada"].applied] == [rounds]


def test_a_condition_that_comes_after_a_wait_does_not_come_at_once():
    play = duel({"does": "stuck", "after": "1 round"}).fight(*FOES_FIRST).act("Beast", "attack", "Ada", (10, 1))
    assert play["Ada"].conditions == {"awaiting stuck"}
    assert turn_of(play, "Ada").end_turn(*FOES_FIRST)["Ada"].conditions == {"stuck"}


def test_damage_and_a_condition_in_one_row_both_count():
    ada = duel({"damage": "3", "condition": "itching"}).act("Beast", "attack", "Ada", (10, 1))["Ada"]
    assert (ada.hp, ada.conditions) == (16, {"itching"})


@pytest.mark.parametrize(
    ("key", "row"),
    [
        ("lasts", {"does": "stone", "lasts": "3 turns"}),
        ("after", {"damage": "2d6", "after": "1 turn"}),
        ("after", {"does": "wall", "area": "wall 10", "after": "1 round"}),
        ("save", {"does": "web", "area": "cube 10", "save": "spells"}),
        ("x2", {"does": "prone", "damage": "x2"}),
        ("times", {"damage": "1d6", "times": 3}),
        ("pool", {"when": "action", "does": "asleep", "pool": "2d8"}),
        ("condition", {"does": "kill", "condition": "prone"}),
        ("uses", {"does": "fly", "amount": 60, "uses": 3}),
        ("dies", {"when": "gaze", "does": "stone", "dies": True}),
    ],
)
def test_a_key_that_would_do_nothing_is_refused(key, row):
    with pytest.raises(BadInput, match=f'"{key}" would do nothing here'):
        read_power(row)


def fallen_troll(**ada):
    play = duel(TROLL, hp=4, ada=ada, others=[monster("Rat", (15, 15))])
    return play.act("Ada", "attack", "Beast", (10, 5, 12))


@rule("powers.regeneration")
def test_a_fire_ball_keeps_a_fallen_troll_down():
    play = fallen_troll(cls="elf", memorised=["fire ball"]).act("Ada", "cast-spell-area", at=(9, 4))
    assert "Beast burns, and will not rise." in play.log and "mending" not in play["Beast"].conditions


@rule("powers.regeneration")
def test_a_player_in_the_fog_can_burn_a_troll_that_was_never_seen_to_mend():
    game = Game.of(fallen_troll(oil=1).battle, 0)
    assert refusal(Knowledge(game, solo=True).view().masked(game.scene), Action("burn", 0, 1)) is None


@rule("powers.regeneration")
def test_the_players_screen_does_not_tell_that_a_fallen_troll_will_rise():
    game = Game.of(fallen_troll().battle, 0)
    assert "mending" in game.scene[1].conditions and not Knowledge(game).view().scene[1].conditions


@rule("powers.regeneration")
def test_a_troll_that_is_left_alone_mends_all_but_its_burns():
    troll = monster("Troll", (5, 4), hp=10, max_hp=30, powers=[TROLL], group="Lair")
    play = Script(battle(man("Ada", (4, 4), weapon="torch"), troll, rules="classic"))
    game = Game.of(play.act("Ada", "attack", "Troll", (10, 4)).battle, 0)
    game.fight()
    group_orders.parley(game, "Lair")
    game.explore()
    assert named(game, "Troll").hp == 30 - 4


@rule("dungeon.waiting")
@pytest.mark.parametrize(("hd", "after"), [("1", "waiting"), ("6", "able")])
def test_a_spell_wakes_a_waiting_group_unless_it_leaves_none_standing(hd, after):
    game = level_game(caster("sleep"), waiting("Orc", (8, 3), 1), waiting("Chief", (8, 4), 1, hd=hd))
    game.act(Action("cast-spell-area", 0, at=(8, 3)))
    assert "asleep" in named(game, "Orc").conditions and statuses(game)["Chief"] == after


def test_the_odds_of_an_area_count_those_who_wait():
    game = level_game(caster("fire ball"), waiting("Orc", (8, 3), 1, hp=1))
    orc = finish(fates(game.scene, Action("cast-spell-area", 0, at=(8, 3))))[1]
    assert orc.kill == 1 - Fraction(1, 6) * Fraction(5, 20)  # it lives only if it saves against a 1


@rule("dungeon.experience")
def test_a_charmed_foe_is_overcome_and_guards_no_treasure_and_takes_no_share():
    spell = {"name": "beguile", "powers": [{"range": 60, "does": "charm"}]}
    bandit = man("Bandit", (8, 3), side="foes", group="Room 1", waiting=True)
    game = level_game(caster(spell), bandit, room=[{"name": "Room 1", "gold": 100}], dice=((6, 6), (6, 1)))
    game.fight()
    game.act(Action("cast-spell", 0, 1))
    total = evening_total(game)
    assert (total.xp, total.gold, [(each.name, share) for each, _, share in total.shares]) == (10, 100, [("Ada", 110)])


@rule("dungeon.clock")
def test_each_member_has_one_try_at_a_door_even_after_an_export():
    game = level_game(man("Ada", (1, 7)))
    exploring.listen(game, 0)
    game = Game.of(read_encounter(encounter_text(game.battle)), 0)
    with pytest.raises(Illegal, match="one try"):
        exploring.listen(game, 0)
    exploring.listen(game, 1)


@rule("dungeon.clock")
def test_a_secret_door_that_was_missed_is_not_found_from_the_next_square():
    game = level_game(man("Ada", (23, 7)), dice=((6, 6), (6, 1)))
    exploring.search(game)
    with pytest.raises(Illegal, match="one try"):
        exploring.search(game)
    exploring.march(game, (24, 7))
    exploring.search(game)
    assert game.battle.map.doors[2].secret and game.battle.clock.turns == 2


@rule("classes.turning")
@pytest.mark.parametrize(("rolled", "turned"), [(6, True), (1, False)])
def test_turning_reaches_waiting_undead_and_wakes_them(rolled, turned):
    bones = [waiting(f"Bones {room}", at, room, kinds=["undead"]) for room, at in ((1, (8, 3)), (2, (11, 3)))]
    game = level_game(man("Ada", (7, 3), cls="cleric"), *bones, dice=((6, rolled), (6, rolled)))
    game.explore()
    game.act(Action("turn-undead", 0))
    assert ("fleeing" in named(game, "Bones 1").conditions) is turned
    assert statuses(game) == {"Ada": "able", "Bones 1": "able", "Bones 2": "waiting"}
    assert refusal(game.scene, Action("turn-undead", 0))


@rule("dungeon.experience")
def test_an_export_keeps_what_earlier_fights_earned_and_counts_nobody_twice():
    orcs = waiting("Orc 1", (8, 3), 1), waiting("Orc 2", (8, 4), 1, conditions=["asleep"])
    game = level_game(caster(), *orcs, waiting("Rat", (14, 3), 2), room=[{"name": "Room 1", "gold": 100}])
    game.fight()
    game.edit(*with_hit_points(game.scene, 1, "0"))
    for _ in range(2):
        game = Game.of(read_encounter(encounter_text(with_earnings_noted(game))), 0)
        assert (evening_total(game).xp, evening_total(game).gold) == (20, 100)
    game.fight(["Room 2"])
    game.declare("party")
    assert evening_total(game).xp == 20
    assert evening_tables(evening_total(game))[0].rows[0] == ("Earlier fights", "", "20")


@pytest.mark.parametrize("numbers", [False, True])
@pytest.mark.parametrize(
    ("who", "seen"), [("Ada", ["phantasmal force (an image)", "hold portal"]), ("Beast", ["mark"])]
)
def test_the_players_are_not_told_what_an_enemy_has_laid_on_the_ground(who, seen, numbers):
    spells = ["phantasmal force", "hold portal"]
    play = Script(battle(caster(*spells), monster("Beast", (5, 3), memorised=spells)))
    play.act(who, "cast-spell-area", at=(9, 9), number=1).act(who, "cast-spell-area", at=(3, 3), number=2, answers=(2,))
    game = Game.of(read_encounter(encounter_text(play.battle)), 0)
    zones = Knowledge(game, numbers=numbers).view().battle.zones
    assert [each.power.called for each in zones] == seen and (who == "Ada" or not zones[0].power.text)


@rule("powers.charm")
def test_a_charmed_monster_stays_with_the_party_when_its_room_parleys():
    spell = {"name": "beguile", "powers": [{"range": 60, "does": "charm"}]}
    game = level_game(caster(spell), waiting("Orc 1", (8, 3), 1), waiting("Orc 2", (8, 4), 1), dice=((6, 6), (6, 1)))
    game.fight()
    game.act(Action("cast-spell", 0, 1))
    group_orders.parley(game, "Room 1")
    assert statuses(game) == {"Ada": "able", "Orc 1": "able", "Orc 2": "waiting"}


@rule("dungeon.clock")
def test_the_party_cannot_march_off_with_one_who_is_stuck():
    game = level_game(man("Ada", (1, 7)), man("Bo", (1, 8), conditions=[{"name": "stuck", "turns": 1}]))
    with pytest.raises(Illegal, match="Bo is stuck fast"):
        exploring.march(game, (5, 8))
    exploring.pass_turn(game)
    exploring.march(game, (5, 8))
    assert named(game, "Bo").at[0] == 5


@rule("dungeon.experience")
def test_undead_that_are_turned_are_overcome_if_the_fight_ends_while_they_run():
    ghoul = monster("Ghoul", (8, 3), hd="2", kinds=["undead"], xp=25)
    game = level_game(man("Ada", (2, 3), cls="cleric", level=3), ghoul, dice=((6, 6), (6, 1)))
    game.fight()
    game.act(Action("turn-undead", 0))  # at level 3 it needs no roll against 2 hit dice
    game.declare("party")
    assert evening_total(game).xp == 25


def test_a_dead_monster_is_not_tied_to_the_victim_that_it_clung_to():
    play = duel({"when": "hit", "does": "cling", "damage": 1}, ada={"hp": 20}, hp=1, attacks=["1"])
    play.act("Beast", "attack", "Ada", (19,))
    assert victim_of(play.scene, play.scene[1]) == 0
    play.act("Ada", "attack", "Beast", (19, 4))
    assert play.scene[1].down and victim_of(play.scene, play.scene[1]) is None


@rule("dungeon.clock")
def test_the_party_does_not_march_through_a_web():
    web = {"power": {"does": "web", "area": "cube 10"}, "squares": [[8, 7], [8, 8]]}
    game = level_game(man("Ada", (1, 7), weapon="torch"), zone=[web])
    with pytest.raises(Illegal, match="A web is in the way"):
        exploring.march(game, (12, 7))
    exploring.march(game, (7, 7))
    game.act(Action("burn-web", 0))
    exploring.march(game, (12, 7))
    assert named(game, "Ada").at == (12, 7)


@rule("powers.swallow")
def test_oil_does_not_splash_the_swallowed():
    play = duel({"does": "swallow", "damage": "1d6"}, others=[man("Bo", (4, 8), oil=1)], rules="glory")
    play.act("Beast", "attack", "Ada", (10, 1)).act("Bo", "oil", at=(4, 4), answers=(20, 7))
    assert (play["Ada"].hp, play["Beast"].hp) == (19, 13)


@rule("powers.swallow")
def test_flames_on_the_ground_do_not_reach_the_swallowed():
    flames = {"when": "action", "area": "cube 5", "range": 60, "does": "fire", "damage": "1d6", "lasts": "3 rounds"}
    play = duel({"does": "swallow", "damage": "1d6"}, others=[man("Bo", (4, 8), powers=[flames])])
    assert play.act("Beast", "attack", "Ada", (10, 1)).act("Bo", "power-area", at=(4, 4))["Ada"].hp == 19


@rule("powers.regeneration")
def test_flames_that_a_spell_leaves_keep_a_fallen_troll_down():
    flames = {"when": "action", "area": "cube 5", "range": 60, "does": "fire", "damage": "1d6", "lasts": "3 rounds"}
    play = fallen_troll(powers=[flames]).act("Ada", "power-area", at=(5, 4)).fight(*PARTY_FIRST)
    assert "Beast burns, and will not rise." in play.end_turn().end_turn(*PARTY_FIRST).log


@rule("powers.regeneration")
def test_regeneration_that_waits_a_turn_does_not_begin_after_a_round():
    play = duel({"does": "regenerate", "amount": 3, "after": "1 turn"}, hp=10, max_hp=20).fight(*PARTY_FIRST)
    assert play.end_turn().end_turn(*PARTY_FIRST)["Beast"].hp == 10


def held_door(x):
    """What a first-level caster's hold portal leaves on the square before a door of the three rooms."""
    return {"power": {"does": "lock", "area": "cube 5"}, "squares": [[x, 7]], "level": 1}


@pytest.mark.parametrize("deed", [partial(exploring.march, to=(4, 3)), partial(exploring.open_door, number=0)])
def test_the_party_opens_a_held_door_only_with_3_levels_more(deed):
    with pytest.raises(Illegal, match="A spell holds that door"):
        deed(level_game(man("Ada", (1, 7), level=3), zone=[held_door(4)]))
    deed(game := level_game(man("Ada", (1, 7), level=4), zone=[held_door(4)]))
    assert game.battle.map.doors[0].open


@rule("dungeon.waiting")
def test_the_broken_cannot_run_through_a_held_door():
    rat = monster("Rat", (10, 7), conditions=["broken"], group="rats")
    game = level_game(man("Ada", (1, 7)), rat, waiting("Orc", (14, 3), 2), zone=[held_door(14)], dice=((6, 1), (6, 6)))
    game.fight()
    assert (statuses(game)["Rat"], game.battle.map.doors[1].open) == ("surrendered", False)


@rule("morale.check")
@pytest.mark.parametrize(("power", "status"), [({"does": "stuck"}, "surrendered"), ({"does": "swallow"}, "able")])
def test_the_broken_do_not_run_out_of_a_web_or_a_gullet(power, status):
    play = duel({**power, "damage": "1"}, ada={"conditions": ["broken"]}, others=[man("Bo", (15, 15))])
    ada = play.act("Beast", "attack", "Ada", (10, 1)).fight(*PARTY_FIRST)["Ada"]
    assert (ada.at, ada.status) == ((4, 4), status)


@rule("magic.bolt")
def test_no_bolt_is_thrown_in_a_silence():
    hush = {"power": {"does": "silence", "area": "cube 5"}, "squares": [[2, 3]]}
    play = Script(battle(man("Ada", (2, 3), cls="elf"), monster("Orc", (6, 3)), rules="ultrablue", zone=[hush]))
    assert play.refusal("Ada", "bolt", "Orc").text == "Ada is in a silence"


def test_a_web_forgets_a_figure_that_is_removed_since_its_id_is_used_again():
    play = Script(battle(caster("web"), monster("Orc", (4, 3)))).act("Ada", "cast-spell-area", at=(4, 3), answers=(5,))
    assert (play.battle.zones[0].touched, without(play.battle, 1).zones[0].touched) == ((1,), ())
