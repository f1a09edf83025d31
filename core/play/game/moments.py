"""Moments, and the running of pending steps that leads from one to the next."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from outflank.core.engine import rounds
from outflank.core.engine.movement import WALK
from outflank.core.engine.scene import Scene
from outflank.core.engine.step import Step
from outflank.core.model.battle import Action, Battle, Event
from outflank.core.model.figure import Figure
from outflank.core.model.requests import Request
from outflank.core.play.game import table_steps
from outflank.core.play.game.table_source import Answer, Given, NeedsAnswer, TableSource
from outflank.core.rules.rulesets import scene_of

TurnTest = Callable[[Scene], bool]


class Pause(Struct, frozen=True, omit_defaults=True):
    """A step that is waiting for an answer."""

    request: Request
    answers: tuple[Answer, ...] = ()
    told: int = 0  # how many of the step's events are in the log already
    by_hand: int | None = None  # a figure whose dice are typed for this action alone


class Moment(Struct, frozen=True):
    """One entry of a game's history: the battle, the lines that led to it, and any open question."""

    battle: Battle
    label: str = ""
    events: tuple[Event, ...] = ()
    # Dice come from the seed in a fixed row, so undoing and trying again finds the same ones.
    drawn: int = 0
    pause: Pause | None = None
    by_bot: bool = False


class ActionRecord(NamedTuple):
    """How a moment came about, from the last time that nothing was pending, so that it can be played over."""

    start: Battle
    by_hand: int | None = None
    given: tuple[Given, ...] = ()
    kept: tuple[Given, ...] = ()  # from the time before, and not asked for again yet
    lines: int = 0  # of the log


def run(
    seed: int,
    moment: Moment,
    record: ActionRecord,
    answer: Answer | None,
    like: Scene | None,
    passes_over: TurnTest | None,
) -> tuple[Moment, ActionRecord, Scene]:
    """Resolves pending steps until none is left or one has to wait. A paused moment needs its answer.

    It starts with the caches of `like` if it can, and gives the last scene, to be `like` for the next run. A turn
    that it would stop in is ended too, if `passes_over` says so.
    """
    pending, drawn, events = moment.battle.pending, moment.drawn, list(moment.events)
    given, kept, by_hand, told = list(record.given), list(record.kept), record.by_hand, 0
    answers: tuple[Answer, ...] = ()
    if (pause := moment.pause) and answer:
        answers, by_hand, told = (*pause.answers, answer), pause.by_hand, pause.told
        del given[len(given) - len(pause.answers) :]  # the step asks for them again
    scene, pause = scene_of(replace(moment.battle, pending=()), like), None
    while pending and not pause:
        if pending[0].name == rounds.SETTLE and pending[0].figure >= 0:  # a figure's action is over
            by_hand = None
        table = TableSource(scene, seed, drawn, answers, by_hand, kept)
        step = Step(scene, table)
        try:
            pending, scene = table_steps.proceed(step, pending), step.scene
        except NeedsAnswer as needed:
            pause = Pause(needed.request, tuple(table.answers), len(step.events), by_hand)
        events += step.events[told:]
        given += table.given
        drawn, answers, told = table.drawn, (), 0
        if not pending and passes_over and passes_over(scene):
            pending = (Action(rounds.NEXT_TURN),)
    lines = record.lines + len(events) - len(moment.events)
    made = Moment(replace(scene.battle, pending=pending), moment.label, tuple(events), drawn, pause)
    return made, record._replace(given=tuple(given), kept=tuple(kept), lines=lines), scene


def fits_in_a_pause(before: Battle, after: Battle) -> bool:
    """Whether the steps that are waiting can bear the change. They name figures, weapons and doors by number."""

    def as_before(now: Figure, was: Figure) -> Figure:
        placed = replace(now, at=was.at, facing=was.facing, last_foe=was.last_foe, marks=was.marks, applied=was.applied)
        return replace(placed, hp=was.hp, max_hp=was.max_hp, conditions=was.conditions, habits=was.habits)

    return replace(after, figures=tuple(map(as_before, after.figures, before.figures))) == before


def so_far(seed: int, moment: Moment) -> tuple[tuple[Event, ...], tuple[Given, ...]]:
    """The lines that a paused step has logged, and the answers that it has been given."""
    assert moment.pause is not None
    scene = scene_of(replace(moment.battle, pending=()))
    table = TableSource(scene, seed, moment.drawn, moment.pause.answers, moment.pause.by_hand, [])
    step = Step(scene, table)
    with suppress(NeedsAnswer):
        table_steps.proceed(step, moment.battle.pending)
    return tuple(step.events[: moment.pause.told]), tuple(table.given[: len(moment.pause.answers)])


def without_lost_walks(before: Battle, after: Battle) -> Battle:
    """Drops each pending walk whose walker has been put elsewhere, or has no room where it could last stop."""
    was, now = scene_of(before), scene_of(after)

    def lost(walk: Action) -> bool:
        walker = now[walk.figure]
        return walker.at != was[walk.figure].at or not now.room_for(walker, walk.at or walker.at)

    return replace(after, pending=tuple(each for each in after.pending if not (each.name == WALK and lost(each))))


def with_walks_ended(battle: Battle) -> Battle:
    """Put each figure that is part of the way through a walk where it last had room to stop."""
    stops = {each.figure: each.at for each in battle.pending if each.name == WALK and each.at}
    figures = (
        replace(each, at=stops[each.id]) if each.id in stops and each.standing else each for each in battle.figures
    )
    return replace(battle, figures=tuple(figures))
