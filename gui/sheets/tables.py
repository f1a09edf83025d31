"""Tables, with a bold head and every second row shaded."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

from outflank.core.report.prose import Table
from outflank.gui.sheets.blocks import STRIPE, Block, beside, height_of, joined, kept, rule, shaded, whole_if_short
from outflank.gui.sheets.type import CELL, FINE, LABEL, Style, heading, text, width_of

_LEAST_GAP, _MOST_GAP = 6, 18  # between columns
_EDGE = 2.5  # between a row's shading and its first and last cells

Column = tuple[float, float, float]  # its left edge, its width, and its alignment from 0 for left to 1 for right


def _columns(table: Table, room: float) -> list[Column]:
    """Narrow columns get all that they need, and the wide ones share the rest."""
    rows, room = [row for row in (*table.rows, table.total) if len(row) > 1], room - 2 * _EDGE
    needs = [
        max([width_of(name, LABEL.strong), *(width_of(row[place], CELL.strong) for row in rows)]) + 0.5
        for place, name in enumerate(table.columns)
    ]
    gaps = len(needs) - 1
    gap = max(_LEAST_GAP, min(_MOST_GAP, (room - sum(needs)) / gaps))
    widths, left = needs[:], room - gap * gaps
    for done, place in enumerate(sorted(range(len(needs)), key=needs.__getitem__)):
        widths[place] = min(needs[place], left / (len(needs) - done))
        left -= widths[place]
    widths[max((place for place in range(len(needs)) if place not in table.numbers), key=needs.__getitem__)] += left
    lefts = accumulate((width + gap for width in widths), initial=_EDGE)
    return [(x, width, place in table.numbers) for place, (x, width) in enumerate(zip(lefts, widths, strict=False))]


def _row(cells: Sequence[str], columns: Sequence[Column], styles: Sequence[Style]) -> list[Block]:
    """Lay out a row. The last of `styles` serves for any further cells."""
    placed = enumerate(zip(cells, columns, strict=True))
    lines = beside(
        *((x, text(cell, styles[min(n, len(styles) - 1)], width, align)) for n, (cell, (x, width, align)) in placed)
    )
    return (
        [joined((0, [Block(0.7), *lines, Block(0.7)]))._replace(keep_with_next=False)]
        if height_of(lines) < 80
        else lines
    )


def _striped(rows: Iterable[list[Block]], room: float) -> list[Block]:
    return [block for n, row in enumerate(rows, 1) for block in (shaded(row, room, STRIPE) if n % 2 == 0 else row)]


def _headed(head: list[Block], body: list[Block], room: float) -> list[Block]:
    head = kept([*head, rule(room, 0.5, above=0.2, below=0.3)])
    return [*head, *(block._replace(heading=tuple(head)) for block in body)]


def _grid(table: Table, room: float) -> list[Block]:
    columns = _columns(table, room)
    rows = (
        _row(cells, columns, [CELL]) if len(cells) > 1 else kept(_row(cells, [(_EDGE, room, 0)], [CELL.strong]))
        for cells in table.rows
    )
    body = _striped(rows, room)
    if table.total:
        body[-1:] = [*kept([body[-1], rule(room, 0.5, below=0.4)]), *_row(table.total, columns, [CELL.strong])]
    return _headed(_row(table.columns, columns, [LABEL.strong]), body, room)


def _with_note(blocks: list[Block], table: Table, room: float) -> list[Block]:
    if table.note:
        blocks[-1:] = [*kept([*blocks[-1:], Block(2 * bool(table.rows))]), *text(table.note, FINE, room)]
    return blocks


def table_blocks(table: Table, room: float) -> list[Block]:
    blocks = [*heading(table.title, room), *(_grid(table, room) if table.rows else [])]
    return whole_if_short(_with_note(blocks, table, room))


def matrix(table: Table, room: float, style: Style = FINE) -> list[Block]:
    """Lay out a table of short numbers in even columns. If they are too many, the rest go in further tables."""
    count, blocks = len(table.columns) - 1, list[Block]()
    words = (word for name in table.columns[1:] for word in name.split())
    least = max(width_of(cell, style) for row in table.rows for cell in row[1:]) + 4
    least = max(least, min(50, max(width_of(word, LABEL.strong) for word in words) + 3))
    names = max(width_of(each, style.strong) for each in (table.columns[0], *(row[0] for row in table.rows))) + 4
    parts = -(-count // max(1, int((room - _EDGE - min(names, 0.28 * room)) // least)))
    abreast = -(-count // parts)
    wide = max(least, min(130, (room - _EDGE - min(names, 0.45 * room)) / abreast))
    left = room - wide * abreast
    for first in range(1, count + 1, abreast):
        head, *rows = ((row[0], *row[first : first + abreast]) for row in (table.columns, *table.rows))
        columns = [(_EDGE, left - _EDGE, 0.0), *((left + n * wide + 1, wide - 2, 0.5) for n in range(len(head) - 1))]
        body = _striped((_row(cells, columns, [style]) for cells in rows), room)
        blocks += [Block(4), *whole_if_short(_headed(_row(head, columns, [LABEL.strong]), body, room), 160)]
    return _with_note(blocks[1:], table, room)


def pairs(rows: Sequence[tuple[str, str]], room: float, style: Style = FINE, share: float = 0.37) -> list[Block]:
    """Lay out a table that has no head: a name in bold, in at most `share` of the width, and what it comes to."""
    left = min(share * room, max((width_of(name, style.strong) for name, _ in rows), default=0) + 6) + _EDGE
    columns = [(_EDGE, left - _EDGE - 4, 0.0), (left, room - left - _EDGE, 0.0)]
    return _striped((_row(cells, columns, [style.strong, style]) for cells in rows), room)
