"""Maps under the sky. Each is built round the one thing that the fight is about, with the party to the west."""

from outflank.core.board.map import Label, Stairs
from outflank.core.board.squares import Square
from outflank.core.play.jobs.ground import HEIGHT, WIDTH, Ground, Post, Site, Squares, blob, block, meander
from outflank.core.play.jobs.seeded import SeededRandom


def _road(rows: list[int]) -> Squares:
    """A way from west to east that is three squares wide, even where it bends."""
    return {at for x, y in enumerate(rows) for at in block(x - 1, y - 1, 3, 3)}


def _scatter(ground: Ground, rng: SeededRandom, columns: range, copses: int, boulders: int) -> None:
    def somewhere() -> Square:
        return rng.pick(columns), rng.between(1, HEIGHT - 2)

    for _ in range(copses):
        ground.lay("brush", blob(rng, somewhere(), 1.8, 1.2))
        ground.lay("woods", blob(rng, somewhere(), 2, 1.6))
    for _ in range(boulders):
        ground.fill({somewhere()})


def _river(ground: Ground, rng: SeededRandom, column: int, road: int) -> Square:
    """Draws a river with a bridge on the road and a ford to one side, and returns the ford's middle."""
    banks = meander(rng, column, HEIGHT, 1)
    banks[road - 2 : road + 3] = [column] * 5
    ford = rng.pick((2, HEIGHT - 3))
    for y, x in enumerate(banks):
        shallow = abs(y - ford) <= 1
        if not shallow and abs(y - road) > 2:
            ground.lay("marsh", block(x - 1, y, 5, 1))
        water = block(x + 1, y, 1, 1) if shallow else block(x, y, 3, 1)
        ground.clear(block(x - 1, y, 5, 1) if shallow else water)
        ground.lay("water", water)
        ground.lift(water, 0 if shallow else -1)
    deck = block(column - 1, road - 1, 5, 2)
    ground.lay("bridge", deck)
    ground.lift(deck, 0)
    ground.labels.append(Label((banks[ford] + 1, ford), "Ford"))
    return banks[ford] + 1, ford


def crossing(rng: SeededRandom) -> Site:
    """A river that the party must cross. The foes hold the far end of the bridge, and a knoll that overlooks it."""
    ground, road, column = Ground(outdoors=True), rng.between(7, 9), rng.between(9, 11)
    _scatter(ground, rng, range(WIDTH), copses=5, boulders=4)
    ground.clear(_road([road] * WIDTH))
    _, ford = _river(ground, rng, column, road)
    knoll = column + 8, road + (5 if ford < road else -5)
    ground.lift(blob(rng, knoll, 3.2, 2.6), 1)
    ground.lay("woods", blob(rng, knoll, 2, 1.6))
    line = [(column + 7, road), (column + 7, road - 1), (column + 8, road + 1), (column + 7, (road + ford) // 2)]
    post = Post((column + 10, road), line, [knoll])
    plan = ground.finished((4, road))
    return Site(plan, ground.zone(block(0, road - 4, 6, 9)), (4, road), (post,), (WIDTH - 1, road - 1, 1, 3))


def bridgehead(rng: SeededRandom) -> Site:
    """A bridge that the party holds from its near end, between two toll houses. The ford is the way round."""
    ground, road, column = Ground(outdoors=True), rng.between(7, 9), rng.between(10, 12)
    _scatter(ground, rng, range(column + 5, WIDTH), copses=3, boulders=2)
    _scatter(ground, rng, range(4), copses=2, boulders=0)
    ground.clear(_road([road] * WIDTH))
    _, ford = _river(ground, rng, column, road)
    ground.lay("building", block(column - 6, road - 5, 3, 2) | block(column - 7, road + 3, 3, 2))
    ground.shelter({(column - 2, road - 2), (column - 2, road + 1)})
    line = [(column + 9, road), (column + 9, road - 1), (column + 9, (road + ford) // 2)]
    post = Post((column + 11, road), line, [(column + 10, road + 2), (column + 10, road - 3)])
    plan = ground.finished(front := (column - 2, road))
    return Site(plan, ground.zone(block(0, 1, column - 1, HEIGHT - 2)), front, (post,), (column - 4, road - 2, 3, 4))


def defile(rng: SeededRandom) -> Site:
    """A sunken road between wooded banks, stopped by a fallen tree. Crags leave a few ways up."""
    ground, rows = Ground(outdoors=True), meander(rng, HEIGHT // 2, WIDTH, 1)
    road = _road(rows)
    for level, apart in ((1, 3), (2, 6)):
        ground.lift({(x, y) for x, y in ground.whole if abs(y - rows[x]) >= apart + (x < 4)}, level)
    perches = [(rng.between(13, 16), 2), (rng.between(13, 16), HEIGHT - 3)]
    for at in (*perches, (rng.between(2, 6), 1), (rng.between(2, 6), HEIGHT - 2), (22, rng.pick((2, HEIGHT - 3)))):
        ground.lay("woods", blob(rng, at, 3.2, 2.2))
    for side in (-1, 1):
        for x in (rng.between(3, 5), rng.between(11, 13), rng.between(20, 22)):
            ground.fill(blob(rng, (x, rows[x] + 3 * side), 1.6, 0.9))
    ground.clear(road)
    ground.lay("brush", tree := block(15, rows[15] - 2, 1, 5))
    ground.shelter(tree)
    line = [(17, rows[17]), (9, rng.pick((1, HEIGHT - 2))), (17, rows[17] + 1), (17, rows[17] - 1)]
    post = Post((19, rows[19]), line, perches)
    plan = ground.finished(front := (7, rows[7]))
    zone = ground.zone({(x, y) for x, y in ground.whole if x < 9 and abs(y - rows[x]) <= 2})
    return Site(plan, zone, front, (post,), (WIDTH - 1, rows[-1] - 1, 1, 3))


def causeway(rng: SeededRandom) -> Site:
    """A firm road through a fen. The foes wait on two wooded islands, and at a ruined hut on the far shore."""
    ground, rows = Ground(outdoors=True), meander(rng, HEIGHT // 2, WIDTH, 1)
    shores = meander(rng, 5, HEIGHT, 1), meander(rng, 21, HEIGHT, 1)
    ground.lay("marsh", {(x, y) for x, y in ground.whole if shores[0][y] <= x <= shores[1][y]})
    for y in (3, HEIGHT - 4):
        ground.lay("water", pool := blob(rng, (rng.between(8, 10), y), 2.6, 1.8))
        ground.lift(pool, -1)
    islands = [(rng.between(15, 17), 3), (rng.between(15, 17), HEIGHT - 4)]
    for at in islands:
        ground.clear(island := blob(rng, at, 3, 2.2))
        ground.lift(island, 1)
        ground.lay("woods", blob(rng, at, 1.6, 1.2))
    ground.lay("building", block(22, rng.pick((2, HEIGHT - 5)), 3, 2))
    ground.lay("woods", blob(rng, (1, rng.pick((1, HEIGHT - 2))), 2.5, 2))
    ground.clear(road := _road(rows))
    ground.lift(road, 0)
    post = Post((19, rows[19]), [(17, rows[17]), islands[0], (17, rows[17] + 1), islands[1]], islands)
    plan = ground.finished(front := (5, rows[5]))
    zone = ground.zone(block(0, 4, 4, 9) | {at for at in road if at[0] < 7})
    return Site(plan, zone, front, (post,), (WIDTH - 1, rows[-1] - 1, 1, 3))


def gatehouse(rng: SeededRandom) -> Site:
    """A town wall with its gates down, a breach further along, a ditch outside, and a platform to shoot from."""
    ground, road, wall = Ground(outdoors=True), rng.between(7, 9), 10
    side = rng.pick((-1, 1))
    breach, platform = (2 if side < 0 else HEIGHT - 4), road - 5 * side
    _scatter(ground, rng, range(wall + 7, WIDTH), copses=3, boulders=2)
    ground.clear(_road([road] * WIDTH) | block(0, 0, wall + 5, HEIGHT))
    ground.fill(block(wall, 0, 1, HEIGHT) | block(wall - 1, road - 3, 3, 7))
    ground.clear(block(wall - 1, road - 1, 3, 3) | block(wall, breach, 1, 2))
    ground.lay("water", ditch := block(wall + 3, 0, 1, HEIGHT) - block(0, road - 1, WIDTH, 3))
    ground.lift(ditch, -1)
    ground.lay("bridge", block(wall + 2, road - 1, 3, 3))
    ground.lay("rubble", block(wall - 1, breach, 3, 2))
    # The platform juts through the wall behind a parapet, which is a climb from the ditch.
    ground.clear(parapet := block(wall, platform - 1, 1, 2) - block(0, road - 3, WIDTH, 7))
    ground.lay("rubble", {(x + 1, y) for x, y in parapet})
    ground.lift(parapet | block(wall - 2, platform - 1, 2, 2), 2)
    ground.shelter(parapet)
    ground.stairs.append(Stairs((wall - 3, platform - 1, 1, 2), "W"))
    ground.lift(block(wall - 3, platform - 1, 1, 2), 1)
    ground.lay("building", block(1, road - 6, rng.between(3, 4), 3) | block(1, road + 4, rng.between(3, 4), 3))
    ground.labels.append(Label((wall, breach), "Breach"))
    line = [(wall + 9, road), (wall + 9, road + side), (wall + 8, breach + (side < 0))]
    post = Post((wall + 11, road), line, [(wall + 10, road + 2), (wall + 10, road - 2)])
    plan = ground.finished(front := (wall - 1, road))
    return Site(plan, ground.zone(block(0, 0, wall + 1, HEIGHT)), front, (post,), (wall - 3, road - 1, 4, 3))


def stockade(rng: SeededRandom) -> Site:
    """A camp on a hill, inside a fence with a gate and a fallen stretch. Woods come near on the weak side."""
    ground, gate, side = Ground(outdoors=True), rng.between(7, 9), rng.pick((-1, 1))
    left, top, right, bottom = 12, 3, 24, 14
    weak, strong = (top, bottom) if side < 0 else (bottom, top)
    ground.lift(blob(rng, (18, 8), 8.5, 7), 1)
    _scatter(ground, rng, range(8), copses=2, boulders=2)
    for x in (3, 8):
        ground.lay("woods", blob(rng, (x, 8 + 6 * side), 3, 2.2))
    ground.clear(block(0, gate - 1, left, 3))
    ground.walls += [(left, top, left, gate - 1), (left, gate + 2, left, bottom), (left, strong, right, strong)]
    ground.walls += [(left, weak, left + 2, weak), (left + 4, weak, right, weak)]
    ground.walls += [(right, top, right, 7), (right, 10, right, bottom)]
    ground.lay("rubble", block(left + 2, weak - 1, 2, 2))
    ground.lay("building", block(rng.between(18, 20), top, 3, 2) | block(rng.between(17, 20), bottom - 2, 3, 2))
    lookout = 16, gate - 2 * side
    ground.lift(mound := block(lookout[0], lookout[1] - (side > 0), 2, 2), 2)
    ground.shelter(mound | {(left + 1, gate - 2), (left + 1, gate + 2)})
    post = Post((19, gate), [(13, gate), (14, gate + 1), (14, gate - 1), (15, 8 + 3 * side)], [lookout])
    plan = ground.finished(front := (4, gate))
    return Site(plan, ground.zone(block(0, 0, 6, HEIGHT)), front, (post,))


def crags(rng: SeededRandom) -> Site:
    """A den on a hilltop, in a ring of crags with a wide gap in front and a narrow one at the side."""
    ground, middle = Ground(outdoors=True), (18, rng.between(7, 9))
    (x, y), side = middle, rng.pick((-1, 1))
    _scatter(ground, rng, range(11), copses=3, boulders=3)
    ground.lift(blob(rng, middle, 9, 7.5), 1)
    ground.lift(blob(rng, (x + 1, y), 3.2, 2.6), 2)
    ground.fill(blob(rng, middle, 6.4, 6) - blob(rng, middle, 4.8, 4.2))
    ground.clear(block(0, y - 1, x, 3) | block(x, y - 1, WIDTH, 2))
    ground.clear(cleft := block(x - 2, y + 3 if side > 0 else y - 8, 1, 6))
    ground.lay("rubble", cleft | blob(rng, (x - 7, y - 3 * side), 1.6, 1.4))
    post = Post((x - 1, y - 1), [(x - 3, y), (x - 2, y + 2), (x - 2, y - 2)], [(x + 1, y)])
    plan = ground.finished(front := (5, y))
    return Site(plan, ground.zone(block(0, 1, 7, HEIGHT - 2)), front, (post,))
