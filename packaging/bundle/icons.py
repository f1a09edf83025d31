"""The icon in the forms that Windows and macOS want. Each is a short index and some PNGs."""

import struct
from pathlib import Path

from PySide6.QtCore import QBuffer, QSize
from PySide6.QtGui import QImageReader

ICO_SIZES = (16, 24, 32, 48, 64, 128, 256)
ICNS_SIZES = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512, b"ic10": 1024}


def _png(drawing: Path, side: int) -> bytes:
    reader, buffer = QImageReader(str(drawing)), QBuffer()
    reader.setScaledSize(QSize(side, side))
    if not reader.read().save(buffer, "PNG"):
        raise SystemExit(f"Cannot draw {drawing}: {reader.errorString()}")
    return bytes(buffer.data().data())


def ico(drawing: Path, folder: Path) -> Path:
    index, images = struct.pack("<3H", 0, 1, len(ICO_SIZES)), b""
    for side in ICO_SIZES:
        png, start = _png(drawing, side), 6 + 16 * len(ICO_SIZES) + len(images)
        index += struct.pack("<4B2H2I", side % 256, side % 256, 0, 0, 1, 32, len(png), start)
        images += png
    (path := folder / "outflank.ico").write_bytes(index + images)
    return path


def icns(drawing: Path, folder: Path) -> Path:
    def chunk(kind: bytes, content: bytes) -> bytes:
        return kind + struct.pack(">I", 8 + len(content)) + content

    images = b"".join(chunk(kind, _png(drawing, side)) for kind, side in ICNS_SIZES.items())
    (path := folder / "outflank.icns").write_bytes(chunk(b"icns", images))
    return path
