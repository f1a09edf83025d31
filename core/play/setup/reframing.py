"""Moving a map's edges, or changing its scale. Everything on it, figures too, keeps its place on the ground."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.floor import floor_of
from outflank.core.board.map import BRIGHTEST, LARGEST_MAP, Area, Backdrop, Map, Wall
from outflank.core.board.squares import Square
from outflank.core.errors import BadInput
from outflank.core.model.battle import Battle
from outflank.core.play.maps import shapes
from outflank.core.play.maps.drawing import Marked
from outflank.core.play.setup.remapping import redrawn


class _Frame(NamedTuple):
    """The new map's place on the old, once that has been enlarged `times`."""

    whole: Area
    times: int = 1

    def square(self, at: Square) -> Square:
        return at[0] * self.times - self.whole[0], at[1] * self.times - self.whole[1]

    def squares(self, squares: Iterable[Square]) -> tuple[Square, ...]:
        return tuple(each for at in squares for each in shapes.squares_in((*self.square(at), self.times, self.times)))

    def area(self, area: Area) -> Area | None:
        moved = (*self.square(area[:2]), area[2] * self.times, area[3] * self.times)
        return shapes.overlap(moved, (0, 0, *self.whole[2:]))

    def areas(self, areas: Iterable[Area]) -> tuple[Area, ...]:
        return tuple(filter(None, map(self.area, areas)))

    def marks(self, marks: Iterable[Marked]) -> tuple[Marked, ...]:
        return tuple(replace(mark, area=area) for mark in marks if (area := self.area(mark.area)))

    def wall(self, wall: Wall) -> Wall | None:
        x1, y1, x2, y2 = (value * self.times - self.whole[n % 2] for n, value in enumerate(wall))
        return shapes.within((x1, y1, x2, y2), (0, 0, *self.whole[2:]))

    def backdrop(self, backdrop: Backdrop) -> Backdrop:
        left, top, across, down = (value * self.times for value in backdrop.place)
        return replace(backdrop, place=(left - self.whole[0], top - self.whole[1], across, down))

    def map(self, plan: Map) -> Map:
        new = replace(plan, width=self.whole[2], height=self.whole[3])
        lights = (replace(each, feet=min(BRIGHTEST, each.feet * self.times)) for each in plan.lights)
        return replace(
            new,
            walls=tuple(filter(None, map(self.wall, plan.walls))),
            doors=tuple(replace(door, wall=wall) for door in plan.doors if (wall := self.wall(door.wall))),
            rock=self.areas(plan.rock),
            rough=self.areas(plan.rough),
            exits=self.areas(plan.exits),
            heights=self.marks(plan.heights),
            cover=self.marks(plan.cover),
            stairs=self.marks(plan.stairs),
            terrain=self.marks(plan.terrain),
            lights=tuple(replace(each, at=at) for each in lights if new.holds(at := self.square(each.at))),
            labels=tuple(replace(each, at=at) for each in plan.labels if new.holds(at := self.square(each.at))),
            backdrop=plan.backdrop and self.backdrop(plan.backdrop),
        )

    def moved(self, battle: Battle) -> Battle:
        """The battle with everything but its map moved into the frame."""
        figures = (
            replace(each, guards=self.square(each.guards)) if isinstance(each.guards, tuple) else each
            for each in battle.figures
        )
        goals = (goal for goal in battle.goals if not goal.area or self.area(goal.area))
        return replace(
            battle,
            figures=tuple(replace(each, at=self.square(each.at)) for each in figures),
            goals=tuple(replace(goal, area=goal.area and self.area(goal.area)) for goal in goals),
            fires=tuple(replace(f, at=self.square(f.at), squares=self.squares(f.squares)) for f in battle.fires),
            zones=tuple(replace(zone, squares=self.squares(zone.squares)) for zone in battle.zones),
            dropped=tuple(replace(each, at=self.square(each.at)) for each in battle.dropped),
            memories=(),
        )


def check_size(width: int, height: int) -> None:
    if max(width, height) > LARGEST_MAP:
        raise BadInput(f"the map would be {width} by {height} squares of 5 ft, past the limit of {LARGEST_MAP} a side")


def _underground(plan: Map) -> bool:
    """Whether most of its edge is rock."""
    rim = [(x, y) for x in range(plan.width) for y in (0, plan.height - 1)]
    rim += [(x, y) for y in range(plan.height) for x in (0, plan.width - 1)]
    return 2 * sum(at in floor_of(plan).rock for at in rim) > len(rim)


def reframed(battle: Battle, whole: Area) -> Battle:
    """The map cut down or spread out to an area, given in its present squares. A dungeon grows as rock."""
    old = battle.map
    if whole == (0, 0, old.width, old.height):
        return battle
    check_size(*whole[2:])
    frame = _Frame(whole)
    plan = frame.map(old)
    if _underground(old):
        gained = shapes.around_hole((0, 0, *whole[2:]), (-whole[0], -whole[1], old.width, old.height))
        plan = replace(plan, rock=(*plan.rock, *gained))
    return redrawn(frame.moved(battle), plan)


def doubled(battle: Battle) -> Battle:
    """The battle at twice the scale, for a map whose squares were meant as 10 ft: each becomes four."""
    frame = _Frame((0, 0, 2 * battle.map.width, 2 * battle.map.height), 2)
    check_size(*frame.whole[2:])
    return redrawn(frame.moved(battle), frame.map(battle.map))
