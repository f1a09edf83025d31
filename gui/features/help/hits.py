"""How a section that a search has found is drawn."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from outflank.gui.base import theme
from outflank.gui.base.theme import qcolor
from outflank.gui.widgets.rows import styled

GLIMPSE = Qt.ItemDataRole.AccessibleDescriptionRole
PAD = 6


class HitPainter(QStyledItemDelegate):
    """Paints one search result: the section's name, over two lines of its text."""

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(0, 3 * option.fontMetrics.lineSpacing() + 2 * PAD)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, qcolor(theme.CHOSEN))
        room = option.rect.adjusted(PAD, PAD, -PAD, -PAD)
        painter.setFont(styled(option.font, bold=True))
        painter.setPen(qcolor(theme.INK))
        title = painter.fontMetrics().elidedText(index.data(), Qt.TextElideMode.ElideRight, room.width())
        painter.drawText(room, Qt.AlignmentFlag.AlignTop, title)
        painter.setFont(option.font)
        painter.setPen(qcolor(theme.MUTED))
        room.setTop(room.top() + option.fontMetrics.lineSpacing())
        glimpse = option.fontMetrics.elidedText(
            index.data(GLIMPSE), Qt.TextElideMode.ElideRight, int(1.75 * room.width())
        )
        painter.drawText(room, Qt.TextFlag.TextWordWrap, glimpse)
        painter.restore()
