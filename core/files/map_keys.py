"""Reads and writes a map as the keys of an encounter file."""

from typing import Any, get_args

import msgspec

from outflank.core.board.map import (
    BRIGHTEST,
    FURTHEST_IMAGE,
    LARGEST_MAP,
    LONGEST_LABEL,
    LONGEST_NOTE,
    MOST_AREAS,
    MOST_WALLS,
    Area,
    Backdrop,
    Cover,
    Door,
    Height,
    Label,
    Light,
    Map,
    Stairs,
    Terrain,
    TerrainKind,
    Wall,
    Way,
    within_limits,
)
from outflank.core.board.squares import Square
from outflank.core.errors import BadInput
from outflank.core.files.fields import Fields, one_of, real, row, square, text, whole


def _short(value: object, most: int) -> str:
    words = " ".join(text(value).split())
    if len(words) > most:
        raise BadInput(f"the text is past the limit of {most} letters")
    return words


def _place(value: object) -> tuple[float, float, float, float]:
    left, top, across, down = row(value, 4, "[x, y, width, height]")
    most = FURTHEST_IMAGE  # a map can be a small part of its image
    return real(left, -most, most), real(top, -most, most), real(across, 0, most), real(down, 0, most)


def read_area(value: object, width: int, height: int) -> Area:
    """Read an area, and cut it off at the edge of a map of that size."""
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
        entry = table(value, "wall", "open", "locked", "secret")
        made = Door(entry.need("wall", wall), entry.flag("open"), entry.flag("locked"), entry.flag("secret"))
        if made.open and (made.locked or made.secret):
            raise BadInput("an open door can be neither locked nor secret")
        return made

    def raised(value: object) -> Height:
        entry = table(value, "area", "level")
        return Height(entry.need("area", area), entry.need("level", lambda level: whole(level, -99, 99)))

    def cover(value: object) -> Cover:
        entry = table(value, "area", "penalty")
        return Cover(entry.need("area", area), entry.whole("penalty", 1, 4, 2))

    def stairs(value: object) -> Stairs:
        entry = table(value, "area", "down")
        down: Any = entry.need("down", lambda way: one_of(way, "way", get_args(Way)))
        return Stairs(entry.need("area", area), down)

    def terrain(value: object) -> Terrain:
        entry = table(value, "area", "kind")
        kind: Any = entry.need("kind", lambda kind: one_of(kind, "terrain", get_args(TerrainKind)))
        return Terrain(entry.need("area", area), kind)

    def spot(value: object) -> Square:
        x, y = square(value)
        return whole(x, 0, width - 1), whole(y, 0, height - 1)

    def light(value: object) -> Light:
        entry = table(value, "at", "feet")
        return Light(entry.need("at", spot), entry.whole("feet", 0, BRIGHTEST, 30))

    def label(value: object) -> Label:
        entry = table(value, "at", "text", "secret", "note")
        words = entry.need("text", lambda words: _short(words, LONGEST_LABEL))
        note = entry.get("note", lambda words: _short(words, LONGEST_NOTE)) or ""
        return Label(entry.need("at", spot), words, entry.flag("secret"), note)

    def backdrop(value: object) -> Backdrop:
        entry = table(value, "picture", "place")
        return Backdrop(entry.need("picture", text), entry.get("place", _place) or (0, 0, width, height))

    plan = Map(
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
        stairs=fields.each("stairs", stairs, MOST_AREAS),
        terrain=fields.each("terrain", terrain, MOST_AREAS),
        lights=fields.each("lights", light, MOST_AREAS),
        labels=fields.each("labels", label, MOST_AREAS),
        backdrop=fields.get("backdrop", backdrop),
    )
    return within_limits(plan)


def map_keys(plan: Map) -> dict[str, Any]:
    keys: dict[str, Any] = msgspec.to_builtins(plan)
    return keys
