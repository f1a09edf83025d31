"""What a spell or a mishap does to the squares that it covers."""

from msgspec.structs import replace

from outflank.core.board.squares import Square, bearing
from outflank.core.engine import hooks
from outflank.core.engine.movement import displace
from outflank.core.engine.step import Step
from outflank.core.model.dice import D6
from outflank.core.model.house import Spell
from outflank.core.model.requests import Roll
from outflank.core.rules.base import effects
from outflank.core.rules.ultrablue.magic.enchantments import ENCHANTMENTS, enchant, release_everyone
from outflank.core.rules.ultrablue.magic.packet import SPELLS
from outflank.core.rules.ultrablue.magic.zones import LINGERING, linger, remove, scorch
from outflank.core.rules.ultrablue.maneuvers import carry_out

THROWN_SQUARES = 2


def apply_spell(step: Step, caster: int, spell: Spell, squares: tuple[Square, ...], rule: str) -> None:
    if spell.effect in LINGERING:
        linger(step, spell, squares, rule)
        return
    scene, moves = step.scene, spell.effect in ("push", "pull", "swap")
    victims = [figure for figure in scene.standing_in(squares) if not (moves and figure.id == caster)]
    if not victims:
        step.log("spell", "Nobody is caught by it.", rule, public="")
    # Those who are moved first make room for the rest.
    victims.sort(key=lambda victim: scene.distance(scene[caster], victim), reverse=spell.effect == "push")
    for victim in victims:
        if not (spell.save and step.save(victim.id, "spells", rule)):
            _touch(step, caster, victim.id, spell, rule)


@SPELLS.on(hooks.DROPPED)
def dispel(step: Step) -> None:
    """End every spell now. Once this packet is out of force, nothing else would."""
    release_everyone(step)
    for zone in step.scene.battle.zones:
        remove(step, zone)


def _touch(step: Step, caster: int, id: int, spell: Spell, rule: str) -> None:
    effect = spell.effect
    if effect in ENCHANTMENTS:
        enchant(step, caster, id, spell, rule)
    elif effect in ("trip", "disarm"):
        carry_out(step, effect, caster, id, rule)
    elif effect == "hurt":
        scorch(step, id, spell, rule)
    elif effect == "heal":
        effects.heal(step, id, step.roll(Roll(spell.dice or D6, spell.name, rule, caster)), rule)
    elif effect == "swap":
        _swap(step, caster, id, rule)
    else:
        away = bearing(step[caster].centre, step[id].centre)
        effects.drive(step, id, away if effect == "push" else (away + 4) % 8, rule, THROWN_SQUARES)


def _swap(step: Step, caster: int, id: int, rule: str) -> None:
    first, second = step[caster], step[id]
    swapped = step.scene.with_figure(replace(first, at=second.at)).with_figure(replace(second, at=first.at))
    if not (swapped.room_for(first, second.at) and swapped.room_for(second, first.at)):
        step.announce(
            "move", f"There is no room for {first.name} and {second.name} to change places.", rule, caster, id
        )
        return
    step.announce("move", f"{first.name} and {second.name} change places.", rule, caster, id)
    displace(step, caster, second.at)
    displace(step, id, first.at)
