"""A 2×2 splash: which of its squares get wet, and how it slides."""

from typing import Final

from outflank.core.board.floor import Floor
from outflank.core.board.squares import Square, footprint, shifted

BLOCK: Final = 2


class Splash:
    """The block that a flask covers, and the square of it where the flask breaks."""

    def __init__(self, at: Square, breaks: Square) -> None:
        self.at = at  # the block's top-left square
        self.breaks = breaks  # where in the block the flask breaks

    def wet(self, floor: Floor) -> tuple[Square, ...]:
        """The squares of the block that no wall cuts off from where the flask breaks."""
        return tuple(at for at in footprint(self.at, BLOCK) if floor.joined(self.breaks, at))

    def slid(self, floor: Floor, facing: int, squares: int) -> "Splash":
        """The splash moved as one body, until a wall or the map's edge bars it or would split it."""
        splash = self
        for _ in range(squares):
            ahead = Splash(shifted(splash.at, facing), shifted(splash.breaks, facing))
            moves = [(at, shifted(at, facing)) for at in splash.wet(floor)]
            whole = all(floor.joined(at, to) and floor.joined(ahead.breaks, to) for at, to in moves)
            if not whole or not floor.map.holds(ahead.at, BLOCK):
                break
            splash = ahead
        return splash
