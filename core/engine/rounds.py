"""The steps that end and begin turns and rounds, and end the fight."""

from __future__ import annotations

from bisect import bisect
from typing import Final

from msgspec.structs import replace

from outflank.core.engine import goals, hooks
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.engine.verbs import has_work
from outflank.core.model.battle import Action
from outflank.core.model.figure import FRESH, Figure

LAST_ROUND: Final = 100

SETTLE: Final = "settle"
NEXT_TURN: Final = "next-turn"
BEGIN_TURN: Final = "begin-turn"
END_ROUND: Final = "end-round"
NEW_ROUND: Final = "new-round"
CARRY_ON: Final = "carry-on"
_SETTLE: Final = Action(SETTLE)
_NEXT_TURN: Final = Action(NEXT_TURN)
_BEGIN_TURN: Final = Action(BEGIN_TURN)


def awaited(scene: Scene, figure: Figure) -> bool:
    """Whether it is the figure's turn, and it still has something to do."""
    turn = scene.turn
    return turn is not None and turn.includes(figure) and has_work(scene, figure)


def ready(scene: Scene) -> list[Figure]:
    """The figures whose turn it is, and that still have something to do."""
    return [figure for figure in scene.figures if awaited(scene, figure)]


def settle(step: Step, action: Action) -> None:
    """Runs `AFTER_ACTION` once an action is wholly resolved, and queues `carry_on`."""
    for react in step.scene.rules[hooks.AFTER_ACTION]:
        react(step, action.figure)
    step.then(Action(CARRY_ON, number=action.figure))


def _anyone_has_work(scene: Scene, last: int) -> bool:
    """Whether any figure whose turn it is still has something to do.

    Those who come after `last`, the id of the last to act, are asked first, as they are the likeliest.
    """
    turn = scene.turn
    assert turn is not None
    ids = list(turn.only) or scene.able.get(turn.side, [])
    later = bisect(ids, last)
    for id in ids[later:] + ids[:later]:
        if (figure := scene.get(id)) and has_work(scene, figure):
            return True
    return False


def carry_on(step: Step, action: Action) -> None:
    """Ends the fight if it is decided, or else the turn if it is used up and no person has acted in it."""
    scene = step.scene
    if not scene.fighting:
        if scene.battle.round == 0:
            _refresh_figures(step)
    elif not scene.battle.over and not _decided(step):
        if turn := scene.turn:
            if turn.kept or _anyone_has_work(scene, action.number):
                return
        step.then(_NEXT_TURN)


def next_turn(step: Step, action: Action) -> None:
    """Drops the current turn, and queues the beginning of the next or the end of the round."""
    battle = step.scene.battle
    step.scene = step.scene.with_turns(battle.turns[1:])
    step.then(_BEGIN_TURN if len(battle.turns) > 1 else Action(END_ROUND))


def begin_turn(step: Step, action: Action) -> None:
    """Runs `TURN_BEGINS`, and queues `settle`."""
    if turn := step.scene.turn:
        for react in step.scene.rules[hooks.TURN_BEGINS]:
            react(step, turn)
    step.then(_SETTLE)


def end_round(step: Step, action: Action) -> None:
    """Runs `ROUND_ENDS` and then `TIME_PASSES`, and queues a new round."""
    for react in step.scene.rules[hooks.ROUND_ENDS] + step.scene.rules[hooks.TIME_PASSES]:
        react(step)
    step.then(Action(NEW_ROUND))


def new_round(step: Step, action: Action) -> None:
    """Begins the next round and rolls its initiative, unless the fight is decided or has run out of rounds."""
    if _decided(step, round_over=True):
        return
    if step.scene.battle.round >= LAST_ROUND:
        finish(step, goals.Verdict(None, f"After {LAST_ROUND} rounds the fight is a draw."))
        return
    _refresh_figures(step)
    step.scene = step.scene.with_battle(replace(step.scene.battle, round=step.scene.battle.round + 1))
    for react in step.scene.rules[hooks.ROUND_BEGINS]:
        react(step)
    turns = step.scene.rules.one(hooks.TURN_ORDER)(step)
    step.scene = step.scene.with_turns(turns)
    for react in step.scene.rules[hooks.AFTER_INITIATIVE]:
        react(step)
    step.then(_BEGIN_TURN)


def _refresh_figures(step: Step) -> None:
    """Gives every figure in the fight back its move and action, and wipes the marks that have run out."""
    scene, battle = step.scene, step.scene.battle
    figures = list(battle.figures)
    for slot in scene.index.slots:
        figures[slot] = _refreshed(figures[slot], battle.round)
    step.scene = scene.with_battle(replace(battle, figures=tuple(figures)))


def _refreshed(figure: Figure, round: int) -> Figure:
    """The figure with nothing spent, and without the marks that run out by the end of this round."""
    marks = tuple(mark for mark in figure.marks if mark.until is None or mark.until > round)
    return (
        figure if figure.spent.fresh and len(marks) == len(figure.marks) else replace(figure, marks=marks, spent=FRESH)
    )


def _decided(step: Step, round_over: bool = False) -> bool:
    """Ends the fight if it has a result, and returns whether it did."""
    if len(step.scene.able) > 1 and not step.scene.battle.goals:
        return False
    verdict = goals.verdict(step.scene, round_over)
    if verdict:
        finish(step, verdict)
    return verdict is not None


def finish(step: Step, verdict: goals.Verdict) -> None:
    """Ends the fight: records the winner, logs the result and runs `FIGHT_ENDS`."""
    step.set(over=True, winner=verdict.winner, turns=())
    step.log(
        "result", str(verdict), goals.RULE, public=verdict.why if verdict.why != goals.PLAIN_END else goals.LAST_SIDE
    )
    for react in step.scene.rules[hooks.FIGHT_ENDS]:
        react(step)
