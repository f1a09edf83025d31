"""A battle seen through its rules: who stands where, who reaches whom, who engages whom."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from msgspec.structs import replace

from outflank.core.board import squares
from outflank.core.board.floor import Floor, floor_of
from outflank.core.board.squares import FEET, Arc, Square, distance
from outflank.core.engine import hooks
from outflank.core.engine.packet import Rulebook
from outflank.core.engine.positions import NOBODY, UNKNOWN, Placement, PositionCache, RosterCache
from outflank.core.engine.profile import Profile, profile_of
from outflank.core.model.battle import Action, Battle, Fire, Modifier, Turn
from outflank.core.model.figure import Figure
from outflank.core.model.gear import WeaponKind

T = TypeVar("T")
_NEW_ROSTER = frozenset({"figures", "map", "rules"})


class Scene:
    """Never changes, so it can remember its answers; a change makes a new scene.

    A new scene keeps the answers that the change cannot have touched. `roster_memo` holds those that last until a build
    changes or someone falls, `position_memo` those that also end when anyone moves or turns, and `memo` all others.
    """

    def __init__(
        self,
        battle: Battle,
        rules: Rulebook,
        floor: Floor,
        places: dict[int, int],
        roster: RosterCache,
        positions: PositionCache,
    ) -> None:
        self.battle, self.figures, self.rules, self.floor = battle, battle.figures, rules, floor
        self.places, self.roster, self.positions = places, roster, positions
        self.turn: Turn | None = battle.turn
        self.allowed = 0  # what the turn allows, as bits, once that has been asked
        self.work: dict[int, bool] | None = None  # by id, whether it has anything to do
        self._memo: dict[Any, Any] | None = None

    @property
    def memo(self) -> dict[Any, Any]:
        if self._memo is None:
            self._memo = {}
        return self._memo

    @property
    def position_memo(self) -> dict[Any, Any]:
        if self.positions.kept is None:
            self.positions.kept = {}
        return self.positions.kept

    @property
    def roster_memo(self) -> dict[Any, Any]:
        return self.roster.kept

    def remembered(self, work: Callable[..., T], *about: Hashable) -> T:
        """`work(scene, *about)`, done once for this scene. It must not hold on to the scene."""
        key, memo = (work, about), self.memo
        if key not in memo:
            memo[key] = work(self, *about)
        found: T = memo[key]
        return found

    def with_battle(self, battle: Battle) -> Scene:
        """For a change that leaves everyone's build, square, facing and foe alone, and fells nobody."""
        return Scene(battle, self.rules, self.floor, self.places, self.roster, self.positions)

    def with_figure(self, figure: Figure, same_profile: bool = False, profile: Profile | None = None) -> Scene:
        """`profile` is its new one, if that is known."""
        place, roster, positions = self.place_of(figure.id), self.roster, self.positions
        figures, placement = list(self.figures), positions.placements[place]
        was, figures[place] = figures[place], figure
        if not same_profile:
            roster = RosterCache(roster.profiles.copy())
            roster.profiles[place] = profile
        elif (was.hp > 0) != (figure.hp > 0):
            roster = RosterCache(roster.profiles)
        if roster is not self.roster or figure.at[0] != placement.x or figure.at[1] != placement.y:
            positions = positions.with_placement(Placement(figure, place))
        elif was.facing != figure.facing or was.last_foe != figure.last_foe:
            positions = positions.again()
        return Scene(
            replace(self.battle, figures=tuple(figures)), self.rules, self.floor, self.places, roster, positions
        )

    def with_turns(self, turns: tuple[Turn, ...]) -> Scene:
        return self.with_battle(replace(self.battle, turns=turns))

    def with_pending(self, pending: tuple[Action, ...]) -> Scene:
        return self.with_battle(replace(self.battle, pending=pending))

    def with_fires(self, fires: tuple[Fire, ...]) -> Scene:
        battle = replace(self.battle, fires=fires)
        return Scene(battle, self.rules, self.floor, self.places, self.roster, self.positions.again())

    def changed(self, **fields: Any) -> Scene:
        battle = replace(self.battle, **fields)
        if not _NEW_ROSTER.isdisjoint(fields):
            return new_scene(battle, self.rules, None if "map" in fields else self.floor)
        positions = self.positions.again() if "fires" in fields or "zones" in fields else self.positions
        return Scene(battle, self.rules, self.floor, self.places, self.roster, positions)

    def bare(self) -> Scene:
        """The same, without the answers that would take up room if it were kept."""
        return Scene(self.battle, self.rules, self.floor, self.places, self.roster, self.positions.again())

    def only(self, figures: tuple[Figure, ...]) -> Scene:
        """With just these of its figures."""
        scene = new_scene(replace(self.battle, figures=figures), self.rules, self.floor)
        scene.roster.profiles = [self.profile(figure) for figure in figures]
        return scene

    def place_of(self, id: int) -> int:
        """In the roster, or −1."""
        placements = self.positions.placements
        return id if 0 <= id < len(placements) and placements[id].id == id else self.places.get(id, NOBODY)

    def profile(self, figure: Figure) -> Profile:
        place = self.place_of(figure.id)
        return self.profile_at(place) if place >= 0 and self.figures[place] is figure else profile_of(self, figure)

    def profile_at(self, place: int) -> Profile:
        profile = self.roster.profiles[place]
        if profile is None:
            profile = self.roster.profiles[place] = profile_of(self, self.figures[place])
        return profile

    def having(self, condition: str) -> list[Figure]:
        """In roster order, the fallen too."""
        index = self.roster.having
        if index is None:
            index = self.roster.having = {}
            for place, figure in enumerate(self.figures):
                if figure.conditions:
                    for name in figure.conditions:
                        index.setdefault(name, []).append(place)
        places = index.get(condition) if index else None
        return [] if places is None else [self.figures[place] for place in places]

    @property
    def able(self) -> dict[str, list[int]]:
        """The ids of the able, for each side that has any."""
        sides = self.roster.able
        if sides is None:
            sides = self.roster.able = {}
            for placement in self.positions.placements:
                if placement.able:
                    sides.setdefault(placement.side, []).append(placement.id)
        return sides

    def comes_round(self, figure: Figure) -> bool:
        """Whether it is helpless now, but will fight again within some rounds."""
        return figure.status == "defenseless" and any(wakes(figure) for wakes in self.rules[hooks.COMES_ROUND])

    @property
    def sides_in_fight(self) -> list[str]:
        """Those with a figure that is able, or will come round."""
        sides = list(self.able)
        for figure in self.having("defenseless"):
            if figure.side not in sides and self.comes_round(figure):
                sides.append(figure.side)
        return sides

    def __getitem__(self, id: int) -> Figure:
        place = self.place_of(id)
        if place < 0:
            raise KeyError(id)
        return self.figures[place]

    def get(self, id: int | None) -> Figure | None:
        place = NOBODY if id is None else self.place_of(id)
        return None if place < 0 else self.figures[place]

    def everyone_in(self, at: Square) -> list[Figure]:
        """The fallen too."""
        return [self.figures[placement.place] for placement in self.positions.on((at,))]

    def standing_in(self, area: Iterable[Square]) -> list[Figure]:
        """In roster order."""
        return [self.figures[placement.place] for placement in self.positions.on(area) if placement.standing]

    def near(self, figure: Figure, reach: int, hostile: bool = False) -> list[Figure]:
        """Everyone else standing within `reach` squares, walls or no walls; if `hostile`, only its enemies."""
        placements = self.positions.within(figure.at, figure.size, reach, figure.side if hostile else None, figure.id)
        return [self.figures[placement.place] for placement in placements]

    def enemies(self, figure: Figure) -> list[Figure]:
        side = figure.side
        return [
            self.figures[placement.place]
            for placement in self.positions.placements
            if placement.standing and placement.side != side
        ]

    def room_for(self, figure: Figure, at: Square) -> bool:
        size, id = figure.size, figure.id
        taken = any(
            each.within(at, size, 0) and each.standing and each.id != id for each in self.positions.about(at, size, 0)
        )
        return not taken and self.floor.fits(at, size)

    @property
    def alternate_diagonals(self) -> bool:
        return self.rules.alternate_diagonals

    def distance(self, a: Figure, b: Figure) -> int:
        return distance(a.at, a.size, b.at, b.size)

    def range_to(self, figure: Figure, at: Square, size: int) -> int:
        """Feet, as a missile flies."""
        across, down = squares.gaps(figure.at, figure.size, at, size)
        return FEET * (max(across, down) + (min(across, down) // 2 if self.alternate_diagonals else 0))

    def arc(self, figure: Figure, toward: squares.Point) -> Arc:
        x, y = figure.centre
        return squares.arc_toward(figure.facing, toward[0] - x, toward[1] - y, self.rules.rear_from)

    def in_sight(self, a: Figure, b: Figure) -> bool:
        return self.floor.in_sight(a.at, a.size, b.at, b.size)

    def blind_to(self, figure: Figure, area: tuple[Square, ...]) -> bool:
        for at in area:
            for unseen in self.rules[hooks.UNSEEN]:
                if unseen(self, figure, at):
                    break
            else:
                return False
        return True

    def defenseless(self, figure: Figure) -> bool:
        return bool(figure.conditions) and any(helpless(figure) for helpless in self.rules[hooks.AS_IF_DEFENSELESS])

    def resistance(self, figure: Figure, amount: int, damage_type: str) -> Modifier | None:
        """What to add to so much damage, if the figure is immune, resistant or vulnerable to its type."""
        for resist in self.rules[hooks.RESISTANCE] if damage_type else ():
            if term := resist(figure, amount, damage_type):
                return term
        return None

    def weapon(self, figure: Figure) -> WeaponKind | None:
        return self.rules.weapons[figure.weapon.kind] if figure.weapon else None

    def speed(self, figure: Figure) -> int:
        return self.profile(figure).speed

    def melee_range(self, figure: Figure) -> tuple[int, int]:
        """The nearest and the furthest square that it strikes."""
        return self.profile(figure).span

    def adjacent(self, a: Figure, b: Figure) -> bool:
        return self.floor.adjacent(a.at, a.size, b.at, b.size)

    def reaches(self, a: Figure, b: Figure, span: tuple[int, int] | None = None) -> bool:
        """Whether `b` is within the melee range of `a`, with nothing in the way."""
        return self.reaches_from(a, a.at, b, self.profile(a).span if span is None else span)

    def reaches_from(self, a: Figure, at: Square, b: Figure, span: tuple[int, int]) -> bool:
        apart = distance(at, a.size, b.at, b.size)
        if not span[0] <= apart <= span[1]:
            return False
        return self.floor.adjacent(at, a.size, b.at, b.size) if apart == 1 else self.open_between(a, at, b, b.at)

    def open_between(self, a: Figure, a_at: Square, b: Figure, b_at: Square) -> bool:
        """Whether, if they stood there, two squares apart, a blow of `a` could get past walls and enemies."""
        for gap in self.floor.gaps_between(a_at, a.size, b_at, b.size):
            for other in self.positions.about(gap, 1, 0):
                if other.within(gap, 1, 0) and other.able and other.side != a.side and other.id != b.id:
                    break
            else:
                return True
        return False

    def foe(self, figure: Figure) -> Figure | None:
        place = self.place_of(figure.id)
        place = self.foe_of(place) if place >= 0 else NOBODY
        return None if place < 0 else self.figures[place]

    def foe_of(self, place: int) -> int:
        """By place in the roster."""
        foes = self.positions.foes
        if foes[place] == UNKNOWN:
            foes[place] = self.foe_but_for(place, NOBODY)
        return foes[place]

    def foe_but_for(self, place: int, absent: int) -> int:
        """The place of the foe that it would have if the figure with that id were not there."""
        own = self.positions.placements[place]
        if not own.able:
            return NOBODY
        figure, span = self.figures[place], self.profile_at(place).span
        others = self.positions.within((own.x, own.y), own.size, span[1], own.side, absent)
        if not others or "broken" in figure.conditions:
            return NOBODY
        last = figure.last_foe
        if last is not None:
            for other in others:
                if other.id == last and self.reaches_from(figure, figure.at, self.figures[other.place], span):
                    return other.place
        best = NOBODY
        for other in others:
            enemy = self.figures[other.place]
            ahead = other.able and self.arc(figure, enemy.centre) == "front"
            if ahead and self.reaches_from(figure, figure.at, enemy, span):
                if best == NOBODY or self._rank(figure, enemy) < self._rank(figure, self.figures[best]):
                    best = other.place
        return best

    def _rank(self, figure: Figure, other: Figure) -> tuple[float, int]:
        return self.off_ahead(figure, other), self.distance(figure, other)

    def off_ahead(self, figure: Figure, other: Figure) -> float:
        return squares.off_ahead(figure.centre, figure.facing, other.centre)

    def attackers(self, figure: Figure, reach: int = 2) -> list[Figure]:
        """The enemies within `reach` whose foe it is."""
        found: list[Figure] = []
        at, size, side = figure.at, figure.size, figure.side
        for other in self.positions.about(at, size, reach):
            if other.within(at, size, reach) and other.side != side:
                foe = self.foe_of(other.place)
                if foe >= 0 and self.positions.placements[foe].id == figure.id:
                    found.append(self.figures[other.place])
        return found

    def engagers(self, figure: Figure) -> list[Figure]:
        return self.attackers(figure, 1)


def new_scene(battle: Battle, rules: Rulebook, floor: Floor | None = None) -> Scene:
    """A scene that follows from no other."""
    placements = [Placement(figure, place) for place, figure in enumerate(battle.figures)]
    profiles: list[Profile | None] = [None] * len(placements)
    places = {placement.id: placement.place for placement in placements}
    return Scene(battle, rules, floor or floor_of(battle.map), places, RosterCache(profiles), PositionCache(placements))
