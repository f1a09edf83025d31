"""Saved battles: a zip of the pictures, and of each moment as its changes from the last. Opening runs no rules."""

import io
import zipfile
import zlib
from collections.abc import Sequence

from msgspec import Struct

from outflank.core.errors import BadInput, within
from outflank.core.files.fields import check_format
from outflank.core.files.storage import changes
from outflank.core.files.storage.changes import Album, Change, Outline, Rebuilder
from outflank.core.files.storage.migrations import upgrade_change, upgraded
from outflank.core.model.battle import Picture
from outflank.core.play.game.game import Game, Moment
from outflank.core.play.game.lines import Line, shared

FORMAT = 2
MEMBER = "battle.json"
MOST_IN_LINES = 10_000_000  # moments, counting a shared one in each line


class _Branch(Struct):
    number: int
    parent: int  # the number of a line that comes before it in the file
    shared: int  # how many of the parent's moments it begins with
    moments: list[Change]


class _Header(Struct):
    format: int


class _Saved(_Header, omit_defaults=True):
    seed: int
    cursor: int
    moments: list[Change]
    line: int = 1
    branches: list[_Branch] = []
    pictures: list[str] = []  # their names; the data of number n is the member pictures/n


def _changes(moments: Sequence[Moment], start: int, album: Album) -> list[Change]:
    return [
        changes.change_of(moments[n - 1].battle if n else None, moments[n], album) for n in range(start, len(moments))
    ]


def _branches(game: Game, album: Album) -> list[_Branch]:
    written, branches = {game.line: tuple(game.moments)}, []
    for line in game.others:
        common, parent = max((shared(line.moments, moments), number) for number, moments in written.items())
        branches.append(_Branch(line.number, parent, common, _changes(line.moments, common, album)))
        written[line.number] = tuple(line.moments)
    return branches


def _check_limits(saved: _Saved) -> None:
    made = [*saved.moments, *(change for branch in saved.branches for change in branch.moments)]
    within(len(made) + len(saved.branches), changes.MOST_MOMENTS, "moments")
    within(sum(abs(branch.shared) for branch in saved.branches), MOST_IN_LINES, "moments in all its lines")
    within(len(saved.pictures), changes.MOST_PICTURES, "pictures")
    changes.check_carried(made)


@changes.in_bulk()
def saved_bytes(game: Game) -> bytes:
    """Refuses to make a file that would be past a limit, and so could not be opened."""
    album: Album = {}
    moments, branches = _changes(game.moments, 0, album), _branches(game, album)
    saved = _Saved(FORMAT, game.seed, game.cursor, moments, game.line, branches, [each.name for each in album])
    _check_limits(saved)
    history = changes.encoded(saved)
    changes.check_size(len(history), changes.values_in(history))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(zipfile.ZipInfo(MEMBER), history, zipfile.ZIP_DEFLATED, compresslevel=3)
        for picture, number in album.items():
            archive.writestr(zipfile.ZipInfo(f"pictures/{number}"), picture.data)
    return packed.getvalue()


def unpacked(data: bytes, what: str, main: str, *others: str) -> dict[str, bytes]:
    """The members of a zip whose names begin with `main`, which it must have, or with one of `others`."""
    # Counted first, as the zip reader would spend minutes on the list of a million members.
    within(data.count(b"PK\1\2"), 2 * changes.MOST_PICTURES, "members")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if main not in archive.namelist():
                raise BadInput(f"this is a zip file but not a {what}: it has no {main}")
            members = [each for each in archive.infolist() if each.filename.startswith((main, *others))]
            changes.check_size(archive.getinfo(main).file_size, 0)
            within(sum(each.file_size for each in members) >> 20, changes.LARGEST_SAVED >> 20, "MB unpacked in all")
            found = {}
            for each in members:
                # The other methods cannot be stopped at the size that the member claims.
                if each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise NotImplementedError("it is packed in an unusual way")
                with archive.open(each) as member:
                    found[each.filename] = member.read(each.file_size + 1)
            return found
    except (zipfile.BadZipFile, zlib.error, OverflowError, EOFError, RuntimeError, ValueError, OSError) as error:
        raise BadInput(f"the {what} is damaged or cut short ({str(error)[:200]})") from error


def _decoded(history: bytes, kind: type[changes.T]) -> changes.T:
    try:
        return changes.decoded(history, kind)
    except BadInput as error:
        raise BadInput(f"{MEMBER} is damaged: {error}") from error


@changes.in_bulk()
def read_saved(data: bytes) -> Game:
    members = unpacked(data, "saved battle", MEMBER, "pictures/")
    history = members[MEMBER]
    format = check_format(_decoded(history, _Header).format, FORMAT)
    changes.check_size(len(history), changes.values_in(history))
    _decoded(history, Outline).counted()
    saved = _decoded(history, _Saved)
    _check_limits(saved)
    for change in (change for line in (saved.moments, *(each.moments for each in saved.branches)) for change in line):
        upgrade_change(change, format)
    if not 0 <= saved.cursor < len(saved.moments):
        raise BadInput(f"{MEMBER} is damaged: its cursor is outside its history")
    if not all(f"pictures/{number}" in members for number in range(len(saved.pictures))):
        raise BadInput("the saved battle is damaged: a picture is missing")
    pictures = [Picture(name, members[f"pictures/{number}"]) for number, name in enumerate(saved.pictures)]
    current, *others = _lines(saved, Rebuilder(pictures))
    return upgraded(Game(current.moments, saved.seed, saved.cursor, current.number, others), format)


def _lines(saved: _Saved, rebuilder: Rebuilder) -> list[Line]:
    lines = {saved.line: _moments([], saved.moments, rebuilder, "")}
    for branch in saved.branches:
        parent = lines.get(branch.parent, [])
        if branch.number in lines or not 0 < branch.shared <= len(parent):
            raise BadInput(f"{MEMBER} is damaged: line {branch.number} is there twice, or branches from nowhere")
        lines[branch.number] = _moments(parent[: branch.shared], branch.moments, rebuilder, f" of line {branch.number}")
    if not all(0 < number <= MOST_IN_LINES for number in lines):
        raise BadInput(f"{MEMBER} is damaged: a line’s number is out of range")
    return [Line(*entry) for entry in lines.items()]


def _moments(moments: list[Moment], made: list[Change], rebuilder: Rebuilder, where: str) -> list[Moment]:
    for change in made:
        try:
            moments.append(rebuilder.moment(moments[-1].battle if moments else None, change))
        except BadInput as error:
            raise BadInput(f"{MEMBER} is damaged at moment {len(moments)}{where}: {error}") from error
    return moments
