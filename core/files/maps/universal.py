"""Universal VTT, as Dungeondraft, Dungeon Alchemist and Arkenforge write it."""

from itertools import pairwise
from math import ceil, floor
from typing import Annotated

from msgspec import Meta, Struct

from outflank.core.board.map import BRIGHTEST, MOST_AREAS, Backdrop, Door, Light, Map, Wall
from outflank.core.board.squares import FEET
from outflank.core.errors import BadInput
from outflank.core.files.images import picture_from_text
from outflank.core.files.maps.found import FoundMap, Number, Spot, parsed
from outflank.core.play.maps.shapes import within
from outflank.core.play.setup.reframing import check_size

KIND = "Universal VTT"
MOST_POINTS = 100_000  # a cropped export keeps the whole map's


class _Resolution(Struct):
    map_size: Spot
    map_origin: Spot | None = None


class _Portal(Struct):
    bounds: Annotated[list[Spot], Meta(min_length=2)]
    closed: bool = True


class _Lamp(Struct):
    position: Spot
    range: Number = 6


class _File(Struct):
    resolution: _Resolution
    line_of_sight: list[list[Spot]] | None = None
    objects_line_of_sight: list[list[Spot]] | None = None
    portals: Annotated[list[_Portal], Meta(max_length=MOST_AREAS)] | None = None
    lights: Annotated[list[_Lamp], Meta(max_length=MOST_AREAS)] | None = None
    image: str | None = None


def read_universal(text: str) -> FoundMap:
    file = parsed(text, _File, KIND)
    size, origin = file.resolution.map_size, file.resolution.map_origin or Spot(0, 0)
    width, height = ceil(round(size.x, 2)), ceil(round(size.y, 2))
    if min(width, height) < 1:
        raise BadInput(f"its map_size is {size.x:g} by {size.y:g} squares")
    check_size(width, height)
    lines = [*(file.line_of_sight or ()), *(file.objects_line_of_sight or ())]
    if sum(map(len, lines)) > MOST_POINTS:
        raise BadInput(f"its walls are past the limit of {MOST_POINTS:,} points")

    def wall(a: Spot, b: Spot) -> Wall | None:
        return within((a.x - origin.x, a.y - origin.y, b.x - origin.x, b.y - origin.y), (0, 0, width, height))

    walls = tuple(dict.fromkeys(cut for line in lines for ends in pairwise(line) if (cut := wall(*ends))))
    doors = tuple(
        Door(cut, open=not portal.closed)
        for portal in file.portals or ()
        if (cut := wall(portal.bounds[0], portal.bounds[-1]))
    )
    lights = tuple(
        Light(at, min(BRIGHTEST, FEET * max(1, round(lamp.range))))
        for lamp in file.lights or ()
        if Map(width, height).holds(at := (floor(lamp.position.x - origin.x), floor(lamp.position.y - origin.y)))
    )

    warnings = ["The file does not say how big a square is, so each is taken as 5 ft."]
    if not walls:
        warnings.append("It has no walls.")
    if gaps := sum(door.open for door in doors):
        warnings.append(f"The file does not tell open doors from windows, so all are open doors ({gaps} here).")
    picture = None
    try:
        if file.image:
            picture = picture_from_text(file.image.rpartition(",")[2])  # some write it as a data: address
    except BadInput as error:
        warnings.append(f"Its image is left out: {error}.")
    backdrop = Backdrop(picture.name, (0, 0, size.x, size.y)) if picture else None
    plan = Map(width, height, walls=walls, doors=doors, lights=lights, backdrop=backdrop)
    return FoundMap(KIND, plan, picture, tuple(warnings))
