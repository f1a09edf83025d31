"""Telling a map from its content, whatever the file is called."""

import re

import msgspec

from outflank.core.board.map import within_limits
from outflank.core.errors import BadInput
from outflank.core.files.disk import decode_text
from outflank.core.files.images import image_kind
from outflank.core.files.maps.donjon import read_donjon
from outflank.core.files.maps.found import FoundMap
from outflank.core.files.maps.image import read_image
from outflank.core.files.maps.universal import read_universal
from outflank.core.files.maps.watabou import read_watabou

LARGEST_PLAN = 8 << 20  # bytes of JSON, apart from an image
# A key that gives each format away.
_READERS = {"resolution": read_universal, "line_of_sight": read_universal, "rects": read_watabou, "cells": read_donjon}
_Keys = msgspec.defstruct("_Keys", [(key, msgspec.Raw, msgspec.Raw()) for key in (*_READERS, "image")])


def read_map_file(data: bytes) -> FoundMap | None:
    """Read a map in any known format, or return None if it is no map. A broken one raises BadInput."""
    if image_kind(data):
        return read_image(data)
    if not re.match(rb"[\s\0\xef\xbb\xbf\xfe\xff]*\{", data[:1000]):
        return None
    text = decode_text(data)
    try:
        keys = msgspec.structs.asdict(msgspec.json.decode(text, type=_Keys))
    except (msgspec.MsgspecError, RecursionError) as error:
        if not any(f'"{key}"' in text for key in (*_READERS, "cell_bit")):
            return None
        raise BadInput(f"the map is damaged or cut short ({error})") from error
    read = next((read for key, read in _READERS.items() if keys[key]), None)
    if read is None:
        return None
    if len(text) - len(keys["image"]) > LARGEST_PLAN:
        raise BadInput(f"the map is past the limit of {LARGEST_PLAN >> 20} MB, apart from its image")
    found = read(text)
    within_limits(found.map)
    return found
