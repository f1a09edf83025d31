"""What a figure leaves behind when it leaves a fight."""

from typing import Final

from outflank.core.engine.conditions import Condition
from outflank.core.engine.step import Step
from outflank.core.model.figure import FRESH, AppliedCondition, Figure, Mark

LASTING: Final = "used "  # how the name of a mark begins if it outlasts a fight


def _of_one_fight(condition: Condition, applied: AppliedCondition | None) -> bool:
    """Whether a condition means nothing outside a fight, as a stance or a grapple does."""
    if applied and (applied.rounds or applied.side):  # the clock or a rule ends those
        return False
    return condition.ends_with_fight or condition.ends_with_round or not condition.settable


def lasting_marks(figure: Figure) -> tuple[Mark, ...]:
    """Those of a figure's marks that outlast a fight."""
    return tuple([mark for mark in figure.marks if mark.name.startswith(LASTING)])


def leave_fight(step: Step, id: int) -> None:
    """Rids a figure of its foe, of what it has spent, and of the marks and conditions that belong to one fight."""
    applied = {each.name: each for each in step[id].applied}
    for condition in step.scene.conditions_of(step[id]):
        if _of_one_fight(condition, applied.get(condition.name)):
            step.end(id, condition.name)
    step.change(id, marks=lasting_marks(step[id]), last_foe=None, spent=FRESH, attacks_owed=0)
