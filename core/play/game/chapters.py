"""The fights of a line of play, each as a run of its moments."""

from collections.abc import Sequence
from typing import NamedTuple

from outflank.core.english import listed
from outflank.core.model.battle import Battle, titled
from outflank.core.play.game.moments import Moment
from outflank.core.play.game.sides import odds_side


class Chapter(NamedTuple):
    """One fight. `first` is the index of its first moment in round 1 or later, and `last` of its last."""

    number: int
    title: str  # the groups that the party fought
    first: int
    last: int
    over: bool


def _title(*battles: Battle) -> str:
    party = odds_side(battles[-1])
    enemies = (each for battle in battles for each in battle.figures if each.side != party and not each.waiting)
    return listed([titled(name) for name in dict.fromkeys(each.group_name for each in enemies)])


def fought_in(moments: Sequence[Moment], group: str) -> int | None:
    """The number of the latest fight that a group was in, if any."""
    for chapter in reversed(chapters(moments)):
        figures = (each for index in (chapter.first, chapter.last) for each in moments[index].battle.figures)
        if any(each.group_name == group and not each.waiting for each in figures):
            return chapter.number
    return None


def chapters(moments: Sequence[Moment]) -> list[Chapter]:
    """The fights in some moments, in order. One that was started again is there only as it was last fought."""
    spans: dict[int, tuple[int, int]] = {}  # by how many fights came before
    for index, moment in enumerate(moments):
        battle, before = moment.battle, moments[index - 1].battle if index else None
        if battle.round:
            going_on = before and before.round and before.clock.fights == battle.clock.fights
            spans[battle.clock.fights] = spans[battle.clock.fights][0] if going_on else index, index
        elif before and before.round and battle.clock.fights <= before.clock.fights:
            del spans[before.clock.fights]
    found = []
    for count, (first, last) in spans.items():
        start, end = moments[first].battle, moments[last].battle
        over = end.over or last < len(moments) - 1
        found.append(Chapter(count + 1, _title(start, end), first, last, over))
    return found
