"""How many of a display's pixels make an inch. Televisions and projectors seldom report their size truly."""

import re
from math import hypot

from PySide6.QtGui import QScreen

from outflank.gui.base import window_state

FEWEST, MOST = 8.0, 400.0


def _key(display: QScreen) -> str:
    return "inch/" + re.sub(r"\W+", "-", f"{display.name()} {display.model()}")


def _across(display: QScreen) -> float:
    return hypot(display.size().width(), display.size().height())


def inch_of(display: QScreen) -> float:
    """The pixels in an inch of a display, as calibrated, or else as the display claims."""
    try:
        inch = _across(display) / float(window_state.word(_key(display)))
    except (ValueError, ZeroDivisionError):
        inch = display.physicalDotsPerInch()
    return inch if FEWEST <= inch <= MOST else 96


def diagonal_of(display: QScreen) -> float:
    return _across(display) / inch_of(display)


def diagonals_possible(display: QScreen) -> tuple[float, float]:
    return _across(display) / MOST + 0.01, _across(display) / FEWEST - 0.01


def calibrate(display: QScreen, diagonal: float) -> None:
    """Save a display's diagonal in inches, which outlasts a change of resolution or of scaling."""
    window_state.note(_key(display), str(diagonal))
