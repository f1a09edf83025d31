"""The lab's table, with the mouse and the keys."""

import pytest
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from helpers.window_user import CTRL, click
from outflank.core.play.lab.estimates import Estimate
from outflank.core.report.findings import Cell, Findings, Table, TableRow, count_cell
from outflank.core.work import finish
from outflank.gui.base import theme
from outflank.gui.features.lab.findings_view import picture
from outflank.gui.features.lab.table import FindingsTable

Key = Qt.Key


def table_of(**fights):
    rows = [TableRow((Cell(name), Cell("") if n is None else count_cell(n), Cell("…"))) for name, n in fights.items()]
    return Table(("Room", "Fights", "Verdict"), rows)


@pytest.fixture
def view(qtbot):
    qtbot.addWidget(view := FindingsTable())
    view.setFixedWidth(400)
    view.show_table(table_of(room10=1000, room2=20, hall=None, Room9=300))
    return view


def names(view):
    return [row.name for row in view.table.rows]


def click_heading(view, column):
    header = view.horizontalHeader()
    click(header.viewport(), QPoint(header.sectionViewportPosition(column) + 12, header.height() // 2))


def click_row(view, row, modifier=Qt.KeyboardModifier.NoModifier):
    at = view.visualRect(view.model().index(row, 0)).center()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, modifier, at)


def pick(view, *path):
    at = QPoint(10, 10)
    QApplication.sendEvent(view.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, view.mapToGlobal(at)))
    menu = popup = next(each for each in view.findChildren(QMenu) if each.isVisible())
    for text in path:
        action = next(each for each in menu.actions() if each.text() == text)
        menu = QMenu.menuInAction(action)
    action.trigger()
    popup.close()


def test_a_heading_sorts_numbers_as_numbers_then_the_other_way_then_not_at_all(view):
    orders = []
    for column in (1, 1, 1, 0):
        click_heading(view, column)
        orders.append(" ".join(names(view)))
    assert orders == [
        "room2 Room9 room10 hall",
        "room10 Room9 room2 hall",
        "room10 room2 hall Room9",
        "hall room2 Room9 room10",
    ]


def test_the_keys_and_the_menu_sort_too(view):
    for key in (Key.Key_Right, Key.Key_Right, Key.Key_Space):
        QTest.keyClick(view, key)
    assert names(view) == ["room10", "Room9", "room2", "hall"]
    pick(view, "Sort by", "Room")
    assert names(view)[0] == "hall"
    pick(view, "Sort by", "Nothing")
    assert names(view) == ["room10", "room2", "hall", "Room9"]


def test_the_sort_and_the_selection_last_while_results_come_in(view):
    click_heading(view, 1)
    click_row(view, 0)
    click_row(view, 2, CTRL)
    view.show_table(table_of(crypt=45, room10=30, room2=700, hall=20, Room9=300))
    assert names(view) == ["hall", "room10", "crypt", "Room9", "room2"]
    assert [row.name for row in view.selected] == ["room10", "room2"] and view.currentIndex().row() == 1
    QTest.keyClick(view, Key.Key_A, CTRL)
    view.show_table(table_of(crypt=450, room10=30, room2=70, hall=200, Room9=300))
    assert len(view.selected) == 5


def test_an_exported_table_is_light_though_the_window_is_dark(view):
    theme.switch(True)
    try:
        image = QImage.fromData(finish(picture("Level", Findings("", "", (), view.table), ())))
    finally:
        theme.switch(False)
    assert min(image.pixelColor(image.width() // 2, y).lightness() for y in range(image.height())) > 200


def test_a_copy_has_numbers_with_their_intervals_and_no_formula(view):
    rows = [
        TableRow((Cell("=1+1"), Cell("−12", Estimate(-0.12, -0.2, -0.05)), Cell("Fewer wins"))),
        TableRow((Cell('Ogre\t@"Bob"'), Cell(""), Cell("Needed"))),
    ]
    view.show_table(Table(("Variant", "Wins\nchange", "Verdict"), rows))
    head, first = (
        "Variant\tWins change\tWins change, low\tWins change, high\tVerdict\n",
        "'=1+1\t-0.12\t-0.2\t-0.05\tFewer wins\n",
    )
    pick(view, "Copy the whole table")
    assert QGuiApplication.clipboard().text() == head + first + '"Ogre\t\'@""Bob"""\t\t\t\tNeeded\n'
    click_row(view, 0)
    usual = QLocale()
    QLocale.setDefault(QLocale("fr_FR"))
    QTest.keyClick(view, Key.Key_C, CTRL)
    QLocale.setDefault(usual)
    assert QGuiApplication.clipboard().text() == head + first.replace(".", ",")
