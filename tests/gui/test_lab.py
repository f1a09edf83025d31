"""The lab in the real window, with real workers."""

import csv

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage
from PySide6.QtTest import QTest

from helpers.duels import brawl, hero, pit, rat
from helpers.levels import level
from helpers.window_user import CTRL, click, will_name
from outflank.core.files.saved import read_saved, saved_bytes
from outflank.core.model.gear import Weapon
from outflank.core.play.game.bot_player import play_out
from outflank.core.play.game.game import Game
from outflank.core.play.lab import ratings
from outflank.core.play.lab.looks import Looks
from outflank.gui.base import theme
from outflank.gui.features.lab import panel as panel_module
from outflank.gui.features.lab.feature import LabFeature
from outflank.gui.features.lab.findings_view import PICTURE_WIDTH, SHARPNESS

PATIENCE = 60_000


@pytest.fixture(autouse=True)
def _few_fights(monkeypatch):
    monkeypatch.setattr(panel_module, "FIGHTS", (30, 10**6))
    monkeypatch.setattr(panel_module, "USUAL_FIGHTS", 30)


@pytest.fixture
def lab(sit, qtbot):
    """Opens the lab with one click, and waits for its answer."""

    def opened(battle=None):
        referee = sit(battle or brawl())
        referee.press("Lab")
        panel = referee.window.feature(LabFeature).panel
        settle(qtbot, panel)
        return referee, panel

    return opened


def settle(qtbot, panel):
    qtbot.waitUntil(lambda: panel.go.text() != "Cancel", timeout=PATIENCE)


def choose(box, text):
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
    assert box.currentText() == text


def rows(panel):
    return [row.name for row in panel.page.sheet.table.table.rows]


def test_one_click_gives_the_sentence_the_charts_and_the_heat_map(lab):
    referee, panel = lab()
    sheet, tally = panel.odds.sheet, panel.odds.run.trial.tally
    wins = tally.wins("party")  # 30 fights are good only for a range
    assert f"{100 * wins.low:.0f}–{wins.high:.0%} of fights go to Party" in sheet.sentence.text()
    assert sheet.basis.text().startswith("30 fights from the set-up") and "Party plain" in sheet.basis.text()
    titles = [title.text().partition(":")[0] for title, _ in sheet.plots]
    assert titles[:4] == ["Who wins", "Deaths in Party", "Who survives", "Rounds fought"] and "Damage" in titles[4]
    rim = (6.5, 5.06)  # of the square where the first rat stands, and nearly always falls
    hot = QColor(referee.colour_at(rim))
    choose(panel.odds.falls, "No heat map")
    assert hot.blue() < QColor(referee.colour_at(rim)).blue() - 40


def test_the_verdict_holds_only_while_the_board_is_as_it_was(lab, qtbot):
    referee, panel = lab()
    assert referee.controller.lab_verdict().fights == 30
    referee.drag("Hero", (2, 2))
    assert referee.controller.lab_verdict() is None and "has changed" in panel.status.text()
    assert panel.odds.heat not in referee.window.board.tools
    referee.key("Z", CTRL)
    assert referee.controller.lab_verdict().fights == 30
    referee.drag("Hero", (2, 2))
    referee.press("Run")
    settle(qtbot, panel)
    assert referee.controller.lab_verdict().fights == 30 and panel.odds.run.trial.battle.figures[0].at == (2, 2)


def test_cancel_keeps_what_was_counted_and_closing_stops_the_work(lab, qtbot):
    referee, panel = lab()
    workers = referee.window.feature(LabFeature).pool.workers
    choose(panel.fights, "1,000,000 fights")
    qtbot.waitUntil(lambda: panel.progress.value() > 0, timeout=PATIENCE)
    referee.press("Cancel")
    done = panel.odds.run.trial.done
    qtbot.waitUntil(lambda: not workers.busy, timeout=PATIENCE)
    assert panel.odds.run.trial.done == done and panel.status.text().startswith(f"Cancelled after {done:,} of")
    referee.press("Go on")
    qtbot.waitUntil(lambda: panel.odds.run.trial.done > done, timeout=PATIENCE)
    referee.press("Lab")
    qtbot.waitUntil(lambda: not workers.busy, timeout=PATIENCE)
    assert referee.window.cards.isVisible() and not referee.window.commands["lab"].isChecked()


def test_one_side_alone_is_refused_and_an_error_in_a_fight_harms_nothing(lab, qtbot):
    referee, panel = lab(pit(hero()))
    assert panel.odds.sheet.sentence.text().startswith("A fight needs able figures on two sides")
    sound, before = brawl(), referee.window.controller.game.moment
    broken = replace(sound, figures=tuple(replace(each, weapon=Weapon("no-such")) for each in sound.figures))
    question = panel.question()._replace(past=[replace(before, battle=broken)])
    panel.question = lambda: question
    referee.press("Lab"), referee.press("Lab")
    settle(qtbot, panel)
    assert "went wrong" in panel.status.text() and referee.window.controller.game.moments == [before]


def watch(referee, qtbot, which):
    game, before = referee.window.controller.game, referee.window.controller.sample_fight
    referee.press(which)
    qtbot.waitUntil(lambda: referee.window.controller.sample_fight is not before, timeout=PATIENCE)
    return game.moments[-1].battle


def test_the_best_and_worst_fights_open_in_the_timeline_and_the_game_comes_back(lab, qtbot):
    referee, _ = lab(pit(hero(hp=6), rat(1), rat(2)))
    window, game = referee.window, referee.window.controller.game
    before = list(game.moments)
    assert watch(referee, qtbot, "Worst").winner == "foes"
    assert watch(referee, qtbot, "Best").winner == "party"
    assert [list(line.moments) for line in read_saved(saved_bytes(game)).others] == [before]
    referee.press("Back to my game")
    assert (game.moments, game.others, game.cursor, game.line) == (before, [], 0, 1)
    assert not window.documents.unsaved and not window.controller.sample_fight


def test_a_lab_fight_can_be_kept_beside_a_fight_under_way(sit, qtbot):
    referee = sit(brawl())
    referee.press("Fight")
    game = referee.window.controller.game
    before = list(game.moments)
    referee.press("Lab")
    panel = referee.window.feature(LabFeature).panel
    settle(qtbot, panel)
    assert "from round 1" in panel.odds.sheet.basis.text()
    assert watch(referee, qtbot, "Typical").over
    referee.press("Keep it")
    assert [list(line.moments) for line in game.others] == [before] and game.moments[:2] == before


def test_taking_aim_in_a_fight_brings_the_card_back(lab):
    referee, panel = lab()
    referee.press("Fight")
    referee.skip_to("party", "melee")
    referee.click("Rat 1")
    assert not panel.isVisible() and referee.card.isVisible()


def test_variants_are_compared_and_one_can_be_put_on_the_board(lab, qtbot):
    referee, panel = lab(pit(hero(), rat()))
    referee.press("Compare")
    choose(panel.compare.kind, "Set-ups that I keep")
    referee.press("Keep this one")
    referee.drag("Hero", (2, 2))
    referee.press("Run")
    settle(qtbot, panel)
    assert rows(panel) == ["As it stands", "Kept set-up 1"]
    referee.pick(panel.compare.use.text(), "Kept set-up 1")
    assert referee["Hero"].at == (5, 5)
    choose(panel.compare.kind, "Tactics")
    choose(panel.compare.who, "of Foes")
    tried = [each.start.battle.figures[1].tactics for each in panel.compare.run.trial.variants]
    assert tried[:3] == ["plain", "skilled", "berserk"]
    referee.press("What matters")
    settle(qtbot, panel)
    assert "Side initiative" in rows(panel)


def test_a_variant_that_stopped_early_is_selected_copied_and_fought_on(lab, qtbot, monkeypatch):
    monkeypatch.setattr(panel_module, "FIGHTS", (70,))
    referee, panel = lab(pit(hero(hp=99), rat(hp=12)))
    panel.compare.kind.choose("Set-ups that I keep")
    referee.press("Compare")
    referee.press("Keep this one")
    referee.controller.edit("Weak", lambda _: pit(hero(hp=1), rat(hp=12)))
    referee.press("Run")
    settle(qtbot, panel)
    table = panel.compare.sheet.table
    assert [cell.text for cell in table.table.rows[1].cells[-2:]] == ["20", "More wins"]
    click(table.viewport(), QPoint(30, 5))
    assert not panel.compare.more.isEnabled()
    QTest.keyClick(table, Qt.Key.Key_Down)
    QTest.keyClick(table, Qt.Key.Key_C, CTRL)
    assert QGuiApplication.clipboard().text().splitlines()[1].startswith("Kept set-up 1\t1.0\t")
    referee.press("Fight the selected to 70")
    settle(qtbot, panel)
    assert [row.cells[-2].text for row in table.selected] == ["70"] and not panel.compare.more.isEnabled()


def test_balance_changes_the_number_in_one_step(lab, qtbot):
    referee, panel = lab(pit(hero(hp=3), rat(1), rat(2), rat(3)))
    referee.press("Balance")
    settle(qtbot, panel)
    assert "1 × Rat" in panel.balance.sheet.sentence.text()
    referee.press("Make it 1 on the board")
    assert [each.name for each in referee.battle.figures] == ["Hero", "Rat 1"]
    referee.key("Z", CTRL)
    assert len(referee.battle.figures) == 4


def test_exports_hold_the_numbers_and_no_formula(lab, tmp_path):
    referee, panel = lab(pit(hero(side="=1+1") | {"name": "@SUM(<b>A1)"}, rat()))
    will_name(tmp_path / "odds.csv")
    referee.pick(panel.export.text(), "The numbers, as CSV…")
    table = list(csv.reader((tmp_path / "odds.csv").read_text("utf-8-sig").splitlines()))
    values = {(row[0], row[1]): row[2] for row in table}
    assert float(values["Who wins", "'=1+1"]) == pytest.approx(
        panel.odds.run.trial.tally.winners["=1+1"] / 30, abs=1e-4
    )
    assert ("Who survives", "'@SUM(<b>A1)") in values
    assert not any(cell.startswith(("=", "@", "+")) for row in table for cell in row)
    will_name(tmp_path / "odds.png")
    referee.pick(panel.export.text(), "The charts, as PNG…")
    image = QImage(str(tmp_path / "odds.png"))
    colours = {image.pixelColor(image.width() // 3, y).name() for y in range(image.height())}
    assert image.width() == PICTURE_WIDTH * SHARPNESS and {theme.BLUE.light, theme.RED.light} <= colours


def test_the_chance_line_runs_from_the_odds_to_the_result(sit, qtbot):
    referee = sit()
    play_out(game := Game.of(pit(hero(hp=60), rat(hp=8)), 2))
    referee.window.documents.begin(game)
    click(referee.window.timeline.chances)
    line = referee.window.feature(LabFeature).chances
    qtbot.waitUntil(lambda: 0 in line.points, timeout=PATIENCE)
    first, last = line.points[0]["party"], line.points[len(game.moments) - 1]["party"]
    assert line.isVisible() and first.value == 1 and first.low < 1 and last == (1, 1, 1)
    click(line, line.rect().topLeft() + line.rect().bottomLeft() / 2)
    assert game.cursor == 0
    click(referee.window.timeline.chances)
    qtbot.waitUntil(lambda: not referee.window.feature(LabFeature).pool.workers.busy, timeout=PATIENCE)
    assert not line.isVisible()


def test_the_chance_line_does_not_wait_for_a_long_run(lab, qtbot):
    referee, panel = lab()
    choose(panel.fights, "1,000,000 fights")
    click(referee.window.timeline.chances)
    qtbot.waitUntil(lambda: 0 in referee.window.feature(LabFeature).chances.points, timeout=PATIENCE)
    done = panel.odds.run.trial.done
    qtbot.waitUntil(lambda: panel.odds.run.trial.done > done, timeout=PATIENCE)


def test_a_hidden_window_goes_on_fighting_and_a_closed_one_does_not(lab, qtbot):
    referee, panel = lab()
    workers = referee.window.feature(LabFeature).pool.workers
    choose(panel.fights, "1,000,000 fights")
    referee.window.hide()
    assert panel.odds.run.running
    referee.window.shell.events.closed.emit()
    panel.ask()
    assert workers.pids == [] and not workers.busy


def test_the_fog_closes_the_lab_and_hides_what_was_done_from_the_timeline(lab):
    referee, panel = lab()
    referee.drag("Rat 1", (8, 8))
    track = referee.window.timeline.track
    assert "Rat 1" in track.explanation(QPointF(track.x_of(1), 25))
    referee.key("F10")
    assert not panel.isVisible() and "Rat 1" not in track.explanation(QPointF(track.x_of(1), 25))


def test_one_click_rates_every_room_and_marks_the_map(lab, qtbot, monkeypatch):
    monkeypatch.setattr(ratings, "LOOKS", Looks(10))
    referee, panel = lab(level())
    sheet, before = panel.page.sheet, referee.battle
    assert [(row.name, row.cells[-1].text) for row in sheet.table.table.rows] == [
        ("Room 2", "Deadly"),
        ("Room 1", "Easy?"),
    ]
    assert sheet.sentence.text().startswith("Room 2 is deadly")
    deadly, easy = (QColor(referee.colour_at(point)) for point in ((20.8, 3.5), (12.8, 3.5)))
    assert deadly.red() > deadly.green() + 15 and easy.green() > easy.red() + 15
    click(sheet.table.viewport(), last := QPoint(30, sheet.table.viewport().height() - 5))
    QTest.mouseDClick(sheet.table.viewport(), Qt.MouseButton.LeftButton, pos=last)
    settle(qtbot, panel)
    assert panel.page is panel.odds and panel.group.currentText() == "against Room 1"
    assert {each.name for each in panel.odds.run.trial.battle.figures if each.able and each.monster} == {
        "Rat 1",
        "Rat 2",
    }
    referee.press("Typical")
    referee.until(lambda: referee.controller.sample_fight)
    referee.press("Back to my game")
    assert referee.battle is before
