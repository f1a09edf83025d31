"""The map at one inch a square, over as many pages as it takes. It lies on the table, so it shows no secrets."""

from functools import partial

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from outflank.core.board.squares import square_name
from outflank.core.report.tiling import Tiling, tiled
from outflank.gui.paint.strokes import pen, stroke
from outflank.gui.sheets.blocks import BLACK, GREY, WHITE, Block, Paint, height_of, joined
from outflank.gui.sheets.mask import WALL
from outflank.gui.sheets.page import Paper, Printout, paint_page
from outflank.gui.sheets.plan import RULER, PrintedMap, ground_symbols, key, paint_rulers
from outflank.gui.sheets.type import BODY, CELL, HEADLINE, LABEL, masthead, put, text

INCH, CENTIMETRE = 72, 72 / 2.54
OVERLAP = 0.25  # squares repeated from the next page, on the right and below
_EDGE = 18  # what a printer may be unable to reach
_LABELS, _FOOT = 20, 36
_GRID = "#8c8c8c"  # dark enough to count squares by across a table
_TITLE = "Map"  # the encounter's own is the referee's
_JOINING = (
    "Print at 100%, not “fit to page”, and check a page’s ruler. Trim each page along the marks at its top and left. "
    "Starting from page 1, lay it over the strip at the edge of the page before, and tape them."
)


def _tiling(plan: PrintedMap, paper: Paper) -> Tiling:
    width, height = (side - 2 * _EDGE - _LABELS - OVERLAP * INCH for side in paper.points)
    return tiled(plan.scene.floor, plan.area, int(width // INCH), int((height - _FOOT) // INCH), plan.explored)


def map_sheet(plan: PrintedMap, paper: Paper) -> Printout:
    """Lay out the map's pages, upright or on its side, whichever takes fewer pages."""
    ways = [(way, _tiling(plan, way)) for way in (paper, paper._replace(landscape=True))]
    paper, tiling = min(ways, key=lambda way: len(way[1].pages))
    pages: list[Paint] = [partial(_paint_tile, plan=plan, paper=paper, tiling=tiling, at=at) for at in tiling.pages]
    if len(pages) > 1:
        pages.append(partial(paint_page, body=_guide(plan, paper, tiling), paper=paper, foot=_TITLE, folio=""))
    return Printout(_TITLE, paper, pages)


def _paint_tile(painter: QPainter, plan: PrintedMap, paper: Paper, tiling: Tiling, at: tuple[int, int]) -> None:
    area, (column, row) = tiling.area_of(*at), at
    left, top, across, down = area
    east, south = tiling.pages.get((column + 1, row)), tiling.pages.get((column, row + 1))
    full_width, full_height = (tiling.across + OVERLAP) * INCH, (tiling.down + OVERLAP) * INCH
    painter.translate(
        (paper.points[0] - full_width + _LABELS) / 2, (paper.points[1] - full_height - _FOOT + _LABELS) / 2
    )

    painter.save()
    painter.scale(INCH, INCH)
    painter.translate(-left, -top)
    shown = QRectF(*area).adjusted(0, 0, OVERLAP if east else WALL, OVERLAP if south else WALL)
    painter.setClipRect(shown.adjusted(-WALL * (not column), -WALL * (not row), 0, 0))
    plan._replace(inks=plan.inks._replace(grid=_GRID)).paint(painter, shown, INCH * 0.6)
    painter.restore()

    paint_rulers(painter, area, INCH, WALL * INCH)
    _paint_marks(painter, across * INCH, down * INCH, east, south)
    painter.translate(0, full_height + _FOOT - 17)
    _paint_check_ruler(painter)
    span = f"{square_name((left, top))} to {square_name((left + across - 1, top + down - 1))}"
    put(painter, full_width, 0, f"Page {tiling.pages[at]} of {len(tiling.pages)}", CELL.strong, align=1)
    put(painter, full_width, 10, f"{_TITLE} · {span}", LABEL, align=1)


def _paint_marks(painter: QPainter, width: float, height: float, east: int | None, south: int | None) -> None:
    """Mark where to trim this page, and where the edges of the next ones go."""
    strip = OVERLAP * INCH
    right, bottom = width + (strip if east else WALL * INCH), height + (strip if south else WALL * INCH)
    marks = [QLineF(x, y, x, y + 6) for x in (0, width) for y in (-17, bottom + 2)]
    marks += [QLineF(x, y, x + 6, y) for y in (0, height) for x in (-17, right + 2)]
    stroke(painter, marks, pen(BLACK, 0.4))
    for page, x, y, turn in ((east, width + strip / 2, INCH / 2, 90), (south, INCH / 2, height + strip / 2, 0)):
        if page:
            painter.save()
            painter.translate(x, y)
            painter.rotate(turn)
            painter.fillRect(QRectF(-28, -5, 56, 10), QColor(WHITE))
            put(painter, 0, 0, f"under page {page}", LABEL, align=0.5)
            painter.restore()


def _paint_check_ruler(painter: QPainter) -> None:
    ticks = [QLineF(0, 5, 4 * INCH, 5)]
    ticks += [QLineF(n * INCH / 4, 5, n * INCH / 4, 2.5 if n % 4 else -2) for n in range(17)]
    ticks += [QLineF(n * CENTIMETRE, 5, n * CENTIMETRE, 9 if n % 5 else 12) for n in range(11)]
    stroke(painter, ticks, pen(BLACK, 0.4))
    put(painter, 4 * INCH + 4, 0, "4 inches", LABEL)
    put(painter, 4 * INCH + 4, 10, "10 cm", LABEL)


def _guide(plan: PrintedMap, paper: Paper, tiling: Tiling) -> Block:
    """Lay out a diagram of how the pages fit together."""
    (width, height), (_, _, across, down) = paper.room, tiling.area
    size = f"One inch to the 5 ft square · {across} by {down} inches · {len(tiling.pages)} pages"
    above = [
        *masthead(_TITLE, size, width),
        Block(8),
        *text(_JOINING, BODY, min(width, 520)),
        Block(8),
    ]
    legend = key(ground_symbols(plan.scene, False), [], width)
    room = height - height_of([*above, *legend]) - RULER - 6
    scale = min((width - RULER) / across, room / down, INCH / 2)

    def paint_pages(painter: QPainter, *, scale: float) -> None:
        for at, number in tiling.pages.items():
            tile = QRectF(*tiling.area_of(*at))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(pen(GREY, 0.8 / scale, (5, 4)))
            painter.drawRect(tile)
            painter.save()
            painter.translate(tile.center())
            painter.scale(*[min(1, max(0.72, scale / 7)) / scale] * 2)
            painter.setBrush(QColor(WHITE))
            painter.setPen(pen(BLACK, 0.6))
            painter.drawEllipse(QRectF(-10, -10, 20, 20))
            put(painter, 0, 0, str(number), HEADLINE._replace(size=10), align=0.5)
            painter.restore()

    return joined((0, [*above, plan._replace(over=paint_pages).block(scale), Block(4), *legend]))
