"""Stances, and a shot held back."""

from collections.abc import Iterable

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, shield_counts
from outflank.core.engine.blow import Blow
from outflank.core.engine.hostility import hostile
from outflank.core.engine.movement import can_shift
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Verb
from outflank.core.model.battle import Action, Modifier, Timing
from outflank.core.model.figure import Figure
from outflank.core.rules.base.actions import PlainAttack
from outflank.core.rules.base.grid import engaged_refusal
from outflank.core.rules.base.stances import Stance
from outflank.core.rules.glory import reach
from outflank.core.rules.glory.options.packet import PACKET

EVADE = PACKET.rule(
    "options.evade",
    "Evading",
    "In place of moving, dodge: AC is 3 better, but the figure makes no attack. It must have 5 ft clear "
    "behind it and to either side.",
    "Those three squares are checked at every attack, and a wall or any figure in one spoils it, the attacker "
    "too. A figure that has attacked this round cannot start evading, and one that is defenseless or grappling "
    "gains nothing from it. In a later round it may shoot or throw, which ends the stance.",
    crib="Evade: +3 AC with room behind and beside; no attacks",
)
GUARD = PACKET.rule(
    "options.guard",
    "Guard",
    "In place of moving, cover an adjacent ally with your shield, for 1 AC. It does not add to the ally's own shield.",
    "The guard names one ally, and helps whenever that ally's shield does not. Two guards are no better than one, "
    "and a guard that is defenseless or grappling is no help.",
    crib="Guard: +1 AC to an adjacent ally whose shield does not count",
)
BRACE = PACKET.rule(
    "options.brace",
    "Brace",
    "In place of moving, set a spear, long spear, pike, pole arm, halberd or lance. It has +1 to hit, and "
    "deals multiplied damage to a charger.",
    "The +1 applies in melee against anyone. A stance lasts until the figure could next move.",
    crib="Brace: +1 to hit",
)
HOLD_MISSILE = PACKET.rule(
    "options.hold-missile",
    "Hold a missile",
    "A shot can be kept back, and loosed in the Movement or the Melee step.",
    "If the shooter is engaged before then, the shot is wasted, and its attack with it. A round without steps has "
    "nothing to hold it for.",
)


EVADE.condition("evading", ends_with_fight=True, survives_rule=True)
GUARD.condition("guarding", settable=False)
BRACE.condition("braced", ends_with_fight=True, survives_rule=True)
BRACE.condition("charging", ends_with_round=True, survives_rule=True)
HOLD_MISSILE.condition("aiming", ends_with_round=True, settable=False)


def _could_shoot(scene: Scene, shooter: Figure, target: Figure) -> bool:
    """Whether a move by each could bring the target within long range, walls aside."""
    kind = scene.weapon(shooter)
    if kind is None or not kind.missile or not shooter.able or (kind.missile == "strung" and not shooter.ammo):
        return False
    return scene.range_to(shooter, target.at, target.size) <= kind.ranges[2] + scene.speed(shooter) + scene.speed(
        target
    )


def _unhindered(scene: Scene, figure: Figure) -> bool:
    return figure.able and not scene.defenseless(figure) and "grappling" not in figure.conditions


class Defensive(Stance):
    """A stance that helps against missiles too."""

    def holds_turn(self, scene: Scene, figure: Figure) -> bool:
        turn = scene.turn
        if turn is None or "stance" not in turn.allows:
            return False
        return super().holds_turn(scene, figure) or any(
            _could_shoot(scene, enemy, figure) and scene.in_sight(enemy, figure) for enemy in scene.enemies(figure)
        )


def _room_to_dodge(scene: Scene, figure: Figure) -> bool:
    return all(can_shift(scene, figure, figure.facing + turn) for turn in (2, 4, 6))


class Evade(Defensive):
    name = "evade"
    condition = "evading"
    wording = "evades, and will not attack"

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        if scene.fighting and (figure.spent.action or (figure.spent.attacks and figure.mark("has struck"))):
            return EVADE.says(f"{figure.name} has acted this round")
        if not _room_to_dodge(scene, figure):
            return EVADE.says("Needs room behind and on both sides")
        return super().unable(scene, figure)


EVADE.verb(Evade)


@EVADE.on(hooks.AFTER_BLOW)
def note_attack(step: Step, blow: Blow) -> None:
    """Marks a figure that has struck a blow. An attack spent without one is no bar to evading."""
    attacker = blow.attack.attacker
    if attacker.spent.attacks and not attacker.spent.move:
        step.mark(attacker.id, "has struck")


@EVADE.on(hooks.DEFENCE)
def dodging(scene: Scene, attack: Attack) -> Modifier | None:
    target = attack.target
    dodges = "evading" in target.conditions and _unhindered(scene, target) and _room_to_dodge(scene, target)
    return EVADE.modifier(3) if dodges else None


def _may_stop_evading(scene: Scene, figure: Figure) -> bool:
    """Whether a figure may give up last round's evading to shoot, which only a round with steps has time for."""
    return bool(scene.rules.steps) and scene.turn is not None and not figure.spent.move


@EVADE.on(hooks.FORBID, only="evading")
def no_hostile_acts(scene: Scene, figure: Figure, verb: Verb) -> Reason | None:
    if not verb.hostile:
        return None
    return (
        None
        if "missile" in verb.timing and _may_stop_evading(scene, figure)
        else EVADE.says(f"{figure.name} is evading")
    )


@EVADE.on(hooks.FORBID_ATTACK)
def no_attacks(scene: Scene, attack: Attack) -> Reason | None:
    figure = attack.attacker
    if "evading" not in figure.conditions or (attack.mode in ("shot", "thrown") and _may_stop_evading(scene, figure)):
        return None
    return EVADE.says(f"{figure.name} is evading")


@EVADE.on(hooks.AFTER_ACTION)
def stop_evading_to_shoot(step: Step, actor: int) -> None:
    figure, turn = step.scene.get(actor), step.scene.turn
    if figure and "evading" in figure.conditions and turn and "missile" in turn.allows and not figure.spent.move:
        if figure.spent.attacks or figure.spent.action:
            step.condition(actor, "evading", on=False)
            step.announce("stance", f"{figure.name} is no longer evading.", EVADE.id, actor)


class Guard(Defensive):
    name = "guard"
    condition = "guarding"
    menu = "Guard"

    def label(self, scene: Scene, action: Action) -> str:
        return "Guard" if action.target is None else f"Guard {scene[action.target].name}"

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return figure.shield_in_use is not None

    def uses(self, scene: Scene, figure: Figure) -> Iterable[Action]:
        allies = [ally for ally in scene.near(figure, 1) if not hostile(figure, ally) and scene.adjacent(figure, ally)]
        return [Action(self.name, figure.id, ally.id) for ally in allies] or [Action(self.name, figure.id)]

    def refuse(self, scene: Scene, action: Action) -> Reason | None:
        figure = scene[action.figure]
        if not self.suits(scene, figure):
            return GUARD.says("Needs a shield")
        beside = action.target is not None and action.target in (use.target for use in self.uses(scene, figure))
        return None if beside else GUARD.says("Needs an adjacent ally")

    def wording_of(self, step: Step, action: Action) -> str:
        assert action.target is not None
        return f"guards {step[action.target].name}"

    def perform(self, step: Step, action: Action) -> None:
        step.unmark(action.figure, "guards")
        step.mark(action.figure, "guards", action.target, rounds=None)
        super().perform(step, action)


GUARD.verb(Guard)


@GUARD.on(hooks.DEFENCE)
def guarded(scene: Scene, attack: Attack) -> Modifier | None:
    ward = attack.target
    for guard in scene.having("guarding"):
        guarding = guard.mark("guards", ward.id) and guard.shield_in_use
        if guarding and _unhindered(scene, guard) and scene.adjacent(guard, ward) and not shield_counts(scene, attack):
            return GUARD.modifier(1, f"Guarded ({guard.name})")
    return None


BRACE.verb(reach.Brace)
BRACE.on(hooks.TURNS)(reach.wheel_too_late)
BRACE.on(hooks.MULTIPLIER)(reach.braced_dice)
BRACE.on(hooks.DAMAGE_BONUS)(reach.braced_bonus)


@BRACE.on(hooks.TO_HIT)
def braced(scene: Scene, attack: Attack) -> Modifier | None:
    return BRACE.modifier(1, "Braced") if reach.is_braced(attack) else None


class HoldMissile(Verb):
    name = "hold-missile"
    cost = "attack"
    timing: tuple[Timing, ...] = ("missile",)
    hostile = True

    def label(self, scene: Scene, action: Action) -> str:
        return "Hold the shot"

    def suits(self, scene: Scene, figure: Figure) -> bool:
        kind, turn = scene.weapon(figure), scene.turn
        return bool(kind and kind.missile and turn and turn.step)

    def holds_turn(self, scene: Scene, figure: Figure) -> bool:
        kind = scene.weapon(figure)
        strung = kind is not None and kind.missile == "strung"
        return strung and any(_could_shoot(scene, figure, enemy) for enemy in scene.enemies(figure))

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        if not self.suits(scene, figure):
            return HOLD_MISSILE.says("Needs a missile, and a round with steps")
        kind = scene.weapon(figure)
        if kind and figure.weapon and kind.missile == "strung" and (figure.weapon.unstrung or not figure.ammo):
            return HOLD_MISSILE.says("The string has snapped" if figure.ammo else "Out of ammunition")
        if "aiming" in figure.conditions:
            return HOLD_MISSILE.says("The shot is already held")
        return engaged_refusal(scene, figure, "aim")

    def perform(self, step: Step, action: Action) -> None:
        step.condition(action.figure, "aiming")
        step.announce("stance", f"{step[action.figure].name} holds the shot.", HOLD_MISSILE.id, action.figure)


HOLD_MISSILE.verb(HoldMissile)


@HOLD_MISSILE.on(hooks.TIMING, only="aiming")
def loose_later(scene: Scene, figure: Figure, verb: Verb, timing: tuple[Timing, ...]) -> tuple[Timing, ...]:
    held = isinstance(verb, PlainAttack) and "missile" in timing
    return ("move", "melee") if held else timing


@HOLD_MISSILE.on(hooks.AFTER_ACTION)
def spoil_aim(step: Step, actor: int) -> None:
    for figure in step.scene.having("aiming"):
        if not figure.attacks_left or step.scene.engagers(figure):
            step.condition(figure.id, "aiming", on=False)
            if figure.attacks_left and figure.able:
                step.spend(figure.id, attacks=1)
                step.announce(
                    "condition", f"{figure.name} is engaged, and loses the held shot.", HOLD_MISSILE.id, figure.id
                )
