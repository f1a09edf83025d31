"""Tables, ruled as in a book: above, under the heads and below, and never down."""

from collections.abc import Sequence
from itertools import accumulate

from outflank.core.report.prose import Table
from outflank.gui.sheets.blocks import PALE, Block, beside, kept, rule, whole_if_short
from outflank.gui.sheets.type import CELL, FINE, LABEL, Style, heading, text, width_of

_LEAST_GAP, _MOST_GAP = 6, 18  # between columns


def _columns(table: Table, room: float) -> list[tuple[float, float]]:
    """The left edge and the width of each column.

    Narrow ones get all that they need, and the wide ones share the rest.
    """
    rows = [row for row in (*table.rows, table.total) if len(row) > 1]
    needs = [
        max([width_of(name, LABEL), *(width_of(row[place], CELL.strong) for row in rows)]) + 0.5
        for place, name in enumerate(table.columns)
    ]
    gaps = len(needs) - 1
    gap = max(_LEAST_GAP, min(_MOST_GAP, (room - sum(needs)) / gaps))
    widths, left = needs[:], room - gap * gaps
    for done, place in enumerate(sorted(range(len(needs)), key=needs.__getitem__)):
        widths[place] = min(needs[place], left / (len(needs) - done))
        left -= widths[place]
    widths[max((place for place in range(len(needs)) if place not in table.numbers), key=needs.__getitem__)] += left
    return list(zip(accumulate((width + gap for width in widths), initial=0.0), widths, strict=False))


def _grid(table: Table, room: float) -> list[Block]:
    columns = _columns(table, room)

    def row(cells: Sequence[str], style: Style) -> list[Block]:
        placed = enumerate(zip(cells, columns, strict=True))
        return beside(*((left, text(cell, style, width, n in table.numbers)) for n, (cell, (left, width)) in placed))

    head = kept(row(table.columns, LABEL))
    body: list[Block] = []
    for cells in table.rows:
        if len(cells) == 1:
            body += kept([Block(2), *text(cells[0], CELL.strong, room)])
        else:
            body += [*kept([rule(room, 0.25, PALE, above=0.6, below=0.6)]), *row(cells, CELL)]
    if table.total:
        body[-1:] = [*kept([body[-1], rule(room, 0.5, above=0.6, below=0.8)]), *row(table.total, CELL.strong)]
    return [*head, *(block._replace(heading=tuple(head)) for block in body)]


def table_blocks(table: Table, room: float) -> list[Block]:
    blocks = [*heading(table.title, room), *(_grid(table, room) if table.rows else [])]
    if table.note:
        blocks[-1:] = [*kept([blocks[-1], Block(2 * bool(table.rows))]), *text(table.note, FINE, room)]
    return whole_if_short(blocks)
