"""The style sheet. It names no colour, only roles of the palette: `theme.ROLES` says what each holds."""

STYLE_SHEET = """
QToolTip {
    background: palette(tooltip-base); color: palette(window-text); border: 1px solid palette(placeholder-text);
    padding: 6px; }
QMenuBar, #bar { background: palette(window); }
#bar { border-bottom: 1px solid palette(midlight); }
#strip {
    background: palette(window); border-top: 1px solid palette(midlight); border-bottom: 1px solid palette(midlight); }
#prompt { border-top: 2px solid transparent; border-bottom: 1px solid palette(midlight); }
#timeline { background: palette(window); border-top: 1px solid palette(midlight); }
#timeline QToolButton::menu-indicator { image: none; }
QSplitter::handle { background: palette(midlight); }
#roster, #log, #cards { border: none; background: palette(window); }
QPushButton {
    background: palette(tooltip-base); border: 1px solid palette(mid); border-radius: 6px; padding: 5px 11px; }
QPushButton:hover, QPushButton:focus { border-color: palette(highlight); }
QPushButton:checked { background: palette(bright-text); border-color: palette(highlight); }
QPushButton[main="true"] {
    background: palette(highlight); border-color: palette(highlight); color: palette(base); font-weight: bold; }
QPushButton[main="true"]:hover { background: palette(accent); }
QPushButton:disabled { background: palette(button); border-color: palette(midlight); color: palette(placeholder-text); }
QPushButton::menu-indicator { subcontrol-position: right center; right: 4px; }
QScrollBar { background: palette(window); }
QScrollBar:vertical { width: 9px; }
QScrollBar:horizontal { height: 9px; }
QScrollBar::handle { background: palette(mid); border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 30px; }
QScrollBar::handle:horizontal { min-width: 30px; }
QScrollBar::handle:disabled { background: palette(window); }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QComboBox { combobox-popup: 0; }
QToolButton { border: none; border-radius: 6px; padding: 4px 6px; }
QToolButton:hover { background: palette(light); }
QToolButton:checked { background: palette(bright-text); }
#palette QToolButton:checked { border: 1px solid palette(highlight); }
#corner QToolButton { padding: 1px 5px; }
#fold, #recap { background: palette(window); }
#modes { background: palette(light); border-radius: 8px; }
#modes QToolButton { padding: 3px 12px; }
#modes QToolButton:checked { background: palette(window-text); color: palette(base); font-weight: bold; }
#finder { border: 1px solid palette(mid); }
#goal { border: 0 solid transparent; border-left-width: 3px; padding: 2px; }
#side { background: palette(base); border: 1px solid palette(midlight); border-left: 4px solid transparent; }
#tile { background: palette(base); border: 1px solid palette(midlight); border-radius: 8px; }
#play-as {
    background: transparent; border: 2px solid transparent; color: palette(base); font-weight: bold; padding: 8px; }
#play-as:hover, #play-as:focus { border-color: palette(window-text); }
#die { border: 1px solid palette(mid); border-radius: 6px; padding: 5px; background: palette(base); }
#die:focus { border-color: palette(highlight); }
"""

# Fusion outlines an empty box in a shade darker than the page, which a dark page swallows.
BOXES_ON_DARK = """
QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked, QRadioButton::indicator:unchecked {
    width: 12px; height: 12px; border: 1px solid palette(placeholder-text); background: palette(base); }
QRadioButton::indicator:unchecked { border-radius: 7px; }
QRadioButton::indicator:checked {
    width: 8px; height: 8px; border: 3px solid palette(highlight); border-radius: 7px; background: palette(base); }
"""
