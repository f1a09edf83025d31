"""A sheet is made of blocks, each of which stays whole on one page. Everything is measured in points."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter

from outflank.gui.paint.strokes import pen, stroke

BLACK, GREY, PALE, WHITE = "#000000", "#404040", "#a6a6a6", "#ffffff"
BAND, STRIPE = "#dcdcdc", "#f0f0f0"
GUTTER, SECTIONS_APART = 16, 10
_SLACK = 0.01
_STUB = 90  # columns shorter than this are not worth beginning at the foot of a page

Paint = Callable[[QPainter], None]


def _nothing(_: QPainter) -> None:
    pass


class Block(NamedTuple):
    height: float
    paint: Paint = _nothing  # with the origin at its top left; a mere space is dropped at the top of a page
    keep_with_next: bool = False
    heading: tuple["Block", ...] = ()  # repeated above it if it opens a page
    bookmarks: tuple[tuple[str, float], ...] = ()  # each with how far down it is


class Section(NamedTuple):
    blocks: Sequence[Block]
    columns: int = 1
    head: Sequence[Block] = ()  # across all the columns, and never left at the foot of a page


def column_width(width: float, columns: int) -> float:
    return (width - GUTTER * (columns - 1)) / columns


def height_of(blocks: Iterable[Block]) -> float:
    return sum(block.height for block in blocks)


def kept(blocks: Iterable[Block]) -> list[Block]:
    return [block._replace(keep_with_next=True) for block in blocks]


def whole_if_short(blocks: list[Block], short: float = 280) -> list[Block]:
    return [*kept(blocks[:-1]), *blocks[-1:]] if height_of(blocks) <= short else blocks


def bookmarked(title: str, blocks: Sequence[Block]) -> list[Block]:
    """The blocks, with a PDF's bookmark at the top of the first."""
    return [blocks[0]._replace(bookmarks=((title, 0),)), *blocks[1:]]


def shaded(blocks: Iterable[Block], width: float, colour: str) -> list[Block]:
    """The blocks on a ground of grey."""

    def paint(painter: QPainter, block: Block) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # or a seam would show between two
        painter.fillRect(QRectF(0, 0, width, block.height), QColor(colour))
        painter.restore()
        block.paint(painter)

    return [each._replace(paint=partial(paint, block=each)) for each in blocks]


def rule(width: float, weight: float, colour: str = BLACK, above: float = 0, below: float = 0) -> Block:
    return Block(above + below, lambda painter: stroke(painter, [QLineF(0, above, width, above)], pen(colour, weight)))


def _together(placed: list[tuple[float, float, Block]], height: float) -> Block:
    def paint(painter: QPainter) -> None:
        for x, y, block in placed:
            painter.save()
            painter.translate(x, y)
            block.paint(painter)
            painter.restore()

    keep = any(block.keep_with_next for _, y, block in placed if y + block.height > height - 1)
    marks = tuple((title, y + down) for _, y, block in placed for title, down in block.bookmarks)
    return Block(height, paint, keep, bookmarks=marks)


def _placed(columns: Iterable[tuple[float, Sequence[Block]]]) -> list[tuple[float, float, Block]]:
    placed = []
    for left, blocks in columns:
        top = 0.0
        for block in blocks:
            placed.append((left, top, block))
            top += block.height
    return placed


def joined(*columns: tuple[float, Sequence[Block]]) -> Block:
    """Set columns side by side, each with its left edge, as one block."""
    return _together(_placed(columns), max(height_of(blocks) for _, blocks in columns))


def beside(*columns: tuple[float, Sequence[Block]]) -> list[Block]:
    """Set columns side by side, which a page may cut wherever it cuts no block of theirs."""
    slices: list[Block] = []
    members: list[tuple[float, float, Block]] = []
    top = bottom = 0.0
    for x, y, block in sorted(_placed(columns), key=lambda each: each[1]):
        if members and y > bottom - _SLACK:
            slices.append(_together(members, bottom - top))
            members, top = [], y
        members.append((x, y - top, block))
        bottom = max(bottom, y + block.height)
    return [*slices, _together(members, bottom - top)] if members else []


def packed(items: Iterable[tuple[float, Block]], room: float, apart: float) -> list[Block]:
    """Set blocks of the given widths one after another, in as many rows as they need."""
    rows: list[list[tuple[float, list[Block]]]] = []
    x = room
    for wide, block in items:
        if not rows or x + wide > room + _SLACK:
            rows.append([])
            x = 0
        rows[-1].append((x, [block]))
        x += wide + apart
    return [joined(*row) for row in rows]


def _take(blocks: Sequence[Block], start: int, room: float, must: bool) -> tuple[list[Block], int]:
    """Split blocks into as many as fit from `start`, and where the rest begin.

    With `must` it takes some, however badly they break.
    """
    while start < len(blocks) and blocks[start].paint is _nothing:
        start += 1
    if start == len(blocks):
        return [], start
    used, end, last_break = height_of(blocks[start].heading), start, start
    while end < len(blocks) and used + blocks[end].height <= room + _SLACK:
        used += blocks[end].height
        end += 1
        if end == len(blocks) or not blocks[end - 1].keep_with_next:
            last_break = end
    if last_break == start and must:
        last_break = max(end, start + 1)
    return ([*blocks[start].heading, *blocks[start:last_break]] if last_break > start else []), last_break


def _fill(section: Section, start: int, room: float, must: bool) -> tuple[list[list[Block]], int]:
    columns = []
    for _ in range(section.columns):
        column, start = _take(section.blocks, start, room, must)
        columns.append(column)
    return columns, start


def _part(section: Section, start: int, width: float, room: float, must: bool) -> tuple[Block, int]:
    """As much of a section as one page has room for. Its last columns are levelled."""
    columns, end = _fill(section, start, room, must)
    low, high = 0.0, max(map(height_of, columns))
    while section.columns > 1 and end == len(section.blocks) and high - low > 1:
        middle = (low + high) / 2
        shorter, reached = _fill(section, start, middle, False)
        columns, low, high = (shorter, low, middle) if reached == end else (columns, middle, high)
    step = column_width(width, section.columns) + GUTTER
    return joined(*((number * step, column) for number, column in enumerate(columns))), end


def paginate(sections: Iterable[Section], width: float, height: float) -> list[Block]:
    """Lay out the sections as one block for each page."""
    pages: list[list[Block]] = [[]]
    for section in sections:
        start, head = 0, list(section.head)
        while start < len(section.blocks):
            above = [*pages[-1], Block(SECTIONS_APART), *head] if pages[-1] else head
            part, end = _part(section, start, width, height - height_of(above), not pages[-1])
            if pages[-1] and section.columns > 1 and end < len(section.blocks) and part.height < _STUB:
                end = start
            elif part.height:
                pages[-1], head = [*above, part], []
            if (start := end) < len(section.blocks):
                pages.append([])
    return [joined((0, page)) for page in pages if page or len(pages) == 1]
