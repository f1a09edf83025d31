"""The one place where conditions are counted down and run out (`base.conditions`)."""

from msgspec.structs import replace

from outflank.core.engine import hooks
from outflank.core.engine.conditions import Condition
from outflank.core.engine.step import Step
from outflank.core.model.figure import AppliedCondition
from outflank.core.rules.base.base import CONDITIONS


@CONDITIONS.on(hooks.TIME_PASSES)
def count_down(step: Step) -> None:
    for figure in step.scene.figures:
        if not figure.conditions:
            continue
        timed = [each for each in figure.applied if each.rounds]
        for condition in step.scene.conditions_of(figure):
            if condition.ends_with_round and all(each.name != condition.name for each in timed):
                step.end(figure.id, condition.name)
        _shorten(step, figure.id, timed, 1)


def _shorten(step: Step, id: int, timed: list[AppliedCondition], rounds: int) -> None:
    """Takes some rounds off these conditions of a figure's, and ends those that have none left."""
    for each in timed:
        if each not in step[id].applied:  # the end of another has changed it
            continue
        if each.rounds and each.rounds > rounds:
            step.apply(id, replace(each, rounds=each.rounds - rounds))
        else:
            run_out(step, id, each)


def wear_off(step: Step, id: int, rounds: int) -> None:
    """Lets many rounds pass for a figure's conditions, and for any that begins as another ends."""
    while rounds > 0 and not step[id].down and (timed := [each for each in step[id].applied if each.rounds]):
        until_next = min([rounds, *[each.rounds or 0 for each in timed]])
        _shorten(step, id, timed, until_next)
        rounds -= until_next


def run_out(step: Step, id: int, applied: AppliedCondition) -> None:
    """Ends a condition, and says so unless something else keeps the figure as it was."""
    condition = step.scene.rules.conditions.get(applied.name) or Condition(applied.name)
    before = step[id]
    step.end(id, applied.name)
    for react in step.scene.rules[hooks.RUNS_OUT]:
        react(step, before, applied)
    figure, words = step[id], f"is no longer {applied.name}" if condition.ends is None else condition.ends
    if words and figure.standing and figure.conditions.isdisjoint((applied.name, *condition.implies)):
        step.announce("condition", f"{figure.name} {words}.", applied.rule or CONDITIONS.id, id)
