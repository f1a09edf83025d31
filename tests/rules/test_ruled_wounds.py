"""Hit points that the referee types in a fight, which count as wounds."""

import pytest
from msgspec.structs import replace

from helpers.games import begun, typed
from helpers.scripted import Script, battle, man, monster
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.model.battle import Action
from outflank.core.play.setup import edits
from outflank.core.play.setup.rulings import says_dead, with_hit_points, without_condition

rule = pytest.mark.rule
TROLL = {"does": "regenerate", "amount": 3, "not_by": ["fire"], "rises": "2 rounds"}
ADA, RAT = man("Ada", (4, 4)), monster("Rat", (15, 15))


def with_a_troll():
    return begun(ADA, monster("Troll", (5, 4), powers=[TROLL]), RAT)


def type_in(game, id, text):
    game.edit(*with_hit_points(game.scene, id, text), as_wounds=not says_dead(text))


def hp_in_round(game, round):
    while game.battle.round < round:
        game.end_turn()
    return game.scene[1].hp


@rule("powers.regeneration")
@pytest.mark.parametrize(
    ("texts", "hp"), [(["0"], 3), (["-25"], 3), (["0", "-1"], 3), ([" Dead "], 0), (["0", "dead"], 0)]
)
def test_a_troll_that_is_typed_down_rises_unless_it_is_said_to_be_dead(texts, hp):
    game = with_a_troll()
    for text in texts:
        type_in(game, 1, text)
    assert (hp_in_round(game, 3), hp_in_round(game, 4)) == (0, hp)


@rule("powers.regeneration")
def test_it_rises_if_it_was_typed_down_while_a_question_waited():
    game = with_a_troll()
    game.act(Action("attack", 0, 1), d20=15)
    typed(game, 1)
    game.end_turn()
    game.act(Action("attack", 1, 0), d20=15)
    type_in(game, 1, "0")
    game = read_saved(saved_bytes(game))
    assert typed(game, 2) == ["Damage by Troll"]
    assert hp_in_round(game, 4) == 3


@rule("powers.regeneration")
def test_a_troll_that_is_typed_back_up_no_longer_waits_to_rise():
    game = with_a_troll()
    type_in(game, 1, "0")
    assert game.scene[1].conditions == {"mending"}
    type_in(game, 1, "5")
    assert game.scene[1].conditions == set()


@rule("spells.casting")
@pytest.mark.parametrize(("fields", "spoilt"), [({"hp": 17}, True), ({"hp": 17, "max_hp": 17}, False)])
def test_an_edit_that_hurts_a_caster_spoils_its_spell(fields, spoilt):
    game = begun(man("Ada", (4, 4), cls="elf", memorised=["shield"]), RAT)
    game.edit("A dart", edits.put(game.scene, replace(game.scene[0], **fields)))
    assert bool(Script(game.battle).refusal("Ada", "cast-spell-unaimed")) == spoilt


def test_typing_a_waiting_figures_hit_points_does_not_wake_its_room():
    hidden = monster("Ogre", (18, 4), group="Den", waiting=True)
    game = begun(ADA, hidden, monster("Rat", (5, 5)), map={"walls": [[16, 0, 16, 20]]})
    type_in(game, 1, "12")
    assert game.scene[1].waiting


@rule("powers.stone")
def test_a_statue_that_the_referee_turns_back_has_1_hp():
    play = Script(battle(ADA, monster("Cockatrice", (5, 4), powers=[{"does": "stone"}]), rules="classic"))
    ada = without_condition(play.act("Cockatrice", "attack", "Ada", (15, 1)).scene, 0, "stone")[1].figures[0]
    assert (ada.hp, ada.status) == (1, "able")
