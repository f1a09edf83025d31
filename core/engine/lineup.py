"""The half of a scene that finds figures: by id, condition, mark, side or square."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from outflank.core.board.floor import Floor
from outflank.core.board.squares import Square, footprint
from outflank.core.engine.caches import CACHES
from outflank.core.engine.conditions import comes_round
from outflank.core.engine.hostility import opposed
from outflank.core.engine.packet import Rulebook
from outflank.core.engine.positions import (
    NOBODY,
    Group,
    PositionCache,
    RosterCache,
    TurnCache,
    groups_of,
    mark_names,
)
from outflank.core.engine.profile import Profile, profile_of
from outflank.core.engine.waiting import RosterIndex, Waiting
from outflank.core.model.battle import Battle
from outflank.core.model.figure import DEFENSELESS, Figure

T = TypeVar("T")


class Lineup:
    """A battle's figures, with the caches that find them. It is the base of `Scene`, and is never made alone.

    `figures` holds those who are not waiting, and a *place* is an index into it. The waiting are found only by id or
    by square, and in `battle.figures`.
    """

    def __init__(
        self,
        battle: Battle,
        figures: tuple[Figure, ...],
        rules: Rulebook,
        floor: Floor,
        index: RosterIndex,
        roster: RosterCache,
        positions: PositionCache,
        now: TurnCache,
    ) -> None:
        self.battle, self.figures, self.rules, self.floor = battle, figures, rules, floor
        self.index, self.roster, self.positions = index, roster, positions
        self.now, self.turn, self.fighting = now, now.turn, now.fighting
        self.work: dict[int, bool] | None = None  # by id, whether it has anything to do
        self._memo: dict[Any, Any] | None = None

    @property
    def memo(self) -> dict[Any, Any]:
        """A cache for answers about this very scene, under any key."""
        if self._memo is None or not CACHES.on:
            self._memo = {}
        return self._memo

    def remembered(self, work: Callable[..., T], *about: Hashable) -> T:
        """Calls `work(scene, *about)` once for this scene, and caches the result, which must not hold the scene."""
        key, memo = (work, about), self.memo
        if key not in memo:
            memo[key] = work(self, *about)
        found: T = memo[key]
        return found

    @property
    def waiting(self) -> Waiting:
        """The figures that are in no fight."""
        return self.index.waiting

    def place_of(self, id: int) -> int:
        """The index in the roster of the figure with this id, or −1 if it is waiting or there is none."""
        placements = self.positions.placements
        return id if 0 <= id < len(placements) and placements[id].id == id else self.index.places.get(id, NOBODY)

    def profile(self, figure: Figure) -> Profile:
        """The profile of a figure, which may be a changed copy of one in the scene."""
        place = self.place_of(figure.id)
        if place >= 0 and self.figures[place] is figure:
            return self.profile_at(place)
        return profile_of(self.rules, self.battle.map.outdoors, figure)

    def profile_at(self, place: int) -> Profile:
        """The profile of the figure at this index in the roster."""
        profile = self.roster.profiles[place]
        if profile is None:
            profile = self.roster.profiles[place] = profile_of(
                self.rules, self.battle.map.outdoors, self.figures[place]
            )
        return profile

    def having(self, condition: str) -> list[Figure]:
        """The figures that have this condition, in roster order, the fallen included."""
        index = self.roster.having
        if index is None:
            index = self.roster.having = {}
            for place, figure in enumerate(self.figures):
                if figure.conditions:
                    for name in figure.conditions:
                        index.setdefault(name, []).append(place)
        places = index.get(condition)
        return [self.figures[place] for place in places] if places else []

    def marked(self, name: str) -> list[Figure]:
        """The figures that have a mark of this name, in roster order, the fallen included."""
        index = self.roster.marked
        if index is None:
            index = self.roster.marked = {}
            for place, figure in enumerate(self.figures):
                if figure.marks:
                    for each in mark_names(figure):
                        index.setdefault(each, []).append(place)
        places = index.get(name)
        return [self.figures[place] for place in places] if places else []

    def in_roster_order(self, figures: list[Figure]) -> list[Figure]:
        """Some of the scene's figures, each once, in roster order."""
        if len(figures) < 2:
            return figures
        return [self.figures[place] for place in sorted({self.place_of(each.id) for each in figures})]

    @property
    def able(self) -> dict[str, list[int]]:
        """The ids of the able figures, for each side that has any."""
        sides = self.roster.able
        if sides is None:
            sides = self.roster.able = {}
            for placement in self.positions.placements:
                if placement.able:
                    sides.setdefault(placement.side, []).append(placement.id)
        return sides

    @property
    def groups(self) -> list[Group]:
        """The figures by side and group, with each group's losses."""
        if self.roster.groups is None:
            self.roster.groups = groups_of(self.figures, self.positions.placements)
        return self.roster.groups

    @property
    def helpless(self) -> list[Figure]:
        """The figures that are out of the fight only because they are asleep, held, bound or the like."""
        return [figure for figure in self.having(DEFENSELESS) if figure.helpless]

    def comes_round(self, figure: Figure) -> bool:
        """Whether a figure is helpless now, but will fight again within some rounds."""
        return comes_round(self.rules.conditions, figure)

    @property
    def sides_in_fight(self) -> list[str]:
        """The sides with a figure that is able, or will come round."""
        sides = list(self.able)
        for figure in self.helpless:
            if figure.side not in sides and self.comes_round(figure):
                sides.append(figure.side)
        return sides

    @property
    def in_turn(self) -> list[Figure]:
        """The able figures whose turn it is."""
        return [self.figures[each.place] for each in self.positions.placements if self.now.waits_for(each)]

    def __getitem__(self, id: int) -> Figure:
        """The figure with this id. Raises `KeyError` if there is none."""
        placements = self.positions.placements
        if 0 <= id < len(placements) and placements[id].id == id:  # as in `place_of`; nothing is asked more often
            return self.figures[id]
        place = self.place_of(id)
        return self.waiting.by_id[id] if place < 0 else self.figures[place]

    def get(self, id: int | None) -> Figure | None:
        """The figure with this id, or None."""
        if id is None:
            return None
        place = self.place_of(id)
        return self.waiting.by_id.get(id) if place < 0 else self.figures[place]

    def everyone_in(self, at: Square) -> list[Figure]:
        """The figures that cover a square, the fallen and the waiting included."""
        return [self.figures[placement.place] for placement in self.positions.on((at,))] + self.waiting.on((at,))

    def standing_in(self, area: Iterable[Square]) -> list[Figure]:
        """The standing figures that cover any of these squares, in roster order, with the waiting last."""
        waiting: list[Figure] = []
        if self.index.anyone_waits:
            area = tuple(area)
            waiting = [figure for figure in self.waiting.on(area) if figure.standing]
        return [self.figures[each.place] for each in self.positions.on(area) if each.standing] + waiting

    def near(self, figure: Figure, reach: int, hostile: bool = False) -> list[Figure]:
        """The other standing figures within `reach` squares, ignoring walls; if `hostile`, only the enemies."""
        placements = self.positions.within(figure.at, figure.size, reach, figure.side if hostile else None, figure.id)
        return [self.figures[placement.place] for placement in placements]

    def enemies(self, figure: Figure) -> list[Figure]:
        """A figure's standing enemies, in roster order."""
        side = figure.side
        return [
            self.figures[placement.place]
            for placement in self.positions.placements
            if placement.standing and opposed(placement.side, side)
        ]

    def room_for(self, figure: Figure, at: Square) -> bool:
        """Whether a figure could stand at a square, clear of walls and of other standing figures."""
        size, id = figure.size, figure.id
        taken = any(
            each.within(at, size, 0) and each.standing and each.id != id for each in self.positions.about(at, size, 0)
        )
        if self.index.anyone_waits and self.floor.body(at, size) & self.waiting.taken:
            taken = taken or any(each.standing and each.id != id for each in self.waiting.on(footprint(at, size)))
        return not taken and self.floor.fits(at, size)
