"""The log as the players hear it. A line that touches another side is told again without its numbers, or not at all."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from itertools import groupby, takewhile

from msgspec.structs import replace

from outflank.core.board.squares import Square, square_name
from outflank.core.model.battle import Battle, Event, titled
from outflank.core.model.figure import Figure

HURT = "hurt"  # the kind of a wound whose size is not told
_UNSEEN = "something unseen"
_BLOWS = {"miss": "misses", "fumble": "misses", "glance": "glances", "hit": "hits", "crit": "hits"}
# Any other kind, such as a note, an edit or a bot's reason, is the referee's alone.
_DEEDS = frozenset(
    ("move", "door", "gear", "stance", "reaction", "condition", "save", "wrestle", "morale", "escape")
) | {"fire", "scatter", "spell", "heal", "bill"}
_SQUARE_OR_PLUS = re.compile(r"\b[A-Z]{1,2}\d{1,3}\b|( [+-]\d+)")
_VERDICT = re.compile(r", (passed|failed)\.$")


@lru_cache(maxsize=8)
def _finder(names: frozenset[str]) -> re.Pattern[str]:
    """The longest first, so that Orc 2 is not taken for Orc."""
    either = "|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<!\w)(?:{either})(?!\w)")


def result_words(battle: Battle, side: str) -> str:
    if battle.winner is None:
        return "The fight is a draw."
    return f"{'Victory' if battle.winner == side else 'Defeat'} for {titled(side)}."


def scrubbed(text: str, battle: Battle, seen: Collection[int]) -> str:
    known = {figure.name for figure in battle.figures if figure.id in seen}
    names = _finder(frozenset(figure.name for figure in battle.figures))
    return titled(names.sub(lambda name: name[0] if name[0] in known else _UNSEEN, text))


class LogFilter:
    """Of one moment. Whoever was in sight before it or after it counts as seen."""

    def __init__(
        self,
        battles: tuple[Battle, Battle],
        side: str,
        seen: tuple[Collection[int], Collection[int]],
        shows: Callable[[Square], bool],
        numbers: bool,
    ) -> None:
        self._battle, self._side, self._shows, self._numbers = battles[1], side, shows, numbers
        self._before, self._after = seen
        self._figures = {figure.id: figure for battle in battles for figure in battle.figures}
        self._names = _finder(frozenset(figure.name for figure in self._figures.values()))

    def of(self, events: Iterable[Event]) -> tuple[Event, ...]:
        told = filter(None, map(self._told, events))
        # The several lines of one casting all come out the same.
        return tuple(
            next(same) for _, same in groupby(told, lambda each: (each.kind == "spell" and each.text) or object())
        )

    def _seen(self, id: int | None) -> Figure | None:
        return self._figures.get(id) if id is not None and (id in self._before or id in self._after) else None

    def _own(self, id: int | None) -> bool:
        return (figure := self._seen(id)) is not None and figure.side == self._side

    def _as(self, event: Event, text: str, kind: str = "", amount: int = 0) -> Event:
        figure, target = (id if self._seen(id) else None for id in (event.figure, event.target))
        at = event.at if event.at and self._shows(event.at) else None
        return Event(kind or event.kind, titled(text), (), event.round, figure, target, at, amount)

    def _told(self, event: Event) -> Event | None:
        if event.kind == "round":
            return self._as(event, f"Round {event.round}.")
        if event.kind == "result":
            return self._as(event, result_words(self._battle, self._side))
        if event.kind not in _DEEDS and event.kind not in (*_BLOWS, "damage", "down"):
            return None
        names = set(self._names.findall(event.text))
        named = {figure.id for figure in self._figures.values() if figure.name in names} if names else set()
        involved = named | {id for id in (event.figure, event.target) if id is not None}
        if not involved:
            return self._of_nobody(event)
        if all(map(self._own, involved)):
            return event
        if event.kind == "move" and event.at:
            return self._move(event)
        if self._numbers and all(map(self._seen, involved)):
            return event
        if event.kind in _BLOWS:
            return self._blow(event)
        if event.kind in ("damage", "down"):
            return self._wound(event)
        if named and all(map(self._seen, named)):
            return self._deed(event)
        return None

    def _of_nobody(self, event: Event) -> Event | None:
        """A fire in sight, or the side's own morale or surprise."""
        if event.at:
            return self._as(event, event.text) if self._shows(event.at) else None
        bands: dict[bool, set[str]] = {True: set(), False: set()}
        for figure in self._figures.values():
            bands[figure.side == self._side] |= {figure.side.casefold(), figure.group.casefold()}
        found = set(_finder(frozenset(bands[True] | bands[False])).findall(event.text.casefold()))
        return event if found and found.isdisjoint(bands[False]) else None

    def _move(self, event: Event) -> Event | None:
        mover = self._seen(event.figure if event.target is None else event.target)
        if mover is None or event.at is None:
            return None
        if mover.id not in self._after:
            path = tuple(takewhile(self._shows, event.path))
            return replace(self._as(event, f"{mover.name} moves out of sight."), at=None, path=path)
        path = tuple(takewhile(self._shows, reversed(event.path)))[::-1]
        deed = "moves to" if mover.id in self._before else "comes into view at"
        return replace(self._as(event, f"{mover.name} {deed} {square_name(event.at)}."), path=path)

    def _blow(self, event: Event) -> Event | None:
        striker, struck = self._seen(event.figure), self._seen(event.target)
        own, kind = self._own(event.figure), "miss" if event.kind == "fumble" else event.kind
        if striker and event.target is None:
            return self._as(event, f"{striker.name} throws, and {_BLOWS[kind]}.", kind)
        if striker is None and struck is None:
            return None
        who, whom = (each.name if each else _UNSEEN for each in (striker, struck))
        rolled = f", rolling {event.amount}" if own and event.amount else ""
        return self._as(event, f"{who} {_BLOWS[kind]} {whom}{rolled}.", kind, event.amount * own)

    def _wound(self, event: Event) -> Event | None:
        victim = self._seen(event.target)
        if victim is None:
            return None
        if victim.side == self._side:
            fate = " and is down" * (event.kind == "down")
            return self._as(event, f"{victim.name} takes {event.amount} damage{fate}.", amount=event.amount)
        if event.kind == "down":
            return self._as(event, f"{victim.name} is down.")
        if event.amount:
            return self._as(event, f"{victim.name} is hurt.", HURT)
        return self._as(event, f"{victim.name} is unharmed.")

    def _deed(self, event: Event) -> Event | None:
        """The working follows a colon. If a number is left without it, the line is not told."""
        doer, subject = self._seen(event.figure), self._seen(event.target)
        if event.kind == "heal" and subject:
            return self._as(event, f"{subject.name} is healed.")
        if event.kind == "spell" and doer and doer.side != self._side:
            return self._as(event, f"{doer.name} casts a spell.")
        # Names may hold digits and colons of their own, so they are blanked while the line is read.
        blanked = self._names.sub(lambda name: "_" * len(name[0]), event.text)
        end = len(blanked.partition(":")[0].rstrip("."))
        pluses = [found.span(1) for found in _SQUARE_OR_PLUS.finditer(blanked[:end]) if found[1]]
        if event.kind == "bill" or re.search(r"\d", _SQUARE_OR_PLUS.sub("", blanked[:end])):
            return None
        text = event.text[:end]
        for start, stop in reversed(pluses):
            text = text[:start] + text[stop:]
        verdict = _VERDICT.search(event.text)
        return self._as(event, f"{text}: {verdict[1]}." if verdict else f"{text}.")
