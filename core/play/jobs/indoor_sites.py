"""Maps under a roof: a cave, a hall and a small level."""

from itertools import pairwise, product

from outflank.core.board.map import Area, Door, Label, Stairs
from outflank.core.board.squares import Square
from outflank.core.play.jobs.ground import WIDTH, Ground, Post, Site, blob, block, trail
from outflank.core.play.jobs.seeded import SeededRandom

CELL = 9  # squares a side that each room of a level has to itself
# The cells of a level's way in and its three stocked rooms. The other two cells are side rooms.
_WAYS = (
    ((0, 0), (1, 0), (1, 1), (2, 1)),
    ((0, 1), (1, 1), (1, 0), (2, 0)),
    ((0, 0), (1, 0), (2, 0), (2, 1)),
    ((0, 1), (1, 1), (2, 1), (2, 0)),
    ((0, 0), (0, 1), (1, 1), (2, 1)),
    ((0, 1), (0, 0), (1, 0), (2, 0)),
)


def cave(rng: SeededRandom) -> Site:
    """A mouth, a throat and a great chamber with a ledge and a pool. A crawl too small for a beast leads round."""
    ground, y, side = Ground(outdoors=False), rng.between(7, 9), rng.pick((-1, 1))
    grotto, pool = (rng.between(8, 10), 8 + 6 * side), (16, y - 4 * side)
    ground.clear(blob(rng, (3, y), 3.4, 3.6) | blob(rng, (18, y), 6, 5.4) | blob(rng, grotto, 2.4, 1.4))
    ground.clear(trail(rng, [(3, y + 2 * side), (4, grotto[1]), grotto, (14, grotto[1]), (16, y + 3 * side)], 1))
    ground.clear(trail(rng, [(21, y), (WIDTH - 2, y - 3 * side)], 2))
    for across, down in ((15, 3 * side), (19, -3 * side), (rng.between(18, 20), 3 * side)):
        ground.fill({(across, y + down)})
    ground.clear(block(0, y - 1, 18, 3) | blob(rng, (rng.between(8, 10), y - side), 1.6, 1.6))
    ground.lift(blob(rng, (22, y), 3.4, 4), 1)
    ground.lay("water", water := blob(rng, pool, 2.2, 1.6))
    ground.lift(water, -1)
    ground.lay("rubble", fall := blob(rng, (13, y + 2 * side), 1.4, 1.1) | blob(rng, grotto, 1.2, 1))
    ground.shelter(fall)
    post = Post((17, y - 1), [(15, y), (16, y + 2), (16, y - 2)], [(21, y)])
    plan = ground.finished(front := (5, y))
    return Site(plan, ground.zone(block(0, y - 4, 7, 9)), front, (post,))


def hall(rng: SeededRandom) -> Site:
    """A porch, a pillared nave and a dais, with a gallery down one side and a passage that comes out by the throne."""
    ground, y, side = Ground(outdoors=False), 8, rng.pick((-1, 1))
    ground.clear(block(0, y - 1, 9, 3) | block(1, y - 3, 6, 7) | block(8, y - 4, 16, 9) | block(24, y, 2, 1))
    passage, exit_at = y + 6 * side, rng.between(16, 18)
    ground.clear(trail(rng, [(4, y + 3 * side), (4, passage), (exit_at, passage), (exit_at, y + 4 * side)], 1))
    ground.clear(block(9, passage - (side < 0), 4, 2))
    edge = y + 5 if side > 0 else y - 4
    ground.doors.append(Door((exit_at, edge, exit_at + 1, edge), open=True))
    row = y - 6 * side - (side < 0)
    ground.clear(gallery := block(11, row, 8, 2))
    ground.lift(gallery, 1)
    ground.shelter(block(11, y - 5 * side, 8, 1))
    ground.fill(set(product(range(10, 19, rng.pick((3, 4))), (y - 3, y + 3))))
    ground.lift(block(20, y - 4, 4, 9) | block(24, y, 2, 1), 1)
    ground.stairs.append(Stairs((19, y - 1, 1, 3), "W"))
    ground.lay("rubble", fall := blob(rng, (rng.between(10, 13), y + 2 * side), 1.3, 1.1))
    ground.shelter(fall)
    post = Post(
        (20, y), [(16, y), (16, y + 1), (16, y - 1), (17, y + 2), (17, y - 2)], [(16, y - 5 * side), (20, y + 2)]
    )
    plan = ground.finished(front := (6, y))
    return Site(plan, ground.zone(block(0, y - 3, 8, 7)), front, (post,))


def _middle(room: Area) -> Square:
    return room[0] + room[2] // 2, room[1] + room[3] // 2


def _join(ground: Ground, rng: SeededRandom, near: Area, far: Area) -> Square:
    """Digs a 10 ft passage between rooms in neighbouring cells, with a door at the far one. Returns the way in."""
    axis = 0 if near[0] // CELL != far[0] // CELL else 1
    first, second = sorted((near, far), key=lambda room: room[axis])
    start, end = first[axis] + first[axis + 2], second[axis]
    other = 1 - axis
    lane = rng.between(
        max(near[other], far[other]) + 1, min(near[other] + near[other + 2], far[other] + far[other + 2]) - 3
    )
    door, onward = (end, 1) if far is second else (start, -1)
    ground.clear(block(lane, start, 2, end - start) if axis else block(start, lane, end - start, 2))
    ground.doors.append(Door((lane, door, lane + 2, door) if axis else (door, lane, door, lane + 2)))
    inside = door - (onward < 0)
    return (lane, inside) if axis else (inside, lane)


def _furnish(ground: Ground, rng: SeededRandom, room: Area, feature: str) -> None:
    left, top, across, down = room
    x, y = _middle(room)
    if feature == "pillars":
        ground.fill(set(product((left, left + across - 1), (top, top + down - 1))) | {(x, y)})
    elif feature == "pool":
        ground.lay("water", pool := block(x - 1, y - 1, 2, 2))
        ground.lift(pool, -1)
    elif feature == "rubble":
        ground.lay("rubble", fall := blob(rng, (x, y), 1.4, 1.2))
        ground.shelter(fall)
    elif feature == "dais":
        ground.lift(block(x - 1, y - 1, 3, 3), 1)


def level(rng: SeededRandom) -> Site:
    """Six rooms. Three that are stocked lie one behind another, and two empty ones open off the way."""
    ground, way = Ground(outdoors=False, width=3 * CELL, height=2 * CELL), rng.pick(_WAYS)
    rooms: dict[Square, Area] = {}
    for cell in product(range(3), range(2)):
        across, down = (7, 7) if cell == way[-1] else (rng.between(6, 7), rng.between(6, 7))
        if cell not in way:
            across = down = 5
        left, top = (
            CELL * at + 1 + rng.between(0, min(1, 7 - size)) for at, size in zip(cell, (across, down), strict=True)
        )
        rooms[cell] = left, top, across, down
        ground.clear(block(*rooms[cell]))
    ways_in = [_join(ground, rng, rooms[near], rooms[far]) for near, far in pairwise(way)]
    joined = list(way)
    while left_over := [cell for cell in rooms if cell not in joined]:
        # A side room opens off the earliest room that it touches, so that it is no way round any foes.
        near, far = next((a, b) for a in joined for b in left_over if abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1)
        _join(ground, rng, rooms[near], rooms[far])
        joined.append(far)
    features = ["stair", *rng.shuffled(("pillars", "pool", "rubble"))[:2], "dais", "side", "side"]
    for number, (cell, feature) in enumerate(zip(joined, features, strict=True), 1):
        _furnish(ground, rng, rooms[cell], feature)
        ground.labels.append(Label((rooms[cell][0] + 1, rooms[cell][1] + 1), str(number), secret=True))
    posts = []
    for number, (cell, (door_x, door_y)) in enumerate(zip(way[1:], ways_in, strict=True), 2):
        x, y = _middle(rooms[cell])
        back = x + max(-2, min(2, x - door_x)), y + max(-2, min(2, y - door_y))
        posts.append(Post((x, y), [(x, y)], [back], f"Room {number}"))
    left, top, across, down = entry = rooms[way[0]]
    ground.stairs.append(Stairs(stair := (0, top + down // 2 - 1, left, 2), "E"))
    ground.clear(block(*stair))
    plan = ground.finished(front := (left + across - 2, top + down // 2))
    keys = tuple((f"Room {number}", feature) for number, feature in enumerate(features, 1))
    return Site(plan, ground.zone(block(*entry) | block(*stair)), front, tuple(posts), largest=2, space=13, keys=keys)
