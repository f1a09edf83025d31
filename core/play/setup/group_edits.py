"""Moving, turning and lining up several figures at once. Each gives the figures as they would then stand."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from outflank.core.board.paths import Flood
from outflank.core.board.squares import Square, bearing, distance, footprint
from outflank.core.engine.scene import Scene
from outflank.core.errors import BadInput
from outflank.core.model.figure import Figure
from outflank.core.play.setup.edits import misplaced
from outflank.core.play.setup.formation import DETOUR, in_ranks, wheeled, wheeled_block

Edge = Literal["left", "right", "top", "bottom"]
FURTHEST_SQUEEZE = 30  # squares


def middle_one(figures: Sequence[Figure]) -> Figure:
    x, y = (sum(figure.centre[axis] for figure in figures) / len(figures) for axis in (0, 1))
    return min(figures, key=lambda figure: (figure.centre[0] - x) ** 2 + (figure.centre[1] - y) ** 2)


def _squeezed(scene: Scene, wishes: Sequence[Figure], toward: Square) -> list[Figure]:
    """Puts each figure where it wishes to be, or else in the nearest free square that `toward` has a way to."""
    floor, ids = scene.floor, {figure.id for figure in wishes}
    others = (each for each in scene.battle.figures if each.standing and each.id not in ids)
    taken = floor.mask(square for each in others for square in each.squares)
    placed, crowded = {}, []
    for figure in wishes:
        squares = floor.mask(figure.squares) * figure.standing
        if floor.fits(figure.at, figure.size) and not squares & taken:
            placed[figure.id], taken = figure, taken | squares
        else:
            crowded.append(figure)
    walk = Flood(floor, toward, 1, FURTHEST_SQUEEZE) if crowded else None
    for figure in crowded:
        assert walk is not None
        free = floor.squares(floor.room(figure.size) & walk.reached & ~floor.overlapping(taken, figure.size))
        if not free:
            raise BadInput(f"there is no room there for {figure.name}")
        at = min(free, key=lambda at: (at[0] - figure.at[0]) ** 2 + (at[1] - figure.at[1]) ** 2)
        placed[figure.id], taken = replace(figure, at=at), taken | floor.mask(footprint(at, figure.size))
    return [replace(placed[figure.id], last_foe=None) for figure in wishes]


def moved(scene: Scene, figures: Sequence[Figure], pivot: Figure, to: Square, eighths: int = 0) -> list[Figure]:
    """Moves `pivot` to a square, and the rest with it, wheeled clockwise about it by so many eighths."""
    if not scene.floor.fits(to, pivot.size):
        raise BadInput(misplaced(scene, replace(pivot, at=to)))
    wishes = []
    for figure in figures:
        offset = figure.at[0] - pivot.at[0], figure.at[1] - pivot.at[1]
        at = to if figure.id == pivot.id else wheeled_block(to, offset, figure.size, eighths)
        wishes.append(replace(figure, at=at, facing=(figure.facing + eighths) % 8))
    return _squeezed(scene, wishes, to)


def formed_up(scene: Scene, figures: Sequence[Figure], abreast: int = 0) -> list[Figure]:
    """Puts figures in ranks in roster order, facing as most of them do, with the front where the foremost is."""
    facings = [figure.facing for figure in figures]
    facing, middle = max(facings, key=facings.count), middle_one(figures)
    ahead = min(wheeled((each.at[0] - middle.at[0], each.at[1] - middle.at[1]), -facing)[1] for each in figures)
    front = wheeled_block(middle.at, (0, ahead), 1, facing)
    cost = Flood(scene.floor, middle.at, 1, DETOUR - ahead).cost(front)
    return in_ranks(scene, figures, middle.at if cost is None else front, facing, abreast)


def aligned(scene: Scene, figures: Sequence[Figure], edge: Edge) -> list[Figure]:
    """Lines figures up with the one that is furthest toward an edge. Any that would meet make room along it."""
    axis, far = int(edge in ("top", "bottom")), edge in ("right", "bottom")
    line = max(each.at[axis] + each.size for each in figures) if far else min(each.at[axis] for each in figures)
    wishes, free_from = [], 0
    for figure in sorted(figures, key=lambda each: each.at[1 - axis]):
        across, along = line - figure.size * far, max(figure.at[1 - axis], free_from)
        wishes.append(replace(figure, at=(along, across) if axis else (across, along)))
        free_from = along + figure.size
    return _squeezed(scene, wishes, middle_one(figures).at)


def faced(figures: Sequence[Figure], facing: int) -> list[Figure]:
    return [replace(figure, facing=facing, last_foe=None) for figure in figures]


def facing_enemies(scene: Scene, figures: Sequence[Figure]) -> list[Figure]:
    """Turns each figure toward its own nearest enemy."""
    turned = []
    for figure in figures:
        enemies = scene.enemies(figure)
        if not enemies:
            raise BadInput(f"{figure.name} has no enemy to face")
        nearest = min(enemies, key=lambda each: distance(figure.at, figure.size, each.at, each.size))
        turned += faced([figure], bearing(figure.centre, nearest.centre))
    return turned


def facing_outward(figures: Sequence[Figure]) -> list[Figure]:
    x, y = (sum(figure.centre[axis] for figure in figures) / len(figures) for axis in (0, 1))
    return [each for figure in figures for each in faced([figure], bearing((x, y), figure.centre))]
