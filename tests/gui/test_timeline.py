"""The timeline and the log, as ways into the past."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from helpers.scripted import battle, man, monster
from helpers.window_user import CTRL, LEFT, PLAIN, click
from outflank.core.model.battle import Action, Event
from outflank.gui.base import theme
from outflank.gui.panels.track import RAIL


def fought(sit, name="Ann"):
    """Three blows in set-up, each of two moments and 2 damage."""
    at = sit(battle(man(name, (5, 5)), monster("Orc", (6, 5), hp=20), rules="classic"))
    at.click(name)
    for _ in range(3):
        at.type(19)
        at.type(2)
    return at


def spot(at, index):
    return QPoint(round(at.window.timeline.track.x_of(index)), RAIL)


def click_line(at, row):
    log = at.window.log
    log.scrollTo(log.model().index(row))
    click(log.viewport(), log.visualRect(log.model().index(row)).center())


def branched(sit, name="Ann"):
    at = fought(sit, name)
    click(at.window.timeline.track, spot(at, 2))
    at.drag(name, (2, 2))
    return at


def test_a_click_on_a_log_line_shows_that_moment_and_greys_the_rest(sit):
    at = fought(sit)
    whole, lines = at.log, at.window.log.model()
    click_line(at, 1)
    assert (at["Orc"].hp, at.log) == (18, whole[:2])
    greyed = [lines.index(row).data(Qt.ItemDataRole.ForegroundRole).name() == theme.UNPLAYED.light for row in range(6)]
    assert greyed == [False, False, True, True, True, True]
    click_line(at, 5)
    assert (at["Orc"].hp, at.log) == (14, whole)


def test_dragging_along_the_track_scrubs_and_stops_at_its_ends(sit):
    at = fought(sit)
    track, seen = at.window.timeline.track, []
    QTest.mousePress(track, LEFT, PLAIN, spot(at, 6))
    for pixel in (spot(at, 4), spot(at, 2), QPoint(-50, 90)):
        QTest.mouseMove(track, pixel)
        seen.append(at["Orc"].hp)
    QTest.mouseRelease(track, LEFT, PLAIN, spot(at, 0))
    assert seen == [16, 18, 20]
    click(at.window.timeline.latest)
    assert at["Orc"].hp == 14


def test_the_track_marks_set_up_and_each_round(sit):
    at = sit()
    at.key("F6")
    while at.battle.round < 2:
        at.key("Space")
    track = at.window.timeline.track
    assert [number for _, number in track.rounds] == [0, 1, 2]
    click(track, spot(at, track.rounds[1][0]))
    assert (at.battle.round, len(at.log)) == (1, 1)


def test_the_first_line_is_one_click_on_its_twig_away(sit):
    at = branched(sit)
    timeline = at.window.timeline
    assert (timeline.lines.text(), at["Ann"].at, at.window.log.model().rowCount()) == ("Line 2", (2, 2), 2)
    click(timeline.track, timeline.track.branches()[1][1].center().toPoint())
    assert (timeline.lines.text(), at["Ann"].at, at["Orc"].hp, len(at.log)) == ("Line 1", (5, 5), 14, 6)


def test_the_menu_switches_between_lines_and_forgets_them(sit):
    at = branched(sit)
    at.pick("Line 2", "Line 1, in set-up (from set-up: Ann: Attack)")
    assert at["Orc"].hp == 14
    at.pick("Line 1", "Forget for good", "Line 2, in set-up (from set-up: Ann is put at C3)")
    assert at.window.timeline.track.branches() == {}


def test_a_name_is_not_markup_on_the_timeline(sit):
    at = branched(sit, "<b>A&B")
    track = at.window.timeline.track
    assert "&lt;b&gt;A&amp;B" in track.explanation(track.branches()[1][1].center())
    assert "&lt;b&gt;A&amp;B" in track.explanation(QPointF(spot(at, 1)))


def test_turning_by_the_wheel_and_undoing_one_slip_leave_no_lines(sit):
    at = fought(sit)
    for _ in range(3):
        at.wheel("Ann", 1)
    at.key("Z", CTRL)
    at.drag("Ann", (2, 2))
    assert (at.controller.game.others, at.controller.game.cursor) == ([], 7)


def test_replay_shows_every_moment_from_the_start_and_stops_at_the_end(sit, qtbot):
    at = fought(sit)
    game, seen = at.controller.game, []
    moments = list(game.moments)
    at.controller.changed.connect(lambda: seen.append(game.cursor))
    click(at.window.timeline.play)
    assert at.window.timeline.play.toolTip() == "Pause"
    qtbot.waitUntil(lambda: not at.window.replay.playing, timeout=60000)
    assert (seen, game.moments) == (list(range(7)), moments)


def test_the_button_a_click_on_the_board_and_a_change_each_pause_a_replay(sit):
    at = fought(sit)
    play = at.window.timeline.play
    for interrupt in (lambda: click(play), lambda: at.click((1, 1)), lambda: at.key("Y", CTRL)):
        click(play)
        assert at.window.replay.playing
        interrupt()
        assert not at.window.replay.playing


def test_the_reason_of_a_bot_is_on_the_line_of_its_deed(sit):
    at = sit(battle(man("Ann", (5, 5)), monster("Orc", (6, 5))))
    game = at.controller.game
    at.controller.attempt(
        lambda: game.as_bot(lambda: game.act(Action("attack", 0, 1)), Event("reason", "Ann sees why.", figure=0), ())
    )
    line = at.window.log.model().index(0)
    assert "Orc (sword)" in line.data() and at.window.log.lines.reasons[0] == "sees why"
    assert "sees why" in line.data(Qt.ItemDataRole.ToolTipRole)
