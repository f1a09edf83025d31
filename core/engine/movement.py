"""Where a figure can go, and taking it there a square at a time so that rules can cut in."""

from __future__ import annotations

from typing import Final

from msgspec.structs import replace

from outflank.core.board.paths import Flood, Path, step_cost
from outflank.core.board.squares import FEET, FLANK_FROM, NOWHERE, Mask, Square, bearing, centre, shifted, square_name
from outflank.core.engine import goals, hooks
from outflank.core.engine.hostility import opposed
from outflank.core.engine.quick import is_able
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action
from outflank.core.model.figure import FRESH, Figure, Spent

WALK: Final = "walk"


def _spent(scene: Scene, figure: Figure) -> Spent:
    """What a figure has spent of this round, which is nothing in set-up."""
    return figure.spent if scene.fighting else FRESH


def _rough(scene: Scene, figure: Figure) -> Mask:
    """The squares that cost a figure double, of which a flier has none."""
    return NOWHERE if figure.powers and scene.profile(figure).flies else scene.floor.rough(figure.size)


def spent_after(scene: Scene, figure: Figure, path: Path) -> Spent:
    """What a figure would have spent of this round after walking a path."""
    spent = _spent(scene, figure)
    feet, diagonals, at = spent.feet, spent.diagonals, figure.at
    rough, alternate = _rough(scene, figure), scene.alternate_diagonals
    for square in path:
        diagonal = square[0] != at[0] and square[1] != at[1]
        feet += FEET * step_cost(diagonal, alternate and diagonals % 2 == 1, scene.floor.has(rough, square))
        diagonals, at = diagonals + diagonal, square
    return Spent(feet, diagonals, spent.move, spent.attacks, spent.action)


def path_feet(scene: Scene, figure: Figure, path: Path) -> int:
    """How many feet of a figure's move a path would take."""
    return spent_after(scene, figure, path).feet - _spent(scene, figure).feet


def feet_left(scene: Scene, figure: Figure) -> int:
    """How many feet a figure may still move this round."""
    feet = scene.speed(figure)
    for limit in scene.rules[hooks.MOVE_LIMIT]:
        feet = limit(scene, figure, feet)
    return max(0, feet - _spent(scene, figure).feet)


def barred(scene: Scene, figure: Figure) -> Mask:
    """The squares that the rules forbid a figure to enter."""
    mask = NOWHERE
    for bar in scene.rules[hooks.BARRED]:
        mask |= bar(scene, figure)
    return mask


def no_stopping(scene: Scene, figure: Figure) -> Mask:
    """The squares where the rules let a figure pass, but not end its move."""
    mask = NOWHERE
    for rule in scene.rules[hooks.NO_STOPPING]:
        if found := rule(scene, figure):
            mask |= found[0]
    return mask


def hazards(scene: Scene, figure: Figure) -> Mask:
    """The squares that would hurt a figure that entered them."""
    mask = NOWHERE
    for hazard in scene.rules[hooks.HAZARDS]:
        mask |= hazard(scene, figure)
    return mask


def squares_beside(scene: Scene, mover: Figure, other: Figure, apart: int = 1) -> list[Figure]:
    """Copies of the mover, one in each place that is exactly `apart` squares from the other figure."""
    return [replace(mover, at=at) for at in scene.floor.beside(other.at, other.size, apart, mover.size)]


def engaged_at(scene: Scene, enemy: Figure, figure: Figure) -> Mask:
    """The squares where the figure would be this enemy's foe, and next to it."""
    nearest, furthest = scene.melee_range(enemy)
    if not nearest == 1 <= furthest or (enemy.conditions and enemy.on_the_run):
        return 0
    widest = 360.0
    if enemy.last_foe != figure.id:
        place, own = scene.place_of(enemy.id), scene.place_of(figure.id)
        other = scene.foe_of(place)
        if other == own:
            other = scene.foe_but_for(place, figure.id)
        rival = scene.figures[other] if other >= 0 else None
        if not figure.able or (rival and rival.id == enemy.last_foe):
            return 0
        widest = FLANK_FROM
        if rival:
            # It wins a tie of angles if it is the nearer, or the earlier on the roster.
            widest = scene.off_ahead(enemy, rival) + (1e-7 if scene.distance(enemy, rival) > 1 or own < other else 0.0)
    mask = NOWHERE
    for angle, bit in scene.floor.touching(enemy.at, enemy.size, enemy.facing, figure.size):
        if angle < widest:
            mask |= bit
    return mask


def can_move(scene: Scene, figure: Figure) -> bool:
    """Whether a figure can go anywhere at all. A free square beside it saves working out its whole range."""
    if figure.size == 1 and feet_left(scene, figure) >= 4 * FEET:  # the most that one step can cost
        shut = barred(scene, figure) | no_stopping(scene, figure)
        for at in scene.floor.beside(figure.at, 1, 1, 1):
            if scene.floor.joined(figure.at, at) and scene.room_for(figure, at) and not scene.floor.has(shut, at):
                return True
    return bool(range_of(scene, figure).ends)


# All that the rules say of a figure's move: its feet, whether it has crossed an odd number of diagonals, and the
# squares that it may not enter, may not stop on, and had better avoid. With the position, they decide a `Range`.
Limits = tuple[int, bool, Mask, Mask, Mask]


class Range:
    """Everywhere that a figure can go with what is left of its move."""

    def __init__(self, scene: Scene, figure: Figure, limits: Limits) -> None:
        floor, size, own = scene.floor, figure.size, scene.place_of(figure.id)
        self._floor, self._at, self._size = floor, figure.at, size
        self._alternate = scene.alternate_diagonals
        self.feet, self._odd, shut, no_stop, self._risky = limits
        self._flies, self._rough = bool(figure.powers) and scene.profile(figure).flies, _rough(scene, figure)
        self._paths: dict[Square, Path | None] = {}
        taken, blockers, stops = NOWHERE, NOWHERE, NOWHERE
        for placement in scene.positions.within(figure.at, size, self.feet // FEET + 2, None, figure.id):
            body, other = floor.body((placement.x, placement.y), placement.size), scene.figures[placement.place]
            taken |= body
            if placement.able and not self._flies and opposed(placement.side, figure.side):
                blockers |= body
                if scene.distance(figure, other) > 1 or scene.foe_of(placement.place) != own:
                    stops |= engaged_at(scene, other, figure)
        taken |= scene.waiting.taken
        blockers |= NOWHERE if self._flies else scene.waiting.blocking(figure.side)
        self.stops, self.barred = stops, floor.overlapping(blockers, size) | shut
        self._careful: Flood | None = None
        self._flood = self._flooded(self.barred)
        reached = self._flood.reached
        no_end = floor.overlapping(taken, size) | floor.bit(figure.at) | no_stop
        self.ends = reached ^ (reached & no_end)

    def _flooded(self, barred: Mask) -> Flood:
        """Searches outward from the figure as far as its move allows, keeping out of the barred squares."""
        budget, alternate = self.feet // FEET, self._alternate
        return Flood(
            self._floor,
            self._at,
            self._size,
            budget,
            barred=barred,
            stops=self.stops,
            alternate=alternate,
            odd=self._odd,
            rough=self._rough,
        )

    def holds(self, at: Square) -> bool:
        """Whether the figure can end its move on a square."""
        return self._floor.has(self.ends, at)

    def path(self, at: Square) -> Path | None:
        """The cheapest path to a square that avoids hazards, or else the cheapest; None if it is out of range."""
        if not self.holds(at):
            return None
        found = self._paths.get(at)
        if found is None:
            if self._careful is None:
                risky = NOWHERE if self._flies else self._risky & self._flood.reached
                self._careful = self._flooded(self.barred | self._risky) if risky else self._flood
            found = self._paths[at] = self._careful.path(at) or self._flood.path(at)
        return found

    def allows(self, path: Path) -> bool:
        """Whether this very path can be walked."""
        floor, at, odd, feet = self._floor, self._at, self._alternate and self._odd, 0
        rough, onward = self._rough, True
        for square in path:
            facing = bearing(centre(at), centre(square))
            if not onward or floor.has(self.barred, square) or not floor.can_step(at, self._size, facing):
                return False
            diagonal = facing % 2 == 1
            feet += FEET * step_cost(diagonal, odd, floor.has(rough, square))
            at, odd, onward = square, odd != (diagonal and self._alternate), not floor.has(self.stops, square)
        return self.holds(at) and feet <= self.feet


def range_of(scene: Scene, figure: Figure) -> Range:
    """Everywhere that a figure can go. The rules are asked in each scene, and only the search is shared."""
    if scene.get(figure.id) is not figure:
        return Range(scene, figure, _limits(scene, figure))
    found: Range | None = scene.memo.get(figure.id)
    if found is None:
        if scene.positions.ranges is None:
            scene.positions.ranges = {}
        limits, known = _limits(scene, figure), scene.positions.ranges
        found = known.get((figure.id, limits))
        if found is None:
            found = known[figure.id, limits] = Range(scene, figure, limits)
        scene.memo[figure.id] = found
    return found


def _limits(scene: Scene, figure: Figure) -> Limits:
    """Asks the rules for everything that limits a figure's move."""
    feet, odd = feet_left(scene, figure), _spent(scene, figure).diagonals % 2 == 1
    return feet, odd, barred(scene, figure), no_stopping(scene, figure), hazards(scene, figure)


def set_off(step: Step, action: Action, path: Path) -> None:
    """Begins a move along a path. The action may name an enemy to engage, or a facing to end with."""
    figure = step[action.figure]
    engagers = tuple(enemy.id for enemy in step.scene.engagers(figure))
    for react in step.scene.rules[hooks.SETS_OFF]:
        react(step, figure, path)
    step.then(Action(WALK, figure.id, action.target, figure.at, action.facing, path=path, others=engagers))


def walk(step: Step, action: Action) -> None:
    """Moves a figure a square at a time, until the path ends or a rule cuts in.

    `at` is the last square where it had room to stop, and `others` the enemies that engaged it at
    the start and so cannot stop it again. Each leg is logged before whatever ends it.
    """
    figure, path, fallback, feet = step[action.figure], action.path, action.at, 0
    assert fallback is not None
    risky, trail = hazards(step.scene, figure), [figure.at]
    flies = bool(figure.powers) and step.scene.profile(figure).flies
    while path and is_able(figure) and (flies or not _newly_engaged(step.scene, figure, action.others)):
        scene, square, aloft = step.scene, path[0], flies and len(path) > 1
        if scene.floor.has(barred(scene, figure), square):
            break
        for interrupt in () if aloft else scene.rules[hooks.INTERRUPT]:
            if cut_in := interrupt(scene, figure, square):
                _log_leg(step, figure, feet, trail)
                step.then(cut_in, replace(action, path=path, at=fallback))
                return
        spent = spent_after(scene, figure, (square,))
        feet += spent.feet - _spent(scene, figure).feet
        spent = spent if scene.fighting else figure.spent
        figure = step.put(replace(figure, at=square, facing=bearing(centre(figure.at), centre(square)), spent=spent))
        trail.append(square)
        if hurts := not aloft and scene.floor.has(risky, square):
            _log_leg(step, figure, feet, trail)
        for react in () if aloft else scene.rules[hooks.ENTERS]:
            react(step, figure)
        figure, path = step[figure.id], path[1:]
        if hurts:
            feet, risky, trail = 0, hazards(step.scene, figure), [square]
            if any("moves" in each.forbids for each in step.scene.conditions_of(figure)):
                path = ()
        if step.scene.room_for(figure, square):
            fallback = square
    _log_leg(step, figure, feet, trail)
    if figure.standing and figure.at != fallback:
        figure = step.change(figure.id, at=fallback)
        text = f"{figure.name} has no room to stop there, and falls back to {square_name(fallback)}."
        step.log("move", text, "grid.movement", figure.id, at=fallback, public="")
    if figure.able and not goals.get_away(step, figure.id):
        arrive(step, figure.id, action.target, action.facing)
        if step.scene.engagers(step[figure.id]) or not feet_left(step.scene, step[figure.id]):
            step.spend(figure.id, move=True)


def _log_leg(step: Step, figure: Figure, feet: int, trail: list[Square]) -> None:
    """Logs the part of a move that has been walked since it was last logged, if any."""
    if feet:
        text = f"{figure.name} moves {feet} ft, to {square_name(figure.at)}." if step.worded else ""
        step.log("move", text, "grid.movement", figure.id, at=figure.at, amount=feet, path=tuple(trail), public="")


def _newly_engaged(scene: Scene, figure: Figure, already: tuple[int, ...]) -> bool:
    """Whether a figure is engaged by an enemy whose id is not in `already`."""
    return any(enemy.id not in already for enemy in scene.engagers(figure))


def arrive(step: Step, id: int, target: int | None = None, facing: int | None = None) -> None:
    """Gives a figure its facing and its foe at the end of a move, and runs `ARRIVES`."""
    scene, figure = step.scene, step[id]
    if facing is not None:
        figure = step.put(replace(figure, facing=facing, last_foe=None))
        if foe := step.scene.foe(figure):
            step.put(replace(figure, last_foe=foe.id))
    elif enemy := _enemy_met(scene, figure, target):
        step.face(id, enemy.id)
    elif figure.last_foe is not None:
        step.put(replace(figure, last_foe=None))
    for react in scene.rules[hooks.ARRIVES]:
        react(step, step[id])


def _enemy_met(scene: Scene, figure: Figure, target: int | None) -> Figure | None:
    """The enemy that a figure should face at the end of its move, if it reaches any or any engages it."""
    engagers = [enemy.id for enemy in scene.engagers(figure)]
    best, fewest = None, 0
    for other in scene.near(figure, 2, hostile=True):
        if other.id in engagers or scene.reaches(figure, other):
            # The one aimed at, then the able, then those who engage it, then the most nearly ahead.
            faults = 4 * (other.id != target) + 2 * (not other.able) + (other.id not in engagers)
            if (
                best is None
                or faults < fewest
                or (faults == fewest and scene.off_ahead(figure, other) < scene.off_ahead(figure, best))
            ):
                best, fewest = other, faults
    return best


def displace(step: Step, id: int, at: Square) -> None:
    """Puts a figure somewhere without its walking there: it draws no attack, but fire still burns it."""
    figure = step.change(id, at=at)
    for react in step.scene.rules[hooks.ENTERS]:
        react(step, figure)


def can_shift(scene: Scene, figure: Figure, facing: int) -> bool:
    """Whether walls and other figures leave room for a figure to go one square in a direction."""
    return scene.floor.can_step(figure.at, figure.size, facing) and scene.room_for(figure, shifted(figure.at, facing))


def push(step: Step, id: int, facing: int) -> bool:
    """Forces a figure one square in a direction, unless something is in the way. Returns whether it moved."""
    figure = step[id]
    if not figure.standing or not can_shift(step.scene, figure, facing):
        return False
    displace(step, id, shifted(figure.at, facing))
    return True


def free_square(scene: Scene, figure: Figure, beside: Figure, furthest: int = 1) -> Square | None:
    """The place with room for a figure that is nearest to another and in its sight, or None if there is none."""
    for apart in range(1, furthest + 1):
        places = scene.floor.beside(beside.at, beside.size, apart, figure.size)
        for at in sorted(places, key=lambda at: abs(at[0] - figure.at[0]) + abs(at[1] - figure.at[1])):
            if scene.room_for(figure, at) and scene.floor.in_sight(at, figure.size, beside.at, beside.size):
                return at
    return None
