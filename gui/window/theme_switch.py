"""Switching between the light and the dark theme while the windows are open."""

import re

from PySide6.QtGui import QAction, QPalette
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

from outflank.gui.base import glyphs, theme
from outflank.gui.base.words import colour_label
from outflank.gui.paint import tokens

_COLOUR = re.compile(r"#[0-9a-f]{6}\b")
_MARKED_UP = re.compile(r"(?<=style='color:)#[0-9a-f]{6}\b")  # users' text is escaped, so it has no such quote


def switch(dark: bool) -> None:
    app = QApplication.instance()
    if dark == theme.dark or not isinstance(app, QApplication):
        return
    # Read first: a new style sheet makes Qt polish every widget, which can drop its own palette.
    group, role = QPalette.ColorGroup.Active, QPalette.ColorRole.WindowText
    inks = {each: each.palette().color(group, role).name() for each in app.allWidgets() if isinstance(each, QLabel)}
    theme.recolour(app, dark)
    tokens.sprite.cache_clear()
    for widget in app.allWidgets():
        _renew(widget)
    for label, ink in inks.items():
        colour_label(label, theme.now(ink))


def _renewed(text: str, colours: re.Pattern[str]) -> str:
    return colours.sub(lambda found: theme.now(found[0]), text)


def _renew(widget: QWidget) -> None:
    if sheet := widget.styleSheet():
        widget.setStyleSheet(_renewed(sheet, _COLOUR))
    holders: list[QWidget | QAction] = [widget, *widget.actions()]
    for holder in holders:
        if _MARKED_UP.search(tip := holder.toolTip()):
            holder.setToolTip(_renewed(tip, _MARKED_UP))
        if isinstance(holder, QAbstractButton | QAction) and (icon := glyphs.renewed(holder.icon())):
            holder.setIcon(icon)
    widget.update()
