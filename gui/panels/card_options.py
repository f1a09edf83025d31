"""The list at the foot of the attack card. It is painted, like the card's rows."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent

from outflank.core.model.battle import Action
from outflank.gui.base import glyphs, theme
from outflank.gui.base.theme import qcolor
from outflank.gui.base.words import tooltip
from outflank.gui.session.controller import Controller
from outflank.gui.widgets.rows import RIGHT, SMALL, put_text, styled
from outflank.gui.widgets.tooltip_widget import TooltipWidget

_OPTIONS = "Options"


class CardOption(NamedTuple):
    action: Action
    label: str
    chance: str
    effect: str  # or why it cannot be used
    rules: tuple[str, ...]
    usable: bool
    chosen: bool


class CardOptions(TooltipWidget):
    """What a figure can do to its target. What it cannot do is folded into one line, which a click unfolds."""

    picked = Signal(object)  # an option's action

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.options: Sequence[CardOption] = ()
        self.unfolded = False
        self.lines: list[CardOption | str] = []  # a text is a heading
        self.setFixedHeight(0)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_options(self, options: Sequence[CardOption]) -> None:
        if list(options) != list(self.options):
            self.options = options
            self._fit()

    def _fit(self) -> None:
        usable = [option for option in self.options if option.usable]
        refused = [option for option in self.options if not option.usable]
        self.lines = [_OPTIONS, *usable] if usable else []
        if refused:
            names = "" if self.unfolded else ": " + ", ".join(option.label.lower() for option in refused)
            self.lines += [f"{len(refused)} ruled out{names}", *refused * self.unfolded]
        self.setFixedHeight(self.line(len(self.lines)).top())
        self.update()

    def line(self, number: int) -> QRect:
        pitch = self.fontMetrics().height() + 7
        return QRect(0, number * pitch, self.width(), pitch)

    def _number_at(self, pixel: QPointF) -> int:
        return max(0, min(int(pixel.y()), self.height() - 1)) // self.line(0).height()

    def explanation(self, pixel: QPointF) -> str:
        line, book = self.lines[self._number_at(pixel)], self._controller.scene.rules
        if isinstance(line, CardOption):
            return tooltip(book, line.rules, f"{line.label}: {line.effect}")
        reasons = (f"{option.label}: {option.effect}" for option in self.options if not option.usable)
        return "" if line == _OPTIONS else tooltip(book, (), "\n".join(reasons))

    def explained_area(self, pixel: QPointF) -> QRect:
        return self.line(self._number_at(pixel))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self.rect().contains(event.position().toPoint()):
            return
        line = self.lines[self._number_at(event.position())]
        if isinstance(line, CardOption):
            self.picked.emit(line.action)
        elif line != _OPTIONS:
            self.unfolded = not self.unfolded
            self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        small, middle = styled(self.font(), SMALL), self.width() // 2
        with QPainter(self) as painter:
            for number, line in enumerate(self.lines):
                rect = self.line(number)
                if not rect.intersects(event.rect()):
                    continue
                if isinstance(line, CardOption):
                    self._paint_option(painter, rect, line)
                elif line == _OPTIONS:
                    put_text(painter, rect.adjusted(3, 0, 0, 0), line, small, theme.MUTED)
                    put_text(painter, rect.adjusted(0, 0, middle - rect.width(), 0), "hit", small, theme.MUTED, RIGHT)
                    put_text(painter, rect.adjusted(0, 0, -3, 0), "effect", small, theme.MUTED, RIGHT)
                else:
                    painter.fillRect(0, rect.top(), rect.width(), 1, qcolor(theme.RULED))
                    put_text(painter, rect.adjusted(18, 0, 0, 0), line, small, theme.MUTED)
                    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                    arrow = "chevron-down" if self.unfolded else "chevron-right"
                    glyphs.draw(painter, arrow, 8, rect.center().y() + 1, 16, theme.MUTED)

    def _paint_option(self, painter: QPainter, rect: QRect, option: CardOption) -> None:
        font, middle, ink = self.font(), self.width() // 2, theme.INK if option.usable else theme.FAINT
        if option.chosen:
            painter.fillRect(rect, qcolor(theme.CHOSEN))
        painter.fillRect(0, rect.top(), rect.width(), 1, qcolor(theme.RULED))
        rect = rect.adjusted(3, 0, -3, 0)
        half = rect.adjusted(0, 0, middle - rect.width() - 3, 0)
        chance = put_text(painter, half, option.chance, font, ink, RIGHT)
        taken = put_text(painter, half.adjusted(0, 0, -chance, 0), option.label, font, ink)
        rect.setLeft(middle + 6 if option.chance else taken + 12)
        put_text(painter, rect, option.effect, styled(font, SMALL), theme.MUTED if option.usable else ink, RIGHT)
