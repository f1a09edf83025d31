"""A sheet is a list of blocks, each of which stays whole on one page. Everything is measured in points."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter

from outflank.gui import lettering
from outflank.gui.board.strokes import pen, stroke

BLACK, GREY = "#000000", "#444444"
LEADING = 1.3


class Block(NamedTuple):
    height: float
    paint: Callable[[QPainter], None]  # with the origin at its top left
    keep_with_next: bool = False
    heading: tuple["Block", ...] = ()  # repeated above it if it opens a page


def space(height: float) -> Block:
    return Block(height, lambda _: None)


def text_blocks(
    text: str, size: float, room: float, colour: str = BLACK, bold: bool = False, left: float = 0
) -> list[Block]:
    def line(words: str) -> Block:
        middle = size * LEADING / 2
        return Block(
            2 * middle,
            lambda painter: lettering.write(painter, left, middle, words, size, colour, bold=bold, anchor="left"),
        )

    return [line(words) for words in lettering.wrapped(text, size, room, bold)]


def rule(painter: QPainter, y: float, width: float, weight: float, colour: str = BLACK) -> None:
    stroke(painter, [QLineF(0, y, width, y)], pen(colour, weight))


def paginate(blocks: list[Block], height: float) -> list[list[Block]]:
    pages: list[list[Block]] = [[]]
    used = 0.0
    for number, block in enumerate(blocks):
        last = next((n for n in range(number, len(blocks)) if not blocks[n].keep_with_next), number)
        together = sum(each.height for each in blocks[number : last + 1])
        if pages[-1] and used + (together if together <= height else block.height) > height + 0.01:
            pages.append(list(block.heading))
            used = sum(each.height for each in block.heading)
        pages[-1].append(block)
        used += block.height
    return pages
