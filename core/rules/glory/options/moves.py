"""Ways of moving into and out of melee."""

from msgspec.structs import replace

from outflank.core.board.paths import Path
from outflank.core.board.squares import Square, distance, straight_run
from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, attack_for, refuse_attack
from outflank.core.engine.blow import FREE_STRIKE
from outflank.core.engine.movement import feet_left, hazards, path_feet, range_of, set_off
from outflank.core.engine.packet import Reason
from outflank.core.engine.quick import has_mark
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Verb, refusal
from outflank.core.model.battle import Action, Modifier, Timing, Turn
from outflank.core.model.figure import Figure
from outflank.core.rules.base.actions import move_begun
from outflank.core.rules.base.grid import engaged_refusal
from outflank.core.rules.glory.options.packet import PACKET

SHORTEST_CHARGE = 2  # squares

ENGAGE = PACKET.rule(
    "options.engage",
    "Engage",
    "Walk up to an enemy and enter melee, with no bonus and no penalty.",
)
CHARGE = PACKET.rule(
    "options.charge",
    "Charge",
    "The attack at the end of a charge has +1 to hit and +1 damage.",
    "A charge is declared before moving, by a figure that is not engaged and still has its attack. It runs "
    "at least two squares, as straight as the grid allows. The attack is a plain one, made at the usual "
    "time. There is no bonus for a melee option, against anyone else, if the target has since moved or been "
    "moved, or if the run was stopped short. The figure is charging until the round ends.",
    crib="Charge: +1 to hit and damage, after 2 squares straight",
)
DISENGAGE = PACKET.rule(
    "options.disengage",
    "Disengage",
    "Leaving melee hands the enemy a free attack at +1.",
    "Any move that begins engaged counts, even a sidestep. Every enemy that engages the mover strikes one "
    "plain blow before the first step, and a hit does not stop the move.",
    crib="Leaving melee: a free attack at +1 for each engaging enemy",
    replaces=("base.retreat",),
)
DOUBLE_MOVE = PACKET.rule(
    "options.double-move",
    "Double move",
    "Give up the action to move twice: once in the Movement step and again in the Melee step.",
    "It can be declared before or after the first move, and being engaged when the second is due cancels that "
    "one. Neither move can be a stance or a withdrawal from melee at half speed. In a round without steps, the two "
    "are made as one.",
    crib="Double move: no action; move again in Melee",
)


CHARGE.condition("charging", ends_with_round=True, survives_rule=True)
DOUBLE_MOVE.condition(
    "hurrying", forbids=("stances",), refusal="is making a double move", ends_with_round=True, settable=False
)


def _places_to_strike(scene: Scene, figure: Figure, target: Figure) -> list[Square]:
    nearest, furthest = span = scene.melee_range(figure)
    within = range_of(scene, figure)
    return [
        at
        for apart in range(nearest, furthest + 1)
        for at in scene.floor.beside(target.at, target.size, apart, figure.size)
        if within.holds(at) and scene.reaches_from(figure, at, target, span)
    ]


class Engage(Verb):
    name = "engage"
    aim = "figure"
    cost = "move"
    timing: tuple[Timing, ...] = ("move",)
    travels = True

    def holds_turn(self, scene: Scene, figure: Figure) -> bool:
        return False  # whoever can do this can also simply move

    def paths(self, scene: Scene, figure: Figure, target: Figure) -> list[Path]:
        within = range_of(scene, figure)
        return [path for at in _places_to_strike(scene, figure, target) if (path := within.path(at))]

    def route(self, scene: Scene, action: Action) -> Path | None:
        return scene.remembered(self._shortest, action.figure, action.target)

    def _shortest(self, scene: Scene, mover: int, enemy: int) -> Path | None:
        figure, target = scene[mover], scene[enemy]
        risky, best, least = hazards(scene, figure), None, (False, 0, 0)
        for path in self.paths(scene, figure, target):
            dx, dy = path[-1][0] - figure.at[0], path[-1][1] - figure.at[1]
            length = bool(risky and risky & scene.floor.mask(path)), path_feet(scene, figure, path), dx * dx + dy * dy
            if best is None or length < least:
                best, least = path, length
        return best

    def refuse(self, scene: Scene, action: Action) -> Reason | None:
        assert action.target is not None
        figure, target = scene[action.figure], scene[action.target]
        nearest, furthest = scene.melee_range(figure)
        if not target.standing:
            return self.rule.says(f"{target.name} is out of the fight")
        if nearest > furthest:
            return self.rule.says("Needs a melee weapon")
        if scene.reaches(figure, target):
            return self.rule.says("Already in reach")
        return None if self.route(scene, action) else self.no_way(scene, figure)

    def no_way(self, scene: Scene, figure: Figure) -> Reason:
        return self.rule.says(f"No way there within {range_of(scene, figure).feet} ft")

    def perform(self, step: Step, action: Action) -> None:
        set_off(step, action, self.route(step.scene, action) or ())


ENGAGE.verb(Engage)


class Charge(Engage):
    name = "charge"
    hostile = True

    def paths(self, scene: Scene, figure: Figure, target: Figure) -> list[Path]:
        runs = [straight_run(figure.at, at) for at in _places_to_strike(scene, figure, target)]
        within = range_of(scene, figure)
        return [run for run in runs if len(run) >= SHORTEST_CHARGE and within.allows(run)]

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        if scene.fighting and not figure.attacks_left:
            return CHARGE.says(f"{figure.name} has no attack left")
        return move_begun(scene, figure, CHARGE.id) or engaged_refusal(scene, figure, "charge")

    def no_way(self, scene: Scene, figure: Figure) -> Reason:
        return CHARGE.says(f"No straight run of 10 to {range_of(scene, figure).feet} ft")

    def perform(self, step: Step, action: Action) -> None:
        assert action.target is not None
        figure, target = step[action.figure], step[action.target]
        path = self.route(step.scene, action) or ()
        step.condition(figure.id, "charging")
        step.mark(figure.id, "charges", target.id)
        step.announce("move", f"{figure.name} charges {target.name}.", CHARGE.id, figure.id, target.id)
        set_off(step, action, path)
        step.then(replace(action, name="charge-home", at=figure.at))


CHARGE.verb(Charge)


@CHARGE.task("charge-home")
def charge_home(step: Step, action: Action) -> None:
    """Strike now if this turn allows melee, or leave the bonus for the Melee step. `at` is where the run began."""
    assert action.target is not None and action.at is not None
    figure, attack = step[action.figure], Action("attack", action.figure, action.target)
    if distance(action.at, 1, figure.at, 1) >= SHORTEST_CHARGE and step.scene.reaches(figure, step[action.target]):
        step.mark(action.target, "charged by", figure.id)
        step.spend(figure.id, move=True)
        if not refusal(step.scene, attack):
            step.then(attack)


@CHARGE.on(hooks.ENTERS)
def leave_the_charge(step: Step, figure: Figure) -> None:
    step.unmark(figure.id, "charged by")


@CHARGE.on(hooks.TO_HIT)
@CHARGE.on(hooks.DAMAGE_BONUS)
def charging(scene: Scene, attack: Attack) -> Modifier | None:
    attacker = attack.attacker
    if "charging" not in attacker.conditions or not attack.melee or attack.style:
        return None
    # A figure set up as charging has no declared target, so any will do.
    on_target = not attacker.mark("charges") or attack.target.mark("charged by", attacker.id)
    return CHARGE.modifier(1) if on_target else None


_PARTING = (Modifier(DISENGAGE.id, "Target disengages", 1),)


def _parting_blows(scene: Scene, figure: Figure) -> list[Action]:
    blows = [
        Action(FREE_STRIKE, enemy.id, figure.id, style="free", modifiers=_PARTING) for enemy in scene.engagers(figure)
    ]
    return [blow for blow in blows if not refuse_attack(scene, attack_for(scene, blow))]


@DISENGAGE.on(hooks.SETS_OFF)
def free_attacks(step: Step, figure: Figure, path: Path) -> None:
    if blows := _parting_blows(step.scene, figure):
        step.announce("move", f"{figure.name} disengages, and is open to a free attack.", DISENGAGE.id, figure.id)
        step.then(*blows)


@DISENGAGE.on(hooks.MOVE_WARNING)
def warn_of_free_attacks(scene: Scene, figure: Figure, path: Path) -> Reason | None:
    names = ", ".join(scene[blow.figure].name for blow in _parting_blows(scene, figure))
    return DISENGAGE.says(f"Free attack at +1: {names}") if names else None


class DoubleMove(Verb):
    name = "double-move"
    timing: tuple[Timing, ...] = ("move",)
    travels = True

    def holds_turn(self, scene: Scene, figure: Figure) -> bool:
        return figure.spent.feet > 0 and not feet_left(scene, figure)

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        if not scene.fighting:
            return DOUBLE_MOVE.says("Only in a fight")
        if figure.spent.move and not figure.spent.feet:
            return DOUBLE_MOVE.says(f"{figure.name} has given up its move")
        if figure.mark("withdrawing"):
            return DOUBLE_MOVE.says(f"{figure.name} is withdrawing from melee")
        return engaged_refusal(scene, figure, "make a double move")

    def perform(self, step: Step, action: Action) -> None:
        figure = step[action.figure]
        turn = step.scene.turn
        at_once = turn is not None and "melee" in turn.allows
        step.change(figure.id, spent=replace(figure.spent, action=True, move=figure.spent.move and not at_once))
        step.condition(figure.id, "hurrying")
        step.mark(figure.id, "double pace" if at_once else "second move")
        step.announce("move", f"{figure.name} gives up its action for a double move.", DOUBLE_MOVE.id, figure.id)


DOUBLE_MOVE.verb(DoubleMove)


@DOUBLE_MOVE.on(hooks.MOVE_LIMIT)
def twice_as_far(scene: Scene, figure: Figure, feet: int) -> int:
    return feet + scene.speed(figure) if has_mark(figure, "double pace") else feet


@DOUBLE_MOVE.on(hooks.TURN_BEGINS)
def second_moves(step: Step, turn: Turn) -> None:
    movers = []
    for figure in step.scene.figures if "melee" in turn.allows else ():
        if figure.marks and figure.mark("second move") and figure.able and turn.includes(figure):
            step.unmark(figure.id, "second move")
            if step.scene.engagers(figure):
                step.announce(
                    "move", f"{figure.name} is engaged, and loses its second move.", DOUBLE_MOVE.id, figure.id
                )
            else:
                movers.append(step.change(figure.id, spent=replace(figure.spent, feet=0, move=False)).id)
    if movers:
        again = Turn(turn.side, ("move",), turn.step, tuple(movers), note="second move")
        step.set(turns=(again, *step.scene.battle.turns))
