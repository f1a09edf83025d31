"""The ultrablue core: one roll, four grades, and no dice for damage."""

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, Grade, damage_formula, shield_counts
from outflank.core.engine.blow import Blow
from outflank.core.engine.packet import Packet, Reason
from outflank.core.engine.profile import Traits
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Modifier
from outflank.core.model.dice import Dice
from outflank.core.model.figure import Figure
from outflank.core.rules.base import base
from outflank.core.rules.glory.classic import armor_name
from outflank.core.rules.sources import ULTRABLUE

PACKET = Packet(
    "ultrablue",
    "Ultrablue core",
    ULTRABLUE,
    role="core",
    gist="Nearly every blow draws blood. The d20 says how hard it lands, and damage is not rolled.",
)

GRADES = PACKET.rule(
    "ultrablue.grades",
    "Four grades",
    "Only a natural 1 misses. Below the AC the roll is a Glance, above it a Hit, and a natural 20 is a Crit.",
    "Matching the AC is a Hit. The roll adds the attack bonus, and STR in melee or DEX for a missile. Packets "
    "from other rule sets treat a Glance as a miss.",
    crib="To hit: 1 Miss; under AC Glance; AC or more Hit; 20 Crit",
)
DAMAGE = PACKET.rule(
    "ultrablue.damage",
    "Fixed damage",
    "Damage is not rolled. A Glance deals the least that the dice could, a Hit their average and a Crit the "
    "most: 1, 3 or 6 for a d6. A Glance always leaves its victim 1 hp.",
    "Averages are rounded down. Modifiers other than STR apply to every grade; a Glance can fall to 0, but a "
    "Hit or a Crit deals at least 1. Bolts, oil, fire and grappling roll their dice as ever.",
    crib="Damage: Glance minimum (never kills), Hit average, Crit maximum",
)
ARMOR = PACKET.rule(
    "ultrablue.armor",
    "Armor",
    "Unarmored is AC 10 and 8 squares a round, leather 12 and 6, chain 14 and 4, and plate 16 and 2. A shield adds 1.",
    "Lamellar is 13 and 4, and bronze plate 15 and 2. DEX modifies AC.",
)

GRADES.on(hooks.TO_HIT)(base.strength_or_dexterity)


@GRADES.on(hooks.GRADE)
def grade(natural: int, total: int, defence: int) -> Grade:
    if natural in (1, 20):
        return Grade.MISS if natural == 1 else Grade.CRIT
    return Grade.HIT if total >= defence else Grade.GLANCE


def _fixed(dice: Dice) -> dict[Grade, tuple[int, int, str]]:
    """For each grade: what the dice count as, the least that it deals, and the log's words."""
    return {
        Grade.GLANCE: (dice.count, 0, "on a Glance"),
        Grade.HIT: (dice.count * (dice.sides + 1) // 2, 1, "on a Hit"),
        Grade.CRIT: (dice.count * dice.sides, 1, "on a Crit"),
    }


@DAMAGE.on(hooks.DAMAGE)
def deal_by_grade(step: Step, blow: Blow) -> None:
    blow.deal(step, DAMAGE.id, *_fixed(blow.formula.dice)[blow.grade])


@DAMAGE.on(hooks.DAMAGE_NOTE)
def damage_by_grade(scene: Scene, attack: Attack) -> Reason | None:
    if attack.exact is not None:
        return None
    formula = damage_formula(scene, attack)
    if formula.harmless:
        return None
    dealt = {
        grade: max(least, dice * formula.times + formula.bonus)
        for grade, (dice, least, _) in _fixed(formula.dice).items()
    }
    return DAMAGE.says(", ".join(f"{grade.name.title()} {amount}" for grade, amount in dealt.items()))


@DAMAGE.on(hooks.BEFORE_WOUND)
def glance_spares(step: Step, blow: Blow) -> None:
    if blow.grade is Grade.GLANCE:
        blow.adjust(DAMAGE.id, min(0, blow.attack.target.hp - 1 - blow.amount), "as a Glance cannot kill")


def wounding_crit(blow: Blow) -> bool:
    """Whether a blow is a Crit with a weapon's own damage, as against one that trips, kicks or grapples."""
    return blow.grade is Grade.CRIT and blow.wounds and blow.attack.exact is None


@ARMOR.on(hooks.NOTATION)
def ascending(defence: int) -> str:
    return f"AC {defence}"


def own_armor_class(scene: Scene, figure: Figure) -> int:
    return scene.rules.armors[figure.armor.kind].ascending_ac if figure.ac is None else 19 - figure.ac


@ARMOR.on(hooks.DEFENCE)
def armor_class(scene: Scene, attack: Attack) -> Modifier | None:
    label = armor_name(attack) if attack.target.ac is None else "Stated AC"
    return Modifier(ARMOR.id, label, own_armor_class(scene, attack.target))


@ARMOR.on(hooks.DEFENCE)
def shield(scene: Scene, attack: Attack) -> Modifier | None:
    return ARMOR.modifier(1, "Shield") if shield_counts(scene, attack) else None


@ARMOR.on(hooks.SPEED_ON_FOOT)
def speed(traits: Traits) -> int:
    return 5 * traits.rules.armors[traits.armor.kind].squares
