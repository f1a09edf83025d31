"""Lines of play. Those that have a past in common hold the very same moments for it."""

from collections.abc import Sequence
from typing import NamedTuple

from outflank.core.model.battle import titled
from outflank.core.play.game.moments import Moment


class Line(NamedTuple):
    number: int
    moments: Sequence[Moment]


def shared(one: Sequence[Moment], other: Sequence[Moment]) -> int:
    """How many moments two lines have in common before they part."""
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if one[middle] is other[middle] else (low, middle)
    return low


def round_starts(moments: Sequence[Moment]) -> list[tuple[int, int]]:
    """The index at which each round begins, with its number. Set-up is round 0."""
    rounds = [moment.battle.round for moment in moments]
    return [(index, round) for index, round in enumerate(rounds) if not index or round != rounds[index - 1]]


def _stage(moment: Moment) -> str:
    battle = moment.battle
    if not battle.round:
        return f"turn {battle.clock.turns + 1}" if battle.exploring else "set-up"
    return f"round {battle.round}" + f" of fight {battle.clock.fights + 1}" * bool(battle.clock.fights)


def described(line: Line, lines: Sequence[Line]) -> str:
    """A line in words: how it ends, and the action that sets it apart from the nearest of the other lines."""
    last = line.moments[-1]
    ending = f"reaches {_stage(last)}" if last.battle.round or last.battle.exploring else "in set-up"
    if last.battle.over:
        ending = f"won by {titled(last.battle.winner)}" if last.battle.winner else "drawn"
        ending += f" in {_stage(last)}"
    fork = max((shared(line.moments, each.moments) for each in lines if each.number != line.number), default=0)
    if not 0 < fork < len(line.moments):
        return f"Line {line.number}, {ending}"
    return f"Line {line.number}, {ending} (from {_stage(line.moments[fork - 1])}: {line.moments[fork].label})"
