"""The powers of particular classics that turn on a test or a kind of victim. Ada is AC 9 and saves on 12 to 16."""

from fractions import Fraction

import pytest

from helpers.scripted import FOES_FIRST, PARTY_FIRST, Script, battle, man, odds


def classic(creature, at=(5, 4), **keys):
    return {"name": "Beast", "creature": creature, "side": "foes", "at": list(at), "facing": "W", **keys}


def against(creature, *others, ada=None, map=None, **keys):
    figures = man("Ada", (4, 4), **(ada or {})), classic(creature, **keys), *others
    return battle(*figures, rules="classic", drop=["morale"], map=map)


@pytest.mark.parametrize(("map", "hits"), [({}, 10), ({"outdoors": False}, 11), ({"dark": True}, 11)])
def test_a_goblin_is_worse_only_in_daylight(map, hits):
    assert odds(against("goblin", map=map), "Beast", "Ada")["hit"] == Fraction(hits, 20)


@pytest.mark.parametrize(("dice", "infected"), [(4, False), (5, True)])
def test_lycanthropy_comes_with_the_loss_of_over_half_ones_hit_points(dice, infected):
    play = Script(against("werewolf", ada={"hp": 8})).fight(*FOES_FIRST).act("Beast", "attack", "Ada", (15, dice))
    assert ("infected" in play["Ada"].conditions) == infected


def test_a_swoop_doubles_the_damage_only_of_the_surprised():
    assert set(odds(against("hawk"), "Beast", "Ada")["damage"]) == {0, 1, 2}
    assert set(odds(against("hawk", ada={"conditions": ["surprised"]}), "Beast", "Ada")["damage"]) == {0, 2, 4}


@pytest.mark.parametrize(("cls", "swallowed"), [("halfling", True), ("fighter", False)])
def test_a_toad_swallows_only_the_small(cls, swallowed):
    play = Script(against("giant toad", ada={"cls": cls})).fight(*FOES_FIRST).act("Beast", "attack", "Ada", (20, 2))
    assert ("swallowed" in play["Ada"].conditions) == swallowed


@pytest.mark.parametrize(("armor", "hp"), [("none", 16), ("leather", 18)])
def test_a_swarm_stings_bare_skin_twice_as_hard(armor, hp):
    assert Script(against("insect swarm", ada={"armor": armor})).fight(*FOES_FIRST)["Ada"].hp == hp


@pytest.mark.parametrize("count", [9, 10])
def test_nixies_charm_only_ten_together(count):
    others = [classic("nixie", (9, row), name=f"Nixie {row}") for row in range(count - 1)]
    refusal = Script(against("nixie", *others)).fight(*FOES_FIRST).refusal("Beast", "power", "Ada")
    assert (refusal and refusal.text) == (None if count == 10 else "It takes 10 together, and there are 9")


def test_a_shrew_is_first_only_until_it_has_attacked():
    play = Script(against("giant shrew", ada={"level": 4})).fight(*PARTY_FIRST)
    play.act("Beast", "attack", "Ada", (1, 1))
    assert play.end_turn().end_turn(*PARTY_FIRST).battle.turn.includes(play["Ada"])


def test_a_centipedes_victim_limps_and_cannot_fight():
    play = Script(against("giant centipede")).fight(*FOES_FIRST).act("Beast", "attack", "Ada", (15, 11))
    assert play.scene.speed(play["Ada"]) == 20 and "sickened" in play.end_turn().refusal("Ada", "attack", "Beast").text
