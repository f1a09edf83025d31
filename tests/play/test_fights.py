"""A fight without a history is the fight that the table would have played."""

import pytest
from msgspec.structs import replace

from helpers.games import played
from helpers.scripted import DATA, battle, man, monster
from outflank.core.errors import Illegal
from outflank.core.files.opening import open_game
from outflank.core.play.game.game import Game
from outflank.core.play.lab.fights import fight
from outflank.core.rules.rulesets import switched


def told(events):
    """The events without what only the window reads, which the lab does not work out."""
    unworded = {"text": "", "public": "", "own": "", "passed": None, "squares": ()}
    return [replace(event, **unworded) for event in events if event.kind != "reason"]


@pytest.mark.parametrize("rules", ["glory", "evade", "ultrablue", "classic"])
@pytest.mark.parametrize("seed", [1, 2])
def test_it_is_the_fight_played_at_the_table(rules, seed):
    start = open_game(DATA / "skirmish.toml").moment
    start = replace(start, battle=replace(start.battle, rules=switched(start.battle.rules, rules)))
    game, fought = played(start, seed), fight(start, seed)
    assert fought.battle == game.battle and told(fought.events) == told(game.log)


def test_it_starts_from_any_moment_even_an_open_question():
    games = (played(open_game(DATA / "skirmish.toml").moment, seed) for seed in range(20))
    moments = next(game.moments for game in games if any(moment.pause for moment in game.moments))
    asked = [moment for moment in moments if moment.pause]
    for moment in (*asked[:3], moments[40], moments[-1]):
        assert fight(moment, 9).battle == played(moment, 9).battle


def test_it_counts_dice_and_attack_rolls():
    duel = battle(man("Ada", (5, 5), tactics="plain"), monster("Orc", (6, 5), tactics="plain"), rules="classic")
    fought = fight(Game.of(duel, 0).moment, 4)
    kinds = [event.kind for event in fought.events]
    hits = kinds.count("hit") + kinds.count("crit")
    assert fought.attacks == fought.dice["base.attack-bonus"] == hits + kinds.count("miss")
    assert fought.dice["classic.damage"] == hits > 0


def test_one_side_alone_is_refused():
    with pytest.raises(Illegal, match="two sides"):
        fight(Game.of(battle(man("Ada", (5, 5))), 0).moment, 1)
