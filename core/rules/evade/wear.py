"""Fumbles, and gear that wears out."""

from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack
from outflank.core.engine.blow import Blow
from outflank.core.engine.packet import Packet, Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Verb
from outflank.core.model.battle import Action, Modifier
from outflank.core.model.dice import D20, Dice
from outflank.core.model.figure import Figure
from outflank.core.model.gear import Armor, Shield, Weapon
from outflank.core.model.requests import Roll
from outflank.core.rules.base.chores import Chore
from outflank.core.rules.base.effects import rework_weapon
from outflank.core.rules.evade.core import armor_left
from outflank.core.rules.sources import EVADE

QUALITY_BONUS = {"poor": -2, "ordinary": 0, "good": 2, "superb": 4}
DAYS_OF_GRACE = {"temperate": 91, "tropical": 7, "marsh": 7}
GP_A_POINT, DAYS_A_POINT = 25, 3

PACKET = Packet("wear", "Wear and tear", EVADE, needs="evade")
CLIMATE = PACKET.setting("wear.climate", "Climate", *DAYS_OF_GRACE)

NOTCH = PACKET.rule(
    "wear.notch",
    "Notched weapon",
    "A natural 1 with a melee weapon calls for a save against paralysis. Failing it notches the weapon, and every "
    "notch is −1 to hit and to damage. A weapon that could deal nothing is ruined.",
    "It is ruined when it has as many notches as the top of its die plus its magic plus.",
    crib="Natural 1 in melee: save or notch the weapon (−1, −1)",
)
STRING = PACKET.rule(
    "wear.string",
    "Snapped string",
    "A natural 1 with a bow, crossbow or sling breaks its string.",
    "A new string takes a whole round.",
    crib="Natural 1 with a bow: the string snaps",
)
OFF_BALANCE = PACKET.rule(
    "wear.off-balance",
    "Off balance",
    "A natural 1 when throwing or fighting unarmed calls for a DEX roll. Failing it costs the DEX and shield "
    "bonuses, and 1d4 from the next round's initiative.",
    "The roll is a d20, no higher than DEX. Monsters have DEX 10, and claws are unarmed. It wears off when the "
    "next round ends.",
    crib="Natural 1 thrown or unarmed: d20 over DEX is off balance",
    conditions=("off-balance",),
)
ARMOR = PACKET.rule(
    "wear.armor",
    "Battered armor",
    "Whoever is hit by a natural 20 in melee saves against poison or loses some protection. The shield goes "
    "first, then a point of the armor's reduction; at 0 the armor is wrecked, though it can be mended. Magic gear "
    "loses its pluses before anything else.",
    "A great helm is the last thing to go.",
    crib="Hit by a 20 in melee: save or lose the shield, then armor",
)
QUALITY = PACKET.rule(
    "wear.quality",
    "Quality",
    "Gear saves as its owner does, at −2 if poor, +2 if good and +4 if superb, or at +4 for each magic plus. Each "
    "point of damage that it has is −1.",
    "Of quality and magic, only the better counts.",
)
UPKEEP = PACKET.rule(
    "wear.upkeep",
    "Upkeep",
    "Gear needs tending four times a year, or for a full day each week in the tropics or a marsh. Neglected gear "
    "saves at −1.",
    "Each figure has its days since tending, and the encounter has a climate. More than 91 days, or 7, is neglect.",
)
REPAIR = PACKET.rule(
    "wear.repair",
    "Repair",
    "Every point of reduction takes 25 gp and 3 days to put back. Magic armor is dearer, and a job for a magic-user.",
    "The referee enters the price for magic armor. The bill is shown when the fight ends.",
)


def _gear_saves(step: Step, owner: Figure, gear: Weapon | Armor | Shield, harm: int, against: str, rule: str) -> bool:
    in_force, bonus, cited = step.scene.rules.in_force, 0, [rule]
    if QUALITY.id in in_force:
        quality = QUALITY_BONUS[gear.quality]
        bonus = (max(quality, 4 * gear.plus) if gear.plus > 0 else quality) - harm
        cited += [QUALITY.id] * bool(bonus)
    if UPKEEP.id in in_force and _neglected(step.scene, owner):
        bonus -= 1
        cited.append(UPKEEP.id)
    name = str(gear) if not isinstance(gear, Armor) or gear.worn else "great helm"
    return step.save(owner.id, against, tuple(cited), bonus, f"The {name} of {owner.name}")


def _neglected(scene: Scene, figure: Figure) -> bool:
    return figure.days_untended > DAYS_OF_GRACE[scene.rules.settings[CLIMATE.id]]


@UPKEEP.on(hooks.FACT)
def neglect_fact(scene: Scene, figure: Figure) -> Reason | None:
    return UPKEEP.says("Gear neglected: −1 to its saves") if _neglected(scene, figure) else None


@NOTCH.on(hooks.TO_HIT)
@NOTCH.on(hooks.DAMAGE_BONUS)
def notched(scene: Scene, attack: Attack) -> Modifier | None:
    return NOTCH.modifier(-attack.weapon.notches) if attack.weapon else None


@NOTCH.on(hooks.AFTER_BLOW)
def notch(step: Step, blow: Blow) -> None:
    attack, weapon = blow.attack, blow.attack.weapon
    if blow.natural != 1 or weapon is None or not attack.melee:
        return
    owner, dice = attack.attacker, blow.harm.dice
    if not _gear_saves(step, owner, weapon, weapon.notches, "paralysis", NOTCH.id):
        ruined = weapon.notches + 1 >= dice.count * dice.sides + weapon.plus
        rework_weapon(step, attack, None if ruined else replace(weapon, notches=weapon.notches + 1))
        step.log("gear", f"The {weapon} of {owner.name} is {'ruined' if ruined else 'notched'}.", NOTCH.id, owner.id)


@STRING.on(hooks.AFTER_BLOW)
def snap(step: Step, blow: Blow) -> None:
    attack = blow.attack
    if blow.natural == 1 and attack.mode == "shot" and attack.weapon:
        rework_weapon(step, attack, replace(attack.weapon, unstrung=True))
        step.log("gear", f"The string of {attack.attacker.name} snaps.", STRING.id, attack.attacker.id)


@STRING.on(hooks.FORBID_ATTACK)
def no_string(scene: Scene, attack: Attack) -> Reason | None:
    return STRING.says("The string has snapped") if attack.weapon and attack.weapon.unstrung else None


@STRING.on(hooks.TAG)
def string_tag(scene: Scene, figure: Figure) -> Reason | None:
    return STRING.says("string snapped") if figure.weapon and figure.weapon.unstrung else None


@STRING.verb
class Restring(Chore):
    name = "restring"
    cost = "round"

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return figure.weapon is not None and figure.weapon.unstrung

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        return None if self.suits(scene, figure) else STRING.says("No string is broken")

    def perform(self, step: Step, action: Action) -> None:
        figure = step[action.figure]
        assert figure.weapon is not None
        self.pay(step, figure.id)
        step.change(figure.id, weapon=replace(figure.weapon, unstrung=False))
        step.log("gear", f"{figure.name} restrings the {figure.weapon}.", STRING.id, figure.id)


@OFF_BALANCE.on(hooks.AFTER_BLOW)
def stumble(step: Step, blow: Blow) -> None:
    attack, figure = blow.attack, blow.attack.attacker
    if blow.natural != 1 or not (attack.mode == "thrown" or (attack.melee and attack.weapon is None)):
        return
    dexterity = 10 if figure.monster else figure.score("dex")
    why = f"{figure.name} keeps its feet on {dexterity} or less"
    rolled = step.roll(Roll(D20, why, OFF_BALANCE.id, figure.id, bands=(1, dexterity + 1)))
    if rolled > dexterity:
        step.condition(figure.id, "off-balance")
        step.mark(figure.id, "stumbled", rounds=1)
    result = "is off balance" if rolled > dexterity else "keeps its balance"
    step.log("condition", f"{figure.name} {result}: {rolled} against DEX {dexterity}.", OFF_BALANCE.id, figure.id)


@OFF_BALANCE.on(hooks.DEFENCE)
def no_dexterity(scene: Scene, attack: Attack) -> Modifier | None:
    target = attack.target
    if "off-balance" not in target.conditions or target.ac is not None or scene.defenseless(target):
        return None
    return OFF_BALANCE.modifier(-max(0, target.bonus("dex")))


@OFF_BALANCE.on(hooks.SHIELD_BARRED)
def no_shield(scene: Scene, attack: Attack) -> bool:
    return "off-balance" in attack.target.conditions


@OFF_BALANCE.on(hooks.INITIATIVE)
def late(step: Step, figure: Figure) -> Modifier | None:
    if "off-balance" not in figure.conditions:
        return None
    return OFF_BALANCE.modifier(
        -step.roll(Roll(Dice(1, 4), f"{figure.name} is off balance", OFF_BALANCE.id, figure.id))
    )


@OFF_BALANCE.on(hooks.ROUND_ENDS)
def steady(step: Step) -> None:
    for figure in step.scene.battle.figures:
        mark = figure.mark("stumbled")
        if mark is None or mark.until == step.scene.battle.round:
            step.condition(figure.id, "off-balance", False)


@ARMOR.on(hooks.AFTER_BLOW)
def batter(step: Step, blow: Blow) -> None:
    target = blow.attack.target
    if blow.natural == 20 and blow.landed and blow.attack.melee and blow.attack.exact != 0 and target.ac is None:
        step.then(Action("batter", target.id))


@ARMOR.task("batter")
def lose_protection(step: Step, action: Action) -> None:
    figure = step[action.figure]
    shield, armor = figure.shield, figure.armor
    body = armor.plus > 0 or armor_left(step.scene, figure) > 0
    if not (shield or body or "great-helm" in figure.kit):
        return
    gear = shield or (armor if body else Armor())
    if _gear_saves(step, figure, gear, armor.wear if gear is armor else 0, "poison", ARMOR.id):
        return
    if shield:
        step.change(figure.id, shield=replace(shield, plus=shield.plus - 1) if shield.plus > 0 else None)
        text = "shield", "loses a plus" if shield.plus > 0 else "is destroyed"
    elif armor.plus > 0:
        step.change(figure.id, armor=replace(armor, plus=armor.plus - 1, plus_lost=armor.plus_lost + 1))
        text = "armor", "loses a plus"
    elif body:
        left = armor_left(step.scene, step.change(figure.id, armor=replace(armor, wear=armor.wear + 1)))
        text = "armor", f"now takes off only {left}" if left else "is wrecked"
    else:
        step.change(figure.id, kit=tuple(piece for piece in figure.kit if piece != "great-helm"))
        text = "great helm", "is destroyed"
    step.log("gear", f"The {text[0]} of {figure.name} {text[1]}.", ARMOR.id, figure.id)


@ARMOR.on(hooks.TAG)
def wear_tag(scene: Scene, figure: Figure) -> Reason | None:
    if not figure.armor.wear:
        return None
    return ARMOR.says(f"armor −{figure.armor.wear}" if armor_left(scene, figure) else "armor wrecked")


class Bill(NamedTuple):
    gp: int
    days: int
    words: str


def bill(figure: Figure) -> Bill | None:
    armor = figure.armor
    if not (armor.wear or armor.plus_lost):
        return None
    gp = GP_A_POINT * armor.wear + (figure.repair_price if armor.plus_lost else 0)
    days = DAYS_A_POINT * (armor.wear + armor.plus_lost)
    unpriced = "" if figure.repair_price else ", at a price for the referee to set"
    return Bill(gp, days, f"{gp} gp and {days} days" + (f", with a magic-user{unpriced}" if armor.plus_lost else ""))


@REPAIR.on(hooks.FACT)
def bill_fact(scene: Scene, figure: Figure) -> Reason | None:
    owed = bill(figure)
    return REPAIR.says(f"Repairs: {owed.words}") if owed else None


@REPAIR.on(hooks.FIGHT_ENDS)
def present_the_bill(step: Step) -> None:
    for figure in step.scene.battle.figures:
        if owed := bill(figure):
            step.log("bill", f"Repairs for {figure.name}: {owed.words}.", REPAIR.id, figure.id, amount=owed.gp)


@REPAIR.verb
class Repair(Verb):
    name = "repair"

    def label(self, scene: Scene, action: Action) -> str:
        return "Repair armor"

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return bill(figure) is not None

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        if scene.battle.fighting:
            return REPAIR.says("It takes days: go to set-up first")
        return None if bill(figure) else REPAIR.says("Nothing needs mending")

    def perform(self, step: Step, action: Action) -> None:
        figure, owed = step[action.figure], bill(step[action.figure])
        assert owed is not None
        armor = figure.armor
        step.change(figure.id, armor=replace(armor, wear=0, plus=armor.plus + armor.plus_lost, plus_lost=0))
        step.log("bill", f"The armor of {figure.name} is mended: {owed.words}.", REPAIR.id, figure.id, amount=owed.gp)
