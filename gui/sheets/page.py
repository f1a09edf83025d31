"""Sizes of paper, and finished pages."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QPageSize, QPainter

from outflank.gui.base import theme
from outflank.gui.paint import lettering
from outflank.gui.sheets.blocks import Block, Paint, Section, paginate
from outflank.gui.sheets.type import LABEL, SANS, load_fonts, put, shortened

MARGIN, FOOT = 36, 6


class Paper(NamedTuple):
    size: QPageSize.PageSizeId
    landscape: bool = False

    @property
    def points(self) -> tuple[int, int]:
        size = QPageSize.sizePoints(self.size)
        return (size.height(), size.width()) if self.landscape else (size.width(), size.height())

    @property
    def room(self) -> tuple[int, int]:
        """The space inside the margins."""
        return self.points[0] - 2 * MARGIN, self.points[1] - 2 * MARGIN - FOOT


PAPERS = {"a4": Paper(QPageSize.PageSizeId.A4), "letter": Paper(QPageSize.PageSizeId.Letter)}


class Printout(NamedTuple):
    title: str
    paper: Paper
    pages: list[Paint]  # each in points, from the corner of the paper


@contextmanager
def inked(painter: QPainter) -> Iterator[None]:
    """Have the board's painters use the colours and the font of paper."""
    load_fonts()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    with theme.on_paper(), lettering.set_in(SANS):
        yield
    painter.restore()


def paint_page(painter: QPainter, body: Block, paper: Paper, foot: str, folio: str) -> None:
    width, height = paper.room
    painter.translate(MARGIN, MARGIN)
    painter.save()
    painter.scale(*[height / max(height, body.height)] * 2)  # a block too tall for any page is reduced, never cut
    body.paint(painter)
    painter.restore()
    put(painter, 0, height + FOOT + 7, shortened(foot, LABEL, width - 60), LABEL)
    put(painter, width, height + FOOT + 7, folio, LABEL, align=1)


def printout(foot: str, paper: Paper, *parts: Iterable[Section]) -> Printout:
    """Lay out pages that have `foot` at the foot, and as their title. Each part begins a page."""
    bodies = [body for sections in parts for body in paginate(sections, *paper.room)]
    pages: list[Paint] = [
        partial(paint_page, body=body, paper=paper, foot=foot, folio=f"{number} of {len(bodies)}" * (len(bodies) > 1))
        for number, body in enumerate(bodies, 1)
    ]
    return Printout(foot, paper, pages)


def shortest(printouts: Iterable[Printout]) -> Printout:
    """The first of these printouts that has the fewest pages."""
    return min(printouts, key=lambda each: len(each.pages))
