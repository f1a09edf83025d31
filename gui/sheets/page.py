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


class Bookmark(NamedTuple):
    title: str
    page: int  # from 0
    down: float  # points from the top of the paper


class Printout(NamedTuple):
    title: str
    paper: Paper
    pages: list[Paint]  # each in points, from the corner of the paper
    bookmarks: tuple[Bookmark, ...] = ()

    def only(self, pages: list[int]) -> "Printout":
        """The pages with these indices, and their bookmarks."""
        marks = tuple(each._replace(page=pages.index(each.page)) for each in self.bookmarks if each.page in pages)
        return self._replace(pages=[self.pages[index] for index in pages], bookmarks=marks)


@contextmanager
def inked(painter: QPainter) -> Iterator[None]:
    """Have the board's painters use the colours and the font of paper."""
    load_fonts()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    with theme.on_paper(), lettering.set_in(SANS):
        yield
    painter.restore()


def paint_page(painter: QPainter, body: Block, paper: Paper, foot: str, folio: str, zoom: float = 1) -> None:
    width, height = paper.room
    painter.translate(MARGIN, MARGIN)
    painter.save()
    painter.scale(*[min(zoom, height / max(1, body.height))] * 2)  # a block too tall for any page is reduced, never cut
    body.paint(painter)
    painter.restore()
    put(painter, 0, height + FOOT + 7, shortened(foot, LABEL, width - 60), LABEL)
    put(painter, width, height + FOOT + 7, folio, LABEL, align=1)


def printout(foot: str, paper: Paper, *parts: Iterable[Section], zoom: float = 1) -> Printout:
    """Lay out pages that have `foot` at the foot, and as their title. Each part begins a page.

    With `zoom`, they are printed so many times larger, and so must have been set that much narrower.
    """
    bodies = [body for sections in parts for body in paginate(sections, *(side / zoom for side in paper.room))]
    page = partial(paint_page, paper=paper, foot=foot, zoom=zoom)
    pages: list[Paint] = [
        partial(page, body=body, folio=f"{number} of {len(bodies)}" * (len(bodies) > 1))
        for number, body in enumerate(bodies, 1)
    ]
    marks = (
        Bookmark(title, n, MARGIN + zoom * down) for n, body in enumerate(bodies) for title, down in body.bookmarks
    )
    return Printout(foot, paper, pages, tuple(marks))
