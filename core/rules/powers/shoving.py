"""Powers that move their victim, or knock its weapon away."""

from msgspec.structs import replace

from outflank.core.board.squares import FEET, bearing
from outflank.core.engine.movement import displace
from outflank.core.engine.step import Step
from outflank.core.rules.base import effects
from outflank.core.rules.powers.lasting import Use


def throw(step: Step, use: Use) -> None:
    """Forces the victim straight away from the owner, or toward it."""
    away = bearing(step[use.owner].centre, step[use.victim].centre)
    facing = away if use.power.does == "push" else (away + 4) % 8
    effects.drive(step, use.victim, facing, use.rule, max(1, use.power.amount // FEET))


def swap(step: Step, use: Use) -> None:
    """Makes the owner and the victim change places, if each fits in the other's."""
    first, second = step[use.owner], step[use.victim]
    swapped = step.scene.with_figure(replace(first, at=second.at)).with_figure(replace(second, at=first.at))
    if not (swapped.room_for(first, second.at) and swapped.room_for(second, first.at)):
        text = f"There is no room for {first.name} and {second.name} to change places."
        step.announce("move", text, use.rule, first.id, second.id)
        return
    step.announce("move", f"{first.name} and {second.name} change places.", use.rule, first.id, second.id)
    displace(step, first.id, second.at)
    displace(step, second.id, first.at)


def disarm(step: Step, use: Use) -> None:
    if step[use.victim].weapon:
        effects.disarm(step, use.victim, use.rule)
    else:
        use.tell(step, "holds no weapon")
