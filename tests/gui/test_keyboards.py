"""Keys on a Mac, and on French and Russian layouts."""

import ast
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QMenuBar

from helpers.scripted import battle, man, monster
from helpers.window_user import CTRL, PLAIN, RIGHT, SHIFT, button
from outflank.gui.base import keys

ROOT = Path(__file__).parents[2]
MODIFIER = re.compile(r"\b(Ctrl|Alt|Cmd)\b")
# In Qt's words, where Ctrl is Command and Meta is Control.
MACOS_OWN = (
    "Ctrl+Tab; Ctrl+Shift+Tab; Ctrl+H; Ctrl+Alt+H; Ctrl+M; Ctrl+Alt+M; Ctrl+W; Ctrl+Space; Meta+Space; Ctrl+`; Ctrl+,;"
    " Ctrl+Shift+3; Ctrl+Shift+4; Ctrl+Shift+5; Ctrl+Shift+Q; Ctrl+Alt+D; Ctrl+?; Ctrl+F5; F11; Meta+Left; Meta+Right"
)


def duel():
    return battle(man("Ada", (5, 5)), monster("Orc", (6, 5)))


@pytest.mark.parametrize("mac", [False, True])
def test_no_two_commands_share_a_key_and_none_takes_one_that_macos_keeps(sit, monkeypatch, mac):
    monkeypatch.setattr(keys, "MAC", mac)
    used = [key.toString() for action in sit().window.commands.values() for key in action.shortcuts()]
    assert len(used) == len(set(used)) > 80 and "" not in used
    clashes = set(used) & {key.toString() for key in QKeySequence.listFromString(MACOS_OWN)}
    assert clashes == (set() if mac else {"Ctrl+Tab", "Ctrl+M"})


def test_on_a_mac_the_moved_keys_work_and_are_the_ones_named(sit, monkeypatch):
    monkeypatch.setattr(keys, "MAC", True)
    at = sit(duel())
    at.click("Ada")
    at.key("Tab", Qt.KeyboardModifier.MetaModifier)
    assert at.controller.figure.name == "Orc"
    at.key("M", CTRL | SHIFT)
    assert at.window.commands["draw"].isChecked()
    assert at.window.commands["draw"].toolTip().endswith(f"({keys.written(QKeySequence('Ctrl+Shift+M'))})")


def test_where_the_menus_are_outside_the_window_their_buttons_are_inside(sit, monkeypatch):
    monkeypatch.setattr(QMenuBar, "isNativeMenuBar", lambda _: True)
    window = sit().window
    window.menuBar().hide()
    assert button(window.centralWidget(), "Print").geometry().right() > window.width() - 20


def test_a_held_key_is_named_as_the_system_writes_it(monkeypatch):
    for written, name in (("Ctrl+A", "Ctrl"), ("⌘A", "⌘")):
        monkeypatch.setattr(keys, "written", lambda _, written=written: written)
        assert keys.modifier_name("Ctrl") == name


def spelt_keys(tree):
    """The texts in some code that spell a modifier, other than docstrings and keys that Qt will put into words."""
    allowed = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr):
            allowed.add(node.value)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            places = {"Command": slice(2, 3), "overlay": slice(2, 3), "key_name": slice(1), "modifier_name": slice(1)}
            allowed.update(node.args[places.get(node.func.id, slice(0))])
    texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in allowed)
    return [text for text in texts if isinstance(text, str) and MODIFIER.search(text)]


def test_no_words_in_the_window_spell_a_modifier():
    assert spelt_keys(ast.parse("Command('a', 'A', 'Ctrl+A', tip=f'{x} or Alt+drag')")) == [" or Alt+drag"]
    for path in (*ROOT.glob("gui/**/*.py"), *ROOT.glob("core/report/*.py"), *ROOT.glob("resources/**/*.toml")):
        if MODIFIER.search(source := path.read_text("utf-8")) and path.name != "keys.py" and path.parent.name != "cli":
            assert path.suffix == ".py" and spelt_keys(ast.parse(source)) == [], path


@pytest.mark.parametrize("key", ["Delete", "Backspace"])
def test_either_delete_key_deletes_the_figure_but_not_from_a_field_or_the_bestiary(sit, key):
    at = sit(duel())
    at.click("Ada")
    at.click("Orc")
    for each in ("7", key, key):
        at.key(each)
    at.key("B")
    at.key(key)
    assert len(at.battle.figures) == 2
    at.key("Escape")
    at.controller.select(at["Orc"].id)
    at.key(key)
    assert [each.name for each in at.battle.figures] == ["Ada"]


def test_a_macs_control_click_opens_the_menu(sit):
    at = sit(duel())
    at.click("Ada", RIGHT, Qt.KeyboardModifier.MetaModifier)  # which is what Qt makes of it
    menu = QApplication.activePopupWidget()
    assert isinstance(menu, QMenu)
    menu.close()


# By system: the scan code and the virtual key of some keys, by what they type on a US keyboard.
PLACES = {
    "linux": {"q": (24, 0), "a": (38, 0), "1": (10, 0), "[": (34, 0), "z": (52, 0)},
    "win32": {"q": (0x10, 0), "a": (0x1E, 0), "1": (0x02, 0), "[": (0x1A, 0), "z": (0x2C, 0)},
    "darwin": {"q": (0, 0x0C), "a": (0, 0x00), "1": (0, 0x12), "[": (0, 0x21), "z": (0, 0x06)},
}


def pressed(system, place, text, held=PLAIN):
    return QKeyEvent(QEvent.Type.KeyPress, ord(text.upper()), held, *PLACES[system][place], 0, text)


@pytest.mark.parametrize("system", PLACES)
def test_only_keys_that_are_no_use_as_they_are_go_by_their_place(monkeypatch, system):
    russian = [pressed(system, *each) for each in (("q", "й"), ("a", "ф"), ("[", "\u0445"), ("z", "я", CTRL))]
    french = [pressed(system, *each) for each in (("q", "a"), ("1", "&"), ("1", "&", CTRL), ("q", "a", CTRL))]
    with monkeypatch.context() as patch:
        patch.setattr(keys, "MAC", system == "darwin")
        patch.setattr(sys, "platform", system)
        found = [keys.latin_character(event) for event in (*russian, *french)]
    assert found == ["q", "a", "[", "z", "", "", "1", ""]


def test_russian_letters_work_the_board_and_are_typed_into_fields(sit):
    at = sit(duel())

    def press(place, text, held=PLAIN):
        QApplication.sendEvent(at.window.windowHandle(), pressed(sys.platform, place, text, held))

    at.click("Ada")
    facing = at["Ada"].facing
    press("q", "й")
    assert at["Ada"].facing == (facing - 1) % 8
    at.click("Orc")
    at.key("7")  # the die's field takes the focus, and leaves letters to the window
    press("z", "я")
    assert at.window.commands["danger"].isChecked()
    at.key("B")
    press("z", "я")
    assert QApplication.focusWidget().text() == "я" and at.window.commands["danger"].isChecked()
    press("a", "ф", CTRL)
    assert QApplication.focusWidget().selectedText() == "я" and not at.controller.selected_ids
    press("z", "я", CTRL)
    assert (QApplication.focusWidget().text(), at["Ada"].facing) == ("", (facing - 1) % 8)


def test_the_russian_keys_in_the_brackets_places_set_the_ranks(sit):
    at = sit(duel())
    at.key("B")
    at.write("3 orcs")
    at.key("Return")
    for _ in range(2):
        QApplication.sendEvent(at.window.windowHandle(), pressed(sys.platform, "[", "\u0445"))
    at.point((12, 5))
    assert {each.at[1] for each in at.window.shell.placer.tool.figures} == {5}  # in file, toward Ada


# By X11's key codes, of which 50 is Shift, 37 is Ctrl and 108 is AltGr: the command that runs, or else what is typed.
RUSSIAN = {
    **{"24": "left", "26": "right", "41": "fit", "50+41": "frame", "57": "no", "60": "bot-step", "65": "end-turn"},
    **{"10": "1", "20": "zoom-out", "21": "zoom-in", "50+16": "find", "50+51": "dice"},
    **{"37+52": "undo", "37+50+52": "redo", "37+39": "save", "37+45": "find", "37+10": "arcs"},
}
LAYOUTS = {
    "fr": {
        **{"38": "left", "24": "add", "25": "danger", "47": "ruler", "50+41": "frame"},
        **{"50+10": "1", "50+15": "6", "50+19": "0", "108+14": "[", "108+20": "]"},
        **{"15": "zoom-out", "21": "zoom-in", "50+21": "zoom-in", "50+58": "find", "50+59": "bot-step"},
        **{"50+60": "dice", "37+25": "undo", "37+50+25": "redo", "37+10": "arcs", "37+15": "threats"},
        **{"37+50+11": "reach"},
    },
    "ru": RUSSIAN,
    "ru,us": RUSSIAN,
}


@pytest.mark.skipif(not (shutil.which("xdotool") and shutil.which("setxkbmap")), reason="needs xdotool and setxkbmap")
def test_real_keys_on_french_and_russian_layouts(x_server, monkeypatch, tmp_path):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    command = [sys.executable, "-m", "helpers.real_keyboard", tmp_path, json.dumps(LAYOUTS)]
    assert json.loads(subprocess.check_output(command, timeout=120)) == LAYOUTS
