"""Each line of the log says whom it names and what an onlooker learns, so the players' log needs no parsing."""

import re
from functools import cache

import pytest

from helpers.games import begun
from helpers.sample_battles import oddity, scenario
from helpers.scripted import man, monster
from outflank.core.model.battle import Action
from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.fog.log import name_finder
from outflank.core.play.game.bot_player import play_out
from outflank.core.play.game.game import Game

FIGHTS = ["the-empty-sleeve", "pull-him-down", "pikes-on-the-hill", "heavy-gold", *range(1, 9)]
FOR_THE_REFEREE = ("round", "result", "reason", "edit", "note")


@cache
def fought(which):
    game = Game([oddity(which) if isinstance(which, int) else scenario(which)], 5)
    play_out(game)
    ids = {figure.name: figure.id for figure in game.battle.figures}
    return [event for event in game.log if event.kind not in FOR_THE_REFEREE], ids, name_finder(frozenset(ids))


@pytest.mark.parametrize("which", FIGHTS)
def test_a_line_lists_every_figure_that_it_names(which):
    events, ids, names = fought(which)
    for event in (each for each in events if not each.side):
        listed = {event.figure, event.target} if event.named is None else set(event.named)
        assert {ids[name] for name in names.findall(event.public)} <= listed, event
        assert {ids[name] for name in names.findall(event.text)} <= {*listed, event.figure, event.target}, event


@pytest.mark.parametrize("which", FIGHTS)
def test_no_public_wording_holds_a_number(which):
    events, _, names = fought(which)
    told = [re.sub(r"\b[A-Z]{1,2}\d+\b", "", names.sub("", event.public)) for event in events if event.public]
    assert told and [words for words in told if re.search(r"\d", words)] == []


def test_a_side_hears_its_own_spell_whole_and_of_an_enemys_only_that_it_was_cast():
    game = begun(man("Mab", (2, 2), cls="magic-user", level=3), monster("Orc", (8, 2)), rules="ultrablue")
    game.act(Action("cast", 0, at=(8, 2), style="Hare's Heart"))
    own, theirs = ([each.text for each in Knowledge(game, side).events(game.cursor)] for side in ("party", "foes"))
    assert own[0].startswith("Mab casts Hare's Heart on Orc (2 slots left).")
    assert theirs[:2] == ["Mab casts a spell.", "Orc moves at double speed."]
