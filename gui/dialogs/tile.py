"""One scenario in the gallery: a button with its picture."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QAbstractButton

from outflank.core.model.battle import Battle
from outflank.core.rules.rulesets import preset
from outflank.gui.base import theme
from outflank.gui.base.theme import qcolor
from outflank.gui.base.words import caption
from outflank.gui.dialogs.thumbnail import thumbnail
from outflank.gui.paint.strokes import pen
from outflank.gui.widgets.rows import put_text, styled

PICTURE = QSize(184, 124)
EDGE = 7


def strengths(battle: Battle) -> str:
    return " v ".join(str(sum(figure.side == side for figure in battle.figures)) for side in battle.sides)


class ScenarioTile(QAbstractButton):
    def __init__(self, title: str, battle: Battle) -> None:
        super().__init__()
        self._title, self.battle = title, battle
        self._picture: QPixmap | None = None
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
            about = f"{preset(self.battle.rules.preset).title} · {strengths(self.battle)}"
            put_text(painter, words.translated(0, line + 1), about, styled(self.font(), 0.88), theme.MUTED)
