"""Powers. Ada is a first-level fighter, so her saves are 12, 13, 14, 15 and 16, and a 10 hits her."""

from fractions import Fraction

import pytest

from helpers.scripted import FOES_FIRST, PARTY_FIRST, Script, battle, man, monster, odds
from outflank.core.engine.movement import range_of
from outflank.core.model.gear import Armor, Weapon
from outflank.core.play.odds.actions import odds as exact_odds
from outflank.core.rules.powers.targets import area_of
from outflank.core.work import finish

rule = pytest.mark.rule
GHOUL = {"save": "paralysis", "does": "paralysed", "lasts": "2d4 turns", "except": ["elf", "size 3"]}
SILVER_OR_MAGIC = {"does": "proof", "by": ["silver", "magic"]}
TROLL = {"does": "regenerate", "amount": 3, "after": "3 rounds", "not_by": ["fire", "acid"], "rises": "2d6 rounds"}


def duel(*powers, ada=None, at=(5, 4), others=(), rules="classic", map=None, **beast):
    figures = man("Ada", (4, 4), **(ada or {})), monster("Beast", at, powers=list(powers), **beast), *others
    return Script(battle(*figures, rules=rules, map=map))


def bitten(*powers, rolls, **keys):
    """The beast wins initiative and attacks Ada."""
    return duel(*powers, **keys).fight(*FOES_FIRST).act("Beast", "attack", "Ada", rolls)


def next_round(play, *rolls):
    """Ends turns until the next round, whose beginning takes these rolls."""
    while len(play.battle.turns) > 1:
        play.end_turn()
    return play.end_turn(*rolls)


def effects(play, name="Beast", target="Ada"):
    return finish(exact_odds(play.scene, play.action(name, "attack", target))).effects


@rule("powers.paralysis")
def test_a_failed_save_paralyses_for_turns_and_so_loses_the_fight():
    play = bitten(GHOUL, rolls=(10, 1, 13, 5))
    assert [(each.name, each.rounds, each.in_turns) for each in play["Ada"].applied] == [("paralysed", 300, True)]
    assert play.battle.winner == "foes"
    assert bitten(GHOUL, rolls=(10, 1, 14))["Ada"].able


@rule("powers.paralysis")
@pytest.mark.parametrize("ada", [{"cls": "elf"}, {"immune": ["paralysis"]}])
def test_some_need_no_save(ada):
    assert "Ada is not affected." in bitten(GHOUL, rolls=(10, 1), ada=ada).log


@rule("powers.paralysis")
def test_the_odds_of_paralysis_over_a_routine():
    once = Fraction(11, 20) * Fraction(13, 20)
    assert effects(duel(GHOUL, attacks=["1d3"] * 3)) == {"paralyses": 1 - (1 - once) ** 3}


@rule("powers.rider")
def test_a_rider_goes_only_with_its_own_attacks():
    play = bitten({"attacks": [2], "does": "blind"}, rolls=(10, 1, 9), attacks=["1d6", "1d6"])
    assert "blind" not in play["Ada"].conditions
    assert (
        "blind" in bitten({"attacks": [2], "does": "blind"}, rolls=(9, 10, 1), attacks=["1d6", "1d6"])["Ada"].conditions
    )


@rule("powers.rider")
def test_a_glance_a_cloven_shield_and_a_kick_carry_nothing():
    blinds = {"does": "blind"}
    assert effects(duel(blinds, rules="ultrablue")) == {"blinds": Fraction(11, 20)}
    play = duel(blinds, ada={"shield": "large"}, rules="glory")
    assert not play.act("Beast", "attack", "Ada", (15, 6, "Use the shield", 16))["Ada"].conditions
    kick = duel(blinds, rules="glory", humanoid=True)
    assert "blinds" not in finish(exact_odds(kick.scene, kick.action("Beast", "kick", "Ada"))).effects


@rule("powers.rider")
def test_a_touch_that_deals_no_damage_still_carries_its_power():
    ada = bitten({"does": "blind"}, rolls=(10,), attacks=["0"])["Ada"]
    assert (ada.hp, ada.conditions) == (20, {"blind"})


@rule("powers.poison")
def test_poison_kills_on_a_failed_save():
    sting = {"save": "poison", "does": "kill"}
    assert [bitten(sting, rolls=(10, 2, save))["Ada"].hp for save in (11, 12)] == [0, 18]
    assert odds(duel(sting).battle, "Beast", "Ada")["kill"] == Fraction(11, 20) * Fraction(11, 20)


@rule("powers.poison")
def test_the_slowly_poisoned_fight_on_until_their_time_is_up():
    play = bitten({"save": "poison +2", "does": "kill", "after": "2 rounds"}, rolls=(10, 2, 9))
    assert play["Ada"].able and play["Ada"].doomed and "poisoned" in play["Ada"].conditions
    assert next_round(play, *FOES_FIRST)["Ada"].able
    assert next_round(play)["Ada"].down and "Ada dies of the poison." in play.log


@rule("powers.stone")
def test_stone_counts_as_killed():
    ada = bitten({"save": "paralysis", "does": "stone"}, rolls=(10, 1, 13))["Ada"]
    assert ada.status == "down" and "stone" in ada.conditions


MEDUSA = {"when": "gaze", "save": "paralysis", "does": "stone"}


@rule("powers.gaze")
def test_a_gaze_is_met_only_in_the_front_arc_and_within_30_ft():
    assert duel(MEDUSA, at=(10, 4)).fight(*FOES_FIRST, "Meet its gaze", 13)["Ada"].down
    assert duel(MEDUSA, at=(11, 4)).fight(*FOES_FIRST)["Ada"].able
    assert duel(MEDUSA, ada={"facing": "N"}).fight(*FOES_FIRST)["Ada"].able


@rule("powers.gaze")
def test_averting_the_eyes_is_safe_at_a_price_and_closed_to_the_surprised():
    play = duel(MEDUSA).fight(*FOES_FIRST, "Look away")
    assert odds(play.battle, "Ada", "Beast")["modifiers"] == {"powers.gaze": -4}
    assert odds(play.battle, "Beast", "Ada")["modifiers"] == {"powers.gaze": 2}
    assert "averting" not in next_round(play, *FOES_FIRST, "Meet its gaze", 14)["Ada"].conditions
    assert duel(MEDUSA, ada={"conditions": ["surprised"]}).fight(*FOES_FIRST, 13)["Ada"].down


@rule("powers.drain")
def test_a_drain_takes_a_level_with_its_bonus_and_a_share_of_the_hit_points():
    play = bitten({"does": "drain"}, rolls=(10,), ada={"level": 4, "hp": 18}, attacks=["0"])
    assert (play["Ada"].level, play["Ada"].drained, play["Ada"].hp, play["Ada"].max_hp) == (3, 1, 13, 13)
    assert odds(play.battle, "Ada", "Beast")["modifiers"] == {}
    assert bitten({"does": "drain", "amount": 2}, rolls=(10, 1), ada={"level": 2})["Ada"].down


@rule("powers.drain")
def test_drained_strength_counts_until_it_comes_back():
    play = bitten({"does": "weaken"}, rolls=(10, 1, 10, 1), ada={"str": 10}, attacks=["1d4", "1d4"])
    assert (play["Ada"].score("str"), play["Ada"].bonus("str"), play["Ada"].applied[0].rounds) == (8, -1, 480)


@rule("powers.cling")
def test_a_clinging_monster_needs_no_more_rolls_and_is_carried_along():
    play = bitten({"does": "cling", "damage": "1d3"}, rolls=(10, 1))
    next_round(play, *FOES_FIRST).act("Beast", "attack", "Ada", (3,))
    assert play["Ada"].hp == 16 and play.battle.turn.side == "party"
    play.act("Ada", "move", at=(1, 4))
    assert play.scene.distance(play["Ada"], play["Beast"]) == 1 and "clinging" in play["Beast"].conditions


@rule("powers.cling")
def test_a_python_squeezes_at_once_and_pins_a_smaller_victim():
    play = bitten({"does": "cling", "damage": "2d4", "at_once": True}, rolls=(10, 1, 5), size=2)
    assert (
        play["Ada"].hp == 14 and play.refusal("Ada", "move", at=(3, 4)) and not play.refusal("Ada", "attack", "Beast")
    )


@rule("powers.hug")
@pytest.mark.parametrize(("rolls", "hp"), [((10, 1, 10, 1, 9, 2), 9), ((10, 1, 9, 10, 1), 18)])
def test_a_hug_needs_both_paws(rolls, hp):
    hug = {"attacks": [1, 2], "if": "both", "damage": "2d8"}
    assert bitten(hug, rolls=rolls, attacks=["1d3", "1d3", "1d6"])["Ada"].hp == hp


@rule("powers.swallow")
def test_the_swallowed_take_dice_strike_at_minus_4_and_are_freed_by_a_kill():
    gulp = {"if": "margin 4", "does": "swallow", "damage": "2d6"}
    assert not bitten(gulp, rolls=(13, 1))["Ada"].conditions
    play = bitten(gulp, rolls=(14, 1), hp=3)
    assert odds(play.battle, "Ada", "Beast")["modifiers"] == {"powers.swallow": -4}
    next_round(play, *PARTY_FIRST)
    assert next_round(play, 7, *PARTY_FIRST)["Ada"].hp == 12
    assert not play.act("Ada", "attack", "Beast", (14, 3))["Ada"].conditions


BREATH = {"area": "cone 30x15", "damage": "hp", "element": "cold", "save": "breath half", "uses": 1}


@rule("powers.breath")
def test_a_breath_deals_present_hit_points_halved_by_a_save_and_is_counted():
    others = man("Bo", (3, 4)), man("Cy", (4, 8)), man("Di", (5, 4), immune=["cold"])
    play = duel(BREATH, at=(7, 4), others=others, hp=13, max_hp=30).fight(*FOES_FIRST)
    play.act("Beast", "power-area", at=(4, 4), answers=(14, 15))
    assert [play[name].hp for name in ("Ada", "Bo", "Cy", "Di")] == [7, 14, 20, 20]
    assert next_round(play, *FOES_FIRST).refusal("Beast", "power-area", at=(4, 4)).text == "No uses are left"


@rule("powers.breath")
@pytest.mark.parametrize(("area", "squares"), [("line 30", 6), ("cloud 30x10", 12), ("cloud 20x15", 12)])
def test_an_area_has_its_size_and_walls_cut_it_off(area, squares):
    play = duel(BREATH | {"area": area}, at=(10, 4))
    assert len(area_of(play.scene, play["Beast"], play["Beast"].powers[0], (4, 4))) == squares
    play = duel(BREATH | {"area": area}, at=(7, 4), map={"walls": [[5, 0, 5, 20]]})
    assert play.act("Beast", "power-area", at=(4, 4))["Ada"].hp == 20


@rule("powers.regeneration")
def test_a_troll_mends_from_the_end_of_the_third_round_but_not_its_burns():
    play = duel(TROLL, ada={"spare": ["torch"]}).fight(*PARTY_FIRST).act("Ada", "attack", "Beast", (10, 5))
    assert [next_round(play, *PARTY_FIRST)["Beast"].hp for _ in range(4)] == [15, 15, 18, 20]
    play = duel(TROLL, ada={"weapon": "torch"}).fight(*PARTY_FIRST).act("Ada", "attack", "Beast", (10, 5))
    assert [next_round(play, *PARTY_FIRST)["Beast"].hp for _ in range(4)] == [15] * 4


@rule("powers.regeneration")
@pytest.mark.parametrize("burnt", [False, True])
def test_a_fallen_troll_rises_unless_it_is_burnt(burnt):
    play = duel(TROLL, hp=4, ada={"oil": 1}, others=[monster("Rat", (15, 15))]).fight(*PARTY_FIRST)
    next_round(play.act("Ada", "attack", "Beast", (10, 5, 2)), *PARTY_FIRST)
    if burnt:
        assert play.act("Ada", "burn", "Beast")["Ada"].oil == 0
    assert [next_round(play, *PARTY_FIRST)["Beast"].hp for _ in range(2)] == [0, 0 if burnt else 3]


@rule("powers.proof")
@pytest.mark.parametrize("rules", ["classic", "glory", "evade", "ultrablue"])
@pytest.mark.parametrize(("weapon", "harms"), [("sword", False), ("silver sword", True), ("sword +1", True)])
def test_only_silver_or_magic_harms_it(weapon, harms, rules):
    answer = odds(duel(SILVER_OR_MAGIC, ada={"weapon": weapon}, rules=rules).battle, "Ada", "Beast")
    assert (answer["damage"] != {0: 1}) == harms


@rule("powers.proof")
@pytest.mark.parametrize(
    ("keys", "harms"), [({"hd": "4+1"}, False), ({"hd": "5"}, True), ({"powers": [SILVER_OR_MAGIC]}, True)]
)
def test_a_strong_or_like_monster_gets_through(keys, harms):
    play = duel(SILVER_OR_MAGIC, others=[monster("Pet", (6, 4), side="party", **keys)])
    assert (odds(play.battle, "Pet", "Beast")["damage"] != {0: 1}) == harms


@rule("powers.proof")
def test_burning_oil_is_neither_silver_nor_magic():
    play = duel(SILVER_OR_MAGIC, at=(7, 4), ada={"oil": 1}, rules="glory")
    assert play.act("Ada", "oil", at=(7, 4), answers=(20, 7))["Beast"].hp == 20


@rule("powers.kind")
@pytest.mark.parametrize("row", [{"save": "poison", "does": "kill"}, {"does": "asleep"}, {"does": "charm"}])
def test_the_undead_ignore_poison_sleep_and_charm(row):
    assert bitten(row, rolls=(10, 1), ada={"kinds": ["undead"]})["Ada"].conditions == set()


@rule("powers.kind")
@pytest.mark.parametrize(
    ("keys", "person"), [({"hd": "4+1"}, True), ({"hd": "4+2"}, False), ({"humanoid": False}, False)]
)
def test_a_person_is_a_humanoid_of_at_most_4_plus_1_hit_dice(keys, person):
    play = duel(
        {"does": "blind", "only": ["person"]},
        others=[monster("Pet", (6, 4), side="party", **{"humanoid": True} | keys)],
    )
    assert ("blind" in play.act("Beast", "attack", "Pet", (19, 1))["Pet"].conditions) == person


@rule("powers.flight")
def test_a_flier_passes_over_figures_and_rough_ground_but_not_rock():
    passage = {"rock": [[0, 0, 20, 4], [0, 5, 20, 15], [0, 4, 1, 1]], "rough": [[1, 4, 10, 1]]}
    play = duel({"does": "fly", "amount": 40}, at=(9, 4), map=passage, move=10).fight(*FOES_FIRST)
    assert not range_of(play.scene, play["Beast"]).holds((0, 4))
    assert play.act("Beast", "move", at=(1, 4))["Beast"].at == (1, 4)


@rule("powers.charge")
@pytest.mark.parametrize(("start", "hp"), [(9, 14), (8, 17)])
def test_a_clear_run_doubles_the_damage(start, hp):
    play = duel({"if": "run 20", "damage": "x2"}, at=(start, 4), move=40).fight(*FOES_FIRST)
    assert play.act("Beast", "move", at=(5, 4)).act("Beast", "attack", "Ada", (10, 3))["Ada"].hp == hp


@rule("powers.charge")
def test_a_trample_is_an_attack_at_plus_4():
    play = duel({"when": "action", "to_hit": 4, "damage": "2d8", "only": ["size 1"]})
    assert odds(play.battle, "Beast", "Ada", "power")["hit"] == Fraction(15, 20)
    assert play.act("Beast", "power", "Ada", (6, 11))["Ada"].hp == 9


@rule("powers.ruin")
def test_rust_eats_metal_and_magic_may_escape():
    rust = {"does": "ruin", "stuff": "metal"}
    assert bitten(rust, rolls=(19, 1), ada={"armor": "chain"})["Ada"].armor == Armor()
    assert bitten(rust, rolls=(19, 1), ada={"armor": "leather"})["Ada"].armor == Armor("leather")
    for weapon, rolls, left in (
        ("sword", (), None),
        ("sword +2", (2,), Weapon("sword", 2)),
        ("sword +2", (3,), Weapon("sword", 1)),
    ):
        play = duel(rust | {"when": "struck"}, ada={"weapon": weapon})
        assert play.act("Ada", "attack", "Beast", (15, 1, *rolls))["Ada"].weapon == left


@rule("powers.spawn")
def test_a_pudding_buds_when_it_is_struck_though_it_takes_no_harm():
    bud = {
        "when": "struck",
        "does": "spawn",
        "not_by": ["fire"],
        "creature": {"hd": "2", "attacks": ["1d8"]},
        "uses": 1,
    }
    play = duel(bud, {"does": "proof", "by": ["fire"]}).act("Ada", "attack", "Beast", (15, 9))
    new = play["Beast 2"]
    assert (new.hp, new.side, [each.does for each in new.powers], play["Beast"].hp) == (9, "foes", ["proof"], 20)
    assert len(play.act("Ada", "attack", "Beast", (15,)).battle.figures) == 3


@rule("powers.spawn")
def test_a_summons_comes_after_its_wait():
    call = {"when": "action", "does": "spawn", "creature": "wolf", "count": "1d2", "after": "2 rounds", "uses": 1}
    play = duel(call).fight(*FOES_FIRST).act("Beast", "power-unaimed")
    assert len(next_round(play, *FOES_FIRST).battle.figures) == 2
    assert [each.name for each in next_round(play, 2, 9, 9, *FOES_FIRST).battle.figures[2:]] == ["Wolf 1", "Wolf 2"]


@rule("powers.aura")
def test_an_aura_burns_enemies_in_range_each_round():
    others = man("Bo", (0, 4)), monster("Imp", (6, 4))
    play = duel({"when": "aura", "area": "burst 20", "damage": "1d8"}, others=others).fight(*FOES_FIRST, 5)
    next_round(play, *FOES_FIRST, 2)
    assert [play[name].hp for name in ("Ada", "Bo", "Imp")] == [13, 20, 20]


@rule("powers.aura")
def test_a_stench_allows_one_save_and_holds_only_while_near():
    stench = {
        "name": "stench",
        "when": "aura",
        "area": "burst 5",
        "save": "poison",
        "modify": {"hit": -2},
        "lasts": "while",
    }
    play = duel(stench).fight(*PARTY_FIRST, 11)
    assert odds(play.battle, "Ada", "Beast")["modifiers"] == {"powers.aura": -2}
    assert not play.act("Ada", "move", at=(2, 4))["Ada"].powers
    assert "stench" in play.end_turn().act("Beast", "move", at=(3, 4))["Ada"].conditions


@rule("powers.charm")
def test_the_charmed_fight_for_the_charmer_until_it_dies():
    play = bitten({"save": "spells", "does": "charm"}, rolls=(10, 1, 15), hp=1, others=[man("Bo", (6, 4), "W")])
    assert play["Ada"].side == "foes"
    play.end_turn().act("Bo", "attack", "Beast", (10, 1))
    assert (play["Ada"].side, play["Ada"].conditions, play.battle.winner) == ("party", set(), "party")


@rule("powers.missile")
def test_a_natural_missile_has_its_range_and_its_uses():
    spikes = {"when": "action", "range": 40, "to_hit": 0, "times": 2, "damage": "1d6", "uses": 1}
    assert duel(spikes, at=(13, 4)).refusal("Beast", "power", "Ada").text == "45 ft away, and it reaches 40 ft"
    play = duel(spikes, at=(12, 4)).act("Beast", "power", "Ada", (10, 3, 10, 4))
    assert play["Ada"].hp == 13 and play.refusal("Beast", "power", "Ada")


@rule("powers.missile")
def test_an_item_uses_the_same_rows_and_is_used_up():
    dart = {"name": "acid flask", "count": 2, "power": {"when": "action", "range": 20, "damage": "1d4"}}
    play = duel(ada={"items": [dart]}).act("Ada", "power", "Beast", (4,))
    assert (play["Beast"].hp, play["Ada"].items[0].count) == (16, 1)


@rule("powers.edge")
def test_a_modifier_holds_under_its_test():
    play = duel({"modify": {"hit": 2}, "if": "first"}, {"modify": {"be_hit": -2}, "only": ["elf"]})
    assert odds(play.battle, "Beast", "Ada")["modifiers"] == {"powers.edge": 2}
    assert odds(play.battle, "Ada", "Beast")["modifiers"] == {}
    assert odds(play.act("Beast", "attack", "Ada", (2,)).battle, "Beast", "Ada")["modifiers"] == {}


@rule("powers.edge")
def test_some_are_always_first_or_last_and_some_surprise_more_often():
    assert duel({"does": "first"}).fight(*PARTY_FIRST).battle.turn.side == "foes"
    assert duel({"does": "last"}).fight(*FOES_FIRST).battle.turn.side == "party"
    assert "surprised" in duel({"does": "surprise", "amount": 4}, rules="evade").fight(4, 6, 1, 6)["Ada"].conditions


@rule("powers.edge")
def test_a_hydra_loses_a_head_for_each_8_damage():
    play = duel({"does": "heads"}, attacks=["1d10"] * 5, hp=40)
    assert [len(play.act("Ada", "attack", "Beast", (15, 4))["Beast"].attacks) for _ in range(4)] == [5, 4, 4, 3]


@rule("powers.reminder")
def test_a_reminder_is_shown_to_the_referee_at_its_trigger_and_does_nothing():
    curse = {"name": "curse", "when": "hit", "does": "reminder", "save": "spells", "text": "The victim ages."}
    [line] = [each for each in bitten(curse, rolls=(10, 1)).events if each.kind == "reminder"]
    assert line.text == "Reminder: Beast’s curse, on Ada. On a hit: The victim ages (save against spells)."
    assert (line.public, line.power.save.against, line.target) == ("", "spells", 0)


@rule("powers.kind")
@pytest.mark.parametrize("humanoid", [True, False])
def test_only_a_humanoid_takes_up_a_weapon(humanoid):
    play = duel(ada={"weapon": "dagger"}, at=(7, 4), humanoid=humanoid).act("Ada", "attack", "Beast", (2,))
    assert (play.refusal("Beast", "retrieve") is None) == humanoid


@rule("powers.spawn")
def test_spawning_stops_at_the_most_figures_that_a_battle_can_hold():
    call = {"when": "action", "does": "spawn", "creature": {"hd": "1"}, "count": "3", "uses": 1}
    crowd = [monster(f"Rat {number}", (10 + number % 40, 10 + number // 40)) for number in range(997)]
    play = duel(call, others=crowd, map={"width": 50, "height": 50})
    assert len(play.act("Beast", "power-unaimed", answers=(4,)).battle.figures) == 1000
