from fractions import Fraction

import pytest
from msgspec.structs import replace

from helpers.scripted import Script, battle, man, monster, odds
from outflank.core.engine import hooks
from outflank.core.model.battle import Modifier
from outflank.core.play.game.game import Game

rule = pytest.mark.rule
AL, ORC, FAR = man("Al", (5, 5)), monster("Orc", (6, 5)), monster("Far", (19, 19))


def classic(*figures, **keys):
    return battle(*figures, rules="classic", **keys)


def fight(*figures, **keys):
    """The party's turn in the first round."""
    return Script(classic(*figures, **keys)).fight(6, 1)


def blow(al=None, bo=None, **keys):
    """Al's odds against Bo, a man who faces him."""
    return odds(classic(AL | (al or {}), man("Bo", (6, 5), "W", "foes") | (bo or {}), **keys), "Al", "Bo")


def claws(**keys):
    return odds(classic(AL, ORC | keys), "Orc", "Al")


def can_go(play, at):
    return play.refusal("Al", "move", at=at) is None


@rule("base.abilities")
@pytest.mark.parametrize(
    ("scores", "bonus"),
    [([3], -3), ([4, 5], -2), ([6, 8], -1), ([9, 12], 0), ([13, 15], 1), ([16, 17], 2), ([18], 3)],
)
def test_a_score_gives_its_modifier(scores, bonus):
    assert {blow(bo={"dex": score})["defence"] for score in scores} == {10 + bonus}


@rule("base.abilities")
def test_monsters_have_no_ability_modifiers():
    assert claws(str=18)["modifiers"] == {}


@rule("base.attack-bonus")
@pytest.mark.parametrize(
    ("calling", "every"),
    [("fighter", 3), ("dwarf", 3), ("elf", 3), ("halfling", 3), ("cleric", 4), ("thief", 4), ("magic-user", 5)],
)
def test_a_class_climbs_at_its_own_pace(calling, every):
    levels = (every, every + 1, 2 * every + 1, 4 * every, 4 * every + 1, 36)
    found = [sum(blow({"class": calling, "level": level})["modifiers"].values()) for level in levels]
    assert found == [0, 2, 5, 7, 9, 9]


@rule("base.attack-bonus")
def test_a_normal_man_attacks_at_minus_one():
    assert blow({"class": "normal-man"})["hit"] == Fraction(1, 2)


@rule("base.attack-bonus")
def test_a_monster_attacks_by_its_hit_dice_and_a_plus_counts_as_the_next():
    table = {"1/2": 0, "1-1": 0, "1+1": 1, "4+1": 4, "7": 6, "7+1": 7, "9": 7, "10": 8, "21": 13, "22": 14, "40": 14}
    assert {hd: sum(claws(hd=hd)["modifiers"].values()) for hd in table} == table


@rule("base.attack-bonus")
def test_a_stated_thac0_overrides():
    assert claws(hd="9", thac0=17)["modifiers"] == {"base.attack-bonus": 2}


def saves(figure):
    scene = Script(classic(figure)).scene
    kinds = ("poison", "wands", "paralysis", "breath", "spells")
    return "/".join(str(scene.rules.one(hooks.SAVE)(scene, scene[0], kind).need) for kind in kinds)


STOUT = {1: "8/9/10/13/12", 4: "6/7/8/10/10", 7: "4/5/6/7/8", 10: "2/3/4/4/6"}
SAVES = {
    "normal-man": {1: "14/15/16/17/18"},
    "fighter": {1: "12/13/14/15/16", 4: "10/11/12/13/14", 7: "8/9/10/10/12", 10: "6/7/8/8/10", 13: "4/5/6/5/8"}
    | {16: "2/3/4/3/6", 19: "2/2/2/2/4", 22: "2/2/2/2/2"},
    "cleric": {1: "11/12/14/16/15", 5: "9/10/12/14/12", 9: "6/7/9/11/9", 13: "3/5/7/8/7"},
    "thief": {1: "13/14/13/16/15", 5: "12/13/11/14/13", 9: "10/11/9/12/10", 13: "8/9/7/10/8"},
    "magic-user": {1: "13/14/13/16/15", 6: "11/12/11/14/12", 11: "8/9/8/11/8"},
    "dwarf": STOUT,
    "halfling": STOUT,
    "elf": {1: "12/13/13/15/15", 4: "10/11/11/13/12", 7: "8/9/9/10/10", 10: "6/7/8/8/8"},
}


@rule("base.saves")
@pytest.mark.parametrize("calling", SAVES)
def test_a_class_saves_by_its_table(calling):
    rows = SAVES[calling]
    for level in {30, *rows, *(max(1, first - 1) for first in rows)}:
        assert saves(AL | {"class": calling, "level": level}) == rows[max(first for first in rows if first <= level)]


@rule("base.saves")
def test_a_monster_saves_as_a_fighter_of_its_hit_dice_unless_it_says_otherwise():
    found = [saves(ORC | keys) for keys in ({"hd": "4"}, {"hd": "3+1"}, {"hd": "1/2"}, {"save_as": "cleric 5"})]
    assert found == ["10/11/12/13/14", "12/13/14/15/16", "14/15/16/17/18", "9/10/12/14/12"]


@rule("base.magic-gear")
def test_a_magic_weapon_adds_to_hit_and_damage():
    found = blow({"weapon_plus": 2})
    assert found["hit"] == Fraction(13, 20) and list(found["damage"]) == [0, 3, 4, 5, 6, 7, 8]


@rule("base.magic-gear")
def test_magic_armor_always_adds_and_a_magic_shield_only_when_the_shield_counts():
    gear = {"armor": "chain", "armor_plus": 1, "shield": "small", "shield_plus": 2}
    assert [blow(bo=gear | {"facing": way})["defence"] for way in "WE"] == [18, 15]


@rule("base.shield")
def test_a_shield_counts_in_front_and_on_the_flank_but_not_behind():
    assert [blow(bo={"shield": "small", "facing": way})["defence"] for way in "WNE"] == [11, 11, 10]


@rule("base.shield")
@pytest.mark.parametrize(("dex", "defence"), [(18, 10), (3, 7)])
def test_the_defenseless_lose_the_shield_and_a_dex_bonus_but_keep_a_penalty(dex, defence):
    assert blow(bo={"shield": "small", "dex": dex, "conditions": ["defenseless"]})["defence"] == defence


@rule("base.shield")
def test_a_stated_ac_is_the_whole_defence():
    assert blow(bo={"ac": 5, "shield": "small", "armor": "plate", "armor_plus": 1, "dex": 18})["defence"] == 14


@rule("base.weapon-dice")
@pytest.mark.parametrize(("weapon", "usual", "own"), [("dagger", 6, 4), ("two-handed-sword", 6, 10), ("none", 2, 2)])
def test_weapons_deal_a_d6_unless_damage_is_variable(weapon, usual, own):
    found = [blow({"weapon": weapon}, settings={"base.variable-damage": each}) for each in ("off", "on")]
    assert [max(each["damage"]) for each in found] == [usual, own]


@rule("base.weapon-dice")
def test_a_monster_makes_its_whole_routine_unless_it_holds_a_weapon():
    routine = ["1d3", "1d3", "2d4+1"]
    assert claws(attacks=routine)["damage"][15] == Fraction(11, 20) ** 3 / (3 * 3 * 16)
    assert max(claws(attacks=routine, weapon="club")["damage"]) == 6


@rule("base.weapon-dice")
def test_attacks_left_when_a_target_falls_go_to_another():
    play = fight(
        ORC | {"side": "party", "attacks": ["1d3", "1d8"]},
        *(man(n, (5, y), side="foes", hp=3) for n, y in (("Al", 5), ("Bo", 6))),
        FAR,
    )
    play.act("Orc", "attack", "Al", [15, 3]).act("Orc", "attack", "Bo", [15, 8])
    assert play["Al"].down and play["Bo"].down


@rule("base.weapon-dice")
def test_a_monster_that_throws_its_weapon_has_no_claws_left_that_round():
    play = fight(monster("Ape", (0, 0), side="party", weapon="spear", attacks=["1d4"] * 3), monster("Orc", (3, 0)))
    assert play.act("Ape", "attack", "Orc", [2])["Ape"].attacks_left == 0


def shot(squares, weapon="bow", plan=None, **keys):
    figures = man("Al", (0, 0), weapon=weapon, **keys), monster("Orc", (squares, 0), "E")
    return odds(classic(*figures, map={"width": 40, **(plan or {})}), "Al", "Orc")


@rule("base.missiles")
def test_short_range_is_plus_one_and_long_minus_one():
    assert [shot(squares)["hit"] * 20 for squares in (2, 10, 11, 20, 21, 30)] == [12, 12, 11, 11, 10, 10]


@rule("base.missiles")
def test_there_is_no_shot_at_an_adjacent_target_past_long_range_or_without_ammunition():
    assert [found["legal"] for found in (shot(1), shot(31), shot(5, ammo=0))] == [False] * 3


@rule("base.missiles")
def test_cover_counts_against_missiles_only():
    plan = {"cover": [{"area": [1, 0, 20, 1], "penalty": 3}]}
    assert (shot(11, plan=plan)["hit"] * 20, shot(1, "sword", plan)["hit"] * 20) == (8, 11)


@rule("base.missiles")
def test_the_referee_can_give_cover_to_one_shot():
    play = Script(classic(AL | {"weapon": "bow"}, FAR))
    play.act("Al", "attack", "Far", [11], modifiers=(Modifier("base.missiles", "Cover", -2),))
    assert "Al misses Far (bow): 11 − 2 cover = 9, needed 10." in play.log


@rule("base.missiles")
def test_a_shot_uses_an_arrow():
    assert Script(classic(AL | {"weapon": "bow", "ammo": 3}, FAR)).act("Al", "attack", "Far", [2])["Al"].ammo == 2


@rule("base.missiles")
def test_thrown_weapons_are_counted_and_can_be_gathered_from_the_targets_square():
    play = Script(classic(AL | {"weapon": "javelin", "weapon_count": 2}, monster("Orc", (8, 5))))
    assert play.act("Al", "attack", "Orc", [2]).act("Al", "attack", "Orc", [2])["Al"].weapon is None
    play.act("Al", "move", at=(7, 5)).act("Al", "retrieve").act("Al", "retrieve")
    assert play["Al"].weapon.count == 2 and not play.battle.dropped


@rule("base.round")
@pytest.mark.parametrize(
    ("keys", "squares"),
    [
        ({}, 8),
        ({"armor": "leather"}, 6),
        ({"armor": "lamellar"}, 4),
        ({"armor": "plate"}, 4),
        ({"move": 15}, 3),
        ({"armor": "plate", "conditions": ["mounted"]}, 12),
        ({"move": 30, "conditions": ["mounted"]}, 12),
        ({"move": 80, "conditions": ["mounted"]}, 16),
    ],
)
def test_speed_goes_by_armor_unless_it_is_stated_or_the_figure_rides(keys, squares):
    play = fight(man("Al", (0, 0), **keys), FAR)
    assert (can_go(play, (squares, 0)), can_go(play, (squares + 1, 0))) == (True, False)


@rule("base.round")
def test_a_figure_has_one_action_and_a_fresh_one_next_round():
    play = fight(AL, ORC).act("Al", "attack", "Orc", [2])
    assert play.refusal("Al", "attack", "Orc").text == "Al has acted this round"
    assert play.end_turn().end_turn(6, 1).refusal("Al", "attack", "Orc") is None


@rule("base.round")
def test_acting_ends_a_move_that_has_begun_but_not_one_that_has_not():
    figures = AL | {"weapon": "bow"}, man("Bo", (0, 0)), FAR
    assert can_go(fight(*figures).act("Al", "attack", "Far", [2]), (5, 7))
    assert not can_go(fight(*figures).act("Al", "move", at=(5, 6)).act("Al", "attack", "Far", [2]), (5, 7))


@rule("base.round")
def test_the_prone_cannot_attack_or_walk_and_standing_costs_the_move():
    play = fight(AL | {"conditions": ["prone"]}, ORC)
    assert play.refusal("Al", "attack", "Orc") and not can_go(play, (4, 5))
    play.act("Al", "stand")
    assert play.refusal("Al", "attack", "Orc") is None and not can_go(play, (4, 5))


@rule("base.round")
def test_changing_weapons_costs_the_action():
    play = fight(AL | {"spare": ["mace"]}, ORC).act("Al", "swap")
    assert (play["Al"].weapon.kind, play["Al"].spare[0].kind) == ("mace", "sword")
    assert play.refusal("Al", "attack", "Orc")


@rule("base.round")
def test_an_item_costs_the_action_is_used_up_and_heals_no_more_than_was_lost():
    play = fight(AL | {"hp": 17, "max_hp": 20, "items": [{"name": "potion", "heals": "1d6"}]}, ORC)
    play.act("Al", "use-item", answers=[6])
    assert (play["Al"].hp, play["Al"].items) == (20, ()) and play.refusal("Al", "attack", "Orc")


@rule("base.round")
def test_working_a_door_costs_the_action_and_needs_a_figure_beside_it():
    play = fight(AL, man("Bo", (0, 0)), ORC, map={"doors": [{"wall": [6, 5, 6, 6]}]})
    assert play.refusal("Bo", "door")
    assert play.act("Al", "door").battle.map.doors[0].open and play.refusal("Al", "attack", "Orc")


@rule("base.round")
def test_a_door_cannot_be_shut_on_a_large_figure():
    plan = {"doors": [{"wall": [6, 5, 6, 8], "open": True}]}
    assert fight(AL, monster("Ogre", (5, 6), size=2), map=plan).refusal("Al", "door").text == "Ogre is in the doorway"


@rule("base.round")
def test_a_lost_attack_takes_one_of_a_monsters_routine():
    start = classic(AL, ORC | {"attacks": ["1d3", "1d8"]})
    play = Script(replace(start, figures=(start.figures[0], replace(start.figures[1], attacks_owed=1)))).fight(1, 6)
    assert play.act("Orc", "attack", "Al", [15, 8])["Al"].hp == 12


@rule("base.retreat")
def test_a_withdrawal_at_half_speed_keeps_the_action_and_gives_nothing_away():
    play = fight(AL | {"weapon": "bow"}, ORC).act("Al", "move", at=(1, 5))
    assert "Al withdraws from melee." in play.log and "running" not in play["Al"].conditions
    assert play.refusal("Al", "attack", "Orc") is None


@rule("base.retreat")
def test_a_run_costs_the_action_and_the_shield_and_two_to_be_hit_until_the_next_turn():
    play = fight(AL | {"shield": "small", "weapon": "javelin"}, ORC, monster("Archer", (0, 19), weapon="bow"))
    play.act("Al", "move", at=(0, 5), facing=4)
    running = odds(play.battle, "Archer", "Al")
    assert play.refusal("Al", "attack", "Orc") and (running["modifiers"], running["defence"]) == (
        {"base.retreat": 2},
        10,
    )
    play.end_turn().end_turn(1, 6)
    assert odds(play.battle, "Archer", "Al")["defence"] == 10
    assert odds(play.end_turn().battle, "Archer", "Al")["defence"] == 11


@rule("base.retreat")
def test_a_withdrawal_in_parts_becomes_a_run_past_half_speed():
    play = fight(AL, ORC).act("Al", "move", at=(2, 5)).act("Al", "move", at=(0, 5))
    assert "running" in play["Al"].conditions


@rule("base.retreat")
def test_a_figure_that_has_attacked_can_withdraw_but_not_run():
    play = fight(AL, ORC).act("Al", "attack", "Orc", [2])
    assert (can_go(play, (1, 5)), can_go(play, (0, 5))) == (True, False)


@rule("base.helpless")
def test_melee_hits_the_defenseless_without_a_roll_but_a_missile_needs_one():
    asleep = ORC | {"conditions": ["defenseless"]}
    assert Script(classic(AL, asleep)).act("Al", "attack", "Orc", [4])["Orc"].hp == 16
    assert odds(classic(AL, asleep), "Al", "Orc")["hit"] == 1
    assert odds(classic(man("Al", (0, 5), weapon="bow"), asleep), "Al", "Orc")["hit"] == Fraction(12, 20)


@rule("base.helpless")
def test_the_blind_cannot_attack():
    assert not blow({"conditions": ["blind"]})["legal"]


@rule("base.helpless")
def test_melee_against_the_prone_is_at_plus_two_and_missiles_are_not():
    prone = {"conditions": ["prone"]}
    assert blow(bo=prone)["hit"] * 20 == 13
    assert blow({"weapon": "bow", "at": [0, 5]}, prone)["hit"] * 20 == 12


@rule("base.down")
def test_the_last_side_standing_wins_and_hit_points_stop_at_zero():
    play = fight(AL, ORC | {"hp": 2}).act("Al", "attack", "Orc", [15, 6])
    assert (play["Orc"].hp, play.battle.over, play.battle.winner) == (0, True, "party")
    assert play.refusal("Al", "move", at=(4, 5)).text == "The fight is over"


@rule("base.down")
def test_the_defenseless_do_not_keep_their_side_in_the_fight():
    play = fight(AL, ORC | {"hp": 2}, FAR | {"conditions": ["defenseless"]})
    assert play.act("Al", "attack", "Orc", [15, 6]).battle.winner == "party"


@rule("base.down")
def test_a_hundred_rounds_are_a_draw():
    play = Script(replace(classic(AL, FAR), round=99)).fight(6, 1).end_turn().end_turn()
    assert (play.battle.round, play.battle.over, play.battle.winner) == (100, True, None)


@rule("base.down")
def test_an_edit_after_the_fight_does_not_end_it_again():
    game = Game.of(fight(AL, ORC | {"hp": 2}).act("Al", "attack", "Orc", [15, 6]).battle, 1)
    game.edit("New title", replace(game.battle, title="Won"))
    assert [event.kind for event in game.log] == ["edit"]


@rule("base.retreat")
def test_a_withdrawal_cannot_end_beside_the_enemy_that_it_leaves():
    play = fight(AL, ORC)
    assert [can_go(play, at) for at in ((7, 5), (6, 4), (5, 4), (4, 5), (8, 5))] == [False, False, False, True, True]
    assert play.refusal("Al", "move", at=(7, 5)).text == "A retreat must end further from Orc"


@rule("base.retreat")
def test_a_withdrawal_in_parts_cannot_come_back_and_must_leave_every_engager():
    assert not can_go(fight(AL, ORC).act("Al", "move", at=(5, 3)), (6, 4))
    play = fight(AL, ORC, monster("Wolf", (5, 4), "S"))
    assert [can_go(play, at) for at in ((4, 5), (4, 6))] == [False, True]


@rule("base.retreat")
@pytest.mark.parametrize(("friends", "facing"), [([], 2), ([man("Bo", (5, 6), "NE")], 6)])
def test_an_engager_with_nobody_else_beside_it_keeps_facing_the_mover(friends, facing):
    assert fight(AL, ORC, *friends).act("Al", "move", at=(8, 5))["Orc"].facing == facing


@rule("base.retreat")
def test_one_with_nowhere_to_withdraw_to_has_no_move_to_wait_for():
    play = fight(AL, ORC, map={"walls": [[5, 4, 5, 7], [5, 4, 7, 4], [5, 7, 7, 7], [7, 4, 7, 7]]})
    assert not play.scene.rules.verbs["move"].has_use(play.scene, play["Al"])


@rule("base.harmless")
@pytest.mark.parametrize("rules", ["glory", "evade", "ultrablue", "classic"])
@pytest.mark.parametrize("state", [[], ["mounted", "charging"]])
def test_an_attack_of_0_deals_nothing_whatever_is_rolled_or_added(rules, state):
    found = odds(battle(AL, ORC | {"attacks": ["0"], "conditions": state}, rules=rules), "Orc", "Al")
    assert found["hit"] > 0 and found["damage"] == {0: 1}


@rule("base.harmless")
def test_a_harmless_natural_20_rolls_no_critical_and_harms_no_armor_but_the_next_attack_deals_its_own():
    play = Script(battle(AL | {"armor": "chain"}, ORC | {"attacks": ["0", "2"]})).act("Orc", "attack", "Al", [20, 19])
    assert (play["Al"].hp, play["Al"].armor.damaged) == (18, False)


@rule("base.immunity")
@pytest.mark.parametrize("rules", ["glory", "evade", "ultrablue", "classic"])
def test_an_immunity_to_a_weapon_holds_under_every_rule_set(rules):
    def losses(weapon):
        start = battle(AL | {"weapon": weapon, "str": 18}, ORC | {"immune": ["slash"]}, rules=rules)
        return set(odds(start, "Al", "Orc")["damage"])

    assert losses("sword") == {0} and losses("mace") > {0}


@rule("base.immunity")
@pytest.mark.parametrize(("trait", "lost"), [("immune", 0), ("resistant", 4), ("vulnerable", 18)])
def test_a_resistance_takes_the_whole_blow_with_its_critical(trait, lost):
    assert Script(battle(AL, ORC | {trait: ["slash"]})).act("Al", "attack", "Orc", [20, 5, 4])["Orc"].hp == 20 - lost


@rule("base.immunity")
@pytest.mark.parametrize("verb", ["attack", "kick", "slam", "grapple"])
def test_fists_kicks_slams_and_grapples_bludgeon(verb):
    start = battle(AL | {"weapon": "none", "shield": "small"}, ORC | {"immune": ["bludgeon"]})
    assert odds(start, "Al", "Orc", verb)["damage"] == {0: 1}


@rule("base.immunity")
def test_claws_have_no_type_and_oil_is_fire_without_the_magic_packet():
    proof = {"immune": ["slash", "pierce", "bludgeon"]}
    assert Script(battle(AL | proof, ORC)).act("Orc", "attack", "Al", [15, 4])["Al"].hp == 16
    play = Script(battle(AL | {"oil": 1}, ORC | {"at": [9, 5], "resistant": ["fire"]}))
    assert play.act("Al", "oil", at=(9, 5), answers=[15, 7])["Orc"].hp == 17


@rule("base.round")
@pytest.mark.parametrize(
    ("item", "left"),
    [
        ("lantern", 2),
        ("50 ft rope", 2),
        ("oil lamp", 2),
        ("scroll case", 2),
        ("Potion of speed", 1),
        ("iron spikes", 1),
    ],
)
def test_using_an_item_uses_it_up_only_if_it_is_good_once(item, left):
    play = Script(classic(AL | {"items": [{"name": item, "count": 2}]}, FAR)).act("Al", "use-item")
    assert [each.count for each in play["Al"].items] == [left]
