"""A map as the referee describes it."""

from typing import Annotated

from msgspec import Meta, Struct

from outflank.core.board.squares import Square

LARGEST_MAP = 300

Wall = tuple[float, float, float, float]  # x1, y1, x2, y2, in grid corners
Area = tuple[int, int, int, int]  # x, y, width, height
Side = Annotated[int, Meta(ge=1, le=LARGEST_MAP)]


class Door(Struct, frozen=True, omit_defaults=True):
    wall: Wall
    open: bool = False
    locked: bool = False
    secret: bool = False  # it passes for a wall until it is found


class Height(Struct, frozen=True):
    area: Area
    level: int


class Cover(Struct, frozen=True):
    area: Area
    penalty: int


class Light(Struct, frozen=True):
    at: Square
    feet: int = 30


class Label(Struct, frozen=True, omit_defaults=True):
    at: Square
    text: str
    secret: bool = False  # for the referee's eyes alone


class Backdrop(Struct, frozen=True):
    """An image under the grid."""

    picture: str  # the name of one of the battle's pictures
    place: tuple[float, float, float, float]  # left, top, width and height, in squares


class Map(Struct, frozen=True, cache_hash=True, omit_defaults=True):
    width: Side
    height: Side
    outdoors: bool = False
    dark: bool = False
    walls: tuple[Wall, ...] = ()
    doors: tuple[Door, ...] = ()
    rock: tuple[Area, ...] = ()
    rough: tuple[Area, ...] = ()
    exits: tuple[Area, ...] = ()
    heights: tuple[Height, ...] = ()
    cover: tuple[Cover, ...] = ()
    lights: tuple[Light, ...] = ()
    labels: tuple[Label, ...] = ()
    backdrop: Backdrop | None = None

    def holds(self, at: Square, size: int = 1) -> bool:
        return 0 <= at[0] <= self.width - size and 0 <= at[1] <= self.height - size

    def squares(self, area: Area) -> list[Square]:
        left, top, width, height = area
        return [
            (x, y)
            for y in range(max(top, 0), min(top + height, self.height))
            for x in range(max(left, 0), min(left + width, self.width))
        ]
