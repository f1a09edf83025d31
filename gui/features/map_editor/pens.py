"""The drawing tools. Each turns a click or a drag into a sketch: what to show meanwhile, and the change to make."""

from collections.abc import Callable
from functools import partial
from math import floor
from typing import Any, NamedTuple

from msgspec.structs import replace

from outflank.core.board.map import Area, Light, Map, Stairs, Wall, Way
from outflank.core.board.squares import FEET, Point, Square
from outflank.core.engine.goals import area_name
from outflank.core.model.battle import Battle
from outflank.core.model.dice import signed
from outflank.core.play.maps import doorways, drawing, shapes
from outflank.core.play.setup.reframing import reframed
from outflank.core.play.setup.remapping import redrawn

GRIP = 0.8  # squares from the map's edge, within which a drag moves that edge


class Stroke(NamedTuple):
    """A drag of the pointer. A click, or the pointer at rest, has both ends the same."""

    start: Point
    end: Point
    across_first: bool = True  # which way the pointer set out

    @property
    def dragged(self) -> bool:
        return self.start != self.end

    @property
    def squares(self) -> tuple[Square, Square]:
        return (floor(self.start[0]), floor(self.start[1])), (floor(self.end[0]), floor(self.end[1]))

    @property
    def area(self) -> Area:
        return shapes.spanning(*self.squares)


class Sketch(NamedTuple):
    label: str = ""  # for the history
    change: Callable[[Battle], Battle] | None = None
    areas: tuple[Area, ...] = ()
    lines: tuple[Wall, ...] = ()
    words: str = ""


class Pen(NamedTuple):
    name: str
    glyph: str
    hint: str
    sketch: Callable[[Battle, Stroke, Any], Sketch]
    choices: tuple[tuple[str, Any], ...] = ()  # the last argument of `sketch`, with a name for each value
    usual: int = 0


def _whole(plan: Map) -> Area:
    return 0, 0, plan.width, plan.height


def _on_map(draw: Callable[..., Map], *what: object) -> Callable[[Battle], Battle]:
    return lambda battle: redrawn(battle, draw(battle.map, *what))


def _size(area: Area) -> str:
    return f"{FEET * area[2]} × {FEET * area[3]} ft"


def _site(battle: Battle, area: Area, margin: int) -> tuple[Battle, Map, Square]:
    """The battle and its map made ready for digging there, and how far that has moved everything.

    The map grows to hold the area. A bare floor turns to solid rock, unless a fight has begun on it.
    """
    first, whole = drawing.is_blank(battle.map) and not battle.round, _whole(battle.map)
    if shapes.overlap(area, whole) != area:
        whole = shapes.around_all((whole, shapes.grown(area, margin)))
    battle = reframed(battle, whole)
    plan = replace(battle.map, walls=(), rock=(_whole(battle.map),)) if first else battle.map
    return battle, plan, (-whole[0], -whole[1])


def _door_sketch(plan: Map, line: Wall | None, kind: str = "shut") -> Sketch:
    """Sketch a door on a line. With the plain kind chosen, clicks on one door go through all the kinds."""
    if line is None or not shapes.within(line, _whole(plan)):
        return Sketch()
    was = next((doorways.kind_of(door) for door in plan.doors if door.wall == line), None)
    if was and kind in ("shut", was):
        kind = doorways.KINDS[(doorways.KINDS.index(was) + 1) % len(doorways.KINDS)] if kind == "shut" else "shut"
    change = _on_map(doorways.with_door, doorways.door_of(line, kind))
    return Sketch(f"A door is drawn, {kind}", change, lines=(line,), words=f"{kind.title()} door")


def _quick_door(plan: Map, point: Point) -> Sketch:
    """Sketch a door for a click on a wall, with a pen that is not for doors."""
    return _door_sketch(plan, doorways.doorway(plan, point, anywhere=False))


def room(battle: Battle, stroke: Stroke, _: None) -> Sketch:
    area = stroke.area
    if not stroke.dragged:
        door = _quick_door(battle.map, stroke.start)
        return door if door.change else Sketch(areas=(area,))

    def change(battle: Battle) -> Battle:
        battle, plan, (dx, dy) = _site(battle, area, 1)
        return redrawn(battle, drawing.with_room(plan, (area[0] + dx, area[1] + dy, *area[2:])))

    return Sketch("A room is drawn", change, (area,), words=_size(area))


def corridor(battle: Battle, stroke: Stroke, width: int) -> Sketch:
    if not stroke.dragged and (door := _quick_door(battle.map, stroke.start)).change:
        return door
    start, end = ((floor(x - width / 2 + 0.5), floor(y - width / 2 + 0.5)) for x, y in (stroke.start, stroke.end))
    legs = drawing.corridor_legs(start, end, width, stroke.across_first)

    def change(battle: Battle) -> Battle:
        battle, plan, (dx, dy) = _site(battle, shapes.around_all(legs), 0)
        ends = (start[0] + dx, start[1] + dy), (end[0] + dx, end[1] + dy)
        return redrawn(battle, drawing.with_corridor(plan, *ends, width, stroke.across_first))

    if not stroke.dragged:
        return Sketch(areas=legs[:1])
    feet = FEET * (abs(start[0] - end[0]) + abs(start[1] - end[1]) + width)
    return Sketch("A corridor is drawn", change, legs, words=f"{feet} ft")


def _line(plan: Map, stroke: Stroke, step: float) -> Wall:
    """A stroke as a line between the nearest points of a grid with that step."""
    x1, y1, x2, y2 = (
        min(most, max(0, round(round(value / step) * step, shapes.PLACES)))
        for value, most in zip((*stroke.start, *stroke.end), (plan.width, plan.height) * 2, strict=True)
    )
    return x1, y1, x2, y2


def door(battle: Battle, stroke: Stroke, kind: str) -> Sketch:
    line = _line(battle.map, stroke, 1)
    dragged = shapes.length(line) > 0 and shapes.length((*stroke.start, *stroke.end)) > 0.6
    return _door_sketch(battle.map, line if dragged else doorways.doorway(battle.map, stroke.start), kind)


def wall(battle: Battle, stroke: Stroke, step: float) -> Sketch:
    line = _line(battle.map, stroke, step)
    if not shapes.length(line):
        return Sketch(lines=(line,))
    words = f"{round(FEET * shapes.length(line))} ft"
    return Sketch("A wall is drawn", _on_map(drawing.with_wall, line), lines=(line,), words=words)


def _terrain(label: str, draw: Callable[..., Map], battle: Battle, stroke: Stroke, choice: object) -> Sketch:
    if (area := shapes.overlap(stroke.area, _whole(battle.map))) is None:
        return Sketch()
    change = _on_map(draw, area) if choice is None else _on_map(draw, area, choice)
    return Sketch(label, change, (area,), words=_size(area) * stroke.dragged)


def stairs(battle: Battle, stroke: Stroke, _: None) -> Sketch:
    dx, dy = stroke.end[0] - stroke.start[0], stroke.end[1] - stroke.start[1]
    down: Way = ("E" if dx > 0 else "W") if abs(dx) > abs(dy) else ("S" if dy >= 0 else "N")
    sketch = _terrain(
        "Stairs are drawn", lambda plan, area: drawing.with_stairs(plan, Stairs(area, down)), battle, stroke, None
    )
    return sketch._replace(words=f"Down to the {down}" * stroke.dragged)


def light(battle: Battle, stroke: Stroke, feet: int) -> Sketch:
    if not battle.map.holds(at := stroke.squares[1]):
        return Sketch()
    return Sketch("A light is placed", _on_map(drawing.with_light, Light(at, feet)), ((*at, 1, 1),))


def label(battle: Battle, stroke: Stroke, _: None) -> Sketch:
    """Sketch the square for a label. Its words are asked for afterwards."""
    return Sketch(areas=((*at, 1, 1),)) if battle.map.holds(at := stroke.squares[1]) else Sketch()


def erase(battle: Battle, stroke: Stroke, _: None) -> Sketch:
    if stroke.dragged:
        return _terrain("Part of the map is erased", drawing.without_all, battle, stroke, None)
    if line := doorways.line_near(battle.map, stroke.start):
        return Sketch("Part of the map is erased", _on_map(drawing.without_line, line), lines=(line,))
    return _terrain("Part of the map is erased", drawing.without_top, battle, stroke, None)


def resize(battle: Battle, stroke: Stroke, _: None) -> Sketch:
    """Sketch a new size for the map.

    An edge or a corner is moved; a drag that starts elsewhere marks out the whole new map.
    """
    plan, gripped = battle.map, False
    spans = []
    for start, end, size in zip(stroke.start, stroke.end, (plan.width, plan.height), strict=True):
        low, high = start < min(GRIP, size / 2), start > max(size - GRIP, size / 2)
        moved, gripped = round(end - start), gripped or low or high
        spans.append((min(moved, size - 1) if low else 0, max(1, size + moved) if high else size))
    (left, right), (top, bottom) = spans
    whole = (left, top, right - left, bottom - top) if gripped else stroke.area
    change = partial(reframed, whole=whole) if stroke.dragged else None
    return Sketch(
        "The map is resized", change, (whole,), words=f"{whole[2]} × {whole[3]} squares" * (gripped or stroke.dragged)
    )


def goal_area(battle: Battle, stroke: Stroke, _: None) -> Sketch:
    area = shapes.overlap(stroke.area, _whole(battle.map))
    return Sketch(areas=(area,), words=area_name(area)) if area else Sketch()


GOAL_PEN = Pen("Goal", "flag-variant", "Drag out the squares of the goal. Esc goes back.", goal_area)
PENS = (
    Pen("Room", "floor-plan", "Drag out a room. Click a wall for a door.", room),
    Pen(
        "Corridor",
        "arrow-right-top",
        "Drag from one room to another; it bends once. Click a wall for a door.",
        corridor,
        (("5 ft", 1), ("10 ft", 2)),
    ),
    Pen(
        "Door",
        "door",
        "Click a wall, or drag along it for a wider door. Click a door to change it.",
        door,
        tuple((kind.title(), kind) for kind in doorways.KINDS),
    ),
    Pen(
        "Wall",
        "vector-line",
        "Drag from corner to corner, at any angle.",
        wall,
        (("To corners", 1), ("To halves", 0.5), ("Free", 0.05)),
    ),
    Pen(
        "Rock",
        "pillar",
        "Drag to fill with rock. Click for a pillar.",
        partial(_terrain, "Rock is drawn", drawing.with_rock),
    ),
    Pen("Stairs", "stairs", "Drag from the top step to the bottom.", stairs),
    Pen(
        "Rough",
        "grain",
        "Drag over ground that costs double to cross.",
        partial(_terrain, "Rough ground is drawn", drawing.with_rough),
    ),
    Pen(
        "Cover",
        "shield-half-full",
        "Drag over squares that shelter a figure from missiles.",
        partial(_terrain, "Cover is drawn", drawing.with_cover),
        tuple((signed(-penalty), penalty) for penalty in range(1, 5)),
        1,
    ),
    Pen(
        "Height",
        "terrain",
        "Drag over higher or lower ground. Level 0 flattens it.",
        partial(_terrain, "The ground’s height is changed", drawing.with_height),
        tuple((signed(level) if level else "0", level) for level in range(-2, 4)),
        3,
    ),
    Pen(
        "Exit",
        "exit-run",
        "Drag over squares that the broken flee to.",
        partial(_terrain, "An exit is drawn", drawing.with_exit),
    ),
    Pen(
        "Water",
        "waves",
        "Drag over the squares. Water and marsh cost double to cross, and a bridge does not.",
        partial(_terrain, "Terrain is drawn", drawing.with_terrain),
        (("Water", "water"), ("Marsh", "marsh"), ("Bridge", "bridge")),
    ),
    Pen(
        "Country",
        "pine-tree",
        "Drag over the squares. Woods and brush cost double, woods give −2 cover, and a building is solid.",
        partial(_terrain, "Terrain is drawn", drawing.with_terrain),
        (("Woods", "woods"), ("Brush", "brush"), ("Building", "building")),
    ),
    Pen(
        "Light",
        "campfire",
        "Click a square. Lights matter when the map is dark.",
        light,
        tuple((f"{feet} ft", feet) for feet in (10, 20, 30, 60)),
        2,
    ),
    Pen("Label", "format-text", "Click a square and type. Click a label to change it.", label),
    Pen("Erase", "eraser", "Click one thing, or drag over many. Rock goes last.", erase),
    Pen("Resize", "crop", "Drag an edge of the map, or drag out the part to keep.", resize),
)
