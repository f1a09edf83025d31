"""The grid's rules, settings and verbs. Its geometry is in the board and the scene."""

from collections.abc import Iterable

from msgspec.structs import replace

from outflank.core.board.paths import Path
from outflank.core.board.squares import FACINGS, FEET, Square, around, centre, distance
from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack
from outflank.core.engine.movement import can_move, feet_left, range_of, set_off
from outflank.core.engine.packet import Packet, Reason, Rulebook
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Verb
from outflank.core.model.battle import Action, Timing
from outflank.core.model.figure import Figure
from outflank.core.model.gear import Weapon
from outflank.core.rules.sources import ALL_OURS, OURS

TORCHLIGHT = 30
INFRAVISION = 60
LANTERN_TURNS = 24  # on one flask
USED_LANTERN = "used lantern"  # a mark that counts the turns that it has burnt

PACKET = Packet("grid", "The grid", OURS, role="always")
PACKET.setting(
    "grid.diagonals",
    "Diagonals cost",
    "5-5-5",
    "5-10-5",
    means=("5 ft, like any other step", "5 ft and 10 ft by turns"),
)
PACKET.setting(
    "grid.arcs",
    "Front, flank and rear squares",
    "3-2-3",
    "3-4-1",
    means=("three in front, two on the flanks and three behind", "three in front, four on the flanks and one behind"),
)
AUTO_FACE = PACKET.setting(
    "grid.auto-face",
    "Turn to meet an attacker",
    "on",
    "off",
    means=("yes: a figure with no foe turns by itself", "no: it stays as it was facing"),
)

PACKET.rule(
    "grid.distance",
    "Distance",
    "Each square is 5 ft, and figures are measured between their nearest squares. A diagonal is 5 ft too. "
    "With the 5-10-5 setting every second diagonal is 10 ft, for moves and missiles only, and a move made "
    "in parts keeps its count.",
    ALL_OURS,
)
PACKET.rule(
    "grid.arcs",
    "Arcs",
    "A figure has eight possible facings. An attacker less than 67.5° off that facing, centre to centre, is "
    "in front; less than 112.5°, on the flank; otherwise in the rear. The 3-4-1 setting widens the flank "
    "to 157.5°.",
    ALL_OURS,
)
PACKET.rule(
    "grid.size",
    "Size",
    "Man-sized and smaller figures take one square, size 2 takes 2×2 and size 3 takes 3×3. Being big adds no reach.",
    ALL_OURS,
)
PACKET.rule(
    "grid.walls",
    "Walls",
    "Nobody moves, strikes, shoots, sees or splashes through a wall, a shut door or rock. A line that so "
    "much as touches a wall's end is stopped, and nobody stands where a wall crosses a square's centre.",
    ALL_OURS,
)
MOVEMENT = PACKET.rule(
    "grid.movement",
    "Movement",
    "Allies can be walked through but not stood on; able enemies bar the way; the fallen do not. Rough "
    "ground costs twice as much, for a large figure as soon as any of its squares is rough.",
    ALL_OURS,
)
PACKET.rule(
    "grid.foe",
    "Foe",
    "Anyone not down, fled, surrendered or defenseless is able. An able figure's foe is whoever it last "
    "attacked or closed with, as long as its weapon still reaches. Otherwise it is the able enemy in reach "
    "and in front that is most nearly straight ahead (then the closer, then the first on the roster). "
    "A figure on the run, or holding a bow or a sling, has no foe.",
    ALL_OURS,
)
ENGAGED = PACKET.rule(
    "grid.engaged",
    "Engaged",
    "An adjacent enemy engages the figure that is its foe. A move stops as soon as a new enemy engages the "
    "mover. While engaged, a figure cannot shoot, throw or start a spell.",
    ALL_OURS,
    crib="Engaged: the move ends; no shooting or throwing",
)
TURNING = PACKET.rule(
    "grid.turning",
    "Turning",
    "A figure turns for free while it may move, and faces whatever it attacks. In a fight, a figure without "
    "a foe turns on the first enemy to move up and engage it (or, once the blow is struck, to attack it), "
    "unless it is prone or surprised. In set-up, only the referee turns figures.",
    ALL_OURS,
)
SIGHT = PACKET.rule(
    "grid.sight",
    "Sight",
    "Lines of sight join centres. In the dark, a figure is seen only where it is lit, or by infravision "
    "within 60 ft. A torch or a lantern lights 30 ft. Attacking what you cannot see is attacking blind.",
    ALL_OURS,
)


class Move(Verb):
    name = "move"
    aim = "square"
    cost = "move"
    timing: tuple[Timing, ...] = ("move",)
    travels = True

    def uses(self, scene: Scene, figure: Figure) -> Iterable[Action]:
        return (Action(self.name, figure.id, at=at) for at in scene.floor.squares(range_of(scene, figure).ends))

    def has_use(self, scene: Scene, figure: Figure) -> bool:
        return can_move(scene, figure)

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        return None if feet_left(scene, figure) >= 5 else MOVEMENT.says(f"{figure.name} has no movement left")

    def refuse(self, scene: Scene, action: Action) -> Reason | None:
        assert action.at is not None
        figure = scene[action.figure]
        reach = range_of(scene, figure)
        if reach.holds(action.at):
            return None
        if action.at == figure.at:
            return MOVEMENT.says(f"{figure.name} is already there")
        if not scene.room_for(figure, action.at):
            return MOVEMENT.says("There is no room there")
        for rule in scene.rules[hooks.NO_STOPPING]:
            if (found := rule(scene, figure)) and scene.floor.has(found[0], action.at):
                return found[1]
        if scene.range_to(replace(figure, size=1), action.at, 1) > reach.feet:
            return MOVEMENT.says(f"Too far: {reach.feet} ft left")
        return MOVEMENT.says(f"No open path within {reach.feet} ft")

    def route(self, scene: Scene, action: Action) -> Path | None:
        return range_of(scene, scene[action.figure]).path(action.at) if action.at else None

    def perform(self, step: Step, action: Action) -> None:
        set_off(step, action, self.route(step.scene, action) or ())


MOVEMENT.verb(Move)


class Face(Verb):
    name = "face"
    cost = "free"
    timing: tuple[Timing, ...] = ("move", "stance")

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return False  # the board offers it, by wheel and key

    def refuse(self, scene: Scene, action: Action) -> Reason | None:
        return None if action.facing in range(8) else TURNING.says("It needs a facing")

    def perform(self, step: Step, action: Action) -> None:
        figure = step.change(action.figure, facing=action.facing)
        step.announce("move", f"{figure.name} turns to face {FACINGS[figure.facing]}.", TURNING.id, figure.id)


TURNING.verb(Face)


def is_alert(figure: Figure) -> bool:
    return figure.able and "prone" not in figure.conditions and "surprised" not in figure.conditions


def turns_to_meet(scene: Scene, figure: Figure) -> bool:
    """Whether a figure would turn to meet an enemy that comes up, if it had no foe."""
    return is_alert(figure) and scene.fighting and scene.rules.settings[AUTO_FACE.id] == "on"


@TURNING.on(hooks.ARRIVES)
def meet_engager(step: Step, engager: Figure) -> None:
    scene = step.scene
    met = scene.foe(engager)
    if met is None or scene.foe(met) or not turns_to_meet(scene, met):
        return
    engagers = scene.engagers(met)
    if engager in engagers and all(scene.arc(met, enemy) != "front" for enemy in engagers):
        step.turn_to(met.id, engager.id)
        step.announce("move", f"{met.name} turns to meet {engager.name}.", TURNING.id, met.id, engager.id)


@TURNING.on(hooks.AFTER_ACTION)
def meet_attacker(step: Step, actor: int) -> None:
    if figure := step.scene.get(actor):
        meet_engager(step, figure)


def engaged_refusal(scene: Scene, figure: Figure, phrase: str) -> Reason | None:
    engagers = scene.engagers(figure)
    return ENGAGED.says(f"Cannot {phrase} while engaged by {engagers[0].name}") if engagers else None


@ENGAGED.on(hooks.FORBID_ATTACK)
def no_missiles_when_engaged(scene: Scene, attack: Attack) -> Reason | None:
    if attack.melee:
        return None
    return engaged_refusal(
        scene,
        attack.attacker,
        {"thrown": "throw", "hurled": "throw", "shot": "shoot"}.get(attack.mode, "begin a spell"),
    )


def in_hand(rules: Rulebook, figure: Figure, family: str) -> Weapon | None:
    """The weapon of a family that a figure has in either hand, or None."""
    for weapon in figure.weapon, figure.off_hand:
        if weapon and rules.weapons[weapon.kind].family == family:
            return weapon
    return None


def holds_torch(scene: Scene, figure: Figure) -> bool:
    return in_hand(scene.rules, figure, "torch") is not None


def lantern_is_lit(figure: Figure) -> bool:
    """Whether a figure carries a lantern that has not burnt its oil."""
    return figure.lantern and figure.tally(USED_LANTERN) < LANTERN_TURNS


def lights(scene: Scene) -> list[tuple[Square, int, int]]:
    """Each light's top-left square, size and radius in squares. A fallen bearer's light burns on."""
    battle = scene.battle
    fixed = [(light.at, 1, light.feet // 5) for light in battle.map.lights]
    fixed += [(at, 1, 0) for zone in battle.zones if zone.power.does == "light" for at in zone.squares]
    if scene.index.anyone_waits:
        fixed += scene.waiting.remembered(_carried_lights, scene.rules)
    return fixed + _carried_lights(scene.figures, scene.rules)


def _carried_lights(figures: tuple[Figure, ...], rules: Rulebook) -> list[tuple[Square, int, int]]:
    bearers = [each for each in figures if lantern_is_lit(each) or in_hand(rules, each, "torch")]
    return [(each.at, each.size, TORCHLIGHT // 5) for each in bearers if each.standing or each.down]


def _shines_on(scene: Scene, light: tuple[Square, int, int], at: Square) -> bool:
    (x, y), size, radius = light
    within = -radius <= at[0] - x < size + radius and -radius <= at[1] - y < size + radius
    return within and scene.floor.clear(centre((x, y), size), centre(at))


def lit_squares(scene: Scene) -> frozenset[Square]:
    lit = (at for light in scene.remembered(lights) for at in around(*light) if _shines_on(scene, light, at))
    return frozenset(filter(scene.battle.map.holds, lit))


@SIGHT.on(hooks.UNSEEN)
def blind_or_in_the_dark(scene: Scene, figure: Figure, at: Square) -> bool:
    if "blind" in figure.conditions:
        return True
    if not scene.battle.map.dark:
        return False
    if figure.infravision and FEET * distance(figure.at, figure.size, at, 1) <= INFRAVISION:
        return False
    return not any(_shines_on(scene, light, at) for light in scene.remembered(lights))
