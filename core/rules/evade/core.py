"""The evade core: class sets how hard a figure is to hit, and armor takes damage away."""

import re

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, Grade, shield_counts
from outflank.core.engine.blow import Blow
from outflank.core.engine.packet import Packet, Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import SavingThrow, Step, can_harm
from outflank.core.model.battle import Modifier, titled
from outflank.core.model.figure import Figure
from outflank.core.model.gear import spoken
from outflank.core.rules.base import base, tables
from outflank.core.rules.base.base import armor_plus
from outflank.core.rules.glory.classic import hit_or_miss
from outflank.core.rules.sources import EVADE

BASE_BY_CLASS = {"fighter": 12, "dwarf": 12, "halfling": 12, "cleric": 11, "elf": 11}
SHIELD_USES = {"small": 1, "large": 2}

PACKET = Packet(
    "evade",
    "Evade core",
    EVADE,
    role="core",
    gist="Roll a d20 against a dodging score. Armor takes away damage, and makes nobody harder to hit.",
)
BARE_HITS = PACKET.setting(
    "evade.bare-head",
    "Hits that find a bare head",
    "second",
    "second-and-later",
    means=("only the second in a round", "the second, and every one after it"),
)

SCORE = PACKET.rule(
    "evade.score",
    "Evade score",
    "Evade starts at 12 for a fighter, 11 for a cleric and 10 for a magic-user, thief or normal man. DEX and "
    "points of evade skill are added. A monster evades at 19 less its AC.",
    "Dwarves and halflings start at 12, elves at 11 and monsters in armor at 10. Any figure can be given another base.",
)
ATTACK = PACKET.rule(
    "evade.attack",
    "Attack roll",
    "Add DEX and any modifiers to a d20, in melee as well as at range. It hits if it reaches the evade score.",
    "The attack bonus counts and STR does not. A 1 always misses.",
    crib="To hit: d20 + bonus + DEX reaches the evade score",
)
SHIELD = PACKET.rule(
    "evade.shield",
    "Shield",
    "A shield adds 1 to evade: a small one (150 cn) against one attack a round, a large one (300 cn) against two.",
    "Those are the round's first attacks that it can cover, whether they hit or not.",
    crib="Shield: +1 against one attack a round if small, two if large",
)
STRENGTH = PACKET.rule(
    "evade.strength",
    "Strength",
    "STR adds to the damage of melee weapons, thrown weapons and bows. Crossbows get nothing from it.",
    "Slings count as bows.",
)
REDUCTION = PACKET.rule(
    "evade.reduction",
    "Damage reduction",
    "Every damage die is lessened by the armor, to no less than 1: by 1 for leather, 2 for chain and 3 for plate.",
    "Lamellar takes off 1 and bronze plate 2. A brace multiplies what is left, modifiers come last, and the "
    "total is never below the number of dice. Armor is no help against fire, spells or damage that has no dice.",
    crib="Each damage die: leather −1, chain −2, plate −3, at least 1",
)
GREAT_HELM = PACKET.rule(
    "evade.great-helm",
    "Great helm",
    "A great helm takes 1 more off each die, but its wearer is surprised on a 1, 2 or 3.",
    crib="Great helm: −1 more a die; surprised on 1–3",
)
BARE_HEAD = PACKET.rule(
    "evade.bare-head",
    "Bare head",
    "A figure with nothing on its head gets no reduction against the second hit that it takes in a round. "
    "A setting extends that to every later hit.",
    "A hood, a coif and a helmet all count as a helmet, and the figure editor adds one along with the armor. "
    "Every hit that does damage is counted, a bolt or a kick too.",
    crib="No helmet: no reduction on a round's second hit",
)
NATURAL_20 = PACKET.rule(
    "evade.natural-20",
    "Natural 20",
    "A 20 hits whatever the score, and every damage die counts as its highest face.",
    "Armor still reduces it.",
    crib="Natural 20: maximum damage",
)
CLEAVE = PACKET.rule(
    "evade.cleave",
    "Cleave",
    "If a natural 20 kills one of several like enemies, the damage left over goes on to the next.",
    "It works in melee, on enemies next to the attacker that have the same name but for a closing number or "
    "letter, and have not surrendered. There is no new roll and no new reduction, and it carries on until the "
    "damage is used up.",
    crib="Cleave: a natural 20 that kills carries on to a like enemy",
)
WISDOM = PACKET.rule(
    "evade.wisdom",
    "Wisdom",
    "WIS modifies all saving throws. A 20 always saves, and a 1 always fails.",
)

SCORE.lifts(armor_plus)


@SCORE.on(hooks.NOTATION)
def notation(defence: int) -> str:
    return f"Evade {defence}"


@SCORE.on(hooks.DEFENCE)
def class_base(scene: Scene, attack: Attack) -> Modifier | None:
    target = attack.target
    usual = BASE_BY_CLASS.get(target.character_class or "", 10)
    value = usual if target.evade_base is None else target.evade_base
    label = titled(spoken(target.character_class or "monster"))
    return base.stated_defence(SCORE.id, target) or Modifier(SCORE.id, label, value)


@SCORE.on(hooks.DEFENCE)
def skill(scene: Scene, attack: Attack) -> Modifier | None:
    return SCORE.modifier(attack.target.evade_skill, "Evade skill") if attack.target.ac is None else None


@ATTACK.on(hooks.TO_HIT)
def dexterity(scene: Scene, attack: Attack) -> Modifier | None:
    return base.ability(attack.attacker, "dex")


ATTACK.on(hooks.GRADE)(hit_or_miss)


@SHIELD.on(hooks.SHIELD_SPENT)
def shield_used_up(figure: Figure) -> bool:
    return figure.shield is not None and figure.tally("shield uses") >= SHIELD_USES[figure.shield.kind]


@SHIELD.on(hooks.DEFENCE)
def shield(scene: Scene, attack: Attack) -> Modifier | None:
    return SHIELD.modifier(1) if shield_counts(scene, attack) else None


@SHIELD.on(hooks.AFTER_BLOW)
def use_shield(step: Step, blow: Blow) -> None:
    target = blow.attack.target
    if shield_counts(step.scene, blow.attack):
        step.mark(target.id, "shield uses", count=target.tally("shield uses") + 1)


@SHIELD.on(hooks.TAG)
def shield_tag(scene: Scene, figure: Figure) -> Reason | None:
    return SHIELD.says("shield used") if shield_used_up(figure) else None


@STRENGTH.on(hooks.DAMAGE_BONUS)
def strength(scene: Scene, attack: Attack) -> Modifier | None:
    return None if attack.family == "crossbow" or attack.power else base.ability(attack.attacker, "str")


def armor_left(scene: Scene, figure: Figure) -> int:
    """The body armor's own reduction, less wear."""
    return max(0, scene.rules.armors[figure.armor.kind].reduction - figure.armor.wear)


@REDUCTION.on(hooks.REDUCTION)
def armor(scene: Scene, attack: Attack) -> Modifier | None:
    target = attack.target
    value = armor_left(scene, target) + target.armor.plus
    return REDUCTION.modifier(value, titled(str(target.armor))) if target.ac is None else None


@GREAT_HELM.on(hooks.REDUCTION)
def great_helm(scene: Scene, attack: Attack) -> Modifier | None:
    return GREAT_HELM.modifier(1) if attack.target.ac is None and "great-helm" in attack.target.kit else None


@GREAT_HELM.on(hooks.SURPRISED_ON)
def narrow_view(scene: Scene, figure: Figure) -> int:
    return 3 if "great-helm" in figure.kit else 0


def _bare_headed(figure: Figure) -> bool:
    return figure.ac is None and "helmet" not in figure.kit and "great-helm" not in figure.kit


@BARE_HEAD.on(hooks.REDUCTION)
def bare_head(scene: Scene, attack: Attack) -> Modifier | None:
    earlier, worn = attack.target.tally("hits"), armor(scene, attack)
    found = earlier == 1 or (earlier > 1 and scene.rules.settings[BARE_HITS.id] != "second")
    return BARE_HEAD.modifier(-worn.value) if worn and found and _bare_headed(attack.target) else None


@BARE_HEAD.on(hooks.AFTER_BLOW)
def count_hits(step: Step, blow: Blow) -> None:
    target = blow.attack.target
    if blow.wounds and blow.amount and _bare_headed(target):
        step.mark(target.id, "hits", count=target.tally("hits") + 1)


@REDUCTION.on(hooks.DAMAGE)
def roll_damage(step: Step, blow: Blow) -> None:
    blow.deal(step, REDUCTION.id, step.roll(blow.damage_roll(REDUCTION.id)), least=blow.formula.dice.count)


@NATURAL_20.on(hooks.DAMAGE)
def maximum_damage(step: Step, blow: Blow) -> None:
    dice = blow.formula.dice
    if blow.grade is Grade.CRIT:
        highest = dice.count * max(1, dice.sides - blow.formula.soak)
        blow.deal(step, NATURAL_20.id, highest, least=dice.count, unrolled="on a natural 20")
    else:
        roll_damage(step, blow)


def _kind(figure: Figure) -> str:
    return re.sub(r"([\s#]*\d+|\s+[a-z])$", "", figure.name.lower())


@CLEAVE.on(hooks.AFTER_BLOW)
def cleave(step: Step, blow: Blow) -> None:
    attacker, victim = blow.attack.attacker, blow.attack.target
    if blow.grade is not Grade.CRIT or not blow.wounds or not blow.attack.melee:
        return
    excess = blow.amount - victim.hp
    for other in step.scene.near(attacker, 1):
        alike = other.side == victim.side and _kind(other) == _kind(victim) and other.status != "surrendered"
        proof = not can_harm(step.scene, other, blow.attack.damage_types)
        if excess > 0 and alike and not proof and step.scene.adjacent(attacker, other):
            excess -= step.wound(
                other.id, excess, (CLEAVE.id,), " from the same blow", attacker.id, blow.attack.damage_types
            )


@WISDOM.on(hooks.SAVE)
def save(scene: Scene, figure: Figure, against: str) -> SavingThrow:
    return SavingThrow(tables.save_number(figure, against) - figure.bonus("wis"), naturals=True)
