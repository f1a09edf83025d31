"""A map's doors, for those who find their way through shut ones."""

from collections.abc import Collection
from functools import lru_cache

from msgspec.structs import replace

from outflank.core.board.floor import Floor
from outflank.core.board.map import Door, Map
from outflank.core.board.squares import Square, around, centre, shifted
from outflank.core.board.walls import cells_touched, meets


def plain_doors(plan: Map) -> list[int]:
    """The numbers of the doors that anyone can open, being neither locked nor secret."""
    return [number for number, door in enumerate(plan.doors) if not (door.locked or door.secret)]


def with_doors_open(plan: Map, numbers: Collection[int]) -> Map:
    """The map with the doors of these numbers open."""
    doors = tuple([Door(door.wall, open=True) if n in numbers else door for n, door in enumerate(plan.doors)])
    return plan if doors == plan.doors else replace(plan, doors=doors)


@lru_cache(maxsize=8)
def _by_square(floor: Floor) -> dict[Square, list[int]]:
    """For each square, the numbers of the doors that lie between its centre and a neighbour's on one of its sides."""
    found: dict[Square, list[int]] = {}
    for number, door in enumerate(floor.map.doors):
        near = {at for cell in cells_touched(door.wall) for at in around(cell, 1, 1)}
        for at in near:
            if any(meets(door.wall, centre(at), centre(shifted(at, facing))) for facing in (0, 2, 4, 6)):
                found.setdefault(at, []).append(number)
    return found


def doors_at_hand(floor: Floor, squares: tuple[Square, ...]) -> list[int]:
    """The numbers of the doors along the sides of some squares."""
    known = _by_square(floor)
    return sorted({number for at in squares for number in known.get(at, [])})


def doors_crossed(plan: Map, one: Square, other: Square) -> list[int]:
    """The numbers of the doors that a step between two squares goes through."""
    return [number for number, door in enumerate(plan.doors) if meets(door.wall, centre(one), centre(other))]
