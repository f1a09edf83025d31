"""Buttons around the board. They leave the keys with it, and may be named by a user."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QPushButton

from outflank.gui.base.words import caption
from outflank.gui.widgets.controls import push_button, unfocused

LONGEST_LABEL = 28


def button(text: str, pressed: Callable[[], object] | None = None, tip: str = "", main: bool = False) -> QPushButton:
    short = text if len(text) <= LONGEST_LABEL else text[: LONGEST_LABEL - 1] + "…"
    return unfocused(push_button(caption(short), pressed, main=main, tip=tip))


def with_menu(opener: QPushButton, menu: QMenu, style: str = "") -> QPushButton:
    opener.setStyleSheet(f"QPushButton {{ padding-right: 20px; {style} }}")
    opener.setMenu(menu)
    return opener
