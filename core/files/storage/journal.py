"""The autosave's file, both ways. Each step adds a record to its end, so a torn record costs that step alone.

Moments are numbered as they are written, and each names the one that it follows. A line of play is then just the
number of its last moment.
"""

import struct
import time
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from outflank.core.errors import BadInput, within
from outflank.core.files.fields import check_format
from outflank.core.files.saved import MOST_IN_LINES
from outflank.core.files.storage import changes
from outflank.core.files.storage.changes import Album, Change, Outline, Rebuilder
from outflank.core.files.storage.migrations import upgrade_change, upgraded
from outflank.core.model.battle import Picture
from outflank.core.play.game.game import Game, Moment
from outflank.core.play.game.lines import Line

FORMAT = 2
MAGIC = b"Outflank autosave\n"
MOST_RECORDS = 50_000
_FRAME = struct.Struct("<cII")  # kind, length, CRC-32 of the data (begun from the kind)
_HEAD, _PICTURE, _STEP = b"H", b"P", b"S"

Node = tuple[int, Moment]  # the number of the moment before, or -1


class Origin(Struct, frozen=True, omit_defaults=True):
    """The saved battle that a game belongs to. It is known by digests, as no path is ever taken from a file."""

    place: str = ""
    content: str = ""


class State(Struct, frozen=True):
    """Where a game stands among the moments that have been written."""

    seed: int
    line: int
    cursor: int
    ends: tuple[tuple[int, int], ...]  # each line's number, and that of its last moment
    origin: Origin = Origin()


class _Head(Struct):
    format: int


class _Step(Struct):
    state: State
    parents: list[int]
    moments: list[Change]
    pictures: list[str]  # the names of those whose data came just before


class Recovered(NamedTuple):
    """A game as it was read from an autosave."""

    game: Game
    origin: Origin
    damage: str  # why it stops short of the file's end, if it does for any reason but a torn last record


def _record(kind: bytes, data: bytes) -> bytes:
    return _FRAME.pack(kind, len(data), zlib.crc32(data, kind[0])) + data


def beginning() -> bytes:
    """The first bytes of an autosave."""
    return MAGIC + _record(_HEAD, changes.encoded(_Head(FORMAT)))


@changes.in_bulk()
def step(nodes: Sequence[Node], fresh: range, state: State, album: Album) -> bytes:
    """The records that bring the file up to date."""
    known, made = len(album), []
    for number in fresh:
        parent, moment = nodes[number]
        made.append(changes.change_of(nodes[parent][1].battle if parent >= 0 else None, moment, album))
        if number % 20 == 19:
            time.sleep(0)  # lets the window's thread in, when there is a whole history to write
    pictures = list(islice(album, known, None))
    document = _Step(state, [nodes[number][0] for number in fresh], made, [each.name for each in pictures])
    return b"".join([*(_record(_PICTURE, each.data) for each in pictures), _record(_STEP, changes.encoded(document))])


def _records(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The kind and the data of each whole record."""
    at = len(MAGIC)
    while len(data) - at >= _FRAME.size:
        kind, length, checksum = _FRAME.unpack_from(data, at)
        start, at = at + _FRAME.size, at + _FRAME.size + length
        # A record that runs past the end was torn, unless others follow and so its length is what is wrong.
        if at > len(data) and data.find(b'{"state":', start + 1) < 0:
            return
        if not length or at > len(data) or zlib.crc32(record := data[start:at], kind[0]) != checksum:
            raise BadInput("a record fails its checksum")
        yield kind, record


@changes.in_bulk()
def read_journal(data: bytes) -> Recovered:
    """The game at its last step that is whole."""
    if not data.startswith(MAGIC):
        raise BadInput("this is not an autosave")
    records: list[tuple[bytes, bytes]] = []
    damage = ""
    try:
        records.extend(islice(_records(data), MOST_RECORDS + 1))
    except BadInput as error:
        damage = str(error)
    if not records or records[0][0] != _HEAD:
        raise BadInput("the autosave is damaged or cut short")
    format = check_format(changes.decoded(records[0][1], _Head).format, FORMAT)
    within(len(records), MOST_RECORDS, "records")
    steps = [record for kind, record in records if kind == _STEP]
    changes.check_size(sum(map(len, steps)), sum(map(changes.values_in, steps)))
    blobs = [record for kind, record in records if kind == _PICTURE]
    within(len(blobs), changes.MOST_PICTURES, "pictures")

    tree = _Tree(blobs, format)
    try:
        tree.grow(steps)
    except BadInput as error:
        damage = str(error)
    if tree.state is None:
        raise BadInput(f"the autosave is damaged or cut short{f' ({damage})' * bool(damage)}")
    return Recovered(upgraded(tree.game(tree.state), format), tree.state.origin, damage)


class _Tree:
    """The moments of an autosave as they are read, each with the one that it follows."""

    def __init__(self, blobs: list[bytes], format: int) -> None:
        self._blobs, self._format = blobs, format
        self._nodes: list[Node] = []
        self._lengths: list[int] = []  # of the line that ends at each
        self.state: State | None = None

    def grow(self, records: list[bytes]) -> None:
        """Adds the moments of some records, as far as the first that is bad."""
        steps, count = [], 0
        try:
            for record in records:
                count = changes.decoded(record, Outline).counted(count)
                steps.append(changes.decoded(record, _Step))
        finally:
            # What comes before a bad record is still good.
            changes.check_carried([change for each in steps for change in each.moments])
            pictures: list[Picture] = []
            rebuilder = Rebuilder(pictures)
            for each in steps:
                pictures += map(Picture, each.pictures, self._blobs[len(pictures) :])
                self._add(each, rebuilder)

    def _add(self, step: _Step, rebuilder: Rebuilder) -> None:
        nodes, state = self._nodes, step.state
        for parent, change in zip(step.parents, step.moments, strict=False):
            if not (0 <= parent < len(nodes) if nodes else parent == -1):
                raise BadInput("a moment follows one that is not there")
            upgrade_change(change, self._format)
            self._lengths.append(self._lengths[parent] + 1 if nodes else 1)
            nodes.append((parent, rebuilder.moment(nodes[parent][1].battle if nodes else None, change)))
        ends = dict(state.ends)
        if state.line not in ends or not all(
            0 < n <= MOST_IN_LINES and 0 <= end < len(nodes) for n, end in ends.items()
        ):
            raise BadInput("a line of play ends nowhere")
        if not 0 <= state.cursor < self._lengths[ends[state.line]]:
            raise BadInput("its cursor is outside its history")
        within(sum(self._lengths[end] for end in ends.values()), MOST_IN_LINES, "moments in all its lines")
        self.state = state

    def game(self, state: State) -> Game:
        """The game with the lines that a state names."""
        lines = {}
        for number, end in state.ends:
            moments = []
            while end >= 0:
                end, moment = self._nodes[end]
                moments.append(moment)
            lines[number] = moments[::-1]
        current = lines.pop(state.line)
        return Game(current, state.seed, state.cursor, state.line, [Line(*entry) for entry in lines.items()])
