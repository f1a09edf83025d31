"""Every classic fights to an end under each preset. This tries a spread of them; OUTFLANK_BESTIARY=1 tries all."""

import os

import pytest
from msgspec.structs import replace

from helpers.sample_battles import party_against
from outflank.core.files.classic_tables import classic_tables
from outflank.core.files.encounter import encounter_text, read_encounter
from outflank.core.play.game.game import Moment
from outflank.core.play.lab.fights import fight
from outflank.core.rules.rulesets import presets, switched

EVERY = int(os.environ.get("OUTFLANK_BESTIARY", "17"))
CASES = [(name, preset) for name in classic_tables() for preset in presets()][::EVERY]
CASES = list(dict.fromkeys([*CASES, ("Rust monster", "evade")]))  # where every blow costs a weapon
DRAWN_AT = 100  # rounds


@pytest.mark.parametrize(("name", "preset"), CASES)
def test_two_of_a_classic_fight_a_party_to_an_end(name, preset):
    start = party_against(name, name)
    end = fight(Moment(replace(start, rules=switched(start.rules, preset))), len(name)).battle
    # A mould cannot move, and only fire harms it. Where the rules have no oil, that is a true stand-off.
    assert end.over and (end.round < DRAWN_AT or start.figures[-1].move == 0)
    assert [each.powers for each in read_encounter(encounter_text(end)).figures] == [
        each.powers for each in end.figures
    ]
