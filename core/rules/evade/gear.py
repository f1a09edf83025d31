"""The wear packet's rules in words, and the save that all gear makes."""

from msgspec.structs import replace

from outflank.core.engine import hooks
from outflank.core.engine.packet import Packet, Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step, save_needed
from outflank.core.model.figure import Figure
from outflank.core.model.gear import Armor, Shield, Weapon
from outflank.core.rules.sources import EVADE

QUALITY_BONUS = {"poor": -2, "ordinary": 0, "good": 2, "superb": 4}
DAYS_OF_GRACE = {"temperate": 91, "tropical": 7, "marsh": 7}

PACKET = Packet(
    "wear",
    "Wear and tear",
    EVADE,
    needs="evade",
    gist="Natural 1s and 20s damage weapons and armor, which then cost money to mend.",
)
CLIMATE = PACKET.setting(
    "wear.climate",
    "Climate",
    *DAYS_OF_GRACE,
    means=("temperate: gear needs tending four times a year", "tropical: every week", "marsh: every week"),
)

NOTCH = PACKET.rule(
    "wear.notch",
    "Notched weapon",
    "A natural 1 with a melee weapon calls for a save against paralysis. Failing it notches the weapon, and every "
    "notch is −1 to hit and to damage. A weapon that could deal nothing is ruined.",
    "It is ruined when it has as many notches as the top of its die plus its magic plus. A bundle shares its "
    "notches until one of it is ruined, and the next is then whole.",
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
    "next round ends. Only personal initiative is slowed.",
    crib="Natural 1, thrown or unarmed: off balance on a d20 over DEX",
)
ARMOR = PACKET.rule(
    "wear.armor",
    "Battered armor",
    "Whoever is hit by a natural 20 in melee saves against poison or loses some protection. The shield goes "
    "first, then a point of the armor's reduction; at 0 the armor is wrecked, though it can be mended. Magic gear "
    "loses its pluses before anything else.",
    "A great helm is the last thing to go. Nobody rolls for the slain, nor after a blow that does no damage.",
    crib="Hit by a 20: in melee, save or lose the shield, then armor",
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
    "The referee enters the price for magic armor, and a lost plus takes 3 days too. The bill is shown when the "
    "fight ends.",
)


OFF_BALANCE.condition("off-balance", no_shield=True, ends_with_round=True, ends="", settable=False)


def gear_saves(
    step: Step, owner: Figure, gear: Weapon | Armor | Shield, against: str, rule: str, name: str = ""
) -> bool:
    """Rolls a piece of gear's save. `name` is for a piece that has no record of its own."""
    in_force, bonus, cited = step.scene.rules.in_force, 0, [rule]
    if QUALITY.id in in_force:
        quality = QUALITY_BONUS[gear.quality]
        harm = gear.notches if isinstance(gear, Weapon) else gear.wear if isinstance(gear, Armor) else 0
        bonus = (max(quality, 4 * gear.plus) if gear.plus > 0 else quality) - harm
        cited += [QUALITY.id] * bool(bonus)
    if UPKEEP.id in in_force and _neglected(step.scene, owner):
        bonus -= 1
        cited.append(UPKEEP.id)
    why, public = (f"{owner.name}’s {name or each} saves against {against}" for each in (gear, replace(gear, plus=0)))
    return step.check(owner.id, tuple(cited), why, save_needed(step.scene, owner, against, bonus), public)


def _neglected(scene: Scene, figure: Figure) -> bool:
    return figure.days_untended > DAYS_OF_GRACE[scene.rules.settings[CLIMATE.id]]


@UPKEEP.on(hooks.FACT)
def neglect_fact(scene: Scene, figure: Figure) -> Reason | None:
    return UPKEEP.says("Gear neglected: −1 to its saves") if _neglected(scene, figure) else None
