"""Whether a line meets a wall. Touching counts, so nothing slips past a wall's end."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import floor
from typing import Final

from outflank.core.board.map import Area, Wall
from outflank.core.board.squares import Point, Square

_EPSILON: Final = 1e-9
_FEW: Final = 120  # walls that are quicker to look through than the buckets along a line
_BUCKET: Final = 4  # squares to the side of one bucket of walls


def outline(area: Area) -> tuple[Wall, ...]:
    """The four walls around an area."""
    left, top = area[:2]
    right, bottom = left + area[2], top + area[3]
    return (
        (left, top, right, top),
        (right, top, right, bottom),
        (left, bottom, right, bottom),
        (left, top, left, bottom),
    )


def meets(wall: Wall, start: Point, end: Point) -> bool:
    """Whether the line between two points crosses or touches a wall."""
    x1, y1, x2, y2 = wall
    ax, ay = start
    bx, by = end
    wx, wy = x2 - x1, y2 - y1
    if (wx * (ay - y1) - wy * (ax - x1)) * (wx * (by - y1) - wy * (bx - x1)) > _EPSILON:
        return False
    lx, ly = bx - ax, by - ay
    if (lx * (y1 - ay) - ly * (x1 - ax)) * (lx * (y2 - ay) - ly * (x2 - ax)) > _EPSILON:
        return False
    # Only lines that run along each other can still be apart.
    return (
        min(x1, x2) <= max(ax, bx) + _EPSILON
        and min(ax, bx) <= max(x1, x2) + _EPSILON
        and min(y1, y2) <= max(ay, by) + _EPSILON
        and min(ay, by) <= max(y1, y2) + _EPSILON
    )


def cells_touched(line: Wall, side: int = 1) -> Iterator[Square]:
    """The cells, `side` squares across, that a line crosses or grazes."""
    x1, y1, x2, y2 = (value / side for value in line)
    if x1 > x2:
        x1, y1, x2, y2 = x2, y2, x1, y1
    for column in range(floor(x1 - _EPSILON), floor(x2 + _EPSILON) + 1):
        low, high = y1, y2
        if x2 - x1 > _EPSILON:
            slope = (y2 - y1) / (x2 - x1)
            low, high = y1 + slope * (max(column, x1) - x1), y1 + slope * (min(column + 1, x2) - x1)
        if low > high:
            low, high = high, low
        for row in range(floor(low - _EPSILON), floor(high + _EPSILON) + 1):
            yield column, row


class _Boxed:
    """A line and its bounds, with a hair to spare."""

    def __init__(self, line: Wall) -> None:
        x1, y1, x2, y2 = self.line = line
        self.west, self.east = min(x1, x2) - _EPSILON, max(x1, x2) + _EPSILON
        self.north, self.south = min(y1, y2) - _EPSILON, max(y1, y2) + _EPSILON


class Walls:
    """Walls sorted into buckets, so that a line is tried only against those near it."""

    def __init__(self, walls: Iterable[Wall]) -> None:
        self.all = tuple(walls)
        self._boxed = [_Boxed(wall) for wall in self.all]
        self._buckets: dict[Square, list[_Boxed]] = defaultdict(list)
        for boxed in self._boxed if len(self._boxed) > _FEW else []:
            for cell in cells_touched(boxed.line, _BUCKET):
                self._buckets[cell].append(boxed)

    def clear(self, start: Point, end: Point) -> bool:
        """Whether the line between two points meets no wall."""
        sight = _Boxed((start[0], start[1], end[0], end[1]))
        if len(self._boxed) <= _FEW:
            return _misses(sight, self._boxed, start, end)
        for cell in cells_touched(sight.line, _BUCKET):
            if (near := self._buckets.get(cell)) and not _misses(sight, near, start, end):
                return False
        return True


def _misses(sight: _Boxed, walls: list[_Boxed], start: Point, end: Point) -> bool:
    """Whether a line meets none of these walls."""
    west, east, north, south = sight.west, sight.east, sight.north, sight.south
    for wall in walls:
        if wall.north <= south and north <= wall.south and wall.west <= east and west <= wall.east:
            if meets(wall.line, start, end):
                return False
    return True
