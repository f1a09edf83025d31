"""A map as the keys of an encounter file, both ways."""

from typing import Any

import msgspec

from outflank.core.board.map import LARGEST_MAP, Area, Cover, Door, Height, Light, Map, Wall
from outflank.core.errors import BadInput
from outflank.core.files.fields import Fields, real, row, whole
from outflank.core.files.figure_keys import square

MOST_WALLS = 20_000
MOST_AREAS = 5_000


def read_area(value: object, width: int, height: int) -> Area:
    """Cut off at the edge of a map of that size."""
    left, top, across, down = row(value, 4, "[x, y, width, height]")
    left, top = whole(left, 0, width - 1), whole(top, 0, height - 1)
    across, down = whole(across, 1, LARGEST_MAP), whole(down, 1, LARGEST_MAP)
    return left, top, min(across, width - left), min(down, height - top)


def read_map(fields: Fields) -> Map:
    fields.only(*Map.__struct_fields__)
    width = fields.need("width", lambda value: whole(value, 1, LARGEST_MAP))
    height = fields.need("height", lambda value: whole(value, 1, LARGEST_MAP))

    def wall(value: object) -> Wall:
        ends = row(value, 4, "[x1, y1, x2, y2]")
        x1, y1, x2, y2 = (real(part, 0, limit) for part, limit in zip(ends, (width, height) * 2, strict=True))
        if (x1, y1) == (x2, y2):
            raise BadInput("both ends of the wall are the same point")
        return x1, y1, x2, y2

    def area(value: object) -> Area:
        return read_area(value, width, height)

    def table(value: object, *keys: str) -> Fields:
        entry = Fields(value)
        entry.only(*keys)
        return entry

    def door(value: object) -> Door:
        entry = table(value, "wall", "open")
        return Door(entry.need("wall", wall), entry.flag("open"))

    def raised(value: object) -> Height:
        entry = table(value, "area", "level")
        return Height(entry.need("area", area), entry.need("level", lambda level: whole(level, -99, 99)))

    def cover(value: object) -> Cover:
        entry = table(value, "area", "penalty")
        return Cover(entry.need("area", area), entry.whole("penalty", 1, 4, 2))

    def light(value: object) -> Light:
        entry = table(value, "at", "feet")
        x, y = entry.need("at", square)
        return Light((whole(x, 0, width - 1), whole(y, 0, height - 1)), entry.whole("feet", 0, 120, 30))

    return Map(
        width,
        height,
        outdoors=fields.flag("outdoors"),
        dark=fields.flag("dark"),
        walls=fields.each("walls", wall, MOST_WALLS),
        doors=fields.each("doors", door, MOST_AREAS),
        rock=fields.each("rock", area, MOST_AREAS),
        rough=fields.each("rough", area, MOST_AREAS),
        exits=fields.each("exits", area, MOST_AREAS),
        heights=fields.each("heights", raised, MOST_AREAS),
        cover=fields.each("cover", cover, MOST_AREAS),
        lights=fields.each("lights", light, MOST_AREAS),
    )


def map_keys(plan: Map) -> dict[str, Any]:
    keys: dict[str, Any] = msgspec.to_builtins(plan)
    return keys
