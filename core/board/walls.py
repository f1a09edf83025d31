"""Whether a line meets a wall. Touching counts, so nothing slips past a wall's end."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import floor

from outflank.core.board.map import Area, Wall
from outflank.core.board.squares import Point, Square

_HAIR = 1e-9
_Boxed = tuple[float, float, float, float, Wall]
_FEW = 120  # walls that are quicker to look through than the buckets along a line
_BUCKET = 4  # squares to the side of one bucket of walls


def outline(area: Area) -> tuple[Wall, ...]:
    left, top = area[:2]
    right, bottom = left + area[2], top + area[3]
    return (
        (left, top, right, top),
        (right, top, right, bottom),
        (left, bottom, right, bottom),
        (left, top, left, bottom),
    )


def meets(wall: Wall, start: Point, end: Point) -> bool:
    x1, y1, x2, y2 = wall
    (ax, ay), (bx, by) = start, end
    wx, wy = x2 - x1, y2 - y1
    if (wx * (ay - y1) - wy * (ax - x1)) * (wx * (by - y1) - wy * (bx - x1)) > _HAIR:
        return False
    lx, ly = bx - ax, by - ay
    if (lx * (y1 - ay) - ly * (x1 - ax)) * (lx * (y2 - ay) - ly * (x2 - ax)) > _HAIR:
        return False
    # Only lines that run along each other can still be apart.
    return (
        min(x1, x2) <= max(ax, bx) + _HAIR
        and min(ax, bx) <= max(x1, x2) + _HAIR
        and min(y1, y2) <= max(ay, by) + _HAIR
        and min(ay, by) <= max(y1, y2) + _HAIR
    )


def cells_touched(line: Wall, side: int = 1) -> Iterator[Square]:
    """The cells, `side` squares across, that a line crosses or grazes."""
    x1, y1, x2, y2 = (value / side for value in line)
    if x1 > x2:
        x1, y1, x2, y2 = x2, y2, x1, y1
    for column in range(floor(x1 - _HAIR), floor(x2 + _HAIR) + 1):
        low, high = y1, y2
        if x2 - x1 > _HAIR:
            slope = (y2 - y1) / (x2 - x1)
            low, high = y1 + slope * (max(column, x1) - x1), y1 + slope * (min(column + 1, x2) - x1)
        if low > high:
            low, high = high, low
        for row in range(floor(low - _HAIR), floor(high + _HAIR) + 1):
            yield column, row


def _box(line: Wall) -> tuple[float, float, float, float]:
    """Its west, east, north and south bounds, with a hair to spare."""
    x1, y1, x2, y2 = line
    (west, east), (north, south) = (x1, x2) if x1 < x2 else (x2, x1), (y1, y2) if y1 < y2 else (y2, y1)
    return west - _HAIR, east + _HAIR, north - _HAIR, south + _HAIR


class Walls:
    """Walls sorted into buckets, so that a line is tried only against those near it."""

    def __init__(self, walls: Iterable[Wall]) -> None:
        self.all = tuple(walls)
        self._buckets: dict[Square, list[_Boxed]] = defaultdict(list)
        for wall in self.all:
            for cell in cells_touched(wall, _BUCKET):
                self._buckets[cell].append((*_box(wall), wall))
        self._few = [(*_box(wall), wall) for wall in self.all] if len(self.all) <= _FEW else None

    def clear(self, start: Point, end: Point) -> bool:
        near: Iterable[_Boxed] | None = self._few
        if near is None:
            near = (each for cell in cells_touched((*start, *end), _BUCKET) for each in self._buckets.get(cell, ()))
        west, east, north, south = _box((*start, *end))
        for left, right, top, bottom, wall in near:
            if top <= south and north <= bottom and left <= east and west <= right and meets(wall, start, end):
                return False
        return True
