"""The roster's tree of groups."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

from helpers.scripted import battle, man, monster
from helpers.window_user import click
from outflank.core.report.words import brief_state
from outflank.core.rules.rulesets import scene_of


def tree(at):
    """Each heading, with the names that show under it."""
    roster, model = at.window.roster, at.window.roster.figures
    tops = [model.index(row) for row in range(model.rowCount())]
    return [
        (top.data(), [model.index(row, 0, top).data() for row in range(model.rowCount(top)) if roster.isExpanded(top)])
        for top in tops
    ]


def click_heading(at, name):
    roster = at.window.roster
    row = [heading.name for heading in roster.figures.headings].index(name)
    click(roster.viewport(), roster.visualRect(roster.figures.index(row)).center())


def test_the_fallen_are_folded_away_but_the_players_own_stay_in_sight(sit, qtmodeltester):
    at = sit(battle(man("Ada", (2, 2)), man("Bo", (2, 3)), monster("Orc 1", (5, 2)), monster("Orc 2", (5, 3))))
    for name in ("Ada", "Orc 1"):
        at.controller.select(at[name].id)
        at.key("H")
        at.type(0)
    at.key("Escape")
    assert tree(at) == [("Party", ["Bo", "Ada"]), ("Foes", ["Orc 2"]), ("Fallen and fled", [])]
    qtmodeltester.check(at.window.roster.figures)
    at.click("Orc 1")
    assert tree(at)[-1] == ("Fallen and fled", ["Orc 1"])
    at.key("Escape")
    assert tree(at)[-1] == ("Fallen and fled", [])
    click_heading(at, "Fallen and fled")
    click_heading(at, "Party")
    at.drag("Bo", (3, 3))
    assert tree(at) == [("Party", []), ("Foes", ["Orc 2"]), ("Fallen and fled", ["Orc 1"])]


def test_no_name_is_cut_off(sit):
    names = ["Al", "Brother Bartholomew of the Weeping Lantern, Third of That Name", "Llanfair" * 7]
    at = sit(battle(*(man(name, (2, 2 + number)) for number, name in enumerate(names))))
    at.rest()
    roster = at.window.roster
    metrics = QFontMetrics(roster.font())
    for name in names:
        index = roster.figures.index_of(at[name].id)
        room, row = roster.delegate.name_room(index), roster.visualRect(index)
        needed = metrics.boundingRect(room, Qt.TextFlag.TextWrapAnywhere, name)
        assert room.contains(needed) and room.right() < row.width()
        assert row.height() >= room.height() + metrics.height()


def test_a_row_begins_with_the_cause_of_helplessness_and_its_time_left():
    scene = scene_of(battle(man("Ada", (2, 2), conditions=[{"name": "paralysed", "turns": 5}])))
    assert brief_state(scene, scene[0]) == "paralysed 5t, defenseless"
