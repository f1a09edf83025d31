"""What a scene knows of who is there and where they stand. Scenes share these for as long as they hold."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from outflank.core.board.squares import Square, close_by, footprint
from outflank.core.engine.build import Build
from outflank.core.model.figure import Figure

# Figures that are quicker to look through than the squares around one. Machine code gets through far more.
FEW = 500 if __file__.endswith((".so", ".pyd")) else 32
UNKNOWN, NOBODY = -2, -1


class Piece:
    """The little of a figure that questions of position need. `place` is its place in the roster."""

    __slots__ = ("able", "east", "id", "place", "side", "size", "south", "standing", "x", "y")

    def __init__(self, figure: Figure, place: int) -> None:
        self.id, self.place, self.side, self.size = figure.id, place, figure.side, figure.size
        self.x, self.y = figure.at
        self.east, self.south = self.x + self.size - 1, self.y + self.size - 1
        self.standing, self.able = figure.standing, figure.able

    def within(self, at: Square, size: int, reach: int) -> bool:
        """Of a footprint, walls or no walls. At 0, whether they overlap."""
        x, y = at
        # None of the four is negative. One test is quicker than four that the processor cannot guess.
        past = size + reach - 1
        return (self.east - x + reach) | (x + past - self.x) | (self.south - y + reach) | (y + past - self.y) >= 0


class Cast:
    """It holds until a build changes or someone falls."""

    __slots__ = ("able", "builds", "having", "kept")

    def __init__(self, builds: list[Build | None]) -> None:
        self.builds = builds
        self.having: dict[str, list[int]] | None = None
        self.able: dict[str, list[int]] | None = None
        self.kept: dict[Any, Any] = {}


class Layout:
    """It holds no longer than the cast, and only until anyone moves or turns."""

    __slots__ = ("_foes", "_occupants", "kept", "pieces")

    def __init__(self, pieces: list[Piece], occupants: dict[Square, tuple[Piece, ...]] | None = None) -> None:
        self.pieces, self._occupants = pieces, occupants
        self._foes: list[int] | None = None
        self.kept: dict[Any, Any] | None = None

    @property
    def foes(self) -> list[int]:
        """The place of each one's foe, as far as that has been asked."""
        if self._foes is None:
            self._foes = [UNKNOWN] * len(self.pieces)
        return self._foes

    def again(self) -> Layout:
        return Layout(self.pieces, self._occupants)

    def with_piece(self, piece: Piece) -> Layout:
        pieces, occupants = self.pieces.copy(), self._occupants
        was, pieces[piece.place] = pieces[piece.place], piece
        if occupants is not None:
            occupants = occupants.copy()
            for at in footprint((was.x, was.y), was.size):
                if len(there := occupants.pop(at)) > 1:
                    occupants[at] = tuple(other for other in there if other is not was)
            _enter(occupants, piece)
        return Layout(pieces, occupants)

    def about(self, at: Square, size: int, reach: int) -> list[Piece]:
        """In roster order: all who are within `reach` of a footprint, and maybe others."""
        return self.pieces if len(self.pieces) <= FEW or reach > 3 else self.on(close_by(at, size, reach))

    def on(self, area: Iterable[Square]) -> list[Piece]:
        """In roster order: all who cover any of these squares, and no others."""
        if self._occupants is None and isinstance(area, tuple) and len(area) * len(self.pieces) <= 4 * FEW:
            return [piece for piece in self.pieces if any(piece.within(at, 1, 0) for at in area)]
        if self._occupants is None:
            self._occupants = {}
            for piece in self.pieces:
                _enter(self._occupants, piece)
        occupants = self._occupants
        there = occupants.keys() & area
        if not there:
            return []
        places = {piece.place for square in there for piece in occupants[square]}
        return [self.pieces[place] for place in sorted(places)]

    def within(self, at: Square, size: int, reach: int, but_side: str | None = None, but_id: int = -1) -> list[Piece]:
        """Those who stand so near a footprint."""
        found = []
        for piece in self.about(at, size, reach):
            if piece.within(at, size, reach) and piece.standing and piece.id != but_id:
                if but_side is None or piece.side != but_side:
                    found.append(piece)
        return found


def _enter(occupants: dict[Square, tuple[Piece, ...]], piece: Piece) -> None:
    for at in footprint((piece.x, piece.y), piece.size):
        occupants[at] = (*occupants[at], piece) if at in occupants else (piece,)
