"""A dungeon of 10 ft cells dug out of rock, as the generators draw it. A door there is a cell, not an edge."""

from collections.abc import Collection
from math import floor

from outflank.core.board.map import LONGEST_LABEL, LONGEST_NOTE, Area, Door, Label, Map, Stairs, Terrain, Way
from outflank.core.board.squares import Point, Square
from outflank.core.errors import BadInput
from outflank.core.files.maps.found import one_line
from outflank.core.play.maps.shapes import around_all, grown, packed, squares_in
from outflank.core.play.setup.reframing import check_size

ACROSS = 2  # squares to the side of a cell
WAYS: dict[Square, Way] = {(0, -1): "N", (1, 0): "E", (0, 1): "S", (-1, 0): "W"}


class Dungeon:
    """Builds a map from a generator's cells. It takes the file's coordinates, and leaves a cell of rock all round."""

    def __init__(self, rooms: Collection[Area]) -> None:
        if not rooms:
            raise BadInput("the map has no rooms")
        self._left, self._top, across, down = grown(around_all(rooms), 1)
        check_size(ACROSS * across, ACROSS * down)
        self._blank = Map(ACROSS * across, ACROSS * down)
        self.floor: set[Square] = set()
        self.water: set[Square] = set()
        self._exits: list[Area] = []
        self._doors: list[Door] = []
        self._stairs: list[Stairs] = []
        self._labels: list[Label] = []
        self._portcullises = 0

    def square(self, point: Point) -> Square:
        return floor(ACROSS * (point[0] - self._left)), floor(ACROSS * (point[1] - self._top))

    def area(self, cell: Square, across: int = 1, down: int = 1) -> Area:
        return *self.square(cell), ACROSS * across, ACROSS * down

    def is_floor(self, cell: Square) -> bool:
        return not self.floor.isdisjoint(squares_in(self.area(cell)))

    def door(self, cell: Square, way: Square, *, locked: bool = False, secret: bool = False) -> None:
        """Add a door across the middle of a cell. A secret one is flush with the wall it is met from, going `way`."""
        x, y = self.square((cell[0] + 0.5, cell[1] + 0.5))
        x, y = x - way[0] * secret, y - way[1] * secret
        wall = (x, y - 1, x, y + 1) if way[0] else (x - 1, y, x + 1, y)
        self._doors.append(Door(wall, locked=locked, secret=secret))

    def portcullis(self, cell: Square, way: Square) -> None:
        self._portcullises += 1
        self.door(cell, way, locked=True)

    def stairs(self, cell: Square, down: Square) -> None:
        self._stairs.append(Stairs(self.area(cell), WAYS[down]))

    def way_out(self, cell: Square) -> None:
        self._exits.append(self.area(cell))

    def label(self, point: Point, mark: str, note: str | None) -> None:
        """Add a room's number or letter, as a label for the referee alone."""
        if self._blank.holds(at := self.square(point)) and (text := one_line(mark, LONGEST_LABEL)):
            self._labels.append(Label(at, text, secret=True, note=one_line(note, LONGEST_NOTE)))

    @property
    def warnings(self) -> tuple[str, ...]:
        bars = f"Each portcullis is a locked door, and so blocks sight ({self._portcullises} here)."
        return (bars,) if self._portcullises else ()

    @property
    def map(self) -> Map:
        width, height = self._blank.width, self._blank.height
        return Map(
            width,
            height,
            doors=tuple(self._doors),
            rock=packed(set(squares_in((0, 0, width, height))) - self.floor),
            rough=packed(self.water & self.floor),
            terrain=tuple(Terrain(area, "water") for area in packed(self.water & self.floor)),
            exits=tuple(self._exits),
            stairs=tuple(self._stairs),
            labels=tuple(self._labels),
        )
