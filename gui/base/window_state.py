"""How the windows were left: their places, the splitters, the theme and the switches of the View menu."""

from PySide6.QtCore import QByteArray, QLocale, QSettings, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QSplitter, QWidget

from outflank.gui.base import user_data


def _settings() -> QSettings:
    return QSettings(str(user_data.folder() / "layout.ini"), QSettings.Format.IniFormat)


def note(key: str, value: str | float | QByteArray) -> None:
    _settings().setValue(key, value)


def word(key: str) -> str:
    found = _settings().value(key, "")
    return found if isinstance(found, str) else ""


def usual_paper() -> str:
    """The paper that was last chosen, or else the one that the country uses."""
    american = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    return word("paper") or ("letter" if american else "a4")


def _bytes(key: str) -> QByteArray:
    found = _settings().value(key)
    return found if isinstance(found, QByteArray) else QByteArray()


def wants_dark() -> bool:
    """Whether to start in the dark theme: as last chosen, or else as the desktop is."""
    chosen = word("theme")
    return chosen == "dark" if chosen else QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark


def put_back(window: QWidget, key: str) -> bool:
    """Restore a window's place, and return whether one was saved. Qt keeps it on a display that is still there."""
    return window.restoreGeometry(_bytes(key))


def put_back_splitter(splitter: QSplitter, key: str) -> None:
    splitter.restoreState(_bytes(key))
