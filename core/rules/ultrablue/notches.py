"""Notches in weapons and armor."""

from msgspec.structs import replace

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, Grade
from outflank.core.engine.blow import Blow
from outflank.core.engine.packet import Packet, Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Modifier
from outflank.core.model.figure import Figure
from outflank.core.model.gear import spoken
from outflank.core.rules.base.effects import rework_weapon
from outflank.core.rules.sources import ULTRABLUE
from outflank.core.rules.ultrablue.core import own_armor_class

PACKET = Packet(
    "notches",
    "Notches",
    ULTRABLUE,
    needs="ultrablue",
    gist="A natural 1 blunts the weapon, and a Crit dents the armor.",
)

WEAPON = PACKET.rule(
    "notches.weapon",
    "Notched weapon",
    "Each natural 1 puts a notch in the weapon, and each notch is −1 damage.",
    "Fists and claws cannot be notched.",
    crib="Natural 1: a notch in the weapon, −1 damage",
)
ARMOR = PACKET.rule(
    "notches.armor",
    "Notched armor",
    "Each Crit puts a notch in the target's armor, and each notch is −1 AC.",
    "It happens after the damage, and to a monster's hide as well. Notches never bring the armor itself under "
    "AC 10, and they stay until the referee clears them.",
    crib="Crit: a notch in the armor, −1 AC",
)


@WEAPON.on(hooks.DAMAGE_BONUS)
def blunted(scene: Scene, attack: Attack) -> Modifier | None:
    return WEAPON.modifier(-attack.weapon.notches) if attack.weapon else None


@WEAPON.on(hooks.AFTER_BLOW)
def notch_weapon(step: Step, blow: Blow) -> None:
    attack, weapon = blow.attack, blow.attack.weapon
    if blow.natural == 1 and weapon:
        rework_weapon(step, attack, replace(weapon, notches=weapon.notches + 1))
        text = f"{attack.attacker.name}’s {weapon} takes a notch: −{weapon.notches + 1} damage."
        step.log(
            "gear",
            text,
            WEAPON.id,
            attack.attacker.id,
            public=f"{attack.attacker.name}’s {spoken(weapon.kind)} takes a notch.",
        )


def _to_lose(scene: Scene, figure: Figure) -> int:
    return max(0, own_armor_class(scene, figure) - 10)


def _lost(scene: Scene, figure: Figure) -> int:
    return min(figure.armor.notches, _to_lose(scene, figure))


@ARMOR.on(hooks.DEFENCE)
def dented(scene: Scene, attack: Attack) -> Modifier | None:
    return ARMOR.modifier(-_lost(scene, attack.target))


@ARMOR.on(hooks.AFTER_BLOW)
def notch_armor(step: Step, blow: Blow) -> None:
    target = step[blow.attack.target.id]
    if blow.grade is Grade.CRIT and blow.wounds and target.armor.notches < _to_lose(step.scene, target):
        step.change(target.id, armor=replace(target.armor, notches=target.armor.notches + 1))
        covering = "hide" if target.monster and not (target.humanoid or target.armor.worn) else "armor"
        text = f"{target.name}’s {covering} takes a notch: −{target.armor.notches + 1} AC."
        step.log("gear", text, ARMOR.id, target=target.id, public=f"{target.name}’s {covering} takes a notch.")


@ARMOR.on(hooks.TAG)
def notch_tag(scene: Scene, figure: Figure) -> Reason | None:
    lost = _lost(scene, figure)
    return ARMOR.says(f"armor −{lost}") if lost else None
