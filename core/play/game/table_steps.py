"""Steps that only the table has: a group's planned actions, idle turns, overrides, called saves and the fight's end.

They wait in `Battle.pending` with the engine's own, so they survive a question and a save.
"""

from collections.abc import Iterable
from itertools import dropwhile

from msgspec.structs import replace

from outflank.core.engine import goals, hooks, rounds
from outflank.core.engine.run import Pending, run_step
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import refusal
from outflank.core.model.battle import Action, Battle
from outflank.core.play.game.idle_turns import idle
from outflank.core.play.game.override import OVERRIDE, perform_anyway
from outflank.core.play.game.wanderers import bring_wanderers
from outflank.core.play.odds.survey import obvious_action
from outflank.core.rules.dungeon.clock import WANDERERS_COME

ORDER = "order:"  # before the name of an action that is checked again when its time comes
UNTIL = "until"  # ends turns until `number` are left in the round
PASS_IDLE = "pass-idle"  # `style` is a side whose turns it stops at
KEEP = ORDER + "keep"  # the turn is to last until it is ended; like any order, it lapses with its turn
SAVE = "called-save"  # `style` is what it is against, and `number` its bonus
GET_AWAY = "leave-by-goal"  # the figure escapes, if it stands in the area of its goal
WOUND = "ruled-wound"  # the referee has taken `number` hit points off the figure
VERDICT = "verdict"  # `style` is the winner


def ordered(turns_left: int, actions: Iterable[Action], keep: bool = False) -> Pending:
    """Actions for the turn that begins with so many left in the round. With `keep`, they do not end it."""
    orders = (replace(each, name=ORDER + each.name) for each in actions)
    return Action(UNTIL, number=turns_left), *[Action(KEEP)] * keep, *orders


def ruled_wounds(before: Scene, after: Battle) -> Pending:
    """A step for each figure in the fight that an edit has hurt. To lower its most hit points as well is no wound."""
    pairs = ((before[each.id], each) for each in after.figures if before.place_of(each.id) >= 0)
    losses = {now.id: was.hp - now.hp - max(0, was.max_hp - now.max_hp) for was, now in pairs}
    return tuple(Action(WOUND, id, number=lost) for id, lost in losses.items() if lost > 0)


def under_orders(battle: Battle) -> bool:
    """Whether a group's turn is half resolved."""
    return any(each.name == UNTIL for each in battle.pending)


def _is_order(action: Action) -> bool:
    return action.name.startswith(ORDER)


def proceed(step: Step, pending: Pending) -> Pending:
    """Resolves the first pending step, the table's or the engine's, and returns what is pending after it."""
    first, rest, scene = pending[0], pending[1:], step.scene
    if first.name == rounds.NEXT_TURN:
        return run_step(step, (first, *dropwhile(_is_order, rest)))
    if first.name == rounds.END_ROUND:
        return run_step(step, (first, *(one for one in rest if not (_is_order(one) or one.name in (UNTIL, PASS_IDLE)))))
    if first.name == UNTIL:
        return (Action(rounds.NEXT_TURN), *pending) if len(scene.battle.turns) > first.number else rest
    if first.name == PASS_IDLE:
        passed = idle(scene) and not any(each.bot or each.side == first.style for each in rounds.ready(scene))
        return (Action(rounds.NEXT_TURN), *pending) if passed else rest
    if first.name == KEEP:
        if turn := scene.turn:
            step.scene = scene.with_turns((replace(turn, kept=True), *scene.battle.turns[1:]))
    elif first.name == VERDICT:
        words = "The referee ends the fight." if first.style else "The referee calls the fight a draw."
        rounds.finish(step, goals.Verdict(first.style or None, words))
    elif first.name == GET_AWAY:
        goals.get_away(step, first.figure)
    elif first.name == WANDERERS_COME:
        bring_wanderers(step)
    elif first.name == WOUND:
        for react in scene.rules[hooks.WOUNDED]:
            react(step, step[first.figure], first.number, ())
    elif first.name == SAVE:
        step.save(first.figure, first.style, "base.saves", first.number)
    elif _is_order(first):
        _obey(step, replace(first, name=first.name.removeprefix(ORDER)))
    elif first.name.startswith(OVERRIDE):
        perform_anyway(step, replace(first, name=first.name.removeprefix(OVERRIDE)))
    else:
        return run_step(step, pending)
    return (*step.queued, *rest)


def _obey(step: Step, action: Action) -> None:
    """Queues a planned action. If its target has fallen or gone, the figure turns on whoever else is plainly there."""
    scene = step.scene
    if scene.battle.over or not scene[action.figure].able:
        return
    figure, verb = scene[action.figure], scene.rules.verbs.get(action.name)
    if reason := refusal(scene, action):
        instead = obvious_action(scene, figure, may_throw_weapon=False) if verb and verb.hostile else None
        if instead is None or instead.target is None or refusal(scene, instead):
            step.log("reason", f"{figure.name} cannot do as planned. {reason.text}.", reason.rule, figure.id, public="")
            return
        action = instead
    step.then(action, Action(rounds.SETTLE, figure.id))
