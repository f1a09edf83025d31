"""The colours of the light and the dark theme. Qt's palette says which theme is on, and is asked when painting."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from typing import Any, NamedTuple, ParamSpec, TypeVar

from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from outflank.gui.base.style_sheet import BOXES_ON_DARK, STYLE_SHEET


class Colour(NamedTuple):
    """A colour in both themes. Keep this, and call `qcolor` only when painting."""

    light: str
    dark: str


AnyColour = Colour | QColor | str  # the last two are the same in both themes
P = ParamSpec("P")
T = TypeVar("T")

WHITE = "#ffffff"
INK = Colour("#23272e", "#e6e4de")
MUTED = Colour("#626975", "#a5aab3")
FAINT = Colour("#8a8e97", "#7b8089")
UNPLAYED = Colour("#a3a6ab", "#686d76")
DISABLED = Colour("#c4c3bf", "#565b63")
PAGE = Colour("#fbfaf6", "#1e2126")
CARD = Colour("#fffffe", "#15171b")  # a field or a card on the page, and lettering on any of the strong colours
BUTTON = Colour("#fffefd", "#2b2f36")
SUNK = Colour("#f3f1ea", "#272a30")
HOVER = Colour("#eceae1", "#33373f")
RULED = Colour("#e2dfd5", "#353941")
EDGE = Colour("#d3d0c6", "#484d57")
CHOSEN = Colour("#e1eaf2", "#283b4f")
ASKING = Colour("#fdf1d3", "#3a321c")

TABLE = Colour("#e7e1d3", "#16181c")
FLOOR = Colour("#f5efe1", "#30333a")
GRID = Colour("#dbd2bc", "#43474f")
ROCK = Colour("#d3c9b1", "#202227")
DETAIL = Colour("#8d8269", "#8f8b80")
WATER = Colour("#3d86b8", "#5a9fd4")
LEAVES = Colour("#587f37", "#7fa65a")
SPENT = Colour("#bdb6a3", "#5b5f66")  # the empty part of a bar
FOG = Colour("#8d8a84", "#0b0c0f")  # over ground that the party cannot see
GLOOM = Colour("#8f7fc4", "#0e0440")  # over what it makes out without light
NIGHT = Colour("#1c2333", "#030408")

BLUE = Colour("#1f6fb2", "#68b4fc")
DEEP_BLUE = Colour("#185c95", "#8cc6fd")
RED = Colour("#b54d39", "#f07a62")
GREEN = Colour("#0c7f71", "#52c7a9")
AMBER = Colour("#c98a12", "#f0c24b")
READY = Colour("#f0bd28", "#e0ae1c")
FLAME = Colour("#e2600f", "#ff8a3d")
EMBER = Colour("#8a3406", "#ffb37e")
VIOLET = Colour("#6f4fa3", "#b99af0")

FLANK = Colour("#ebcb8b", "#68521d")
REAR = Colour("#80b9b4", "#0f6875")

_SIDES = (
    *(BLUE, RED, Colour("#194c39", "#a4e0b4"), Colour("#53277b", "#aa74c3")),
    *(Colour("#a06500", "#e8cc55"), Colour("#6c6671", "#a09aa5")),
)

_Role = QPalette.ColorRole
ROLES = {
    _Role.Window: PAGE,
    _Role.AlternateBase: PAGE,
    _Role.Base: CARD,
    _Role.HighlightedText: CARD,
    _Role.Button: SUNK,
    _Role.WindowText: INK,
    _Role.Text: INK,
    _Role.ButtonText: INK,
    _Role.PlaceholderText: FAINT,
    _Role.Highlight: BLUE,
    _Role.Link: BLUE,
    # Qt has no custom roles, so these, which Fusion makes little use of, hold what the style sheet and tooltips need.
    _Role.Accent: DEEP_BLUE,
    _Role.Light: HOVER,
    _Role.Midlight: RULED,
    _Role.Mid: EDGE,
    _Role.BrightText: CHOSEN,
    _Role.ToolTipBase: BUTTON,
    _Role.ToolTipText: MUTED,
    _Role.LinkVisited: VIOLET,
}
_pinned: ContextVar[bool | None] = ContextVar("dark", default=None)


def is_dark() -> bool:
    """Whether painting takes the dark colours now."""
    pinned = _pinned.get()
    return QGuiApplication.palette().color(_Role.Window).lightness() < 128 if pinned is None else pinned


def qcolor(colour: AnyColour) -> QColor:
    """A colour as it is in the present theme."""
    if isinstance(colour, Colour):
        return QColor(colour.dark if is_dark() else colour.light)
    return QColor(colour)


def tint(colour: AnyColour, opacity: float) -> QColor:
    """Like `qcolor`, but partly transparent."""
    tinted = qcolor(colour)
    tinted.setAlphaF(opacity)
    return tinted


def mixed(colour: AnyColour, ground: AnyColour, opacity: float) -> QColor:
    """The opaque colour that a `tint` would have over a ground."""
    over, under = qcolor(colour), qcolor(ground)
    parts = ((over.red(), under.red()), (over.green(), under.green()), (over.blue(), under.blue()))
    red, green, blue = (int(opacity * top + (1 - opacity) * bottom) for top, bottom in parts)
    return QColor(red, green, blue)


@contextmanager
def _pinned_to(dark: bool) -> Iterator[None]:
    token = _pinned.set(dark)
    try:
        yield
    finally:
        _pinned.reset(token)


def on_paper() -> AbstractContextManager[None]:
    """Use the light colours, for whatever is printed or exported."""
    return _pinned_to(False)


def for_one_frame() -> AbstractContextManager[None]:
    """Ask the palette for the theme once, and not again for every token."""
    return _pinned_to(is_dark())


def cached_by_theme(size: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Like `lru_cache`, for a function that paints with the theme's colours."""

    def decorate(paint: Callable[P, T]) -> Callable[P, T]:
        @lru_cache(size)
        def cached(dark: bool, *args: Any, **keywords: Any) -> T:
            return paint(*args, **keywords)

        return wraps(paint)(lambda *args, **keywords: cached(is_dark(), *args, **keywords))

    return decorate


def side_colour(number: int) -> Colour:
    return _SIDES[number % len(_SIDES)]


def health_colour(share: float) -> Colour:
    return GREEN if share > 0.5 else AMBER if share > 0.25 else RED


def tone_colour(tone: int) -> Colour:
    """The colour of good news (1), bad news (−1) or neither."""
    return GREEN if tone > 0 else RED if tone < 0 else INK


def install(app: QApplication) -> None:
    """Give the program the same look on every desktop, since the board's colours are chosen against it."""
    app.setStyle("Fusion")
    font = app.font()
    font.setPointSizeF(max(font.pointSizeF(), 9.5))
    app.setFont(font)
    _apply(app, dark=False)


def switch(dark: bool) -> None:
    """Change the theme of every window, open or not."""
    if dark != is_dark() and isinstance(app := QApplication.instance(), QApplication):
        _apply(app, dark)


def _apply(app: QApplication, dark: bool) -> None:
    def shade(colour: Colour) -> QColor:
        return QColor(colour.dark if dark else colour.light)

    palette = QPalette(shade(SUNK), shade(PAGE))
    for role, colour in ROLES.items():
        palette.setColor(role, shade(colour))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, shade(FAINT))
    # Qt looks up a style sheet's roles only when the sheet is set. Taking the old one off first is four times as
    # quick as replacing it, which restyles each widget once for every widget that it is in.
    app.setStyleSheet("")
    app.setPalette(palette)
    app.setStyleSheet(BOXES_ON_DARK * dark + STYLE_SHEET)
