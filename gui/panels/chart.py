"""The bars of a damage distribution."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count
from math import ceil

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent

from outflank.core.report.words import percent
from outflank.gui.base import theme
from outflank.gui.base.theme import qcolor
from outflank.gui.widgets.rows import RIGHT, put_text, styled
from outflank.gui.widgets.tooltip_widget import TooltipWidget

MOST_BARS = 48


class DamageChart(TooltipWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chances: dict[int, Fraction] = {}
        self._fatal, self._exact = 0, True
        self.setFixedHeight(92)
        self.setAccessibleName("Hit points lost")

    def show_damage(self, damage: Sequence[tuple[int, Fraction]], fatal: int, exact: bool = True) -> None:
        if (dict(damage), fatal, exact) != (self.chances, self._fatal, self._exact):
            self.chances, self._fatal, self._exact = dict(damage), fatal, exact
            self.update()
        self.setVisible(bool(damage))

    @property
    def _span(self) -> int:
        """How many hit points one bar stands for."""
        return next(span for span in _round_numbers() if max(self.chances, default=0) <= span * MOST_BARS)

    @property
    def bars(self) -> dict[int, Fraction]:
        """The chance of each bar, by its place. No loss at all has the first to itself."""
        bars, span = defaultdict[int, Fraction](Fraction), self._span
        for loss, chance in self.chances.items():
            bars[ceil(loss / span)] += chance
        return bars

    def _pitch(self, bars: dict[int, Fraction]) -> float:
        return self.width() / max(max(bars, default=0) + 1, 5)

    def explanation(self, pixel: QPointF) -> str:
        bars, span = self.bars, self._span
        place = int(pixel.x() / self._pitch(bars))
        if not (chance := bars.get(place)):
            return ""
        loss = f"{(place - 1) * span + 1} to {place * span}" if place and span > 1 else place
        return f"Loses {loss} hp: " + (f"{percent(chance)} ({chance})" if self._exact else f"about {percent(chance)}")

    def paintEvent(self, event: QPaintEvent) -> None:
        if not any(self.chances.values()):
            return
        bars, span, line = self.bars, self._span, self.fontMetrics().height()
        small, pitch = styled(self.font(), 0.85), self._pitch(bars)
        floor, tallest = self.height() - line, max(bars.values())
        with QPainter(self) as painter:
            head = self.rect().adjusted(0, 0, 0, line - self.height())
            put_text(painter, head, "Hit points lost", small, theme.MUTED)
            average = float(sum(loss * chance for loss, chance in self.chances.items()))
            words = f"{average:.1f} on average" if self._exact else f"about {average:.0f} on average"
            put_text(painter, head, words, small, theme.MUTED, RIGHT)
            gap, fatal = min(2, pitch / 5), ceil(self._fatal / span) if self._fatal in self.chances else None
            for place, chance in bars.items():
                height = max(1.5, (floor - line - 3) * float(chance / tallest))
                colour = theme.SPENT if place == 0 else theme.RED if place == fatal else theme.BLUE
                painter.fillRect(QRectF(place * pitch + gap, floor - height, pitch - 2 * gap, height), qcolor(colour))
            widest = painter.fontMetrics().horizontalAdvance(str(max(bars) * span)) + 5
            every = next(each for each in _round_numbers() if each * pitch >= widest)
            for place in range(0, max(bars) + 1, every):
                label = str(place * span)
                width = painter.fontMetrics().horizontalAdvance(label)
                left = max(0, min((place + 0.5) * pitch - width / 2, self.width() - width))
                painter.drawText(QRectF(left, floor, width + 1, line), Qt.AlignmentFlag.AlignVCenter, label)


def _round_numbers() -> Iterator[int]:
    return (each * 10**power for power in count() for each in (1, 2, 5))
