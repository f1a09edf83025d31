"""How the windows were left: their places, the splitters, the theme and the switches of the View menu."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from outflank.gui.base import user_data
from outflank.gui.board.frame import OVERLAYS

if TYPE_CHECKING:
    from outflank.gui.window.window import Window


def _kept() -> QSettings:
    return QSettings(str(user_data.folder() / "layout.ini"), QSettings.Format.IniFormat)


def note(key: str, value: str | float | QByteArray) -> None:
    _kept().setValue(key, value)


def word(key: str) -> str:
    found = _kept().value(key, "")
    return found if isinstance(found, str) else ""


def _bytes(key: str) -> QByteArray:
    found = _kept().value(key)
    return found if isinstance(found, QByteArray) else QByteArray()


def wants_dark() -> bool:
    """As last chosen, or else as the desktop is."""
    chosen = word("theme")
    return chosen == "dark" if chosen else QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark


def put_back(window: QWidget, key: str) -> bool:
    """Qt brings a window onto a display that is still there."""
    return window.restoreGeometry(_bytes(key))


def remember(window: "Window") -> None:
    note("window", window.saveGeometry())
    for name, splitter in window.splitters.items():
        note(name, splitter.saveState())
    note("overlays-off", " ".join(name for name in OVERLAYS if not window.commands[name].isChecked()))


def restore(window: "Window") -> bool:
    """Returns whether the window has a remembered place."""
    for name, splitter in window.splitters.items():
        splitter.restoreState(_bytes(name))
    for name in set(word("overlays-off").split()).intersection(OVERLAYS):
        window.commands[name].trigger()
    return put_back(window, "window")
