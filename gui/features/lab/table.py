"""A small ruled table. The first column takes whatever room the others leave."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import QPointF, QRect, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent

from outflank.core.report.findings import TableRow
from outflank.gui.base import theme
from outflank.gui.base.theme import qcolor
from outflank.gui.widgets.rows import LEFT, RIGHT, put_text, styled
from outflank.gui.widgets.tooltip_widget import TooltipWidget

GUTTER = 14  # pixels


class FindingsTable(TooltipWidget):
    picked = Signal(int)  # the index of a line under the heading

    def __init__(self) -> None:
        super().__init__()
        self.lines: Sequence[TableRow] = ()
        self.setAccessibleName("Results")

    def show_lines(self, lines: Sequence[TableRow]) -> None:
        self.lines = lines
        self.setVisible(bool(lines))
        self.setFixedHeight(self._rect(len(lines)).top() if lines else 0)
        self.setAccessibleDescription("; ".join(", ".join(line.cells) for line in lines))
        self.update()

    def _rect(self, number: int) -> QRect:
        text = self.fontMetrics().height()
        pitch, extra = text + 6, text * max(cell.count("\n") for cell in self.lines[0].cells)
        return (
            QRect(0, number * pitch + extra, self.width(), pitch)
            if number
            else QRect(0, 0, self.width(), pitch + extra)
        )

    def _number_at(self, pixel: QPointF) -> int:
        return next((number for number in range(len(self.lines)) if self._rect(number).contains(pixel.toPoint())), 0)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if number := self._number_at(event.position()):
            self.picked.emit(number)

    def explanation(self, pixel: QPointF) -> str:
        note = self.lines[self._number_at(pixel)].note
        return note and f"<p>{escape(note)}</p>"

    def explained_area(self, pixel: QPointF) -> QRect:
        return self._rect(self._number_at(pixel))

    def paintEvent(self, event: QPaintEvent) -> None:
        measure, small = self.fontMetrics().horizontalAdvance, styled(self.font(), 0.88)
        columns = zip(*(line.cells for line in self.lines), strict=True)
        widths = [max(measure(part) for cell in column for part in cell.split("\n")) + GUTTER for column in columns]
        widths[0] = self.width() - sum(widths[1:])
        with QPainter(self) as painter:
            for number, line in enumerate(self.lines):
                row, left = self._rect(number), 0
                painter.fillRect(0, row.bottom(), row.width(), 1, qcolor(theme.RULED))
                for cell, width in zip(line.cells, widths, strict=True):
                    room, align = QRect(left, row.top(), width, row.height()), RIGHT if left else LEFT
                    left += max(1, width)
                    if number:
                        put_text(painter, room, cell, self.font(), theme.MUTED if line.faint else theme.INK, align)
                    else:
                        painter.setFont(small)
                        painter.setPen(qcolor(theme.MUTED))
                        foot = align & Qt.AlignmentFlag.AlignHorizontal_Mask | Qt.AlignmentFlag.AlignBottom
                        painter.drawText(room.adjusted(0, 0, 0, -3), foot, cell)
