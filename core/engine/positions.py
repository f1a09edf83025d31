"""The caches of who is there, where they stand and whose turn it is, which scenes share while they stay true."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Final, get_args

from outflank.core.board.squares import Square, close_by, footprint
from outflank.core.engine.hostility import opposed
from outflank.core.engine.profile import Profile
from outflank.core.engine.quick import has_mark, is_able
from outflank.core.model.battle import Battle, Timing
from outflank.core.model.figure import Figure

# Up to this many figures, trying each is quicker than looking up the squares around one. More, when compiled.
FEW: Final = 500 if __file__.endswith((".so", ".pyd")) else 32
_TIMING_BITS: Final = {timing: 1 << number for number, timing in enumerate(get_args(Timing))}
UNKNOWN: Final = -2
NOBODY: Final = -1
LOST_EARLIER: Final = "lost earlier"  # the mark of a figure that an earlier fight left unable


class Placement:
    """The few facts about a figure that questions of position need. `place` is its index in the roster."""

    def __init__(self, figure: Figure, place: int) -> None:
        self.id, self.place, self.side, self.size = figure.id, place, figure.side, figure.size
        self.x, self.y = figure.at
        self.east, self.south = self.x + self.size - 1, self.y + self.size - 1
        self.able = is_able(figure)
        self.standing = self.able or figure.standing

    def within(self, at: Square, size: int, reach: int) -> bool:
        """Whether the figure is within `reach` squares of a footprint, ignoring walls. At 0, whether they overlap."""
        x, y = at
        return (
            self.x - size < x + reach
            and x - reach <= self.east
            and self.y - size < y + reach
            and y - reach <= self.south
        )


class TurnCache:
    """The turn that is under way, in the form that is quickest to ask. Scenes share it while the turn lasts."""

    def __init__(self, battle: Battle) -> None:
        self.fighting, self.turn = battle.fighting, battle.turn
        turn = self.turn
        self._side, self._only, self._skips = (turn.side, turn.only, turn.skips) if turn else ("", (), ())
        self.allows = timings_key(turn.allows) if turn else 0

    def waits_for(self, placement: Placement) -> bool:
        """Whether a figure is able and may act now, as anyone may in set-up."""
        if not placement.able or self.turn is None:
            return placement.able and not self.fighting
        included = placement.id in self._only if self._only else placement.side == self._side
        return included and not (self._skips and placement.id in self._skips)


def timings_key(timings: tuple[Timing, ...]) -> int:
    """Packs some timings into one number, with a bit for each."""
    key = 0
    for timing in timings:
        key |= _TIMING_BITS[timing]
    return key


class Group:
    """The figures of one side that share a `group`, and their losses."""

    def __init__(self, side: str, name: str) -> None:
        self.side, self.name = side, name
        self.places: list[int] = []
        self.down = 0
        self.lost = 0  # down, fled, surrendered or helpless
        self.leader_lost = False
        self.lowest_morale = 0  # or 0 if none of them has a score


def groups_of(figures: tuple[Figure, ...], placements: list[Placement]) -> list[Group]:
    """Sorts figures into their groups, in roster order, without the losses of earlier fights."""
    groups: dict[tuple[str, str], Group] = {}
    for place, figure in enumerate(figures):
        if not placements[place].able and has_mark(figure, LOST_EARLIER):
            continue
        group = groups.get((figure.side, figure.group))
        if group is None:
            group = groups[figure.side, figure.group] = Group(figure.side, figure.group)
        group.places.append(place)
        if not (placements[place].able or figure.escaped):
            group.lost, group.down = group.lost + 1, group.down + figure.down
            group.leader_lost = group.leader_lost or figure.leader
        if figure.morale:
            group.lowest_morale = min(figure.morale, group.lowest_morale or figure.morale)
    return list(groups.values())


NameIndex = dict[str, list[int]]  # for each name of a condition or a mark, the places of the figures that have it


def mark_names(figure: Figure) -> frozenset[str]:
    """The names of a figure's marks."""
    return frozenset([mark.name for mark in figure.marks])


def _reindexed(index: NameIndex, place: int, was: frozenset[str], now: frozenset[str]) -> NameIndex:
    """The index after the figure at one place has changed its names."""
    if was == now:
        return index
    index = index.copy()
    for name in was - now:
        index[name] = [each for each in index[name] if each != place]
    for name in now - was:
        index[name] = sorted([*index.get(name, []), place])
    return index


def _counts_alike(was: Figure, now: Figure) -> bool:
    """Whether a change to a figure leaves its side's able figures and its group's losses as they were."""
    same = was.side == now.side and was.group == now.group and was.leader == now.leader and was.morale == now.morale
    if not same or is_able(was) != is_able(now):
        return False
    return is_able(now) or (was.status == now.status and has_mark(was, LOST_EARLIER) == has_mark(now, LOST_EARLIER))


class RosterCache:
    """Cached answers about the roster, which stay true until a profile or a mark changes, or someone falls."""

    def __init__(self, profiles: list[Profile | None]) -> None:
        self.profiles = profiles
        self.having: NameIndex | None = None
        self.marked: NameIndex | None = None
        self.able: dict[str, list[int]] | None = None
        self.groups: list[Group] | None = None

    def after(self, place: int, was: Figure, now: Figure, profiles: list[Profile | None]) -> RosterCache:
        """A cache for when one figure has changed, with the answers that still hold and the indexes put right."""
        roster = RosterCache(profiles)
        if self.having is not None:
            roster.having = _reindexed(self.having, place, was.conditions, now.conditions)
        if self.marked is not None:
            same = was.marks is now.marks
            roster.marked = self.marked if same else _reindexed(self.marked, place, mark_names(was), mark_names(now))
        if _counts_alike(was, now):
            roster.able, roster.groups = self.able, self.groups
        return roster

    def without_marks(self) -> RosterCache:
        """A cache for when the marks of any number of figures have run out."""
        roster = RosterCache(self.profiles)
        roster.having, roster.able, roster.groups = self.having, self.able, self.groups
        return roster


class _Surrounded:
    """The places of the figures that had `by` or more enemies next to them, when they stood as in `placements`."""

    def __init__(self, placements: list[Placement], by: int, places: list[int]) -> None:
        self.placements, self.by, self.places = placements, by, places


class PositionCache:
    """Cached answers about where figures stand, which last until a profile changes, or one falls, moves or turns."""

    def __init__(
        self,
        placements: list[Placement],
        occupants: dict[Square, tuple[int, ...]] | None = None,
        surrounded: _Surrounded | None = None,
    ) -> None:
        self.placements, self._occupants, self._surrounded = placements, occupants, surrounded
        self._foes: list[int] | None = None
        self._attackers: list[list[Placement] | None] | None = None
        self.ranges: dict[object, Any] | None = None  # where figures can move, by all that the rules said of the move

    @property
    def foes(self) -> list[int]:
        """The roster index of each figure's foe: `NOBODY` if it has none, and `UNKNOWN` until it is asked for."""
        if self._foes is None:
            self._foes = [UNKNOWN] * len(self.placements)
        return self._foes

    @property
    def attackers(self) -> list[list[Placement] | None]:
        """For each figure, the enemies whose foe it is, or None until they are asked for."""
        if self._attackers is None:
            self._attackers = [None] * len(self.placements)
        return self._attackers

    def without_answers(self) -> PositionCache:
        """A cache with the same placements and no answers, for when someone has turned or taken another foe."""
        return PositionCache(self.placements, self._occupants, self._surrounded)

    def with_placement(self, placement: Placement) -> PositionCache:
        """A cache with one figure's placement replaced, and no answers."""
        placements, occupants = self.placements.copy(), self._occupants
        was, placements[placement.place] = placements[placement.place], placement
        if occupants is not None and (was.x != placement.x or was.y != placement.y or was.size != placement.size):
            occupants = occupants.copy()
            for at in footprint((was.x, was.y), was.size):
                if len(there := occupants.pop(at)) > 1:
                    occupants[at] = tuple([place for place in there if place != was.place])
            _enter(occupants, placement)
        return PositionCache(placements, occupants, self._surrounded)

    def about(self, at: Square, size: int, reach: int) -> list[Placement]:
        """The placements within `reach` squares of a footprint, and maybe others, in roster order."""
        return self.placements if len(self.placements) <= FEW or reach > 3 else self.on(close_by(at, size, reach))

    def on(self, area: Iterable[Square]) -> list[Placement]:
        """The placements that cover any of these squares, in roster order."""
        if self._occupants is None and isinstance(area, tuple) and len(area) * len(self.placements) <= 4 * FEW:
            return [placement for placement in self.placements if any(placement.within(at, 1, 0) for at in area)]
        if self._occupants is None:
            self._occupants = {}
            for placement in self.placements:
                _enter(self._occupants, placement)
        occupants = self._occupants
        there = occupants.keys() & area
        if not there:
            return []
        places = {place for square in there for place in occupants[square]}
        return [self.placements[place] for place in sorted(places)]

    def within(
        self, at: Square, size: int, reach: int, enemies_of: str | None = None, but_id: int = -1
    ) -> list[Placement]:
        """The placements of the standing figures within `reach` squares of a footprint, in roster order."""
        west, east, north, south = at[0] - reach, at[0] + size + reach, at[1] - reach, at[1] + size + reach
        found = []
        for placement in self.about(at, size, reach):
            near = north <= placement.south and placement.y < south and west <= placement.east and placement.x < east
            if near and placement.standing and placement.id != but_id:
                if enemies_of is None or opposed(placement.side, enemies_of):
                    found.append(placement)
        return found

    def enemies_beside(self, own: Placement) -> list[Placement]:
        """The standing enemies next to a placement, ignoring walls."""
        return self.within((own.x, own.y), own.size, 1, own.side)

    def surrounded(self, by: int) -> list[int]:
        """The places of the standing figures with `by` or more enemies next to them, ignoring walls.

        Only those who have changed since it was last asked are counted again, with the enemies beside them.
        """
        last, placements = self._surrounded, self.placements
        if last is None or last.by != by:
            places, doubtful = [], set(range(len(placements)))
        elif last.placements is placements:
            return last.places
        else:
            doubtful = set()
            for was, now in zip(last.placements, placements, strict=True):
                if was is not now:
                    doubtful.add(now.place)
                    doubtful.update([each.place for each in self.enemies_beside(was) + self.enemies_beside(now)])
            places = [place for place in last.places if place not in doubtful]
        for place in doubtful:
            if placements[place].standing and len(self.enemies_beside(placements[place])) >= by:
                places.append(place)
        self._surrounded = _Surrounded(placements, by, sorted(places))
        return self._surrounded.places


def _enter(occupants: dict[Square, tuple[int, ...]], placement: Placement) -> None:
    """Adds a placement's place to the occupants of each square that it covers."""
    for at in footprint((placement.x, placement.y), placement.size):
        occupants[at] = (*occupants[at], placement.place) if at in occupants else (placement.place,)
