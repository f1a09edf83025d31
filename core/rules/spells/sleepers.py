"""Those that the sleep spell has put to sleep: a blade kills one, and a wound or a slap wakes it."""

from collections.abc import Iterable

from outflank.core.engine import hooks
from outflank.core.engine.attack import Attack
from outflank.core.engine.blow import Blow
from outflank.core.engine.hostility import hostile
from outflank.core.engine.packet import Reason
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step, can_harm
from outflank.core.engine.verbs import Verb
from outflank.core.model.battle import Action, Timing
from outflank.core.model.figure import Figure
from outflank.core.rules.base.countdown import run_out
from outflank.core.rules.powers.lasting import applied_to
from outflank.core.rules.spells.packet import LIST


def _sleeps_by_spell(figure: Figure) -> bool:
    sleep = applied_to(figure, "asleep") if figure.applied else None
    return sleep is not None and sleep.rule == LIST.id


def _wake(step: Step, figure: Figure) -> None:
    if sleep := applied_to(figure, "asleep"):
        run_out(step, figure.id, sleep)


def _is_fatal(scene: Scene, attack: Attack) -> bool:
    if not (_sleeps_by_spell(attack.target) and attack.melee and attack.exact is None):
        return False
    bladed = attack.kind is not None and attack.kind.wound in ("slash", "pierce")
    return bladed and can_harm(scene, attack.target, attack.damage_types)


@LIST.on(hooks.BEFORE_WOUND)
def kill_a_sleeper(step: Step, blow: Blow) -> None:
    if blow.attack.target.applied and blow.landed and _is_fatal(step.scene, blow.attack):
        blow.adjust(LIST.id, max(0, blow.attack.target.hp - blow.amount), "on a sleeper")


@LIST.on(hooks.DAMAGE_NOTE)
def fatal_note(scene: Scene, attack: Attack) -> Reason | None:
    return LIST.says("A blade kills a sleeper") if _is_fatal(scene, attack) else None


@LIST.on(hooks.WOUNDED)
def wake_when_hurt(step: Step, figure: Figure, lost: int, types: tuple[str, ...]) -> None:
    if figure.applied and figure.hp and _sleeps_by_spell(figure):
        _wake(step, figure)


class Wake(Verb):
    name = "wake"
    aim = "figure"
    gist = "a slap"
    timing: tuple[Timing, ...] = ("move", "melee")

    def suits(self, scene: Scene, figure: Figure) -> bool:
        return any(_sleeps_by_spell(each) for each in scene.having("asleep"))

    def at_target(self, scene: Scene, figure: Figure, target: Figure) -> Iterable[Action]:
        return [Action(self.name, figure.id, target.id)] if _sleeps_by_spell(target) else []

    def uses(self, scene: Scene, figure: Figure) -> Iterable[Action]:
        friends = [each for each in scene.near(figure, 1) if not hostile(figure, each)]
        return [Action(self.name, figure.id, each.id) for each in friends if _sleeps_by_spell(each)]

    def refuse(self, scene: Scene, action: Action) -> Reason | None:
        assert action.target is not None
        sleeper = scene[action.target]
        if not (sleeper.standing and _sleeps_by_spell(sleeper)):
            return LIST.says(f"{sleeper.name} is not under a sleep spell")
        return None if scene.adjacent(scene[action.figure], sleeper) else LIST.says(f"{sleeper.name} is out of reach")

    def perform(self, step: Step, action: Action) -> None:
        assert action.target is not None
        figure, sleeper = step[action.figure], step[action.target]
        step.spend(figure.id, action=True)
        step.announce("condition", f"{figure.name} slaps {sleeper.name}.", LIST.id, figure.id, sleeper.id)
        _wake(step, sleeper)


LIST.verb(Wake)
