"""Icons as outlines, so that they are sharp at any zoom and stay vector on paper."""

import json
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QSizeF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPainterPath, QPixmap, QRawFont, QTransform

from outflank.gui.base import theme

_EM = 256
_MADE_FROM: dict[int, tuple[str, str]] = {}  # by an icon's key, its name and colour


@cache
def _typeface() -> tuple[QRawFont, dict[str, str]]:
    # Importing qtawesome would load all of its fonts, which doubles the time to start. One is enough.
    spec = find_spec("qtawesome")
    assert spec is not None and spec.origin is not None
    fonts = Path(spec.origin).parent / "fonts"
    outlines, names = (next(fonts.glob(f"materialdesignicons6-webfont*{ending}")) for ending in (".ttf", ".json"))
    return QRawFont(str(outlines), _EM), json.loads(names.read_bytes())


@cache
def outline(name: str) -> QPainterPath:
    """The shape of a glyph, about one unit across, centred on the origin."""
    font, names = _typeface()
    path = font.pathForGlyph(font.glyphIndexesForString(chr(int(names[name], 16)))[0])
    middle = path.boundingRect().center()
    return QTransform().scale(1 / _EM, 1 / _EM).translate(-middle.x(), -middle.y()).map(path)


def draw(painter: QPainter, name: str, x: float, y: float, size: float, colour: str | QColor) -> None:
    painter.fillPath(QTransform(size, 0, 0, size, x, y).map(outline(name)), QColor(colour))


def clear_pixmap(size: QSizeF, ratio: float) -> QPixmap:
    made = QPixmap((size * ratio).toSize())
    made.setDevicePixelRatio(ratio)
    made.fill(Qt.GlobalColor.transparent)
    return made


@lru_cache(maxsize=128)
def pixmap(name: str, colour: str, side: int, ratio: float = 1) -> QPixmap:
    made = clear_pixmap(QSizeF(side, side), ratio)
    with QPainter(made) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw(painter, name, side / 2, side / 2, side, colour)
    return made


def icon(name: str, colour: str = theme.INK) -> QIcon:
    return _icon(name, theme.now(colour), theme.DISABLED)


def renewed(old: QIcon) -> QIcon | None:
    """The same icon in the present theme, if it is one of these."""
    made_from = _MADE_FROM.get(old.cacheKey())
    return icon(*made_from) if made_from else None


@cache
def _icon(name: str, colour: str, disabled: str) -> QIcon:
    made = QIcon(pixmap(name, colour, 64))
    made.addPixmap(pixmap(name, disabled, 64), QIcon.Mode.Disabled)
    _MADE_FROM[made.cacheKey()] = name, colour
    return made
