"""What the figure editor leaves out really makes no difference."""

import pytest

from helpers.scripted import battle, man
from outflank.core.files.figure_keys import KEYS
from outflank.core.files.figure_uses import READ_BY, unused
from outflank.core.model.gear import KIT
from outflank.core.model.power import ELEMENTS, WOUNDS
from outflank.core.play.game.bot_player import play_out
from outflank.core.play.game.game import Game
from outflank.core.rules.rulesets import all_rules, presets

ODD = {
    **{"int": 18, "cha": 3, "wis": 18, "humanoid": False, "two_handed": True, "weapon_notches": 3, "oil": 4},
    **{"weapon_crit": "trip", "weapon_quality": "poor", "armor_quality": "poor", "armor_notches": 3, "armor_wear": 2},
    **{"armor_damaged": True, "coins": 30_000, "baggage": 2000, "load": 19, "days_untended": 500, "evade_base": 18},
    **{"evade_skill": 5, "slots_used": 2, "armor_plus_lost": 1, "repair_price": 100},
}


def test_the_table_names_real_keys_and_real_rules():
    assert set(READ_BY) <= {*KEYS, *KIT, *ELEMENTS, *WOUNDS}
    assert {id for ids in READ_BY.values() for id in ids} <= set(all_rules())


@pytest.mark.parametrize("rules", presets())
def test_a_fight_goes_the_same_whatever_is_in_the_unused_keys(rules):
    idle = unused(presets()[rules])
    odd = {key: value for key, value in ODD.items() if key in idle}
    odd |= {
        "kit": [each for each in KIT if each in idle],
        "immune": [each for each in (*ELEMENTS, *WOUNDS) if each in idle],
    }

    def log(**keys):
        usual = {"armor": "chain", "tactics": "plain", "level": 2, "hp": 60, **keys}
        game = Game.of(
            battle(man("A", (3, 5), **usual), man("B", (9, 5), "W", "foes", cls="elf", **usual), rules=rules), 1
        )
        play_out(game)
        return [event.text for event in game.log]

    assert log(**odd) == log()


def test_it_follows_the_packets_and_not_the_preset():
    assert {"oil", "load", "kit"} & unused(battle(rules="classic").rules) == {"oil", "load"}
    assert not {"oil", "load"} & unused(battle(rules="classic", add=["oil", "encumbrance"]).rules)
    assert "morale" in unused(battle(drop=["morale"]).rules)


def test_charisma_has_a_field_since_a_reaction_roll_reads_it():
    assert all("cha" not in unused(rules) for rules in presets().values())
