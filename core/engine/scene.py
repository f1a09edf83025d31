"""A battle seen through its rules: who stands where, who reaches whom, who engages whom."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from outflank.core.board import squares
from outflank.core.board.floor import Floor, floor_of
from outflank.core.board.squares import FEET, FLANK_FROM, Arc, Square, distance
from outflank.core.engine import hooks
from outflank.core.engine.build import Build, build_of
from outflank.core.engine.packet import Rulebook
from outflank.core.model.battle import Battle
from outflank.core.model.figure import Figure
from outflank.core.model.gear import WeaponKind

T = TypeVar("T")
FEW = 32  # figures that are quicker to look through than the squares around one
NOT_AHEAD = (FLANK_FROM, 0, 0)
_Occupants = dict[Square, tuple[int, ...]]
_RECAST = frozenset({"figures", "map", "rules"})


class Scene:
    """Never changes, so it can remember its answers; a change makes a new scene.

    A new scene keeps the answers that the change cannot have touched. `as_cast` holds those that last until a build
    changes or someone falls, `as_placed` those that also end when anyone moves or turns, and `memo` all others.
    """

    __slots__ = (
        *("_builds", "_foes", "_occupants", "places"),
        *("as_cast", "as_placed", "battle", "figures", "floor", "memo", "rules"),
    )

    def __init__(self, battle: Battle, rules: Rulebook, floor: Floor | None = None, after: Scene | None = None) -> None:
        self.battle, self.figures, self.rules = battle, battle.figures, rules
        self.floor = floor or floor_of(battle.map)
        self.memo: dict[Any, Any] = {}
        self.as_placed: dict[Any, Any] = after.as_placed if after else {}
        self.as_cast: dict[Any, Any] = after.as_cast if after else {}
        self._builds: dict[int, Build] = after._builds if after else {}  # these three by place in the roster
        self._foes: dict[int, int | None] = after._foes if after else {}
        self._occupants: _Occupants = after._occupants if after else {}
        self.places: dict[int, int] = after.places if after else {figure.id: place for place, figure in enumerate(battle.figures)}
        for place, figure in enumerate(() if after else battle.figures):
            self._enter(figure, place)

    def _enter(self, figure: Figure, place: int) -> None:
        occupants = self._occupants
        for at in figure.squares:
            occupants[at] = (*occupants[at], place) if at in occupants else (place,)

    def _followed_by(self, battle: Battle) -> Scene:
        return Scene(battle, self.rules, self.floor, self)

    def remembered(self, work: Callable[..., T], *about: Hashable) -> T:
        """`work(scene, *about)`, done once for this scene."""
        key = (work, *about)
        if key not in self.memo:
            self.memo[key] = work(self, *about)
        found: T = self.memo[key]
        return found

    def with_figure(self, figure: Figure, same_build: bool = False) -> Scene:
        figures = list(self.figures)
        place = self.places[figure.id]
        was, figures[place] = figures[place], figure
        scene = self._followed_by(replace(self.battle, figures=tuple(figures)))
        if not same_build:
            scene._builds = self._builds.copy()
            scene._builds.pop(place, None)
        if not same_build or (was.hp > 0) is not (figure.hp > 0):
            scene.as_cast = {}
        elif was.at == figure.at and was.facing == figure.facing and was.last_foe == figure.last_foe:
            return scene
        scene.as_placed, scene._foes = {}, {}
        if was.at != figure.at or was.size != figure.size:
            scene._occupants = occupants = self._occupants.copy()
            for at in was.squares:
                if len(there := occupants.pop(at)) > 1:
                    occupants[at] = tuple(other for other in there if other != place)
            scene._enter(figure, place)
        return scene

    def changed(self, **fields: Any) -> Scene:
        battle = replace(self.battle, **fields)
        if not _RECAST.isdisjoint(fields):
            return Scene(battle, self.rules, None if "map" in fields else self.floor)
        scene = self._followed_by(battle)
        if "fires" in fields or "zones" in fields:
            scene.as_placed = {}
        return scene

    def only(self, figures: tuple[Figure, ...]) -> Scene:
        """With just these of its figures."""
        scene = Scene(replace(self.battle, figures=figures), self.rules, self.floor)
        scene._builds = {place: self.build(figure) for place, figure in enumerate(figures)}
        return scene

    def build(self, figure: Figure) -> Build:
        place = self.places.get(figure.id, -1)
        if place < 0 or self.figures[place] is not figure:
            return build_of(self, figure)
        return self._builds.get(place) or self._builds.setdefault(place, build_of(self, figure))

    def having(self, condition: str) -> list[Figure]:
        """In roster order, the fallen too."""
        index: dict[str, list[int]] | None = self.as_cast.get(Scene.having)
        if index is None:
            index = self.as_cast[Scene.having] = {}
            for place, figure in enumerate(self.figures):
                for name in figure.conditions:
                    index.setdefault(name, []).append(place)
        return [self.figures[place] for place in index[condition]] if condition in index else []

    @property
    def able(self) -> dict[str, list[int]]:
        """The ids of the able, for each side that has any."""
        sides: dict[str, list[int]] | None = self.as_cast.get("able")
        if sides is None:
            sides = self.as_cast["able"] = {}
            for figure in self.figures:
                if figure.able:
                    sides.setdefault(figure.side, []).append(figure.id)
        return sides

    def __getitem__(self, id: int) -> Figure:
        return self.figures[self.places[id]]

    def get(self, id: int | None) -> Figure | None:
        place = None if id is None else self.places.get(id)
        return None if place is None else self.figures[place]

    def everyone_in(self, at: Square) -> list[Figure]:
        """The fallen too."""
        return [self.figures[place] for place in self._occupants.get(at, ())]

    def standing_in(self, area: Iterable[Square]) -> list[Figure]:
        """In roster order."""
        occupants, figures = self._occupants, self.figures
        places = sorted({place for at in occupants.keys() & area for place in occupants[at]})
        return [figures[place] for place in places if figures[place].standing]

    def near(self, figure: Figure, reach: int, hostile: bool = False) -> list[Figure]:
        """Everyone else standing within `reach` squares, walls or no walls; if `hostile`, only its enemies."""
        figures, own = self.figures, figure.side if hostile else None
        if len(figures) > FEW and reach < 4:
            occupants = self._occupants
            places: list[int] = []
            for at in occupants.keys() & squares.close_by(figure.at, figure.size, reach):
                for place in occupants[at]:
                    if figures[place].side != own and place not in places and figures[place].standing:
                        places.append(place)
            places.sort()
        else:
            places = self._standing(own)
        (x, y), far, found = figure.at, reach + figure.size, []
        for place in places:
            across, down = (other := figures[place]).at
            if (gap := -reach - other.size) < across - x < far and gap < down - y < far and other.id != figure.id:
                found.append(other)
        return found

    def _standing(self, but: str | None) -> list[int]:
        """The places of all who stand, but for those of one side."""
        key = Scene._standing, but
        if key not in self.as_cast:
            self.as_cast[key] = [n for n, each in enumerate(self.figures) if each.side != but and each.standing]
        places: list[int] = self.as_cast[key]
        return places

    def enemies(self, figure: Figure) -> list[Figure]:
        return [self.figures[place] for place in self._standing(figure.side)]

    def room_for(self, figure: Figure, at: Square) -> bool:
        for square in squares.footprint(at, figure.size):
            for place in self._occupants.get(square, ()):
                if self.figures[place].id != figure.id and self.figures[place].standing:
                    return False
        return self.floor.fits(at, figure.size)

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
        (x, y), half = figure.at, figure.size / 2
        return squares.arc_toward(figure.facing, toward[0] - x - half, toward[1] - y - half, self.rules.rear_from)

    def in_sight(self, a: Figure, b: Figure) -> bool:
        return self.floor.clear(a.centre, b.centre)

    def blind_to(self, figure: Figure, area: Iterable[Square]) -> bool:
        for at in area:
            for unseen in self.rules[hooks.UNSEEN]:
                if unseen(self, figure, at):
                    break
            else:
                return False
        return True

    def defenseless(self, figure: Figure) -> bool:
        return bool(figure.conditions) and any(helpless(figure) for helpless in self.rules[hooks.AS_IF_DEFENSELESS])

    def weapon(self, figure: Figure) -> WeaponKind | None:
        return self.rules.weapons[figure.weapon.kind] if figure.weapon else None

    def speed(self, figure: Figure) -> int:
        return self.build(figure).speed

    def melee_range(self, figure: Figure) -> tuple[int, int]:
        """The nearest and the furthest square that it strikes."""
        return self.build(figure).span

    def adjacent(self, a: Figure, b: Figure) -> bool:
        return self.floor.adjacent(a.at, a.size, b.at, b.size)

    def reaches(self, a: Figure, b: Figure, span: tuple[int, int] | None = None) -> bool:
        """Whether `b` is within the melee range of `a`, with nothing in the way."""
        nearest, furthest = span or self.build(a).span
        apart = distance(a.at, a.size, b.at, b.size)
        if not nearest <= apart <= furthest:
            return False
        return self.adjacent(a, b) if apart == 1 else self.open_between(a, a.at, b, b.at)

    def open_between(self, a: Figure, a_at: Square, b: Figure, b_at: Square) -> bool:
        """Whether, if they stood there, two squares apart, a blow of `a` could get past walls and enemies."""
        for gap in self.floor.gaps_between(a_at, a.size, b_at, b.size):
            for place in self._occupants.get(gap, ()):
                other = self.figures[place]
                if other.side != a.side and other.id != b.id and other.able:
                    break
            else:
                return True
        return False

    def foe(self, figure: Figure) -> Figure | None:
        place = self.places[figure.id]
        if place not in self._foes:
            figure = self.figures[place]
            foe = self.foe_among(figure, self.near(figure, self.build(figure).span[1], True))
            self._foes[place] = self.places[foe.id] if foe else None
        found = self._foes[place]
        return None if found is None else self.figures[found]

    def foe_among(self, figure: Figure, others: Sequence[Figure]) -> Figure | None:
        if not others or not figure.able or "broken" in figure.conditions:
            return None
        span = self.build(figure).span
        for other in others:
            if other.id == figure.last_foe and other.side != figure.side and self.reaches(figure, other, span):
                return other
        best, best_rank = None, NOT_AHEAD
        for other in others:
            if other.side != figure.side and other.able:
                rank = self.rank(figure, other)
                if rank < best_rank and self.reaches(figure, other, span):
                    best, best_rank = other, rank
        return best

    def rank(self, figure: Figure, other: Figure) -> tuple[float, int, int]:
        """Among those that might be its foe, the lowest is."""
        angle = squares.off_ahead(figure.centre, figure.facing, other.centre)
        return angle, distance(figure.at, figure.size, other.at, other.size), self.places[other.id]

    def attackers(self, figure: Figure, reach: int = 2) -> list[Figure]:
        """The enemies within `reach` whose foe it is."""
        key = figure.id, figure.at, reach
        places = self.as_placed.get(key)
        if places is None:
            places = self.as_placed[key] = []
            for other in self.near(figure, reach, True):
                if (foe := self.foe(other)) and foe.id == figure.id:
                    places.append(self.places[other.id])
        return [self.figures[place] for place in places] if places else []

    def engagers(self, figure: Figure) -> list[Figure]:
        return self.attackers(figure, 1)
