"""Time between fights: lights burn down, conditions wear off and wanderers come (`dungeon.clock`)."""

from collections.abc import Collection
from typing import Final

from msgspec.structs import replace

from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action
from outflank.core.model.dice import D6
from outflank.core.model.figure import Figure
from outflank.core.model.power import ROUNDS_A_TURN
from outflank.core.model.requests import Roll
from outflank.core.rules.base.countdown import wear_off
from outflank.core.rules.dungeon.lights import burn, relight
from outflank.core.rules.dungeon.packet import CLOCK, WANDERERS
from outflank.core.rules.evade.surprise import SETTLED
from outflank.core.rules.powers.regeneration import mend_between_fights
from outflank.core.rules.powers.zones import age

PASS_TURN: Final = "pass-turn"
WALKED: Final = "walked"  # `number` feet, by the figures in `others`
LIGHT: Final = "light"
WANDERING_CHECK: Final = "wandering-check"
WANDERERS_COME: Final = "wanderers-come"  # left to the table, which can bring figures on


def forget_surprise(step: Step) -> None:
    """Undoes a roll for surprise that no fight has followed."""
    for figure in step.scene.having("surprised"):
        step.condition(figure.id, "surprised", on=False)
    step.set(noted=tuple([note for note in step.scene.battle.noted if note != SETTLED]))


def pass_turn(step: Step, fighters: Collection[int] = (), fought: int = 0) -> None:
    """Moves the clock on by a turn. For `fighters`, a fight has already counted down `fought` rounds of it."""
    battle = step.scene.battle
    clock = replace(battle.clock, turns=battle.clock.turns + 1)
    step.set(clock=clock, fires=())
    age(step, ROUNDS_A_TURN - fought)
    for figure in battle.figures:
        rounds = ROUNDS_A_TURN - (fought if figure.id in fighters else 0)
        wear_off(step, figure.id, rounds)
        mend_between_fights(step, step[figure.id], rounds)
    for figure in step.scene.figures:
        burn(step, figure.id)
    if battle.wanderers and clock.turns % 2 == 0:
        step.then(Action(WANDERING_CHECK))


@CLOCK.task(PASS_TURN)
def wait_a_turn(step: Step, action: Action) -> None:
    forget_surprise(step)
    step.log("explore", f"Turn {step.scene.battle.clock.turns + 2} begins.", CLOCK.id, public="", side=action.style)
    pass_turn(step)


def feet_a_turn(scene: Scene, party: list[Figure]) -> int:
    """How far some figures walk together in a turn."""
    return 3 * max(5, min([scene.speed(each) for each in party]))


@CLOCK.task(WALKED)
def count_the_walk(step: Step, action: Action) -> None:
    forget_surprise(step)
    party, clock = [step[id] for id in action.others], step.scene.battle.clock
    turns, feet = divmod(clock.feet + action.number, feet_a_turn(step.scene, party))
    step.set(clock=replace(clock, feet=feet))
    for _ in range(turns):
        step.then(Action(PASS_TURN, style=party[0].side))


@CLOCK.task(LIGHT)
def light(step: Step, action: Action) -> None:
    relight(step, action.figure)


@WANDERERS.task(WANDERING_CHECK)
def check_for_wanderers(step: Step, action: Action) -> None:
    rolled = step.roll(Roll(D6, "Wandering monsters come on a 1", WANDERERS.id, most=1))
    result = "nothing comes" if rolled > 1 else "something comes"
    lack = ", but the map has no table of them" if rolled == 1 and not step.scene.battle.wanderers else ""
    step.log("explore", f"Wandering check: {rolled} on 1d6, and {result}{lack}.", WANDERERS.id, public="")
    if rolled == 1 and not lack:
        step.then(Action(WANDERERS_COME))
