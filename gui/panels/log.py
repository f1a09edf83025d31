"""The log under the board. A click on a line shows the board at that moment."""

from PySide6.QtCore import QSize, Qt, Signal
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
        font = index.data(Qt.ItemDataRole.FontRole) or option.font
        if (ground := index.data(Qt.ItemDataRole.BackgroundRole)) is not None:
            painter.fillRect(option.rect, ground)
        painter.save()
        put_text(
            painter,
            option.rect.adjusted(14, 0, 0, 0),
            f"R{round}" * bool(round),
            styled(option.font, 0.85),
            colour if colour == theme.UNPLAYED else theme.MUTED,
        )
        put_text(painter, option.rect.adjusted(50, 0, -8, 0), index.data(), font, colour, KEEP_THE_END)
        painter.restore()


class Log(QListView):
    moment_wanted = Signal(int)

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
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setAutoScroll(False)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self._visiting = False
        self.clicked.connect(self._visit)
        controller.changed.connect(self._follow)
        self.verticalScrollBar().rangeChanged.connect(self._keep_in_view)

    def _visit(self, index: Index) -> None:
        self._visiting = True
        self.moment_wanted.emit(self.lines.moment_of(index.row()))
        self._visiting = False

    def _follow(self) -> None:
        """Show the present above one line of what is to come, unless that would pull a clicked line away."""
        if not self._visiting:
            self.scrollTo(self.lines.index(self.lines.past), QListView.ScrollHint.PositionAtBottom)
            self._keep_in_view()

    def _keep_in_view(self) -> None:
        if self.lines.past == len(self.lines.events):
            self.scrollToBottom()
        else:
            self.scrollTo(self.lines.index(max(0, self.lines.past - 1)))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.lines.events:
            with QPainter(self.viewport()) as painter:
                room = self.viewport().rect().adjusted(14, 0, 0, 0)
                room.setHeight(self.fontMetrics().height() + 6)
                put_text(
                    painter,
                    room,
                    "Every roll is logged here. Point at a line for its rules, or click it to go back.",
                    self.font(),
                    theme.FAINT,
                )
