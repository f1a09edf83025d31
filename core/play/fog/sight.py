"""What a side sees just now, by the same rules of light and sight that attacks go by."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.board.floor import floor_of
from outflank.core.board.map import LARGEST_MAP
from outflank.core.board.shadows import in_line
from outflank.core.board.squares import FEET, NOWHERE, Mask, Square, around, centre
from outflank.core.engine.quick import differing
from outflank.core.engine.scene import Scene
from outflank.core.model.battle import Battle
from outflank.core.model.figure import INVISIBLE, Figure
from outflank.core.rules.base.grid import INFRAVISION, lights
from outflank.core.rules.powers.zones import hidden, obscured
from outflank.core.rules.rulesets import scene_of


class Sight(NamedTuple):
    """What a side sees of one battle."""

    scene: Scene  # without the hidden figures, so that not even their torches show
    view: Mask
    light: Mask  # on a dark map, the squares that are lit
    seen: frozenset[int]  # the ids of the side's own figures, wherever they are, and of all others in sight

    @property
    def dim(self) -> Mask:
        """The squares that are in view but unlit."""
        return self.view & ~self.light if self.scene.battle.map.dark else NOWHERE


def watchers(scene: Scene, side: str) -> list[Figure]:
    """The figures through whose eyes a side sees."""
    return [scene[id] for id in scene.able.get(side, ())]


def lit(scene: Scene) -> Mask:
    """The squares that some light shines on."""
    mask = NOWHERE
    for at, size, radius in scene.remembered(lights):
        mask |= in_line(scene.floor, centre(at, size), radius + size / 2)
    return mask


def looking(battle: Battle, side: str, before: Battle | None = None) -> Iterator[None]:
    """Fills the cache of lines of sight for a side's figures, pausing after each. Those as `before` are passed over."""
    figures = battle.figures
    fresh = (figures[n] for n in differing(figures, before.figures)) if before and before.map is battle.map else figures
    for figure in fresh:
        if figure.side == side and figure.able:
            in_line(floor_of(battle.map), figure.centre, LARGEST_MAP)
            yield


def _shows(scene: Scene, side: str, view: Mask, figure: Figure) -> bool:
    """Whether a side knows where a figure is: it is one of theirs, or stands or lies in sight."""
    if figure.side == side or not (figure.standing or figure.down):
        return figure.side == side
    if INVISIBLE in figure.conditions and figure.standing:  # it is found only by touch
        return any(each.side == side and each.able and scene.adjacent(each, figure) for each in scene.near(figure, 1))
    if view & scene.floor.body(figure.at, figure.size):
        return True
    # A shot goes to a large figure's centre, which a slit can show when it shows none of its squares.
    eyes = watchers(scene, side) if figure.size > 1 else ()
    return any(scene.in_sight(each, figure) and not scene.blind_to(each, figure.squares) for each in eyes)


def _looks_alike(was: Figure, now: Figure) -> bool:
    """Whether a change to a figure leaves what it sees as it was."""
    same_place = (was.at, was.size, was.side) == (now.at, now.size, now.side)
    return same_place and (was.able, was.infravision, was.conditions) == (now.able, now.infravision, now.conditions)


def _surroundings(scene: Scene) -> object:
    """All that sight depends on, but for the figures and their lights."""
    return scene.floor, scene.rules, obscured(scene)


class Lookout:
    """Works out a side's sight of one battle after another. It looks again only at what differs from the last."""

    def __init__(self, side: str) -> None:
        self._side = side
        self._last: Sight | None = None
        # For each footprint that has looked, the squares tried against darkness and fog, and those that they hide.
        self._veiled: dict[tuple[Square, int], tuple[Mask, Mask]] = {}

    def sight(self, battle: Battle) -> Sight:
        """What the side sees of a battle."""
        last, side = self._last, self._side
        if any(figure.hidden for figure in battle.figures):
            battle = replace(battle, figures=tuple(figure for figure in battle.figures if not figure.hidden))
        scene = scene_of(battle, last and last.scene)
        light = scene.remembered(lit) if battle.map.dark else NOWHERE
        if last and _surroundings(last.scene) != _surroundings(scene):
            last, self._veiled = None, {}
        changed = self._others_changed(last, battle) if last and last.light == light else None
        if last is None or changed is None:
            view, changed, seen = self.in_view(scene, watchers(scene, side)), list(battle.figures), frozenset[int]()
        else:
            view, seen = last.view, last.seen
        if flipped := [each.id for each in changed if _shows(scene, side, view, each) != (each.id in seen)]:
            seen = seen.symmetric_difference(flipped)
        self._last = Sight(scene, view, light, last.seen if last and last.seen == seen else seen)
        return self._last

    def _others_changed(self, last: Sight, battle: Battle) -> list[Figure] | None:
        """The figures that differ from the last battle's, or None if the side's eyes or the roster have changed."""
        before, figures = last.scene.battle.figures, battle.figures
        pairs = [(before[n], figures[n]) for n in differing(before, figures)]
        for was, now in pairs:
            if was.id != now.id or (self._side in (was.side, now.side) and not _looks_alike(was, now)):
                return None
        return [now for _, now in pairs] if len(before) == len(figures) else None

    def in_view(self, scene: Scene, eyes: Iterable[Figure]) -> Mask:
        """The squares that any of them sees or could touch, in the last scene or one with figures moved from it."""
        floor, dark, veiled, seen = scene.floor, scene.battle.map.dark, bool(obscured(scene)), NOWHERE
        for figure in eyes:
            blind = "blind" in figure.conditions
            mask = NOWHERE if blind else in_line(floor, figure.centre, LARGEST_MAP)
            if dark:
                warm = in_line(floor, figure.centre, INFRAVISION / FEET + figure.size / 2) if figure.infravision else 0
                mask &= scene.remembered(lit) | warm
            seen |= self._unveiled(scene, figure, mask & ~seen) if veiled else mask
            if blind or dark or veiled or figure.size > 1:
                near = around(figure.at, figure.size, 1)
                seen |= floor.mask(at for at in near if any(floor.joined(own, at) for own in figure.squares))
        return seen

    def _unveiled(self, scene: Scene, figure: Figure, mask: Mask) -> Mask:
        """Those of some squares that no darkness or fog hides from a figure."""
        tried, veiled = self._veiled.get((figure.at, figure.size), (NOWHERE, NOWHERE))
        if fresh := mask & ~tried:
            veiled |= scene.floor.mask(at for at in scene.floor.squares(fresh) if hidden(scene, figure, at))
            self._veiled[figure.at, figure.size] = tried | fresh, veiled
        return mask & ~veiled
