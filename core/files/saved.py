"""Saved battles: a zip that holds every moment as its changes from the one before. Opening runs no rules."""

import io
import lzma
import zipfile
import zlib
from typing import Any

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import fields, replace

from outflank.core.errors import BadInput
from outflank.core.files.encounter import check_format
from outflank.core.model.battle import Battle, Event
from outflank.core.model.figure import CLASSES, Figure
from outflank.core.play.game import Game, Moment, Pause
from outflank.core.play.setup import unlisted_gear
from outflank.core.rules.rulesets import check_mix, check_tables, rulebook

FORMAT = 1
MEMBER = "battle.json"
LARGEST_UNPACKED = 256 * 1024 * 1024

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


class _Header(Struct):
    format: int


class _Saved(_Header):
    seed: int
    cursor: int
    moments: list[_Change]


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


def saved_bytes(game: Game) -> bytes:
    earlier = [None, *(moment.battle for moment in game.moments)]
    changes = [_change(before, moment) for before, moment in zip(earlier, game.moments, strict=False)]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        data = _encode(_Saved(FORMAT, game.seed, game.cursor, changes))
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
    return Game(_moments(saved.moments), saved.seed, saved.cursor)


def _moments(changes: list[_Change]) -> list[Moment]:
    moments: list[Moment] = []
    figures: dict[int, Figure] = {}
    for number, change in enumerate(changes):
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
            raise BadInput(f"{MEMBER} is damaged at moment {number}: {error}") from error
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
