"""A thief's blow from behind at a foe that does not know it is there."""

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack
from outflank.core.engine.blow import Blow
from outflank.core.engine.packet import Reason
from outflank.core.engine.run import JUST_REVEALED
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Modifier
from outflank.core.model.figure import INVISIBLE
from outflank.core.rules.classes.packet import BACKSTAB


def is_backstab(scene: Scene, attack: Attack) -> bool:
    thief, target = attack.attacker, attack.target
    if attack.arc != "rear" or thief.character_class != "thief" or BACKSTAB.id not in scene.rules.in_force:
        return False
    unseen = thief.hidden or INVISIBLE in thief.conditions or thief.mark(JUST_REVEALED) is not None
    armed = attack.melee and attack.weapon is not None and attack.exact is None
    return armed and (unseen or target.waiting or "surprised" in target.conditions)


@BACKSTAB.on(hooks.TO_HIT)
def to_hit(scene: Scene, attack: Attack) -> Modifier | None:
    return BACKSTAB.modifier(4) if attack.arc == "rear" and is_backstab(scene, attack) else None


@BACKSTAB.on(hooks.DAMAGE_STAGE)
def double_damage(step: Step, blow: Blow) -> None:
    if blow.attack.arc == "rear" and blow.landed and is_backstab(step.scene, blow.attack):
        blow.adjust(BACKSTAB.id, blow.amount, "for the backstab")


@BACKSTAB.on(hooks.DAMAGE_NOTE)
def damage_note(scene: Scene, attack: Attack) -> Reason | None:
    return BACKSTAB.says("A backstab doubles the damage") if is_backstab(scene, attack) else None


@BACKSTAB.on(hooks.AFTER_BLOW)
def now_seen(step: Step, blow: Blow) -> None:
    if blow.attack.attacker.marks:
        step.unmark(blow.attack.attacker.id, JUST_REVEALED)
