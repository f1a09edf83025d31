"""Presses real keys on an X server, under several layouts, and prints what the window made of each as JSON.

Its arguments are a data folder, and JSON that gives each layout its keys as xdotool names them.
"""

import json
import subprocess
import sys
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from outflank.gui.app import first_window
from outflank.gui.base import user_data
from outflank.gui.board.tool import Tool

LAST = "96"  # F12, which is pressed after each key to show that it has arrived


class Listener(Tool):
    def __init__(self):
        self.heard, self.done = [], False

    def key(self, event):
        self.done = event.nativeScanCode() == int(LAST)
        if event.text() and event.text().isprintable():
            self.heard.append(event.text())
        return True


def main(folder, wanted):
    user_data.folder = lambda: Path(folder)
    _app, listener = QApplication([]), Listener()
    window = first_window(None)
    window.board.add_tool(listener)
    for name, action in window.commands.items():
        action.triggered.disconnect()
        action.triggered.connect(lambda _=False, name=name: listener.heard.append(name))
        action.setEnabled(True)
    window.show()
    window.activateWindow()
    assert QTest.qWaitForWindowActive(window, 60_000)

    def press(keys):
        listener.heard, listener.done = [], False
        subprocess.run(["xdotool", "key", "--delay", "1", keys, LAST], check=True)
        while not listener.done:
            QTest.qWait(1)
        return " ".join(listener.heard)

    found = {}
    for layout, keys in json.loads(wanted).items():
        press(LAST)  # until xdotool's keyboard has been used, it would bring back its own layout
        subprocess.run(["setxkbmap", layout], check=True)
        found[layout] = {each: press(each) for each in keys}
    print(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
