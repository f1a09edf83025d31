"""The timeline's track: fights and rounds along it, a knob to drag, and a twig where another line of play parts."""

from bisect import bisect
from itertools import pairwise

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QWheelEvent

from outflank.core.play.game.chapters import Chapter, chapters
from outflank.core.play.game.game import Moment
from outflank.core.play.game.lines import Line, described, round_starts, shared
from outflank.gui.base import theme
from outflank.gui.base.theme import qcolor
from outflank.gui.base.words import tooltip
from outflank.gui.paint import lettering
from outflank.gui.paint.strokes import pen
from outflank.gui.session.controller import Controller
from outflank.gui.session.level import is_level
from outflank.gui.widgets.gestures import Wheel
from outflank.gui.widgets.rows import put_text, styled
from outflank.gui.widgets.tooltip_widget import TooltipWidget

HEIGHT, RAIL, END, KNOB = 36, 15, 10, 6.5  # pixels
SET_UP_ROOM = 54  # so that its name fits, however few moments it took
TAG = 13


def line_words(controller: Controller, line: Line) -> str:
    """Describe a line of play. In the fog it leaves out the action's label, which might name an unseen monster."""
    return f"Line {line.number}" if controller.fog else described(line, controller.game.lines)


class Track(TooltipWidget):
    moment_wanted = Signal(int)
    line_wanted = Signal(int)

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._held, self._wheel = False, Wheel()
        self.rounds: list[tuple[int, int]] = []
        self.chapters: list[Chapter] = []  # none, unless the map is a level
        self._end: Moment | None = None
        self.setAccessibleName("Timeline")
        self.setFixedHeight(HEIGHT)
        self.setMinimumWidth(3 * SET_UP_ROOM)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        controller.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        moments = self._controller.game.moments
        if moments[-1] is not self._end:  # going back and forth along a line leaves its rounds as they are
            self._end, self.rounds = moments[-1], round_starts(moments)
            self.chapters = chapters(moments) if is_level(moments[-1].battle) else []
        self.update()

    def x_of(self, index: int) -> float:
        last, room = len(self._controller.game.moments) - 1, self.width() - 2 * END
        if index >= last:
            return END + room * bool(last)
        first = self.rounds[1][0] if len(self.rounds) > 1 else last
        knee = max(SET_UP_ROOM, room * first / last)
        return END + (
            knee * index / first if index <= first else knee + (room - knee) * (index - first) / (last - first)
        )

    def index_at(self, x: float) -> int:
        after = bisect(range(len(self._controller.game.moments) - 1), x, key=self.x_of)
        return min((max(0, after - 1), after), key=lambda index: abs(self.x_of(index) - x))

    def branches(self) -> dict[int, tuple[float, QRectF]]:
        """Where each other line of play branches off, and its tag.

        One that finds no room is still in the menu of lines.
        """
        game, found, free = self._controller.game, {}, 0.0
        for fork, number in sorted((shared(game.moments, line.moments) - 1, line.number) for line in game.others):
            x, width = self.x_of(fork), TAG + 6 * (len(str(number)) - 1)
            left = max(min(x + 12, self.width() - width - 1), free)
            if left + width < self.width():
                found[number], free = (x, QRectF(left, 0, width, TAG)), left + width + 2
        return found

    def _line_at(self, pixel: QPointF) -> int | None:
        return next((number for number, (_, tag) in self.branches().items() if tag.contains(pixel)), None)

    def paintEvent(self, event: QPaintEvent) -> None:
        game = self._controller.game
        now = self.x_of(game.cursor)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_chapters(painter)
            self._paint_twigs(painter)
            for end, colour in ((self.width() - END, theme.RULED), (now, theme.BLUE)):
                painter.setPen(pen(colour, 4))
                painter.drawLine(QPointF(END, RAIL), QPointF(end, RAIL))
            self._paint_rounds(painter)
            painter.setPen(pen(theme.BLUE if len(game.moments) > 1 else theme.FAINT, 2))
            painter.setBrush(qcolor(theme.BLUE if self._held else theme.CARD))
            painter.drawEllipse(QPointF(now, RAIL), KNOB, KNOB)

    def _name(self, chapter: Chapter) -> str:
        """A fight's title. In the fog it is only a number, as the title names a room or a group."""
        return f"Fight {chapter.number}" if self._controller.fog else chapter.title

    def _paint_chapters(self, painter: QPainter) -> None:
        """Paint a band behind each fight of an evening, with its title under it."""
        font, cursor = styled(self.font(), 0.82), self._controller.game.cursor
        lefts = [self.x_of(chapter.first) for chapter in self.chapters]
        for chapter, left, limit in zip(self.chapters, lefts, [*lefts[1:], self.width() + 6], strict=False):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.tint(theme.RED, 0.22))
            painter.drawRoundedRect(QRectF(left - 4, RAIL - 7, self.x_of(chapter.last) - left + 8, 14), 5, 5)
            now, name = chapter.first <= cursor <= chapter.last, self._name(chapter)
            if chapter is self.chapters[-1]:  # one that has only just begun is at the very end
                left = min(left, self.width() - QFontMetrics(font).horizontalAdvance(name))
            room = QRect(round(left) - 3, RAIL + 7, round(limit - left) - 3, HEIGHT - RAIL - 7)
            put_text(painter, room, name, font, theme.INK if now else theme.MUTED)

    def _paint_twigs(self, painter: QPainter) -> None:
        branches = self.branches()
        for x, tag in branches.values():
            twig, y = QPainterPath(QPointF(x, RAIL)), tag.center().y()
            twig.cubicTo(x + 6, RAIL, x + 2, y, x + 12, y)
            twig.lineTo(tag.center())
            painter.strokePath(twig, pen(theme.VIOLET, 1.5))
        for number, (_, tag) in branches.items():
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(qcolor(theme.VIOLET))
            painter.drawRoundedRect(tag, TAG / 2, TAG / 2)
            lettering.write(painter, tag.center().x(), tag.center().y(), str(number), 10, theme.CARD, bold=True)

    def _paint_rounds(self, painter: QPainter) -> None:
        font, cursor, free = styled(self.font(), 0.82), self._controller.game.cursor, 0
        painter.setFont(font)
        measure = painter.fontMetrics().horizontalAdvance
        starts = [round(self.x_of(index)) for index, _ in self.rounds]
        for (index, number), (x, next_x) in zip(self.rounds, pairwise([*starts, self.width() + 99]), strict=True):
            if number or not index:
                painter.fillRect(QRect(x - 1, RAIL - 5, 2, 10), qcolor(theme.INK if index <= cursor else theme.FAINT))
            if self.chapters:  # their titles have the room
                continue
            text = f"Round {number}" if number else "Set-up"
            left = min(x - 1, self.width() - measure(text))
            if number and (left < free or measure(text) + 8 > next_x - x):
                text = str(number)
                left = min(x - measure(text) // 2, self.width() - measure(text))
            if left >= free:
                room = QRect(left, RAIL + 7, measure(text) + 2, HEIGHT - RAIL - 7)
                free = left + put_text(painter, room, text, font, theme.MUTED) + 6

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if (number := self._line_at(event.position())) is not None:
            self.line_wanted.emit(number)
        else:
            self._held = True
            self.mouseMoveEvent(event)
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held:
            self.moment_wanted.emit(self.index_at(event.position().x()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = False
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if notches := self._wheel.notches(event):
            game = self._controller.game
            self.moment_wanted.emit(max(0, min(game.cursor - notches, len(game.moments) - 1)))

    def explanation(self, pixel: QPointF) -> str:
        game, number = self._controller.game, self._line_at(pixel)
        if line := next((each for each in game.others if each.number == number), None):
            return tooltip(game.scene.rules, (), f"{line_words(self._controller, line)}\nClick to go there.")
        moment = game.moments[index := self.index_at(pixel.x())]
        battle = moment.battle
        when = f"Round {battle.round}" if battle.round else "Set-up"
        if battle.between_fights:
            when = f"Turn {battle.clock.turns + 1}"
        elif chapter := next((each for each in self.chapters if each.first <= index <= each.last), None):
            when = f"{self._name(chapter)} · {when}"
        told = moment.label and not self._controller.fog
        return tooltip(game.scene.rules, (), f"{when} · {moment.label}" if told else when)
