"""A battle seen through its rules: who stands where, who reaches whom, who engages whom."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import product
from typing import Any, TypeVar

from msgspec.structs import replace

from outflank.core.board import squares
from outflank.core.board.floor import Floor, floor_of
from outflank.core.board.squares import FEET, FLANK_FROM, Arc, Square
from outflank.core.engine import hooks
from outflank.core.engine.packet import Rulebook
from outflank.core.model.battle import Battle
from outflank.core.model.figure import Figure
from outflank.core.model.gear import WeaponKind

T = TypeVar("T")
NO_MELEE = (1, 0)
_Occupants = dict[Square, tuple[int, ...]]


class Scene:
    """Never changes, so it can remember its answers; a change makes a new scene."""

    __slots__ = ("_foes", "_occupants", "_places", "battle", "floor", "memo", "rules")

    def __init__(self, battle: Battle, rules: Rulebook, like: Scene | None = None) -> None:
        """`like` is a scene with the same map and roster, and everyone in the same squares."""
        self.battle = battle
        self.rules = rules
        self.memo: dict[Any, Any] = {}
        self._foes: dict[int, Figure | None] = {}
        if like:
            self.floor: Floor = like.floor
            self._places: dict[int, int] = like._places
            self._occupants: _Occupants = like._occupants
        else:
            self.floor = floor_of(battle.map)
            self._places = {figure.id: place for place, figure in enumerate(battle.figures)}
            self._occupants = {}
            for figure in battle.figures:
                self._enter(figure)

    def _enter(self, figure: Figure) -> None:
        for at in figure.squares:
            self._occupants[at] = (*self._occupants.get(at, ()), figure.id)

    def remembered(self, work: Callable[..., T], *about: Hashable) -> T:
        """`work(scene, *about)`, done once for this scene."""
        key = (work, *about)
        if key not in self.memo:
            self.memo[key] = work(self, *about)
        found: T = self.memo[key]
        return found

    def with_figure(self, figure: Figure) -> Scene:
        figures = list(self.battle.figures)
        place = self._places[figure.id]
        was, figures[place] = figures[place], figure
        scene = Scene(replace(self.battle, figures=tuple(figures)), self.rules, self)
        if was.at != figure.at or was.size != figure.size:
            scene._occupants = occupants = dict(self._occupants)
            for at in was.squares:
                if others := tuple(id for id in occupants.pop(at) if id != figure.id):
                    occupants[at] = others
            scene._enter(figure)
        return scene

    def changed(self, **fields: Any) -> Scene:
        moved = "figures" in fields or "map" in fields
        return Scene(replace(self.battle, **fields), self.rules, None if moved else self)

    def __getitem__(self, id: int) -> Figure:
        return self.battle.figures[self._places[id]]

    def get(self, id: int | None) -> Figure | None:
        place = None if id is None else self._places.get(id)
        return None if place is None else self.battle.figures[place]

    def everyone_in(self, at: Square) -> list[Figure]:
        """The fallen too."""
        return [self[id] for id in self._occupants.get(at, ())]

    def standing_in(self, area: Iterable[Square]) -> list[Figure]:
        """In roster order."""
        occupants, figures = self._occupants, self.battle.figures
        places = sorted({self._places[id] for at in area if at in occupants for id in occupants[at]})
        return [figures[place] for place in places if figures[place].standing]

    def near(self, figure: Figure, reach: int) -> list[Figure]:
        """Everyone else standing within `reach` squares, walls or no walls."""
        if len(self._places) < (2 * reach + 1) ** 2:
            x, y = figure.at
            far = reach + figure.size
            return [
                other
                for other in self.battle.figures
                if -reach - other.size < other.at[0] - x < far
                and -reach - other.size < other.at[1] - y < far
                and other.id != figure.id
                and other.standing
            ]
        found = self.standing_in(squares.around(figure.at, figure.size, reach))
        return [other for other in found if other.id != figure.id]

    def enemies(self, figure: Figure) -> list[Figure]:
        return [other for other in self.battle.figures if other.side != figure.side and other.standing]

    def room_for(self, figure: Figure, at: Square) -> bool:
        if not self.floor.fits(at, figure.size):
            return False
        return all(other.id == figure.id for other in self.standing_in(squares.footprint(at, figure.size)))

    @property
    def alternate_diagonals(self) -> bool:
        return self.rules.settings["grid.diagonals"] == "5-10-5"

    def distance(self, a: Figure, b: Figure) -> int:
        return squares.distance(a.at, a.size, b.at, b.size)

    def range_to(self, figure: Figure, at: Square, size: int) -> int:
        """Feet, as a missile flies."""
        across, down = squares.gaps(figure.at, figure.size, at, size)
        return FEET * (max(across, down) + (min(across, down) // 2 if self.alternate_diagonals else 0))

    def arc(self, figure: Figure, toward: squares.Point) -> Arc:
        rear_from = 157.5 if self.rules.settings["grid.arcs"] == "3-4-1" else 112.5
        return squares.arc(figure.centre, figure.facing, toward, rear_from)

    def in_sight(self, a: Figure, b: Figure) -> bool:
        return self.floor.clear(a.centre, b.centre)

    def blind_to(self, figure: Figure, area: Iterable[Square]) -> bool:
        return all(any(unseen(self, figure, at) for unseen in self.rules[hooks.UNSEEN]) for at in area)

    def defenseless(self, figure: Figure) -> bool:
        return any(helpless(figure) for helpless in self.rules[hooks.AS_IF_DEFENSELESS])

    def weapon(self, figure: Figure) -> WeaponKind | None:
        return self.rules.weapons[figure.weapon.kind] if figure.weapon else None

    def speed(self, figure: Figure) -> int:
        feet = self.rules.one(hooks.SPEED_ON_FOOT)(self, figure) if figure.move is None else figure.move
        for adjust in self.rules[hooks.SPEED]:
            feet = adjust(self, figure, feet)
        return feet

    def melee_range(self, figure: Figure) -> tuple[int, int]:
        """The nearest and the furthest square that it strikes."""
        kind, span = self.weapon(figure), (1, 1)
        if kind is None:
            return span
        if kind.missile == "strung":
            return NO_MELEE
        for adjust in self.rules[hooks.MELEE_RANGE]:
            span = adjust(self, figure, kind, span)
        return span

    def adjacent(self, a: Figure, b: Figure) -> bool:
        if a.size == 1 == b.size:
            return self.floor.joined(a.at, b.at)
        return any(self.floor.joined(mine, theirs) for mine in a.squares for theirs in b.squares)

    def reaches(self, a: Figure, b: Figure, span: tuple[int, int] | None = None) -> bool:
        """Whether `b` is within the melee range of `a`, with nothing in the way."""
        nearest, furthest = span or self.melee_range(a)
        apart = self.distance(a, b)
        if not nearest <= apart <= furthest:
            return False
        return self.adjacent(a, b) if apart == 1 else self._open_between(a, b)

    def gaps_between(self, a: Figure, b: Figure) -> Iterator[Square]:
        """The squares that a blow can cross to a figure two squares off, as far as walls go."""
        floor = self.floor
        for mine, theirs in product(a.squares, b.squares):
            if squares.distance(mine, 1, theirs, 1) == 2 and floor.clear(squares.centre(mine), squares.centre(theirs)):
                for gap in squares.between(mine, theirs):
                    if floor.joined(mine, gap) and floor.joined(gap, theirs):
                        yield gap

    def _open_between(self, a: Figure, b: Figure) -> bool:
        return any(
            not any(other.able and other.side != a.side and other.id != b.id for other in self.everyone_in(gap))
            for gap in self.gaps_between(a, b)
        )

    def foe(self, figure: Figure) -> Figure | None:
        if figure.id not in self._foes:
            self._foes[figure.id] = self.foe_among(figure, self.near(figure, self.melee_range(figure)[1]))
        return self._foes[figure.id]

    def foe_among(self, figure: Figure, others: Iterable[Figure]) -> Figure | None:
        if not figure.able or "broken" in figure.conditions:
            return None
        best, best_rank = None, (FLANK_FROM, 0, 0)
        for other in others:
            if other.side == figure.side:
                continue
            if other.id == figure.last_foe and self.reaches(figure, other):
                return other
            angle = squares.off_ahead(figure.centre, figure.facing, other.centre)
            rank = (angle, self.distance(figure, other), self._places[other.id])
            if other.able and rank < best_rank and self.reaches(figure, other):
                best, best_rank = other, rank
        return best

    def attackers(self, figure: Figure, reach: int = 2) -> list[Figure]:
        """The enemies within `reach` whose foe it is."""
        return [
            other
            for other in self.near(figure, reach)
            if other.side != figure.side and (foe := self.foe(other)) and foe.id == figure.id
        ]

    def engagers(self, figure: Figure) -> list[Figure]:
        return self.attackers(figure, 1)
