"""The log as the players hear it. A line that touches another side is told again without its numbers, or not at all."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from itertools import takewhile
from typing import Final, get_args

from msgspec.structs import replace

from outflank.core.board.squares import Square, square_name
from outflank.core.model.battle import Battle, Event, EventKind, RefereeKind, titled
from outflank.core.model.figure import INVISIBLE, Figure
from outflank.core.model.power import Power
from outflank.core.play.game.sides import odds_side

HURT: Final = "hurt"  # the kind of a wound whose size is not told
_UNSEEN = "something unseen"
_BLOWS = {"miss": "misses", "glance": "glances", "hit": "hits", "crit": "hits"}


@lru_cache(maxsize=8)
def name_finder(names: frozenset[str]) -> re.Pattern[str]:
    """Matches any of the names, the longest first, so that Orc 2 is not taken for Orc."""
    either = "|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<!\w)(?:{either})(?!\w)")


def result_words(battle: Battle, side: str) -> str:
    """The result of a fight, as a side is told it."""
    if battle.winner is None:
        return "The fight is a draw."
    return f"{'Victory' if battle.winner == side else 'Defeat'} for {titled(side)}."


def scrubbed(text: str, battle: Battle, seen: Collection[int]) -> str:
    """A text without the name of anyone unseen."""
    known = {figure.name for figure in battle.figures if figure.id in seen}
    names = name_finder(frozenset(figure.name for figure in battle.figures))
    return titled(names.sub(lambda name: name[0] if name[0] in known else _UNSEEN, text))


class LogFilter:
    """Tells one moment's lines to a side. Whoever was in sight before the moment or after it counts as seen."""

    def __init__(
        self,
        battles: tuple[Battle, Battle],
        side: str,
        seen: tuple[Collection[int], Collection[int]],
        shows: Callable[[Square], bool],
        numbers: bool,
        own_rolls: bool = False,
    ) -> None:
        self._own_rolls = own_rolls
        self._battle, self._side, self._shows, self._numbers = battles[1], side, shows, numbers
        self._before, self._after = seen
        self._figures = {figure.id: figure for battle in battles for figure in battle.figures}

    def of(self, events: Iterable[Event]) -> tuple[Event, ...]:
        """The lines as the side hears them."""
        return tuple(self._with_area(told, event) for event in events if (told := self._retold(event)))

    def _with_area(self, told: Event, event: Event) -> Event:
        """Gives a line the part of its power's area that is in sight, and no more of the power than its look."""
        if event.power is None:
            return told
        look = Power(when=event.power.when, does="damage", element=event.power.element)
        return replace(told, power=look, squares=tuple(filter(self._shows, event.squares)))

    def _seen(self, id: int | None) -> Figure | None:
        return self._figures.get(id) if id is not None and (id in self._before or id in self._after) else None

    def _own(self, id: int | None) -> bool:
        return (figure := self._seen(id)) is not None and figure.side == self._side

    def _as(self, event: Event, text: str, kind: EventKind | None = None, amount: int = 0) -> Event:
        figure, target = (id if self._seen(id) else None for id in (event.figure, event.target))
        at = event.at if event.at and self._shows(event.at) else None
        return Event(kind or event.kind, titled(text), (), event.round, figure, target, at, amount, passed=event.passed)

    def _retold(self, event: Event) -> Event | None:
        """A line as the side hears it, or None if it hears nothing of it."""
        if event.kind == "round":
            die = dict(event.initiative or ()).get(self._side) if self._own_rolls else None
            return self._as(event, f"Round {event.round}." + f" {titled(self._side)} rolled {die}." * bool(die))
        if event.kind == "result":
            return self._as(event, result_words(self._battle, self._side))
        if event.kind in (*get_args(RefereeKind), "reminder"):
            return None
        actors = [id for id in (event.figure, event.target) if id is not None]
        named = actors if event.named is None else list(event.named)
        if not (actors or named):
            if self._own_rolls and event.own and self._side == odds_side(self._battle):  # the side that explores
                return self._as(event, event.own)
            return event if event.side == self._side else self._of_a_square(event)
        if all(map(self._own, actors + named)):
            return event
        if event.kind == "move" and event.at:
            return self._move(event)
        # A side's own spell is no secret from it, and another's is one even when the numbers are not.
        if (self._own(event.figure) if event.kind == "spell" else self._numbers) and all(
            map(self._seen, actors + named)
        ):
            return event
        if self._own_rolls and event.own and self._own(event.figure) and all(map(self._seen, actors + named)):
            return self._own_roll(event)
        if event.kind in _BLOWS:
            return self._blow(event)
        if event.kind in ("damage", "down"):
            return self._wound(event)
        if not named:
            return self._of_a_square(event)
        if event.kind == "spell" and self._seen(event.figure):
            named = actors  # its public wording leaves out whom it is cast on
        return self._as(event, event.public) if event.public and all(map(self._seen, named)) else None

    def _own_roll(self, event: Event) -> Event:
        """A line about the side's own dice. A killing blow's `amount` is what the victim had left, and is not told."""
        kind = HURT if event.kind == "damage" and event.amount else event.kind
        return replace(self._as(event, event.own, kind, event.amount * (kind != "down")), typed=event.typed)

    def _of_a_square(self, event: Event) -> Event | None:
        """The public wording of a line that names nobody, if its square is in sight."""
        return self._as(event, event.public) if event.public and event.at and self._shows(event.at) else None

    def _move(self, event: Event) -> Event | None:
        mover = self._seen(event.figure if event.target is None else event.target)
        if mover is None or event.at is None:
            return None
        felt = INVISIBLE in mover.conditions and mover.side != self._side  # to come or go, and no more
        way = () if felt else event.path
        if mover.id not in self._after:
            path = tuple(takewhile(self._shows, way))
            return replace(self._as(event, f"{mover.name} moves out of sight."), at=None, path=path)
        path = tuple(takewhile(self._shows, reversed(way)))[::-1]
        phrase = "moves to" if mover.id in self._before else "comes into view at"
        return replace(self._as(event, f"{mover.name} {phrase} {square_name(event.at)}."), path=path)

    def _blow(self, event: Event) -> Event | None:
        attacker, victim = self._seen(event.figure), self._seen(event.target)
        own, kind = self._own(event.figure), event.kind
        if attacker and event.target is None:
            return self._as(event, f"{attacker.name} throws, and {_BLOWS[kind]}.", kind)
        if attacker is None and victim is None:
            return None
        who, whom = (each.name if each else _UNSEEN for each in (attacker, victim))
        rolled = f", rolling {event.amount}" if own and event.amount else ""
        return self._as(event, f"{who} {_BLOWS[kind]} {whom}{rolled}.", kind, event.amount * own)

    def _wound(self, event: Event) -> Event | None:
        victim = self._seen(event.target)
        if victim is None:
            return None
        if event.kind == "down" and event.public:  # a power killed it outright, and no damage was dealt
            return self._as(event, event.public)
        if victim.side == self._side:
            fate = " and is down" * (event.kind == "down")
            return self._as(event, f"{victim.name} takes {event.amount} damage{fate}.", amount=event.amount)
        if event.kind == "down":
            return self._as(event, f"{victim.name} is down.")
        if event.amount:
            return self._as(event, f"{victim.name} is hurt.", HURT)
        return self._as(event, f"{victim.name} is unharmed.")
