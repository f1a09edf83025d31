"""Bringing several figures on at once: numbered, with hit points rolled, in ranks."""

import re
from collections.abc import Iterator, Sequence
from math import ceil, sqrt
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.paths import Flood
from outflank.core.board.squares import STEPS, Square, bearing, distance, footprint, square_name
from outflank.core.engine.scene import Scene
from outflank.core.english import kind_of
from outflank.core.errors import BadInput
from outflank.core.model.battle import MOST_FIGURES, Battle
from outflank.core.model.figure import Figure
from outflank.core.play.setup.edits import nearest_room, next_id, rolled_hit_points
from outflank.core.rules.rulesets import scene_of

PARTY, MONSTERS = "party", "monsters"
LONGEST_STEM = 70  # letters of a name that leave room for a number
DETOUR = 2  # squares of walking, past the straight line, that still leave a figure with its fellows


class Band(NamedTuple):
    """Some figures of one kind. Those past the end of `hit_points` have theirs rolled."""

    figure: Figure
    number: int = 1
    hit_points: Sequence[int] = ()


def _names(taken: set[str], name: str, count: int) -> list[str]:
    """Names for new figures of one kind. A lone one keeps a free name, and others are numbered on from the last."""
    stem = kind_of(name) if name.lower() in taken else name
    stem = stem[:LONGEST_STEM].strip()
    numbered = (re.fullmatch(rf"{re.escape(stem.lower())}(?: ([0-9]{{1,8}}))?", each) for each in taken)
    last = max((int(found[1] or 1) for found in numbered if found), default=0)
    if count == 1 and not last and name.lower() not in taken:
        return [name]
    return [f"{stem} {last + number}" for number in range(1, count + 1)]


def recruits(battle: Battle, bands: Sequence[Band], seed: int) -> list[Figure]:
    """The bands' figures, with ids and names that the battle has free, and not yet anywhere."""
    if len(battle.figures) + sum(band.number for band in bands) > MOST_FIGURES:
        raise BadInput(f"a battle holds at most {MOST_FIGURES} figures")
    taken = {figure.name.lower() for figure in battle.figures}
    sides = {side.lower(): side for side in battle.sides}
    first = next_id(battle)
    found: list[Figure] = []
    for kind, count, listed in bands:
        side = sides.setdefault(kind.side.lower(), kind.side)
        for number, name in enumerate(_names(taken, kind.name, count)):
            figure = replace(kind, id=first + len(found), name=name, side=side, leader=kind.leader and not number)
            hp = listed[number] if number < len(listed) else rolled_hit_points(figure, seed)
            # A wounded figure that comes with its own hit points keeps its maximum.
            most = kind.max_hp if number < len(listed) and hp == kind.hp else hp
            found.append(replace(figure, hp=hp, max_hp=max(1, most)))
            taken.add(name.lower())
    return found


def wheeled(offset: Square, eighths: int) -> Square:
    """An offset turned clockwise along its own ring of squares, so that no two ever meet and eight turns undo it."""
    (x, y), ring = offset, max(map(abs, offset))
    for _ in range(eighths % 8 // 2):
        x, y = -y, x
    for _ in range(ring * (eighths % 2)):
        way = 2 if y == -ring and x < ring else 4 if x == ring and y < ring else 6 if y == ring and x > -ring else 0
        x, y = x + STEPS[way][0], y + STEPS[way][1]
    return x, y


def wheeled_block(about: Square, offset: Square, size: int, eighths: int) -> Square:
    """The top-left square of a footprint that is wheeled about a square."""
    turned = [wheeled(part, eighths) for part in footprint(offset, size)]
    x, y = (round(sum(part[axis] for part in turned) / len(turned) - (size - 1) / 2) for axis in (0, 1))
    return about[0] + x, about[1] + y


def usual_front(count: int) -> int:
    """How many stand abreast: a few in one rank, and more in a block that is wider than deep."""
    return count if count <= 4 else ceil(sqrt(1.5 * count))


def facing_the_enemy(battle: Battle, side: str, at: Square) -> int:
    """The facing (north, east, south or west) toward the nearest enemy, or else the middle of the map."""
    enemies = [each for each in battle.figures if each.side.lower() != side.lower() and each.standing]
    nearest = min(enemies, key=lambda each: distance(at, 1, each.at, each.size), default=None)
    x, y = nearest.centre if nearest else (battle.map.width / 2, battle.map.height / 2)
    dx, dy = x - at[0] - 0.5, y - at[1] - 0.5
    return bearing((0, 0), (dx, 0) if abs(dx) >= abs(dy) else (0, dy))


def _ranks(wide: int, deep: int) -> Iterator[Square]:
    """Offsets for a body that faces north. Each rank fills from its middle."""
    files = sorted(range(-((wide - 1) // 2), wide // 2 + 1), key=lambda x: abs(x - 0.1))
    return ((x, y) for y in range(deep) for x in files)


def in_ranks(scene: Scene, figures: Sequence[Figure], at: Square, facing: int, abreast: int = 0) -> list[Figure]:
    """The figures, in order, behind a front rank whose middle is `at`.

    The ranks narrow to fit a corridor. Whoever is left over at a back wall stands in the nearest free square that
    can be walked to. Figures that are already on the board are taken to have left their squares.
    """
    floor, ids = scene.floor, {figure.id for figure in figures}
    if not floor.open(at):
        raise BadInput(f"{square_name(at)} is in rock or a wall" if floor.map.holds(at) else "that is off the map")
    sizes = [figure.size for figure in figures]
    abreast = min(abreast or usual_front(len(figures)), len(figures))
    wide = max(max(sizes), sum(sizes[:abreast]))
    deep = min(2 * sum(sizes), max(floor.map.width, floor.map.height))
    walk = Flood(floor, at, 1, wide + deep + 20)
    others = (each for each in scene.battle.figures if each.standing and each.id not in ids)
    taken = floor.mask(square for each in others for square in each.squares)
    slots = {size: _ranks(wide - size + 1, deep) for size in sizes}
    places: dict[int, list[tuple[Square, Square]]] = {size: [] for size in sizes}
    for figure in figures:
        size = figure.size
        free = floor.room(size) & walk.reached & ~floor.overlapping(taken, size)
        for x, y in slots[size]:
            spot = wheeled_block(at, (x - size // 2, y), size, facing)
            if free & floor.bit(spot) and (walk.cost(spot) or 0) <= distance(at, 1, spot, 1) + DETOUR:
                order = (y, x)
                break
        else:
            if (nearest := walk.nearest(free)) is None:
                raise BadInput(f"there is no room near {square_name(at)} for {figure.name}")
            spot, order = nearest, (deep, len(places[size]))
        places[size].append((order, spot))
        taken |= floor.mask(footprint(spot, size))
    # Numbers then read from left to right along each rank.
    spots = {size: iter(sorted(each)) for size, each in places.items()}
    return [replace(figure, at=next(spots[figure.size])[1], facing=facing % 8, last_foe=None) for figure in figures]


def side_for(battle: Battle, monster: bool) -> str:
    """Where a newcomer belongs: a character with the party, and a monster with whoever is already against it."""
    sides = [side for side in battle.sides if (side.lower() != PARTY) == monster]
    return sides[-1] if sides else MONSTERS if monster else PARTY


def joined(battle: Battle, figures: Sequence[Figure]) -> Battle:
    """The battle with some figures, each in place of any with its id, or else added.

    Before a fight, a party that comes second still heads the roster, and so has the first side's colour.
    """
    new = {figure.id: figure for figure in figures}
    old = tuple(new.pop(each.id, each) for each in battle.figures)
    first = not battle.round and PARTY not in battle.sides and figures[0].side == PARTY
    return replace(battle, figures=(*new.values(), *old) if first else (*old, *new.values()))


def with_copies(battle: Battle, band: Band, near: Square, seed: int, facing: int | None = None) -> Battle:
    """Add a band in formation, as near to a square as there is room, facing the enemy unless told otherwise."""
    scene, figures = scene_of(battle), recruits(battle, [band], seed)
    if not figures:
        return battle
    at = nearest_room(scene, replace(figures[0], size=1), near)
    way = facing_the_enemy(battle, figures[0].side, at) if facing is None else facing
    return joined(battle, in_ranks(scene, figures, at, way))
