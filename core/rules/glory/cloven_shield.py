"""What Price Glory, packet 11: taking a blow on the shield."""

from msgspec.structs import replace

from outflank.core.engine import hooks
from outflank.core.engine.attack import shield_usable
from outflank.core.engine.blow import Blow
from outflank.core.engine.packet import Packet
from outflank.core.engine.step import Step
from outflank.core.model.requests import Choice
from outflank.core.rules.glory.armor import GEAR_SAVE
from outflank.core.rules.powers.riders import carried_by
from outflank.core.rules.sources import GLORY

SCRATCH = 3  # a blow is a scratch if the bearer has the hit points for so many

PACKET = Packet("cloven-shield", "Cloven shield", GLORY, gist="A shield can be given up to stop a blow.")

NEGATE = PACKET.rule(
    "cloven-shield.negate",
    "Cloven shield",
    "Having seen the damage, a figure may let its shield take the whole blow. The shield must then roll 16 "
    "or more on a d20, adding its plus, or else a magic one drops a plus and a plain one breaks.",
    "It works against melee and missiles from the front, whenever the shield can be used. It costs nothing, "
    "and stops whatever needs a wound, such as a critical's harm to armor. It is still a hit, and so still fends, "
    "pushes or foils a grab. A bearer is not asked about a blow that takes a third of its hit points or less, unless "
    "the blow carries a power such as poison.",
    crib="Cloven shield: takes a blow from the front; 16+ or it breaks",
    reaction=True,
)


@NEGATE.on(hooks.BEFORE_WOUND)
def take_it_on_the_shield(step: Step, blow: Blow) -> None:
    attack = blow.attack
    bearer, shield = attack.target, attack.target.shield_in_use
    if shield is None or blow.missed or attack.mode == "spell":
        return
    if attack.arc != "front" or not shield_usable(step.scene, attack):
        return
    carries = attack.power is not None or bool(carried_by(step.scene, attack))
    if blow.amount <= 0 and not carries:
        return
    harm = f"{blow.amount} damage" if blow.amount > 0 else "its touch"
    need = GEAR_SAVE - shield.plus
    risk = "loses a plus" if shield.plus > 0 else "shatters"
    question = (
        f"{attack.attacker.name} deals {harm} to {bearer.name}, who has {bearer.hp} hp. "
        f"The shield can take it all, but {risk} unless it rolls {need} or more."
    )
    grave = carries or blow.amount >= bearer.hp
    scratch = not carries and SCRATCH * blow.amount <= bearer.hp
    options = ("Use the shield", f"Take {harm}")
    if step.choose(Choice(bearer.id, NEGATE.id, question, options, True, int(not grave), scratch)):
        return
    blow.negated = True
    step.log(
        "reaction",
        f"{bearer.name} takes {'all ' * (blow.amount > 0)}{harm} on the shield.",
        NEGATE.id,
        bearer.id,
        public=f"{bearer.name} takes the blow on the shield.",
    )
    if not step.check(bearer.id, NEGATE.id, f"{bearer.name}’s shield save", need):
        step.change(bearer.id, shield=replace(shield, plus=shield.plus - 1) if shield.plus > 0 else None)
        step.log(
            "gear",
            f"{bearer.name}’s shield {risk}.",
            NEGATE.id,
            bearer.id,
            public=f"{bearer.name}’s shield {'is dented' if shield.plus > 0 else risk}.",
        )
