"""Colours and the style sheet. The names below are rebound when the theme changes, so read them when painting."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

WHITE = "#ffffff"  # in both themes

dark = False
# Each light colour's dark twin. No two colours are the same, so one that a widget was given can be traced and renewed.
_TWINS: dict[str, str] = {}


def _pair(light: str, twin: str) -> str:
    _TWINS[light] = twin
    return light


INK = _pair("#23272e", "#e6e4de")
MUTED = _pair("#626975", "#a5aab3")
FAINT = _pair("#8a8e97", "#7b8089")
UNPLAYED = _pair("#a3a6ab", "#686d76")
DISABLED = _pair("#c4c3bf", "#565b63")
PAGE = _pair("#fbfaf6", "#1e2126")
CARD = _pair("#fffffe", "#15171b")  # a field or a card on the page, and lettering on any of the strong colours
BUTTON = _pair("#fffefd", "#2b2f36")
SUNK = _pair("#f3f1ea", "#272a30")
HOVER = _pair("#eceae1", "#33373f")
RULED = _pair("#e2dfd5", "#353941")
EDGE = _pair("#d3d0c6", "#484d57")
CHOSEN = _pair("#e1eaf2", "#283b4f")
ASKING = _pair("#fdf1d3", "#3a321c")

TABLE = _pair("#e7e1d3", "#16181c")
FLOOR = _pair("#f5efe1", "#30333a")
GRID = _pair("#dbd2bc", "#43474f")
ROCK = _pair("#d3c9b1", "#202227")
DETAIL = _pair("#8d8269", "#8f8b80")
SPENT = _pair("#bdb6a3", "#5b5f66")  # the empty part of a bar
FOG = _pair("#8d8a84", "#0b0c0f")  # over ground that the party cannot see
GLOOM = _pair("#8f7fc4", "#0e0440")  # over what it makes out without light
NIGHT = _pair("#1c2333", "#030408")

BLUE = _pair("#1f6fb2", "#68b4fc")
DEEP_BLUE = _pair("#185c95", "#8cc6fd")
RED = _pair("#b54d39", "#f07a62")
GREEN = _pair("#0c7f71", "#52c7a9")
AMBER = _pair("#c98a12", "#f0c24b")
READY = _pair("#f0bd28", "#e0ae1c")
FLAME = _pair("#e2600f", "#ff8a3d")
EMBER = _pair("#8a3406", "#ffb37e")
VIOLET = _pair("#6f4fa3", "#b99af0")

FRONT = _pair("#d5d4cf", "#4b4f56")
FLANK = _pair("#ebcb8b", "#68521d")
REAR = _pair("#80b9b4", "#0f6875")

_SIDES = (
    *(BLUE, RED, _pair("#194c39", "#a4e0b4"), _pair("#53277b", "#aa74c3")),
    *(_pair("#a06500", "#e8cc55"), _pair("#6c6671", "#a09aa5")),
)
_NAMED = {name: value for name, value in globals().items() if isinstance(value, str) and value in _TWINS}
_LIGHTS = {twin: light for light, twin in _TWINS.items()}


def now(colour: str) -> str:
    """What a colour of either theme is in the present one."""
    return (_TWINS if dark else _LIGHTS).get(colour, colour)


def _bind(to_dark: bool) -> None:
    global dark
    dark = to_dark
    globals().update({name: now(light) for name, light in _NAMED.items()})


@contextmanager
def on_paper() -> Iterator[None]:
    """The light colours, for whatever is printed or exported."""
    was = dark
    _bind(False)
    try:
        yield
    finally:
        _bind(was)


def side_colour(number: int) -> str:
    return now(_SIDES[number % len(_SIDES)])


def health_colour(share: float) -> str:
    return GREEN if share > 0.5 else AMBER if share > 0.25 else RED


def tone_colour(tone: int) -> str:
    """For good news (1), bad news (−1) or neither."""
    return GREEN if tone > 0 else RED if tone < 0 else INK


def tint(colour: str, opacity: float) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


def _style() -> str:
    # Fusion outlines an empty box in a shade darker than the page, which a dark page swallows.
    boxes = f"""
QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked, QRadioButton::indicator:unchecked {{
    width: 12px; height: 12px; border: 1px solid {FAINT}; background: {CARD}; }}
QRadioButton::indicator:unchecked {{ border-radius: 7px; }}
QRadioButton::indicator:checked {{
    width: 8px; height: 8px; border: 3px solid {BLUE}; border-radius: 7px; background: {CARD}; }}"""
    return f"""{boxes * dark}
QToolTip {{ background: {BUTTON}; color: {INK}; border: 1px solid {FAINT}; padding: 6px; }}
QMenuBar, #bar {{ background: {PAGE}; }}
#bar {{ border-bottom: 1px solid {RULED}; }}
#strip {{ background: {PAGE}; border-top: 1px solid {RULED}; border-bottom: 1px solid {RULED}; }}
#prompt {{ background: {ASKING}; border-top: 2px solid {AMBER}; border-bottom: 1px solid {RULED}; }}
#timeline {{ background: {PAGE}; border-top: 1px solid {RULED}; }}
#timeline QToolButton::menu-indicator {{ image: none; }}
#hints {{ background: {TABLE}; }}
QSplitter::handle {{ background: {RULED}; }}
#roster, #log, #cards {{ border: none; background: {PAGE}; }}
QPushButton {{ background: {BUTTON}; border: 1px solid {EDGE}; border-radius: 6px; padding: 5px 11px; }}
QPushButton:hover, QPushButton:focus {{ border-color: {BLUE}; }}
QPushButton:checked {{ background: {CHOSEN}; border-color: {BLUE}; }}
QPushButton[main="true"] {{ background: {BLUE}; border-color: {BLUE}; color: {CARD}; font-weight: bold; }}
QPushButton[main="true"]:hover {{ background: {DEEP_BLUE}; }}
QPushButton:disabled {{ background: {SUNK}; border-color: {RULED}; color: {FAINT}; }}
QPushButton::menu-indicator {{ subcontrol-position: right center; right: 4px; }}
QScrollBar#slim {{ width: 9px; background: {PAGE}; }}
QScrollBar#slim::handle {{ background: {EDGE}; border-radius: 3px; margin: 2px; min-height: 30px; }}
QScrollBar#slim::add-line, QScrollBar#slim::sub-line {{ height: 0; }}
QScrollBar#slim::add-page, QScrollBar#slim::sub-page {{ background: none; }}
QScrollBar#slim::handle:disabled {{ background: {PAGE}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QComboBox {{ combobox-popup: 0; }}
QToolButton {{ border: none; border-radius: 6px; padding: 4px 6px; }}
QToolButton:hover {{ background: {HOVER}; }}
QToolButton:checked {{ background: {CHOSEN}; }}
#palette QToolButton:checked {{ border: 1px solid {BLUE}; }}
#hints QToolButton:hover {{ background: {SUNK}; }}
#hints QToolButton:checked {{ background: {BUTTON}; }}
#modes {{ background: {HOVER}; border-radius: 8px; }}
#modes QToolButton {{ padding: 5px 16px; }}
#modes QToolButton:checked {{ background: {INK}; color: {CARD}; font-weight: bold; }}
#step {{ color: {MUTED}; padding: 4px 9px; border-radius: 11px; }}
#die {{ border: 1px solid {EDGE}; border-radius: 6px; padding: 5px; background: {CARD}; }}
#die:focus {{ border-color: {BLUE}; }}
"""


def dress(app: QApplication) -> None:
    """The same look on every desktop, since the board's colours are chosen against it."""
    app.setStyle("Fusion")
    font = app.font()
    font.setPointSizeF(max(font.pointSizeF(), 9.5))
    app.setFont(font)
    recolour(app, dark)


def recolour(app: QApplication, to_dark: bool) -> None:
    """Widgets that hold colours of their own are renewed by `lighting.switch`."""
    _bind(to_dark)
    role, palette = QPalette.ColorRole, QPalette(QColor(SUNK), QColor(PAGE))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), INK),
        ((role.Base, role.HighlightedText), CARD),
        ((role.AlternateBase,), PAGE),
        ((role.Highlight, role.Link, role.Accent), BLUE),
        ((role.PlaceholderText,), FAINT),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(FAINT))
    app.setPalette(palette)
    app.setStyleSheet(_style())
