"""Fights between bots in which one side is only asleep."""

import pytest
from msgspec.structs import replace

from helpers.scripted import Script, battle, man, monster
from outflank.core.play.game.game import Moment
from outflank.core.play.lab.fights import fight

WIZARD = man("Wizard", (2, 5), cls="magic-user", hp=3, weapon="dagger")


def test_a_first_level_wizard_does_not_beat_a_dragon_by_putting_it_to_sleep():
    # Even four rounds of daggers at their highest leave the dragon 21 hit points.
    dragon = monster("Dragon", (13, 4), hd="10", hp=45, ac=-1, attacks=["1d8", "1d8", "4d8"], size=3, move=30)
    start = Moment(battle(WIZARD, dragon, rules="ultrablue"))
    assert {fight(start, seed).battle.winner for seed in range(12)} == {"foes"}


@pytest.mark.parametrize("tactics", ["skilled", "plain"])
def test_a_bot_crosses_the_field_to_finish_the_last_enemy_before_it_wakes(tactics):
    knight = man("Knight", (0, 19), tactics=tactics)
    play = Script(battle(WIZARD | {"move": 0}, knight, monster("Orc", (12, 5), hp=1), rules="ultrablue")).fight(6, 1)
    held = play.act("Wizard", "cast", answers=[1], at=(12, 5), style="Statue").battle
    fought = fight(Moment(replace(held, figures=held.figures[1:])), 1)
    assert fought.battle.winner == "party" and not any("no longer held" in each.text for each in fought.events)
