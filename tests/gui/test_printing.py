"""The sheets, read back from their PDFs, and the dialog and the command that make them."""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from itertools import cycle, pairwise
from urllib.parse import unquote

import pytest
from evening import png
from msgspec.structs import replace
from pypdf import PdfReader
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage, QTransform
from PySide6.QtPrintSupport import QPrinter, QPrinterInfo
from PySide6.QtTest import QTest
from typer.testing import CliRunner

from outflank.core.board.map import Backdrop
from outflank.core.files.opening import FIRST_ENCOUNTER, open_game, save_game
from outflank.core.model.battle import Action, Picture
from outflank.core.play.bots.player import play_out
from outflank.core.play.game import Game
from outflank.core.report.lab_odds import Verdict
from outflank.gui import theme
from outflank.gui.cli import app
from outflank.gui.pictures import encoded
from outflank.gui.sheets import preview
from outflank.gui.sheets.order import Order, laid_out
from outflank.gui.sheets.paper import write_pdf
from outflank.gui.sheets.preview import PrintDialog
from referee import PARTY_FIRST, click, retype, seed_rolling, will_name
from support import DATA, battle, man, monster

SHEETS = ("summary", "report", "map", "counters", "rules")
PAPERS = {"a4": (595, 842), "letter": (612, 792)}
ODD = "Zoë’s <b> fi&sh | Ŝ"


@pytest.fixture
def printed(tmp_path):
    """The pages of a sheet of a game or a battle."""

    def pages(of, sheet="summary", paper="a4", **more):
        game = of if isinstance(of, Game) else Game.of(of, 1)
        write_pdf(laid_out(game, Order(sheet, paper, **more)), tmp_path / "out.pdf")
        return list(PdfReader(tmp_path / "out.pdf").pages)

    return pages


@pytest.fixture(scope="module")
def fought():
    game = open_game(FIRST_ENCOUNTER, 1)
    figures = game.battle.figures
    game = Game.of(replace(game.battle, title=ODD, figures=(replace(figures[0], name=ODD), *figures[1:])), 1)
    play_out(game)
    return game


def words(pages):
    pages = pages if isinstance(pages, list) else PdfReader(pages).pages
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def drawing(pages):
    return b"".join(page.get_contents().get_data() for page in pages)


def strokes(page):
    """Each stroked path, as its corners in points from the page's bottom left."""
    found, paths, matrix, saved = [], [], QTransform(), []
    for operands, operator in page.get_contents().operations:
        if operator == b"q":
            saved.append(matrix)
        elif operator == b"Q":
            matrix = saved.pop()
        elif operator == b"cm":
            matrix = QTransform(*map(float, operands)) * matrix
        elif operator in (b"m", b"l"):
            paths += [[]] * (operator == b"m")
            paths[-1].append(matrix.map(*map(float, operands)))
        elif operator == b"re":
            x, y, across, down = map(float, operands)
            corners = (x, y), (x + across, y), (x + across, y + down), (x, y + down)
            paths.append([matrix.map(*corner) for corner in corners])
        elif operator in (b"S", b"B", b"B*", b"f", b"f*", b"n"):
            found += paths * (operator[:1] in b"SB")
            paths = []
    return found


def extent(path):
    return tuple(max(point[axis] for point in path) - min(point[axis] for point in path) for axis in (0, 1))


@pytest.mark.parametrize(("sheet", "paper"), list(zip(SHEETS, cycle(PAPERS))))
def test_every_sheet_is_text_and_vectors_in_greys_with_names_as_typed(printed, fought, sheet, paper):
    pages = printed(fought, sheet, paper)
    assert {tuple(sorted(round(side) for side in page.mediabox[2:])) for page in pages} == {PAPERS[paper]}
    colours = re.findall(rb"(\S+) (\S+) (\S+) (?:scn|SCN|rg|RG)\b", drawing(pages))
    assert colours and all(len(set(colour)) == 1 for colour in colours)
    assert not any(page.images for page in pages)
    # In the foot, the title and the figure's name.
    assert words(pages[:1]).count(ODD) >= {"rules": 0, "map": 1}.get(sheet, 3)


def test_the_dark_theme_does_not_reach_the_paper(printed, fought, qapp):
    light = drawing(printed(fought, "report"))
    theme.recolour(qapp, True)
    try:
        assert drawing(printed(fought, "report")) == light
    finally:
        theme.recolour(qapp, False)


@pytest.mark.parametrize("file", [FIRST_ENCOUNTER, DATA / "skirmish.toml", DATA / "mirror.toml"])
@pytest.mark.parametrize("paper", PAPERS)
def test_ten_figures_fit_on_one_page(printed, file, paper):
    encounter = open_game(file).battle
    pages = printed(encounter, paper=paper)
    assert (len(encounter.figures), len(pages)) == (10, 1)
    text = words(pages)
    assert all(figure.name in text for figure in encounter.figures)


def test_the_summary_has_a_key_stat_lines_morale_and_modifiers(printed):
    text = words(printed(open_game(FIRST_ENCOUNTER)))
    # Aldric: chain 6, kit and a shield in front; STR 16.
    for part in ("Open door", "AC 4/5/5", "+2, 1d6+2", "12/13/14/15/16", "Flank +1", "Rear +2"):
        assert part in text
    assert "Morale 9: breaks on 10+ with 2d6. Check at first death 3 of 5 lost Chief lost" in text
    assert "The odds" not in text


def test_the_summary_gives_the_state_of_gear_and_the_referees_secrets(printed):
    plan = {
        "doors": [{"wall": [3, 3, 3, 4], "secret": True}],
        "labels": [{"at": [8, 8], "text": "Vault", "secret": True, "note": "Trapped."}]
        + [{"at": [n, 0], "text": str(n), "note": "Bare."} for n in (10, 2)],
    }
    ada = man("Ada", (5, 5), weapon_notches=2, armor="chain", armor_notches=1, hidden=True)
    text = words(printed(battle(ada, rules="ultrablue", map=plan)))
    for part in (
        "Hidden. Sword (2 notches), chain (1 notch).",
        "Secret door",
        "2 (C1). Bare. 10 (K1). Bare. Vault (I9). Trapped.",
        "Glance",
    ):
        assert part in text
    assert "Flank +1" not in text


def test_the_summary_gives_the_odds_when_the_lab_has_run(printed):
    verdict = Verdict("Fairly safe.", "From 500 fights.", 500, "party", {}, 0, 0.25, 0, 3.25, {0: 0.25, 1: 0.9})
    text = words(printed(battle(man("Ada", (5, 5)), monster("Orc", (6, 5))), odds=verdict))
    assert re.search(
        r"The odds Fairly safe. A fight lasts 3.2 rounds on average. Likeliest to die: Ada 25% ?. From", text
    )


def test_there_is_a_box_for_each_hit_point(printed):
    few, more = (len(strokes(printed(battle(monster("Orc", (5, 5), hp=hp)))[0])) for hp in (11, 18))
    assert more - few == 7


def test_a_long_roster_runs_on_with_nothing_cut(printed):
    notes = ["Long story. " * (900 if n == 7 else 20) + f"End{n}." for n in range(40)]
    figures = [man(f"<b>Zoë</b> & {n}", (n % 20, n // 20), notes=notes[n]) for n in range(40)]
    pages = printed(battle(*figures, notes="Preamble. " * 500), paper="letter")
    heights = []
    texts = [
        " ".join(page.extract_text(visitor_text=lambda part, at, *_: part.strip() and heights.append(at[5])).split())
        for page in pages
    ]
    text = " ".join(texts)
    assert all(f"<b>Zoë</b> & {n}" in text and f"End{n}." in text for n in range(40))
    assert (text.count("story."), text.count("Preamble.")) == (39 * 20 + 900, 500)
    assert all("Hit points" in each for each in texts if "story." in each)
    assert min(heights) > 18 and max(heights) < 792 - 18


@pytest.mark.parametrize("paper", PAPERS)
def test_the_map_is_72_points_a_square_and_its_ruler_four_inches(printed, paper):
    *tiles, guide = printed(battle(map={"width": 19, "height": 14}), "map", paper)
    assert len(tiles) > 1 and "19 by 14 inches" in words([guide])
    for page in tiles:
        lines = [path for path in strokes(page) if len(path) == 2]
        for axis in (0, 1):
            across = [line for line in lines if extent(line)[axis] < 0.01 and extent(line)[1 - axis] > 72]
            places = sorted(
                {round(line[0][axis], 2) for line in across if abs(extent(line)[0] - 288) > 0.01 or axis == 0}
            )
            gaps = Counter(round(b - a, 1) for a, b in pairwise(places))
            assert set(gaps) == {72.0}, gaps
        assert any(extent(line) == pytest.approx((288, 0), abs=0.01) for line in lines)


def test_the_maps_pages_hold_each_square_once_and_name_their_neighbours(printed):
    *tiles, _ = printed(battle(map={"width": 14, "height": 20}), "map")
    spans = [re.search(r"Page (\d) of 4 .* · (\w+ to \w+)", words([page])).groups() for page in tiles]
    assert spans == [("1", "A1 to G10"), ("2", "H1 to N10"), ("3", "A11 to G20"), ("4", "H11 to N20")]
    assert [re.findall(r"under page (\d)", words([page])) for page in tiles] == [["2", "3"], ["4"], ["4"], []]


def test_the_map_turns_the_paper_and_skips_solid_rock_to_save_pages(printed):
    (page,) = printed(battle(map={"width": 10, "height": 6}), "map")
    assert page.mediabox.width > page.mediabox.height
    assert len(printed(battle(map={"width": 14, "height": 20, "rock": [[7, 0, 7, 20]]}), "map")) == 2 + 1


def test_the_map_shows_no_secrets(printed):
    labels = [{"at": [1, 1], "text": "Hall"}, {"at": [3, 3], "text": "Pit", "secret": True}]
    plan = {"width": 6, "height": 6, "labels": labels, "doors": [{"wall": [2, 2, 2, 3], "secret": True}]}
    text = words(printed(battle(monster("Lurker", (4, 4)), map=plan), "map")).split()
    assert "Hall" in text and not {"Pit", "S", "Lu"}.intersection(text)
    locked, plain = (battle(map={"doors": [{"wall": [2, 2, 2, 3], "locked": each}]}) for each in (True, False))
    assert drawing(printed(locked, "map")) == drawing(printed(plain, "map"))


def with_a_vault(width=12, **door):
    """A hall of six squares by six, and east of it a vault."""
    plan = {"width": width, "height": 6, "walls": [[6, 0, 6, 2], [6, 3, 6, 6]], "rough": [[8, 3, 2, 2]]}
    plan |= {"doors": [{"wall": [6, 2, 6, 3], **door}], "labels": [{"at": [8, 1], "text": "Vault"}]}
    return battle(man("Ada", (1, 1)), monster("Mummy", (9, 1)), rules="classic", map=plan)


def test_the_map_leaves_out_rooms_behind_secret_doors_unless_they_are_wanted_or_found(printed):
    small, large = (with_a_vault(width, secret=True) for width in (12, 30))
    assert "Vault" not in words(printed(small, "map"))
    assert len(printed(large, "map")) == 1 and "A1 to F6" in words(printed(large, "map"))
    assert "Vault" in words(printed(small, "map", secret_rooms=True))
    for door in ({}, {"locked": True}):
        assert "Vault" in words(printed(with_a_vault(**door), "map"))


def test_the_dialog_and_the_command_can_draw_the_secret_rooms(sit, tmp_path):
    at, saved, out = sit(with_a_vault(secret=True)), tmp_path / "vault.outflank", tmp_path / "map.pdf"
    dialog = open_dialog(at, "map")
    choose(dialog.choices.switches["secret_rooms"])
    assert dialog.order.secret_rooms
    save_game(at.controller.game, saved)
    for more in ([], ["--secret-rooms"]):
        CliRunner().invoke(app, ["print", str(saved), "--sheet", "map", "-o", str(out), *more])
        assert ("Vault" in words(out)) == bool(more)


@pytest.mark.parametrize("sheet", ["report", "map"])
def test_the_image_inside_a_pdf_for_the_players_is_blank_where_they_have_not_been(printed, sheet):
    start, black = with_a_vault(secret=True), QImage(240, 120, QImage.Format.Format_RGB32)
    black.fill(Qt.GlobalColor.black)
    plan = replace(start.map, backdrop=Backdrop("plan", (0, 0, 12, 6)))
    pictured = replace(start, map=plan, pictures=(Picture("plan", encoded(black, "png")),))
    (page,) = printed(pictured, sheet, pictures=True, players=True)
    (held,) = (QImage.fromData(each.get_object().get_data()) for each in page["/Resources"]["/XObject"].values())
    hall, vault = (held.pixelColor(int(held.width() * share), held.height() // 2) for share in (0.25, 0.55))
    assert hall.lightness() < 10 and vault.lightness() > 245


def test_the_reports_key_has_a_fire_that_was_out_by_the_end(printed):
    game = Game.of(battle(man("Ada", (1, 1), oil=1), monster("Orc", (5, 1), hp=60)), seed_rolling(*PARTY_FIRST))
    game.fight()
    game.act(Action("oil", 0, at=(5, 1)))
    while game.battle.round < 6:
        game.end_turn()
    assert not game.battle.fires and "Fire" in words(printed(game, "report")).split()


@pytest.mark.parametrize("sheet", ["summary", "report", "map", "counters"])
def test_pictures_are_printed_only_when_asked_for(printed, sheet):
    picture = Picture("face", png(1))
    start = battle(man("Ada", (1, 1)), rules="classic", map={"width": 5, "height": 5})
    plan, figure = (
        replace(start.map, backdrop=Backdrop("face", (0, 0, 5, 5))),
        replace(start.figures[0], portrait="face"),
    )
    pictured = replace(start, map=plan, figures=(figure,), pictures=(picture,))
    for wanted in (False, True):
        (page,) = printed(pictured, sheet, pictures=wanted)
        assert (b"/Subtype /Image" in page.pdf.stream.getvalue()) == wanted


def test_there_is_a_counter_of_true_size_for_each_figure(printed):
    figures = [monster(f"Rat {n}", (n % 20, n // 20), hp=13) for n in range(70)]
    pages = printed(
        battle(*figures, monster("Giant", (5, 9), size=3), monster("Ogre", (9, 9), size=2)), "counters", oil=False
    )
    boxes = [(n, path) for n, page in enumerate(pages) for path in strokes(page) if len(path) in (4, 5)]
    sizes = Counter(tuple(round(side / 72, 3) for side in extent(path)) for _, path in boxes)
    assert (sizes[1, 1], sizes[2, 2], sizes[3, 3]) == (70, 1, 1)
    text = words(pages)
    assert all(f"Rat {n}" in text for n in range(70)) and "F10 W" in text


@pytest.mark.parametrize(("rules", "oil"), [("glory", True), ("classic", False)])
def test_the_oil_template_comes_with_the_oil_rules(printed, rules, oil):
    text = words(printed(battle(man("Ada", (5, 5)), rules=rules), "counters"))
    assert [part in text for part in ("1–2 short", "3 left", "4 right", "5–6 long")] == [oil] * 4


def test_the_rules_card_has_only_what_is_in_force_and_credits_it(printed):
    chosen = battle(rules="classic", add=["oil"], settings={"grid.arcs": "3-4-1"})
    text = words(printed(chosen, "rules"))
    for part in ("Throwing oil.", "rear squares 3-4-1", "Our ruling:", "Sham’s Grog ’n Blog, 2008): Flaming oil."):
        assert part in text
    assert not any(part in text for part in ("Feint", "Jovial Priest", "Critical damage"))
    assert "Our ruling:" not in words(printed(chosen, "rules", rulings=False))


@pytest.mark.parametrize("rules", ["glory", "evade", "ultrablue", "classic"])
def test_a_presets_card_is_one_leaf(printed, rules):
    assert len(printed(battle(rules=rules), "rules", "letter")) <= 2


def test_the_report_has_all_its_parts_and_the_players_version_fewer(printed, fought):
    referees, players = (words(printed(fought, "report", players=each)) for each in (False, True))
    parts = ["Turning points", "Hit points still in the fight", f"Round {fought.battle.round}", "Losses"]
    for part in (*parts, "Used up or broken", "The repair bill", "Experience"):
        assert part in referees and part in players
    assert "dice game" in referees and "dice game" not in players


def open_dialog(at, sheet=""):
    at.press("Print")
    if sheet:
        choose(at.dialog.choices.sheets[sheet])
    return at.dialog


def choose(box):
    assert box.isVisible()
    click(box, box.rect().topLeft() + QPoint(8, box.height() // 2))


def test_the_dialog_previews_each_sheet_and_saves_the_pages_asked_for(sit, tmp_path):
    dialog, seen = open_dialog(sit()), []
    for sheet in SHEETS:
        choose(dialog.choices.sheets[sheet])
        seen.append(dialog.preview.viewport().grab().toImage())
    assert all(one != other for one, other in pairwise(seen))
    choose(dialog.choices.sheets["map"])
    dialog.paper.setCurrentText("Letter")
    for typed, problem in (("2-", "Write the pages like 1-3, 7."), ("2, 99", "There is no page 99")):
        retype(dialog.pages, typed)
        click(dialog.to_pdf)
        assert dialog.problem.text().startswith(problem)
    retype(dialog.pages, "2-3")
    will_name(tmp_path / "sheet")
    click(dialog.to_pdf)
    assert re.findall(r"Page (\d)", words(tmp_path / "sheet.pdf")) == ["2", "3"]
    assert 612 in PdfReader(tmp_path / "sheet.pdf").pages[0].mediabox


def test_the_preview_says_that_it_is_busy_before_it_lays_a_sheet_out(sit, monkeypatch):
    dialog, seen = open_dialog(sit()), []

    def band():
        return dialog.preview.viewport().grab().toImage().pixelColor(2, 2).name()

    monkeypatch.setattr(preview, "laid_out", lambda *order: seen.append(band()) or laid_out(*order))
    choose(dialog.choices.sheets["report"])
    assert seen == [theme.ASKING] != [band()]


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
    click(dialog.to_markdown)
    assert "The players’ report" in (tmp_path / "post.md").read_text(encoding="utf-8")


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
    dialog = open_dialog(at)
    qtbot.waitUntil(dialog.isActiveWindow, timeout=20_000)
    QTest.keyClick(dialog, Qt.Key.Key_Return) if by_key else click(dialog.to_printer)
    assert at.actions == 2 and "The guard room" in words(spool)


def test_a_printer_gets_true_inches_and_each_copy(sit, spool):
    dialog = open_dialog(sit(battle(man("Ada", (5, 5)), rules="classic")), "counters")
    dialog.copies.setValue(2)
    click(dialog.to_printer)
    first, _ = PdfReader(spool).pages
    assert any(extent(path) == pytest.approx((72, 72), abs=0.01) for path in strokes(first))


def test_the_command_prints_with_no_display(tmp_path):
    environment = {key: value for key, value in os.environ.items() if key not in ("DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-m", "outflank.gui.commands", "print", DATA / "skirmish.toml", "-o", tmp_path / "o.pdf"]
    subprocess.run([*command, "--paper", "letter"], env=environment, check=True, capture_output=True)
    assert "Skirmish in the hall\n" in PdfReader(tmp_path / "o.pdf").pages[0].extract_text()


def test_the_command_writes_markdown_whose_images_are_all_there(tmp_path, fought):
    save_game(fought, saved := tmp_path / "fight.outflank")
    out = tmp_path / "our fight (1).md"
    result = CliRunner().invoke(app, ["print", str(saved), "--sheet", "report", "-o", str(out), "--json"])
    linked = [tmp_path / unquote(link) for link in re.findall(r"!\[.*?]\((\S+)\)", out.read_text(encoding="utf-8"))]
    assert list(map(str, linked)) == json.loads(result.stdout)["images"]
    assert len(linked) == fought.battle.round + 2 and not any(QImage(str(image)).isNull() for image in linked)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (["--sheet", "sumary"], '"summary"'),
        (["--paper", "a5"], '"a4"'),
        (["-o", "no/such/out.pdf"], "cannot be written"),
        (["--sheet", "report", "-o", "no/such/out.md"], "cannot be written"),
        (["-o", "out.md"], "only the report can be written as Markdown"),
        (["--players"], "only the report has a players' version"),
    ],
)
def test_the_command_refuses_plainly(tmp_path, monkeypatch, more, cause):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(app, ["print", str(FIRST_ENCOUNTER), "-o", "out.pdf", *more])
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, []) and cause in result.stderr
