"""Themes, colours, display scales, the layout, keys and names for screen readers."""

import os
import re
import subprocess
import sys
from collections import Counter
from itertools import combinations
from math import dist
from pathlib import Path

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QEvent, QEventLoop, QPoint, QRectF, Qt, QTimer
from PySide6.QtGui import QAction, QHelpEvent, QKeyEvent, QKeySequence, QPalette, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from helpers.scripted import battle, man, monster
from helpers.window_user import CTRL, FOES_FIRST, seed_rolling
from outflank.core.model.battle import Event
from outflank.core.play.game.game import Game, Moment
from outflank.core.rules.rulesets import rulebook
from outflank.gui.base import glyphs, theme
from outflank.gui.base.style_sheet import BOXES_ON_DARK, STYLE_SHEET
from outflank.gui.base.theme import qcolor
from outflank.gui.base.words import tooltip
from outflank.gui.features.help.finder import CommandFinder
from outflank.gui.session.models.log import LogModel
from outflank.gui.widgets.tooltip_widget import TooltipWidget

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
EYES = {
    "usual": ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "protan": ((0.152, 1.053, -0.205), (0.115, 0.786, 0.099), (-0.004, -0.048, 1.052)),
    "deutan": ((0.367, 0.861, -0.228), (0.280, 0.673, 0.047), (-0.012, 0.043, 0.969)),
    "tritan": ((1.256, -0.077, -0.179), (-0.078, 0.931, 0.148), (0.005, 0.691, 0.304)),
}
XYZ = ((0.4339, 0.3762, 0.1899), (0.2126, 0.7152, 0.0722), (0.0177, 0.1095, 0.8728))  # white comes to 1, 1, 1


def through(matrix, vector):
    return [min(1, max(0, sum(a * b for a, b in zip(row, vector, strict=True)))) for row in matrix]


def xyz(colour, eye="usual"):
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in qcolor(colour).getRgbF()[:3]]
    return through(XYZ, through(EYES[eye], linear))


def lab(colour, eye):
    x, y, z = (t ** (1 / 3) if t > 0.008856 else 7.787 * t + 16 / 116 for t in xyz(colour, eye))
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


@pytest.fixture(autouse=True)
def _light_again():
    yield
    theme.switch(False)


@pytest.mark.parametrize("dark", [False, True])
def test_colours_that_mean_different_things_differ_to_every_eye(dark):
    theme.switch(dark)
    for least, colours in (
        (18, [theme.side_colour(number) for number in range(6)]),
        (20, [theme.health_colour(share) for share in (1, 0.4, 0.1)]),
        (10, [theme.FLOOR, theme.FLANK, theme.REAR]),
    ):
        for eye in EYES:
            assert min(dist(lab(a, eye), lab(b, eye)) for a, b in combinations(colours, 2)) >= least, (eye, colours)
    assert dist(lab("#b00000", "deutan"), lab("#626200", "deutan")) < 18, "the simulation confuses red and olive"


@pytest.mark.parametrize("dark", [False, True])
def test_text_has_the_contrast_that_wcag_asks(dark):
    theme.switch(dark)
    sides = map(theme.side_colour, range(6))
    for ink in (theme.INK, theme.MUTED, theme.GREEN, theme.VIOLET, theme.EMBER, *sides):
        for ground in (theme.PAGE, theme.CARD):
            low, high = sorted(xyz(each)[1] + 0.05 for each in (ink, ground))
            assert high / low >= 4.5, (ink, ground)


def test_the_style_sheet_names_no_colour():
    assert not re.search(r": [^;{]*#[0-9a-f]{3}", STYLE_SHEET + BOXES_ON_DARK)


def test_an_icon_and_a_tooltip_made_in_one_theme_are_drawn_in_the_other():
    icon, tip = glyphs.icon("square"), tooltip(rulebook(battle().rules), ["grid.arcs"])
    theme.switch(True)
    assert icon.pixmap(32).toImage().pixelColor(16, 16).name() == theme.INK.dark
    (document := QTextDocument()).setHtml(tip)
    assert theme.MUTED.dark in document.toHtml()


def test_switching_the_theme_gives_the_window_that_starting_in_it_gives(sit):
    def opened():
        at = sit()
        at.key("F6")
        at.click("Aldric")
        at.click("Chief")
        at.leave_the_board()
        return at

    def picture(at):
        at.rest()
        return at.window.grab().toImage()

    at = opened()
    light = picture(at)
    at.key("T", CTRL)
    dark = picture(at)
    assert at.colour_at((8.2, 1.2)).lightness() < 80 < 200 < light.pixelColor(5, 500).lightness()
    assert at.card.title.palette().color(QPalette.ColorRole.WindowText).lightness() > 200
    at.key("T", CTRL)
    assert picture(at) == light
    at.key("T", CTRL)
    at.window.hide()
    theme.switch(False)
    assert picture(opened()) == dark


def test_paper_keeps_the_light_colours():
    ink = qcolor(theme.INK)
    theme.switch(True)
    with theme.on_paper():
        assert ink == qcolor(theme.INK)
    assert ink != qcolor(theme.INK)


def test_the_layout_is_remembered(sit):
    at = sit()
    at.window.splitter.moveSplitter(300, 1)
    at.key("J", CTRL)
    at.key("2", CTRL)
    sizes = at.window.splitter.sizes()
    at.window.close()
    again = sit()
    assert again.window.placed and again.window.splitter.sizes() == sizes and again.window.footer.is_open
    assert "reach" not in again.board.frame.shown and not again.window.commands["reach"].isChecked()


@pytest.mark.parametrize("scale", ["1", "1.5", "2"])
def test_a_click_picks_the_square_under_it_at_every_display_scale(scale, tmp_path):
    """Qt reads the scale once, so each has a process of its own."""
    script, tests = Path(__file__).parents[1] / "helpers" / "scaled_clicks.py", str(Path(__file__).parents[1])
    env = {**os.environ, "QT_SCALE_FACTOR": scale, "QT_QPA_PLATFORM": "offscreen"}
    done = subprocess.run(
        [sys.executable, script, tests, tmp_path], env=env, capture_output=True, text=True, timeout=300
    )
    assert done.stdout.split() == [str(float(scale)), "16", "of", "16"], done.stderr


def test_no_key_is_bound_twice_and_the_sheet_lists_them_all(sit):
    at = sit()
    commands = at.window.commands.declared
    assert len({each.name for each in commands}) == len(commands)
    keys = Counter(
        key.toString() for action in at.window.findChildren(QAction) for key in action.shortcuts() if not key.isEmpty()
    )
    assert [key for key, times in keys.items() if times > 1 or not key] == []
    at.key("Question")
    sheet = at.window.findChild(CommandFinder)
    rows = sheet.tree.findItems("", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive)
    listed = {key for row in rows for key in row.text(1).split(" or ")}
    assert {QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText) for key in keys} <= listed
    sheet.search.setText("dark")
    assert [row.text(0) for row in rows if not row.isHidden()] == ["View", "Dark theme"]


def test_a_rare_command_is_in_no_menu_and_is_found_by_name(sit):
    at = sit()
    commands = at.window.commands
    assert len(at.window.menuBar().actions()) <= 7
    assert not any(commands["zoom-in"] in menu.actions() for menu in commands.menus.values())
    before = at.board.camera.scale
    at.key("K", Qt.KeyboardModifier.ControlModifier)
    finder = at.window.findChild(CommandFinder)
    for letter in "zoom in\r":  # sent to the window, as keys are that are typed before the list is up
        QTest.keyClick(at.window.windowHandle(), letter)
    at.until(lambda: at.board.camera.scale > before)
    assert not finder.isVisible()


def test_words_on_the_board_keep_off_the_tokens(sit):
    crowd = [monster(f"Orc {n}", at) for n, at in enumerate([(9, 5), (10, 5), (9, 6), (9, 10), (10, 10), (11, 10)])]
    at = sit(battle(man("A", (4, 5), oil=1), *crowd))
    at.click("A")
    at.press("Throw oil")
    at.point((10.0, 6.0))
    assert len(at.callouts) > 4
    for figure in at.battle.figures:
        body = at.board.camera.transform.mapRect(QRectF(*figure.at, 1, 1).adjusted(0.2, 0.2, -0.2, -0.2))
        assert not any(body.intersects(place) for place in at.board.frame.callouts.places), figure.name


def test_the_camera_follows_a_bot(sit, qtbot):
    far = monster("Orc", (90, 90)), man("B", (85, 90))
    at = sit(
        battle(man("A", (2, 2)), *far, map={"width": 100, "height": 100}, rules="classic"), seed_rolling(*FOES_FIRST)
    )
    at.board.camera.fit((0, 0, 12, 12), at.board.size())
    at.controller.hand_over({at["Orc"].id}, True)
    at.key("F6")
    qtbot.waitUntil(lambda: any(line.startswith("Orc moves") for line in at.log), timeout=60_000)
    assert at.board.rect().contains(at.pixel("Orc"))


def test_a_long_line_of_the_log_is_shown_whole_and_a_long_log_is_not_read_through(sit, monkeypatch):
    at = sit(made := battle(man("A", (2, 2))))
    lines = [Moment(made, "", (Event("move", f"Line {n}."),)) for n in range(10_000)]
    at.controller.load(Game([*lines, replace(lines[0], events=(Event("note", "Many words. " * 25),))], 1, 10_000))
    at.press("Log")
    at.rest()
    log = at.window.log
    last = log.visualRect(log.lines.index(10_000))
    assert last.height() > 2 * log.fontMetrics().height() and log.viewport().rect().contains(last)
    asked, count = Counter(), LogModel.rowCount
    monkeypatch.setattr(LogModel, "rowCount", lambda *given: asked.update("r") or count(*given))
    at.controller.load(at.controller.game)
    at.controller.put("A turns", replace(at["A"], facing=0))
    at.key("Z", CTRL)
    at.key("Z", CTRL)
    QApplication.processEvents()
    assert asked["r"] < 2000


def test_a_painted_widget_has_tooltips_and_outlives_an_error_in_a_handler(qtbot):
    class Faulty(TooltipWidget):
        def explanation(self, pixel):
            return f"At {pixel.x():g}"

        def keyPressEvent(self, event):
            return ()[event.key()]

    qtbot.addWidget(widget := Faulty())
    widget.show()
    QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, QPoint(7, 3), QPoint(7, 3)))
    assert QToolTip.text() == "At 7"
    QToolTip.hideText()
    loop = QEventLoop()
    QApplication.postEvent(widget, QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_A, CTRL))
    QTimer.singleShot(0, loop.quit)
    with qtbot.captureExceptions() as caught:
        loop.exec()
    assert [kind for kind, _, _ in caught] == [IndexError]
