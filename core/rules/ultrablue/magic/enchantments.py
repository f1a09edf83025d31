"""Spells that lie on a figure for some rounds."""

from typing import NamedTuple

from outflank.core.board.squares import FEET
from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Verb
from outflank.core.model.figure import Figure
from outflank.core.model.house import Spell
from outflank.core.rules.ultrablue.magic.packet import SPELLS


class _Enchantment(NamedTuple):
    condition: str
    begins: str
    ends: str


ENCHANTMENTS = {
    "sleep": _Enchantment("defenseless", "falls asleep", "wakes"),
    "hold": _Enchantment("defenseless", "is held fast", "is no longer held"),
    "blind": _Enchantment("blind", "is blinded", "can see again"),
    "frighten": _Enchantment("frightened", "is too frightened to attack or cast", "takes heart again"),
    "haste": _Enchantment("hasted", "moves at double speed", "is no longer hasted"),
    "slow": _Enchantment("slowed", "moves at half speed", "is no longer slowed"),
}
# Each is kept as a mark that counts the rounds left.
_BY_MARK = {f"spell: {effect}": enchantment for effect, enchantment in ENCHANTMENTS.items()}


def _by_spell(figure: Figure, condition: str) -> bool:
    return any(mark.name in _BY_MARK and _BY_MARK[mark.name].condition == condition for mark in figure.marks)


def enchant(step: Step, caster: int, id: int, spell: Spell, rule: str) -> None:
    figure, enchantment, name = step[id], ENCHANTMENTS[spell.effect], f"spell: {spell.effect}"
    if enchantment.condition in figure.conditions and not _by_spell(figure, enchantment.condition):
        # The spell's end must not untie the bound or cure the blind.
        step.log("condition", f"{figure.name} is already {enchantment.condition}.", rule, caster, id)
        return
    step.condition(id, enchantment.condition)
    step.mark(id, name, count=max(spell.rounds, figure.tally(name)), rounds=None)
    step.log("condition", f"{figure.name} {enchantment.begins}.", rule, caster, id)


@SPELLS.on(hooks.COMES_ROUND)
def only_enchanted(figure: Figure) -> bool:
    return _by_spell(figure, "defenseless")


@SPELLS.on(hooks.TAG)
def rounds_left(scene: Scene, figure: Figure) -> Reason | None:
    spells = [f"{mark.name} for {mark.count}" for mark in figure.marks if mark.name in _BY_MARK]
    return SPELLS.says(", ".join(spells)) if spells else None


@SPELLS.on(hooks.SPEED)
def pace(scene: Scene, figure: Figure, feet: int) -> int:
    feet *= 2 if "hasted" in figure.conditions else 1
    return feet // (2 * FEET) * FEET if "slowed" in figure.conditions else feet


def _afraid(figure: Figure) -> Reason | None:
    return SPELLS.says(f"{figure.name} is frightened") if "frightened" in figure.conditions else None


@SPELLS.on(hooks.FORBID)
def no_heart(scene: Scene, figure: Figure, verb: Verb) -> Reason | None:
    return _afraid(figure) if verb.hostile or "magic" in verb.timing else None


@SPELLS.on(hooks.FORBID_ATTACK)
def no_attacks(scene: Scene, attack: Attack) -> Reason | None:
    return _afraid(attack.attacker)


@SPELLS.on(hooks.ROUND_ENDS)
def wear_off(step: Step) -> None:
    for figure in step.scene.figures:
        for mark in figure.marks:
            if mark.name not in _BY_MARK:
                continue
            # The referee may have taken the condition away by hand.
            if mark.count > 1 and _BY_MARK[mark.name].condition in figure.conditions:
                step.mark(figure.id, mark.name, count=mark.count - 1, rounds=None)
            else:
                _release(step, figure.id, mark.name)
        # A copy of a figure has its conditions, but no marks to count them down.
        for condition in figure.conditions.intersection(SPELLS.conditions):
            step.condition(figure.id, condition, _by_spell(step[figure.id], condition))


def release_everyone(step: Step) -> None:
    for figure in step.scene.figures:
        for mark in figure.marks:
            if mark.name in _BY_MARK:
                _release(step, figure.id, mark.name)


def _release(step: Step, id: int, name: str) -> None:
    step.unmark(id, name)
    figure, enchantment = step[id], _BY_MARK[name]
    if enchantment.condition in figure.conditions and not _by_spell(figure, enchantment.condition):
        step.condition(id, enchantment.condition, False)
        if figure.standing:
            step.log("condition", f"{figure.name} {enchantment.ends}.", SPELLS.id, id)
