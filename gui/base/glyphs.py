"""Icons as outlines, so that they are sharp at any zoom and stay vector on paper."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QRect, QSize, QSizeF, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPainterPath, QPixmap, QRawFont, QTransform

from outflank.gui.base import theme
from outflank.gui.base.theme import AnyColour, Colour, qcolor

_EM = 256
_FONTS = {"": "materialdesignicons6-webfont", "fa": "fontawesome6-solid-webfont"}  # by the prefix of a glyph's name


@cache
def _typeface(prefix: str) -> tuple[QRawFont, dict[str, str]]:
    # Importing qtawesome would load all of its fonts, which doubles the time to start.
    spec = find_spec("qtawesome")
    assert spec is not None and spec.origin is not None
    fonts = Path(spec.origin).parent / "fonts"
    outlines, names = (next(fonts.glob(f"{_FONTS[prefix]}*{ending}")) for ending in (".ttf", ".json"))
    return QRawFont(str(outlines), _EM), json.loads(names.read_bytes())


@cache
def outline(name: str) -> QPainterPath:
    """The shape of a glyph, about one unit across, centred on the origin."""
    prefix, _, name = name.rpartition(":")
    font, names = _typeface(prefix)
    path = font.pathForGlyph(font.glyphIndexesForString(chr(int(names[name], 16)))[0])
    box = path.boundingRect()
    middle = box.center()
    unit = 1.1 * max(box.width(), box.height()) if prefix else _EM  # only the first font has margins
    return QTransform().scale(1 / unit, 1 / unit).translate(-middle.x(), -middle.y()).map(path)


def draw(painter: QPainter, name: str, x: float, y: float, size: float, colour: AnyColour) -> None:
    painter.fillPath(QTransform(size, 0, 0, size, x, y).map(outline(name)), qcolor(colour))


def clear_pixmap(size: QSizeF, ratio: float) -> QPixmap:
    made = QPixmap((size * ratio).toSize())
    made.setDevicePixelRatio(ratio)
    made.fill(Qt.GlobalColor.transparent)
    return made


@theme.cached_by_theme(128)
def pixmap(name: str, colour: Colour, side: int, ratio: float = 1) -> QPixmap:
    made = clear_pixmap(QSizeF(side, side), ratio)
    with QPainter(made) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw(painter, name, side / 2, side / 2, side, colour)
    return made


@cache
def icon(name: str, colour: Colour = theme.INK) -> QIcon:
    """An icon that takes its colour from the theme whenever it is painted."""
    return QIcon(_ThemedIcon(name, colour))


class _ThemedIcon(QIconEngine):
    def __init__(self, name: str, colour: Colour) -> None:
        super().__init__()
        self._name, self._colour = name, colour

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        _plain_icon(self._name, self._colour).paint(painter, rect, mode=mode, state=state)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        return _plain_icon(self._name, self._colour).pixmap(size, 1.0, mode, state)

    def clone(self) -> QIconEngine:
        return _ThemedIcon(self._name, self._colour)


@theme.cached_by_theme(256)
def _plain_icon(name: str, colour: Colour) -> QIcon:
    made = QIcon(pixmap(name, colour, 64))
    made.addPixmap(pixmap(name, theme.DISABLED, 64), QIcon.Mode.Disabled)
    return made
