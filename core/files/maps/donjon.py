"""The JSON of donjon's random dungeons."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from outflank.core.board.map import LARGEST_MAP, MOST_AREAS
from outflank.core.board.squares import Square
from outflank.core.errors import BadInput
from outflank.core.files.maps.cells import WAYS, Dungeon
from outflank.core.files.maps.found import FoundMap, Whole, one_line, parsed
from outflank.core.play.maps.shapes import squares_in

KIND = "donjon"
_FEW, _SIDE = Meta(max_length=MOST_AREAS), Meta(max_length=LARGEST_MAP)
_COMPASS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}


class _Bits(Struct):
    """What each bit of a cell means. The file names its own, and these are the usual ones."""

    room: int = 1 << 1
    corridor: int = 1 << 2
    arch: int = 1 << 16
    door: int = 1 << 17
    locked: int = 1 << 18
    trapped: int = 1 << 19
    secret: int = 1 << 20
    portcullis: int = 1 << 21
    stair_down: int = 1 << 22
    stair_up: int = 1 << 23


class _Place(Struct):
    col: Whole
    row: Whole


class _Door(_Place):
    desc: str = ""
    trap: Any = None


class _Way(_Place):
    dir: str = ""  # of stairs, from their dead end toward the corridor; of an egress, outward
    key: str = ""


class _Room(Struct):
    id: int | str
    north: Whole
    south: Whole
    west: Whole
    east: Whole
    doors: dict[str, list[_Door]] = {}
    contents: Any = None


class _Feature(Struct):
    detail: str | None = None
    marks: Annotated[list[_Place], _FEW] = []


class _Settings(Struct):
    bleed: Whole = 0
    name: str | None = None


class _File(Struct):
    cells: Annotated[list[Annotated[list[int], _SIDE]], _SIDE]
    cell_bit: _Bits = field(default_factory=_Bits)
    settings: _Settings = field(default_factory=_Settings)
    rooms: Annotated[list[_Room | None], _FEW] = []
    stairs: Annotated[list[_Way], _FEW] = []
    egress: Annotated[list[_Way], _FEW] = []
    corridor_features: Annotated[dict[str, _Feature], _FEW] = {}
    details: dict[str, Any] = {}


def _sentences(value: Any, depth: int = 4) -> Iterator[str]:
    """Yield whatever a room is said to hold. How that is laid out differs from game to game."""
    if isinstance(value, str) and value.strip("- "):
        yield value.strip().rstrip(".") + "."
    elif isinstance(value, dict | list) and depth:
        for each in value.values() if isinstance(value, dict) else value:
            yield from _sentences(each, depth - 1)


def _described(file: _File) -> dict[Square, _Door]:
    doors = (door for room in file.rooms if room for side in room.doors.values() for door in side)
    return {(door.col, door.row): door for door in doors}


def _mark_doors(dungeon: Dungeon, cells: dict[Square, int], file: _File) -> None:
    """Give each trapped or stuck door a hidden label, as no rule runs either."""
    described = _described(file)
    for (x, y), cell in cells.items():
        desc, trap = (door.desc, door.trap) if (door := described.get((x, y))) else ("", None)
        if (trapped := cell & file.cell_bit.trapped or trap) or "Stuck" in desc:
            dungeon.label((x + 0.5, y + 0.5), "Trap" if trapped else "Stuck", " ".join(_sentences([desc, trap])))


def _add_doors(dungeon: Dungeon, cells: dict[Square, int], file: _File) -> None:
    bits = file.cell_bit
    # A cell has one kind, so a door that is both trapped and locked says so only in its description.
    locked = {at for at, door in _described(file).items() if "Locked" in door.desc}
    for (x, y), cell in cells.items():
        if not cell & (bits.door | bits.locked | bits.trapped | bits.secret | bits.portcullis):
            continue
        # Best is a way that leads right through, and then one that comes from a room.
        way = max(
            WAYS,
            key=lambda way: (
                dungeon.is_floor((x + way[0], y + way[1])) + dungeon.is_floor((x - way[0], y - way[1])),
                bool(cells.get((x - way[0], y - way[1]), 0) & bits.room),
            ),
        )
        if cell & bits.portcullis:
            dungeon.portcullis((x, y), way)
        else:
            dungeon.door(
                (x, y), way, locked=bool(cell & bits.locked) or (x, y) in locked, secret=bool(cell & bits.secret)
            )


def _add_room_labels(dungeon: Dungeon, file: _File) -> None:
    if sum(len(feature.marks) for feature in file.corridor_features.values()) > MOST_AREAS:
        raise BadInput(f"the marks in its corridors are past the limit of {MOST_AREAS:,}")
    for room in filter(None, file.rooms):
        contents = room.contents.get("detail", room.contents) if isinstance(room.contents, dict) else None
        middle = (room.west + room.east + 1) / 2, (room.north + room.south + 1) / 2
        dungeon.label(middle, str(room.id), " ".join(_sentences(contents)))
    for letter, feature in file.corridor_features.items():
        for mark in feature.marks:
            dungeon.label((mark.col + 0.5, mark.row + 0.5), letter, feature.detail)


def read_donjon(text: str) -> FoundMap:
    file = parsed(text, _File, KIND)
    bits, bleed = file.cell_bit, file.settings.bleed
    dug = 0
    for name in bits.__struct_fields__:
        dug |= getattr(bits, name)
    # The cells are padded by `bleed` on every side, and nothing else in the file is.
    cells = {
        (x, y): cell for y, row in enumerate(file.cells, -bleed) for x, cell in enumerate(row, -bleed) if cell & dug
    }
    dungeon = Dungeon([(x, y, 1, 1) for x, y in cells])
    dungeon.floor.update(at for cell in cells for at in squares_in(dungeon.area(cell)))
    _add_doors(dungeon, cells, file)
    for stair in file.stairs:
        if (cell := (stair.col, stair.row)) in cells:
            dx, dy = _COMPASS.get(stair.dir, (0, 1))
            dungeon.stairs(cell, (-dx, -dy) if stair.key == "down" else (dx, dy))
            dungeon.way_out(cell)
    for egress in file.egress:
        dx, dy = _COMPASS.get(egress.dir, (0, 0))
        outward = ((egress.col + step * dx, egress.row + step * dy) for step in range(LARGEST_MAP))
        if passage := list(takewhile(cells.__contains__, outward)):
            dungeon.way_out(passage[-1])
    _add_room_labels(dungeon, file)
    _mark_doors(dungeon, cells, file)
    notes = " ".join(f"{name.title()}: {words}" for name, value in file.details.items() for words in _sentences(value))
    return FoundMap(
        KIND, dungeon.map, None, dungeon.warnings, one_line(file.settings.name, 200), one_line(notes, 2_000)
    )
