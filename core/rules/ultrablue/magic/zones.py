"""Spells that linger on squares: fog, darkness, light, walls, fire and plain marks."""

from msgspec.structs import replace

from outflank.core.board.paths import Path
from outflank.core.board.squares import Mask, Square, footprint, square_name, straight_run
from outflank.core.engine import hooks
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Zone
from outflank.core.model.dice import D6
from outflank.core.model.figure import Figure
from outflank.core.model.house import Spell
from outflank.core.model.requests import Roll
from outflank.core.rules.ultrablue.magic.packet import SPELLS

LINGERING = ("mark", "fog", "darkness", "light", "wall", "fire")


def linger(step: Step, spell: Spell, squares: tuple[Square, ...], rule: str) -> None:
    plan = step.scene.battle.map
    if spell.effect == "wall":
        squares = tuple(at for at in squares if not step.scene.everyone_in(at))
        step.set(map=replace(plan, rock=(*plan.rock, *((x, y, 1, 1) for x, y in squares))))
    if not squares:
        step.log("spell", "Nothing comes of it.", rule, public="")
        return
    step.set(zones=(*step.scene.battle.zones, Zone(spell, squares, spell.rounds)))
    for figure in step.scene.standing_in(squares):
        step_into_flames(step, figure)


def scorch(step: Step, id: int, spell: Spell, rule: str) -> None:
    dice = spell.dice or D6
    amount = max(0, step.roll(Roll(dice, f"{spell.name} on {step[id].name}", rule, id)))
    element = spell.element or ("fire" if spell.effect == "fire" else "")
    step.hurt(id, amount, (rule,), f" from {spell.name} ({dice})", damage_type=element, magic=True)


def _zones(scene: Scene, effect: str) -> list[Zone]:
    return [zone for zone in scene.battle.zones if zone.spell.effect == effect]


def _burns(zone: Zone, figure: Figure, at: Square) -> bool:
    unhurt = zone.spell.effect == "fire" and figure.id not in zone.touched
    return unhurt and any(square in zone.squares for square in footprint(at, figure.size))


@SPELLS.on(hooks.ENTERS)
def step_into_flames(step: Step, figure: Figure) -> None:
    for number, zone in enumerate(step.scene.battle.zones):
        if _burns(zone, figure, figure.at) and step[figure.id].standing:
            zones = list(step.scene.battle.zones)
            zones[number] = replace(zone, touched=(*zone.touched, figure.id))
            step.set(zones=tuple(zones))
            scorch(step, figure.id, zone.spell, SPELLS.id)


@SPELLS.on(hooks.HAZARDS)
def flames(scene: Scene, figure: Figure) -> Mask:
    burning = scene.floor.mask(
        at for zone in _zones(scene, "fire") if figure.id not in zone.touched for at in zone.squares
    )
    return scene.floor.overlapping(burning, figure.size)


@SPELLS.on(hooks.MOVE_WARNING)
def warn_of_flames(scene: Scene, figure: Figure, path: Path) -> Reason | None:
    zone = next((zone for zone in scene.battle.zones for at in path if _burns(zone, figure, at)), None)
    return SPELLS.says(f"Through {zone.spell.name}: {zone.spell.dice or D6} damage") if zone else None


@SPELLS.on(hooks.UNSEEN)
def hidden(scene: Scene, figure: Figure, at: Square) -> bool:
    """Whether a spell hides a square from a figure.

    Darkness hides all in it and blinds all in it. Fog hides what lies in it or past it, unless adjacent.
    """
    if not scene.battle.zones:
        return False
    if any(square in zone.squares for zone in _zones(scene, "darkness") for square in (at, figure.at)):
        return True
    between = (figure.at, *straight_run(figure.at, at)) if scene.range_to(figure, at, 1) > 5 else ()
    return any(square in zone.squares for zone in _zones(scene, "fog") for square in between)


@SPELLS.on(hooks.TIME_PASSES)
def fade(step: Step) -> None:
    if not step.scene.battle.zones:
        return
    for figure in step.scene.figures:
        step_into_flames(step, figure)
    zones = step.scene.battle.zones
    step.set(zones=tuple(replace(zone, rounds_left=zone.rounds_left - 1, touched=()) for zone in zones))
    for zone in step.scene.battle.zones:
        if zone.rounds_left < 1:
            remove(step, zone)


def remove(step: Step, zone: Zone) -> None:
    battle = step.scene.battle
    step.set(zones=tuple(each for each in battle.zones if each is not zone))
    if zone.spell.effect == "wall":
        raised = [(x, y, 1, 1) for x, y in zone.squares]
        step.set(map=replace(battle.map, rock=tuple(area for area in battle.map.rock if area not in raised)))
    where = f" around {square_name(zone.squares[len(zone.squares) // 2])}" if zone.squares else ""
    step.log("spell", f"{zone.spell.name} ends{where}.", SPELLS.id, public="")
