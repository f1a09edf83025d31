"""The figures that are in no fight. A scene keeps them apart, so that however many there are, a step costs no more."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import Any, Final, TypeVar

from outflank.core.board.floor import Floor
from outflank.core.board.map import Map
from outflank.core.board.sight_bounds import maybe_in_sight
from outflank.core.board.squares import NOWHERE, Mask, Square
from outflank.core.engine.caches import CACHES
from outflank.core.engine.hostility import opposed
from outflank.core.model.figure import Figure

T = TypeVar("T")
MOST_VIEWPOINTS: Final = 20_000


class Waiting:
    """The waiting figures of a battle, with answers that last until one of them or the map changes."""

    def __init__(self, figures: tuple[Figure, ...], floor: Floor) -> None:
        self.figures, self._floor = figures, floor
        self.by_id = {figure.id: figure for figure in figures}
        self._occupants: dict[Square, list[Figure]] = {}
        for figure in figures:
            for at in figure.squares:
                self._occupants.setdefault(at, []).append(figure)
        self.taken = floor.mask([at for figure in figures if figure.standing for at in figure.squares])
        self._overlooked: Mask | None = None
        self._in_line: dict[tuple[Square, int], list[Figure]] = {}
        self._blocking: dict[str, Mask] = {}
        self._memo: dict[object, Any] = {}

    def remembered(self, work: Callable[..., T], *about: Hashable) -> T:
        """Calls `work(figures, *about)` once, and caches the result."""
        key = (work, about)
        if key not in self._memo:
            self._memo[key] = work(self.figures, *about)
        found: T = self._memo[key]
        return found

    def blocking(self, side: str) -> Mask:
        """The squares of those who would bar the way to a figure of this side."""
        if not self.figures:
            return NOWHERE
        found = self._blocking.get(side)
        if found is None:
            enemies = [each for each in self.figures if each.fit and opposed(each.side, side)]
            found = self._blocking[side] = self._floor.mask([at for each in enemies for at in each.squares])
        return found

    def on(self, area: Iterable[Square]) -> list[Figure]:
        """The figures that cover any of these squares, the fallen included."""
        found = {figure.id: figure for at in area for figure in self._occupants.get(at, [])}
        return [found[id] for id in sorted(found)]

    def in_line_with(self, at: Square, size: int) -> list[Figure]:
        """The standing figures that no wall hides from a footprint, whatever the light."""
        found = self._in_line.get((at, size))
        if found is None:
            if len(self._in_line) >= MOST_VIEWPOINTS:
                self._in_line.clear()
            found = self._in_line[at, size] = self._looked_for(at, size)
        return found

    def _looked_for(self, at: Square, size: int) -> list[Figure]:
        """Works out `in_line_with` without the cache."""
        floor = self._floor
        if self._overlooked is None:
            self._overlooked = maybe_in_sight(floor, self.taken)
        body = floor.body(at, size)
        if not body & self._overlooked:
            return []
        near = self.on(floor.squares(maybe_in_sight(floor, body) & self.taken))
        return [each for each in near if each.standing and floor.in_sight(at, size, each.at, each.size)]


_NOBODY: Final = Waiting((), Floor(Map(1, 1)))


@lru_cache(maxsize=16)
def _kept(identities: tuple[int, ...], floor: Floor) -> list[Waiting]:
    """A list that holds the `Waiting` of these very figures, once there is one. It keeps their identities valid."""
    return []


def waiting_of(figures: tuple[Figure, ...], floor: Floor) -> Waiting:
    """The `Waiting` for these figures, with the answers that earlier scenes have worked out."""
    if not figures:
        return _NOBODY
    # Comparing figures field by field would cost as much as a step.
    kept = _kept(tuple(map(id, figures)), floor) if CACHES.on else []
    if not kept:
        kept.append(Waiting(figures, floor))
    return kept[0]


class RosterIndex:
    """Where each of a battle's figures is to be found. Scenes share it until one comes, goes, wakes or waits."""

    def __init__(self, figures: tuple[Figure, ...], floor: Floor) -> None:
        self.waiting = waiting_of(tuple([figure for figure in figures if figure.waiting]), floor)
        # For each place in the fight's roster, the index in the battle's.
        self.slots = [slot for slot, figure in enumerate(figures) if not figure.waiting]
        self.places = {figures[slot].id: place for place, slot in enumerate(self.slots)}  # by id
        self.anyone_waits = len(self.slots) < len(figures)

    def in_fight(self, figures: tuple[Figure, ...]) -> tuple[Figure, ...]:
        """Those of the battle's figures that are not waiting."""
        return tuple([figures[slot] for slot in self.slots]) if self.anyone_waits else figures
