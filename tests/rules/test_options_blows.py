"""The special blows, and what the packet charges for chores."""

from fractions import Fraction

import pytest

from helpers.scripted import ORDERS, Script, battle, man, monster, odds

rule = pytest.mark.rule
CORES = ("classic", "evade", "ultrablue")
GREAT = {"weapon": "two-handed-sword"}


def pair(ada=None, orc=None, *others, **keys):
    """Ada needs 10 to hit the orc, which needs 10 to hit her. Both save against poison on 12."""
    return battle(man("Ada", (5, 5), **ada or {}), monster("Orc", (6, 5), **orc or {}), *others, **keys)


def until(play, name, verb, target=None, round=1):
    """End turns until the action is possible, and say in which round that was."""
    while play.battle.round < round or play.refusal(name, verb, target):
        assert play.battle.round < 5, play.log
        play.end_turn()
    return play.battle.round


class AdaFirst(Script):
    def roll(self, roll):
        if roll.why.startswith("Initiative"):
            return 6 if roll.why.endswith(("Party", "Ada")) else 1
        return super().roll(roll)


def melee(start):
    play = AdaFirst(start).fight()
    until(play, "Ada", "attack", "Orc")
    return play


@rule("options.feint")
def test_a_feint_trades_a_point_of_damage_for_one_to_hit():
    answer = odds(pair(drop=["criticals"]), "Ada", "Orc", "feint")
    assert answer["hit"] == Fraction(12, 20)
    assert answer["damage"] == {0: Fraction(2, 5), 1: Fraction(1, 5), **dict.fromkeys((2, 3, 4, 5), Fraction(1, 10))}


@rule("options.feint")
def test_a_monster_feints_with_its_whole_routine():
    play = Script(pair(orc={"attacks": ["1d4", "1d8"]})).act("Orc", "feint", "Ada", (9, 4, 9, 8))
    assert play["Ada"].hp == 20 - 3 - 7


@rule("options.feint")
def test_a_feint_that_glances_still_deals_its_glance_damage():
    start = pair({"weapon_plus": 2}, rules="ultrablue", add=["options.feint"])
    assert Script(start).act("Ada", "feint", "Orc", (2,))["Orc"].hp == 20 - (1 + 2 - 1)


@rule("options.feint")
@pytest.mark.parametrize("order", ORDERS)
def test_there_is_one_melee_option_an_action(order):
    play = melee(pair(None, None, man("Bo", (6, 6), "N"), add=[order])).act("Ada", "feint", "Orc", (1,))
    assert all(play.refusal("Ada", verb, "Orc") for verb in ("feint", "kick", "attack"))


@rule("options.feint")
def test_a_bow_cannot_feint():
    assert not odds(pair({"weapon": "bow"}), "Ada", "Orc", "feint")["legal"]


@rule("options.kick")
@pytest.mark.parametrize("core", CORES)
def test_a_kick_deals_exactly_one_and_takes_nothing_from_the_weapon(core):
    start = pair({"weapon_plus": 3, "weapon_notches": 2}, rules=core, add=["options.kick"])
    assert odds(start, "Ada", "Orc", "kick")["damage"] == {0: Fraction(7, 20), 1: Fraction(13, 20)}


@rule("options.kick")
def test_strength_and_a_natural_twenty_add_nothing_to_a_kick():
    assert Script(pair({"str": 18})).act("Ada", "kick", "Orc", (20,))["Orc"].hp == 19


@rule("options.kick")
def test_a_halberdier_kicks_only_an_adjacent_enemy():
    start = pair({"weapon": "halberd"}, None, monster("Far", (7, 4)))
    assert [odds(start, "Ada", name, "kick")["legal"] for name in ("Orc", "Far")] == [True, False]


@rule("options.slam")
def test_a_slam_deals_one_and_pushes_with_no_free_attack():
    play = melee(pair({"shield": "small"})).act("Ada", "slam", "Orc", (7,))
    assert (play["Orc"].hp, play["Orc"].at) == (19, (7, 5))


@rule("options.slam")
@pytest.mark.parametrize(
    ("orc", "others", "plan"),
    [({}, [], {"walls": [[7, 0, 7, 9]]}), ({}, [monster("Mate", (7, 5))], {}), ({"size": 2}, [], {})],
    ids=["wall", "figure", "large"],
)
def test_a_slam_can_hurt_without_pushing(orc, others, plan):
    play = Script(pair({"shield": "small"}, orc, *others, map=plan)).act("Ada", "slam", "Orc", (7,))
    assert (play["Orc"].hp, play["Orc"].at) == (19, (6, 5))


@rule("options.slam")
def test_a_slam_that_glances_does_nothing():
    play = Script(pair({"shield": "small"}, rules="ultrablue", add=["options.slam"])).act("Ada", "slam", "Orc", (6,))
    assert (play["Orc"].hp, play["Orc"].at) == (20, (6, 5))


@rule("options.slam")
def test_a_slam_needs_a_shield():
    assert odds(pair(), "Ada", "Orc", "slam")["reason"] == "Needs a shield"


@rule("options.head-butt")
def test_a_head_butt_is_at_minus_one_and_deals_nothing():
    answer = odds(pair(orc={"humanoid": True}), "Ada", "Orc", "head-butt")
    assert (answer["hit"], answer["damage"]) == (Fraction(1, 2), {0: 1})


@rule("options.head-butt")
@pytest.mark.parametrize("orc", [{}, {"humanoid": True, "size": 2}])
def test_a_head_butt_needs_a_man_sized_humanoid(orc):
    assert odds(pair(orc=orc), "Ada", "Orc", "head-butt")["reason"] == "Needs a man-sized humanoid"


@rule("options.head-butt")
@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(("save", "round"), [(11, 2), (12, 1)])
def test_a_failed_save_against_a_head_butt_loses_the_next_attack(order, save, round):
    play = melee(pair(orc={"humanoid": True}, add=[order])).act("Ada", "head-butt", "Orc", (11, save))
    assert until(play, "Orc", "attack", "Ada") == round


@rule("options.head-butt")
@pytest.mark.parametrize("orc", [{"powers": [{"does": "proof", "by": ["silver"]}]}, {"immune": ["bludgeon"]}])
def test_a_head_butt_does_not_stun_what_a_blow_cannot_harm(orc):
    play = melee(pair(orc={"humanoid": True, **orc})).act("Ada", "head-butt", "Orc", (11,))
    assert play["Orc"].attacks_left == 1 and "The butt does Orc no harm." in play.log


@rule("options.head-butt")
def test_a_butted_monster_loses_one_attack_of_its_routine():
    play = melee(pair(orc={"humanoid": True, "attacks": ["1d4"] * 3})).act("Ada", "head-butt", "Orc", (11, 1))
    assert play["Orc"].attacks_left == 2


@rule("options.disarm")
def test_a_failed_save_drops_the_weapon_in_the_targets_square():
    play = Script(pair(orc={"weapon": "axe"})).act("Ada", "disarm", "Orc", (12, 11))
    assert (play["Orc"].weapon, play["Orc"].hp) == (None, 20)
    assert [(each.at, each.weapon.kind) for each in play.battle.dropped] == [((6, 5), "axe")]


@rule("options.disarm")
@pytest.mark.parametrize("dice", [(11,), (12, 12), (20, 12)])
def test_a_miss_or_a_save_keeps_the_weapon(dice):
    orc = Script(pair(orc={"weapon": "axe"})).act("Ada", "disarm", "Orc", dice)["Orc"]
    assert (orc.weapon.kind, orc.hp) == ("axe", 20)


@rule("options.disarm")
def test_claws_cannot_be_disarmed():
    assert odds(pair(), "Ada", "Orc", "disarm")["reason"] == "Orc holds no weapon"


@rule("options.dual-wield")
def test_each_of_two_weapons_strikes_at_minus_three_with_its_own_dice_and_plus():
    start = pair({"off_hand": "dagger +1"}, rules="evade", add=["options.dual-wield"])
    assert Script(start).act("Ada", "dual-wield", "Orc", (13, 8, 12, 4))["Orc"].hp == 20 - 8 - 5
    assert Script(start).act("Ada", "dual-wield", "Orc", (12, 11))["Orc"].hp == 20


@rule("options.dual-wield")
@pytest.mark.parametrize("ada", [{}, {"weapon": "none", "off_hand": "dagger"}, {**GREAT, "off_hand": "dagger"}])
def test_two_weapons_need_one_in_each_hand(ada):
    assert odds(pair(ada), "Ada", "Orc", "dual-wield")["reason"] == "Needs two weapons"


@rule("options.sunder")
def test_a_sunder_adds_one_to_hit_and_damage():
    assert Script(pair(GREAT)).act("Ada", "sunder", "Orc", (9, 4))["Orc"].hp == 15


@rule("options.sunder")
@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("dice", [(2,), (15, 1)])
def test_a_sunder_loses_the_attackers_next_attack_hit_or_miss(order, dice):
    play = melee(pair(GREAT, add=[order])).act("Ada", "sunder", "Orc", dice)
    assert until(play, "Ada", "attack", "Orc") == 3


@rule("options.evade")
@pytest.mark.parametrize("order", ORDERS)
def test_the_round_lost_to_a_sunder_can_be_spent_evading(order):
    play = melee(pair(GREAT, add=[order])).act("Ada", "sunder", "Orc", (2,))
    assert until(play, "Ada", "evade", round=2) == 2


@pytest.mark.parametrize("verb", [pytest.param(verb, marks=rule(f"options.{verb}")) for verb in ("sunder", "sweep")])
def test_a_great_swing_needs_a_two_handed_weapon(verb):
    assert odds(pair(), "Ada", "Orc", verb)["reason"] == "Needs a two-handed weapon"


@rule("options.sweep")
def test_a_sweep_rolls_at_minus_three_for_each_enemy_in_front():
    others = monster("Left", (6, 4)), monster("Right", (6, 6)), monster("Flank", (5, 4), "S")
    play = Script(pair(GREAT, None, *others)).act("Ada", "sweep", "Orc", (13, 1, 12, 13, 3))
    assert [play[name].hp for name in ("Orc", "Left", "Right", "Flank")] == [19, 20, 17, 20]


@rule("options.sweep")
def test_a_halberd_sweeps_three_at_most_and_only_at_its_own_range():
    row = [monster(f"Orc {y}", (7, y)) for y in range(3, 8)]
    play = Script(battle(man("Ada", (5, 5), weapon="halberd"), *row)).act("Ada", "sweep", "Orc 5", (13, 1) * 3)
    assert [play[f"Orc {y}"].hp for y in range(3, 8)] == [20, 19, 19, 19, 20]


@rule("options.sweep")
def test_a_sweep_spares_allies():
    assert Script(pair(GREAT, None, man("Bo", (6, 4), "N"))).act("Ada", "sweep", "Orc", (13, 1))["Bo"].hp == 20


@rule("options.sweep")
def test_a_fatal_riposte_ends_a_sweep():
    start = pair({**GREAT, "hp": 1}, None, monster("Left", (6, 4)), add=["order.sides"])
    play = Script(start).fight(1, 6).act("Orc", "hold").end_turn()
    assert play.act("Ada", "sweep", "Orc", (2, "Riposte", 15, 1))["Ada"].down


@rule("options.swap")
def test_a_swap_costs_one_attack_and_leaves_the_move():
    play = Script(pair({"spare": ["mace"]}, add=["order.sides"])).fight(6, 1).act("Ada", "swap")
    assert (play["Ada"].weapon.kind, play["Ada"].spare[0].kind) == ("mace", "sword")
    assert play.refusal("Ada", "attack", "Orc")
    assert not play.refusal("Ada", "move", at=(3, 5))


@rule("options.swap")
def test_a_monster_can_swap_with_the_last_attack_of_its_routine():
    play = Script(pair(orc={"attacks": ["1d4"] * 2, "spare": ["club"]}, add=["order.sides"])).fight(1, 6)
    assert play.act("Orc", "one-attack", "Ada", (1,)).act("Orc", "swap")["Orc"].weapon.kind == "club"


def disarmed(order):
    play = melee(pair(orc={"weapon": "axe", "humanoid": True}, add=[order])).act("Ada", "disarm", "Orc", (12, 1))
    until(play, "Orc", "retrieve")
    return play


@rule("options.retrieve")
@pytest.mark.parametrize("order", ORDERS[1:])
def test_picking_up_costs_the_move_as_well_as_the_action(order):
    play = disarmed(order).act("Orc", "retrieve")
    assert (play["Orc"].weapon.kind, play.battle.dropped, play.battle.round) == ("axe", (), 2)


@rule("options.retrieve")
def test_nothing_can_be_picked_up_after_moving():
    play = disarmed("order.sides").act("Orc", "move", at=(6, 6), answers=(1,))
    assert play.refusal("Orc", "retrieve").text == "It takes the whole round"


@rule("options.use-item")
@pytest.mark.parametrize("order", ORDERS)
def test_a_potion_heals_is_counted_and_costs_the_round(order):
    ada = {"hp": 5, "max_hp": 20, "items": [{"name": "potion", "count": 2, "heals": "1d6+1"}]}
    play = Script(pair(ada, add=[order])).fight(6, 1)
    until(play, "Ada", "use-item")
    ada = play.act("Ada", "use-item", answers=(7,))["Ada"]
    assert (ada.hp, ada.items[0].count, ada.spent.move, ada.attacks_left) == (12, 1, True, 0)


@rule("options.use-item")
def test_an_item_can_hurt_an_adjacent_enemy():
    play = Script(pair({"items": [{"name": "acid", "hurts": "1d8"}]})).act("Ada", "use-item", "Orc", (8,))
    assert (play["Orc"].hp, play["Ada"].items) == (12, ())


@pytest.mark.rule("options.swap")
def test_putting_a_weapon_away_frees_the_hands_for_a_grapple():
    play = Script(battle(man("Ada", (5, 5)), monster("Orc", (6, 5))))
    assert play.refusal("Ada", "grapple", "Orc")
    play.act("Ada", "put-away")
    assert play.refusal("Ada", "grapple", "Orc") is None and str(play["Ada"].spare[0]) == "sword"
    assert play.events[0].rules == ("options.swap",)
