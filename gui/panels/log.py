"""The log under the board."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from outflank.gui import theme
from outflank.gui.controller import Controller
from outflank.gui.models.log import LogModel
from outflank.gui.models.roster import Index
from outflank.gui.panels.rows import KEEP_THE_END, put_text, styled


class _Line(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, option.fontMetrics.height() + 6)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        round, colour = index.data(Qt.ItemDataRole.UserRole), index.data(Qt.ItemDataRole.ForegroundRole).name()
        painter.save()
        put_text(
            painter,
            option.rect.adjusted(14, 0, 0, 0),
            f"R{round}" * bool(round),
            styled(option.font, 0.85),
            theme.MUTED,
        )
        put_text(painter, option.rect.adjusted(50, 0, -8, 0), index.data(), option.font, colour, KEEP_THE_END)
        painter.restore()


class Log(QListView):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.lines = LogModel(controller)
        self.setObjectName("log")
        self.setAccessibleName("Log")
        self.setModel(self.lines)
        self.setItemDelegate(_Line(self))
        self.setUniformItemSizes(True)
        self.setViewportMargins(0, 5, 0, 3)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(50)
        self.lines.rowsInserted.connect(self.scrollToBottom)
        self.verticalScrollBar().rangeChanged.connect(self._stay_at_the_end)

    def _stay_at_the_end(self, first: int, last: int) -> None:
        self.verticalScrollBar().setValue(last)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.lines.events:
            with QPainter(self.viewport()) as painter:
                room = self.viewport().rect().adjusted(14, 0, 0, 0)
                room.setHeight(self.fontMetrics().height() + 6)
                put_text(
                    painter, room, "Every roll is logged here. Point at a line for its rules.", self.font(), theme.FAINT
                )
