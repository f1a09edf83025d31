"""Memorised spells. Ada casts from (5, 5) at an orc at (8, 5), which saves against spells on 16."""

from fractions import Fraction as F

import pytest

from helpers.scripted import Script, battle, man, monster, next_round, odds, turn_of
from outflank.core.engine.movement import range_of
from outflank.core.engine.step import save_needed
from outflank.core.engine.verbs import legal_uses, offers
from outflank.core.errors import BadInput
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.files.spell_keys import spell_list, spell_named
from outflank.core.model.battle import Action
from outflank.core.model.spells import slots_of
from outflank.core.play.fog.sight import Lookout
from outflank.core.play.game.game import Game
from outflank.core.rules.powers.targets import area_of
from outflank.core.rules.rulesets import preset

rule = pytest.mark.rule
ORC = (8, 5)
FAIL, PASS, HIT, MISS = 1, 20, 19, 1
VERBS = ("cast-spell", "cast-spell-area", "cast-spell-unaimed")


def table(spells, *others, ada=None, orc=None, rules="classic", **keys):
    ada = man(
        "Ada", (5, 5), **{"cls": "magic-user", "level": 5, "weapon": "dagger", "memorised": spells, **(ada or {})}
    )
    orc = monster("Orc", **{"at": ORC, "humanoid": True, **(orc or {})})
    return Script(battle(ada, orc, *others, rules=rules, **keys))


def cleric(spells, *others, ada=None, **keys):
    return table(spells, *others, ada={"cls": "cleric", **(ada or {})}, **keys)


def fight(spells, *others, **keys):
    """With a second orc far off, so that one sleeper does not end it."""
    return table(spells, *others, monster("Far", (19, 19)), **keys).fight(6, 1)


def aimed(play, way, aim=None, who="Ada"):
    """The verb and the keys that cast a spell at a figure's name, at a square, or at nothing."""
    verb = VERBS[0 if isinstance(aim, str) else 1 if aim else 2]
    number = [row.name for row in play.scene.rules.verbs[verb].rows(play.scene, play[who])].index(way)
    return verb, {"number": number, **({"target": aim} if isinstance(aim, str) else {"at": aim})}


def cast(play, way, aim=None, *answers, who="Ada"):
    verb, keys = aimed(play, way, aim, who)
    return play.act(who, verb, answers=answers, **keys)


def why_not(play, way, aim=None, who="Ada"):
    verb, keys = aimed(play, way, aim, who)
    reason = play.refusal(who, verb, **keys)
    return reason and reason.text


def turns_left(figure):
    return {each.name: each.rounds and each.rounds / 60 for each in figure.applied}


# Memory


def test_every_preset_has_classes_and_all_but_ultrablue_have_spells():
    for name in ("glory", "evade", "classic", "ultrablue"):
        assert ("classes" in preset(name).parts, "spells" in preset(name).parts) == (True, name != "ultrablue")


@pytest.mark.parametrize(
    ("cls", "level", "slots"),
    [
        ("magic-user", 1, (1,)),
        ("elf", 5, (2, 2, 1)),
        ("magic-user", 10, (3, 3, 3, 3, 2)),
        ("cleric", 1, ()),
        ("cleric", 6, (2, 2, 1, 1)),
        ("cleric", 10, (4, 4, 3, 3, 2)),
        ("fighter", 9, ()),
    ],
)
def test_the_spells_that_a_class_holds(cls, level, slots):
    assert slots_of(cls, level) == slots


@rule("spells.memorised")
def test_each_casting_is_ticked_off_and_a_rest_restores_them():
    play = cast(table(["magic missile", "magic missile", "shield"]), "magic missile", "Orc", 2)
    assert [each.name for each in play["Ada"].spells_left] == ["magic missile", "shield"]
    assert why_not(cast(play, "magic missile", "Orc", 2), "magic missile", "Orc") == "It has been cast"
    assert why_not(cast(play, "shield"), "shield") == "No spells are left"
    assert len(play.act("Ada", "rest")["Ada"].spells_left) == 3


@rule("spells.memorised")
def test_a_monster_casts_at_the_level_of_its_hit_dice():
    play = table([], orc={"hd": "6", "memorised": ["magic missile"]})
    assert cast(play, "magic missile", "Ada", 6, 6, 6, who="Orc")["Ada"].hp == 2


@rule("spells.memorised")
def test_a_spell_that_is_not_in_the_table_is_still_cast_spent_and_logged_in_the_magic_step():
    play = turn_of(fight(["Tenser’s tea"], rules="glory"), "Ada", "magic")
    cast(play, "Tenser’s tea", None, 6, 1)
    assert "Ada casts Tenser’s tea (no spells left)." in play.log and play["Ada"].spells_left == ()


@rule("spells.memorised")
def test_drained_levels_take_the_spells_that_they_held():
    spells = ["sleep", "shield", "web", "mirror image", "fire ball"]
    play = table(spells, orc={"at": (6, 5), "powers": [{"does": "drain", "amount": 2}]})
    play.act("Orc", "attack", "Ada", (HIT, 1))
    assert [each.name for each in play["Ada"].spells_left] == ["sleep", "shield", "web"]
    play.scene = play.scene.moved(play["Orc"].id, ORC)
    assert why_not(play, "fire ball", (12, 5)) == "It was lost with a level"


def test_a_name_is_read_however_it_is_typed_and_as_the_class_has_it():
    assert [spell_named(each).name for each in ("Fireball", "FIRE-BALL", "Silence 15’ Radius")] == [
        *("fire ball", "fire ball", "silence")
    ]
    cleric_s, wizard_s = (spell_named("hold person", cls) for cls in ("cleric", "elf"))
    assert [(each.level, each.powers[0].range) for each in (cleric_s, wizard_s)] == [(2, 180), (3, 120)]


def test_spells_and_what_they_leave_are_exported_and_read_back():
    own = {"name": "Rime", "level": 2, "powers": [{"range": 60, "damage": "2d6", "element": "cold"}]}
    play = cast(table(["web", "continual light", "fly", own, "Tea"]), "web", (7, 5), 5)
    cast(cast(cast(play, "continual light", (3, 3)), "fly", None, 2), "Rime", "Orc", 7)
    again = read_encounter(encounter_text(play.battle))
    assert (again.figures, again.zones, play["Orc"].hp) == (play.battle.figures, play.battle.zones, 13)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"spells_cast": ["web"]}, '"web" is not among its memorised spells'),
        ({"memorised": [{"name": "Rime", "powers": [{"when": "hit", "damage": "1d6"}]}]}, 'needs when = "action"'),
        ({"memorised": [{"name": "Rime", "lvl": 2}]}, "lvl"),
    ],
)
def test_a_bad_list_is_refused_with_the_cause(keys, cause):
    with pytest.raises(BadInput, match=cause):
        table(["sleep"], ada=keys)


# Casting


@rule("spells.casting")
def test_a_spell_takes_the_whole_round():
    play = fight(["shield"], man("Bo", (1, 1)))
    assert why_not(play.act("Ada", "move", at=(4, 5)), "shield") == "It takes the whole round"
    assert cast(fight(["shield"], man("Bo", (1, 1))), "shield").refusal("Ada", "move", at=(4, 5))


@rule("spells.casting")
def test_under_glory_a_spell_waits_for_the_magic_step():
    play = fight(["shield"], rules="glory")
    while why_not(play, "shield"):
        play.end_turn()
    assert (play.battle.round, play.battle.turn.step) == (1, "Magic")


@rule("spells.casting")
@pytest.mark.parametrize(
    ("power", "answers", "why"),
    [
        ({"damage": "1"}, (), "Ada was hurt this round"),
        ({"does": "slowed", "save": "wands"}, (FAIL,), "Ada failed a save this round"),
        ({"does": "slowed", "save": "wands"}, (PASS,), None),
    ],
)
def test_a_wound_or_a_failed_save_stops_a_spell_for_that_round_only(power, answers, why):
    play = table(["shield"], orc={"powers": [{"when": "action", "range": 30, **power}]}).fight(1, 6)
    play.act("Orc", "power", "Ada", answers).end_turn()
    assert why_not(play, "shield") == why
    assert why_not(play.end_turn(6, 1), "shield") is None


@rule("spells.casting")
def test_the_engaged_cannot_begin_a_spell():
    assert why_not(table(["shield"], orc={"at": (6, 5)}), "shield") == "Cannot begin a spell while engaged by Orc"


# The list


@rule("spells.list")
@pytest.mark.parametrize("rules", ["glory", "evade", "classic"])
def test_every_way_of_every_spell_can_be_cast_and_saved(rules):
    spells = [each.name for each in spell_list(None)]
    others = man("Bo", (5, 6)), monster("Snake", (7, 7), kinds=["snake", "animal"])
    start = table(spells, *others, orc={"at": (6, 5), "facing": "E"}, rules=rules)
    cast_once = set()
    for verb in map(start.scene.rules.verbs.get, VERBS):
        for number, action in {each.number: each for each in legal_uses(start.scene, start["Ada"], verb)}.items():
            game = Game.of(start.battle, seed=number)
            game.act(action)
            cast_once.update(game.battle.figures[0].spells_cast)
            assert rules != "classic" or read_saved(saved_bytes(game)).battle == game.battle
    assert cast_once == set(spells)


@rule("spells.list")
def test_sleep_takes_2d8_hit_dice_the_weakest_first_and_spares_the_undead_and_an_ogre():
    others = [
        ("Gnoll", "2", []),
        ("Wolf", "2+2", []),
        ("Kobold", "1/2", []),
        ("Ogre", "4+1", []),
        ("Bones", "1", ["undead"]),
    ]
    play = table(
        ["sleep"], *(monster(name, (10, 3 + n), hd=hd, kinds=kinds) for n, (name, hd, kinds) in enumerate(others))
    )
    cast(play, "sleep", (10, 5), 5, 4)
    assert [each.name for each in play.battle.figures if each.helpless] == ["Orc", "Gnoll", "Kobold"]
    assert turns_left(play["Orc"]) == {"asleep": 4}


@rule("spells.list")
@pytest.mark.parametrize(("hd", "answers"), [("4+1", (9,)), ("4+2", ()), ("5", ())])
def test_sleep_can_take_one_of_4_plus_1_hit_dice_instead(hd, answers):
    assert cast(table(["sleep"], orc={"hd": hd}), "sleep (one of 4+1 HD)", "Orc", *answers)["Orc"].helpless == bool(
        answers
    )


@rule("spells.list")
@pytest.mark.parametrize(("weapon", "status"), [("dagger", "down"), ("mace", "able")])
def test_a_blade_kills_a_sleeper_and_a_lesser_wound_wakes_it(weapon, status):
    play = cast(table(["sleep"], man("Bo", (9, 5), "W", weapon=weapon)), "sleep (one of 4+1 HD)", "Orc", 9)
    assert play.act("Bo", "attack", "Orc", (1,))["Orc"].status == status


@rule("spells.list")
def test_a_friends_slap_wakes_a_sleeper():
    play = cast(table(["sleep"], monster("Mate", (9, 5))), "sleep (one of 4+1 HD)", "Orc", 9)
    assert play.act("Mate", "wake", "Orc")["Orc"].conditions == set()


@rule("spells.list")
@pytest.mark.parametrize(("level", "missiles"), [(5, 1), (6, 3), (11, 5)])
def test_magic_missiles_never_miss_and_harm_what_only_magic_does(level, missiles):
    orc = {"hp": 50, "powers": [{"does": "proof", "by": ["magic"]}]}
    for rolled in (2, 7):
        play = table(["magic missile"], ada={"level": level}, orc=orc)
        assert cast(play, "magic missile", "Orc", *[rolled] * missiles)["Orc"].hp == 50 - rolled * missiles


@rule("spells.list")
def test_each_magic_missile_has_its_own_target_and_none_goes_to_the_unseen_or_the_fallen():
    others = monster("Rat", (9, 5), hp=2), monster("Sneak", (9, 6), hidden=True)
    play = cast(table(["magic missile"], *others, ada={"level": 6}), "magic missile", "Orc", 3, "Rat", 2, 4)
    assert [play[name].hp for name in ("Orc", "Rat", "Sneak")] == [13, 0, 20]


@rule("spells.list")
def test_a_caster_is_spared_its_own_sleep_but_not_its_own_fire_ball():
    play = cast(table(["sleep"], ada={"level": 1}), "sleep", (7, 5), 16, 4)
    assert (play["Ada"].able, play["Orc"].able) == (True, False)
    assert cast(table(["fire ball"]), "fire ball", (7, 5), 10, FAIL, FAIL)["Ada"].hp == 10


@rule("spells.list")
@pytest.mark.parametrize(("bo", "oil_left"), [({"weapon": "torch", "oil": 1}, 1), ({"oil": 1}, 0), ({}, None)])
def test_a_torch_or_a_flask_sets_an_empty_web_alight(bo, oil_left):
    play = cast(table(["web"], man("Bo", (5, 6), **bo), orc={"at": (15, 15)}), "web", (6, 5))
    if oil_left is None:
        assert play.refusal("Bo", "burn-web").text == "Needs a torch or a flask of oil"
    else:
        assert play.act("Bo", "burn-web")["Bo"].oil == oil_left
        assert [(zone.power.does, zone.rounds_left) for zone in play.battle.zones] == [("fire", 2)]


@rule("spells.list")
def test_charm_person_wins_over_a_person_and_no_beast():
    assert cast(table(["charm person"]), "charm person", "Orc", 15)["Orc"].side == "party"
    assert cast(table(["charm person"]), "charm person", "Orc", 16)["Orc"].side == "foes"
    assert cast(table(["charm person"], orc={"humanoid": False}), "charm person", "Orc")["Orc"].side == "foes"


@rule("spells.list")
@pytest.mark.parametrize(("ada", "melee", "missile"), [({}, 15, 16), ({"ac": 3}, 16, 16), ({"ac": 0}, 19, 18)])
def test_shield_is_ac_4_or_ac_2_against_missiles_unless_its_own_is_better(ada, melee, missile):
    play = cast(table(["shield"], monster("Near", (6, 5), "E"), ada=ada, orc={"weapon": "bow"}), "shield")
    needs = [21 - 20 * odds(play.battle, name, "Ada")["hit"] for name in ("Near", "Orc")]
    assert needs == [melee, missile]  # the bow has +1 at short range


@rule("spells.list")
def test_light_shows_what_is_in_it_and_darkness_hides_it():
    bo = man("Bo", (5, 7), weapon="bow")
    lit = cast(table(["light"], bo, map={"dark": True}), "light", (11, 5))
    assert odds(lit.battle, "Bo", "Orc")["legal"] and lit.battle.zones[0].rounds_left == 11 * 60
    assert not odds(cast(table(["darkness"], bo), "darkness", (11, 5)).battle, "Bo", "Orc")["legal"]


@rule("spells.list")
def test_light_can_blind_instead():
    assert turns_left(cast(cleric(["light"]), "light (to blind)", "Orc", 15)["Orc"]) == {"blind": 12}


@rule("spells.list")
def test_protection_from_evil_is_minus_1_to_be_hit_and_keeps_off_a_construct_until_it_is_struck():
    golem = monster("Golem", (4, 5), "W", kinds=["construct"])
    play = cast(cleric(["protection from evil"], golem, orc={"at": (6, 5), "facing": "E"}), "protection from evil")
    assert (odds(play.battle, "Orc", "Ada")["hit"], save_needed(play.scene, play["Ada"], "spells")) == (F(10, 20), 11)
    assert odds(play.battle, "Golem", "Ada")["reason"] == "A ward keeps Golem off Ada"
    assert odds(play.act("Ada", "attack", "Golem", (MISS,)).battle, "Golem", "Ada")["legal"]


@rule("spells.list")
@pytest.mark.parametrize(("hd", "opens"), [("7", False), ("8", True)])
def test_hold_portal_shuts_a_door_against_all_but_3_hit_dice_more(hd, opens):
    plan = {"doors": [{"wall": [7, 5, 7, 6], "open": True}]}
    play = cast(table(["hold portal"], orc={"at": (7, 5), "hd": hd}, map=plan), "hold portal", (6, 5), 7)
    assert not play.battle.map.doors[0].open
    assert (play.refusal("Orc", "door") is None) == opens


@rule("spells.list")
def test_cure_light_wounds_heals_or_else_ends_paralysis():
    def cured(*answers, **bo):
        play = cleric(["cure light wounds"], man("Bo", (5, 6), hp=5, max_hp=20, **bo))
        return cast(play, "cure light wounds", "Bo", *answers)["Bo"]

    assert (cured(7).hp, cured(conditions=["paralysed"]).hp, cured(conditions=["paralysed"]).able) == (12, 5, True)


@rule("spells.list")
@pytest.mark.parametrize(("answers", "hp"), [((7, 6), 13), ((6,), 20)])
def test_cause_light_wounds_needs_a_hit(answers, hp):
    play = cleric(["cause light wounds"], ada={"str": 13}, orc={"at": (6, 5), "facing": "E"})
    assert cast(play, "cause light wounds", "Orc", *answers)["Orc"].hp == hp


@rule("spells.list")
def test_cause_fear_sends_its_victim_running_from_the_caster():
    play = cast(fight(["cause fear"], orc={"move": 20}), "cause fear", "Orc", FAIL)
    assert (play["Orc"].at[0], turns_left(play["Orc"])) == (12, {"fleeing": 2})


@rule("spells.list")
@pytest.mark.parametrize(("rolled", "left"), [(11, set()), (10, {"fleeing"})])
def test_remove_fear_is_a_new_save_at_plus_1_a_level(rolled, left):
    play = cleric(["remove fear"], man("Bo", (5, 6), conditions=["fleeing"]))
    assert cast(play, "remove fear", "Bo", rolled)["Bo"].conditions == left


@rule("spells.list")
@pytest.mark.parametrize(("answers", "lost"), [((12, 12), 9), ((12, 14), 4), ((4, 12), 3)])
def test_resisting_cold_is_plus_2_to_save_and_1_less_a_die_but_at_least_1(answers, lost):
    frost = {"when": "action", "area": "line 30", "damage": "3d6", "element": "cold", "save": "spells half"}
    play = cast(cleric(["resist cold"], ada={"level": 2}, orc={"powers": [frost]}), "resist cold")
    assert play.act("Orc", "power-area", answers=answers, at=(5, 5))["Ada"].hp == 20 - lost


@rule("spells.list")
def test_resisting_fire_takes_1_a_die_off_burning_oil_too():
    play = cast(cleric(["resist fire"], orc={"oil": 1}, add=["oil"]), "resist fire")
    assert play.act("Orc", "oil", answers=(HIT, 9), at=(4, 4))["Ada"].hp == 13


@rule("spells.list")
def test_bless_adds_1_for_allies_that_are_not_yet_in_melee():
    others = man("Bo", (7, 5)), man("Cy", (7, 6), weapon="bow"), monster("Far", (19, 6))
    play = cast(cleric(["bless"], *others), "bless", (7, 5))
    assert [play[name].conditions for name in ("Bo", "Cy", "Orc")] == [set(), {"blessed"}, set()]
    shot = odds(play.battle, "Cy", "Far")
    assert (shot["modifiers"]["spells.list"], max(shot["damage"])) == (1, 7)


@rule("spells.list")
def test_blight_takes_1_from_those_that_fail_to_save():
    play = cast(cleric(["blight"], orc={"weapon": "bow"}), "blight", ORC, 15)
    assert odds(play.battle, "Orc", "Ada")["modifiers"]["spells.list"] == -1


@rule("spells.list")
def test_hold_person_holds_one_at_minus_2_or_1d4_of_a_group():
    held = [cast(cleric(["hold person"]), "hold person (one)", "Orc", rolled)["Orc"] for rolled in (17, 18)]
    assert list(map(turns_left, held)) == [{"held": 9}, {}]
    play = table(["hold person"], *(monster(f"Mate {n}", (9 + n, 5), humanoid=True) for n in (0, 1)))
    cast(play, "hold person (a group)", (9, 5), 2, 15, 16)
    assert [turns_left(each) for each in play.battle.figures[1:]] == [{"held": 5}, {}, {}]


@rule("spells.list")
@pytest.mark.parametrize(("way", "aim", "answers"), [("silence", (11, 5), ()), ("silence (on one)", "Mate", (FAIL,))])
def test_silence_stops_spells_within_15_ft(way, aim, answers):
    casters = monster("Mate", (11, 5)), monster("Far", (15, 5), memorised=["shield"])
    play = cast(cleric(["silence"], *casters, orc={"memorised": ["shield"]}), way, aim, *answers)
    assert [why_not(play, "shield", who=name) for name in ("Orc", "Far")] == ["Orc is in a silence", None]


@rule("spells.list")
def test_snake_charm_stills_a_hit_die_of_snakes_a_level():
    snakes = (monster(f"Snake {n}", (9 + n, 9), hd="2", kinds=["snake"]) for n in range(3))
    play = cast(cleric(["snake charm"], *snakes), "snake charm", None, 3)
    assert [each.name for each in play.scene.having("calmed")] == ["Snake 0", "Snake 1"]
    assert play.refusal("Snake 0", "attack", "Ada").text == "Snake 0 is calmed"


@rule("spells.list")
@pytest.mark.parametrize(
    ("orc", "answers", "rounds"), [({}, (5,), 300), ({"size": 2}, (), 4), ({"kinds": ["giant"]}, (), 2)]
)
def test_a_web_holds_the_strong_for_less_long(orc, answers, rounds):
    play = cast(table(["web"], orc=orc), "web", (7, 5), *answers)
    assert [(each.name, each.rounds) for each in play["Orc"].applied] == [("stuck", rounds)]
    assert play.refusal("Orc", "move", at=(10, 5))


@rule("spells.list")
def test_a_web_stops_whoever_walks_into_it():
    corridor = {"rock": [[0, 4, 20, 1], [0, 6, 20, 1]]}
    play = cast(table(["web"], orc={"at": (11, 5)}, map=corridor), "web", (7, 5))
    assert play.act("Orc", "move", answers=(5,), at=(6, 5))["Orc"].at == (8, 5)


@rule("spells.list")
def test_fire_burns_a_web_away_in_two_rounds_for_1d6():
    play = cast(fight(["web"], man("Bo", (9, 5), "W", weapon="torch")), "web", (7, 5), 5)
    play.act("Bo", "attack", "Orc", (HIT, 1))
    assert (next_round(play)["Orc"].hp, play["Orc"].conditions) == (19, {"stuck"})
    assert (next_round(play, 6)["Orc"].hp, play["Orc"].conditions, play.battle.zones) == (13, set(), ())


@rule("spells.list")
def test_each_attack_takes_a_mirror_image_hit_or_miss():
    play = cast(table(["mirror image"], orc={"weapon": "bow"}), "mirror image", None, 2)
    assert (odds(play.battle, "Orc", "Ada")["hit"], odds(play.battle, "Orc", "Ada")["damage"]) == (0, {0: 1})
    play.act("Orc", "attack", "Ada", (HIT,)).act("Orc", "attack", "Ada", (MISS,))
    assert (play["Ada"].conditions, play.act("Orc", "attack", "Ada", (HIT, 3))["Ada"].hp) == (set(), 17)


@rule("spells.list")
def test_the_invisible_cannot_be_shot_or_seen_and_are_hard_to_hit_until_they_attack():
    play = cast(table(["invisibility"], monster("Near", (6, 5), "E"), orc={"weapon": "bow"}), "invisibility")
    assert odds(play.battle, "Orc", "Ada")["reason"] == "Ada is invisible"
    assert odds(play.battle, "Near", "Ada")["hit"] == F(7, 20)
    apart = play.scene.moved(play["Near"].id, (9, 9))
    assert play["Ada"].id not in Lookout("foes").sight(apart.battle).seen
    assert play.act("Ada", "attack", "Near", (MISS,))["Ada"].conditions == set()


@rule("spells.list")
def test_a_spell_ends_its_casters_invisibility():
    assert cast(cast(table(["invisibility", "shield"]), "invisibility"), "shield")["Ada"].conditions == {"shielded"}


@rule("spells.list")
def test_a_phantasmal_attack_leaves_those_that_believe_it_senseless():
    orc = cast(table(["phantasmal force"]), "phantasmal force (an attack)", ORC, 15, 3)["Orc"]
    assert (orc.helpless, orc.hp, turns_left(orc)) == (True, 20, {"senseless": 3})


@rule("spells.list")
def test_fly_gives_120_ft_a_round():
    play = cast(table(["fly"], man("Bo", (5, 6), armor="plate")), "fly", "Bo", 2)
    assert (range_of(play.scene, play["Bo"]).feet, turns_left(play["Bo"])) == (120, {"flying": 7})


@rule("spells.list")
def test_a_fire_ball_deals_a_die_a_level_within_20_ft_to_friend_and_foe_halved_by_a_save():
    play = table(["fire ball"], man("Bo", (16, 5), hp=30), monster("Out", (17, 5)), orc={"hp": 30})
    cast(play, "fire ball", (12, 5), 29, 15, 16)
    assert [each.hp for each in play.battle.figures] == [20, 1, 16, 20]


@rule("spells.list")
@pytest.mark.parametrize(
    ("walls", "columns"), [([], (8, 19)), ([[16, 0, 16, 20]], (8, 15)), ([[12, 0, 12, 20]], (4, 11))]
)
def test_lightning_runs_60_ft_from_where_it_starts_and_rebounds_from_a_wall(walls, columns):
    play = table(["lightning bolt"], map={"walls": walls})
    squares = area_of(play.scene, play["Ada"], play["Ada"].memorised[0].powers[0], ORC)
    assert sorted(squares) == [(x, 5) for x in range(columns[0], columns[1] + 1)]
    cast(play, "lightning bolt", ORC, 10, *[FAIL] * (1 + (columns[0] < 6)))
    assert (play["Orc"].hp, play["Ada"].hp) == (10, 10 if columns[0] < 6 else 20)


@rule("spells.list")
def test_haste_doubles_moves_and_attacks_but_not_spells():
    bear = monster("Bear", (7, 5), "E", "party", attacks=["1d4", "2d4"], move=30)
    play = cast(fight(["haste", "shield", "light"], bear), "haste", (6, 5))
    assert (play.scene.speed(play["Bear"]), play["Orc"].conditions) == (60, set())
    assert play.act("Bear", "attack", "Orc", (HIT, 1, HIT, 8, MISS, HIT, 5))["Orc"].hp == 6
    next_round(play)
    assert why_not(cast(play, "shield"), "light", ORC) == "It takes the whole round"


@rule("spells.list")
@pytest.mark.parametrize(("hd", "answers", "left"), [("5", (), 0), ("8", (4, 4), 0), ("8", (3, 3), 1)])
def test_dispel_magic_fails_1_time_in_20_for_each_level_that_the_caster_is_higher(hd, answers, left):
    orc = {"hd": hd, "memorised": ["shield", "light"], "conditions": ["diseased"]}
    play = cast(cast(table(["dispel magic"], orc=orc), "shield", who="Orc"), "light", (12, 5), who="Orc")
    cast(play, "dispel magic", ORC, *answers)
    assert (len(play.battle.zones), play["Orc"].conditions) == (left, {"diseased", *["shielded"] * left})


@rule("spells.list")
def test_protection_from_normal_missiles_stops_arrows_and_nothing_else():
    spell, near = "protection from normal missiles", monster("Near", (6, 5), "E")
    play = cast(table([spell], near, monster("Elf", (5, 9), weapon="bow +1"), orc={"weapon": "bow"}), spell)
    assert [max(odds(play.battle, name, "Ada")["damage"]) for name in ("Orc", "Elf", "Near")] == [0, 7, 6]


@rule("spells.list")
@pytest.mark.parametrize("drop", [[], ["powers"]])
def test_striking_adds_1d6_and_counts_as_magic(drop):
    play = cleric(["striking"], man("Bo", (7, 5)), orc={"powers": [{"does": "proof", "by": ["magic"]}]}, drop=drop)
    assert cast(play, "striking", "Bo").act("Bo", "attack", "Orc", (HIT, 3, 4))["Orc"].hp == 13


@rule("spells.list")
def test_growth_doubles_an_animals_damage():
    play = cleric(["growth of animal"], monster("Dog", (7, 5), "E", "party", kinds=["animal"]))
    assert cast(play, "growth of animal", "Dog").act("Dog", "attack", "Orc", (HIT, 4))["Orc"].hp == 12


@rule("spells.list")
def test_a_curse_lasts_until_it_is_removed():
    orc = {"at": (6, 5), "facing": "E"}
    play = cast(
        cleric(["curse"], monster("Mate", (7, 5), memorised=["remove curse"]), orc=orc), "curse (its blows)", "Orc", 15
    )
    assert (odds(play.battle, "Orc", "Ada")["hit"], turns_left(play["Orc"])) == (F(7, 20), {"cursed": None})
    assert cast(play, "remove curse", "Orc", who="Mate")["Orc"].powers == ()


def test_the_menu_lists_each_spell_once_with_how_many_are_left():
    play = cast(table(["shield", "shield", "shield"]), "shield")
    (offer,) = (each for each in offers(play.scene, play["Ada"]) if each.verb.name in VERBS)
    assert (offer.label, offer.verb.short_note(play.scene, offer.action)) == ("Shield", "2 left")
    assert offer.action == Action("cast-spell-unaimed", 0)


@rule("spells.list")
@pytest.mark.parametrize(
    ("first", "second", "left"),
    [
        ("darkness", "light", []),
        ("light", "darkness", []),
        ("continual darkness", "light", ["darkness", "light"]),
        ("continual darkness", "continual light", []),
    ],
)
def test_light_and_darkness_cancel_out(first, second, left):
    play = cast(cast(table([first, second]), first, (14, 14)), second, (15, 15))
    assert [zone.power.does for zone in play.battle.zones] == left


@rule("spells.memorised")
@pytest.mark.parametrize(
    ("spell", "way", "aim"),
    [
        ("levitate", "levitate", None),
        ("knock", "knock", None),
        ("phantasmal force", "phantasmal force (an image)", ORC),
    ],
)
def test_the_log_says_when_a_spell_is_left_to_the_referee(spell, way, aim):
    assert cast(table([spell]), way, aim).log.endswith(" The board does not run this: the referee does.")


@rule("base.conditions")
def test_a_mummys_rot_stops_spells_and_potions_from_healing_until_it_is_cured():
    mummy = {"name": "Mummy", "creature": "mummy", "side": "foes", "at": [4, 6]}
    bo = man("Bo", (5, 6), items=[{"name": "potion", "heals": "1d6"}])
    play = cleric(["cure light wounds", "cure light wounds", "cure disease"], bo, mummy)
    play.act("Mummy", "attack", "Bo", (HIT, 10)).act("Bo", "use-item", answers=(6,))
    assert cast(play, "cure light wounds", "Bo", 7)["Bo"].hp == 10
    assert play.log.count("Bo is rotting, and is not healed.") == 2
    assert cast(play, "cure disease", "Bo")["Bo"].conditions == set()
    assert cast(play, "cure light wounds", "Bo", 7)["Bo"].hp == 17


@rule("powers.spawn")
def test_lightning_splits_an_ochre_jelly_and_a_magic_missile_does_not():
    jelly = {"name": "Jelly", "creature": "ochre jelly", "side": "foes", "at": [5, 10]}
    play = cast(table(["magic missile", "lightning bolt"], jelly), "magic missile", "Jelly", 4)
    assert len(play.battle.figures) == 3
    cast(play, "lightning bolt", (5, 9), 15, FAIL, 2, 9, 9)
    assert (play["Jelly"].down, play["Jelly 2"].hp, play["Jelly 3"].hp) == (True, 9, 9)
