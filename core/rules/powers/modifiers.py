"""Standing modifiers: a figure's own, and those that a spell or a power has laid on it.

They are plugged into `base.conditions`, since a spell can lay one on whether or not `powers` is in force.
"""

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Modifier, titled
from outflank.core.model.figure import Figure
from outflank.core.model.power import Power
from outflank.core.rules.base.base import CONDITIONS
from outflank.core.rules.powers.lasting import rule_behind
from outflank.core.rules.powers.packet import EDGE, rows_of
from outflank.core.rules.powers.riders import holds_for
from outflank.core.rules.powers.targets import passes_filters


def _applies(scene: Scene, figure: Figure, power: Power, attack: Attack | None) -> bool:
    if power.test and power.test.kind == "daylight" and not scene.battle.map.daylight:
        return False
    if attack is None:
        return holds_for(figure, power)
    attacking = attack.attacker.id == figure.id
    if (power.against and attack.melee != (power.against == "melee")) or (
        attacking and not power.rides_on(attack.number)
    ):
        return False
    return holds_for(figure, power) and passes_filters(scene, power, attack.target if attacking else attack.attacker)


def _term(figure: Figure, power: Power, value: int) -> Modifier:
    rule = rule_behind(figure, power.during) if power.during else EDGE.id
    return Modifier(rule, titled(power.name or power.during or power.called), value)


def change_to(scene: Scene, figure: Figure, number: str, attack: Attack | None = None) -> Modifier | None:
    """What a figure's standing rows add to one of the numbers in `Changes`.

    Its own all count. Of those that were laid on it, only the best and the worst do.
    """
    own: list[Modifier] = []
    laid_on: list[Modifier] = []
    for power in rows_of(scene.rules, figure, "always"):
        value: int = getattr(power.modify, number) if power.modify and power.does != "reminder" else 0
        if value and _applies(scene, figure, power, attack):
            (laid_on if power.during else own).append(_term(figure, power, value))
    laid_on.sort(key=lambda term: term.value)
    terms = own + [term for term in laid_on[:1] if term.value < 0] + [term for term in laid_on[-1:] if term.value > 0]
    value = sum(term.value for term in terms)
    return Modifier(terms[0].rule, ", ".join([term.label for term in terms]), value) if value else None


@CONDITIONS.on(hooks.TO_HIT)
def to_hit(scene: Scene, attack: Attack) -> Modifier | None:
    return change_to(scene, attack.attacker, "hit", attack) if attack.attacker.powers else None


@CONDITIONS.on(hooks.TO_HIT)
def to_be_hit(scene: Scene, attack: Attack) -> Modifier | None:
    return change_to(scene, attack.target, "be_hit", attack) if attack.target.powers else None


@CONDITIONS.on(hooks.DEFENCE)
def defence(scene: Scene, attack: Attack) -> Modifier | None:
    return change_to(scene, attack.target, "defence", attack) if attack.target.powers else None


@CONDITIONS.on(hooks.DAMAGE_BONUS)
def damage(scene: Scene, attack: Attack) -> Modifier | None:
    return change_to(scene, attack.attacker, "damage", attack) if attack.attacker.powers else None


@CONDITIONS.on(hooks.SAVE_BONUS)
def saves(scene: Scene, figure: Figure, against: str) -> int:
    term = change_to(scene, figure, "saves") if figure.powers else None
    return term.value if term else 0


@CONDITIONS.on(hooks.MORALE_BONUS)
def morale(scene: Scene, figure: Figure) -> int:
    term = change_to(scene, figure, "morale") if figure.powers else None
    return term.value if term else 0


@CONDITIONS.on(hooks.INITIATIVE)
def initiative(step: Step, figure: Figure) -> Modifier | None:
    return change_to(step.scene, figure, "initiative") if figure.powers else None
