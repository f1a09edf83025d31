"""PNG, JPEG and WebP files, checked from their headers alone, so that nothing too large is ever decoded."""

import base64
import hashlib
import re
import struct

from outflank.core.errors import BadInput
from outflank.core.model.battle import Picture

LARGEST_IMAGE = 40 << 20  # bytes
MOST_PIXELS = 100_000_000
LONGEST_SIDE = 20_000  # pixels
_TOO_LARGE = f"the image is past the limit of {LARGEST_IMAGE >> 20} MB"
_MOST_SEGMENTS = 5_000  # of a JPEG, before its size
_JPEG_MARKER = re.compile(rb"\xff{1,64}([^\xff])")
_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


def image_kind(data: bytes) -> str | None:
    if data.startswith(b"\x89PNG\r\n\x1a\n"):
        return "PNG"
    if data.startswith(b"\xff\xd8\xff"):
        return "JPEG"
    return "WebP" if data.startswith(b"RIFF") and data[8:12] == b"WEBP" else None


def _png_size(data: bytes) -> tuple[int, int]:
    chunk, width, height = struct.unpack_from(">4sII", data, 12)
    return (width, height) if chunk == b"IHDR" else (0, 0)


def _jpeg_size(data: bytes) -> tuple[int, int]:
    at = 2
    for _ in range(_MOST_SEGMENTS):
        if not (marker := _JPEG_MARKER.match(data, at)):
            break
        length, _, height, width = struct.unpack_from(">HBHH", data, marker.end())
        if marker[1][0] in _JPEG_FRAMES:
            return width, height
        at = marker.end() + length
    return 0, 0


def _webp_size(data: bytes) -> tuple[int, int]:
    chunk = data[12:16]
    if chunk == b"VP8X":
        width, height = (int.from_bytes(side, "little") + 1 for side in struct.unpack_from("3s3s", data, 24))
        return width, height
    if chunk == b"VP8L":
        (bits,) = struct.unpack_from("<I", data, 21)
        return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    width, height = struct.unpack_from("<HH", data, 26)
    return (width & 0x3FFF, height & 0x3FFF) if chunk == b"VP8 " else (0, 0)


def image_size(data: bytes) -> tuple[int, int]:
    """Width and height in pixels, of an image that is within the limits."""
    kind = image_kind(data)
    if kind is None:
        raise BadInput("this is not a PNG, JPEG or WebP image")
    if len(data) > LARGEST_IMAGE:
        raise BadInput(_TOO_LARGE)
    try:
        width, height = {"PNG": _png_size, "JPEG": _jpeg_size, "WebP": _webp_size}[kind](data)
    except struct.error:
        width = height = 0
    if not (width and height):
        raise BadInput(f"the {kind} image is damaged or cut short")
    if width * height > MOST_PIXELS or max(width, height) > LONGEST_SIDE:
        raise BadInput(
            f"the image is {width:,} by {height:,} pixels, past the limit of "
            f"{MOST_PIXELS // 1_000_000} million pixels and {LONGEST_SIDE:,} a side"
        )
    return width, height


def checked_picture(data: bytes) -> Picture:
    """Check an image against the limits, and name it by a digest of its content."""
    image_size(data)
    return Picture(hashlib.sha256(data).hexdigest()[:16], data)


def picture_from_text(text: str) -> Picture:
    if len(text) - text.count("\n") > LARGEST_IMAGE * 4 / 3 + 4:
        raise BadInput(_TOO_LARGE)
    try:
        return checked_picture(base64.b64decode(text.encode().translate(None, b" \t\r\n"), validate=True))
    except ValueError as error:
        raise BadInput("expected the image itself, as base64 text; a path is never followed") from error
