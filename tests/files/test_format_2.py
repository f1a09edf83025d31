"""Files of format 2. They are never written again: later releases must open them as they are."""

import pytest

from helpers.scripted import DATA
from outflank.core.files.opening import open_game
from outflank.core.model.gear import Weapon

pytestmark = pytest.mark.parametrize("name", ["paused.outflank", "paused.autosave"])


def test_it_opens_with_its_powers_spells_conditions_and_rooms(name):
    battle = open_game(DATA / "format-2" / name).battle
    ada, bo, ghoul, troll = battle.figures
    assert (ada.hp, ada.weapon) == (18, Weapon("sword", silver=True))
    assert [(each.name, each.rounds, each.in_turns) for each in ada.applied] == [("cursed", 120, True)]
    assert [each.name for each in bo.memorised] == ["cure light wounds"]
    assert (ghoul.kinds, [each.condition for each in ghoul.powers]) == (("undead",), ["paralysed"])
    assert (troll.waiting, troll.group, troll.powers[0].does) == (True, "Den", "regenerate")
    assert [(each.name, each.key, each.gold) for each in battle.rooms] == [("Den", "It stinks.", 350)]


def test_it_opens_at_its_question_and_can_be_played_on(name):
    game = open_game(DATA / "format-2" / name)
    assert (game.seed, game.request.why, game.request.need) == (2026, "Ada saves against paralysis", 14)
    game.answer(13)
    game.answer(5)
    assert [each.rounds for each in game.battle.figures[0].applied if each.name == "paralysed"] == [300]
