"""What a side can see and remember. Bots plan on this, never on the whole battle."""

from msgspec.structs import replace

from outflank.core.board.squares import Square, centre, distance
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Memory
from outflank.core.model.figure import Figure

SEARCH_SPACING = 4  # squares between the spots that a search looks at
MOST_LEADS = 6


def _unseen(scene: Scene, side: str) -> set[int]:
    watchers = [(scene[id].centre, scene[id]) for id in scene.able.get(side, ())]
    unseen, clear = set(), scene.floor.clear
    for other in scene.figures:
        if other.side == side or other.hp <= 0:
            continue
        middle = other.centre
        for number, (eye, watcher) in enumerate(() if other.hidden else watchers):
            if clear(eye, middle) and not scene.blind_to(watcher, other.squares):
                if number:  # whoever sees one is likely to see the next
                    watchers.insert(0, watchers.pop(number))
                break
        else:
            beside = (each for each in scene.near(other, 1) if each.side == side and each.able)
            if not any(scene.adjacent(each, other) for each in beside):
                unseen.add(other.id)
    return unseen


def seen_by(scene: Scene, side: str) -> Scene:
    """The scene without the living enemies that nobody on the side can see or touch."""
    unseen = scene.as_placed.get((seen_by, side))
    if unseen is None:
        unseen = scene.as_placed[seen_by, side] = _unseen(scene, side)
    if unseen and scene.battle.pending:
        unseen = unseen - {id for step in scene.battle.pending for id in (step.figure, step.target, *step.others)}
    return scene.only(tuple([figure for figure in scene.figures if figure.id not in unseen])) if unseen else scene


def foes_in_view(view: Scene, side: str) -> list[Figure]:
    return [figure for figure in view.figures if figure.side != side and figure.able]


def nearest_foes(view: Scene, figure: Figure) -> list[Figure]:
    at, size = figure.at, figure.size
    return sorted(foes_in_view(view, figure.side), key=lambda foe: distance(at, size, foe.at, foe.size))


def search_spots(view: Scene) -> list[Square]:
    """An open square for each patch of the map that has one."""
    plan, spots = view.battle.map, []
    middle = (SEARCH_SPACING - 1) / 2
    for top in range(0, plan.height, SEARCH_SPACING):
        for left in range(0, plan.width, SEARCH_SPACING):
            patch = filter(view.floor.open, plan.squares((left, top, SEARCH_SPACING, SEARCH_SPACING)))
            spots += sorted(patch, key=lambda at: abs(at[0] - left - middle) + abs(at[1] - top - middle))[:1]
    return spots


def recall(view: Scene, side: str, memories: tuple[Memory, ...]) -> Memory:
    """The side's memory, brought up to date with what it sees now."""
    battle = view.battle
    memory = next((each for each in memories if each.side == side), None) or Memory(side, quiet_since=battle.round)
    others = [figure for figure in view.figures if figure.side != side]
    dealt = sum([figure.max_hp - figure.hp for figure in others])
    if dealt > memory.wounds:
        memory = replace(memory, wounds=dealt, quiet_since=battle.round)
    if leads := [figure.at for figure in others if figure.able]:
        return replace(memory, leads=tuple(leads[:MOST_LEADS]), searched=())
    watchers = [figure for figure in battle.figures if figure.side == side and figure.able]

    def looked_at(at: Square, within: int) -> bool:
        near = (each for each in watchers if view.range_to(each, at, 1) <= within)
        return any(
            view.floor.clear(each.centre, centre(at))
            and (view.range_to(each, at, 1) <= 5 or not view.blind_to(each, [at]))
            for each in near
        )

    known = set(memory.searched)
    searched = (
        *memory.searched,
        *(at for at in view.remembered(search_spots) if at not in known and looked_at(at, 30)),
    )
    return replace(memory, leads=tuple(at for at in memory.leads if not looked_at(at, 5)), searched=searched)
