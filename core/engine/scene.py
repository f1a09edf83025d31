"""A battle seen through its rules: who sees, reaches and engages whom, and the scene after a change."""

from __future__ import annotations

from typing import Any, Final

from msgspec.structs import replace

from outflank.core.board import squares
from outflank.core.board.floor import Floor, floor_of
from outflank.core.board.squares import FEET, Arc, Square, centre, distance
from outflank.core.engine import hooks
from outflank.core.engine.caches import CACHES
from outflank.core.engine.conditions import Condition
from outflank.core.engine.hostility import opposed
from outflank.core.engine.lineup import Lineup
from outflank.core.engine.packet import Rulebook
from outflank.core.engine.positions import (
    NOBODY,
    UNKNOWN,
    Placement,
    PositionCache,
    RosterCache,
    TurnCache,
)
from outflank.core.engine.profile import Profile
from outflank.core.engine.quick import differing
from outflank.core.engine.waiting import RosterIndex
from outflank.core.model.battle import Action, Battle, Turn
from outflank.core.model.figure import Figure
from outflank.core.model.gear import WeaponKind

MOST_REPLACED: Final = 4  # figures, beyond which a new scene is no slower than changing an old one


class Scene(Lineup):
    """A battle with its rules in force. It never changes, so it can remember its answers; a change makes a new scene.

    A new scene takes over only answers that follow from data which the change left alone: see `RosterCache` and
    `PositionCache`. `memo` is never taken over.
    """

    def _next(
        self, battle: Battle, figures: tuple[Figure, ...], roster: RosterCache, positions: PositionCache, now: TurnCache
    ) -> Scene:
        """The scene of a changed battle, which takes over these caches unless caches are off."""
        if not CACHES.on:
            return new_scene(battle, self.rules, self.floor)
        return Scene(battle, figures, self.rules, self.floor, self.index, roster, positions, now)

    def with_battle(self, battle: Battle) -> Scene:
        """The scene of a battle with the same map and rules, whose figures have at most been refreshed for a round."""
        if battle.figures is self.battle.figures:
            return self._next(battle, self.figures, self.roster, self.positions, TurnCache(battle))
        figures = self.index.in_fight(battle.figures)
        return self._next(battle, figures, self.roster.without_marks(), self.positions, TurnCache(battle))

    def with_figure(self, figure: Figure, same_profile: bool = False, profile: Profile | None = None) -> Scene:
        """The scene with one figure replaced. The engine may say that its profile is unchanged, or give the new one."""
        place, roster, positions = self.place_of(figure.id), self.roster, self.positions
        if place < 0 or figure.waiting:
            return self.changed(
                figures=tuple([figure if each.id == figure.id else each for each in self.battle.figures])
            )
        figures, placement = list(self.figures), positions.placements[place]
        was, figures[place] = figures[place], figure
        altered = not same_profile or (was.hp > 0) != (figure.hp > 0)
        if altered or was.marks is not figure.marks:
            profiles = roster.profiles
            if not same_profile:
                profiles = profiles.copy()
                profiles[place] = profile
            roster = roster.after(place, was, figure, profiles)
        if altered or figure.at != (placement.x, placement.y):
            positions = positions.with_placement(Placement(figure, place))
        elif was.facing != figure.facing or was.last_foe != figure.last_foe:
            positions = positions.without_answers()
        everyone = in_fight = tuple(figures)
        if self.index.anyone_waits:
            figures = list(self.battle.figures)
            figures[self.index.slots[place]] = figure
            everyone = tuple(figures)
        return self._next(replace(self.battle, figures=everyone), in_fight, roster, positions, self.now)

    def moved(self, id: int, at: Square) -> Scene:
        """The scene with a figure on another square."""
        return self.with_figure(replace(self[id], at=at), same_profile=True)

    def with_turns(self, turns: tuple[Turn, ...]) -> Scene:
        """The scene with other turns left in the round."""
        return self.with_battle(replace(self.battle, turns=turns))

    def with_pending(self, pending: tuple[Action, ...]) -> Scene:
        """The scene with other steps waiting."""
        return self.with_battle(replace(self.battle, pending=pending))

    def changed(self, **fields: Any) -> Scene:
        """The scene with any of the battle's fields replaced, except its rules."""
        battle = replace(self.battle, **fields)
        if "map" in fields or "figures" in fields:
            return new_scene(battle, self.rules, None if "map" in fields else self.floor)
        return self.with_battle(battle)

    def following(self, battle: Battle) -> Scene:
        """The scene of another battle with the same rules. If few figures differ, it takes over this one's caches."""
        was, figures = self.battle.figures, battle.figures
        if battle.map is not self.battle.map:
            return new_scene(battle, self.rules)
        slots = differing(was, figures)
        if len(was) != len(figures) or len(slots) > MOST_REPLACED:
            return new_scene(battle, self.rules, self.floor)
        scene = self
        for slot in slots:
            if was[slot].id != figures[slot].id or was[slot].waiting or figures[slot].waiting:
                return new_scene(battle, self.rules, self.floor)
            scene = scene.with_figure(figures[slot])
        return scene._next(battle, scene.figures, scene.roster, scene.positions, TurnCache(battle))

    def without_answers(self) -> Scene:
        """The same scene, without the answers that would take up room if it were kept."""
        return self._next(self.battle, self.figures, self.roster, self.positions.without_answers(), self.now)

    def only(self, figures: tuple[Figure, ...]) -> Scene:
        """The scene with just these of its figures."""
        scene = new_scene(replace(self.battle, figures=figures), self.rules, self.floor)
        scene.roster.profiles = [self.profile(figure) for figure in scene.figures]
        return scene

    @property
    def alternate_diagonals(self) -> bool:
        """Whether every second diagonal step costs double."""
        return self.rules.alternate_diagonals

    def distance(self, a: Figure, b: Figure) -> int:
        """How many squares apart two figures are, ignoring walls. Neighbours are 1 apart."""
        return distance(a.at, a.size, b.at, b.size)

    def range_to(self, figure: Figure, at: Square, size: int) -> int:
        """How many feet a missile flies from a figure to a footprint."""
        across, down = squares.gaps(figure.at, figure.size, at, size)
        return FEET * (max(across, down) + (min(across, down) // 2 if self.alternate_diagonals else 0))

    def arc(self, figure: Figure, other: Figure) -> Arc:
        """The figure's arc that the other stands in."""
        return self.arc_to(figure, centre(other.at, other.size))

    def arc_to(self, figure: Figure, point: squares.Point) -> Arc:
        """The figure's arc that a point lies in."""
        x, y = centre(figure.at, figure.size)
        return squares.arc_toward(figure.facing, point[0] - x, point[1] - y, self.rules.rear_from)

    def in_sight(self, a: Figure, b: Figure) -> bool:
        """Whether walls leave a line of sight between two figures, whatever the light."""
        return self.floor.in_sight(a.at, a.size, b.at, b.size)

    def blind_to(self, figure: Figure, area: tuple[Square, ...]) -> bool:
        """Whether a figure can see none of these squares, for want of light or sight. Walls are ignored."""
        for at in area:
            for unseen in self.rules[hooks.UNSEEN]:
                if unseen(self, figure, at):
                    break
            else:
                return False
        return True

    def conditions_of(self, figure: Figure) -> list[Condition]:
        """The records of those of a figure's conditions that a rule in force declares."""
        return self.profile(figure).conditions if figure.conditions else []

    def defenseless(self, figure: Figure) -> bool:
        """Whether a figure is attacked as one that cannot defend itself."""
        return any(each.exposed for each in self.conditions_of(figure))

    def weapon(self, figure: Figure) -> WeaponKind | None:
        """The weapon table's row for what a figure has in hand, or None if it has nothing."""
        return self.rules.weapons[figure.weapon.kind] if figure.weapon else None

    def speed(self, figure: Figure) -> int:
        """How many feet a figure moves in a round."""
        return self.profile(figure).speed

    def melee_range(self, figure: Figure) -> tuple[int, int]:
        """The nearest and the furthest distance, in squares, at which a figure strikes."""
        return self.profile(figure).span

    def adjacent(self, a: Figure, b: Figure) -> bool:
        """Whether two figures are next to each other, with no wall between."""
        return self.floor.adjacent(a.at, a.size, b.at, b.size)

    def reaches(self, a: Figure, b: Figure, span: tuple[int, int] | None = None) -> bool:
        """Whether `b` is within the melee range of `a`, with nothing in the way."""
        return self.reaches_from(a, a.at, b, self.profile(a).span if span is None else span)

    def reaches_from(self, a: Figure, at: Square, b: Figure, span: tuple[int, int]) -> bool:
        """Whether `a`, if it stood at `at` with the melee range `span`, would reach `b`."""
        apart = distance(at, a.size, b.at, b.size)
        if not span[0] <= apart <= span[1]:
            return False
        return self.floor.adjacent(at, a.size, b.at, b.size) if apart == 1 else self.open_between(a, at, b, b.at)

    def open_between(self, a: Figure, a_at: Square, b: Figure, b_at: Square) -> bool:
        """Whether a blow of `a` at `b` could get past walls and enemies, if they stood there, two squares apart."""
        for gap in self.floor.gaps_between(a_at, a.size, b_at, b.size):
            for other in self.positions.about(gap, 1, 0):
                if other.within(gap, 1, 0) and other.able and opposed(other.side, a.side) and other.id != b.id:
                    break
            else:
                return True
        return False

    def foe(self, figure: Figure) -> Figure | None:
        """The enemy that a figure is fighting, or None.

        That is its last foe while it still reaches it, or else the able enemy in reach that is most nearly ahead.
        """
        place = self.place_of(figure.id)
        place = self.foe_of(place) if place >= 0 else NOBODY
        return None if place < 0 else self.figures[place]

    def foe_of(self, place: int) -> int:
        """The roster index of the foe of the figure at this index, or `NOBODY`."""
        foes = self.positions.foes
        if foes[place] == UNKNOWN:
            foes[place] = self.foe_but_for(place, NOBODY)
        return foes[place]

    def foe_but_for(self, place: int, absent: int) -> int:
        """The roster index of the foe that the figure at `place` would have without the one whose id is `absent`."""
        own = self.positions.placements[place]
        if not own.able:
            return NOBODY
        figure, span = self.figures[place], self.profile_at(place).span
        others = self.positions.within((own.x, own.y), own.size, span[1], own.side, absent)
        if not others or (figure.conditions and figure.on_the_run):
            return NOBODY
        last = figure.last_foe
        if last is not None:
            for other in others:
                if other.id == last and self.reaches_from(figure, figure.at, self.figures[other.place], span):
                    return other.place
        best = NOBODY
        for other in others:
            enemy = self.figures[other.place]
            ahead = other.able and self.arc(figure, enemy) == "front"
            if ahead and self.reaches_from(figure, figure.at, enemy, span):
                if best == NOBODY or self._rank(figure, enemy) < self._rank(figure, self.figures[best]):
                    best = other.place
        return best

    def _rank(self, figure: Figure, other: Figure) -> tuple[float, int]:
        """A sort key for choosing a foe: the most nearly ahead first, and then the nearest."""
        return self.off_ahead(figure, other), self.distance(figure, other)

    def off_ahead(self, figure: Figure, other: Figure) -> float:
        """How many degrees the other figure is from straight ahead of this one."""
        return squares.off_ahead(centre(figure.at, figure.size), figure.facing, centre(other.at, other.size))

    def attackers(self, figure: Figure, reach: int = 2) -> list[Figure]:
        """The enemies within `reach` squares, 1 or 2, whose foe the figure is."""
        place = self.place_of(figure.id)
        if place < 0:
            return []
        at, size = figure.at, figure.size
        return [self.figures[other.place] for other in self.attackers_of(place) if other.within(at, size, reach)]

    def attackers_of(self, place: int) -> list[Placement]:
        """The enemies whose foe is the figure at this place in the roster."""
        positions = self.positions
        found = positions.attackers[place]
        if found is None:
            own = positions.placements[place]
            near = positions.within((own.x, own.y), own.size, 2, own.side)
            found = positions.attackers[place] = [other for other in near if self.foe_of(other.place) == place]
        return found

    def surrounded(self, by: int) -> list[Figure]:
        """The standing figures with `by` or more enemies next to them, ignoring walls."""
        return [self.figures[place] for place in self.positions.surrounded(by)]

    def engagers(self, figure: Figure) -> list[Figure]:
        """The enemies that engage a figure: those next to it whose foe it is."""
        return self.attackers(figure, 1)


def new_scene(battle: Battle, rules: Rulebook, floor: Floor | None = None) -> Scene:
    """Makes the scene of a battle, with empty caches."""
    floor = floor or floor_of(battle.map)
    index = RosterIndex(battle.figures, floor)
    figures = index.in_fight(battle.figures)
    placements = [Placement(figure, place) for place, figure in enumerate(figures)]
    profiles: list[Profile | None] = [None] * len(placements)
    roster, positions = RosterCache(profiles), PositionCache(placements)
    return Scene(battle, figures, rules, floor, index, roster, positions, TurnCache(battle))
