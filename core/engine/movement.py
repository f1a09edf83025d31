"""Where a figure can go, and taking it there a square at a time so that rules can cut in."""

from __future__ import annotations

from msgspec.structs import replace

from outflank.core.board.floor import DIRECTION
from outflank.core.board.paths import Flood, Path, step_cost
from outflank.core.board.squares import FEET, Square, bearing, off_ahead, shifted, square_name
from outflank.core.engine import goals, hooks
from outflank.core.engine.scene import NOT_AHEAD, Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action
from outflank.core.model.figure import FRESH, Figure, Spent

WALK = "walk"


def _spent(scene: Scene, figure: Figure) -> Spent:
    return figure.spent if scene.battle.fighting else FRESH


def spent_after(scene: Scene, figure: Figure, path: Path) -> Spent:
    spent = _spent(scene, figure)
    feet, diagonals, at = spent.feet, spent.diagonals, figure.at
    rough, alternate = scene.floor.rough(figure.size), scene.alternate_diagonals
    for square in path:
        diagonal = square[0] != at[0] and square[1] != at[1]
        feet += FEET * step_cost(
            diagonal, alternate and diagonals % 2 == 1, bool(rough and rough & scene.floor.bit(square))
        )
        diagonals, at = diagonals + diagonal, square
    return Spent(feet, diagonals, spent.move, spent.attacks, spent.action)


def path_feet(scene: Scene, figure: Figure, path: Path) -> int:
    return spent_after(scene, figure, path).feet - _spent(scene, figure).feet


def feet_left(scene: Scene, figure: Figure) -> int:
    feet = scene.speed(figure)
    for limit in scene.rules[hooks.MOVE_LIMIT]:
        feet = limit(scene, figure, feet)
    return max(0, feet - _spent(scene, figure).feet)


def barred(scene: Scene, figure: Figure) -> int:
    mask = 0
    for bar in scene.rules[hooks.BARRED]:
        mask |= bar(scene, figure)
    return mask


def hazards(scene: Scene, figure: Figure) -> int:
    mask = 0
    for hazard in scene.rules[hooks.HAZARDS]:
        mask |= hazard(scene, figure)
    return mask


def squares_beside(scene: Scene, mover: Figure, other: Figure, apart: int = 1) -> list[Figure]:
    """The mover, as it would stand in each place exactly `apart` squares from the other."""
    return [replace(mover, at=at) for at in scene.floor.beside(other.at, other.size, apart, mover.size)]


def engaged_at(scene: Scene, enemy: Figure, figure: Figure) -> int:
    """The squares where the figure would be this enemy's foe, and next to it."""
    nearest, furthest = scene.melee_range(enemy)
    if not nearest == 1 <= furthest or "broken" in enemy.conditions:
        return 0
    widest = 360.0
    if enemy.last_foe != figure.id:
        rival = scene.foe(enemy)
        if rival and rival.id == figure.id:
            rival = scene.foe_among(enemy, [each for each in scene.near(enemy, furthest) if each.id != figure.id])
        if not figure.able or (rival and rival.id == enemy.last_foe):
            return 0
        widest, *tie = scene.rank(enemy, rival) if rival else NOT_AHEAD
        # It wins a tie of angles if it is the nearer, or the earlier on the roster.
        widest += 1e-7 if [1, scene.places[figure.id]] < tie else 0
    mask = 0
    for angle, bit in scene.floor.touching(enemy.at, enemy.size, enemy.facing, figure.size):
        if angle < widest:
            mask |= bit
    return mask


def can_stir(scene: Scene, figure: Figure) -> bool:
    """Whether it can go anywhere at all. A free square beside it saves working out its whole range."""
    if figure.size == 1 and feet_left(scene, figure) >= 4 * FEET:  # the most that one step can cost
        shut = barred(scene, figure)
        for at in scene.floor.beside(figure.at, 1, 1, 1):
            if scene.floor.joined(figure.at, at) and scene.room_for(figure, at) and not shut & scene.floor.bit(at):
                return True
    return bool(range_of(scene, figure).ends)


class Range:
    """Everywhere that a figure can go with what is left of its move."""

    def __init__(self, scene: Scene, figure: Figure) -> None:
        self._scene, self._figure = scene, figure
        floor, size, already = scene.floor, figure.size, scene.engagers(figure)
        self.feet = feet_left(scene, figure)
        self._enemies: list[Figure] = []
        self._paths: dict[Square, Path | None] = {}
        taken = blockers = self.stops = 0
        for other in scene.near(figure, self.feet // FEET + 2):
            body = floor.bit(other.at) if other.size == 1 else floor.mask(other.squares)
            taken |= body
            if other.side != figure.side and other.able:
                self._enemies.append(other)
                blockers |= body
                if other not in already:
                    self.stops |= engaged_at(scene, other, figure)
        self.barred = floor.overlapping(blockers, size) | barred(scene, figure)
        self._flood = self._flooded(self.barred)
        self._careful: Flood | None = None
        self._threatened: int | None = None
        self.ends = self._flood.reached & ~floor.overlapping(taken, size) & ~floor.bit(figure.at)

    def _flooded(self, barred: int) -> Flood:
        scene, figure = self._scene, self._figure
        return Flood(
            scene.floor,
            figure.at,
            figure.size,
            self.feet // FEET,
            barred=barred,
            stops=self.stops,
            alternate=scene.alternate_diagonals,
            odd=_spent(scene, figure).diagonals % 2 == 1,
        )

    @property
    def threatened(self) -> int:
        """The squares among `ends` that an enemy could strike in melee."""
        if self._threatened is None:
            self._threatened = self._within_their_reach()
        return self._threatened

    def _within_their_reach(self) -> int:
        scene, found = self._scene, []
        for enemy in self._enemies:
            nearest, furthest = scene.melee_range(enemy)
            for apart in range(nearest, furthest + 1):
                places = squares_beside(scene, self._figure, enemy, apart)
                found += [there.at for there in places if scene.reaches(enemy, there)]
        return scene.floor.mask(found) & self.ends

    def holds(self, at: Square) -> bool:
        return bool(self.ends & self._scene.floor.bit(at))

    def path(self, at: Square) -> Path | None:
        """The cheapest way there that avoids fire and the like, or failing that, the cheapest."""
        if at not in self._paths:
            if self._careful is None:
                risky = hazards(self._scene, self._figure)
                self._careful = self._flooded(self.barred | risky) if risky & self._flood.reached else self._flood
            self._paths[at] = (self._careful.path(at) or self._flood.path(at)) if self.holds(at) else None
        return self._paths[at]

    def allows(self, path: Path) -> bool:
        """Whether this very path can be walked."""
        scene, figure = self._scene, self._figure
        bit, ways, at = scene.floor.bit, scene.floor.ways(figure.size), figure.at
        for square in path:
            stopped = at != figure.at and bit(at) & self.stops
            if (
                stopped
                or bit(square) & self.barred
                or not bit(at) & ways[DIRECTION[square[0] - at[0], square[1] - at[1]]]
            ):
                return False
            at = square
        return self.holds(at) and path_feet(scene, figure, path) <= self.feet


def range_of(scene: Scene, figure: Figure) -> Range:
    if scene.get(figure.id) is not figure:
        return Range(scene, figure)
    key = Range, figure.id, _spent(scene, figure), figure.marks, scene.battle.fighting
    if key not in scene.as_placed:
        scene.as_placed[key] = Range(scene, figure)
    found: Range = scene.as_placed[key]
    return found


def set_off(step: Step, action: Action, path: Path) -> None:
    """Begin a move. The action may name an enemy to engage, or a facing to end with."""
    figure = step[action.figure]
    engagers = tuple(enemy.id for enemy in step.scene.engagers(figure))
    for react in step.scene.rules[hooks.SETS_OFF]:
        react(step, figure, path)
    step.then(Action(WALK, figure.id, action.target, figure.at, action.facing, path=path, others=engagers))


def walk(step: Step, action: Action) -> None:
    """Walk on until the path ends or a rule cuts in.

    `at` is the last square where it had room to stop, and `others` the enemies that engaged it at
    the start and so cannot stop it again. Each stretch is logged before whatever ends it.
    """
    figure, path, fallback, feet = step[action.figure], action.path, action.at, 0
    assert fallback is not None
    risky, trail = hazards(step.scene, figure), [figure.at]
    while path and figure.able and not _newly_engaged(step.scene, figure, action.others):
        scene, square = step.scene, path[0]
        if scene.floor.bit(square) & barred(scene, figure):
            break
        for interrupt in scene.rules[hooks.INTERRUPT]:
            if cut_in := interrupt(scene, figure, square):
                _log_stretch(step, figure, feet, trail)
                step.then(cut_in, replace(action, path=path, at=fallback))
                return
        spent = spent_after(scene, figure, (square,))
        feet += spent.feet - _spent(scene, figure).feet
        spent = spent if scene.battle.fighting else figure.spent
        figure = step.change(figure.id, at=square, facing=bearing(figure.at, square), spent=spent)
        trail.append(square)
        if hurts := risky & scene.floor.bit(square):
            _log_stretch(step, figure, feet, trail)
        for react in scene.rules[hooks.ENTERS]:
            react(step, figure)
        figure, path = step[figure.id], path[1:]
        if hurts:
            feet, risky, trail = 0, hazards(step.scene, figure), [square]
        if step.scene.room_for(figure, square):
            fallback = square
    _log_stretch(step, figure, feet, trail)
    if figure.standing and figure.at != fallback:
        figure = step.change(figure.id, at=fallback)
        text = f"{figure.name} has no room to stop there, and falls back to {square_name(fallback)}."
        step.log("move", text, "grid.movement", figure.id, at=fallback)
    if figure.able and not goals.get_away(step, figure.id):
        arrive(step, figure.id, action.target, action.facing)
        if step.scene.engagers(step[figure.id]) or not feet_left(step.scene, step[figure.id]):
            step.spend(figure.id, move=True)


def _log_stretch(step: Step, figure: Figure, feet: int, trail: list[Square]) -> None:
    if feet:
        text = f"{figure.name} moves {feet} ft, to {square_name(figure.at)}."
        step.log("move", text, "grid.movement", figure.id, at=figure.at, amount=feet, path=tuple(trail))


def _newly_engaged(scene: Scene, figure: Figure, already: tuple[int, ...]) -> bool:
    engagers = scene.engagers(figure)
    return bool(engagers) and any(enemy.id not in already for enemy in engagers)


def arrive(step: Step, id: int, target: int | None = None, facing: int | None = None) -> None:
    """Take up a facing and a foe at the end of a move."""
    scene, figure = step.scene, step[id]
    if facing is not None:
        figure = step.change(id, facing=facing, last_foe=None)
        foe = step.scene.foe(figure)
        step.change(id, last_foe=foe.id if foe else None)
    elif enemy := _enemy_met(scene, figure, target):
        step.face(id, enemy.id)
    else:
        step.change(id, last_foe=None)
    for react in scene.rules[hooks.ARRIVES]:
        react(step, step[id])


def _enemy_met(scene: Scene, figure: Figure, target: int | None) -> Figure | None:
    engagers = scene.engagers(figure)
    met = [other for other in scene.near(figure, 2, True) if other in engagers or scene.reaches(figure, other)]
    if len(met) < 2:
        return met[0] if met else None

    def rank(other: Figure) -> tuple[bool, bool, bool, float]:
        angle = off_ahead(figure.centre, figure.facing, other.centre)
        return other.id != target, not other.able, other not in engagers, angle

    return min(met, key=rank, default=None)


def displace(step: Step, id: int, at: Square) -> None:
    """Put a figure somewhere without its walking there: it draws no attack, but fire still burns it."""
    figure = step.change(id, at=at)
    for react in step.scene.rules[hooks.ENTERS]:
        react(step, figure)


def can_shift(scene: Scene, figure: Figure, facing: int) -> bool:
    return scene.floor.can_step(figure.at, figure.size, facing) and scene.room_for(figure, shifted(figure.at, facing))


def push(step: Step, id: int, facing: int) -> bool:
    """One square, unless a wall or a figure is in the way."""
    figure = step[id]
    if not figure.standing or not can_shift(step.scene, figure, facing):
        return False
    displace(step, id, shifted(figure.at, facing))
    return True
