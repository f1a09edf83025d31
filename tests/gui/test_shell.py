"""How features declare their commands, and what a launch leaves unloaded."""

import os
import subprocess
import sys

from PySide6.QtWidgets import QMenuBar

from helpers.scripted import battle, man, monster
from outflank.core.play.fog.knowledge import Knowledge
from outflank.core.play.game.game import Game
from outflank.gui.session.commands import Command, Commands, Menu
from outflank.gui.session.controller import Controller

LAUNCH = """
import pathlib, sys
from outflank.gui import app
app.user_data.folder = lambda: pathlib.Path(sys.argv[1])
application = app.Application()
window = app.first_window(None)
window.show()
application.processEvents()
print(*sys.modules)
"""


def commands_of(qtbot):
    qtbot.addWidget(bar := QMenuBar())
    controller = Controller(Game.of(battle(man("Ada", (1, 1)), monster("Orc", (5, 5))), 1), bar)
    return bar, controller, Commands(bar, controller)


def test_commands_are_sorted_by_place_with_a_separator_between_the_tens(qtbot):
    _bar, _, commands = commands_of(qtbot)
    for place, name in ((30, "c"), (11, "b"), (10, "a")):
        commands.add(Menu.PLAY, place, Command(name, name, "", print))
    commands.fill_menus()
    assert [each.text() for each in commands.menus[Menu.PLAY].actions()] == ["a", "b", "", "c"]


def test_the_fog_refuses_a_command_unless_it_is_allowed_and_leaves_its_switch_off(qtbot):
    (_bar, controller, commands), ran = commands_of(qtbot), []
    commands.add(Menu.PLAY, 10, Command("peek", "", "", lambda: ran.append("peek"), checked=lambda: "peek" in ran))
    commands.add(Menu.PLAY, 11, Command("odds", "", "", lambda: ran.append("odds")), in_fog="with numbers")
    commands.add(Menu.PLAY, 12, Command("zoom", "", "", lambda: ran.append("zoom")), in_fog="allowed")
    for numbers in (False, True):
        controller.fog = Knowledge(controller.game, "party", numbers)
        for action in commands.values():
            action.trigger()
    assert ran == ["zoom", "odds", "zoom"] and not commands["peek"].isChecked()


def test_a_launch_loads_nothing_heavy_that_it_does_not_show(tmp_path):
    env = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    done = subprocess.run([sys.executable, "-c", LAUNCH, tmp_path], env=env, capture_output=True, text=True, check=True)
    libraries = {"pyqtgraph", "numpy", "qtawesome", "markdown_it", "typer", "rich", "PySide6.QtPrintSupport"}
    libraries |= {"charset_normalizer"}
    own = {"outflank.gui.sheets", "outflank.gui.dialogs.figure", "outflank.core.play.lab"}
    loaded = set(done.stdout.split())
    assert "outflank.gui.window.window" in loaded and not loaded & (libraries | own)
