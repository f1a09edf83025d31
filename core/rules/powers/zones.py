"""Powers that linger on squares: fog, darkness, light, walls, fire, webs, silence, held doors and plain marks."""

from collections.abc import Collection
from typing import Final, get_args

from msgspec.structs import replace

from outflank.core.board.paths import Path
from outflank.core.board.squares import FEET, NOWHERE, Mask, Square, footprint, square_name, straight_run
from outflank.core.engine import hooks
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Zone, titled
from outflank.core.model.dice import D6, Dice
from outflank.core.model.figure import Figure
from outflank.core.model.power import ROUNDS, Length, Lingering, Power
from outflank.core.model.requests import Roll
from outflank.core.rules.base.base import CONDITIONS
from outflank.core.rules.base.hand_actions import door_blocked, held_shut
from outflank.core.rules.powers.lasting import Use, applied_to, inflict, provoke, roll_length
from outflank.core.rules.powers.targets import after_resisting

LINGERING: Final = get_args(Lingering)
SILENCE_FEET: Final = 15  # around a figure that is silenced
WEB_BURNS: Final = 2  # rounds
_OPPOSITES: Final = {"light": "darkness", "darkness": "light"}
_BURNING_WEB: Final = Power(name="burning web", when="action", does="fire", damage=D6, element="fire")


def lingering_part(power: Power) -> Power:
    """What a zone keeps of the row that laid it."""
    return Power(
        name=power.called, when="action", does=power.does, damage=power.damage, element=power.element,
        magic=power.magic, text=power.text,
    )  # fmt: skip


def _of_kind(scene: Scene, does: str) -> list[Zone]:
    return [zone for zone in scene.battle.zones if zone.power.does == does]


def _swap(step: Step, old: Zone, new: Zone) -> None:
    step.set(zones=tuple([new if each is old else each for each in step.scene.battle.zones]))


def _cancelled_by(scene: Scene, power: Power, squares: tuple[Square, ...]) -> Zone | None:
    """The darkness that a light would fall on and end, or the light that a darkness would."""
    for zone in _of_kind(scene, _OPPOSITES.get(power.does, "")):
        if (zone.rounds_left is not None or power.lasts is None) and not set(squares).isdisjoint(zone.squares):
            return zone
    return None


def lay(step: Step, use: Use, squares: tuple[Square, ...]) -> None:
    """Leaves a power on some squares for as long as it lasts, and lets it act on those who stand there."""
    power, plan, owner = use.power, step.scene.battle.map, step[use.owner]
    if power.does == "wall":
        squares = tuple([at for at in squares if not step.scene.everyone_in(at)])
        step.set(map=replace(plan, rock=(*plan.rock, *[(x, y, 1, 1) for x, y in squares])))
    if not squares:
        step.log("spell", "Nothing comes of it.", use.rule, public="")
        return
    if opposite := _cancelled_by(step.scene, power, squares):
        step.log("spell", f"The {power.called} and the {opposite.power.called} cancel out.", use.rule, public="")
        remove(step, opposite)
        return
    lasts = power.lasts
    rounds = roll_length(step, use, lasts, f"that the {power.called} lasts") * ROUNDS[lasts.unit] if lasts else None
    zone = Zone(lingering_part(power), squares, rounds, (), owner.power_level * power.magic, use.rule, owner.side)
    step.set(zones=(*step.scene.battle.zones, zone))
    if power.does == "lock":
        _shut_doors(step)
    for figure in step.scene.standing_in(squares):
        provoke(step, use.owner, figure.id)
        enter(step, figure)


def _shut_doors(step: Step) -> None:
    scene, plan = step.scene, step.scene.battle.map
    doors = [
        replace(door, open=False) if held_shut(scene, door) and not door_blocked(scene, number) else door
        for number, door in enumerate(plan.doors)
    ]
    step.set(map=replace(plan, doors=tuple(doors)))


def _would_catch(zone: Zone, figure: Figure, at: Square) -> bool:
    """Whether flames or a web would act on a figure that stood there."""
    untouched = zone.power.does in ("fire", "web") and figure.id not in zone.touched
    exposed = untouched and "swallowed" not in figure.conditions
    return exposed and any(square in zone.squares for square in footprint(at, figure.size))


def _time_to_tear_free(figure: Figure) -> Length:
    if figure.size > 2 or "giant" in figure.kinds:
        return Length(Dice(0, 1, 2))
    return Length(Dice(0, 1, 4)) if figure.size == 2 else Length(Dice(2, 4), "turns")


def _catch(step: Step, zone: Zone, figure: Figure) -> None:
    power = zone.power
    if power.does == "web":
        use = Use(figure.id, figure.id, replace(power, lasts=_time_to_tear_free(figure), magic=False), zone.rule)
        use.tell(step, f"is caught in the {power.called}", inflict(step, use, "stuck"))
        return
    dice, element = power.damage or D6, power.element or "fire"
    amount = max(0, step.roll(Roll(dice, f"{titled(power.called)} on {figure.name}", zone.rule, figure.id)))
    how = f" from {power.called} ({dice})"
    amount = after_resisting(step.scene, figure, element, amount, dice.count)
    step.hurt(figure.id, amount, (zone.rule,), how, None, element, power.magic)


@CONDITIONS.on(hooks.ENTERS)
def enter(step: Step, figure: Figure) -> None:
    """Burns or snares a figure. Flames hurt it once a round, and a web that it has torn holds it no more."""
    for number in range(len(step.scene.battle.zones)):
        zone = step.scene.battle.zones[number]
        if _would_catch(zone, figure, figure.at) and step[figure.id].standing:
            _swap(step, zone, replace(zone, touched=(*zone.touched, figure.id)))
            _catch(step, zone, figure)


@CONDITIONS.on(hooks.HAZARDS)
def flames_and_webs(scene: Scene, figure: Figure) -> Mask:
    if not scene.battle.zones:
        return NOWHERE
    zones = [zone for zone in _of_kind(scene, "fire") + _of_kind(scene, "web") if figure.id not in zone.touched]
    return scene.floor.overlapping(scene.floor.mask([at for zone in zones for at in zone.squares]), figure.size)


@CONDITIONS.on(hooks.MOVE_WARNING)
def warn_of_zone(scene: Scene, figure: Figure, path: Path) -> Reason | None:
    for zone in scene.battle.zones:
        if any(_would_catch(zone, figure, at) for at in path):
            fate = "stuck fast" if zone.power.does == "web" else f"{zone.power.damage or D6} damage"
            return Reason(zone.rule, f"Through {zone.power.called}: {fate}")
    return None


def obscured(scene: Scene) -> list[tuple[str, tuple[Square, ...]]]:
    """The kind and the squares of each zone that hides things: all that `hidden` reads of a scene."""
    return [(zone.power.does, zone.squares) for zone in scene.battle.zones if zone.power.does in ("darkness", "fog")]


@CONDITIONS.on(hooks.UNSEEN)
def hidden(scene: Scene, figure: Figure, at: Square) -> bool:
    """Whether a spell hides a square from a figure.

    Darkness hides all in it and blinds all in it. Fog hides what lies in it or past it, unless adjacent.
    """
    if not scene.battle.zones:
        return False
    if any(square in zone.squares for zone in _of_kind(scene, "darkness") for square in (at, figure.at)):
        return True
    between = (figure.at, *straight_run(figure.at, at)) if scene.range_to(figure, at, 1) > FEET else ()
    return any(square in zone.squares for zone in _of_kind(scene, "fog") for square in between)


def silence_refusal(scene: Scene, figure: Figure) -> Reason | None:
    """Why a figure cannot speak a spell where it stands, or None if it can."""
    for zone in _of_kind(scene, "silence"):
        if any(at in zone.squares for at in figure.squares):
            return Reason(zone.rule, f"{figure.name} is in a silence")
    for other in scene.having("silenced"):
        if FEET * scene.distance(figure, other) <= SILENCE_FEET and scene.in_sight(figure, other):
            return CONDITIONS.says(f"{figure.name} is in a silence")
    return None


def _caught_in(scene: Scene, web: Zone) -> list[Figure]:
    """Those that a web holds now."""
    inside = [(each, applied_to(each, "stuck")) for each in scene.standing_in(web.squares)]
    return [figure for figure, stuck in inside if stuck and stuck.source == web.power.called]


def flames(scene: Scene) -> set[Square]:
    """The squares that are alight, with oil or a power's fire."""
    oil = {at for fire in scene.battle.fires for at in fire.squares}
    return oil.union([at for zone in _of_kind(scene, "fire") for at in zone.squares])


def kindle(step: Step, squares: Collection[Square]) -> None:
    """Sets fire to each web that has one of these squares. It burns those in it as it goes, in its second round."""
    for web in _of_kind(step.scene, "web"):
        if any(at in squares for at in web.squares):
            inside = tuple([each.id for each in step.scene.standing_in(web.squares)])
            _swap(step, web, Zone(_BURNING_WEB, web.squares, WEB_BURNS, inside, rule=web.rule))
            step.announce("fire", f"The {web.power.called} catches fire.", web.rule, at=web.squares[0])
            for figure in _caught_in(step.scene, web):
                stuck = applied_to(figure, "stuck")
                if stuck and (stuck.rounds or 0) > WEB_BURNS:
                    step.apply(figure.id, replace(stuck, rounds=WEB_BURNS, in_turns=False))


@CONDITIONS.on(hooks.WOUNDED)
def kindle_where_burnt(step: Step, figure: Figure, lost: int, types: tuple[str, ...]) -> None:
    if step.scene.battle.zones and "fire" in types:
        kindle(step, figure.squares)


@CONDITIONS.on(hooks.ROUND_ENDS)
def burn_on(step: Step) -> None:
    if step.scene.battle.zones:
        kindle(step, flames(step.scene))
        for figure in step.scene.figures:
            enter(step, figure)


@CONDITIONS.on(hooks.TIME_PASSES)
def count_down_zones(step: Step) -> None:
    age(step, 1)


def age(step: Step, rounds: int) -> None:
    """Takes some rounds off every zone that has a length, and removes those that have run out."""
    for zone in step.scene.battle.zones:
        left = None if zone.rounds_left is None else zone.rounds_left - rounds
        if left is not None and left < 1:
            remove(step, zone)
        else:
            _swap(step, zone, replace(zone, rounds_left=left, touched=zone.touched if zone.power.does == "web" else ()))


def remove(step: Step, zone: Zone) -> None:
    """Takes a zone off the board, with any wall that it raised, and frees those that it held."""
    battle = step.scene.battle
    step.set(zones=tuple([each for each in battle.zones if each is not zone]))
    if zone.power.does == "wall":
        raised = [(x, y, 1, 1) for x, y in zone.squares]
        step.set(map=replace(battle.map, rock=tuple([area for area in battle.map.rock if area not in raised])))
    for figure in _caught_in(step.scene, zone) if zone.power.does == "web" else []:
        step.end(figure.id, "stuck")
    where = f" around {square_name(zone.squares[len(zone.squares) // 2])}" if zone.squares else ""
    step.log("spell", f"{titled(zone.power.called)} ends{where}.", zone.rule, public="")
