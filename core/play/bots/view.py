"""What a side can see and remember. Bots plan on this, never on the whole battle."""

from functools import lru_cache
from typing import Final

from msgspec.structs import replace

from outflank.core.board.floor import Floor
from outflank.core.board.squares import Square, centre, distance, footprint
from outflank.core.engine.hostility import opposed
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Memory
from outflank.core.model.figure import INVISIBLE, Figure

SEARCH_SPACING: Final = 4  # squares between the spots that a search looks at
COMING_ON: Final = 3  # squares by which the sides must draw nearer, for a round not to count as a quiet one
MOST_LEADS: Final = 6


def _unseen(scene: Scene, side: str) -> list[int]:
    floor, figures = scene.floor, scene.figures
    watchers = [placement for placement in scene.positions.placements if placement.able and placement.side == side]
    unseen = []
    for placement in scene.positions.placements:
        other = figures[placement.place]
        if placement.side == side or (not placement.standing and other.down):
            continue
        for number in range(0 if other.hidden or INVISIBLE in other.conditions else len(watchers)):
            eye = watchers[number]
            if floor.in_sight((eye.x, eye.y), eye.size, (placement.x, placement.y), placement.size):
                if not scene.blind_to(figures[eye.place], footprint((placement.x, placement.y), placement.size)):
                    watchers[0], watchers[number] = eye, watchers[0]  # whoever sees one is likely to see the next
                    break
        else:
            if not any(
                each.side == side and each.able and scene.adjacent(each, other) for each in scene.near(other, 1)
            ):
                unseen.append(placement.id)
    return unseen


def seen_by(scene: Scene, side: str) -> Scene:
    """The scene without the living enemies that nobody on the side can see or touch."""
    unseen: list[int] | None = scene.memo.get(side)
    if unseen is None:
        unseen = scene.memo[side] = _unseen(scene, side)
    if unseen and scene.battle.pending:
        involved = {id for step in scene.battle.pending for id in (step.figure, step.target, *step.others)}
        unseen = [id for id in unseen if id not in involved]
    return scene.remembered(_without, frozenset(unseen)) if unseen else scene


def _without(scene: Scene, ids: frozenset[int]) -> Scene:
    return scene.only(tuple([figure for figure in scene.figures if figure.id not in ids]))


def sleepers_in_view(view: Scene, side: str) -> list[Figure]:
    """The helpless enemies that will come round, and so keep the fight going."""
    return [each for each in view.helpless if opposed(each.side, side) and view.comes_round(each)]


def foes_in_view(view: Scene, side: str) -> list[Figure]:
    """The able enemies, or failing those, the ones that will come round."""
    able = [
        view.figures[placement.place]
        for placement in view.positions.placements
        if placement.able and opposed(placement.side, side)
    ]
    return able or sleepers_in_view(view, side)


def nearest_foes(view: Scene, figure: Figure) -> list[Figure]:
    at, size, side, count = figure.at, figure.size, figure.side, len(view.figures)
    ranks = [
        distance(at, size, (placement.x, placement.y), placement.size) * count + placement.place
        for placement in view.positions.placements
        if placement.able and opposed(placement.side, side)
    ]
    ranks.sort()
    return [view.figures[rank % count] for rank in ranks]


@lru_cache(maxsize=4)
def search_spots(floor: Floor) -> list[Square]:
    """An open square for each patch of the map that has one."""
    plan, spots = floor.map, []
    middle = (SEARCH_SPACING - 1) / 2
    for top in range(0, plan.height, SEARCH_SPACING):
        for left in range(0, plan.width, SEARCH_SPACING):
            patch = filter(floor.open, plan.squares((left, top, SEARCH_SPACING, SEARCH_SPACING)))
            spots += sorted(patch, key=lambda at: abs(at[0] - left - middle) + abs(at[1] - top - middle))[:1]
    return spots


def recall(view: Scene, side: str, memories: tuple[Memory, ...]) -> Memory:
    """The side's memory, brought up to date with what it sees now."""
    battle = view.battle
    memory = next((each for each in memories if each.side == side), None) or Memory(side, quiet_since=battle.round)
    dealt = 0
    leads: list[Square] = []
    for placement in view.positions.placements:
        if opposed(placement.side, side):
            figure = view.figures[placement.place]
            dealt += figure.max_hp - figure.hp
            if len(leads) < MOST_LEADS and placement.able:
                leads.append(figure.at)
    if dealt > memory.wounds:
        memory = replace(memory, wounds=dealt, quiet_since=battle.round, closest=0)
    if not leads:
        return _after_looking(view, memory)
    seen = tuple(leads)
    if memory.quiet_since < battle.round and not 0 < memory.closest <= COMING_ON:
        apart = _squares_between(view, side, leads)
        if not memory.closest or apart <= memory.closest - COMING_ON:
            nearer = memory.closest > 0 or not memory.wounds
            memory = replace(memory, closest=apart, quiet_since=battle.round if nearer else memory.quiet_since)
    return memory if seen == memory.leads and not memory.searched else replace(memory, leads=seen, searched=())


def _squares_between(view: Scene, side: str, leads: list[Square]) -> int:
    """The fewest squares between one of a side and one of these places."""
    least = 0
    for placement in view.positions.placements:
        if placement.able and placement.side == side:
            for lead in leads:
                apart = max(1, distance((placement.x, placement.y), placement.size, lead, 1))
                least = min(least, apart) if least else apart
    return least


def _after_looking(view: Scene, memory: Memory) -> Memory:
    watchers = [figure for figure in view.figures if figure.side == memory.side and figure.able]

    def looked_at(at: Square, within: int) -> bool:
        near = (each for each in watchers if view.range_to(each, at, 1) <= within)
        return any(
            view.floor.clear(each.centre, centre(at))
            and (view.range_to(each, at, 1) <= 5 or not view.blind_to(each, (at,)))
            for each in near
        )

    known = set(memory.searched)
    searched = (
        *memory.searched,
        *(at for at in search_spots(view.floor) if at not in known and looked_at(at, 30)),
    )
    return replace(memory, leads=tuple(at for at in memory.leads if not looked_at(at, 5)), searched=searched)
