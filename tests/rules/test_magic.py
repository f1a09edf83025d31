"""Magic. Ada is a third-level magic-user at (5, 5), who saves against spells on 15; an orc needs 16."""

from fractions import Fraction as F

import pytest
from msgspec.structs import replace

from helpers.scripted import Script, battle, man, monster, next_round, odds
from outflank.core.board import areas
from outflank.core.board.floor import floor_of
from outflank.core.board.map import Map
from outflank.core.engine.movement import range_of
from outflank.core.model.battle import Action
from outflank.core.play.game.game import Game
from outflank.core.play.setup.edits import copy_of, put, with_rules
from outflank.core.rules.rulesets import mixed, preset

rule = pytest.mark.rule
ORC = (8, 5)
WALL = {"walls": [[7, 0, 7, 20]]}
FAIL, PASS = 1, 20


def table(*others, ada=None, orc=None, rules="ultrablue", **keys):
    wizard = man("Ada", (5, 5), **{"cls": "magic-user", "level": 3, "weapon": "dagger", **(ada or {})})
    return Script(battle(wizard, monster("Orc", **{"at": ORC, **(orc or {})}), *others, rules=rules, **keys))


def fight(*others, **keys):
    """With a second orc far off, so that one sleeper does not end it."""
    return table(*others, monster("Far", (19, 19)), **keys).fight(6, 1)


def cast(play, name, at=ORC, *answers):
    return play.act("Ada", "cast", answers=answers, at=at, style=name)


def floor(**keys):
    return floor_of(Map(20, 20, **keys))


# Areas


def test_a_burst_is_round():
    assert [len(areas.burst(floor(), (9, 9), radius)) for radius in (0, 1, 2)] == [1, 9, 21]


def test_a_line_runs_its_full_length_past_the_square_aimed_at():
    assert areas.line(floor(), (5, 5), (6, 6), 3) == ((6, 6), (7, 7), (8, 8))


def test_a_cone_widens_from_the_caster():
    assert set(areas.cone(floor(), (5, 5), (9, 5), 3)) == {(6, 5)} | {(x, y) for x in (7, 8) for y in (4, 5, 6)}


def test_a_wall_stands_across_the_line_of_casting():
    assert areas.wall(floor(), (5.5, 5.5), (8, 5), 3) == ((8, 4), (8, 5), (8, 6))


def test_a_diagonal_wall_has_no_gaps():
    assert set(areas.wall(floor(), (5.5, 5.5), (8, 8), 3)) == {(7, 9), (8, 8), (9, 7), (8, 9), (9, 8)}


def test_a_wall_of_the_map_cuts_off_every_shape():
    cut = floor(walls=((7, 0, 7, 20),))
    shapes = (
        areas.burst(cut, (6, 5), 3),
        areas.line(cut, (5, 5), (9, 5), 8),
        areas.cone(cut, (5, 5), (9, 5), 6),
        areas.wall(cut, (6.5, 1.5), (6, 5), 5),
    )
    assert [max(x for x, _ in squares) for squares in shapes] == [6] * 4


# Spells


def test_the_list_has_30_spells_of_every_shape_and_the_promised_effects():
    spells = preset("ultrablue").spells
    effects = {"sleep", "blind", "trip", "hold", "frighten", "push", "swap", "haste", "fog", "darkness", "wall", "fire"}
    assert len(spells) >= 30
    assert {spell.shape for spell in spells} == {"figure", "burst", "line", "cone", "wall"}
    assert {spell.effect for spell in spells} >= effects


@rule("magic.spells")
def test_every_spell_can_be_cast():
    start = table(orc={"at": (6, 5), "facing": "E"}).battle
    for spell in start.rules.spells:
        game = Game.of(start, seed=1)
        game.act(Action("cast", 0, at=(6, 5) if spell.range else (5, 5), style=spell.name))
        assert spell.text in game.log[0].text


@rule("magic.spells")
@pytest.mark.parametrize(
    ("spell", "condition", "rounds"),
    [
        ("Heavy Lids", "defenseless", 4),
        ("Statue", "defenseless", 3),
        ("Sunspot", "blind", 2),
        ("Old Dread", "frightened", 3),
        ("Treacle", "slowed", 4),
    ],
)
def test_a_failed_save_brings_a_condition_for_the_spells_rounds(spell, condition, rounds):
    assert cast(fight(), spell, ORC, 16)["Orc"].conditions == set()
    play, seen = cast(fight(), spell, ORC, 15), []
    for _ in range(rounds + 1):
        seen.append(condition in play["Orc"].conditions)
        next_round(play)
    assert seen == [True] * rounds + [False]


@rule("magic.spells")
def test_the_end_of_one_spell_leaves_another_in_force():
    play = next_round(cast(fight(), "Heavy Lids", ORC, FAIL))
    cast(play, "Statue", ORC, FAIL)
    assert next_round(next_round(play))["Orc"].status == "defenseless"
    assert next_round(play)["Orc"].status == "able"


@rule("magic.spells")
def test_the_end_of_a_spell_does_not_cure_the_blind():
    play = cast(fight(orc={"conditions": ["blind"]}), "Sunspot", ORC, FAIL)
    assert next_round(next_round(play))["Orc"].conditions == {"blind"}


@rule("magic.spells")
def test_a_copy_of_a_hasted_figure_is_not_hasted_for_ever():
    play = cast(fight(), "Hare's Heart")
    play = Script(put(play.scene, copy_of(play.scene, play["Orc"])))
    for _ in range(play.scene.rules.spells["Hare's Heart"].rounds):
        assert play["Orc 2"].conditions == play["Orc"].conditions == {"hasted"}
        next_round(play)
    assert play["Orc 2"].conditions == play["Orc"].conditions == set()


@rule("magic.spells")
@pytest.mark.parametrize(("spell", "answers", "feet"), [("Hare's Heart", (), 30), ("Treacle", (FAIL,), 5)])
def test_haste_doubles_a_move_and_slowing_halves_it_to_whole_squares(spell, answers, feet):
    play = cast(table(orc={"move": 15}), spell, ORC, *answers)
    assert play.scene.speed(play["Orc"]) == feet


@rule("magic.spells")
def test_the_frightened_cannot_attack():
    play = cast(table(orc={"weapon": "bow"}), "Old Dread", ORC, FAIL)
    assert odds(play.battle, "Orc", "Ada")["reason"] == "Orc is frightened"


@rule("magic.spells")
def test_a_line_trips_friend_and_foe_nearest_first():
    play = cast(table(man("Bo", (7, 5)), man("Cy", (7, 6))), "Rug Pull", ORC, FAIL, PASS)
    assert [play[name].conditions for name in ("Bo", "Orc", "Cy")] == [{"prone"}, set(), set()]


@rule("magic.spells")
def test_a_push_moves_the_furthest_first_and_stops_at_a_wall():
    play = cast(table(man("Bo", (7, 5)), map={"walls": [[10, 0, 10, 20]]}), "Bellows")
    assert (play["Bo"].at, play["Orc"].at) == ((8, 5), (9, 5))


@rule("magic.spells")
def test_a_pull_drags_10_ft():
    assert cast(table(), "Fishhook", ORC, FAIL)["Orc"].at == (6, 5)


@rule("magic.spells")
def test_a_swap_trades_places_if_both_fit():
    play = cast(table(), "Castling")
    assert (play["Ada"].at, play["Orc"].at) == (ORC, (5, 5))
    assert cast(table(man("Bo", (6, 6)), orc={"size": 2}), "Castling")["Ada"].at == (5, 5)


@rule("magic.spells")
def test_butterfingers_disarms():
    assert cast(table(orc={"weapon": "axe"}), "Butterfingers", ORC, FAIL)["Orc"].weapon is None


@rule("magic.spells")
def test_healing_stops_at_full_health():
    assert cast(table(ada={"hp": 17, "max_hp": 20}), "Knit", (5, 5), 6)["Ada"].hp == 20


@rule("magic.spells")
def test_fog_hides_what_is_in_or_past_it_unless_adjacent():
    play = cast(table(man("Bo", (9, 5)), man("Cy", (15, 5), weapon="bow"), monster("Far", (1, 5))), "River Mist")
    pairs = ("Bo", "Orc"), ("Cy", "Orc"), ("Cy", "Far")
    assert [odds(play.battle, *pair)["legal"] for pair in pairs] == [True, False, False]


@rule("magic.spells")
def test_darkness_blinds_even_the_adjacent_with_a_torch_and_infravision():
    play = cast(table(man("Bo", (9, 5), "W", off_hand="torch", infravision=True), add=["tactics"]), "Snuff")
    assert odds(play.battle, "Bo", "Orc")["modifiers"]["tactics.blind"] == -4


@rule("magic.spells")
def test_a_light_spell_shows_a_target_on_a_dark_map():
    play = table(map={"dark": True})
    assert not odds(play.battle, "Ada", "Orc", "bolt")["legal"]
    assert odds(cast(play, "Glow-worms").battle, "Ada", "Orc", "bolt")["legal"]


@rule("magic.spells")
def test_a_stone_wall_spares_occupied_squares_blocks_sight_and_then_falls():
    play = cast(fight(man("Bo", (7, 7)), map={"rock": [[0, 0, 1, 1]]}), "Drystone", (7, 5))
    assert play.scene.floor.rock == {(0, 0), (7, 3), (7, 4), (7, 5), (7, 6)}
    assert not odds(play.battle, "Ada", "Orc", "bolt")["legal"]
    for _ in range(6):
        next_round(play)
    assert (play.scene.floor.rock, play.battle.zones) == ({(0, 0)}, ())


@rule("magic.spells")
def test_fire_burns_once_a_round_those_who_stand_in_it():
    play = next_round(cast(fight(), "Hearth Line", ORC, 4))
    assert (play["Orc"].hp, next_round(play, 2)["Orc"].hp) == (16, 14)


@rule("magic.spells")
def test_fire_burns_those_who_enter_and_paths_go_round_it():
    play = cast(fight(orc={"resistant": ["fire"]}), "Hearth Line", (9, 5)).end_turn()
    assert not set(range_of(play.scene, play["Orc"]).path((10, 4))) & set(play.battle.zones[0].squares)
    assert play.act("Orc", "move", answers=(5,), at=(9, 5))["Orc"].hp == 18


@rule("magic.spells")
def test_other_spells_mark_their_area_until_they_end():
    play = cast(fight(), "Glass Stone")
    assert play.battle.zones[0].squares == ((6, 5), (7, 5), (8, 5))
    assert next_round(next_round(next_round(play))).battle.zones == ()


@rule("magic.spells")
def test_a_wall_shelters_from_a_burst():
    play = cast(table(map=WALL), "Black Ice", (6, 5), FAIL)
    assert (play["Ada"].conditions, play["Orc"].conditions) == ({"prone"}, set())


@rule("magic.spells")
@pytest.mark.parametrize(
    ("keys", "spell", "at", "why"),
    [
        ({}, "Heavy Lids", (18, 5), "65 ft away, and it reaches 60 ft"),
        ({"map": WALL}, "Heavy Lids", ORC, "That square is out of sight"),
        ({}, "Statue", (7, 5), "Aim it at a figure"),
        ({}, "Castling", (5, 5), "Aim it at another figure"),
        ({"map": {"dark": True}}, "Statue", ORC, "Ada cannot see Orc"),
        ({"orc": {"at": (6, 5)}}, "Statue", (6, 5), "Cannot begin a spell while engaged by Orc"),
        ({"ada": {"spells": ["Knit"]}}, "Statue", ORC, "Ada does not know that spell"),
    ],
)
def test_a_spell_that_cannot_be_cast_says_why(keys, spell, at, why):
    assert table(**keys).refusal("Ada", "cast", at=at, style=spell).text == why


@rule("magic.spells")
def test_in_steps_a_spell_waits_for_the_magic_step():
    play = table(rules="glory", add=["magic"], drop=["options", "reach"]).fight(6, 1)
    steps = []
    while play.refusal("Ada", "cast", at=ORC, style="Castling"):
        steps.append(play.end_turn().battle.turn.step)
    assert steps[-1] == "Magic"


@rule("magic.spells")
def test_a_referees_own_spell_works():
    rime = {"name": "Rime", "effect": "hurt", "dice": "2d6", "element": "cold"}
    assert cast(table(orc={"vulnerable": ["cold"]}, spell=[rime]), "Rime", ORC, 7)["Orc"].hp == 6


def walled_and_held():
    return cast(next_round(cast(fight(), "Statue", ORC, FAIL)), "Drystone", (7, 5))


def test_spells_run_their_course_under_rules_without_magic():
    play = Script(with_rules(walled_and_held().battle, preset("classic")))
    assert play["Orc"].helpless and play.scene.floor.rock
    for _ in range(6):
        next_round(play)
    assert (play["Orc"].conditions, play.battle.zones, play.scene.floor.rock) == (set(), (), set())


def test_spells_run_their_course_under_other_rules_that_keep_magic():
    play = Script(with_rules(walled_and_held().battle, mixed(preset("classic"), ["magic"])))
    assert next_round(play)["Orc"].status == "defenseless"
    assert next_round(play)["Orc"].status == "able"


# Slots and mishaps


@rule("magic.slots")
@pytest.mark.parametrize("cls", ["magic-user", "elf"])
def test_a_wizard_casts_safely_once_a_level_and_a_rest_refills_the_slots(cls):
    play = cast(cast(table(ada={"cls": cls, "level": 2}), "Hush"), "Tattle")
    assert play.refusal("Ada", "bolt", "Orc").text == "Needs a slot"
    assert play.act("Ada", "rest").refusal("Ada", "fire-bolt", "Orc") is None


@rule("magic.slots")
def test_a_cleric_has_no_slots_and_nobody_rests_in_a_fight():
    assert table(ada={"cls": "cleric"}).refusal("Ada", "cast", at=ORC, style="Hush").rule == "magic.slots"
    assert fight(ada={"slots_used": 1}).refusal("Ada", "rest").rule == "magic.slots"


def mishap(number, *answers, **keys):
    play = table(man("Bo", (5, 7)), ada={"slots_used": 3}, **keys)
    return cast(play, "Hush", (5, 5), 14, number, *answers)


@rule("magic.overcast")
def test_with_no_slots_a_save_against_spells_lets_the_spell_work():
    assert cast(table(ada={"slots_used": 3}), "Castling", ORC, 15)["Ada"].at == ORC


@rule("magic.overcast")
@pytest.mark.parametrize(
    ("number", "answers", "name", "field", "value"),
    [
        (1, (5,), "Ada", "hp", 15),
        (2, (), "Ada", "conditions", {"asleep", "defenseless"}),
        (3, (), "Ada", "conditions", {"blind"}),
        (4, (), "Bo", "conditions", {"prone"}),
        (5, (3,), "Ada", "hp", 17),
        (8, (), "Bo", "at", (5, 9)),
        (9, (), "Ada", "at", ORC),
        (10, (), "Orc", "conditions", {"hasted"}),
        (11, (), "Bo", "weapon", None),
        (12, (), "Ada", "conditions", {"frightened"}),
    ],
)
def test_a_failed_save_loses_the_spell_and_brings_a_mishap(number, answers, name, field, value):
    play = mishap(number, *answers)
    assert getattr(play[name], field) == value
    assert "Hush" not in [zone.power.name for zone in play.battle.zones]


@rule("magic.overcast")
@pytest.mark.parametrize("number", [6, 7])
def test_smoke_and_darkness_leave_the_caster_unable_to_aim(number):
    assert odds(mishap(number).battle, "Ada", "Orc")["reason"] == "Ada cannot see to attack"


@rule("magic.overcast")
def test_a_mishap_finds_nobody_behind_a_wall():
    assert mishap(9, map=WALL)["Ada"].at == (5, 5)


@rule("magic.overcast")
def test_with_no_mishaps_listed_the_spell_only_fizzles():
    start = table(ada={"slots_used": 3}).battle
    play = Script(replace(start, rules=replace(start.rules, mishaps=())))
    assert cast(play, "Castling", ORC, FAIL)["Ada"].at == (5, 5)


# Bolts


@rule("magic.bolt")
@pytest.mark.parametrize(("answers", "damage"), [((1,), 0), ((9, 6), 6), ((10, 8), 8), ((20,), 10)])
def test_a_bolt_costs_a_slot_and_deals_by_its_grade(answers, damage):
    play = table().act("Ada", "bolt", "Orc", answers)
    assert (play["Orc"].hp, play["Ada"].slots_used) == (20 - damage, 1)


@rule("magic.bolt")
def test_a_bolt_adds_the_attack_bonus_and_dex_and_nothing_of_the_weapon():
    start = table(ada={"level": 6, "dex": 13, "str": 18, "weapon_plus": 3}).battle
    assert odds(start, "Ada", "Orc", "bolt")["modifiers"] == {"base.attack-bonus": 2, "base.abilities": 1}


@rule("magic.bolt")
def test_a_bolt_flies_60_ft_and_not_from_the_engaged():
    legal = [odds(table(orc={"at": (x, 5)}).battle, "Ada", "Orc", "bolt")["legal"] for x in (6, 17, 18)]
    assert legal == [False, True, False]


@rule("magic.bolt")
def test_a_glancing_bolt_cannot_kill():
    assert odds(table(orc={"hp": 1}).battle, "Ada", "Orc", "bolt")["kill"] == F(11, 20)


@rule("magic.bolt")
@pytest.mark.parametrize("rules", ["glory", "evade", "classic"])
def test_under_other_cores_a_bolt_misses_or_deals_2d4_or_10(rules):
    damage = odds(table(rules=rules, add=["magic"]).battle, "Ada", "Orc", "bolt")["damage"]
    assert (damage[0], damage[5], damage[10], max(damage)) == (F(9, 20), F(10, 20) * F(4, 16), F(1, 20), 10)


@rule("magic.element")
@pytest.mark.parametrize("element", ["fire", "cold", "electricity", "force"])
@pytest.mark.parametrize(("key", "damage"), [("immune", 0), ("resistant", 3), ("vulnerable", 14)])
def test_an_element_costs_a_second_slot_and_meets_resistance(element, key, damage):
    play = table(orc={key: [element]}).act("Ada", f"{element}-bolt", "Orc", (15, 7))
    assert (play["Orc"].hp, play["Ada"].slots_used) == (20 - damage, 2)


@rule("magic.element")
@pytest.mark.parametrize("key", ["resistant", "vulnerable"])
def test_a_glancing_bolt_is_halved_or_doubled_before_it_is_held_short_of_a_kill(key):
    assert table(orc={key: ["cold"], "hp": 4}).act("Ada", "cold-bolt", "Orc", (5, 6))["Orc"].hp == 1


@rule("magic.element")
def test_one_slot_is_not_enough_for_an_element():
    assert table(ada={"slots_used": 2}).refusal("Ada", "fire-bolt", "Orc").text == "Needs 2 slots"


@rule("magic.element")
def test_oil_and_torches_are_fire():
    play = table(man("Bo", (8, 6), "N", weapon="torch"), ada={"oil": 1}, orc={"resistant": ["fire"]}, add=["oil"])
    assert play.act("Ada", "oil", answers=(15, 9), at=(8, 4))["Orc"].hp == 16
    assert play.act("Bo", "attack", "Orc", (15,))["Orc"].hp == 15


@rule("base.down")
@pytest.mark.parametrize("goal", [[], [{"side": "party", "kind": "rout"}]])
def test_an_enemy_that_is_held_for_some_rounds_keeps_its_side_in_the_fight(goal):
    play = cast(table(goal=goal).fight(6, 1), "Statue", ORC, FAIL)
    assert (play["Orc"].status, play.battle.over) == ("defenseless", False)
    for _ in range(preset("ultrablue").spells[list(play.scene.rules.spells).index("Statue")].rounds):
        play.end_turn(6, 1)
    assert (play["Orc"].status, play.battle.over) == ("able", False)


@rule("base.down")
def test_an_enemy_that_is_bound_for_good_does_not():
    play = table(monster("Captive", (15, 15), conditions=["defenseless"]), orc={"at": (6, 5), "hp": 1}).fight(6, 1)
    assert play.act("Ada", "attack", "Orc", [15]).battle.winner == "party"
