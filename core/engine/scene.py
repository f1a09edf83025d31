"""A battle seen through its rules: who stands where, who reaches whom, who engages whom."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from msgspec.structs import replace

from outflank.core.board import squares
from outflank.core.board.floor import Floor, floor_of
from outflank.core.board.squares import FEET, Arc, Square, distance
from outflank.core.engine import hooks
from outflank.core.engine.build import Build, build_of
from outflank.core.engine.layout import NOBODY, UNKNOWN, Cast, Layout, Piece
from outflank.core.engine.packet import Rulebook
from outflank.core.model.battle import Action, Battle, Fire, Modifier, Turn
from outflank.core.model.figure import Figure
from outflank.core.model.gear import WeaponKind

T = TypeVar("T")
_RECAST = frozenset({"figures", "map", "rules"})


class Scene:
    """Never changes, so it can remember its answers; a change makes a new scene.

    A new scene keeps the answers that the change cannot have touched. `as_cast` holds those that last until a build
    changes or someone falls, `as_placed` those that also end when anyone moves or turns, and `memo` all others.
    """

    __slots__ = ("_memo", "allowed", "battle", "cast", "figures", "floor", "layout", "places", "rules", "turn", "work")

    def __init__(
        self, battle: Battle, rules: Rulebook, floor: Floor, places: dict[int, int], cast: Cast, layout: Layout
    ) -> None:
        self.battle, self.figures, self.rules, self.floor = battle, battle.figures, rules, floor
        self.places, self.cast, self.layout = places, cast, layout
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
    def as_placed(self) -> dict[Any, Any]:
        if self.layout.kept is None:
            self.layout.kept = {}
        return self.layout.kept

    @property
    def as_cast(self) -> dict[Any, Any]:
        return self.cast.kept

    def remembered(self, work: Callable[..., T], *about: Hashable) -> T:
        """`work(scene, *about)`, done once for this scene. It must not hold on to the scene."""
        key, memo = (work, about), self.memo
        if key not in memo:
            memo[key] = work(self, *about)
        found: T = memo[key]
        return found

    def with_battle(self, battle: Battle) -> Scene:
        """For a change that leaves everyone's build, square, facing and foe alone, and fells nobody."""
        return Scene(battle, self.rules, self.floor, self.places, self.cast, self.layout)

    def with_figure(self, figure: Figure, same_build: bool = False, build: Build | None = None) -> Scene:
        """`build` is its new one, if that is known."""
        place, cast, layout = self.place_of(figure.id), self.cast, self.layout
        figures, piece = list(self.figures), layout.pieces[place]
        was, figures[place] = figures[place], figure
        if not same_build:
            cast = Cast(cast.builds.copy())
            cast.builds[place] = build
        elif (was.hp > 0) != (figure.hp > 0):
            cast = Cast(cast.builds)
        if cast is not self.cast or figure.at[0] != piece.x or figure.at[1] != piece.y:
            layout = layout.with_piece(Piece(figure, place))
        elif was.facing != figure.facing or was.last_foe != figure.last_foe:
            layout = layout.again()
        return Scene(replace(self.battle, figures=tuple(figures)), self.rules, self.floor, self.places, cast, layout)

    def with_turns(self, turns: tuple[Turn, ...]) -> Scene:
        return self.with_battle(replace(self.battle, turns=turns))

    def with_pending(self, pending: tuple[Action, ...]) -> Scene:
        return self.with_battle(replace(self.battle, pending=pending))

    def with_fires(self, fires: tuple[Fire, ...]) -> Scene:
        battle = replace(self.battle, fires=fires)
        return Scene(battle, self.rules, self.floor, self.places, self.cast, self.layout.again())

    def changed(self, **fields: Any) -> Scene:
        battle = replace(self.battle, **fields)
        if not _RECAST.isdisjoint(fields):
            return staged(battle, self.rules, None if "map" in fields else self.floor)
        layout = self.layout.again() if "fires" in fields or "zones" in fields else self.layout
        return Scene(battle, self.rules, self.floor, self.places, self.cast, layout)

    def bare(self) -> Scene:
        """The same, without the answers that would take up room if it were kept."""
        return Scene(self.battle, self.rules, self.floor, self.places, self.cast, self.layout.again())

    def only(self, figures: tuple[Figure, ...]) -> Scene:
        """With just these of its figures."""
        scene = staged(replace(self.battle, figures=figures), self.rules, self.floor)
        scene.cast.builds = [self.build(figure) for figure in figures]
        return scene

    def place_of(self, id: int) -> int:
        """In the roster, or −1."""
        pieces = self.layout.pieces
        return id if 0 <= id < len(pieces) and pieces[id].id == id else self.places.get(id, NOBODY)

    def build(self, figure: Figure) -> Build:
        place = self.place_of(figure.id)
        return self.build_at(place) if place >= 0 and self.figures[place] is figure else build_of(self, figure)

    def build_at(self, place: int) -> Build:
        build = self.cast.builds[place]
        if build is None:
            build = self.cast.builds[place] = build_of(self, self.figures[place])
        return build

    def having(self, condition: str) -> list[Figure]:
        """In roster order, the fallen too."""
        index = self.cast.having
        if index is None:
            index = self.cast.having = {}
            for place, figure in enumerate(self.figures):
                if figure.conditions:
                    for name in figure.conditions:
                        index.setdefault(name, []).append(place)
        places = index.get(condition) if index else None
        return [] if places is None else [self.figures[place] for place in places]

    @property
    def able(self) -> dict[str, list[int]]:
        """The ids of the able, for each side that has any."""
        sides = self.cast.able
        if sides is None:
            sides = self.cast.able = {}
            for piece in self.layout.pieces:
                if piece.able:
                    sides.setdefault(piece.side, []).append(piece.id)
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
        return [self.figures[piece.place] for piece in self.layout.on((at,))]

    def standing_in(self, area: Iterable[Square]) -> list[Figure]:
        """In roster order."""
        return [self.figures[piece.place] for piece in self.layout.on(area) if piece.standing]

    def near(self, figure: Figure, reach: int, hostile: bool = False) -> list[Figure]:
        """Everyone else standing within `reach` squares, walls or no walls; if `hostile`, only its enemies."""
        pieces = self.layout.within(figure.at, figure.size, reach, figure.side if hostile else None, figure.id)
        return [self.figures[piece.place] for piece in pieces]

    def enemies(self, figure: Figure) -> list[Figure]:
        side = figure.side
        return [self.figures[piece.place] for piece in self.layout.pieces if piece.standing and piece.side != side]

    def room_for(self, figure: Figure, at: Square) -> bool:
        size, id = figure.size, figure.id
        taken = any(
            each.within(at, size, 0) and each.standing and each.id != id for each in self.layout.about(at, size, 0)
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
        return self.build(figure).speed

    def melee_range(self, figure: Figure) -> tuple[int, int]:
        """The nearest and the furthest square that it strikes."""
        return self.build(figure).span

    def adjacent(self, a: Figure, b: Figure) -> bool:
        return self.floor.adjacent(a.at, a.size, b.at, b.size)

    def reaches(self, a: Figure, b: Figure, span: tuple[int, int] | None = None) -> bool:
        """Whether `b` is within the melee range of `a`, with nothing in the way."""
        return self.reaches_from(a, a.at, b, self.build(a).span if span is None else span)

    def reaches_from(self, a: Figure, at: Square, b: Figure, span: tuple[int, int]) -> bool:
        apart = distance(at, a.size, b.at, b.size)
        if not span[0] <= apart <= span[1]:
            return False
        return self.floor.adjacent(at, a.size, b.at, b.size) if apart == 1 else self.open_between(a, at, b, b.at)

    def open_between(self, a: Figure, a_at: Square, b: Figure, b_at: Square) -> bool:
        """Whether, if they stood there, two squares apart, a blow of `a` could get past walls and enemies."""
        for gap in self.floor.gaps_between(a_at, a.size, b_at, b.size):
            for other in self.layout.about(gap, 1, 0):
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
        foes = self.layout.foes
        if foes[place] == UNKNOWN:
            foes[place] = self.foe_but_for(place, NOBODY)
        return foes[place]

    def foe_but_for(self, place: int, absent: int) -> int:
        """The place of the foe that it would have if the figure with that id were not there."""
        own = self.layout.pieces[place]
        if not own.able:
            return NOBODY
        figure, span = self.figures[place], self.build_at(place).span
        others = self.layout.within((own.x, own.y), own.size, span[1], own.side, absent)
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
        for other in self.layout.about(at, size, reach):
            if other.within(at, size, reach) and other.side != side:
                foe = self.foe_of(other.place)
                if foe >= 0 and self.layout.pieces[foe].id == figure.id:
                    found.append(self.figures[other.place])
        return found

    def engagers(self, figure: Figure) -> list[Figure]:
        return self.attackers(figure, 1)


def staged(battle: Battle, rules: Rulebook, floor: Floor | None = None) -> Scene:
    """A scene that follows from no other."""
    pieces = [Piece(figure, place) for place, figure in enumerate(battle.figures)]
    builds: list[Build | None] = [None] * len(pieces)
    places = {piece.id: piece.place for piece in pieces}
    return Scene(battle, rules, floor or floor_of(battle.map), places, Cast(builds), Layout(pieces))
