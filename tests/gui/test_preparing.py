"""A whole encounter is prepared in a few actions, with the mouse and keys alone."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from helpers.scripted import battle, man
from helpers.window_user import CTRL, click
from outflank.gui.features.figures.feature import FiguresFeature
from outflank.gui.features.importing.feature import ImportingFeature

MONSTERS = {
    "Reed Imps (4): AC 7; HD 1-1; hp 5, 4, 2, 2; #AT 1; D 1-6; MV 60' (20'); ML 7": (13, 5),
    "2 Fen Ghouls: AC 14, HD 2*, #At 2 claws/1 bite, Dam 1d4/1d4/1d4, Mv 30', Sv F2, Ml 9": (14, 9),
}
COPYING = 2  # in the other program: a drag over the text, and Ctrl+C


def test_two_rooms_the_saved_party_and_two_pasted_monsters_are_ready_to_play_in_twenty_actions(sit):
    last_week = sit(battle(man("Aldric", (1, 1), hp=12, max_hp=20), man("Berta", (2, 1)), man("Corvin", (3, 1))))
    last_week.window.feature(FiguresFeature).enlist(last_week.battle.figures)
    last_week.window.hide()

    referee = sit()
    referee.actions = 0
    referee.key("N", CTRL)
    click(referee.dialog.ok)
    referee.key("M", CTRL)
    referee.drag((2, 3), (8, 10))
    referee.drag((9, 3), (16, 11))
    referee.click((9.0, 6.5))
    referee.key("B", CTRL)
    referee.click((5, 6))
    for text, at in MONSTERS.items():
        QApplication.clipboard().setText(text)
        referee.actions += COPYING
        referee.key("V", CTRL)
        QTest.keyClick(referee.window.feature(ImportingFeature).preview.table, Qt.Key.Key_Return)
        referee.click(at)
    referee.press("Start exploring")

    assert referee.actions <= 20
    ready = referee.battle
    assert (ready.exploring, [door.wall for door in ready.map.doors]) == (True, [(9, 6, 9, 7)])
    assert [each.name for each in ready.figures if each.at[0] < 9] == ["Aldric", "Berta", "Corvin"]
    assert [each.name for each in ready.figures if each.at[0] >= 9] == [
        *(f"Reed Imp {n}" for n in (1, 2, 3, 4)),
        *(f"Fen Ghoul {n}" for n in (1, 2)),
    ]
    assert all(each.waiting == (each.at[0] >= 9) for each in ready.figures)  # the door is shut
    assert (referee["Aldric"].hp, referee["Fen Ghoul 1"].ac, len(ready.sides)) == (12, 6, 2)
    assert {(0, 0), (19, 14)} <= set(referee.controller.scene.floor.rock)

    referee.click((9.0, 6.5))
    referee.key("Return")
    assert referee.battle.fighting and not referee["Reed Imp 1"].waiting
