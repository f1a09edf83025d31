"""The line of advice at the foot of the board."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from outflank.core.engine.hostility import opposed
from outflank.core.engine.scene import Scene
from outflank.core.engine.verbs import Verb
from outflank.core.english import listed
from outflank.core.model.battle import titled
from outflank.core.play.game.idle_turns import has_use_ahead
from outflank.gui.base import theme
from outflank.gui.base.keys import key_name, modifier_name
from outflank.gui.base.theme import Colour, qcolor
from outflank.gui.board.threats import Legend
from outflank.gui.board.view import Board
from outflank.gui.paint.camera import FOOT, RULER
from outflank.gui.session.controller import Controller
from outflank.gui.widgets.rows import put_text, styled

REFUSAL_SHOWN = 6000  # ms
PAD, SWATCH = 8, 14  # pixels
_ADVICE: dict[str, Callable[[Verb], bool]] = {
    "drag a ringed figure": lambda verb: verb.aim == "square",
    "pick a target": lambda verb: verb.aim == "figure" and verb.hostile and not verb.travels,
    "throw something": lambda verb: verb.aim == "block" and "missile" in verb.timing,
    "cast a spell": lambda verb: verb.timing == ("magic",),
    "take a stance": lambda verb: verb.timing == ("stance",),
    "hold the initiative": lambda verb: verb.timing == ("wait",),
}
MOST_ADVICE = 3
_TO_AIM = {
    "figure": "Click the figure that it is for.",
    "nothing": "The card has the odds. Enter or a click goes ahead.",
}


def _turn_advice(scene: Scene) -> str:
    """What to try in a person's turn, of the things that the rules allow just now."""
    advice = [words for words, fits in _ADVICE.items() if has_use_ahead(scene, fits)][:MOST_ADVICE]
    return f"{titled(listed(advice, 'or') or 'use the buttons under the board')}. Space ends the turn."


class Hint(QWidget):
    """One line over the foot of the board: a refusal for a while, what the colours mean, or what to try next."""

    def __init__(self, controller: Controller, board: Board) -> None:
        super().__init__(board)
        self._controller, self._board = controller, board
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setAccessibleName("Advice")
        self.setFixedHeight(2 * FOOT)
        column = QVBoxLayout(board)
        column.setContentsMargins(RULER, 0, 6, 0)
        column.addWidget(self, 0, Qt.AlignmentFlag.AlignBottom)
        self.text, self.refusal = "", ""
        self._tool_hint = ""
        self._timer = QTimer(self, singleShot=True, interval=REFUSAL_SHOWN)
        self._timer.timeout.connect(self._forget)
        controller.refused.connect(self._refused)
        controller.changed.connect(self._forget)
        controller.view_changed.connect(self._refresh)
        controller.bots_changed.connect(self._refresh)

    def follow_tool(self, hint: str) -> None:
        self._tool_hint = hint
        self._refresh()

    def _refused(self, text: str) -> None:
        self.refusal = fog.scrubbed(text) if (fog := self._controller.fog) else text
        self._timer.start()
        self.update()

    def _forget(self) -> None:
        self.refusal = ""
        self.update()

    def _refresh(self) -> None:
        if (text := self._advice()) != self.text:
            self.text = text
            self.update()

    def _advice(self) -> str:
        controller = self._controller
        battle, turn = controller.known.battle, controller.known.battle.turn
        if self._tool_hint:
            return self._tool_hint
        if controller.game.iron and controller.game.visiting:
            return "In iron mode the past can only be watched. Go to the latest moment to play on."
        if controller.bots_playing:
            return "The bots are playing. X stops them."
        if controller.asked_about:
            return "Click the figure, or its name under the board."
        if controller.game.request:
            return "Answer the question under the board" + ("." if controller.game.iron else ", or undo.")
        if controller.aiming:
            how = _TO_AIM.get(controller.verb_of(controller.aiming).aim, "Click where it should land.")
            return f"{how} Esc or a right-click puts it away."
        if controller.battle.between_fights:
            alone = f" {modifier_name('Ctrl')} drags one alone." * controller.refereeing
            return f"Drag any of the party to march them all, or click a door to open it.{alone}"
        if not battle.fighting:
            if not battle.figures:
                return f"B opens the bestiary, {key_name('Ctrl+B')} brings the party, and a double-click adds a figure."
            if controller.selected is None:
                return (
                    battle.hint
                    or "Point at an enemy to see where it can strike, or drag a figure to see who can reach it."
                )
            return "Click an enemy for the odds from every square."
        if battle.over:
            return "The fight is over" + (
                ", and the fog has lifted." if controller.solo and not controller.fog else "."
            )
        if controller.turn_spent:
            return "Nothing is left to do in this turn. Space ends it."
        if turn is None or not controller.ready:
            return "It is the bots’ turn. P lets them go on from here."
        unseen = controller.fog and not any(each.able and opposed(each.side, turn.side) for each in battle.figures)
        return "No enemy is in sight. " * bool(unseen) + controller.known.remembered(_turn_advice)

    def paintEvent(self, event: QPaintEvent) -> None:
        legend = [] if self.refusal or self._tool_hint else self._board.frame.legend
        with QPainter(self) as painter:
            if legend:
                self._paint_legend(painter, legend)
            elif self.refusal:
                self._paint_words(painter, self.refusal, styled(self.font(), bold=True), theme.RED)
            elif self.text:
                self._paint_words(painter, self.text, self.font(), theme.INK)

    def _plate(self, painter: QPainter, width: int, height: int) -> QRect:
        """Paint a ground for words of that size, which may have the map behind them. Returns where they go."""
        room = QRect((self.width() - width) // 2, self.height() - height - 6, width, height)
        painter.fillRect(room.adjusted(-PAD, -2, PAD, 2), theme.tint(theme.TABLE, 0.92))
        return room

    def _paint_words(self, painter: QPainter, text: str, font: QFont, colour: Colour) -> None:
        flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
        size = QFontMetrics(font).boundingRect(self.rect().adjusted(PAD, 0, -PAD, 0), flags, text).size()
        room = self._plate(painter, size.width() + 2, min(size.height(), self.height() - 8))
        painter.setFont(font)
        painter.setPen(qcolor(colour))
        painter.drawText(room, flags, text)

    def _paint_legend(self, painter: QPainter, legend: Legend) -> None:
        metrics = self.fontMetrics()
        widths = [metrics.horizontalAdvance(text) + (SWATCH + 12 if fill else 4) for fill, text in legend]
        room = self._plate(painter, min(sum(widths), self.width()), metrics.height())
        for fill, text in legend:
            if fill:
                swatch = QRectF(room.left() + 4, room.center().y() - SWATCH // 2 + 1, SWATCH, SWATCH)
                painter.fillRect(swatch, qcolor(theme.FLOOR))
                painter.fillRect(swatch, fill)
                painter.setPen(qcolor(theme.DETAIL))
                painter.drawRect(swatch)
                room.setLeft(room.left() + SWATCH + 8)
            room.setLeft(room.left() + put_text(painter, room, text, self.font(), theme.INK) + 4)
