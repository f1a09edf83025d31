"""A moment as its changes from the one before, both ways. Saved battles and autosaves are made of these."""

import gc
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import fields, replace

from outflank.core.board.map import MAP_LISTS, Map
from outflank.core.engine.quick import differing
from outflank.core.errors import BadInput, within
from outflank.core.files.storage.checks import Checker
from outflank.core.model.battle import MOST_FIGURES, Battle, Event, Picture
from outflank.core.model.figure import Figure
from outflank.core.play.game.moments import Moment, Pause

T = TypeVar("T")
LARGEST_SAVED = 256 * 1024 * 1024
LARGEST_HISTORY = 128 * 1024 * 1024  # unpacked
LARGEST_FIELD = 16 * 1024 * 1024
MOST_VALUES = 10_000_000
MOST_MOMENTS = 100_000
MOST_PICTURES = 2_000
MOST_CARRIED = 30_000_000  # entries of the map's lists that pass unchanged from one edit to the next, in all

_FIELDS = {field.name: field.type for field in fields(Battle) if field.name not in ("figures", "pictures")}
_encode = msgspec.json.Encoder(order="deterministic").encode

Album = dict[Picture, int]  # every picture so far, with its number


class _Splice(Struct, array_like=True):
    """A list keeps so many entries at its front and at its back, and has these between them."""

    front: int
    back: int
    between: Raw


class Change(Struct, omit_defaults=True):
    """One moment, as what differs from the one before. While it is being written, a `Raw` field holds the value."""

    label: str = ""
    drawn: int = 0
    battle: dict[str, Raw] = {}  # the fields that changed, apart from those below
    map: dict[str, _Splice] = {}  # when only its lists changed
    figures: list[Figure] = []  # those that changed
    roster: list[int] | None = None  # the ids in order, if they changed
    pictures: list[int] | None = None
    events: tuple[Event, ...] = ()
    pause: Pause | None = None
    by_bot: bool = False


class _Unread(Struct, gc=False):
    pass


class Outline(Struct, gc=False):
    """A saved battle, a line or a change, read only far enough to count what it holds."""

    moments: tuple["Outline", ...] = ()
    branches: tuple["Outline", ...] = ()
    figures: tuple[_Unread, ...] = ()

    def counted(self, so_far: int = 0) -> int:
        """Counts the moments, with each line as one more, and refuses too many of them or of figures."""
        lines = (self, *self.branches)
        within(total := so_far + len(self.branches) + sum(len(each.moments) for each in lines), MOST_MOMENTS, "moments")
        within(max((len(each.figures) for line in lines for each in line.moments), default=0), MOST_FIGURES, "figures")
        return total


def encoded(document: Struct) -> bytes:
    """A document as JSON, the same each time."""
    try:
        return _encode(document)
    except UnicodeEncodeError:
        # A title taken from a file's name can hold bytes that are no letters at all.
        return json.dumps(msgspec.to_builtins(document), ensure_ascii=False).encode(errors="replace")


_decoder: Callable[[Any], Any] = cache(msgspec.json.Decoder)


def decoded(data: bytes | Raw | memoryview, kind: type[T]) -> T:
    """Reads JSON as a type, or raises `BadInput`."""
    try:
        value: T = _decoder(kind).decode(data)
    except (msgspec.MsgspecError, UnicodeDecodeError) as error:
        raise BadInput(str(error)[:200]) from error
    except RecursionError as error:
        raise BadInput("its lists or tables are nested too deeply") from error
    return value


@contextmanager
def in_bulk() -> Iterator[None]:
    """Pauses the garbage collector, which would go through a history again and again as it is read or written."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def values_in(history: bytes) -> int:
    """About how many values some JSON holds."""
    return history.count(b",") + history.count(b"{")


def check_size(size: int, values: int) -> None:
    """Refuses a history of too many bytes or values."""
    within(-(-size >> 20), LARGEST_HISTORY >> 20, "MB unpacked")
    within(values, MOST_VALUES, "values")


def check_carried(changes: Sequence[Change]) -> None:
    """Refuses edits of the map that would take too long to apply."""
    carried = sum(abs(splice.front) + abs(splice.back) for change in changes for splice in change.map.values())
    within(carried, MOST_CARRIED, "walls and areas, counted again at each edit of the map")


def _same_run(one: Sequence[object], other: Sequence[object]) -> int:
    """How many entries two lists have in common at their start."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((n for n, (this, that) in pairs if this is not that and this != that), min(len(one), len(other)))


def _splices(before: Map, now: Map) -> dict[str, _Splice]:
    """The changes to each of a map's lists, or nothing if more than its lists changed."""
    if replace(before, **{name: getattr(now, name) for name in MAP_LISTS}) != now:
        return {}
    splices = {}
    for name in MAP_LISTS:
        old, new = getattr(before, name), getattr(now, name)
        if old is not new and old != new:
            front = _same_run(old, new)
            back = _same_run(old[front:][::-1], new[front:][::-1])
            splices[name] = _Splice(front, back, new[front : len(new) - back])
    return splices


def change_of(before: Battle | None, moment: Moment, album: Album) -> Change:
    """A moment as its changes from a battle. New pictures are added to the album."""
    now = moment.battle
    change = Change(moment.label, moment.drawn, events=moment.events, pause=moment.pause, by_bot=moment.by_bot)
    for name in _FIELDS:
        value = getattr(now, name)
        if before is None or (value is not getattr(before, name) and value != getattr(before, name)):
            change.battle[name] = value
    if before and "map" in change.battle and (splices := _splices(before.map, now.map)):
        change.map = splices
        del change.battle["map"]
    if now.pictures != (before.pictures if before else ()):
        change.pictures = [album.setdefault(picture, len(album)) for picture in now.pictures]

    was = before.figures if before else ()
    if before and len(was) == len(now.figures):
        pairs = [(was[n], now.figures[n]) for n in differing(was, now.figures)]
        if all(old.id == new.id for old, new in pairs):
            change.figures = [new for old, new in pairs if old != new]
            return change
    known = {figure.id: figure for figure in was}
    change.figures = [figure for figure in now.figures if known.get(figure.id) != figure]
    change.roster = [figure.id for figure in now.figures]
    return change


class Rebuilder:
    """Makes moments from changes, and checks whatever is new in each."""

    def __init__(self, pictures: Sequence[Picture]) -> None:
        self._pictures, self._checker = pictures, Checker()
        self._by_id: dict[int, Figure] = {}
        self._last: Battle | None = None  # whose figures those are

    def moment(self, before: Battle | None, change: Change) -> Moment:
        """The moment that a change makes of the battle before it."""
        if unheard := set(change.battle).difference(_FIELDS) | set(change.map).difference(MAP_LISTS):
            raise BadInput(f'it has the unknown key "{min(unheard)[:40]}"')
        for raw in (*change.battle.values(), *(splice.between for splice in change.map.values())):
            within(len(raw) >> 20, LARGEST_FIELD >> 20, "MB for a map or a rule set")
        new: dict[str, Any] = {name: decoded(raw, _FIELDS[name]) for name, raw in change.battle.items()}
        if "map" in new:
            self._checker.map(new["map"])
        elif change.map and before:
            new["map"] = self._spliced(before.map, change.map)
        if change.pictures is not None:
            within(len(change.pictures), MOST_PICTURES, "pictures")
            if not all(0 <= number < len(self._pictures) for number in change.pictures):
                raise BadInput("a picture is missing")
            new["pictures"] = tuple(self._pictures[number] for number in change.pictures)
        if before is not self._last:
            self._by_id = {figure.id: figure for figure in before.figures} if before else {}
        if change.figures or change.roster is not None:
            new["figures"] = self._figures(change)
        if before is None and (missing := {"title", "rules", "map"}.difference(new)):
            raise BadInput(f'the key "{min(missing)}" is missing')
        self._last = battle = replace(before, **new) if before else Battle(**new)
        moment = Moment(battle, change.label, change.events, change.drawn, change.pause, change.by_bot)
        self._checker.moment(before, moment, new, change.figures, self._by_id)
        return moment

    def _figures(self, change: Change) -> tuple[Figure, ...]:
        by_id = self._by_id
        by_id.update((figure.id, figure) for figure in change.figures)
        if change.roster is not None:
            if not by_id.keys() >= set(change.roster):
                raise BadInput("its roster lists a figure that is not there")
            self._by_id = by_id = {id: by_id[id] for id in change.roster}
        return tuple(by_id.values())

    def _spliced(self, plan: Map, splices: dict[str, _Splice]) -> Map:
        added, lists = {}, {}
        for name, splice in splices.items():
            old = getattr(plan, name)
            if min(splice.front, splice.back) < 0 or splice.front + splice.back > len(old):
                raise BadInput(f'an edit of the map keeps more "{name}" than there were')
            added[name] = decoded(splice.between, MAP_LISTS[name])
            lists[name] = old[: splice.front] + added[name] + old[len(old) - splice.back :]
        whole = replace(plan, **lists)
        self._checker.map(whole, Map(plan.width, plan.height, **added))
        return whole
