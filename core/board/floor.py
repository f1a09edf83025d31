"""A map worked into bit masks and caches, for quick questions about walls, room and sight."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from typing import Any, Final

from outflank.core.board.distances import DistanceField
from outflank.core.board.map import Map, Wall
from outflank.core.board.squares import (
    NOWHERE,
    STEPS,
    Mask,
    Square,
    around,
    between,
    centre,
    distance,
    footprint,
    off_ahead,
    shifted,
)
from outflank.core.board.walls import Walls, cells_touched, meets, outline

MOST_CACHED: Final = 20_000  # answers to each kind of question
SMALL: Final = 2500  # squares, under which adding bits one at a time is quickest


def slide(mask: Mask, offset: int) -> Mask:
    """The mask with every square's index changed by an offset."""
    return mask << offset if offset >= 0 else mask >> -offset


@lru_cache(maxsize=4096)
def _cut_by(wall: Wall) -> tuple[tuple[Square, ...], tuple[tuple[Square, int], ...]]:
    """The squares whose centre a wall crosses, and the steps that it stops."""
    solid, cuts = [], set()
    # A step that meets a wall does so in one of its two squares, so these are enough.
    for at in cells_touched(wall):
        here = centre(at)
        if meets(wall, here, here):
            solid.append(at)
        for facing, (dx, dy) in enumerate(STEPS):
            if meets(wall, here, (here[0] + dx, here[1] + dy)):
                cuts |= {(at, facing), (shifted(at, facing), (facing + 4) % 8)}
    return tuple(solid), tuple(cuts)


def indices(mask: Mask) -> list[int]:
    """The positions of the bits that are set in a mask, lowest first."""
    found, index = [], -1
    for byte in mask.to_bytes(mask.bit_length() + 7 >> 3, "little"):
        while byte:
            found.append(index + (byte & -byte).bit_length())
            byte &= byte - 1
        index += 8
    return found


def _footprint_key(at: Square, size: int) -> int:
    """A footprint on or near the map as one number of 24 bits, which is quicker to look up than a tuple."""
    return ((at[0] & 2047) << 11 | at[1] & 2047) << 2 | size


def _make_room(kept: dict[Any, Any], most: int) -> None:
    """Empties a cache if it is full."""
    if len(kept) >= most:
        kept.clear()


class StepMasks:
    """Where a footprint of one size can be, and where it can step from, each way."""

    def __init__(self, room: Mask, ways: tuple[Mask, ...]) -> None:
        self.room, self.ways = room, ways
        self.n, self.ne, self.e, self.se, self.s, self.sw, self.w, self.nw = n, ne, e, se, s, sw, w, nw = ways
        self.onward: list[Mask] = []  # from each square of a small map, once it has been asked
        self.narrows = n & ~(nw | ne) | e & ~(ne | se) | s & ~(se | sw) | w & ~(sw | nw)


class Floor:
    """Answers questions about one map: where a footprint fits, where it can step, and what it can see."""

    def __init__(self, plan: Map) -> None:
        self.map = plan
        self.width, self.height = plan.width, plan.height
        self.offsets = tuple(dx + dy * plan.width for dx, dy in STEPS)
        shut = [door.wall for door in plan.doors if not door.open]
        self.walls = Walls([*plan.walls, *shut, *(wall for area in plan.rock for wall in outline(area))])
        self.rock = frozenset(at for area in plan.rock for at in plan.squares(area))
        self.levels = {at: height.level for height in plan.heights for at in plan.squares(height.area)}
        self.cover = {at: cover.penalty for cover in plan.cover for at in plan.squares(cover.area)}
        self._cut: set[tuple[Square, int]] = set()
        self._solid = set(self.rock)
        self._find_cuts()
        self._by_size: list[StepMasks | None] = [None] * 4
        self.clear = lru_cache(maxsize=MOST_CACHED)(self.walls.clear)
        self._bits: list[Mask] = [0] * (plan.width * plan.height) if plan.width * plan.height <= SMALL else []
        self._joins = [-1] * (plan.width * plan.height)
        self._seen: dict[int, bool] = {}
        self._gaps: dict[int, tuple[Square, ...]] = {}
        self._besides: dict[int, tuple[Square, ...]] = {}
        self._touches: dict[int, tuple[tuple[float, Mask], ...]] = {}
        self._fields: dict[tuple[int, Mask, Mask], DistanceField] = {}
        self._exits: Mask | None = None
        self._rough = self.mask({at for area in plan.rough for at in plan.squares(area)})

    def _find_cuts(self) -> None:
        """Finds the squares that walls run through, and the steps that they stop."""
        for wall in self.walls.all:
            # Most walls are one of a few shapes in different places.
            x, y = (int(wall[0]), int(wall[1])) if all(number == int(number) for number in wall) else (0, 0)
            solid, cuts = _cut_by((wall[0] - x, wall[1] - y, wall[2] - x, wall[3] - y))
            self._solid.update((across + x, down + y) for across, down in solid)
            self._cut.update([((across + x, down + y), facing) for (across, down), facing in cuts])

    def index(self, at: Square) -> int:
        """A square's number, counting row by row, or −1 if it is off the map."""
        x, y = at
        return y * self.width + x if 0 <= x < self.width and 0 <= y < self.height else -1

    def bit(self, at: Square) -> Mask:
        """The mask of one square, which is empty off the map."""
        index = self.index(at)
        if index < 0:
            return 0
        if not self._bits:  # a bit is as long as the map is large, so those of a large one are not kept
            return 1 << index
        bit = self._bits[index]
        if not bit:
            bit = self._bits[index] = 1 << index
        return bit

    def has(self, mask: Mask, at: Square) -> bool:
        """Whether a square is in a mask."""
        return bool(mask and mask & self.bit(at))

    def body(self, at: Square, size: int) -> Mask:
        """The mask of a footprint."""
        return self.bit(at) if size == 1 else self.mask(footprint(at, size))

    def mask(self, squares: Iterable[Square]) -> Mask:
        """The mask of those of some squares that are on the map."""
        width, height, mask = self.width, self.height, NOWHERE
        if width * height <= SMALL:
            for at in squares:
                mask |= self.bit(at)
            return mask
        bits = bytearray(width * height // 8 + 1)
        for x, y in squares:
            if 0 <= x < width and 0 <= y < height:
                index = y * width + x
                bits[index >> 3] |= 1 << (index & 7)
        return int.from_bytes(bits, "little")

    def squares(self, mask: Mask) -> list[Square]:
        """The squares in a mask, row by row."""
        return [(index % self.width, index // self.width) for index in indices(mask)]

    def by_distance(self, mask: Mask, start: Square, most: int) -> list[Square]:
        """The `most` squares of a mask that are nearest to `start`, or for −1 the furthest. Ties go row by row."""
        width, area, ranks = self.width, self.width * self.height, indices(mask)
        for place in range(len(ranks)):
            index = ranks[place]
            across, down = abs(index % width - start[0]), abs(index // width - start[1])
            ranks[place] = (across * across + down * down) * area + index
        return self.ranked(ranks, most)

    def ranked(self, ranks: list[int], most: int) -> list[Square]:
        """The squares with the `most` lowest ranks, or for −1 the one with the highest.

        Each rank is a measure times the map's area, plus a square's index. That is quicker than a sort by key.
        """
        area, found, last = self.width * self.height, [], -1
        for _ in range(min(abs(most), len(ranks))):
            best = -1
            for rank in ranks:
                if rank > last and (best < 0 or (rank < best) == (most > 0)):
                    best = rank
            found.append((best % self.width, best % area // self.width))
            last = best
        return found

    def spread(self, front: Mask, size: int) -> tuple[Mask, Mask]:
        """Where one step leads from any of these squares: straight, and on a diagonal."""
        way, row = self._step_masks(size), self.width
        straight = (front & way.n) >> row | (front & way.e) << 1 | (front & way.s) << row | (front & way.w) >> 1
        up = (front & way.ne) >> row - 1 | (front & way.nw) >> row + 1
        return straight, up | (front & way.se) << row + 1 | (front & way.sw) << row - 1

    def onward(self, at: Square, size: int) -> Mask:
        """Where one step leads from this square."""
        index, known = self.index(at), self._step_masks(size).onward
        found = known[index] if 0 <= index < len(known) else NOWHERE
        if not found:
            straight, diagonal = self.spread(self.bit(at), size)
            found = straight | diagonal
            if 0 <= index < len(known):
                known[index] = found
        return found

    def field(self, size: int, goals: Mask, rough: Mask = NOWHERE) -> DistanceField:
        """The distances from some goals for a footprint of one size, which are cached."""
        found = self._fields.get((size, goals, rough))
        if found is None:
            _make_room(self._fields, max(16, 200_000 // (self.width * self.height + 100)))
            found = self._fields[size, goals, rough] = DistanceField(self, size, goals, rough=rough)
        return found

    def in_sight(self, a: Square, a_size: int, b: Square, b_size: int) -> bool:
        """Whether no wall lies between the centres of two footprints."""
        if not self.walls.all:
            return True
        one, other = _footprint_key(a, a_size), _footprint_key(b, b_size)
        key = max(one, other) << 24 | min(one, other)  # sight goes both ways, so one answer serves for two
        found = self._seen.get(key)
        if found is None:
            _make_room(self._seen, 2 * MOST_CACHED)
            found = self._seen[key] = self.walls.clear(centre(a, a_size), centre(b, b_size))
        return found

    def beside(self, at: Square, size: int, apart: int, other_size: int) -> tuple[Square, ...]:
        """Where another footprint fits that is exactly so many squares from this one."""
        key = (apart << 2 | other_size) << 24 | _footprint_key(at, size)
        found = self._besides.get(key)
        if found is None:
            _make_room(self._besides, MOST_CACHED // 10)
            found = self._besides[key] = tuple(
                there
                for there in around(at, size, apart, other_size)
                if distance(there, other_size, at, size) == apart and self.fits(there, other_size)
            )
        return found

    def touching(self, at: Square, size: int, facing: int, other_size: int) -> tuple[tuple[float, Mask], ...]:
        """Each place next to a footprint with no wall between, as its angle off the facing and its bit."""
        key = (facing << 2 | other_size) << 24 | _footprint_key(at, size)
        found = self._touches.get(key)
        if found is None:
            _make_room(self._touches, MOST_CACHED // 10)
            found = self._touches[key] = tuple(
                (off_ahead(centre(at, size), facing, centre(there, other_size)), self.bit(there))
                for there in self.beside(at, size, 1, other_size)
                if self.adjacent(at, size, there, other_size)
            )
        return found

    def gaps_between(self, a: Square, a_size: int, b: Square, b_size: int) -> tuple[Square, ...]:
        """The squares that a blow can cross to a footprint two squares off."""
        key = _footprint_key(a, a_size) << 24 | _footprint_key(b, b_size)
        found = self._gaps.get(key)
        if found is None:
            _make_room(self._gaps, MOST_CACHED)
            found = self._gaps[key] = tuple(
                gap
                for mine, theirs in product(footprint(a, a_size), footprint(b, b_size))
                if distance(mine, 1, theirs, 1) == 2 and self.in_sight(mine, 1, theirs, 1)
                for gap in between(mine, theirs)
                if self.joined(mine, gap) and self.joined(gap, theirs)
            )
        return found

    def open(self, at: Square) -> bool:
        """Whether a square can be stood in: on the map, not rock, and with no wall through its centre."""
        return self.joined(at, at)

    def joined(self, a: Square, b: Square) -> bool:
        """Whether two open squares are the same, or touch with no wall between."""
        index, across, down = self.index(a), b[0] - a[0], b[1] - a[1]
        if index < 0 or not (-1 <= across <= 1 and -1 <= down <= 1):
            return False
        joins = self._joins[index]
        if joins < 0:
            joins = self._joins[index] = self._joined_to(a)
        return joins >> 3 * down + across + 4 & 1 == 1

    def _joined_to(self, at: Square) -> int:
        """A bit for each of the nine squares around and under it, row by row."""
        if at in self._solid:
            return 0
        found = 1 << 4
        for facing, (across, down) in enumerate(STEPS):
            there = shifted(at, facing)
            if self.index(there) >= 0 and there not in self._solid and (at, facing) not in self._cut:
                found |= 1 << 3 * down + across + 4
        return found

    def adjacent(self, a: Square, a_size: int, b: Square, b_size: int) -> bool:
        """Whether two footprints touch somewhere with no wall between."""
        if a_size == 1 == b_size:
            return self.joined(a, b)
        return any(self.joined(mine, theirs) for mine in footprint(a, a_size) for theirs in footprint(b, b_size))

    def overlapping(self, mask: Mask, size: int) -> Mask:
        """The top-left squares from which a footprint would cover part of `mask`."""
        if size == 1:
            return mask
        covered = NOWHERE
        for dx, dy in footprint((0, 0), size):
            covered |= mask >> (dx + dy * self.width)
        return covered

    def rough(self, size: int) -> Mask:
        """The top-left squares where a footprint is on rough ground."""
        return self.overlapping(self._rough, size)

    def room(self, size: int) -> Mask:
        """The top-left squares where a footprint fits."""
        return self._step_masks(size).room

    def ways(self, size: int) -> tuple[Mask, ...]:
        """For each facing, the top-left squares from which a footprint can step that way."""
        return self._step_masks(size).ways

    def narrows(self, size: int) -> Mask:
        """The squares with a way on that has a wall on both sides, as in a doorway."""
        return self._step_masks(size).narrows

    def fits(self, at: Square, size: int) -> bool:
        """Whether a footprint is on the map, and clear of walls and rock."""
        return self.joined(at, at) if size == 1 else self.has(self.room(size), at)

    @property
    def exits(self) -> Mask:
        """Marked exits, and squares on the map's edge with no wall on their outer side."""
        if self._exits is None:
            self._exits = self._find_exits()
        return self._exits

    def _find_exits(self) -> Mask:
        plan = self.map
        edges = [((x, y), way) for x in range(plan.width) for y, way in ((0, 0), (plan.height - 1, 4))]
        edges += [((x, y), way) for y in range(plan.height) for x, way in ((0, 6), (plan.width - 1, 2))]
        marked = [at for area in plan.exits for at in plan.squares(area)]
        return self.mask([*marked, *(at for at, way in edges if (at, way) not in self._cut)]) & self.room(1)

    def can_step(self, at: Square, size: int, facing: int) -> bool:
        """Whether walls let a footprint take one step in a direction."""
        return self.has(self.ways(size)[facing % 8], at)

    def level(self, at: Square, size: int = 1) -> int:
        """The height of the highest square of a footprint."""
        return max(self.levels.get(square, 0) for square in footprint(at, size)) if self.levels else 0

    def _step_masks(self, size: int) -> StepMasks:
        """The step masks for a footprint of one size."""
        found = self._by_size[size]
        if found is None:
            found = self._by_size[size] = self._small_step_masks() if size == 1 else self._large_step_masks(size)
            found.onward = [NOWHERE] * len(self._bits)
        return found

    def _small_step_masks(self) -> StepMasks:
        width, height = self.width, self.map.height
        room = ((1 << width * height) - 1) & ~self.mask(self._solid)
        edge = {dx: self.mask((x, y) for y in range(height)) for dx, x in ((-1, 0), (1, width - 1))}
        stopped: list[list[Square]] = [[] for _ in STEPS]
        for at, way in self._cut:
            stopped[way].append(at)
        ways = []
        for facing, (dx, _) in enumerate(STEPS):
            cut = self.mask(stopped[facing])
            ways.append(room & slide(room, -self.offsets[facing]) & ~cut & ~edge.get(dx, NOWHERE))
        return StepMasks(room, tuple(ways))

    def _large_step_masks(self, size: int) -> StepMasks:
        room, small_ways = self.room(1), self.ways(1)
        body = footprint((0, 0), size)
        ways = [room] * 8
        for part in body:
            for facing in range(8):
                way = small_ways[facing] >> (part[0] + part[1] * self.width)
                ways[facing] &= way
                if shifted(part, facing) in body:
                    room &= way
        return StepMasks(room, tuple(ways[n] & room & slide(room, -self.offsets[n]) for n in range(8)))


@lru_cache(maxsize=16)
def floor_of(plan: Map) -> Floor:
    """The floor of a map, which equal maps share."""
    return Floor(plan)
