"""How far it is between two squares, for a missile and on foot."""

from typing import NamedTuple

from outflank.core.board.paths import Flood
from outflank.core.board.squares import FEET, Square
from outflank.core.engine.scene import Scene
from outflank.core.model.figure import Figure

LONGEST_WALK = 600  # feet
_BANDS = ("short", "medium", "long")


class Measure(NamedTuple):
    """The distance between two squares, by each way of counting it."""

    start: Figure  # whoever stands there, or a nameless stand-in
    end: Figure
    feet: int
    in_sight: bool
    on_foot: int | None  # past walls and rough ground, but not figures; None if there is no way within the limit
    band: str  # of the missile in the first one's hand


def _at(scene: Scene, at: Square) -> Figure:
    return next(iter(scene.standing_in([at])), Figure(id=-1, name="", side="", at=at, hp=1, max_hp=1))


def _ways_from(scene: Scene, at: Square) -> Flood:
    return Flood(scene.floor, at, 1, LONGEST_WALK // FEET, alternate=scene.alternate_diagonals)


def measure(scene: Scene, first: Square, second: Square) -> Measure:
    """Measures between two squares, from and to the nearest square of a large figure, as the rules count."""
    start, end = _at(scene, first), _at(scene, second)
    feet, kind, band = scene.range_to(start, end.at, end.size), scene.weapon(start), ""
    if kind and kind.missile:
        within = next((name for name, most in zip(_BANDS, kind.ranges, strict=True) if feet <= most), None)
        band = f"{within or 'out of'} range for the {start.weapon}"
    costs = (scene.remembered(_ways_from, mine).cost(theirs) for mine in start.squares for theirs in end.squares)
    steps = min((cost for cost in costs if cost is not None), default=None)
    return Measure(start, end, feet, scene.in_sight(start, end), None if steps is None else steps * FEET, band)
