"""Edits to a map. Each function gives the map with one more thing drawn or erased, wherever the figures are."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec.structs import replace

from outflank.core.board.floor import floor_of
from outflank.core.board.map import Area, Cover, Height, Label, Light, Map, Stairs, Terrain, TerrainKind, Wall
from outflank.core.board.squares import Square, shifted
from outflank.core.board.walls import outline
from outflank.core.play.maps import shapes
from outflank.core.play.maps.shapes import around_hole, covers, edge_between, squares_in

Marked = TypeVar("Marked", Height, Cover, Stairs, Terrain)
SIDES = (0, 2, 4, 6)
WOODS_COVER = 2


def is_blank(plan: Map) -> bool:
    """Whether a map is indoors, with nothing on it but perhaps a wall all round."""
    bare = Map(plan.width, plan.height, dark=plan.dark, walls=plan.walls)
    return plan == bare and set(plan.walls) <= set(outline((0, 0, plan.width, plan.height)))


def _less(areas: Iterable[Area], hole: Area) -> tuple[Area, ...]:
    return tuple(piece for area in areas for piece in around_hole(area, hole))


def _marks_less(marks: Iterable[Marked], hole: Area) -> tuple[Marked, ...]:
    return tuple(replace(mark, area=piece) for mark in marks for piece in around_hole(mark.area, hole))


def gapped(walls: Iterable[Wall], gaps: Iterable[Wall]) -> tuple[Wall, ...]:
    for gap in gaps:
        walls = [piece for wall in walls for piece in shapes.with_gap(wall, gap)]
    return tuple(walls)


def _crosses(wall: Wall, area: Area) -> bool:
    """Whether it passes through the area, and not merely along its edge."""
    part = shapes.within(wall, area)
    if part is None:
        return False
    x, y = shapes.along(part, 0.5)
    return 0 < x - area[0] < area[2] and 0 < y - area[1] < area[3]


def _unwalled(plan: Map, area: Area) -> Map:
    walls = (piece for wall in plan.walls for piece in (shapes.beyond(wall, area) if _crosses(wall, area) else [wall]))
    return replace(plan, walls=tuple(walls))


def _doorless(plan: Map, area: Area) -> Map:
    return replace(plan, doors=tuple(door for door in plan.doors if not _crosses(door.wall, area)))


def dug_out(plan: Map, area: Area) -> Map:
    return replace(plan, rock=_less(plan.rock, area))


def _edged(plan: Map, edges: Iterable[Wall]) -> Map:
    """The map with new walls, which leave a gap for any door already there."""
    new = gapped(shapes.joined(edges), (door.wall for door in plan.doors))
    return replace(plan, walls=(*gapped(plan.walls, new), *new))


def _rim(squares: set[Square]) -> list[tuple[Square, int]]:
    return [(at, facing) for at in squares for facing in SIDES if shifted(at, facing) not in squares]


def with_room(plan: Map, area: Area) -> Map:
    """The map with a room dug out of rock, walled where it meets other floor, and joined to any that it overlaps.

    Where there is no rock to dig, it is walled all round.
    """
    rock, squares = floor_of(plan).rock, set(squares_in(area))
    new = squares & rock
    if new:
        plan = _doorless(_unwalled(dug_out(plan, area), area), area)
    facing_floor = ((at, beyond) for at, facing in _rim(squares) if (beyond := shifted(at, facing)) not in rock)
    return _edged(plan, (edge_between(at, beyond) for at, beyond in facing_floor if at in (new or squares)))


def corridor_legs(start: Square, end: Square, width: int, across_first: bool) -> tuple[Area, Area]:
    """A corridor's two straight runs, at a right angle. Each end is the top-left square of its width."""
    bend = (end[0], start[1]) if across_first else (start[0], end[1])
    first, second = (shapes.around_all(((*a, width, width), (*bend, width, width))) for a in (start, end))
    return first, second


def with_corridor(plan: Map, start: Square, end: Square, width: int, across_first: bool) -> Map:
    """The map with a corridor, open at both ends and through any wall that it crosses, and walled as a room is."""
    legs, rock = corridor_legs(start, end, width, across_first), floor_of(plan).rock
    squares, dug = {at for leg in legs for at in squares_in(leg)}, plan
    for leg in legs:
        dug = _unwalled(dug_out(dug, leg), leg)
    # On open floor it is a passage between two walls, unless it was drawn only to break through one.
    new = squares & rock or (squares if dug == plan else set())
    rim = _rim(squares)
    mouths = set()
    for tip, other, across in ((start, end, across_first), (end, start, not across_first)):
        axis = 0 if (across and tip[0] != other[0]) or tip[1] == other[1] else 1
        outward = (6, 0)[axis] if tip[axis] < other[axis] else (2, 4)[axis]
        mouths |= {(at, outward) for at in squares_in((*tip, width, width))}
    sides = ((at, shifted(at, facing)) for at, facing in rim if at in new and (at, facing) not in mouths)
    return dug if start == end else _edged(dug, (edge_between(*pair) for pair in sides if pair[1] not in rock))


def with_wall(plan: Map, wall: Wall) -> Map:
    doors = tuple(door for door in plan.doors if shapes.with_gap(door.wall, wall))
    new = gapped([wall], (door.wall for door in doors))
    return replace(plan, walls=(*gapped(plan.walls, new), *new), doors=doors)


def with_rock(plan: Map, area: Area) -> Map:
    plan = _doorless(_unwalled(_bare(plan, area), area), area)
    return replace(plan, rock=(*_less(plan.rock, area), area))


def _floor_in(plan: Map, area: Area) -> tuple[Area, ...]:
    return shapes.packed(set(plan.squares(area)) - floor_of(plan).rock)


def with_rough(plan: Map, area: Area) -> Map:
    return replace(plan, rough=(*_less(plan.rough, area), *_floor_in(plan, area)))


def with_exit(plan: Map, area: Area) -> Map:
    return replace(plan, exits=(*_less(plan.exits, area), *_floor_in(plan, area)))


def with_cover(plan: Map, area: Area, penalty: int) -> Map:
    new = (Cover(part, penalty) for part in _floor_in(plan, area))
    return replace(plan, cover=(*_marks_less(plan.cover, area), *new))


def with_height(plan: Map, area: Area, level: int) -> Map:
    new = (Height(part, level) for part in _floor_in(plan, area) if level)
    return replace(plan, heights=(*_marks_less(plan.heights, area), *new))


def with_terrain(plan: Map, area: Area, kind: TerrainKind) -> Map:
    """The map with terrain, and with the rules that go with its look.

    A building is rock, and a bridge is level and clear. The rest are rough ground, and woods give cover too.
    """
    if kind == "building":
        plan = with_rock(plan, area)
        return replace(plan, terrain=(*plan.terrain, Terrain(area, kind)))
    parts = _floor_in(plan, area)
    for part in parts:
        plan = replace(plan, cover=_marks_less(plan.cover, part), terrain=_marks_less(plan.terrain, part))
    plan = (
        replace(with_height(plan, area, 0), rough=_less(plan.rough, area))
        if kind == "bridge"
        else with_rough(plan, area)
    )
    plan = with_cover(plan, area, WOODS_COVER) if kind == "woods" else plan
    return replace(plan, terrain=(*plan.terrain, *(Terrain(part, kind) for part in parts)))


def with_stairs(plan: Map, stairs: Stairs) -> Map:
    return replace(dug_out(plan, stairs.area), stairs=(*_marks_less(plan.stairs, stairs.area), stairs))


def with_light(plan: Map, light: Light) -> Map:
    return replace(plan, lights=(*(each for each in plan.lights if each.at != light.at), light))


def with_label(plan: Map, label: Label) -> Map:
    """The map with a label in place of any on its square. One with no text only removes the old one."""
    others = (each for each in plan.labels if each.at != label.at)
    return plan if label in plan.labels else replace(plan, labels=(*others, *[label] * bool(label.text)))


# Erasing


def _unmarked(plan: Map, area: Area) -> Map:
    return replace(
        plan,
        lights=tuple(each for each in plan.lights if not covers(area, each.at)),
        labels=tuple(each for each in plan.labels if not covers(area, each.at)),
    )


def _bare(plan: Map, area: Area) -> Map:
    return replace(
        _unmarked(plan, area),
        rough=_less(plan.rough, area),
        exits=_less(plan.exits, area),
        heights=_marks_less(plan.heights, area),
        cover=_marks_less(plan.cover, area),
        stairs=_marks_less(plan.stairs, area),
        terrain=_marks_less(plan.terrain, area),
    )


def without_line(plan: Map, line: Wall) -> Map:
    doors = tuple(door for door in plan.doors if door.wall != line)
    return replace(plan, doors=doors, walls=gapped(plan.walls, [line]))


def without_top(plan: Map, area: Area) -> Map:
    """The map without an area's lights and labels, or else its terrain, or else its rock."""
    return next((less for layer in (_unmarked, _bare, dug_out) if (less := layer(plan, area)) != plan), plan)


def without_all(plan: Map, area: Area) -> Map:
    """The map without anything in an area or on its edge. Rock goes only if nothing else is there."""
    less = replace(
        _bare(plan, area),
        walls=tuple(piece for wall in plan.walls for piece in shapes.beyond(wall, area)),
        doors=tuple(door for door in plan.doors if not shapes.within(door.wall, area)),
    )
    return dug_out(plan, area) if less == plan else less
