"""Colours and the style sheet."""

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

INK = "#23272e"
MUTED = "#666d79"
FAINT = "#969aa2"
UNPLAYED = "#a3a6ab"
PAGE = "#fbfaf6"
RULED = "#e2dfd5"
CHOSEN = "#e1eaf2"
WHITE = "#ffffff"

TABLE = "#e7e1d3"
FLOOR = "#f5efe1"
GRID = "#dbd2bc"
ROCK = "#d3c9b1"

BLUE = "#1f6fb2"
RED = "#b8432f"
GREEN = "#27805e"
AMBER = "#c98a12"
FLAME = "#e2600f"
EMBER = "#8a3406"
VIOLET = "#6f4fa3"

_SIDES = (BLUE, RED, "#3d7d4c", VIOLET, "#946612", "#1d7c82")


def side_colour(number: int) -> str:
    return _SIDES[number % len(_SIDES)]


def health_colour(share: float) -> str:
    return GREEN if share > 0.5 else AMBER if share > 0.25 else RED


def tint(colour: str, opacity: float) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


STYLE = f"""
QToolTip {{ background: {WHITE}; color: {INK}; border: 1px solid {FAINT}; padding: 6px; }}
QMenuBar, #bar {{ background: {PAGE}; }}
#bar {{ border-bottom: 1px solid {RULED}; }}
#strip {{ background: {PAGE}; border-top: 1px solid {RULED}; border-bottom: 1px solid {RULED}; }}
#prompt {{ background: #fdf1d3; border-top: 2px solid {AMBER}; border-bottom: 1px solid {RULED}; }}
#timeline {{ background: {PAGE}; border-top: 1px solid {RULED}; }}
#timeline QToolButton::menu-indicator {{ image: none; }}
#hints {{ background: {TABLE}; }}
QSplitter::handle {{ background: {RULED}; }}
#roster, #log, #cards {{ border: none; background: {PAGE}; }}
QPushButton {{ background: {WHITE}; border: 1px solid #d3d0c6; border-radius: 6px; padding: 5px 11px; }}
QPushButton:hover, QPushButton:focus {{ border-color: {BLUE}; }}
QPushButton:checked {{ background: {CHOSEN}; border-color: {BLUE}; }}
QPushButton[main="true"] {{ background: {BLUE}; border-color: {BLUE}; color: {WHITE}; font-weight: bold; }}
QPushButton[main="true"]:hover {{ background: #185c95; }}
QPushButton:disabled {{ background: #f1efe8; border-color: {RULED}; color: {FAINT}; }}
QPushButton::menu-indicator {{ subcontrol-position: right center; right: 4px; }}
QScrollBar#slim {{ width: 9px; background: {PAGE}; }}
QScrollBar#slim::handle {{ background: #d9d6cb; border-radius: 3px; margin: 2px; min-height: 30px; }}
QScrollBar#slim::add-line, QScrollBar#slim::sub-line {{ height: 0; }}
QScrollBar#slim::add-page, QScrollBar#slim::sub-page {{ background: none; }}
QScrollBar#slim::handle:disabled {{ background: {PAGE}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QComboBox {{ combobox-popup: 0; }}
QToolButton {{ border: none; border-radius: 6px; padding: 4px 6px; }}
QToolButton:hover {{ background: #eceae1; }}
#hints QToolButton:hover {{ background: #f1ede2; }}
#hints QToolButton:checked {{ background: {PAGE}; }}
#modes {{ background: #eceae1; border-radius: 8px; }}
#modes QToolButton {{ padding: 5px 16px; }}
#modes QToolButton:checked {{ background: {INK}; color: {WHITE}; font-weight: bold; }}
#step {{ color: {MUTED}; padding: 4px 9px; border-radius: 11px; }}
#die {{ border: 1px solid #d3d0c6; border-radius: 6px; padding: 5px; background: {WHITE}; }}
#die:focus {{ border-color: {BLUE}; }}
"""


def dress(app: QApplication) -> None:
    """The same light look on every desktop, since the board's colours are chosen against it."""
    app.setStyle("Fusion")
    role, palette = QPalette.ColorRole, QPalette(QColor("#f3f1ea"), QColor(PAGE))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), INK),
        ((role.Base, role.HighlightedText), WHITE),
        ((role.AlternateBase,), PAGE),
        ((role.Highlight, role.Link), BLUE),
        ((role.PlaceholderText,), FAINT),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(FAINT))
    app.setPalette(palette)
    font = app.font()
    font.setPointSizeF(max(font.pointSizeF(), 9.5))
    app.setFont(font)
    app.setStyleSheet(STYLE)
