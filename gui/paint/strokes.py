"""Small marks that the board's painters share. All work in squares."""

from collections.abc import Collection, Iterable

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from outflank.core.board.squares import Square
from outflank.core.model.figure import Figure
from outflank.gui.base.theme import AnyColour, qcolor


def pen(colour: AnyColour, width: float, dashes: tuple[float, float] | None = None) -> QPen:
    made = QPen(qcolor(colour), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    if dashes:
        made.setDashPattern(list(dashes))
    return made


def around(figure: Figure, margin: float = 0) -> QRectF:
    """A figure's squares, with a margin on every side."""
    return QRectF(*figure.at, figure.size, figure.size).adjusted(-margin, -margin, margin, margin)


def runs(squares: Iterable[Square]) -> list[QRectF]:
    """The squares as one rectangle for each unbroken stretch of a row."""
    found: list[list[int]] = []
    for y, x in sorted((y, x) for x, y in squares):
        if found and found[-1][1] == y and found[-1][0] + found[-1][2] == x:
            found[-1][2] += 1
        else:
            found.append([x, y, 1])
    return [QRectF(x, y, length, 1) for x, y, length in found]


def wash(painter: QPainter, squares: Iterable[Square], colour: QColor) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for run in runs(squares):
        painter.fillRect(run, colour)
    painter.restore()


def border(squares: Collection[Square]) -> list[QLineF]:
    inside, lines = set(squares), []
    for x, y in inside:
        for beyond, edge in (
            ((x, y - 1), (x, y, x + 1, y)),
            ((x, y + 1), (x, y + 1, x + 1, y + 1)),
            ((x - 1, y), (x, y, x, y + 1)),
            ((x + 1, y), (x + 1, y, x + 1, y + 1)),
        ):
            if beyond not in inside:
                lines.append(QLineF(*edge))
    return lines


def stroke(painter: QPainter, lines: list[QLineF], with_pen: QPen) -> None:
    if lines:
        painter.setPen(with_pen)
        painter.drawLines(lines)


def patch(painter: QPainter, squares: Collection[Square], fill: QColor, edge: QPen) -> None:
    wash(painter, squares, fill)
    stroke(painter, border(squares), edge)


def plate(painter: QPainter, at: Square, fill: QColor | None, edge: QPen | None = None, inset: float = 0.05) -> None:
    """Paint a rounded tile in one square."""
    painter.setPen(edge or QPen(Qt.PenStyle.NoPen))
    painter.setBrush(fill if fill is not None else Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(QRectF(at[0] + inset, at[1] + inset, 1 - 2 * inset, 1 - 2 * inset), 0.1, 0.1)


def hatching(area: QRectF, gap: float) -> list[QLineF]:
    """Diagonals that line up from one area to the next."""
    left, top, right, bottom = area.left(), area.top(), area.right(), area.bottom()
    lines = []
    for number in range(int((left + top) / gap) + 1, int((right + bottom) / gap) + 1):
        across = number * gap
        start, end = max(left, across - bottom), min(right, across - top)
        lines.append(QLineF(start, across - start, end, across - end))
    return lines
