"""Hand-drawn ink: walls that waver, and cross-hatching where rock meets floor.

Every wobble follows from its place on the map, so tiles and pages meet without a seam.
"""

from collections.abc import Collection, Iterable
from functools import cache
from itertools import pairwise
from math import ceil, cos, hypot, pi, sin
from random import Random

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPen

from outflank.core.board.map import Wall
from outflank.core.board.squares import STEPS, Point, Square
from outflank.gui.base.theme import AnyColour, qcolor

WAVER = 0.022  # squares
BAND = 0.62  # how far the hatching reaches into the rock, in squares
_REPEAT = 4  # squares, after which the hatching's pattern comes round again
_Limit = tuple[float, float, float]  # keeps the points where a·x + b·y ≤ c


def nib(colour: AnyColour, width: float) -> QPen:
    """A pen with square ends. Qt draws lines with square ends nine times as fast as round ones."""
    return QPen(qcolor(colour), width, c=Qt.PenCapStyle.SquareCap)


def _shaken(x: float, y: float, hand: int) -> Point:
    noise = sin(x * 12.9898 + y * 78.233 + hand) * 43758.5
    return x + WAVER * sin(noise), y + WAVER * cos(noise * 1.7)


def wavering(walls: Iterable[Wall], near: QRectF) -> list[QLineF]:
    """The walls as hand-drawn lines: each gone over twice, a square at a time, so that it swells and thins."""
    left, top, right, bottom = near.left() - 1, near.top() - 1, near.right() + 1, near.bottom() + 1
    lines = []
    for x1, y1, x2, y2 in walls:
        count = max(1, ceil(hypot(x2 - x1, y2 - y1) - 0.01))
        points = ((x1 + (x2 - x1) * n / count, y1 + (y2 - y1) * n / count) for n in range(count + 1))
        shown = [(round(x, 3), round(y, 3)) for x, y in points if left <= x <= right and top <= y <= bottom]
        for hand in (0, 1):
            lines += [QLineF(*a, *b) for a, b in pairwise(_shaken(x, y, hand) for x, y in shown)]
    return lines


def shores(rock: Collection[Square], floor: Iterable[Square]) -> dict[Square, int]:
    """The rock that touches floor, with a bit set for each facing in which the floor lies."""
    found: dict[Square, int] = {}
    for x, y in floor:
        for facing, (dx, dy) in enumerate(STEPS):
            if (at := (x - dx, y - dy)) in rock:
                found[at] = found.get(at, 0) | 1 << facing
    return found


def faces(shore: dict[Square, int]) -> list[Wall]:
    sides = ((0, (0, 0, 1, 0)), (2, (1, 0, 1, 1)), (4, (0, 1, 1, 1)), (6, (0, 0, 0, 1)))
    return [
        (x + x1, y + y1, x + x2, y + y2)
        for (x, y), floors in shore.items()
        for facing, (x1, y1, x2, y2) in sides
        if floors >> facing & 1
    ]


def _clipped(line: Wall, limits: Iterable[_Limit]) -> Wall | None:
    x1, y1, x2, y2 = line
    start, end = 0.0, 1.0
    for a, b, c in limits:
        room, rate = c - a * x1 - b * y1, a * (x2 - x1) + b * (y2 - y1)
        if rate > 0:
            end = min(end, room / rate)
        elif rate < 0:
            start = max(start, room / rate)
        elif room < 0:
            return None
    if (end - start) * hypot(x2 - x1, y2 - y1) < 0.07:
        return None
    return x1 + start * (x2 - x1), y1 + start * (y2 - y1), x1 + end * (x2 - x1), y1 + end * (y2 - y1)


@cache
def _seed(column: int, row: int, across: int) -> tuple[float, float, float]:
    """The middle of a tuft of strokes, and their angle, which differs from its neighbours'."""
    chance = Random(column % (_REPEAT * across) * 100 + row % (_REPEAT * across))
    x, y = ((place + 0.5 + chance.uniform(-0.3, 0.3)) / across for place in (column, row))
    return x, y, (column + 2 * row + chance.uniform(0.1, 0.9)) * pi / 4


@cache
def _tuft(column: int, row: int, across: int) -> list[Wall]:
    """Parallel strokes that fill the ground nearer to this seed than to any other."""
    x, y, angle = _seed(column, row, across)
    limits: list[_Limit] = []
    for dx, dy in STEPS:
        other_x, other_y, _ = _seed(column + dx, row + dy, across)
        a, b = other_x - x, other_y - y
        limits.append((a, b, a * (x + other_x) / 2 + b * (y + other_y) / 2))
    run, rise, gap = cos(angle), sin(angle), 0.3 / across
    middles = ((x - rise * gap * (n + 0.5), y + run * gap * (n + 0.5)) for n in range(-2, 2))
    return [line for mx, my in middles if (line := _clipped((mx - run, my - rise, mx + run, my + rise), limits))]


@cache
def _hatching(x: int, y: int, floors: int, across: int) -> list[QLineF]:
    """The hatching lines for a square of rock in the first repeat of the pattern."""
    beside = [(x + dx, y + dy) for facing, (dx, dy) in enumerate(STEPS) if floors >> facing & 1]
    edges = {0: (0, -1, -y), 2: (1, 0, x + 1), 4: (0, 1, y + 1), 6: (-1, 0, -x)}
    limits = [limit for facing, limit in edges.items() if floors >> facing & 1]

    def to_floor(px: float, py: float) -> float:
        return min(hypot(max(fx - px, 0, px - fx - 1), max(fy - py, 0, py - fy - 1)) for fx, fy in beside)

    return [
        QLineF(*line)
        for column in range(x * across, (x + 1) * across)
        for row in range(y * across, (y + 1) * across)
        if to_floor(*_seed(column, row, across)[:2]) < BAND - 0.1 * (across < 3)
        for stroke in _tuft(column, row, across)
        if (line := _clipped(stroke, limits))
    ]


def hatching(shore: dict[Square, int], fine: bool) -> list[QLineF]:
    lines = []
    for (x, y), floors in shore.items():
        column, row = x % _REPEAT, y % _REPEAT
        lines += [line.translated(x - column, y - row) for line in _hatching(column, row, floors, 3 if fine else 2)]
    return lines
