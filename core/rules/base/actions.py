"""What anyone can do in a round (`base.round`), and leaving melee without options (`base.retreat`)."""

from collections.abc import Iterable

from msgspec.structs import replace

from outflank.core.board.paths import Path
from outflank.core.board.squares import centre, shifted, square_name
from outflank.core.board.walls import meets
from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, attack_for, refuse_attack
from outflank.core.engine.blow import STRIKE
from outflank.core.engine.movement import spent_after
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Verb
from outflank.core.model.battle import Action, Modifier, Timing, Turn
from outflank.core.model.figure import Figure
from outflank.core.rules.base import base
from outflank.core.rules.base.base import RETREAT, ROUND, WEAPON_DICE

PACKET = base.PACKET  # whole only with this module's hooks
MOUNTED_SPEED = 60


@ROUND.on(hooks.SPEED_ON_FOOT)
def speed_by_armor(scene: Scene, figure: Figure) -> int:
    return scene.rules.armors[figure.armor.kind].feet


@ROUND.on(hooks.SPEED)
def riding(scene: Scene, figure: Figure, feet: int) -> int:
    return MOUNTED_SPEED if "mounted" in figure.conditions and figure.move is None else feet


@ROUND.on(hooks.FORBID)
def prone_cannot_act(scene: Scene, figure: Figure, verb: Verb) -> Reason | None:
    if "prone" in figure.conditions and (verb.hostile or verb.travels):
        return ROUND.says(f"{figure.name} is prone, and must stand first")
    return None


@ROUND.on(hooks.FORBID_ATTACK)
def prone_cannot_strike(scene: Scene, attack: Attack) -> Reason | None:
    return ROUND.says(f"{attack.attacker.name} is prone") if "prone" in attack.attacker.conditions else None


def attacks_to_make(scene: Scene, figure: Figure) -> range:
    """The places in its routine of the attacks that it still has."""
    return range(figure.routine - figure.attacks_left if scene.battle.fighting else 0, figure.routine)


@ROUND.verb
class PlainAttack(Verb):
    name = "attack"
    aim = "figure"
    cost = "attack"
    timing = ("missile", "melee")
    hostile = True

    def label(self, scene: Scene, action: Action) -> str:
        return {"melee": "Attack", "thrown": "Throw", "shot": "Shoot"}[attack_for(scene, action).mode]

    def when(self, scene: Scene, action: Action) -> tuple[Timing, ...]:
        return ("melee",) if attack_for(scene, action).melee else ("missile",)

    def refuse(self, scene: Scene, action: Action) -> Reason | None:
        return refuse_attack(scene, attack_for(scene, action))

    def perform(self, step: Step, action: Action) -> None:
        numbers = attacks_to_make(step.scene, step[action.figure])
        step.then(*(replace(action, name=STRIKE, number=number) for number in numbers))


@WEAPON_DICE.verb
class OneAttack(PlainAttack):
    """Lets a monster share its routine among several targets."""

    name = "one-attack"

    def label(self, scene: Scene, action: Action) -> str:
        return "One attack only"

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return len(attacks_to_make(scene, figure)) > 1

    def perform(self, step: Step, action: Action) -> None:
        number = attacks_to_make(step.scene, step[action.figure])[0]
        step.then(replace(action, name=STRIKE, number=number))


def move_begun(scene: Scene, figure: Figure, rule: str) -> Reason | None:
    if scene.battle.fighting and figure.spent.feet:
        return Reason(rule, f"{figure.name} has already moved this round")
    return None


@ROUND.verb
class Stand(Verb):
    name = "stand"
    cost = "move"
    timing = ("move",)

    def label(self, scene: Scene, action: Action) -> str:
        return "Stand up"

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return "prone" in figure.conditions

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        if "prone" not in figure.conditions:
            return ROUND.says(f"{figure.name} is already standing")
        return move_begun(scene, figure, ROUND.id)

    def perform(self, step: Step, action: Action) -> None:
        step.condition(action.figure, "prone", False)
        step.spend(action.figure, move=True)
        step.log("move", f"{step[action.figure].name} stands up.", ROUND.id, action.figure)


class Chore(Verb):
    """Something done with the hands in place of an attack."""

    timing = ("move", "melee")

    def holds_turn(self, scene: Scene, figure: Figure) -> bool:
        # A spare dagger should not stop the Melee step for someone who is nowhere near the fight.
        turn = scene.battle.turn
        return turn is None or "move" in turn.allows or bool(scene.engagers(figure))

    def refuse(self, scene: Scene, action: Action) -> Reason | None:
        possible = action.number in (use.number for use in self.uses(scene, scene[action.figure]))
        return None if possible else self.rule.says("That is not within reach")

    def pay(self, step: Step, figure: int) -> None:
        step.spend(figure, action=True)


@ROUND.verb
class Swap(Chore):
    name = "swap"

    def label(self, scene: Scene, action: Action) -> str:
        return f"Draw {scene[action.figure].spare[action.number]}"

    def uses(self, scene: Scene, figure: Figure) -> Iterable[Action]:
        return (Action(self.name, figure.id, number=number) for number in range(len(figure.spare)))

    def perform(self, step: Step, action: Action) -> None:
        figure = step[action.figure]
        spare = list(figure.spare)
        drawn = spare.pop(action.number)
        self.pay(step, figure.id)
        step.change(figure.id, weapon=drawn, spare=(*spare, figure.weapon) if figure.weapon else tuple(spare))
        step.log("gear", f"{figure.name} draws the {drawn}.", self.rule.id, figure.id)


@ROUND.verb
class Retrieve(Chore):
    name = "retrieve"

    def label(self, scene: Scene, action: Action) -> str:
        return f"Pick up {scene.battle.dropped[action.number].weapon}"

    def uses(self, scene: Scene, figure: Figure) -> Iterable[Action]:
        for number, dropped in enumerate(scene.battle.dropped):
            if any(scene.floor.joined(at, dropped.at) for at in figure.squares):
                yield Action(self.name, figure.id, number=number)

    def perform(self, step: Step, action: Action) -> None:
        figure, dropped = step[action.figure], list(step.scene.battle.dropped)
        weapon = dropped.pop(action.number).weapon
        self.pay(step, figure.id)
        step.set(dropped=tuple(dropped))
        spare = (*figure.spare, figure.weapon) if figure.weapon else figure.spare
        step.change(figure.id, weapon=weapon, spare=spare)
        step.log("gear", f"{figure.name} picks up the {weapon}.", self.rule.id, figure.id)


def door_blocked(scene: Scene, number: int) -> Figure | None:
    """A figure that stands across an open door, so that it cannot be shut."""
    door = scene.battle.map.doors[number]
    for figure in scene.battle.figures if door.open else ():
        centres = [centre(at) for at in figure.squares]
        if figure.standing and any(meets(door.wall, a, b) for a in centres for b in centres):
            return figure
    return None


def swing_door(step: Step, number: int) -> None:
    plan = step.scene.battle.map
    doors = list(plan.doors)
    doors[number] = replace(doors[number], open=not doors[number].open)
    step.set(map=replace(plan, doors=tuple(doors)))


@ROUND.verb
class WorkDoor(Chore):
    name = "door"

    def label(self, scene: Scene, action: Action) -> str:
        return "Shut the door" if scene.battle.map.doors[action.number].open else "Open the door"

    def uses(self, scene: Scene, figure: Figure) -> Iterable[Action]:
        arms = [(centre(at), centre(shifted(at, facing))) for at in figure.squares for facing in (0, 2, 4, 6)]
        for number, door in enumerate(scene.battle.map.doors):
            if any(meets(door.wall, *arm) for arm in arms):
                yield Action(self.name, figure.id, number=number)

    def refuse(self, scene: Scene, action: Action) -> Reason | None:
        if reason := super().refuse(scene, action):
            return reason
        blocker = door_blocked(scene, action.number)
        return ROUND.says(f"{blocker.name} is in the doorway") if blocker else None

    def perform(self, step: Step, action: Action) -> None:
        figure = step[action.figure]
        deed = "shuts" if step.scene.battle.map.doors[action.number].open else "opens"
        self.pay(step, figure.id)
        swing_door(step, action.number)
        step.log("door", f"{figure.name} {deed} the door at {square_name(figure.at)}.", ROUND.id, figure.id)


def _leaving_melee(scene: Scene, figure: Figure) -> bool:
    return bool(figure.mark("withdrawing") or scene.engagers(figure))


def _runs(scene: Scene, figure: Figure, path: Path) -> bool:
    return _leaving_melee(scene, figure) and spent_after(scene, figure, path).feet > scene.speed(figure) // 2


@RETREAT.on(hooks.MOVE_LIMIT)
def no_running_after_acting(scene: Scene, figure: Figure, feet: int) -> int:
    acted = (figure.spent.action or figure.spent.attacks) and "running" not in figure.conditions
    return feet // 2 if scene.battle.fighting and acted and _leaving_melee(scene, figure) else feet


@RETREAT.on(hooks.MOVE_WARNING)
def warn_of_running(scene: Scene, figure: Figure, path: Path) -> Reason | None:
    return RETREAT.says("Runs: no action, +2 to be hit, no shield") if _runs(scene, figure, path) else None


@RETREAT.on(hooks.SETS_OFF)
def leave_melee(step: Step, figure: Figure, path: Path) -> None:
    if not _leaving_melee(step.scene, figure) or "running" in figure.conditions:
        return
    runs = _runs(step.scene, figure, path)
    step.mark(figure.id, "withdrawing")
    if runs:
        step.condition(figure.id, "running")
        step.spend(figure.id, action=True)
        step.change(figure.id, spent=replace(step[figure.id].spent, move=False))
    step.log("move", f"{figure.name} {'runs' if runs else 'withdraws'} from melee.", RETREAT.id, figure.id)


@RETREAT.on(hooks.TO_HIT)
def running_target(scene: Scene, attack: Attack) -> Modifier | None:
    return RETREAT.modifier(2, "Running target") if "running" in attack.target.conditions else None


@RETREAT.on(hooks.SHIELD_BARRED)
def runner_has_no_shield(scene: Scene, attack: Attack) -> bool:
    return "running" in attack.target.conditions


@RETREAT.on(hooks.TURN_BEGINS)
def stop_running(step: Step, turn: Turn) -> None:
    for figure in step.scene.battle.figures:
        if "running" in figure.conditions and "move" in turn.allows and turn.includes(figure):
            step.condition(figure.id, "running", False)
