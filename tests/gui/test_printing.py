"""The summary, read back from its PDF."""

import os
import subprocess
import sys

import pytest
from pypdf import PdfReader
from PySide6.QtPrintSupport import QPrinter, QPrinterInfo
from typer.testing import CliRunner

from outflank.core.files.opening import FIRST_ENCOUNTER, open_game
from outflank.gui.cli import app
from outflank.gui.sheets.paper import write_pdf
from outflank.gui.sheets.preview import PrintDialog
from referee import click, will_name
from support import DATA, battle, man, monster


def words(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def operations(path):
    return [operation for page in PdfReader(path).pages for operation in page.get_contents().operations]


@pytest.mark.parametrize("file", [FIRST_ENCOUNTER, DATA / "skirmish.toml", DATA / "mirror.toml"])
@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_ten_figures_fit_on_one_page(tmp_path, file, paper, size):
    encounter = open_game(file).battle
    write_pdf(encounter, tmp_path / "out.pdf", paper)
    (page,) = PdfReader(tmp_path / "out.pdf").pages
    assert (round(page.mediabox.width), round(page.mediabox.height)) == size
    assert len(encounter.figures) == 10
    assert all(figure.name in words(tmp_path / "out.pdf") for figure in encounter.figures)


def test_the_sheet_has_title_key_stat_lines_and_modifiers_in_greys_and_vectors(tmp_path):
    write_pdf(open_game(FIRST_ENCOUNTER).battle, out := tmp_path / "out.pdf", "a4")
    # Aldric: chain 6, kit and a shield in front; STR 16.
    for part in ("The guard room", "Shut door", "AC 4/5/5", "+2, 1d6+2", "12/13/14/15/16", "Flank +1", "Rear +2"):
        assert part in words(out)
    colours = [operands for operands, operator in operations(out) if operator in (b"scn", b"SCN", b"rg", b"RG")]
    assert colours and all(len(set(colour)) == 1 for colour in colours)
    assert not PdfReader(out).pages[0].images


def test_there_is_a_box_for_each_hit_point(tmp_path):
    def strokes(hp):
        write_pdf(battle(monster("Orc", (5, 5), hp=hp)), out := tmp_path / f"{hp}.pdf", "a4")
        return sum(operator == b"S" for _, operator in operations(out))

    assert strokes(18) - strokes(11) == 7


def test_only_the_modifiers_in_force_are_printed(tmp_path):
    write_pdf(battle(man("Ada", (5, 5)), rules="ultrablue"), out := tmp_path / "out.pdf", "a4")
    assert "Glance" in words(out) and "Flank +1" not in words(out)


def test_a_long_roster_runs_on_with_nothing_cut(tmp_path):
    figures = [man(f"<b>Zoë</b> & {n}", (n % 20, n // 20), notes="Long story. " * 30 + f"End{n}.") for n in range(40)]
    out = tmp_path / "out.pdf"
    assert write_pdf(battle(*figures), out, "letter") == len(PdfReader(out).pages) > 1
    assert "Hit points" in " ".join(PdfReader(out).pages[1].extract_text().split())
    text = words(out)
    assert all(f"<b>Zoë</b> & {n}" in text and f"End{n}." in text for n in range(40))


def test_the_dialog_previews_and_saves_a_pdf(sit, tmp_path):
    at = sit()
    at.press("Print")
    at.rest()
    assert at.dialog.preview.pageCount() == 1
    will_name(tmp_path / "sheet")
    click(at.dialog.to_pdf)
    assert "The guard room" in words(tmp_path / "sheet.pdf")


def test_printing_is_two_actions(sit, tmp_path, monkeypatch):
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setOutputFileName(str(tmp_path / "spool.pdf"))
    monkeypatch.setattr(QPrinterInfo, "availablePrinterNames", lambda: ["Stand-in"])
    monkeypatch.setattr(PrintDialog, "chosen_printer", lambda _: printer)
    at = sit()
    at.press("Print")
    click(at.dialog.to_printer)
    assert "The guard room" in words(tmp_path / "spool.pdf")


def test_the_command_prints_with_no_display(tmp_path):
    environment = {key: value for key, value in os.environ.items() if key not in ("DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-m", "outflank.gui.commands", "print", DATA / "skirmish.toml", "-o", tmp_path / "o.pdf"]
    subprocess.run([*command, "--paper", "letter"], env=environment, check=True, capture_output=True)
    assert "Skirmish in the hall" in words(tmp_path / "o.pdf")


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (["--sheet", "sumary"], '"summary"'),
        (["--paper", "a5"], '"a4"'),
        (["-o", "no/such/out.pdf"], "cannot be written"),
    ],
)
def test_the_command_refuses_plainly(tmp_path, monkeypatch, more, cause):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(app, ["print", str(FIRST_ENCOUNTER), "-o", "out.pdf", *more])
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, []) and cause in result.stderr
