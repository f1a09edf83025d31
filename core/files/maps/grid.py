"""Lining a map up with the grid drawn on its image, from two clicks."""

from bisect import bisect_left
from collections.abc import Sequence
from math import ceil, floor, sqrt
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.map import Backdrop
from outflank.core.board.squares import FEET, Point
from outflank.core.errors import BadInput
from outflank.core.model.battle import Battle
from outflank.core.play.setup.reframing import check_size, reframed
from outflank.core.play.setup.remapping import redrawn

SLIP = 0.15  # of a square: how far off a click may be
SLIVER = 0.3  # of a square: less than this at the image's edge is cut off
_SURE = 3.5  # standard deviations by which a row of lines must stand out
_FINEST = 5  # pixels between lines that can still be told apart
Strips = Sequence[Sequence[int]]  # the brightness along some bands of an image, all of one length


class Lines(NamedTuple):
    """The grid along one side of an image, in shares of that side."""

    first: float  # any one line
    apart: float


def grid_from_clicks(backdrop: Backdrop, a: Point, b: Point, squares: int) -> tuple[Lines, Lines]:
    """Work out the grid from two clicked corners, that many squares apart along a line or a diagonal."""
    short, long = sorted((abs(a[0] - b[0]), abs(a[1] - b[1])))
    side = ((short + long) / 2 if short > 0.8 * long else long) / squares
    if side <= 0:
        raise BadInput("the two corners are the same")
    left, top, across, down = backdrop.place
    return Lines((a[0] - left) / across, side / across), Lines((a[1] - top) / down, side / down)


def _ridges(strips: Strips) -> list[float]:
    """How much each place stands out from both sides, as a rank from 0 to 1, so that one bold wall is no grid."""
    size = len(strips[0])
    sharpness = [
        sum(abs(2 * strip[n] - strip[max(0, n - 3)] - strip[min(size - 1, n + 3)]) for strip in strips)
        for n in range(size)
    ]
    ranked = sorted(sharpness)
    return [bisect_left(ranked, value) / size for value in sharpness]


def _fitted_lines(guess: Lines, strips: Strips, slip: float) -> Lines | None:
    """The row of lines near the guess that best fits the image, if any clearly does."""
    ridges = _ridges(strips)
    size = len(ridges)
    first, apart = guess.first * size, guess.apart * size
    if not _FINEST <= apart <= size / 4:
        return None
    reach, step = ceil(SLIP * apart), 0.4 * apart / size  # one step moves the furthest line by under a pixel
    best, found = _SURE, None
    for number in range(-ceil(slip * apart / step), ceil(slip * apart / step) + 1):
        gap = apart + number * step
        lines = range(ceil((reach - first) / gap), floor((size - reach - 1 - first) / gap) + 1)
        windows = [ridges[(at := floor(first + line * gap)) - reach : at + reach + 1] for line in lines]
        for shift, total in enumerate(map(sum, zip(*windows, strict=False)), -reach):
            if (score := (total - len(windows) / 2) / sqrt(len(windows) / 12)) > best:
                best, found = score, Lines((first + shift) / size, gap / size)
    return found


def fitted_to_image(
    guess: tuple[Lines, Lines], rows: Strips, columns: Strips, squares: int
) -> tuple[Lines, Lines] | None:
    """Fit a clicked grid to the lines drawn on the image, since a slip of one pixel would grow across the map."""
    across, down = _fitted_lines(guess[0], rows, SLIP / squares), _fitted_lines(guess[1], columns, SLIP / squares)
    if across and down and abs(across.apart * len(rows[0]) / (down.apart * len(columns[0])) - 1) < 0.03:
        return across, down
    return None


def lined_up(battle: Battle, grid: tuple[Lines, Lines], feet: int) -> Battle:
    """Resize the battle's map to its image, whose squares are that many feet across."""
    backdrop = battle.map.backdrop
    if backdrop is None:
        raise BadInput("the map has no image")
    times, starts, sizes = feet // FEET, [], []
    for first, apart in grid:
        before = first / apart % 1  # squares of image before its first line
        starts.append(times * (-before if before < SLIVER else 1 - before))
        sizes.append(times / apart)
    width, height = (max(1, ceil(start + size - SLIVER)) for start, size in zip(starts, sizes, strict=True))
    check_size(width, height)
    battle = reframed(battle, (0, 0, width, height))
    left, top, across, down = (round(value, 4) for value in (*starts, *sizes))
    return redrawn(battle, replace(battle.map, backdrop=replace(backdrop, place=(left, top, across, down))))
