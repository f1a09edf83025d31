"""The harms that outlast a wound: sudden death, drained levels and strength, and ruined gear."""

import re
from typing import Final

from msgspec.structs import replace

from outflank.core.engine.step import Step
from outflank.core.english import counted
from outflank.core.model.dice import Dice, HitDice
from outflank.core.model.figure import Figure
from outflank.core.model.gear import Armor, spoken
from outflank.core.model.power import Length, Power
from outflank.core.model.requests import Roll
from outflank.core.rules.base.tables import attack_bonus
from outflank.core.rules.powers.lasting import Use, grant, inflict

WEAK_FOR: Final = Length(Dice(0, 1, 8), "turns")
_NOT_METAL: Final = re.compile("leather|hide|padd|fur|club|staff|torch|bow|sling|wood")


def slay(step: Step, use: Use, phrase: str) -> None:
    """Kills the victim outright, whatever its hit points."""
    victim = step[use.victim]
    step.put(replace(victim, hp=0))
    text, by = f"{victim.name} {phrase}.", None if use.owner == use.victim else use.owner
    step.log("down", text, (use.rule, "base.down"), by, victim.id, victim.at, victim.hp, public=text)


def with_levels_lost(figure: Figure, lost: int) -> Figure:
    """The figure with fewer levels or hit dice, and with any stated THAC0 and saves to match.

    A `lost` below 0 gives levels back.
    """
    if figure.monster:
        lower = replace(figure, hd=HitDice(figure.hd.count - lost, figure.hd.plus))
    else:
        lower = replace(figure, level=figure.level - lost, drained=figure.drained + lost)
    if figure.thac0 is not None:
        worse = attack_bonus(replace(figure, thac0=None)) - attack_bonus(replace(lower, thac0=None))
        lower = replace(lower, thac0=min(40, figure.thac0 + worse))
    return replace(lower, save_as=(figure.save_as[0], max(1, figure.save_as[1] - lost))) if figure.save_as else lower


def drain(step: Step, use: Use) -> None:
    """Takes levels from the victim, and hit points in proportion."""
    victim, lost = step[use.victim], use.power.amount
    had, left = victim.power_level, victim.power_level - lost
    step.effects += ("drains",)
    if left < 1:
        slay(step, use, "is drained of its last level, and dies")
        return
    lower, hp = with_levels_lost(victim, lost), max(1, victim.hp * left // had)
    step.change(
        victim.id, level=lower.level, hd=lower.hd, drained=lower.drained, thac0=lower.thac0, save_as=lower.save_as,
        hp=hp, max_hp=max(1, victim.max_hp * left // had),
    )  # fmt: skip
    now = f"{left} HD" if victim.monster else f"level {left}"
    use.tell(step, f"loses {counted(lost, 'level')}", f": now {now}, with {hp} hp")


def weaken(step: Step, use: Use) -> None:
    """Takes STR from the victim for some turns."""
    victim, amount = step[use.victim], use.power.amount
    left = victim.score("str") - amount
    step.effects += ("weakens",)
    if left < 1:
        slay(step, use, "is drained of its last strength, and dies")
        return
    inflict(
        step, Use(use.owner, use.victim, replace(use.power, lasts=use.power.lasts or WEAK_FOR), use.rule), "weakened"
    )
    grant(step, victim.id, Power(when="always", does="weaken", amount=victim.scores[0] - left, during="weakened"))
    use.tell(step, "is weakened", f": STR {left}")


def _is_ruined_by(power: Power, name: str) -> bool:
    return not power.stuff or (power.stuff == "organic") == bool(_NOT_METAL.search(name))


def _fate(step: Step, use: Use, name: str, plus: int) -> int | None:
    """Rolls and logs what becomes of a piece of gear, and returns the plus that it keeps, or None if it is lost."""
    victim = step[use.victim]
    if plus <= 0:
        step.effects += (f"ruins the {name}",)
        step.announce("gear", f"{victim.name}’s {name} is destroyed.", use.rule, target=victim.id)
        return None
    roll = Roll(Dice(1, 10), f"{victim.name}’s {name}", use.rule, victim.id, bands=(1, plus + 1), most=plus)
    escapes = step.roll(roll) <= plus
    text = f"{victim.name}’s {name} {'escapes' if escapes else 'loses a plus'}."
    step.log("gear", text, use.rule, target=victim.id, public="")
    return plus if escapes else plus - 1


def ruin(step: Step, use: Use) -> None:
    """Ruins the weapon of a victim that struck the owner, or else its armor or shield."""
    victim, power = step[use.victim], use.power
    weapon, armor, shield = victim.weapon, victim.armor, victim.shield
    if power.when == "struck":
        if weapon and _is_ruined_by(power, step.scene.rules.weapons[weapon.kind].family):
            plus = _fate(step, use, spoken(weapon.kind), weapon.plus)
            rest = replace(weapon, count=weapon.count - 1) if weapon.count > 1 else None
            step.change(victim.id, weapon=rest if plus is None else replace(weapon, plus=plus))
    elif armor.worn and _is_ruined_by(power, armor.kind):
        plus = _fate(step, use, spoken(armor.kind), armor.plus)
        lost = 0 if plus is None else min(9, armor.plus_lost + armor.plus - plus)
        step.change(victim.id, armor=Armor() if plus is None else replace(armor, plus=plus, plus_lost=lost))
    elif shield:
        plus = _fate(step, use, "shield", shield.plus)
        step.change(victim.id, shield=None if plus is None else replace(shield, plus=plus))
