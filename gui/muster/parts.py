"""Small pieces that the two pages share."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from outflank.gui import glyphs

W = TypeVar("W", bound=QWidget)


def called(name: str, widget: W) -> W:
    widget.setAccessibleName(name)
    return widget


def push_button(text: str, pressed: Callable[[], object] | None, glyph: str = "", main: bool = False) -> QPushButton:
    """With a glyph, the text is only its name."""
    button = QPushButton(glyphs.icon(glyph), "") if glyph else QPushButton(text)
    button.setAccessibleName(text)
    button.setToolTip(text * bool(glyph))
    button.setProperty("main", main)
    if pressed:
        button.clicked.connect(lambda: pressed())
    return button


def side_by_side(*widgets: QWidget | None, stretching: QWidget | None = None) -> QHBoxLayout:
    """None is a gap that takes up the slack."""
    row = QHBoxLayout()
    row.setSpacing(5)
    for widget in widgets:
        if widget is None:
            row.addStretch(1)
        else:
            row.addWidget(widget, int(widget is stretching))
    return row
