"""A fight retold: each round in a few sentences, the turning points, and the hit points left as it went."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import NamedTuple

from outflank.core.board.squares import Square
from outflank.core.model.battle import titled
from outflank.core.model.figure import PETRIFIED, Figure
from outflank.core.report.aftermath import fate_of, is_lost
from outflank.core.report.chronicle import Change, Chronicle, Round
from outflank.core.report.prose import Passage, names_listed
from outflank.core.report.viewpoint import Sight, Viewpoint
from outflank.core.rules.glory import oil
from outflank.core.work import Work

FEWEST_TURNINGS, MOST_TURNINGS = 3, 6
MOST_APART = 12  # turning points; if there are more, those of one round are told as one
MOST_NAMED = 16  # of a round's wounded; more are only counted
TRIFLE = 0.1  # an action that costs a side less of its strength turns nothing
_OIL = {rule.id for rule in oil.PACKET.rules}
# By what becomes of a figure: what it does, what several do, and what another does to it.
_VERBS = {
    "down": ("falls", "fall", "fells"),
    PETRIFIED: ("turns to stone", "turn to stone", "petrifies"),
    "fled": ("flees the field", "flee the field", ""),
    "escaped": ("gets away", "get away", ""),
    "surrendered": ("surrenders", "surrender", ""),
    "defenseless": ("lies helpless", "lie helpless", "overcomes"),
    "broken": ("breaks and runs", "break and run", ""),
    "fleeing": ("turns and runs", "turn and run", ""),
    "able": ("is back in the fight", "are back in the fight", ""),
    "waiting": ("leaves off fighting", "leave off fighting", ""),
    "joins": ("joins the fight", "join the fight", ""),
    "hurt": ("is wounded", "are wounded", "wounds"),
}


class Trail(NamedTuple):
    squares: tuple[Square, ...]
    size: int  # of whoever left it


class Episode(NamedTuple):
    """A round, with its map."""

    title: str
    sight: Sight
    trails: list[Trail]
    passages: list[Passage]


class Turning(NamedTuple):
    time: float  # in rounds since the fight began
    left: int  # its place on the chart: on the line of the side that it cost most, or on the party's
    passage: Passage


class _Weighed(NamedTuple):
    turning: Turning
    weight: float
    loss: bool
    grave: bool  # a character dies in it, or a leader is lost


class Story(NamedTuple):
    rounds: list[Episode]
    turnings: list[Turning]
    hit_points: dict[str, list[tuple[float, int]]]  # by side: from each time on, those still in the fight


def _in_the_fight(figure: Figure | None) -> int:
    return figure.hp if figure and not is_lost(figure) else 0


def _what(change: Change) -> str:
    before, after = change.before, change.after
    if after is None or before is None:
        return "joins" if after else ""
    if fate_of(before) != fate_of(after):
        return fate_of(after)
    return "hurt" if after.hp < before.hp else ""


def _how(change: Change) -> str:
    cause, blow = change.cause, change.blow
    if cause and _OIL.intersection(cause.rules):
        return "burning oil"
    return "a natural 20" if cause and blow and blow.figure == cause.figure and blow.amount == 20 else ""


def _seen_changes(changes: list[Change], sight: Sight) -> list[Change]:
    """The changes that were in sight, with what was done to anyone before what followed from it."""
    seen = [change for change in changes if change.after and change.after.id in sight.seen and _what(change)]
    return sorted(seen, key=lambda change: not _VERBS[_what(change)][2])


def _sentences(changes: Iterable[Change], history: Chronicle, sight: Sight) -> str:
    """Tells some changes in words. Figures to whom the same thing happened share a sentence."""
    alike: dict[tuple[str, int | None, str], list[str]] = {}
    for change in changes:
        assert change.after is not None
        what, by, how = _what(change), None, ""
        if change.cause and _VERBS[what][2]:
            by, how = change.cause.figure, _how(change)
        by = by if by in sight.seen and by != change.after.id else None
        alike.setdefault((what, by, how), []).append(change.after.name)
    sentences = []
    for (what, by, how), names in alike.items():
        (alone, several, done), whom = _VERBS[what], names_listed(names, 5)
        if by is None:
            means = f" {'to' if what == 'down' else 'by'} {how}" * bool(how)
            sentences.append(f"{whom} {several if len(names) > 1 else alone}{means}.")
        else:
            sentences.append(f"{history.firsts[by].name} {done} {whom}" + f" with {how}" * bool(how) + ".")
    return " ".join(sentences)


def _wounded(changes: list[Change], round: Round, viewpoint: Viewpoint) -> str:
    lost: Counter[int] = Counter()
    for before, after, *_ in changes:
        if before and after:
            lost[after.id] += max(0, before.hp - after.hp)
    hurt = [figure for figure in round.end.figures if lost[figure.id] and not figure.down]
    names = [figure.name + f"\u00a0({lost[figure.id]})" * viewpoint.measures(figure.side) for figure in hurt]
    if len(hurt) > MOST_NAMED:
        names = [f"{count} of {titled(side)}" for side, count in Counter(figure.side for figure in hurt).items()]
    return f"Wounded: {', '.join(names)}." * bool(names)


def _episode(round: Round, history: Chronicle, viewpoint: Viewpoint, before: Sight, sight: Sight) -> Episode:
    def shows(id: int | None, path: tuple[Square, ...]) -> bool:
        watched = before.scene.get(id) and sight.scene.get(id)
        return sight.explored is None or bool(watched and sight.explored.issuperset(path))

    moves = [(event.figure, event.path) for event in round.events if event.path and shows(event.figure, event.path)]
    trails = [Trail(path, history.firsts[id].size) for id, path in moves if id in history.firsts]
    changes = [change for group in round.changes for change in _seen_changes(group, sight)]
    happenings = _sentences((change for change in changes if _what(change) != "hurt"), history, sight)
    passages = [Passage(text=words) for words in (happenings, _wounded(changes, round, viewpoint)) if words]
    if viewpoint.side is None:
        passages += [Passage(aside=event.text) for event in round.events if event.kind == "note"]
    quiet = Passage(aside="Nobody is hurt." if viewpoint.side is None else "Nobody is seen to be hurt.")
    return Episode(f"Round {round.number}", sight, trails, passages or [quiet])


def _swings(changes: list[Change]) -> Counter[str]:
    swings: Counter[str] = Counter()
    for change in changes:
        for figure, sign in ((change.before, -1), (change.after, 1)):
            if figure:
                swings[figure.side] += sign * _in_the_fight(figure)
    return Counter({side: swing for side, swing in swings.items() if swing})


def _weight(changes: list[Change], history: Chronicle, whole: Counter[str]) -> tuple[float, str]:
    """The largest part of its strength that an action cost any side, and that side.

    A figure that is lost counts for all the hit points that it began with, and a leader for half the side besides.
    """
    parts: defaultdict[str, float] = defaultdict(float)
    for change in changes:
        figure = change.after or change.before
        assert figure is not None
        swing = abs(_in_the_fight(change.after) - _in_the_fight(change.before))
        worth = max(swing, history.firsts[figure.id].hp) if _is_loss(change) else swing
        parts[figure.side] += worth / max(1, whole[figure.side]) + 0.5 * (figure.leader and _is_loss(change))
    return max((part, side) for side, part in parts.items())


def _is_loss(change: Change) -> bool:
    return bool(change.after and _in_the_fight(change.before) and not _in_the_fight(change.after))


def _is_grave(change: Change) -> bool:
    """Whether a character or a leader dies, even one that lay helpless, or a leader is lost in any other way."""
    before, after = change.before, change.after
    if before is None or after is None:
        return False
    dies = after.down and not before.down
    return (dies and not after.monster) or (after.leader and (dies or _is_loss(change)))


def _by_round(turnings: list[Turning]) -> list[Turning]:
    rounds = (list(own) for _, own in groupby(turnings, lambda each: each.passage.lead))
    told = ((own[-1], " ".join(each.passage.text for each in own)) for own in rounds)
    return [last._replace(passage=last.passage._replace(text=text)) for last, text in told]


def _chosen(weighed: list[_Weighed]) -> list[Turning]:
    """Every grave loss, the first loss, and the weightiest other actions, in the order that they happened."""
    first = next((each for each in weighed if each.loss), None)
    ranked = sorted(weighed, key=lambda each: (not (each.grave or each is first), -each.weight))
    kept = [
        each.turning
        for place, each in enumerate(ranked)
        if each.grave or each is first or place < (MOST_TURNINGS if each.weight >= TRIFLE else FEWEST_TURNINGS)
    ]
    kept.sort(key=lambda turning: turning.time)
    return _by_round(kept) if len(kept) > MOST_APART else kept


def story(history: Chronicle, start: tuple[Figure, ...], viewpoint: Viewpoint) -> Work[Story]:
    left, whole = Counter[str](), Counter[str]()
    for figure in start:
        left[figure.side] += _in_the_fight(figure)
    for figure in history.firsts.values():
        whole[figure.side] += _in_the_fight(figure)
    lines = {side: [(0.0, left[side])] for side in whole}
    episodes, weighed = [], []
    for round, (before, sight) in zip(history.rounds, pairwise(viewpoint.sights), strict=True):
        episodes.append(_episode(round, history, viewpoint, before, sight))
        actions = [(each, swings) for each in round.changes if (swings := _swings(each)) or any(map(_is_grave, each))]
        for place, (changes, swings) in enumerate(actions, 1):
            time = round.number - 1 + place / (len(actions) + 1)
            left.update(swings)
            for side in swings:
                lines.setdefault(side, [(0.0, 0)]).append((time, left[side]))
            if seen := _seen_changes(changes, sight):
                weight, side = _weight(seen, history, whole)
                state = (
                    f"{titled(side)}: {left[side]}\u00a0of\u00a0{whole[side]}\u00a0hp\u00a0left."
                    * viewpoint.measures(side)
                )
                passage = Passage(f"Round {round.number}.", _sentences(seen, history, sight), state)
                turning = Turning(time, left[viewpoint.side or side], passage)
                weighed.append(_Weighed(turning, weight, any(map(_is_loss, seen)), any(map(_is_grave, seen))))
        yield f"round {round.number}"
    return Story(episodes, _chosen(weighed), {side: line for side, line in lines.items() if viewpoint.measures(side)})
