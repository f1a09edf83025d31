"""A map compiled for quick questions. Sets of squares are integers, one bit a square."""

from collections.abc import Iterable
from functools import cached_property, lru_cache, partial
from itertools import product

from outflank.core.board.fields import Field
from outflank.core.board.map import Map, Wall
from outflank.core.board.squares import STEPS, Square, around, between, centre, distance, footprint, off_ahead, shifted
from outflank.core.board.walls import Walls, cells_touched, meets, outline

KEPT = 20_000  # answers to each kind of question
SMALL = 2500  # squares, under which adding bits one at a time is quickest
DIRECTION = {step: facing for facing, step in enumerate(STEPS)}


def slide(mask: int, offset: int) -> int:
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


class Floor:
    def __init__(self, plan: Map) -> None:
        self.map = plan
        self.width = plan.width
        self.offsets = tuple(dx + dy * plan.width for dx, dy in STEPS)
        shut = [door.wall for door in plan.doors if not door.open]
        self.walls = Walls([*plan.walls, *shut, *(wall for area in plan.rock for wall in outline(area))])
        self.rock = frozenset(at for area in plan.rock for at in plan.squares(area))
        self.levels = {at: height.level for height in plan.heights for at in plan.squares(height.area)}
        self.cover = {at: cover.penalty for cover in plan.cover for at in plan.squares(cover.area)}
        self._cut: set[tuple[Square, int]] = set()
        self._solid = set(self.rock)
        self._find_cuts()
        self._by_size: dict[int, tuple[int, tuple[int, ...]]] = {}
        self.clear = lru_cache(maxsize=KEPT)(self.walls.clear)
        self.joined = lru_cache(maxsize=KEPT)(self._joined)
        self.gaps_between = lru_cache(maxsize=KEPT)(self._gaps_between)
        self.beside = lru_cache(maxsize=KEPT // 10)(self._beside)
        self.touching = lru_cache(maxsize=KEPT // 10)(self._touching)
        self.field = lru_cache(maxsize=max(16, 100_000 // (plan.width * plan.height + 100)))(partial(Field, self))
        # A bit is as long as the map is large.
        self.bit = lru_cache(maxsize=100_000_000 // (plan.width * plan.height + 2000))(self._bit)
        self._rough = self.mask({at for area in plan.rough for at in plan.squares(area)})

    def _find_cuts(self) -> None:
        for wall in self.walls.all:
            # Most walls are one of a few shapes in different places.
            x, y = (int(wall[0]), int(wall[1])) if all(number == int(number) for number in wall) else (0, 0)
            solid, cuts = _cut_by((wall[0] - x, wall[1] - y, wall[2] - x, wall[3] - y))
            self._solid.update((across + x, down + y) for across, down in solid)
            self._cut.update([((across + x, down + y), facing) for (across, down), facing in cuts])

    def _bit(self, at: Square) -> int:
        return 1 << (at[1] * self.width + at[0]) if self.map.holds(at) else 0

    def mask(self, squares: Iterable[Square]) -> int:
        width, height, mask = self.width, self.map.height, 0
        if width * height <= SMALL:
            for bit in map(self.bit, squares):
                mask |= bit
            return mask
        bits = bytearray(width * height // 8 + 1)
        for x, y in squares:
            if 0 <= x < width and 0 <= y < height:
                index = y * width + x
                bits[index >> 3] |= 1 << (index & 7)
        return int.from_bytes(bits, "little")

    def squares(self, mask: int) -> list[Square]:
        """Row by row."""
        found = []
        digits = bin(mask)[:1:-1]
        index = digits.find("1")
        while index >= 0:
            found.append((index % self.width, index // self.width))
            index = digits.find("1", index + 1)
        return found

    def spread(self, front: int, size: int) -> tuple[int, int]:
        """Where one step leads from any of these squares: straight, and on a diagonal."""
        (n, ne, e, se, s, sw, w, nw), row = self._compiled(size)[1], self.width
        return (
            (front & n) >> row | (front & e) << 1 | (front & s) << row | (front & w) >> 1,
            (front & ne) >> row - 1 | (front & se) << row + 1 | (front & sw) << row - 1 | (front & nw) >> row + 1,
        )

    def _beside(self, at: Square, size: int, apart: int, other_size: int) -> tuple[Square, ...]:
        """Where another footprint fits that is exactly so many squares from this one."""
        return tuple(
            there
            for there in around(at, size, apart, other_size)
            if distance(there, other_size, at, size) == apart and self.fits(there, other_size)
        )

    def _touching(self, at: Square, size: int, facing: int, other_size: int) -> tuple[tuple[float, int], ...]:
        """Each place next to a footprint with no wall between, as its angle off the facing and its bit."""
        return tuple(
            (off_ahead(centre(at, size), facing, centre(there, other_size)), self.bit(there))
            for there in self.beside(at, size, 1, other_size)
            if self.adjacent(at, size, there, other_size)
        )

    def _gaps_between(self, a: Square, a_size: int, b: Square, b_size: int) -> tuple[Square, ...]:
        """The squares that a blow can cross to a footprint two squares off."""
        return tuple(
            gap
            for mine, theirs in product(footprint(a, a_size), footprint(b, b_size))
            if distance(mine, 1, theirs, 1) == 2 and self.clear(centre(mine), centre(theirs))
            for gap in between(mine, theirs)
            if self.joined(mine, gap) and self.joined(gap, theirs)
        )

    def open(self, at: Square) -> bool:
        """Whether a square can be stood in: on the map, not rock, and with no wall through its centre."""
        return self.map.holds(at) and at not in self._solid

    def _joined(self, a: Square, b: Square) -> bool:
        """Whether two open squares are the same, or touch with no wall between."""
        facing = DIRECTION.get((b[0] - a[0], b[1] - a[1]))
        touching = a == b or (facing is not None and (a, facing) not in self._cut)
        return touching and self.open(a) and self.open(b)

    def adjacent(self, a: Square, a_size: int, b: Square, b_size: int) -> bool:
        """Whether two footprints touch somewhere with no wall between."""
        if a_size == 1 == b_size:
            return self.joined(a, b)
        return any(self.joined(*pair) for pair in product(footprint(a, a_size), footprint(b, b_size)))

    def overlapping(self, mask: int, size: int) -> int:
        """The top-left squares from which a footprint would cover part of `mask`."""
        if size == 1:
            return mask
        covered = 0
        for dx, dy in footprint((0, 0), size):
            covered |= mask >> (dx + dy * self.width)
        return covered

    def rough(self, size: int) -> int:
        return self.overlapping(self._rough, size)

    def room(self, size: int) -> int:
        """The top-left squares where a footprint fits."""
        return self._compiled(size)[0]

    def ways(self, size: int) -> tuple[int, ...]:
        """For each facing, the top-left squares from which a footprint can step that way."""
        return self._compiled(size)[1]

    def narrows(self, size: int) -> int:
        """Where there is a way on with a wall on both hands."""
        n, ne, e, se, s, sw, w, nw = self.ways(size)
        return n & ~(nw | ne) | e & ~(ne | se) | s & ~(se | sw) | w & ~(sw | nw)

    def fits(self, at: Square, size: int) -> bool:
        return bool(self.room(size) & self.bit(at))

    @cached_property
    def exits(self) -> int:
        """Marked exits, and squares on the map's edge with no wall on their outer side."""
        plan = self.map
        edges = [((x, y), way) for x in range(plan.width) for y, way in ((0, 0), (plan.height - 1, 4))]
        edges += [((x, y), way) for y in range(plan.height) for x, way in ((0, 6), (plan.width - 1, 2))]
        marked = [at for area in plan.exits for at in plan.squares(area)]
        return self.mask([*marked, *(at for at, way in edges if (at, way) not in self._cut)]) & self.room(1)

    def can_step(self, at: Square, size: int, facing: int) -> bool:
        return bool(self.ways(size)[facing % 8] & self.bit(at))

    def level(self, at: Square, size: int = 1) -> int:
        return max(self.levels.get(square, 0) for square in footprint(at, size)) if self.levels else 0

    def _compiled(self, size: int) -> tuple[int, tuple[int, ...]]:
        if size not in self._by_size:
            self._by_size[size] = self._compile_small() if size == 1 else self._compile_large(size)
        return self._by_size[size]

    def _compile_small(self) -> tuple[int, tuple[int, ...]]:
        width, height = self.width, self.map.height
        room = ((1 << width * height) - 1) & ~self.mask(self._solid)
        edge = {dx: self.mask((x, y) for y in range(height)) for dx, x in ((-1, 0), (1, width - 1))}
        ways = []
        for facing, (dx, _) in enumerate(STEPS):
            cut = self.mask(at for at, way in self._cut if way == facing)
            ways.append(room & slide(room, -self.offsets[facing]) & ~cut & ~edge.get(dx, 0))
        return room, tuple(ways)

    def _compile_large(self, size: int) -> tuple[int, tuple[int, ...]]:
        room, small_ways = self._compiled(1)
        body = footprint((0, 0), size)
        ways = [-1] * 8
        for part in body:
            for facing in range(8):
                way = small_ways[facing] >> (part[0] + part[1] * self.width)
                ways[facing] &= way
                if shifted(part, facing) in body:
                    room &= way
        return room, tuple(way & room & slide(room, -offset) for way, offset in zip(ways, self.offsets, strict=True))


@lru_cache(maxsize=16)
def floor_of(plan: Map) -> Floor:
    return Floor(plan)
