"""The JSON of Watabou's One Page Dungeon."""

from math import hypot
from typing import Annotated

from msgspec import Meta, Struct

from outflank.core.board.map import MOST_AREAS, MOST_COVERED, Area
from outflank.core.board.squares import Square
from outflank.core.errors import BadInput
from outflank.core.files.maps.cells import WAYS, Dungeon
from outflank.core.files.maps.found import FoundMap, Spot, Whole, one_line, parsed
from outflank.core.play.maps.shapes import squares_in

KIND = "One Page Dungeon"
_FEW = Meta(max_length=MOST_AREAS)
# The kinds of door have no specification. These are the meanings that other readers give them.
_OPENINGS, _DOORS, _PORTCULLIS, _SECRET = (0, 2), (1, 5, 7), 4, 6
_STAIRS, _WAYS_OUT = (3, 8, 9), (3, 8)


class _Cell(Struct):
    x: Whole
    y: Whole


class _Rect(_Cell):
    w: Annotated[int, Meta(ge=1, le=100_000)]
    h: Annotated[int, Meta(ge=1, le=100_000)]
    rotunda: bool = False


class _Door(_Cell):
    dir: _Cell
    type: int = 0


class _Note(Struct):
    pos: Spot
    text: str | None = None
    ref: str | int = "?"


class _File(Struct):
    rects: Annotated[list[_Rect], _FEW]
    doors: Annotated[list[_Door], _FEW] = []
    notes: Annotated[list[_Note], _FEW] = []
    columns: Annotated[list[Spot], _FEW] = []
    water: Annotated[list[_Cell], _FEW] = []
    title: str | None = None
    story: str | None = None


def _round_room(area: Area) -> list[Square]:
    left, top, across, down = area
    return [
        (x, y)
        for x, y in squares_in(area)
        if hypot((x + 0.5 - left) / across - 0.5, (y + 0.5 - top) / down - 0.5) <= 0.5
    ]


def _add_door(dungeon: Dungeon, door: _Door) -> None:
    cell, way = (door.x, door.y), (door.dir.x, door.dir.y)
    if way not in WAYS:
        raise BadInput(f"the door at {door.x}, {door.y} leads neither north, south, east nor west")
    if door.type in _STAIRS:
        dungeon.stairs(cell, way)
    elif door.type == _PORTCULLIS:
        dungeon.portcullis(cell, way)
    elif door.type not in _OPENINGS:
        dungeon.door(cell, way, secret=door.type == _SECRET)
    if door.type in _WAYS_OUT:
        dungeon.way_out(cell)


def read_watabou(text: str) -> FoundMap:
    file = parsed(text, _File, KIND)
    dungeon = Dungeon([*((r.x, r.y, r.w, r.h) for r in file.rects), *((d.x, d.y, 1, 1) for d in file.doors)])
    rooms = [dungeon.area((rect.x, rect.y), rect.w, rect.h) for rect in file.rects]
    if sum(across * down for _, _, across, down in rooms) > MOST_COVERED:
        raise BadInput(f"its rooms are past the limit of {MOST_COVERED:,} squares in all")
    for rect, room in zip(file.rects, rooms, strict=True):
        dungeon.floor.update(_round_room(room) if rect.rotunda else squares_in(room))
    for door in file.doors:
        dungeon.floor.update(squares_in(dungeon.area((door.x, door.y))))
        _add_door(dungeon, door)
    dungeon.floor.difference_update(dungeon.square((column.x, column.y)) for column in file.columns)
    dungeon.water.update(at for pool in file.water for at in squares_in(dungeon.area((pool.x, pool.y))))
    for note in file.notes:
        dungeon.label((note.pos.x, note.pos.y), str(note.ref), note.text)

    warnings = list(dungeon.warnings)
    if strange := {door.type for door in file.doors} - {*_OPENINGS, *_DOORS, _PORTCULLIS, _SECRET, *_STAIRS}:
        warnings.append(f"Doors of an unknown type, such as {min(strange)}, are plain doors.")
    if file.water:
        warnings.append("Water is rough ground.")
    return FoundMap(KIND, dungeon.map, None, tuple(warnings), one_line(file.title, 200), one_line(file.story, 2_000))
