"""Opening, saving and starting the program."""

import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox

from helpers.scripted import DATA, battle, man
from helpers.window_user import CTRL, click, when_asked, will_name
from outflank.core.files.opening import open_game
from outflank.gui.features.figures.feature import FiguresFeature
from outflank.gui.session.commands import Menu


def test_a_battle_is_saved_at_a_prompt_and_reopened_from_the_recent_files(sit, tmp_path):
    at = sit(battle(man("Ada", (5, 5)), man("Bo", (6, 5), "W", "foes", shield="small", hp=10)))
    at.click("Ada")
    at.type(18)
    at.type(4)
    assert at.window.isWindowModified()
    will_name(tmp_path / "duel")
    at.key("S", CTRL)
    assert not at.window.isWindowModified()

    at.window.documents.release_file()
    later = sit()
    recent = later.window.commands.menus[Menu.FILE].findChild(QMenu)
    recent.popup(QPoint(50, 50))
    later.pick_from(recent, f"duel.outflank  ({tmp_path})")
    assert later.log == at.log
    later.press("Take 4 damage")
    assert later["Bo"].hp == 6
    later.key("S", CTRL)
    assert open_game(tmp_path / "duel.outflank").battle == later.battle


def test_an_encounter_file_opens_and_is_never_saved_over(sit, tmp_path):
    source = tmp_path / "skirmish.toml"
    source.write_bytes((DATA / "skirmish.toml").read_bytes())
    at = sit()
    will_name(source)
    at.key("O", CTRL)
    assert at.battle.title == "Skirmish in the hall"
    at.drag("Della", (2, 14))
    when_asked(lambda dialog: dialog.reject())
    at.key("S", CTRL)
    assert source.read_bytes() == (DATA / "skirmish.toml").read_bytes() and at.window.isWindowModified()
    will_name(tmp_path / "moved.toml")
    at.window.commands["export"].trigger()
    assert open_game(tmp_path / "moved.toml").battle == at.battle


@pytest.mark.parametrize(("command", "suffix"), [("save", ".outflank"), ("export", ".toml")])
def test_a_name_with_a_dot_gets_its_suffix(sit, tmp_path, command, suffix):
    at = sit()
    will_name(tmp_path / "Level 1.5")
    at.window.commands[command].trigger()
    assert [path.name for path in tmp_path.glob("Level*")] == [f"Level 1.5{suffix}"]


def test_replacing_a_file_whose_name_has_a_dot_is_asked_about(sit, tmp_path, monkeypatch):
    (path := tmp_path / "Level 1.5.toml").write_bytes(old := (DATA / "mirror.toml").read_bytes())
    at, asked = sit(), []
    monkeypatch.setattr("outflank.gui.session.file_prompts.confirmed", lambda *words: asked.append(words[-1]))
    will_name(tmp_path / "Level 1.5")
    at.window.commands["export"].trigger()
    assert asked == ["Level 1.5.toml already exists. Replace it?"] and path.read_bytes() == old


def test_an_encounter_that_is_named_like_a_saved_battle_is_not_saved_over(sit, tmp_path, monkeypatch):
    (path := tmp_path / "lair.outflank").write_bytes(old := (DATA / "skirmish.toml").read_bytes())
    at = sit()
    at.window.documents.open(path)
    assert at.battle.title == "Skirmish in the hall" and at.window.documents.path is None
    monkeypatch.setattr("outflank.gui.session.documents.ask_to_save", lambda *_: path)
    at.key("S", CTRL)
    assert "that is an encounter" in at.window.findChild(QMessageBox).text() and path.read_bytes() == old


def test_a_bad_file_gets_one_message_and_leaves_the_encounter_alone(sit, tmp_path):
    bad = tmp_path / "bad.toml"
    bad.write_text((DATA / "skirmish.toml").read_text().replace('"halberd"', '"halbred"'))
    at = sit()
    at.drag("Hob", (8, 9))
    before = at.controller.game.moment
    will_name(bad)
    at.key("O", CTRL)
    (box,) = at.window.findChildren(QMessageBox)
    assert all(part in box.text() for part in ("bad.toml", "Corvin", "line 48", '"halberd"'))
    assert at.controller.game.moment is before


def test_a_save_that_fails_says_so_and_the_game_stays_unsaved(sit, tmp_path):
    at = sit()
    (tmp_path / "stick").mkdir()
    will_name(tmp_path / "stick" / "battle")
    at.key("S", CTRL)
    (tmp_path / "stick").rename(tmp_path / "pulled out")
    at.drag("Hob", (8, 9))
    at.key("S", CTRL)
    assert "cannot be written" in at.window.findChild(QMessageBox).text() and at.window.isWindowModified()


def test_closing_asks_about_unsaved_play(sit):
    at = sit()
    at.drag("Hob", (8, 9))
    when_asked(lambda box: click(box.button(QMessageBox.StandardButton.Cancel)))
    assert not at.window.close()
    at.key("Z", CTRL)
    assert at.window.close() and QApplication.activeModalWidget() is None


def outflank(*arguments, without=()):
    environment = {key: value for key, value in os.environ.items() if key not in without}
    command = [sys.executable, "-m", "outflank.gui.main", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60, check=False)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
def test_with_no_display_the_program_names_what_works_without_one():
    result = outflank(without=("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    assert result.returncode == 2
    assert all(f"outflank {name}" in result.stderr for name in ("odds", "print", "rules"))


def test_a_missing_file_on_the_command_line_is_named(tmp_path):
    result = outflank(str(tmp_path / "nowhere.toml"))
    assert result.returncode == 2 and "nowhere.toml: cannot be read" in result.stderr


def test_a_fight_that_is_rewound_to_its_start_is_still_unsaved(sit):
    at = sit()
    at.drag("Hob", (8, 9))
    at.drag("Berta", (7, 9))
    at.key("Z", CTRL)
    at.key("Z", CTRL)
    assert at.window.isWindowModified()


@pytest.mark.parametrize(("before", "unsaved"), [("nothing", False), ("an edit", True), ("a save", True)])
def test_saving_the_party_leaves_an_untouched_encounter_with_nothing_to_save(sit, tmp_path, before, unsaved):
    at = sit(battle(man("Ada", (5, 5)), man("Bo", (9, 5), "W", "foes")))
    if before == "an edit":
        at.drag("Ada", (3, 3))
    elif before == "a save":
        will_name(tmp_path / "duel")
        at.key("S", CTRL)
    at.window.feature(FiguresFeature).enlist(at.battle.figures[:1])
    assert [each.figure.name for each in at.window.feature(FiguresFeature).party_store.party.members] == ["Ada"]
    assert at.window.isWindowModified() == unsaved
