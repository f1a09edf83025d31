"""What a token shows of its figure."""

import pytest

from helpers.scripted import battle, man, monster
from outflank.core.files.token_icons import icon_for, icons
from outflank.core.rules.rulesets import scene_of
from outflank.gui.base import glyphs
from outflank.gui.paint import tokens


def looks(*figures):
    return list(tokens.looks(scene_of(battle(*figures))).values())


@pytest.mark.parametrize(
    ("name", "icon"),
    [("Skeleton 3", "skull"), ("Ogre", "brute"), ("Dire wolves", "wolf"), ("Rat, Giant", "rat"), ("Orc 2", "")],
)
def test_a_monsters_name_chooses_its_picture(name, icon):
    assert icon_for(name) == icon


def test_a_character_keeps_its_weapon_and_a_renamed_creature_its_picture():
    grug = {"creature": "ogre", "name": "Grug", "side": "foes", "at": [7, 7]}
    found = looks(man("Wolf", (1, 1)), grug, monster("Thing", (3, 3), icon="ooze"))
    assert [each.glyph for each in found] == ["sword", icons()["brute"]["glyph"], icons()["ooze"]["glyph"]]


def test_every_picture_and_badge_is_in_the_fonts(qapp):
    for glyph in (*(icon["glyph"] for icon in icons().values()), *tokens.BADGES.values()):
        assert not glyphs.outline(glyph).isEmpty()


@pytest.mark.parametrize(
    ("condition", "caption"),
    [
        ({"name": "paralysed", "turns": 5}, "paralysed 5t"),
        ({"name": "itching", "rounds": 3}, "itching 3r"),
        ({"name": "diseased", "turns": 144 * 30}, "diseased 30d"),
    ],
)
def test_a_token_names_its_condition_with_the_time_left(condition, caption):
    (look,) = looks(man("Ada", (1, 1), conditions=[condition]))
    assert look.caption == caption and len(look.badges) == 1


def test_a_ring_comes_to_a_point_beyond_the_nose():
    east, south = tokens.ring(1, 2).boundingRect(), tokens.ring(1, 4).boundingRect()
    assert east.right() > 0.6 > -east.left() and south.bottom() > 0.6 > -south.top()
