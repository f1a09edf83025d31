"""Whom a power can affect, and where its area falls."""

from typing import Final

from outflank.core.board import areas
from outflank.core.board.squares import FEET, Square, around, centre
from outflank.core.engine.hostility import hostile
from outflank.core.engine.scene import Scene
from outflank.core.model.figure import INVISIBLE, Figure
from outflank.core.model.power import AFFLICTIONS, Filter, Power
from outflank.core.rules.powers.packet import KIND, rows_of, trait_of

_LIFELESS: Final = ("undead", "construct")
_NOTHING_TO_THE_LIFELESS: Final = ("poison", "sleep", "charm", "hold")


def is_kind(scene: Scene, figure: Figure, kind: str) -> bool:
    """Whether a figure is of a kind, be it one that it lists or one that follows from its other keys."""
    if kind == "living":
        return not any(each in figure.kinds for each in _LIFELESS)
    if kind == "person":
        small = not figure.monster or (figure.hd.count, figure.hd.plus) <= (4, 1)
        return figure.humanoid and small and is_kind(scene, figure, "living")
    if kind == "surprised":
        return kind in figure.conditions
    if kind == "small":
        slight = figure.monster and (figure.hd.count, figure.hd.plus) < (1, 0)
        return slight or figure.character_class in ("dwarf", "halfling")
    if kind == "unarmored":
        return not figure.armor.worn if figure.ac is None else figure.ac >= 9
    if kind == "icy":
        return "cold" in figure.immune
    if kind == "engaged":
        return bool(scene.engagers(figure))
    if kind == "flying":
        return trait_of(scene.rules, figure, "fly") is not None
    return figure.humanoid if kind == "humanoid" else kind in figure.kinds or kind == figure.character_class


def _strength(figure: Figure, by: Filter) -> tuple[int, int]:
    """A figure's level or hit dice, with any plus if the filter tells pluses apart."""
    return figure.power_level, figure.hd.plus if by.plus and figure.monster else 0


def passes_filters(scene: Scene, power: Power, figure: Figure) -> bool:
    """Whether a figure is among those that a row is `only` for, and not among those that it spares."""
    only, spares = power.only, power.spares
    if only:
        if only.kinds and not any(is_kind(scene, figure, kind) for kind in only.kinds):
            return False
        if 0 < only.size < figure.size or (only.hd and _strength(figure, only) > (only.hd, only.plus)):
            return False
    if spares:
        if any(is_kind(scene, figure, kind) for kind in spares.kinds):
            return False
        return not (
            0 < spares.size <= figure.size or (spares.hd and _strength(figure, spares) >= (spares.hd, spares.plus))
        )
    return True


def unaffected(scene: Scene, power: Power, figure: Figure) -> bool:
    """Whether a power can do nothing to a figure, for its kind, its size or its immunities."""
    if not passes_filters(scene, power, figure):
        return True
    given = "charmed" if power.does == "charm" else "stone" if power.does == "stone" else power.condition
    affliction = "" if power.does in ("heal", "cure") else AFFLICTIONS.get(given, "")
    lifeless = KIND.id in scene.rules.in_force and not is_kind(scene, figure, "living")
    for word in (power.element, affliction):
        if word in figure.immune or (lifeless and word in _NOTHING_TO_THE_LIFELESS):
            return True
    return False


def resists(scene: Scene, figure: Figure, element: str) -> bool:
    """Whether a figure has a row that resists an element."""
    rows = rows_of(scene.rules, figure, "always") if figure.powers and element else []
    return any(each.does == "resist" and each.element == element for each in rows)


def after_resisting(scene: Scene, figure: Figure, element: str, amount: int, dice: int) -> int:
    """What so many dice of an element deal to a figure. If it resists that, they lose 1 a die, but keep 1 a die."""
    return min(amount, max(dice, amount - dice)) if resists(scene, figure, element) else amount


def save_bonus(scene: Scene, owner: Figure, power: Power, victim: Figure) -> int:
    """What a victim adds to its save against a power, besides what it adds to every save."""
    save = power.save
    return save.bonus + save.per_level * owner.power_level + 2 * resists(scene, victim, power.element) if save else 0


def is_aimed_at_the_ground(power: Power) -> bool:
    """Whether a power needs a square to aim at, unlike one that acts on a figure or all round its owner."""
    shape = power.area.shape
    return shape in ("cone", "line", "cloud", "cube", "wall") or (shape == "burst" and power.range > 0)


def area_of(scene: Scene, owner: Figure, power: Power, at: Square | None = None) -> tuple[Square, ...]:
    """The squares that a power covers when it is aimed at one, as walls cut them."""
    floor, shape = scene.floor, power.area.shape
    length, width = max(1, power.area.length // FEET), max(1, power.area.width // FEET)
    if at is not None and shape == "one":
        return tuple([square for figure in scene.standing_in([at])[:1] for square in figure.squares])
    if at is None or not is_aimed_at_the_ground(power):
        near = around(owner.at, owner.size, length) if shape == "burst" else ()
        return tuple([each for each in near if floor.open(each) and floor.clear(owner.centre, centre(each))])
    if shape == "burst":
        return areas.burst(floor, at, power.area.length // FEET)
    if shape == "wall":
        return areas.wall(floor, owner.centre, at, length)
    if shape == "cube":
        return areas.cube(floor, at, length)
    x, y = at
    start = min(owner.squares, key=lambda square: abs(square[0] - x) + abs(square[1] - y))
    first: tuple[Square, ...] = ()
    if power.range:  # it starts where it is aimed, and runs on away from its owner
        start, at, first, length = at, (2 * at[0] - start[0], 2 * at[1] - start[1]), (at,), length - 1
    if start == at or not length:
        return first
    if power.rebounds and first:
        return areas.rebounding_line(floor, start, at, length + 1)
    if shape == "cone" and not power.area.width:
        return first + areas.cone(floor, start, at, length)
    if shape == "line" and width == 1:
        return first + areas.line(floor, start, at, length)
    return first + areas.swath(floor, start, at, length, 1 if shape == "cone" else width, width)


def _is_meant_for(owner: Figure, power: Power, figure: Figure) -> bool:
    affects = power.affects or ("enemies" if power.when == "aura" or power.area.shape == "sight" else "all")
    if figure.id == owner.id and power.does in ("push", "pull", "swap"):
        return False
    if figure.id == owner.id:
        return affects == "allies" or (power.affects == "all" and power.range > 0)
    return affects == "all" or hostile(owner, figure) == (affects == "enemies")


def sees(scene: Scene, figure: Figure, other: Figure) -> bool:
    """Whether one figure can see another, for walls, light and invisibility."""
    if INVISIBLE in other.conditions and hostile(figure, other):
        return False
    return scene.in_sight(figure, other) and not scene.blind_to(figure, other.squares)


def caught_by(scene: Scene, owner: Figure, power: Power, squares: tuple[Square, ...]) -> list[Figure]:
    """The figures that a power's area catches, be they immune or not.

    The nearest come first, unless they are thrown back: those who are moved first make room for the rest.
    """
    if power.area.shape == "self":
        return [owner]
    if power.area.shape == "sight":
        near = scene.near(owner, power.range // FEET) if power.range else scene.figures
        found = [each for each in near if each.standing and each.id != owner.id and sees(scene, each, owner)]
    else:
        found = scene.standing_in(squares)
    found.sort(key=lambda each: scene.distance(owner, each), reverse=power.does == "push")
    return [each for each in found if _is_meant_for(owner, power, each) and "swallowed" not in each.conditions]
