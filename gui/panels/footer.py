"""Everything under the board: bars, the strip or a question, the log and the timeline.

The log is folded to two lines until it is wanted. A question or a bar takes its room from those, so that the board
stays where it is.
"""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QMouseEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from outflank.core.report.recap import recap
from outflank.gui.base import glyphs, theme
from outflank.gui.base.keys import written
from outflank.gui.base.words import Label, tooltip
from outflank.gui.panels.log import Log
from outflank.gui.session.controller import Controller

OPEN_SHARE, MOST_OPEN = 0.36, 320  # of the window's height; pixels


class _Recap(Label):
    """What the enemy has just done, in place of the folded log. A click opens the log."""

    clicked = Signal()

    def __init__(self) -> None:
        super().__init__("", theme.INK)
        self.setObjectName("recap")
        self.setWordWrap(True)
        self.setContentsMargins(12, 2, 8, 0)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def heightForWidth(self, width: int) -> int:
        return 0  # it has the folded log's room, however long it is

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()


def _tight(layout: QHBoxLayout | QVBoxLayout) -> None:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)


class Footer(QWidget):
    toggled = Signal()

    def __init__(self, controller: Controller, log: Log, timeline: QWidget) -> None:
        super().__init__()
        self._controller, self._log, self._timeline = controller, log, timeline
        self.is_open = False
        self._tall = False
        self._window_height = 0
        self.recap, self._fold, self._strut, self._lines = _Recap(), QToolButton(), QWidget(), QWidget()
        self.recap.clicked.connect(self.toggle)
        controller.changed.connect(self._refresh)

    def lay_out(self, command: QAction, *bars: QWidget) -> None:
        """Put the bars over the log, and beside it a button for the command that opens it."""
        self._fold.setObjectName("fold")
        self._fold.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._fold.setIconSize(QSize(16, 16))
        self._fold.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._fold.setToolTip(f"Open or fold the log and the timeline ({written(command.shortcut())})")
        self._fold.clicked.connect(self.toggle)
        row, column, lines = QHBoxLayout(self), QVBoxLayout(), QHBoxLayout(self._lines)
        for layout in (row, column, lines):
            _tight(layout)
        lines.addWidget(self._log, 1)
        lines.addWidget(self.recap, 1)
        lines.addWidget(self._fold, 0, Qt.AlignmentFlag.AlignTop)
        lines.setSizeConstraint(QHBoxLayout.SizeConstraint.SetNoConstraint)
        self._lines.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for bar in bars:
            column.addWidget(bar)
        column.addWidget(self._lines, 1)
        column.addWidget(self._timeline)
        row.addLayout(column, 1)
        row.addWidget(self._strut)
        self._arrange()

    def toggle(self) -> None:
        self.is_open = not self.is_open
        self._arrange()
        self.toggled.emit()

    def need_timeline(self, needed: bool) -> None:
        if needed and self._timeline.isHidden():
            self.toggle()

    def fit_to(self, height: int, tall: bool) -> None:
        """Follow the window's height. In a tall one, the timeline shows under a folded log too."""
        self._window_height, self._tall = height, tall
        self._arrange()

    def _refresh(self) -> None:
        controller, game, fog = self._controller, self._controller.game, self._controller.fog
        waited_for = bool(controller.ready) and not game.can_redo
        text = recap(game, controller.known, fog.events if fog else None) if waited_for else ""
        self.recap.setText(text)
        self.recap.setToolTip(tooltip(game.scene.rules, (), text))
        self.need_timeline(controller.sample_fight is not None)
        self._arrange()

    def _arrange(self) -> None:
        line, recapping = self.fontMetrics().height() + 4, bool(self.recap.text()) and not self.is_open
        self._timeline.setVisible(self.is_open or self._tall)
        self.recap.setVisible(recapping)
        self._log.setVisible(not recapping)
        self._fold.setText("Fold" if self.is_open else "Log")
        self._fold.setIcon(glyphs.icon("chevron-down" if self.is_open else "chevron-up"))
        strip = line + 23
        folded = strip + 2 * line + self._timeline.sizeHint().height() * self._tall
        self._lines.setMinimumHeight(3 * line * self.is_open)
        self._strut.setFixedSize(0, max(folded, min(MOST_OPEN, round(OPEN_SHARE * self._window_height)) * self.is_open))
