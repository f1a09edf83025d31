"""The encounter summary laid out in black and white: title, map, stat lines and the modifiers in force."""

from itertools import accumulate
from math import ceil

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter

from outflank.core.engine.scene import Scene
from outflank.core.model.figure import Figure
from outflank.core.report.summary import COLUMNS, StatLine, Summary, summary
from outflank.gui import lettering
from outflank.gui.board import tokens
from outflank.gui.board.strokes import pen, stroke
from outflank.gui.sheets.blocks import BLACK, GREY, Block, rule, space, text_blocks
from outflank.gui.sheets.plan import map_block, paint_token_at

SMALLEST_MAP, ROOMY_MAP = 150, 340
TEXT, FINE = 7.6, 6.5
BOX, BOXES_A_ROW, MOST_BOXES = 6.2, 20, 200
_LINE = 10
_WIDTHS = (18, 92, 68, 84, 30, 78)  # the token, the name, and COLUMNS; the boxes have the rest
_LEFTS = (0, *accumulate(_WIDTHS))


def summary_blocks(scene: Scene, width: float, height: float) -> list[Block]:
    says = summary(scene)
    head = [*text_blocks(says.title, 17, width, bold=True), *text_blocks(says.subtitle, 8, width, GREY), space(3)]
    head += [*text_blocks(says.notes, 8, width), *text_blocks("\n".join(says.goals), 8, width, bold=True), space(4)]
    rest = [*_roster(scene, says, width), *_modifiers(says.modifiers, width)]
    # The map takes whatever the first page has left, unless that would make it too small to use.
    left = height - sum(block.height for block in (*head, *rest))
    return [*head, map_block(scene, width, left if left >= SMALLEST_MAP else ROOMY_MAP), *rest]


def _heading(text: str, width: float, columns: tuple[str, ...] = ()) -> list[Block]:
    *above, last = lettering.wrapped(text, 8.5, _LEFTS[2] - 4 if columns else width, True)
    if above:  # too long to share its line with the columns
        return [
            *(each._replace(keep_with_next=True) for each in text_blocks(text, 8.5, width, bold=True)),
            *_heading(" ", width, columns),
        ]

    def paint(painter: QPainter) -> None:
        lettering.write(painter, 0, 8.5, last, 8.5, BLACK, bold=True, anchor="left")
        for left, name in zip(_LEFTS[2:], columns, strict=False):
            lettering.write(painter, left, 9, name, FINE, GREY, anchor="left")
        rule(painter, 14.5, width, 0.8)

    return [Block(16, paint, keep_with_next=True)]


def _roster(scene: Scene, says: Summary, width: float) -> list[Block]:
    blocks = []
    for heading, lines in says.sides.items():
        head = _heading(heading, width, (*COLUMNS, "Hit points"))
        blocks += head
        for line in lines:
            parts = _figure(line, scene.remembered(tokens.looks).get(line.figure.id), width)
            blocks += [part._replace(heading=tuple(head)) for part in parts]
    foot = "Defence is front/flank/rear where they differ. Saves are poison/wands/paralysis/breath/spells."
    return [*blocks, space(1), *text_blocks(foot, FINE, width, GREY)] if blocks else []


def _figure(line: StatLine, look: tokens.Look | None, width: float) -> list[Block]:
    figure = line.figure
    cells = [
        lettering.wrapped(text, TEXT, room - 4, bold=not place)
        for place, (text, room) in enumerate(zip((figure.name, *line.cells), _WIDTHS[1:], strict=True))
    ]
    details = text_blocks(line.details, FINE, _LEFTS[-1] - _LEFTS[1] - 4, GREY, left=_LEFTS[1])
    lines = _LINE * max(map(len, cells))
    boxes = ceil(min(figure.max_hp, MOST_BOXES) / BOXES_A_ROW) * (BOX + 1.5) + 3 + _LINE * (figure.max_hp > MOST_BOXES)

    def paint(painter: QPainter) -> None:
        if look:
            paint_token_at(painter, look._replace(size=1, facing=0, health=1), 7, 10.5, 15)
        for place, rows in enumerate(cells):
            for number, text in enumerate(rows):
                lettering.write(
                    painter, _LEFTS[place + 1], 6 + _LINE * number, text, TEXT, BLACK, bold=not place, anchor="left"
                )
        _paint_boxes(painter, figure)

    # The boxes hang down beside the details, so those lines stay on the same page.
    beside = max(2, ceil((boxes - lines) / details[0].height))
    below = max(1.5, boxes - lines - 1 - sum(block.height for block in details))
    kept = [
        block._replace(keep_with_next=number < beside or number == len(details) - 1)
        for number, block in enumerate(details)
    ]
    return [
        Block(lines + 1, paint, True),
        *kept,
        Block(below, lambda painter: rule(painter, below, width, 0.25, "#999999")),
    ]


def _paint_boxes(painter: QPainter, figure: Figure) -> None:
    """In fives, with those already lost struck through."""
    left, shown = _LEFTS[-1] + 17, min(figure.max_hp, MOST_BOXES)
    lettering.write(painter, left - 3, 6, str(figure.hp), TEXT, BLACK, bold=True, anchor="right")
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for number in range(shown):
        row, place = divmod(number, BOXES_A_ROW)
        box = QRectF(left + place * BOX + place // 5 * 2.5, 3 + row * (BOX + 1.5), BOX, BOX)
        painter.setPen(pen(BLACK, 0.4))
        painter.drawRect(box)
        if number >= figure.hp:
            stroke(
                painter,
                [QLineF(box.topLeft(), box.bottomRight()), QLineF(box.bottomLeft(), box.topRight())],
                pen(BLACK, 0.4),
            )
    if figure.max_hp > shown:
        under = 8 + shown / BOXES_A_ROW * (BOX + 1.5)
        lettering.write(painter, left, under, f"and {figure.max_hp - shown} more", FINE, GREY, anchor="left")


def _modifiers(packets: dict[str, list[str]], width: float) -> list[Block]:
    """Each packet's name, then its modifiers run on, breaking between them where it can."""
    blocks, left = [space(2), *_heading("Modifiers in force", width)], 76
    for title, entries in packets.items():
        lines: list[str] = []
        for entry in entries:
            if lines and lettering.width(joined := f"{lines[-1]}  •  {entry}", FINE) <= width - left:
                lines[-1] = joined
            else:
                lines.append(entry)
        first, *rest = text_blocks("\n".join(lines), FINE, width - left + 1, left=left)
        blocks += [_titled(first, title), *rest, space(1.2)]
    return blocks[:-1]


def _titled(line: Block, title: str) -> Block:
    def paint(painter: QPainter) -> None:
        lettering.write(painter, 0, line.height / 2, title, FINE, BLACK, bold=True, anchor="left")
        line.paint(painter)

    return line._replace(paint=paint)
