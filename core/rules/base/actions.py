"""Speed, the plain attack and standing up (`base.round`)."""

from msgspec.structs import replace

from outflank.core.board.squares import FEET
from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack, attack_for, refuse_attack
from outflank.core.engine.blow import STRIKE
from outflank.core.engine.packet import Reason
from outflank.core.engine.profile import Traits
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import Verb, in_time, within_reach
from outflank.core.model.battle import Action, Timing, Turn
from outflank.core.model.figure import Figure
from outflank.core.rules.base.base import ROUND, WEAPON_DICE

MOUNTED_SPEED = 60


@ROUND.on(hooks.SPEED_ON_FOOT)
def speed_by_armor(traits: Traits) -> int:
    return traits.rules.armors[traits.armor.kind].feet


@ROUND.on(hooks.SPEED)
def riding(traits: Traits, feet: int) -> int:
    return max(MOUNTED_SPEED, feet) if "mounted" in traits.conditions else feet


@ROUND.on(hooks.TURN_BEGINS)
def pay_lost_attacks(step: Step, turn: Turn) -> None:
    for figure in step.scene.figures if "melee" in turn.allows else ():
        if not figure.attacks_owed:
            continue
        due = 0 if figure.spent.action else min(figure.attacks_owed, figure.routine - figure.spent.attacks)
        if due > 0 and figure.able and turn.includes(figure):
            step.change(figure.id, attacks_owed=figure.attacks_owed - due)
            step.spend(figure.id, attacks=due)
            step.announce("condition", f"{figure.name} loses an attack this round.", ROUND.id, figure.id)


@ROUND.on(hooks.TAG)
def owed_tag(scene: Scene, figure: Figure) -> Reason | None:
    return ROUND.says("loses an attack") if figure.attacks_owed else None


def next_attack(scene: Scene, figure: Figure) -> int:
    """The index in a figure's routine of the first attack that it still has."""
    return figure.routine - figure.attacks_left if scene.fighting else 0


def _timing(attack: Attack) -> tuple[Timing, ...]:
    return ("melee",) if attack.melee else ("missile",)


class PlainAttack(Verb):
    name = "attack"
    aim = "figure"
    cost = "attack"
    timing: tuple[Timing, ...] = ("missile", "melee")
    hostile = True
    lone = True

    def uses(self, scene: Scene, figure: Figure) -> list[Action]:
        kind = scene.weapon(figure)
        if kind and kind.missile and in_time(scene, figure, self, ("missile",)) and not scene.engagers(figure):
            reach = max(2, kind.ranges[2] // FEET)
            return [Action(self.name, figure.id, enemy.id) for enemy in scene.near(figure, reach, hostile=True)]
        return within_reach(scene, figure, self) if in_time(scene, figure, self, ("melee",)) else []

    def has_use(self, scene: Scene, figure: Figure) -> bool:
        for action in self.uses(scene, figure):
            attack = attack_for(scene, action)
            if in_time(scene, figure, self, _timing(attack)) and not refuse_attack(scene, attack):
                return True
        return False

    def label(self, scene: Scene, action: Action) -> str:
        return {"melee": "Attack", "thrown": "Throw", "shot": "Shoot"}[attack_for(scene, action).mode]

    def when(self, scene: Scene, action: Action) -> tuple[Timing, ...]:
        return _timing(attack_for(scene, action))

    def refuse(self, scene: Scene, action: Action) -> Reason | None:
        return refuse_attack(scene, attack_for(scene, action))

    def perform(self, step: Step, action: Action) -> None:
        figure = step[action.figure]
        for number in range(next_attack(step.scene, figure), figure.routine):
            step.then(replace(action, name=STRIKE, number=number))


ROUND.verb(PlainAttack)


class OneAttack(PlainAttack):
    """Lets a monster share its routine among several targets."""

    name = "one-attack"

    def label(self, scene: Scene, action: Action) -> str:
        return "One attack only"

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return len(figure.attacks) > 1 and figure.routine - next_attack(scene, figure) > 1

    def perform(self, step: Step, action: Action) -> None:
        step.then(replace(action, name=STRIKE, number=next_attack(step.scene, step[action.figure])))


WEAPON_DICE.verb(OneAttack)


def move_begun(scene: Scene, figure: Figure, rule: str) -> Reason | None:
    if scene.fighting and figure.spent.feet:
        return Reason(rule, f"{figure.name} has already moved this round")
    return None


class Stand(Verb):
    name = "stand"
    cost = "move"
    timing: tuple[Timing, ...] = ("move",)

    def label(self, scene: Scene, action: Action) -> str:
        return "Stand up"

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return "prone" in figure.conditions

    def unable(self, scene: Scene, figure: Figure) -> Reason | None:
        if "prone" not in figure.conditions:
            return ROUND.says(f"{figure.name} is already standing")
        return move_begun(scene, figure, ROUND.id)

    def perform(self, step: Step, action: Action) -> None:
        step.condition(action.figure, "prone", on=False)
        step.spend(action.figure, move=True)
        step.announce("move", f"{step[action.figure].name} stands up.", ROUND.id, action.figure)


ROUND.verb(Stand)
