"""Saved battles: a zip that holds every moment as its changes from the one before. Opening runs no rules."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import fields, replace

from outflank.core.errors import BadInput
from outflank.core.files.encounter import check_format
from outflank.core.model.battle import Battle, Event
from outflank.core.model.figure import CLASSES, Figure
from outflank.core.play.game import Game, Moment, Pause
from outflank.core.play.lines import Line, shared
from outflank.core.play.setup import unlisted_gear
from outflank.core.rules.rulesets import check_mix, check_tables, rulebook

FORMAT = 1
MEMBER = "battle.json"
LARGEST_UNPACKED = 256 * 1024 * 1024
MOST_MOMENTS = 10_000_000  # over all lines, counting a shared moment in each

_TYPES: dict[str, Any] = {field.name: field.type for field in fields(Battle) if field.name != "figures"}
_encode = msgspec.json.Encoder(order="deterministic").encode


class _Change(Struct, omit_defaults=True):
    label: str = ""
    drawn: int = 0
    battle: dict[str, Raw] = {}  # the fields that changed, apart from the figures
    figures: list[Figure] = []  # those that changed
    roster: list[int] | None = None  # the ids in order, if they changed
    events: tuple[Event, ...] = ()
    pause: Pause | None = None
    by_bot: bool = False


class _Branch(Struct):
    number: int
    parent: int  # the number of a line that comes before it in the file
    shared: int  # how many of the parent's moments it begins with
    moments: list[_Change]


class _Header(Struct):
    format: int


class _Saved(_Header, omit_defaults=True):
    seed: int
    cursor: int
    moments: list[_Change]
    line: int = 1
    branches: list[_Branch] = []


def _change(before: Battle | None, moment: Moment) -> _Change:
    now = moment.battle
    changed = [name for name in _TYPES if before is None or getattr(now, name) != getattr(before, name)]
    known = {figure.id: figure for figure in before.figures} if before else {}
    roster = [figure.id for figure in now.figures]
    return _Change(
        moment.label,
        moment.drawn,
        {name: Raw(_encode(getattr(now, name))) for name in changed},
        [figure for figure in now.figures if known.get(figure.id) is not figure and known.get(figure.id) != figure],
        None if before and roster == list(known) else roster,
        moment.events,
        moment.pause,
        moment.by_bot,
    )


def _changes(moments: Sequence[Moment], start: int = 0) -> list[_Change]:
    return [_change(moments[n - 1].battle if n else None, moments[n]) for n in range(start, len(moments))]


def _branches(game: Game) -> list[_Branch]:
    written, branches = {game.line: tuple(game.moments)}, []
    for line in game.others:
        common, parent = max((shared(line.moments, moments), number) for number, moments in written.items())
        branches.append(_Branch(line.number, parent, common, _changes(line.moments, common)))
        written[line.number] = tuple(line.moments)
    return branches


def saved_bytes(game: Game) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        data = _encode(_Saved(FORMAT, game.seed, game.cursor, _changes(game.moments), game.line, _branches(game)))
        archive.writestr(zipfile.ZipInfo(MEMBER), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def read_saved(data: bytes) -> Game:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if MEMBER not in archive.namelist():
                raise BadInput(f"this is a zip file but not a saved battle: it has no {MEMBER}")
            if archive.getinfo(MEMBER).file_size > LARGEST_UNPACKED:
                raise BadInput(f"{MEMBER} is past the limit of {LARGEST_UNPACKED >> 20} MB unpacked")
            with archive.open(MEMBER) as member:
                unpacked = member.read(LARGEST_UNPACKED)
    except (
        zipfile.BadZipFile,
        zlib.error,
        lzma.LZMAError,
        OverflowError,
        EOFError,
        NotImplementedError,
        RuntimeError,
        ValueError,
        OSError,
    ) as error:
        raise BadInput(f"the saved battle is damaged or cut short ({error})") from error
    try:
        check_format(msgspec.json.decode(unpacked, type=_Header).format, FORMAT)
        saved = msgspec.json.decode(unpacked, type=_Saved)
    except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError) as error:
        raise BadInput(f"{MEMBER} is damaged: {error}") from error
    if not 0 <= saved.cursor < len(saved.moments):
        raise BadInput(f"{MEMBER} is damaged: its cursor is outside its history")
    current, *others = _lines(saved)
    return Game(current.moments, saved.seed, saved.cursor, current.number, others)


def _lines(saved: _Saved) -> list[Line]:
    if sum(abs(branch.shared) for branch in saved.branches) > MOST_MOMENTS:
        raise BadInput(f"{MEMBER} is past the limit of {MOST_MOMENTS:,} moments in all its lines")
    lines = {saved.line: _moments([], saved.moments)}
    for branch in saved.branches:
        parent = lines.get(branch.parent, [])
        if branch.number in lines or not 0 < branch.shared <= len(parent):
            raise BadInput(f"{MEMBER} is damaged: line {branch.number} is there twice, or branches from nowhere")
        lines[branch.number] = _moments(parent[: branch.shared], branch.moments, f" of line {branch.number}")
    if not all(0 < number <= MOST_MOMENTS for number in lines):
        raise BadInput(f"{MEMBER} is damaged: a line’s number is out of range")
    return [Line(*entry) for entry in lines.items()]


def _moments(past: list[Moment], changes: list[_Change], where: str = "") -> list[Moment]:
    moments = list(past)
    figures = {figure.id: figure for figure in past[-1].battle.figures} if past else {}
    for number, change in enumerate(changes, len(past)):
        try:
            new = {name: msgspec.json.decode(raw, type=_TYPES[name]) for name, raw in change.battle.items()}
            figures.update((figure.id, figure) for figure in change.figures)
            if change.roster is not None:
                figures = {id: figures[id] for id in change.roster}
            if change.figures or change.roster is not None:
                new["figures"] = tuple(figures.values())
            battle = replace(moments[-1].battle, **new) if moments else Battle(**new)
            _check(battle, change)
        except (msgspec.MsgspecError, ValueError, KeyError, TypeError, RecursionError, BadInput) as error:
            raise BadInput(f"{MEMBER} is damaged at moment {number}{where}: {error}") from error
        moments.append(Moment(battle, change.label, change.events, change.drawn, change.pause, change.by_bot))
    return moments


def _check(battle: Battle, change: _Change) -> None:
    """That whatever changed refers only to things that exist."""
    rules = battle.rules
    if "rules" in change.battle:
        check_mix(rules)
        check_tables(rules)
    if bool(battle.pending) != bool(change.pause):
        raise BadInput("a step is half done, or a question has no step")
    ids = {None, -1, *(figure.id for figure in battle.figures)}
    named = {id for action in battle.pending for id in (action.figure, action.target)}
    if change.pause and not ids.issuperset({*named, change.pause.request.figure}):
        raise BadInput("a question is about a figure that is not there")
    if any(each.weapon.kind not in rulebook(rules).weapons for each in battle.dropped):
        raise BadInput("a dropped weapon is one that the tables lack")
    for figure in battle.figures if {"rules", "map"} & set(change.battle) else change.figures:
        if unlisted_gear(figure, rules):
            raise BadInput(f"{figure.name} has gear that the tables lack")
        classes = {figure.character_class, figure.save_as[0] if figure.save_as else None}
        if not classes <= {None, *CLASSES} or not battle.map.holds(figure.at, figure.size):
            raise BadInput(f"{figure.name} has an unknown class, or is off the map")
