"""The march of turns and rounds, as steps like any other."""

from __future__ import annotations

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
    return [figure for figure in scene.figures if awaited(scene, figure)]


def settle(step: Step, action: Action) -> None:
    for react in step.scene.rules[hooks.AFTER_ACTION]:
        react(step, action.figure)
    step.then(Action(CARRY_ON, number=action.figure))


def _anyone_has_work(scene: Scene, last: int) -> bool:
    """Those who come after the last to act are asked first, as they are the likeliest."""
    figures = scene.in_turn
    later = sum(figure.id <= last for figure in figures)
    return any(has_work(scene, figure) for figure in figures[later:] + figures[:later])


def carry_on(step: Step, action: Action) -> None:
    scene = step.scene
    if not scene.fighting:
        if scene.battle.round == 0:
            _clean_slates(step)
    elif not scene.battle.over and not _decided(step):
        if turn := scene.turn:
            if turn.kept or _anyone_has_work(scene, action.number):
                return
        step.then(_NEXT_TURN)


def next_turn(step: Step, action: Action) -> None:
    battle = step.scene.battle
    step.scene = step.scene.with_turns(battle.turns[1:])
    step.then(_BEGIN_TURN if len(battle.turns) > 1 else Action(END_ROUND))


def begin_turn(step: Step, action: Action) -> None:
    if turn := step.scene.turn:
        for react in step.scene.rules[hooks.TURN_BEGINS]:
            react(step, turn)
    step.then(_SETTLE)


def end_round(step: Step, action: Action) -> None:
    for react in step.scene.rules[hooks.ROUND_ENDS] + step.scene.rules[hooks.TIME_PASSES]:
        react(step)
    step.then(Action(NEW_ROUND))


def new_round(step: Step, action: Action) -> None:
    if _decided(step, round_over=True):
        return
    if step.scene.battle.round >= LAST_ROUND:
        finish(step, goals.Verdict(None, f"After {LAST_ROUND} rounds the fight is a draw."))
        return
    _clean_slates(step)
    step.scene = step.scene.with_battle(replace(step.scene.battle, round=step.scene.battle.round + 1))
    for react in step.scene.rules[hooks.ROUND_BEGINS]:
        react(step)
    turns = step.scene.rules.one(hooks.TURN_ORDER)(step)
    step.scene = step.scene.with_turns(turns)
    for react in step.scene.rules[hooks.AFTER_INITIATIVE]:
        react(step)
    step.then(_BEGIN_TURN)


def _clean_slates(step: Step) -> None:
    battle = step.scene.battle
    figures = tuple(_afresh(figure, battle.round) for figure in battle.figures)
    step.scene = step.scene.with_battle(replace(battle, figures=figures))


def _afresh(figure: Figure, round: int) -> Figure:
    marks = tuple(mark for mark in figure.marks if mark.until is None or mark.until > round)
    return (
        figure if figure.spent.fresh and len(marks) == len(figure.marks) else replace(figure, marks=marks, spent=FRESH)
    )


def _decided(step: Step, round_over: bool = False) -> bool:
    if len(step.scene.able) > 1 and not step.scene.battle.goals:
        return False
    verdict = goals.verdict(step.scene, round_over)
    if verdict:
        finish(step, verdict)
    return verdict is not None


def finish(step: Step, verdict: goals.Verdict) -> None:
    step.set(over=True, winner=verdict.winner, turns=())
    step.log(
        "result", str(verdict), goals.RULE, public=verdict.why if verdict.why != goals.PLAIN_END else goals.LAST_SIDE
    )
    for react in step.scene.rules[hooks.FIGHT_ENDS]:
        react(step)
