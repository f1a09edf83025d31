"""A quick bound on what can be seen from some squares, so that few lines of sight need be tried."""

from functools import lru_cache
from math import ceil, floor

from outflank.core.board.floor import Floor, slide
from outflank.core.board.squares import NOWHERE, Mask


@lru_cache(maxsize=16)
def _open_edges(ground: Floor) -> tuple[Mask, Mask]:
    """The squares whose east edge, and those whose south edge, is not wholly covered by one wall."""
    width, height = ground.width, ground.height
    east, south = [(width - 1, y) for y in range(height)], [(x, height - 1) for x in range(width)]
    for x1, y1, x2, y2 in ground.walls.all:
        if x1 == x2 and x1 == floor(x1):
            east += [(floor(x1) - 1, y) for y in range(ceil(min(y1, y2)), floor(max(y1, y2)))]
        elif y1 == y2 and y1 == floor(y1):
            south += [(x, floor(y1) - 1) for x in range(ceil(min(x1, x2)), floor(max(x1, x2)))]
    whole = (1 << width * height) - 1
    return whole ^ ground.mask(east), whole ^ ground.mask(south)


def maybe_in_sight(ground: Floor, start: Mask) -> Mask:
    """Every square that is in line of sight of any of these, and some that are not.

    A straight line never turns back, so it stays within what can be reached by going only east and south, or only
    east and north, and so on.
    """
    (east, south), row, found = _open_edges(ground), ground.width, NOWHERE
    for across, sideways in ((1, east), (-1, east << 1)):
        for down, lengthways in ((row, south), (-row, south << row)):
            reached = front = start
            while front:
                front = slide(front & sideways, across) | slide(front & lengthways, down)
                front = front ^ (front & reached)
                reached = reached | front
            found = found | reached
    return found
