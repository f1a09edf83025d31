"""A battle's pictures as images, each decoded once."""

from functools import lru_cache
from typing import Literal

from PySide6.QtCore import QBuffer, QByteArray, QIODevice, Qt
from PySide6.QtGui import QImage, QImageReader, QImageWriter

from outflank.core.errors import BadInput
from outflank.core.files.images import MOST_PIXELS, checked_picture, image_kind, image_size
from outflank.core.model.battle import Picture

IMAGE_FILES = "*.png *.jpg *.jpeg *.webp"
SHARPEST = 8192  # pixels on the longer side; more is not kept in memory
_SMALL = 512 * 512  # pixels


def _within(image: QImage, side: int) -> QImage:
    if max(image.width(), image.height()) <= side:
        return image
    return image.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation)


def _decode(picture: Picture) -> QImage:
    QImageReader.setAllocationLimit(8 * MOST_PIXELS >> 20)
    source = QBuffer()
    source.setData(picture.data)
    reader = QImageReader(source, (image_kind(picture.data) or "").lower().encode())
    reader.setAutoTransform(True)  # a photograph of a page may be stored on its side
    image = _within(reader.read(), SHARPEST)
    quick = QImage.Format.Format_ARGB32_Premultiplied if image.hasAlphaChannel() else QImage.Format.Format_RGB32
    return image.convertToFormat(quick)


# Portraits are many and maps are huge, so neither may push the other out.
_portrait, _sheet = lru_cache(maxsize=256)(_decode), lru_cache(maxsize=2)(_decode)


@lru_cache(maxsize=8)
def _reduced(picture: Picture, side: int) -> QImage:
    return _within(image_of(picture), side)


def image_of(picture: Picture, side: int | None = None) -> QImage:
    """Decode a picture.

    With `side`, smoothly reduced to that many pixels on its longer side. A damaged one gives a null image.
    """
    if side is not None:
        return _reduced(picture, side)
    try:
        width, height = image_size(picture.data)  # a saved battle may hold anything
    except BadInput:
        return QImage()
    return (_portrait if width * height <= _SMALL else _sheet)(picture)


def picture_from(data: bytes, side: int | None = None) -> Picture:
    """Make a picture from an image's bytes, checking that it decodes.

    With `side`, a larger one is stored at that size.
    """
    picture = checked_picture(data)
    image = image_of(picture)
    if image.isNull():
        raise BadInput(f"the {image_kind(data)} image is damaged or cut short")
    if side is None or max(image.width(), image.height()) <= side:
        return picture
    return checked_picture(encoded(_within(image, side), "png" if image.hasAlphaChannel() else "jpeg"))


def encoded(image: QImage, kind: Literal["png", "jpeg"]) -> bytes:
    packed = QBuffer()
    packed.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QImageWriter(packed, QByteArray(kind.encode()))
    writer.setQuality(90 if kind == "jpeg" else -1)
    writer.write(image)
    return bytes(packed.data().data())
