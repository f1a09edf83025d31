"""Pasting, importing and dropping, at the real window."""

import json

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMessageBox

from helpers.scripted import battle, encounter, man, monster
from helpers.window_user import CTRL, LEFT, PLAIN, RIGHT, button, click, will_name
from outflank.core.board.map import Label
from outflank.core.files.bestiary import read_bestiary
from outflank.gui.base import user_data
from outflank.gui.features.importing.feature import ImportingFeature

# Newer Qt wants a QPointF for a drag, which older Qt refuses.
pytestmark = pytest.mark.filterwarnings("ignore:.*QDragEnterEvent:DeprecationWarning")

IMPS = "Reed Imps (3): AC 7; HD 1-1; hp 5, 4, 2; #AT 1; D 1-6; MV 60' (20'); ML 7"
GHOUL = "<i>Ghoul</i> <img>: AC 14, HD 2*, #At 2, Dam 1d4, Mv 30', Sv F2, Ml 9"


@pytest.fixture
def referee(sit):
    return sit(battle(man("Aldric", (2, 2))))


def paste(referee, text):
    QApplication.clipboard().setText(text)
    referee.key("V", CTRL)
    return referee.window.feature(ImportingFeature).preview


def cell(preview, row, field):
    return preview.rows.index(row, preview.rows.columns.index(field))


def type_over(preview, row, field, text):
    table = preview.table
    click(table.viewport(), table.visualRect(cell(preview, row, field)).center())
    QTest.keyClicks(table, text[0])
    (editor,) = (each for each in table.findChildren(QLineEdit) if each.isVisible())
    QTest.keyClicks(editor, text[1:])
    QTest.keyClick(editor, Qt.Key.Key_Return)
    QApplication.processEvents()


def drop(referee, *things):
    data, window, act = QMimeData(), referee.window.windowHandle(), Qt.DropAction
    if isinstance(things[0], str):
        data.setText(things[0])
    else:
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in things])
    at = referee.board.mapTo(referee.window, QPoint(200, 200))
    QApplication.sendEvent(window, QDragEnterEvent(at, act.CopyAction | act.MoveAction, data, LEFT, PLAIN))
    event = QDropEvent(QPointF(at), act.CopyAction | act.MoveAction, data, LEFT, PLAIN)
    QApplication.sendEvent(window, event)
    assert (event.isAccepted(), event.dropAction()) == (True, act.CopyAction)
    QApplication.processEvents()
    return referee.window.feature(ImportingFeature).preview


def names(referee):
    return [figure.name for figure in referee.battle.figures]


def test_a_pasted_block_is_on_the_board_in_three_actions_and_off_it_in_one(referee):
    referee.actions = 0
    preview = paste(referee, IMPS)
    assert not preview.isModal()
    QTest.keyClick(preview.table, Qt.Key.Key_Return)
    referee.click((10, 10))
    assert referee.actions == 3
    assert [(each.name, each.hp, each.ac) for each in referee.battle.figures[1:]] == [
        (f"Reed Imp {n}", hp, 7) for n, hp in enumerate((5, 4, 2), 1)
    ]
    referee.key("Z", CTRL)
    assert names(referee) == ["Aldric"]


def test_guesses_and_doubts_are_marked_and_corrected_in_place(referee):
    preview = paste(referee, f"{GHOUL}\nThing: AC 3; HD <b lots; D 1-6; MV (30')")
    guess, doubt = cell(preview, 0, "ac"), cell(preview, 1, "hd")
    assert preview.summary.text() == "2 creatures, with 1 doubt and 2 guesses"
    assert (guess.data(), preview.place.text()) == ("6", "Place 1 figure")
    assert guess.data(Qt.ItemDataRole.BackgroundRole) != doubt.data(Qt.ItemDataRole.BackgroundRole)
    assert "&lt;b lots" in doubt.data(Qt.ItemDataRole.ToolTipRole)

    preview.book.setFocus()
    QTest.keyClicks(preview.book, "Asc")
    assert guess.data() == "5"
    type_over(preview, 1, "hd", "4+1")
    type_over(preview, 1, "count", "2")
    assert (doubt.data(Qt.ItemDataRole.BackgroundRole), preview.isVisible()) == (None, True)
    QTest.keyClicks(preview.notes, "Hates bells")
    click(button(preview, "Place 3 figures"))
    referee.click((10, 10))
    assert (referee["Ghoul <img>"].ac, str(referee["Thing 2"].hd), referee["Thing 2"].notes) == (
        5,
        "4+1",
        "Hates bells",
    )


def test_a_second_paste_joins_the_first_and_each_kind_can_go_its_own_way(referee):
    preview = paste(referee, IMPS)
    paste(referee, GHOUL)
    click(preview.in_turn, QPoint(8, preview.in_turn.height() // 2))
    click(preview.place)
    referee.click((10, 3))
    referee.click((15, 15))
    assert (referee["Reed Imp 2"].at, referee["Ghoul <img>"].at) == ((10, 3), (15, 15))


def test_the_boards_menu_pastes_at_the_square_and_monsters_join_the_partys_enemies(sit):
    referee = sit(battle(man("Aldric", (2, 2)), monster("Orc", (5, 5), side="orcs")))
    QApplication.clipboard().setText(GHOUL)
    referee.click((12, 9), RIGHT)
    referee.pick_from(QApplication.activePopupWidget(), "Paste stat blocks here…")
    click(referee.window.feature(ImportingFeature).preview.place)
    assert (referee["Ghoul <img>"].at, referee["Ghoul <img>"].side) == ((12, 9), "orcs")


def test_a_creature_is_kept_in_the_bestiary(referee):
    preview = paste(referee, IMPS)
    click(preview.keep)
    (kept,) = read_bestiary((user_data.folder() / "bestiary.toml").read_bytes()).creatures
    assert (kept.name, kept.figure.ac, kept.rolled, preview.kept.text()) == ("Reed Imp", 7, True, "Kept 1 creature.")


def test_corrections_outlive_a_refusal(referee, qtbot):
    preview = paste(referee, IMPS)
    type_over(preview, 0, "count", "1000")
    click(preview.place)
    qtbot.waitUntil(preview.isVisible)
    assert "at most 1000 figures" in referee.refusal
    assert cell(preview, 0, "count").data() == "1000"


@pytest.mark.parametrize(
    ("text", "cause"), [("", "Copy a stat block first"), ("Dear referee", "No creature was found")]
)
def test_a_paste_with_no_creature_in_it_says_so(referee, text, cause):
    assert paste(referee, text) is None
    assert cause in referee.refusal


def test_a_long_table_is_searched_and_picked_from(referee):
    preview = paste(referee, "Name\tHD\n" + "".join(f"Beast {n}\t{n}\n" for n in range(1, 31)))
    assert not preview.place.isEnabled()
    QTest.keyClicks(preview.find_box, "beast 3")
    click(button(preview, "Tick all"))
    assert [each.name for each in preview.rows.chosen] == ["Beast 3", "Beast 30"]


def test_the_roster_goes_out_and_comes_back_a_side_at_a_time(sit, tmp_path):
    first = sit(battle(man("Aldric", (2, 2), hp=7, max_hp=20), monster("Orc", (5, 5))))
    will_name(tmp_path / "roster.csv")
    first.window.commands["export-roster"].trigger()
    second = sit(battle())
    will_name(tmp_path / "roster.csv")
    second.key("I", CTRL)
    click(second.window.feature(ImportingFeature).preview.place)
    second.click((3, 3))
    second.click((12, 12))
    assert [(each.name, each.side, each.hp, each.max_hp, each.at) for each in second.battle.figures] == [
        ("Aldric", "party", 7, 20, (3, 3)),
        ("Orc", "foes", 20, 20, (12, 12)),
    ]


def test_dropped_text_is_previewed(referee):
    assert [each.name for each in drop(referee, IMPS).rows.creatures] == ["Reed Imps"]


def test_dropped_files_are_told_apart_by_what_they_hold(referee, tmp_path):
    held = (IMPS, json.dumps({"rects": [{"x": 0, "y": 0, "w": 3, "h": 3}]}), encounter(man("Berta", (1, 1))))
    for n, text in enumerate(held):
        (tmp_path / f"{n}.dat").write_text(text, encoding="utf-8")
    preview = drop(referee, *(tmp_path / f"{n}.dat" for n in range(3)))
    assert (names(referee), preview.place.text()) == (["Berta"], "Place 3 figures")
    assert referee.battle.map.width < 20


def test_a_file_that_cannot_be_read_is_named_and_changes_nothing(referee, tmp_path):
    (tmp_path / "book.pdf").write_bytes(b"%PDF-1.4")
    was = referee.battle
    assert drop(referee, tmp_path / "book.pdf") is None
    assert "book.pdf: this is a PDF" in referee.window.findChild(QMessageBox).text()
    assert referee.battle is was


def test_each_remark_reads_as_a_sentence(referee):
    remarks = paste(referee, "Here are four grues (AC 6, HD 1, D 1-6, MV 90')").remarks
    assert [remarks.item(row).text() for row in range(remarks.count())] == [
        "Name: taken from a sentence.",
        """Move "90'": taken as feet a turn, which is 30 ft a round.""",
    ]


def test_a_power_is_listed_as_a_guess_and_can_be_typed_over(referee):
    preview = paste(referee, "Grue: AC 5; HD 3; D 1-6 + paralysis; MV (30')")
    assert cell(preview, 0, "powers").data() == "paralysis"
    assert "saves against paralysis or is paralysed for 2d4 turns" in preview.remarks.item(0).text()
    type_over(preview, 0, "powers", "poison")
    click(preview.place)
    referee.click((10, 10))
    assert [power.does for power in referee["Grue"].powers] == ["kill"]


KEY = f"""\
1. Porch
Wind moans in the cracks.

2. Cellar. Sacks hide 40 gp.
{IMPS}

3. Pit
Two grues lurk here.
Grue: AC 5; HD 3; D 1-6; MV (30')
"""


def test_a_keyed_page_stocks_the_rooms_that_the_map_has_and_the_pointer_takes_the_rest(sit):
    was = battle(man("Aldric", (2, 2)))
    referee = sit(replace(was, map=replace(was.map, labels=(Label((14, 4), "2"),))))
    preview = paste(referee, KEY)
    assert preview.summary.text().startswith("2 creatures and 3 rooms")
    assert [cell(preview, row, "room").data() for row in (0, 1)] == ["2", "3"]
    click(preview.place)
    assert (referee["Reed Imp 2"].at, referee["Reed Imp 2"].waiting) == ((14, 4), True)
    referee.click((10, 15))
    assert [each.group for each in referee.battle.figures[-2:]] == ["Room 3"] * 2
    assert [(room.name, room.gold) for room in referee.battle.rooms] == [("Room 1", 0), ("Room 2", 40), ("Room 3", 0)]


def test_rooms_with_no_creatures_are_added_alone(referee):
    preview = paste(referee, "1. Porch\nWind moans in the cracks.\n\n2. Cellar\nSacks hide 40 gp.")
    assert "Wind moans" in preview.source.toPlainText()
    click(button(preview, "Add 2 rooms"))
    assert [room.name for room in referee.battle.rooms] == ["Room 1", "Room 2"]


def test_garbled_names_are_mended_by_choosing_the_encoding_and_corrections_are_kept(referee, tmp_path):
    preview = paste(referee, IMPS)
    assert not preview.encoding.isVisible()
    (path := tmp_path / "mac.csv").write_bytes("Name;HD\nBjörn;2\n".encode("mac_roman"))
    drop(referee, path)
    type_over(preview, 1, "hd", "3")
    assert (preview.encoding.currentText(), preview.rows.creatures[1].name) == ("Windows Western", "Bjšrn")
    QTest.keyClick(preview.encoding, Qt.Key.Key_Down)
    assert [(each.name, each.keys["hd"]) for each in preview.rows.chosen] == [("Reed Imps", "1-1"), ("Björn", "3")]
    assert preview.encoding.isVisible() and not preview.warnings.isVisible()
