"""Ruled lines of a card. They are painted, not built from labels, because they change with every hover."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, Qt, Signal
from PySide6.QtGui import QFont, QMouseEvent, QPainter, QPaintEvent

from outflank.core.report.cards import Row
from outflank.gui.base import theme
from outflank.gui.base.theme import Colour, qcolor
from outflank.gui.base.words import tooltip
from outflank.gui.session.controller import Controller
from outflank.gui.widgets.tooltip_widget import TooltipWidget

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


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


class CardOption(NamedTuple):
    name: str
    label: str
    chance: str
    effect: str  # or why it cannot be used
    rules: tuple[str, ...]
    usable: bool
    chosen: bool


class _Lines(TooltipWidget):
    padding = 7

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.setFixedHeight(0)

    @property
    def pitch(self) -> int:
        return self.fontMetrics().height() + self.padding

    def line(self, number: int) -> QRect:
        return QRect(0, number * self.pitch, self.width(), self.pitch)

    def _fit(self, lines: int) -> None:
        self.setFixedHeight(lines * self.pitch)
        self.update()

    def about(self, number: int) -> str:
        raise NotImplementedError

    def number_at(self, pixel: QPointF) -> int:
        return max(0, min(int(pixel.y()), self.height() - 1)) // self.pitch

    def explanation(self, pixel: QPointF) -> str:
        return self.about(self.number_at(pixel))

    def explained_area(self, pixel: QPointF) -> QRect:
        return self.line(self.number_at(pixel))


class CardRows(_Lines):
    padding = 6

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.rows: Sequence[Row] = ()

    def show_rows(self, rows: Sequence[Row]) -> None:
        if list(rows) != list(self.rows):
            self.rows = rows
            self._fit(len(rows))

    def about(self, number: int) -> str:
        row = self.rows[number]
        return tooltip(self._controller.scene.rules, row.rules, f"{row.label} {row.value}")

    def paintEvent(self, event: QPaintEvent) -> None:
        font, bold = self.font(), styled(self.font(), bold=True)
        grouped = any(row.heading for row in self.rows)
        with QPainter(self) as painter:
            for number, row in enumerate(self.rows):
                rect, inner = self.line(number), grouped and not row.heading
                if not inner:
                    painter.fillRect(0, rect.top(), rect.width(), 1, qcolor(theme.RULED))
                taken = put_text(
                    painter,
                    rect,
                    row.value,
                    bold if row.tone or row.heading else font,
                    theme.tone_colour(row.tone),
                    RIGHT,
                )
                room = rect.adjusted(12 * inner, 0, -taken - 8, 0)
                put_text(painter, room, row.label, bold if row.heading else font, theme.INK if grouped else theme.MUTED)


class CardOptions(_Lines):
    picked = Signal(str)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.options: Sequence[CardOption] = ()
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_options(self, options: Sequence[CardOption]) -> None:
        if list(options) != list(self.options):
            self.options = options
            self._fit(len(options) + bool(options))

    def about(self, number: int) -> str:
        option = self.options[number - 1]
        return tooltip(self._controller.scene.rules, option.rules, f"{option.label}: {option.effect}") if number else ""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.rect().contains(event.position().toPoint()) and (number := self.number_at(event.position())):
            self.picked.emit(self.options[number - 1].name)

    def paintEvent(self, event: QPaintEvent) -> None:
        font, small = self.font(), styled(self.font(), 0.88)
        middle = int(self.width() * 0.5)
        with QPainter(self) as painter:
            head = self.line(0)
            put_text(painter, head, "Options", small, theme.MUTED)
            put_text(painter, head.adjusted(0, 0, middle - head.width(), 0), "hit", small, theme.MUTED, RIGHT)
            put_text(painter, head, "effect", small, theme.MUTED, RIGHT)
            for number, option in enumerate(self.options, 1):
                rect, ink = self.line(number), theme.INK if option.usable else theme.FAINT
                if not rect.intersects(event.rect()):
                    continue
                if option.chosen:
                    painter.fillRect(rect, qcolor(theme.CHOSEN))
                painter.fillRect(0, rect.top(), rect.width(), 1, qcolor(theme.RULED))
                rect.adjust(3, 0, -3, 0)
                half = rect.adjusted(0, 0, middle - rect.width() - 3, 0)
                chance = put_text(painter, half, option.chance, font, ink, RIGHT)
                taken = put_text(painter, half.adjusted(0, 0, -chance, 0), option.label, font, ink)
                rect.setLeft(middle + 6 if option.chance else taken + 12)
                put_text(painter, rect, option.effect, small, theme.MUTED if option.usable else theme.FAINT, RIGHT)
