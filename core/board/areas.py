"""Bursts, lines, cones and walls. A wall of the map cuts each of them off."""

from itertools import pairwise
from math import dist, hypot
from typing import Final

from outflank.core.board.floor import Floor
from outflank.core.board.squares import STEPS, Point, Square, around, bearing, centre, footprint, off_line, straight_run

HALF_CONE: Final = 30  # degrees


def burst(floor: Floor, at: Square, radius: int) -> tuple[Square, ...]:
    """The squares within a radius of one, and in its sight."""
    return tuple(
        square
        for square in around(at, 1, radius)
        if hypot(square[0] - at[0], square[1] - at[1]) <= radius + 0.5
        and floor.open(square)
        and floor.clear(centre(at), centre(square))
    )


def _run(floor: Floor, start: Square, end: Square) -> list[Square]:
    """The squares of a straight run, without the first, up to the first wall."""
    squares, at = [], start
    for square in straight_run(start, end):
        if not floor.joined(at, square):
            break
        squares.append(at := square)
    return squares


def line(floor: Floor, start: Square, toward: Square, length: int) -> tuple[Square, ...]:
    """The squares of a line from a square through another, without the first."""
    dx, dy = toward[0] - start[0], toward[1] - start[1]
    return tuple(_run(floor, start, (start[0] + dx * length, start[1] + dy * length))[:length])


def rebounding_line(floor: Floor, start: Square, toward: Square, length: int) -> tuple[Square, ...]:
    """The squares of a line that begins on `start`. What a wall cuts off it runs back the way that it came."""
    out = (start, *line(floor, start, toward, length - 1))
    back = line(floor, start, (2 * start[0] - toward[0], 2 * start[1] - toward[1]), max(0, length - 2 * len(out)))
    return (*out, *back)


def cone(floor: Floor, start: Square, toward: Square, length: int) -> tuple[Square, ...]:
    """The squares of a cone from a square toward another, without the first."""
    return tuple(
        square
        for square in burst(floor, start, length)
        if start != toward and square != start and off_line(start, toward, square) <= HALF_CONE
    )


def wall(floor: Floor, caster: Point, at: Square, length: int) -> tuple[Square, ...]:
    """The squares of a wall spell, centred on a square and at right angles to the line of casting."""
    dx, dy = STEPS[(bearing(caster, centre(at)) + 2) % 8]
    right, left = length // 2, (length - 1) // 2
    ends = (at[0] - dx * left, at[1] - dy * left), (at[0] + dx * right, at[1] + dy * right)
    squares = (*reversed(_run(floor, at, ends[0])), at, *_run(floor, at, ends[1]))
    if not (dx and dy):
        return squares
    # A diagonal row can be stepped through, so each joint is filled on the side away from the caster.
    joints = (
        max((ax, by), (bx, ay), key=lambda each: dist(caster, centre(each))) for (ax, ay), (bx, by) in pairwise(squares)
    )
    return (*squares, *(joint for joint in joints if floor.open(joint)))


def swath(floor: Floor, start: Square, toward: Square, length: int, near: float, far: float) -> tuple[Square, ...]:
    """The squares of a band from a square toward another, which is `near` wide at first and `far` at its end."""
    dx, dy = toward[0] - start[0], toward[1] - start[1]
    span, found = hypot(dx, dy), []
    for square in around(start, 1, length + int(far)) if span else ():
        x, y = square[0] - start[0], square[1] - start[1]
        ahead, aside = (x * dx + y * dy) / span, (y * dx - x * dy) / span
        half = max(1.0, near + (far - near) * ahead / length) / 2
        # A centre on the very edge counts on one side only, so that an even width covers just that many squares.
        if 0.25 < ahead <= length + 0.25 and -half - 1e-9 <= aside < half - 1e-9:
            if floor.open(square) and floor.clear(centre(start), centre(square)):
                found.append(square)
    return tuple(found)


def cube(floor: Floor, at: Square, side: int) -> tuple[Square, ...]:
    """The squares of a cube so many squares across, with a square as near its middle as can be."""
    corner = at[0] - (side - 1) // 2, at[1] - (side - 1) // 2
    return tuple(
        [each for each in footprint(corner, side) if floor.open(each) and floor.clear(centre(at), centre(each))]
    )
