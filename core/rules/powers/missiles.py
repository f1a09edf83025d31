"""Sharing out the missiles of a power that has several and needs no roll to hit, as magic missile does."""

from typing import Final

from outflank.core.board.squares import FEET
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Choice
from outflank.core.rules.base.base import CONDITIONS
from outflank.core.rules.powers.effects import AFFECT
from outflank.core.rules.powers.lasting import Use, use_in
from outflank.core.rules.powers.targets import sees

NEXT_MISSILE: Final = "next-missile"  # `number` counts from 1, and `target` is where the last one went
MOST_OFFERED: Final = 6


def _targets(scene: Scene, use: Use) -> list[Figure]:
    """The last target if it still stands, and then the enemies in range and sight that are nearest to it."""
    owner, last, feet = scene[use.owner], scene[use.victim], max(FEET, use.power.range)
    others = [
        each
        for each in scene.near(owner, feet // FEET, hostile=True)
        if each.id != last.id and each.able and not each.hidden and "swallowed" not in each.conditions
        if scene.range_to(owner, each.at, each.size) <= feet and sees(scene, owner, each)
    ]
    others.sort(key=lambda each: scene.distance(last, each))
    return (([last] if last.standing else []) + others)[:MOST_OFFERED]


@CONDITIONS.task(NEXT_MISSILE)
def next_missile(step: Step, action: Action) -> None:
    use = use_in(action)
    targets = _targets(step.scene, use)[::-1]  # the last option is taken when nobody is asked
    if not targets:
        return
    picked = usual = len(targets) - 1
    if usual:
        question = f"{step[use.owner].name}’s {use.power.called}: who gets number {action.number} of {use.power.times}?"
        names = tuple([each.name for each in targets])
        picked = step.choose(Choice(use.owner, use.rule, question, names, advised=usual))
    use = Use(use.owner, targets[min(picked, usual)].id, use.power, use.rule)
    step.then(use.queued(AFFECT, -1))
    if action.number < use.power.times:
        step.then(use.queued(NEXT_MISSILE, action.number + 1))
