"""Plain text at any size in the painter's own units, measured the same on screen and on paper."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Literal

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QTextLayout, QTextOption

from outflank.gui.base.theme import AnyColour, qcolor

_EM = 64
Anchor = Literal["left", "centre", "right"]
_family = ContextVar("family", default="")
_least = ContextVar("least", default=0.0)
_MOST_ENLARGED = 2.7


@contextmanager
def set_in(family: str) -> Iterator[None]:
    """Write in another font family than the window's, for a while."""
    before = _family.set(family)
    try:
        yield
    finally:
        _family.reset(before)


@contextmanager
def at_least(size: float) -> Iterator[None]:
    """For a while, enlarge any writing that is under this size, or leave it out if it is far under."""
    before = _least.set(size)
    try:
        yield
    finally:
        _least.reset(before)


def legible(size: float) -> float:
    """A size of writing, raised to the least that is allowed just now."""
    return max(size, _least.get())


@cache
def font_of(family: str, pixels: int, bold: bool = False, italic: bool = False) -> tuple[QFont, QFontMetricsF]:
    font = QFont(family) if family else QFont()
    font.setPixelSize(pixels)
    font.setBold(bold)
    font.setItalic(italic)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setFeature(QFont.Tag("liga"), 0)  # in a PDF, a search for "fire" would miss its ligature
    return font, QFontMetricsF(font)


def _face(bold: bool) -> tuple[QFont, QFontMetricsF]:
    return font_of(_family.get(), _EM, bold)


def width(text: str, size: float, bold: bool = False) -> float:
    return _face(bold)[1].horizontalAdvance(text) * size / _EM


def write(
    painter: QPainter,
    x: float,
    y: float,
    text: str,
    size: float,
    colour: AnyColour,
    *,
    bold: bool = False,
    anchor: Anchor = "centre",
) -> None:
    """Write one line, with its capitals centred on `y`."""
    if legible(size) > _MOST_ENLARGED * size:
        return
    (font, metrics), size = _face(bold), legible(size)
    back = {"left": 0, "centre": 0.5, "right": 1}[anchor] * metrics.horizontalAdvance(text)
    painter.save()
    painter.translate(x, y)
    painter.scale(size / _EM, size / _EM)
    painter.setFont(font)
    painter.setPen(qcolor(colour))
    painter.drawText(QPointF(-back, metrics.capHeight() / 2), text)
    painter.restore()


def wrapped(text: str, size: float, room: float, bold: bool = False) -> list[str]:
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    lines = []
    for paragraph in text.splitlines():
        layout = QTextLayout(paragraph, _face(bold)[0])
        layout.setTextOption(option)
        units = paragraph.encode("utf-16-le")  # Qt counts in these
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(room * _EM / size)
            start = 2 * line.textStart()
            lines.append(units[start : start + 2 * line.textLength()].decode("utf-16-le", "ignore").rstrip())
        layout.endLayout()
    return lines
