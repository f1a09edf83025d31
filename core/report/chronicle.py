"""A fight's history gone through once, and sorted into rounds: who moved, and who was hurt or lost, and by whom."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from outflank.core.model.battle import Battle, Event
from outflank.core.model.figure import Figure
from outflank.core.play.game.game import Moment
from outflank.core.report.aftermath import FightHistory
from outflank.core.work import Work, finish

_WOUNDS = ("damage", "down")


class Change(NamedTuple):
    before: Figure | None  # None for one that joins the fight
    after: Figure | None  # None for one that the referee takes away
    cause: Event | None
    blow: Event | None  # the last roll to hit it


class Round(NamedTuple):
    number: int
    moments: list[Moment]  # those that began in it and ended in it
    events: list[Event]
    changes: list[list[Change]]  # by the action that made them
    end: Battle


class Chronicle(NamedTuple):
    rounds: list[Round]
    firsts: dict[int, Figure]  # each figure as it joined the fight
    dealt: Counter[int]  # damage to enemies, by whoever did it
    slayers: dict[int, int]  # by whom each was felled, if by an enemy


def _changed(before: Battle, after: Battle) -> Iterator[tuple[Figure | None, Figure | None]]:
    if before.figures is after.figures:
        return
    if len(before.figures) == len(after.figures):
        pairs = [(old, new) for old, new in zip(before.figures, after.figures, strict=True) if old is not new]
        if all(old.id == new.id for old, new in pairs):
            yield from pairs
            return
    olds = {figure.id: figure for figure in before.figures}
    yield from ((old, new) for new in after.figures if (old := olds.pop(new.id, None)) is not new)
    yield from ((old, None) for old in olds.values())


def _as_it_ended(battle: Battle, number: int, events: list[Event], later: list[Change]) -> Battle:
    """The battle as a round ended. A moment can run on into the next round, so what it did there is undone."""
    stops = {event.figure: event.path[-1] for event in events if event.path}
    earlier = {old.id: replace(old, at=stops.get(old.id, old.at)) for old, *_ in later if old}
    return replace(battle, round=number, figures=tuple(earlier.get(each.id, each) for each in battle.figures))


def chronicle(fight: FightHistory) -> Chronicle:
    return finish(chronicling(fight))


def chronicling(fight: FightHistory) -> Work[Chronicle]:
    history = Chronicle([], {figure.id: figure for figure in fight.start.figures}, Counter(), {})
    if not fight.end.round:
        return history
    causes: dict[int | None, Event] = {}
    blows: dict[int | None, Event] = {}
    before, now = fight.start, Round(max(1, fight.start.round), [], [], [], fight.start)
    for moment in fight.moments:
        after, touched = moment.battle, {}
        for event in moment.events:
            touched[event.figure] = touched[event.target] = event.round
            if event.hits_in_20:
                blows[event.target] = event
            elif event.kind in (*_WOUNDS, "condition"):
                causes[event.target] = event
        dated: list[tuple[int, Change]] = []
        for old, new in _changed(before, after):
            figure = new or old
            assert figure is not None
            history.firsts.setdefault(figure.id, figure)
            if old and new and (old.hp, old.conditions, old.side) == (new.hp, new.conditions, new.side):
                cause = None  # its wound may be logged already, and waiting for an answer
            else:
                cause = causes.pop(figure.id, None)
            dated.append((touched.get(figure.id, 0), Change(old, new, cause, blows.get(figure.id))))
        events = list(moment.events)
        while now.number < after.round:
            now.events.extend(event for event in events if event.round <= now.number)
            now.changes.append([change for round, change in dated if round <= now.number])
            events = [event for event in events if event.round > now.number]
            dated = [each for each in dated if each[0] > now.number]
            end = _as_it_ended(after, now.number, now.events, [change for _, change in dated])
            history.rounds.append(now._replace(end=end))
            now = Round(now.number + 1, [], [], [], after)
            yield f"round {now.number}"
        now.moments.append(moment)
        now.events.extend(events)
        now.changes.append([change for _, change in dated])
        before = after
    history.rounds.append(now._replace(end=before))
    _credit(history)
    return history


def _credit(history: Chronicle) -> None:
    sides: dict[int | None, str] = {id: figure.side for id, figure in history.firsts.items()}
    for event in (event for round in history.rounds for event in round.events if event.kind in _WOUNDS):
        if event.figure is not None and sides.get(event.figure) != sides.get(event.target):
            history.dealt[event.figure] += event.amount
            if event.kind == "down" and event.target is not None:
                history.slayers[event.target] = event.figure
