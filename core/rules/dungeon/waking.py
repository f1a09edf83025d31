"""What wakes a waiting group, and how it goes back to waiting (`dungeon.waiting`)."""

from collections.abc import Collection
from typing import Final

from msgspec.structs import replace

from outflank.core.engine import goals, hooks, rounds
from outflank.core.engine.blow import Blow
from outflank.core.engine.hostility import hostile
from outflank.core.engine.positions import LOST_EARLIER
from outflank.core.engine.quick import has_mark, is_able
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.english import kinds_counted
from outflank.core.model.battle import Action, titled
from outflank.core.model.figure import Figure
from outflank.core.rules.dungeon.clock import forget_surprise
from outflank.core.rules.dungeon.leaving import leave_fight
from outflank.core.rules.dungeon.packet import WAITING
from outflank.core.rules.powers.lasting import PROVOKED

# Tasks, whose `style` is the name of a group.
WAKE: Final = "wake-group"
SEND_BACK: Final = "send-back"
PARLEY: Final = "parley"

PARLEYING: Final = "parleying"
LEFT_BE: Final = "left be"  # the mark of a figure that was set to wait while an enemy could see it
ALONE: Final = "dungeon.waiting alone"  # in a battle's `noted`: only a blow or the referee wakes a group in this fight

WAITING.condition(PARLEYING, settable=False)


def face_to_face(scene: Scene, one: Figure, other: Figure) -> bool:
    """Whether two figures with no wall between them each see the other, or touch. Nobody meets a hidden figure."""
    if one.hidden or other.hidden:
        return False
    return scene.adjacent(one, other) or not (scene.blind_to(one, other.squares) or scene.blind_to(other, one.squares))


def _noticing(scene: Scene, figure: Figure) -> list[Figure]:
    """The waiting figures that are face to face with an able one, and take it for an enemy or an alarm."""
    return [
        each
        for each in scene.waiting.in_line_with(figure.at, figure.size)
        if (hostile(each, figure) or "broken" in figure.conditions) and each.fit and face_to_face(scene, each, figure)
    ]


def waiting_in_sight(scene: Scene) -> list[Figure]:
    """The waiting figures that notice anyone who is not waiting, be they at peace or not."""
    found: dict[int, Figure] = {}
    for figure in scene.figures if scene.index.anyone_waits else ():
        if is_able(figure) and scene.waiting.in_line_with(figure.at, figure.size):
            for each in _noticing(scene, figure):
                found[each.id] = each
    return list(found.values())


def _out_of_sight(scene: Scene, figures: list[Figure]) -> set[str]:
    """The names of those of these figures' groups that notice nobody. Looking stops once every group has."""
    names = {each.group_name for each in figures}
    for figure in scene.figures:
        if names and is_able(figure):
            names.difference_update(group_names(_noticing(scene, figure)))
    return names


def at_peace(figure: Figure) -> bool:
    """Whether a waiting figure stays so at the sight of an enemy."""
    return PARLEYING in figure.conditions or has_mark(figure, LEFT_BE)


def group_names(figures: list[Figure]) -> list[str]:
    """The names of these figures' groups, each once."""
    return list({each.group_name: None for each in figures})


def roused(figures: list[Figure]) -> list[str]:
    """The names of the groups of those figures that are not at peace."""
    return group_names([each for each in figures if not at_peace(each)])


def _watching(step: Step) -> bool:
    """Whether sight wakes a group now. It never does in a step with no log, or a bot would learn who waits."""
    battle = step.scene.battle
    return step.narrating and battle.fighting and not battle.over and ALONE not in battle.noted


@WAITING.on(hooks.ENTERS)
def wake_in_passing(step: Step, figure: Figure) -> None:
    if step.scene.index.anyone_waits and _watching(step):
        for name in roused(_noticing(step.scene, figure)):
            if (action := Action(WAKE, style=name)) not in step.queued:
                step.then(action)


@WAITING.on(hooks.AFTER_ACTION)
def wake_on_sight(step: Step, actor: int) -> None:
    if not step.scene.index.anyone_waits:
        return
    _forget_the_unseen(step)
    _wake_the_provoked(step)
    while _watching(step) and (name := _first_roused(step.scene)) is not None:
        wake(step, name)


def _first_roused(scene: Scene) -> str | None:
    """The name of the first group that sight would wake, or None. Nobody is looked from once one is found."""
    for figure in scene.figures if scene.index.anyone_waits else ():
        if is_able(figure) and scene.waiting.in_line_with(figure.at, figure.size):
            if names := roused(_noticing(scene, figure)):
                return names[0]
    return None


def _left_be(waiting: tuple[Figure, ...]) -> list[Figure]:
    """Those of the waiting who were in an enemy's sight when they began to wait."""
    return [each for each in waiting if has_mark(each, LEFT_BE)]


def _forget_the_unseen(step: Step) -> None:
    """Lets sight wake a group that was left be, once none of it is in an enemy's sight."""
    if left := step.scene.waiting.remembered(_left_be):
        unseen = _out_of_sight(step.scene, left)
        for figure in left:
            if figure.group_name in unseen:
                step.unmark(figure.id, LEFT_BE)


def _provoked(waiting: tuple[Figure, ...]) -> list[Figure]:
    return [each for each in waiting if has_mark(each, PROVOKED)]


def _wake_the_provoked(step: Step) -> None:
    """Wakes each group that a power has fallen on, unless that has left none of it fit to fight."""
    provoked = step.scene.waiting.remembered(_provoked)
    for figure in provoked:
        step.unmark(figure.id, PROVOKED)
    for name in group_names(provoked):
        if any(each.fit and each.group_name == name for each in step.scene.waiting.figures):
            wake(step, name)


def wake_the_hurt(step: Step, figure: Figure) -> None:
    """Queues the waking of a figure's group, if the figure is waiting."""
    if figure.waiting and step.narrating and (action := Action(WAKE, style=figure.group_name)) not in step.queued:
        step.then(action)


@WAITING.on(hooks.WOUNDED)
def wake_the_wounded(step: Step, figure: Figure, lost: int, types: tuple[str, ...]) -> None:
    wake_the_hurt(step, figure)


@WAITING.on(hooks.AFTER_BLOW)
def wake_the_struck(step: Step, blow: Blow) -> None:
    wake_the_hurt(step, blow.attack.target)


def sit_out_the_round(step: Step, ids: Collection[int]) -> None:
    """Takes some figures out of every turn that is left in this round."""
    step.set(turns=tuple([replace(turn, skips=(*turn.skips, *ids)) for turn in step.scene.battle.turns]))


def wake(step: Step, name: str) -> None:
    """Wakes the waiting figures of a group. The losses of its earlier fights stay out of this one."""
    members = [each for each in step.scene.waiting.figures if each.group_name == name]
    woken = {each.id: each for each in members if each.fit or not has_mark(each, LOST_EARLIER)}
    if not woken:
        return
    figures = step.scene.battle.figures
    step.set(figures=tuple([replace(each, waiting=False) if each.id in woken else each for each in figures]))
    for id in woken:
        step.unmark(id, LEFT_BE)
        step.unmark(id, PROVOKED)
        step.condition(id, PARLEYING, on=False)
    sit_out_the_round(step, woken)
    who = kinds_counted([each.name for each in woken.values() if each.standing]) or "nobody is left"
    joins = ", to join the fight next round" if step.scene.fighting and step.scene.battle.round else ""
    step.log("explore", f"A group wakes{joins}: {titled(name)} ({who}).", WAITING.id, public="")


@WAITING.task(WAKE)
def wake_group(step: Step, action: Action) -> None:
    wake(step, action.style)


def set_to_wait(step: Step, ids: Collection[int]) -> None:
    """Makes some figures wait. A group that an enemy can see is left be, or it would wake again at once."""
    figures = step.scene.battle.figures
    step.set(figures=tuple([replace(each, waiting=True) if each.id in ids else each for each in figures]))
    unseen = _out_of_sight(step.scene, [step[id] for id in ids])
    for id in ids:
        if step[id].group_name not in unseen and step[id].fit:
            step.mark(id, LEFT_BE, rounds=None)


def _stand_down(step: Step, name: str, parley: bool) -> None:
    """Takes a group out of the fight. If that leaves one side alone in it, nobody has won."""
    members = [each.id for each in step.scene.battle.figures if each.group_name == name and each.fit]
    for id in members:
        if not step[id].waiting:
            leave_fight(step, id)
        step.condition(id, PARLEYING, on=parley)
    set_to_wait(step, members)
    step.log("explore", f"{titled(name)} {'parleys' if parley else 'goes back to waiting'}.", WAITING.id, public="")
    battle, alone = step.scene.battle, len(step.scene.sides_in_fight) < 2
    if alone and not battle.round:
        forget_surprise(step)
    elif alone and not battle.over:
        step.set(fighting=True)
        rounds.finish(
            step, goals.Verdict(None, "The fight ends in a parley." if parley else "The fight is broken off.")
        )


@WAITING.task(SEND_BACK)
def send_back(step: Step, action: Action) -> None:
    _stand_down(step, action.style, parley=False)


@WAITING.task(PARLEY)
def begin_parley(step: Step, action: Action) -> None:
    _stand_down(step, action.style, parley=True)
