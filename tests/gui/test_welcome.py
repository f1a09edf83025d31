"""The three ways in."""

from pathlib import Path

import pytest

from helpers.window_user import button, will_name
from outflank.core.files.opening import FIRST_ENCOUNTER
from outflank.gui.window.welcome import Welcome

THREE_ROOMS = Path(__file__).parents[1] / "data" / "maps" / "three-rooms.json"


@pytest.fixture
def at(sit):
    at = sit()
    Welcome(at.window.shell)
    return at


@pytest.mark.parametrize(("way", "bots"), [("Referee this fight", set()), ("Play it against the bot", {"orcs"})])
def test_the_first_fight_is_begun_with_one_click(at, way, bots):
    at.press(way)
    assert at.battle.fighting and {each.side for each in at.battle.figures if each.bot} == bots
    assert not any(each.isVisible() for each in at.window.findChildren(Welcome))


def test_a_file_of_ones_own_is_opened(at):
    will_name(FIRST_ENCOUNTER.with_name("two-ranks.toml"))
    at.press("Open your own…")
    assert at.battle.title != "The guard room"


def test_the_ways_in_make_room_for_a_figure_and_come_back(at):
    at.click("Hob")
    assert not at.window.findChild(Welcome).isVisible()
    at.key("Escape")
    assert button(at.window, "Referee this fight")


def test_a_map_is_opened_as_a_new_encounter(at):
    at.drag("Hob", (9, 10))
    at.window.documents.mark_saved()
    will_name(THREE_ROOMS)
    at.window.commands["open"].trigger()
    assert at.battle.map.labels and not at.battle.figures and at.window.documents.unsaved


@pytest.mark.parametrize(("touched", "figures"), [(False, 0), (True, 10)])
def test_an_imported_map_leaves_the_example_behind_unless_it_has_been_worked_on(at, touched, figures):
    if touched:
        at.drag("Hob", (9, 10))
    will_name(THREE_ROOMS)
    at.window.commands["import-map"].trigger()
    assert at.battle.map.labels and len(at.battle.figures) == figures
    assert (at.battle.title == "The guard room") == touched
