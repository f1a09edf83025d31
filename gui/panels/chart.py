"""The bars of a damage distribution."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent

from outflank.core.report.words import percent
from outflank.gui.base import theme
from outflank.gui.base.theme import qcolor
from outflank.gui.widgets.rows import RIGHT, put_text, styled
from outflank.gui.widgets.tooltip_widget import TooltipWidget


class DamageChart(TooltipWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chances: dict[int, Fraction] = {}
        self._fatal = 0
        self.setFixedHeight(92)
        self.setAccessibleName("Hit points lost")

    def show_damage(self, damage: Sequence[tuple[int, Fraction]], fatal: int) -> None:
        if (dict(damage), fatal) != (self.chances, self._fatal):
            self.chances, self._fatal = dict(damage), fatal
            self.update()
        self.setVisible(bool(damage))

    @property
    def _pitch(self) -> float:
        return self.width() / max(max(self.chances, default=0) + 1, 5)

    def explanation(self, pixel: QPointF) -> str:
        loss = int(pixel.x() / self._pitch)
        chance = self.chances.get(loss)
        return f"Loses {loss} hp: {percent(chance)} ({chance})" if chance else ""

    def paintEvent(self, event: QPaintEvent) -> None:
        if not any(self.chances.values()):
            return
        small, pitch, line = styled(self.font(), 0.85), self._pitch, self.fontMetrics().height()
        chances = {loss: float(chance) for loss, chance in self.chances.items()}
        floor, tallest = self.height() - line, max(chances.values())
        every = ceil(18 / pitch)
        with QPainter(self) as painter:
            head = self.rect().adjusted(0, 0, 0, line - self.height())
            put_text(painter, head, "Hit points lost", small, theme.MUTED)
            average = float(sum(loss * chance for loss, chance in self.chances.items()))
            put_text(painter, head, f"{average:.1f} on average", small, theme.MUTED, RIGHT)
            gap = min(2, pitch / 5)
            for loss, chance in chances.items():
                height = max(1.5, (floor - line - 3) * chance / tallest)
                colour = theme.SPENT if loss == 0 else theme.RED if loss == self._fatal else theme.BLUE
                painter.fillRect(QRectF(loss * pitch + gap, floor - height, pitch - 2 * gap, height), qcolor(colour))
            for loss in range(0, max(chances) + 1, every):
                room = QRectF((loss + 0.5) * pitch - 15, floor, 30, line)
                painter.drawText(room, Qt.AlignmentFlag.AlignCenter, str(loss))
