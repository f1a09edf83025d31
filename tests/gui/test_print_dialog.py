"""The dialog and the command that make the sheets."""

import json
import os
import re
import subprocess
import sys
from itertools import count, pairwise
from urllib.parse import unquote

import pytest
from msgspec.structs import replace
from pypdf import PdfReader
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtPrintSupport import QPrinter, QPrinterInfo
from PySide6.QtTest import QTest
from typer.testing import CliRunner

from helpers.pdf import SHEETS, extent, settle, strokes, with_a_vault, words
from helpers.scripted import DATA, battle, man
from helpers.three_rooms import level
from helpers.window_user import click, retype, when_asked, will_name
from outflank.core.files.opening import FIRST_ENCOUNTER, save_game
from outflank.core.play.game.game import Game
from outflank.core.report.fight_report import report
from outflank.gui.base import theme, waiting
from outflank.gui.cli import app
from outflank.gui.features.printing.dialog import PrintDialog


def open_dialog(at, sheet=""):
    at.press("Print")
    if sheet:
        choose(at.dialog.choices.sheets[sheet])
    return settle(at.dialog)


def choose(box):
    assert box.isVisible()
    click(box, box.rect().topLeft() + QPoint(8, box.height() // 2))
    settle(box.window())


def send(button):
    dialog = button.window()
    click(button)
    settle(dialog)


def test_the_dialog_previews_each_sheet_and_saves_the_pages_asked_for(sit, tmp_path):
    dialog, seen = open_dialog(sit()), []
    for sheet in SHEETS:
        choose(dialog.choices.sheets[sheet])
        seen.append(dialog.preview.viewport().grab().toImage())
    assert all(one != other for one, other in pairwise(seen))
    choose(dialog.choices.sheets["map"])
    dialog.paper.setCurrentText("Letter")
    settle(dialog)
    for typed, problem in (("2-", "Write the pages like 1-3, 7."), ("2, 99", "There is no page 99")):
        retype(dialog.pages, typed)
        send(dialog.to_pdf)
        assert dialog.problem.text().startswith(problem)
    retype(dialog.pages, "2-3")
    will_name(tmp_path / "sheet")
    send(dialog.to_pdf)
    assert re.findall(r"Page (\d)", words(tmp_path / "sheet.pdf")) == ["2", "3"]
    assert 612 in PdfReader(tmp_path / "sheet.pdf").pages[0].mediabox


def test_the_window_runs_on_while_a_sheet_is_laid_out_and_a_save_can_be_cancelled(sit, qtbot, monkeypatch, tmp_path):
    dialog, said = open_dialog(sit()), []

    def band():
        return dialog.preview.viewport().grab().toImage().pixelColor(2, 2).name()

    with monkeypatch.context() as patch:
        patch.setattr("outflank.gui.features.printing.dialog.laying_out", lambda *_: (f"part {n}" for n in count()))
        dialog.choices.sheets["report"].click()
        qtbot.waitUntil(lambda: dialog.preview.doing.startswith("Laying out: part"))
        assert band() == theme.ASKING.light
        patch.setattr(waiting, "AT_ONCE", 0)
        patch.setattr("outflank.gui.features.printing.dialog.ask_to_save", lambda *_: tmp_path / "never.pdf")
        when_asked(lambda progress: (said.append(progress.words.text()), click(progress.cancel)))
        click(dialog.to_pdf)
        assert said[0].startswith("Writing the PDF: part")
    dialog.choices.changed.emit()
    assert settle(dialog).isVisible() and band() != theme.ASKING.light and not list(tmp_path.glob("*.pdf"))
    assert dialog.preview.printout.title.endswith("report")


def test_the_dialog_opens_on_the_selected_group_and_offers_the_others(sit):
    at = sit(level())
    assert open_dialog(at).preview.printout.title == "Room 1 · Summary"
    at.dialog.reject()
    at.click("Troll")
    dialog = open_dialog(at)
    assert dialog.preview.printout.title == "Room 3 · Summary"
    assert [dialog.group.itemText(n) for n in range(3)] == ["Room 1: Orc ×2", "Room 2: Goblin", "Room 3: Troll"]
    QTest.keyClick(dialog.group, Qt.Key.Key_Up)
    assert settle(dialog).preview.printout.title == "Room 2 · Summary"


def test_the_preview_follows_the_game_and_the_paper_is_remembered(sit, qtbot):
    at = sit()
    dialog = open_dialog(at)
    dialog.paper.setCurrentIndex(other := 1 - dialog.paper.currentIndex())
    at.controller.edit("Rename", lambda scene: replace(scene.battle, title="The cellar"))
    qtbot.waitUntil(lambda: dialog.preview.printout.title == "The cellar · Summary", timeout=20_000)
    dialog.reject()
    assert open_dialog(at).paper.currentIndex() == other


def test_the_dialog_saves_the_players_report_as_markdown(sit, tmp_path, fought):
    at = sit()
    at.controller.load(Game(fought.moments, 1, fought.cursor))
    dialog = open_dialog(at, "report")
    choose(dialog.choices.switches["players"])
    will_name(tmp_path / "post")
    send(dialog.to_markdown)
    assert "The players’ report" in (tmp_path / "post.md").read_text(encoding="utf-8")


def test_the_dialog_and_the_command_can_draw_the_secret_rooms(sit, tmp_path):
    at, saved, out = sit(with_a_vault(secret=True)), tmp_path / "vault.outflank", tmp_path / "map.pdf"
    dialog = open_dialog(at, "map")
    choose(dialog.choices.switches["secret_rooms"])
    assert dialog.job.secret_rooms
    save_game(at.controller.game, saved)
    for more in ([], ["--secret-rooms"]):
        CliRunner().invoke(app, ["print", str(saved), "--sheet", "map", "-o", str(out), *more])
        assert ("Vault" in words(out)) == bool(more)


@pytest.fixture
def spool(tmp_path, monkeypatch):
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setOutputFileName(str(tmp_path / "spool.pdf"))
    monkeypatch.setattr(QPrinterInfo, "availablePrinterNames", lambda: ["Stand-in"])
    monkeypatch.setattr(PrintDialog, "chosen_printer", lambda _: printer)
    return tmp_path / "spool.pdf"


@pytest.mark.parametrize("by_key", [False, True])
def test_printing_is_two_actions(sit, qtbot, spool, by_key):
    at = sit()
    at.actions = 0
    at.press("Print")
    dialog = at.dialog
    qtbot.waitUntil(dialog.isActiveWindow, timeout=20_000)
    QTest.keyClick(dialog, Qt.Key.Key_Return) if by_key else click(dialog.to_printer)
    settle(dialog)
    assert at.actions == 2 and "The guard room" in words(spool)


def test_a_printer_gets_true_inches_and_each_copy(sit, spool):
    dialog = open_dialog(sit(battle(man("Ada", (5, 5)), rules="classic")), "counters")
    choose(dialog.choices.switches["flaps"])
    dialog.copies.setValue(2)
    send(dialog.to_printer)
    first, _ = PdfReader(spool).pages
    assert any(extent(path) == pytest.approx((72, 72), abs=0.01) for path in strokes(first))


def test_the_command_prints_with_no_display(tmp_path):
    environment = {key: value for key, value in os.environ.items() if key not in ("DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-m", "outflank.gui.main", "print", DATA / "skirmish.toml", "-o", tmp_path / "o.pdf"]
    subprocess.run([*command, "--paper", "letter"], env=environment, check=True, capture_output=True)
    assert "Skirmish in the hall" in PdfReader(tmp_path / "o.pdf").pages[0].extract_text()


def test_the_command_writes_markdown_whose_images_are_all_there(tmp_path, fought):
    save_game(fought, saved := tmp_path / "fight.outflank")
    out = tmp_path / "our fight (1).md"
    result = CliRunner().invoke(app, ["print", str(saved), "--sheet", "report", "-o", str(out), "--json"])
    linked = [tmp_path / unquote(link) for link in re.findall(r"!\[.*?]\((\S+)\)", out.read_text(encoding="utf-8"))]
    assert list(map(str, linked)) == json.loads(result.stdout)["images"]
    assert len(linked) == len(report(fought).maps) + 1 and not any(QImage(str(image)).isNull() for image in linked)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (["--sheet", "sumary"], '"summary"'),
        (["--paper", "a5"], '"a4"'),
        (["-o", "no/such/out.pdf"], "cannot be written"),
        (["--sheet", "report", "-o", "no/such/out.md"], "cannot be written"),
        (["-o", "out.md"], "only the report can be written as Markdown"),
        (["--sheet", "key", "--group", "orcs"], "the key is of the whole level"),
        (["--no-flaps"], "only the counters have flaps"),
        (["--sheet", "key", "--side", "party"], "the key is the referee's"),
        (["--players"], "only the report has a players' version"),
    ],
)
def test_the_command_refuses_plainly(tmp_path, monkeypatch, more, cause):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(app, ["print", str(FIRST_ENCOUNTER), "-o", "out.pdf", *more])
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, []) and cause in result.stderr
