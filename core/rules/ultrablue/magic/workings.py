"""What spells and mishaps do to the board, and how it wears off."""

from msgspec.structs import replace

from outflank.core.board.paths import Path
from outflank.core.board.squares import Square, bearing, footprint, square_name, straight_run
from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack
from outflank.core.engine.movement import displace
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Verb
from outflank.core.model.battle import Zone
from outflank.core.model.dice import D6
from outflank.core.model.figure import Figure
from outflank.core.model.house import Spell
from outflank.core.model.requests import Roll
from outflank.core.rules.base import effects
from outflank.core.rules.ultrablue.magic.packet import SPELLS

THROWN_SQUARES = 2
# The condition that an effect brings, and the log's words for it.
_CONDITIONS = {
    "sleep": ("defenseless", "falls asleep"),
    "hold": ("defenseless", "is held fast"),
    "blind": ("blind", "is blinded"),
    "frighten": ("frightened", "is too frightened to attack"),
    "haste": ("hasted", "moves at double speed"),
    "slow": ("slowed", "moves at half speed"),
}
_LINGERING = ("mark", "fog", "darkness", "light", "wall", "fire")
_BY_SPELL = "spell: "


def work(step: Step, caster: int, spell: Spell, squares: tuple[Square, ...], rule: str) -> None:
    if spell.effect in _LINGERING:
        _linger(step, spell, squares)
        return
    scene = step.scene
    victims = scene.standing_in(squares)
    # Those who are moved first make room for the rest.
    victims.sort(key=lambda victim: scene.distance(scene[caster], victim), reverse=spell.effect == "push")
    for victim in victims:
        if not (spell.save and step.save(victim.id, "spells", rule)):
            _touch(step, caster, victim.id, spell, rule)


def _touch(step: Step, caster: int, id: int, spell: Spell, rule: str) -> None:
    effect, figure = spell.effect, step[id]
    if effect in _CONDITIONS:
        condition, words = _CONDITIONS[effect]
        earlier = figure.mark(_BY_SPELL + condition)
        if earlier or condition not in figure.conditions:
            step.condition(id, condition)
            rounds = max(spell.rounds, earlier.count if earlier else 0)
            step.mark(id, _BY_SPELL + condition, count=rounds, rounds=None)
        step.log("condition", f"{figure.name} {words}.", rule, caster, id)
    elif effect == "trip":
        effects.knock_down(step, id, rule)
    elif effect == "disarm":
        effects.disarm(step, id, rule)
    elif effect == "hurt":
        _scorch(step, id, spell, rule)
    elif effect == "heal":
        effects.heal(step, id, step.roll(Roll(spell.dice or D6, spell.name, rule, caster)), rule)
    elif id != caster and effect == "swap":
        _swap(step, caster, id, rule)
    elif id != caster:
        away = bearing(step[caster].centre, figure.centre)
        effects.drive(step, id, away if effect == "push" else away + 4, rule, THROWN_SQUARES)


def _scorch(step: Step, id: int, spell: Spell, rule: str) -> None:
    dice = spell.dice or D6
    amount = max(0, step.roll(Roll(dice, spell.name, rule)))
    element = spell.element or ("fire" if spell.effect == "fire" else "")
    step.hurt(id, amount, (rule,), f" from {spell.name} ({dice})", element=element)


def _swap(step: Step, caster: int, id: int, rule: str) -> None:
    first, second = step[caster], step[id]
    swapped = step.scene.with_figure(replace(first, at=second.at)).with_figure(replace(second, at=first.at))
    if not (swapped.room_for(first, second.at) and swapped.room_for(second, first.at)):
        step.log("move", f"There is no room for {first.name} and {second.name} to change places.", rule, caster, id)
        return
    step.log("move", f"{first.name} and {second.name} change places.", rule, caster, id)
    displace(step, caster, second.at)
    displace(step, id, first.at)


def _linger(step: Step, spell: Spell, squares: tuple[Square, ...]) -> None:
    plan = step.scene.battle.map
    if spell.effect == "wall":
        squares = tuple(at for at in squares if not step.scene.everyone_in(at))
        step.set(map=replace(plan, rock=(*plan.rock, *((x, y, 1, 1) for x, y in squares))))
    step.set(zones=(*step.scene.battle.zones, Zone(spell, squares, spell.rounds)))
    for figure in step.scene.standing_in(squares):
        step_into_flames(step, figure)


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
            _scorch(step, figure.id, zone.spell, SPELLS.id)


@SPELLS.on(hooks.HAZARDS)
def flames(scene: Scene, figure: Figure) -> int:
    burning = scene.floor.mask(at for zone in _zones(scene, "fire") for at in zone.squares)
    return scene.floor.overlapping(burning, figure.size)


@SPELLS.on(hooks.MOVE_WARNING)
def warn_of_flames(scene: Scene, figure: Figure, path: Path) -> Reason | None:
    zone = next((zone for zone in scene.battle.zones for at in path if _burns(zone, figure, at)), None)
    return SPELLS.says(f"Through {zone.spell.name}: {zone.spell.dice or D6} damage") if zone else None


@SPELLS.on(hooks.UNSEEN)
def hidden(scene: Scene, figure: Figure, at: Square) -> bool:
    """Darkness hides all in it and blinds all in it. Fog hides what lies in it or past it, unless adjacent."""
    if not scene.battle.zones:
        return False
    if any(square in zone.squares for zone in _zones(scene, "darkness") for square in (at, figure.at)):
        return True
    between = (figure.at, *straight_run(figure.at, at)) if scene.range_to(figure, at, 1) > 5 else ()
    return any(square in zone.squares for zone in _zones(scene, "fog") for square in between)


@SPELLS.on(hooks.SPEED)
def pace(scene: Scene, figure: Figure, feet: int) -> int:
    return feet * (2 if "hasted" in figure.conditions else 1) // (2 if "slowed" in figure.conditions else 1)


def _afraid(figure: Figure) -> Reason | None:
    return SPELLS.says(f"{figure.name} is frightened") if "frightened" in figure.conditions else None


@SPELLS.on(hooks.FORBID)
def no_heart(scene: Scene, figure: Figure, verb: Verb) -> Reason | None:
    return _afraid(figure) if verb.hostile or "magic" in verb.timing else None


@SPELLS.on(hooks.FORBID_ATTACK)
def no_attacks(scene: Scene, attack: Attack) -> Reason | None:
    return _afraid(attack.attacker)


@SPELLS.on(hooks.ROUND_ENDS)
def wear_off(step: Step) -> None:
    for figure in step.scene.battle.figures:
        step_into_flames(step, figure)
        for mark in figure.marks:
            if mark.name.startswith(_BY_SPELL):
                _count_down(step, figure, mark.name, mark.count)
    battle = step.scene.battle
    if not battle.zones:
        return
    rock = list(battle.map.rock)
    for zone in battle.zones:
        if zone.rounds_left <= 1:
            raised = [(x, y, 1, 1) for x, y in zone.squares if zone.spell.effect == "wall"]
            rock = [area for area in rock if area not in raised]
            where = f" at {square_name(zone.squares[0])}" if zone.squares else ""
            step.log("spell", f"{zone.spell.name} ends{where}.", SPELLS.id)
    left = (
        replace(zone, rounds_left=zone.rounds_left - 1, touched=()) for zone in battle.zones if zone.rounds_left > 1
    )
    step.set(zones=tuple(left), map=replace(battle.map, rock=tuple(rock)))


def _count_down(step: Step, figure: Figure, name: str, left: int) -> None:
    if left > 1:
        step.mark(figure.id, name, count=left - 1, rounds=None)
        return
    condition = name.removeprefix(_BY_SPELL)
    step.unmark(figure.id, name)
    step.condition(figure.id, condition, False)
    if figure.standing:
        step.log("condition", f"{figure.name} is no longer {condition}.", SPELLS.id, figure.id)
