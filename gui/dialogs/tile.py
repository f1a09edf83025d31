"""One scenario in the gallery: a button with its picture."""

from collections import Counter

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QAbstractButton

from outflank.core.files.scenarios import difficulty
from outflank.core.model.battle import Battle, titled
from outflank.core.play.game.sides import odds_side
from outflank.core.rules.rulesets import preset
from outflank.gui.base import glyphs, theme
from outflank.gui.base.theme import qcolor
from outflank.gui.base.words import caption
from outflank.gui.dialogs.thumbnail import first_sight, thumbnail
from outflank.gui.paint.strokes import pen
from outflank.gui.session.victories import HOW, best_victory
from outflank.gui.widgets.rows import RIGHT, put_text, styled

PICTURE = QSize(184, 124)
EDGE = 7
_COLOURS = {"": theme.MUTED, "easy": theme.GREEN, "even": theme.BLUE, "hard": theme.RED}


def strengths(battle: Battle) -> str:
    """How many each side has, or a question mark for one that is not all in the players' sight."""
    whole, seen = (Counter(figure.side for figure in each.figures) for each in (battle, first_sight(battle)))
    return " v ".join(str(whole[side]) if seen[side] == whole[side] else "?" for side in battle.sides)


class ScenarioTile(QAbstractButton):
    def __init__(self, title: str, battle: Battle) -> None:
        super().__init__()
        self._title, self.battle = title, battle
        self._picture: QPixmap | None = None
        self._about = ""
        self.difficulty = difficulty(title, odds_side(battle))
        self.won = max(filter(None, (best_victory(title, side) for side in battle.sides)), key=HOW.index, default="")
        self.setAccessibleDescription(", ".join(filter(None, (self.difficulty, self.won))))
        self.setText(caption(title))
        self.setCheckable(True)
        self.setAutoExclusive(True)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedSize(PICTURE + QSize(2 * EDGE, 2 * EDGE + 2 * self.fontMetrics().height() + 8))

    def show_battle(self, battle: Battle) -> None:
        self.battle, self._picture = battle, None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture is None:
            self._picture = thumbnail(self.battle, PICTURE, self.devicePixelRatioF())
            self._about = f"{preset(self.battle.rules.preset).title} · {strengths(self.battle)}"
        chosen, line = self.isChecked(), self.fontMetrics().height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            lit = chosen or self.underMouse() or self.hasFocus()
            painter.setPen(pen(theme.BLUE if lit else theme.RULED, 2 if chosen else 1))
            painter.setBrush(qcolor(theme.CHOSEN if chosen else theme.CARD))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 8, 8)
            painter.drawPixmap(EDGE, EDGE, self._picture)
            words = QRect(EDGE + 2, EDGE + PICTURE.height() + 5, PICTURE.width() - 4, line)
            put_text(painter, words, self._title, styled(self.font(), bold=True), theme.INK)
            below, small = words.translated(0, line + 1), styled(self.font(), 0.88, bold=True)
            taken = put_text(painter, below, titled(self.difficulty), small, _COLOURS[self.difficulty], RIGHT)
            put_text(painter, below.adjusted(0, 0, -taken - 4, 0), self._about, styled(self.font(), 0.88), theme.MUTED)
            if self.won:
                _paint_won(painter, self.won, small)


def _paint_won(painter: QPainter, words: str, font: QFont) -> None:
    """Paint a green tag with a tick in the corner of the picture."""
    metrics = QFontMetrics(font)
    tag = QRect(EDGE + 3, EDGE + 3, metrics.horizontalAdvance(words) + 30, metrics.height() + 4)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(qcolor(theme.GREEN))
    painter.drawRoundedRect(tag, tag.height() / 2, tag.height() / 2)
    glyphs.draw(painter, "check-bold", tag.left() + 12, tag.top() + tag.height() / 2, 13, theme.CARD)
    put_text(painter, tag.adjusted(21, 0, 0, 0), words, font, theme.CARD)
