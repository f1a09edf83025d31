"""Every square in line of sight of a point. It agrees with `Floor.clear`, but works outward a row at a time.

It keeps the beams that no wall has stopped yet, so it looks only at the walls that bound what is seen.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import ceil, copysign, floor, inf

from outflank.core.board.floor import Floor
from outflank.core.board.map import Wall
from outflank.core.board.squares import Mask, Point

_EPSILON = 1e-9
_Piece = tuple[float, float, Wall]  # a part of a wall, after its west and east bounds
_Beam = tuple[float, float]  # the lines between two slopes, each in columns a row


@lru_cache(maxsize=8)
def _strips(ground: Floor) -> list[list[_Piece]]:
    """The walls cut into strips, where strip `n` lies between the centres of the rows `n - 1` and `n`."""
    strips: list[list[_Piece]] = [[] for _ in range(ground.height + 1)]
    for wall in ground.walls.all:
        (y1, x1), (y2, x2) = sorted(((wall[1], wall[0]), (wall[3], wall[2])))
        for number in range(max(0, ceil(y1 - 0.5)), min(ground.height, floor(y2 + 0.5)) + 1):
            top, bottom = max(y1, number - 0.5), min(y2, number + 0.5)
            a, b = (x1, x2) if y1 == y2 else (x1 + (x2 - x1) * (y - y1) / (y2 - y1) for y in (top, bottom))
            strips[number].append((min(a, b) - _EPSILON, max(a, b) + _EPSILON, (a, top, b, bottom)))
    return strips


def _shadow(piece: Wall, eye: Point, way: int) -> _Beam:
    """The slopes that a piece of wall stops, looking south if `way` is 1 and north if it is −1."""
    ax, ay, bx, by = piece[0] - eye[0], (piece[1] - eye[1]) * way, piece[2] - eye[0], (piece[3] - eye[1]) * way
    if ay > by:
        ax, ay, bx, by = bx, by, ax, ay
    if by <= 0:
        return inf, inf
    # From where it crosses the eye's own line, it hides all that lies to that side.
    near = ax / ay if ay > 0 else copysign(inf, ax - ay * (bx - ax) / (by - ay))
    return (near, bx / by) if near < bx / by else (bx / by, near)


def _rows_seen(ground: Floor, eye: Point, rows: range, left: int, right: int) -> Iterator[tuple[int, Mask]]:
    """Each of the rows to one side of the eye, nearest first, with its squares in sight from `left` to `right`."""
    (x, y), way, strips = eye, rows.step, _strips(ground)
    beams: list[_Beam] = [(-inf, inf)]
    for row in rows:
        far = abs(row + 0.5 - y)
        near, strip, passed, seen = max(0, far - 1), strips[row + (way < 0)], [], 0
        for low, high in beams:
            low, high = max(low, (left - x) / far), min(high, (right + 1 - x) / far)
            west, east = x + low * (far if low < 0 else near), x + high * (far if high > 0 else near)
            shadows = [_shadow(piece, eye, way) for first, last, piece in strip if first <= east and west <= last]
            for start, end in sorted(shadows):
                if min(start, high) - low > _EPSILON:
                    passed.append((low, min(start, high)))
                low = max(low, end)
            if high - low > _EPSILON:
                passed.append((low, high))
        if not (beams := passed):
            return
        for low, high in beams:
            seen |= _between(x + low * far, x + high * far)
        yield row, seen


def _own_row(ground: Floor, eye: Point, left: int, right: int) -> Mask:
    """The squares in sight due west and east of an eye that is level with a row's centres."""
    x, y = eye
    ends = [wall[n] for _, _, wall in _strips(ground)[floor(y)] for n in (0, 2) if wall[n + 1] == y]
    return _between(max([left, *(end for end in ends if end < x)]), min([right + 1, *(end for end in ends if end > x)]))


def _between(west: float, east: float) -> Mask:
    """The squares of a row whose centres lie strictly between two points."""
    first, last = floor(west + 0.5 + _EPSILON), ceil(east - 1.5 - _EPSILON)
    return (2 << last) - (1 << first) if first <= last else 0


@lru_cache(maxsize=4096)
def in_line(ground: Floor, eye: Point, reach: float) -> Mask:
    """The squares in line of sight of a point, out to `reach` squares along either axis."""
    (x, y), width = eye, ground.width
    if not (0 < x < width and 0 < y < ground.height and ground.clear(eye, eye)):
        return 0
    left, right = max(0, ceil(x - reach - 0.5)), min(width - 1, floor(x + reach - 0.5))
    top, bottom = max(0, ceil(y - reach - 0.5)), min(ground.height - 1, floor(y + reach - 0.5))
    seen = _own_row(ground, eye, left, right) << floor(y) * width if y % 1 == 0.5 else 0
    for rows in (range(floor(y + 0.5), bottom + 1), range(ceil(y - 1.5), top - 1, -1)):
        for row, squares in _rows_seen(ground, eye, rows, left, right):
            seen |= squares << row * width
    return seen
