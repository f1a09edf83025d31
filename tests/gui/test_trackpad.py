"""Two fingers, a pinch and the mouse's wheel, in the forms in which each system sends them."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication

from helpers.look_alike_battles import show
from helpers.pdf import settle
from helpers.scripted import battle, man, monster
from helpers.window_user import CTRL, PLAIN

NO_PHASE, MOVING = Qt.ScrollPhase.NoScrollPhase, Qt.ScrollPhase.ScrollUpdate


def scroll(widget, pixel, angle, pixels=(0, 0), phase=NO_PHASE, held=PLAIN):
    at, button = QPointF(pixel), Qt.MouseButton.NoButton
    event = QWheelEvent(at, widget.mapToGlobal(at), QPoint(*pixels), QPoint(*angle), button, held, phase, False)
    QApplication.sendEvent(widget, event)


def slide(widget, pixel, across, down):
    scroll(widget, pixel, (2 * across, 2 * down), (across, down), MOVING)


def pinch(widget, pixel, by, times=1):
    at, kind, device = QPointF(pixel), Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    for _ in range(times):
        QApplication.sendEvent(widget, QNativeGestureEvent(kind, device, 2, at, at, at, by, QPointF()))


@pytest.fixture
def at(sit):
    at = sit(battle(man("Ada", (5, 5)), monster("Orc", (9, 5))))
    at.click("Ada")
    return at


@pytest.mark.parametrize("doing", ["", "draw", "ruler", "placing"])
def test_two_fingers_pan_and_turn_nobody_whatever_tool_is_in_hand(at, doing):
    if doing == "placing":
        at.key("B")
        at.write("3 orcs")
        at.key("Return")
        assert at.window.shell.placer.tool
    elif doing:
        at.window.commands[doing].trigger()
    at.rest()
    before, ada, scale = at.pixel("Ada"), at["Ada"], at.board.camera.scale
    slide(at.board, before, 15, -60)
    assert (at.pixel("Ada") - before, at["Ada"], at.board.camera.scale) == (QPoint(15, -60), ada, scale)


def test_fingers_with_no_phase_pan_even_when_a_step_is_a_whole_notch(at):
    before, scale = at.pixel("Ada"), at.board.camera.scale
    for angle in ((0, 8), (-4, 120), (0, 120)):
        scroll(at.board, before, angle)
    assert (at.pixel("Ada") - before, at.board.camera.scale) == (QPoint(-2, 124), scale)


def test_fingers_that_only_rest_leave_the_map_fitted(at):
    scroll(at.board, at.pixel("Ada"), (0, 0), phase=Qt.ScrollPhase.ScrollBegin)
    assert at.board.camera.fitted


@pytest.mark.parametrize(
    "steps", [[((0, 120), (0, 0))], [((0, 120), (0, 2))], [((0, 15), (0, 15))] * 8], ids=["plain", "mac", "smooth"]
)
def test_a_notch_of_any_wheel_zooms_by_a_fifth_or_turns_the_selected_figure(at, steps):
    scale, facing = at.board.camera.scale, at["Ada"].facing
    for where in ("Ada", "Orc"):
        for step in steps:
            scroll(at.board, at.pixel(where), *step)
    assert (at.board.camera.scale, at["Ada"].facing) == (round(1.2 * scale), (facing - 1) % 8)


def test_a_pinch_zooms_about_the_fingers_and_its_small_steps_add_up(at):
    before, ada, scale = at.pixel("Ada"), at["Ada"], at.board.camera.scale
    pinch(at.board, before, 0.005, times=40)
    assert at.board.camera.scale == round(scale * 1.005**40)
    assert (at.pixel("Ada") - before).manhattanLength() <= 2 and at["Ada"] == ada


def test_the_pinch_that_windows_sends_zooms_even_over_the_selected_figure(at):
    ada, scale = at["Ada"], at.board.camera.scale
    for _ in range(15):
        scroll(at.board, at.pixel("Ada"), (0, -8), held=CTRL)
    assert (at.board.camera.scale, at["Ada"]) == (round(scale / 1.2), ada)


def test_the_players_board_is_zoomed_into_and_comes_back_to_its_fit(at):
    board = show(at).board
    fitted, middle = board.squares, board.rect().center()
    pinch(board, middle, 1.0)
    closer = board.squares
    slide(board, middle, 10, 20)
    assert (board.squares.m11(), board.squares.dy()) == (2 * fitted.m11(), closer.dy() + 20)
    pinch(board, middle, -0.6)
    assert board.squares == fitted


def test_at_one_inch_the_players_board_slides_and_keeps_its_scale(at):
    board = show(at).board
    board.inch, before = 96, board.middle
    pinch(board, QPoint(50, 50), 1.0)
    slide(board, QPoint(50, 50), 96, -48)
    assert (board.squares.m11(), board.middle - before) == (96, QPointF(-1, 0.5))


def test_a_pinch_zooms_the_print_preview(at):
    at.press("Print")
    preview = settle(at.dialog).preview
    assert preview.horizontalScrollBar().maximum() == 0
    pinch(preview.viewport(), QPoint(50, 50), 1.0)
    assert preview.horizontalScrollBar().maximum() == pytest.approx(preview.viewport().width(), abs=50)
