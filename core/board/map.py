"""A map as the referee describes it."""

from math import hypot
from typing import Annotated, Literal, get_origin

from msgspec import Meta, Struct
from msgspec.structs import fields

from outflank.core.board.squares import Square
from outflank.core.errors import BadInput

LARGEST_MAP = 300
MOST_WALLS = 20_000
MOST_AREAS = 5_000  # of each kind, and as many doors, lights and labels
LONGEST_WALLS = 200_000  # squares, of walls and edges of rock together
MOST_COVERED = 1_000_000  # squares, of all areas together
LONGEST_LABEL, LONGEST_NOTE = 60, 2_000  # letters
FURTHEST_IMAGE = 10_000  # squares
BRIGHTEST = 120  # feet

Wall = tuple[float, float, float, float]  # x1, y1, x2, y2, in grid corners
Area = tuple[int, int, int, int]  # x, y, width, height
Way = Literal["N", "E", "S", "W"]
TerrainKind = Literal["water", "marsh", "woods", "brush", "rubble", "bridge", "building"]
Side = Annotated[int, Meta(ge=1, le=LARGEST_MAP)]


class Door(Struct, frozen=True, omit_defaults=True):
    """A wall that can be opened."""

    wall: Wall
    open: bool = False
    locked: bool = False
    secret: bool = False  # it passes for a wall until it is found


class Height(Struct, frozen=True):
    """An area of higher or lower ground."""

    area: Area
    level: int


class Cover(Struct, frozen=True):
    """An area whose figures are harder to shoot."""

    area: Area
    penalty: int


class Stairs(Struct, frozen=True):
    """A flight of stairs, which is only drawn: heights and exits are what the rules see."""

    area: Area
    down: Way


class Terrain(Struct, frozen=True):
    """What an area looks like. It is only drawn: rough ground, cover, heights and rock are what the rules see."""

    area: Area
    kind: TerrainKind


class Light(Struct, frozen=True):
    """A light that stands on the map."""

    at: Square
    feet: int = 30


class Label(Struct, frozen=True, omit_defaults=True):
    """Words on the map, with any note about the place."""

    at: Square
    text: str
    secret: bool = False  # for the referee's eyes alone
    note: str = ""  # the room's key, which the referee sees by pointing at it


class Backdrop(Struct, frozen=True):
    """An image under the grid."""

    picture: str  # the name of one of the battle's pictures
    place: tuple[float, float, float, float]  # left, top, width and height, in squares


class Map(Struct, frozen=True, cache_hash=True, omit_defaults=True):
    """A map's size and everything that is fixed on it."""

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
    stairs: tuple[Stairs, ...] = ()
    lights: tuple[Light, ...] = ()
    labels: tuple[Label, ...] = ()
    backdrop: Backdrop | None = None
    terrain: tuple[Terrain, ...] = ()

    @property
    def daylight(self) -> bool:
        """Whether the sun is up over it."""
        return self.outdoors and not self.dark

    def holds(self, at: Square, size: int = 1) -> bool:
        """Whether a footprint is wholly on the map."""
        return 0 <= at[0] <= self.width - size and 0 <= at[1] <= self.height - size

    def squares(self, area: Area) -> list[Square]:
        """Those of an area's squares that are on the map, row by row."""
        left, top, width, height = area
        return [
            (x, y)
            for y in range(max(top, 0), min(top + height, self.height))
            for x in range(max(left, 0), min(left + width, self.width))
        ]


MAP_LISTS = {field.name: field.type for field in fields(Map) if get_origin(field.type) is tuple}


def within_limits(plan: Map) -> Map:
    """Returns the map, or raises `BadInput` if it holds so much that making its `Floor` would seem to hang."""
    for name in MAP_LISTS:
        count, most = len(getattr(plan, name)), MOST_WALLS if name == "walls" else MOST_AREAS
        if count > most:
            raise BadInput(f'the map has {count:,} entries under "{name}", past the limit of {most:,}')
    lines = (*plan.walls, *(door.wall for door in plan.doors))
    length = sum(hypot(x2 - x1, y2 - y1) for x1, y1, x2, y2 in lines) + sum(2 * (w + h) for _, _, w, h in plan.rock)
    if length > LONGEST_WALLS:
        raise BadInput(f"the map’s walls are past the limit of {LONGEST_WALLS:,} squares in length")
    marked: tuple[Height | Cover | Stairs | Terrain, ...] = (*plan.heights, *plan.cover, *plan.stairs, *plan.terrain)
    areas = (*plan.rock, *plan.rough, *plan.exits, *(each.area for each in marked))
    if sum(across * down for _, _, across, down in areas) > MOST_COVERED:
        raise BadInput(f"the map’s areas are past the limit of {MOST_COVERED:,} squares in all")
    if plan.backdrop and max(map(abs, plan.backdrop.place)) > FURTHEST_IMAGE:
        raise BadInput(f"the map’s image would be past the limit of {FURTHEST_IMAGE:,} squares across")
    return plan
