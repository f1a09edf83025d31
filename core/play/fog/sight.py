"""What a side sees just now, by the same rules of light and sight that attacks go by."""

from collections.abc import Iterable, Iterator

from outflank.core.board.floor import floor_of
from outflank.core.board.map import LARGEST_MAP
from outflank.core.board.squares import FEET, around, centre
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Battle
from outflank.core.model.figure import INVISIBLE, Figure
from outflank.core.play.fog.shadows import in_line
from outflank.core.rules.base.grid import INFRAVISION, lights


def without_the_hidden(scene: Scene) -> Scene:
    """The scene without its hidden figures, so that not even their torches show."""
    figures = scene.battle.figures
    shown = tuple(figure for figure in figures if not figure.hidden)
    return scene if len(shown) == len(figures) else scene.changed(figures=shown)


def watchers(scene: Scene, side: str) -> list[Figure]:
    return [figure for figure in scene.battle.figures if figure.side == side and figure.able]


def lit(scene: Scene) -> int:
    """The squares that some light shines on."""
    mask = 0
    for at, size, radius in scene.remembered(lights):
        mask |= in_line(scene.floor, centre(at, size), radius + size / 2)
    return mask


def looking(battle: Battle, side: str, before: Battle | None = None) -> Iterator[None]:
    """Fills the cache of lines of sight for a side's figures, pausing after each. Those as `before` are passed over."""
    same = set(map(id, before.figures)) if before and before.map is battle.map else ()
    for figure in battle.figures:
        if figure.side == side and id(figure) not in same and figure.able:
            in_line(floor_of(battle.map), figure.centre, LARGEST_MAP)
            yield


def in_view(scene: Scene, eyes: Iterable[Figure]) -> int:
    """The squares that any of them sees, or could touch."""
    floor, battle, seen = scene.floor, scene.battle, 0
    for figure in eyes:
        mask = in_line(floor, figure.centre, LARGEST_MAP) & ~seen
        if battle.map.dark:
            warm = in_line(floor, figure.centre, INFRAVISION / FEET + figure.size / 2) if figure.infravision else 0
            mask &= scene.remembered(lit) | warm
        if battle.zones or figure.conditions:
            mask = floor.mask(at for at in floor.squares(mask) if not scene.blind_to(figure, (at,)))
        seen |= mask
        if battle.map.dark or battle.zones or figure.conditions or figure.size > 1:
            near = around(figure.at, figure.size, 1)
            seen |= floor.mask(at for at in near if any(floor.joined(own, at) for own in figure.squares))
    return seen


def figures_in_view(scene: Scene, side: str, view: int) -> frozenset[int]:
    """The ids of a side's own figures, wherever they are, and of all others who stand or lie in sight."""

    def shows(figure: Figure) -> bool:
        if INVISIBLE in figure.conditions and figure.standing:  # it is found only by touch
            return any(scene.adjacent(each, figure) for each in watchers(scene, side))
        if any(view & scene.floor.bit(at) for at in figure.squares):
            return True
        # A shot goes to a large figure's centre, which a slit can show when it shows none of its squares.
        eyes = watchers(scene, side) if figure.size > 1 else ()
        return any(scene.in_sight(each, figure) and not scene.blind_to(each, figure.squares) for each in eyes)

    return frozenset(
        figure.id
        for figure in scene.battle.figures
        if figure.side == side or ((figure.standing or figure.down) and shows(figure))
    )
