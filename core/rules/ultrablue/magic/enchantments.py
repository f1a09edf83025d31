"""Spells that give a figure a condition for some rounds."""

from outflank.core.engine.conditions import causes
from outflank.core.engine.step import Step
from outflank.core.model.figure import AppliedCondition
from outflank.core.model.house import Spell
from outflank.core.rules.base.countdown import run_out
from outflank.core.rules.ultrablue.magic.packet import SPELLS

# The condition that each effect gives.
ENCHANTMENTS = {
    "sleep": "asleep",
    "hold": "held",
    "blind": "blind",
    "frighten": "frightened",
    "haste": "hasted",
    "slow": "slowed",
}


def enchant(step: Step, caster: int, id: int, spell: Spell, rule: str) -> None:
    figure, declared = step[id], step.scene.rules.conditions
    condition = declared[ENCHANTMENTS[spell.effect]]
    for name in (*condition.implies, condition.name):
        # The spell's end must not untie the bound or cure the blind.
        if any(cause.rounds is None for cause in causes(declared, figure, name)):
            step.announce("condition", f"{figure.name} is already {name}.", rule, caster, id, named=(id,))
            return
    rounds = max([spell.rounds, *(each.rounds or 0 for each in figure.applied if each.name == condition.name)])
    step.apply(id, AppliedCondition(condition.name, spell.name, rounds, rule=SPELLS.id))
    words = condition.begins or f"is {condition.name}"
    step.announce("condition", f"{figure.name} {words}.", rule, caster, id, named=(id,))


def release_everyone(step: Step) -> None:
    for figure in step.scene.figures:
        for each in figure.applied:
            if each.rule == SPELLS.id:
                run_out(step, figure.id, each)
