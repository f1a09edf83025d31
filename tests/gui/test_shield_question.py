"""When a shield bearer is asked about a blow, and what Enter then does."""

import pytest

from helpers.scripted import battle, man, monster

POISON = {"when": "hit", "save": "poison", "does": "kill"}


def struck(sit, hp, damage, **keys):
    at = sit(battle(monster("Orc", (6, 5), attacks=[str(damage)], **keys), man("Ada", (5, 5), hp=hp, shield="small")))
    at.click("Orc")
    at.click("Ada")
    at.type(19)
    return at


def test_a_scratch_is_taken_without_a_question(sit):
    at = struck(sit, 6, 2)
    assert at.controller.game.request is None and at["Ada"].hp == 4


def test_enter_takes_a_wound_and_keeps_the_shield(sit):
    at = struck(sit, 5, 2)
    assert at.controller.game.request.options == ("Use the shield", "Take 2 damage")
    at.key("Return")
    assert at["Ada"].hp == 3 and at["Ada"].shield


@pytest.mark.parametrize(("hp", "keys"), [(5, {}), (20, {"powers": [POISON]})])
def test_enter_uses_the_shield_against_death_or_poison(sit, hp, keys):
    at = struck(sit, hp, 5, **keys)
    at.key("Return")
    assert at["Ada"].hp == hp and "Ada takes all 5 damage on the shield." in at.log
