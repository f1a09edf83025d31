"""Ending the spells on a figure or on some squares."""

from outflank.core.board.squares import Square
from outflank.core.engine.step import Step
from outflank.core.rules.powers.lasting import Use
from outflank.core.rules.powers.zones import remove


def _overcomes(step: Step, use: Use, spell: str, level: int) -> bool:
    """Whether a spell of that caster level gives way. It holds 1 time in 20 for each level that it is the higher."""
    owner = step[use.owner]
    higher = level - owner.power_level
    why, public = f"{owner.name} dispels the {spell}", f"{owner.name} tries to dispel a spell"
    return level > 0 and (higher <= 0 or step.check(owner.id, use.rule, why, higher + 1, public))


def dispel_figure(step: Step, use: Use) -> None:
    """Ends each of the victim's conditions that a spell gave it."""
    for each in step[use.victim].applied:
        if _overcomes(step, use, each.source, each.level):
            step.end(use.victim, each.name)
            step.effects += ("dispels",)
            use.tell(step, "is rid of a spell", f": it is no longer {each.name}")


def dispel_ground(step: Step, use: Use, squares: tuple[Square, ...]) -> None:
    """Ends the whole of each spell that lingers on any of these squares, or has raised a wall beside one."""
    for zone in step.scene.battle.zones:
        reach = int(zone.power.does == "wall")
        met = any(max(abs(x - at[0]), abs(y - at[1])) <= reach for x, y in zone.squares for at in squares)
        if met and _overcomes(step, use, zone.power.called, zone.level):
            remove(step, zone)
