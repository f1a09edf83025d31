"""Every square in line of sight of a point. It agrees with `Floor.clear`, but shades a row at a time."""

from functools import lru_cache
from math import ceil, floor

from outflank.core.board.floor import Floor
from outflank.core.board.map import Wall
from outflank.core.board.squares import Point

_HAIR = 1e-7
_Edge = tuple[float, float, float]  # a point is on the dark side if a·x + b·y + c is not below 0


def _shadow(wall: Wall, eye: Point) -> tuple[_Edge, ...]:
    """With the eye as the origin."""
    ax, ay, bx, by = wall[0] - eye[0], wall[1] - eye[1], wall[2] - eye[0], wall[3] - eye[1]
    turn = ax * by - ay * bx
    if abs(turn) < _HAIR:  # seen end on, it hides only its own line
        if ax * bx + ay * by <= 0:
            return ()
        x, y = (ax, ay) if abs(ax) + abs(ay) < abs(bx) + abs(by) else (bx, by)
        return (-y, x, 0), (y, -x, 0), (x, y, -x * x - y * y)
    if turn < 0:
        ax, ay, bx, by = bx, by, ax, ay
    return (-ay, ax, 0), (by, -bx, 0), (by - ay, ax - bx, -abs(turn))


@lru_cache(maxsize=8)
def _boxed(ground: Floor) -> list[tuple[float, float, float, float, Wall]]:
    return [(min(w[0], w[2]), min(w[1], w[3]), max(w[0], w[2]), max(w[1], w[3]), w) for w in ground.walls.all]


@lru_cache(maxsize=4096)
def in_line(ground: Floor, eye: Point, reach: float) -> int:
    """As a mask, out to `reach` squares along either axis."""
    (x, y), width = eye, ground.map.width
    left, right = max(0, ceil(x - reach - 0.5)), min(width - 1, floor(x + reach - 0.5))
    top, bottom = max(0, ceil(y - reach - 0.5)), min(ground.map.height - 1, floor(y + reach - 0.5))
    rows = dict.fromkeys(range(top, bottom + 1), _span(left, right))
    # The nearest walls first: what is left in sight soon shrinks, and a wall outside it can hide no more.
    for x1, y1, x2, y2, wall in sorted(_boxed(ground), key=lambda w: max(w[0] - x, x - w[2], w[1] - y, y - w[3])):
        if x2 < min(left, x) or x1 > max(right + 1, x) or y2 < min(top, y) or y1 > max(bottom + 1, y):
            continue
        edges, columns = _shadow(wall, eye), 0
        for row, lit in list(rows.items()):
            down = row + 0.5 - y
            if not (down > 0 > y2 - y or down < 0 < y1 - y):
                lit = rows[row] = lit & ~_shaded(edges, x, down, left, right)
            if not lit:
                del rows[row]
            columns |= lit
        if not rows:
            return 0
        left, right = (columns & -columns).bit_length() - 1, columns.bit_length() - 1
        top, bottom = min(rows), max(rows)
    return sum(lit << row * width for row, lit in rows.items())


def _shaded(edges: tuple[_Edge, ...], x: float, down: float, first: int, last: int) -> int:
    for a, b, c in edges:
        rest = b * down + c + _HAIR
        if a > _HAIR:
            first = max(first, ceil(x - 0.5 - rest / a))
        elif a < -_HAIR:
            last = min(last, floor(x - 0.5 - rest / a))
        elif rest < 0:
            return 0
    return _span(first, last)


def _span(first: int, last: int) -> int:
    return (2 << last) - (1 << first) if first <= last else 0
