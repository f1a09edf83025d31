"""A map's doors, for those who find their way through shut ones."""

from collections.abc import Collection

from msgspec.structs import replace

from outflank.core.board.map import Door, Map
from outflank.core.board.squares import Square, centre
from outflank.core.board.walls import meets


def plain_doors(plan: Map) -> list[int]:
    """The numbers of the doors that anyone can open, being neither locked nor secret."""
    return [number for number, door in enumerate(plan.doors) if not (door.locked or door.secret)]


def with_doors_open(plan: Map, numbers: Collection[int]) -> Map:
    """The map with the doors of these numbers open."""
    doors = tuple([Door(door.wall, open=True) if n in numbers else door for n, door in enumerate(plan.doors)])
    return plan if doors == plan.doors else replace(plan, doors=doors)


def doors_crossed(plan: Map, one: Square, other: Square) -> list[int]:
    """The numbers of the doors that a step between two squares goes through."""
    return [number for number, door in enumerate(plan.doors) if meets(door.wall, centre(one), centre(other))]
