"""The second window, for a TV or a projector."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent, QScreen
from PySide6.QtWidgets import QHBoxLayout, QWidget

from outflank.core.model.battle import Event
from outflank.core.play.fog.knowledge import View
from outflank.gui.base.keys import shortcuts
from outflank.gui.features.players.board import PlayersBoard
from outflank.gui.features.players.sidebar import Sidebar


class PlayersScreen(QWidget):
    closed = Signal()
    moved = Signal()  # to another display, or into or out of full screen

    def __init__(self, view: View) -> None:
        super().__init__()
        self.board, self.sidebar = PlayersBoard(view), Sidebar(view)
        self.setWindowTitle("Players’ screen")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addWidget(self.board, 1)
        row.addWidget(self.sidebar)
        self.resize(1024, 640)
        self.create()
        self.windowHandle().screenChanged.connect(self.moved)
        self.windowHandle().windowStateChanged.connect(self.moved)

    def show_view(self, view: View, log: list[Event]) -> None:
        self.board.view = view
        self.board.update()
        self.sidebar.show_view(view, log)

    def send_to(self, display: QScreen, full: bool) -> None:
        if not display.geometry().contains(self.geometry().center()):
            self.setWindowState(Qt.WindowState.WindowNoState)  # a full-screen window cannot be moved
            self.setScreen(display)
            self.resize(self.size().boundedTo(display.availableSize()))
            self.move(display.availableGeometry().center() - self.rect().center())
        # showFullScreen would take the keys from the referee's window.
        self.setWindowState(Qt.WindowState.WindowFullScreen if full else Qt.WindowState.WindowNoState)
        self.show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.sidebar.suit(self.size())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.send_to(self.screen(), not self.isFullScreen())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.send_to(self.screen(), False)
        elif QKeySequence(event.keyCombination()) in shortcuts("F11"):
            self.send_to(self.screen(), not self.isFullScreen())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()
