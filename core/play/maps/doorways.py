"""Drawing doors: where a click means one to go, and making it lead somewhere."""

from collections.abc import Collection, Sequence
from math import floor

from msgspec.structs import replace

from outflank.core.board.floor import floor_of
from outflank.core.board.map import Door, Map, Wall
from outflank.core.board.squares import FACINGS, Point, Square, bearing, centre, shifted
from outflank.core.play.maps import shapes
from outflank.core.play.maps.drawing import SIDES, dug_out, gapped
from outflank.core.play.maps.shapes import edge_between, squares_in

KINDS = ("shut", "open", "locked", "secret")
NEAR = 0.28  # squares from a line, within which a click is on it
THICKEST = 2  # squares of rock that a new door is dug through


def kind_of(door: Door) -> str:
    return "open" if door.open else "secret" if door.secret else "locked" if door.locked else "shut"


def door_of(wall: Wall, kind: str) -> Door:
    return Door(wall, kind == "open", kind == "locked", kind == "secret")


def doors_beside(plan: Map, squares: Collection[Square]) -> list[tuple[Door, str]]:
    """The doors next to some squares, each with the compass point at which it lies."""
    found = []
    for door in plan.doors:
        gap, middle = min((shapes.gap_to(door.wall, centre(at)), centre(at)) for at in squares)
        if gap < 0.7:
            found.append((door, FACINGS[bearing(middle, shapes.along(door.wall, 0.5))]))
    return found


def _nearest(lines: Sequence[Wall], point: Point) -> int | None:
    gap, number = min(((shapes.gap_to(line, point), n) for n, line in enumerate(lines)), default=(NEAR, None))
    return number if gap < NEAR else None


def line_near(plan: Map, point: Point) -> Wall | None:
    """A door, or as much of a wall as crosses the column or the row that the point is in."""
    if (number := _nearest([door.wall for door in plan.doors], point)) is not None:
        return plan.doors[number].wall
    if (number := _nearest(plan.walls, point)) is None:
        return None
    x1, y1, x2, y2 = wall = plan.walls[number]
    lane = (floor(point[0]), 0, 1, plan.height) if abs(x2 - x1) >= abs(y2 - y1) else (0, floor(point[1]), plan.width, 1)
    return shapes.within(wall, lane)


def _is_jamb(plan: Map, x: float, y: float) -> bool:
    touching = squares_in((round(x) - 1, round(y) - 1, 2, 2))
    return not floor_of(plan).rock.isdisjoint(touching) or _nearest(plan.walls, (x, y)) is not None


def _widened(plan: Map, edge: Wall) -> Wall:
    """An edge stretched from wall to wall, if it lies across half of a 10 ft passage."""
    x1, y1, x2, y2 = edge
    if _is_jamb(plan, x1, y1) != _is_jamb(plan, x2, y2):
        wider = (x1, y1, 2 * x2 - x1, 2 * y2 - y1) if _is_jamb(plan, x1, y1) else (2 * x1 - x2, 2 * y1 - y2, x2, y2)
        if _is_jamb(plan, *wider[:2]) and _is_jamb(plan, *wider[2:]):
            return wider
    return edge


def doorway(plan: Map, point: Point, anywhere: bool = True) -> Wall | None:
    """Where a click would put a door: in a wall or a face of rock, or, if `anywhere`, across open floor."""
    if line := line_near(plan, point):
        return line
    at, rock = (floor(point[0]), floor(point[1])), floor_of(plan).rock
    for beyond in sorted((shifted(at, way) for way in SIDES), key=lambda b: shapes.gap_to(edge_between(at, b), point)):
        edge, floors = edge_between(at, beyond), sum(plan.holds(each) and each not in rock for each in (at, beyond))
        if floors == 1 and (anywhere or shapes.gap_to(edge, point) < NEAR) and not rock.isdisjoint((at, beyond)):
            return edge
        if floors and anywhere:
            return _widened(plan, edge)
    return None


def _dug_through(plan: Map, wall: Wall) -> Map:
    """The map with a door in a face of rock joined to any floor that lies close behind it."""
    x1, y1, x2, y2 = corners = tuple(round(value) for value in wall)
    if corners != wall or (x1 != x2 and y1 != y2):
        return plan
    rock, (left, top) = floor_of(plan).rock, (min(x1, x2), min(y1, y2))
    for layers in (range(THICKEST + 1), range(-1, -THICKEST - 2, -1)):
        slices = [(left + n, top, 1, abs(y2 - y1)) if x1 == x2 else (left, top + n, abs(x2 - x1), 1) for n in layers]
        depth = next((n for n, each in enumerate(slices) if not rock.issuperset(squares_in(each))), 0)
        if depth and plan.squares(slices[depth]):
            plan = dug_out(plan, shapes.around_all(slices[:depth]))
    return plan


def with_door(plan: Map, door: Door) -> Map:
    if any(each.wall == door.wall for each in plan.doors):
        return replace(plan, doors=tuple(door if each.wall == door.wall else each for each in plan.doors))
    plan = _dug_through(plan, door.wall)
    # What a new door leaves of an old one is walled up, so that no gap opens.
    crossed = [each for each in plan.doors if shapes.with_gap(each.wall, door.wall) != [each.wall]]
    walls = gapped((*plan.walls, *(each.wall for each in crossed)), [door.wall])
    return replace(plan, walls=walls, doors=(*(each for each in plan.doors if each not in crossed), door))
