"""A battle's groups: naming a new one, and deciding whether it waits."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.engine.scene import Scene
from outflank.core.english import kind_of, plural
from outflank.core.errors import BadInput, unknown
from outflank.core.model.battle import Battle
from outflank.core.model.figure import Figure
from outflank.core.model.level import MOST_ABREAST
from outflank.core.play.setup.formation import LONGEST_STEM, PARTY
from outflank.core.play.setup.rooms import room_at, rooms_of
from outflank.core.rules.dungeon.waking import PARLEYING
from outflank.core.rules.rulesets import scene_of

TOGETHER = 8  # squares, within which ungrouped figures that see each other are taken for one group
FAR_OFF = 12  # squares of walking, past which an enemy behind walls is taken to be in another room


class FigureGroup(NamedTuple):
    """The figures of one side that wake together."""

    name: str
    side: str
    figures: tuple[Figure, ...]

    @property
    def beaten(self) -> bool:
        """Whether none of it is left able to fight."""
        return not any(each.fit for each in self.figures)

    @property
    def waiting(self) -> bool:
        """Whether any of it is waiting, and could fight if it woke."""
        return any(each.waiting and each.fit for each in self.figures)

    @property
    def parleying(self) -> bool:
        """Whether it has stopped to talk."""
        return any(PARLEYING in each.conditions for each in self.figures)


def groups_of(battle: Battle) -> list[FigureGroup]:
    """Every group, in roster order."""
    found: dict[tuple[str, str], list[Figure]] = {}
    for figure in battle.figures:
        found.setdefault((figure.group_name, figure.side), []).append(figure)
    return [FigureGroup(name, side, tuple(figures)) for (name, side), figures in found.items()]


def group_named(battle: Battle, name: str) -> FigureGroup:
    """The group of that name in any case, or of the room with that number. Raises `BadInput` if there is none."""
    groups, typed = groups_of(battle), " ".join(name.split()).casefold()
    ranked = sorted(groups, key=lambda group: (group.name != name, group.beaten))
    for wanted in (typed, f"room {typed}"):
        if group := next((each for each in ranked if each.name.casefold() == wanted), None):
            return group
    raise unknown("group", name, [group.name for group in groups])


def _is_party(battle: Battle, side: str) -> bool:
    return side.casefold() == (battle.players or PARTY).casefold()


def _eyes(scene: Scene) -> list[Figure]:
    return [each for each in scene.figures if each.able and _is_party(scene.battle, each.side)]


def sees(scene: Scene, eyes: Sequence[Figure], figures: Sequence[Figure]) -> bool:
    """Whether any of `eyes` sees any of the figures."""
    return any(scene.in_sight(eye, each) and not scene.blind_to(eye, each.squares) for eye in eyes for each in figures)


def new_group_name(battle: Battle, figures: Sequence[Figure], by_room: bool = True) -> str:
    """The name of the room that the figures stand in, or else one for their kind that nothing else has."""
    first = figures[0]
    room = room_at(battle, first.at) if by_room else ""
    if room and all(each.side == first.side for each in battle.figures if each.group == room):
        return room
    taken = {name.casefold() for each in battle.figures for name in (each.group, each.side)}
    taken |= {each.name.casefold() for each in rooms_of(battle)} | {first.side.casefold()}
    kind = kind_of(first.name)[:LONGEST_STEM]
    stem = name = plural(kind) if len(figures) > 1 else kind
    number = 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem} {number}"
    return name


def grouped(battle: Battle, figures: Sequence[Figure], name: str = "") -> list[Figure]:
    """Newly placed figures as one group, which waits if the party cannot see it. The party's own stay as they are.

    Before the party is on the map, monsters wait if the map has doors or labels, as a level does, or if they
    came from a key.
    """
    if not figures or _is_party(battle, figures[0].side):
        return list(figures)
    ids = {each.id for each in figures}
    others = replace(battle, figures=tuple(each for each in battle.figures if each.id not in ids))
    scene = scene_of(replace(others, figures=(*others.figures, *figures)))
    if eyes := _eyes(scene):
        waits = not sees(scene, eyes, figures)
    else:
        waits = figures[0].waiting or (figures[0].monster and bool(battle.map.doors or battle.map.labels))
    name = name or new_group_name(others, figures)
    return [replace(each, group=each.group or name, waiting=waits) for each in figures]


def _gatherings(scene: Scene, figures: Sequence[Figure]) -> list[list[Figure]]:
    """Sorts figures into their groups, and those with none into the knots in which they stand."""

    def together(one: Figure, other: Figure) -> bool:
        if (one.side, one.group) != (other.side, other.group):
            return False
        return bool(one.group) or (scene.distance(one, other) <= TOGETHER and scene.in_sight(one, other))

    found: list[list[Figure]] = []
    for figure in figures:
        joined = [knot for knot in found if any(together(figure, each) for each in knot)]
        found = [knot for knot in found if knot not in joined]
        found.append([*(each for knot in joined for each in knot), figure])
    return found


def shut_away(battle: Battle) -> list[Figure]:
    """The enemies who would join a fight from another room: behind walls, and far off or with no open way."""
    scene = scene_of(battle)
    eyes = _eyes(scene)
    if not eyes:
        return []
    walk = scene.floor.field(1, scene.floor.mask(each.at for each in eyes))

    def away(figure: Figure) -> bool:
        return walk.steps(figure.at) > FAR_OFF and not any(scene.in_sight(eye, figure) for eye in eyes)

    enemies = [each for each in scene.figures if each.fit and not _is_party(battle, each.side)]
    return [each for knot in _gatherings(scene, enemies) if all(map(away, knot)) for each in knot]


def left_waiting(battle: Battle, figures: Sequence[Figure]) -> Battle:
    """The battle with these figures waiting. Those with no group are given one, so that each room wakes alone."""
    for knot in _gatherings(scene_of(battle), figures):
        name, ids = knot[0].group or new_group_name(battle, knot), {each.id for each in knot}
        changed = (replace(each, group=name, waiting=True) if each.id in ids else each for each in battle.figures)
        battle = replace(battle, figures=tuple(changed))
    return battle


def with_marching_order(battle: Battle, ids: Collection[int], abreast: int) -> Battle:
    """The battle with these figures in this order in the roster, which is their marching order."""
    if not 1 <= abreast <= MOST_ABREAST:
        raise BadInput(f"a rank holds from 1 to {MOST_ABREAST}")
    by_id, order = {each.id: each for each in battle.figures}, iter(ids)
    figures = tuple(by_id[next(order)] if each.id in ids else each for each in battle.figures)
    return replace(battle, figures=figures, abreast=abreast)
