"""What each family of weapons is good for."""

from msgspec.structs import replace

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, attack_for, refuse_attack, terms, total
from outflank.core.engine.blow import FREE_STRIKE, Blow
from outflank.core.engine.packet import Packet, Reason
from outflank.core.engine.profile import Traits
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Verb
from outflank.core.model.battle import Action, Modifier, Timing
from outflank.core.model.figure import Figure
from outflank.core.model.gear import WeaponKind
from outflank.core.rules.base.actions import move_begun
from outflank.core.rules.base.grid import in_hand
from outflank.core.rules.base.stances import Stance
from outflank.core.rules.sources import ULTRABLUE
from outflank.core.rules.ultrablue.core import wounding_crit
from outflank.core.rules.ultrablue.maneuvers import carry_out, pointless

MIDDLE_AC = 15

PACKET = Packet(
    "traits",
    "Weapon traits",
    ULTRABLUE,
    needs="ultrablue",
    gist="Each kind of weapon has a trick: a sword parries, a mace finds plate, and a bow shoots twice.",
)

TYPES = PACKET.rule(
    "traits.types",
    "Weapon types",
    "Swords and axes slash, spears and bows pierce, and maces bludgeon. A weapon can have an ability that a Crit "
    "sets off, though the source names none.",
    "The type counts only against a figure that is immune, resistant or vulnerable to it. The referee can make "
    "any maneuver a weapon's Crit ability, which only a blow struck for damage sets off.",
)
SWORD = PACKET.rule(
    "traits.sword",
    "Sword parry",
    "A sword can parry.",
    "In place of its move, the wielder has +1 AC against melee until its next turn.",
    crib="Sword: give up the move for +1 AC in melee",
)
BOW = PACKET.rule(
    "traits.bow",
    "Second shot",
    "An archer who does not move can shoot a second time.",
    "It follows the first shot, at any target. Crossbows and slings are too slow for it.",
    crib="Bow: give up the move for a second shot",
)
MACE = PACKET.rule(
    "traits.mace",
    "Mace against armor",
    "A mace has +1 to hit when the AC is above 15.",
    "So has a hammer. For maces and axes, the AC is the one that this attack has to reach.",
    crib="Mace: +1 to hit AC 16 and up",
)
AXE = PACKET.rule(
    "traits.axe",
    "Axe against light armor",
    "An axe deals +1 when the AC is below 15.",
    crib="Axe: +1 damage to AC 14 and under",
)
SPEAR = PACKET.rule(
    "traits.spear",
    "Spear reach",
    "A spear has reach.",
    "Spears and anything longer strike one or two squares away, past an ally if need be. If the reach packet is "
    "also in force, it governs all but the plain spear.",
    crib="Spear: strikes at 1 or 2 squares",
)


SWORD.condition("parrying", settable=False)


@TYPES.on(hooks.AFTER_BLOW)
def crit_ability(step: Step, blow: Blow) -> None:
    attacker, target, weapon = blow.attack.attacker, step[blow.attack.target.id], blow.attack.weapon
    if weapon and weapon.crit and wounding_crit(blow) and target.standing and not pointless(weapon.crit, target):
        step.announce("reaction", f"The Crit brings a {weapon.crit} with it.", TYPES.id, attacker.id)
        carry_out(step, weapon.crit, attacker.id, target.id, TYPES.id)


class SwordParry(Stance):
    name = "sword-parry"
    condition = "parrying"
    wording = "stands ready to parry"

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return in_hand(scene.rules, figure, "sword") is not None

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        return super().unable(scene, figure) if self.suits(scene, figure) else SWORD.says("Needs a sword")


SWORD.verb(SwordParry)


@SWORD.on(hooks.DEFENCE)
def parrying(scene: Scene, attack: Attack) -> Modifier | None:
    target = attack.target
    ready = attack.melee and "parrying" in target.conditions and in_hand(scene.rules, target, "sword")
    return SWORD.modifier(1) if ready and not scene.defenseless(target) else None


class SecondShot(Verb):
    name = "second-shot"
    gist = "gives up the move"
    aim = "figure"
    cost = "move"
    timing: tuple[Timing, ...] = ("missile",)
    hostile = True

    def suits(self, scene: Scene, figure: Figure) -> bool:
        kind = scene.weapon(figure)
        return kind is not None and kind.family == "bow"

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        if not self.suits(scene, figure):
            return BOW.says("Needs a bow")
        if scene.fighting and not figure.mark("has shot"):
            return BOW.says("Take the first shot first")
        return move_begun(scene, figure, BOW.id)

    def refuse(self, scene: Scene, action: Action) -> Reason | None:
        return refuse_attack(scene, attack_for(scene, action))

    def perform(self, step: Step, action: Action) -> None:
        step.spend(action.figure, move=True)
        step.announce("stance", f"{step[action.figure].name} stands still for a second shot.", BOW.id, action.figure)
        step.then(replace(action, name=FREE_STRIKE))


BOW.verb(SecondShot)


@BOW.on(hooks.AFTER_BLOW)
def note_shot(step: Step, blow: Blow) -> None:
    if blow.attack.family == "bow":
        step.mark(blow.attack.attacker.id, "has shot")


def _target_defence(scene: Scene, attack: Attack) -> int:
    return total(terms(scene, attack, hooks.DEFENCE))


@MACE.on(hooks.TO_HIT)
def mace(scene: Scene, attack: Attack) -> Modifier | None:
    return MACE.modifier(1) if attack.family == "mace" and _target_defence(scene, attack) > MIDDLE_AC else None


@AXE.on(hooks.DAMAGE_BONUS)
def axe(scene: Scene, attack: Attack) -> Modifier | None:
    return AXE.modifier(1) if attack.family == "axe" and _target_defence(scene, attack) < MIDDLE_AC else None


@SPEAR.on(hooks.MELEE_RANGE)
def reach(traits: Traits, kind: WeaponKind, span: tuple[int, int]) -> tuple[int, int]:
    return (1, 2) if kind.length else span
