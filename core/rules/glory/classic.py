"""The classic core: roll to hit, then roll damage."""

from functools import lru_cache

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, Grade, shield_counts
from outflank.core.engine.blow import Blow
from outflank.core.engine.packet import Packet
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Modifier, titled
from outflank.core.model.gear import spoken
from outflank.core.rules.base.base import ability, stated_defence, strength_or_dexterity
from outflank.core.rules.sources import BX

PACKET = Packet(
    "classic", "Classic core", BX, role="core", gist="Roll a d20 against armor class, and then roll damage."
)

ATTACK = PACKET.rule(
    "classic.attack",
    "Attack roll",
    "Add the attack bonus, STR in melee or DEX for a missile, and any modifiers to a d20. It hits if it "
    "reaches the defence, which is 19 less the AC from armor, DEX and 1 for a shield. A 20 always hits "
    "and a 1 never does.",
    crib="To hit: d20 + bonus reaches 19 − AC; 20 hits, 1 misses",
)
DAMAGE = PACKET.rule(
    "classic.damage",
    "Damage",
    "Roll the dice and add any modifiers, with STR in melee. A hit deals no less than 1.",
    crib="Damage: the dice, and STR in melee; at least 1",
)

ATTACK.on(hooks.TO_HIT)(strength_or_dexterity)


@lru_cache(maxsize=64)
def _label(kind: str) -> str:
    return titled(spoken(kind))


def armor_name(attack: Attack) -> str:
    armor = attack.target.armor
    return _label(armor.kind) if armor.worn else "No armor"


@ATTACK.on(hooks.NOTATION)
def descending(defence: int) -> str:
    return f"AC {19 - defence}".replace("-", "−")


@ATTACK.on(hooks.DEFENCE)
def armor_class(scene: Scene, attack: Attack) -> Modifier | None:
    ac = scene.rules.armors[attack.target.armor.kind].ac
    return stated_defence(ATTACK.id, attack.target) or Modifier(ATTACK.id, armor_name(attack), 19 - ac)


@ATTACK.on(hooks.DEFENCE)
def shield(scene: Scene, attack: Attack) -> Modifier | None:
    return ATTACK.modifier(1, "Shield") if shield_counts(scene, attack) else None


@ATTACK.on(hooks.GRADE)
def hit_or_miss(natural: int, total: int, defence: int) -> Grade:
    if natural == 20:
        return Grade.CRIT
    return Grade.HIT if natural > 1 and total >= defence else Grade.MISS


@DAMAGE.on(hooks.DAMAGE_BONUS)
def strength(scene: Scene, attack: Attack) -> Modifier | None:
    return ability(attack.attacker, "str") if attack.melee and not attack.power else None


@DAMAGE.on(hooks.DAMAGE)
def roll_damage(step: Step, blow: Blow) -> None:
    blow.deal(step, DAMAGE.id, step.roll(blow.damage_roll(DAMAGE.id)), least=1)
