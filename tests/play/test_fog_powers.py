"""The players learn of a power by seeing it used, and of spells and silver not at all."""

import pytest
from msgspec.structs import replace

from helpers.scripted import battle, man, monster
from outflank.core.model.battle import Action
from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.game.game import Game

TOUCH = {"when": "hit", "save": "paralysis +1", "does": "paralysed", "lasts": "2d4 turns", "text": "Clammy"}
BREATH = {"when": "action", "area": "cone 60x20", "damage": "1d2", "element": "fire", "save": "breath half", "uses": 3}
CURSE = {"name": "curse", "when": "hit", "does": "reminder", "text": "It marks the victim"}
PROOF = {"does": "proof", "by": ["silver"]}
WAND = {"name": "wand", "power": {"when": "action", "range": 60, "damage": "1d6"}}
BOTH = pytest.mark.parametrize("numbers", [False, True])


def fight(*more, map=None, **keys):
    """A fight in which it is the turn of a monster that stands next to Ada."""
    game = Game.of(battle(man("Ada", (5, 5)), monster("It", (6, 5), **keys), *more, rules="classic", map=map), 1)
    game.fight()
    while game.battle.turn.side != "foes":
        game.end_turn()
    return game


def hit(game, attacker, target):
    game.allow(Action("attack", attacker, target), 19)
    while game.request:
        game.answer(None)


def powers_known(game, numbers):
    return Knowledge(game, "party", numbers).view().scene[1].powers


def heard(game, numbers):
    return Knowledge(game, "party", numbers).latest(99)


@BOTH
def test_powers_spells_and_silver_leave_no_trace_in_what_is_known(numbers):
    plain = fight(weapon="sword")
    gifted = fight(weapon="silver sword", powers=[TOUCH, BREATH, PROOF], memorised=["sleep"], items=[WAND], xp=500)
    assert Knowledge(gifted, "party", numbers).view().battle == Knowledge(plain, "party", numbers).view().battle


@BOTH
def test_a_power_is_known_once_it_is_used_and_undo_forgets_it(numbers):
    game = fight(man("Bo", (3, 5)), powers=[BREATH, TOUCH])
    start = game.cursor
    hit(game, 1, 0)
    (known,) = powers_known(game, numbers)
    assert (known.called, known.text, known.save.bonus) == ("paralysis", "", int(numbers))
    while game.cursor > start:
        game.undo()
    assert powers_known(game, numbers) == ()


@BOTH
def test_a_breath_does_not_tell_how_many_are_left(numbers):
    game = fight(powers=[BREATH])
    game.act(Action("power-area", 1, at=(5, 5)))
    (known,) = powers_known(game, numbers)
    assert (known.called, known.uses, known.used) == ("breath", None, 0)
    assert all(event.power.uses is None for event in heard(game, numbers) if event.power)


def test_a_useless_blow_shows_the_defence():
    game = fight(powers=[PROOF])
    hit(game, 0, 1)
    assert [each.does for each in powers_known(game, False)] == ["proof"]


def test_a_power_that_is_used_out_of_sight_stays_unknown():
    game = fight(monster("Far", (15, 5), powers=[BREATH]), map={"walls": [[10, 0, 10, 20]]})
    game.act(Action("power-area", 2, at=(18, 5)))
    game.edit("The wall falls", battle_without_walls(game))
    assert Knowledge(game, "party").view().scene[2].powers == ()
    assert not any(event.squares for event in heard(game, False))


def battle_without_walls(game):
    return replace(game.battle, map=replace(game.battle.map, walls=()))


@BOTH
def test_a_reminder_is_for_the_referee_alone(numbers):
    game = fight(powers=[CURSE])
    hit(game, 1, 0)
    assert any("curse" in event.text for event in game.log)
    assert not any("curse" in event.text for event in heard(game, numbers)) and powers_known(game, numbers) == ()


@BOTH
def test_an_enemys_spell_does_not_tell_what_it_has_left(numbers):
    game = fight(monster("Mage", (12, 5), memorised=["magic missile", "sleep"]))
    game.act(Action("cast-spell", 2, 0))
    assert [event.text for event in heard(game, numbers) if event.kind == "spell"] == ["Mage casts a spell."]
