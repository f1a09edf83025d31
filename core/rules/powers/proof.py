"""Figures that only silver, magic or some element can harm. A spell can make one so, as in `modifiers.py`."""

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack
from outflank.core.engine.blow import Blow
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Modifier
from outflank.core.model.figure import Figure
from outflank.core.model.power import Power
from outflank.core.model.power_words import proof_words
from outflank.core.rules.base.base import CONDITIONS
from outflank.core.rules.powers.packet import PROOF, rows_of


def _proofs(scene: Scene, figure: Figure) -> list[Power]:
    return [each for each in rows_of(scene.rules, figure, "always") if each.does == "proof"]


def _keeps_out(power: Power, types: tuple[str, ...]) -> bool:
    return not any(each in types for each in power.by) if power.by else any(each in types for each in power.not_by)


def proof_against(scene: Scene, attack: Attack) -> Power | None:
    """The target's row that makes an attack useless, or None."""
    for power in _proofs(scene, attack.target) if attack.target.powers else []:
        if (not power.against or attack.melee == (power.against == "melee")) and _keeps_out(power, attack.damage_types):
            return power
    return None


@CONDITIONS.on(hooks.PROOF)
def lessen(scene: Scene, figure: Figure, amount: int, types: tuple[str, ...]) -> Modifier | None:
    for power in _proofs(scene, figure):
        if not power.against and _keeps_out(power, types):
            return Modifier(PROOF.id, proof_words(power), -amount)
        if power.scale == "half":
            return Modifier(PROOF.id, "hard to harm", amount // 2 - amount)
    return None


@CONDITIONS.on(hooks.BEFORE_DAMAGE)
def shrug_off(step: Step, blow: Blow) -> None:
    attack = blow.attack
    # A trip or a grab deals no damage anyway, and works on anyone.
    power = proof_against(step.scene, attack) if attack.exact != 0 or attack.mode == "spell" else None
    if power:
        blow.stopped = blow.shrugged_off = True
        name, public = attack.target.name, f"The blow does {attack.target.name} no harm."
        step.log("power", f"{name} is {proof_words(power)}.", PROOF.id, attack.target.id, public=public, power=power)


@CONDITIONS.on(hooks.WARN)
def warn_of_proof(scene: Scene, attack: Attack) -> Reason | None:
    power = proof_against(scene, attack) if attack.exact != 0 or attack.mode == "spell" else None
    return PROOF.says(f"This cannot harm {attack.target.name}, which is {proof_words(power)}") if power else None
