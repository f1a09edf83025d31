"""A row of the table of commands."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from outflank.gui.window.window import Window


class Command(NamedTuple):
    name: str
    text: str
    keys: str
    run: Callable[["Window"], object]
    glyph: str = ""
    tip: str = ""
    ticked: bool | None = None  # None for one that is not a switch


Menu = list[Command | None]  # None is a separator
