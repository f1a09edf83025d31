"""Ruled lines of a card. They are painted, not built from labels, because they change with every hover."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate

from PySide6.QtCore import QPointF, QRect, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QResizeEvent

from outflank.core.report.cards import Row
from outflank.gui.base import glyphs, theme
from outflank.gui.base.theme import Colour, qcolor
from outflank.gui.base.words import tooltip
from outflank.gui.session.controller import Controller
from outflank.gui.widgets.tooltip_widget import TooltipWidget

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
WRAPPED = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
SMALL = 0.88


def styled(font: QFont, scale: float = 1, bold: bool = False) -> QFont:
    made = QFont(font)
    made.setPointSizeF(font.pointSizeF() * scale)
    made.setBold(bold)
    return made


def put_text(
    painter: QPainter, rect: QRect, text: str, font: QFont, colour: Colour, align: Qt.AlignmentFlag = LEFT
) -> int:
    """Draw one line, cut short if it must be. Returns its width."""
    painter.setFont(font)
    painter.setPen(qcolor(colour))
    metrics = painter.fontMetrics()
    width = metrics.horizontalAdvance(text)
    if width > rect.width():
        text, width = metrics.elidedText(text, Qt.TextElideMode.ElideRight, rect.width()), rect.width()
    painter.drawText(rect, align | Qt.TextFlag.TextSingleLine, text)
    return width


class CardRows(TooltipWidget):
    """Rows of a label and a value. A row may also have boxes to tick, a wrapped note, or a few labelled cells."""

    pressed = Signal(object, int)  # a row's key, and the number of the box or the cell

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.rows: Sequence[Row] = ()
        self._tops = [0]
        self.setFixedHeight(0)
        self.setMouseTracking(True)

    def show_rows(self, rows: Sequence[Row]) -> None:
        if list(rows) != list(self.rows):
            self.rows = rows
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.oldSize().width() != self.width():
            self._fit()

    @property
    def _pitch(self) -> int:
        return self.fontMetrics().height() + 6

    @property
    def _indent(self) -> int:
        return 12 * any(row.heading for row in self.rows)

    def _fit(self) -> None:
        small, room = QFontMetrics(styled(self.font(), SMALL)), QRect(0, 0, self.width() - self._indent, 0)
        heights = (
            (self._pitch if row.label else 0)
            + (small.boundingRect(room, WRAPPED, row.note).height() + 4 if row.note else 0)
            + (small.height() + self._pitch if row.cells else 0)
            for row in self.rows
        )
        self._tops = [0, *accumulate(heights)]
        self.setFixedHeight(self._tops[-1])
        self.update()

    def line(self, number: int) -> QRect:
        return QRect(0, self._tops[number], self.width(), self._tops[number + 1] - self._tops[number])

    def parts(self, number: int) -> list[QRect]:
        """Where a row's boxes or cells are."""
        row, rect, pitch = self.rows[number], self.line(number), self._pitch
        if row.cells:
            width = rect.width() // len(row.cells)
            rect.setTop(rect.top() + pitch * bool(row.label))
            return [QRect(n * width, rect.top(), width, rect.height()) for n in range(len(row.cells))]
        step = pitch - 4
        return [QRect(rect.width() - n * step, rect.top(), step, pitch) for n in range(len(row.boxes), 0, -1)]

    def _number_at(self, pixel: QPointF) -> int:
        return max(0, min(bisect(self._tops, pixel.y()), len(self.rows)) - 1)

    def _part_at(self, pixel: QPointF) -> tuple[tuple[str, int], int] | None:
        number = self._number_at(pixel)
        if not (self.rows and (key := self.rows[number].key)):
            return None
        return next(((key, n) for n, rect in enumerate(self.parts(number)) if rect.contains(pixel.toPoint())), None)

    def about(self, number: int) -> str:
        row = self.rows[number]
        click = "Click a box to spend one, or to take it back." if row.boxes else "Click one to roll it."
        lines = f"{row.label} {row.value}".strip(), row.hint, click * bool(row.key)
        return tooltip(self._controller.scene.rules, row.rules, "\n".join(filter(None, lines)))

    def explanation(self, pixel: QPointF) -> str:
        return self.about(self._number_at(pixel))

    def explained_area(self, pixel: QPointF) -> QRect:
        return self.line(self._number_at(pixel))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over = self._part_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (part := self._part_at(event.position())):
            self.pressed.emit(*part)

    def paintEvent(self, event: QPaintEvent) -> None:
        font, bold, small = self.font(), styled(self.font(), bold=True), styled(self.font(), SMALL)
        pitch, indent, under_heading = self._pitch, self._indent, False
        with QPainter(self) as painter:
            for number, row in enumerate(self.rows):
                rect, inner = self.line(number), under_heading and not row.heading
                under_heading |= row.heading
                if not inner:
                    painter.fillRect(0, rect.top(), rect.width(), 1, qcolor(theme.RULED))
                rect.setLeft(indent * inner)
                first = QRect(rect.left(), rect.top(), rect.width(), pitch)
                strong = bold if row.tone or row.heading else font
                taken = put_text(painter, first, row.value, strong, theme.tone_colour(row.tone), RIGHT)
                if row.boxes or row.cells:
                    taken = max(taken, self._paint_parts(painter, number))
                ink = theme.INK if under_heading else theme.MUTED
                put_text(painter, first.adjusted(0, 0, -taken - 8, 0), row.label, bold if row.heading else font, ink)
                if row.note:
                    painter.setFont(small)
                    painter.setPen(qcolor(theme.MUTED))
                    painter.drawText(rect.adjusted(0, (pitch - 2) * bool(row.label), 0, 0), WRAPPED, row.note)

    def _paint_parts(self, painter: QPainter, number: int) -> int:
        """Paint a row's cells or boxes, and return the width that they take of its first line."""
        row, parts, small = self.rows[number], self.parts(number), styled(self.font(), SMALL)
        for (label, value), rect in zip(row.cells, parts, strict=False):
            middle, half = Qt.AlignmentFlag.AlignCenter, rect.height() // 2
            put_text(painter, rect.adjusted(-3, 0, 3, -half), label, small, theme.MUTED, middle)
            put_text(painter, rect.adjusted(0, half - 4, 0, -2), value, self.font(), theme.INK, middle)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for spent, rect in zip(row.boxes, parts, strict=False):
            glyph, colour = ("close-box-outline", theme.FAINT) if spent else ("checkbox-blank-outline", theme.BLUE)
            glyphs.draw(painter, glyph, rect.center().x() + 1, rect.center().y() + 1, rect.width(), colour)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        return sum(rect.width() for rect in parts) * bool(row.boxes)
