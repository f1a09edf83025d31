"""Small controls that panels and dialogs are built from."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QFrame, QHBoxLayout, QPushButton, QToolButton, QWidget

from outflank.gui.base import glyphs

W = TypeVar("W", bound=QWidget)


def with_name(name: str, widget: W, tip: str = "") -> W:
    widget.setAccessibleName(name)
    widget.setToolTip(tip)
    return widget


def unfocused(widget: W) -> W:
    """Make a widget refuse the focus, so that a click on it leaves the keys where they are."""
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return widget


def push_button(
    text: str, pressed: Callable[[], object] | None, glyph: str = "", main: bool = False, tip: str = ""
) -> QPushButton:
    """Make a push button. With a glyph, the text is only its name. In a dialog, Enter presses only the main one."""
    button = QPushButton(glyphs.icon(glyph), "") if glyph else QPushButton(text)
    if glyph:
        with_name(text, button).setFixedWidth(2 * button.iconSize().width())
    button.setToolTip(tip or text * bool(glyph))
    button.setProperty("main", main)
    button.setAutoDefault(False)
    button.setDefault(main)
    if pressed:
        button.clicked.connect(lambda: pressed())
    return button


def tool_button(name: str, glyph: str, pressed: Callable[[], object], tip: str = "") -> QToolButton:
    button = with_name(name, QToolButton(), tip or name)
    button.setIcon(glyphs.icon(glyph))
    button.clicked.connect(lambda: pressed())
    return button


def close_button(pressed: Callable[[], object], tip: str = "Close") -> QToolButton:
    button = unfocused(tool_button("Close", "close", pressed, tip))
    button.setText("Close")
    return button


def switch(buttons: Iterable[QToolButton]) -> QFrame:
    """Join buttons in one strip, of which one is down."""
    frame = QFrame()
    frame.setObjectName("modes")
    row = QHBoxLayout(frame)
    row.setContentsMargins(3, 3, 3, 3)
    row.setSpacing(0)
    for button in buttons:
        row.addWidget(button)
    return frame


def tab(text: str, group: QButtonGroup) -> QToolButton:
    """Make a tab button, whose id is its place in the group."""
    button = QToolButton()
    button.setText(text)
    button.setCheckable(True)
    group.addButton(button, len(group.buttons()))
    return button


def side_by_side(*widgets: QWidget | None, stretching: QWidget | None = None) -> QHBoxLayout:
    """Lay out widgets in a row. None is a gap that takes up the slack."""
    row = QHBoxLayout()
    row.setSpacing(5)
    for widget in widgets:
        if widget is None:
            row.addStretch(1)
        else:
            row.addWidget(widget, int(widget is stretching))
    return row
