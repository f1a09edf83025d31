"""Running the first pending step. Every driver (the table, exact odds, scripts) comes through here."""

from typing import Final

from outflank.core.engine import blow, movement, rounds
from outflank.core.engine.packet import Task
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action
from outflank.core.model.figure import INVISIBLE

Pending = tuple[Action, ...]
JUST_REVEALED: Final = "just revealed"  # a mark, since the blow that shows a figure still comes unseen

_TASKS: Final[dict[str, Task]] = {
    blow.STRIKE: blow.strike,
    blow.FREE_STRIKE: blow.strike,
    blow.BLOW: blow.resolve_blow,
    movement.WALK: movement.walk,
    rounds.SETTLE: rounds.settle,
    rounds.CARRY_ON: rounds.carry_on,
    rounds.NEXT_TURN: rounds.next_turn,
    rounds.BEGIN_TURN: rounds.begin_turn,
    rounds.END_ROUND: rounds.end_round,
    rounds.NEW_ROUND: rounds.new_round,
}


def reveal(step: Step, action: Action) -> None:
    """Shows a hidden or invisible figure if its action is to attack, shoot or cast."""
    figure = step.scene.get(action.figure)
    if figure and (figure.hidden or (figure.conditions and INVISIBLE in figure.conditions)):
        verb = step.scene.rules.verbs.get(action.name)
        if action.name == blow.BLOW or (verb and (verb.hostile or "magic" in verb.timing)):
            step.change(figure.id, hidden=False)
            step.condition(figure.id, INVISIBLE, on=False)
            step.mark(figure.id, JUST_REVEALED)
            step.announce("condition", f"{figure.name} is revealed.", "base.conditions", figure.id)


def run_step(step: Step, pending: Pending) -> Pending:
    """Resolves the first pending action, and returns what is pending after it."""
    action = pending[0]
    if action.figure >= 0:
        reveal(step, action)
    if task := _TASKS.get(action.name):
        task(step, action)
    elif verb := step.scene.rules.verbs.get(action.name):
        verb.perform(step, action)
    elif task := step.scene.rules.tasks.get(action.name):  # a saved battle may wait on a rule no longer in force
        task(step, action)
    return tuple(step.queued) + pending[1:] if len(pending) > 1 else tuple(step.queued)
