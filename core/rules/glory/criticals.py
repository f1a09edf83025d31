"""Critical hits: a stand-in for a packet that is not available."""

from outflank.core.engine import hooks
from outflank.core.engine.attack import Grade
from outflank.core.engine.blow import Blow
from outflank.core.engine.packet import Packet
from outflank.core.engine.step import Step
from outflank.core.model.dice import read_dice
from outflank.core.model.requests import Roll
from outflank.core.rules.sources import ALL_OURS, GLORY

PACKET = Packet("criticals", "Critical hits", GLORY, needs="classic")
DICE = PACKET.setting("criticals.dice", "Critical damage", "1d6", read=lambda text, _: str(read_dice(text)))

BONUS = PACKET.rule(
    "criticals.bonus",
    "Critical hit",
    "On a natural 20, an attack that rolls damage deals 1d6 more, on top of its minimum of 1.",
    f"{ALL_OURS} It stands in for the author's critical table.",
    crib="Natural 20: {criticals.dice} more damage",
)


@BONUS.on(hooks.DAMAGE_STAGE)
def critical(step: Step, blow: Blow) -> None:
    if blow.grade is Grade.CRIT and blow.attack.exact is None:
        dice = read_dice(step.scene.rules.settings[DICE.id])
        blow.critical = max(0, step.roll(Roll(dice, "Critical damage", BONUS.id, blow.attack.attacker.id)))
        blow.adjust(BONUS.id, blow.critical, "for a critical")
