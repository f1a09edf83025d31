"""What the fleeing do: run from the figure that they fear, until they are gone or cornered."""

from math import dist
from typing import Final

from msgspec.structs import replace

from outflank.core.board.paths import Flood
from outflank.core.board.squares import FEET, Square
from outflank.core.engine import hooks
from outflank.core.engine.movement import range_of, set_off
from outflank.core.engine.rounds import SETTLE
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action
from outflank.core.model.figure import DEFENSELESS, FLEEING, AppliedCondition, Figure
from outflank.core.rules.base.base import CONDITIONS
from outflank.core.rules.base.effects import due_to_run
from outflank.core.rules.powers.lasting import applied_to, other_in, rule_behind

RUN_AWAY: Final = "run-away"
SLIP_AWAY: Final = "slip-away"

CONDITIONS.condition("cowering", implies=(DEFENSELESS,), ends="takes heart again")


def _fear(figure: Figure) -> AppliedCondition:
    return applied_to(figure, FLEEING) or AppliedCondition(FLEEING)


def _outlasts_the_fight(fear: AppliedCondition) -> bool:
    return fear.rounds is None or fear.in_turns


def _feared(scene: Scene, figure: Figure) -> Figure | None:
    """The figure that caused the fear or, if none is named, the nearest able enemy."""
    enemies = [each for each in scene.enemies(figure) if each.able]
    return other_in(scene, figure, FLEEING) or min(enemies, key=lambda each: scene.distance(figure, each), default=None)


def _refuge(scene: Scene, figure: Figure, feared: Figure) -> Square | None:
    """Where a figure can move to that is the longest walk from the feared one, or None if nowhere is further.

    A way off the map that is further at all comes first.
    """
    floor, within = scene.floor, range_of(scene, figure)
    budget = 2 * (scene.distance(figure, feared) + within.feet // FEET) + 2
    walks = Flood(floor, feared.at, 1, budget)

    def how_far(at: Square) -> tuple[int, float]:
        cost = walks.cost(at)
        return budget + 1 if cost is None else cost, dist(at, feared.at)

    here, exits = how_far(figure.at), floor.overlapping(floor.exits, figure.size)
    further = [at for at in floor.squares(within.ends) if how_far(at) > here]
    ways_out = [at for at in further if floor.has(exits, at)] if _outlasts_the_fight(_fear(figure)) else []
    return max(ways_out or further, key=how_far, default=None)


def _leave(step: Step, figure: Figure) -> None:
    rule = rule_behind(figure, FLEEING)
    step.swap_conditions(figure.id, (FLEEING, "running"), "fled")
    step.announce("morale", f"{figure.name} has fled.", rule, figure.id)


def _at_an_exit(scene: Scene, figure: Figure) -> bool:
    return scene.floor.has(scene.floor.overlapping(scene.floor.exits, figure.size), figure.at)


@CONDITIONS.task(RUN_AWAY)
def run_away(step: Step, action: Action) -> None:
    """Moves a fleeing figure. If its fear outlasts the fight, it is gone once unseen, and cowers once cornered."""
    scene, figure = step.scene, step[action.figure]
    feared, fear = _feared(scene, figure), _fear(figure)
    if not figure.able or figure.spent.move or feared is None:
        return
    if "prone" in figure.conditions:
        step.then(Action("stand", figure.id))
        return
    lasting, rule = _outlasts_the_fight(fear), rule_behind(figure, FLEEING)
    free = not any("moves" in each.forbids for each in scene.conditions_of(figure))
    watched = any(each.able and scene.in_sight(each, figure) for each in scene.enemies(figure))
    refuge = _refuge(scene, figure, feared) if free else None
    if lasting and free and (not watched or _at_an_exit(scene, figure)):
        _leave(step, figure)
    elif refuge is not None:
        step.announce("morale", f"{figure.name} runs from {feared.name}.", rule, figure.id, feared.id)
        set_off(step, Action("move", figure.id), range_of(scene, figure).path(refuge) or ())
        step.then(Action(SLIP_AWAY, figure.id))
    elif lasting:
        step.end(figure.id, FLEEING)
        step.apply(figure.id, replace(fear, name="cowering"))
        step.announce("morale", f"{figure.name} can get no further, and cowers.", rule, figure.id)


@CONDITIONS.task(SLIP_AWAY)
def slip_away(step: Step, action: Action) -> None:
    figure = step[action.figure]
    if figure.able and _outlasts_the_fight(_fear(figure)) and _at_an_exit(step.scene, figure):
        _leave(step, figure)


@CONDITIONS.on(hooks.AFTER_ACTION)
def make_them_run(step: Step, actor: int) -> None:
    """Queues the move of each fleeing figure whose turn it is. One that is also broken runs by the rule of morale."""
    scene, anyone = step.scene, False
    for figure in scene.having(FLEEING) if scene.fighting else []:
        if figure.able and "broken" not in figure.conditions and due_to_run(scene, figure):
            step.mark(figure.id, "ran")
            step.then(Action(RUN_AWAY, figure.id))
            anyone = True
    if anyone:
        step.then(Action(SETTLE))
