"""The log under the board. A click on a line shows the board at that moment.

It is a table of one column because a list lays out every row at each change. Only rows near the view are measured.
"""

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from outflank.gui.base import theme
from outflank.gui.session.controller import Controller
from outflank.gui.session.models.log import REASON, LogModel
from outflank.gui.session.models.roster import Index
from outflank.gui.widgets.rows import put_text, styled

_INDENT, _EDGE, _PAD = 46, 8, 2  # pixels
_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap


class _LineDelegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        round, colour = index.data(Qt.ItemDataRole.UserRole), index.data(Qt.ItemDataRole.ForegroundRole)
        if (ground := index.data(Qt.ItemDataRole.BackgroundRole)) is not None:
            painter.fillRect(option.rect, ground)
        painter.save()
        margin = QRect(14, option.rect.top() + _PAD, _INDENT, option.fontMetrics.height())
        faint = theme.UNPLAYED if colour == theme.qcolor(theme.UNPLAYED) else theme.MUTED
        put_text(painter, margin, f"R{round}" * bool(round), styled(option.font, 0.85), faint)
        painter.setFont(index.data(Qt.ItemDataRole.FontRole))
        painter.setPen(colour)
        room = option.rect.adjusted(_INDENT, _PAD, -_EDGE, 0)
        painter.drawText(room, _WRAPPED, index.data())
        if why := index.data(REASON):
            italic = styled(option.font, 0.92)
            italic.setItalic(True)
            room.adjust(painter.fontMetrics().horizontalAdvance(index.data()) + 10, 0, 0, 0)
            room.setHeight(option.fontMetrics.height())
            if room.width() > _INDENT:  # the tooltip has the whole of it
                put_text(painter, room, why, italic, faint)
        painter.restore()


class Log(QTableView):
    moment_wanted = Signal(int)

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.lines = LogModel(controller)
        self._visiting = False
        self.setObjectName("log")
        self.setAccessibleName("Log")
        self.setModel(self.lines)
        self.setItemDelegate(_LineDelegate(self))
        self.setShowGrid(False)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 2 * _PAD)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)  # it gives way to any bars over it
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setAutoScroll(False)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._visit)
        controller.changed.connect(self._follow)
        self.verticalScrollBar().actionTriggered.connect(self._scrolled)

    def _visit(self, index: Index) -> None:
        self._visiting = True
        self.moment_wanted.emit(self.lines.moment_of(index.row()))
        self._visiting = False

    def _measure(self, near: int) -> None:
        """Give their true heights to a viewful of rows on either side of one."""
        spread = self.viewport().height() // self.verticalHeader().defaultSectionSize() + 2
        room = QRect(0, 0, max(1, self.viewport().width() - _INDENT - _EDGE), 0)
        for row in range(max(0, near - spread), min(near + spread, len(self.lines.events))):
            index = self.lines.index(row)
            height = (
                QFontMetrics(index.data(Qt.ItemDataRole.FontRole)).boundingRect(room, _WRAPPED, index.data()).height()
            )
            self.setRowHeight(row, height + 2 * _PAD)

    def _scrolled(self) -> None:
        bar = self.verticalScrollBar()
        self._measure(max(0, self.rowAt(bar.sliderPosition() - bar.value())))

    def _follow(self) -> None:
        """Show the present above one line of what is to come, unless that would pull a clicked line away."""
        if self.lines.events and not self._visiting:
            last = min(self.lines.past, len(self.lines.events) - 1)
            self._measure(last)
            self.updateGeometries()
            self.scrollTo(self.lines.index(last), QTableView.ScrollHint.PositionAtBottom)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._follow()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.lines.events:
            with QPainter(self.viewport()) as painter:
                room = QRect(14, 0, self.viewport().width() - 14, self.verticalHeader().defaultSectionSize())
                advice = "Every roll is logged here. Point at a line for its rules, or click it to go back."
                put_text(painter, room, advice, self.font(), theme.FAINT)
