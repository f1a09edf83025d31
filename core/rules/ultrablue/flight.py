"""What the broken do: run for the nearest exit or for friends, or give up."""

from math import dist

from outflank.core.board.paths import ANY_DISTANCE, Flood, Path
from outflank.core.board.squares import FEET, Mask, around
from outflank.core.engine.hostility import hostile
from outflank.core.engine.movement import feet_left, range_of, set_off
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.rules.dungeon.refuge import reached_refuge, set_out_for, way_to_refuge

RULE = "morale.check"


def surrender(step: Step, figure: Figure) -> None:
    step.swap_conditions(figure.id, ("broken",), "surrendered")
    step.announce("morale", f"{figure.name} cannot get away, and surrenders.", RULE, figure.id)


def _exits(scene: Scene, figure: Figure) -> Mask:
    return scene.floor.overlapping(scene.floor.exits, figure.size)


def _barred(scene: Scene, figure: Figure) -> Mask:
    enemies = scene.floor.mask(at for enemy in scene.enemies(figure) if enemy.able for at in enemy.squares)
    return scene.floor.overlapping(enemies | scene.waiting.blocking(figure.side), figure.size)


def _way_out(scene: Scene, figure: Figure) -> Path | None:
    floor = scene.floor
    exits = _exits(scene, figure)
    flood = Flood(floor, figure.at, figure.size, ANY_DISTANCE, barred=_barred(scene, figure), until=exits)
    exits &= flood.reached
    nearest = flood.nearest(exits)
    if nearest is None:
        return None
    # Diagonals make many exits equally near, and the one straight ahead is what a runner would take.
    cost, by_eye = flood.cost(nearest), sorted(floor.squares(exits), key=lambda at: dist(at, figure.at))
    return flood.path(next(at for at in by_eye if flood.cost(at) == cost))


def flee(step: Step, action: Action) -> None:
    scene, figure = step.scene, step[action.figure]
    if not figure.able or figure.spent.move:
        return
    way, refuge = _way_out(scene, figure), ""
    if way is None and (found := way_to_refuge(scene, figure, _barred(scene, figure))):
        way, refuge = found
    if way is None or scene.speed(figure) < FEET:
        surrender(step, figure)
    elif "prone" in figure.conditions:
        step.then(Action("stand", figure.id))
    else:
        if refuge:
            set_out_for(step, figure, way, refuge, feet_left(scene, figure) // FEET)
        within = range_of(step.scene, figure)
        if path := next((path for at in reversed(way) if (path := within.path(at))), None):
            step.announce("morale", f"{figure.name} runs for it.", RULE, figure.id)
            set_off(step, Action("move", figure.id), path)
        step.then(Action("get-away", figure.id, style=refuge))


def _at_an_exit(scene: Scene, figure: Figure) -> bool:
    """Whether a figure is on an exit, or has a step to spare beside one where it could pass but not stop."""
    floor, exits = scene.floor, _exits(scene, figure)
    if exits & floor.bit(figure.at):
        return True
    return feet_left(scene, figure) >= FEET and any(
        exits & floor.bit(at)
        and floor.joined(figure.at, at)
        and (there := scene.standing_in([at]))
        and all(not hostile(figure, other) or not other.able for other in there)
        for at in around(figure.at, 1, 1)
    )


def get_away(step: Step, action: Action) -> None:
    figure = step[action.figure]
    if not figure.able or "prone" in figure.conditions:
        return
    if reached_refuge(step, figure, action.style) if action.style else _at_an_exit(step.scene, figure):
        step.swap_conditions(figure.id, ("broken", "running"), "fled")
        step.announce("morale", f"{figure.name} has fled.", RULE, figure.id)
