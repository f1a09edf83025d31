"""Standing traits that are not modifiers: flight, stealth, acting first or last, and a hydra's heads."""

from itertools import groupby

from msgspec.structs import replace

from outflank.core.engine import hooks
from outflank.core.engine.profile import Traits
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.english import counted
from outflank.core.model.battle import Turn
from outflank.core.model.figure import Figure
from outflank.core.model.power import MOST_ATTACKS
from outflank.core.rules.base.base import CONDITIONS
from outflank.core.rules.powers.packet import EDGE, runs, trait_of
from outflank.core.rules.powers.riders import holds_for


def _flying_speed(traits: Traits) -> int:
    rows = [each for each in traits.powers if each.does == "fly" and each.when == "always"]
    return max([0, *[each.amount for each in rows if runs(traits.rules, each) and each.holds_with(traits.conditions)]])


@CONDITIONS.on(hooks.SPEED)
def on_the_wing(traits: Traits, feet: int) -> int:
    return max(feet, _flying_speed(traits))


@CONDITIONS.on(hooks.FLIES)
def flies(traits: Traits) -> bool:
    return _flying_speed(traits) > 0


@EDGE.on(hooks.SURPRISED_ON)
def stealthy_enemies(scene: Scene, figure: Figure) -> int:
    rows = [trait_of(scene.rules, each, "surprise") for each in scene.enemies(figure) if each.able]
    return min([each.amount if each else 0 for each in rows], default=0)


def _set_apart(turns: list[Turn], figures: list[Figure], note: str) -> tuple[list[Turn], list[Turn]]:
    """Splits some turns into those of these figures, and what is left of them."""
    own: list[Turn] = []
    rest: list[Turn] = []
    for turn in turns:
        ids = tuple([each.id for each in figures if turn.includes(each)])
        if ids:
            own.append(replace(turn, only=ids, skips=(), note=turn.note or note))
        if not ids or len(ids) != len(turn.only):
            rest.append(replace(turn, skips=turn.skips + ids))
    return own, rest


def _acts(scene: Scene, figure: Figure, when: str) -> bool:
    power = trait_of(scene.rules, figure, when)
    return power is not None and holds_for(figure, power)


@EDGE.on(hooks.AFTER_INITIATIVE)
def first_and_last(step: Step) -> None:
    scene = step.scene
    gifted = [each for each in scene.figures if each.powers and each.standing]
    quick = [each for each in gifted if _acts(scene, each, "first")]
    slow = [each for each in gifted if _acts(scene, each, "last")]
    if quick or slow:
        turns: list[Turn] = []
        for _, of_one_step in groupby(scene.battle.turns, lambda turn: turn.step):
            first, rest = _set_apart(list(of_one_step), quick, "always first")
            last, rest = _set_apart(rest, slow, "always last")
            turns += first + rest + last
        step.scene = scene.with_turns(tuple(turns))


@EDGE.on(hooks.AFTER_ACTION)
def lose_heads(step: Step, actor: int) -> None:
    """Gives a hydra as many heads as its wounds leave it. Its row's `used` counts the lost, so that they can return."""
    for figure in step.scene.figures:
        power = trait_of(step.scene.rules, figure, "heads") if figure.powers and figure.hp and figure.attacks else None
        if power is None:
            continue
        whole = min(len(figure.attacks) + power.used, MOST_ATTACKS)
        heads = max(1, whole - (figure.max_hp - figure.hp) // power.amount)
        if heads != len(figure.attacks):
            powers = tuple([replace(each, used=whole - heads) if each is power else each for each in figure.powers])
            step.change(figure.id, attacks=(figure.attacks + figure.attacks[-1:] * heads)[:heads], powers=powers)
            text = f"{figure.name} has {counted(heads, 'head')} left."
            step.log("power", text, EDGE.id, figure.id, public=text, power=power)
