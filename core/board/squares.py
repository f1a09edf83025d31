"""Squares, facings, distances and arcs. x grows east and y south."""

import re
from functools import lru_cache
from math import atan2, degrees, sqrt
from typing import Final, Literal

Square = tuple[int, int]
Point = tuple[float, float]
Mask = int  # a set of squares, one bit each
Arc = Literal["front", "flank", "rear"]

FEET: Final = 5
NOWHERE: Final[Mask] = 0
ARCS: Final[tuple[Arc, ...]] = ("front", "flank", "rear")
# A facing is an index into these two, clockwise from north.
FACINGS: Final[tuple[str, ...]] = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
STEPS: Final[tuple[Square, ...]] = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
FLANK_FROM: Final = 67.5
_HALF_EIGHTH: Final = sqrt(2) - 1  # the tangent of 22.5°


def column_name(x: int) -> str:
    """A column's letters: A to Z, and then AA."""
    letters = ""
    while x >= 0:
        x, letter = divmod(x, 26)
        letters, x = chr(65 + letter) + letters, x - 1
    return letters


def square_name(at: Square) -> str:
    """A square's name, such as "L8"."""
    return f"{column_name(at[0])}{at[1] + 1}"


def square_named(name: str) -> Square | None:
    """The square with such a name, or None if it is no name of one."""
    found = re.fullmatch(r"([A-Z]{1,2})([0-9]{1,3})", name.strip().upper())
    if not found:
        return None
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(found[1][::-1])) - 1, int(found[2]) - 1


def shifted(at: Square, facing: int) -> Square:
    """The next square in a direction."""
    dx, dy = STEPS[facing % 8]
    return at[0] + dx, at[1] + dy


def footprint(at: Square, size: int) -> tuple[Square, ...]:
    """The squares of a block so many across, from its top-left square."""
    if size == 1:
        return (at,)
    return tuple([(at[0] + dx, at[1] + dy) for dy in range(size) for dx in range(size)])


def centre(at: Square, size: int = 1) -> Point:
    """The point in the middle of a footprint."""
    return at[0] + size * 0.5, at[1] + size * 0.5


def gaps(a: Square, a_size: int, b: Square, b_size: int) -> tuple[int, int]:
    """Columns and rows between the nearest squares of two footprints."""
    across = a[0] - b[0] - b_size if a[0] > b[0] else b[0] - a[0] - a_size
    down = a[1] - b[1] - b_size if a[1] > b[1] else b[1] - a[1] - a_size
    return max(across + 1, 0), max(down + 1, 0)


def distance(a: Square, a_size: int, b: Square, b_size: int) -> int:
    """How many squares apart two footprints are. Neighbours are 1 apart."""
    # The larger of the gaps, spelt out because nothing is asked more often.
    ax, ay = a
    bx, by = b
    across = ax - bx - b_size if ax > bx else bx - ax - a_size
    down = ay - by - b_size if ay > by else by - ay - a_size
    most = across if across > down else down
    return most + 1 if most >= 0 else 0


def between(a: Square, b: Square) -> set[Square]:
    """The square, or the two, that the line crosses between squares that are two apart."""
    x, y = a[0] + b[0], a[1] + b[1]
    return {(x // 2, y // 2), ((x + 1) // 2, (y + 1) // 2)}


def around(at: Square, size: int, reach: int, other_size: int = 1) -> tuple[Square, ...]:
    """Every top-left square from which a footprint of `other_size` is within `reach`, overlaps included."""
    before = reach + other_size - 1
    return tuple(
        (x, y) for y in range(at[1] - before, at[1] + size + reach) for x in range(at[0] - before, at[0] + size + reach)
    )


@lru_cache(maxsize=8192)
def close_by(at: Square, size: int, reach: int) -> tuple[Square, ...]:
    """A cached `around`, for a short reach."""
    return around(at, size, reach)


def bearing(start: Point, end: Point) -> int:
    """The facing nearest to the line from `start` to `end`."""
    return facing_toward(end[0] - start[0], end[1] - start[1])


def facing_toward(dx: float, dy: float) -> int:
    """The facing nearest to an offset."""
    if abs(dx) <= _HALF_EIGHTH * abs(dy):
        return 4 if dy > 0 else 0
    if abs(dy) <= _HALF_EIGHTH * abs(dx):
        return 2 if dx > 0 else 6
    return (3 if dy > 0 else 1) if dx > 0 else (5 if dy > 0 else 7)


@lru_cache(maxsize=8192)
def _off_ahead(facing: int, dx: float, dy: float) -> float:
    fx, fy = STEPS[facing]
    if dx == dy == 0:
        return 0.0
    # Rounded, so that mirrored and rotated lines tie exactly.
    return round(degrees(atan2(abs(fx * dy - fy * dx), fx * dx + fy * dy)), 6)


def off_ahead(start: Point, facing: int, end: Point) -> float:
    """Degrees, from 0 to 180, between a facing and the line from `start` to `end`."""
    return _off_ahead(facing, end[0] - start[0], end[1] - start[1])


def off_line(start: Square, toward: Square, at: Square) -> float:
    """Degrees between the lines from `start` to two other squares."""
    ax, ay, bx, by = toward[0] - start[0], toward[1] - start[1], at[0] - start[0], at[1] - start[1]
    return round(degrees(atan2(abs(ax * by - ay * bx), ax * bx + ay * by)), 6)


def arc_toward(facing: int, dx: float, dy: float, rear_from: float) -> Arc:
    """The arc in which an offset lies. Arcs begin halfway between two facings, so the nearest facing decides."""
    eighths = (facing_toward(dx, dy) - facing) % 8 if dx or dy else 0
    angle = 45.0 * min(eighths, 8 - eighths)
    return "front" if angle < FLANK_FROM else "flank" if angle < rear_from else "rear"


def _rounded(number: int, by: int) -> int:
    """`round(number / by)` in integers. It is symmetric about zero, so a mirrored run takes mirrored squares."""
    whole, twice = abs(number) // by, 2 * (abs(number) % by)
    whole += twice > by or (twice == by and whole % 2 == 1)
    return whole if number > 0 else -whole


def straight_run(start: Square, end: Square) -> tuple[Square, ...]:
    """The squares that stay closest to the line between two squares, without the first."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    steps = max(abs(dx), abs(dy))
    run = [(start[0] + _rounded(dx * i, steps), start[1] + _rounded(dy * i, steps)) for i in range(1, steps + 1)]
    return tuple(run)
