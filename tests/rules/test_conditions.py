"""Conditions as records: their effects, their lengths, and setting, saving and exporting them."""

import pytest

from helpers.scripted import Script, battle, man, monster, odds
from outflank.core.engine.packet import Packet
from outflank.core.errors import BadInput
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.game.game import Game
from outflank.core.play.setup import rulings
from outflank.core.play.setup.edits import with_rules
from outflank.core.report.words import tags
from outflank.core.rules import registry
from outflank.core.rules.rulesets import mixed, scene_of, settable_conditions

pytestmark = pytest.mark.rule("base.conditions")
FAR = monster("Far", (19, 19))


def field(*conditions, others=(FAR,), **keys):
    orc = monster("Orc", (6, 5), move=30, conditions=list(conditions))
    return battle(man("Al", (5, 5)), orc, *others, rules="classic", **keys)


def next_round(play):
    round = play.battle.round
    while len(play.battle.turns) > 1 and play["Far"].able:
        play.end_turn()
    assert play.end_turn(6, 1).battle.round == round + 1
    return play


def shown(play):
    return [tag.text for tag in tags(play.scene, play["Orc"]) if tag.rule.startswith("base.")]


def test_a_length_is_shown_counted_down_and_ends_by_itself():
    play = Script(field({"name": "cursed", "rounds": 2, "source": "the altar"})).fight(6, 1)
    assert shown(play) == ["cursed for 2 rounds (the altar)"]
    assert shown(next_round(play)) == ["cursed for 1 round (the altar)"]
    assert shown(next_round(play)) == [] and "Orc is no longer cursed." in play.log


def test_a_turn_is_sixty_rounds():
    play = next_round(Script(field({"name": "blind", "turns": 2})).fight(6, 1))
    assert play["Orc"].applied[0].rounds == 119 and shown(play) == ["blind for 2 turns"]


@pytest.mark.parametrize("name", ["asleep", "held", "paralysed"])
def test_the_asleep_held_and_paralysed_are_defenseless_until_it_ends(name):
    play = Script(field({"name": name, "rounds": 1})).fight(6, 1)
    assert (play["Orc"].status, odds(play.battle, "Al", "Orc")["hit"]) == ("defenseless", 1)
    assert next_round(play)["Orc"].conditions == set()


@pytest.mark.parametrize("other", ["defenseless", "held", {"name": "held", "rounds": 5}])
@pytest.mark.parametrize("way", [1, -1])
def test_waking_does_not_free_one_who_is_also_bound_or_held(other, way):
    play = next_round(Script(field(*[other, {"name": "asleep", "rounds": 1}][::way])).fight(6, 1))
    assert play["Orc"].status == "defenseless" and "asleep" not in play["Orc"].conditions and "wakes" not in play.log


@pytest.mark.parametrize(("length", "over"), [({"rounds": 3}, False), ({"turns": 1}, True), ({}, True)])
def test_what_lasts_for_turns_or_for_good_outlasts_the_fight(length, over):
    start = field({"name": "paralysed", **length}, others=[monster("Rat", (5, 6), hp=1)])
    assert Script(start).fight(6, 1).act("Al", "attack", "Rat", [15, 1]).battle.over == over


def test_the_referee_sets_one_for_a_time_and_takes_it_away_with_whatever_implies_it():
    _, asleep = rulings.with_condition(scene_of(field()), 1, "Asleep", "2 turns", "gas")
    assert shown(Script(asleep)) == ["asleep for 2 turns (gas)", "defenseless"]
    assert rulings.without_condition(scene_of(asleep), 1, "defenseless")[1] == field()


@pytest.mark.parametrize(("name", "length"), [("", "1"), ("x" * 61, ""), ("cursed", "0"), ("cursed", "two weeks")])
def test_a_name_or_a_length_that_makes_no_sense_is_refused(name, length):
    with pytest.raises(BadInput, match=r"a name of|is not a length"):
        rulings.with_condition(scene_of(field()), 1, name, length)


def test_a_slip_in_a_bare_name_is_caught():
    with pytest.raises(BadInput, match='unknown condition "aslep"; the nearest known one is "asleep"'):
        field("aslep")


def test_the_players_see_that_an_enemy_sleeps_but_not_for_how_long_nor_the_referees_own_conditions():
    game = Game.of(field({"name": "asleep", "rounds": 3}, {"name": "secretly a vampire"}), 1)
    orc = Knowledge(game).view().scene[1]
    assert (orc.conditions, orc.applied) == ({"asleep", "defenseless"}, ())


@pytest.fixture
def webs():
    packet = Packet("webs", "Webs", "A test")
    rule = packet.rule("webs.stuck", "Webbed", "The webbed are slow, cannot attack, and are easily hit.")
    rule.condition("webbed", forbids=("attacks",), speed=0.5, to_be_hit=3)
    registry.PACKETS.append(packet)
    yield field({"name": "webbed", "rounds": 4, "source": "spider"}, {"name": "cursed"}, "prone", add=["webs"])
    registry.PACKETS.remove(packet)


def test_a_packets_own_condition_has_the_effects_that_it_declares(webs):
    play = Script(rulings.without_condition(scene_of(webs), 1, "prone")[1])
    assert play.refusal("Orc", "attack", "Al") == ("webs.stuck", "Orc is webbed")
    assert play.scene.speed(play["Orc"]) == 15 and odds(play.battle, "Al", "Orc")["modifiers"] == {"webs.stuck": 3}


def test_it_is_set_saved_and_exported_like_the_built_in_ones_and_goes_with_its_packet(webs):
    assert "webbed" in settable_conditions(webs.rules)
    assert read_encounter(encounter_text(webs)) == read_saved(saved_bytes(Game.of(webs, 1))).battle == webs
    assert with_rules(webs, mixed(webs.rules, drop=["webs"])).figures[1].conditions == {"cursed", "prone"}
