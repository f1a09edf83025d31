"""What a token shows of its figure."""

from itertools import combinations

import pytest
from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QImage, QPainter

from helpers.scripted import battle, man, monster
from outflank.core.files.opening import open_game
from outflank.core.files.token_icons import icon_for, icons
from outflank.core.rules.rulesets import scene_of
from outflank.gui.base import glyphs, theme
from outflank.gui.paint import tokens
from outflank.gui.paint.callouts import Callouts
from outflank.gui.paint.camera import Camera
from outflank.resources import FOLDER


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


def test_no_figure_in_a_scenario_is_left_with_the_paw_that_stands_for_any_beast():
    for path in FOLDER.glob("scenarios/*.toml"):
        assert "paw" not in {look.glyph for look in tokens.looks(open_game(path, 1).scene).values()}, path.name


def test_the_tooltip_names_a_condition_for_which_the_token_is_too_small(sit):
    at = sit(battle(man("Ada", (1, 1), conditions=[{"name": "itching", "rounds": 3}]), monster("Orc", (2, 1))))
    at.board.zoom(0.3)
    at.click("Orc")
    at.point("Ada")
    at.rest()
    assert "itching" in at.board.explanation(QPointF(at.pixel("Ada")))


@pytest.mark.parametrize("scale", [10, 20, 30, 60])
@pytest.mark.parametrize(("across", "down"), [(6, 1), (1, 6), (3, 2)])
def test_the_chances_over_a_packed_corridor_do_not_hide_one_another(qapp, scale, across, down):
    squares = [(5 + x, 5 + y) for x in range(across) for y in range(down)]
    scene, callouts = scene_of(battle(*(man(f"Man {n}", at) for n, at in enumerate(squares)))), Callouts()
    for x, y in squares:
        callouts.pill((x + 0.5, y - 0.1), "70% dies", theme.INK)
    image = QImage(QSize(800, 800), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        callouts.paint(painter, Camera(scale), image.size(), qapp.font(), scene)
    assert len(callouts.places) == 6 and not any(a.intersects(b) for a, b in combinations(callouts.places, 2))
